//! A table as a widget: following its data, its cells, and the keys.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::{Component, Context, Error, Group, NodeId, Painter, Result, StateHasher};
use viewfinder_input::{Input, KeyDown, Modifiers};

use super::column::{NARROWEST, WIDEST};
use super::{Placed, Sort, Table, copy, header};
use crate::containers::rows::following::{KeyOfItem, follow_new_items, note_keys};
use crate::containers::rows::keys::RowKey;
use crate::containers::rows::order::Order;
use crate::containers::rows::row::{CellContent, RowContent};
use crate::containers::rows::source::RowSource;
use crate::containers::rows::state::{Cell, INSET, RowActivated, Rows, TextHandler};
use crate::containers::rows::{build, input};
use crate::{Arrow, Intent, Layout, Role, Semantics, Theme, Ui, Widget};

const MOST_COLUMNS: usize = 1024;
/// Sorting reads a key of every item.
const MOST_SORTED: usize = 1 << 24;

/// The part of a cell of the app's own making that is in view. Its one child is the whole cell.
#[derive(Clone)]
struct CustomCell(usize);

impl Component for CustomCell {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Table {
    fn label(&self, cx: &Context, item: usize) -> String {
        self.columns.first().map(|column| (column.text)(cx, item)).unwrap_or_default()
    }

    fn key_of_item(&self) -> KeyOfItem {
        let first = self.columns.first().map(|column| Rc::clone(&column.text));
        let by_text = || -> KeyOfItem {
            Rc::new(move |cx, item| RowKey::of(first.as_ref().map(|text| text(cx, item))))
        };
        self.key.clone().unwrap_or_else(by_text)
    }

    fn scroll_sideways(&mut self, width: f32) {
        self.width = width;
        let whole: f32 = self.columns.iter().map(|column| column.width).sum();
        self.rows.scroll.range.x = (whole - width).max(0.0).into();
        let is_due = std::mem::take(&mut self.reveals_current);
        let current = self.placed().find(|it| is_due && it.column == self.current);
        let shift =
            current.map_or(0.0, |it| (it.span.end - width).max(0.0).min(it.span.start - it.shown_from));
        let scroll = &mut self.rows.scroll;
        scroll.offset.x = (scroll.offset.x + f64::from(shift)).clamp(0.0, scroll.range.x);
    }
}

/// Brings the count, the selection and the order up to date with the data.
pub(super) fn follow_data(cx: &mut Context, node: NodeId) -> Result {
    let count = (cx.get::<Table>(node)?.count)(cx)?;
    let table = cx.get_mut_quietly::<Table>(node)?;
    let is_new = std::mem::take(&mut table.rows.has_new_items)
        | (std::mem::replace(&mut table.rows.count, count) != count);
    table.rows.validate()?;
    let (key, are_texts, is_new_sort) =
        (table.key_of_item(), table.key.is_none(), std::mem::take(&mut table.needs_sorting));
    if is_new {
        follow_new_items::<Table>(cx, node, &key, are_texts)?;
    }
    if !is_new && !is_new_sort {
        return Ok(());
    }
    let table = cx.get::<Table>(node)?;
    let sorter = table.sort.and_then(|sort| Some((table.columns[sort.column()].sorter.as_ref()?, sort)));
    let order = match sorter.filter(|_| count <= MOST_SORTED) {
        Some((sorter, sort)) => Order::sorted(sorter(cx, count as u32, matches!(sort, Sort::Descending(_)))),
        None => Order::All,
    };
    let table = cx.get_mut_quietly::<Table>(node)?;
    let rows = &mut table.rows;
    if is_new_sort {
        (rows.scroll.offset.y, rows.reveal) = (0.0, rows.chosen());
    } else if rows.moved.is_none() && order != rows.order {
        // No item has another index, but the rows in view must still stay there.
        rows.moved = Some(rows.built.iter().map(|&item| (item, item)).collect());
    }
    rows.set_order(order);
    match table.sort.take_if(|_| count > MOST_SORTED) {
        Some(_) => Err(Error::Limit { what: "the number of rows that a table sorts", limit: MOST_SORTED }),
        None => Ok(()),
    }
}

fn place_custom_cells(cx: &mut Context, node: NodeId) -> Result {
    let shown: Vec<Placed> = cx.get::<Table>(node)?.shown().collect();
    let cells = cx.children(node).flat_map(|row| cx.children(row).map(move |cell| (row, cell)));
    let cells = cells.filter_map(|(row, cell)| Some((row, cell, cx.get::<CustomCell>(cell).ok()?.0)));
    for (row, cell, column) in cells.collect::<Vec<_>>() {
        let (placed, height) = (shown.iter().find(|it| it.column == column), cx.size(row)?.y);
        cx.set_visible(cell, placed.is_some())?;
        let Some((Placed { span, shown_from, .. }, whole)) = placed.zip(cx.children(cell).next()) else {
            continue;
        };
        let start = span.start.max(*shown_from);
        cx.set_position(cell, Vec2::X * start)?;
        cx.set_size(cell, Vec2::new(span.end - start, height))?;
        cx.set_position(whole, Vec2::X * (span.start - start))?;
        cx.set_size(whole, Vec2::new(span.end - span.start, height))?;
    }
    Ok(())
}

impl RowSource for Table {
    fn rows(&self) -> &Rows {
        &self.rows
    }

    fn rows_mut(&mut self) -> &mut Rows {
        &mut self.rows
    }

