//! The titles over a table, by which its columns are sorted, resized and moved.

use glam::Vec2;
use viewfinder_core::{Color, Component, Context, NodeId, Painter, Radii, Rect, Result, Unsaved};
use viewfinder_input::{
    Collider, Cursor, DoubleClick, Drag, DragEnd, DragStart, FocusIn, FocusOut, Focusable, Input, KeepsFocus,
    Key, KeyDown, MouseButton, PointerId, Press,
};

use super::{ColumnsChanged, Sort, Table};
use crate::containers::rows::source::RowSource;
use crate::containers::rows::state::INSET;
use crate::{
    Activated, FocusRing, FontWeight, Icon, Intent, Layout, Pressable, Role, Semantics, TextAlign,
    TextContext, TextPainter, TextStyle, TextWidth, Theme, Ui, UiPainter, VerticalAlign, Widget,
};

/// How far a key resizes a column.
const STEP: f32 = 16.0;
const GRIP: f32 = 8.0;

/// On a table: its header, and each column's title and grip.
#[derive(Clone)]
struct Parts {
    header: NodeId,
    titles: Vec<[NodeId; 2]>,
}

impl Component for Parts {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// On a title or a grip while it is dragged: what Escape goes back to.
#[derive(Clone)]
struct Held {
    order: Vec<usize>,
    width: f32,
}

impl Component for Held {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

#[derive(Clone)]
struct Header {
    table: NodeId,
}

#[derive(Clone, PartialEq)]
struct Title {
    column: usize,
    text: String,
    align: TextAlign,
    sort: Option<Sort>,
    /// How much of its left end is under the fixed columns.
    hidden: f32,
    is_current: bool,
}

fn title_style(theme: &Theme) -> TextStyle {
    theme.text_style().weight(FontWeight::MEDIUM).ellipsis().vertical_align(VerticalAlign::Middle)
}

/// Changes the columns as the user would.
fn change(cx: &mut Context, node: NodeId, change: impl FnOnce(&mut Table)) -> Result {
    cx.consume_event();
    cx.get_mut(node).map(change)?;
    cx.bubble(node, ColumnsChanged { node });
    Ok(())
}

/// Goes from ascending to descending, and then to the items' own order.
fn sort_by(cx: &mut Context, table: NodeId, column: usize) -> Result {
    if cx.get::<Table>(table)?.columns[column].sorter.is_none() {
        cx.consume_event();
        return Ok(());
    }
    change(cx, table, |table| {
        table.set_sort(match table.sort.filter(|sort| sort.column() == column) {
            None => Some(Sort::Ascending(column)),
            Some(Sort::Ascending(_)) => Some(Sort::Descending(column)),
            Some(Sort::Descending(_)) => None,
        });
    })
}

fn move_column(table: &mut Table, column: usize, place: impl FnOnce(&Table, &[usize]) -> usize) {
    let mut order: Vec<usize> = table.column_order.iter().copied().filter(|&other| other != column).collect();
    order.insert(place(table, &order).min(order.len()), column);
    table.set_column_order(order);
}

/// Makes a column as wide as its title and the cells in view need.
fn fit(cx: &mut Context, node: NodeId, column: usize) -> Result {
    let (table, theme) = (cx.get::<Table>(node)?, cx.theme());
    let width = |text: &str, style: TextStyle| cx.measure_text(text, &style, TextWidth::MaxContent).x;
    let title = width(&table.columns[column].title, title_style(theme)) + theme.icon_size();
    let texts = table.rows.built.iter().map(|&item| (table.columns[column].text)(cx, item));
    let widest = texts.map(|text| width(&text, theme.text_style().tabular_numbers())).fold(title, f32::max);
    let wanted = (widest + 2.0 * theme.spacing + 1.0).ceil();
    change(cx, node, |table| table.set_column_width(column, wanted))
}

/// Has a drag of `node` with the left button call `follow`, with the pointer's place in a row and how far it has come.
fn on_drag(
    cx: &mut Context,
    [table, node]: [NodeId; 2],
    column: usize,
    follow: fn(&mut Table, usize, &Held, [f32; 2]),
) -> Result {
    cx.listen_while_enabled(node, move |cx, start: &DragStart| {
        if start.button != MouseButton::Left || start.id != PointerId::Mouse {
            return Ok(());
        }
        cx.consume_event();
        let Table { column_order, columns, .. } = cx.get(table)?;
        cx.insert(node, Held { order: column_order.clone(), width: columns[column].width })
    })?;
    cx.listen(node, move |cx, drag: &Drag| {
        if !cx.has::<Held>(node) {
            return Ok(());
        }
        let (now, start) = (cx.to_local(table, drag.point)?.x, cx.to_local(table, drag.start)?.x);
        cx.with(node, |cx, held: &mut Held| {
            cx.get_mut(table).map(|table| follow(table, column, held, [now - INSET, now - start]))
        })
    })?;
    cx.listen(node, move |cx, end: &DragEnd| match cx.remove::<Held>(node) {
        Ok(Held { order, width }) if end.is_cancelled => cx.get_mut::<Table>(table).map(|table| {
            table.set_column_order(order);
            table.set_column_width(column, width);
        }),
        Ok(_) => change(cx, table, |_| ()),
        Err(_) => Ok(()),
    })
    .map(drop)
}

/// Puts a column where its middle is nearest to the pointer.
fn follow_title(table: &mut Table, column: usize, _: &Held, [x, _]: [f32; 2]) {
    move_column(table, column, |table, others| {
        let is_still = table.columns[column].is_fixed && table.fixed_width() > 0.0;
        let scrolled = if is_still { 0.0 } else { table.rows.scroll.offset.x as f32 };
        let mut left = table.columns[column].width / 2.0 - scrolled;
        let is_passed = |&&other: &&usize| {
            left += table.columns[other].width;
            left - table.columns[other].width / 2.0 < x
        };
        others.iter().take_while(is_passed).count()
    });
}

fn spawn_title(cx: &mut Context, table: NodeId, header: NodeId, column: usize) -> Result<[NodeId; 2]> {
    let title = cx.spawn((Pressable, KeepsFocus)).child_of(header).try_id()?;
    cx.remove::<Focusable>(title)?;
    cx.listen(title, move |cx, _: &Activated| sort_by(cx, table, column))?;
    on_drag(cx, [table, title], column, follow_title)?;
    let parts = (Collider::rect(), Cursor::ResizeHorizontal, KeepsFocus, Layout::new().free());
    let grip = cx.spawn(parts).child_of(header).order(1).try_id()?;
    cx.listen(grip, |cx, _: &Press| {
        cx.consume_event();
        Ok(())
    })?;
    cx.listen_while_enabled(grip, move |cx, _: &DoubleClick| fit(cx, table, column))?;
    on_drag(cx, [table, grip], column, |table, column, held, [_, way]| {
        table.set_column_width(column, (held.width + way).round());
    })?;
    Ok([title, grip])
}

/// Builds the header if there is none that fits, and puts its titles over their columns.
pub(super) fn update(cx: &mut Context, node: NodeId) -> Result {
    let count = cx.get::<Table>(node)?.columns.len();
    if !cx.get::<Parts>(node).is_ok_and(|parts| parts.titles.len() == count) {
        _ = cx.remove::<Parts>(node).map(|old| cx.despawn(old.header));
        let header =
            cx.spawn((Header { table: node }, Unsaved)).child_of(node).layer(i32::MAX - 1).try_id()?;
        let titles = (0..count).map(|column| spawn_title(cx, node, header, column)).collect::<Result<_>>()?;
        cx.insert(node, Parts { header, titles })?;
    }
    let (height, width) = (Table::header_height(cx.theme()), cx.size(node)?.x);
    let (&Parts { header, ref titles }, table) = (cx.get(node)?, cx.get::<Table>(node)?);
    let wanted = table.placed().map(|it| {
        let (column, sort) =
            (&table.columns[it.column], table.sort.filter(|sort| sort.column() == it.column));
        let (hidden, is_current) = ((it.shown_from - it.span.start).max(0.0), it.column == table.current);
        let text = column.title.clone();
        (
            titles[it.column],
            Title { column: it.column, text, align: column.align, sort, hidden, is_current },
            it.span,
        )
    });
    let wanted: Vec<_> = wanted.collect();
    cx.set_size(header, Vec2::new(width.max(1.0), height))?;
    for ([node, grip], title, span) in wanted {
        let rect =
            Rect::new(INSET + span.start + title.hidden, 0.0, span.end - span.start - title.hidden, height);
        if cx.get::<Title>(node).ok() != Some(&title) {
            cx.insert(node, title)?;
        }
        for (node, rect) in [(node, rect), (grip, Rect::new(rect.max.x - GRIP / 2.0, 0.0, GRIP, height))] {
            cx.set_position(node, rect.min)?;
            cx.set_size(node, rect.size().max(Vec2::ONE))?;
        }
        // One that is being dragged must stay, or its drag would end.
        for node in [node, grip] {
            cx.set_visible(node, rect.width() > 0.0 || cx.is_pressed(node))?;
        }
    }
    Ok(())
}

impl Header {
    fn on_key(cx: &mut Context, press: &KeyDown) -> Result {
        let node = cx.get::<Self>(cx.node())?.table;
        let (column, way) =
            (cx.get::<Table>(node)?.current, if press.logical == Key::ArrowLeft { -1 } else { 1 });
        if !matches!(press.logical, Key::ArrowLeft | Key::ArrowRight) {
            return Ok(());
        }
        if !press.modifiers.shift && !press.modifiers.has_command() {
            cx.consume_event();
            return cx.get_mut::<Table>(node).map(|table| _ = table.step_current(way));
        }
        change(cx, node, |table| {
            table.reveals_current = true;
            if press.modifiers.shift {
                return table.set_column_width(column, table.columns[column].width + STEP * way as f32);
            }
            let at = table.column_order.iter().position(|&other| other == column).unwrap_or(0);
            move_column(table, column, |_, _| at.saturating_add_signed(way));
        })
    }
}

impl Widget for Header {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let table = cx.get::<Self>(node)?.table;
        let has_columns = !cx.get::<Table>(table)?.columns.is_empty();
        cx.insert(node, (Collider::rect(), has_columns.then(Focusable::new), FocusRing::Hidden, KeepsFocus))?;
        let repaint = move |cx: &mut Context| {
            cx.children(node).collect::<Vec<_>>().into_iter().for_each(|title| cx.repaint(title));
            Ok(())
        };
        cx.listen(node, move |cx, _: &FocusIn| repaint(cx))?;
        cx.listen(node, move |cx, _: &FocusOut| repaint(cx))?;
        cx.listen_while_enabled(node, Self::on_key)?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
            Intent::Activate => sort_by(cx, table, cx.get::<Table>(table)?.current),
            _ => Ok(()),
        })
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().free()
    }

    fn describe(&self, cx: &Context, _: NodeId) -> Option<Semantics> {
        let current = cx.get::<Table>(self.table).ok()?.current;
        let [title, _] = *cx.get::<Parts>(self.table).ok()?.titles.get(current)?;
        Some(Semantics::new(Role::Row).with_label("Columns").current(title))
    }
}

