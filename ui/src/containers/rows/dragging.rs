//! Carrying items away, and moving them within their widget.

use std::ops::Range;

use glam::{DVec2, Vec2};
use viewfinder_core::extend::as_handler;
use viewfinder_core::{
    BehaviourId, Component, Context, Delay, Error, NodeId, Painter, Rect, Result, Unsaved,
};
use viewfinder_input::{
    CarriedAway, CarriedOver, DragEnd, DragStart, Dropped, Input, MouseButton, PointerId,
};

use super::build::{Built, View};
use super::order::Order;
use super::row::{Row, indent};
use super::source::RowSource;
use super::state::{DropPlace, ItemsMoved};
use crate::containers::scrolling::scroll_by;
use crate::{DragPreview, Label, Layout, Panel, Ui, UiPainter};

/// A drag this near the top or the bottom scrolls, at up to this many units a second.
const EDGE: f32 = 24.0;
const EDGE_SPEED: f32 = 600.0;
/// A closed branch opens after a drag has rested on it for this long.
const OPENING: Delay = Delay::Seconds(0.7);
const MOST_MOVED: usize = 1 << 24;

/// What a [draggable](crate::List::draggable) list, tree or table carries. Listen for `Dropped<DraggedItems>` to take it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DraggedItems {
    /// The widget.
    pub node: NodeId,
    /// The runs of items that were selected in it when the drag began.
    pub items: Vec<Range<usize>>,
}

/// On a widget while its own items are carried over it.
#[derive(Clone)]
struct Hovering {
    /// The pointer's height in it.
    y: f32,
    /// Where they would go, and the tick since which that is so.
    place: Option<(DropPlace, u64)>,
    mark: NodeId,
    timer: BehaviourId,
}

impl Component for Hovering {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        let &Self { mark, timer, .. } = cx.get(node)?;
        cx.despawn(mark);
        cx.remove_behaviour(timer);
        Ok(())
    }
}

/// A line between two rows, or a frame around one.
#[derive(Clone)]
struct DropMark;

impl Component for DropMark {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        painter.border(painter.bounds(), painter.theme().radius, (1.5, painter.theme().accent));
    }
}

pub(super) fn let_drag<W: RowSource>(cx: &mut Context, owner: NodeId, row: NodeId) -> Result {
    cx.listen_while_enabled(row, move |cx, drag: &DragStart| {
        let Row { content, is_selected, .. } = cx.get(row)?;
        if drag.button != MouseButton::Left || drag.id != PointerId::Mouse || !is_selected {
            return Ok(());
        }
        let items = cx.get::<W>(owner)?.rows().selection.ranges().to_vec();
        let label = match items.iter().map(Range::len).sum() {
            1_usize => content.label.clone(),
            count => format!("{count} items"),
        };
        cx.consume_event();
        cx.get_mut_quietly::<Built>(owner)?.dragged = row;
        let preview = DragPreview::following(drag).held_at(Vec2::new(-12.0, -12.0));
        let card = cx.spawn((preview, Panel::floating(), Layout::row().padding((8.0, 4.0)).max_width(280.0)));
        card.children(|cx| cx.spawn(Label::new(label).ellipsis()).finish())?;
        cx.carry(DraggedItems { node: owner, items })
    })?;
    cx.listen(row, move |cx, _: &DragEnd| {
        cx.get_mut_quietly::<Built>(owner)?.dragged = NodeId::default();
        cx.get_mut::<W>(owner).map(drop)
    })
    .map(drop)
}

/// The move of the selected items to a place, unless that is among them or the widget takes none.
fn move_to<W: RowSource>(widget: &W, to: DropPlace) -> Result<Option<ItemsMoved>> {
    let (rows, target) = (widget.rows(), to.item());
    if rows.handlers.moved.is_none() || matches!(rows.order, Order::Sorted { .. }) {
        return Ok(None);
    }
    if rows.selection.items().nth(MOST_MOVED).is_some() {
        return Err(Error::Limit { what: "the number of items that are moved at once", limit: MOST_MOVED });
    }
    let (mut items, mut end) = (Vec::new(), 0);
    for item in rows.selection.items() {
        if item >= end {
            end = widget.end(item);
            if (item..end).contains(&target) {
                return Ok(None);
            }
            items.push(item);
        }
    }
    Ok((!items.is_empty()).then_some(ItemsMoved { items, to }))
}

fn perform<W: RowSource>(cx: &mut Context, owner: NodeId, to: DropPlace) -> Result {
    let widget = cx.get::<W>(owner)?;
    let Some((moved, handler)) = move_to(widget, to)?.zip(widget.rows().handlers.moved.clone()) else {
        return Ok(());
    };
    cx.consume_event();
    if let DropPlace::Into(item) = to {
        W::set_open(cx, owner, item, true)?;
    }
    cx.get_mut::<W>(owner)?.rows_mut().has_new_items = true;
    as_handler(cx, |cx| handler(cx, &moved))
}

