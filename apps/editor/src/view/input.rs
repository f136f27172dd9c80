//! Selecting in a view, and moving about in it.

use std::collections::HashSet;

use viewfinder::prelude::*;

use super::overlay::{Overlay, seen_at};
use super::viewpoint::Kind;
use super::{Views, steer, view};
use crate::assets;
use crate::model::{self, Editor};

/// Like `Kind::ALL`.
pub const KIND_COMMANDS: [Command; 5] = [
    Command::new("Look in Perspective").shortcut(Shortcut::new(Key::Digit1)),
    Command::new("Look from the Top").shortcut(Shortcut::new(Key::Digit2)),
    Command::new("Look from the Front").shortcut(Shortcut::new(Key::Digit3)),
    Command::new("Look from the Side").shortcut(Shortcut::new(Key::Digit4)),
    Command::new("Look at the 2D Nodes").shortcut(Shortcut::new(Key::Digit5)),
];

/// How far an arrow key goes, as a drag would.
const KEY_STEP: f32 = 32.0;

pub fn listen(cx: &mut Context, index: usize, pane: NodeId, overlay: NodeId) -> Result {
    let activate = move |cx: &mut Context| cx.service_mut::<Views>().map(|views| views.active = index);
    cx.listen(pane, move |cx, _: &PressWithin| activate(cx))?;
    cx.listen(pane, move |cx, _: &FocusIn| activate(cx))?;
    cx.listen(pane, move |cx, dropped: &Dropped<DraggedItems>| {
        activate(cx).and_then(|()| assets::on_drop(cx, dropped))
    })?;
    cx.listen(pane, move |cx, click: &Click| on_click(cx, index, overlay, click))?;
    cx.listen(pane, move |cx, drag: &Drag| on_drag(cx, index, overlay, drag))?;
    cx.listen(pane, move |cx, end: &DragEnd| match cx.get_mut::<Overlay>(overlay)?.band.take() {
        Some((band, pressed)) if !end.is_cancelled => select_in(cx, index, band, pressed, end.modifiers),
        _ => Ok(()),
    })?;
    cx.listen(pane, move |cx, wheel: &Wheel| {
        cx.consume_event();
        steer(cx, index, |viewpoint| viewpoint.zoom(wheel.local, wheel.lines.y.clamp(-16.0, 16.0)))
    })?;
    cx.listen(pane, move |cx, pinch: &Pinch| {
        steer(cx, index, |viewpoint| {
            viewpoint.pan(pinch.pan);
            viewpoint.zoom(pinch.local, 6.0 * (pinch.zoom - 1.0).clamp(-1.0, 1.0));
        })
    })?;
    cx.listen(pane, move |cx, press: &KeyDown| on_key(cx, index, press)).map(drop)
}

fn on_key(cx: &mut Context, index: usize, press: &KeyDown) -> Result {
    let (direction, lines) = match press.logical {
        _ if press.modifiers.has_command() || press.modifiers.alt => return Ok(()),
        Key::Escape => return model::select(cx, []),
        Key::ArrowLeft => (Vec2::X, 0.0),
        Key::ArrowRight => (Vec2::NEG_X, 0.0),
        Key::ArrowUp => (Vec2::Y, 0.0),
        Key::ArrowDown => (Vec2::NEG_Y, 0.0),
        Key::Equal => (Vec2::ZERO, 1.0),
        Key::Minus => (Vec2::ZERO, -1.0),
        _ => return Ok(()),
    };
    cx.consume_event();
    steer(cx, index, |viewpoint| {
        if press.modifiers.shift {
            viewpoint.pan(direction * KEY_STEP)
        } else {
            viewpoint.turn(direction * KEY_STEP)
        }
        viewpoint.zoom(viewpoint.size / 2.0, lines);
    })
}

