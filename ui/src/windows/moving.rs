//! Dragging a window by its title bar: snapping, the drop hint, docking and tearing off.

use glam::Vec2;
use viewfinder_core::{CanvasId, Component, Context, NodeId, Rect, Result};
use viewfinder_input::internal::{paths_between, pointer_display};
use viewfinder_input::{Drag, DragEnd, DragStart, MouseButton, PointerId};

use super::arrange::floating_rect;
use super::dock_layout::side_of;
use super::dock_tree::{DockTree, Pane, Slot, Tab};
use super::paint::DropHint;
use super::parts::{FLOATING, insert_if_changed};
use super::tear_off::position_under;
use super::window::{BAR, FloatingWindow, Form, Place, Presence};
use super::workspace::{home_of, is_open, place_mut, room_of, tree_mut, tree_of, undock, windows};
use crate::{Arrow, Ui};

/// Edges nearer than this snap together.
const SNAP_DISTANCE: f32 = 8.0;
/// A pointer this near the desk's edge docks or snaps the window there.
const EDGE: f32 = 6.0;
/// One that is this far outside the window of the system tears it off.
const TEAR_DISTANCE: f32 = 24.0;
const GUIDE: f32 = 34.0;
pub(super) const EDGE_SHARE: f32 = 0.3;
const SIDES: [Arrow; 4] = [Arrow::Left, Arrow::Right, Arrow::Up, Arrow::Down];

#[derive(Clone, Copy)]
enum DropTarget {
    Docked(Slot),
    As(Form),
    /// A window that is torn off comes back, and floats here.
    Floating(Rect),
}

/// On a window while it is dragged.
#[derive(Clone)]
struct Moving {
    pointer: PointerId,
    /// From the window's corner to the pointer.
    grab: Vec2,
    /// What to go back to if the drag is cancelled.
    before: (Place, Option<DockTree>),
    hint: NodeId,
    target: Option<DropTarget>,
}

impl Component for Moving {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.despawn(cx.get::<Self>(node)?.hint);
        Ok(())
    }
}

pub(super) fn install(cx: &mut Context, window: NodeId, bar: NodeId) -> Result {
    let is_held_by = move |cx: &Context, pointer, button| {
        button == MouseButton::Left && cx.get::<Moving>(window).is_ok_and(|moving| moving.pointer == pointer)
    };
    cx.listen_while_enabled(bar, move |cx, drag: &DragStart| start(cx, window, drag))?;
    cx.listen(
        bar,
        move |cx, drag: &Drag| {
            if is_held_by(cx, drag.id, drag.button) { follow(cx, window, drag) } else { Ok(()) }
        },
    )?;
    cx.listen(bar, move |cx, end: &DragEnd| {
        if is_held_by(cx, end.id, end.button) { finish(cx, window, end.is_cancelled) } else { Ok(()) }
    })?;
    Ok(())
}

fn start(cx: &mut Context, window: NodeId, drag: &DragStart) -> Result {
    let FloatingWindow { place, min_size, .. } = *cx.get(window)?;
    if drag.button != MouseButton::Left || place.presence != Presence::Open || cx.has::<Moving>(window) {
        return Ok(());
    }
    cx.consume_event();
    let width = floating_rect(&place, min_size, room_of(cx, window)?).width();
    // A maximised window shrinks under the pointer.
    let grab = drag.start_local * Vec2::new((width / cx.size(cx.node())?.x).min(1.0), 1.0);
    let (canvas, layer) = (home_of(cx, window)?, cx.layer(window)?);
    let hint = cx.spawn(DropHint::default()).on(canvas).layer(layer).order(FLOATING + 1).try_id()?;
    let before = (place, tree_of(cx, window).cloned());
    cx.insert(window, Moving { pointer: drag.id, grab, before, hint, target: None })?;
    undock(cx, window);
    if place.form.is_torn_off() {
        Ok(())
    } else {
        place_mut(cx, window).map(|place| place.form = Form::Normal)
    }
}

