//! Triangle meshes.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use viewfinder_core::extend::shared;

use super::error::{CollisionError, Result, within};
use super::tolerance::{MAX_LENGTH, MAX_TRIANGLES};
use super::triangle_tree::TriangleTree;

/// A two-sided surface of triangles, with a tree to search them by. It has no inside. Clones share the data.
#[derive(Clone)]
pub struct TriangleMesh(Arc<(Lists, TriangleTree)>);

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
        for (triangle, corners) in triangles.iter().enumerate() {
            if let Some(&index) = corners.iter().find(|&&index| index as usize >= vertices.len()) {
                return Err(CollisionError::IndexOutOfRange { triangle, index, vertices: vertices.len() });
            }
        }
        let corners = |at: u32| {
            let [a, b, c] = triangles[at as usize];
            [vertices[a as usize].into(), vertices[b as usize].into(), vertices[c as usize].into()]
        };
        let tree = TriangleTree::new(triangles.len() as u32, corners);
        Ok(Self(Arc::new((Lists { vertices, triangles }, tree))))
    }

    /// The vertices, as given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.0.vertices
    }

    /// The triangles, as given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.0.triangles
    }

    #[inline]
    pub(super) fn tree(&self) -> &TriangleTree {
        &self.0.1
    }
}

impl Serialize for TriangleMesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        shared::serialize_as(Arc::as_ptr(&self.0).addr(), || &self.0.0, serializer)
    }
}

impl<'de> Deserialize<'de> for TriangleMesh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        shared::deserialize_as(deserializer, |lists: Lists| Ok(Self::new(lists.vertices, lists.triangles)?))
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
