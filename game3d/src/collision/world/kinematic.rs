//! Kinematic bodies: they go where they are told, carry what stands on them and push what is in their way.
//!
//! All of them move at once, so that the walls of a cabin never close in on its passengers. Each body near them is then
//! swept against them all, as they see it move, and pushed by the earliest hit first.

use std::ops::Range;

use glam::Quat;
use smallvec::SmallVec;
use viewfinder_core::Portable;

use super::broad_phase::grid::Group;
use super::mover::planes::{Planes, effective_normal};
use super::mover::probe::{ObstacleFilter, PlatformPair, Probe};
use super::scratch::Scratch;
use super::solver::depenetration::Pusher;
use super::store::{Store, saturated};
use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{Impact, Separation, impact, separation};
use crate::collision::query::penetration;
use crate::collision::tolerance::{
    BOUNCE_TICKS, CEILING, CRUSH, MAX_CHAIN, MAX_PLATFORM_HITS, MAX_PLATFORM_STEPS, MAX_PUSHES, MAX_SLIDES,
    MAX_TURN_STEPS, MOVER_SLACK, SLOP, SOLID_SLACK, TOUCH,
};
use crate::simd::Vec3A;

/// A body that stands on a platform, or on another that does.
#[derive(Clone, Copy)]
struct Rider {
    slot: u32,
    platform: u32,
    motion: Vec3A,
    /// Least for the foremost, which goes first so that it does not block the next.
    order: f32,
}

#[derive(Clone, Default)]
pub struct Platforms {
    /// The solid platforms that move in this tick, each with its start and its end.
    pub moves: Scratch<(u32, [Vec3A; 2])>,
    riders: Scratch<Rider>,
}

impl Platforms {
    /// Carries out the `moves`, without turning anything.
    pub fn translate(&mut self, pusher: &mut Pusher) {
        let steps =
            self.moves.iter().map(|&(platform, way)| steps_to_move(pusher.store, platform, way)).max();
        if let Some(steps) = steps {
            let duration = pusher.store.dt / steps as f32;
            (0..steps).rev().for_each(|left| self.advance(pusher, left as f32 / steps as f32, duration));
        }
        for (platform, [start, end]) in self.moves.drain(..) {
            pusher.store.set_bounds(platform, pusher.store[platform].placed().aabb().swept(start - end));
        }
    }

    /// Takes the platforms on for `duration` seconds, until this share of their moves is left.
    fn advance(&mut self, pusher: &mut Pusher, left: f32, duration: f32) {
        pusher.store.platform_step += 1;
        for at in 0..self.moves.len() {
            let (platform, [start, end]) = self.moves[at];
            let target = end + (start - end) * left;
            let motion = target - pusher.store[platform].hull.center;
            let bounds = pusher.store[platform].placed().aabb().swept(motion);
            self.add_riders(pusher, platform, |_| motion);
            add_pairs(pusher, platform, &bounds, motion);
            pusher.store.shift(platform, target);
        }
        self.sort(pusher);
        self.riders.iter().for_each(|rider| carry(pusher, rider.slot, rider.platform, rider.motion));
        // A push can send an earlier body back into a platform's way, so they are gone through again. Where that does not
        // settle, as in a heap against the back of a cabin, the bodies go along with what hits them.
        for pass in 0..2 * MAX_PUSHES {
            let mut pushed = false;
            for_each_body(pusher, |pusher, slot, pairs| {
                pushed |= sweep_aside(pusher, slot, pairs, duration, pass >= MAX_PUSHES / 2)
            });
            if !pushed {
                break;
            }
            add_late_pairs(pusher);
        }
        // A body that began the tick inside something is about to be pushed out.
        self.finish(pusher, |pusher, slot| !pusher.store[slot].may_overlap);
    }

