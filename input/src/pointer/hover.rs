//! What is under each pointer, found anew whenever the world settles.

use viewfinder_core::Context;
use viewfinder_core::extend::keep_awake;

use super::events::{HoverEnd, HoverStart, HoverStay};
use super::gesture::{end_broken, follow_moved_paths};
use super::lock::is_pointer_locked;
use super::route::{Route, Stop, tell, tell_ending};
use super::state::{Pointers, all_pointers, pointer_mut};
use crate::device::PointerId;

pub(crate) fn update_all(cx: &mut Context) {
    end_broken(cx);
    follow_moved_paths(cx);
    for index in 0..all_pointers(cx).len() {
        update(cx, all_pointers(cx)[index].id);
    }
    cx.resource_mut::<Pointers>().all.retain(|pointer| pointer.is_present || pointer.id == PointerId::Mouse);
}

/// A held pointer waits for the settle: what it drags has not caught up with it yet, and would flicker.
pub(crate) fn update_unless_held(cx: &mut Context, id: PointerId) {
    if pointer_mut(cx, id).holds.is_empty() {
        update(cx, id);
    }
}

pub(crate) fn update(cx: &mut Context, id: PointerId) {
    let is_locked = id == PointerId::Mouse && is_pointer_locked(cx);
    let state = pointer_mut(cx, id);
    let (screen, is_present) = (state.position, state.is_present && !is_locked);
    // While something is being dragged, what it passes over does not light up.
    let dragged =
        state.holds.iter().find(|hold| hold.is_dragging).map(|hold| std::rc::Rc::clone(&hold.route));
    let mut now = is_present.then(|| {
        let stops = std::mem::take(&mut cx.resource_mut::<Pointers>().spare_stops);
        Route::at(cx, screen, stops)
    });
    if let Some((now, dragged)) = now.as_mut().zip(dragged) {
        now.stops.retain(|stop| dragged.has(stop.node));
    }
    let before = std::mem::replace(&mut pointer_mut(cx, id).hover, now);
    let now = pointer_mut(cx, id).hover.as_ref();
    if before.as_ref().map(|route| &route.stops) != now.map(|route| &route.stops) {
        let now = now.cloned();
        announce(cx, id, before.as_ref(), now.as_ref());
    }
    if let Some(before) = before {
        cx.resource_mut::<Pointers>().spare_stops = before.stops;
    }
    for index in 0..stop_count(cx, id) {
        if let Some(stage) = staying(cx, id, index).and_then(|stop| cx.stage_of(stop.node).ok()) {
            keep_awake(cx, stage);
        }
    }
}

fn announce(cx: &mut Context, id: PointerId, before: Option<&Route>, now: Option<&Route>) {
    let screen = pointer_mut(cx, id).position;
    let lacks = |route: Option<&Route>, stop: &Stop| route.is_none_or(|route| !route.has(stop.node));
    if let Some(route) = before {
        for stop in route.stops.iter().filter(|stop| lacks(now, stop)) {
            tell_ending(cx, stop, |cx| HoverEnd {
                pointer: route.view_or_last(cx, stop, id, screen, screen),
            });
        }
    }
    if let Some(route) = now {
        for stop in route.stops.iter().rev().filter(|stop| lacks(before, stop)) {
            tell(cx, stop, |cx| {
                Some(HoverStart { pointer: route.view_or_last(cx, stop, id, screen, screen) })
            });
        }
    }
}

fn hover_of(cx: &Context, id: PointerId) -> Option<&Route> {
    super::state::pointer(cx, id)?.hover.as_ref()
}

fn stop_count(cx: &Context, id: PointerId) -> usize {
    hover_of(cx, id).map_or(0, |route| route.stops.len())
}

/// A hovered stop, if it listens for `HoverStay`.
fn staying(cx: &Context, id: PointerId, index: usize) -> Option<Stop> {
    hover_of(cx, id)?.stops.get(index).copied().filter(|stop| cx.listens_for::<HoverStay>(stop.node))
}

/// A tick's `HoverStay`s, for the current stage.
pub(crate) fn stay(cx: &mut Context) {
    for pointer in 0..all_pointers(cx).len() {
        let (id, screen) = (all_pointers(cx)[pointer].id, all_pointers(cx)[pointer].position);
        for index in 0..stop_count(cx, id) {
            if let Some(stop) =
                staying(cx, id, index).filter(|stop| cx.stage_of(stop.node).ok() == Some(cx.stage()))
            {
                tell(cx, &stop, |cx| {
                    Some(HoverStay { pointer: hover_of(cx, id)?.view(cx, &stop, id, screen)? })
                });
            }
        }
    }
}
