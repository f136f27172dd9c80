//! A material, as a renderer needs it. `render/shaders/material.wgsl` reads these very structs.

use bytemuck::{Pod, Zeroable};
use glam::Affine2;
use serde::{Deserialize, Serialize};

use super::texture::{Sampler, TextureId};

/// One of the pictures that a 3D material can have. Their channels are those of glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MaterialMap {
    /// Multiplies the colour and the alpha.
    Color,
    /// Bumps, in tangent space with green up.
    Normal,
    /// Its green multiplies the roughness, and its blue how metallic the surface is.
    MetalRough,
    /// Its red says how much of the light from all around reaches the surface.
    Occlusion,
    /// Multiplies the light that the surface gives off.
    Emissive,
    /// Its red multiplies the amount of clear coat.
    Clearcoat,
    /// Its green multiplies the clear coat's roughness.
    ClearcoatRoughness,
    /// Bumps of the clear coat, which is otherwise smooth.
    ClearcoatNormal,
}

impl MaterialMap {
    /// Every kind of map.
    pub const ALL: &[Self] = &[
        Self::Color,
        Self::Normal,
        Self::MetalRough,
        Self::Occlusion,
        Self::Emissive,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
    ];
}

/// How many kinds of map there are. A list that has an entry for each is indexed by `map as usize`.
pub const MAP_COUNT: usize = MaterialMap::ALL.len();

/// How a surface combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SurfaceBlend {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Opaque where alpha is at least the material's cutoff, and absent elsewhere, in its shadow too. A pixel that
    /// spans both is partly covered.
    Mask,
    /// Blended by alpha, and writes no depth. If double-sided, each instance's back faces are drawn first.
    SeeThrough,
    /// Added to what is behind, weighted by alpha, and writes no depth.
    Additive,
}

impl SurfaceBlend {
    /// Whether it writes depth, and so can be drawn in any order.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Opaque | Self::Mask)
    }
}

/// A material's numbers. Its colour is in each instance.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialFactors {
    /// Light that the surface gives off.
    pub emissive: [f32; 3],
    /// The least alpha that [`SurfaceBlend::Mask`] draws.
    pub cutoff: f32,
    /// From 0, polished, to 1, matt.
    pub roughness: f32,
    /// From 0 to 1.
    pub metallic: f32,
    /// Scales the tilt of the normal map.
    pub normal_strength: f32,
    /// How much the occlusion map counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// How much clear coat there is, from 0 to 1.
    pub clearcoat: f32,
    /// Its roughness.
    pub clearcoat_roughness: f32,
    /// Scales the tilt of its normal map.
    pub clearcoat_normal_strength: f32,
}

/// From a mesh's texture coordinates to those of one map.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MapTransform([[f32; 4]; 2]);

impl MapTransform {
    /// A transform of the first set of coordinates, or of the second.
    pub fn new(transform: Affine2, reads_second_set: bool) -> Self {
        let [a, b, c, d, x, y] = transform.to_cols_array();
        Self([[a, c, x, f32::from(reads_second_set)], [b, d, y, 0.0]])
    }
}

/// The part of a material that stays on the device: one slot of a pass's buffer of materials.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialUniforms {
    factors: MaterialFactors,
    alignment: f32,
    transforms: [MapTransform; MAP_COUNT],
    /// A device may ask that each begins at a multiple of 256 bytes.
    padding: [[f32; 4]; 13],
}

const _: () = assert!(size_of::<MaterialUniforms>().is_multiple_of(256));

impl MaterialUniforms {
    /// These numbers, and a transform for each map that the material has.
    pub fn new(
        factors: MaterialFactors,
        maps: impl IntoIterator<Item = (MaterialMap, MapTransform)>,
    ) -> Self {
        let mut uniforms = Self { factors, ..Self::zeroed() };
        maps.into_iter().for_each(|(map, transform)| uniforms.transforms[map as usize] = transform);
        uniforms
    }
}

/// What decides the pipeline that a material is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialKind {
    /// How it combines with what is behind it.
    pub blend: SurfaceBlend,
    /// Shows its colour as it is, whatever the lights, the exposure and the tone map. Fog still applies.
    pub unlit: bool,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether it has any clear coat.
    pub is_coated: bool,
    /// Whether shadows fall on it.
    pub receives_shadows: bool,
}

/// The texture of each map that a material has, and how it is read.
pub type MaterialTextures = [Option<(TextureId, Sampler)>; MAP_COUNT];

/// A material, as a batch names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialData {
    /// Which [`MaterialUniforms`] of the pass's buffer are its own.
    pub slot: u32,
    /// What decides its pipeline.
    pub kind: MaterialKind,
    /// Its maps.
    pub textures: MaterialTextures,
}

impl MaterialData {
    /// Whether a texel of its shadow may let a part of the light through.
    pub fn casts_partial_shadow(&self) -> bool {
        match self.kind.blend {
            SurfaceBlend::SeeThrough => true,
            SurfaceBlend::Mask => self.textures[MaterialMap::Color as usize].is_some(),
            SurfaceBlend::Opaque | SurfaceBlend::Additive => false,
        }
    }
}
