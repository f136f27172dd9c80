//! Which bodies touch, and how that differs from the tick before.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::body::{Body, BodyId};
use super::broad_phase::grid::Group;
use super::prefetch::prefetch;
use super::scratch::Scratch;
use super::store::Store;

const NONE: u32 = u32::MAX;

/// How a contact stands to the tick before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ContactPhase {
    /// It began in this tick.
    Enter,
    /// It goes on.
    Stay,
    /// It has ended. The rest of the event is as it last was.
    Exit,
}

/// Two bodies that hit each other in a tick or ended it within 2 mm, or a trigger and a body in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether it began, goes on or ended.
    pub phase: ContactPhase,
    /// The two bodies. On an exit either may have been removed.
    pub bodies: [BodyId; 2],
    /// Their user data.
    pub user_data: [u64; 2],
    /// Whether one of them is a trigger.
    pub is_trigger: bool,
    /// When they hit, as a share of the tick; 1 if they only touch at its end.
    pub time: f32,
    /// Where they touch.
    pub point: Vec3,
    /// The unit normal, from the second body to the first.
    pub normal: Vec3,
    /// How deep they overlap.
    pub depth: f32,
    /// The first body's velocity less the second's, just before they hit.
    pub relative_velocity: Vec3,
}

impl ContactEvent {
    /// The same event with the bodies the other way round.
    pub fn flipped(self) -> Self {
        let ([a, b], [data_a, data_b]) = (self.bodies, self.user_data);
        let (normal, relative_velocity) = (-self.normal, -self.relative_velocity);
        Self { bodies: [b, a], user_data: [data_b, data_a], normal, relative_velocity, ..self }
    }

    /// A touch at the end of the tick, as the two now move.
    #[inline]
    pub(super) fn new(a: &Body, b: &Body, point: Vec3, normal: Vec3, gap: f32) -> Self {
        Self {
            phase: ContactPhase::Enter,
            bodies: [a.id, b.id],
            user_data: [a.settings.user_data, b.settings.user_data],
            is_trigger: (a.group == Group::Triggers) | (b.group == Group::Triggers),
            time: 1.0,
            point,
            normal,
            depth: (-gap).max(0.0),
            relative_velocity: (a.velocity - b.velocity).into(),
        }
    }
}

/// A moving body that a kinematic one has pinned against something, and is now inside of or has passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crush {
    /// The body that is pinned.
    pub body: BodyId,
    /// The kinematic body.
    pub by: BodyId,
    /// The user data of `body`, and of `by`.
    pub user_data: [u64; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(C, align(32))]
struct Link {
    event: ContactEvent,
    /// The next link of each of the two bodies, and the one before.
    next: [u32; 2],
    before: [u32; 2],
}

impl Link {
    #[inline]
    fn side(&self, slot: u32) -> usize {
        usize::from(self.event.bodies[1].slot == slot)
    }
}

/// The contacts, threaded into a list for each body. One that goes on keeps its place.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Table {
    links: Scratch<Link>,
    /// By slot: the first link, and how many there are.
    heads: Vec<(u32, u32)>,
}

impl Table {
    #[inline]
    fn of(&self, slot: u32) -> impl Iterator<Item = (usize, &Link)> {
        let mut at = self.heads.get(slot as usize).map_or(NONE, |head| head.0) as usize;
        std::iter::from_fn(move || {
            let link = self.links.get(at)?;
            Some((std::mem::replace(&mut at, link.next[link.side(slot)] as usize), link))
        })
    }

    #[inline(always)]
    fn find(&self, [a, b]: [BodyId; 2]) -> Option<usize> {
        let first = self.heads[a.slot as usize].0 as usize;
        if self.links.get(first).is_some_and(|link| link.event.bodies == [a, b]) {
            return Some(first);
        }
        // The ground's list is as long as the crowd on it.
        let count = |id: BodyId| self.heads[id.slot as usize].1;
        let mut shorter = self.of(if count(a) <= count(b) { a.slot } else { b.slot });
        shorter.find(|(_, link)| link.event.bodies == [a, b] || link.event.bodies == [b, a]).map(|(at, _)| at)
    }

    /// Makes `second` follow `first` in a body's list. Either may be `NONE`.
    fn join(&mut self, slot: u32, first: u32, second: u32) {
        match self.links.get_mut(first as usize) {
            Some(link) => link.next[link.side(slot)] = second,
            None => self.heads[slot as usize].0 = second,
        }
        if let Some(link) = self.links.get_mut(second as usize) {
            link.before[link.side(slot)] = first;
        }
    }

    fn push(&mut self, event: ContactEvent) {
        let at = self.links.len() as u32;
        self.links.push(Link { event, next: [NONE; 2], before: [NONE; 2] });
        for BodyId { slot, .. } in event.bodies {
            let (first, count) = self.heads[slot as usize];
            self.heads[slot as usize] = (at, count + 1);
            self.join(slot, at, first);
        }
    }

