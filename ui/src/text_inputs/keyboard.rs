//! Keys, typed and composed text, the clipboard and the focus.

use viewfinder_core::{Context, NodeId, Result};
use viewfinder_input::{
    AppFocusChanged, FocusIn, FocusOut, Focusable, Input, Key, KeyDown, PadButton, PadDown, Pasted, Preedit,
    Typed,
};

use super::keymap::{Command, Keymap};
use super::state::{Typable, wake_caret, work};
use crate::binding::{commit_before_input, commit_where, open_edit};
use crate::editing::document::{Document, Unit};
use crate::focus::scope::is_blocked_by_modal;
use crate::{ContextMenu, Intent, Menu, Popup, Ui};

pub(super) fn listen<W: Typable>(cx: &mut Context, node: NodeId) -> Result {
    cx.insert(node, Focusable::text())?;
    listen_while_focused(cx, node, on_key::<W>)?;
    listen_while_focused(cx, node, |cx, typed: &Typed| {
        cx.consume_event();
        edit::<W>(cx, |document| document.type_text(&typed.text))
    })?;
    listen_while_focused(cx, node, |cx, pasted: &Pasted| {
        cx.consume_event();
        edit::<W>(cx, |document| document.paste(&pasted.text))
    })?;
    // Not only while focused: a composition is also cancelled by losing the focus.
    cx.listen(node, |cx, preedit: &Preedit| {
        if cx.event_target() != Some(cx.node()) {
            return Ok(());
        }
        cx.consume_event();
        let cursor = preedit.selection.map(|(from, to)| from.min(to)..from.max(to));
        edit::<W>(cx, |document| document.set_preedit(&preedit.text, cursor))
    })?;
    listen_while_focused(cx, node, |cx, press: &PadDown| {
        // These two cancel the edit and open its menu.
        if !matches!(press.button, PadButton::East | PadButton::North) {
            commit_before_input(cx, None);
        }
        Ok(())
    })?;
    cx.listen_while_enabled(node, on_intent::<W>)?;
    cx.listen(node, on_focus_in::<W>)?;
    cx.listen(node, on_focus_out::<W>)?;
    listen_while_focused(cx, node, |cx, _: &AppFocusChanged| wake_caret::<W>(cx))
}

/// Keys also pass through here when a child, such as a button that clears the field, has the focus.
pub(super) fn listen_while_focused<E: 'static>(
    cx: &mut Context,
    node: NodeId,
    handler: impl Fn(&mut Context, &E) -> Result + 'static,
) -> Result {
    cx.listen_while_enabled(
        node,
        move |cx, event| if cx.focused() == Some(node) { handler(cx, event) } else { Ok(()) },
    )
}

/// Changes the text of the listening node, unless that is read-only, and shows the caret.
fn edit<W: Typable>(cx: &mut Context, change: impl FnOnce(&mut Document)) -> Result {
    let (node, widget) = (cx.node(), cx.get::<W>(cx.node())?);
    if widget.entry().is_read_only {
        return Ok(());
    }
    let revision = widget.entry().document.revision();
    let old = (!W::is_editing(cx, node)).then(|| widget.value());
    work::<W, _>(cx, node, |viewing, activity| {
        change(viewing.document());
        // The bytes that a selecting pointer holds on to may be gone.
        (activity.column, activity.gesture) = (None, None);
        viewing.reveal_caret();
    })?;
    if cx.get::<W>(node)?.entry().document.revision() != revision {
        old.map_or(Ok(()), |old| open_edit::<W>(cx, node, old))?;
        W::edited(cx, node)?;
    }
    wake_caret::<W>(cx)
}

fn on_key<W: Typable>(cx: &mut Context, press: &KeyDown) -> Result {
    let entry = cx.get::<W>(cx.node())?.entry();
    let keymap = Keymap {
        is_mac: cfg!(target_os = "macos"),
        multiline: entry.document.rules().multiline,
        accepts_tab: entry.accepts_tab && !entry.is_read_only,
    };
    // A password keeps no history, but the app must not undo something else in the middle of one.
    let is_typing_password = entry.document.rules().masked && W::is_editing(cx, cx.node());
    let is_own = |command: &Command| match command {
        Command::Undo => entry.document.can_undo() || is_typing_password,
        Command::Redo => entry.document.can_redo() || W::is_editing(cx, cx.node()),
        _ => true,
    };
    if let Some(command) = keymap.command(press.logical, press.letter, press.modifiers).filter(is_own) {
        cx.consume_event();
        return run::<W>(cx, command);
    }
    if !is_part_of_typing(press) {
        commit_before_input(cx, None);
    }
    Ok(())
}

