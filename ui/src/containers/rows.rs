//! What a list and a tree share: rows of one height, of which only those in view exist.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, Error, NodeId, Painter, Result, Unsaved};
use viewfinder_input::{Click, Focusable, Input, Key, KeyDown, Modifiers, MouseButton, PointerId, Press};

use super::row::{INDENT, Row, RowContent, indent};
use super::scrolling::{self, Scroll, Scrolls, show_bars};
use crate::{Arrow, FocusRing, Intent, Interactive, Layout, Semantics, Theme, Ui, UiPainter};

/// The room between the rows and the edge.
const INSET: f32 = 4.0;
/// More rows than any screen shows are not built.
const MOST_BUILT: usize = 4096;
/// `f64` places rows to well under a pixel up to here.
const MOST_ROWS: u64 = 1 << 40;

/// A row of a [`List`](crate::List) or [`Tree`](crate::Tree) was double-clicked, or Enter was pressed on it. It bubbles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowActivated {
    /// The list or tree.
    pub node: NodeId,
    /// The index of the row, or of the tree's item.
    pub index: usize,
}

/// A file has only their height.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Option<f32>", into = "Option<f32>")]
pub(super) struct Rows {
    pub count: usize,
    pub height: Option<f32>,
    /// The row that the keys start from.
    pub cursor: Option<usize>,
    /// Where the keys go on after the cursor's item has gone.
    pub resume: Option<usize>,
    pub reveal: Option<usize>,
    /// The rows that are built.
    pub in_view: Range<usize>,
    /// If the items have changed since those were built: the old and the new index of each that is left.
    pub moved: Option<Vec<(usize, usize)>>,
    /// What the built rows show is out of date.
    pub is_stale: bool,
    pub scroll: Scroll,
}

impl From<Option<f32>> for Rows {
    fn from(height: Option<f32>) -> Self {
        Self { height, ..Self::default() }
    }
}

impl From<Rows> for Option<f32> {
    fn from(rows: Rows) -> Self {
        rows.height
    }
}

impl Rows {
    fn height(&self, theme: &Theme) -> f32 {
        self.height.unwrap_or(theme.control_height - 2.0).max(1.0)
    }

    pub fn validate(&self) -> Result {
        if self.count as u64 > MOST_ROWS {
            let limit = usize::try_from(MOST_ROWS).unwrap_or(usize::MAX);
            return Err(Error::Limit { what: "the number of rows", limit });
        }
        match self.height {
            None | Some(1.0..=100_000.0) => Ok(()),
            Some(_) => Err(Error::Invalid { what: "a row's height", why: "must be from 1 to 100,000" }),
        }
    }

    /// Has the cursor and the built rows follow their items. `moves` has the old and the new index of each, sorted.
    pub fn follow(&mut self, moves: &[(usize, usize)]) {
        let from = |row: usize| moves.get(moves.partition_point(|moved| moved.0 < row));
        let moved = |row: usize| from(row).filter(|moved| moved.0 == row).map(|moved| moved.1);
        self.resume =
            self.cursor.or(self.resume).and_then(|row| from(row).or(moves.last())).map(|next| next.1);
        (self.cursor, self.reveal) = (self.cursor.and_then(moved), self.reveal.and_then(moved));
        self.resume.take_if(|_| self.cursor.is_some());
        let built = self.moved.take().unwrap_or_else(|| self.in_view.clone().map(|row| (row, row)).collect());
        self.moved = Some(built.into_iter().filter_map(|(first, row)| Some((first, moved(row)?))).collect());
    }

    /// Scrolls with the cursor's row if that was in view, or else with the first that is left. At the top it stays there.
    fn scroll_with(&mut self, moved: &[(usize, usize)], height: f64) {
        let cursor = moved.iter().find(|moved| Some(moved.1) == self.cursor);
        if self.scroll.offset.y == 0.0 {
            self.reveal = self.reveal.or(cursor.filter(|(old, new)| old != new).map(|moved| moved.1));
        } else if let Some(&(old, new)) = cursor.or(moved.first()) {
            self.scroll.offset.y += (new as f64 - old as f64) * height;
        }
    }

    /// Tells assistive tools which row the keys are on.
    pub fn with_cursor(&self, cx: &Context, node: NodeId, described: Semantics) -> Semantics {
        let row = self.cursor.and_then(|row| cx.get::<Built>(node).ok()?.0.get(&row).copied());
        row.into_iter().fold(described, Semantics::current)
    }

    /// It fills a column, and shows up to three rows however full that is.
    pub fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().shrink(true).filling(self.height(theme) * self.count.clamp(1, 3) as f32 + 2.0 * INSET)
    }

    /// Up to eight rows high.
    pub fn measure(&self, theme: &Theme) -> Vec2 {
        Vec2::new(200.0, self.height(theme) * self.count.clamp(1, 8) as f32 + 2.0 * INSET)
    }
}

