//! Separating axes for any two cores: what triangles use, and rounded shapes whose cores intersect.

use glam::{Mat3A, Vec3A};

use super::convex::{Cast, Convex, Core, Separation, unit_cross};
use crate::collision::tolerance::TINY_SPEED;

/// The directions of a core's edges, and how many there are.
pub fn edges(shape: &Convex) -> ([Vec3A; 3], usize) {
    let Mat3A { x_axis, y_axis, z_axis } = shape.axes;
    match shape.core {
        Core::Point => ([y_axis; 3], 0),
        Core::Segment => ([y_axis; 3], 1),
        Core::Box => ([y_axis, x_axis, z_axis], 3),
        Core::Triangle => ([x_axis, y_axis, y_axis - x_axis], 3),
    }
}

/// Visits the unit normal of every face that the cores' Minkowski difference can have, and at least one axis.
#[inline]
fn each_axis(a: &Convex, b: &Convex, mut visit: impl FnMut(Vec3A)) {
    let ((of_a, count_a), (of_b, count_b)) = (edges(a), edges(b));
    let has_volume = a.core == Core::Box || b.core == Core::Box;
    for (shape, own) in [(b, &of_b[..count_b]), (a, &of_a[..count_a])] {
        if shape.core == Core::Box {
            own.iter().for_each(|&face| visit(face));
        } else if shape.core == Core::Triangle && shape.axes.z_axis != Vec3A::ZERO {
            visit(shape.axes.z_axis);
            if !has_volume {
                own.iter().filter_map(|&edge| unit_cross(edge, shape.axes.z_axis)).for_each(&mut visit);
            }
        }
    }
    for &edge in &of_a[..count_a] {
        of_b[..count_b].iter().filter_map(|&other| unit_cross(edge, other)).for_each(&mut visit);
    }
    if !has_volume {
        // Points and parallel lines have no faces: any direction across them will do.
        for &line in of_a[..count_a].iter().chain(&of_b[..count_b]) {
            let across = unit_cross(line, Vec3A::Y).and_then(|side| unit_cross(side, line));
            visit(across.unwrap_or(Vec3A::X));
        }
        visit(Vec3A::Y);
    }
}

/// The gaps on `axis` when `a` is taken to be ahead of `b`, and behind it.
#[inline]
fn gaps(a: &Convex, b: &Convex, axis: Vec3A) -> (f32, f32) {
    let (offset, own, other) = (axis.dot(a.center - b.center), a.span(axis), b.span(axis));
    (offset + own.0 - other.1, other.0 - offset - own.1)
}

/// Exact for cores that touch or intersect; for others the gap may be less than the distance.
pub fn separate(a: &Convex, b: &Convex) -> Separation {
    let mut best = Separation { normal: Vec3A::Y, gap: f32::NEG_INFINITY };
    each_axis(a, b, |axis| {
        let axis = if axis.y < 0.0 { -axis } else { axis };
        let (ahead, behind) = gaps(a, b, axis);
        for (normal, gap) in [(axis, ahead), (-axis, behind)] {
            // Faces come first, and keep a tie.
            if gap > best.gap {
                best = Separation { normal, gap };
            }
        }
    });
    Separation { gap: best.gap - a.radius - b.radius, ..best }
}

/// For shapes with no radius.
pub fn cast(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    let (mut time, mut leave, mut normal) = (f32::NEG_INFINITY, 1.0_f32, Vec3A::Y);
    each_axis(a, b, |axis| {
        if time > leave {
            return;
        }
        let axis = if axis.dot(motion) > 0.0 { -axis } else { axis };
        let closing = (-axis.dot(motion)).max(TINY_SPEED);
        let (ahead, behind) = gaps(a, b, axis);
        leave = leave.min(-behind / closing);
        if ahead / closing > time {
            (time, normal) = (ahead / closing, axis);
        }
    });
    if time.max(0.0) > leave {
        Cast::Miss
    } else if time <= 0.0 {
        Cast::Inside
    } else {
        Cast::Hit { time, normal }
    }
}
