//! What follows a press: drags, the release and clicks, with capture. And the wheel.

use std::rc::Rc;

use glam::Vec2;
use smallvec::SmallVec;
use viewfinder_core::Context;

use super::drag_and_drop;
use super::events::{Click, DoubleClick, Drag, DragEnd, DragStart, HoverMove, Release, Wheel};
use super::press::{self, drag_threshold};
use super::route::{Route, deliver, deliver_ending};
use super::state::{Capture, DragPoints, Pointers, all_captures, capture_mut, pointer, pointer_mut};
use crate::actions::binding::Control;
use crate::actions::state as actions;
use crate::device::{MouseButton, PointerId};
use crate::dispatch::targets::accepts_input;
use crate::displays::is_open;
use crate::picking::walk::Landing;

pub(crate) const PIXELS_PER_LINE: f32 = 40.0;

pub(crate) fn press(cx: &mut Context, id: PointerId, button: MouseButton) {
    // A second press means that the release was lost.
    end(cx, id, button, true);
    press::begin(cx, id, button);
}

fn held_buttons(cx: &mut Context, id: PointerId) -> SmallVec<[MouseButton; 4]> {
    pointer_mut(cx, id).captures.iter().map(|capture| capture.button).collect()
}

/// Tells the nodes that a pointer is now at its recorded position. Unless it is held, its hover is up to date.
pub(crate) fn moved(cx: &mut Context, id: PointerId, from: Vec2) {
    let buttons = held_buttons(cx, id);
    let screen = pointer_mut(cx, id).position;
    let is_heard = |route: &&Route| route.receivers.iter().any(|it| cx.listens_for::<HoverMove>(it.node));
    if buttons.is_empty()
        && let Some(route) = pointer(cx, id).and_then(|it| it.hover.as_ref()).filter(is_heard).cloned()
    {
        route.bubble(cx, id, screen, |pointer| HoverMove { pointer });
    }
    for button in buttons {
        if let Some(stage) = capture_mut(cx, id, button)
            .filter(|capture| capture.owner.is_none())
            .and_then(|capture| capture.game)
        {
            actions::add_motion(cx, stage, actions::Motion::Drag(button), screen - from);
        }
        drag(cx, id, button);
    }
}

fn drag(cx: &mut Context, id: PointerId, button: MouseButton) -> Option<()> {
    let screen = pointer_mut(cx, id).position;
    let capture = capture_mut(cx, id, button)?;
    let starts_to_move = !capture.has_moved && capture.pressed_at.distance(screen) > drag_threshold(id);
    capture.has_moved |= starts_to_move;
    if starts_to_move {
        press::send_delayed(cx, id, button);
    }
    let route = Rc::clone(&capture_mut(cx, id, button)?.route);
    cx.resource_mut::<Pointers>().current = Some((id, button));
    if starts_to_move {
        start_drag(cx, id, button, &route, screen);
    }
    if let Some(capture) =
        capture_mut(cx, id, button).filter(|capture| capture.is_dragging && capture.ending.is_none())
    {
        let (receivers, before) = (capture.drag_receivers(), std::mem::replace(&mut capture.last_at, screen));
        for index in receivers {
            let receiver = &route.receivers[index];
            let Some(pointer) = route.view(cx, receiver, id, screen) else { continue };
            // Both ends go through the path as it is now, so a drag that moves its own camera does not feed back.
            let delta =
                pointer.path.to_canvas(cx, before).map_or(Vec2::ZERO, |before| pointer.point - before);
            let points = &mut capture_mut(cx, id, button)?.points[index];
            points.last = pointer.point;
            let DragPoints { start, start_local, .. } = *points;
            if deliver(cx, receiver, |_| Some(Drag { pointer, button, start, start_local, delta })) {
                break;
            }
        }
        drag_and_drop::follow(cx, id, button);
    }
    cx.resource_mut::<Pointers>().current = None;
    Some(())
}

