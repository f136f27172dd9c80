//! The built-in panoramas, each painted when it is first used.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use viewfinder_core::HdrImage;

pub(super) static SKY: LazyLock<HdrImage> = LazyLock::new(|| paint(256, sky));
pub(super) static STUDIO: LazyLock<HdrImage> = LazyLock::new(|| paint(256, studio));
pub(super) static WHITE: LazyLock<HdrImage> = LazyLock::new(|| paint(1, |_| Vec3::ONE));

/// A panorama of this height, from the light that comes from each direction.
fn paint(height: u32, light: fn(Vec3) -> Vec3) -> HdrImage {
    let angles = |count: u32, whole: f32, first: f32| -> Vec<_> {
        (0..count).map(|at| Vec2::from_angle(first + (at as f32 + 0.5) / count as f32 * whole)).collect()
    };
    let (around, down) = (angles(2 * height, TAU, -PI), angles(height, PI, 0.0));
    let pixel = |x: u32, y: u32| {
        let (around, down) = (around[x as usize], down[y as usize]);
        light(Vec3::new(around.x * down.y, down.x, around.y * down.y))
    };
    HdrImage::from_fn(2 * height, height, pixel).expect("it is small, and its light is finite")
}

/// From 0 to 1 as `value` goes from one end to the other, with no crease at either.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn sky(way: Vec3) -> Vec3 {
    const ZENITH: Vec3 = Vec3::new(0.2, 0.37, 0.74);
    const HAZE: Vec3 = Vec3::new(0.8, 0.86, 0.94);
    const GROUND: Vec3 = Vec3::new(0.34, 0.32, 0.28);
    const GLOW: Vec3 = Vec3::new(1.1, 0.95, 0.65);
    // The air is brightest round where the default `DirectionalLight` comes from.
    let near_sun = way.dot(Vec3::new(0.324, 0.811, 0.487)).max(0.0);
    let cubed = near_sun * near_sun * near_sun;
    // Haze thickens with the length of the path through the air, and so towards the horizon.
    let thinning = |height: f32, half: f32| height * (1.0 + half) / (height + half);
    match way.y >= 0.0 {
        true => HAZE.lerp(ZENITH, thinning(way.y, 0.35)) + GLOW * (cubed * cubed * ramp(0.0, 0.15, way.y)),
        false => HAZE.lerp(GROUND, thinning(-way.y, 0.025)),
    }
}

fn studio(way: Vec3) -> Vec3 {
    // The direction of each lamp, the tangents of half its width and height, and its light.
    const LAMPS: [(Vec3, Vec2, Vec3); 3] = [
        (Vec3::new(-0.5, 0.64, 0.583), Vec2::new(0.42, 0.32), Vec3::new(5.2, 5.1, 4.9)),
        (Vec3::new(0.85, 0.2, 0.487), Vec2::new(0.2, 0.42), Vec3::new(2.6, 2.7, 2.9)),
        (Vec3::new(0.2, 0.78, -0.593), Vec2::new(0.6, 0.14), Vec3::new(4.5, 4.5, 4.5)),
    ];
    let room = 0.14 + 0.14 * ramp(-0.5, 0.0, way.y) + 0.12 * ramp(0.0, 0.9, way.y);
    let lamps = LAMPS.iter().filter(|(axis, ..)| way.dot(*axis) > 0.5).map(|&(axis, half, light)| {
        let right = axis.cross(Vec3::Y).normalize();
        let inset = half - (Vec2::new(way.dot(right), way.dot(right.cross(axis))) / way.dot(axis)).abs();
        light * ramp(-0.03, 0.03, inset.x) * ramp(-0.03, 0.03, inset.y)
    });
    lamps.sum::<Vec3>() + room
}
