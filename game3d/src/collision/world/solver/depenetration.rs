//! Pushing bodies out of overlaps. A push is swept like any motion, so it never makes a new overlap.

use std::ops::ControlFlow::{Break, Continue};

use glam::Vec3A;

use crate::collision::narrow_phase::{Cast, Convex, cast, separation};
use crate::collision::tolerance::{
    CEILING, CRUSH, MAX_CHAIN, MAX_CHAIN_PUSHES, MAX_OVERLAPS, MAX_PARTING_PUSHES, MAX_PUSHES, NO_DIRECTION,
    SOLID_SLACK, TOUCH,
};
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::contacts::Contacts;
use crate::collision::world::mover::planes::Planes;
use crate::collision::world::mover::probe::{Obstacle, ObstacleFilter, Probe, PushOutcome};
use crate::collision::world::settings::BodyKind;
use crate::collision::world::store::Store;

pub struct Pusher<'a> {
    pub store: &'a mut Store,
    pub contacts: &'a mut Contacts,
    pub obstacles: &'a mut Vec<Obstacle>,
    /// The platform that is now moving.
    pub platform: Option<u32>,
}

impl Pusher<'_> {
    pub fn probe(&mut self, slot: u32, filter: ObstacleFilter) -> Probe<'_> {
        let mut probe = Probe::new(self.store, slot, filter, self.obstacles);
        probe.ignored = self.platform.filter(|_| probe.store[slot].ignores_platform);
        probe
    }

    /// Pushes a body `distance` along `normal`, and the bodies in its way with it. Returns how far short it fell.
    pub fn push(&mut self, slot: u32, normal: Vec3A, distance: f32) -> f32 {
        self.push_row(slot, normal, distance, MAX_CHAIN, &mut { MAX_CHAIN_PUSHES })
    }

    fn push_row(
        &mut self,
        slot: u32,
        normal: Vec3A,
        mut distance: f32,
        depth: usize,
        budget: &mut usize,
    ) -> f32 {
        // Only a floor or a ceiling moves a level body off its height.
        let level = self.store[slot].settings.level && normal.y.abs() < -CEILING;
        let mut others_yield = depth > 0;
        for attempt in 1..=MAX_PUSHES {
            let stop_at_movers = others_yield && *budget > 0 && attempt < MAX_PUSHES;
            let mut probe = self.probe(slot, ObstacleFilter::ClearMovers);
            let outcome = probe.push_along(normal, distance, level, stop_at_movers);
            let center = probe.hull.center;
            self.store.shift(slot, center);
            match outcome {
                PushOutcome::Done => return 0.0,
                PushOutcome::Pinned(short) => return short,
                PushOutcome::Reached { short, mover, yields } => {
                    *budget -= 1;
                    distance = short;
                    let (direction, length) = yields.normalize_and_length();
                    others_yield = self.push_row(mover, direction, length, depth - 1, budget) == 0.0;
                }
            }
        }
        distance
    }

    pub fn crush(&mut self, slot: u32, by: u32) {
        let (id, user_data) = (self.store[by].id, self.store[by].user_data());
        self.contacts.crush(&mut self.store[slot], id, user_data);
    }

    /// Frees a body from whatever it is inside, as far as that can be done.
    pub fn push_out(&mut self, slot: u32) {
        if self.is_overcrowded(slot) {
            self.store[slot].overcrowded = true;
            return self.scatter(slot);
        }
        if !self.leave_solids(slot) && !self.report_crush(slot) {
            self.escape(slot);
        }
        for _ in 0..MAX_PUSHES {
            if !self.leave_deepest_mover(slot) {
                break;
            }
        }
    }

    /// Returns whether it came clear.
    pub fn leave_solids(&mut self, slot: u32) -> bool {
        for _ in 0..MAX_PUSHES {
            let Some((plane, _)) = self.probe(slot, ObstacleFilter::Solids).deepest(|_| true) else {
                return true;
            };
            if self.push(slot, plane.normal, -plane.gap) > 0.0 {
                break;
            }
        }
        false
    }

    /// Returns whether it is inside a kinematic body.
    pub fn report_crush(&mut self, slot: u32) -> bool {
        let mut probe = self.probe(slot, ObstacleFilter::Solids);
        let store = probe.store;
        let deepest = probe.deepest(|obstacle| store[obstacle.id.0].settings.kind == BodyKind::Kinematic);
        let Some((_, obstacle)) = deepest.filter(|(plane, _)| plane.gap < -CRUSH) else { return false };
        self.crush(slot, obstacle.id.0);
        true
    }

    /// Inside solids that each push it into the other, as in a wall of blocks, it takes the shortest way out
    /// of them all along an axis.
    fn escape(&mut self, slot: u32) {
        let hull = self.store[slot].hull;
        let mut exits = [Vec3A::Y, Vec3A::X, Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Z, Vec3A::NEG_Y]
            .map(|direction| (direction, 0.0));
        for obstacle in self.probe(slot, ObstacleFilter::Solids).cover(&hull.bounds()) {
            if separation(&hull, &obstacle.hull).gap < -SOLID_SLACK {
                exits.iter_mut().for_each(|(direction, distance)| {
                    *distance = exit(&hull, &obstacle.hull, *direction).max(*distance)
                });
            }
        }
        let free = exits.into_iter().filter(|&(direction, distance)| {
            self.probe(slot, ObstacleFilter::Clear)
                .advance(direction * distance, &Planes::default())
                .is_none()
        });
        if let Some((direction, distance)) = free.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.store.shift(slot, hull.center + direction * distance);
        }
    }

    /// Parts it from the moving body it is deepest in, the lighter going further. Returns whether either moved.
    fn leave_deepest_mover(&mut self, slot: u32) -> bool {
        let Some((mut plane, obstacle)) =
            self.probe(slot, ObstacleFilter::All).deepest(|obstacle| obstacle.is_mover)
        else {
            return false;
        };
        let (other, hull) = (obstacle.id.0, self.store[slot].hull);
        let (own, theirs) = (&self.store[slot].settings, &self.store[other].settings);
        let share = theirs.mass / (own.mass + theirs.mass);
        // Bodies on one spot, or that overlap most thinly upward when one is level, part sideways.
        let is_level = (own.level || theirs.level) && plane.normal.y.abs() >= -CEILING;
        if is_level || hull.center.distance(obstacle.hull.center) < NO_DIRECTION {
            let apart = (hull.center - obstacle.hull.center).with_y(0.0);
            plane.normal =
                if apart.length() > NO_DIRECTION { apart.normalize() } else { own_direction(slot) };
            plane.gap = -exit(&hull, &obstacle.hull, plane.normal);
        }
        let mut left = -plane.gap;
        for (slot, normal, share) in
            [(slot, plane.normal, share), (other, -plane.normal, 1.0), (slot, plane.normal, 1.0)]
        {
            let distance = left * share;
            if distance > NO_DIRECTION {
                left -=
                    distance - self.push_row(slot, normal, distance, MAX_CHAIN, &mut { MAX_PARTING_PUSHES });
            }
        }
        left < -plane.gap - SOLID_SLACK
    }

    fn is_overcrowded(&self, slot: u32) -> bool {
        let (body, mut count) = (&self.store[slot], 0);
        let (layers, thickness) = (body.settings.layers, body.hull.half_thickness());
        let search = self.store.grid.try_near(Group::Movers, layers.mask, &body.hull.bounds(), |other| {
            let other = &self.store[other];
            // A large body is not overcrowded by small ones; they are the ones to move.
            let counts = other.settings.layers.meets(layers) && other.hull.half_thickness() * 4.0 > thickness;
            count += usize::from(counts && separation(&body.hull, &other.hull).gap < -TOUCH);
            if count > MAX_OVERLAPS { Break(()) } else { Continue(()) }
        });
        search.is_break()
    }

    /// Moves it sideways by about its own size, minding only the solids.
    fn scatter(&mut self, slot: u32) {
        let distance = 4.0 * self.store[slot].placed().reach() * spread(slot, 0xc13f_a9a9).sqrt();
        let mut probe = self.probe(slot, ObstacleFilter::Solids);
        probe.push_along(own_direction(slot), distance, true, false);
        let center = probe.hull.center;
        self.store.shift(slot, center);
    }
}

/// How far `hull` must go along `direction` to leave `solid`, found by coming back at it from outside.
fn exit(hull: &Convex, solid: &Convex, direction: Vec3A) -> f32 {
    let far = 2.0 * (hull.bounds().half() + solid.bounds().half()).length() + TOUCH;
    match cast(&hull.at(hull.center + direction * far), solid, -direction * far) {
        Cast::Hit { time, .. } => far * (1.0 - time),
        Cast::Miss | Cast::Inside => 0.0,
    }
}

/// A number from 0 to 1 that successive slots cover evenly, for a `step` that is an irrational share of 2³².
fn spread(slot: u32, step: u32) -> f32 {
    (slot + 1).wrapping_mul(step) as f32 / u32::MAX as f32
}

/// A horizontal direction of the body's own.
fn own_direction(slot: u32) -> Vec3A {
    let (sin, cos) = (spread(slot, 0x91e1_0da5) * std::f32::consts::TAU).sin_cos();
    Vec3A::new(cos, 0.0, sin)
}