pub(super) trait RowSource: Scrolls {
    fn rows(&mut self) -> &mut Rows;

    fn content(&self, cx: &Context, row: usize) -> RowContent;

    /// Gives a new row its children.
    fn fill(_: &mut Context, _owner: NodeId, _row: usize) -> Result {
        Ok(())
    }

    /// The user moved to a row, by a press or else by a key.
    fn choose(cx: &mut Context, node: NodeId, row: usize, modifiers: Modifiers, is_press: bool) -> Result;

    fn activate(cx: &mut Context, node: NodeId, row: usize) -> Result;

    fn set_open(_: &mut Context, _node: NodeId, _row: usize, _open: bool) -> Result {
        Ok(())
    }
}

#[derive(Clone, Default)]
struct Built(BTreeMap<usize, NodeId>);

impl Component for Built {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// From the list's listener: moves by rows, unless it is at that end already.
pub(super) fn step<W: RowSource>(cx: &mut Context, by: isize) -> Result {
    let node = cx.node();
    let &mut Rows { count, cursor, resume, .. } = cx.get_mut_quietly::<W>(node)?.rows();
    let first = match by {
        isize::MIN => 0,
        isize::MAX => count,
        _ => resume.unwrap_or(0),
    };
    let row = cursor.map_or(first, |row| row.saturating_add_signed(by)).min(count.saturating_sub(1));
    if count == 0 || cursor == Some(row) {
        return Ok(());
    }
    cx.consume_event();
    W::choose(cx, node, row, cx.modifiers(), false)
}

pub(super) fn install<W: RowSource>(cx: &mut Context, node: NodeId) -> Result {
    scrolling::install::<W>(cx, node)?;
    cx.insert(node, (Built::default(), Focusable::new(), FocusRing::Inside))?;
    cx.listen_while_enabled(node, move |cx, press: &KeyDown| {
        let theme = cx.theme().clone();
        let height = cx.get_mut_quietly::<W>(node)?.rows().height(&theme);
        let page = ((cx.size(node)?.y / height) as isize - 1).max(1);
        match press.logical {
            _ if cx.focused() != Some(node) => Ok(()),
            Key::PageUp if !press.modifiers.control => step::<W>(cx, -page),
            Key::PageDown if !press.modifiers.control => step::<W>(cx, page),
            Key::ArrowUp if press.modifiers.has_command() => step::<W>(cx, -1),
            Key::ArrowDown if press.modifiers.has_command() => step::<W>(cx, 1),
            Key::Home => step::<W>(cx, isize::MIN),
            Key::End => step::<W>(cx, isize::MAX),
            _ => Ok(()),
        }
    })?;
    cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
        _ if cx.focused() != Some(node) => Ok(()),
        Intent::Move(Arrow::Up) => step::<W>(cx, -1),
        Intent::Move(Arrow::Down) => step::<W>(cx, 1),
        Intent::Activate => cx.get_mut_quietly::<W>(node)?.rows().cursor.map_or(Ok(()), |row| {
            cx.consume_event();
            W::activate(cx, node, row)
        }),
        _ => Ok(()),
    })
}

fn spawn_row<W: RowSource>(cx: &mut Context, owner: NodeId, index: usize) -> Result<NodeId> {
    let node = cx.spawn((Row { index, ..Row::default() }, Interactive, Unsaved)).child_of(owner).try_id()?;
    cx.remove::<Focusable>(node)?;
    // Its item may move.
    let index_now = move |cx: &Context| cx.get::<Row>(node).map(|row| row.index);
    let pressed = move |cx: &mut Context, local: Vec2, modifiers| match cx.get::<Row>(node)?.content.branch {
        Some((depth, Some(open))) if local.x < indent(depth) + INDENT => {
            W::set_open(cx, owner, index_now(cx)?, !open)
        }
        _ => W::choose(cx, owner, index_now(cx)?, modifiers, true),
    };
    cx.listen_while_enabled(node, move |cx, press: &Press| match press.button {
        // A finger may be about to scroll.
        MouseButton::Left if press.id == PointerId::Mouse => pressed(cx, press.local, press.modifiers),
        MouseButton::Right if !cx.get::<Row>(node)?.content.is_selected => {
            W::choose(cx, owner, index_now(cx)?, Modifiers::NONE, true)
        }
        _ => Ok(()),
    })?;
    cx.listen_while_enabled(node, move |cx, click: &Click| {
        let branch = cx.get::<Row>(node)?.content.branch;
        let is_on_arrow = matches!(branch, Some((depth, Some(_))) if click.local.x < indent(depth) + INDENT);
        match click.button {
            MouseButton::Left if click.count == 2 && !is_on_arrow => W::activate(cx, owner, index_now(cx)?),
            MouseButton::Left if click.id != PointerId::Mouse => pressed(cx, click.local, click.modifiers),
            _ => Ok(()),
        }
    })?;
    cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
        _ if cx.focused().is_some_and(|inner| cx.is_within(inner, node)) => Ok(()),
        Intent::Activate => W::choose(cx, owner, index_now(cx)?, Modifiers::NONE, true),
        Intent::Expand | Intent::Collapse => {
            W::set_open(cx, owner, index_now(cx)?, *intent == Intent::Expand)
        }
        _ => Ok(()),
    })?;
    cx.within(node, |cx| W::fill(cx, owner, index)).inspect_err(|_| _ = cx.despawn(node))?;
    Ok(node)
}

