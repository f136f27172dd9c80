//! One square piece of a walkable mesh, as baking leaves it.

use std::hash::Hasher;

use glam::{DVec2, IVec2};
use viewfinder_core::StateHasher;

/// The cells along a tile's side.
pub const TILE: i32 = 64;
/// In place of an index.
pub const NONE: u32 = u32::MAX;

/// What lies beyond an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Beyond {
    Wall,
    /// This edge of the same tile.
    Edge(u32),
    /// Another layer or tile, whose edge on the same line has the same key. Such an edge runs along an axis.
    Seam(u32),
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct TileEdge {
    /// In cells.
    pub start: IVec2,
    pub beyond: Beyond,
}

/// A convex polygon that lies to the left of its edges.
#[derive(Clone, Debug)]
pub struct TilePolygon {
    pub edges: std::ops::Range<u32>,
    pub layer: u32,
    pub cost: f32,
}

/// The ground's heights at the corners of a layer's cells.
#[derive(Clone, Debug)]
pub struct Heights {
    pub min: IVec2,
    pub size: IVec2,
    /// Row by row, or a single one for a level layer.
    pub values: Vec<f32>,
}

impl Heights {
    pub fn at(&self, point: DVec2) -> f32 {
        if let [level] = self.values[..] {
            return level;
        }
        let local = (point - self.min.as_dvec2()).as_vec2();
        let cell = local.as_ivec2().clamp(IVec2::ZERO, self.size - 2);
        let (share, index) = (local - cell.as_vec2(), (cell.y * self.size.x + cell.x) as usize);
        let row = |at: usize| self.values[at] + (self.values[at + 1] - self.values[at]) * share.x;
        let (near, far) = (row(index), row(index + self.size.x as usize));
        near + (far - near) * share.y
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub layers: Vec<Heights>,
    pub polygons: Vec<TilePolygon>,
    pub edges: Vec<TileEdge>,
    /// A hash of all the rest.
    pub fingerprint: u64,
}

impl Tile {
    pub fn with_fingerprint(self) -> Self {
        let mut hasher = StateHasher::default();
        for edge in &self.edges {
            hasher.add((edge.start.x, edge.start.y, edge.beyond == Beyond::Wall));
        }
        hasher.add_floats(self.polygons.iter().map(|polygon| polygon.cost));
        hasher.add_floats(self.layers.iter().flat_map(|layer| &layer.values).copied());
        Self { fingerprint: hasher.finish(), ..self }
    }
}
