//! Vertices as a user writes them.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::{MeshId, MeshVertex, Topology};
use viewfinder_core::{Color, Error, Portable, Result};

use super::geometry::Geometry;
use super::tangents::{Tangents, generate};
use crate::checks::require;

/// The most vertices, and the most triangles, in one mesh.
const LIMIT: usize = 1 << 23;

/// What the indices of a [`MeshData`] make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MeshTopology {
    /// A triangle from each three.
    #[default]
    Triangles,
    /// A line of one pixel from each two. For wider ones there is [`Lines3d`](crate::Lines3d).
    Lines,
    /// A point of one pixel from each.
    Points,
}

impl MeshTopology {
    fn is_triangles(&self) -> bool {
        *self == Self::Triangles
    }

    fn of_frame(self) -> Topology {
        match self {
            Self::Triangles => Topology::Triangles,
            Self::Lines => Topology::Lines,
            Self::Points => Topology::Points,
        }
    }
}

/// The vertices and triangles of a [`Mesh`](crate::Mesh) of your own. Only the positions are needed.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let corners = [vec3(0.0, 1.0, 0.0), vec3(-1.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0)];
/// let sail = Mesh::new(MeshData::new(corners).colors([Color::RED, Color::GREEN, Color::BLUE]))?;
/// assert_eq!(sail.to_data().normals, [Vec3::Z; 3]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct MeshData {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Three for each triangle, anticlockwise seen from its front. With none, the vertices are taken in threes.
    pub indices: Vec<u32>,
    /// One for each vertex. With none, and for any that is zero, the triangles at the vertex give it.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, one for each vertex or none; (0, 0) is a texture's top left.
    pub uvs: Vec<Vec2>,
    /// One for each vertex, or none. They multiply the material's colour.
    pub colors: Vec<Color>,
    /// A second set of texture coordinates, for the maps whose [`Mapping`](crate::Mapping) asks for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uvs2: Vec<Vec2>,
    /// For a normal map, one for each vertex as in glTF: a direction, and a handedness of 1 or −1. With none they are
    /// worked out as the mesh is drawn, which suits every normal map but one that was baked from a finer mesh.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tangents: Vec<Vec4>,
    /// Whether it is triangles, lines or points. Lines and points cast no shadows, are not picked and do not collide.
    #[serde(skip_serializing_if = "MeshTopology::is_triangles")]
    pub topology: MeshTopology,
}

impl MeshData {
    /// Triangles from these positions, taken in threes unless there are [`indices`](Self::indices).
    pub fn new(positions: impl Into<Vec<Vec3>>) -> Self {
        Self { positions: positions.into(), ..Self::default() }
    }

    /// With three indices for each triangle.
    pub fn indices(self, indices: impl Into<Vec<u32>>) -> Self {
        Self { indices: indices.into(), ..self }
    }

    /// With a normal for each vertex.
    pub fn normals(self, normals: impl Into<Vec<Vec3>>) -> Self {
        Self { normals: normals.into(), ..self }
    }

    /// With texture coordinates for each vertex.
    pub fn uvs(self, uvs: impl Into<Vec<Vec2>>) -> Self {
        Self { uvs: uvs.into(), ..self }
    }

    /// With a colour for each vertex.
    pub fn colors(self, colors: impl Into<Vec<Color>>) -> Self {
        Self { colors: colors.into(), ..self }
    }

    /// With a second set of texture coordinates.
    pub fn uvs2(self, uvs2: impl Into<Vec<Vec2>>) -> Self {
        Self { uvs2: uvs2.into(), ..self }
    }

    /// As lines or as points.
    pub fn topology(self, topology: MeshTopology) -> Self {
        Self { topology, ..self }
    }

    /// The same with no vertex shared, and no normals or tangents, so that each triangle is lit as a flat facet.
    pub fn faceted(self) -> Result<Self> {
        self.check()?;
        let plain = Self { normals: Vec::new(), tangents: Vec::new(), ..self };
        if plain.indices.is_empty() {
            return Ok(plain);
        }
        check_count(plain.indices.len())?;
        Ok(plain.gather(&plain.indices))
    }

    /// The same with MikkTSpace's tangents for its first texture coordinates, which is what normal maps are baked
    /// against. A vertex on the seam of a mirrored texture is split in two. A mesh in which thousands of triangles meet
    /// at one vertex gets none, since that would take too long.
    pub fn with_tangents(mut self) -> Result<Self> {
        self.add_tangents(0).map(|_| self)
    }

    /// Gives it tangents for one of its sets of coordinates, if it has that. Returns the vertex that each came from, if
    /// any was split.
    pub(crate) fn add_tangents(&mut self, uv_set: u8) -> Result<Option<Vec<u32>>> {
        self.check()?;
        if !self.topology.is_triangles() || [&self.uvs, &self.uvs2][usize::from(uv_set)].is_empty() {
            return Ok(None);
        }
        self.complete();
        let uvs = [&self.uvs, &self.uvs2][usize::from(uv_set)];
        let Some(Tangents { tangents, origins, indices }) =
            generate(&self.positions, &self.normals, uvs, &self.indices)
        else {
            return Ok(None);
        };
        let is_split = origins.len() > self.positions.len();
        *self = Self { tangents, indices, ..self.gather(&origins) };
        Ok(is_split.then_some(origins))
    }

