//! Shares out velocity within piles and stacks, before the sweeps.
//!
//! Hits, taken one at a time, pass a push along by one body a tick. So the bodies that were deferred in the last tick,
//! or bore a load in it, are solved together with their neighbours, by sequential impulses that start from the
//! last tick's. This only sets velocities: the sweeps still keep the bodies apart.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::meeting::{Meeting, response, responses};
use crate::collision::narrow_phase::{Separation, separation};
use crate::collision::tolerance::{
    BAUMGARTE, CROWD_GAP, FLOOR, GROUNDED, LEAN, REST_SPEED, SOLVER_ITERATIONS, SPECULATIVE_SHARE, TOUCH,
    UPRIGHT,
};
use crate::collision::world::body::Body;
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::contacts::ContactEvent;
use crate::collision::world::mover::planner::Planner;
use crate::collision::world::scratch::Scratch;
use crate::collision::world::store::{Store, saturated};
use crate::simd::Vec3A;

/// A limit on how fast two bodies may close. The bodies are places in `ContactSolver::velocities`.
#[derive(Clone, Copy)]
struct Constraint {
    normal: Vec3A,
    responses: [Vec3A; 2],
    bodies: [u32; 2],
    allowed: f32,
    mass: f32,
    impulse: f32,
}

/// A constraint against a solid, all of which are body 0, with friction.
#[derive(Clone, Copy)]
struct Support {
    constraint: Constraint,
    /// The speed that friction can take for each unit of impulse.
    friction_per_impulse: f32,
    taken: Vec3A,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pair {
    slots: [u32; 2],
    impulse: f32,
    /// The hook has been told of it.
    is_hit: bool,
}

/// One tick's pairs, in runs that each belong to one body.
#[derive(Clone, Default, Serialize, Deserialize)]
struct PairCache {
    pairs: Scratch<Pair>,
    /// By slot.
    runs: Vec<Range<u32>>,
}

impl PairCache {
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

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ContactSolver {
    /// The bodies whose neighbours are to be gathered.
    members: Scratch<u32>,
    now: PairCache,
    before: PairCache,
    #[serde(skip)]
    constraints: Scratch<Constraint>,
    #[serde(skip)]
    supports: Scratch<Support>,
    #[serde(skip)]
    velocities: Scratch<Vec3A>,
    /// The slot of each body after the first.
    slots: Scratch<u32>,
    /// By slot: its place among the velocities, or 0.
    places: Vec<u32>,
    #[serde(skip)]
    near: Scratch<(u32, Separation)>,
    /// The constraints of one body on top of another, each with the height of the lower.
    stacked: Scratch<(f32, u32)>,
    /// For each of the velocities, whether its body rests on the ground, or on one that does.
    is_supported: Scratch<bool>,
    /// The hits that were settled here.
    #[serde(skip)]
    pub hits: Scratch<ContactEvent>,
}

impl ContactSolver {
    /// Whether this tick's solving dealt with a pair.
    #[inline]
    pub fn holds(&self, slots: [u32; 2]) -> bool {
        slots.iter().all(|&slot| self.places[slot as usize] != 0)
            && self.now.find(slots).is_some_and(|pair| pair.is_hit || pair.impulse > 0.0)
    }

    pub fn rest(&mut self) {
        self.now.clear(self.places.len());
    }

