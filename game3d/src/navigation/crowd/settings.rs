//! How an agent is described.

use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use crate::checks::{not_negative, require};
use crate::navigation::limits::check_length;

/// Makes a node walk where it is told to, over its stage's [`NavSurface`](crate::NavSurface) and round other agents.
///
/// It works on 2D and 3D nodes, in their own units. It needs no collider. If its node has a moving body, such as a
/// character, it steers that body; otherwise it moves the node itself. [`Navigation`](crate::Navigation) gives it orders.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct NavAgent {
    /// The room that it takes among other agents. It walks on the smallest surface that is made for at least this
    /// radius, or else on the largest.
    pub radius: f32,
    /// How fast it walks, as seen from above.
    pub speed: f32,
    /// How much its velocity can change in a second. By default it reaches its speed in an eighth of a second.
    pub acceleration: Option<f32>,
    /// About how many radians a second it turns to face the way it walks: with −z in 3D, and with +x in 2D. By
    /// default a 3D node turns at 10, and a 2D node does not turn.
    pub turn_speed: Option<f32>,
    /// How far above the ground its 3D node's origin is kept. The default is 0. A body finds its own height.
    pub elevation: f32,
}

impl NavAgent {
    /// An agent of this radius that walks at this speed.
    pub const fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed, acceleration: None, turn_speed: None, elevation: 0.0 }
    }

    /// Sets how much its velocity can change in a second.
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Sets how fast it turns; 0 leaves the node's rotation to you.
    pub const fn with_turn_speed(self, turn_speed: f32) -> Self {
        Self { turn_speed: Some(turn_speed), ..self }
    }

    /// Keeps its node's origin this far above the ground, as a mesh that is centred on the origin needs.
    pub const fn with_elevation(self, elevation: f32) -> Self {
        Self { elevation, ..self }
    }

    pub(super) fn most_acceleration(&self) -> f32 {
        // One whose speed was set to 0 must still be able to brake.
        self.acceleration.unwrap_or(if self.speed > 0.0 { 8.0 * self.speed } else { 1e9 })
    }

    pub(in crate::navigation) fn check(&self) -> Result {
        check_length(self.radius, "an agent's radius")?;
        not_negative(self.speed, "an agent's speed")?;
        require(self.speed <= 1e6, "an agent's speed", "must be at most 1,000,000")?;
        self.acceleration.map_or(Ok(()), |it| check_length(it, "an agent's acceleration"))?;
        not_negative(self.turn_speed.unwrap_or(0.0), "an agent's turn speed")?;
        require(self.elevation.abs() <= 1e6, "an agent's elevation", "must be finite, and at most 1,000,000")
    }
}

impl Default for NavAgent {
    fn default() -> Self {
        Self::new(0.4, 3.5)
    }
}
