//! What a walkable mesh is made from, and for whom.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::grid::NavGrid;
use super::limits::{CELLS, CORNERS, RADIUS_CELLS, check_count, check_length, check_point};
use super::point::NavPoint;
use super::shared::Shared;
use crate::checks::{not_negative, require};
use crate::collision::Bounds3d;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Source {
    Colliders,
    Grid(NavGrid),
    Polygons(Shared<Vec<Vec<Vec2>>>),
}

/// Gives its stage a walkable mesh, and keeps it up to date. The mesh holds the places where an agent's centre can be.
///
/// It is in the world's coordinates, wherever its node is. For agents of very different sizes, give the stage a surface
/// for each size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct NavSurface {
    pub(super) source: Source,
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) slope_limit: f32,
    pub(super) step_height: f32,
    cell_size: Option<f32>,
    pub(super) layers: u32,
    pub(super) bounds: Option<[Vec3; 2]>,
}

impl NavSurface {
    /// The ground that the stage's static colliders make, with bridges and floors over each other.
    pub const fn colliders() -> Self {
        Self {
            source: Source::Colliders,
            radius: 0.4,
            height: 1.8,
            slope_limit: FRAC_PI_4,
            step_height: 0.25,
            cell_size: None,
            layers: u32::MAX,
            bounds: None,
        }
    }

    /// The free squares of a grid, for agents of this radius. With a radius of 0 the mesh is exactly those squares.
    pub fn grid(grid: NavGrid, radius: f32) -> Self {
        Self { source: Source::Grid(grid), radius, ..Self::colliders() }
    }

    /// The flat ground inside any of these polygons, for agents of this radius. They may be concave, and may overlap.
    /// A [blocked area](super::NavArea::blocked) cuts a hole.
    pub fn polygons<P: IntoIterator<Item = Vec2>>(
        polygons: impl IntoIterator<Item = P>,
        radius: f32,
    ) -> Self {
        let polygons = polygons.into_iter().map(|corners| corners.into_iter().collect()).collect();
        Self { source: Source::Polygons(Shared(Arc::new(polygons))), radius, ..Self::colliders() }
    }

    /// Sets how far the mesh keeps from walls and drops. For colliders the default is 0.4 m.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the room that an agent needs above the ground. The default is 1.8 m.
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets the steepest slope that is walkable, in radians up to 1.5. The default is 45°.
    pub fn slope_limit(self, slope_limit: f32) -> Self {
        Self { slope_limit, ..self }
    }

    /// Sets the highest step that an agent walks up or down. The default is 0.25 m.
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Sets how finely the ground is sampled. The default is half the radius. Smaller cells find tighter gaps, and
    /// take longer to bake.
    pub fn cell_size(self, cell_size: f32) -> Self {
        Self { cell_size: Some(cell_size), ..self }
    }

    /// Takes only the colliders on these layers.
    pub fn layers(self, mask: u32) -> Self {
        Self { layers: mask, ..self }
    }

    /// Takes only the ground inside this box, for a level whose colliders reach far beyond where anyone walks.
    pub fn within(self, bounds: Bounds3d) -> Self {
        Self { bounds: Some([bounds.min, bounds.max]), ..self }
    }

    /// Its grid, if it was made from one. The mesh takes up what you change.
    pub fn grid_mut(&mut self) -> Option<&mut NavGrid> {
        if let Source::Grid(grid) = &mut self.source { Some(grid) } else { None }
    }

    pub(super) fn is_flat(&self) -> bool {
        !matches!(self.source, Source::Colliders)
    }

    /// The corner of cell (0, 0).
    pub(super) fn origin(&self) -> DVec2 {
        if let Source::Grid(grid) = &self.source { grid.origin.as_dvec2() } else { DVec2::ZERO }
    }

    pub(super) fn cell(&self) -> f64 {
        match &self.source {
            Source::Grid(grid) => f64::from(grid.square) / f64::from(self.cells_per_square(grid)),
            _ => f64::from(self.cell_size.unwrap_or(self.radius / 2.0)),
        }
    }

    /// Cells divide a square evenly, and finely enough that an agent which fits between two walls finds room there.
    pub(super) fn cells_per_square(&self, grid: &NavGrid) -> i32 {
        let least = |cell: f32| (grid.square / cell - 1e-3).ceil().clamp(1.0, 4096.0) as i32;
        if self.cell_size.is_some() || self.radius == 0.0 {
            return self.cell_size.map_or(1, least);
        }
        let (least, share) = (least(self.radius / 2.0).min(8), self.radius / grid.square);
        let gap = (2.0 * share).floor() + 1.0;
        let leaves_room = |&cells: &i32| 2.0 * (share * cells as f32 - 1e-4).ceil() < gap * cells as f32;
        let is_allowed = |&cells: &i32| {
            f64::from(grid.columns()) * f64::from(grid.rows()) * f64::from(cells * cells) <= CELLS as f64
                && share * cells as f32 <= RADIUS_CELLS as f32
        };
        (least..=33).take_while(is_allowed).find(leaves_room).unwrap_or(least)
    }

    pub(super) fn check(&self) -> Result {
        match &self.source {
            Source::Grid(grid) => grid.check()?,
            Source::Polygons(polygons) => check_corners(polygons.0.iter().flatten())?,
            Source::Colliders => {}
        }
        if self.radius != 0.0 || !matches!(self.source, Source::Grid(_)) {
            check_length(self.radius, "a navigation surface's radius")?;
        }
        check_length(self.height, "a navigation surface's height")?;
        not_negative(self.step_height, "a step height")?;
        require(self.step_height < self.height, "a step height", "must be less than the agent's height")?;
        require((0.0..=1.5).contains(&self.slope_limit), "a slope limit", "must be from 0 to 1.5 radians")?;
        self.cell_size.map_or(Ok(()), |size| check_length(size, "a cell size"))?;
        self.bounds.iter().flatten().try_for_each(|&corner| check_point(corner, "a surface's bounds"))?;
        let cells = f64::from(self.radius) / self.cell() - 1e-4;
        check_count(cells, RADIUS_CELLS, "the number of cells in a navigation surface's radius")
    }
}

impl Default for NavSurface {
    fn default() -> Self {
        Self::colliders()
    }
}

pub(super) fn check_corners<'a>(mut corners: impl Iterator<Item = &'a Vec2> + Clone) -> Result {
    check_count(corners.clone().count() as f64, CORNERS, "the number of corners of navigation polygons")?;
    corners.try_for_each(|corner| check_point(corner.to_3d(), "a polygon's corner"))
}