fn start_drag(
    cx: &mut Context,
    id: PointerId,
    button: MouseButton,
    route: &Route,
    screen: Vec2,
) -> Option<()> {
    cx.resource_mut::<Pointers>().last_press = None;
    let listens = |node| {
        cx.listens_for::<DragStart>(node) || cx.listens_for::<Drag>(node) || cx.listens_for::<DragEnd>(node)
    };
    route.receivers.iter().find(|receiver| listens(receiver.node))?;
    capture_mut(cx, id, button)?.is_dragging = true;
    for (index, receiver) in route.receivers.iter().enumerate() {
        let DragPoints { start, start_local, .. } = capture_mut(cx, id, button)?.points[index];
        if deliver(cx, receiver, |cx| {
            Some(DragStart { pointer: route.view(cx, receiver, id, screen)?, button, start, start_local })
        }) {
            capture_mut(cx, id, button)?.owner = Some(index);
            break;
        }
    }
    Some(())
}

/// Ends a capture, by its release or by cancelling it.
pub(crate) fn end(cx: &mut Context, id: PointerId, button: MouseButton, is_cancelled: bool) {
    if !is_cancelled {
        press::send_delayed(cx, id, button);
        drag_and_drop::follow(cx, id, button);
    }
    let state = pointer_mut(cx, id);
    let Some(at) = state.captures.iter().position(|capture| capture.button == button) else { return };
    let (capture, screen) = (state.captures.remove(at), state.position);
    if capture.press_due.is_some() {
        return;
    }
    let (hovered, is_cancelled) = (state.hover.clone(), is_cancelled || capture.ending == Some(true));
    let is_hidden = capture.anchor().is_some_and(|receiver| !cx.is_shown(receiver.node));
    let (route, view) = (&capture.route, |cx: &Context, index: usize| {
        capture.route.view_or_last(
            cx,
            &capture.route.receivers[index],
            id,
            screen,
            capture.points[index].last,
        )
    });
    // All fingers are the left button, which is down until the last of them lifts.
    let is_shared = all_captures(cx).any(|(_, other)| (other.game, other.button) == (capture.game, button));
    if let Some(stage) = capture.game.filter(|_| !is_shared) {
        actions::set_control(cx, stage, Control::Mouse(button), 0.0);
    }
    if capture.is_dragging {
        let dropped_on = drag_and_drop::finish(cx, &capture, is_cancelled);
        // Those inside the owner heard the start too.
        for index in 0..capture.drag_receivers().end {
            deliver_ending(cx, &route.receivers[index], |cx| DragEnd {
                pointer: view(cx, index),
                button,
                is_cancelled,
                dropped_on,
            });
        }
    }
    // Whoever heard the press hears its end, so this one cannot be consumed.
    for (index, receiver) in route.receivers.iter().enumerate() {
        deliver_ending(cx, receiver, |cx| Release { pointer: view(cx, index), button, is_cancelled });
    }
    if is_cancelled || capture.is_dragging || is_hidden {
        return;
    }
    let mut clicked = Route::clone(route);
    if capture.has_moved {
        clicked.receivers.retain(|receiver| {
            !receiver.is_scene_root && hovered.as_ref().is_some_and(|now| now.has(receiver.node))
        });
    }
    clicked.bubble(cx, id, screen, |pointer| Click { pointer, button, count: capture.count });
    if capture.count % 2 == 0 {
        clicked.bubble(cx, id, screen, |pointer| DoubleClick { pointer, button });
    }
}

/// Ends the captures for which `ending` says so: `Some(true)` cancels one. Returns whether there were any.
pub(crate) fn end_where(
    cx: &mut Context,
    ending: impl Fn(&Context, PointerId, &Capture) -> Option<bool>,
) -> bool {
    let due: SmallVec<[_; 4]> = all_captures(cx)
        .filter_map(|(id, capture)| Some((id, capture.button, ending(cx, id, capture)?)))
        .collect();
    for &(id, button, is_cancelled) in &due {
        end(cx, id, button, is_cancelled);
    }
    !due.is_empty()
}