    /// `deferred` and `planner` are the last tick's.
    pub fn solve(
        &mut self,
        store: &mut Store,
        planner: &Planner,
        deferred: impl Iterator<Item = u32>,
        hook: &mut dyn FnMut(&mut Meeting),
    ) {
        self.begin(store, deferred);
        for at in 0..self.members.len() {
            store.prefetch_neighbours(&self.members, at);
            self.add_neighbours(store, planner, hook, self.members[at]);
        }
        self.velocities.extend(self.slots.iter().map(|&slot| store[slot].velocity));
        self.constraints
            .iter()
            .for_each(|constraint| constraint.apply(&mut self.velocities, constraint.impulse));
        for _ in 0..SOLVER_ITERATIONS {
            self.supports.iter_mut().for_each(|support| support.relax(&mut self.velocities));
            // Neighbouring constraints share a body, and would wait for each other; distant ones run side by side.
            let quarter = self.constraints.len().div_ceil(4);
            for at in (0..quarter).flat_map(|at| [at, at + quarter, at + 2 * quarter, at + 3 * quarter]) {
                if let Some(constraint) = self.constraints.get_mut(at) {
                    constraint.relax(&mut self.velocities);
                }
            }
        }
        self.supports.iter_mut().for_each(|support| support.relax(&mut self.velocities));
        self.propagate_shock(store);
        for (&slot, &velocity) in self.slots.iter().zip(&self.velocities[1..]) {
            if velocity.is_finite() {
                store[slot].velocity = saturated(velocity);
            }
        }
        for (constraint, Pair { slots, impulse, .. }) in
            self.constraints.iter().zip(self.now.pairs.iter_mut())
        {
            *impulse = constraint.impulse;
            // A pile falls asleep as one, or the bodies still awake would lose what bears them.
            if constraint.impulse > 0.0 {
                let least = store[slots[0]].rest_ticks.min(store[slots[1]].rest_ticks);
                slots.iter().for_each(|&slot| store[slot].rest_ticks = least);
            }
        }
    }

    /// The iterations that a stack needs grow with the square of its height, and what they leave unsolved would keep it
    /// bobbing for ever. So a last pass goes up from the ground, in which the lower body of a contact does not yield.
    fn propagate_shock(&mut self, store: &Store) {
        let Self { constraints, velocities, stacked, is_supported, .. } = self;
        let up = -store.gravity.normalize_or_zero();
        stacked.clear();
        for (at, (constraint, pair)) in (0..).zip(constraints.iter().zip(&self.now.pairs)) {
            let rise = constraint.normal.dot(up);
            if rise.abs() > UPRIGHT && constraint.mass > 0.0 {
                stacked.push((store[pair.slots[usize::from(rise > 0.0)]].hull.center.dot(up), at));
            }
        }
        if stacked.is_empty() {
            return;
        }
        stacked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        is_supported.clear();
        is_supported.push(true);
        is_supported.extend(self.slots.iter().map(|&slot| store[slot].is_held(store[slot].velocity)));
        for Support { constraint, .. } in &self.supports {
            is_supported[constraint.bodies[0] as usize] |=
                constraint.impulse > 0.0 && constraint.normal.dot(up) > FLOOR;
        }
        for &(_, at) in stacked.iter() {
            let Constraint { normal, responses, bodies, allowed, impulse, .. } = constraints[at as usize];
            let top = usize::from(normal.dot(up) < 0.0);
            let [upper, lower] = [top, 1 - top].map(|side| bodies[side] as usize);
            let lift = if top == 0 { normal } else { -normal };
            let excess = lift.dot(velocities[lower] - velocities[upper]) - allowed;
            // A contact that bears a load neither closes nor opens.
            let is_wrong = excess > 0.0 || (impulse > 0.0 && !is_supported[upper]);
            if is_supported[lower] && is_wrong && responses[top].dot(up) != 0.0 {
                velocities[upper] += lift * excess;
                is_supported[upper] = true;
            }
        }
    }

    fn begin(&mut self, store: &Store, deferred: impl Iterator<Item = u32>) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.members.clear();
        self.members.extend(
            self.before
                .pairs
                .iter()
                .filter(|pair| pair.impulse > 0.0)
                .flat_map(|pair| pair.slots)
                .chain(deferred),
        );
        self.members.sort_unstable();
        self.members.dedup();
        self.members.retain(|&slot| takes_part(&store[slot]));
        self.now.clear(store.bodies.len());
        self.slots.drain(..).for_each(|slot| self.places[slot as usize] = 0);
        self.places.resize(store.bodies.len(), 0);
        self.constraints.clear();
        self.supports.clear();
        self.hits.clear();
        self.velocities.clear();
        self.velocities.push(Vec3A::ZERO);
    }

