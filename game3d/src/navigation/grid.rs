//! Walkable ground as a grid of squares.

use std::sync::Arc;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::limits::{CELLS, check_cost, check_count, check_length, check_point};
use super::point::NavPoint;
use super::shared::Shared;
use crate::checks::require;

/// A grid of squares, such as a tile map's. Each is a wall, or has a cost of walking.
///
/// Two free squares that touch only at a corner are not joined there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct NavGrid {
    columns: u32,
    pub(super) square: f32,
    #[serde(default)]
    pub(super) origin: Vec2,
    /// Row by row; 0 is a wall.
    costs: Shared<Vec<f32>>,
}

impl NavGrid {
    /// A grid of squares with sides of `square`. `is_free` says, given its column and row, whether one can be walked on.
    pub fn from_fn(
        columns: u32,
        rows: u32,
        square: f32,
        mut is_free: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self> {
        require(columns > 0 && rows > 0, "a navigation grid", "must have a square")?;
        check_count(
            f64::from(columns) * f64::from(rows),
            CELLS,
            "the number of squares of a navigation grid",
        )?;
        let squares = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let costs = squares.map(|(column, row)| f32::from(u8::from(is_free(column, row)))).collect();
        let grid = Self { columns, square, origin: Vec2::ZERO, costs: Shared(Arc::new(costs)) };
        grid.check().map(|()| grid)
    }

    /// Puts the corner of its first square here, and not at the origin.
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { origin: vec2(x, y), ..self }
    }

    /// How many squares a row has.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// How many squares a column has.
    pub fn rows(&self) -> u32 {
        self.costs.0.len() as u32 / self.columns.max(1)
    }

    /// The middle of a square.
    pub fn center(&self, column: u32, row: u32) -> Vec2 {
        self.origin + (vec2(column as f32, row as f32) + 0.5) * self.square
    }

    /// What walking on a square costs. A wall, and what is outside the grid, give `None`.
    pub fn cost(&self, column: u32, row: u32) -> Option<f32> {
        self.index(column, row).map(|index| self.costs.0[index]).filter(|&cost| cost > 0.0)
    }

    /// Sets what walking on a square costs, where 1 is usual. `None` makes it a wall.
    pub fn set_cost(&mut self, column: u32, row: u32, cost: impl Into<Option<f32>>) -> Result {
        let (cost, index) = (cost.into(), self.index(column, row));
        cost.map_or(Ok(()), check_cost)?;
        require(index.is_some(), "a square", "must be inside its navigation grid")?;
        if let Some(index) = index {
            Arc::make_mut(&mut self.costs.0)[index] = cost.unwrap_or(0.0);
        }
        Ok(())
    }

    fn index(&self, column: u32, row: u32) -> Option<usize> {
        let index = row as usize * self.columns as usize + column as usize;
        (column < self.columns && index < self.costs.0.len()).then_some(index)
    }

    pub(super) fn check(&self) -> Result {
        let costs = &self.costs.0;
        let is_whole = !costs.is_empty() && costs.len().is_multiple_of(self.columns as usize);
        require(is_whole, "a navigation grid", "must have whole rows")?;
        check_length(self.square, "the side of a navigation grid's squares")?;
        check_point(self.origin.to_3d(), "the place of a navigation grid")?;
        costs.iter().filter(|&&cost| cost != 0.0).try_for_each(|&cost| check_cost(cost))
    }
}
