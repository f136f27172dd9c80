//! A sphere against a sphere or a box, in closed form.

use super::convex::{Cast, Convex, Separation, first_axis};
use crate::collision::aabb::pace;
use crate::collision::tolerance::{NO_DIRECTION, TINY_SQUARED};
use crate::simd::Vec3A;

#[inline]
pub fn separate_spheres(a: &Convex, b: &Convex) -> Separation {
    let offset = a.center - b.center;
    let squared = offset.length_squared();
    let distance = squared.sqrt();
    let normal = if squared > TINY_SQUARED { offset / distance } else { Vec3A::Y };
    Separation { normal, gap: distance - a.radius - b.radius }
}

#[inline]
pub fn separate_from_box(sphere: &Convex, solid: &Convex) -> Separation {
    let local = solid.axes.transpose() * (sphere.center - solid.center);
    let beyond = local.abs() - solid.half;
    let outside = beyond.max(Vec3A::ZERO);
    let squared = outside.length_squared();
    // Over a face, where resting bodies are, the way out is the same as from inside and needs no root.
    let past = beyond.cmpgt(Vec3A::ZERO).bitmask();
    let (direction, distance) = if past & past.wrapping_sub(1) != 0 && squared > TINY_SQUARED {
        let distance = squared.sqrt();
        (outside / distance, distance)
    } else {
        let nearest = beyond.max_element();
        (first_axis(beyond.cmpeq(Vec3A::splat(nearest)).bitmask()), nearest)
    };
    // Adding zero turns -0 into +0, so that a centred sphere leaves upward.
    Separation { normal: solid.axes * direction.copysign(local + 0.0), gap: distance - sphere.radius }
}

#[inline]
pub fn cast_spheres(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    let (offset, radius) = (a.center - b.center, a.radius + b.radius);
    if offset.length_squared() <= radius * radius {
        return Cast::Inside;
    }
    let (closing, speed_squared) = (-offset.dot(motion), motion.length_squared());
    if closing <= 0.0 || speed_squared < TINY_SQUARED {
        return Cast::Miss;
    }
    // Working from the nearest approach keeps the precision that the usual discriminant loses at long range.
    let nearest_time = closing / speed_squared;
    let nearest = offset + motion * nearest_time;
    let room = radius * radius - nearest.length_squared();
    if room < 0.0 {
        return Cast::Miss;
    }
    let early = (room / speed_squared).sqrt();
    if nearest_time - early > 1.0 {
        return Cast::Miss;
    }
    let normal = (nearest - motion * early).try_normalize().unwrap_or_else(|| -motion.normalize());
    Cast::Hit { time: (nearest_time - early).max(0.0), normal }
}

/// Casts the centre at the box grown by the radius. Where it enters by an edge or a corner, the squared
/// distance to the box is one quadratic until the centre crosses the plane of a face, so each stretch between
/// such crossings is solved in turn.
#[inline]
pub fn cast_at_box(sphere: &Convex, solid: &Convex, motion: Vec3A) -> Cast {
    let to_local = solid.axes.transpose();
    let (start, motion) = (to_local * (sphere.center - solid.center), to_local * motion);
    let (half, radius, pace) = (solid.half, sphere.radius, pace(motion));
    let (middle, grown) = (-start * pace, (half + radius) * pace.abs());
    let entries = middle - grown;
    let (enter, leave) = (entries.max_element(), (middle + grown).min_element().min(1.0));
    let mut time = enter.max(0.0);
    if time > leave {
        return Cast::Miss;
    }
    let face = || -first_axis(entries.cmpeq(Vec3A::splat(enter)).bitmask()).copysign(pace);
    let (near, far) = (middle - half * pace.abs(), middle + half * pace.abs());
    // Six planes make seven stretches.
    for _ in 0..7 {
        let now = Vec3A::splat(time);
        let outside = now.cmplt(near) | now.cmpge(far);
        let center = start + motion * now;
        let offset = Vec3A::select(outside, center - center.clamp(-half, half), Vec3A::ZERO);
        let excess = offset.length_squared() - radius * radius;
        if time == 0.0 && excess <= 0.0 {
            return Cast::Inside;
        }
        if time == enter && (outside.bitmask().is_power_of_two() || radius < NO_DIRECTION) {
            return Cast::Hit { time, normal: solid.axes * face() };
        }
        let step = Vec3A::select(outside, motion, Vec3A::ZERO);
        let closing = -offset.dot(step);
        if closing <= 0.0 {
            return Cast::Miss;
        }
        let ahead = Vec3A::select(now.cmplt(near), near, Vec3A::select(now.cmplt(far), far, Vec3A::INFINITY));
        let end = ahead.min_element().min(leave);
        let room = step.length_squared() * radius * radius - offset.cross(step).length_squared();
        if room >= 0.0 {
            let wait = excess.max(0.0) / (closing + room.sqrt());
            if time + wait <= end {
                let normal = (offset + step * wait).try_normalize().unwrap_or_else(face);
                return Cast::Hit { time: time + wait, normal: solid.axes * normal };
            }
        }
        if end >= leave {
            break;
        }
        time = end;
    }
    Cast::Miss
}
