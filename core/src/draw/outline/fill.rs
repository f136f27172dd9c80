//! Filled outlines.
//!
//! A first triangulation resolves crossings and the fill rule, and so gives the true boundary. That is drawn in by
//! half a pixel and filled again, and a fringe that fades over a pixel goes round it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use lyon::math::point;
use lyon::tessellation::{
    FillGeometryBuilder, FillOptions, FillRule, FillTessellator, FillVertex, GeometryBuilder,
    GeometryBuilderError, VertexId,
};

use super::Triangles;
use super::flatten::{Contour, MAX_POINTS};

pub(super) fn fill(contours: &[Contour], even_odd: bool, out: &mut Triangles) {
    let rule = if even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
    let whole = triangulate(contours.iter().map(|contour| &contour.points[..]), rule);
    let mut insides = Vec::new();
    for ring in boundary(&whole) {
        let (first, count) = (out.vertices.len() as u32, ring.len());
        let mut inside = Vec::with_capacity(count);
        for (index, &corner) in ring.iter().enumerate() {
            let before = (corner - ring[(index + count - 1) % count]).normalize_or_zero().perp();
            let after = (ring[(index + 1) % count] - corner).normalize_or_zero().perp();
            let middle = (before + after) * 0.5;
            // Half a pixel from both edges, but at a sharp point no more than a pixel from the corner.
            let inward = middle * 0.5 / middle.length_squared().max(0.25);
            inside.push(corner + inward);
            out.vertices.extend([(corner + inward, 1.0), (corner - inward, 0.0)]);
            let (this, next) = (first + 2 * index as u32, first + 2 * ((index + 1) % count) as u32);
            out.bridge([this, this + 1], [next, next + 1]);
        }
        insides.push(inside);
    }
    let inside = triangulate(insides.iter().map(Vec::as_slice), FillRule::NonZero);
    let first = out.vertices.len() as u32;
    out.vertices.extend(inside.points.iter().map(|&point| (point, 1.0)));
    out.indices.extend(inside.triangles.iter().flatten().map(|index| first + index));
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
