//! The settling pass that gives windows and their parts their places.

use glam::Vec2;
use viewfinder_core::extend::{report_fault, settle_again, stages};
use viewfinder_core::{CanvasId, Component, Context, NodeId, Rect, Result};
use viewfinder_input::Input;

use super::arrangement::ArrangementChanged;
use super::content;
use super::dock_space::DockSpace;
use super::dock_tree::{DockTree, Entry, side_of};
use super::grid_background::GridBackground;
use super::paint::{Body, TitleBar};
use super::window::{BAR, FRAME, FloatingWindow, Form, GRIPS, Parts, Place, Presence};
use super::workspace::{Workspace, note_change, room_on, space_on, spaces, windows};
use crate::containers::Divider;
use crate::{AccessibleLabel, Button, Icon, Layout, Panel, TextContext, TextWidth, Ui};

const USUAL_SIZE: Vec2 = Vec2::new(560.0, 420.0);
const MINIMIZED_SIZE: Vec2 = Vec2::new(180.0, BAR);
/// How much of a title bar stays on the desk: more than its buttons take.
const LEAST_BAR_ON_DESK: f32 = 140.0;
/// Farther out than this, a rectangle's corners would no longer tell its size.
const FARTHEST: f32 = 1e6;
/// The orders of windows within their layer.
const DOCKED: i32 = 1;
pub(super) const FLOATING: i32 = 2;

/// How a window is shown.
#[derive(Clone, Copy, PartialEq)]
enum Presentation {
    Framed { is_resizable: bool },
    Tab { left: f32, width: f32, is_selected: bool },
    Minimized,
}

pub(super) fn run(cx: &mut Context) {
    let mut next = 0;
    while let Some(&stage) = stages(cx).get(next) {
        next += 1;
        if cx.resource_of_stage::<Workspace>(stage).is_some() {
            _ = cx.in_stage(stage, |cx| {
                run_stage(cx);
                update_grids(cx)
            });
        }
    }
}

/// Keeps each window's grid under what its viewport shows.
fn update_grids(cx: &mut Context) -> Result {
    for index in 0..windows(cx).len() {
        if let Ok(&FloatingWindow { parts: Parts { grid: Some(grid), view, .. }, .. }) =
            cx.get(windows(cx)[index])
        {
            insert_if_changed(cx, grid, GridBackground::under(cx, view))?;
        }
    }
    Ok(())
}

/// Whether other code has shown, hidden or moved a window since it was arranged.
fn was_changed_by_code(cx: &Context, node: NodeId) -> bool {
    cx.get::<FloatingWindow>(node).is_ok_and(|window| {
        let is_moved = |given: Rect| cx.world_position(node).is_ok_and(|at| at.distance(given.min) > 0.01);
        window.place.presence != Presence::Closed
            && (window.was_shown != cx.is_shown(node) || window.given.is_some_and(is_moved))
    })
}

