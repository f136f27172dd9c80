//! Puts heaps to sleep.
//!
//! The bodies of a deep heap never all rest in the same tick: what the solver leaves unsolved keeps them trembling, and
//! those that bear no load rattle in their gaps. So now and then each group of close bodies is looked at as a whole. It
//! sleeps if it has stopped sinking and none of it has got far.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::broad_phase::grid::Group;
use super::scratch::Scratch;
use super::store::Store;
use crate::collision::narrow_phase::separation;
use crate::collision::tolerance::{
    HEAP_DRIFT, HEAP_SINKING, HEAP_SIZE, HEAP_TICKS, HEAP_TREMBLE, LEAN, TOUCH, UPRIGHT,
};

/// An awake body. The one that stands for its group gathers the last three fields for all of that.
#[derive(Clone, Copy)]
struct Member {
    /// Another member of its group, or itself if it stands for the group.
    parent: u32,
    is_still: bool,
    /// The contacts in which one body leans on another.
    leaning: u32,
    /// How much further it has sunk than a settled body may, in half thicknesses.
    sinking: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heaps {
    ticks: u8,
    #[serde(skip)]
    slots: Scratch<u32>,
    #[serde(skip)]
    members: Scratch<Member>,
}

/// Whether only gravity and its neighbours decide where it goes.
fn is_loose(body: &Body) -> bool {
    body.is_mover() && body.settings.gravity_scale != 0.0 && !body.is_held(body.velocity)
}

fn root(members: &mut [Member], mut at: usize) -> usize {
    while let parent = members[at].parent as usize
        && parent != at
    {
        members[at].parent = members[parent].parent;
        at = parent;
    }
    at
}

impl Heaps {
    pub fn rest(&mut self) {
        self.ticks = 0;
    }

    /// Counts a tick, and adds the bodies of the heaps that have settled to `sleepers`.
    pub fn settle(&mut self, store: &mut Store, sleepers: &mut Vec<u32>) {
        self.ticks = (self.ticks + u8::from(store.grid.has(Group::Movers))) % HEAP_TICKS;
        if self.ticks != 0 {
            return;
        }
        self.measure(store);
        self.join(store);
        for (at, &slot) in self.slots.iter().enumerate() {
            let group = root(&mut self.members, at);
            let Member { is_still, leaning, sinking, .. } = self.members[group];
            store[slot].cold.is_heaped = leaning >= HEAP_SIZE;
            sleepers.extend((leaning >= HEAP_SIZE && is_still && sinking <= 0.0).then_some(slot));
        }
    }

    /// Makes each loose body a group of its own.
    fn measure(&mut self, store: &mut Store) {
        self.slots.clear();
        self.slots.extend(store.awake.iter().filter(|&&slot| is_loose(&store[slot])));
        self.slots.sort_unstable();
        self.members.clear();
        let down = Vec3::from(store.gravity.normalize_or_zero());
        for (&slot, parent) in self.slots.iter().zip(0..) {
            // What has just been pushed, or lost a support, has had no time to show where it is going.
            let was_nudged = std::mem::take(&mut store.was_nudged[slot as usize]);
            let body = &mut store[slot];
            let (position, size) = (body.position(), body.hull.half_thickness());
            let way = (position - std::mem::replace(&mut body.cold.last_seen, position)) / size;
            let is_calm = position.distance(body.previous_position) < HEAP_TREMBLE * size;
            let is_still = way.length() < HEAP_DRIFT
                && is_calm
                && !was_nudged
                && body.rotation == body.previous_rotation;
            self.members.push(Member { parent, is_still, leaning: 0, sinking: way.dot(down) - HEAP_SINKING });
        }
    }

    /// Joins the groups of bodies that are close.
    fn join(&mut self, store: &Store) {
        let (Self { slots, members, .. }, down) = (self, store.gravity.normalize_or_zero());
        for (at, &slot) in slots.iter().enumerate() {
            let hull = &store[slot].hull;
            let reach = TOUCH + HEAP_DRIFT * hull.half_thickness();
            store.neighbours(slot, Group::Movers, &hull.bounds().grown(reach), |other, body| {
                let is_due = if body.awake { other > slot && is_loose(body) } else { body.cold.is_heaped };
                let Some(plane) = is_due.then(|| separation(hull, &body.hull)).filter(|it| it.gap < reach)
                else {
                    return;
                };
                let own = root(members, at);
                let Ok(theirs) = slots.binary_search(&other).map(|at| root(members, at)) else {
                    members[own].leaning += HEAP_SIZE;
                    return;
                };
                // Bodies that are side by side or squarely stacked rest by themselves, or drift on purpose.
                let leans = plane.gap < TOUCH && (LEAN..UPRIGHT).contains(&plane.normal.dot(down).abs());
                members[own].leaning += u32::from(leans);
                if own != theirs {
                    let Member { is_still, leaning, sinking, .. } = members[theirs];
                    members[theirs].parent = own as u32;
                    let group = &mut members[own];
                    (group.is_still, group.leaning) = (group.is_still && is_still, group.leaning + leaning);
                    group.sinking += sinking;
                }
            });
        }
    }
}
