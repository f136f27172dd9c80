//! The limits of navigation, and the checks of its numbers.

use glam::Vec3;
use viewfinder_core::{Error, Result};

use crate::checks::{positive, require};

/// Of one mesh, seen from above.
pub const CELLS: usize = 1 << 26;
/// The cells that an agent's radius may span.
pub const RADIUS_CELLS: usize = 32;
/// The pieces into which cells cut the triangles of one tile.
pub const SPANS: usize = 1 << 23;
/// Of one area, or of all the polygons of a surface.
pub const CORNERS: usize = 100_000;
/// How far from the origin a cell may be, so that `f32` can still tell it from the next.
pub const CELL_COORDINATE: usize = 1 << 20;

pub fn check_count(count: f64, limit: usize, what: &'static str) -> Result {
    if count <= limit as f64 { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

pub fn check_cost(cost: f32) -> Result {
    require((0.01..=1000.0).contains(&cost), "a cost of walking", "must be from 0.01 to 1,000")
}

pub fn check_length(length: f32, what: &'static str) -> Result {
    positive(length, what)?;
    require((1e-3..=1e6).contains(&length), what, "must be from 0.001 to 1,000,000")
}

pub fn check_point(point: Vec3, what: &'static str) -> Result {
    if !point.is_finite() {
        return Err(Error::NonFinite { what });
    }
    require(point.abs().max_element() <= 1e9, what, "must be within 1,000,000,000 of the origin")
}
