//! Keeps a window that is torn off in a display of its own, and brings it back.

use glam::Vec2;
use viewfinder_core::internal::displays::display_state;
use viewfinder_core::{Context, Display, DisplayPlaced, NodeId, Rect, Result, Transient, Unsaved};
use viewfinder_input::{DisplayCloseRequested, Pointer};

use super::api::Windows;
use super::window::{BAR, FloatingWindow, Form, OwnDisplay};
use super::workspace::{is_open, place_mut};
use crate::{ContextMenu, MenuItem, Ui};

/// The menu of a title bar, by which the keys and a right click do what a drag does.
pub(super) fn menu(window: NodeId, is_torn_off: bool) -> ContextMenu {
    ContextMenu::new([match is_torn_off {
        true => MenuItem::new("Dock back").on_click(move |cx| cx.restore_window(window)),
        false => MenuItem::new("Move to new window").on_click(move |cx| cx.tear_off_window(window)),
    }])
}

/// Where a window's frame must be on the desktop for a pointer to hold this point of its content.
pub(super) fn position_under(cx: &Context, pointer: &Pointer, grab: Vec2) -> Option<Vec2> {
    let place = display_state(cx, pointer.path.root())?.place?;
    Some((place.frame + (pointer.screen - grab) * place.unit).round())
}

/// Opens, updates or closes a window's display, as its place asks.
pub(super) fn update_display(cx: &mut Context, window: NodeId) -> Result {
    let FloatingWindow { place, own_display, .. } = *cx.get(window)?;
    let is_seen = is_open(cx, window) && cx.is_shown(window);
    match (place.form, own_display) {
        (_, Some(own)) if !cx.is_alive(own.node) => {
            place_mut(cx, window)?.form = Form::Normal;
            bring_home(cx, window, own)
        }
        (Form::TornOff { size, position }, _) if is_seen => {
            let node = own_display.map_or_else(|| open_display(cx, window), |own| Ok(own.node));
            let node =
                node.inspect_err(|_| _ = place_mut(cx, window).map(|place| place.form = Form::Normal))?;
            let (canvas, title) = (cx.canvas_of(node)?, cx.get::<FloatingWindow>(window)?.title.clone());
            let display = cx.get_mut::<Display>(node)?;
            display.set_title(title);
            position.into_iter().for_each(|position| display.set_position(position));
            cx.set_size(node, size)?;
            cx.set_canvas_rect(canvas, Rect::from_size(size))?;
            cx.set_background(canvas, cx.theme().surface)
        }
        (_, Some(own)) => bring_home(cx, window, own),
        (_, None) => Ok(()),
    }
}

fn open_display(cx: &mut Context, window: NodeId) -> Result<NodeId> {
    let (state, home) = (cx.get::<FloatingWindow>(window)?, cx.canvas_of(window)?);
    let key = Some(state.saved_as()).filter(|key| !key.trim().is_empty()).unwrap_or("window");
    let names = std::iter::once(key.to_owned()).chain((2..).map(|number| format!("{key} {number}")));
    let name = names.into_iter().find(|name| cx.display(name).is_none()).unwrap_or_default();
    let display = Display::new(name).min_size(state.min_size.x, state.min_size.y.max(BAR));
    let node = cx.spawn((display, Transient, Unsaved)).try_id()?;
    let canvas = cx.canvas_of(node)?;
    cx.set_canvas(window, canvas).inspect_err(|_| _ = cx.despawn(node))?;
    cx.get_mut_quietly::<FloatingWindow>(window)?.own_display = Some(OwnDisplay { node, home });
    cx.listen(node, move |cx, _: &DisplayPlaced| {
        let (now, at) = (cx.canvas(canvas)?.rect().size(), cx.get::<Display>(node)?.position());
        if let Form::TornOff { size, position } = &mut place_mut(cx, window)?.form {
            (*size, *position) = (now, at);
        }
        Ok(())
    })?;
    cx.listen(node, move |cx, request: &DisplayCloseRequested| {
        request.refuse();
        let is_closable = cx.get::<FloatingWindow>(window)?.is_closable;
        if is_closable { cx.close_window(window) } else { cx.restore_window(window) }
    })?;
    Ok(node)
}

fn bring_home(cx: &mut Context, window: NodeId, OwnDisplay { node, home }: OwnDisplay) -> Result {
    cx.get_mut_quietly::<FloatingWindow>(window)?.own_display = None;
    cx.despawn(node);
    let inherited = cx.parent(window).map_or(Ok(cx.screen()), |parent| cx.canvas_of(parent))?;
    cx.set_canvas(window, Some(home).filter(|&home| home != inherited && cx.canvas(home).is_ok()))
}
