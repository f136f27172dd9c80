//! How something other than 2D nodes answers a point of a canvas: a 3D view does so with a ray.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};
use viewfinder_core::{CanvasId, Context, Mask, NodeId};

/// Where a ray met a 3D node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// The point, in the 3D world.
    pub point: Vec3,
    /// The surface's normal there.
    pub normal: Vec3,
    /// How far it is from the eye, in metres.
    pub distance: f32,
    /// The root of the model that the node is a part of, or hangs under.
    pub model: Option<NodeId>,
}

/// Makes a [`SurfacePoint`] for an underlay.
pub fn surface_point(point: Vec3, normal: Vec3, distance: f32, model: Option<NodeId>) -> SurfacePoint {
    SurfacePoint { point, normal, distance, model }
}

/// A step of a path that goes through a mesh wearing a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshStep {
    /// The node whose 3D view was looked through.
    pub view: NodeId,
    /// The node that wears the canvas.
    pub mesh: NodeId,
    /// The underlay's own note of where the mesh was met, by which it maps points that miss the mesh.
    pub part: u32,
}

/// A 3D node under a point.
#[derive(Clone, Copy, Debug)]
pub struct UnderlayHit {
    /// The node.
    pub node: NodeId,
    /// Its texture coordinates there.
    pub local: Vec2,
    /// Where it was met.
    pub surface: SurfacePoint,
    /// If it wears a canvas that takes the pointer: the step into that, the canvas, and the point on it.
    pub worn: Option<(MeshStep, CanvasId, Vec2)>,
}

/// Is given each 3D node under a point, and says whether to go on.
pub type UnderlayVisitor<'a> = &'a mut dyn FnMut(UnderlayHit) -> ControlFlow<()>;

/// What lies beneath the 2D nodes of some canvases.
#[derive(Clone, Copy)]
pub struct UnderlayPicker {
    /// Whether a canvas has a view. Such a canvas stops the pointer, like an opaque background.
    pub covers: fn(&Context, CanvasId) -> bool,
    /// Visits what is under a point of such a canvas, nearest first.
    pub answer: fn(&Context, CanvasId, Vec2, Mask, UnderlayVisitor<'_>) -> ControlFlow<()>,
    /// The 3D nodes that a view shows within a convex polygon of its canvas, nearest first.
    pub nodes_in: fn(&Context, CanvasId, &[Vec2], Mask) -> Vec<NodeId>,
    /// The canvases before and after a step, if it still leads anywhere.
    pub ends: fn(&Context, MeshStep) -> Option<(CanvasId, CanvasId)>,
    /// Maps a point of the view's canvas to the worn one, beyond the mesh too.
    pub inward: fn(&Context, MeshStep, Vec2) -> Option<Vec2>,
    /// Maps a point of the worn canvas to the view's.
    pub outward: fn(&Context, MeshStep, Vec2) -> Option<Vec2>,
    /// Every step that leads to a canvas.
    pub steps_to: fn(&Context, CanvasId) -> Vec<MeshStep>,
    /// For a 3D node: each canvas that views it, with a point there at which it may be hit.
    pub sightings: fn(&Context, NodeId) -> Vec<(CanvasId, Vec2)>,
}