/// The step that brings a rectangle's edges onto those of the desk or of a window, if any is near.
fn snap_offset(cx: &Context, window: NodeId, rect: Rect, desk: Rect) -> Vec2 {
    let is_neighbour = |&&other: &&NodeId| {
        other != window && cx.is_shown(other) && cx.canvas_of(other).ok() == cx.canvas_of(window).ok()
    };
    let others = windows(cx).iter().filter(is_neighbour).filter_map(|&other| cx.world_bounds(other).ok());
    let near: Vec<_> =
        others.filter(|other| other.intersects(rect.grown(SNAP_DISTANCE))).chain([desk]).collect();
    Vec2::from([0, 1].map(|axis| {
        let edges = near.iter().flat_map(|other| [other.min[axis], other.max[axis]]);
        let steps = edges.flat_map(|edge| [edge - rect.min[axis], edge - rect.max[axis]]);
        steps
            .filter(|step| step.abs() < SNAP_DISTANCE)
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .unwrap_or(0.0)
    }))
}

/// What letting go at a point would do.
fn drop_target(cx: &Context, window: NodeId, point: Vec2, desk: Rect) -> (Option<DropTarget>, DropHint) {
    let beyond = |side: &Arrow| {
        (point - desk.center()).dot(side.to_vec2()) + EDGE >= (desk.size() / 2.0).dot(side.to_vec2().abs())
    };
    let edge = SIDES.into_iter().find(beyond);
    let only = |target, rect| (Some(target), DropHint { target: Some(rect), ..DropHint::default() });
    let tree = match (tree_of(cx, window), edge) {
        (None, None | Some(Arrow::Down)) => return (None, DropHint::default()),
        (None, Some(Arrow::Up)) => return only(DropTarget::As(Form::Maximized), desk),
        (None, Some(side)) => return only(DropTarget::As(Form::Snapped(side)), side_of(desk, side, 0.5)),
        (Some(_), Some(side)) => {
            return only(
                DropTarget::Docked(Slot::Beside(0, side, EDGE_SHARE)),
                side_of(desk, side, EDGE_SHARE),
            );
        }
        (Some(tree), None) => tree,
    };
    let rooms = tree.rooms(desk);
    let mut shown = tree.panes().filter_map(|(at, pane)| Some((at, pane, rooms[at]?.rect)));
    let Some((pane, Pane { tabs, is_free, .. }, room)) = shown.find(|pane| pane.2.contains(point)) else {
        return (None, DropHint::default());
    };
    if !is_free && point.y < room.min.y + BAR {
        let is_before = |tab: &Tab| {
            let bar = cx.get::<FloatingWindow>(tab.window).map(|it| it.parts.bar).unwrap_or_default();
            cx.is_shown(bar).then(|| cx.world_bounds(bar).is_ok_and(|bar| bar.center().x < point.x))
        };
        let next = tabs.iter().position(|tab| is_before(tab) == Some(false));
        let after_last = || tabs.iter().rposition(|tab| is_before(tab).is_some()).map_or(0, |last| last + 1);
        return only(DropTarget::Docked(Slot::Tab(pane, next.unwrap_or_else(after_last))), room);
    }
    let (mut target, mut hint) = (None, DropHint::default());
    for side in SIDES.map(Some).into_iter().chain([None]) {
        let center = room.center().round() + side.map_or(Vec2::ZERO, Arrow::to_vec2) * (GUIDE + 4.0);
        let guide = Rect::from_center(center, Vec2::splat(GUIDE));
        let part = |whole: Rect, share| side.map_or(whole, |side| side_of(whole, side, share));
        let is_hovered = guide.grown(2.0).contains(point);
        hint.guides.push((guide, part(guide.grown(-6.0), 0.7), is_hovered));
        if is_hovered {
            let slot = side.map_or(Slot::Tab(pane, usize::MAX), |side| Slot::Beside(pane, side, 0.5));
            (target, hint.target) = (Some(DropTarget::Docked(slot)), Some(part(room, 0.5)));
        }
    }
    (target, hint)
}

/// A window that is torn off stays where it is until it is let go, so that the pointer can reach its home.
fn follow_torn_off(cx: &mut Context, window: NodeId, drag: &Drag, size: Vec2) -> Result {
    let (desk, &Moving { grab, hint, .. }) = (room_of(cx, window)?, cx.get(window)?);
    let FloatingWindow { place, min_size, .. } = *cx.get(window)?;
    let (target, shown) = match point_on(cx, drag.id, home_of(cx, window)?) {
        Some(point) => {
            let rect = Rect::from_size(floating_rect(&place, min_size, desk).size()).translated(point - grab);
            let (target, shown) =
                if drag.modifiers.alt { Default::default() } else { drop_target(cx, window, point, desk) };
            (
                target.or(Some(DropTarget::Floating(rect))),
                DropHint { target: shown.target.or(Some(rect)), ..shown },
            )
        }
        None => {
            let position = position_under(cx, drag, drag.start);
            (position.map(|_| DropTarget::As(Form::TornOff { size, position })), DropHint::default())
        }
    };
    cx.get_mut_quietly::<Moving>(window)?.target = target;
    insert_if_changed(cx, hint, shown)
}

