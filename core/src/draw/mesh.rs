//! Triangles in two dimensions.

use std::sync::Arc;

use glam::Vec2;

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::{Error, Result};

/// A corner of a [`Mesh2d`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex2d {
    pub(crate) position: Vec2,
    pub(crate) uv: Vec2,
    pub(crate) color: Color,
}

impl Vertex2d {
    /// A corner with a colour, which is blended across its triangles.
    pub fn new(position: impl Into<Vec2>, color: Color) -> Self {
        Self { position: position.into(), uv: Vec2::ZERO, color }
    }

    /// Sets where it lies in the mesh's image: `(0, 0)` is the top left and `(1, 1)` the bottom right. Beyond
    /// those the image repeats.
    pub fn uv(mut self, u: f32, v: f32) -> Self {
        self.uv = Vec2::new(u, v);
        self
    }
}

/// Coloured or textured triangles. Clones are cheap. Their edges are not smoothed, so they meet with no seam.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh2d {
    pub(crate) vertices: Arc<[Vertex2d]>,
    pub(crate) indices: Arc<[u32]>,
    pub(crate) image: Option<Image>,
    pub(crate) repeats: bool,
    bounds: Rect,
}

impl Mesh2d {
    /// The greatest number of vertices, and of triangles.
    pub const MAX_SIZE: usize = 1 << 22;

    /// A mesh with three indices into `vertices` for each triangle.
    pub fn new(vertices: impl Into<Arc<[Vertex2d]>>, indices: impl Into<Arc<[u32]>>) -> Result<Self> {
        let (vertices, indices) = (vertices.into(), indices.into());
        if vertices.len().max(indices.len() / 3) > Self::MAX_SIZE {
            return Err(Error::Limit {
                what: "the number of vertices or triangles in a 2D mesh",
                limit: Self::MAX_SIZE,
            });
        }
        if !vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()) {
            return Err(Error::NonFinite { what: "a mesh's vertices" });
        }
        if indices.len() % 3 != 0 {
            return Err(Error::Invalid { what: "a mesh's indices", why: "must come in threes" });
        }
        if indices.iter().any(|&index| index as usize >= vertices.len()) {
            return Err(Error::Invalid {
                what: "a mesh's indices",
                why: "must each name one of its vertices",
            });
        }
        let bounds = Rect::around(vertices.iter().map(|vertex| vertex.position));
        let repeats = vertices.iter().any(|vertex| vertex.uv != vertex.uv.clamp(Vec2::ZERO, Vec2::ONE));
        Ok(Self { vertices, indices, image: None, repeats, bounds })
    }

    /// Multiplies its colours by an image.
    pub fn textured(mut self, image: &Image) -> Self {
        self.image = Some(image.clone());
        self
    }

    /// The smallest rectangle round its vertices.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mesh_with_a_bad_index_or_vertex_is_refused() {
        let corner = Vertex2d::new([0.0, 0.0], Color::RED);
        assert!(Mesh2d::new([corner; 3], [0, 1, 2]).is_ok());
        assert!(Mesh2d::new([corner; 3], [0, 1, 3]).is_err());
        assert!(Mesh2d::new([corner; 3], [0, 1]).is_err());
        assert!(Mesh2d::new([corner.uv(f32::NAN, 0.0); 3], [0, 1, 2]).is_err());
    }
}
