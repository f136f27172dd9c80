//! Moving bodies against each other.
//!
//! Hits are taken earliest first. After each, both bodies are planned anew and swept against their neighbours
//! again, so that no pair ever overlaps. A pair trades momentum once in a tick. A body that would meet the same
//! one again, or has had many hits, is deferred: it waits where it is, and `deferred` takes it on afterwards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::contact_solver::ContactSolver;
use super::meeting::{Meeting, exchange, sidestep};
use crate::collision::narrow_phase::{Separation, impact};
use crate::collision::tolerance::{MAX_HITS, REST_SPEED, REST_TICKS, SLOP, TOUCH};
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::broad_phase::pairs::Pairs;
use crate::collision::world::contacts::Contacts;
use crate::collision::world::mover::path::{Waypoint, position_at, segment_at};
use crate::collision::world::mover::planner::{Mode, Planner, Start};
use crate::collision::world::prefetch::{LOOK_AHEAD, prefetch};
use crate::collision::world::scratch::{CAPACITY, Scratch};
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// A predicted hit. The fields' order is the order of handling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ToiEvent {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u32,
    slots: [u32; 2],
    /// How many hits each body had then. One more, and this hit is out of date.
    hits: [u8; 2],
    normal: [u32; 3],
}

/// The hits that one body has had in this tick.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct HitRecord {
    /// `MAX_HITS` for a body that waits.
    hits: u8,
    partners: [u32; MAX_HITS],
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ToiSolver {
    solver: ContactSolver,
    #[serde(skip)]
    queue: BinaryHeap<Reverse<ToiEvent>>,
    /// By slot.
    records: Vec<HitRecord>,
    /// The bodies that have had a hit.
    hit_bodies: Scratch<u32>,
    /// Pairs whose first paths came near each other.
    pairs: Pairs,
}

impl ToiSolver {
    /// Evens out the velocities in the piles that the last tick found.
    pub fn solve_piles(&mut self, store: &mut Store, planner: &Planner, hook: &mut dyn FnMut(&mut Meeting)) {
        let deferred =
            self.hit_bodies.iter().filter(|&&slot| usize::from(self.records[slot as usize].hits) == MAX_HITS);
        self.solver.solve(store, planner, deferred.copied(), hook);
    }

    /// Forgets the last tick's deferred bodies and impulses.
    pub fn rest(&mut self) {
        self.hit_bodies.drain(..).for_each(|slot| self.records[slot as usize].hits = 0);
        self.solver.rest();
    }

    pub fn resolve(
        &mut self,
        store: &mut Store,
        planner: &mut Planner,
        contacts: &mut Contacts,
        hook: &mut dyn FnMut(&mut Meeting),
    ) {
        self.hit_bodies.drain(..).for_each(|slot| self.records[slot as usize].hits = 0);
        self.records.resize(store.bodies.len(), HitRecord::default());
        self.queue.reserve(CAPACITY);
        self.solver.hits.iter().for_each(|&event| _ = contacts.add(event));
        self.pairs.find(store, &planner.planned, planner.masks);
        for at in 0..self.pairs.near.len() {
            self.prefetch_for_pairs(store, planner, at);
            self.predict(store, planner, self.pairs.near[at], 0.0);
        }
        // Each turn adds a hit to a body that has fewer than `MAX_HITS`, or drops a stale entry.
        while let Some(Reverse(event)) = self.queue.pop() {
            self.prefetch_for_next_hit(store, planner);
            if event.hits == event.slots.map(|slot| self.hits(slot)) {
                for slot in event.slots {
                    store.grid.prefetch_rows(slot);
                    store.prefetch_statics(slot);
                    planner.prefetch_waypoints(slot);
                    contacts.prefetch(slot);
                }
                self.resolve_hit(store, planner, contacts, hook, event);
            }
        }
    }

    /// Starts fetching what a loop that predicts the hits of the near pairs, now `at` one, will need.
    #[inline]
    fn prefetch_for_pairs(&self, store: &Store, planner: &Planner, at: usize) {
        for &slot in self.pairs.near.get(at + LOOK_AHEAD).into_iter().flatten() {
            prefetch(&store[slot].hull);
            prefetch(planner.path(slot));
            prefetch(&self.records[slot as usize]);
        }
        self.pairs
            .near
            .get(at + LOOK_AHEAD / 2)
            .into_iter()
            .flatten()
            .for_each(|&slot| planner.prefetch_waypoints(slot));
    }

    #[inline]
    fn prefetch_for_next_hit(&self, store: &Store, planner: &Planner) {
        for slot in self.queue.peek().into_iter().flat_map(|next| next.0.slots) {
            store[slot].prefetch();
            prefetch(&store.static_caches[slot as usize]);
            planner.prefetch_path(store, slot);
            prefetch(&self.records[slot as usize]);
        }
    }

