//! Which nodes get input.
//!
//! A node that is paused or inactive gets no event that begins something. It does get the end of what began earlier, so
//! that no highlight, drag or held key outlasts a pause.

use viewfinder_core::extend::is_running;
use viewfinder_core::internal::schedule::{is_fading_out, is_stage_frozen};
use viewfinder_core::{Context, NodeId, StageId};

/// Whether a stage is neither frozen nor fading to another scene.
pub(crate) fn stage_accepts_input(cx: &Context, stage: StageId) -> bool {
    !is_stage_frozen(cx, stage) && !is_fading_out(cx, stage)
}

/// Whether the node is active, in a scene that is not paused and a stage that accepts input.
pub(crate) fn accepts_input(cx: &Context, node: NodeId) -> bool {
    is_running(cx, node) && cx.stage_of(node).is_ok_and(|stage| stage_accepts_input(cx, stage))
}