    fn content(&self, cx: &Context, item: usize) -> RowContent {
        let cell = |Placed { column, span, shown_from }| {
            let (is_current, column) =
                (column == self.current && self.rows.cursor == Some(item), &self.columns[column]);
            let (text, is_custom) = ((column.text)(cx, item), column.build.is_some());
            CellContent { text, span, shown_from, align: column.align, is_current, is_custom }
        };
        let (cells, is_custom) =
            (Some(self.shown().map(cell).collect()), self.columns.iter().any(|it| it.build.is_some()));
        RowContent { label: self.label(cx, item), cells, is_custom, ..RowContent::default() }
    }

    fn header_height(theme: &Theme) -> f32 {
        theme.control_height
    }

    fn column(&self) -> usize {
        self.current
    }

    fn point_at(cx: &mut Context, node: NodeId, x: f32) -> Result {
        let table = cx.get_mut::<Self>(node)?;
        let under = table.shown().find(|it| (it.span.start.max(it.shown_from)..it.span.end).contains(&x));
        table.current = under.map_or(table.current, |it| it.column);
        Ok(())
    }

    fn editable(&self, cx: &Context, cell: Cell) -> Option<(String, TextHandler)> {
        let column = self.columns.get(cell.column)?;
        column.edit.clone().map(|edit| ((column.text)(cx, cell.item), edit))
    }

    fn editor_span(&self, _: &Context, cell: Cell, width: f32) -> Range<f32> {
        let placed = self.placed().find(|it| it.column == cell.column);
        placed.map_or(0.0..width, |it| it.span.start.max(it.shown_from)..it.span.end.min(width))
    }

    fn fill(cx: &mut Context, owner: NodeId, item: usize) -> Result {
        let columns = cx.get::<Self>(owner)?.columns.iter().enumerate();
        let builders: Vec<_> =
            columns.filter_map(|(index, column)| Some((index, column.build.clone()?))).collect();
        let whole = Layout::row().free().gap(cx.theme().spacing).padding((cx.theme().spacing, 0.0));
        builders.into_iter().try_for_each(|(column, build)| {
            let cell = cx.spawn((CustomCell(column), Group::clipped(), Layout::new().free())).try_id()?;
            cx.spawn(whole.clone()).child_of(cell).children(|cx| build(cx, item)).map(drop)
        })
    }

    fn activate(cx: &mut Context, node: NodeId, index: usize) -> Result {
        if input::edit_current::<Self>(cx, node)? {
            return cx.get_mut::<Self>(node).map(|table| table.reveals_current = true);
        }
        cx.bubble(node, RowActivated { node, index });
        Ok(())
    }
}

impl Widget for Table {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        input::install::<Self>(cx, node)?;
        cx.insert(node, (cx.get::<Self>(node)?.watch)())?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let by = match intent {
                _ if cx.focused() != Some(node) => return Ok(()),
                Intent::Move(Arrow::Left) => -1,
                Intent::Move(Arrow::Right) => 1,
                _ => return Ok(()),
            };
            if cx.get_mut::<Self>(node)?.step_current(by) {
                cx.consume_event();
            }
            Ok(())
        })?;
        cx.listen_while_enabled(node, move |cx, press: &KeyDown| {
            let is_copy = press.modifiers == Modifiers::COMMAND && press.letter == Some('c');
            let table = cx.get::<Self>(node)?;
            if !is_copy || cx.focused() != Some(node) || table.selection().next().is_none() {
                return Ok(());
            }
            let text = copy::selected_rows(cx, table);
            cx.consume_event();
            text.map(|text| cx.copy_text(text))
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        self.rows.layout(theme, Self::header_height(theme))
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let width = (140.0 * self.columns.len() as f32).min(560.0).min(max_width.max(200.0));
        Vec2::new(width, self.rows.measure(cx.theme()).y + Self::header_height(cx.theme()))
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        Some(build::describe(cx, node, &self.rows, Semantics::new(Role::Grid)).with(|node| {
            node.set_row_count(self.count());
            node.set_column_count(self.columns.len());
        }))
    }
}

impl Component for Table {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn validate(&self) -> Result {
        if self.columns.len() > MOST_COLUMNS {
            return Err(Error::Limit { what: "the number of a table's columns", limit: MOST_COLUMNS });
        }
        if self.columns.iter().any(|column| !(NARROWEST..=WIDEST).contains(&column.width)) {
            return Err(Error::Invalid { what: "a column's width", why: "must be from 32 to 100,000" });
        }
        self.rows.heights.validate(0)
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let rows = &mut cx.get_mut_quietly::<Self>(node)?.rows;
        (rows.is_stale, rows.has_new_items) = (true, true);
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node).and_then(|()| Self::resized(cx, node))
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        follow_data(cx, node)?;
        let width = (cx.size(node)?.x - 2.0 * INSET).max(1.0);
        let table = cx.get_mut_quietly::<Self>(node)?;
        table.scroll_sideways(width);
        let (key, has_custom_cells) =
            (table.key_of_item(), table.columns.iter().any(|it| it.build.is_some()));
        build::refresh::<Self>(cx, node)?;
        if has_custom_cells {
            place_custom_cells(cx, node)?;
        }
        header::update(cx, node)?;
        note_keys::<Self>(cx, node, &key)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        build::paint_background(painter);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((&self.column_order, self.current, self.sort));
        hasher.add_floats(self.columns.iter().map(|column| column.width));
        self.rows.hash_state(hasher);
    }
}
