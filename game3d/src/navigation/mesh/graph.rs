//! The polygons of all tiles, joined.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles, vec3};

use crate::navigation::tile::{NONE, Tile};

/// How far inside its polygon a point on an edge is put.
pub const INSET: f64 = 1e-3;

/// A point strictly inside a polygon, so that no test of a side has to break a tie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub polygon: u32,
    pub point: DVec2,
}

/// Its polygon is on its left. It ends where the polygon's next edge starts.
#[derive(Clone, Copy)]
pub struct Edge {
    pub start: DVec2,
    pub twin: u32,
    pub neighbor: u32,
    /// The corner at its start, if paths can turn there.
    pub corner: u32,
    /// Whether a polygon of the same cost lies beyond.
    pub is_open: bool,
    /// Whether the only way out of what lies beyond is back through this edge.
    pub leads_to_dead_end: bool,
}

#[derive(Clone)]
pub struct Polygon {
    pub edges: Range<u32>,
    pub gates: Range<u32>,
    pub cost: f64,
    /// Polygons of one island can be walked between without a link.
    pub island: u32,
    /// In a dead end, the neighbour on the way out.
    pub way_out: u32,
    pub tile: u32,
    pub layer: u32,
    pub bounds: [DVec2; 2],
}

impl Polygon {
    #[inline]
    pub fn next(&self, edge: u32) -> u32 {
        if edge + 1 == self.edges.end { self.edges.start } else { edge + 1 }
    }

    #[inline]
    pub fn previous(&self, edge: u32) -> u32 {
        if edge == self.edges.start { self.edges.end - 1 } else { edge - 1 }
    }
}

/// A vertex round which more than half a turn is walkable at one cost. A shortest path turns nowhere else.
#[derive(Clone, Copy)]
pub struct Corner {
    pub point: DVec2,
    /// The directions of the two walls. What is walkable runs anticlockwise from the first to the second.
    pub walls: [DVec2; 2],
    /// The first wall, and its polygon.
    pub edge: u32,
    pub polygon: u32,
}

/// A way into other ground than an open edge leads to: over a border between costs, or along a link.
#[derive(Clone, Copy)]
pub struct Gate {
    pub from: Place,
    pub to: Place,
    pub cost: f64,
    /// Of a link, the height of its arc.
    pub arc: Option<f32>,
}

pub struct PlacedTile {
    pub tile: Arc<Tile>,
    pub polygons: Range<u32>,
}

#[derive(Default)]
pub struct Graph {
    /// The corner of cell (0, 0), and the side of a cell, in the world.
    pub origin: DVec2,
    pub cell: f64,
    /// Of the agents, in the world's units.
    pub radius: f32,
    pub height: f32,
    pub step_height: f32,
    pub is_flat: bool,
    pub tiles: Vec<PlacedTile>,
    /// An index into `tiles` for each tile of a rectangle, row by row.
    pub tile_grid: Vec<u32>,
    pub first_tile: IVec2,
    pub tile_counts: IVec2,
    pub polygons: Vec<Polygon>,
    pub edges: Vec<Edge>,
    pub corners: Vec<Corner>,
    pub gates: Vec<Gate>,
    /// The islands that links lead from and to, sorted.
    pub island_links: Vec<(u32, u32)>,
    pub least_cost: f64,
    pub has_costs: bool,
    /// The same for two meshes only if they are the same; never 0.
    pub fingerprint: u64,
}

impl Graph {
    #[inline]
    pub fn polygon(&self, index: u32) -> &Polygon {
        &self.polygons[index as usize]
    }

    #[inline]
    pub fn edge(&self, index: u32) -> &Edge {
        &self.edges[index as usize]
    }

    #[inline]
    pub fn edges_of(&self, polygon: u32) -> &[Edge] {
        let edges = &self.polygon(polygon).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    #[inline]
    pub fn to_cells(&self, point: Vec3) -> DVec2 {
        (point.xz().as_dvec2() - self.origin) / self.cell
    }

    #[inline]
    pub fn height_at(&self, place: Place) -> f32 {
        let polygon = self.polygon(place.polygon);
        self.tiles[polygon.tile as usize].tile.layers[polygon.layer as usize].at(place.point)
    }

    #[inline]
    pub fn to_world(&self, place: Place) -> Vec3 {
        let ground = (self.origin + place.point * self.cell).as_vec2();
        vec3(ground.x, self.height_at(place), ground.y)
    }

    /// The polygons round a corner, anticlockwise from its first wall, each with its edge that starts there.
    pub fn fan(&self, polygon: u32, edge: u32) -> impl Iterator<Item = (u32, u32)> {
        std::iter::successors(Some((polygon, edge)), |&(polygon, edge)| {
            let before = self.edge(self.polygon(polygon).previous(edge));
            before.is_open.then_some((before.neighbor, before.twin))
        })
    }

    #[inline]
    pub fn contains(&self, polygon: u32, point: DVec2) -> bool {
        let edges = self.edges_of(polygon);
        let DVec2 { x: mut from_x, y: mut from_y } = edges[edges.len() - 1].start;
        for &Edge { start: DVec2 { x, y }, .. } in edges {
            if (x - from_x) * (point.y - from_y) - (y - from_y) * (point.x - from_x) <= 1e-9 {
                return false;
            }
            (from_x, from_y) = (x, y);
        }
        true
    }

    /// The place in a polygon that is nearest to a point.
    #[inline]
    pub fn place_in(&self, polygon: u32, point: DVec2) -> Place {
        Place {
            polygon,
            point: if self.contains(polygon, point) { point } else { self.pull_in(polygon, point) },
        }
    }

    fn pull_in(&self, polygon: u32, point: DVec2) -> DVec2 {
        let edges = self.edges_of(polygon);
        let (mut from, mut sum, mut best) =
            (edges[edges.len() - 1].start, DVec2::ZERO, (f64::INFINITY, point));
        for &Edge { start: to, .. } in edges {
            let along = to - from;
            let nearest = from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            if nearest.distance_squared(point) < best.0 {
                best = (nearest.distance_squared(point), nearest);
            }
            (from, sum) = (to, sum + to);
        }
        best.1 + (sum / edges.len() as f64 - best.1).clamp_length_max(INSET)
    }

    /// The islands that can be reached from one, sorted.
    pub fn islands_from(&self, island: u32) -> Vec<u32> {
        let (mut found, mut open) = (std::collections::BTreeSet::from([island]), vec![island]);
        while let Some(island) = open.pop() {
            let links = &self.island_links[self.island_links.partition_point(|link| link.0 < island)..];
            let targets = links.iter().take_while(|link| link.0 == island).map(|link| link.1);
            open.extend(targets.filter(|&target| found.insert(target)));
        }
        found.into_iter().collect()
    }
}

impl Edge {
    pub fn wall(start: DVec2) -> Self {
        Self { start, twin: NONE, neighbor: NONE, corner: NONE, is_open: false, leads_to_dead_end: false }
    }
}
