//! Which nodes get input.
//!
//! A node that rests hears nothing begin. It does hear the end of what it heard begin, so that no highlight, grip or
//! held key outlasts a pause.

use viewfinder_core::extend::is_running;
use viewfinder_core::internal::schedule::{is_fading_out, is_stage_frozen};
use viewfinder_core::{Context, NodeId, StageId};

/// Whether a stage is neither frozen nor fading to another scene.
pub(crate) fn stage_hears(cx: &Context, stage: StageId) -> bool {
    !is_stage_frozen(cx, stage) && !is_fading_out(cx, stage)
}

/// Whether the node is active, in a scene that is not paused and a stage that hears.
pub(crate) fn hears(cx: &Context, node: NodeId) -> bool {
    is_running(cx, node) && cx.stage_of(node).is_ok_and(|stage| stage_hears(cx, stage))
}