impl Component for Header {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds, line) = (painter.theme(), painter.bounds(), painter.hairline());
        let fill = theme.background.mix(theme.raised, 0.8).with_alpha(1.0);
        painter.bordered_rect(bounds, Radii::top(theme.radius), fill, (line, theme.border));
    }
}

impl Widget for Title {
    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().free()
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::ColumnHeader).with_label(&self.text).activatable().with(|node| {
            match self.sort {
                Some(Sort::Ascending(_)) => node.set_sort_direction(accesskit::SortDirection::Ascending),
                Some(Sort::Descending(_)) => node.set_sort_direction(accesskit::SortDirection::Descending),
                None => {}
            }
        }))
    }
}

impl Component for Title {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (cx, theme, look, bounds) = (painter.cx(), painter.theme(), painter.look(), painter.bounds());
        painter.rect(bounds.grown(-1.0), look.fill(Color::TRANSPARENT));
        let line =
            Rect::new(bounds.max.x - painter.hairline(), 6.0, painter.hairline(), bounds.height() - 12.0);
        painter.rect(painter.snapped(line), theme.border);
        let ink = look.dimmed(if self.sort.is_some() { theme.text } else { theme.text_muted });
        let mut room =
            Rect { min: Vec2::X * (theme.spacing - self.hidden), max: bounds.max - Vec2::X * theme.spacing };
        painter.clip(bounds, 0.0, |painter| {
            if let Some(sort) = self.sort {
                let (side, is_at_right) = (theme.icon_size(), self.align == TextAlign::Right);
                let x = if is_at_right { room.min.x - 2.0 } else { room.max.x + 2.0 - side };
                let icon =
                    if sort == Sort::Ascending(self.column) { Icon::ChevronUp } else { Icon::ChevronDown };
                painter.icon(Rect::new(x, 0.0, side, bounds.height()), icon, look.dimmed(theme.accent));
                if is_at_right { room.min.x += side } else { room.max.x -= side }
            }
            if !room.is_empty() {
                painter.text(room, &self.text, &title_style(theme).color(ink).align(self.align));
            }
        });
        if self.is_current && cx.parent(painter.node()).is_some_and(|header| cx.look(header).has_ring) {
            painter.border(bounds, theme.radius, (2.0, theme.ring_color()));
        }
    }
}
