//! Shares out velocity within piles and stacks, before the sweeps.
//!
//! Hits, taken one at a time, pass a push along by one body a tick. So the bodies that jammed in the last tick,
//! or bore a load in it, are solved together with their neighbours, by sequential impulses that start from the
//! last tick's. This only sets velocities: the sweeps still keep the bodies apart.

use std::ops::Range;

use glam::Vec3A;

use super::body::Body;
use super::contacts::ContactEvent;
use super::course::Courses;
use super::grid::Group;
use super::meeting::{Meeting, give};
use super::scratch::Scratch;
use super::store::{Store, saturated};
use crate::collision::narrow::{Separation, separation};
use crate::collision::tolerance::{
    CUSHION, LEAN, PRESSURE_PASSES, PRESSURE_REACH, PRESSURE_RELIEF, REST_SPEED, SEATED, TOUCH,
};

/// A limit on how fast two bodies may close. The bodies are places in `Pressure::velocities`.
#[derive(Clone, Copy)]
struct Row {
    normal: Vec3A,
    gives: [Vec3A; 2],
    bodies: [u32; 2],
    allowed: f32,
    mass: f32,
    impulse: f32,
}

/// A row against a solid, all of which are body 0, with friction.
#[derive(Clone, Copy)]
struct Support {
    row: Row,
    /// The speed that friction can take for each unit of impulse.
    grip: f32,
    taken: Vec3A,
}

#[derive(Clone, Copy)]
struct Pair {
    slots: [u32; 2],
    impulse: f32,
    /// The hook has been told of it.
    is_hit: bool,
}

/// One tick's pairs, in runs that each belong to one body.
#[derive(Clone, Default)]
struct Ledger {
    pairs: Scratch<Pair>,
    /// By slot.
    runs: Vec<Range<u32>>,
}

impl Ledger {
    fn find(&self, [a, b]: [u32; 2]) -> Option<&Pair> {
        let among = |own: u32, other: u32| {
            let run = self.runs.get(own as usize)?;
            self.pairs[run.start as usize..run.end as usize].iter().find(|pair| pair.slots[1] == other)
        };
        among(a, b).or_else(|| among(b, a))
    }

    fn clear(&mut self, slots: usize) {
        self.pairs.drain(..).for_each(|pair| self.runs[pair.slots[0] as usize] = 0..0);
        self.runs.resize(slots, 0..0);
    }
}

#[derive(Clone, Default)]
pub struct Pressure {
    /// The bodies whose neighbours are to be gathered.
    members: Scratch<u32>,
    now: Ledger,
    before: Ledger,
    rows: Scratch<Row>,
    supports: Scratch<Support>,
    velocities: Scratch<Vec3A>,
    /// The slot of each body after the first.
    slots: Scratch<u32>,
    /// By slot: its place among the velocities, or 0.
    places: Vec<u32>,
    near: Scratch<(u32, Separation)>,
    /// The hits that were settled here.
    pub hits: Scratch<ContactEvent>,
}

impl Pressure {
    /// Whether this tick's solving dealt with a pair.
    #[inline]
    pub fn holds(&self, slots: [u32; 2]) -> bool {
        slots.iter().all(|&slot| self.places[slot as usize] != 0)
            && self.now.find(slots).is_some_and(|pair| pair.is_hit || pair.impulse > 0.0)
    }

    pub fn rest(&mut self) {
        self.now.clear(self.places.len());
    }

