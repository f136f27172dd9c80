//! How a minimap learns what a 3D eye sees, without depending on the 3D crate.

use glam::Vec2;

use crate::error::Result;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId};

/// Maps between what an eye sees and a canvas that is a map of its space. A world has it once it has had an eye.
#[derive(Clone, Copy)]
pub struct EyeAccess {
    /// The eye that paints a canvas.
    pub eye_of: fn(&Context, CanvasId) -> Option<NodeId>,
    /// Adds the corners of the convex part of the map that an eye sees, and returns the point that it looks at.
    /// `None` if the node is no eye.
    pub outline: fn(&Context, NodeId, CanvasId, &mut Vec<Vec2>) -> Option<Vec2>,
    /// Moves an eye so that it looks at a point of the map.
    pub look_at: fn(&mut Context, NodeId, CanvasId, Vec2) -> Result,
}

impl Default for EyeAccess {
    fn default() -> Self {
        Self { eye_of: |_, _| None, outline: |_, _, _, _| None, look_at: |_, _, _, _| Ok(()) }
    }
}

crate::resource!(EyeAccess, Cache);
