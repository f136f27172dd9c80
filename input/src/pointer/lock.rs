//! A stage's wish to hold the mouse still, or to keep it in the window.

use viewfinder_core::Context;
use viewfinder_core::internal::displays::main_screen;
use viewfinder_core::internal::schedule::is_stage_frozen;

use crate::displays::focused_display;
use crate::keyboard::focus::focused_stage;

#[derive(Clone, Copy, Default)]
pub(crate) struct PointerGrab {
    pub is_locked: bool,
    pub is_confined: bool,
}
viewfinder_core::resource!(PointerGrab, State; transient);

fn wanted(cx: &Context) -> PointerGrab {
    // A frozen stage could never let go of it.
    let stage = focused_stage(cx);
    cx.resource_of_stage(stage).copied().filter(|_| !is_stage_frozen(cx, stage)).unwrap_or_default()
}

pub(crate) fn is_pointer_locked(cx: &Context) -> bool {
    wanted(cx).is_locked
}

pub(crate) fn is_pointer_confined(cx: &Context) -> bool {
    wanted(cx).is_confined && focused_display(cx) == main_screen(cx)
}