/// Whether a key that the input passes on leaves its edit open. Any other may make the app act on the value.
fn is_part_of_typing(press: &KeyDown) -> bool {
    match press.logical {
        Key::Escape | Key::ContextMenu | Key::CapsLock => true,
        Key::ShiftLeft | Key::ShiftRight | Key::ControlLeft | Key::ControlRight => true,
        Key::AltLeft | Key::AltRight | Key::MetaLeft | Key::MetaRight => true,
        key => key == Key::F10 && press.modifiers.shift,
    }
}

/// Carries out a command on the current node.
pub(super) fn run<W: Typable>(cx: &mut Context, command: Command) -> Result {
    let node = cx.node();
    let entry = cx.get::<W>(node)?.entry();
    if command.edits() && entry.is_read_only {
        return Ok(());
    }
    match command {
        Command::Move(motion) | Command::Extend(motion) => {
            let extend = matches!(command, Command::Extend(_));
            work::<W, _>(cx, node, |viewing, activity| {
                viewing.move_caret(motion, extend, &mut activity.column)
            })?;
            wake_caret::<W>(cx)
        }
        Command::SelectAll => work::<W, _>(cx, node, |viewing, _| viewing.document().select_all()),
        Command::Copy | Command::Cut => {
            let Some(text) = entry.document.copied().map(str::to_owned) else { return Ok(()) };
            cx.copy_text(text);
            if command == Command::Cut {
                run::<W>(cx, Command::DeleteForward(Unit::Grapheme))
            } else {
                Ok(())
            }
        }
        Command::Paste => {
            cx.request_paste();
            Ok(())
        }
        Command::DeleteBackward(unit) => edit::<W>(cx, |document| document.delete_backward(unit)),
        Command::DeleteForward(unit) => edit::<W>(cx, |document| document.delete_forward(unit)),
        Command::Insert(text) => edit::<W>(cx, |document| document.type_text(text)),
        Command::Undo => edit::<W>(cx, Document::undo),
        Command::Redo => edit::<W>(cx, Document::redo),
        Command::Swallow => Ok(()),
    }
}

fn on_intent<W: Typable>(cx: &mut Context, intent: &Intent) -> Result {
    let (node, is_focused) = (cx.node(), cx.focused() == Some(cx.node()));
    match intent {
        Intent::SetText(text) => {
            edit::<W>(cx, |document| {
                document.select_all();
                replace_selection(document, text);
            })?;
            W::commit_edit(cx, node)
        }
        Intent::ReplaceSelection(text) => {
            edit::<W>(cx, |document| replace_selection(document, text))?;
            if is_focused { Ok(()) } else { W::commit_edit(cx, node) }
        }
        Intent::Activate => W::commit_edit(cx, node),
        // It is not consumed, so that a dialog around the field closes too.
        Intent::Cancel if is_focused => W::escaped(cx).and_then(|()| cx.set_focus(None)),
        _ => Ok(()),
    }
}

fn replace_selection(document: &mut Document, text: &str) {
    if !text.is_empty() {
        document.paste(text);
    } else if !document.selection().is_empty() {
        document.delete_forward(Unit::Grapheme);
    }
}

fn on_focus_in<W: Typable>(cx: &mut Context, focus: &FocusIn) -> Result {
    if focus.node != cx.node() {
        return Ok(());
    }
    match work::<W, _>(cx, focus.node, |_, it| (it.menu.take(), std::mem::take(&mut it.is_interrupted)))? {
        (Some(_), _) => {}
        (None, true) if !focus.is_by_pointer => W::resumed(cx)?,
        (None, _) => W::entered(cx, focus.is_by_pointer)?,
    }
    wake_caret::<W>(cx)
}

fn on_focus_out<W: Typable>(cx: &mut Context, focus: &FocusOut) -> Result {
    if focus.node != cx.node() {
        return Ok(());
    }
    let is_own = |popup: &Popup| popup.anchor() == focus.node;
    let menu = focus.next.filter(|&next| cx.has::<Menu>(next) && cx.get::<Popup>(next).is_ok_and(is_own));
    let is_interrupted = menu.is_some() || is_blocked_by_modal(cx, focus.node);
    work::<W, _>(cx, focus.node, |viewing, activity| {
        (activity.menu, activity.is_interrupted) = (menu, is_interrupted);
        viewing.document().cancel_preedit();
        viewing.sync();
        if !is_interrupted && !viewing.document().rules().multiline {
            viewing.scroll_to_share(0.0);
        }
    })?;
    if menu.is_none() {
        W::left(cx)?;
    }
    wake_caret::<W>(cx)?;
    // The edit menu works on what is being typed. The app's own menu may act on the value.
    if menu.is_none() || cx.has::<ContextMenu>(focus.node) {
        commit_where(cx, |_, node| node == focus.node);
    }
    Ok(())
}
