//! How far apart, or how deep, any two convex shapes are, and where.

use super::closest::{between_cores, over_triangle, way_from_edges};
use super::convex::{Convex, Core, Separation};
use super::{axes, boxes, hulls, spheres};
use crate::collision::tolerance::{END_ON, NO_DIRECTION, ROUGH_GAP, ROUNDING, TOUCH};
use crate::simd::Vec3A;

/// A plane that parts the shapes, or the shortest way out. Between two shapes with corners that do not touch,
/// the gap may be less than the distance.
#[inline(always)]
pub fn separation(a: &Convex, b: &Convex) -> Separation {
    match (a.core, b.core) {
        (Core::Point, Core::Box) => spheres::separate_from_box(a, b),
        (Core::Point, Core::Point) => spheres::separate_spheres(a, b),
        (Core::Box, Core::Box) => boxes::separate(a, b),
        (Core::Point | Core::Segment, Core::Triangle) => round_and_triangle(a, b),
        _ => other_separation(a, b),
    }
}

/// What a walker on a mesh asks all the time. It is nearly always one end of a capsule that is nearest.
fn round_and_triangle(a: &Convex, b: &Convex) -> Separation {
    let (normal, offset, half) = (b.axes.z_axis, a.center - b.center, a.axes.y_axis * a.half.y);
    let (height, lean) = (normal.dot(offset), normal.dot(half));
    let clearance = height.abs() - lean.abs();
    if clearance > NO_DIRECTION + ROUNDING * offset.abs().max_element() {
        let end = half * -(height * lean).signum();
        let Some(way) = way_from_edges(offset + end, b) else {
            return Separation { normal: normal * height.signum(), gap: clearance - a.radius };
        };
        if way.dot(end) <= 0.0 {
            let (distance, size) = (way.length(), b.axes.x_axis.abs().max(b.axes.y_axis.abs()).max_element());
            if distance - a.radius > 2.0 * TOUCH + ROUGH_GAP * size {
                return Separation { normal: way / distance, gap: distance - a.radius };
            }
            let Separation { normal, gap } = plane_between(&a.at(Vec3A::ZERO), &b.at(-offset), way, distance);
            return Separation { normal, gap: gap - a.radius };
        }
    }
    other_separation(a, b)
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
        (Core::Point | Core::Segment, Core::Hull) => hulls::separate_from_face(a, b)
            .or_else(|| by_closest_points(a, b))
            .unwrap_or_else(|| hulls::separate(a, b)),
        (_, Core::Hull) => hulls::separate(a, b),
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
#[inline(always)]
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
        let is_as_near = gap >= distance - f32::EPSILON * size;
        // A shape that hangs over an edge can reach through the plane, and yet be clear of the triangle.
        if gap > 0.0 && (is_as_near || offset.reject_from_normalized(normal).length_squared() < noise * noise)
        {
            return Separation { normal, gap };
        }
    }
    if b.core == Core::Hull && !a.has_corners() {
        return plane_at_hull(&a.at(Vec3A::ZERO), b, offset / distance, distance, size);
    }
    let mut square = offset;
    for &edge in &edges[..count] {
        let along = square.dot(edge);
        if along * along < noise * noise * edge.length_squared() {
            square = square.reject_from(edge);
        }
    }
    Separation { normal: square.normalize(), gap: distance }
}

/// Beside a face that a capsule lies along, an edge can be as near as the face, whose normal is the more accurate.
#[cold]
fn plane_at_hull(a: &Convex, b: &Convex, normal: Vec3A, distance: f32, size: f32) -> Separation {
    let face = b.polytope().map(|(polytope, scale)| {
        let (normal, height) = polytope.face_under(a.ends().map(|end| b.to_local(end) / scale));
        Separation { normal: b.axes * normal, gap: height * scale }
    });
    let is_as_near = |face: &Separation| face.gap > 0.0 && face.gap >= distance - f32::EPSILON * size;
    face.filter(is_as_near).unwrap_or(Separation { normal, gap: distance })
}

/// As [`separation`], but a positive gap is always the distance.
pub fn exact_separation(a: &Convex, b: &Convex) -> Separation {
    let plane = separation(a, b);
    if plane.gap > 0.0 && a.has_corners() && b.has_corners() {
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
        (Core::Segment, _) if a.axes.y_axis.dot(normal).abs() > END_ON => {
            a.center
                - a.axes.y_axis * a.half.y.copysign(a.axes.y_axis.dot(normal))
                - normal * (a.radius + gap)
        }
        (Core::Hull, _) | (_, Core::Hull) if a.has_corners() && b.has_corners() => {
            hulls::touch_point(&a.at(a.center - normal * gap), b, normal)
        }
        _ => between_cores(&a.at(a.center - normal * gap), b).1 + normal * b.radius,
    }
}
