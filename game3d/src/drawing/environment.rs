//! Light from a panorama.

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::EnvironmentData;
use viewfinder_core::{HdrImage, Result};

use super::panoramas;
use crate::checks::{not_negative, share};

/// The picture that an [`Environment`] takes its light from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Panorama {
    /// A clear day over plain ground. It has no sun, so that a [`DirectionalLight`](crate::DirectionalLight) can be one.
    #[default]
    Sky,
    /// Three soft lamps in a grey room, which show a model's own colours and its shape.
    Studio,
    /// Light of 1 from every side.
    White,
    /// No light at all.
    None,
    /// An equirectangular picture. Its top row is straight up and its middle column is +x, as in Blender.
    Image(HdrImage),
}

/// Surrounds a stage with a panorama, which lights its surfaces, shows in the glossy ones, and stands behind them.
///
/// Of several, the last in the tree counts. It casts no shadows, and other lights add to it.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// world.spawn(Environment::studio().intensity(1.2).backdrop(false));
/// world.spawn((Mesh::sphere(0.5), Material::new(Color::GOLD).metallic(1.0).roughness(0.2)));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Environment {
    /// Where its light comes from.
    pub panorama: Panorama,
    /// Multiplies its light.
    pub intensity: f32,
    /// Turns it about the y axis, in radians.
    pub rotation: f32,
    /// Whether it is seen behind everything, in place of a [`Sky`](crate::Sky) or the canvas's background.
    pub backdrop: bool,
    /// How blurred it is there, from 0 to 1.
    pub blur: f32,
}

impl Default for Environment {
    /// The built-in sky.
    fn default() -> Self {
        Self::sky()
    }
}

impl Environment {
    const fn of(panorama: Panorama) -> Self {
        Self { panorama, intensity: 1.0, rotation: 0.0, backdrop: true, blur: 0.0 }
    }

    /// The light of an equirectangular picture, such as an `.hdr` file holds.
    pub fn new(image: &HdrImage) -> Self {
        Self::of(Panorama::Image(image.clone()))
    }

    /// A clear day with no sun.
    pub const fn sky() -> Self {
        Self::of(Panorama::Sky)
    }

    /// Soft lamps in a grey room, which is blurred behind what they light.
    pub fn studio() -> Self {
        Self::of(Panorama::Studio).blur(0.7)
    }

    /// Light of 1 from every side.
    pub const fn white() -> Self {
        Self::of(Panorama::White)
    }

    /// No light. Like any other, it turns off the default lighting of a stage that has no lights.
    pub const fn none() -> Self {
        Self::of(Panorama::None)
    }

    /// With its light multiplied by this.
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Turned about the y axis by this many radians.
    pub fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Seen behind everything, or not.
    pub fn backdrop(self, backdrop: bool) -> Self {
        Self { backdrop, ..self }
    }

    /// With its backdrop this blurred, from 0 to 1.
    pub fn blur(self, blur: f32) -> Self {
        Self { blur, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        not_negative(self.intensity, "an environment's intensity")?;
        require_finite(self.rotation.is_finite(), "an environment's rotation")?;
        share(self.blur, "an environment's blur")
    }

    pub(super) fn data(&self) -> Option<EnvironmentData> {
        let image = match &self.panorama {
            Panorama::Sky => &*panoramas::SKY,
            Panorama::Studio => &*panoramas::STUDIO,
            Panorama::White => &*panoramas::WHITE,
            Panorama::None => return None,
            Panorama::Image(image) => image,
        };
        Some(EnvironmentData {
            image: HdrImage::clone(image),
            intensity: self.intensity,
            rotation: self.rotation,
        })
    }
}
