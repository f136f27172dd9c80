//! Steering by force, and turning toward a heading.
//!
//! [`seek`], [`arrive`] and [`flee`] each return *wanted velocity − velocity*. Add them up, weighted as you like,
//! and give the sum to [`CollisionWorld::add_force`](super::CollisionWorld::add_force), which divides it by the
//! mass. Finite input gives finite output, also where two points coincide.

use glam::{Quat, Vec3};
use viewfinder_core::Portable;

use super::tolerance::NO_HEADING;

/// The force to head for `target` at `speed`.
pub fn seek(position: Vec3, velocity: Vec3, target: Vec3, speed: f32) -> Vec3 {
    (target - position).normalize_or_zero() * speed - velocity
}

/// The force to come to rest on `target`. It wants `gain` times the offset as its velocity, up to `max_speed`,
/// which may be infinite.
pub fn arrive(position: Vec3, velocity: Vec3, target: Vec3, gain: f32, max_speed: f32) -> Vec3 {
    ((target - position) * gain).clamp_length_max(max_speed.max(0.0)) - velocity
}

/// The force to run from `threat` at `speed`.
pub fn flee(position: Vec3, velocity: Vec3, threat: Vec3, speed: f32) -> Vec3 {
    (position - threat).normalize_or_zero() * speed - velocity
}

/// The force away from neighbours. Each adds up to one newton, fading to nothing at `radius`.
pub fn separation(position: Vec3, neighbours: impl IntoIterator<Item = Vec3>, radius: f32) -> Vec3 {
    let push = |neighbour: Vec3| {
        let (direction, distance) = (position - neighbour).normalize_and_length();
        if distance > 0.0 && distance < radius { direction * (1.0 - distance / radius) } else { Vec3::ZERO }
    };
    neighbours.into_iter().map(push).sum()
}

/// Turns `share` of the way, from 0 to 1, toward facing `heading` with −z, upright. A heading under 1 mm/s, or
/// one that is not finite, leaves the rotation as it is.
pub fn turn_toward(rotation: Quat, heading: Vec3, share: f32) -> Quat {
    if !heading.is_finite() || heading.length() < NO_HEADING || share.is_nan() || share <= 0.0 {
        return rotation;
    }
    let level = heading.with_y(0.0).length();
    // Straight up or down names no compass direction, so the present one is kept.
    let compass = if level < NO_HEADING { rotation * Vec3::NEG_Z } else { heading };
    let mut facing = Quat::from_rotation_y(f32::portable_atan2(-compass.x, -compass.z));
    if heading.y != 0.0 {
        facing *= Quat::from_rotation_x(heading.y.portable_atan2(level));
    }
    rotation.slerp(facing, share.min(1.0)).normalize()
}
