//! Moving one convex shape, or a ray, at another.

use super::convex::{Cast, Convex, Core, Separation};
use super::separation::separation;
use super::{axes, boxes, hulls, spheres};
use crate::collision::tolerance::{ARRIVED, CONTACT, CREEP, MAX_ADVANCES, RESTING, SEAM, TINY_SQUARED};
use crate::simd::Vec3A;

/// When `a`, moving by `motion`, first touches `b`.
#[inline(always)]
pub fn cast(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    match (a.core, b.core) {
        (Core::Point, Core::Box) => spheres::cast_at_box(a, b, motion),
        (Core::Box, Core::Box) => boxes::cast(a, b, motion),
        (Core::Point, Core::Point) => spheres::cast_spheres(a, b, motion),
        _ => other_cast(a, b, motion),
    }
}

fn other_cast(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    match (a.core, b.core) {
        (Core::Box, Core::Point) => match spheres::cast_at_box(b, a, -motion) {
            Cast::Hit { time, normal } => Cast::Hit { time, normal: -normal },
            other => other,
        },
        (Core::Box | Core::Triangle, Core::Box | Core::Triangle) => axes::cast(a, b, motion),
        (Core::Hull, _) | (_, Core::Hull) if a.radius.max(b.radius) <= 0.0 => hulls::cast(a, b, motion),
        _ => advance(a, b, motion),
    }
}

/// Newton's method on the distance. That is convex in time, so no step passes the first touch.
fn advance(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    let Separation { mut normal, mut gap } = separation(a, b);
    if gap <= 0.0 {
        return Cast::Inside;
    }
    let other = b.at(b.center - a.center);
    let mut time = 0.0;
    for _ in 0..MAX_ADVANCES {
        let closing = -normal.dot(motion);
        if gap > closing * (1.0 - time) {
            return Cast::Miss;
        }
        let before = time;
        time += gap / closing;
        let next = separation(&a.at(motion * time), &other);
        // Cores that meet have no direction between them; the one they came by stands.
        if next.gap + a.radius + b.radius > CONTACT {
            normal = next.normal;
        }
        gap = next.gap;
        if gap <= ARRIVED || time == before {
            // Rounding in the normal can take a long step slightly past the surface.
            time = (time + gap.min(0.0) / closing).max(before);
            break;
        }
    }
    Cast::Hit { time: time.min(1.0), normal }
}

/// When a point that moves by `motion` first meets `shape`.
#[inline]
pub fn cast_ray(origin: Vec3A, motion: Vec3A, shape: &Convex) -> Cast {
    if shape.core != Core::Triangle {
        return cast(&Convex::point(origin), shape, motion);
    }
    let (first, second, normal) = (shape.axes.x_axis, shape.axes.y_axis, shape.axes.z_axis);
    let (offset, approach) = (origin - shape.center, normal.dot(motion));
    if approach * approach < TINY_SQUARED {
        return Cast::Miss;
    }
    let time = -normal.dot(offset) / approach;
    let point = offset + motion * time;
    let area = first.cross(second).dot(normal);
    let (u, v) = (point.cross(second).dot(normal) / area, first.cross(point).dot(normal) / area);
    // A far origin blurs the point, and the margin grows with it.
    let margin = SEAM * (1.0 + 0.25 * offset.length() / area.sqrt());
    if (0.0..=1.0).contains(&time) && u >= -margin && v >= -margin && u + v <= 1.0 + margin {
        Cast::Hit { time, normal: normal * -approach.signum() }
    } else {
        Cast::Miss
    }
}

/// A hit that is more than a graze.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub normal: Vec3A,
    /// When the whole shape reaches the surface, as a share of the motion.
    pub time: f32,
    /// When the shrunk shape does. Of several impacts, the one with the least `rank` is the real one: at a
    /// seam the face comes before its neighbour's edge.
    pub rank: f32,
}

/// When `a` runs into `b`, where passing less than `margin` deep is no hit: so a shape that slides over a flat
/// floor does not catch on its seams. Shapes that overlap hit at once if they go deeper.
///
/// With `look_ahead`, a motion too short to sink that deep is followed further, so that a slow body stops at
/// the surface and not under it.
#[inline(always)]
pub fn impact(a: &Convex, b: &Convex, motion: Vec3A, margin: f32, look_ahead: bool) -> Option<Impact> {
    let start = separation(a, b);
    let closing = -start.normal.dot(motion);
    let creep = CREEP + CREEP * motion.abs().element_sum();
    if closing <= start.gap.max(0.0) + creep {
        return None;
    }
    let stretch = if look_ahead { 1.0 + 2.0 * margin / closing } else { 1.0 };
    match cast_shrunk(a, b, motion * stretch, margin) {
        Cast::Miss => None,
        Cast::Inside => Some(Impact { normal: start.normal, time: 0.0, rank: 0.0 }),
        Cast::Hit { time, normal } => {
            let (rank, closing) = (time * stretch, -normal.dot(motion));
            let time = rank - a.shrinkage(margin, normal) / closing;
            let time = if time * closing < RESTING { 0.0 } else { time };
            (closing > creep && time < 1.0).then_some(Impact { normal, time, rank })
        }
    }
}

#[inline(never)]
fn cast_shrunk(a: &Convex, b: &Convex, motion: Vec3A, margin: f32) -> Cast {
    cast(&a.shrunk(margin), b, motion)
}
