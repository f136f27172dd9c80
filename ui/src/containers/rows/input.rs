//! What the pointer and the keys do to rows.

use viewfinder_core::{Context, NodeId, Result};
use viewfinder_input::{
    Click, Focusable, Input, Key, KeyDown, Modifiers, MouseButton, Pointer, PointerId, Press,
};

use super::build::{Built, View};
use super::item_set::ItemSet;
use super::order::Order;
use super::row::{INDENT, Row, indent};
use super::source::{RowSource, select};
use super::state::Cell;
use super::{dragging, editing};
use crate::containers::scrolling;
use crate::{Arrow, FocusRing, Intent, ThemeChanged, Ui};

fn choose<W: RowSource>(
    cx: &mut Context,
    node: NodeId,
    item: usize,
    modifiers: Modifiers,
    is_press: bool,
) -> Result {
    select::<W>(cx, node, |rows| rows.choose(item, modifiers, is_press))
}

/// From the widget's listener: moves by rows, unless it is at that end already.
fn step<W: RowSource>(cx: &mut Context, by: isize) -> Result {
    let rows = cx.get::<W>(cx.node())?.rows();
    let (count, cursor) = (rows.row_count(), rows.row_of(rows.cursor));
    let first = match by {
        isize::MIN => 0,
        isize::MAX => count,
        _ => rows.row_of(rows.resume).unwrap_or(0),
    };
    let row = cursor.map_or(first, |row| row.saturating_add_signed(by)).min(count.saturating_sub(1));
    if count == 0 || cursor == Some(row) {
        return Ok(());
    }
    let item = rows.order.item_at(row);
    cx.consume_event();
    choose::<W>(cx, cx.node(), item, cx.modifiers(), false)
}

/// Starts to edit the cell that the keys are on, and returns whether it can be edited.
pub(in crate::containers) fn edit_current<W: RowSource>(cx: &mut Context, node: NodeId) -> Result<bool> {
    let widget = cx.get::<W>(node)?;
    let cell = widget.rows().cursor.map(|item| Cell { item, column: widget.column() });
    let Some(cell) = cell.filter(|&cell| widget.editable(cx, cell).is_some()) else { return Ok(false) };
    let rows = cx.get_mut::<W>(node)?.rows_mut();
    (rows.to_edit, rows.reveal) = (Some(cell), Some(cell.item));
    Ok(true)
}

fn on_key<W: RowSource>(cx: &mut Context, press: &KeyDown) -> Result {
    let (node, modifiers) = (cx.node(), press.modifiers);
    let (view, rows) = (View::of::<W>(cx, node)?, cx.get::<W>(node)?.rows());
    let page = ((view.height() as f32 / rows.heights.usual(cx.theme())) as isize - 1).max(1);
    let (count, cursor, is_multiple) = (rows.row_count(), rows.cursor, rows.is_multiple);
    match (press.logical, cursor) {
        _ if cx.focused() != Some(node) => return Ok(()),
        (Key::PageUp, _) if !modifiers.control => return step::<W>(cx, -page),
        (Key::PageDown, _) if !modifiers.control => return step::<W>(cx, page),
        (Key::ArrowUp, _) if modifiers.has_command() => return step::<W>(cx, -1),
        (Key::ArrowDown, _) if modifiers.has_command() => return step::<W>(cx, 1),
        (Key::Home, _) => return step::<W>(cx, isize::MIN),
        (Key::End, _) => return step::<W>(cx, isize::MAX),
        (Key::ArrowUp | Key::ArrowDown, _) if modifiers == Modifiers::ALT => {
            return dragging::move_by_key::<W>(cx, press.logical == Key::ArrowDown);
        }
        (Key::F2, _) if modifiers == Modifiers::NONE => {
            if !edit_current::<W>(cx, node)? {
                return Ok(());
            }
        }
        (Key::Space, Some(item)) if is_multiple => select::<W>(cx, node, |rows| rows.selection.toggle(item))?,
        _ if is_multiple && count > 0 && modifiers.has_command() && press.letter == Some('a') => {
            select::<W>(cx, node, |rows| {
                rows.selection = match rows.order {
                    Order::Some(_) => rows.order.items_between(0, count - 1),
                    _ => ItemSet::between(0, count - 1),
                };
            })?;
        }
        _ => return Ok(()),
    }
    cx.consume_event();
    Ok(())
}

