//! Moving bodies against each other.
//!
//! Hits are taken earliest first. After each, both bodies are planned anew and swept against their neighbours
//! again, so that no pair ever overlaps. A pair trades momentum once in a tick. A body that would meet the same
//! one again, or has had many hits, is in a jam: it waits where it is, and `jam` takes it on afterwards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3A};

use super::contacts::Contacts;
use super::course::{Courses, Manner, Start};
use super::fetch::{LOOK_AHEAD, fetch};
use super::grid::Group;
use super::meeting::{Meeting, exchange};
use super::pairs::Pairs;
use super::pressure::Pressure;
use super::scratch::{ROOM, Scratch};
use super::store::Store;
use super::trail::{Knot, leg_at, position_at};
use crate::collision::narrow::{Separation, impact};
use crate::collision::tolerance::{MAX_MEETINGS, REST_SPEED, REST_TICKS, SLOP, TOUCH};

/// A foreseen hit. The fields' order is the order of handling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u32,
    slots: [u32; 2],
    /// How many hits each body had then. One more, and this hit is out of date.
    hits: [u8; 2],
    normal: [u32; 3],
}

/// The hits that one body has had in this tick.
#[derive(Clone, Copy, Default)]
struct Record {
    /// `MAX_MEETINGS` for a body that waits.
    hits: u8,
    partners: [u32; MAX_MEETINGS],
}

#[derive(Clone, Default)]
pub struct Meetings {
    pressure: Pressure,
    queue: BinaryHeap<Reverse<Due>>,
    /// By slot.
    records: Vec<Record>,
    /// The bodies that have had a hit.
    struck: Scratch<u32>,
    /// Pairs whose first ways came near each other.
    pairs: Pairs,
}

impl Meetings {
    /// Evens out the velocities in the piles that the last tick found.
    pub fn press(&mut self, store: &mut Store, courses: &Courses, hook: &mut dyn FnMut(&mut Meeting)) {
        let jammed =
            self.struck.iter().filter(|&&slot| usize::from(self.records[slot as usize].hits) == MAX_MEETINGS);
        self.pressure.solve(store, courses, jammed.copied(), hook);
    }

    /// Forgets the last tick's jams and loads.
    pub fn rest(&mut self) {
        self.struck.drain(..).for_each(|slot| self.records[slot as usize].hits = 0);
        self.pressure.rest();
    }

    pub fn resolve(
        &mut self,
        store: &mut Store,
        courses: &mut Courses,
        contacts: &mut Contacts,
        hook: &mut dyn FnMut(&mut Meeting),
    ) {
        self.struck.drain(..).for_each(|slot| self.records[slot as usize].hits = 0);
        self.records.resize(store.bodies.len(), Record::default());
        self.queue.reserve(ROOM);
        self.pressure.hits.iter().for_each(|&event| contacts.add(event));
        self.pairs.find(store, &courses.planned, courses.masks);
        for at in 0..self.pairs.near.len() {
            self.fetch_for_pairs(store, courses, at);
            self.foresee(store, courses, self.pairs.near[at], 0.0);
        }
        // Each turn adds a hit to a body that has fewer than `MAX_MEETINGS`, or drops a stale entry.
        while let Some(Reverse(due)) = self.queue.pop() {
            self.fetch_for_next_hit(store, courses);
            if due.hits == due.slots.map(|slot| self.hits(slot)) {
                for slot in due.slots {
                    store.grid.fetch_rows(slot);
                    store.fetch_haunt(slot);
                    courses.fetch_knots(slot);
                    contacts.fetch(slot);
                }
                self.meet(store, courses, contacts, hook, due);
            }
        }
    }

    /// Starts fetching what a loop that foresees the near pairs, now `at` one, will need.
    #[inline]
    fn fetch_for_pairs(&self, store: &Store, courses: &Courses, at: usize) {
        for &slot in self.pairs.near.get(at + LOOK_AHEAD).into_iter().flatten() {
            fetch(&store[slot].hull);
            fetch(courses.way(slot));
            fetch(&self.records[slot as usize]);
        }
        self.pairs
            .near
            .get(at + LOOK_AHEAD / 2)
            .into_iter()
            .flatten()
            .for_each(|&slot| courses.fetch_knots(slot));
    }

    #[inline]
    fn fetch_for_next_hit(&self, store: &Store, courses: &Courses) {
        for slot in self.queue.peek().into_iter().flat_map(|next| next.0.slots) {
            store[slot].fetch();
            fetch(&store.haunts[slot as usize]);
            courses.fetch_for_adoption(store, slot);
            fetch(&self.records[slot as usize]);
        }
    }

    /// Visits, once each, the pairs that may touch at the ends of their ways.
    pub fn each_near_pair(&self, store: &Store, mut visit: impl FnMut([u32; 2])) {
        for (at, &pair) in self.pairs.near.iter().enumerate() {
            for &slot in self.pairs.near.get(at + LOOK_AHEAD).into_iter().flatten() {
                store[slot].fetch();
                fetch(&self.records[slot as usize]);
            }
            if pair.iter().all(|&slot| self.hits(slot) == 0) {
                visit(pair);
            }
        }
        for (at, &slot) in self.struck.iter().enumerate() {
            store.fetch_neighbours(&self.struck, at);
            store.neighbours(slot, Group::Movers, &store[slot].hull.bounds().grown(TOUCH), |other, _| {
                if other > slot || self.hits(other) == 0 {
                    visit([slot.min(other), slot.max(other)]);
                }
            });
        }
    }

    #[inline]
    fn hits(&self, slot: u32) -> u8 {
        self.records[slot as usize].hits
    }

