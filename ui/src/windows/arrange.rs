//! The settling pass that gives windows and their parts their places.

use glam::Vec2;
use viewfinder_core::extend::{
    Change, ChangeListId, Slot, has_changes, placement, report_fault, settle_again, stages, take_changes,
    watch_changes,
};
use viewfinder_core::internal::cameras::canvas_revision;
use viewfinder_core::internal::displays::scale_revision;
use viewfinder_core::{CanvasId, Context, NodeId, Rect, Result};
use viewfinder_input::Input;

use super::arrangement::ArrangementChanged;
use super::dock_layout::side_of;
use super::panes::{Docked, place_panes};
use super::parts::{place_parts, snapped, update_grid};
use super::tear_off::update_display;
use super::window::{Appearance, BAR, FloatingWindow, Form, Place, Presence, Presentation, USUAL_SIZE};
use super::workspace::{
    Work, Workspace, is_open, note_change, rearrange, room_on, space_on, spaces, windows,
};

const MINIMIZED_SIZE: Vec2 = Vec2::new(180.0, BAR);
/// How much of a title bar stays on the desk: more than its buttons take.
const LEAST_BAR_ON_DESK: f32 = 140.0;
/// Farther out than this, a rectangle's corners would no longer tell its size.
const FARTHEST: f32 = 1e6;
pub(super) fn run(cx: &mut Context) {
    let mut next = 0;
    while let Some(&stage) = stages(cx).get(next) {
        next += 1;
        if cx.resource_of_stage::<Workspace>(stage).is_some() {
            _ = cx.in_stage(stage, |cx| {
                run_stage(cx);
                follow_canvases(cx)
            });
        }
    }
}

/// Keeps the grids in step with the extents and backgrounds of their canvases.
fn follow_canvases(cx: &mut Context) -> Result {
    let revision = canvas_revision(cx);
    if std::mem::replace(&mut cx.stage_resource_mut::<Workspace>().canvas_revision, revision) == revision {
        return Ok(());
    }
    cx.resource_mut::<Work>().visited += windows(cx).len();
    windows(cx).to_vec().into_iter().try_for_each(|window| update_grid(cx, window))
}

#[derive(Clone, Default)]
struct MovedNodes {
    list: Option<ChangeListId>,
    changes: Vec<(Slot, Change)>,
}
viewfinder_core::resource!(MovedNodes, Cache);

/// Has the windows arranged again if other code has shown, hidden or moved one. It looks only at nodes that changed.
pub(super) fn notice_changes_by_code(cx: &mut Context) -> Result {
    if cx.resource::<MovedNodes>().and_then(|moved| moved.list).is_some_and(|list| !has_changes(cx, list)) {
        return Ok(());
    }
    cx.with_resource(|cx, MovedNodes { list, changes }: &mut MovedNodes| {
        let list = *list.get_or_insert_with(|| watch_changes(cx, Change::MOVED | Change::RESTACKED));
        take_changes(cx, list, changes);
        for &(slot, _) in changes.iter() {
            let Some(node) = placement(cx, slot).map(|it| it.node).filter(|&it| cx.has::<FloatingWindow>(it))
            else {
                continue;
            };
            cx.resource_mut::<Work>().visited += 1;
            if was_changed_by_code(cx, node) {
                cx.as_node(node, |cx| {
                    rearrange(cx);
                    Ok(())
                })?;
            }
        }
        Ok(())
    })
}

fn was_changed_by_code(cx: &Context, node: NodeId) -> bool {
    cx.get::<FloatingWindow>(node).is_ok_and(|window| {
        let is_moved = |given: Rect| cx.world_position(node).is_ok_and(|at| at.distance(given.min) > 0.01);
        window
            .appearance
            .is_some_and(|it| it.is_shown != cx.is_shown(node) || window.given.is_some_and(is_moved))
    })
}

fn run_stage(cx: &mut Context) {
    let Some(Workspace { arranged_for: (rooms, scale), is_dirty, .. }) = cx.stage_resource() else { return };
    if !is_dirty
        && *scale == scale_revision(cx)
        && rooms.iter().all(|&(canvas, room)| room_on(cx, canvas) == room)
    {
        return;
    }
    for window in windows(cx).to_vec() {
        let is_concerned = |it: &FloatingWindow| it.place.form.is_torn_off() || it.own_display.is_some();
        if cx.get(window).is_ok_and(is_concerned)
            && let Err(error) = cx.as_node(window, |cx| update_display(cx, window))
        {
            report_fault(cx, window, "FloatingWindow", "tear off", error);
        }
    }
    let mut canvases: Vec<_> =
        windows(cx).iter().chain(spaces(cx)).filter_map(|&it| cx.canvas_of(it).ok()).collect();
    canvases.sort_unstable();
    canvases.dedup();
    let (rooms, scale) =
        (canvases.iter().map(|&canvas| (canvas, room_on(cx, canvas))).collect(), scale_revision(cx));
    let workspace = cx.stage_resource_mut::<Workspace>();
    (workspace.arranged_for, workspace.is_dirty) = ((rooms, scale), false);
    if std::mem::take(&mut workspace.is_changed) {
        cx.send(ArrangementChanged);
    }
    for canvas in canvases {
        // On behalf of a node that is there, if the canvas is in a window with another scale factor.
        let is_scaled = cx.scale_factor_of(canvas) != cx.scale_factor();
        let is_there = |&node: &NodeId| is_scaled && cx.canvas_of(node).ok() == Some(canvas);
        let node = spaces(cx).iter().chain(windows(cx)).copied().find(is_there).unwrap_or(cx.node());
        match cx.as_node(node, |cx| arrange(cx, canvas)) {
            Ok(()) => settle_again(cx),
            Err(error) => report_fault(cx, cx.node(), "FloatingWindow", "arrange", error),
        }
    }
    let pending = cx.stage_resource_mut::<Workspace>().pending_focus.take();
    let game = pending.and_then(|window| cx.get::<FloatingWindow>(window).ok()?.stage());
    if let Some(stage) = game.filter(|&stage| !cx.is_stage_paused(stage)) {
        _ = cx.focus_stage(stage);
    }
}