/// Drops the rows that are no longer wanted, and files the others under their new indices. If one that was dropped held
/// the focus, this returns its item's new index and the focused node's place among its descendants.
fn drop_rows(
    cx: &mut Context,
    built: &mut Built,
    moved: Option<&[(usize, usize)]>,
    wanted: Range<usize>,
) -> Option<(Option<usize>, usize)> {
    let (focused, mut lost_focus) = (cx.focused(), None);
    for (old, row) in std::mem::take(&mut built.0) {
        let new = moved.map_or(Some(old), |moved| {
            moved.binary_search_by_key(&old, |moved| moved.0).ok().map(|at| moved[at].1)
        });
        // What an app builds into a row may hold on to its index.
        let fits =
            cx.is_alive(row) && cx.get::<Row>(row).is_ok_and(|it| !it.content.is_custom || new == Some(old));
        match new.filter(|new| fits && wanted.contains(new) && !built.0.contains_key(new)) {
            Some(new) => _ = built.0.insert(new, row),
            None => {
                let place =
                    focused.and_then(|focused| cx.descendants(row).position(|inner| inner == focused));
                lost_focus = lost_focus.or(place.map(|place| (new, place)));
                cx.despawn(row);
            }
        }
    }
    lost_focus
}

/// Builds the rows that came into view, drops those that left it, and places them all.
pub(super) fn refresh<W: RowSource>(cx: &mut Context, node: NodeId) -> Result {
    let (size, scale, theme) = (cx.size(node)?, f64::from(cx.scale_factor()), cx.theme().clone());
    let rows = cx.get_mut_quietly::<W>(node)?.rows();
    rows.validate()?;
    let (height, view) = (f64::from(rows.height(&theme)), f64::from(size.y - 2.0 * INSET));
    let moved = rows.moved.take();
    rows.scroll_with(moved.as_deref().unwrap_or_default(), height);
    if let Some(row) = rows.reveal.take_if(|_| size.y > 0.0) {
        let top = row as f64 * height;
        rows.scroll.offset.y = rows.scroll.offset.y.max(top + height - view).min(top);
    }
    rows.scroll.range = DVec2::Y * (rows.count as f64 * height - view).max(0.0);
    rows.scroll.offset = rows.scroll.offset.max(DVec2::ZERO).min(rows.scroll.range);
    let is_stale = std::mem::take(&mut rows.is_stale);
    let Rows { count, cursor, scroll, .. } = rows.clone();
    let top = scroll.offset.y - f64::from(INSET);
    let first = (top / height) as usize;
    let end = (((top + f64::from(size.y)) / height).ceil() as usize).min(count).min(first + MOST_BUILT);
    rows.in_view = first..end.max(first);
    let mut built = std::mem::take(cx.get_mut_quietly::<Built>(node)?);
    let lost_focus = drop_rows(cx, &mut built, moved.as_deref(), if is_stale { 0..0 } else { first..end });
    let edge = |row: usize| (((row as f64 * height * scale).round() - (top * scale).round()) / scale) as f32;
    let outcome = (first..end).try_for_each(|index| {
        let row = built.0.get(&index).copied().map_or_else(|| spawn_row::<W>(cx, node, index), Ok)?;
        if built.0.insert(index, row).is_none() || moved.is_some() {
            // Tab and assistive tools meet them in order.
            cx.set_child_index(row, index - first)?;
        }
        let now =
            Row { index, content: cx.get::<W>(node)?.content(cx, index), has_cursor: cursor == Some(index) };
        if *cx.get::<Row>(row)? != now {
            *cx.get_mut(row)? = now;
        }
        cx.set_position(row, Vec2::new(INSET, edge(index)))?;
        cx.set_size(row, Vec2::new((size.x - 2.0 * INSET).max(1.0), edge(index + 1) - edge(index)))
    });
    if let Some((index, place)) = lost_focus {
        let again = index.and_then(|index| cx.descendants(*built.0.get(&index)?).nth(place));
        _ = cx.set_focus(again.filter(|&inner| cx.has::<Focusable>(inner)).unwrap_or(node));
    }
    *cx.get_mut_quietly(node)? = built;
    outcome.and_then(|()| show_bars(cx, node, &scroll))
}

pub(super) fn paint_background(painter: &mut Painter<'_>) {
    let (theme, look) = (painter.theme(), painter.look());
    let border = (painter.hairline(), theme.border);
    painter.bordered_rect(painter.bounds(), theme.radius, look.dimmed(theme.field), border);
}
