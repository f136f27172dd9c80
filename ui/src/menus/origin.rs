//! Where a menu was opened, and on what.

use glam::Vec2;
use viewfinder_core::internal::cameras::lens;
use viewfinder_core::{CanvasId, Context, NodeId};
use viewfinder_input::internal::landing_path;
use viewfinder_input::{Picking, Pointer, SurfacePoint};

/// Where a menu was opened, and on what. It is the same for all its submenus.
///
/// For a [`ContextMenu`](super::ContextMenu) that is where the right click was, or for a key the middle of the focused
/// node or row. For any other menu it is the point or the middle of its popup's anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MenuOrigin {
    /// The innermost node there, also if a camera shows it. It may have been despawned since.
    pub target: NodeId,
    /// The point in the target's own space; for a 3D node, its texture coordinates.
    pub local: Vec2,
    /// The innermost canvas there. Over an empty part of a viewport, it is the one that the viewport shows.
    pub canvas: CanvasId,
    /// The point on that canvas.
    pub point: Vec2,
    /// Where the pointer met the target, if that is a 3D node.
    pub surface: Option<SurfacePoint>,
}

impl MenuOrigin {
    /// At a point of a node's own space, or else in its middle.
    pub(super) fn on(cx: &Context, target: NodeId, local: Option<Vec2>) -> Self {
        let local = local.unwrap_or(cx.size(target).unwrap_or_default() / 2.0);
        let (canvas, point) = match lens(cx, target) {
            Some(lens) => (lens.camera.canvas, lens.to_canvas.transform_point2(local)),
            None => (
                cx.canvas_of(target).unwrap_or_default(),
                cx.world_transform(target).unwrap_or_default().transform_point2(local),
            ),
        };
        Self { target, local, canvas, point, surface: None }
    }

    /// At a pointer, as the current node heard of it.
    pub(super) fn under(cx: &Context, pointer: &Pointer) -> Self {
        let screen = pointer.path.root();
        let hit = cx.pick_on(screen, pointer.screen);
        if let Some(hit) = hit.as_ref().filter(|hit| lens(cx, hit.node).is_none()) {
            let (target, canvas) = (hit.node, hit.path.canvas());
            return Self { target, local: hit.local, canvas, point: hit.point, surface: hit.surface };
        }
        // Nothing is hit where a camera shows an opaque background.
        let innermost = hit.map(|hit| (hit.node, hit.local)).or_else(|| {
            let path = landing_path(cx, screen, pointer.screen)?;
            let (camera, point) = (path.nodes().next_back()?, path.to_canvas(cx, pointer.screen)?);
            Some((camera, lens(cx, camera)?.from_canvas.transform_point2(point)))
        });
        let (target, local) = innermost.unwrap_or((cx.node(), pointer.local));
        Self::on(cx, target, Some(local))
    }
}
