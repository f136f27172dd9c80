//! Fills an outline with convex polygons: a constrained Delaunay triangulation, less the edges that it can do without.

use std::cmp::Reverse;

use glam::{IVec2, ivec2};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use viewfinder_core::{Error, Result};

use super::outline::Sides;
use crate::navigation::tile::{Beyond, NONE, Tile, TileEdge, TilePolygon};

/// The two halves of an edge differ in the lowest bit of their indices.
#[derive(Clone, Copy, Default)]
struct HalfEdge {
    start: IVec2,
    next: usize,
    previous: usize,
    /// Of the polygon on its left; 0 if there is none.
    cost: f32,
    /// `None` unless it is of the outline.
    seam: Option<u32>,
}

/// Adds the polygons of the tile's latest layer, whose corner is at `origin`.
pub fn add_polygons(tile: &mut Tile, origin: IVec2, outline: &[([IVec2; 2], Sides)]) -> Result {
    let mut halves = triangulate(outline)?;
    merge(&mut halves);
    let (mut places, mut order) = (vec![NONE; halves.len()], Vec::new());
    let (offset, layer) = (tile.edges.len() as u32, tile.layers.len() as u32 - 1);
    for first in (0..halves.len()).filter(|&first| halves[first].cost > 0.0) {
        let (start, mut half) = (offset + order.len() as u32, first);
        if places[first] != NONE {
            continue;
        }
        while places[half] == NONE {
            places[half] = offset + order.len() as u32;
            order.push(half);
            half = halves[half].next;
        }
        let edges = start..offset + order.len() as u32;
        tile.polygons.push(TilePolygon { edges, layer, cost: halves[first].cost });
    }
    tile.edges.extend(order.into_iter().map(|half| {
        let beyond = match (places[half ^ 1], halves[half].seam) {
            (NONE, Some(NONE) | None) => Beyond::Wall,
            (NONE, Some(seam)) => Beyond::Seam(seam),
            (twin, _) => Beyond::Edge(twin),
        };
        TileEdge { start: origin + halves[half].start, beyond }
    }));
    Ok(())
}

fn triangulate(outline: &[([IVec2; 2], Sides)]) -> Result<Vec<HalfEdge>> {
    // Point by point, since spade's bulk loading goes through a hash set, and could differ from run to run.
    let mut triangles = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut vertices = Vec::with_capacity(outline.len());
    for (ends, _) in outline {
        let [from, to] = ends.map(|end| triangles.insert(Point2::new(end.x.into(), end.y.into())));
        vertices.push([from.map_err(Error::other)?, to.map_err(Error::other)?]);
    }
    vertices.iter().for_each(|&[from, to]| _ = triangles.try_add_constraint(from, to));
    let mut halves = vec![HalfEdge::default(); triangles.num_directed_edges()];
    for edge in triangles.directed_edges() {
        let (start, half) = (edge.from().position(), &mut halves[edge.index()]);
        half.start = ivec2(start.x as i32, start.y as i32);
        (half.next, half.previous) = (edge.next().index(), edge.prev().index());
    }
    let mut open = Vec::new();
    for (&[from, to], (_, sides)) in vertices.iter().zip(outline) {
        let edge = triangles.get_edge_from_neighbors(from, to);
        let half =
            edge.ok_or_else(|| Error::other("the outline of a navigation tile crosses itself"))?.index();
        (halves[half].seam, halves[half ^ 1].seam) = (Some(sides.seam), Some(sides.seam));
        open.extend([(half, sides.left), (half ^ 1, sides.right)]);
    }
    while let Some((half, cost)) = open.pop() {
        if cost > 0.0 && std::mem::replace(&mut halves[half].cost, cost) == 0.0 {
            open.push((halves[half].next, cost));
            open.extend(halves[half].seam.is_none().then_some((half ^ 1, cost)));
        }
    }
    Ok(halves)
}

/// Hertel and Mehlhorn's method, with the longest edges first.
fn merge(halves: &mut [HalfEdge]) {
    let is_inner = |&half: &usize| halves[half].cost > 0.0 && halves[half].seam.is_none();
    let mut inner: Vec<usize> = (0..halves.len()).step_by(2).filter(is_inner).collect();
    inner.sort_by_key(|&half| Reverse(halves[half].start.distance_squared(halves[half ^ 1].start)));
    for edge in inner {
        let joints = [edge, edge ^ 1].map(|half| (halves[half].previous, halves[half ^ 1].next));
        let stays_convex = |(before, after): (usize, usize)| {
            let corner = halves[after].start;
            (corner - halves[before].start).perp_dot(halves[after ^ 1].start - corner) >= 0
        };
        if joints.into_iter().all(stays_convex) {
            for (before, after) in joints {
                (halves[before].next, halves[after].previous) = (after, before);
            }
            (halves[edge].cost, halves[edge ^ 1].cost) = (0.0, 0.0);
        }
    }
}