    /// Turns a solid platform, in steps too small to pass a body.
    pub fn rotate(&mut self, pusher: &mut Pusher, platform: u32, to: Quat, angle: f32) {
        let body = &pusher.store[platform];
        let (pivot, from, reach) = (body.hull.center, body.rotation, body.placed().reach());
        let turn = to * from.inverse();
        let bounds = body.placed().aabb().grown(reach * angle.min(2.0));
        self.add_riders(pusher, platform, |center| turn * (center - pivot) - (center - pivot));
        add_pairs(pusher, platform, &bounds, Vec3A::ZERO);
        self.sort(pusher);
        let steps_for = |pair: &PlatformPair| {
            let body = &pusher.store[pair.slot];
            let radius = reach.min(body.hull.center.distance(pivot) + body.placed().reach());
            (angle * radius / (0.5 * body.hull.half_thickness())) as usize + 1
        };
        let steps = pusher.pairs.iter().map(steps_for).max().unwrap_or(1).min(MAX_TURN_STEPS);
        for step in 1..=steps {
            let rotation =
                if step == steps { to } else { from.slerp(to, step as f32 / steps as f32).normalize() };
            let turn = rotation * pusher.store[platform].rotation.inverse();
            pusher.store.set_rotation(platform, rotation);
            pusher.store.update_bounds(platform);
            pusher.pairs.iter_mut().for_each(|pair| pair.solid_parts.clear());
            for rider in &self.riders {
                let arm = pusher.store[rider.slot].hull.center - pivot;
                carry(pusher, rider.slot, platform, turn * arm - arm);
            }
            for _ in 0..MAX_PUSHES {
                let mut pushed = false;
                for_each_body(pusher, |pusher, _, pairs| pushed |= push_clear(pusher, pairs.start));
                if !pushed {
                    break;
                }
            }
        }
        for rider in &self.riders {
            let rider = &mut pusher.store[rider.slot];
            rider.cold.ridden_turn += 2.0 * (turn.y * turn.w.signum()).portable_atan2(turn.w.abs());
            rider.may_turn = true;
        }
        self.finish(pusher, |_, _| true);
    }

    /// Lists a platform's riders, and the riders of riders. A body has one ground, so none is listed twice.
    fn add_riders(&mut self, pusher: &mut Pusher, platform: u32, motion_at: impl Fn(Vec3A) -> Vec3A) {
        let store = &mut *pusher.store;
        let (mut carrier, mut next) = (Some(store[platform].id), self.riders.len());
        while let Some(beneath) = carrier {
            for rider in pusher.contacts.of(beneath).map(|event| event.bodies[1]) {
                let stands = store.find(rider).is_some_and(|body| {
                    body.is_mover() && body.ground.is_some_and(|ground| ground.body == beneath)
                });
                if stands {
                    let (slot, center) = (rider.slot, store[rider.slot].hull.center);
                    let motion = motion_at(center);
                    self.riders.push(Rider { slot, platform, motion, order: -motion.dot(center) });
                    store.wake(slot);
                }
            }
            carrier = self.riders.get(next).map(|rider| store[rider.slot].id);
            next += 1;
        }
    }

    fn sort(&mut self, pusher: &mut Pusher) {
        self.riders.sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(a.slot.cmp(&b.slot)));
        pusher.pairs.sort_unstable_by_key(|pair| (pair.slot, pair.platform));
    }

    /// Makes the platforms solid again, and pushes those bodies out of them for which `is_due` holds.
    fn finish(&mut self, pusher: &mut Pusher, is_due: impl Fn(&Pusher, u32) -> bool) {
        let mut pairs = std::mem::take(pusher.pairs);
        for at in 0..pairs.len() {
            let PlatformPair { slot, motion, .. } = pairs[at];
            if (at > 0 && pairs[at - 1].slot == slot) || !is_due(pusher, slot) || pusher.leave_solids(slot) {
                continue;
            }
            std::mem::swap(pusher.pairs, &mut pairs);
            let has_gone_along = motion != Vec3A::ZERO && go_along(pusher, slot, motion);
            std::mem::swap(pusher.pairs, &mut pairs);
            if !(has_gone_along && pusher.leave_solids(slot)) {
                pusher.report_crush(slot);
            }
        }
        pairs.clear();
        *pusher.pairs = pairs;
        self.riders.clear();
    }
}

