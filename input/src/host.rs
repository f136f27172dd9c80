//! What the world asks of the window that it is in.

use viewfinder_core::internal::{extension_of_stage, is_stage_frozen};
use viewfinder_core::{Context, NodeId, Rect};

use crate::focus::{focus_path, focused_stage, text_target};

#[derive(Default)]
pub(crate) struct PointerLock(pub bool);

#[derive(Default)]
pub(crate) struct Requests {
    pub copied: Option<String>,
    pub wants_paste: bool,
}

/// A stage's caret, in its node's own space.
#[derive(Default)]
pub(crate) struct Caret(pub Option<(NodeId, Rect)>);

pub(crate) fn is_pointer_locked(cx: &Context) -> bool {
    // A frozen stage could never let go of it.
    let stage = focused_stage(cx);
    extension_of_stage::<PointerLock>(cx, stage).is_some_and(|lock| lock.0) && !is_stage_frozen(cx, stage)
}

/// The caret of the node that is typed into, or else its box, on the main screen.
pub(crate) fn text_area(cx: &Context) -> Option<Rect> {
    let node = text_target(cx)?;
    let caret = extension_of_stage::<Caret>(cx, focused_stage(cx))
        .and_then(|caret| caret.0)
        .filter(|caret| caret.0 == node);
    let rect = caret.map_or(Rect::from_size(cx.size(node).ok()?), |(_, rect)| rect);
    focus_path(cx, focused_stage(cx))?.bounds_on_root(cx, node, rect)
}
