//! A user's shader, as a frame names it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use super::texture::TextureId;
use crate::shader::code::ShaderCode;

/// A user's shader, with all that it reads.
#[derive(Clone, Debug)]
pub struct ShaderCall {
    /// The renderer keeps its pipelines for as long as this lives.
    pub code: Arc<ShaderCode>,
    /// The bytes of its uniform.
    pub parameters: Vec<u8>,
    /// One for each texture that it declares, and then the picture of a post effect.
    pub textures: Vec<TextureId>,
    /// What the library's own functions read.
    pub inputs: ShaderInputs,
}

/// `ShaderInputs` of `shader/common.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShaderInputs {
    to_box: [[f32; 4]; 2],
    from_box: [[f32; 4]; 2],
    /// The least and the greatest texture coordinates at which a post effect's picture is read.
    pub limits: [f32; 4],
    /// The size of the box, in its node's units. For a mesh, how far a vertex can be moved.
    pub size: Vec2,
    /// In seconds.
    pub time: f32,
    /// 1 if the picture's texels are read as squares, and otherwise 0.
    pub is_pixelated: f32,
}

impl ShaderInputs {
    /// For a box of this size. `to_box` takes a quad's texture coordinates to 0 to 1 across the box.
    pub fn new(size: Vec2, to_box: Affine2, time: f32) -> Self {
        let rows =
            |map: Affine2| [0, 1].map(|row| [map.x_axis[row], map.y_axis[row], map.translation[row], 0.0]);
        let (to_box, from_box) = (rows(to_box), rows(to_box.inverse()));
        Self { to_box, from_box, limits: [0.0, 0.0, 1.0, 1.0], size, time, is_pixelated: 0.0 }
    }
}