/// A hit pushes a body as an endless face would. So that it can slip off a small or round platform instead of being
/// driven into a wall, a fast one moves in steps no longer than the body's half thickness.
fn steps_to_move(store: &Store, platform: u32, [start, end]: [Vec3A; 2]) -> usize {
    let (bounds, mut thinnest) = (store[platform].placed().aabb().swept(end - start), f32::INFINITY);
    store.neighbours(platform, Group::Movers, &bounds, |_, body| {
        thinnest = thinnest.min(body.hull.half_thickness())
    });
    ((start.distance(end) / thinnest) as usize + 1).min(MAX_PLATFORM_STEPS)
}

/// Pairs a platform that is still at its start with the bodies in `bounds`, and those that a push may bring there.
fn add_pairs(pusher: &mut Pusher, platform: u32, bounds: &Aabb, motion: Vec3A) {
    let Pusher { store, pairs, .. } = pusher;
    let known = pairs.len();
    store.neighbours(platform, Group::Movers, &bounds.grown(motion.length() + TOUCH), |slot, body| {
        let solid = &store[platform];
        let was_put_inside = (solid.was_edited || body.was_edited)
            && penetration(&body.placed(), &solid.placed()).is_some_and(|contact| contact.depth() > TOUCH);

        let clear_at = (!was_put_inside).then_some(body.hull.center + motion);
        pairs.push(PlatformPair { slot, platform, motion, clear_at, solid_parts: SmallVec::new() });
    });
    for pair in &pairs[known..] {
        if store[pair.slot].hull.bounds().overlaps(&bounds.grown(TOUCH)) {
            store.wake(pair.slot);
        }
    }
}

/// A body that is squeezed out of a heap can go much further than the platforms do, and come to others of them.
fn add_late_pairs(pusher: &mut Pusher) {
    let known = pusher.pairs.len();
    let mut next = 0;
    while next < known {
        let Pusher { store, pairs, .. } = pusher;
        let (slot, reach) = (pairs[next].slot, pairs[next].motion.length());
        let own = next..next + pairs[next..known].partition_point(|pair| pair.slot == slot);
        let (start, hull) = (store.start_of_step(slot), &store[slot].hull);
        next = own.end;
        if start.distance(hull.center) <= reach + TOUCH {
            continue;
        }
        store.neighbours(
            slot,
            Group::Platforms,
            &hull.bounds().swept(start - hull.center).grown(reach),
            |platform, solid| {
                let motion = solid.hull.center - store.start_of_step(platform);
                if motion != Vec3A::ZERO && pairs[own.clone()].iter().all(|pair| pair.platform != platform) {
                    pairs.push(PlatformPair {
                        slot,
                        platform,
                        motion,
                        clear_at: Some(start + motion),
                        solid_parts: SmallVec::new(),
                    });
                }
            },
        );
    }
    if pusher.pairs.len() > known {
        pusher.pairs.sort_unstable_by_key(|pair| (pair.slot, pair.platform));
    }
}

fn for_each_body(pusher: &mut Pusher, mut visit: impl FnMut(&mut Pusher, u32, Range<usize>)) {
    let mut next = 0;
    while let Some(slot) = pusher.pairs.get(next).map(|pair| pair.slot) {
        let pairs = pusher.pairs_of(slot);
        next = pairs.end;
        visit(pusher, slot, pairs);
    }
}

