//! What a 3D pass draws besides meshes and particles. None of it is lit, and its colours are linear.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};

use super::mesh::MeshBatch;
use super::texture::{Sampler, TextureId};

/// Decals and grids are drawn after the solid meshes, and lines and outlines after everything else.
#[derive(Clone, Debug, Default)]
pub struct Overlays {
    /// The sets of meshes that decals fall on. Each is drawn once more, for its depth. At most [`Self::MAX_GROUNDS`].
    pub grounds: Vec<Vec<MeshBatch>>,
    /// From the bottom up.
    pub decals: Vec<DecalBatch>,
    /// The grids.
    pub grids: Vec<GridData>,
    /// In order.
    pub lines: Vec<LineBatch>,
    /// Where they overlap, the first is whole. At most [`Self::MAX_OUTLINES`].
    pub outlines: Vec<OutlineBatch>,
}

impl Overlays {
    /// How many sets of meshes the decals of a view can tell apart.
    pub const MAX_GROUNDS: usize = 4;
    /// How many kinds of outline a view can have.
    pub const MAX_OUTLINES: usize = 4095;
}

/// Decals with one picture that fall on the same meshes: one draw call.
#[derive(Clone, Debug)]
pub struct DecalBatch {
    /// In [`Overlays::grounds`].
    pub ground: usize,
    /// `None` draws rings.
    pub texture: Option<(TextureId, Sampler)>,
    /// From the bottom up.
    pub decals: Vec<DecalInstance>,
}

/// A box within which surfaces are painted.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DecalInstance {
    /// The left, top, right and bottom of the pixels that it may touch.
    pub pixels: [f32; 4],
    /// The top three rows of the matrix from the world to the box, which goes from −½ to ½.
    pub rows: [[f32; 4]; 3],
    /// Multiplies the picture.
    pub color: [f32; 4],
    /// The share of a ring's radius that is filled.
    pub thickness: f32,
}

/// Lines at the whole numbers of x and z, in the plane y = 0.
#[derive(Clone, Copy, Debug)]
pub struct GridData {
    /// From the world to the grid.
    pub from_world: Affine3A,
    /// The colours of its lines, of the x axis and of the z axis.
    pub colors: [Vec4; 3],
    /// How many cells it reaches from its origin.
    pub reach: f32,
    /// Of its lines, in pixels.
    pub width: f32,
}

/// Segments with round ends: one draw call.
#[derive(Clone, Debug)]
pub struct LineBatch {
    /// The ends of each.
    pub segments: Arc<[[Vec3; 2]]>,
    /// From their space to the world.
    pub to_world: Affine3A,
    /// Their colour.
    pub color: Vec4,
    /// In pixels.
    pub width: f32,
    /// Whether meshes do not hide them.
    pub is_on_top: bool,
}

/// A line round the silhouette of some meshes.
#[derive(Clone, Debug)]
pub struct OutlineBatch {
    /// The meshes.
    pub meshes: Vec<MeshBatch>,
    /// The left, top, right and bottom of rectangles of pixels that hold the line, and do not overlap.
    pub areas: Vec<[f32; 4]>,
    /// Its colour.
    pub color: Vec4,
    /// In pixels.
    pub width: f32,
}
