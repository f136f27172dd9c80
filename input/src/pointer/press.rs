//! A button goes down: who hears of it, and when.

use std::rc::Rc;

use glam::Vec2;
use smallvec::SmallVec;
use viewfinder_core::extend::keep_awake;
use viewfinder_core::{CanvasId, Component, Context, Delay, NodeId, Result};

use super::events::{Press, PressWithin};
use super::route::{Route, deliver};
use super::state::{Capture, DragPoints, LastPress, Pointers, all_captures, pointer_mut};
use super::swipes;
use crate::actions::binding::Control;
use crate::actions::state as actions;
use crate::device::{MouseButton, PointerId};
use crate::dispatch::targets::accepts_input;
use crate::displays::is_open;
use crate::keyboard::focus::{focus_by_press, main_stage};
use crate::picking::hit::HitPath;
use crate::picking::walk::Landing;

const DOUBLE_CLICK: Delay = Delay::Seconds(0.4);
/// A finger that rests this long is not about to scroll.
const LONG_PRESS: Delay = Delay::Seconds(0.5);

/// How far a pointer may move, on the screen, and still be held still. Fingers wobble more.
pub(super) fn drag_threshold(id: PointerId) -> f32 {
    if id == PointerId::Mouse { 4.0 } else { 8.0 }
}

/// Marks a node that takes presses even where others cover it.
#[derive(Clone)]
pub(super) struct PressedThroughCover;

impl Component for PressedThroughCover {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;

    fn attached(cx: &mut Context, _: NodeId) -> Result {
        cx.resource_mut::<CoverIsIgnored>().0 = true;
        Ok(())
    }
}

/// Spares worlds with no such node the search for one.
#[derive(Clone, Default)]
struct CoverIsIgnored(bool);
viewfinder_core::resource!(CoverIsIgnored, Cache);

fn route_for_press(cx: &mut Context, button: MouseButton, (root, screen): (CanvasId, Vec2)) -> Route {
    let is_wanted = |node: Option<_>| {
        node.is_some_and(|node| cx.has::<PressedThroughCover>(node) && accepts_input(cx, node))
    };
    let may_exist =
        button == MouseButton::Left && cx.resource::<CoverIsIgnored>().is_some_and(|ignored| ignored.0);
    match may_exist.then(|| Landing::find(cx, HitPath::direct(root), screen, is_wanted)).flatten() {
        Some(landing) => Route::new(cx, landing, Vec::new()),
        None => Route::at(cx, (root, screen), Vec::new()),
    }
}

fn count_press(cx: &mut Context, id: PointerId, button: MouseButton, route: &Route, position: Vec2) -> u32 {
    let (tick, target, interval) =
        (cx.ticks(), route.landing.target(), DOUBLE_CLICK.in_ticks(cx.tick_rate()));
    let last = &mut cx.resource_mut::<Pointers>().last_press;
    let repeated = last.filter(|last| {
        (last.button, last.target) == (button, target)
            && tick.abs_diff(last.tick) <= interval
            && last.position.distance(position) <= 2.0 * drag_threshold(id)
    });
    let count = repeated.map_or(1, |last| last.count.saturating_add(1));
    *last = Some(LastPress { button, target, position, tick, count });
    count
}

#[derive(Clone, Default)]
struct BeforePress(Option<fn(&mut Context, Option<NodeId>)>);
viewfinder_core::resource!(BeforePress, Cache);

/// Has `hook` called with the node that a press hit, before the focus moves and before any node hears [`Press`].
pub fn set_before_press(cx: &mut Context, hook: fn(&mut Context, Option<NodeId>)) {
    cx.resource_mut::<BeforePress>().0 = Some(hook);
}