/// Moves a rider along, as far as other things let it.
fn carry(pusher: &mut Pusher, slot: u32, platform: u32, motion: Vec3A) {
    let level = pusher.store[slot].settings.level;
    let mut probe = pusher.probe(slot, ObstacleFilter::ClearMovers);
    let (start, mut planes, mut left) = (probe.hull.center, Planes::default(), 1.0);
    for _ in 0..MAX_SLIDES {
        let Some((hit, obstacle)) = probe.advance(planes.clip(motion) * left, &planes) else { break };
        planes.add(obstacle.id, effective_normal(hit.normal, level && hit.normal.y.abs() < -CEILING));
        left *= 1.0 - hit.time;
    }
    let (hull, pairs) = (probe.hull, pusher.pairs_of(slot));
    pusher.store.shift(slot, hull.center);
    if let Some(ground) = &mut pusher.store[slot].ground {
        ground.point += glam::Vec3::from(hull.center - start);
    }
    // Having kept up, it is on the right side of what it touches, and no other platform may press it through that.
    if let Some(pair) = pusher.pairs[pairs].iter_mut().find(|pair| pair.platform == platform)
        && planes.normals().is_empty()
    {
        pusher.store[platform].placed().parts_near(&hull.bounds(), TOUCH, |part, index, _| {
            pair.solid_parts.extend((separation(&hull, part).gap.abs() < TOUCH).then_some(index));
        });
    }
}

/// Where a body first runs into a platform, as that sees it.
struct PlatformHit {
    pair: usize,
    part: u32,
    impact: Impact,
    /// How far it would sink in.
    depth: f32,
}

fn first_hit(pusher: &Pusher, slot: u32, pairs: Range<usize>) -> Option<PlatformHit> {
    let mut first: Option<PlatformHit> = None;
    for pair in pairs {
        let PlatformPair { platform, clear_at: Some(clear_at), .. } = pusher.pairs[pair] else { continue };
        let (hull, relative) =
            (pusher.store[slot].hull.at(clear_at), pusher.store[slot].hull.center - clear_at);
        pusher.store[platform].placed().parts_along(&hull.bounds(), relative, 1.0, |solid, part, _| {
            let Some(impact) = impact(&hull, solid, relative, SLOP, false) else { return };
            let depth = -impact.normal.dot(relative) * (1.0 - impact.time);
            if depth > SOLID_SLACK && first.as_ref().is_none_or(|first| impact.rank < first.impact.rank) {
                first = Some(PlatformHit { pair, part, impact, depth });
            }
        });
    }
    first
}

/// Pushes a body by what it would sink into the platforms that have moved. Returns whether it was pushed.
fn sweep_aside(pusher: &mut Pusher, slot: u32, pairs: Range<usize>, duration: f32, is_late: bool) -> bool {
    let mut has_gone_along = false;
    for hits in 0.. {
        let (hit, center) = (first_hit(pusher, slot, pairs.clone()), pusher.store[slot].hull.center);
        let free = hit.as_ref().map_or(1.0, |hit| hit.impact.time);
        for clear_at in pusher.pairs[pairs.clone()].iter_mut().filter_map(|pair| pair.clear_at.as_mut()) {
            *clear_at = if free == 1.0 { center } else { *clear_at + (center - *clear_at) * free };
        }
        let Some(PlatformHit { pair, part, impact, depth }) = hit else { return hits > 0 };
        let PlatformPair { platform, motion, clear_at, .. } = pusher.pairs[pair];
        bounce_off(pusher, platform, slot, impact.normal, motion / duration);
        if is_late && hits == 0 && go_along(pusher, slot, motion) {
            continue;
        }
        let is_spent = hits >= MAX_PLATFORM_HITS * (1 + usize::from(has_gone_along));
        let short = if is_spent { f32::INFINITY } else { pusher.press(slot, impact.normal, depth) };
        let center = pusher.store[slot].hull.center;
        if short <= CRUSH {
            let pair = &mut pusher.pairs[pair];
            pair.solid_parts.extend((!pair.solid_parts.contains(&part)).then_some(part));
            pair.clear_at = if short > 0.0 { Some(center) } else { clear_at };
        } else if std::mem::replace(&mut has_gone_along, true) || !go_along(pusher, slot, motion) {
            pusher.crush(slot, platform);
            pusher.pairs[pair].clear_at = None;
            pusher.pairs[pair].solid_parts.clear();
        }
    }
    true
}