    /// `jammed` and `courses` are the last tick's.
    pub fn solve(
        &mut self,
        store: &mut Store,
        courses: &Courses,
        jammed: impl Iterator<Item = u32>,
        hook: &mut dyn FnMut(&mut Meeting),
    ) {
        self.begin(store, jammed);
        for at in 0..self.members.len() {
            store.fetch_neighbours(&self.members, at);
            self.add_neighbours(store, courses, hook, self.members[at]);
        }
        self.velocities.extend(self.slots.iter().map(|&slot| store[slot].velocity));
        self.rows.iter().for_each(|row| row.apply(&mut self.velocities, row.impulse));
        for _ in 0..PRESSURE_PASSES {
            self.supports.iter_mut().for_each(|support| support.relax(&mut self.velocities));
            // Neighbouring rows share a body, and would wait for each other; rows from afar run side by side.
            let quarter = self.rows.len().div_ceil(4);
            for at in (0..quarter).flat_map(|at| [at, at + quarter, at + 2 * quarter, at + 3 * quarter]) {
                if let Some(row) = self.rows.get_mut(at) {
                    row.relax(&mut self.velocities);
                }
            }
        }
        self.supports.iter_mut().for_each(|support| support.relax(&mut self.velocities));
        for (&slot, &velocity) in self.slots.iter().zip(&self.velocities[1..]) {
            if velocity.is_finite() {
                store[slot].velocity = saturated(velocity);
            }
        }
        for (row, Pair { slots, impulse, .. }) in self.rows.iter().zip(self.now.pairs.iter_mut()) {
            *impulse = row.impulse;
            // A pile falls asleep as one, or the bodies still awake would lose what bears them.
            if row.impulse > 0.0 {
                let least = store[slots[0]].rest_ticks.min(store[slots[1]].rest_ticks);
                slots.iter().for_each(|&slot| store[slot].rest_ticks = least);
            }
        }
    }

    fn begin(&mut self, store: &Store, jammed: impl Iterator<Item = u32>) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.members.clear();
        self.members.extend(
            self.before
                .pairs
                .iter()
                .filter(|pair| pair.impulse > 0.0)
                .flat_map(|pair| pair.slots)
                .chain(jammed),
        );
        self.members.sort_unstable();
        self.members.dedup();
        self.members.retain(|&slot| takes_part(&store[slot]));
        self.now.clear(store.bodies.len());
        self.slots.drain(..).for_each(|slot| self.places[slot as usize] = 0);
        self.places.resize(store.bodies.len(), 0);
        self.rows.clear();
        self.supports.clear();
        self.hits.clear();
        self.velocities.clear();
        self.velocities.push(Vec3A::ZERO);
    }

    fn add_neighbours(
        &mut self,
        store: &mut Store,
        courses: &Courses,
        hook: &mut dyn FnMut(&mut Meeting),
        slot: u32,
    ) {
        let (own, first) = (&store[slot], self.rows.len() as u32);
        let reach = TOUCH + PRESSURE_REACH * own.hull.half_thickness();
        self.near.clear();
        store.neighbours(slot, Group::Movers, &own.hull.bounds().grown(reach), |other, body| {
            if takes_part(body) && (other > slot || self.members.binary_search(&other).is_err()) {
                let plane = separation(&own.hull, &body.hull);
                // A pair that would bounce is left to the sweeps until it touches.
                let bounces = own.settings.bounce.max(body.settings.bounce) > 0.0;
                if plane.gap < if bounces { TOUCH } else { reach } && plane.gap > -TOUCH {
                    self.near.push((other, plane));
                }
            }
        });
        for at in 0..self.near.len() {
            let (other, plane @ Separation { normal, gap }) = self.near[at];
            let (a, b) = (&store[slot], &store[other]);
            let mut impulse = self.before.find([slot, other]).map_or(0.0, |pair| pair.impulse);
            let closing = normal.dot(b.velocity - a.velocity);
            let mut is_decided = false;
            let is_hit = closing > gap.max(0.0) / store.dt + REST_SPEED;
            if is_hit {
                let mut meeting =
                    Meeting::new([a, b], [a, b].map(|body| (body.hull.center, body.velocity)), 0.0, plane);
                hook(&mut meeting);
                if impulse == 0.0 || meeting.decision().is_some() {
                    self.hits.push(meeting.event([a, b]));
                }
                if let Some(velocities) = meeting.decision() {
                    (store[slot].velocity, store[other].velocity) = (velocities[0], velocities[1]);
                    (is_decided, impulse) = (true, 0.0);
                }
            }
            let (a, b) = (&store[slot], &store[other]);
            let gives = [give(a, a.velocity, normal), give(b, b.velocity, normal)];
            let ease = normal.dot(gives[0] + gives[1]).max(LEAN / a.settings.mass.max(b.settings.mass));
            let mass = if is_decided { 0.0 } else { ease.recip() };
            let is_crowd = [a, b].iter().all(|body| body.is_held(body.velocity));
            let room = gap - if is_crowd { CUSHION * normal.with_y(0.0).length_squared() } else { 0.0 };
            let allowed = (room.max(0.0) + (room + SEATED).min(0.0) * PRESSURE_RELIEF) / store.dt;
            let bodies = [a, b].map(|body| self.place(store, body, courses));
            self.rows.push(Row { normal, gives, bodies, allowed, mass, impulse });
            self.now.pairs.push(Pair { slots: [slot, other], impulse, is_hit });
        }
        if !self.near.is_empty() {
            self.now.runs[slot as usize] = first..self.rows.len() as u32;
        }
    }

    /// Takes a body in, with the solids it rests against.
    fn place(&mut self, store: &Store, body: &Body, courses: &Courses) -> u32 {
        let slot = body.id.slot;
        if self.places[slot as usize] == 0 {
            self.slots.push(slot);
            self.places[slot as usize] = self.slots.len() as u32;
            for touch in courses.touches(slot).iter().filter(|touch| touch.time == 1.0) {
                let (normal, other) = (Vec3A::from(touch.normal), &store[touch.other]);
                let own = give(body, body.velocity, normal);
                let is_floor = body.walks(body.velocity) && normal.y >= body.floor_cosine;
                if normal.dot(own) * body.settings.mass > LEAN && !is_floor && other.alive && !other.displaced
                {
                    let (gives, bodies) = ([own, Vec3A::ZERO], [self.slots.len() as u32, 0]);
                    let (allowed, mass) = (touch.gap.max(0.0) / store.dt, normal.dot(own).recip());
                    let row = Row { normal, gives, bodies, allowed, mass, impulse: 0.0 };
                    let friction =
                        if body.settings.character.is_some() { 0.0 } else { body.settings.friction };
                    self.supports.push(Support {
                        row,
                        grip: friction / body.settings.mass,
                        taken: Vec3A::ZERO,
                    });
                }
            }
        }
        self.places[slot as usize]
    }
}

