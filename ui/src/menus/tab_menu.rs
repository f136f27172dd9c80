//! The menu that lists all tabs of a strip which is too short for them.

use std::rc::Rc;

use viewfinder_core::{Bundle, Context, Listen, Result};

use super::item::{MenuChosen, MenuItem};
use super::list::Menu;
use crate::{Activated, Button, Icon, Layout, Popup};

/// The room that a [`tab_menu_button`] takes in a strip.
pub(crate) const TAB_MENU_WIDTH: f32 = 26.0;

/// The button at the end of a strip of tabs. Keys need none, since the arrows go through all tabs.
pub(crate) fn tab_menu_button(open: impl Fn(&mut Context) -> Result + 'static) -> impl Bundle {
    let button = Button::icon_only(Icon::ChevronDown, "All tabs").small().pointer_only();
    // Neither event is the app's business.
    let pressed = Listen::new(move |cx: &mut Context, _: &Activated| {
        cx.consume_event();
        open(cx)
    });
    let chosen = Listen::new(|cx: &mut Context, _: &MenuChosen| {
        cx.consume_event();
        Ok(())
    });
    (button, Layout::new().free(), pressed, chosen)
}

/// From that button's handler: lists these tabs, and calls `select` with the index of the one that is chosen.
pub(crate) fn open_tab_menu(
    cx: &mut Context,
    labels: Vec<String>,
    selected: usize,
    select: impl Fn(&mut Context, usize) -> Result + 'static,
) -> Result {
    let select = Rc::new(select);
    let item = |(index, label): (usize, String)| {
        let select = Rc::clone(&select);
        MenuItem::new(label).checked(index == selected).on_click(move |cx| select(cx, index))
    };
    let menu = Menu::new(labels.into_iter().enumerate().map(item)).list_box(selected);
    let popup = Popup::below(cx.node());
    cx.spawn((popup, menu)).finish()
}
