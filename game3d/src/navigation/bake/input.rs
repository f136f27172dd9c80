//! What reaches into one tile.

use std::hash::Hasher;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use viewfinder_core::StateHasher;

use super::window::Window;
use crate::collision::Bounds3d;
use crate::navigation::area::PlacedArea;
use crate::navigation::surface::{NavSurface, Source};

/// The static geometry of a level.
pub trait Solids: Sync {
    fn bounds(&self) -> Option<Bounds3d>;

    /// Visits the triangles that may reach into a box. Those of a convex solid all come, in a run, with its number.
    fn triangles(&self, bounds: Bounds3d, visit: &mut dyn FnMut(Option<u64>, [Vec3; 3]));
}

/// A polygon in cells.
pub struct Region {
    pub corners: Vec<DVec2>,
    pub bounds: [DVec2; 2],
    pub heights: [f32; 2],
    pub cost: Option<f32>,
    pub fingerprint: u64,
}

impl Region {
    pub fn new(surface: &NavSurface, corners: &[Vec2], heights: [f32; 2], cost: Option<f32>) -> Self {
        let mut hasher = StateHasher::default();
        hasher.add_floats(corners.iter().flat_map(Vec2::to_array).chain(heights).chain(cost));
        let (origin, cell) = (surface.origin(), surface.cell());
        let corners: Vec<_> = corners.iter().map(|corner| (corner.as_dvec2() - origin) / cell).collect();
        let grow = |[min, max]: [DVec2; 2], &corner: &DVec2| [min.min(corner), max.max(corner)];
        let bounds = corners.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], grow);
        Self { corners, bounds, heights, cost, fingerprint: hasher.finish() }
    }

    pub fn of_area(surface: &NavSurface, area: &PlacedArea) -> Self {
        Self::new(surface, &area.corners, area.heights, area.cost)
    }
}

/// All that a mesh is baked from.
pub struct Level<'a> {
    pub surface: &'a NavSurface,
    pub solids: &'a dyn Solids,
    pub grounds: Vec<Region>,
    pub areas: Vec<Region>,
    /// In cells.
    pub radius: f64,
}

pub struct TileInput<'a> {
    pub window: Window,
    pub triangles: Vec<(Option<u64>, [Vec3; 3])>,
    /// Of a grid, the cost of each cell, or 0.
    pub costs: Vec<f32>,
    pub grounds: Vec<&'a Region>,
    pub areas: Vec<&'a Region>,
}

impl<'a> Level<'a> {
    pub fn new(surface: &'a NavSurface, areas: &[PlacedArea], solids: &'a dyn Solids) -> Self {
        let polygons = if let Source::Polygons(polygons) = &surface.source { &polygons.0[..] } else { &[] };
        Self {
            surface,
            solids,
            grounds: polygons.iter().map(|corners| Region::new(surface, corners, [0.0; 2], None)).collect(),
            areas: areas.iter().map(|area| Region::of_area(surface, area)).collect(),
            radius: (f64::from(surface.radius) / surface.cell() - 1e-4).max(0.0),
        }
    }

    /// Enough that two tiles agree on the cells at both sides of their border.
    pub fn margin(&self) -> i32 {
        self.radius.ceil() as i32 + 2
    }

    pub fn to_cells(&self, bounds: Bounds3d) -> [DVec2; 2] {
        [bounds.min, bounds.max].map(|at| (at.xz().as_dvec2() - self.surface.origin()) / self.surface.cell())
    }

    /// The bounds, in cells, of all that could be walkable.
    pub fn bounds(&self) -> Option<[DVec2; 2]> {
        let [mut min, mut max] = match &self.surface.source {
            Source::Colliders => self.to_cells(self.solids.bounds()?),
            Source::Grid(grid) => {
                let squares = DVec2::new(grid.columns().into(), grid.rows().into());
                [DVec2::ZERO, squares * f64::from(self.surface.cells_per_square(grid))]
            }
            Source::Polygons(_) => {
                let all = self.grounds.iter().map(|ground| ground.bounds);
                all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?
            }
        };
        if let Some([a, b]) = self.surface.bounds {
            let [low, high] = self.to_cells(Bounds3d::from_corners(a, b));
            (min, max) = (min.max(low), max.min(high));
        }
        min.cmplt(max).all().then_some([min, max])
    }

    pub fn gather(&self, tile: IVec2) -> TileInput<'_> {
        let window = Window::new(tile, self.margin());
        let [min, max] = window.bounds();
        let is_near = |region: &&Region| (region.bounds[0].cmple(max) & region.bounds[1].cmpge(min)).all();
        let (mut triangles, mut costs) = (Vec::new(), Vec::new());
        match &self.surface.source {
            Source::Colliders => {
                let [min, max] = [min, max].map(|at| (at * self.surface.cell()).as_vec2());
                let bounds = Bounds3d { min: vec3(min.x, -1e7, min.y), max: vec3(max.x, 1e7, max.y) };
                self.solids.triangles(bounds, &mut |solid, corners| triangles.push((solid, corners)));
            }
            Source::Grid(grid) => {
                let cells = self.surface.cells_per_square(grid);
                let square = |cell: i32| cell.div_euclid(cells) as u32;
                for y in window.min.y..window.min.y + window.side {
                    let row = window.min.x..window.min.x + window.side;
                    costs.extend(row.map(|x| grid.cost(square(x), square(y)).unwrap_or(0.0)));
                }
            }
            Source::Polygons(_) => {}
        }
        let grounds = self.grounds.iter().filter(is_near).collect();
        TileInput { window, triangles, costs, grounds, areas: self.areas.iter().filter(is_near).collect() }
    }
}

impl TileInput<'_> {
    /// A hash that the order of the parts does not change, as it does not change the tile.
    pub fn fingerprint(&self) -> u64 {
        let hash = |tag: u8, floats: &mut dyn Iterator<Item = f32>| {
            let mut hasher = StateHasher::default();
            hasher.add(tag);
            hasher.add_floats(floats);
            hasher.finish()
        };
        let triangles = self.triangles.iter().map(|(solid, corners)| {
            hash(solid.is_some().into(), &mut corners.iter().flat_map(Vec3::to_array))
        });
        let regions = self.grounds.iter().chain(&self.areas).map(|region| region.fingerprint);
        triangles.chain(regions).fold(hash(2, &mut self.costs.iter().copied()), u64::wrapping_add)
    }
}
