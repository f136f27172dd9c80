//! Closest points of cores. Each function returns the point on its first argument, then on its second.

use super::convex::{Convex, Core, first_axis};
use super::polytope::{Edge, Polytope};
use crate::collision::aabb::pace;
use crate::collision::tolerance::{CONTACT, PARALLEL_SQUARED, TINY_SQUARED};
use crate::simd::{Mat3A, Vec3A};

type Points = (Vec3A, Vec3A);

fn nearer(a: Points, b: Points) -> Points {
    if b.0.distance_squared(b.1) < a.0.distance_squared(a.1) { b } else { a }
}

fn share_along(offset: Vec3A, edge: Vec3A) -> f32 {
    (offset.dot(edge) / edge.length_squared().max(TINY_SQUARED)).clamp(0.0, 1.0)
}

#[inline]
pub fn between_segments([a, a_end]: [Vec3A; 2], [b, b_end]: [Vec3A; 2]) -> Points {
    let (along_a, along_b, offset) = (a_end - a, b_end - b, b - a);
    // Cross products stay accurate for lines that are nearly parallel, where the usual determinant cancels.
    let normal = along_a.cross(along_b);
    let squared = normal.length_squared();
    let least = (PARALLEL_SQUARED * along_a.length_squared() * along_b.length_squared()).max(TINY_SQUARED);
    let guess =
        if squared > least { (offset.cross(along_b).dot(normal) / squared).clamp(0.0, 1.0) } else { 0.5 };
    let on_b = b + along_b * share_along(along_a * guess - offset, along_b);
    (a + along_a * share_along(on_b - a, along_a), on_b)
}

/// The slope of the squared distance along the segment is linear between the planes of the faces, so its zero
/// is found exactly between the two crossings that bracket it.
fn segment_and_box([from, to]: [Vec3A; 2], solid: &Convex) -> Points {
    let (start, along) = (solid.to_local(from), solid.axes.transpose() * (to - from));
    let clamped = |point: Vec3A| point.clamp(-solid.half, solid.half);
    let rated = |share: f32| {
        let point = start + along * share;
        (share, (point - clamped(point)).dot(along))
    };
    let (mut low, mut high) = (rated(0.0), rated(1.0));
    let share = if low.1 >= 0.0 {
        0.0
    } else if high.1 <= 0.0 {
        1.0
    } else {
        let crossings = [-solid.half, solid.half].map(|face| ((face - start) * pace(along)).to_array());
        for &crossing in crossings.as_flattened() {
            if low.0 < crossing && crossing < high.0 {
                let middle = rated(crossing);
                *(if middle.1 < 0.0 { &mut low } else { &mut high }) = middle;
            }
        }
        low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1))
    };
    (from + (to - from) * share, solid.to_world(clamped(start + along * share)))
}

/// Whether `point` lies straight over the triangle, on either side.
#[inline]
pub fn over_triangle(point: Vec3A, triangle: &Convex) -> bool {
    let (first, second, normal) = (triangle.axes.x_axis, triangle.axes.y_axis, triangle.axes.z_axis);
    let offset = point - triangle.center;
    let sides = [first.cross(offset), offset.cross(second), (second - first).cross(offset - first)];
    normal != Vec3A::ZERO && sides.iter().all(|side| side.dot(normal) >= 0.0)
}

/// The way to `offset` from the nearest point of a triangle's edges, both measured from its first corner. `None` if
/// the point is straight over the triangle. The three edges are worked out at once.
#[inline(always)]
pub fn way_from_edges(offset: Vec3A, triangle: &Convex) -> Option<Vec3A> {
    let Mat3A { x_axis: first, y_axis: second, z_axis: normal } = triangle.axes;
    let edges = Mat3A::from_cols(first, second - first, -second).transpose();
    let ways = Mat3A::from_cols(offset, offset - first, offset - second).transpose();
    let dot = |a: &Mat3A, b: &Mat3A| a.x_axis * b.x_axis + a.y_axis * b.y_axis + a.z_axis * b.z_axis;
    let sides = (edges.y_axis * ways.z_axis - edges.z_axis * ways.y_axis) * normal.x
        + (edges.z_axis * ways.x_axis - edges.x_axis * ways.z_axis) * normal.y
        + (edges.x_axis * ways.y_axis - edges.y_axis * ways.x_axis) * normal.z;
    if sides.cmpge(Vec3A::ZERO).all() {
        return None;
    }
    let shares = dot(&ways, &edges) / dot(&edges, &edges).max(Vec3A::splat(TINY_SQUARED));
    let shares = shares.clamp(Vec3A::ZERO, Vec3A::ONE);
    let rest = Mat3A::from_cols(
        ways.x_axis - edges.x_axis * shares,
        ways.y_axis - edges.y_axis * shares,
        ways.z_axis - edges.z_axis * shares,
    );
    let squared = dot(&rest, &rest);
    let nearest = squared.cmpeq(Vec3A::splat(squared.min_element())).bitmask();
    Some(rest.transpose() * first_axis(nearest))
}

