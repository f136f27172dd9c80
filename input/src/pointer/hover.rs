//! What is under each pointer, found anew whenever the world settles.

use viewfinder_core::Context;
use viewfinder_core::extend::keep_awake;

use super::events::{HoverEnd, HoverStart, HoverStay};
use super::gesture::{end_broken, follow_moved_paths};
use super::lock::is_pointer_locked;
use super::press::send_long_presses;
use super::route::{Receiver, Route, deliver, deliver_ending};
use super::state::{Pointers, all_captures, all_pointers, pointer_mut};
use crate::device::PointerId;
use crate::displays::is_open;

pub(crate) fn update_all(cx: &mut Context) {
    if all_captures(cx).next().is_some() {
        end_broken(cx);
        follow_moved_paths(cx);
    }
    for index in 0..all_pointers(cx).len() {
        update(cx, all_pointers(cx)[index].id);
    }
    cx.resource_mut::<Pointers>().all.retain(|pointer| pointer.is_present || pointer.id == PointerId::Mouse);
}

/// A held pointer waits for the settle: what it drags has not caught up with it yet, and would flicker.
pub(crate) fn update_unless_held(cx: &mut Context, id: PointerId) {
    if pointer_mut(cx, id).captures.is_empty() {
        update(cx, id);
    }
}

pub(crate) fn update(cx: &mut Context, id: PointerId) {
    let is_locked = id == PointerId::Mouse && is_pointer_locked(cx);
    let over = pointer_mut(cx, id).over;
    let is_in_window = is_open(cx, over.0);
    let state = pointer_mut(cx, id);
    state.is_present &= is_in_window;
    let is_present = state.is_present && !is_locked;
    // While something is being dragged, what it passes over does not light up.
    let dragged = state
        .captures
        .iter()
        .find(|capture| capture.is_dragging)
        .map(|capture| std::rc::Rc::clone(&capture.route));
    let mut now = is_present.then(|| {
        let receivers = std::mem::take(&mut cx.resource_mut::<Pointers>().spare_receivers);
        Route::at(cx, over, receivers)
    });
    if let Some((now, dragged)) = now.as_mut().zip(dragged) {
        now.receivers.retain(|receiver| dragged.has(receiver.node));
    }
    let before = std::mem::replace(&mut pointer_mut(cx, id).hover, now);
    let now = pointer_mut(cx, id).hover.as_ref();
    if before.as_ref().map(|route| &route.receivers) != now.map(|route| &route.receivers) {
        let now = now.cloned();
        send_hover_changes(cx, id, before.as_ref(), now.as_ref());
    }
    if let Some(before) = before {
        cx.resource_mut::<Pointers>().spare_receivers = before.receivers;
    }
    for index in 0..receiver_count(cx, id) {
        if let Some(stage) = stay_listener(cx, id, index).and_then(|receiver| cx.stage_of(receiver.node).ok())
        {
            keep_awake(cx, stage);
        }
    }
}

fn send_hover_changes(cx: &mut Context, id: PointerId, before: Option<&Route>, now: Option<&Route>) {
    let screen = pointer_mut(cx, id).over.1;
    let lacks =
        |route: Option<&Route>, receiver: &Receiver| route.is_none_or(|route| !route.has(receiver.node));
    if let Some(route) = before {
        for receiver in route.receivers.iter().filter(|receiver| lacks(now, receiver)) {
            deliver_ending(cx, receiver, |cx| HoverEnd {
                pointer: route.view_or_last(cx, receiver, id, screen, screen),
            });
        }
    }
    if let Some(route) = now {
        for receiver in route.receivers.iter().rev().filter(|receiver| lacks(before, receiver)) {
            deliver(cx, receiver, |cx| {
                Some(HoverStart { pointer: route.view_or_last(cx, receiver, id, screen, screen) })
            });
        }
    }
}

fn hover_of(cx: &Context, id: PointerId) -> Option<&Route> {
    super::state::pointer(cx, id)?.hover.as_ref()
}

fn receiver_count(cx: &Context, id: PointerId) -> usize {
    hover_of(cx, id).map_or(0, |route| route.receivers.len())
}

/// A hovered receiver, if it listens for `HoverStay`.
fn stay_listener(cx: &Context, id: PointerId, index: usize) -> Option<Receiver> {
    hover_of(cx, id)?
        .receivers
        .get(index)
        .copied()
        .filter(|receiver| cx.listens_for::<HoverStay>(receiver.node))
}

/// A tick's long presses and `HoverStay`s, for the current stage.
pub(crate) fn stay(cx: &mut Context) {
    send_long_presses(cx);
    for pointer in 0..all_pointers(cx).len() {
        let (id, screen) = (all_pointers(cx)[pointer].id, all_pointers(cx)[pointer].over.1);
        for index in 0..receiver_count(cx, id) {
            if let Some(receiver) = stay_listener(cx, id, index)
                .filter(|receiver| cx.stage_of(receiver.node).ok() == Some(cx.stage()))
            {
                deliver(cx, &receiver, |cx| {
                    Some(HoverStay { pointer: hover_of(cx, id)?.view(cx, &receiver, id, screen)? })
                });
            }
        }
    }
}