/// What moves as one cannot pin a body, however tight a corner it is in. So this takes the body to where it would be had
/// it gone along by `motion`, and likewise those that are there now. Returns false if another solid stops any of them.
fn go_along(pusher: &mut Pusher, slot: u32, motion: Vec3A) -> bool {
    let is_together = |pair: &PlatformPair| pair.motion.abs_diff_eq(motion, SLOP) && pair.clear_at.is_some();
    let (mut group, mut next) = (SmallVec::<[u32; 32]>::from_slice(&[slot]), 0);
    while let Some(&slot) = group.get(next) {
        let mut pairs: SmallVec<[PlatformPair; 8]> = pusher.pairs[pusher.pairs_of(slot)].into();
        pairs.iter_mut().filter(|pair| is_together(pair)).for_each(|pair| pair.solid_parts.clear());
        let mut probe = Probe::new(pusher.store, slot, ObstacleFilter::Solids, pusher.obstacles);
        probe.platforms = &pairs;
        let way = pusher.store.start_of_step(slot) + motion - probe.hull.center;
        if next == MAX_CHAIN || probe.advance(way, &Planes::default()).is_some() {
            return false;
        }
        pusher.store.neighbours(slot, Group::Movers, &probe.hull.bounds(), |other, body| {
            if !group.contains(&other) && separation(&probe.hull, &body.hull).gap < -MOVER_SLACK {
                group.push(other);
            }
        });
        next += 1;
    }
    for slot in group {
        let pairs = pusher.pairs_of(slot);
        let end = pusher.store.start_of_step(slot) + motion;
        pusher.store.shift(slot, end);
        for pair in pusher.pairs[pairs].iter_mut().filter(|pair| is_together(pair)) {
            pair.clear_at = Some(end);
        }
    }
    true
}

/// A body that bounces takes speed from a platform that hits it, as a ball does from a bat.
fn bounce_off(pusher: &mut Pusher, platform: u32, slot: u32, normal: Vec3A, velocity: Vec3A) {
    let store = &mut *pusher.store;
    let bounce = store[slot].settings.bounce.max(store[platform].settings.bounce);
    let closing = normal.dot(velocity - store[slot].velocity);
    let slowest = BOUNCE_TICKS * store.dt * store.gravity.dot(normal).abs();
    if bounce > 0.0 && closing > slowest && store[slot].settings.character.is_none() {
        store[slot].velocity = saturated(store[slot].velocity + normal * (closing * (1.0 + bounce)));
    }
}

/// Pushes a body out of a platform that has turned a little. Returns whether it was pushed clear.
fn push_clear(pusher: &mut Pusher, pair: usize) -> bool {
    let PlatformPair { slot, platform, .. } = pusher.pairs[pair];
    for pushes in 0..MAX_PLATFORM_HITS {
        let (hull, mut deepest) = (pusher.store[slot].hull, (Separation { normal: Vec3A::Y, gap: 0.0 }, 0));
        pusher.store[platform].placed().parts_near(&hull.bounds(), 0.0, |solid, part, _| {
            let plane = separation(&hull, solid);
            deepest = if plane.gap < deepest.0.gap { (plane, part) } else { deepest };
        });
        let (plane, part) = deepest;
        if plane.gap >= -SOLID_SLACK {
            return pushes > 0;
        }
        let short = pusher.press(slot, plane.normal, -plane.gap);
        if short > CRUSH {
            break;
        } else if short > 0.0 {
            return false;
        }
        pusher.pairs[pair].solid_parts.push(part);
    }
    pusher.crush(slot, platform);
    false
}
