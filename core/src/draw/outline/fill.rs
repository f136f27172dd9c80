//! Filled outlines.
//!
//! A first triangulation resolves crossings and the fill rule, and so gives the true boundary. That is drawn in by
//! half a pixel and filled again, and a fringe that fades over a pixel goes round it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use lyon_tessellation::math::point;
use lyon_tessellation::{
    FillGeometryBuilder, FillOptions, FillRule, FillTessellator, FillVertex, GeometryBuilder,
    GeometryBuilderError, VertexId,
};

use super::Triangles;
use super::flatten::{Contour, MAX_POINTS};

pub(super) fn fill(contours: &[Contour], even_odd: bool, out: &mut Triangles) {
    let rule = if even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
    let whole = triangulate(contours.iter().map(|contour| &contour.points[..]), rule);
    let insides: Vec<_> = boundary(&whole).iter().map(|ring| fringe(ring, out)).collect();
    let inside = triangulate(insides.iter().map(Vec::as_slice), FillRule::NonZero);
    let first = out.vertices.len() as u32;
    out.vertices.extend(inside.points.iter().map(|&point| (point, 1.0)));
    out.indices.extend(inside.triangles.iter().flatten().map(|index| first + index));
}

/// Adds the fringe round a ring, and returns the fringe's inner edge.
fn fringe(ring: &[Vec2], out: &mut Triangles) -> Vec<Vec2> {
    let (first, count) = (out.vertices.len() as u32, ring.len());
    for (index, &corner) in ring.iter().enumerate() {
        let (arriving, arriving_length) = (corner - ring[(index + count - 1) % count]).normalize_and_length();
        let (leaving, leaving_length) = (ring[(index + 1) % count] - corner).normalize_and_length();
        let [before, after] = [arriving, leaving].map(|direction| direction.perp() * 0.5);
        // Half a pixel from both edges, unless that is beyond their ends.
        let miter = (before + after) * 0.5 / (before + after).length_squared().max(1e-6);
        let miter = miter.clamp_length_max(arriving_length.min(leaving_length).max(1.0));
        // Round the outside of a sharp corner the fringe is cut off, or it would run on as a spike.
        let steps: &[[Vec2; 2]] = match arriving.perp_dot(leaving) > 0.0 {
            _ if arriving.dot(leaving) > -0.1 => &[[miter, miter]],
            true => &[[miter, before], [miter, after]],
            false => &[[before, miter], [after, miter]],
        };
        out.vertices.extend(
            steps.iter().flat_map(|[inward, outward]| [(corner + inward, 1.0), (corner - outward, 0.0)]),
        );
    }
    let end = out.vertices.len() as u32;
    for this in (first..end).step_by(2) {
        let next = if this + 2 == end { first } else { this + 2 };
        out.bridge([this, this + 1], [next, next + 1]);
    }
    let mut inside: Vec<_> =
        out.vertices[first as usize..].iter().step_by(2).map(|vertex| vertex.0).collect();
    inside.dedup();
    inside
}

#[derive(Default)]
struct Triangulation {
    points: Vec<Vec2>,
    /// All wound the same way.
    triangles: Vec<[u32; 3]>,
}

impl GeometryBuilder for Triangulation {
    fn add_triangle(&mut self, a: VertexId, b: VertexId, c: VertexId) {
        self.triangles.push([a.0, b.0, c.0]);
    }
}

impl FillGeometryBuilder for Triangulation {
    fn add_fill_vertex(&mut self, vertex: FillVertex) -> Result<VertexId, GeometryBuilderError> {
        if self.points.len() == MAX_POINTS {
            return Err(GeometryBuilderError::TooManyVertices);
        }
        self.points.push(vertex.position().to_array().into());
        Ok(VertexId::from_usize(self.points.len() - 1))
    }
}

/// Empty if the polygons are too tangled, or too large for the precision of their numbers.
fn triangulate<'a>(polygons: impl Iterator<Item = &'a [Vec2]>, rule: FillRule) -> Triangulation {
    let mut result = Triangulation::default();
    let options = FillOptions::tolerance(0.01).with_fill_rule(rule);
    // lyon asserts on some inputs whose crossings it cannot order.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let mut tessellator = FillTessellator::new();
        let mut builder = tessellator.builder(&options, &mut result);
        for polygon in polygons.filter(|polygon| polygon.len() > 2) {
            builder.begin(point(polygon[0].x, polygon[0].y));
            for corner in &polygon[1..] {
                builder.line_to(point(corner.x, corner.y));
            }
            builder.close();
        }
        builder.build()
    }));
    if matches!(outcome, Ok(Ok(()))) {
        return result;
    }
    tracing::warn!("a path is too tangled to fill");
    Triangulation::default()
}

/// The rings of edges that have a triangle on one side only: the side that [`Vec2::perp`] turns to.
fn boundary(Triangulation { points, triangles }: &Triangulation) -> Vec<Vec<Vec2>> {
    let at = |index: u32| points[index as usize];
    let area: f64 =
        triangles.iter().map(|&[a, b, c]| f64::from((at(b) - at(a)).perp_dot(at(c) - at(a)))).sum();
    let mut all: Vec<(u32, u32)> = (triangles.iter())
        .flat_map(|&[a, b, c]| if area > 0.0 { [(a, b), (b, c), (c, a)] } else { [(b, a), (c, b), (a, c)] })
        .collect();
    all.sort_unstable();
    let edges: Vec<_> = all.iter().copied().filter(|&(a, b)| all.binary_search(&(b, a)).is_err()).collect();

    let mut used = vec![false; edges.len()];
    let mut rings = Vec::new();
    for start in 0..edges.len() {
        let mut ring = Vec::new();
        let mut edge = Some(start);
        while let Some(index) = edge.filter(|&index| !used[index]) {
            used[index] = true;
            let (from, to) = edges[index];
            ring.push(at(from));
            // Where two parts touch, the sharpest turn inward stays on this one.
            let turn = |next: usize| {
                let (arriving, leaving) = (at(to) - at(from), at(edges[next].1) - at(to));
                arriving.perp_dot(leaving).atan2(arriving.dot(leaving))
            };
            let leaving =
                edges.partition_point(|edge| edge.0 < to)..edges.partition_point(|edge| edge.0 <= to);
            edge = leaving
                .filter(|&next| !used[next] || next == start)
                .max_by(|&a, &b| turn(a).total_cmp(&turn(b)));
        }
        if ring.len() > 2 {
            rings.push(ring);
        }
    }
    rings
}
