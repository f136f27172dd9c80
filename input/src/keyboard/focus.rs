//! Which node and which stage get the keyboard.

use std::any::Any;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use viewfinder_core::extend::{is_running, stages};
use viewfinder_core::internal::schedule::{Recipients, deliver_now, send_by};
use viewfinder_core::{CanvasId, Component, Context, NodeId, Result, StageId};

use crate::actions::state as actions;
use crate::dispatch::targets::{accepts_input, stage_accepts_input};
use crate::displays::{DisplayInput, focused_display, focused_first, is_open};
use crate::keyboard::events::{KeyUp, Keyboard, Listeners, Preedit, modifiers, scene_roots};
use crate::picking::hit::HitPath;
use crate::picking::locate::paths_between;

/// Lets a node take the keyboard: a press on it, or on something in it, focuses it. A press on anything else in its
/// stage takes the focus away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Focusable {
    takes_text: bool,
}

impl Focusable {
    /// A node that gets keys first. Those that it does not consume go on to the game.
    pub const fn new() -> Self {
        Self { takes_text: false }
    }

    /// A node that is typed into. While it is focused no key reaches the game, and input methods are on.
    pub const fn text() -> Self {
        Self { takes_text: true }
    }
}

impl Component for Focusable {}

/// A press on this node, or on something in it that is not [`Focusable`], leaves the focus where it is: for scroll
/// bars, menus and toolbars.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct KeepsFocus;

impl Component for KeepsFocus {}

/// The node got its stage's focus. It bubbles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FocusIn {
    /// The node.
    pub node: NodeId,
    /// Whether a press did it, or a return to its window, in which case a focus ring is usually not shown.
    pub is_by_pointer: bool,
}

/// The node lost its stage's focus. It bubbles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FocusOut {
    /// The node.
    pub node: NodeId,
    /// The node that has the focus now.
    pub next: Option<NodeId>,
}

#[derive(Clone, Default)]
struct StageFocus {
    node: Option<NodeId>,
    /// The path by which it, or the node focused before it on the same canvas, was last pressed.
    path: Option<HitPath>,
}
viewfinder_core::resource!(StageFocus, State; transient);

#[derive(Clone, Default)]
pub(crate) struct Focus {
    stage: Option<StageId>,
    /// The node in which an input method is composing.
    pub composing: Option<NodeId>,
}
viewfinder_core::resource!(Focus, State; transient);

pub(crate) fn main_stage(cx: &Context) -> StageId {
    stages(cx)[0]
}

pub(crate) fn focused_stage(cx: &Context) -> StageId {
    let chosen = cx.resource::<Focus>().and_then(|focus| focus.stage);
    chosen.filter(|&stage| cx.stage_screen(stage).is_ok()).unwrap_or_else(|| main_stage(cx))
}

/// A node of a paused scene keeps no key from the others, and has the focus again when that is resumed.
pub(crate) fn focused_in(cx: &Context, stage: StageId) -> Option<NodeId> {
    cx.resource_of_stage::<StageFocus>(stage)?.node.filter(|&node| is_running(cx, node))
}

/// The node that keys go to, if it is typed into.
pub fn text_target(cx: &Context) -> Option<NodeId> {
    focused_in(cx, focused_stage(cx))
        .filter(|&node| accepts_input(cx, node) && cx.get::<Focusable>(node).is_ok_and(|it| it.takes_text))
}

pub(crate) fn focus_stage(cx: &mut Context, stage: StageId) {
    let before = focused_stage(cx);
    if before != stage {
        cancel_composition(cx);
        cx.resource_mut::<Focus>().stage = Some(stage);
        release_held_keys(cx, before);
        actions::release_unassigned(cx, before);
    }
}

pub(crate) fn cancel_composition(cx: &mut Context) {
    if let Some(node) = cx.resource_mut::<Focus>().composing.take() {
        send_by(cx, Recipients::BubbleEnding(node), Preedit { text: String::new(), selection: None });
    }
}

