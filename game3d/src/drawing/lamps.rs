//! Lights that have a place. A view takes the 1,024 nearest that reach into it, and a pixel pays only for those near it.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6, FRAC_PI_8};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Color, Result};

use crate::checks::{not_negative, positive, require};

/// Light from its node's position, in every direction. A view can have hundreds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct PointLight {
    /// Its colour.
    pub color: Color,
    /// Its strength, which falls off as 1 / (radius² + distance²).
    pub intensity: f32,
    /// The distance at which it has faded to nothing.
    pub range: f32,
    /// Keeps the light finite close to the lamp; 1 at first. With a small one it falls off as real light does.
    pub radius: f32,
    /// Whether it casts shadows, if it is among the nearest that do.
    pub shadows: bool,
}

impl Default for PointLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 5.0)
    }
}

impl PointLight {
    /// A lamp that reaches 10 metres, with no shadows.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self { color, intensity, range: 10.0, radius: 1.0, shadows: false }
    }

    /// Reaching this far.
    pub const fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// With this radius.
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Casting shadows.
    pub const fn shadows(self) -> Self {
        Self { shadows: true, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        check_lamp(self.intensity, self.range, self.radius)
    }
}

/// Light from its node's position, in a cone.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let torch = SpotLight::new(Color::WHITE, 30.0).range(15.0).cone(0.2, 0.4).shadows();
/// world.spawn(torch).at_xyz(2.0, 4.0, 2.0).looking_at(Vec3::ZERO);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct SpotLight {
    /// Its colour.
    pub color: Color,
    /// Its strength, which falls off as 1 / (radius² + distance²).
    pub intensity: f32,
    /// The distance at which it has faded to nothing.
    pub range: f32,
    /// Keeps the light finite close to the lamp; 1 at first. With a small one it falls off as real light does.
    pub radius: f32,
    /// Whether it casts shadows, if it is among the nearest that do.
    pub shadows: bool,
    /// The way it shines, turned by its node's rotation; −z at first.
    pub direction: Vec3,
    /// The angle from its axis up to which it has its full strength.
    pub inner_angle: f32,
    /// The angle from its axis at which it has faded to nothing, up to a right angle.
    pub outer_angle: f32,
}

impl Default for SpotLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 20.0)
    }
}

impl SpotLight {
    /// A lamp that reaches 10 metres and 30° from its axis, with no shadows.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self {
            color,
            intensity,
            range: 10.0,
            radius: 1.0,
            shadows: false,
            direction: Vec3::NEG_Z,
            inner_angle: FRAC_PI_8,
            outer_angle: FRAC_PI_6,
        }
    }

    /// Reaching this far.
    pub const fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// With this radius.
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Casting shadows.
    pub const fn shadows(self) -> Self {
        Self { shadows: true, ..self }
    }

    /// Shining this way, before its node's rotation.
    pub const fn direction(self, direction: Vec3) -> Self {
        Self { direction, ..self }
    }

    /// Fading between these angles from its axis.
    pub const fn cone(self, inner_angle: f32, outer_angle: f32) -> Self {
        Self { inner_angle, outer_angle, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        check_lamp(self.intensity, self.range, self.radius)?;
        require_finite(self.direction.is_finite(), "a light's direction")?;
        require(self.direction.try_normalize().is_some(), "a light's direction", "must not be zero")?;
        positive(self.outer_angle, "a spot light's outer angle")?;
        // Files round the right angle, some of them upwards.
        require(
            self.outer_angle <= FRAC_PI_2 + 1e-3,
            "a spot light's outer angle",
            "must be at most a right angle",
        )?;
        not_negative(self.inner_angle, "a spot light's inner angle")?;
        require(
            self.inner_angle <= self.outer_angle,
            "a spot light's inner angle",
            "must not exceed its outer one",
        )
    }
}

fn check_lamp(intensity: f32, range: f32, radius: f32) -> Result {
    not_negative(intensity, "a light's intensity")?;
    positive(range, "a light's range")?;
    not_negative(radius, "a light's radius")
}