/// From the widget's listener: moves the selected items past their next sibling, or their previous one.
pub(super) fn move_by_key<W: RowSource>(cx: &mut Context, is_down: bool) -> Result {
    let widget = cx.get::<W>(cx.node())?;
    let (count, runs) = (widget.rows().count, widget.rows().selection.ranges());
    let Some((first, last)) = runs.first().zip(runs.last()).map(|(a, b)| (a.start, b.end - 1)) else {
        return Ok(());
    };
    let depth = |item: usize| widget.depth(item);
    let to = if is_down {
        let next = [first, last].map(|item| widget.end(item));
        Some(next[0].max(next[1]))
            .filter(|&next| next < count && depth(next) == depth(first))
            .map(DropPlace::After)
    } else {
        let mut previous = first.checked_sub(1);
        while let Some(inner) = previous.filter(|&item| depth(item) > depth(first)) {
            previous = inner.checked_sub(1);
        }
        previous.filter(|&item| depth(item) == depth(first)).map(DropPlace::Before)
    };
    to.map_or(Ok(()), |to| perform::<W>(cx, cx.node(), to))
}

/// Where a drop at this height goes, and the box that marks it.
fn place_at<W: RowSource>(cx: &Context, owner: NodeId, y: f32) -> Result<Option<(DropPlace, Rect)>> {
    let (view, widget) = (View::of::<W>(cx, owner)?, cx.get::<W>(owner)?);
    let rows = widget.rows();
    let Some(last) = rows.row_count().checked_sub(1) else { return Ok(None) };
    let row = view.row_at(rows, y);
    let (item, rect) = (rows.order.item_at(row.min(last)), view.rect(rows, row.min(last)));
    let share = (y - rect.min.y) / rect.height();
    let (place, edge) = match widget.content(cx, item).branch {
        Some(_) if (0.25..0.75).contains(&share) => (DropPlace::Into(item), None),
        _ if share < 0.5 => (DropPlace::Before(item), Some(rect.min.y)),
        // Under all rows is the end of the outermost level.
        Some(_) if row > last => {
            let is_root = |&item: &usize| widget.depth(item) == Some(0);
            (DropPlace::After((0..=item).rfind(is_root).unwrap_or(item)), Some(rect.max.y))
        }
        Some((_, Some(true))) => (DropPlace::Before(item + 1), Some(rect.max.y)),
        _ => (DropPlace::After(item), Some(rect.max.y)),
    };
    let left = widget.depth(place.item()).map_or(0.0, indent);
    let mark =
        edge.map_or(rect, |y| Rect::new(rect.min.x + left, y - 1.0, (rect.width() - left).max(1.0), 2.0));
    Ok(move_to(widget, place)?.map(|_| (place, mark)))
}

fn show_mark<W: RowSource>(cx: &mut Context, owner: NodeId) -> Result {
    let (&Hovering { y, mark, place: before, .. }, now) = (cx.get(owner)?, cx.ticks());
    let found = place_at::<W>(cx, owner, y)?;
    let place = found.map(|(place, _)| before.filter(|it| it.0 == place).unwrap_or((place, now)));
    cx.get_mut_quietly::<Hovering>(owner)?.place = place;
    cx.set_visible(mark, found.is_some())?;
    found.map_or(Ok(()), |(_, rect)| {
        cx.set_position(mark, rect.min).and_then(|()| cx.set_size(mark, rect.size()))
    })
}

/// In each tick of a drag: scrolls at the edges, and opens the branch that it rests on.
fn hover<W: RowSource>(cx: &mut Context, owner: NodeId) -> Result {
    let &Hovering { y, place, .. } = cx.get(owner)?;
    let (top, bottom) = (W::header_height(cx.theme()) + EDGE, cx.size(owner)?.y - EDGE);
    let pull = ((y - y.min(bottom).max(top)) / EDGE).clamp(-1.0, 1.0);
    scroll_by::<W>(cx, owner, DVec2::Y * f64::from(pull * EDGE_SPEED * cx.dt()))?;
    if let Some((DropPlace::Into(item), since)) = place
        && cx.ticks() >= since + OPENING.in_ticks(cx.tick_rate())
    {
        W::set_open(cx, owner, item, true)?;
    }
    show_mark::<W>(cx, owner)
}

pub(super) fn accept_drops<W: RowSource>(cx: &mut Context, node: NodeId) -> Result {
    if cx.get::<W>(node)?.rows().handlers.moved.is_none() {
        return Ok(());
    }
    cx.listen_while_enabled(node, move |cx, over: &CarriedOver<DraggedItems>| {
        if over.payload.node != node {
            return Ok(());
        }
        if !cx.has::<Hovering>(node) {
            let mark = cx.spawn((DropMark, Layout::new().free(), Unsaved)).child_of(node).try_id()?;
            let timer = cx.every_on(node, Delay::Ticks(1), move |cx| hover::<W>(cx, node))?;
            cx.insert(node, Hovering { y: 0.0, place: None, mark, timer })?;
        }
        cx.get_mut_quietly::<Hovering>(node)?.y = over.local.y;
        show_mark::<W>(cx, node)
    })?;
    cx.listen(node, move |cx, _: &CarriedAway<DraggedItems>| {
        _ = cx.remove::<Hovering>(node);
        Ok(())
    })?;
    cx.listen_while_enabled(node, move |cx, dropped: &Dropped<DraggedItems>| {
        let place = place_at::<W>(cx, node, dropped.local.y)?.filter(|_| dropped.payload.node == node);
        place.map_or(Ok(()), |(to, _)| perform::<W>(cx, node, to))
    })
}