fn run_stage(cx: &mut Context) {
    let Some(Workspace { arranged_for: (rooms, scale), is_dirty, .. }) = cx.stage_resource() else { return };
    if !is_dirty
        && *scale == cx.scale_factor()
        && rooms.iter().all(|&(canvas, room)| room_on(cx, canvas) == room)
        && !windows(cx).iter().any(|&window| was_changed_by_code(cx, window))
    {
        return;
    }
    let mut canvases: Vec<_> =
        windows(cx).iter().chain(spaces(cx)).filter_map(|&it| cx.canvas_of(it).ok()).collect();
    canvases.sort_unstable();
    canvases.dedup();
    let (rooms, scale) =
        (canvases.iter().map(|&canvas| (canvas, room_on(cx, canvas))).collect(), cx.scale_factor());
    let workspace = cx.stage_resource_mut::<Workspace>();
    (workspace.arranged_for, workspace.is_dirty) = ((rooms, scale), false);
    if std::mem::take(&mut workspace.is_changed) {
        cx.send(ArrangementChanged);
    }
    for canvas in canvases {
        match arrange(cx, canvas) {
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
    (window.place.rect, window.place.overhang) = (Some(Rect { min: own.0, max: own.0 + own.1 }), Vec2::ZERO);
    note_change(cx);
    Ok(())
}

fn arrange(cx: &mut Context, canvas: CanvasId) -> Result {
    let desk = room_on(cx, canvas);
    let is_here = |&node: &NodeId| cx.has::<FloatingWindow>(node) && cx.canvas_of(node).ok() == Some(canvas);
    let all: Vec<_> = windows(cx).iter().copied().filter(is_here).collect();
    let tree = space_on(cx, canvas).map_or(Ok(DockTree::default()), |space| place_panes(cx, space, desk))?;
    let rooms = tree.rooms(desk);
    let is_open = |node| cx.get::<FloatingWindow>(node).is_ok_and(|it| it.place.presence == Presence::Open);
    let active = windows(cx).iter().copied().rfind(|&node| is_open(node));
    let is_minimized =
        |node: &_| cx.get::<FloatingWindow>(*node).is_ok_and(|it| it.place.presence == Presence::Minimized);
    let mut minimized: Vec<_> = all.iter().copied().filter(is_minimized).collect();
    // They keep their places when one of them is pressed.
    minimized.sort_unstable();
    for (rank, &node) in all.iter().enumerate() {
        if !cx.is_alive(node) {
            continue;
        }
        take_box_set_by_code(cx, node, desk, rank)?;
        let FloatingWindow { place, min_size, .. } = *cx.get(node)?;
        let (rect, presentation) = match (place.presence, place.form, tree.find(node)) {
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
            (_, Form::Maximized, _) => (desk, Presentation::Framed { is_resizable: false }),
            (_, _, Some((pane, place))) => {
                (rooms[pane], tab_presentation(cx, &tree.0[pane], place, rooms[pane]))
            }
            (_, Form::Snapped(side), _) => {
                (side_of(desk, side, 0.5), Presentation::Framed { is_resizable: false })
            }
            _ => (floating_rect(&place, min_size, desk), Presentation::Framed { is_resizable: true }),
        };
        place_parts(cx, node, snapped(cx, rect), presentation, active == Some(node))?;
    }
    Ok(())
}

fn snapped(cx: &Context, rect: Rect) -> Rect {
    let [min, max] =
        [rect.min, rect.max].map(|corner| (corner * cx.scale_factor()).round() / cx.scale_factor());
    Rect { min, max: max.max(min) }
}

fn tab_presentation(cx: &Context, pane: &Entry<NodeId>, place: usize, room: Rect) -> Presentation {
    let Entry::Pane { tabs, selected } = pane else { return Presentation::Framed { is_resizable: false } };
    let natural = |&tab: &NodeId| {
        cx.get::<FloatingWindow>(tab).map_or(0.0, |window| {
            let text = cx.measure_text(&window.title, &TitleBar::style(cx.theme()), TextWidth::MaxContent);
            (text.x.ceil() + 42.0 + window.icon.map_or(0.0, |_| cx.theme().icon_size() + 6.0)).min(240.0)
        })
    };
    let naturals: Vec<f32> = tabs.iter().map(natural).collect();
    let (room, all) = ((room.width() - 2.0 * FRAME).max(0.0), naturals.iter().sum::<f32>());
    // The selected tab also holds the close button, so it gives way last, and to no less than half the room.
    let wanted = naturals.get(*selected).copied().unwrap_or(0.0);
    let kept = wanted.min((room * wanted / all).max(room / 2.0));
    let squeeze = ((room - kept) / (all - wanted).max(1.0)).min(1.0);
    let width = |place: usize| if place == *selected { kept } else { naturals[place] * squeeze };
    let left = FRAME + (0..place).map(width).sum::<f32>();
    Presentation::Tab { left, width: width(place) - 2.0, is_selected: place == *selected }
}

/// Gives a dock space a card for each pane and a divider for each split, and returns its tree.
fn place_panes(cx: &mut Context, node: NodeId, desk: Rect) -> Result<DockTree<NodeId>> {
    let DockSpace { tree, dividers, cards } = cx.get::<DockSpace>(node)?.clone();
    let mut space =
        DockSpace { tree: tree.renamed(|it| cx.has::<FloatingWindow>(it).then_some(it)), ..DockSpace::new() };
    let (mut dividers, mut cards) = (dividers.into_iter(), cards.into_iter());
    for (id, room) in space.tree.rooms(desk).into_iter().enumerate() {
        let room = snapped(cx, room).translated(-desk.min);
        match space.tree.0[id] {
            Entry::Split { is_column, share } => {
                let divider =
                    Divider { axis: is_column.into(), share, least: 120.0, room, id, has_line: false };
                space.dividers.push(divider.place(cx, node, dividers.next().unwrap_or_default())?);
            }
            Entry::Pane { ref tabs, .. } if tabs.is_empty() => {}
            Entry::Pane { .. } => {
                let old = cards.next().filter(|&card| cx.is_alive(card));
                let card = old.map_or_else(
                    || cx.spawn((Panel::new(), Layout::new().free())).child_of(node).try_id(),
                    Ok,
                )?;
                place_part(cx, card, Some(room))?;
                space.cards.push(card);
            }
        }
    }
    dividers.chain(cards).for_each(|spare| _ = cx.despawn(spare));
    *cx.get_mut_quietly(node)? = space.clone();
    Ok(space.tree)
}

/// Shows a part in this box of its parent, or hides it.
fn place_part(cx: &mut Context, part: NodeId, rect: Option<Rect>) -> Result {
    if let Some(rect) = rect.map(|rect| snapped(cx, rect)) {
        cx.set_position(part, rect.min)?;
        // A side of 0 would leave the size to layout.
        cx.set_size(part, rect.size().max(Vec2::ONE))?;
    }
    cx.set_visible(part, rect.is_some())
}

/// Changes a look only if it differs, so that nothing is repainted in vain.
pub(super) fn insert_if_changed<T: Component + PartialEq>(cx: &mut Context, part: NodeId, look: T) -> Result {
    if cx.get::<T>(part).ok() == Some(&look) { Ok(()) } else { cx.insert(part, look) }
}

fn place_parts(
    cx: &mut Context,
    node: NodeId,
    rect: Rect,
    presentation: Presentation,
    is_active: bool,
) -> Result {
    let size = rect.size().max(Vec2::ONE);
    cx.set_world_position(node, rect.min)?;
    cx.set_size(node, size)?;
    let (min, is_shown) = (cx.world_position(node)?, cx.is_shown(node));
    let window = cx.get_mut_quietly::<FloatingWindow>(node)?;
    (window.given, window.was_shown) = (Some(Rect { min, max: min + size }), is_shown);
    let (title, icon, is_closable, form) =
        (window.title.clone(), window.icon, window.is_closable, window.place.form);
    let Parts { body, bar, buttons, grid, view, grips } = window.parts;
    let (tab, bar_box) = match presentation {
        Presentation::Tab { left, width, is_selected } => {
            (Some(is_selected), Rect::new(left, 0.0, width, BAR))
        }
        _ => (None, Rect::new(0.0, 0.0, size.x, BAR)),
    };
    let order = if tab.is_some() { DOCKED } else { FLOATING };
    if cx.order(node)? != order {
        cx.set_order(node, order)?;
    }
    let is_framed = matches!(presentation, Presentation::Framed { .. });
    let has_button = [is_framed, is_framed, is_closable && tab != Some(false)];
    buttons.into_iter().zip(has_button).try_for_each(|(button, has_it)| cx.set_visible(button, has_it))?;
    let (sign, verb) =
        if form == Form::Maximized { (Icon::Restore, "Restore") } else { (Icon::Maximize, "Maximise") };
    insert_if_changed(cx, buttons[1], Button::icon_only(sign, verb).small())?;
    for (button, verb) in buttons.into_iter().zip(["Minimise", verb, "Close"]) {
        insert_if_changed(cx, button, AccessibleLabel::new(format!("{verb} {title}")))?;
    }
    let buttons = has_button.map(u8::from).iter().sum();
    insert_if_changed(cx, bar, TitleBar { title, icon, is_active, tab, buttons })?;
    insert_if_changed(cx, body, Body { is_active })?;
    place_part(cx, bar, Some(bar_box))?;
    place_part(cx, body, tab.is_none().then_some(Rect::from_size(size)))?;
    for (grip, way) in grips.into_iter().zip(GRIPS) {
        let thickness = if way.x * way.y == 0.0 { 2.0 * FRAME } else { 3.5 * FRAME };
        let extent = Vec2::select(way.cmpeq(Vec2::ZERO), size, Vec2::splat(thickness));
        let is_resizable = presentation == Presentation::Framed { is_resizable: true };
        place_part(cx, grip, is_resizable.then(|| Rect::from_center((way + 1.0) * size / 2.0, extent)))?;
    }
    let inside = Rect { min: Vec2::new(FRAME, BAR), max: size - FRAME };
    let inside = (is_framed || tab == Some(true)).then_some(inside).filter(|inside| !inside.is_empty());
    grid.into_iter().chain([view]).try_for_each(|part| place_part(cx, part, inside))?;
    let shown = cx.is_shown(view).then_some(cx.size(view)?);
    cx.as_node(node, |cx| content::show(cx, node, shown))
}
