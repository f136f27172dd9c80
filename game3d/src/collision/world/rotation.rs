//! Rotation, which comes after the sweeps.

use glam::{Quat, Vec3, Vec4};
use viewfinder_core::Portable;

use super::body::Body;
use super::mover::probe::{Obstacle, ObstacleFilter, Probe};
use super::store::Store;
use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::Core;
use crate::collision::steering::turn_toward;
use crate::collision::tolerance::{MAX_TURN_STEPS, TURNED};
use crate::simd::{Mat3A, Vec3A};

/// The angle between two rotations; unlike an arc cosine, accurate when it is small.
fn angle_between(a: Quat, b: Quat) -> f32 {
    let (a, b) = (Vec4::from(a), Vec4::from(b));
    4.0 * (0.5 * a.distance(b).min(a.distance(-b))).portable_asin()
}

/// Uses up what asks the body to turn in this tick, and returns the rotation it wants with the angle to it.
#[inline]
pub fn wanted_rotation(body: &mut Body, dt: f32) -> Option<(Quat, f32)> {
    if body.may_turn { combine_turns(body, dt) } else { None }
}

fn combine_turns(body: &mut Body, dt: f32) -> Option<(Quat, f32)> {
    body.may_turn = body.cold.spin != Vec3::ZERO || body.settings.turn_share > 0.0;
    let mut rotation = body.rotation;
    if body.cold.ridden_turn != 0.0 {
        rotation = Quat::from_rotation_y(std::mem::take(&mut body.cold.ridden_turn)) * rotation;
    }
    if body.cold.spin != Vec3::ZERO {
        rotation = Quat::from_scaled_axis(body.cold.spin * dt) * rotation;
    }
    if body.settings.turn_share > 0.0 {
        let share = 1.0 - (1.0 - body.settings.turn_share).portable_powf(60.0 * dt);
        let eased = turn_toward(rotation, body.velocity().with_y(0.0), share);
        if angle_between(rotation, eased) > TURNED * share {
            rotation = eased;
        }
    }
    if let Some(target) = body.cold.turn_target.take() {
        return (target != body.rotation).then(|| (target, angle_between(body.rotation, target)));
    }
    (rotation != body.rotation)
        .then(|| (rotation.normalize(), angle_between(body.rotation, rotation.normalize())))
}

/// Turns a body that nothing can stop.
pub fn turn_freely(store: &mut Store, slot: u32, to: Quat) {
    store.set_rotation(slot, to);
    store.note_moved(slot);
    if store[slot].hull.core != Core::Point || !store[slot].is_mover() {
        store.update_bounds(slot);
    }
}

/// Turns a moving body in steps too small to pass anything, pushing it clear after each. If it cannot be pushed
/// clear, it stays as it was.
pub fn turn_mover(store: &mut Store, obstacles: &mut Vec<Obstacle>, slot: u32, mut to: Quat, angle: f32) {
    let body = &store[slot];
    if body.hull.core == Core::Point {
        return turn_freely(store, slot, to);
    }
    if body.overcrowded {
        return;
    }
    let (from, arm) = (body.rotation, body.hull.half.length());
    let mut probe = Probe::new(store, slot, ObstacleFilter::All, obstacles);
    let needed = angle * arm / (0.5 * body.hull.half_thickness());
    let ball = Aabb::around(body.hull.center, Vec3A::splat(body.placed().reach()));
    let turned = body.hull.bounds().grown(angle * arm);
    let room = Aabb { min: ball.min.max(turned.min), max: ball.max.min(turned.max) };
    if !probe.cover(&room).is_empty() {
        if needed > MAX_TURN_STEPS as f32 {
            to = from.slerp(to, MAX_TURN_STEPS as f32 / needed).normalize();
        }
        let steps = (needed as usize + 1).min(MAX_TURN_STEPS);
        for step in 1..=steps {
            let rotation =
                if step == steps { to } else { from.slerp(to, step as f32 / steps as f32).normalize() };
            probe.hull.axes = Mat3A::from_quat(rotation);
            if !probe.depenetrate(body.settings.level) {
                return;
            }
        }
    }
    let center = probe.hull.center;
    store.set_center(slot, center);
    turn_freely(store, slot, to);
}
