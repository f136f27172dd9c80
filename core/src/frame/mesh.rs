//! 3D meshes and their placements, as a frame names them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::Affine3A;

use super::buffer::BufferId;
use super::material::MaterialData;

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
    /// A second set of them.
    pub uv2: [f32; 2],
    /// The way in which the normal map's u grows, and a handedness of 1 or −1, as in glTF. If the handedness is 0
    /// throughout a mesh, its tangents are derived from the texture coordinates as it is drawn.
    pub tangent: [f32; 4],
    /// Multiplies the instance's colour.
    pub color: [f32; 4],
}

impl Default for MeshVertex {
    /// White, at the origin, and facing up.
    fn default() -> Self {
        Self { normal: [0.0, 1.0, 0.0], color: [1.0; 4], ..Self::zeroed() }
    }
}

/// What a mesh's indices make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Triangles, anticlockwise seen from the front.
    #[default]
    Triangles,
    /// Lines that are one pixel wide.
    Lines,
    /// Points of one pixel.
    Points,
}

impl Topology {
    /// How many indices make one of them.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Creates a mesh, or replaces the contents of one that is alive.
#[derive(Clone, Debug)]
pub struct MeshWrite {
    /// Its name.
    pub id: MeshId,
    /// At least one.
    pub vertices: Arc<[MeshVertex]>,
    /// At least one whole triangle, line or point.
    pub indices: Arc<[u32]>,
    /// Which of those.
    pub topology: Topology,
}

/// One placement of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// The top three rows of the matrix from the mesh's space to the world. Any scale and shear is allowed.
    pub rows: [[f32; 4]; 3],
    /// Its base colour, which is here so that meshes that differ only in colour share a batch.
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

/// An instance that a pass draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct VisibleInstance {
    /// Which [`MeshInstance`] of the pass's buffer it is.
    pub slot: u32,
    /// Where the pose of a deformed mesh begins.
    pub pose: u32,
}

/// Instances of one mesh with one material: one draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshBatch {
    /// The mesh.
    pub mesh: MeshId,
    /// The material.
    pub material: MaterialData,
    /// In the pass's list of visible instances.
    pub instances: Range<u32>,
    /// Whether their transforms are mirrored, which turns their triangles the other way round.
    pub is_mirrored: bool,
    /// A user's shader: an index into the frame's `shader_calls`.
    pub shader: Option<u32>,
    /// What moves the mesh's vertices, if anything does.
    pub deformation: Option<DeformationData>,
}

/// How the vertices of a mesh follow the poses of its instances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeformationData {
    /// The joints and morph offsets of each vertex, as the renderer's `deform.wgsl` reads them.
    pub weights: BufferId,
    /// How many of the pass's poses each instance has.
    pub pose_length: u32,
}