/// Where a floating window is shown: no larger than the desk, no farther off it than it was left, and within reach.
pub(super) fn floating_rect(place: &Place, min_size: Vec2, desk: Rect) -> Rect {
    let rect = place.rect.unwrap_or_default();
    let size = rect.size().min(desk.size()).max(min_size);
    let reach = Vec2::new(LEAST_BAR_ON_DESK.min(size.x), BAR);
    let nearest = desk.min - Vec2::X * (size.x - reach.x);
    let pulled_in = rect.min.min((desk.max + place.overhang - size).max(desk.min));
    let min = pulled_in.min(desk.max - reach).max(nearest);
    Rect { min, max: min + size }
}

/// Takes a window's own box as where it floats, if other code has set that.
fn take_box_set_by_code(cx: &mut Context, node: NodeId, desk: Rect, rank: usize) -> Result {
    let (min, size) = (cx.world_position(node)?, cx.size(node)?);
    let window = cx.get_mut_quietly::<FloatingWindow>(node)?;
    let own = match (window.given, window.place.rect) {
        (Some(given), Some(rect)) => {
            let (is_moved, is_resized) = (given.min.distance(min) > 0.01, given.size().distance(size) > 0.01);
            if !is_moved && !is_resized {
                return Ok(());
            }
            (if is_moved { min } else { rect.min }, if is_resized { size } else { rect.size() })
        }
        (None, Some(_)) => return Ok(()),
        (_, None) => {
            let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, USUAL_SIZE.min(desk.size()));
            let cascaded = (desk.center() - size / 2.0 + (rank % 6) as f32 * 28.0).min(desk.max - size);
            (if min == Vec2::ZERO { cascaded } else { min }, size)
        }
    };
    let own = (own.0.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)), own.1.min(Vec2::splat(FARTHEST)));
    // Only the user leaves a window hanging over the edge.
    let own = (own.0.with_x(own.0.x.max(desk.min.x)), own.1);
    window.appearance = None;
    (window.place.rect, window.place.overhang) = (Some(Rect { min: own.0, max: own.0 + own.1 }), Vec2::ZERO);
    note_change(cx);
    Ok(())
}

fn arrange(cx: &mut Context, canvas: CanvasId) -> Result {
    let (desk, whole) = (room_on(cx, canvas), cx.canvas(canvas).map(|it| it.rect()).unwrap_or_default());
    let is_here = |&node: &NodeId| cx.has::<FloatingWindow>(node) && cx.canvas_of(node).ok() == Some(canvas);
    let all: Vec<_> = windows(cx).iter().copied().filter(is_here).collect();
    let docked = space_on(cx, canvas).map_or(Ok(Docked::default()), |space| place_panes(cx, space, desk))?;
    let has_dock = space_on(cx, canvas).is_some();
    let active = windows(cx).iter().copied().rfind(|&node| is_open(cx, node));
    let is_minimized =
        |node: &_| cx.get::<FloatingWindow>(*node).is_ok_and(|it| it.place.presence == Presence::Minimized);
    let mut minimized: Vec<_> = all.iter().copied().filter(is_minimized).collect();
    // They keep their places when one of them is pressed.
    minimized.sort_unstable();
    cx.resource_mut::<Work>().visited += all.len();
    for (rank, &node) in all.iter().enumerate() {
        if !cx.is_alive(node) {
            continue;
        }
        // A dock space has no box until it is laid out.
        take_box_set_by_code(cx, node, if desk.is_empty() { whole } else { desk }, rank)?;
        let FloatingWindow { place, min_size, appearance: before, .. } = *cx.get(node)?;
        let (rect, presentation) = match (place.presence, place.form, docked.get(&node)) {
            (Presence::Closed, ..) => {
                cx.set_active(node, false)?;
                continue;
            }
            (Presence::Minimized, ..) => {
                let (step, index) = (MINIMIZED_SIZE + 6.0, minimized.partition_point(|&other| other < node));
                let across = ((desk.width() / step.x) as usize).max(1);
                let (x, y) = ((index % across) as f32 * step.x + 6.0, (index / across + 1) as f32 * step.y);
                let min = Vec2::new(desk.min.x + x, (desk.max.y - y).max(desk.min.y));
                (Rect { min, max: min + MINIMIZED_SIZE }, Presentation::Minimized)
            }
            (_, Form::TornOff { .. }, _) => (whole, Presentation::TornOff),
            (_, Form::Maximized, _) => (desk, Presentation::Framed { is_resizable: false }),
            (_, _, Some(&in_pane)) => in_pane,
            (_, Form::Snapped(side), _) => {
                (side_of(desk, side, 0.5), Presentation::Framed { is_resizable: false })
            }
            _ => (floating_rect(&place, min_size, desk), Presentation::Framed { is_resizable: true }),
        };
        let rect = snapped(cx, rect);
        let appearance = Appearance {
            rect,
            presentation,
            cut_off: (whole.min.x - rect.min.x).max(0.0),
            scale: cx.scale_factor(),
            is_active: active == Some(node),
            is_maximized: place.form == Form::Maximized,
            is_shown: cx.is_shown(node),
            has_dock,
        };
        if before != Some(appearance) {
            cx.resource_mut::<Work>().updated += 1;
            place_parts(cx, node, appearance)?;
        }
    }
    Ok(())
}