pub(super) fn begin(cx: &mut Context, id: PointerId, button: MouseButton) {
    // All the buttons of one pointer are held in one window.
    let state = pointer_mut(cx, id);
    let held = state.captures.first().map(|held| (held.route.landing.path.root(), state.position));
    let (root, screen) = held.unwrap_or(state.over);
    state.position = screen;
    if !is_open(cx, root) {
        return;
    }
    let route = route_for_press(cx, button, (root, screen));
    let count = count_press(cx, id, button, &route, screen);
    let points = |receiver| {
        let pointer = route.view(cx, receiver, id, screen)?;
        Some(DragPoints { start: pointer.point, start_local: pointer.local, last: pointer.point })
    };
    let points = route.receivers.iter().map(|receiver| points(receiver).unwrap_or_default()).collect();
    let may_scroll = id != PointerId::Mouse && swipes::may_scroll(cx, &route);
    if !may_scroll {
        move_focus(cx, &route);
    }
    for receiver in route.receivers.iter().rev() {
        deliver(cx, receiver, |cx| {
            Some(PressWithin { pointer: route.view(cx, receiver, id, screen)?, button })
        });
    }
    let mut capture = Capture { count, points, ..Capture::new(button, route, screen, None) };
    if may_scroll {
        capture.press_due = Some(cx.ticks() + LONG_PRESS.in_ticks(cx.tick_rate()));
        keep_awake(cx, cx.stage());
    } else {
        send_press(cx, id, &mut capture);
    }
    pointer_mut(cx, id).captures.push(capture);
}

fn move_focus(cx: &mut Context, route: &Route) {
    if let Some(hook) = cx.resource::<BeforePress>().and_then(|before| before.0) {
        hook(cx, route.landing.target());
    }
    let nodes = route.receivers.iter().map(|receiver| (receiver.node, receiver.canvas));
    // The hook may have despawned some.
    let nodes: SmallVec<[_; 16]> = nodes.filter(|&(node, _)| cx.is_alive(node)).collect();
    focus_by_press(cx, route.stage, nodes.into_iter(), &route.landing.path);
}

fn send_press(cx: &mut Context, id: PointerId, capture: &mut Capture) {
    let Capture { button, count, pressed_at, .. } = *capture;
    let route = Rc::make_mut(&mut capture.route);
    let consumer = route.bubble(cx, id, pressed_at, |pointer| Press { pointer, button, count });
    route.receivers.truncate(consumer.map_or(usize::MAX, |index| index + 1));
    capture.game = (route.reaches_game && consumer.is_none()).then_some(route.stage);
    if let Some(stage) = capture.game {
        actions::set_control(cx, stage, Control::Mouse(button), 1.0);
    }
}

/// Sends a press that was held back, now that its finger has moved, lifted or rested. If the finger scrolls, what lies
/// inside the scrolling node hears nothing of it, and the focus stays.
pub(super) fn send_delayed(cx: &mut Context, id: PointerId, button: MouseButton) {
    let finger = pointer_mut(cx, id);
    let is_delayed = |capture: &Capture| capture.button == button && capture.press_due.is_some();
    let Some(at) = finger.captures.iter().position(is_delayed) else { return };
    let (mut capture, screen) = (finger.captures.remove(at), finger.position);
    capture.press_due = None;
    match capture.has_moved.then(|| swipes::scroller(cx, id, &capture, screen)).flatten() {
        Some(index) => {
            Rc::make_mut(&mut capture.route).receivers.drain(..index);
            capture.points.drain(..index);
        }
        None => move_focus(cx, &capture.route),
    }
    send_press(cx, id, &mut capture);
    pointer_mut(cx, id).captures.push(capture);
}

/// In a tick: sends the presses of the fingers that have rested for long enough.
pub(super) fn send_long_presses(cx: &mut Context) {
    if cx.stage() != main_stage(cx) {
        return;
    }
    let delayed = all_captures(cx).filter_map(|(id, capture)| Some((id, capture.button, capture.press_due?)));
    for (id, button, due) in delayed.collect::<SmallVec<[_; 4]>>() {
        if cx.ticks() >= due { send_delayed(cx, id, button) } else { keep_awake(cx, cx.stage()) }
    }
}
