//! Which window of the system the events come from, and which has the keyboard.

use std::cell::Cell;

use viewfinder_core::internal::displays::{display_state, main_screen};
use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{CanvasId, Context, NodeId, StageId};

/// Sent to a [`Display`](viewfinder_core::Display)'s node when the user asks to close its window. The node is despawned
/// unless a listener refuses.
#[derive(Debug)]
pub struct DisplayCloseRequested {
    is_refused: Cell<bool>,
}

impl DisplayCloseRequested {
    /// Keeps the node. To close the window and keep what is in it, make the node inactive as well.
    pub fn refuse(&self) {
        self.is_refused.set(true);
    }
}

/// Sent to every stage just before the keyboard goes from one of the app's windows to another.
#[derive(Clone, Copy, Debug)]
pub struct LeavingDisplay;

#[derive(Clone, Default)]
pub(crate) struct DisplayInput {
    /// The screen that the last [`InputEvent::Display`](crate::InputEvent::Display) named.
    pub source: Option<CanvasId>,
    pub focused: Option<CanvasId>,
    /// For each window that the keyboard has left: the stage and the node that had it there.
    pub left_at: Vec<(CanvasId, StageId, Option<NodeId>)>,
}
viewfinder_core::resource!(DisplayInput, State; transient);

pub(crate) fn is_open(cx: &Context, screen: CanvasId) -> bool {
    display_state(cx, screen).is_some()
}

/// The main window stands in for one that has closed.
fn or_main(cx: &Context, screen: Option<CanvasId>) -> CanvasId {
    screen.filter(|&screen| is_open(cx, screen)).unwrap_or_else(|| main_screen(cx))
}

/// The screen of the window that the next event is taken to come from.
pub fn source_display(cx: &Context) -> CanvasId {
    or_main(cx, cx.resource::<DisplayInput>().and_then(|input| input.source))
}

pub(crate) fn focused_display(cx: &Context) -> CanvasId {
    or_main(cx, cx.resource::<DisplayInput>().and_then(|input| input.focused))
}

/// These screens, with that of the window which has the keyboard first.
pub(crate) fn focused_first(
    cx: &Context,
    screens: impl Iterator<Item = CanvasId>,
) -> smallvec::SmallVec<[CanvasId; 4]> {
    let (mut screens, focused) = (screens.collect::<smallvec::SmallVec<_>>(), focused_display(cx));
    screens.sort_by_key(|&screen| screen != focused);
    screens
}

pub(crate) fn request_close(cx: &mut Context, name: &str) {
    let Some(node) = cx.display(name).and_then(|screen| display_state(cx, screen)?.node) else { return };
    let request = DisplayCloseRequested { is_refused: Cell::new(false) };
    deliver_now(cx, Recipients::Node(node), &request);
    if !request.is_refused.get() {
        cx.despawn(node);
    }
}
