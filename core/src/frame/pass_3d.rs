//! The 3D part of a frame, as plain data.
//!
//! Culling, batching and sorting are done before: the renderer draws what it is given, in order. Space is
//! in metres, right-handed, y up. Every colour here is in linear light, with straight alpha. Textures are
//! the frame's own, so a mesh can wear the target of an earlier pass.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::texture::{Sampler, TextureId};
use crate::math::rect::Rect;

/// Names a mesh that a renderer holds. Ids are unique in the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(u64);

impl MeshId {
    /// An id that has not been used before.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A vertex of a 3D mesh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    /// In the mesh's own space.
    pub position: [f32; 3],
    /// Points out of the front face.
    pub normal: [f32; 3],
    /// Texture coordinates; `(0, 0)` is the top left of the texture.
    pub uv: [f32; 2],
    /// Multiplies the material's colour.
    pub color: [f32; 4],
}

/// Creates a mesh, or replaces the contents of one that is alive.
#[derive(Clone, Debug)]
pub struct MeshWrite {
    /// Its name.
    pub id: MeshId,
    /// At least one.
    pub vertices: Arc<[MeshVertex]>,
    /// Three a triangle, anticlockwise seen from the front. At least one triangle.
    pub indices: Arc<[u32]>,
}

/// One placement of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// The top three rows of the matrix from the mesh's space to the world. Any scale and shear is allowed.
    pub rows: [[f32; 4]; 3],
    /// Multiplies the material's colour, so that meshes that differ only in colour share a batch.
    pub color: [f32; 4],
}

impl MeshInstance {
    /// An instance placed by `transform`.
    #[inline]
    pub fn new(transform: Affine3A, color: [f32; 4]) -> Self {
        let (m, t) = (transform.matrix3, transform.translation);
        let row = |i: usize| [m.x_axis[i], m.y_axis[i], m.z_axis[i], t[i]];
        Self { rows: [row(0), row(1), row(2)], color }
    }
}

/// How a surface combines with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SurfaceBlend {
    /// Alpha is ignored.
    Opaque,
    /// Opaque where alpha is at least this, and absent elsewhere, in its shadow too. A pixel that spans both is
    /// partly covered.
    Mask(f32),
    /// Blended by alpha, and writes no depth. If double-sided, each instance's back faces are drawn first.
    SeeThrough,
    /// Added to what is behind, weighted by alpha, and writes no depth.
    Additive,
}

/// A material, as the renderer needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialData {
    /// Multiplied by the texture, the vertex colour and the instance colour.
    pub color: Vec4,
    /// Light that the surface gives off, added after lighting.
    pub emissive: Vec3,
    /// The colour texture.
    pub texture: Option<TextureId>,
    /// A tangent-space normal map, green up as in glTF. Tangents are derived from the texture coordinates.
    pub normal_map: Option<TextureId>,
    /// Scales the tilt of the normal map.
    pub normal_strength: f32,
    /// How both textures are read.
    pub sampler: Sampler,
    /// Multiplies texture coordinates.
    pub uv_scale: Vec2,
    /// Is added to texture coordinates after `uv_scale`.
    pub uv_offset: Vec2,
    /// From 0, polished, to 1, matt with no highlight.
    pub roughness: f32,
    /// From 0 to 1. Metal tints its highlights and reflects the ambient light instead of scattering it.
    pub metallic: f32,
    /// Shows its colour as it is, whatever the lights. Fog still applies.
    pub unlit: bool,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// How it combines with what is behind it.
    pub blend: SurfaceBlend,
}

impl MaterialData {
    /// Whether a texel of its shadow may let a part of the light through.
    pub fn casts_partial_shadow(&self) -> bool {
        match self.blend {
            SurfaceBlend::SeeThrough => true,
            SurfaceBlend::Mask(_) => self.texture.is_some(),
            SurfaceBlend::Opaque | SurfaceBlend::Additive => false,
        }
    }
}

impl Default for MaterialData {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            texture: None,
            normal_map: None,
            normal_strength: 1.0,
            sampler: Sampler::default(),
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            roughness: 0.6,
            metallic: 0.0,
            unlit: false,
            double_sided: false,
            blend: SurfaceBlend::Opaque,
        }
    }
}