/// Sets the current stage's focus.
pub(crate) fn set_focus(cx: &mut Context, node: Option<NodeId>, is_by_pointer: bool) {
    let before = std::mem::replace(&mut cx.stage_resource_mut::<StageFocus>().node, node);
    if before == node {
        return;
    }
    if let Some(before) = before {
        if cx.resource_mut::<Focus>().composing == Some(before) {
            cancel_composition(cx);
        }
        send_by(cx, Recipients::BubbleEnding(before), FocusOut { node: before, next: node });
    }
    if let Some(node) = node {
        cx.bubble(node, FocusIn { node, is_by_pointer });
        // A key that is held as typing begins must not go on moving the player.
        if text_target(cx) == Some(node) {
            actions::release_keys(cx, cx.stage());
        }
    }
}

/// Moves the focus for a press whose route, from the inside out, is these nodes on these canvases of `path`.
pub(crate) fn focus_by_press(
    cx: &mut Context,
    stage: StageId,
    route: impl Iterator<Item = (NodeId, CanvasId)>,
    path: &HitPath,
) {
    focus_stage(cx, stage);
    if !stage_accepts_input(cx, stage) {
        return;
    }
    let mut own = route.filter(|&(node, _)| cx.stage_of(node).is_ok_and(|other| other == stage));
    let decider = own.find(|&(node, _)| cx.has::<Focusable>(node) || cx.has::<KeepsFocus>(node));
    if decider.is_some_and(|(node, _)| !cx.has::<Focusable>(node)) {
        return;
    }
    _ = cx.in_stage(stage, |cx| -> Result {
        cx.stage_resource_mut::<StageFocus>().path = decider.and_then(|(_, canvas)| path.up_to(cx, canvas));
        set_focus(cx, decider.map(|(node, _)| node), true);
        Ok(())
    });
}

/// The path from a window's screen by which a stage's focused node is seen: in the focused window, if it is there.
pub(crate) fn focus_path(cx: &Context, stage: StageId) -> Option<HitPath> {
    let canvas = cx.canvas_of(focused_in(cx, stage)?).ok()?;
    let pressed = cx.resource_of_stage::<StageFocus>(stage)?.path.as_ref();
    let pressed = pressed.filter(|path| path.canvas() == canvas && path.is_intact(cx));
    focused_first(cx, cx.displays().map(|display| display.1)).into_iter().find_map(|screen| {
        let pressed = pressed.filter(|path| path.root() == screen).cloned();
        pressed.or_else(|| paths_between(cx, screen, canvas).into_iter().next())
    })
}

/// Gives a window the keyboard, and the focus to what had it there. What is focused in the other is remembered.
pub(crate) fn focus_display(cx: &mut Context, screen: CanvasId) {
    let before = cx.resource_mut::<DisplayInput>().focused.unwrap_or(focused_display(cx));
    let stage = focused_stage(cx);
    if before == screen {
        return;
    }
    let node = focused_in(cx, stage);
    let mut left_at = std::mem::take(&mut cx.resource_mut::<DisplayInput>().left_at);
    let known = left_at.iter().find(|left| left.0 == screen).map(|left| (left.1, left.2));
    left_at.retain(|left| left.0 != before && left.0 != screen && is_open(cx, left.0));
    left_at.push((before, stage, node));
    let input = cx.resource_mut::<DisplayInput>();
    (input.focused, input.left_at) = (Some(screen), left_at);

    let shows = |canvas| !paths_between(cx, screen, canvas).is_empty();
    let owner = cx.canvas(screen).map_or(stage, |canvas| canvas.stage());
    let is_there = |&(stage, _): &(StageId, _)| stage == owner || cx.stage_screen(stage).is_ok_and(shows);
    let (stage, node) = known.filter(is_there).unwrap_or((owner, None));
    let node = node.filter(|&node| cx.is_shown(node) && cx.canvas_of(node).is_ok_and(shows));
    cancel_composition(cx);
    focus_stage(cx, stage);
    _ = cx.in_stage(stage, |cx| -> Result {
        // As by a press, so that no text is selected anew and nothing scrolls from under the pointer.
        set_focus(cx, node, true);
        Ok(())
    });
}

/// Has the keyboard follow a focus that code has moved to another window, or whose node went there.
fn follow_focus(cx: &mut Context) {
    let has_closed = cx.resource_mut::<DisplayInput>().focused.is_some_and(|screen| !is_open(cx, screen));
    if !has_closed && cx.displays().nth(1).is_none() {
        return;
    }
    match focus_path(cx, focused_stage(cx)) {
        Some(path) => cx.resource_mut::<DisplayInput>().focused = Some(path.root()),
        None if has_closed => focus_display(cx, focused_display(cx)),
        None => {}
    }
}