/// Where a pointer is on a canvas, if the window that it is over shows that there.
fn point_on(cx: &Context, pointer: PointerId, canvas: CanvasId) -> Option<Vec2> {
    let (screen, point) = pointer_display(cx, pointer)?;
    let extent = cx.canvas(canvas).ok()?.rect();
    paths_between(cx, screen, canvas)
        .iter()
        .filter_map(|path| path.to_canvas(cx, point))
        .find(|&it| extent.contains(it))
}

fn follow(cx: &mut Context, window: NodeId, drag: &Drag) -> Result {
    let (desk, &Moving { grab, hint, .. }) = (room_of(cx, window)?, cx.get(window)?);
    let FloatingWindow { mut place, min_size, .. } = *cx.get(window)?;
    if let Form::TornOff { size, .. } = place.form {
        return follow_torn_off(cx, window, drag, size);
    }
    let mut rect =
        Rect::from_size(floating_rect(&place, min_size, desk).size()).translated(drag.point - grab);
    let mut found = (None, DropHint::default());
    if !drag.modifiers.alt {
        rect = rect.translated(snap_offset(cx, window, rect, desk));
        found = drop_target(cx, window, drag.point, desk);
    }
    // Whole pixels keep its size, and so its content's picture, the same from move to move.
    rect = rect.translated((rect.min * cx.scale_factor()).round() / cx.scale_factor() - rect.min);
    place.float_at(rect, desk);
    place.float_at(floating_rect(&place, min_size, desk), desk);
    *place_mut(cx, window)? = place;
    let is_outside = !cx.canvas(drag.path.root())?.rect().grown(TEAR_DISTANCE).contains(drag.screen);
    if is_outside && tree_of(cx, window).is_some() {
        let form =
            Form::TornOff { size: rect.size().max(Vec2::ONE), position: position_under(cx, drag, grab) };
        let leaving = place.rect.map(|rect| (rect.center(), desk));
        found = (Some(DropTarget::As(form)), DropHint { leaving, ..DropHint::default() });
    }
    cx.get_mut_quietly::<Moving>(window)?.target = found.0;
    insert_if_changed(cx, hint, found.1)
}

fn finish(cx: &mut Context, window: NodeId, is_cancelled: bool) -> Result {
    let Moving { before: (before, tree), target, .. } = cx.remove(window)?;
    let (target, was_torn_off) = (target.filter(|_| !is_cancelled), before.form.is_torn_off());
    let is_open = is_open(cx, window);
    // A window that is torn off keeps its tab, to come back to.
    let keeps_tab = match target {
        Some(DropTarget::As(form)) => is_open && form.is_torn_off(),
        Some(_) => false,
        None => was_torn_off || is_open && is_cancelled,
    };
    if keeps_tab {
        tree_mut(cx, window).into_iter().zip(tree).for_each(|(now, before)| *now = before);
    }
    if !is_open || target.is_none() && (was_torn_off || !is_cancelled) {
        return Ok(());
    }
    // It will float again where it was picked up, rather than half over an edge.
    *place_mut(cx, window)? = before;
    match target {
        Some(DropTarget::As(form)) => place_mut(cx, window)?.form = form,
        Some(DropTarget::Floating(rect)) => {
            let (desk, place) = (room_of(cx, window)?, place_mut(cx, window)?);
            place.form = Form::Normal;
            place.float_at(rect, desk);
        }
        Some(DropTarget::Docked(slot)) => {
            place_mut(cx, window)?.form = Form::Normal;
            // Code may have docked it meanwhile.
            let tree = tree_mut(cx, window).filter(|tree| tree.find(window).is_none());
            tree.into_iter().for_each(|tree| tree.insert(window, slot));
        }
        None => {}
    }
    Ok(())
}
