//! Which nodes get input.
//!
//! A node that rests hears nothing begin. It does hear the end of what it heard begin, so that no highlight, grip or
//! held key outlasts a pause.

use viewfinder_core::internal::{is_running, is_stage_frozen};
use viewfinder_core::{Context, NodeId};

/// Whether the node is active, in a scene that is not paused and a stage that is not frozen.
pub(crate) fn hears(cx: &Context, node: NodeId) -> bool {
    is_running(cx, node) && cx.stage_of(node).is_ok_and(|stage| !is_stage_frozen(cx, stage))
}
