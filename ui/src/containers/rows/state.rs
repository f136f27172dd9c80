//! The state of some rows: their selection, their order and how far they are scrolled.

use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::{Context, Error, NodeId, Result, StateHasher};
use viewfinder_input::Modifiers;

use super::heights::Heights;
use super::item_set::ItemSet;
use super::known_rows::KnownRows;
use super::order::Order;
use crate::containers::scrolling::Scroll;
use crate::{Layout, Theme};

/// The room between the rows and the edge.
pub(in crate::containers) const INSET: f32 = 4.0;
/// `f64` places rows to well under a pixel up to here.
const MOST_ROWS: u64 = 1 << 40;

pub(in crate::containers) type ItemHandler = Rc<dyn Fn(&mut Context, usize) -> Result>;
pub(in crate::containers) type TextHandler = Rc<dyn Fn(&mut Context, usize, &str) -> Result>;
type MoveHandler = Rc<dyn Fn(&mut Context, &ItemsMoved) -> Result>;

/// A row of a [`List`](crate::List), [`Tree`](crate::Tree) or [`Table`](crate::Table) was double-clicked, or Enter was
/// pressed on it. It bubbles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowActivated {
    /// The list, tree or table.
    pub node: NodeId,
    /// The index of the item.
    pub index: usize,
}

/// Where the user has moved items to. Each names an item by the index that it has before the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropPlace {
    /// Just before this item, as its sibling.
    Before(usize),
    /// Just after this item and all that it holds, as its sibling.
    After(usize),
    /// Into this item of a tree.
    Into(usize),
}

impl DropPlace {
    /// The item that it names.
    pub fn item(self) -> usize {
        let (Self::Before(item) | Self::After(item) | Self::Into(item)) = self;
        item
    }
}

/// The user asks to move some items of a list, a tree or a table. See [`List::on_move`](crate::List::on_move).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemsMoved {
    /// Their indices, which ascend. In a tree, what is in a moved branch goes with it and is not listed.
    pub items: Vec<usize>,
    /// Where they go. It is never one of them, nor inside one.
    pub to: DropPlace,
}

impl ItemsMoved {
    /// Makes the move in the items of a list or a table.
    pub fn apply_to<T>(&self, all: &mut Vec<T>) {
        let end = match self.to {
            DropPlace::Before(item) => item,
            DropPlace::After(item) | DropPlace::Into(item) => item + 1,
        };
        let mut indices = 0..;
        let is_moved = |_: &mut T| indices.next().is_some_and(|item| self.items.binary_search(&item).is_ok());
        let moved: Vec<T> = all.extract_if(.., is_moved).collect();
        let at = (end - self.items.partition_point(|&item| item < end)).min(all.len());
        all.splice(at..at, moved);
    }
}

/// One text of an item. A list or a tree has only column 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::containers) struct Cell {
    pub item: usize,
    pub column: usize,
}

/// What the app has given a widget to call.
#[derive(Clone, Default)]
pub(in crate::containers) struct Handlers {
    pub build: Option<ItemHandler>,
    pub rename: Option<TextHandler>,
    pub moved: Option<MoveHandler>,
}

/// Every index in it is an item's.
#[derive(Clone, Default)]
pub(in crate::containers) struct Rows {
    pub count: usize,
    pub order: Order,
    pub heights: Heights,
    pub scroll: Scroll,
    pub handlers: Handlers,
    pub is_multiple: bool,
    pub is_draggable: bool,
    pub selection: ItemSet,
    /// With a bound selection: what it and the app last agreed on.
    pub agreed: Option<ItemSet>,
    /// Where a selection with Shift starts.
    pub anchor: Option<usize>,
    /// Where the keys start from.
    pub cursor: Option<usize>,
    /// Where the keys go on after the cursor's item has gone.
    pub resume: Option<usize>,
    pub reveal: Option<usize>,
    /// The widget's value before its items last moved.
    pub former: Option<Option<usize>>,
    /// What is being edited, and what is to be.
    pub edited: Option<Cell>,
    pub to_edit: Option<Cell>,
    /// The items that have rows built, sorted.
    pub built: Vec<usize>,
    /// If the items have changed since those were built: the old and the new index of each that is left.
    pub moved: Option<Vec<(usize, usize)>>,
    /// What the built rows show is out of date.
    pub is_stale: bool,
    pub known: KnownRows,
    /// The items that its functions give may have changed.
    pub has_new_items: bool,
    /// Code has set the selection since the last settle, and so meant the new items.
    pub has_new_selection: bool,
}

impl std::fmt::Debug for Rows {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rows").field("count", &self.count).field("selection", &self.selection).finish()
    }
}

impl Rows {
    pub fn validate(&self) -> Result {
        if self.count as u64 > MOST_ROWS {
            let limit = usize::try_from(MOST_ROWS).unwrap_or(usize::MAX);
            return Err(Error::Limit { what: "the number of rows", limit });
        }
        self.heights.validate(self.count)
    }

