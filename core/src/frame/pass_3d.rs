//! The 3D part of a frame, as plain data.
//!
//! Meshes, instances and materials stay on the device, and a frame carries only their changes. A pass names those that
//! it sees. Culling, batching and sorting are done before: the renderer draws what it is given, in order.
//!
//! Space is in metres, right-handed, y up. Every colour here is in linear light, with straight alpha. Textures are the
//! frame's own, so a mesh can wear the target of an earlier pass.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::buffer::BufferId;
use super::light::{EnvironmentData, FogData, LampData, SunData, ToneMap};
use super::mesh::{MeshBatch, VisibleInstance};
use super::overlays::Overlays;
use super::quality::Quality;
use super::texture::{PixelRect, Sampler, TextureId};
use crate::math::rect::Rect;

/// A square that faces the eye.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleInstance {
    /// Its centre in the world.
    pub position: [f32; 3],
    /// Its width and height.
    pub size: f32,
    /// Multiplied by the texture.
    pub color: [f32; 4],
    /// Anticlockwise about the line of sight, in radians.
    pub rotation: f32,
}

/// The particles of one emitter: one draw call. They are unlit, fogged, and write no depth.
#[derive(Clone, Debug, PartialEq)]
pub struct ParticleBatch {
    /// In [`Pass3d::particles`], from back to front unless additive.
    pub particles: Range<u32>,
    /// `None` draws a soft round dot.
    pub texture: Option<TextureId>,
    /// How the texture is read.
    pub sampler: Sampler,
    /// Whether they add light instead of covering.
    pub additive: bool,
}

/// One step of a 3D pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Draw3d {
    /// Instances of a mesh.
    Meshes(MeshBatch),
    /// An emitter's particles.
    Particles(ParticleBatch),
}

/// What a light sees in one direction, or over one stretch of a view.
#[derive(Clone, Debug, PartialEq)]
pub struct ShadowMapData {
    /// From the world to the map: x and y from −1 to 1, and depth from 0 to 1.
    pub world_to_map: Mat4,
    /// What casts. See-through and masked surfaces stop as much of the light as they cover; where several of them
    /// overlap, the densest counts.
    pub casters: Vec<MeshBatch>,
    /// A part of a sun's map, from −1 to 1, that holds all partial shadows, if
    /// there are any. Only pixels in there pay for them.
    pub partial_bounds: Option<Rect>,
}

/// Shadow maps of one size, which are drawn side by side on one image.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShadowData {
    /// Each map's width and height in texels.
    pub resolution: u32,
    /// There may be none.
    pub maps: Vec<ShadowMapData>,
}

/// What is seen where nothing is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    /// One colour, which may be transparent.
    Color(Vec4),
    /// A gradient by the direction of sight. Glossy surfaces mirror it, unless the pass has an environment.
    Sky {
        /// Straight up.
        zenith: Vec3,
        /// Level.
        horizon: Vec3,
        /// Straight down.
        nadir: Vec3,
    },
    /// The pass's environment, which is exposed and tone-mapped like a lit surface.
    Environment {
        /// It looks as it does in a mirror of this roughness.
        blur: f32,
    },
}

impl Backdrop {
    /// Whether nothing shows through it.
    pub fn is_opaque(self) -> bool {
        !matches!(self, Self::Color(color) if color.w < 1.0)
    }
}

/// The buffers that the meshes of a pass are drawn from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshBuffers {
    /// A list of `MeshInstance`.
    pub instances: BufferId,
    /// A list of `MaterialUniforms`.
    pub materials: BufferId,
}

