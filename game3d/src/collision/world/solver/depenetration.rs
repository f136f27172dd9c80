//! Pushing bodies out of overlaps. A push is swept like any motion, so it never makes a new overlap.

use std::ops::Range;

use super::escape::{exit, highest_lift, holds_center, way_along_ground, way_out};
use super::growth::{grow_body, least_size};
use crate::collision::tolerance::{
    CEILING, CRUSH, MAX_CHAIN, MAX_CHAIN_PUSHES, MAX_LEVERAGE, MAX_PARTING_PUSHES, MAX_PUSHED_ASIDE,
    MAX_PUSHES, NO_DIRECTION, SOLID_SLACK,
};
use crate::collision::world::contacts::Contacts;
use crate::collision::world::mover::planes::spread_direction;
use crate::collision::world::mover::probe::{Obstacle, ObstacleFilter, PlatformPair, Probe, PushOutcome};
use crate::collision::world::settings::BodyKind;
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

pub struct Pusher<'a> {
    pub store: &'a mut Store,
    pub contacts: &'a mut Contacts,
    pub obstacles: &'a mut Vec<Obstacle>,
    /// Sorted by slot. It is empty except while platforms move.
    pub pairs: &'a mut Vec<PlatformPair>,
    /// How many pairs on one spot it has chosen a direction for.
    pub directions: u32,
}

/// The pushes that one push may still set off.
#[derive(Clone, Copy)]
struct Budget {
    pushes: usize,
    /// Once they are spent, moving bodies are passed into. Otherwise they stand firm.
    is_forced: bool,
    /// Level bodies may leave their height.
    may_lift: bool,
    /// How far any one body may be pushed.
    furthest: f32,
}

impl Budget {
    fn forced(furthest: f32) -> Self {
        Self { pushes: MAX_CHAIN_PUSHES, is_forced: true, may_lift: false, furthest }
    }
}

