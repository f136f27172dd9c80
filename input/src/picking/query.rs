//! The questions that user code asks of the pick index.

use std::ops::ControlFlow;

use glam::Vec2;
use viewfinder_core::internal::cameras::lens;
use viewfinder_core::{CanvasId, Context, Mask, NodeId};

use super::area::{Area, mapped, nodes_along, nodes_in, within_box};
use super::explain::{Explanation, explain};
use super::hit::{Hit, HitPath};
use super::locate::{locate, paths_between};
use super::walk::{WalkItem, first_hit, walk};
use crate::displays::focused_first;
use crate::pointer::events::Pointer;
use crate::pointer::state::place_of;

/// Finds what is at a point or in an area, in the order in which it is drawn. Implemented for [`Context`].
///
/// The answers are as of the world's last settle, which follows every event and tick.
pub trait Picking: sealed::Sealed {
    /// The topmost node at a point of this stage's screen, through any cameras. Through up to four it allocates nothing.
    fn pick(&self, point: Vec2) -> Option<Hit>;

    /// Like [`pick`](Self::pick), from a point of any canvas.
    fn pick_on(&self, canvas: CanvasId, point: Vec2) -> Option<Hit>;

    /// The topmost node under a pointer, in whichever window of the system it is over. A drag can leave the window in
    /// which it began.
    fn pick_under(&self, pointer: &Pointer) -> Option<Hit>;

    /// Every node at a point of this stage's screen, from the top down to the first opaque background.
    fn pick_all(&self, point: Vec2) -> Vec<Hit>;

    /// Like [`pick_all`](Self::pick_all), from a point of any canvas.
    fn pick_all_on(&self, canvas: CanvasId, point: Vec2) -> Vec<Hit>;

    /// The nodes of a canvas whose colliders touch an area of it, from the top down. If an eye paints the canvas, the
    /// meshes that reach into the area follow, nearest first. Nodes that others cover are found too. Of a node
    /// that keeps its size on screen only the pivot counts, and of such a stroke only the middle line.
    fn pick_area(&self, canvas: CanvasId, area: impl Into<Area>) -> Vec<NodeId>;

    /// The nodes that a camera shows within an area of its own box, as [`pick_area`](Self::pick_area) orders them.
    fn pick_area_through(&self, camera: NodeId, area: impl Into<Area>) -> Vec<NodeId>;

    /// The nodes at the end of a path that are seen within an area of its root, as [`pick_area`](Self::pick_area) orders
    /// them. With a pointer event's path and a rectangle of the screen, this is a box selection through any cameras.
    fn pick_area_along(&self, path: &HitPath, area: impl Into<Area>) -> Vec<NodeId>;

    /// Every way in which this stage's [screens](Context::screens) show a canvas to the pointer. Those in the window that
    /// has the keyboard come first, and within a window the shortest does.
    fn paths_to(&self, canvas: CanvasId) -> Vec<HitPath>;

    /// A point of this stage's screen at which a press would reach the node, if one is found among a few hundred
    /// samples of each place where it is shown.
    fn locate(&self, node: NodeId) -> Option<Vec2>;

    /// Everything at a point of this stage's screen, with the coordinates at each camera and the reason why each node
    /// is or is not picked. It looks at every node, so it is for debugging.
    fn explain(&self, point: Vec2) -> Explanation;
}

pub(crate) mod sealed {
    /// Keeps the context's extension traits free to grow.
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Context {}
}

impl Picking for Context {
    #[inline]
    fn pick(&self, point: Vec2) -> Option<Hit> {
        self.pick_on(self.screen(), point)
    }

    fn pick_on(&self, canvas: CanvasId, point: Vec2) -> Option<Hit> {
        first_hit(self, canvas, point)
    }

    fn pick_under(&self, pointer: &Pointer) -> Option<Hit> {
        let (screen, point) = place_of(self, pointer);
        self.pick_on(screen, point)
    }

    fn pick_all(&self, point: Vec2) -> Vec<Hit> {
        self.pick_all_on(self.screen(), point)
    }

    fn pick_all_on(&self, canvas: CanvasId, point: Vec2) -> Vec<Hit> {
        let mut hits = Vec::new();
        walk(self, HitPath::direct(canvas), point, |met, path, point| {
            hits.extend(met.into_hit(path, point));
            if matches!(met, WalkItem::Floor) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        hits
    }

    fn pick_area(&self, canvas: CanvasId, area: impl Into<Area>) -> Vec<NodeId> {
        nodes_in(self, canvas, area.into().polygon(), Mask::ALL)
    }

    fn pick_area_through(&self, camera: NodeId, area: impl Into<Area>) -> Vec<NodeId> {
        let Some(lens) = lens(self, camera) else { return Vec::new() };
        let area = mapped(&within_box(area.into().polygon(), lens.size), lens.to_canvas);
        nodes_in(self, lens.camera.canvas, area, lens.camera.mask)
    }

    fn pick_area_along(&self, path: &HitPath, area: impl Into<Area>) -> Vec<NodeId> {
        nodes_along(self, path, area.into().polygon()).unwrap_or_default()
    }

    fn paths_to(&self, canvas: CanvasId) -> Vec<HitPath> {
        let screens = focused_first(self, self.screens());
        screens.into_iter().flat_map(|screen| paths_between(self, screen, canvas)).collect()
    }

    fn explain(&self, point: Vec2) -> Explanation {
        explain(self, self.screen(), point)
    }

    fn locate(&self, node: NodeId) -> Option<Vec2> {
        locate(self, self.screen(), node)
    }
}
