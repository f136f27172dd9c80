//! Lines round the silhouettes of meshes.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Result};

use crate::checks::require;

/// Draws a line round the silhouette of its node's mesh and of all meshes under it, to show that they are selected.
///
/// The line is as wide from afar as from close by, and shows through whatever is in front. Nodes with the same colour
/// and width share one line where they overlap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Outline3d {
    /// Its colour.
    pub color: Color,
    /// Its width in the canvas's units, up to 8.
    pub width: f32,
}

impl Default for Outline3d {
    fn default() -> Self {
        Self::new(Color::ORANGE)
    }
}

impl Outline3d {
    /// A line of this colour, 2 pixels wide.
    pub const fn new(color: Color) -> Self {
        Self { color, width: 2.0 }
    }

    /// This wide.
    pub const fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        require((0.0..=8.0).contains(&self.width), "an outline's width", "must be from 0 to 8")
    }
}