impl Pusher<'_> {
    /// Where a body's pairs are among `pairs`.
    pub fn pairs_of(&self, slot: u32) -> Range<usize> {
        self.pairs.partition_point(|pair| pair.slot < slot)
            ..self.pairs.partition_point(|pair| pair.slot <= slot)
    }

    pub fn probe(&mut self, slot: u32, filter: ObstacleFilter) -> Probe<'_> {
        let pairs = self.pairs_of(slot);
        let mut probe = Probe::new(self.store, slot, filter, self.obstacles);
        probe.platforms = &self.pairs[pairs];
        probe
    }

    /// Pushes a body `distance` along `normal`, and the bodies in its way with it. Returns how far short it fell.
    pub fn push(&mut self, slot: u32, normal: Vec3A, distance: f32) -> f32 {
        self.push_row(slot, normal, distance, MAX_CHAIN, &mut Budget::forced(MAX_LEVERAGE[0] * distance))
    }

    /// The same for a platform's push. A level body leaves its height rather than be crushed.
    pub fn press(&mut self, slot: u32, normal: Vec3A, distance: f32) -> f32 {
        let budget = Budget::forced(MAX_LEVERAGE[1] * distance);
        let short = self.push_row(slot, normal, distance, MAX_CHAIN, &mut { budget });
        if short == 0.0 || !self.store[slot].settings.level {
            return short;
        }
        self.push_row(slot, normal, short, MAX_CHAIN, &mut Budget { may_lift: true, ..budget })
    }

    fn push_row(
        &mut self,
        slot: u32,
        normal: Vec3A,
        mut distance: f32,
        depth: usize,
        budget: &mut Budget,
    ) -> f32 {
        // Only a floor or a ceiling moves a level body off its height.
        let level = self.store[slot].settings.level && normal.y.abs() < -CEILING && !budget.may_lift;
        let mut others_yield = true;
        for attempt in 1..=MAX_PUSHED_ASIDE {
            let is_spent = depth == 0 || budget.pushes == 0;
            let passes_movers = is_spent && others_yield && budget.is_forced;
            let stop_at_movers = others_yield && !is_spent && attempt < MAX_PUSHED_ASIDE;
            let filter = if passes_movers { ObstacleFilter::Solids } else { ObstacleFilter::ClearMovers };
            let mut probe = self.probe(slot, filter);
            let outcome = probe.push_along(normal, distance, level, stop_at_movers);
            let center = probe.hull.center;
            self.store.shift(slot, center);
            match outcome {
                PushOutcome::Done => return 0.0,
                PushOutcome::Pinned(short) => return short,
                PushOutcome::Reached { short, mover, yields } => {
                    budget.pushes -= 1;
                    distance = short;
                    let (direction, length) = yields.normalize_and_length();
                    others_yield = length <= budget.furthest
                        && self.push_row(mover, direction, length, depth - 1, budget) == 0.0;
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
        self.free_from_solids(slot);
        let budget =
            &mut Budget { pushes: MAX_PARTING_PUSHES, is_forced: false, may_lift: false, furthest: 0.0 };
        for _ in 0..MAX_PUSHES {
            if !self.leave_deepest_mover(slot, budget) {
                break;
            }
        }
    }

    fn free_from_solids(&mut self, slot: u32) {
        let Some((plane, obstacle)) = self.probe(slot, ObstacleFilter::Solids).deepest(|_| true) else {
            return;
        };
        let (body, solid) = (&self.store[slot], &self.store[obstacle.id.0]);
        let is_static = solid.kind == BodyKind::Static;
        let was_put_there = is_static || solid.was_edited || body.was_edited;
        // A platform that has come at it presses on it. One that was put down around it is left like any solid.
        let may_escape = is_static || (was_put_there && holds_center(&obstacle.hull, &body.hull));
        let is_lifted = plane.normal.y * -plane.gap > highest_lift(body, solid);
        if was_put_there && is_lifted && self.take_way(slot, |probe| way_along_ground(probe, &obstacle.hull))
        {
            return;
        }
        if self.leave_solids(slot) || (!may_escape && self.report_crush(slot)) {
            return;
        }
        if self
            .probe(slot, ObstacleFilter::Solids)
            .deepest(|_| true)
            .is_none_or(|(plane, _)| plane.gap >= -CRUSH)
            || self.take_way(slot, |probe| way_along_ground(probe, &obstacle.hull).or_else(|| way_out(probe)))
            || self.report_crush(slot)
        {
            return;
        }
        // It is wedged between solids. Around its centre there may be room for some of it.
        let mut probe = self.probe(slot, ObstacleFilter::Solids);
        let least = least_size(&probe.hull);

        probe.hull = probe.hull.sized(least);
        if probe.deepest(|_| true).is_none() {
            let body = &mut self.store[slot];
            body.hull = body.hull.sized(least);
            body.set_grown(Some(least));
            grow_body(self.store, self.obstacles, slot);
        }
    }

    /// Moves a body to where `find` says, and returns whether it found a place.
    fn take_way(&mut self, slot: u32, find: impl FnOnce(&mut Probe) -> Option<Vec3A>) -> bool {
        let end = find(&mut self.probe(slot, ObstacleFilter::Solids));
        end.inspect(|&end| self.store.shift(slot, end)).is_some()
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
        self.probe(slot, ObstacleFilter::Solids).deepest(|_| true).is_none()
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

    /// Parts it from the moving body it is deepest in, the lighter going further. Returns whether either moved.
    fn leave_deepest_mover(&mut self, slot: u32, budget: &mut Budget) -> bool {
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
            self.directions += 1;
            plane.normal = if apart.length() > NO_DIRECTION {
                apart.normalize()
            } else {
                spread_direction(self.directions)
            };
            plane.gap = -exit(&hull, &obstacle.hull, plane.normal);
        }
        let mut left = -plane.gap;
        budget.furthest = MAX_LEVERAGE[0] * left;
        for (slot, normal, share) in
            [(slot, plane.normal, share), (other, -plane.normal, 1.0), (slot, plane.normal, 1.0)]
        {
            let distance = left * share;
            if distance > NO_DIRECTION {
                left -= distance - self.push_row(slot, normal, distance, MAX_CHAIN, budget);
            }
        }
        left < -plane.gap - SOLID_SLACK
    }
}
