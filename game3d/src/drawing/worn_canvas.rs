//! Meshes that show a canvas, and meshes that the pointer passes through.

use serde::{Deserialize, Serialize};
use viewfinder_core::{CanvasId, Component};

/// Makes a canvas the texture of the node's [`Mesh`](crate::Mesh), live and interactive.
///
/// The canvas's extent fills the texture coordinates from 0 to 1. It is painted as finely as it is seen, and only
/// while it is seen. The pointer goes through the ray into the canvas, unless a nearer mesh is in the way, and a drag
/// keeps tracking beyond the mesh's edge. With no [`Material`](crate::Material) the mesh is unlit.
///
/// A canvas that would show itself, such as one that an eye of the same stage paints, is refused with
/// [`Error::CameraCycle`](viewfinder_core::Error::CameraCycle).
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_input::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let panel = world.add_canvas(400.0, 200.0)?;
/// let button = world.spawn((Shape::rect(100.0, 40.0, Color::ORANGE), Collider::rect())).on(panel).at(150.0, 80.0).id();
/// world.spawn((Mesh::panel(2.0, 1.0), WornCanvas::new(panel)));
/// world.spawn(Eye::default()).at_xyz(1.0, 0.5, 3.0).looking_at(Vec3::ZERO);
/// world.settle();
/// assert_eq!(world.pick(vec2(640.0, 360.0)).unwrap().node, button);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct WornCanvas {
    pub(crate) canvas: CanvasId,
    #[serde(rename = "interactive", default = "is_so")]
    pub(crate) is_interactive: bool,
}

fn is_so() -> bool {
    true
}

impl WornCanvas {
    /// Shows this canvas, and lets the pointer into it.
    pub const fn new(canvas: CanvasId) -> Self {
        Self { canvas, is_interactive: true }
    }

    /// Only shows it: the pointer stops at the mesh.
    pub const fn display_only(self) -> Self {
        Self { is_interactive: false, ..self }
    }

    /// The canvas.
    pub const fn canvas(&self) -> CanvasId {
        self.canvas
    }
}

/// Lets the pointer pass through the node's [`Mesh`](crate::Mesh), [`Model`](crate::Model) or
/// [`Terrain`](crate::Terrain). Without it, every mesh that is seen can be hit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Unpickable;

/// Marks a mesh that only draws a piece of its parent, so that a hit on it is a hit on the parent.
#[derive(Clone, Copy)]
pub(crate) struct PartOfParent;

impl Component for PartOfParent {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_PRIVATE: bool = true;
}
