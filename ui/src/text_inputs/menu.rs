//! The menu of a right click on a text input.

use viewfinder_core::{Context, NodeId, Result};
use viewfinder_input::{Click, Key, MouseButton};

use super::keyboard::{listen_while_focused, run};
use super::keymap::Command;
use super::state::{Typable, text_box, work};
use crate::{ContextMenu, Intent, Menu, MenuItem, Popup, Shortcut};

pub(super) fn listen<W: Typable>(cx: &mut Context, node: NodeId) -> Result {
    listen_while_focused(cx, node, move |cx, click: &Click| {
        if click.button != MouseButton::Right {
            return Ok(());
        }
        let point = click.local - text_box::<W>(cx, node)?.0.min;
        work::<W, _>(cx, node, |viewing, _| {
            viewing.document().cancel_preedit();
            viewing.sync();
            if viewing.document().selection().is_empty() {
                let caret = viewing.view().caret_at(point);
                viewing.document().move_caret(caret, false);
            }
        })?;
        open::<W>(cx, Popup::at(node, click.local).through(&click.path), |menu| menu)
    })?;
    listen_while_focused(cx, node, move |cx, intent: &Intent| {
        if *intent != Intent::ShowMenu {
            return Ok(());
        }
        let (rect, entry) = (text_box::<W>(cx, node)?.0, cx.get::<W>(node)?.entry());
        let caret = entry.view.caret_rect(&entry.document).unwrap_or_default().max + rect.min;
        open::<W>(cx, Popup::at(node, caret.min(rect.max).max(rect.min)), Menu::highlighting_first)
    })
}

/// Opens the usual menu, unless the node has one of its own.
fn open<W: Typable>(cx: &mut Context, popup: Popup, prepare: fn(Menu) -> Menu) -> Result {
    if cx.has::<ContextMenu>(cx.node()) {
        return Ok(());
    }
    let entry = cx.get::<W>(cx.node())?.entry();
    let document = &entry.document;
    let item = |label: &str, shortcut, command: Command, is_possible: bool| {
        let item = MenuItem::new(label).shortcut(shortcut).on_click(move |cx| run::<W>(cx, command));
        if is_possible && !(command.edits() && entry.is_read_only) { item } else { item.disabled() }
    };
    let with = Shortcut::command;
    let items = [
        item("Undo", with(Key::KeyZ), Command::Undo, document.can_undo()),
        item("Redo", with(Key::KeyZ).shift(), Command::Redo, document.can_redo()),
        MenuItem::separator(),
        item("Cut", with(Key::KeyX), Command::Cut, document.copied().is_some()),
        item("Copy", with(Key::KeyC), Command::Copy, document.copied().is_some()),
        item("Paste", with(Key::KeyV), Command::Paste, true),
        MenuItem::separator(),
        item("Select all", with(Key::KeyA), Command::SelectAll, !document.text().is_empty()),
    ];
    cx.consume_event();
    cx.spawn((popup, prepare(Menu::new(items)))).finish()
}
