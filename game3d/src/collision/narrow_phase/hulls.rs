//! Separating axes for pairs in which at least one shape is a convex hull.

use std::sync::Arc;

use super::axes::{Passage, Widest, edges};
use super::closest::segment_and_core;
use super::convex::{Cast, Convex, Core, Separation, unit_cross};
use super::polytope::Polytope;
use crate::collision::tolerance::{CONTACT, TOUCH};
use crate::simd::{Mat3A, Vec3A};

/// A shape with its polytope at hand, if it is a hull.
struct Solid<'a> {
    shape: &'a Convex,
    to_local: Mat3A,
    hull: Option<(Arc<Polytope>, f32)>,
}

impl<'a> Solid<'a> {
    fn new(shape: &'a Convex) -> Self {
        Self { shape, to_local: shape.axes.transpose(), hull: shape.polytope() }
    }

    fn span(&self, axis: Vec3A) -> (f32, f32) {
        let Some((polytope, scale)) = &self.hull else { return self.shape.span(axis) };
        let (low, high) = polytope.span(self.to_local * axis);
        (low * scale, high * scale)
    }

    /// Visits the normal of each face, with the core's extent along it.
    fn each_face(&self, mut visit: impl FnMut(Vec3A, (f32, f32))) {
        let axes = &self.shape.axes;
        let mut plain = |normal: Vec3A| visit(normal, self.shape.span(normal));
        match (&self.hull, self.shape.core) {
            (Some((polytope, scale)), _) => {
                for face in &polytope.faces {
                    visit(*axes * face.normal, (face.span.0 * scale, face.span.1 * scale));
                }
            }
            (_, Core::Box) => [axes.y_axis, axes.x_axis, axes.z_axis].into_iter().for_each(plain),
            (_, Core::Triangle) if axes.z_axis != Vec3A::ZERO => plain(axes.z_axis),
            _ => {}
        }
    }
}

/// Each visit gets a unit axis, and the gaps on it when the first shape is taken to be ahead, and behind.
struct Pair<'a>(Solid<'a>, Solid<'a>);

impl Pair<'_> {
    fn gaps(&self, axis: Vec3A, own: (f32, f32), other: (f32, f32)) -> (f32, f32) {
        let (a, b) = (self.0.shape, self.1.shape);
        let (offset, radius) = (axis.dot(a.center - b.center), a.radius + b.radius);
        (offset + own.0 - other.1 - radius, other.0 - offset - own.1 - radius)
    }

    fn each_face(&self, mut visit: impl FnMut(Vec3A, (f32, f32))) {
        self.1.each_face(|axis, span| visit(axis, self.gaps(axis, self.0.span(axis), span)));
        self.0.each_face(|axis, span| visit(axis, self.gaps(axis, span, self.1.span(axis))));
    }

    /// Two edges can be the first to touch only if each is on its shape's outline, seen along the other.
    fn each_edge_pair(&self, mut visit: impl FnMut(Vec3A, (f32, f32))) {
        let (hull, other) = if self.1.hull.is_some() { (&self.1, &self.0) } else { (&self.0, &self.1) };
        let Some((polytope, _)) = &hull.hull else { return };
        let mut across = |line: Vec3A, normals: [Vec3A; 2]| {
            let (line, [first, second]) =
                (hull.to_local * line, normals.map(|normal| hull.to_local * normal));
            for own in polytope.edges.iter().filter(|edge| edge.is_on_outline(line)).map(|it| it.direction())
            {
                if first.dot(own) * second.dot(own) <= 0.0
                    && let Some(axis) = unit_cross(own, line).map(|axis| hull.shape.axes * axis)
                {
                    visit(axis, self.gaps(axis, self.0.span(axis), self.1.span(axis)));
                }
            }
        };
        if let Some((polytope, _)) = &other.hull {
            let axes = other.shape.axes;
            polytope.edges.iter().for_each(|it| across(axes * it.direction(), it.normals.map(|n| axes * n)));
        } else {
            let (lines, count) = edges(other.shape);
            lines[..count].iter().for_each(|&line| across(line, [Vec3A::ZERO; 2]));
        }
    }
}

/// Exact for cores that touch or intersect; for others the gap may be less than the distance.
pub fn separate(a: &Convex, b: &Convex) -> Separation {
    let (pair, mut widest) = (Pair(Solid::new(a), Solid::new(b)), Widest::new());
    pair.each_face(|axis, gaps| widest.add(axis, gaps));
    if widest.0.gap < 2.0 * TOUCH {
        pair.each_edge_pair(|axis, gaps| widest.add(axis, gaps));
    }
    widest.0
}

/// For shapes that are not rounded.
pub fn cast(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    let (pair, mut passage) = (Pair(Solid::new(a), Solid::new(b)), Passage::new(motion));
    pair.each_face(|axis, gaps| passage.add(axis, gaps));
    if passage.is_open() {
        pair.each_edge_pair(|axis, gaps| passage.add(axis, gaps));
    }
    passage.outcome()
}

/// The separation of a sphere or a capsule from a hull, if it is nearest to a face.
pub fn separate_from_face(round: &Convex, hull: &Convex) -> Option<Separation> {
    let (polytope, scale) = hull.polytope()?;
    let ends = round.at(round.center - hull.center).ends().map(|end| hull.axes.transpose() * end / scale);
    let (normal, height) = polytope.face_under(ends);
    let end = if normal.dot(ends[0]) <= normal.dot(ends[1]) { ends[0] } else { ends[1] };
    (height > 0.0 && polytope.holds(end - normal * height, end.abs().max_element()))
        .then(|| Separation { normal: hull.axes * normal, gap: height * scale - round.radius - hull.radius })
}

/// Where two shapes with corners that just touch do so.
pub fn touch_point(a: &Convex, b: &Convex, normal: Vec3A) -> Vec3A {
    let (a, offset) = (a.at(a.center - b.center), b.center);
    let (b, mut best) = (b.at(Vec3A::ZERO), (f32::INFINITY, Vec3A::ZERO));
    // The point is on an edge that reaches the plane between them.
    for (own, other, toward) in [(&a, &b, -normal), (&b, &a, normal)] {
        let front = own.span(toward).1 + toward.dot(own.center) - TOUCH;
        own.each_edge(|from, to| {
            if best.0 > CONTACT && toward.dot(from).max(toward.dot(to)) >= front {
                let (on_edge, on_other) = segment_and_core([from, to], other);
                if on_edge.distance(on_other) < best.0 {
                    best = (on_edge.distance(on_other), on_other);
                }
            }
        });
    }
    best.1 + offset
}
