//! glTF materials, and how they read their textures.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;
use viewfinder_core::{Color, MaterialMap, Result};

use super::document::{Document, extension, invalid, known};
use super::images::Images;
use super::json::{CLEARCOAT, EMISSIVE_STRENGTH, TEXTURE_TRANSFORM, UNLIT};
use crate::drawing::mapping::{Mapping, TextureFilter, TextureWrap};
use crate::drawing::material::{Blending, Material};

/// Each map, and a JSON pointer to where a material refers to its texture.
const MAPS: [(MaterialMap, &str); 8] = [
    (MaterialMap::Color, "/pbrMetallicRoughness/baseColorTexture"),
    (MaterialMap::Normal, "/normalTexture"),
    (MaterialMap::MetalRough, "/pbrMetallicRoughness/metallicRoughnessTexture"),
    (MaterialMap::Emissive, "/emissiveTexture"),
    (MaterialMap::Occlusion, "/occlusionTexture"),
    (MaterialMap::Clearcoat, "/extensions/KHR_materials_clearcoat/clearcoatTexture"),
    (MaterialMap::ClearcoatRoughness, "/extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture"),
    (MaterialMap::ClearcoatNormal, "/extensions/KHR_materials_clearcoat/clearcoatNormalTexture"),
];

#[derive(Clone)]
pub(super) struct LoadedMaterial {
    pub material: Material,
    pub name: String,
    /// The file's sets of texture coordinates that become a mesh's first and second.
    pub uv_sets: [u32; 2],
}

impl LoadedMaterial {
    /// Which of a mesh's two sets its tangents follow, if it needs any.
    pub fn tangent_set(&self) -> Option<u8> {
        let Self { material, .. } = self;
        let mut bumps = [MaterialMap::Normal, MaterialMap::ClearcoatNormal].into_iter();
        let map = bumps.find(|&map| material.image(map).is_some() && !material.unlit)?;
        Some(material.mappings.get(&map).map_or(0, |mapping| mapping.uv_set))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Clearcoat {
    clearcoat_factor: f32,
    clearcoat_roughness_factor: f32,
    clearcoat_normal_texture: Option<NormalScale>,
}

#[derive(Deserialize)]
struct NormalScale {
    scale: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureInfo {
    index: Index<json::Texture>,
    #[serde(default)]
    tex_coord: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UvTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// The texture that a material refers to with this JSON, the file's set of coordinates for it, and how it is read.
fn read_map(document: &Document<'_>, raw: &Value) -> Result<(Index<json::Texture>, u32, Mapping)> {
    let info =
        TextureInfo::deserialize(raw).map_err(|why| invalid(format_args!("a material's texture: {why}")))?;
    let UvTransform { offset, rotation, scale, tex_coord } =
        extension(raw, TEXTURE_TRANSFORM)?.unwrap_or_default();
    let scale = scale.map_or(Vec2::ONE, Vec2::from);
    let mut mapping = Mapping { scale, rotation, offset: offset.into(), ..Mapping::default() };
    if let Some(sampler) = document.item(info.index)?.sampler {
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
    Ok((info.index, tex_coord.unwrap_or(info.tex_coord), mapping))
}

/// All of a material but its maps.
fn read_factors(given: &json::Material, raw: &Value) -> Result<Material> {
    let (pbr, share) = (&given.pbr_metallic_roughness, |value: f32| value.clamp(0.0, 1.0));
    let unlit = extension::<IgnoredAny>(raw, UNLIT)?.is_some();
    let strength = extension::<EmissiveStrength>(raw, EMISSIVE_STRENGTH)?.and_then(|it| it.emissive_strength);
    let coat: Clearcoat = extension(raw, CLEARCOAT)?.unwrap_or_default();
    let glow = if unlit { Vec3::ZERO } else { given.emissive_factor.0.into() };
    // Older exporters put the strength in the factor, which a colour cannot hold.
    let excess = glow.max_element().max(1.0);
    Ok(Material {
        color: Color::from_linear(pbr.base_color_factor.0.into()),
        metallic: share(pbr.metallic_factor.0),
        roughness: share(pbr.roughness_factor.0),
        normal_strength: given.normal_texture.as_ref().map_or(1.0, |normal| normal.scale),
        occlusion_strength: given.occlusion_texture.as_ref().map_or(1.0, |it| share(it.strength.0)),
        emissive: Color::from_linear((glow / excess).extend(1.0)),
        emissive_strength: strength.unwrap_or(1.0) * excess,
        clearcoat: share(coat.clearcoat_factor),
        clearcoat_roughness: share(coat.clearcoat_roughness_factor),
        clearcoat_normal_strength: coat.clearcoat_normal_texture.and_then(|it| it.scale).unwrap_or(1.0),
        blending: match known(given.alpha_mode, "an alpha mode")? {
            AlphaMode::Opaque => Blending::Opaque,
            AlphaMode::Mask => Blending::Cutout(given.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0.max(0.0))),
            AlphaMode::Blend => Blending::SeeThrough,
        },
        unlit,
        double_sided: given.double_sided,
        ..Material::default()
    })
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
        let Some(index) = index else {
            let material = Material::default().metallic(1.0).roughness(1.0);
            return Ok(LoadedMaterial { material, name: String::new(), uv_sets: [0, 1] });
        };
        if !self.loaded.contains_key(&index.value()) {
            let loaded = self.read(document, index)?;
            self.loaded.insert(index.value(), loaded);
        }
        Ok(self.loaded[&index.value()].clone())
    }

    fn read(&mut self, document: &Document<'_>, index: Index<json::Material>) -> Result<LoadedMaterial> {
        let (given, raw) = (document.item(index)?, &document.json["materials"][index.value()]);
        let images = match &mut self.images {
            Some(images) => images,
            none => none.insert(Images::load(document, &MAPS.map(|(_, slot)| slot))?),
        };
        let mut maps = Vec::new();
        for (map, info) in MAPS.into_iter().filter_map(|(map, slot)| Some((map, raw.pointer(slot)?))) {
            let (texture, uv_set, mapping) = read_map(document, info)?;
            maps.extend(images.of(texture).map(|image| (map, image, uv_set, mapping)));
        }
        // A mesh has two sets, so the first two that are used are kept, in the file's order.
        let mut used = BTreeSet::new();
        for uv_set in maps.iter().map(|it| it.2).chain([0, 1]) {
            if used.len() < 2 {
                used.insert(uv_set);
            }
        }
        let uv_sets = [used.first(), used.last()].map(|set| set.copied().unwrap_or_default());

        let mut material = read_factors(given, raw)?;
        // The first map's sampler is the material's own, so that its `wrap` and `filter` mean what they usually do.
        let usual = maps.first().map_or(Mapping::default(), |it| Mapping {
            wrap: it.3.wrap,
            filter: it.3.filter,
            ..Mapping::default()
        });
        material = material.wrap_uv(usual.wrap[0], usual.wrap[1]).filter(usual.filter);
        for (map, image, uv_set, mapping) in maps {
            let Some(slot) = uv_sets.iter().position(|&kept| kept == uv_set) else {
                document.warn("maps that need a third set of texture coordinates are left out".into());
                continue;
            };
            let mapping = Mapping { uv_set: slot as u8, ..mapping };
            material = material.map(map, image);
            if mapping != usual {
                material = material.mapping(map, mapping);
            }
        }
        material.check()?;
        Ok(LoadedMaterial { material, name: given.name.clone().unwrap_or_default(), uv_sets })
    }
}