    pub fn row_count(&self) -> usize {
        self.order.row_count(self.count)
    }

    pub fn row_of(&self, item: Option<usize>) -> Option<usize> {
        self.order.row_of(item?).filter(|&row| row < self.row_count())
    }

    pub fn set_order(&mut self, order: Order) {
        self.order = order;
        self.heights.tops.clear();
    }

    /// The widget's value, which until the next settle may be past the end of items that have become fewer.
    pub fn chosen(&self) -> Option<usize> {
        let cursor = self.cursor.filter(|&item| self.selection.contains(item));
        cursor.or_else(|| self.selection.ranges().first().map(|range| range.start))
    }

    pub fn select_only(&mut self, item: Option<usize>) {
        self.selection = item.into_iter().collect();
        (self.cursor, self.reveal, self.resume, self.anchor) = (item, item, None, item);
    }

    /// What code selects. The keys stay where they are, if that is among it.
    pub fn set_selection(&mut self, mut items: ItemSet) {
        items.remove(self.count..usize::MAX);
        let first = items.ranges().first().map(|range| range.start);
        if !self.is_multiple || self.cursor.is_none_or(|item| !items.contains(item)) {
            self.select_only(first);
        }
        if self.is_multiple {
            self.selection = items;
        }
        (self.has_new_selection, self.former) = (true, None);
    }

    /// The user moved to an item, by a press or else by a key.
    pub fn choose(&mut self, item: usize, modifiers: Modifiers, is_press: bool) {
        let Some(row) = self.row_of(Some(item)) else { return };
        if self.is_multiple && modifiers.shift {
            self.anchor = self.anchor.filter(|&anchor| self.row_of(Some(anchor)).is_some()).or(Some(item));
            self.selection = self.order.items_between(self.row_of(self.anchor).unwrap_or(row), row);
        } else if !self.is_multiple || !modifiers.has_command() {
            self.select_only(Some(item));
        } else if is_press {
            self.selection.toggle(item);
            self.anchor = Some(item);
        }
        (self.cursor, self.reveal) = (Some(item), Some(item));
    }

    /// Forgets the items that are past the end.
    pub fn truncate(&mut self) {
        let count = self.count;
        self.selection.remove(count..usize::MAX);
        for mark in [&mut self.cursor, &mut self.anchor] {
            mark.take_if(|item| *item >= count);
        }
        for cell in [&mut self.edited, &mut self.to_edit] {
            cell.take_if(|cell| cell.item >= count);
        }
    }

    /// Has everything follow its item. `moves` has the old and the new index of each, sorted. The order is still the old one.
    pub fn follow(&mut self, moves: &[(usize, usize)]) {
        let moved = |item: usize| moves.binary_search_by_key(&item, |it| it.0).ok().map(|at| moves[at].1);
        let before = self.chosen();
        self.selection = moves.iter().filter(|it| self.selection.contains(it.0)).map(|it| it.1).collect();
        let left = self.cursor.or(self.resume).and_then(|item| self.order.row_of(item));
        self.resume = left.and_then(|left| {
            let rows = moves.iter().filter_map(|&(old, new)| Some((self.order.row_of(old)?, new)));
            rows.min_by_key(|&(row, _)| (row < left, row.abs_diff(left))).map(|(_, item)| item)
        });
        for mark in [&mut self.cursor, &mut self.anchor, &mut self.reveal] {
            *mark = mark.and_then(moved);
        }
        self.resume.take_if(|_| self.cursor.is_some());
        self.edited = self.edited.and_then(|cell| Some(Cell { item: moved(cell.item)?, ..cell }));
        let built =
            self.moved.take().unwrap_or_else(|| self.built.iter().map(|&item| (item, item)).collect());
        self.moved =
            Some(built.into_iter().filter_map(|(first, item)| Some((first, moved(item)?))).collect());
        self.former = self.former.or((self.chosen() != before).then_some(before));
        self.heights.tops.clear();
    }

    /// It fills a column, and shows up to three rows however full that is.
    pub fn layout(&self, theme: &Theme, header: f32) -> Layout {
        Layout::new().shrink(true).filling(self.height_of(theme, 3) + header)
    }

    /// Up to eight rows high. That does not depend on the order, so opening a branch moves nothing around a tree.
    pub fn measure(&self, theme: &Theme) -> Vec2 {
        Vec2::new(200.0, self.height_of(theme, 8))
    }

    fn height_of(&self, theme: &Theme, most_rows: usize) -> f32 {
        self.heights.usual(theme) * self.count.clamp(1, most_rows) as f32 + 2.0 * INSET
    }

    pub fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.count, &self.selection, self.cursor, self.anchor, self.edited));
        self.scroll.hash_state(hasher);
    }
}