    fn waits(&self, store: &Store, slot: u32) -> bool {
        self.is_jammed(slot) || store[slot].buried
    }

    /// Whether a pair has met in this tick. A waiting body keeps no more notes, so both are asked.
    #[inline]
    fn have_met(&self, [a, b]: [u32; 2]) -> bool {
        let knows = |slot: u32, other: u32| {
            let record = &self.records[slot as usize];
            record.partners[..record.hits.into()].contains(&other)
        };
        knows(a, b) || knows(b, a)
    }

    /// Queues the first hit of a pair after `time`, if there is one.
    fn foresee(&mut self, store: &Store, courses: &Courses, slots: [u32; 2], mut time: f32) {
        let [a, b] = slots.map(|slot| &store[slot].hull);
        let still = |position| [0.0, 1.0].map(|time| Knot { position, velocity: Vec3::ZERO, time });
        let (still_a, still_b) = (still(a.center), still(b.center));
        let knots =
            |slot: u32, still| Some(courses.knots(slot)).filter(|knots| !knots.is_empty()).unwrap_or(still);
        let (knots_a, knots_b) = (knots(slots[0], &still_a[..]), knots(slots[1], &still_b[..]));
        // Bodies that have been dealt with may sink by the slop, which absorbs what is left of their closing.
        let is_new = !self.have_met(slots) && !self.pressure.holds(slots);
        // Each turn passes a knot.
        while time < 1.0 {
            let (leg_a, leg_b) = (leg_at(knots_a, time), leg_at(knots_b, time));
            let end = leg_a.1.time.min(leg_b.1.time);
            let (from_a, from_b) = (position_at(leg_a, time), position_at(leg_b, time));
            let motion = (position_at(leg_a, end) - from_a) - (position_at(leg_b, end) - from_b);
            if let Some(hit) = impact(&a.at(from_a), &b.at(from_b), motion, SLOP, is_new) {
                let time = (time + (end - time) * hit.time).abs().to_bits();
                let (hits, normal) =
                    (slots.map(|slot| self.hits(slot)), hit.normal.to_array().map(f32::to_bits));
                return self.queue.push(Reverse(Due { time, slots, hits, normal }));
            }
            time = end;
        }
    }

    fn meet(
        &mut self,
        store: &mut Store,
        courses: &mut Courses,
        contacts: &mut Contacts,
        hook: &mut dyn FnMut(&mut Meeting),
        Due { time, slots, normal, .. }: Due,
    ) {
        let (time, normal) = (f32::from_bits(time), Vec3A::from_array(normal.map(f32::from_bits)));
        for slot in slots {
            if !store[slot].awake {
                store.wake(slot);
                // If the hit does not move it, it soon sleeps again; a stack would otherwise take long to settle.
                store[slot].rest_ticks = REST_TICKS - 2;
                courses.plan_first(store, slot);
            }
        }
        let waited = slots.map(|slot| self.waits(store, slot));
        let states = slots.map(|slot| courses.state_at(slot, time));
        let before = [states[0].1, states[1].1];
        let approaches = |side: usize, velocity: Vec3A| {
            let away = if side == 0 { normal } else { -normal };
            away.dot(velocity) < -REST_SPEED
        };
        let (mut after, mut replanned, mut jammed) = (before, waited.map(|waited| !waited), [true; 2]);
        if self.have_met(slots) || self.pressure.holds(slots) {
            // One that is only being caught up with goes on as planned.
            let is_cause = [0, 1].map(|side| !waited[side] && approaches(side, before[side]));
            if is_cause.contains(&true) {
                replanned = is_cause;
            }
        } else {
            let bodies = slots.map(|slot| &store[slot]);
            let mut meeting = Meeting::new(bodies, states, time, Separation { normal, gap: 0.0 });
            hook(&mut meeting);
            contacts.add(meeting.event(bodies));
            after = meeting.decision().unwrap_or_else(|| exchange(store, bodies, before, normal));
            jammed = [0, 1].map(|side| waited[1 - side] && approaches(side, after[side]));
        }
        slots.iter().for_each(|&slot| store.grid.fetch_cells(slot));
        for side in 0..2 {
            let slot = slots[side];
            if waited[side] {
                courses.set_waiting_velocity(slot, after[side]);
            } else if replanned[side] {
                self.note_hit(slot, slots[1 - side], jammed[side]);
                let start = Start { time, position: states[side].0, velocity: after[side] };
                let manner = if self.waits(store, slot) { Manner::Wait } else { Manner::AmongSolids };
                courses.replan(store, slot, start, manner);
            }
        }
        for side in (0..2).filter(|&side| replanned[side]) {
            let (slot, waits) = (slots[side], self.waits(store, slots[side]));
            store.neighbours(slot, Group::Movers, store.grid.bounds(slot), |other, _| {
                let is_done = side == 1 && other == slots[0] && replanned[0];
                if !(is_done || waits && self.waits(store, other)) {
                    self.foresee(store, courses, [slot.min(other), slot.max(other)], time);
                }
            });
        }
    }

    fn note_hit(&mut self, slot: u32, partner: u32, is_last: bool) {
        let record = &mut self.records[slot as usize];
        if record.hits == 0 {
            self.struck.push(slot);
        }
        record.partners[record.hits.into()..].fill(partner);
        record.hits = if is_last { MAX_MEETINGS as u8 } else { record.hits + 1 };
    }

    /// The bodies that wait in a jam.
    pub fn jammed(&self) -> impl Iterator<Item = u32> {
        self.struck.iter().copied().filter(|&slot| self.is_jammed(slot))
    }

    fn is_jammed(&self, slot: u32) -> bool {
        usize::from(self.hits(slot)) == MAX_MEETINGS
    }
}