    /// Visits, once each, the pairs that may touch at the ends of their paths.
    pub fn each_near_pair(&self, store: &Store, mut visit: impl FnMut([u32; 2])) {
        for (at, &pair) in self.pairs.near.iter().enumerate() {
            for &slot in self.pairs.near.get(at + LOOK_AHEAD).into_iter().flatten() {
                store[slot].prefetch();
                prefetch(&self.records[slot as usize]);
            }
            if pair.iter().all(|&slot| self.hits(slot) == 0) {
                visit(pair);
            }
        }
        for (at, &slot) in self.hit_bodies.iter().enumerate() {
            store.prefetch_neighbours(&self.hit_bodies, at);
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
        self.is_deferred(slot) || store[slot].overcrowded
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
    fn predict(&mut self, store: &Store, planner: &Planner, slots: [u32; 2], mut time: f32) {
        let [a, b] = slots.map(|slot| &store[slot].hull);
        let still = |position| [0.0, 1.0].map(|time| Waypoint { position, velocity: Vec3::ZERO, time });
        let (still_a, still_b) = (still(a.center), still(b.center));
        let waypoints = |slot: u32, still| {
            Some(planner.waypoints(slot)).filter(|waypoints| !waypoints.is_empty()).unwrap_or(still)
        };
        let (path_a, path_b) = (waypoints(slots[0], &still_a[..]), waypoints(slots[1], &still_b[..]));
        // Bodies that have been dealt with may sink by the slop, which absorbs what is left of their closing.
        let is_new = !self.have_met(slots) && !self.solver.holds(slots);
        // Each turn passes a waypoint.
        while time < 1.0 {
            let (segment_a, segment_b) = (segment_at(path_a, time), segment_at(path_b, time));
            let end = segment_a.1.time.min(segment_b.1.time);
            let (from_a, from_b) = (position_at(segment_a, time), position_at(segment_b, time));
            let motion = (position_at(segment_a, end) - from_a) - (position_at(segment_b, end) - from_b);
            if let Some(hit) = impact(&a.at(from_a), &b.at(from_b), motion, SLOP, is_new) {
                let time = (time + (end - time) * hit.time).abs().to_bits();
                let (hits, normal) =
                    (slots.map(|slot| self.hits(slot)), hit.normal.to_array().map(f32::to_bits));
                return self.queue.push(Reverse(ToiEvent { time, slots, hits, normal }));
            }
            time = end;
        }
    }

    fn resolve_hit(
        &mut self,
        store: &mut Store,
        planner: &mut Planner,
        contacts: &mut Contacts,
        hook: &mut dyn FnMut(&mut Meeting),
        ToiEvent { time, slots, normal, .. }: ToiEvent,
    ) {
        let (time, normal) = (f32::from_bits(time), Vec3A::from(normal.map(f32::from_bits)));
        for slot in slots {
            if !store[slot].awake {
                store.wake(slot);
                // If the hit does not move it, it soon sleeps again; a stack would otherwise take long to settle.
                store[slot].rest_ticks = REST_TICKS - 2;
                planner.plan_first(store, slot);
            }
        }
        let waited = slots.map(|slot| self.waits(store, slot));
        let states = slots.map(|slot| planner.state_at(slot, time));
        let before = [states[0].1, states[1].1];
        let approaches = |side: usize, velocity: Vec3A| {
            let away = if side == 0 { normal } else { -normal };
            away.dot(velocity) < -REST_SPEED
        };
        let (mut after, mut replanned, mut deferred) = (before, waited.map(|waited| !waited), [true; 2]);
        if self.have_met(slots) || self.solver.holds(slots) {
            // One that is only being caught up with goes on as planned.
            let is_cause = [0, 1].map(|side| !waited[side] && approaches(side, before[side]));
            if is_cause.contains(&true) {
                replanned = is_cause;
            }
        } else {
            let bodies = slots.map(|slot| &store[slot]);
            let mut meeting = Meeting::new(bodies, states, time, Separation { normal, gap: 0.0 });
            hook(&mut meeting);
            let is_lasting = contacts.add(meeting.event(bodies));
            after = meeting.decision().unwrap_or_else(|| {
                let after = exchange(store, bodies, before, normal);
                // One that keeps aiming at the other, as a pursuer does, is not sent round it for ever.
                if is_lasting { after } else { sidestep(bodies, before, after, normal) }
            });
            deferred = [0, 1].map(|side| waited[1 - side] && approaches(side, after[side]));
        }
        slots.iter().for_each(|&slot| store.grid.prefetch_cells(slot));
        for side in 0..2 {
            let slot = slots[side];
            if waited[side] {
                planner.set_waiting_velocity(slot, after[side]);
            } else if replanned[side] {
                self.note_hit(slot, slots[1 - side], deferred[side]);
                let start = Start { time, position: states[side].0, velocity: after[side] };
                let mode = if self.waits(store, slot) { Mode::Wait } else { Mode::AmongSolids };
                planner.replan(store, slot, start, mode);
            }
        }
        for side in (0..2).filter(|&side| replanned[side]) {
            let (slot, waits) = (slots[side], self.waits(store, slots[side]));
            store.neighbours(slot, Group::Movers, store.grid.bounds(slot), |other, _| {
                let is_done = side == 1 && other == slots[0] && replanned[0];
                if !(is_done || waits && self.waits(store, other)) {
                    self.predict(store, planner, [slot.min(other), slot.max(other)], time);
                }
            });
        }
    }

    fn note_hit(&mut self, slot: u32, partner: u32, is_last: bool) {
        let record = &mut self.records[slot as usize];
        if record.hits == 0 {
            self.hit_bodies.push(slot);
        }
        record.partners[record.hits.into()..].fill(partner);
        record.hits = if is_last { MAX_HITS as u8 } else { record.hits + 1 };
    }

    /// The bodies that wait for the deferred pass.
    pub fn deferred(&self) -> impl Iterator<Item = u32> {
        self.hit_bodies.iter().copied().filter(|&slot| self.is_deferred(slot))
    }

    fn is_deferred(&self, slot: u32) -> bool {
        usize::from(self.hits(slot)) == MAX_HITS
    }
}
