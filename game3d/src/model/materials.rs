//! glTF materials, and their textures.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use viewfinder_core::{Color, Error, Image, Result};

use super::document::{Document, invalid, known};
use crate::drawing::material::{Blending, Material, TextureFilter, TextureWrap};

/// The pixels of all of a model's images.
const PIXELS: u64 = 1 << 28;
/// A texture that cannot be drawn is averaged over this many points a side.
const SAMPLES: u32 = 32;

/// A material, and the texture coordinates that it uses.
#[derive(Clone, Default)]
pub(super) struct LoadedMaterial {
    pub material: Material,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

#[derive(Default)]
pub(super) struct Materials {
    loaded: HashMap<usize, LoadedMaterial>,
    images: HashMap<usize, Image>,
    pixels: u64,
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
        let (given, extras) = (document.item(index)?, document.material_extras.get(index.value()));
        let (pbr, normal) = (&given.pbr_metallic_roughness, given.normal_texture.as_ref());
        let base = pbr.base_color_texture.as_ref();
        // Their factors are usually 1, so without the maps all would be glowing metal.
        let surface = self.average(document, pbr.metallic_roughness_texture.as_ref(), Color::to_srgb)?;
        let glow = self.average(document, given.emissive_texture.as_ref(), Color::to_linear)?;
        let mut material = Material {
            color: Color::from_linear(pbr.base_color_factor.0.into()),
            texture: base.map(|base| self.image(document, base.index)).transpose()?,
            normal_map: normal.map(|normal| self.image(document, normal.index)).transpose()?,
            normal_strength: normal.map_or(1.0, |normal| normal.scale),
            emissive: Color::from_linear((Vec3::from(given.emissive_factor.0) * glow.truncate()).extend(1.0)),
            roughness: (pbr.roughness_factor.0 * surface.y).clamp(0.0, 1.0),
            metallic: (pbr.metallic_factor.0 * surface.z).clamp(0.0, 1.0),
            blending: match known(given.alpha_mode, "an alpha mode")? {
                AlphaMode::Opaque => Blending::Opaque,
                AlphaMode::Mask => {
                    Blending::Cutout(given.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0.max(0.0)))
                }
                AlphaMode::Blend => Blending::SeeThrough,
            },
            unlit: extras.is_some_and(|extras| extras.is_unlit()),
            double_sided: given.double_sided,
            ..Material::default()
        };
        let main =
            base.map(|base| (base.index, base.tex_coord)).or(normal.map(|it| (it.index, it.tex_coord)));
        if let Some(sampler) =
            main.map(|(texture, _)| document.item(texture)).transpose()?.and_then(|it| it.sampler)
        {
            let sampler = document.item(sampler)?;
            // A material wraps both ways alike, and clamping would smear what should repeat.
            material.wrap = match [sampler.wrap_s, sampler.wrap_t] {
                [Checked::Valid(WrappingMode::ClampToEdge), Checked::Valid(WrappingMode::ClampToEdge)] => {
                    TextureWrap::Clamp
                }
                both if both.contains(&Checked::Valid(WrappingMode::MirroredRepeat)) => TextureWrap::Mirror,
                _ => TextureWrap::Repeat,
            };
            if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) {
                material.filter = TextureFilter::Nearest;
            }
        }
        material.check()?;
        let moved = extras.and_then(|extras| extras.uv_transform());
        let uv_transform = moved.map_or(Affine2::IDENTITY, |moved| {
            let (scale, offset) =
                (moved.scale.map_or(Vec2::ONE, Vec2::from), moved.offset.unwrap_or_default());
            Affine2::from_scale_angle_translation(scale, -moved.rotation.unwrap_or(0.0), offset.into())
        });
        let uv_set = moved.and_then(|moved| moved.tex_coord).or(main.map(|(_, set)| set)).unwrap_or(0);
        Ok(LoadedMaterial { material, uv_set, uv_transform })
    }

    fn average(
        &mut self,
        document: &Document<'_>,
        texture: Option<&json::texture::Info>,
        channels: fn(Color) -> Vec4,
    ) -> Result<Vec4> {
        let Some(texture) = texture else { return Ok(Vec4::ONE) };
        let image = self.image(document, texture.index)?;
        let size = image.size();
        let at = |step: u32, side: u32| (2 * step + 1) * side / (2 * SAMPLES);
        let points = (0..SAMPLES * SAMPLES)
            .filter_map(|n| image.pixel(at(n % SAMPLES, size.x), at(n / SAMPLES, size.y)));
        Ok(points.map(channels).sum::<Vec4>() / (SAMPLES * SAMPLES) as f32)
    }

    fn image(&mut self, document: &Document<'_>, texture: Index<json::Texture>) -> Result<Image> {
        let index = document.item(texture)?.source;
        if let Some(image) = self.images.get(&index.value()) {
            return Ok(image.clone());
        }
        let given = document.item(index)?;
        let image = match (&given.uri, given.buffer_view) {
            (Some(uri), _) => Image::from_encoded(&document.fetch(uri)?),
            (None, Some(view)) => Image::from_encoded(document.view(view)?),
            (None, None) => Err(invalid("it has no data")),
        };
        let name =
            given.uri.clone().filter(|uri| !uri.starts_with("data:")).unwrap_or(index.value().to_string());
        let image = image.map_err(|why| Error::other(format!("image {name}: {why}")))?;
        self.pixels += u64::from(image.size().element_product());
        if self.pixels > PIXELS {
            return Err(Error::Limit {
                what: "the number of pixels in a model's images",
                limit: PIXELS as usize,
            });
        }
        Ok(self.images.entry(index.value()).or_insert(image).clone())
    }
}
