//! What a 3D node looks like: its surface.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::{MaterialFactors, MaterialKind, SurfaceBlend, TextureAlpha};
use viewfinder_core::{Color, Image, MaterialMap, Result};

use super::bin_key::MapUse;
use super::mapping::{Mapping, TextureFilter, TextureWrap};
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

/// How a node's [`Mesh`](crate::Mesh) is drawn: glTF's metal-roughness material. A mesh with none is plain white.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let tile = Image::from_fn(2, 2, |x, y| if x == y { Color::WHITE } else { Color::GRAY })?;
/// let floor = Material::textured(&tile).tiled(50.0, 50.0).roughness(0.9);
/// let glass = Material::new(Color::CYAN.with_alpha(0.3)).double_sided();
/// let paint = Material::new(Color::RED).metallic(0.6).roughness(0.4).clearcoat(1.0, 0.05);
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
    /// Multiplies that light. Above 1 it is brighter than white, and glows if the eye has bloom.
    pub emissive_strength: f32,
    /// Multiplies that light too.
    pub emissive_map: Option<Image>,
    /// From 0, polished, to 1, matt.
    pub roughness: f32,
    /// From 0 to 1.
    pub metallic: f32,
    /// Its green multiplies the roughness, and its blue how metallic the surface is.
    pub metal_rough_map: Option<Image>,
    /// Its red says how much of the light from all around reaches the surface.
    pub occlusion_map: Option<Image>,
    /// How much that map counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// How much of a clear, glossy coat lies over it, from 0 to 1.
    pub clearcoat: f32,
    /// The coat's roughness, from 0 to 1.
    pub clearcoat_roughness: f32,
    /// Its red multiplies the amount of coat.
    pub clearcoat_map: Option<Image>,
    /// Its green multiplies the coat's roughness.
    pub clearcoat_roughness_map: Option<Image>,
    /// Bumps of the coat, which is otherwise smooth.
    pub clearcoat_normal_map: Option<Image>,
    /// Scales those bumps.
    pub clearcoat_normal_strength: f32,
    /// How single maps lie on the mesh. The others read the first texture coordinates, with `wrap` and `filter`.
    pub mappings: BTreeMap<MaterialMap, Mapping>,
    /// How often its textures repeat across the mesh.
    pub uv_scale: Vec2,
    /// Shifts its textures, in whole tiles.
    pub uv_offset: Vec2,
    /// What its textures show beyond their edges.
    pub wrap: TextureWrap,
    /// What they show above and below, if that is not `wrap`.
    #[serde(skip_serializing_if = "viewfinder_core::internal::files::is_unset")]
    pub wrap_v: Option<TextureWrap>,
    /// How its textures are read.
    pub filter: TextureFilter,
    /// How it combines with what is behind it.
    pub blending: Blending,
    /// Whether it shows its colours as they are, whatever the lights, the exposure and the tone map.
    pub unlit: bool,
    /// Whether back faces are drawn and picked. Those of a see-through mesh are drawn first.
    pub double_sided: bool,
    /// Whether it casts shadows, where a light has them.
    pub casts_shadows: bool,
    /// Whether shadows fall on it.
    pub receives_shadows: bool,
}

/// Ties each kind of map to its field.
macro_rules! maps {
    ($($map:ident: $field:ident),*) => {
        impl Material {
            /// The image of one of its maps.
            pub fn image(&self, map: MaterialMap) -> Option<&Image> {
                match map {
                    $(MaterialMap::$map => self.$field.as_ref(),)*
                    _ => None,
                }
            }

            /// With this image as one of its maps.
            pub fn map(mut self, map: MaterialMap, image: &Image) -> Self {
                match map {
                    $(MaterialMap::$map => self.$field = Some(image.clone()),)*
                    _ => {}
                }
                self
            }
        }
    };
}