/// Repaints a target with a view of a 3D space.
///
/// It is lit and blended in linear light on a float image, and then tone-mapped onto the target.
#[derive(Clone, Debug)]
pub struct Pass3d {
    /// A texture made as a target. It ends up sRGB-encoded and premultiplied, like any other.
    pub target: TextureId,
    /// Only these pixels are drawn, and the others are kept. It cannot go with bloom, and must have a pixel.
    pub region: Option<PixelRect>,
    /// From the world to the eye's space, in which it looks along −z. It has no scale.
    pub view: Mat4,
    /// From the eye's space to clip space: x right and y up from −1 to 1, depth from 0 (near) to 1 (far).
    /// Perspective or orthographic, and it may be off centre, to show a part of a view.
    pub projection: Mat4,
    /// What is behind everything.
    pub backdrop: Backdrop,
    /// Light on surfaces that face up.
    pub ambient_above: Vec3,
    /// Light on surfaces that face down. Others get a blend of the two.
    pub ambient_below: Vec3,
    /// More light from all around.
    pub environment: Option<EnvironmentData>,
    /// Directional lights, up to [`Pass3d::MAX_SUNS`].
    pub suns: Vec<SunData>,
    /// The cascades of the first sun, up to [`Pass3d::MAX_CASCADES`], from the finest to the widest. They are
    /// orthographic, and differ only by an even scale and an offset. Shadows fade out near the sides of the last.
    /// Casters nearer than depth 0 still cast. Move each by whole texels, or shadow edges will crawl.
    pub sun_shadows: ShadowData,
    /// Point and spot lights, up to [`Pass3d::MAX_LAMPS`].
    pub lamps: Vec<LampData>,
    /// The maps that those name, each in perspective from its lamp.
    pub lamp_shadows: ShadowData,
    /// At the lowest, shadows are filtered over 2×2 texels rather than 3×3.
    pub quality: Quality,
    /// Distance fog.
    pub fog: Option<FogData>,
    /// Multiplies the light of lit surfaces.
    pub exposure: f32,
    /// Turns that light into colours.
    pub tone_map: ToneMap,
    /// How much of the light that is brighter than white spreads to the pixels around. It needs an opaque backdrop.
    pub bloom: f32,
    /// Whether edges are smoothed by 4× multisampling.
    pub multisampled: bool,
    /// What to draw, in order: opaque and masked first, then the rest from back to front.
    pub draws: Vec<Draw3d>,
    /// It is needed if there is a mesh batch.
    pub buffers: Option<MeshBuffers>,
    /// The instances of all mesh batches, the shadow casters' too.
    pub visible: Vec<VisibleInstance>,
    /// The joints and morph weights of the deformed ones among those.
    pub poses: Vec<Vec4>,
    /// The particles of all particle batches.
    pub particles: Vec<ParticleInstance>,
    /// Decals, grids, lines and outlines.
    pub overlays: Overlays,
}

impl Pass3d {
    /// How many directional lights a view can have.
    pub const MAX_SUNS: usize = 4;
    /// How many shadow maps the first of them can have.
    pub const MAX_CASCADES: usize = 4;
    /// How many point and spot lights a view can have.
    pub const MAX_LAMPS: usize = 1024;
    /// How many shadow maps those can have between them.
    pub const MAX_LAMP_MAPS: usize = 64;

    /// A transparent, unlit, multisampled view with nothing in it and no tone map.
    pub fn new(target: TextureId, view: Mat4, projection: Mat4) -> Self {
        Self {
            target,
            region: None,
            view,
            projection,
            backdrop: Backdrop::Color(Vec4::ZERO),
            ambient_above: Vec3::ZERO,
            ambient_below: Vec3::ZERO,
            environment: None,
            suns: Vec::new(),
            sun_shadows: ShadowData::default(),
            lamps: Vec::new(),
            lamp_shadows: ShadowData::default(),
            quality: Quality::default(),
            fog: None,
            exposure: 1.0,
            tone_map: ToneMap::None,
            bloom: 0.0,
            multisampled: true,
            draws: Vec::new(),
            buffers: None,
            visible: Vec::new(),
            poses: Vec::new(),
            particles: Vec::new(),
            overlays: Overlays::default(),
        }
    }

    /// Every mesh batch, the shadow casters' and the overlays' too.
    pub fn mesh_batches(&self) -> impl Iterator<Item = &MeshBatch> {
        let seen = self.draws.iter().filter_map(|draw| match draw {
            Draw3d::Meshes(batch) => Some(batch),
            Draw3d::Particles(_) => None,
        });
        let Overlays { grounds, outlines, .. } = &self.overlays;
        let seen = seen.chain(grounds.iter().flatten()).chain(outlines.iter().flat_map(|it| &it.meshes));
        seen.chain(self.sun_shadows.maps.iter().chain(&self.lamp_shadows.maps).flat_map(|map| &map.casters))
    }
}
