//! What the world asks of the window that it is in.

use viewfinder_core::{Context, NodeId, Rect};

use crate::keyboard::focus::{focus_path, focused_stage, text_target};
use crate::pointer::cursor::{self, Cursor};
use crate::pointer::lock::{is_pointer_confined, is_pointer_locked};

/// What a world wants of the window that it is in. A host takes these after each event and tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HostRequests {
    /// The mouse cursor's shape.
    pub cursor: Cursor,
    /// Whether the mouse should be hidden and held still.
    pub is_pointer_locked: bool,
    /// Whether the mouse should be kept inside the main window.
    pub is_pointer_confined: bool,
    /// While text is being typed: where the caret is in the [focused window](crate::Input::focused_display), for an
    /// input method's window.
    pub text_area: Option<Rect>,
    /// Text to put on the clipboard.
    pub copied: Option<String>,
    /// Whether to answer with [`InputEvent::Paste`](crate::InputEvent::Paste).
    pub wants_paste: bool,
}

impl HostRequests {
    /// The world's requests as they are now. Those about the clipboard are given once.
    pub fn take(cx: &mut Context) -> Self {
        let requests = cx.resource_mut::<Requests>();
        Self {
            copied: requests.copied.take(),
            wants_paste: std::mem::take(&mut requests.wants_paste),
            cursor: cursor::current(cx).unwrap_or_default(),
            is_pointer_locked: is_pointer_locked(cx) && is_app_focused(cx),
            is_pointer_confined: is_pointer_confined(cx) && is_app_focused(cx),
            text_area: text_area(cx),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct WindowBlurred(pub bool);
viewfinder_core::resource!(WindowBlurred, State; transient);

pub(crate) fn is_app_focused(cx: &Context) -> bool {
    !cx.resource::<WindowBlurred>().is_some_and(|blurred| blurred.0)
}

#[derive(Clone, Default)]
pub(crate) struct Requests {
    pub copied: Option<String>,
    pub wants_paste: bool,
}
viewfinder_core::resource!(Requests, State; transient);

/// A stage's caret, in its node's own space.
#[derive(Clone, Default)]
pub(crate) struct Caret(pub Option<(NodeId, Rect)>);
viewfinder_core::resource!(Caret, State; transient);

/// The caret of the node that is typed into, or else its box, on its window's screen.
fn text_area(cx: &Context) -> Option<Rect> {
    let node = text_target(cx)?;
    let caret = cx
        .resource_of_stage::<Caret>(focused_stage(cx))
        .and_then(|caret| caret.0)
        .filter(|caret| caret.0 == node);
    let rect = caret.map_or(Rect::from_size(cx.size(node).ok()?), |(_, rect)| rect);
    focus_path(cx, focused_stage(cx))?.bounds_on_root(cx, node, rect)
}