pub(in crate::containers) fn install<W: RowSource>(cx: &mut Context, node: NodeId) -> Result {
    scrolling::install::<W>(cx, node)?;
    let built = Built {
        rows: Default::default(),
        dragged: NodeId::default(),
        listen: listen_to_row::<W>,
        update_editor: editing::update::<W>,
    };
    cx.insert(node, (built, Focusable::new(), FocusRing::Inside))?;
    cx.listen(node, move |cx, _: &ThemeChanged| W::resized(cx, node))?;
    cx.listen_while_enabled(node, on_key::<W>)?;
    cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
        _ if cx.focused() != Some(node) => Ok(()),
        Intent::Move(Arrow::Up) => step::<W>(cx, -1),
        Intent::Move(Arrow::Down) => step::<W>(cx, 1),
        Intent::Activate => cx.get::<W>(node)?.rows().cursor.map_or(Ok(()), |item| {
            cx.consume_event();
            W::activate(cx, node, item)
        }),
        _ => Ok(()),
    })?;
    dragging::accept_drops::<W>(cx, node)
}

/// If the pointer is on the arrow of a branch, whether that is open.
fn arrow_under(row: &Row, pointer: &Pointer) -> Option<bool> {
    row.content.branch.filter(|(depth, _)| pointer.local.x < indent(*depth) + INDENT)?.1
}

fn listen_to_row<W: RowSource>(cx: &mut Context, owner: NodeId, node: NodeId) -> Result {
    // Its item may move.
    let item_now = move |cx: &Context| cx.get::<Row>(node).map(|row| row.item);
    let pressed = move |cx: &mut Context, pointer: &Pointer| match arrow_under(cx.get(node)?, pointer) {
        Some(is_open) => W::set_open(cx, owner, item_now(cx)?, !is_open),
        None => {
            W::point_at(cx, owner, pointer.local.x)?;
            choose::<W>(cx, owner, item_now(cx)?, pointer.modifiers, true)
        }
    };
    // Such a press may start a drag of all that is selected, so only its click selects the one row.
    let waits_for_click = move |cx: &Context, pointer: &Pointer| -> Result<bool> {
        let (rows, row) = (cx.get::<W>(owner)?.rows(), cx.get::<Row>(node)?);
        let is_plain = pointer.modifiers == Modifiers::NONE && arrow_under(row, pointer).is_none();
        Ok(is_plain && rows.is_draggable && row.is_selected && rows.selection.items().nth(1).is_some())
    };
    cx.listen_while_enabled(node, move |cx, press: &Press| match press.button {
        // A finger may be about to scroll.
        MouseButton::Left if press.id == PointerId::Mouse && !waits_for_click(cx, press)? => {
            pressed(cx, press)
        }
        MouseButton::Right if !cx.get::<Row>(node)?.is_selected => {
            choose::<W>(cx, owner, item_now(cx)?, Modifiers::NONE, true)
        }
        _ => Ok(()),
    })?;
    cx.listen_while_enabled(node, move |cx, click: &Click| match click.button {
        MouseButton::Left if click.count == 2 && arrow_under(cx.get(node)?, click).is_none() => {
            W::activate(cx, owner, item_now(cx)?)
        }
        MouseButton::Left if click.id != PointerId::Mouse || waits_for_click(cx, click)? => {
            pressed(cx, click)
        }
        _ => Ok(()),
    })?;
    cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
        _ if cx.focused().is_some_and(|inner| cx.is_within(inner, node)) => Ok(()),
        Intent::Activate => choose::<W>(cx, owner, item_now(cx)?, Modifiers::NONE, true),
        Intent::Expand | Intent::Collapse => W::set_open(cx, owner, item_now(cx)?, *intent == Intent::Expand),
        _ => Ok(()),
    })?;
    if cx.get::<W>(owner)?.rows().is_draggable { dragging::let_drag::<W>(cx, owner, node) } else { Ok(()) }
}
