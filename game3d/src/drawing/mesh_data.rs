//! Vertices as a user writes them.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::{MeshId, MeshVertex};
use viewfinder_core::{Color, Error, Portable, Result};

use super::geometry::Geometry;
use crate::checks::require;

/// The most vertices, and the most triangles, in one mesh.
const LIMIT: usize = 1 << 23;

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

    /// The same with no vertex shared and no normals, so that each triangle is lit as a flat facet.
    pub fn faceted(self) -> Result<Self> {
        self.check()?;
        if self.indices.is_empty() {
            return Ok(self.normals([]));
        }
        check_count(self.indices.len())?;
        fn spread<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
            indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
        }
        let Self { positions, indices, uvs, colors, .. } = &self;
        Ok(Self::new(spread(positions, indices)).uvs(spread(uvs, indices)).colors(spread(colors, indices)))
    }

    fn check(&self) -> Result {
        let count = self.positions.len();
        let corners = if self.indices.is_empty() { count } else { self.indices.len() };
        check_count(count.max(corners / 3))?;
        require(count > 0, "a mesh", "must have at least one triangle")?;
        require(corners.is_multiple_of(3), "a mesh", "must have three corners for each triangle")?;
        let lists = [
            (self.normals.len(), "a mesh's normals"),
            (self.uvs.len(), "a mesh's texture coordinates"),
            (self.colors.len(), "a mesh's colours"),
        ];
        for (length, what) in lists {
            require(length == 0 || length == count, what, "must be as many as its positions")?;
        }
        let is_in_range = self.indices.iter().all(|&index| (index as usize) < count);
        require(is_in_range, "a mesh's index", "must be less than the number of its vertices")?;
        require_finite(self.positions.iter().all(|position| position.is_finite()), "a vertex's position")?;
        require_finite(self.normals.iter().all(|normal| normal.is_finite()), "a vertex's normal")?;
        require_finite(self.uvs.iter().all(|uv| uv.is_finite()), "a vertex's texture coordinates")
    }

    pub(super) fn into_geometry(mut self, id: MeshId) -> Result<Geometry> {
        self.check()?;
        if self.indices.is_empty() {
            self.indices.extend(0..self.positions.len() as u32);
        }
        let given = |at: usize| self.normals.get(at).and_then(|normal| normal.try_normalize());
        let needs_normals = (0..self.positions.len()).any(|at| given(at).is_none());
        let computed = if needs_normals { self.smooth_normals() } else { Vec::new() };
        let vertices = self.positions.iter().enumerate().map(|(at, &position)| MeshVertex {
            position: position.into(),
            normal: given(at).unwrap_or_else(|| computed[at].normalize_or(Vec3::Y)).into(),
            uv: self.uvs.get(at).copied().unwrap_or_default().into(),
            color: self.colors.get(at).map_or([1.0; 4], |color| color.to_linear().into()),
            ..MeshVertex::default()
        });
        Ok(Geometry::new(id, vertices.collect(), self.indices))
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
        Self {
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
