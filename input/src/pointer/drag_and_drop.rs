//! Drag and drop: a typed payload carried from one node to another, across canvases and stages.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use viewfinder_core::{Context, Error, NodeId, Result};

use super::events::Pointer;
use super::route::{Route, Stop, tell, tell_ending};
use super::state::{Cargo, CarryPhase, current_hold, hold_mut, pointer_mut};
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
    let tell: fn(&mut Context, &Stop, CarryPhase, Pointer, &Cargo) = |cx, stop, phase, pointer, cargo| {
        let (Ok(payload), source) = (Rc::clone(&cargo.payload).downcast::<T>(), cargo.source) else { return };
        match phase {
            CarryPhase::Over => _ = tell(cx, stop, |_| Some(CarriedOver { pointer, payload, source })),
            CarryPhase::Left => tell_ending(cx, stop, |_| CarriedAway { pointer, payload, source }),
            CarryPhase::Dropped => _ = tell(cx, stop, |_| Some(Dropped { pointer, payload, source })),
        }
    };
    let cargo = Cargo {
        payload: Rc::new(payload),
        is_wanted_by: Context::listens_for::<Dropped<T>>,
        tell,
        source: cx.node(),
    };
    let hold = current_hold(cx).filter(|hold| hold.is_dragging);
    hold.ok_or(Error::Invalid {
        what: "`carry`",
        why: "must be called from a listener for DragStart or Drag",
    })?
    .cargo = Some(cargo);
    Ok(())
}

/// Finds the drop target under a hold's cargo, and tells the old and the new one.
pub(super) fn follow(cx: &mut Context, id: PointerId, button: MouseButton) {
    let Some(cargo) = hold_mut(cx, id, button).and_then(|hold| hold.cargo.clone()) else { return };
    let screen = pointer_mut(cx, id).position;
    // The source often moves along under the pointer.
    let path = HitPath::direct(cx.screen());
    let found = Landing::find(cx, path.copied(), screen, |node| {
        node.is_none_or(|it| !cx.is_within(it, cargo.source))
    });
    let route = Route::new(cx, found.unwrap_or(Landing { path, node: None }), Vec::new());
    let target = route.stops.iter().find(|stop| (cargo.is_wanted_by)(cx, stop.node));
    let now = target.and_then(|stop| Some((*stop, route.view(cx, stop, id, screen)?)));
    let before = hold_mut(cx, id, button).and_then(|hold| std::mem::replace(&mut hold.over, now.clone()));
    if let Some((stop, pointer)) =
        before.filter(|old| now.as_ref().is_none_or(|new| new.0.node != old.0.node))
    {
        (cargo.tell)(cx, &stop, CarryPhase::Left, pointer, &cargo);
    }
    if let Some((stop, pointer)) = now {
        (cargo.tell)(cx, &stop, CarryPhase::Over, pointer, &cargo);
    }
}

/// Ends the carrying, and returns the node that took the cargo.
pub(super) fn finish(cx: &mut Context, hold: &super::state::Hold, is_cancelled: bool) -> Option<NodeId> {
    let (cargo, (stop, pointer)) = hold.cargo.as_ref().zip(hold.over.as_ref())?;
    (cargo.tell)(cx, stop, CarryPhase::Left, pointer.clone(), cargo);
    (!is_cancelled && accepts_input(cx, stop.node)).then(|| {
        (cargo.tell)(cx, stop, CarryPhase::Dropped, pointer.clone(), cargo);
        stop.node
    })
}
