//! The field in which an item is renamed, or a table's cell is edited.

use glam::Vec2;
use viewfinder_core::{Component, Context, Listen, NodeId, Result, Unsaved};
use viewfinder_input::{FocusOut, Input};

use super::build::View;
use super::source::RowSource;
use super::state::TextHandler;
use crate::{Intent, Layout, Popup, TextField, UiSpawn, ValueWidget};

/// On a widget while its editor is open.
#[derive(Clone)]
struct Editor {
    field: NodeId,
    /// The app refused the text, so Enter leaves the field open.
    is_refused: bool,
}

impl Component for Editor {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// What is typed is committed first.
fn close<W: RowSource>(cx: &mut Context, owner: NodeId) -> Result {
    let Ok(Editor { field, .. }) = cx.remove(owner) else { return Ok(()) };
    let has_focus = cx.focused() == Some(field);
    cx.despawn(field);
    cx.get_mut_quietly::<W>(owner)?.rows_mut().edited = None;
    if has_focus { cx.set_focus(owner) } else { Ok(()) }
}

fn commit<W: RowSource>(cx: &mut Context, owner: NodeId, handler: &TextHandler, text: &str) -> Result {
    cx.consume_event();
    let Some(cell) = cx.get::<W>(owner)?.rows().edited else { return Ok(()) };
    let result = cx.as_node(owner, |cx| handler(cx, cell.item, text));
    if let Ok(editor) = cx.get_mut_quietly::<Editor>(owner) {
        editor.is_refused = result.is_err();
        let field = editor.field;
        _ = cx.get_mut::<TextField>(field).map(|field| field.set_invalid(result.is_err()));
    }
    // Texts that come from a function are read again.
    _ = cx.get_mut::<W>(owner).map(|widget| widget.rows_mut().has_new_items = true);
    result
}

fn open<W: RowSource>(cx: &mut Context, owner: NodeId, text: String, handler: TextHandler) -> Result {
    // Before the field's own listener, which would pass Escape on to a dialog around it.
    let escape = Listen::new(move |cx: &mut Context, intent: &Intent| {
        if *intent != Intent::Cancel {
            return Ok(());
        }
        cx.consume_event();
        TextField::cancel_edit(cx, cx.node()).and_then(|()| close::<W>(cx, owner))
    });
    let keep = |cx: &mut Context, _: &String| {
        cx.consume_event();
        Ok(())
    };
    let field = TextField::new(&text)
        .on_begin(keep)
        .on_change(keep)
        .on_cancel(keep)
        .on_commit(move |cx, _, text| commit::<W>(cx, owner, &handler, text))
        .on_submit(move |cx, _| {
            cx.consume_event();
            if cx.get::<Editor>(owner).is_ok_and(|it| it.is_refused) { Ok(()) } else { close::<W>(cx, owner) }
        });
    let parts = (escape, field, Layout::new().free().min_height(0.0), Unsaved);
    let field = cx.spawn(parts).labelled(format!("Edit {text}")).child_of(owner).try_id()?;
    cx.listen(field, move |cx, left: &FocusOut| {
        let is_in_its_menu =
            left.next.is_some_and(|next| cx.get::<Popup>(next).is_ok_and(|it| it.anchor() == field));
        let is_current = cx.get::<Editor>(owner).is_ok_and(|editor| editor.field == field);
        if is_current && !is_in_its_menu { close::<W>(cx, owner) } else { Ok(()) }
    })?;
    cx.insert(owner, Editor { field, is_refused: false })?;
    cx.set_focus(field)
}

/// Opens the editor that was asked for, keeps it on its cell, and closes it if that has gone.
pub(super) fn update<W: RowSource>(cx: &mut Context, owner: NodeId) -> Result {
    let rows = cx.get_mut_quietly::<W>(owner)?.rows_mut();
    let (wanted, row) = (rows.to_edit.take(), rows.row_of(rows.edited.map(|cell| cell.item)));
    if wanted.is_some() || row.is_none() {
        close::<W>(cx, owner)?;
    }
    if let Some(cell) = wanted
        && let Some((text, handler)) = cx.get::<W>(owner)?.editable(cx, cell)
    {
        open::<W>(cx, owner, text, handler)?;
        cx.get_mut_quietly::<W>(owner)?.rows_mut().edited = Some(cell);
    }
    let widget = cx.get::<W>(owner)?;
    let Some(cell) = widget.rows().edited else { return Ok(()) };
    let Some(row) = widget.rows().row_of(Some(cell.item)) else { return Ok(()) };
    let rect = View::of::<W>(cx, owner)?.rect(widget.rows(), row);
    let (span, field) = (widget.editor_span(cx, cell, rect.width()), cx.get::<Editor>(owner)?.field);
    cx.set_position(field, rect.min + Vec2::X * span.start)?;
    cx.set_size(field, Vec2::new((span.end - span.start).max(1.0), rect.height()))
}
