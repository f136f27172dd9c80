//! An editor's floor of lines.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Result};

use crate::checks::{not_negative, positive};

/// A grid in its node's level plane, out to the horizon. Every tenth line is stronger, and lines that come too close
/// together fade out, so it can be read at any zoom.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Grid3d {
    /// The distance between its finest lines.
    pub spacing: f32,
    /// The colour of its strongest lines.
    pub color: Color,
    /// The colours of the x axis and the z axis, if they stand out.
    pub axes: Option<[Color; 2]>,
    /// The side of the square that it fills, if it ends.
    pub size: Option<f32>,
}

impl Default for Grid3d {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl Grid3d {
    /// Grey lines this far apart.
    pub const fn new(spacing: f32) -> Self {
        Self { spacing, color: Color::rgba(128, 128, 128, 200), axes: None, size: None }
    }

    /// With this colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With a red x axis and a blue z axis.
    pub const fn with_axes(self) -> Self {
        Self { axes: Some([Color::hex(0xE5484D), Color::hex(0x3E83F8)]), ..self }
    }

    /// Filling only a square of this side.
    pub const fn size(self, side: f32) -> Self {
        Self { size: Some(side), ..self }
    }

    pub(crate) fn check(&self) -> Result {
        positive(self.spacing, "a grid's spacing")?;
        not_negative(self.size.unwrap_or(0.0), "a grid's size")
    }
}