fn on_drag(cx: &mut Context, index: usize, overlay: NodeId, drag: &Drag) -> Result {
    match drag.button {
        MouseButton::Left if !drag.modifiers.alt => {
            let band = Rect::from_corners(drag.start_local, drag.local);
            cx.get_mut::<Overlay>(overlay).map(|overlay| overlay.band = Some((band, drag.target)))
        }
        MouseButton::Left | MouseButton::Right if !drag.modifiers.shift => {
            steer(cx, index, |viewpoint| viewpoint.turn(drag.delta))
        }
        _ => steer(cx, index, |viewpoint| viewpoint.pan(drag.delta)),
    }
}

fn is_adding(modifiers: Modifiers) -> bool {
    modifiers.shift || modifiers.has_command()
}

/// A right click selects too, so that the context menu is about what was clicked.
fn on_click(cx: &mut Context, index: usize, overlay: NodeId, click: &Click) -> Result {
    let marked = cx.get::<Overlay>(overlay)?.marker_at(click.local);
    let hit = || model::live(cx).ok()?.key_of(cx, click.target?);
    let clicked = marked.or_else(|| flat_node_at(cx, index, click.local)).or_else(hit);
    let mut selection = cx.service::<Editor>()?.selection.clone();
    let place = selection.iter().position(|&key| Some(key) == clicked);
    match (click.button, place) {
        (MouseButton::Left, Some(place)) if is_adding(click.modifiers) => _ = selection.remove(place),
        (MouseButton::Left, None) if is_adding(click.modifiers) => selection.extend(clicked),
        (MouseButton::Left, _) | (MouseButton::Right, None) => selection = clicked.into_iter().collect(),
        _ => {}
    }
    model::select(cx, selection)
}

/// The topmost 2D node at a point of a view. Most have no collider, so this goes by their boxes.
fn flat_node_at(cx: &Context, index: usize, point: Vec2) -> Option<NodeKey> {
    let viewpoint =
        view(cx, index).ok().map(|view| view.viewpoint).filter(|viewpoint| viewpoint.kind == Kind::Flat)?;
    let (point, canvas) = (viewpoint.point_at(point).truncate(), cx.service::<Views>().ok()?.flat_canvas);
    let holds = |&node: &NodeId| {
        let outline = cx.get::<Shape>(node).map_or(Collider::rect(), Collider::matching);
        let place = cx.size(node).ok().zip(cx.to_local(node, point).ok());
        cx.is_shown(node)
            && cx.canvas_of(node).ok() == Some(canvas)
            && place.is_some_and(|(size, local)| outline.contains(size, local))
    };
    let nodes = cx.descendants(cx.service::<Editor>().ok()?.root).filter(holds);
    let top = nodes.max_by(|&a, &b| cx.compare_stacking(a, b).unwrap_or(std::cmp::Ordering::Equal))?;
    model::live(cx).ok()?.key_of(cx, top)
}

/// Selects the nodes whose middles are in a box, but not the one on which the drag began, which is usually the ground.
fn select_in(
    cx: &mut Context,
    index: usize,
    band: Rect,
    pressed: Option<NodeId>,
    modifiers: Modifiers,
) -> Result {
    let (editor, view) = (cx.service::<Editor>()?, view(cx, index)?);
    let inside = editor.rows.iter().filter(|row| {
        let is_group = !editor.document.children(row.key).is_empty() && !cx.has::<Mesh>(row.node);
        let is_placed = cx.is_3d(row.node) || cx.size(row.node).is_ok_and(|size| size != Vec2::ZERO);
        let is_inside = || seen_at(cx, &view, row.node).is_some_and(|point| band.contains(point));
        is_placed && !(is_group && cx.is_3d(row.node)) && Some(row.node) != pressed && is_inside()
    });
    let mut selection = if is_adding(modifiers) { editor.selection.clone() } else { Vec::new() };
    let before: HashSet<_> = selection.iter().copied().collect();
    selection.extend(inside.map(|row| row.key).filter(|key| !before.contains(key)));
    model::select(cx, selection)
}
