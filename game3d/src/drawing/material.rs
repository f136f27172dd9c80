//! What a 3D node looks like: its surface.

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::{MaterialData, Sampler, SamplerFilter, SamplerWrap, SurfaceBlend};
use viewfinder_core::{Color, Image, Result};

use crate::checks::{not_negative, share};

/// How a surface combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blending {
    /// See-through if the material's colour is, and otherwise opaque: a colour that fades out just works.
    #[default]
    ByColor,
    /// Alpha is ignored.
    Opaque,
    /// Solid where alpha is at least this, and absent elsewhere, for shadows and the pointer too: leaves and fences.
    /// From afar it covers the same share of the picture as from close by.
    Cutout(f32),
    /// Blended by alpha, from the farthest mesh to the nearest. Its shadow is as faint as it is.
    SeeThrough,
    /// Added to what is behind it, like a glow. It casts no shadow.
    Additive,
}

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

/// How a node's [`Mesh`](crate::Mesh) is drawn. A mesh with none is plain white.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let tile = Image::from_fn(2, 2, |x, y| if x == y { Color::WHITE } else { Color::GRAY })?;
/// let floor = Material::textured(&tile).tiled(50.0, 50.0).roughness(0.9);
/// let glass = Material::new(Color::CYAN.with_alpha(0.3)).double_sided();
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Material {
    /// Multiplies the texture and the vertex colours.
    pub color: Color,
    /// Its picture.
    pub texture: Option<Image>,
    /// Bumps, in tangent space with green up, as in glTF. The mesh needs no tangents.
    pub normal_map: Option<Image>,
    /// Scales the bumps.
    pub normal_strength: f32,
    /// Light that it gives off, though it lights nothing else.
    pub emissive: Color,
    /// From 0, polished, to 1, matt.
    pub roughness: f32,
    /// From 0 to 1.
    pub metallic: f32,
    /// How often its textures repeat across the mesh.
    pub uv_scale: Vec2,
    /// Shifts its textures, in whole tiles.
    pub uv_offset: Vec2,
    /// What its textures show beyond their edges.
    pub wrap: TextureWrap,
    /// What they show above and below, if that is not `wrap`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrap_v: Option<TextureWrap>,
    /// How its textures are read.
    pub filter: TextureFilter,
    /// How it combines with what is behind it.
    pub blending: Blending,
    /// Whether it shows its colours as they are, whatever the lights.
    pub unlit: bool,
    /// Whether back faces are drawn and picked. Those of a see-through mesh are drawn first.
    pub double_sided: bool,
    /// Whether it casts shadows, where a light has them.
    pub casts_shadows: bool,
    /// Whether shadows fall on it.
    pub receives_shadows: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Material {
    /// A lit, fairly matt surface of one colour.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            texture: None,
            normal_map: None,
            normal_strength: 1.0,
            emissive: Color::BLACK,
            roughness: 0.6,
            metallic: 0.0,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            wrap: TextureWrap::Repeat,
            wrap_v: None,
            filter: TextureFilter::Mipmapped,
            blending: Blending::ByColor,
            unlit: false,
            double_sided: false,
            casts_shadows: true,
            receives_shadows: true,
        }
    }

    /// A white surface with this picture.
    pub fn textured(image: &Image) -> Self {
        Self::default().texture(image)
    }

    /// With this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With this picture.
    pub fn texture(self, image: &Image) -> Self {
        Self { texture: Some(image.clone()), ..self }
    }

    /// With these bumps.
    pub fn normal_map(self, image: &Image) -> Self {
        Self { normal_map: Some(image.clone()), ..self }
    }

    /// Giving off this light.
    pub fn emissive(self, emissive: Color) -> Self {
        Self { emissive, ..self }
    }

    /// With this roughness, from 0 to 1.
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// This metallic, from 0 to 1.
    pub fn metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// With its textures repeated this often across and down.
    pub fn tiled(self, across: f32, down: f32) -> Self {
        Self { uv_scale: Vec2::new(across, down), ..self }
    }

    /// With this beyond its textures' edges.
    pub fn wrap(self, wrap: TextureWrap) -> Self {
        self.wrap_uv(wrap, wrap)
    }

    /// With one thing to the left and right of its textures, and another above and below.
    pub fn wrap_uv(self, across: TextureWrap, down: TextureWrap) -> Self {
        Self { wrap: across, wrap_v: (down != across).then_some(down), ..self }
    }

    /// With its textures read this way.
    pub fn filter(self, filter: TextureFilter) -> Self {
        Self { filter, ..self }
    }

    /// Blended by the alpha of its colour, texture and vertices.
    pub fn see_through(self) -> Self {
        Self { blending: Blending::SeeThrough, ..self }
    }

    /// Added to what is behind it.
    pub fn additive(self) -> Self {
        Self { blending: Blending::Additive, ..self }
    }

    /// Absent where its alpha is under `threshold`.
    pub fn cutout(self, threshold: f32) -> Self {
        Self { blending: Blending::Cutout(threshold), ..self }
    }

    /// Unaffected by lights.
    pub fn unlit(self) -> Self {
        Self { unlit: true, ..self }
    }

    /// With its back faces drawn too.
    pub fn double_sided(self) -> Self {
        Self { double_sided: true, ..self }
    }

    /// Casting shadows, or not.
    pub fn casts_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    /// With shadows falling on it, or not.
    pub fn receives_shadows(self, receives_shadows: bool) -> Self {
        Self { receives_shadows, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        share(self.roughness, "a material's roughness")?;
        share(self.metallic, "how metallic a material is")?;
        if let Blending::Cutout(threshold) = self.blending {
            not_negative(threshold, "a cutout's threshold")?;
        }
        require_finite(self.normal_strength.is_finite(), "a normal map's strength")?;
        require_finite(self.uv_scale.is_finite() && self.uv_offset.is_finite(), "a material's tiling")
    }

    /// All but its colour and its textures.
    pub(crate) fn surface(&self) -> MaterialData {
        let filter = match self.filter {
            TextureFilter::Mipmapped => SamplerFilter::Mipmapped,
            TextureFilter::Linear => SamplerFilter::Linear,
            TextureFilter::Nearest => SamplerFilter::Nearest,
        };
        let wrap = [self.wrap, self.wrap_v.unwrap_or(self.wrap)].map(|wrap| match wrap {
            TextureWrap::Repeat => SamplerWrap::Repeat,
            TextureWrap::Mirror => SamplerWrap::Mirror,
            TextureWrap::Clamp => SamplerWrap::Clamp,
        });
        let blend = match self.blending {
            Blending::ByColor if self.color.is_opaque() => SurfaceBlend::Opaque,
            Blending::ByColor | Blending::SeeThrough => SurfaceBlend::SeeThrough,
            Blending::Opaque => SurfaceBlend::Opaque,
            Blending::Cutout(threshold) if threshold <= 0.0 => SurfaceBlend::Opaque,
            Blending::Cutout(threshold) => SurfaceBlend::Mask(threshold),
            Blending::Additive => SurfaceBlend::Additive,
        };
        let Self { normal_strength, uv_scale, uv_offset, roughness, metallic, unlit, double_sided, .. } =
            *self;
        MaterialData {
            color: Vec4::ONE,
            emissive: self.emissive.to_linear().truncate(),
            sampler: Sampler { filter, wrap },
            normal_strength,
            uv_scale,
            uv_offset,
            roughness,
            metallic,
            unlit,
            double_sided,
            blend,
            ..MaterialData::default()
        }
    }
}
