//! Gives one window's frame, title bar, buttons, grips and view their places.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Rect, Result};

use super::grid_background::GridBackground;
use super::paint::{Body, TitleBar};
use super::window::{Appearance, BAR, FRAME, FloatingWindow, GRIPS, Parts, Presentation};
use super::{content, tear_off};
use crate::{AccessibleLabel, Button, ContextMenu, Icon};

/// A tab that is narrower than this has room for its title only.
const LEAST_TAB_WITH_BUTTON: f32 = 44.0;
const DOCK_BACK: &str = "Dock back";
/// That button is as wide as this many others.
const DOCK_BACK_BUTTONS: u8 = 5;
/// The orders of windows within their layer.
const DOCKED: i32 = 1;
pub(super) const FLOATING: i32 = 2;

pub(super) fn snapped(cx: &Context, rect: Rect) -> Rect {
    let [min, max] =
        [rect.min, rect.max].map(|corner| (corner * cx.scale_factor()).round() / cx.scale_factor());
    Rect { min, max: max.max(min) }
}

/// Keeps a window's grid under what its viewport shows.
pub(super) fn update_grid(cx: &mut Context, window: NodeId) -> Result {
    match cx.get::<FloatingWindow>(window).map(|window| window.parts) {
        Ok(Parts { grid: Some(grid), view, .. }) if cx.is_alive(grid) => {
            insert_if_changed(cx, grid, GridBackground::under(cx, view))
        }
        _ => Ok(()),
    }
}

/// Shows a part in this box of its parent, or hides it.
pub(super) fn place_part(cx: &mut Context, part: NodeId, rect: Option<Rect>) -> Result {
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

pub(super) fn place_parts(cx: &mut Context, node: NodeId, appearance: Appearance) -> Result {
    let Appearance { rect, presentation, cut_off, is_active, is_maximized, has_dock, .. } = appearance;
    let is_torn_off = presentation == Presentation::TornOff;
    let size = rect.size().max(Vec2::ONE);
    cx.set_world_position(node, rect.min)?;
    cx.set_size(node, size)?;
    let min = cx.world_position(node)?;
    let window = cx.get_mut_quietly::<FloatingWindow>(node)?;
    let had_menu = window.appearance.map(|it| (it.has_dock, it.presentation == Presentation::TornOff));
    (window.given, window.appearance) = (Some(Rect { min, max: min + size }), Some(appearance));
    let (title, icon, is_closable) = (window.title.clone(), window.icon, window.is_closable);
    let Parts { body, bar, buttons, grid, view, grips } = window.parts;
    if had_menu != Some((has_dock, is_torn_off)) {
        _ = cx.remove::<ContextMenu>(bar);
        cx.insert(bar, (has_dock || is_torn_off).then(|| tear_off::menu(node, is_torn_off)))?;
    }
    let (tab, bar_box) = match presentation {
        Presentation::Tab { span, is_selected } => {
            (Some(is_selected), span.map(|(left, width)| Rect::new(left, 0.0, width, BAR)))
        }
        _ => (None, Some(Rect::new(0.0, 0.0, size.x, BAR))),
    };
    let order = if tab.is_some() { DOCKED } else { FLOATING };
    if cx.order(node)? != order {
        cx.set_order(node, order)?;
    }
    let is_framed = matches!(presentation, Presentation::Framed { .. });
    let has_room = bar_box.is_some_and(|bar| bar.width() >= LEAST_TAB_WITH_BUTTON);
    let has_button =
        [is_framed, is_framed || is_torn_off, is_closable && has_room && tab != Some(false) && !is_torn_off];
    buttons.into_iter().zip(has_button).try_for_each(|(button, has_it)| cx.set_visible(button, has_it))?;
    let (sign, verb) = if is_maximized { (Icon::Restore, "Restore") } else { (Icon::Maximize, "Maximise") };
    let (middle, label) = match is_torn_off {
        true => (Button::new(DOCK_BACK).icon(Icon::Restore), DOCK_BACK.to_owned()),
        false => (Button::icon_only(sign, verb), format!("{verb} {title}")),
    };
    insert_if_changed(cx, buttons[1], middle.small())?;
    for (button, label) in
        buttons.into_iter().zip([format!("Minimise {title}"), label, format!("Close {title}")])
    {
        insert_if_changed(cx, button, AccessibleLabel::new(label))?;
    }
    let buttons = if is_torn_off { DOCK_BACK_BUTTONS } else { has_button.map(u8::from).iter().sum() };
    insert_if_changed(cx, bar, TitleBar { title, icon, is_active, tab, buttons, cut_off })?;
    insert_if_changed(cx, body, Body { is_active })?;
    place_part(cx, bar, bar_box)?;
    place_part(cx, body, (tab.is_none() && !is_torn_off).then_some(Rect::from_size(size)))?;
    for (grip, way) in grips.into_iter().zip(GRIPS) {
        let thickness = if way.x * way.y == 0.0 { 2.0 * FRAME } else { 3.5 * FRAME };
        let extent = Vec2::select(way.cmpeq(Vec2::ZERO), size, Vec2::splat(thickness));
        let is_resizable = presentation == Presentation::Framed { is_resizable: true };
        place_part(cx, grip, is_resizable.then(|| Rect::from_center((way + 1.0) * size / 2.0, extent)))?;
    }
    let inside = Rect { min: Vec2::new(FRAME, BAR), max: size - FRAME };
    let inside =
        (is_framed || is_torn_off || tab == Some(true)).then_some(inside).filter(|inside| !inside.is_empty());
    grid.into_iter().chain([view]).try_for_each(|part| place_part(cx, part, inside))?;
    update_grid(cx, node)?;
    let shown = cx.is_shown(view).then_some(cx.size(view)?);
    cx.as_node(node, |cx| content::show(cx, node, shown))
}
