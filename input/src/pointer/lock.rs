//! A stage's wish to hide the mouse and hold it still.

use viewfinder_core::Context;
use viewfinder_core::internal::schedule::is_stage_frozen;

use crate::keyboard::focus::focused_stage;

#[derive(Clone, Default)]
pub(crate) struct PointerLock(pub bool);
viewfinder_core::resource!(PointerLock, State; transient);

pub(crate) fn is_pointer_locked(cx: &Context) -> bool {
    // A frozen stage could never let go of it.
    let stage = focused_stage(cx);
    cx.resource_of_stage::<PointerLock>(stage).is_some_and(|lock| lock.0) && !is_stage_frozen(cx, stage)
}