/// Takes the focus from nodes that are no longer shown, and ends a composition that can no longer be seen.
pub(crate) fn drop_lost_focus(cx: &mut Context) {
    for index in 0..stages(cx).len() {
        let stage = stages(cx)[index];
        if cx
            .resource_of_stage::<StageFocus>(stage)
            .and_then(|focus| focus.node)
            .is_some_and(|node| !cx.is_shown(node))
        {
            _ = cx.in_stage(stage, |cx| -> Result {
                set_focus(cx, None, false);
                Ok(())
            });
        }
    }
    follow_focus(cx);
    let composing = cx.resource_mut::<Focus>().composing;
    if composing.is_some_and(|node| !accepts_input(cx, node) || focus_path(cx, focused_stage(cx)).is_none()) {
        cancel_composition(cx);
    }
}

/// Gets, in the event's stage, the keys and pad input that no focused node consumed, before the game does; and
/// messages, in the main stage. Returns whether it used the event.
pub type Interceptor = fn(&mut Context, &dyn Any) -> bool;

#[derive(Clone, Default)]
struct Intercepting(Option<Interceptor>);
viewfinder_core::resource!(Intercepting, Cache);

/// Sets the world's [`Interceptor`].
pub fn set_interceptor(cx: &mut Context, interceptor: Interceptor) {
    cx.resource_mut::<Intercepting>().0 = Some(interceptor);
}

pub(crate) fn intercept(cx: &mut Context, stage: StageId, event: &dyn Any) -> bool {
    let interceptor = cx.resource::<Intercepting>().and_then(|set| set.0);
    interceptor.is_some_and(|intercept| cx.in_stage(stage, |cx| Ok(intercept(cx, event))).unwrap_or(false))
}

/// Sends an event to a stage's focused node, its ancestors and the scene roots. Returns whether it was consumed.
pub(crate) fn deliver<E: Any>(cx: &mut Context, stage: StageId, event: &E) -> bool {
    offer(cx, stage, event, true, &mut |_, _| {})
}

/// Like `deliver`, to the roots only if `reaches_roots`. `note` is given each node just before it gets the event.
pub(crate) fn offer<E: Any>(
    cx: &mut Context,
    stage: StageId,
    event: &E,
    reaches_roots: bool,
    note: &mut dyn FnMut(&mut Context, NodeId),
) -> bool {
    let mut send = |cx: &mut Context, node| {
        accepts_input(cx, node) && {
            note(cx, node);
            deliver_now(cx, Recipients::Node(node), event)
        }
    };
    let focused = focused_in(cx, stage);
    let mut nodes: SmallVec<[NodeId; 16]> =
        focused.into_iter().chain(focused.into_iter().flat_map(|n| cx.ancestors(n))).collect();
    if nodes.drain(..).any(|node| send(cx, node))
        || (stage_accepts_input(cx, stage) && intercept(cx, stage, event))
    {
        return true;
    }
    _ = cx.in_stage(stage, |cx| -> Result {
        nodes.extend(scene_roots(cx).filter(|_| reaches_roots));
        Ok(())
    });
    nodes.into_iter().any(|node| send(cx, node))
}

/// Delivers the release of a key or button, and then gives it to those of `listeners` that it did not reach.
pub(crate) fn deliver_release<E: Any>(cx: &mut Context, stage: StageId, event: &E, mut listeners: Listeners) {
    offer(cx, stage, event, true, &mut |_, node| listeners.retain(|other| *other != node));
    for node in listeners {
        deliver_now(cx, Recipients::Ending(node), event);
    }
}

/// Tells the nodes of a stage that the keys whose press they got are released.
fn release_held_keys(cx: &mut Context, stage: StageId) {
    let (mut held, modifiers) = (cx.resource_mut::<Keyboard>().held.clone(), modifiers(cx));
    for (&key, held) in &mut held {
        let logical = held.logical;
        held.listeners.retain(|&mut node| {
            let is_released = cx.stage_of(node).is_ok_and(|other| other == stage);
            if is_released {
                send_by(cx, Recipients::Ending(node), KeyUp { key, logical, modifiers });
            }
            !is_released
        });
    }
    cx.resource_mut::<Keyboard>().held = held;
}
