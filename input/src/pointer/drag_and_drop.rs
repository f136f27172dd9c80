//! Drag and drop: a typed payload carried from one node to another, across canvases and stages.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use viewfinder_core::{Context, Error, NodeId, Result};

use super::events::Pointer;
use super::route::{Receiver, Route, deliver, deliver_ending};
use super::state::{Carried, CarryPhase, capture_mut, current_capture, pointer_mut};
use crate::device::{MouseButton, PointerId};
use crate::dispatch::targets::accepts_input;
use crate::picking::hit::HitPath;
use crate::picking::walk::Landing;

macro_rules! carry_events {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        #[non_exhaustive]
        pub struct $name<T> {
            /// Where the pointer is.
            pub pointer: Pointer,
            /// What is carried.
            pub payload: Rc<T>,
            /// The node whose listener called [`carry`](crate::Input::carry).
            pub source: NodeId,
        }

        impl<T> Deref for $name<T> {
            type Target = Pointer;

            fn deref(&self) -> &Pointer {
                &self.pointer
            }
        }
    )*};
}

carry_events! {
    /// A `T` was let go over the node. Listening for this is what makes a node a drop target for `T`s; of those on the
    /// pointer's way, the innermost gets it.
    Dropped
    /// A `T` came or moved over this drop target.
    CarriedOver
    /// A `T` is no longer over this drop target: it moved on, was dropped, or the drag was cancelled.
    CarriedAway
}

pub(crate) fn start<T: Any>(cx: &mut Context, payload: T) -> Result {
    let deliver: fn(&mut Context, &Receiver, CarryPhase, Pointer, &Carried) =
        |cx, receiver, phase, pointer, carried| {
            let (Ok(payload), source) = (Rc::clone(&carried.payload).downcast::<T>(), carried.source) else {
                return;
            };
            match phase {
                CarryPhase::Over => {
                    _ = deliver(cx, receiver, |_| Some(CarriedOver { pointer, payload, source }))
                }
                CarryPhase::Left => {
                    deliver_ending(cx, receiver, |_| CarriedAway { pointer, payload, source })
                }
                CarryPhase::Dropped => {
                    _ = deliver(cx, receiver, |_| Some(Dropped { pointer, payload, source }))
                }
            }
        };
    let carried = Carried {
        payload: Rc::new(payload),
        is_wanted_by: Context::listens_for::<Dropped<T>>,
        deliver,
        source: cx.node(),
    };
    let capture = current_capture(cx).filter(|capture| capture.is_dragging);
    capture
        .ok_or(Error::Invalid {
            what: "`carry`",
            why: "must be called from a listener for DragStart or Drag",
        })?
        .carried = Some(carried);
    Ok(())
}

/// Finds the drop target under a capture's payload, and tells the old and the new one.
pub(super) fn follow(cx: &mut Context, id: PointerId, button: MouseButton) {
    let Some(carried) = capture_mut(cx, id, button).and_then(|capture| capture.carried.clone()) else {
        return;
    };
    let (root, screen) = pointer_mut(cx, id).over;
    // The source often moves along under the pointer.
    let path = HitPath::direct(root);
    let found = Landing::find(cx, path.copied(), screen, |node| {
        node.is_none_or(|it| !cx.is_within(it, carried.source))
    });
    let route = Route::new(cx, found.unwrap_or(Landing { path, node: None }), Vec::new());
    let target = route.receivers.iter().find(|receiver| (carried.is_wanted_by)(cx, receiver.node));
    let now = target.and_then(|receiver| Some((*receiver, route.view(cx, receiver, id, screen)?)));
    let before =
        capture_mut(cx, id, button).and_then(|capture| std::mem::replace(&mut capture.over, now.clone()));
    if let Some((receiver, pointer)) =
        before.filter(|old| now.as_ref().is_none_or(|new| new.0.node != old.0.node))
    {
        (carried.deliver)(cx, &receiver, CarryPhase::Left, pointer, &carried);
    }
    if let Some((receiver, pointer)) = now {
        (carried.deliver)(cx, &receiver, CarryPhase::Over, pointer, &carried);
    }
}

/// Ends the carrying, and returns the node that took the payload.
pub(super) fn finish(
    cx: &mut Context,
    capture: &super::state::Capture,
    is_cancelled: bool,
) -> Option<NodeId> {
    let (carried, (receiver, pointer)) = capture.carried.as_ref().zip(capture.over.as_ref())?;
    (carried.deliver)(cx, receiver, CarryPhase::Left, pointer.clone(), carried);
    (!is_cancelled && accepts_input(cx, receiver.node)).then(|| {
        (carried.deliver)(cx, receiver, CarryPhase::Dropped, pointer.clone(), carried);
        receiver.node
    })
}