/// Instances of one mesh with one material: one draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshBatch {
    /// The mesh.
    pub mesh: MeshId,
    /// The material.
    pub surface: MaterialData,
    /// In [`Pass3d::instances`]. Their transforms may be mirrored or not, in any mix.
    pub instances: Range<u32>,
    /// Whether the sun's shadows fall on them.
    pub receives_shadows: bool,
}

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

/// Light from one direction.
#[derive(Clone, Debug, PartialEq)]
pub struct SunData {
    /// The way the light travels; of any length but zero.
    pub direction: Vec3,
    /// Colour times intensity. At 1, a white matt surface that faces it is white.
    pub light: Vec3,
}

/// The shadows of the first sun.
#[derive(Clone, Debug, PartialEq)]
pub struct ShadowData {
    /// From the world to the shadow map: an orthographic projection along the sun's direction, x and y from
    /// −1 to 1 and depth from 0 to 1. Shadows fade out near its sides. Casters nearer than depth 0 still
    /// cast. Move it by whole texels, or shadow edges will crawl.
    pub world_to_map: Mat4,
    /// The map's width and height in texels.
    pub resolution: u32,
    /// What casts. See-through and masked surfaces stop as much of the light as they cover; where several of them
    /// overlap, the densest counts.
    pub casters: Vec<MeshBatch>,
    /// A part of the map, from −1 to 1, that holds all [partial shadows](MaterialData::casts_partial_shadow), if there
    /// are any. Only pixels in there pay for them.
    pub partial_bounds: Option<Rect>,
}

/// Light from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLightData {
    /// Where it is.
    pub position: Vec3,
    /// Colour times intensity. It falls off as `1 / (1 + distance²)`, and smoothly to nothing at `range`.
    pub light: Vec3,
    /// How far it reaches.
    pub range: f32,
}

/// Fades surfaces by their distance from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogData {
    /// What they fade to.
    pub color: Vec3,
    /// Where it begins.
    pub start: f32,
    /// Where nothing else is left.
    pub end: f32,
}

/// What is seen where nothing is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    /// One colour, which may be transparent.
    Color(Vec4),
    /// A gradient by the direction of sight.
    Sky {
        /// Straight up.
        zenith: Vec3,
        /// Level.
        horizon: Vec3,
        /// Straight down.
        nadir: Vec3,
    },
}

/// Repaints a whole target with a view of a 3D space.
#[derive(Clone, Debug)]
pub struct Pass3d {
    /// A texture made as a target. It ends up sRGB-encoded and premultiplied, like any other.
    pub target: TextureId,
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
    /// Directional lights. Those past [`Pass3d::MAX_SUNS`] are ignored.
    pub suns: Vec<SunData>,
    /// The shadows of the first sun.
    pub shadows: Option<ShadowData>,
    /// Point lights. Those past [`Pass3d::MAX_POINT_LIGHTS`] are ignored, so put the most important first.
    pub point_lights: Vec<PointLightData>,
    /// Distance fog.
    pub fog: Option<FogData>,
    /// Whether edges are smoothed by 4× multisampling, where the device has it.
    pub multisampled: bool,
    /// What to draw, in order: opaque and masked first, then the rest from back to front.
    pub draws: Vec<Draw3d>,
    /// The instances of all mesh batches, the shadow casters' too.
    pub instances: Vec<MeshInstance>,
    /// The particles of all particle batches.
    pub particles: Vec<ParticleInstance>,
}

impl Pass3d {
    /// How many directional lights a view can have.
    pub const MAX_SUNS: usize = 4;
    /// How many point lights a view can have.
    pub const MAX_POINT_LIGHTS: usize = 64;

    /// A transparent, unlit, multisampled view with nothing in it.
    pub fn new(target: TextureId, view: Mat4, projection: Mat4) -> Self {
        Self {
            target,
            view,
            projection,
            backdrop: Backdrop::Color(Vec4::ZERO),
            ambient_above: Vec3::ZERO,
            ambient_below: Vec3::ZERO,
            suns: Vec::new(),
            shadows: None,
            point_lights: Vec::new(),
            fog: None,
            multisampled: true,
            draws: Vec::new(),
            instances: Vec::new(),
            particles: Vec::new(),
        }
    }
}
