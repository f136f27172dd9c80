//! How a material's pictures lie on a mesh.

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::{Sampler, SamplerFilter, SamplerWrap};

use crate::checks::require;

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureWrap {
    /// It tiles.
    #[default]
    Repeat,
    /// It tiles, with every other tile flipped.
    Mirror,
    /// Its edge goes on.
    Clamp,
}

/// How a texture is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureFilter {
    /// Blended, and from smaller copies in the distance, so that it does not shimmer.
    #[default]
    Mipmapped,
    /// Blended, always at full size.
    Linear,
    /// As hard squares.
    Nearest,
}

/// How one of a [`Material`](crate::Material)'s maps lies on a mesh, where that differs from the others.
///
/// The mesh's texture coordinates are scaled, turned and then shifted, as by glTF's `KHR_texture_transform`. The
/// material's own tiling comes after that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Mapping {
    /// Which of the mesh's texture coordinates it reads: 0 or 1.
    pub uv_set: u8,
    /// How often the map repeats across them.
    pub scale: Vec2,
    /// Turns the map clockwise about its top left corner, in radians.
    pub rotation: f32,
    /// Shifts it, in whole tiles.
    pub offset: Vec2,
    /// What it shows to its left and right, and above and below.
    pub wrap: [TextureWrap; 2],
    /// How it is read.
    pub filter: TextureFilter,
}

impl Default for Mapping {
    fn default() -> Self {
        Self::new()
    }
}

impl Mapping {
    /// The first set of coordinates as they are, repeating and mipmapped.
    pub const fn new() -> Self {
        let (wrap, filter) = ([TextureWrap::Repeat; 2], TextureFilter::Mipmapped);
        Self { uv_set: 0, scale: Vec2::ONE, rotation: 0.0, offset: Vec2::ZERO, wrap, filter }
    }

    /// Reading this set of coordinates: 0 or 1.
    pub const fn uv_set(self, uv_set: u8) -> Self {
        Self { uv_set, ..self }
    }

    /// Repeated this often across and down.
    pub const fn tiled(self, across: f32, down: f32) -> Self {
        Self { scale: Vec2::new(across, down), ..self }
    }

    /// Turned by this many radians.
    pub const fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Shifted by this many tiles.
    pub const fn shifted(self, across: f32, down: f32) -> Self {
        Self { offset: Vec2::new(across, down), ..self }
    }

    /// With one thing to the left and right of the map, and another above and below.
    pub const fn wrap_uv(self, across: TextureWrap, down: TextureWrap) -> Self {
        Self { wrap: [across, down], ..self }
    }

    /// Read this way.
    pub const fn filter(self, filter: TextureFilter) -> Self {
        Self { filter, ..self }
    }

    pub(super) fn check(&self) -> Result {
        require(self.uv_set <= 1, "a map's set of texture coordinates", "must be 0 or 1")?;
        let is_finite = self.scale.is_finite() && self.rotation.is_finite() && self.offset.is_finite();
        require_finite(is_finite, "a map's transform")
    }

    pub(super) fn transform(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }

    pub(super) fn sampler(&self) -> Sampler {
        let filter = match self.filter {
            TextureFilter::Mipmapped => SamplerFilter::Mipmapped,
            TextureFilter::Linear => SamplerFilter::Linear,
            TextureFilter::Nearest => SamplerFilter::Nearest,
        };
        let wrap = self.wrap.map(|wrap| match wrap {
            TextureWrap::Repeat => SamplerWrap::Repeat,
            TextureWrap::Mirror => SamplerWrap::Mirror,
            TextureWrap::Clamp => SamplerWrap::Clamp,
        });
        Sampler { filter, wrap }
    }
}
