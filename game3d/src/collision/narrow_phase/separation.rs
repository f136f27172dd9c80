//! How far apart, or how deep, any two convex shapes are, and where.

use glam::Vec3A;
use viewfinder_core::Portable;

use super::closest::{between_cores, over_triangle};
use super::convex::{Convex, Core, Separation};
use super::{axes, boxes, spheres};
use crate::collision::tolerance::{NO_DIRECTION, ROUNDING};

/// A plane that parts the shapes, or the shortest way out. Between two shapes with corners that do not touch,
/// the gap may be less than the distance.
#[inline(always)]
pub fn separation(a: &Convex, b: &Convex) -> Separation {
    match (a.core, b.core) {
        (Core::Point, Core::Box) => spheres::separate_from_box(a, b),
        (Core::Point, Core::Point) => spheres::separate_spheres(a, b),
        (Core::Box, Core::Box) => boxes::separate(a, b),
        _ => other_separation(a, b),
    }
}

fn other_separation(a: &Convex, b: &Convex) -> Separation {
    match (a.core, b.core) {
        (first, second) if first > second => {
            let Separation { normal, gap } = separation(b, a);
            Separation { normal: -normal, gap }
        }
        (Core::Point, Core::Triangle) if over_triangle(a.center, b) => {
            let normal = b.axes.z_axis * b.axes.z_axis.y.signum();
            let height = normal.dot(a.center - b.center);
            Separation { normal: if height < 0.0 { -normal } else { normal }, gap: height.abs() - a.radius }
        }
        (Core::Point | Core::Segment, _) => by_closest_points(a, b).unwrap_or_else(|| axes::separate(a, b)),
        _ => axes::separate(a, b),
    }
}

/// `None` where the cores meet.
fn by_closest_points(a: &Convex, b: &Convex) -> Option<Separation> {
    // Near the origin the points keep more digits.
    let other = b.at(b.center - a.center);
    let (on_a, on_b) = between_cores(&a.at(Vec3A::ZERO), &other);
    let distance = on_a.distance(on_b);
    let noise = NO_DIRECTION + ROUNDING * (other.center.abs() + a.half + b.half).max_element();
    (distance > noise).then(|| {
        let Separation { normal, gap } = plane_between(a, &other, on_a - on_b, distance);
        Separation { normal, gap: gap - a.radius - b.radius }
    })
}

/// The plane between two cores whose closest points are `offset` apart, with `a` at the origin.
///
/// A point on a large shape is rounded by far more than the shape's directions are. That would tilt the plane, and a
/// fast body that runs along it would sink in. So the normal is made square to the face or edge that the point is on.
fn plane_between(a: &Convex, b: &Convex, offset: Vec3A, distance: f32) -> Separation {
    let (edges, count) = axes::edges(b);
    let is_triangle = b.core == Core::Triangle;
    let extent = if is_triangle { b.axes.x_axis.abs().max(b.axes.y_axis.abs()) } else { b.half };
    let size = (b.center.abs() + extent).max_element();
    let noise = (ROUNDING * size).min(0.25 * distance);
    if is_triangle && b.axes.z_axis != Vec3A::ZERO {
        let normal = b.axes.z_axis * b.axes.z_axis.dot(offset).signum();
        let gap = a.span(normal).0 - normal.dot(b.center);
        // Beside a face that a capsule lies along, an edge can be as near as the face.
        let is_as_near = gap > 0.0 && gap >= distance - f32::EPSILON * size;
        if is_as_near || offset.reject_from_normalized(normal).length_squared() < noise * noise {
            return Separation { normal, gap };
        }
    }
    let mut square = offset;
    for &edge in &edges[..count] {
        if square.dot(edge).portable_powi(2) < noise * noise * edge.length_squared() {
            square = square.reject_from(edge);
        }
    }
    Separation { normal: square.normalize(), gap: distance }
}

/// As [`separation`], but a positive gap is always the distance.
pub fn exact_separation(a: &Convex, b: &Convex) -> Separation {
    let plane = separation(a, b);
    if plane.gap > 0.0 && a.core.min(b.core) >= Core::Box {
        by_closest_points(a, b).unwrap_or(plane)
    } else {
        plane
    }
}

/// The point of `b`'s surface that `a` would touch if it moved along the normal until the gap was zero.
#[inline(always)]
pub fn contact_point(a: &Convex, b: &Convex, Separation { normal, gap }: Separation) -> Vec3A {
    match (a.core, b.core) {
        (Core::Point, _) => a.center - normal * (a.radius + gap),
        (_, Core::Point) => b.center + normal * b.radius,
        (Core::Box, Core::Box) => boxes::touch_point(&a.at(a.center - normal * gap), b, normal),
        _ => between_cores(&a.at(a.center - normal * gap), b).1 + normal * b.radius,
    }
}
