//! Triangle meshes.

use std::fmt;
use std::sync::Arc;

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize, Serializer};

use super::aabb::Aabb;
use super::bvh::Bvh;
use super::error::{CollisionError, Result, within};
use super::tolerance::{MAX_LENGTH, MAX_TRIANGLES};

/// A two-sided surface of triangles, with a tree to search them by. It has no inside. Clones share the data.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Lists")]
pub struct TriangleMesh(Arc<(Lists, Bvh)>);

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    /// Checks the lists and builds the tree. Triangles with no area are allowed, and act as their edges.
    ///
    /// # Errors
    /// If there is no triangle, an index is out of range, a vertex is not finite or beyond 1,000 km, or either
    /// list has more than 4,194,304 entries.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        if triangles.is_empty() {
            return Err(CollisionError::EmptyMesh);
        }
        if triangles.len().max(vertices.len()) > MAX_TRIANGLES {
            return Err(CollisionError::TooMany { what: "triangles or vertices", limit: MAX_TRIANGLES });
        }
        for &vertex in &vertices {
            within("a vertex", vertex, MAX_LENGTH)?;
        }
        let mut bounds = Vec::with_capacity(triangles.len());
        for (triangle, corners) in triangles.iter().enumerate() {
            let mut all = Aabb::EMPTY;
            for &index in corners {
                let missing = CollisionError::IndexOutOfRange { triangle, index, vertices: vertices.len() };
                all = all.union(&Aabb::point((*vertices.get(index as usize).ok_or(missing)?).into()));
            }
            bounds.push(all);
        }
        Ok(Self(Arc::new((Lists { vertices, triangles }, Bvh::new(&bounds)))))
    }

    /// The vertices, as given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.0.vertices
    }

    /// The triangles, as given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.0.triangles
    }

    pub(super) fn tree(&self) -> &Bvh {
        &self.0.1
    }

    pub(super) fn corners(&self, triangle: u32) -> [Vec3A; 3] {
        self.triangles()[triangle as usize].map(|index| self.vertices()[index as usize].into())
    }
}

impl TryFrom<Lists> for TriangleMesh {
    type Error = CollisionError;

    fn try_from(lists: Lists) -> Result<Self> {
        Self::new(lists.vertices, lists.triangles)
    }
}

impl Serialize for TriangleMesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.0.serialize(serializer)
    }
}

impl PartialEq for TriangleMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.0 == other.0.0
    }
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TriangleMesh({} triangles)", self.triangles().len())
    }
}