fn point_and_triangle(point: Vec3A, triangle: &Convex) -> Points {
    if over_triangle(point, triangle) {
        let normal = triangle.axes.z_axis;
        return (point, point - normal * normal.dot(point - triangle.center));
    }
    let mut best = (point, triangle.center);
    triangle.each_edge(|from, to| {
        best = nearer(best, (point, from + (to - from) * share_along(point - from, to - from)));
    });
    best
}

fn segment_and_triangle([from, to]: [Vec3A; 2], triangle: &Convex) -> Points {
    let [start, end] = [from, to].map(|point| triangle.axes.z_axis.dot(point - triangle.center));
    if start * end < 0.0 {
        let crossing = from.lerp(to, start / (start - end));
        if over_triangle(crossing, triangle) {
            return (crossing, crossing);
        }
    }
    let mut best = nearer(point_and_triangle(from, triangle), point_and_triangle(to, triangle));
    triangle.each_edge(|a, b| best = nearer(best, between_segments([from, to], [a, b])));
    best
}

fn segment_and_polytope(ends @ [from, to]: [Vec3A; 2], polytope: &Polytope) -> Points {
    let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
    for face in &polytope.faces {
        let [start, end] = ends.map(|point| face.normal.dot(point) - face.span.1);
        match (start > 0.0, end > 0.0) {
            (true, true) => leave = -1.0,
            (true, false) => enter = enter.max(start / (start - end)),
            (false, true) => leave = leave.min(start / (start - end)),
            (false, false) => {}
        }
    }
    if enter <= leave {
        let inside = from.lerp(to, 0.5 * (enter + leave));
        return (inside, inside);
    }
    let on_faces = ends.into_iter().filter_map(|end| {
        let (normal, height) = polytope.face_under([end; 2]);
        Some((end, end - normal * height)).filter(|&(_, foot)| polytope.holds(foot, end.abs().max_element()))
    });
    let is_facing = |edge: &&Edge| {
        edge.normals
            .iter()
            .any(|normal| normal.dot(from - edge.ends[0]).max(normal.dot(to - edge.ends[0])) > -CONTACT)
    };
    let on_edges = polytope.edges.iter().filter(is_facing).map(|edge| between_segments(ends, edge.ends));
    on_faces.chain(on_edges).fold((from, polytope.vertices[0].into()), nearer)
}

pub fn segment_and_core(ends: [Vec3A; 2], other: &Convex) -> Points {
    match other.core {
        Core::Point | Core::Segment => between_segments(ends, other.ends()),
        Core::Box => segment_and_box(ends, other),
        Core::Triangle => segment_and_triangle(ends, other),
        Core::Hull => other.polytope().map_or((ends[0], ends[0]), |(polytope, scale)| {
            let (own, theirs) = segment_and_polytope(ends.map(|end| other.to_local(end) / scale), &polytope);
            (other.to_world(own * scale), other.to_world(theirs * scale))
        }),
    }
}

/// For cores that intersect, both points lie in the intersection.
pub fn between_cores(a: &Convex, b: &Convex) -> Points {
    let swapped = |(first, second): Points| (second, first);
    match (a.core, b.core) {
        (Core::Point, Core::Triangle) => point_and_triangle(a.center, b),
        (Core::Point | Core::Segment, _) => segment_and_core(a.ends(), b),
        (_, Core::Point | Core::Segment) => swapped(segment_and_core(b.ends(), a)),
        // Two polyhedra always have a closest pair with a point on an edge.
        _ => {
            let mut best = (Vec3A::INFINITY, Vec3A::ZERO);
            a.each_edge(|from, to| best = nearer(best, segment_and_core([from, to], b)));
            b.each_edge(|from, to| best = nearer(best, swapped(segment_and_core([from, to], a))));
            best
        }
    }
}
