//! A window's parts, and what the pointer and the keys do on them.

use glam::Vec2;
use viewfinder_core::{Context, NodeId, Rect, Result};
use viewfinder_input::{
    Click, Collider, Cursor, Drag, DragStart, Input, KeepsFocus, Key, KeyDown, MouseButton,
};

use super::api::{Dock, Windows};
use super::moving::{self, EDGE_SHARE};
use super::paint::{Body, TitleBar};
use super::presence::raise;
use super::window::{FloatingWindow, Form, GRIPS, Parts, Source, WindowState};
use super::workspace::{place_mut, room_of, tree_of, windows};
use crate::focus::scope::show_ring;
use crate::{Arrow, Button, FocusRing, Icon, Intent, Interactive, Shortcut, Ui, UiSpawn};

/// How far a key moves or resizes a window.
const STEP: f32 = 16.0;

type Command = fn(&mut Context, NodeId) -> Result;

pub(super) fn spawn_parts(cx: &mut Context, window: NodeId) -> Result<Parts> {
    let body = cx.spawn((Body { is_active: false }, Collider::rect())).child_of(window).try_id()?;
    let bar = (TitleBar::default(), Interactive, FocusRing::Inside);
    let bar = cx.spawn(bar).child_of(window).on_shortcut(Shortcut::new(Key::F6), focus_next).try_id()?;
    let actions: [(Icon, Command); 3] = [
        (Icon::Minus, Context::minimize_window),
        (Icon::Maximize, toggle_maximized),
        (Icon::Close, Context::close_window),
    ];
    let mut parts = Parts { body, bar, ..Parts::default() };
    for (button, (icon, act)) in parts.buttons.iter_mut().zip(actions) {
        *button = cx
            .spawn(Button::icon_only(icon, "").small().on_click(move |cx| act(cx, window)))
            .child_of(bar)
            .try_id()?;
    }
    if let Source::Canvas(_) = cx.get::<FloatingWindow>(window)?.source {
        parts.grid = Some(cx.spawn(()).child_of(window).try_id()?);
    }
    parts.view = cx.spawn(Collider::rect()).child_of(window).size(1.0, 1.0).try_id()?;
    for (grip, way) in parts.grips.iter_mut().zip(GRIPS) {
        *grip = spawn_grip(cx, window, way)?;
    }
    moving::install(cx, window, bar)?;
    cx.listen_while_enabled(bar, move |cx, press: &KeyDown| on_key(cx, window, press))?;
    cx.listen_while_enabled(bar, move |cx, click: &Click| match cx.window_state(window)? {
        _ if click.button != MouseButton::Left => Ok(()),
        WindowState::Minimized => cx.open_window(window),
        _ if click.count == 2 => toggle_maximized(cx, window),
        _ => Ok(()),
    })?;
    cx.listen_while_enabled(bar, move |cx, intent: &Intent| {
        if *intent != Intent::Activate {
            return Ok(());
        }
        cx.consume_event();
        let is_game = cx.get::<FloatingWindow>(window)?.stage().is_some();
        if is_game || !cx.is_shown(parts.view) {
            cx.open_window(window)
        } else {
            toggle_maximized(cx, window)
        }
    })?;
    Ok(parts)
}

fn toggle_maximized(cx: &mut Context, window: NodeId) -> Result {
    match cx.window_state(window)? {
        WindowState::Maximized | WindowState::TornOff => cx.restore_window(window),
        _ => cx.maximize_window(window),
    }
}

fn focus_bar(cx: &mut Context, window: NodeId) -> Result {
    raise(cx, window)?;
    show_ring(cx);
    cx.focus_stage(cx.stage())?;
    cx.set_focus(cx.get::<FloatingWindow>(window)?.parts.bar)
}

/// Goes to the window that was used longest ago, and so through all of them in turn.
pub(super) fn focus_next(cx: &mut Context) -> Result {
    windows(cx)
        .iter()
        .copied()
        .find(|&window| cx.is_shown(window))
        .map_or(Ok(()), |window| focus_bar(cx, window))
}

/// Moves the sides of a floating window that lie this way.
fn resize(cx: &mut Context, window: NodeId, way: Vec2, step: Vec2) -> Result {
    let (desk, least) = (room_of(cx, window)?, cx.get::<FloatingWindow>(window)?.min_size);
    let Rect { min, max } = cx.world_bounds(window)?;
    let rect = Rect {
        min: Vec2::select(way.cmplt(Vec2::ZERO), (min + step).max(desk.min.min(min)).min(max - least), min),
        max: Vec2::select(way.cmpgt(Vec2::ZERO), (max + step).min(desk.max.max(max)).max(min + least), max),
    };
    place_mut(cx, window).map(|place| place.float_at(rect, desk))
}