    /// These of its vertices, with no indices.
    fn gather(&self, origins: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], origins: &[u32]) -> Vec<T> {
            origins.iter().filter_map(|&origin| values.get(origin as usize).copied()).collect()
        }
        Self {
            positions: pick(&self.positions, origins),
            indices: Vec::new(),
            normals: pick(&self.normals, origins),
            uvs: pick(&self.uvs, origins),
            colors: pick(&self.colors, origins),
            uvs2: pick(&self.uvs2, origins),
            tangents: pick(&self.tangents, origins),
            topology: self.topology,
        }
    }

    /// Gives it indices, and a normal of unit length for each vertex. It must have been checked.
    fn complete(&mut self) {
        if self.indices.is_empty() {
            self.indices.extend(0..self.positions.len() as u32);
        }
        self.normals.resize(self.positions.len(), Vec3::ZERO);
        let is_lacking =
            self.topology.is_triangles() && self.normals.iter().any(|it| it.try_normalize().is_none());
        let computed = if is_lacking { self.smooth_normals() } else { Vec::new() };
        for (at, normal) in self.normals.iter_mut().enumerate() {
            *normal = normal.try_normalize().or_else(|| computed.get(at)?.try_normalize()).unwrap_or(Vec3::Y);
        }
    }

    fn check(&self) -> Result {
        let count = self.positions.len();
        let corners = if self.indices.is_empty() { count } else { self.indices.len() };
        check_count(count.max(corners / 3))?;
        require(count > 0, "a mesh", "must have at least one triangle")?;
        let is_whole = corners.is_multiple_of(self.topology.of_frame().corners());
        require(is_whole, "a mesh", "must have three corners for each triangle, or two for each line")?;
        let lists = [
            (self.normals.len(), "a mesh's normals"),
            (self.uvs.len(), "a mesh's texture coordinates"),
            (self.colors.len(), "a mesh's colours"),
            (self.uvs2.len(), "a mesh's second texture coordinates"),
            (self.tangents.len(), "a mesh's tangents"),
        ];
        for (length, what) in lists {
            require(length == 0 || length == count, what, "must be as many as its positions")?;
        }
        let is_in_range = self.indices.iter().all(|&index| (index as usize) < count);
        require(is_in_range, "a mesh's index", "must be less than the number of its vertices")?;
        require_finite(self.positions.iter().all(|position| position.is_finite()), "a vertex's position")?;
        require_finite(self.normals.iter().all(|normal| normal.is_finite()), "a vertex's normal")?;
        require_finite(self.tangents.iter().all(|tangent| tangent.is_finite()), "a vertex's tangent")?;
        require_finite(
            self.uvs.iter().chain(&self.uvs2).all(|uv| uv.is_finite()),
            "a vertex's texture coordinates",
        )
    }

    pub(super) fn into_geometry(mut self, id: MeshId) -> Result<Geometry> {
        self.check()?;
        self.complete();
        let vertices = self.positions.iter().enumerate().map(|(at, &position)| MeshVertex {
            position: position.into(),
            normal: self.normals[at].into(),
            uv: self.uvs.get(at).copied().unwrap_or_default().into(),
            uv2: self.uvs2.get(at).copied().unwrap_or_default().into(),
            tangent: self.tangents.get(at).copied().unwrap_or_default().into(),
            color: self.colors.get(at).map_or([1.0; 4], |color| color.to_linear().into()),
        });
        Ok(Geometry::new(id, vertices.collect(), self.indices).with_topology(self.topology.of_frame()))
    }

    /// Each triangle counts by its angle at the vertex, so that how a face is split into triangles does not matter.
    fn smooth_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| self.positions[index as usize]);
            let edges = [0, 1, 2].map(|at| (corners[(at + 1) % 3] - corners[at]).normalize_or_zero());
            let normal = edges[0].cross(edges[1]).normalize_or_zero();
            for (at, &index) in triangle.iter().enumerate() {
                sums[index as usize] +=
                    normal * (-edges[at].dot(edges[(at + 2) % 3])).clamp(-1.0, 1.0).portable_acos();
            }
        }
        sums
    }

    pub(super) fn of(geometry: &Geometry, scale: Vec3) -> Self {
        let vertices = || geometry.write.vertices.iter();
        let is_colored = vertices().any(|vertex| vertex.color != [1.0; 4]);
        let has_uvs2 = vertices().any(|vertex| vertex.uv2 != [0.0; 2]);
        let has_tangents = vertices().any(|vertex| vertex.tangent[3] != 0.0);
        Self {
            topology: match geometry.write.topology {
                Topology::Triangles => MeshTopology::Triangles,
                Topology::Lines => MeshTopology::Lines,
                Topology::Points => MeshTopology::Points,
            },
            uvs2: vertices().filter(|_| has_uvs2).map(|vertex| vertex.uv2.into()).collect(),
            tangents: vertices().filter(|_| has_tangents).map(|vertex| vertex.tangent.into()).collect(),
            positions: vertices().map(|vertex| Vec3::from(vertex.position) * scale).collect(),
            indices: geometry.write.indices.to_vec(),
            normals: vertices().map(|vertex| vertex.normal.into()).collect(),
            uvs: vertices().map(|vertex| vertex.uv.into()).collect(),
            colors: vertices()
                .filter(|_| is_colored)
                .map(|vertex| Color::from_linear(vertex.color.into()))
                .collect(),
        }
    }
}

fn check_count(count: usize) -> Result {
    if count <= LIMIT {
        return Ok(());
    }
    Err(Error::Limit { what: "the number of vertices or triangles in a mesh", limit: LIMIT })
}
