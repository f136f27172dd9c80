//! Lights that reach everywhere, the sky and fog. Each acts on its whole stage while its node is shown. It acts for every eye, unless it
//! or an ancestor was given a mask.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Color, Result};

use crate::checks::{not_negative, positive, require};

/// Light from far away, like the sun's. A view takes up to four.
///
/// A stage with no light of any kind, apart from those in its models, is lit by a neutral default, so that a first mesh can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct DirectionalLight {
    /// The way the light travels, turned by its node's rotation.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// At 1, a matt surface that faces white light shows its own colour.
    pub intensity: f32,
    /// How far from the eye there are shadows; with 0 there are none. Only one light of a view casts them.
    pub shadow_distance: f32,
    /// The width of each of its shadow maps, from 16 to 4,096 texels.
    pub shadow_resolution: u32,
}

impl Default for DirectionalLight {
    fn default() -> Self {
        Self::new(Vec3::new(-0.4, -1.0, -0.6))
    }
}

impl DirectionalLight {
    /// White light that travels this way, with no shadows.
    pub const fn new(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, intensity: 1.0, shadow_distance: 0.0, shadow_resolution: 2048 }
    }

    /// With this colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With this intensity.
    pub const fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// With shadows up to this far from the eye. The nearer, the sharper they are.
    pub const fn shadows(self, shadow_distance: f32) -> Self {
        Self { shadow_distance, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        require_finite(self.direction.is_finite(), "a light's direction")?;
        require(self.direction.try_normalize().is_some(), "a light's direction", "must not be zero")?;
        not_negative(self.intensity, "a light's intensity")?;
        not_negative(self.shadow_distance, "a shadow distance")?;
        require(
            (16..=4096).contains(&self.shadow_resolution),
            "a shadow resolution",
            "must be from 16 to 4,096",
        )
    }
}

/// Light from all around. Several add up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct AmbientLight {
    /// Its colour.
    pub color: Color,
    /// Its colour on surfaces that face down, if that is another. Walls get a blend.
    pub below: Option<Color>,
    /// At 1, white light shows a surface's own colour.
    pub intensity: f32,
}

impl Default for AmbientLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 0.3)
    }
}

impl AmbientLight {
    /// The same light from every side.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self { color, below: None, intensity }
    }

    /// With another colour from below, as the ground would reflect it.
    pub const fn below(self, color: Color) -> Self {
        Self { below: Some(color), ..self }
    }

    pub(crate) fn check(&self) -> Result {
        not_negative(self.intensity, "a light's intensity")
    }
}

/// A gradient behind everything, which glossy surfaces mirror. Of several, the last in the tree counts; with none, the canvas's background shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Sky {
    /// Straight up.
    pub zenith: Color,
    /// Level.
    pub horizon: Color,
    /// Straight down.
    pub nadir: Color,
}

impl Default for Sky {
    /// A clear day.
    fn default() -> Self {
        Self::new(Color::hex(0x3F7FD6), Color::hex(0xCFE3F5), Color::hex(0x7F93A8))
    }
}

impl Sky {
    /// A sky from its colours, from the top down.
    pub const fn new(zenith: Color, horizon: Color, nadir: Color) -> Self {
        Self { zenith, horizon, nadir }
    }
}

/// Fades what is far from the eye. Of several, the last in the tree counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Fog {
    /// What things fade to; the sky's horizon colour hides where the world ends.
    pub color: Color,
    /// The distance at which it begins.
    pub start: f32,
    /// The distance at which nothing else is left.
    pub end: f32,
}

impl Fog {
    /// Fog between two distances.
    pub const fn new(color: Color, start: f32, end: f32) -> Self {
        Self { color, start, end }
    }

    pub(crate) fn check(&self) -> Result {
        not_negative(self.start, "where fog starts")?;
        positive(self.end, "where fog ends")?;
        require(self.end > self.start, "fog", "must end beyond where it starts")
    }
}
