//! glTF materials, and their textures.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;
use viewfinder_core::{Color, Image, Result};

use super::document::{Document, extension, known};
use super::images::Images;
use super::json::{EMISSIVE_STRENGTH, TEXTURE_TRANSFORM, UNLIT};
use crate::drawing::mapping::{TextureFilter, TextureWrap};
use crate::drawing::material::{Blending, Material};

/// Where a material refers to textures.
const SLOTS: [&str; 4] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/pbrMetallicRoughness/metallicRoughnessTexture",
    "/normalTexture",
    "/emissiveTexture",
];
/// A texture that cannot be drawn is averaged over this many points a side.
const SAMPLES: u32 = 32;

/// A material, and the texture coordinates that it uses.
#[derive(Clone, Default)]
pub(super) struct LoadedMaterial {
    pub material: Material,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UvTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// How a material reads one of its textures.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mapping {
    uv_set: u32,
    uv_transform: Affine2,
    wrap: [TextureWrap; 2],
    filter: TextureFilter,
}

impl Mapping {
    /// `info` is the JSON with which the material refers to the texture.
    fn of(document: &Document<'_>, texture: Index<json::Texture>, uv_set: u32, info: &Value) -> Result<Self> {
        let UvTransform { offset, rotation, scale, tex_coord } =
            extension(info, TEXTURE_TRANSFORM)?.unwrap_or_default();
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        let uv_transform = Affine2::from_scale_angle_translation(scale, -rotation, offset.into());
        let mut mapping = Self { uv_set: tex_coord.unwrap_or(uv_set), uv_transform, ..Self::default() };
        if let Some(sampler) = document.item(texture)?.sampler {
            let sampler = document.item(sampler)?;
            mapping.wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => TextureWrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => TextureWrap::Mirror,
                _ => TextureWrap::Repeat,
            });
            if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) {
                mapping.filter = TextureFilter::Nearest;
            }
        }
        Ok(mapping)
    }
}

#[derive(Default)]
pub(super) struct Materials {
    loaded: HashMap<usize, LoadedMaterial>,
    /// Decoded when the first material is read.
    images: Option<Images>,
}

impl Materials {
    pub fn get(
        &mut self,
        document: &Document<'_>,
        index: Option<Index<json::Material>>,
    ) -> Result<LoadedMaterial> {
        let Some(index) = index else { return Ok(LoadedMaterial::default()) };
        if !self.loaded.contains_key(&index.value()) {
            let loaded = self.read(document, index)?;
            self.loaded.insert(index.value(), loaded);
        }
        Ok(self.loaded[&index.value()].clone())
    }

    fn read(&mut self, document: &Document<'_>, index: Index<json::Material>) -> Result<LoadedMaterial> {
        let (given, raw) = (document.item(index)?, &document.json["materials"][index.value()]);
        let pbr = &given.pbr_metallic_roughness;
        let (base, normal) = (pbr.base_color_texture.as_ref(), given.normal_texture.as_ref());
        let unlit = extension::<IgnoredAny>(raw, UNLIT)?.is_some();
        document.warn_if(given.occlusion_texture.is_some(), "occlusion maps are left out");
        // Their factors are usually 1, so without the maps all would be glowing metal.
        let surface = self.average(document, pbr.metallic_roughness_texture.as_ref(), Color::to_srgb)?;
        let glow = self.average(document, given.emissive_texture.as_ref(), Color::to_linear)?;
        let strength =
            extension::<EmissiveStrength>(raw, EMISSIVE_STRENGTH)?.and_then(|it| it.emissive_strength);
        let glow = glow.truncate() * if unlit { 0.0 } else { strength.unwrap_or(1.0) };

        let base_map = base.map(|it| {
            Mapping::of(document, it.index, it.tex_coord, &raw["pbrMetallicRoughness"]["baseColorTexture"])
        });
        let normal_map =
            normal.map(|it| Mapping::of(document, it.index, it.tex_coord, &raw["normalTexture"]));
        let (base_map, normal_map) = (base_map.transpose()?, normal_map.transpose()?);
        document.warn_if(
            base_map.zip(normal_map).is_some_and(|(base, normal)| base != normal),
            "normal maps take the sampler and the texture coordinates of the base colour",
        );
        let Mapping { uv_set, uv_transform, wrap: [across, down], filter } =
            base_map.or(normal_map).unwrap_or_default();

        let material = Material {
            color: Color::from_linear(pbr.base_color_factor.0.into()),
            texture: base.map_or(Ok(None), |base| self.image(document, base.index))?,
            normal_map: normal.map_or(Ok(None), |normal| self.image(document, normal.index))?,
            normal_strength: normal.map_or(1.0, |normal| normal.scale),
            emissive: Color::from_linear((Vec3::from(given.emissive_factor.0) * glow).extend(1.0)),
            roughness: (pbr.roughness_factor.0 * surface.y).clamp(0.0, 1.0),
            metallic: (pbr.metallic_factor.0 * surface.z).clamp(0.0, 1.0),
            blending: match known(given.alpha_mode, "an alpha mode")? {
                AlphaMode::Opaque => Blending::Opaque,
                AlphaMode::Mask => {
                    Blending::Cutout(given.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0.max(0.0)))
                }
                AlphaMode::Blend => Blending::SeeThrough,
            },
            unlit,
            double_sided: given.double_sided,
            ..Material::default().wrap_uv(across, down).filter(filter)
        };
        material.check()?;
        Ok(LoadedMaterial { material, uv_set, uv_transform })
    }

    fn average(
        &mut self,
        document: &Document<'_>,
        texture: Option<&json::texture::Info>,
        channels: fn(Color) -> Vec4,
    ) -> Result<Vec4> {
        let Some(image) = texture.map_or(Ok(None), |texture| self.image(document, texture.index))? else {
            return Ok(Vec4::ONE);
        };
        document.warn_if(true, "metal-roughness and emissive maps count as their average");
        let size = image.size();
        let at = |step: u32, side: u32| (2 * step + 1) * side / (2 * SAMPLES);
        let points = (0..SAMPLES * SAMPLES)
            .filter_map(|n| image.pixel(at(n % SAMPLES, size.x), at(n / SAMPLES, size.y)));
        Ok(points.map(channels).sum::<Vec4>() / (SAMPLES * SAMPLES) as f32)
    }

    fn image(&mut self, document: &Document<'_>, texture: Index<json::Texture>) -> Result<Option<Image>> {
        if self.images.is_none() {
            self.images = Some(Images::load(document, &SLOTS)?);
        }
        Ok(self.images.as_ref().and_then(|images| images.of(texture)).cloned())
    }
}