maps! {
    Color: texture,
    Normal: normal_map,
    MetalRough: metal_rough_map,
    Occlusion: occlusion_map,
    Emissive: emissive_map,
    Clearcoat: clearcoat_map,
    ClearcoatRoughness: clearcoat_roughness_map,
    ClearcoatNormal: clearcoat_normal_map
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
            emissive_strength: 1.0,
            emissive_map: None,
            roughness: 0.6,
            metallic: 0.0,
            metal_rough_map: None,
            occlusion_map: None,
            occlusion_strength: 1.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_map: None,
            clearcoat_roughness_map: None,
            clearcoat_normal_map: None,
            clearcoat_normal_strength: 1.0,
            mappings: BTreeMap::new(),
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

    /// With that light multiplied by this.
    pub fn emissive_strength(self, emissive_strength: f32) -> Self {
        Self { emissive_strength, ..self }
    }

    /// With this roughness, from 0 to 1.
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// This metallic, from 0 to 1.
    pub fn metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Under this much of a clear coat of this roughness, each from 0 to 1.
    pub fn clearcoat(self, amount: f32, roughness: f32) -> Self {
        Self { clearcoat: amount, clearcoat_roughness: roughness, ..self }
    }

    /// With one of its maps laid on the mesh in a way of its own.
    pub fn mapping(mut self, map: MaterialMap, mapping: Mapping) -> Self {
        self.mappings.insert(map, mapping);
        self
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
        not_negative(self.emissive_strength, "a material's emissive strength")?;
        share(self.occlusion_strength, "an occlusion map's strength")?;
        share(self.clearcoat, "the amount of a clear coat")?;
        share(self.clearcoat_roughness, "a clear coat's roughness")?;
        let are_finite = self.normal_strength.is_finite() && self.clearcoat_normal_strength.is_finite();
        require_finite(are_finite, "a normal map's strength")?;
        self.mappings.values().try_for_each(Mapping::check)?;
        require_finite(self.uv_scale.is_finite() && self.uv_offset.is_finite(), "a material's tiling")
    }

    pub(super) fn kind(&self) -> MaterialKind {
        let blend = match self.blending {
            Blending::ByColor if self.color.is_opaque() => SurfaceBlend::Opaque,
            Blending::ByColor | Blending::SeeThrough => SurfaceBlend::SeeThrough,
            Blending::Opaque => SurfaceBlend::Opaque,
            Blending::Cutout(threshold) if threshold <= 0.0 => SurfaceBlend::Opaque,
            Blending::Cutout(_) => SurfaceBlend::Mask,
            Blending::Additive => SurfaceBlend::Additive,
        };
        let Self { unlit, double_sided, receives_shadows, .. } = *self;
        MaterialKind { blend, unlit, double_sided, is_coated: self.clearcoat > 0.0, receives_shadows }
    }

    pub(super) fn factors(&self) -> MaterialFactors {
        MaterialFactors {
            emissive: (self.emissive.to_linear().truncate() * self.emissive_strength).into(),
            cutoff: if let Blending::Cutout(threshold) = self.blending { threshold } else { 0.0 },
            roughness: self.roughness,
            metallic: self.metallic,
            normal_strength: self.normal_strength,
            occlusion_strength: self.occlusion_strength,
            clearcoat: self.clearcoat,
            clearcoat_roughness: self.clearcoat_roughness,
            clearcoat_normal_strength: self.clearcoat_normal_strength,
        }
    }

    /// The maps that it has, in order, with their alpha ignored. A worn canvas takes the place of its picture.
    pub(super) fn maps(&self, wears_canvas: bool) -> Vec<MapUse> {
        let plain = Mapping::new().wrap_uv(self.wrap, self.wrap_v.unwrap_or(self.wrap)).filter(self.filter);
        let maps = MaterialMap::ALL.iter().filter_map(|&map| {
            let (image, alpha, mapping) = match map {
                MaterialMap::Color if wears_canvas => {
                    (None, TextureAlpha::KEPT, plain.wrap_uv(TextureWrap::Clamp, TextureWrap::Clamp))
                }
                _ => (
                    Some(self.image(map)?.clone()),
                    TextureAlpha::Ignored,
                    *self.mappings.get(&map).unwrap_or(&plain),
                ),
            };
            let tiling = Affine2::from_translation(self.uv_offset) * Affine2::from_scale(self.uv_scale);
            let transform = Some(tiling * mapping.transform()).filter(Affine2::is_finite)?;
            Some(MapUse {
                map,
                image,
                alpha,
                sampler: mapping.sampler(),
                transform,
                reads_second_set: mapping.uv_set == 1,
            })
        });
        maps.collect()
    }
}