/// Whether a capture's node and path are still there.
fn is_intact(cx: &Context, capture: &Capture) -> bool {
    let path = &capture.route.landing.path;
    if !is_open(cx, path.root()) {
        return false;
    }
    match capture.anchor() {
        Some(receiver) => {
            accepts_input(cx, receiver.node)
                && path.up_to(cx, receiver.canvas).is_some_and(|path| path.is_intact(cx))
        }
        None => path.is_intact(cx),
    }
}

/// What is left of a broken capture: the game's button stays down when the enemy that it was pressed on dies.
fn capture_left_for_game(cx: &Context, capture: &Capture) -> Option<Capture> {
    let stage = capture.game.filter(|_| capture.owner.is_none() && !is_intact(cx, capture))?;
    let path = capture
        .route
        .landing
        .path
        .up_to(cx, cx.stage_screen(stage).ok()?)
        .filter(|path| path.is_intact(cx) && is_open(cx, path.root()))?;
    let route =
        Route { landing: Landing { path, node: None }, receivers: Vec::new(), stage, reaches_game: true };
    Some(Capture::new(capture.button, route, capture.pressed_at, capture.game))
}

/// Ends the captures that a listener asked to end, and cancels those whose node, path or window went away.
pub(super) fn end_broken(cx: &mut Context) {
    let kept: Vec<_> = all_captures(cx)
        .filter_map(|(id, capture)| Some((id, capture_left_for_game(cx, capture)?)))
        .collect();
    for (id, for_game) in &kept {
        capture_mut(cx, *id, for_game.button).into_iter().for_each(|capture| capture.game = None);
    }
    end_where(cx, |cx, id, capture| {
        let is_in_window = pointer(cx, id).is_some_and(|pointer| is_open(cx, pointer.over.0));
        if is_in_window && is_intact(cx, capture) { capture.ending } else { Some(true) }
    });
    for (id, for_game) in kept {
        pointer_mut(cx, id).captures.push(for_game);
    }
}

/// Repeats each drag whose canvas a tick has moved under the pointer, so that what is held stays there.
///
/// It does so once a tick at most, so a drag that moves its own camera cannot keep the world from settling.
pub(super) fn follow_moved_paths(cx: &mut Context) {
    let drags = all_captures(cx).filter(|(_, capture)| capture.is_dragging).filter_map(|(id, capture)| {
        let path = capture.route.landing.path.up_to(cx, capture.anchor()?.canvas)?;
        Some((id, capture.button, path.to_canvas(cx, capture.last_at)?))
    });
    let tick = cx.ticks();
    for (id, button, point) in drags.collect::<SmallVec<[_; 4]>>() {
        let before =
            capture_mut(cx, id, button).and_then(|capture| capture.settled_at.replace((tick, point)));
        if before.is_some_and(|(then, there)| then != tick && there != point) {
            drag(cx, id, button);
        }
    }
}

pub(crate) fn wheel(cx: &mut Context, lines: Vec2) {
    let id = PointerId::Mouse;
    let over @ (_, screen) = pointer_mut(cx, id).over;
    let route = Route::at(cx, over, Vec::new());
    let consumer =
        route.bubble(cx, id, screen, |pointer| Wheel { pointer, lines, pixels: lines * PIXELS_PER_LINE });
    if route.reaches_game && consumer.is_none() {
        actions::add_motion(cx, route.stage, actions::Motion::Wheel, lines);
    }
}

/// Repeats the mouse's drags where it stands, after the wheel has moved what is under it.
pub(crate) fn repeat_drags(cx: &mut Context) {
    for button in held_buttons(cx, PointerId::Mouse) {
        drag(cx, PointerId::Mouse, button);
    }
}