    fn add_neighbours(
        &mut self,
        store: &mut Store,
        planner: &Planner,
        hook: &mut dyn FnMut(&mut Meeting),
        slot: u32,
    ) {
        let (own, first) = (&store[slot], self.constraints.len() as u32);
        let reach = TOUCH + SPECULATIVE_SHARE * own.hull.half_thickness();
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
            let responses = responses([a, b], [a.velocity, b.velocity], normal);
            let inverse_mass =
                normal.dot(responses[0] + responses[1]).max(LEAN / a.settings.mass.max(b.settings.mass));
            // A character that stands firm keeps no gap, as one that is wedged between such could never regain it.
            let is_firm = responses.map(|response| response == Vec3A::ZERO);
            if is_firm == [true; 2] {
                (is_decided, impulse) = (true, 0.0);
            }
            let mass = if is_decided { 0.0 } else { inverse_mass.recip() };
            let is_crowd = [a, b].iter().all(|body| body.is_held(body.velocity));
            let room = gap - if is_crowd { CROWD_GAP * normal.with_y(0.0).length_squared() } else { 0.0 };
            let allowed = (room.max(0.0) + (room + GROUNDED).min(0.0) * BAUMGARTE) / store.dt;
            let allowed = if is_crowd && is_firm.contains(&true) { gap.max(0.0) / store.dt } else { allowed };
            let bodies = [a, b].map(|body| self.place(store, body, planner));
            self.constraints.push(Constraint { normal, responses, bodies, allowed, mass, impulse });
            self.now.pairs.push(Pair { slots: [slot, other], impulse, is_hit });
        }
        if !self.near.is_empty() {
            self.now.runs[slot as usize] = first..self.constraints.len() as u32;
        }
    }

    /// Takes a body in, with the solids it rests against.
    fn place(&mut self, store: &Store, body: &Body, planner: &Planner) -> u32 {
        let slot = body.id.slot;
        if self.places[slot as usize] == 0 {
            self.slots.push(slot);
            self.places[slot as usize] = self.slots.len() as u32;
            for touch in planner.touches(slot).iter().filter(|touch| touch.time == 1.0) {
                let (normal, other) = (Vec3A::from(touch.normal), &store[touch.other]);
                let own = response(body, body.velocity, normal);
                let is_floor = body.walks(body.velocity) && normal.y >= body.floor_cosine;
                if normal.dot(own) * body.settings.mass > LEAN
                    && !is_floor
                    && other.alive
                    && !other.was_edited
                {
                    let (responses, bodies) = ([own, Vec3A::ZERO], [self.slots.len() as u32, 0]);
                    let (allowed, mass) = (touch.gap.max(0.0) / store.dt, normal.dot(own).recip());
                    let constraint = Constraint { normal, responses, bodies, allowed, mass, impulse: 0.0 };
                    let friction =
                        if body.settings.character.is_some() { 0.0 } else { body.settings.friction };
                    self.supports.push(Support {
                        constraint,
                        friction_per_impulse: friction / body.settings.mass,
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
    body.awake && body.is_mover() && !body.was_edited && !body.overcrowded
}

impl Constraint {
    #[inline]
    fn apply(&self, velocities: &mut [Vec3A], impulse: f32) {
        velocities[self.bodies[0] as usize] += self.responses[0] * impulse;
        velocities[self.bodies[1] as usize] -= self.responses[1] * impulse;
    }

    #[inline]
    fn relax(&mut self, velocities: &mut [Vec3A]) {
        let [a, b] = self.bodies.map(|body| body as usize);
        let (first, second) = (velocities[a], velocities[b]);
        let total = (self.impulse + (self.normal.dot(second - first) - self.allowed) * self.mass).max(0.0);
        let change = total - self.impulse;
        (velocities[a], velocities[b]) =
            (first + self.responses[0] * change, second - self.responses[1] * change);
        self.impulse = total;
    }
}

impl Support {
    #[inline]
    fn relax(&mut self, velocities: &mut [Vec3A]) {
        self.constraint.relax(velocities);
        if self.friction_per_impulse > 0.0 {
            let velocity = &mut velocities[self.constraint.bodies[0] as usize];
            let sliding = self.taken + velocity.reject_from_normalized(self.constraint.normal);
            let taken = sliding.clamp_length_max(self.friction_per_impulse * self.constraint.impulse);
            *velocity -= taken - std::mem::replace(&mut self.taken, taken);
        }
    }
}
