//! Kinematic bodies: they go where they are told, carry what stands on them and push what is in their way.

use glam::{Quat, Vec3A};

use super::broad_phase::grid::Group;
use super::mover::planes::{Planes, effective_normal};
use super::mover::probe::ObstacleFilter;
use super::scratch::Scratch;
use super::solver::depenetration::Pusher;
use super::store::saturated;
use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{Impact, impact, separation};
use crate::collision::query::nearest_parts;
use crate::collision::tolerance::{
    BOUNCE_TICKS, CEILING, CRUSH, MAX_PUSHES, MAX_SLIDES, MAX_TURN_STEPS, SLOP, SOLID_SLACK, TOUCH,
};

#[derive(Clone, Copy)]
struct NearBody {
    slot: u32,
    /// Where it is known to be clear of the platform, were the platform still at its start.
    clear_at: Vec3A,
    rides: bool,
    order: f32,
}

/// The bodies that one platform's move concerns.
#[derive(Clone, Default)]
pub struct KinematicMove(Scratch<NearBody>);

impl KinematicMove {
    /// Moves a solid platform by `motion`, without turning it.
    pub fn translate(&mut self, pusher: &mut Pusher, platform: u32, motion: Vec3A) {
        let start = pusher.store[platform].hull.center;
        let bounds = pusher.store[platform].placed().aabb().swept(motion);
        self.gather(pusher, platform, &bounds, |_| motion);
        pusher.store.shift(platform, start + motion);
        for near in self.0.iter().filter(|near| near.rides) {
            carry(pusher, near.slot, motion);
        }
        // A push can send an earlier body back into the platform's way, so they are gone through again.
        for _ in 0..MAX_PUSHES {
            let mut pushed = false;
            for near in self.0.iter_mut() {
                pushed |= sweep_aside(pusher, platform, start, motion, near);
            }
            if !pushed {
                break;
            }
        }
        self.release(pusher);
    }

    /// Turns a solid platform, in steps too small to pass a body.
    pub fn rotate(&mut self, pusher: &mut Pusher, platform: u32, to: Quat, angle: f32) {
        let body = &pusher.store[platform];
        let (pivot, from, reach) = (body.hull.center, body.rotation, body.placed().reach());
        let turn = to * from.inverse();
        let bounds = body.placed().aabb().grown(reach * angle.min(2.0));
        self.gather(pusher, platform, &bounds, |center| turn * (center - pivot) - (center - pivot));
        let steps_for = |near: &NearBody| {
            let body = &pusher.store[near.slot];
            let radius = reach.min(body.hull.center.distance(pivot) + body.placed().reach());
            (angle * radius / (0.5 * body.hull.half_thickness())) as usize + 1
        };
        let steps = self.0.iter().map(steps_for).max().unwrap_or(1).min(MAX_TURN_STEPS);
        for step in 1..=steps {
            let rotation =
                if step == steps { to } else { from.slerp(to, step as f32 / steps as f32).normalize() };
            let turn = rotation * pusher.store[platform].rotation.inverse();
            pusher.store.set_rotation(platform, rotation);
            pusher.store.update_bounds(platform);
            for near in self.0.iter().filter(|near| near.rides) {
                let arm = pusher.store[near.slot].hull.center - pivot;
                carry(pusher, near.slot, turn * arm - arm);
            }
            for near in &self.0 {
                push_clear(pusher, platform, near.slot);
            }
        }
        for near in self.0.iter().filter(|near| near.rides) {
            let rider = &mut pusher.store[near.slot];
            rider.cold.ridden_turn += 2.0 * (turn.y * turn.w.signum()).atan2(turn.w.abs());
            rider.may_turn = true;
        }
        self.release(pusher);
    }

    /// Lists the moving bodies in `bounds` and those that ride, foremost first so that none blocks the next.
    fn gather(
        &mut self,
        pusher: &mut Pusher,
        platform: u32,
        bounds: &Aabb,
        motion_at: impl Fn(Vec3A) -> Vec3A,
    ) {
        let (store, list) = (&mut *pusher.store, &mut self.0);
        let near = |slot: u32, center: Vec3A, rides: bool| NearBody {
            slot,
            clear_at: center,
            rides,
            order: -motion_at(center).dot(center),
        };
        list.clear();
        let (mut carrier, mut next) = (Some(store[platform].id), 0);
        // The riders, and the riders of riders: each is listed once.
        while let Some(beneath) = carrier {
            for rider in pusher.contacts.of(beneath).map(|event| event.bodies[1]) {
                let stands = store.find(rider).is_some_and(|body| {
                    body.is_mover()
                        && !body.ignores_platform
                        && body.ground.is_some_and(|ground| ground.body == beneath)
                });
                if stands {
                    store[rider.slot].ignores_platform = true;
                    list.push(near(rider.slot, store[rider.slot].hull.center, true));
                }
            }
            carrier = list.get(next).map(|rider| store[rider.slot].id);
            next += 1;
        }
        store.neighbours(platform, Group::Movers, &bounds.grown(TOUCH), |slot, body| {
            if !body.ignores_platform {
                list.push(near(slot, body.hull.center, false));
            }
        });
        for near in list.iter() {
            store[near.slot].ignores_platform = true;
            store.wake(near.slot);
        }
        list.sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(a.slot.cmp(&b.slot)));
        pusher.platform = Some(platform);
    }

    fn release(&mut self, pusher: &mut Pusher) {
        self.0.iter().for_each(|near| pusher.store[near.slot].ignores_platform = false);
        for near in &self.0 {
            if !pusher.leave_solids(near.slot) {
                pusher.report_crush(near.slot);
            }
        }
        pusher.platform = None;
    }
}