/// A body that sleeps, or has just been put there, is left to the sweeps.
fn takes_part(body: &Body) -> bool {
    body.awake && body.is_mover() && !body.displaced && !body.buried
}

impl Row {
    #[inline]
    fn apply(&self, velocities: &mut [Vec3A], impulse: f32) {
        velocities[self.bodies[0] as usize] += self.gives[0] * impulse;
        velocities[self.bodies[1] as usize] -= self.gives[1] * impulse;
    }

    #[inline]
    fn relax(&mut self, velocities: &mut [Vec3A]) {
        let [a, b] = self.bodies.map(|body| body as usize);
        let (first, second) = (velocities[a], velocities[b]);
        let total = (self.impulse + (self.normal.dot(second - first) - self.allowed) * self.mass).max(0.0);
        let change = total - self.impulse;
        (velocities[a], velocities[b]) = (first + self.gives[0] * change, second - self.gives[1] * change);
        self.impulse = total;
    }
}

impl Support {
    #[inline]
    fn relax(&mut self, velocities: &mut [Vec3A]) {
        self.row.relax(velocities);
        if self.grip > 0.0 {
            let velocity = &mut velocities[self.row.bodies[0] as usize];
            let sliding = self.taken + velocity.reject_from_normalized(self.row.normal);
            let taken = sliding.clamp_length_max(self.grip * self.row.impulse);
            *velocity -= taken - std::mem::replace(&mut self.taken, taken);
        }
    }
}
