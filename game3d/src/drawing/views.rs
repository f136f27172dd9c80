//! Which eye paints which canvas, and which of those pictures a change damages.

use viewfinder_core::{CanvasId, Context, Mask, NodeId, StageId};

use super::eye::Viewpoint;
use super::frustum::Frustum;
use super::mesh_bins::DrawnBounds;

/// An eye that paints a canvas, as of the last settle.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub node: NodeId,
    pub stage: StageId,
    pub canvas: CanvasId,
    pub viewpoint: Viewpoint,
    pub frustum: Frustum,
    /// What is out of sight can still cast a shadow into it.
    pub has_shadows: bool,
    pub is_damaged: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Views {
    pub all: Vec<View>,
}
viewfinder_core::resource!(Views, Cache);

impl Views {
    #[inline]
    pub fn damage(&mut self, DrawnBounds { stage, sphere, mask, casts_shadows }: DrawnBounds) {
        for view in self.all.iter_mut().filter(|view| !view.is_damaged) {
            view.is_damaged = view.stage == stage
                && view.viewpoint.eye.mask.intersects(mask)
                && ((casts_shadows && view.has_shadows) || view.frustum.sees(sphere));
        }
    }

    #[inline]
    pub fn are_all_damaged(&self) -> bool {
        self.all.iter().all(|view| view.is_damaged)
    }

    /// Damages the views of a stage that see any of these channels.
    pub fn damage_all(&mut self, stage: StageId, mask: Mask) {
        for view in &mut self.all {
            view.is_damaged |= view.stage == stage && view.viewpoint.eye.mask.intersects(mask);
        }
    }
}

#[inline]
pub(crate) fn all(cx: &Context) -> &[View] {
    cx.resource::<Views>().map_or(&[], |views| &views.all)
}

#[inline]
pub(crate) fn on_canvas(cx: &Context, canvas: CanvasId) -> Option<&View> {
    all(cx).iter().find(|view| view.canvas == canvas)
}