/// Moves a rider along, as far as other things let it.
fn carry(pusher: &mut Pusher, slot: u32, motion: Vec3A) {
    let level = pusher.store[slot].settings.level;
    let mut probe = pusher.probe(slot, ObstacleFilter::ClearMovers);
    let (start, mut planes, mut left) = (probe.hull.center, Planes::default(), 1.0);
    for _ in 0..MAX_SLIDES {
        let Some((hit, obstacle)) = probe.advance(planes.clip(motion) * left, &planes) else { break };
        planes.add(obstacle.id, effective_normal(hit.normal, level && hit.normal.y.abs() < -CEILING));
        left *= 1.0 - hit.time;
    }
    let center = probe.hull.center;
    pusher.store.shift(slot, center);
    if let Some(ground) = &mut pusher.store[slot].ground {
        ground.point += glam::Vec3::from(center - start);
    }
}

/// Sweeps a body against a platform that has moved by `motion` from `start`, in the platform's frame, and pushes
/// it by what it would sink in. Returns whether it was pushed.
fn sweep_aside(pusher: &mut Pusher, platform: u32, start: Vec3A, motion: Vec3A, near: &mut NearBody) -> bool {
    let slot = near.slot;
    for pushes in 0..MAX_SLIDES {
        let (hull, solid) =
            (pusher.store[slot].hull.at(near.clear_at), pusher.store[platform].placed().at(start));
        let relative = pusher.store[slot].hull.center - motion - near.clear_at;
        let mut first: Option<Impact> = None;
        solid.parts_along(&hull.bounds(), relative, 1.0, |part, _, _| {
            let found = impact(&hull, part, relative, SLOP, false);
            first = found.filter(|found| first.is_none_or(|first| found.rank < first.rank)).or(first);
        });
        let sinking = first.map_or(0.0, |hit| -hit.normal.dot(relative) * (1.0 - hit.time));
        let Some(hit) = first.filter(|_| sinking > SOLID_SLACK) else {
            near.clear_at += relative;
            return pushes > 0;
        };
        near.clear_at += relative * hit.time;
        bounce_off(pusher, platform, slot, hit.normal, motion);
        let short = pusher.push(slot, hit.normal, sinking);
        if short > CRUSH {
            break;
        } else if short > 0.0 {
            return true;
        }
    }
    pusher.crush(slot, platform);
    near.clear_at = pusher.store[slot].hull.center - motion;
    true
}

/// A body that bounces takes speed from a platform that hits it, as a ball does from a bat.
fn bounce_off(pusher: &mut Pusher, platform: u32, slot: u32, normal: Vec3A, motion: Vec3A) {
    let store = &mut *pusher.store;
    let bounce = store[slot].settings.bounce.max(store[platform].settings.bounce);
    let closing = normal.dot(motion / store.dt - store[slot].velocity);
    let slowest = BOUNCE_TICKS * store.dt * store.gravity.dot(normal).abs();
    if bounce > 0.0 && closing > slowest && store[slot].settings.character.is_none() {
        store[slot].velocity = saturated(store[slot].velocity + normal * (closing * (1.0 + bounce)));
    }
}

/// Pushes a body out of a platform that has turned a little.
fn push_clear(pusher: &mut Pusher, platform: u32, slot: u32) {
    for _ in 0..MAX_PUSHES {
        let (.., plane) =
            nearest_parts(&pusher.store[slot].placed(), &pusher.store[platform].placed(), 0.0, separation);
        if plane.gap >= -SOLID_SLACK {
            return;
        }
        let short = pusher.push(slot, plane.normal, -plane.gap);
        if short > CRUSH {
            break;
        } else if short > 0.0 {
            return;
        }
    }
    pusher.crush(slot, platform);
}