    /// The last link takes its place.
    fn remove(&mut self, at: usize) {
        let Link { event, next, before } = self.links[at];
        for (side, BodyId { slot, .. }) in event.bodies.into_iter().enumerate() {
            self.heads[slot as usize].1 -= 1;
            self.join(slot, before[side], next[side]);
        }
        self.links.swap_remove(at);
        let Some(&Link { event, next, before }) = self.links.get(at) else { return };
        for (side, BodyId { slot, .. }) in event.bodies.into_iter().enumerate() {
            self.join(slot, before[side], at as u32);
            self.join(slot, at as u32, next[side]);
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contacts {
    table: Table,
    /// For each link, whether this tick has added it.
    is_added: Scratch<bool>,
    ended: Scratch<ContactEvent>,
    /// The pairs in which a body that moves must wake the other: those that touch, or have just parted.
    mover_pairs: Scratch<[u32; 2]>,
    /// The slots of the bodies that were removed since the last tick.
    pub removed: Vec<u32>,
    pub crushes: Scratch<Crush>,
}

impl Contacts {
    /// Starts a tick's list.
    pub fn begin(&mut self, slots: usize) {
        self.table.heads.resize(slots, (NONE, 0));
        self.ended.clear();
        // These go before any are added, or they would stir the order of the new ones.
        for slot in self.removed.drain(..) {
            while let at = self.table.heads[slot as usize].0 as usize
                && let Some(link) = self.table.links.get(at)
            {
                self.ended.push(ContactEvent { phase: ContactPhase::Exit, ..link.event });
                self.table.remove(at);
            }
        }
        self.is_added.clear();
        self.is_added.resize(self.table.links.len(), false);
        self.mover_pairs.clear();
    }

    /// Gives the bodies in every event other user data.
    pub fn set_user_data(&mut self, of: impl Fn(BodyId) -> u64) {
        for event in self.ended.iter_mut().chain(self.table.links.iter_mut().map(|link| &mut link.event)) {
            event.user_data = event.bodies.map(&of);
        }
        self.crushes.iter_mut().for_each(|crush| crush.user_data = [crush.body, crush.by].map(&of));
    }

    /// Starts fetching the first of a body's contacts.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        if let Some(link) = self.table.links.get(self.table.heads[slot as usize].0 as usize) {
            prefetch(link);
        }
    }

    /// A pair is reported once: by its first event, with its greatest depth. Returns whether the contact is more than
    /// a tick old.
    #[inline(always)]
    pub fn add(&mut self, event: ContactEvent) -> bool {
        let Some(at) = self.table.find(event.bodies) else {
            self.is_added.push(true);
            self.table.push(event);
            return false;
        };
        let link = &mut self.table.links[at];
        let is_lasting = link.event.phase == ContactPhase::Stay;
        if std::mem::replace(&mut self.is_added[at], true) {
            link.event.depth = link.event.depth.max(event.depth);
            return is_lasting;
        }
        if link.side(event.bodies[0].slot) == 1 {
            link.next.reverse();
            link.before.reverse();
        }
        link.event = ContactEvent { phase: ContactPhase::Stay, ..event };
        is_lasting
    }

    /// As [`Self::add`], for two moving bodies.
    pub fn add_movers(&mut self, event: ContactEvent) {
        self.mover_pairs.push(event.bodies.map(|id| id.slot));
        self.add(event);
    }

    pub fn mover_pairs(&self) -> &[[u32; 2]] {
        &self.mover_pairs
    }

    /// Whether the two touched in the last tick.
    pub fn existed(&self, bodies: [BodyId; 2]) -> bool {
        self.table
            .find(bodies)
            .is_some_and(|at| !self.is_added[at] || self.table.links[at].event.phase == ContactPhase::Stay)
    }

    /// Ends the contacts that were not added again, but for those of sleepers, which nobody looked at.
    pub fn finish(&mut self, store: &Store) {
        let sleeps = |id: BodyId| store.find(id).is_some_and(|body| !body.awake);
        let mut end = self.is_added.len();
        while let Some(at) = self.is_added[..end].iter().rposition(|is_added| !is_added) {
            let event = &mut self.table.links[at].event;
            if event.bodies.into_iter().all(sleeps) {
                (event.phase, event.time, event.relative_velocity) = (ContactPhase::Stay, 1.0, Vec3::ZERO);
            } else {
                self.mover_pairs.extend((!event.is_trigger).then_some(event.bodies.map(|id| id.slot)));
                self.ended.push(ContactEvent { phase: ContactPhase::Exit, ..*event });
                self.table.remove(at);
            }
            end = at;
        }
    }

    pub fn events(&self) -> impl Iterator<Item = &ContactEvent> {
        self.ended.iter().chain(self.table.links.iter().map(|link| &link.event))
    }

    /// A body's present contacts, each with that body first.
    #[inline]
    pub fn of(&self, id: BodyId) -> impl Iterator<Item = ContactEvent> {
        let events = self.table.of(id.slot).map(|(_, link)| &link.event);
        let own = events.filter(move |event| event.bodies.contains(&id));
        own.map(move |&event| if event.bodies[0] == id { event } else { event.flipped() })
    }

    /// Wakes the moving bodies that touch this one.
    pub fn wake_partners(&self, store: &mut Store, slot: u32) {
        for (_, Link { event, .. }) in self.table.of(slot).filter(|(_, link)| !link.event.is_trigger) {
            let other = event.bodies[usize::from(event.bodies[0].slot == slot)].slot;
            if store[other].is_mover() {
                store.nudge(other);
            }
        }
    }

    /// A body is reported once in a tick.
    pub fn crush(&mut self, body: &mut Body, by: BodyId, by_data: u64) {
        if !std::mem::replace(&mut body.crushed, true) {
            self.crushes.push(Crush { body: body.id, by, user_data: [body.settings.user_data, by_data] });
        }
    }
}