fn spawn_grip(cx: &mut Context, window: NodeId, way: Vec2) -> Result<NodeId> {
    let cursor = match (way.x, way.y) {
        (_, 0.0) => Cursor::ResizeHorizontal,
        (0.0, _) => Cursor::ResizeVertical,
        (x, y) if x == y => Cursor::ResizeFalling,
        _ => Cursor::ResizeRising,
    };
    let grip = cx.spawn((Collider::rect(), cursor, KeepsFocus)).child_of(window).try_id()?;
    cx.listen_while_enabled(grip, |cx, _: &DragStart| {
        cx.consume_event();
        Ok(())
    })?;
    cx.listen_while_enabled(grip, move |cx, drag: &Drag| match drag.button {
        MouseButton::Left if cx.is_shown(grip) => resize(cx, window, way, drag.local - drag.start_local),
        _ => Ok(()),
    })?;
    Ok(grip)
}

/// Into the pane that lies next to a docked window's on one side.
fn next_pane(cx: &Context, window: NodeId, side: Arrow) -> Option<Dock> {
    let tree = tree_of(cx, window)?;
    let (rooms, own) = (tree.rooms(room_of(cx, window).ok()?), tree.find(window)?.0);
    let (from, way) = (rooms[own]?.rect, side.to_vec2());
    let edge = from.center() + way * from.size() / 2.0;
    let is_beyond = |rect: &Rect| (rect.center() - edge).dot(way) > (rect.size() / 2.0).dot(way.abs()) - 1.0;
    let panes = tree.panes().filter_map(|(at, pane)| Some((Some(rooms[at]?.rect).filter(is_beyond)?, pane)));
    let (_, pane) = panes.min_by(|a, b| a.0.distance_to(edge, 0.0).total_cmp(&b.0.distance_to(edge, 0.0)))?;
    Some(pane.open_tabs().next().map_or(Dock::Center, Dock::With))
}

/// Moves a docked window one step, so that some steps reach any place. A tab leaves its pane for a new one on that side,
/// unless it `joins`. A window that is alone becomes a tab of the next pane, or else takes that whole edge.
fn move_docked(cx: &mut Context, window: NodeId, side: Arrow, joins: bool) -> Result {
    let pane = tree_of(cx, window).and_then(|tree| tree.pane(tree.find(window)?.0));
    let other_tab = pane.and_then(|pane| pane.open_tabs().find(|&tab| tab != window)).filter(|_| !joins);
    let dock = other_tab.map(|tab| Dock::Beside(tab, side, 0.5)).or_else(|| next_pane(cx, window, side));
    cx.dock_window(window, dock.unwrap_or(Dock::Edge(side, EDGE_SHARE)))?;
    focus_bar(cx, window)
}

fn on_key(cx: &mut Context, window: NodeId, press: &KeyDown) -> Result {
    let arrow = match press.logical {
        _ if cx.focused() != Some(cx.node()) => return Ok(()),
        Key::ArrowLeft => Arrow::Left,
        Key::ArrowRight => Arrow::Right,
        Key::ArrowUp => Arrow::Up,
        Key::ArrowDown => Arrow::Down,
        _ => return Ok(()),
    };
    let (step, docks) = (arrow.to_vec2() * STEP, press.modifiers.has_command());
    match cx.window_state(window)? {
        WindowState::Floating if docks && tree_of(cx, window).is_some() => {
            cx.dock_window(window, Dock::Edge(arrow, EDGE_SHARE))?;
        }
        WindowState::Docked if press.modifiers.shift => move_docked(cx, window, arrow, docks)?,
        WindowState::Floating if docks => place_mut(cx, window)?.form = Form::Snapped(arrow),
        _ if docks => cx.float_window(window)?,
        WindowState::Floating if press.modifiers.shift => resize(cx, window, Vec2::ONE, step)?,
        WindowState::Floating => {
            let (rect, desk) = (cx.world_bounds(window)?.translated(step), room_of(cx, window)?);
            place_mut(cx, window)?.float_at(rect, desk);
        }
        WindowState::Docked if step.x != 0.0 => {
            let pane = tree_of(cx, window).and_then(|tree| tree.pane(tree.find(window)?.0));
            let tabs: Vec<NodeId> = pane.into_iter().flat_map(|pane| pane.open_tabs()).collect();
            let Some(at) = tabs.iter().position(|&tab| tab == window) else { return Ok(()) };
            focus_bar(cx, tabs[(at + if step.x > 0.0 { 1 } else { tabs.len() - 1 }) % tabs.len()])?;
        }
        _ => return Ok(()),
    }
    cx.consume_event();
    Ok(())
}
