//! Kinematic bodies: they go where they are told, carry what stands on them and push what is in their way.

use glam::{Quat, Vec3A};

use super::grid::Group;
use super::planes::{Planes, felt};
use super::probe::Obstacles;
use super::push::Pusher;
use super::scratch::Scratch;
use super::store::saturated;
use crate::collision::aabb::Aabb;
use crate::collision::narrow::{Impact, impact, separation};
use crate::collision::query::nearest_parts;
use crate::collision::tolerance::{
    BOUNCE_TICKS, CEILING, CRUSH, MAX_PUSHES, MAX_SLIDES, MAX_TURN_STEPS, SLOP, SOLID_SLACK, TOUCH,
};

#[derive(Clone, Copy)]
struct Passenger {
    slot: u32,
    /// Where it is known to be clear of the platform, were the platform still at its start.
    clear_at: Vec3A,
    rides: bool,
    order: f32,
}

/// The bodies that one platform's move concerns.
#[derive(Clone, Default)]
pub struct Passengers(Scratch<Passenger>);

impl Passengers {
    /// Moves a solid platform by `motion`, without turning it.
    pub fn translate(&mut self, pusher: &mut Pusher, platform: u32, motion: Vec3A) {
        let start = pusher.store[platform].hull.center;
        let bounds = pusher.store[platform].placed().aabb().swept(motion);
        self.gather(pusher, platform, &bounds, |_| motion);
        pusher.store.shift(platform, start + motion);
        for passenger in self.0.iter().filter(|passenger| passenger.rides) {
            carry(pusher, passenger.slot, motion);
        }
        // A push can send an earlier body back into the platform's way, so they are gone through again.
        for _ in 0..MAX_PUSHES {
            let mut pushed = false;
            for passenger in self.0.iter_mut() {
                pushed |= sweep_aside(pusher, platform, start, motion, passenger);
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
        let steps_for = |passenger: &Passenger| {
            let body = &pusher.store[passenger.slot];
            let radius = reach.min(body.hull.center.distance(pivot) + body.placed().reach());
            (angle * radius / (0.5 * body.hull.half_thickness())) as usize + 1
        };
        let steps = self.0.iter().map(steps_for).max().unwrap_or(1).min(MAX_TURN_STEPS);
        for step in 1..=steps {
            let rotation =
                if step == steps { to } else { from.slerp(to, step as f32 / steps as f32).normalize() };
            let turn = rotation * pusher.store[platform].rotation.inverse();
            pusher.store.set_rotation(platform, rotation);
            pusher.store.refile(platform);
            for passenger in self.0.iter().filter(|passenger| passenger.rides) {
                let arm = pusher.store[passenger.slot].hull.center - pivot;
                carry(pusher, passenger.slot, turn * arm - arm);
            }
            for passenger in &self.0 {
                push_clear(pusher, platform, passenger.slot);
            }
        }
        for passenger in self.0.iter().filter(|passenger| passenger.rides) {
            let rider = &mut pusher.store[passenger.slot];
            rider.seldom.ridden_turn += 2.0 * (turn.y * turn.w.signum()).atan2(turn.w.abs());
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
        let passenger = |slot: u32, center: Vec3A, rides: bool| Passenger {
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
                        && !body.in_the_way
                        && body.ground.is_some_and(|ground| ground.body == beneath)
                });
                if stands {
                    store[rider.slot].in_the_way = true;
                    list.push(passenger(rider.slot, store[rider.slot].hull.center, true));
                }
            }
            carrier = list.get(next).map(|rider| store[rider.slot].id);
            next += 1;
        }
        store.neighbours(platform, Group::Movers, &bounds.grown(TOUCH), |slot, body| {
            if !body.in_the_way {
                list.push(passenger(slot, body.hull.center, false));
            }
        });
        for passenger in list.iter() {
            store[passenger.slot].in_the_way = true;
            store.wake(passenger.slot);
        }
        list.sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(a.slot.cmp(&b.slot)));
        pusher.platform = Some(platform);
    }

    fn release(&mut self, pusher: &mut Pusher) {
        self.0.iter().for_each(|passenger| pusher.store[passenger.slot].in_the_way = false);
        for passenger in &self.0 {
            if !pusher.leave_solids(passenger.slot) {
                pusher.report_crush(passenger.slot);
            }
        }
        pusher.platform = None;
    }
}

/// Moves a rider along, as far as other things let it.
fn carry(pusher: &mut Pusher, slot: u32, motion: Vec3A) {
    let level = pusher.store[slot].settings.level;
    let mut probe = pusher.probe(slot, Obstacles::ClearMovers);
    let (start, mut planes, mut left) = (probe.hull.center, Planes::default(), 1.0);
    for _ in 0..MAX_SLIDES {
        let Some((hit, piece)) = probe.advance(planes.clip(motion) * left, &planes) else { break };
        planes.add(piece.id, felt(hit.normal, level && hit.normal.y.abs() < -CEILING));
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
fn sweep_aside(
    pusher: &mut Pusher,
    platform: u32,
    start: Vec3A,
    motion: Vec3A,
    passenger: &mut Passenger,
) -> bool {
    let slot = passenger.slot;
    for pushes in 0..MAX_SLIDES {
        let (hull, solid) =
            (pusher.store[slot].hull.at(passenger.clear_at), pusher.store[platform].placed().at(start));
        let relative = pusher.store[slot].hull.center - motion - passenger.clear_at;
        let mut first: Option<Impact> = None;
        solid.parts_along(&hull.bounds(), relative, 1.0, |part, _, _| {
            let found = impact(&hull, part, relative, SLOP, false);
            first = found.filter(|found| first.is_none_or(|first| found.rank < first.rank)).or(first);
        });
        let sinking = first.map_or(0.0, |hit| -hit.normal.dot(relative) * (1.0 - hit.time));
        let Some(hit) = first.filter(|_| sinking > SOLID_SLACK) else {
            passenger.clear_at += relative;
            return pushes > 0;
        };
        passenger.clear_at += relative * hit.time;
        strike(pusher, platform, slot, hit.normal, motion);
        let short = pusher.push(slot, hit.normal, sinking);
        if short > CRUSH {
            break;
        } else if short > 0.0 {
            return true;
        }
    }
    pusher.crush(slot, platform);
    passenger.clear_at = pusher.store[slot].hull.center - motion;
    true
}

/// A body that bounces takes speed from a platform that hits it, as a ball does from a bat.
fn strike(pusher: &mut Pusher, platform: u32, slot: u32, normal: Vec3A, motion: Vec3A) {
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
