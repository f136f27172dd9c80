//! Jumps between two places of a mesh.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::limits::check_point;
use super::point::NavPoint;
use crate::checks::{not_negative, require};

/// A way between two points that is not walked: a jump over a gap, a drop from a ledge, or a ladder.
///
/// The points are relative to the node's position, and turn and scale with it. Each must be on the mesh, or about an
/// agent's radius from it; while one is not, the link is not used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct NavLink {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    pub(super) one_way: bool,
    pub(super) extra_cost: f32,
    pub(super) arc: f32,
}

impl NavLink {
    /// A straight link that is taken in both directions.
    pub fn new<P: NavPoint>(from: P, to: P) -> Self {
        Self { from: from.to_3d(), to: to.to_3d(), ..Self::default() }
    }

    /// Has it taken only from its first point to its second.
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// Makes it count as this many metres more than its length when a path is chosen.
    pub fn extra_cost(self, extra_cost: f32) -> Self {
        Self { extra_cost, ..self }
    }

    /// Has 3D agents cross it in an arc that rises this far above the straight line.
    pub fn arc(self, height: f32) -> Self {
        Self { arc: height, ..self }
    }

    pub(super) fn check(&self) -> Result {
        check_point(self.from, "a link's end")?;
        check_point(self.to, "a link's end")?;
        for (value, what) in [(self.extra_cost, "a link's extra cost"), (self.arc, "a link's arc")] {
            not_negative(value, what)?;
            require(value <= 1e6, what, "must be at most 1,000,000")?;
        }
        Ok(())
    }
}
