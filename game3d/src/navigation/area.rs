//! Ground that is blocked, or that costs more or less to cross.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::limits::{check_cost, check_length};
use super::surface::check_corners;

const CIRCLE_SIDES: u8 = 16;

/// Blocks the ground under its node, or changes what walking there costs. It moves, turns and scales with the node.
///
/// Unless it is given a shape, it covers the box of a 2D node, or a square metre about a 3D one. Where areas overlap,
/// the dearest counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct NavArea {
    /// `None` blocks.
    pub(super) cost: Option<f32>,
    pub(super) corners: Option<Vec<Vec2>>,
    pub(super) height: Option<f32>,
}

impl NavArea {
    /// Ground that nobody enters, such as water or a building of a 2D game. Agents keep their radius from it.
    pub fn blocked() -> Self {
        Self::default()
    }

    /// Ground where each metre counts as `cost` metres when a path is chosen: 3 for a swamp, say, or 0.5 for a road.
    /// It does not change how fast agents walk.
    pub fn cost(cost: f32) -> Self {
        Self { cost: Some(cost), ..Self::default() }
    }

    /// Covers a rectangle about the node's position. In 3D its sides run along x and z.
    pub fn rect(self, width: f32, depth: f32) -> Self {
        let signs = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        self.polygon(signs.map(|sign| sign * vec2(width, depth) / 2.0))
    }

    /// Covers a circle about the node's position.
    pub fn circle(self, radius: f32) -> Self {
        let sides = f32::from(CIRCLE_SIDES);
        let reach = radius / Vec2::from_angle(PI / sides).x;
        self.polygon((0..CIRCLE_SIDES).map(|side| Vec2::from_angle(f32::from(side) * TAU / sides) * reach))
    }

    /// Covers a polygon, whose corners are relative to the node's position. In 3D they are x and z.
    pub fn polygon(self, corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self { corners: Some(corners.into_iter().collect()), ..self }
    }

    /// Covers only the floors within half of `height` above or below the node, so that a river does not block its
    /// bridge. By default it covers all floors.
    pub fn height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    pub(super) fn check(&self) -> Result {
        self.cost.map_or(Ok(()), check_cost)?;
        self.height.map_or(Ok(()), |height| check_length(height, "an area's height"))?;
        check_corners(self.corners.iter().flatten())
    }
}

/// An area in the world's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct PlacedArea {
    pub corners: Vec<Vec2>,
    pub heights: [f32; 2],
    pub cost: Option<f32>,
}
