//! Splits and panes, listed in prefix order, so that nothing about them needs recursion.

use serde::{Deserialize, Serialize};
use viewfinder_core::Rect;

use crate::Arrow;
use crate::containers::Divider;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Entry<T> {
    /// Followed by its first part, and then its second.
    Split { is_column: bool, share: f32 },
    /// With no tabs, it is the free room through which the desk shows.
    Pane { tabs: Vec<T>, selected: usize },
}

/// Where in a tree a window goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    /// On this side of an entry, with this share of its room.
    Beside(usize, Arrow, f32),
    /// In this pane, before this tab.
    Tab(usize, usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct DockTree<T>(pub Vec<Entry<T>>);

impl<T> Default for DockTree<T> {
    fn default() -> Self {
        Self(vec![Entry::Pane { tabs: Vec::new(), selected: 0 }])
    }
}

/// The part of a rectangle on one side.
pub(super) fn side_of(mut room: Rect, side: Arrow, share: f32) -> Rect {
    let axis = usize::from(matches!(side, Arrow::Up | Arrow::Down));
    let length = (room.size()[axis] - Divider::THICKNESS).max(0.0) * share;
    match side {
        Arrow::Left | Arrow::Up => room.max[axis] = room.min[axis] + length,
        Arrow::Right | Arrow::Down => room.min[axis] = room.max[axis] - length,
    }
    room
}

impl<T: Copy + PartialEq> DockTree<T> {
    /// The index after the last part of an entry, unless the list ends too early.
    fn end_of(&self, start: usize) -> Option<usize> {
        let mut missing = 1_usize;
        let last = self.0[start..].iter().position(|entry| {
            missing = if matches!(entry, Entry::Split { .. }) { missing + 1 } else { missing - 1 };
            missing == 0
        });
        last.map(|last| start + last + 1)
    }

    pub fn is_well_formed(&self) -> bool {
        let is_valid = |entry: &Entry<T>| match entry {
            Entry::Split { share, .. } => (0.0..=1.0).contains(share),
            Entry::Pane { tabs, selected } => *selected < tabs.len().max(1),
        };
        self.end_of(0) == Some(self.0.len()) && self.0.iter().all(is_valid)
    }

    /// Each pane's index, tabs and selected tab.
    pub fn panes(&self) -> impl Iterator<Item = (usize, &[T], usize)> {
        self.0.iter().enumerate().filter_map(|(index, entry)| match entry {
            Entry::Pane { tabs, selected } => Some((index, &tabs[..], *selected)),
            Entry::Split { .. } => None,
        })
    }

    /// The pane that a window is in, and its place among the tabs.
    pub fn find(&self, window: T) -> Option<(usize, usize)> {
        self.panes().find_map(|(pane, tabs, _)| Some((pane, tabs.iter().position(|&tab| tab == window)?)))
    }

    /// The rectangle of each entry.
    pub fn rooms(&self, whole: Rect) -> Vec<Rect> {
        let mut waiting = vec![whole];
        let room_of = |entry: &Entry<T>| {
            let room = waiting.pop().unwrap_or_default();
            if let Entry::Split { is_column, share } = *entry {
                let [first, second] =
                    if is_column { [Arrow::Up, Arrow::Down] } else { [Arrow::Left, Arrow::Right] };
                waiting.extend([side_of(room, second, 1.0 - share), side_of(room, first, share)]);
            }
            room
        };
        self.0.iter().map(room_of).collect()
    }

    pub fn select(&mut self, window: T) {
        if let Some((pane, place)) = self.find(window)
            && let Entry::Pane { selected, .. } = &mut self.0[pane]
        {
            *selected = place;
        }
    }

    pub fn insert(&mut self, window: T, slot: Slot) {
        match slot {
            Slot::Tab(pane, place) => {
                if let Some(Entry::Pane { tabs, selected }) = self.0.get_mut(pane) {
                    *selected = place.min(tabs.len());
                    tabs.insert(*selected, window);
                }
            }
            Slot::Beside(entry, side, share) => {
                let Some(end) = self.0.get(entry).and_then(|_| self.end_of(entry)) else { return };
                let (place, share) = match side {
                    Arrow::Left | Arrow::Up => (entry, share),
                    Arrow::Right | Arrow::Down => (end, 1.0 - share),
                };
                self.0.insert(place, Entry::Pane { tabs: vec![window], selected: 0 });
                self.0.insert(
                    entry,
                    Entry::Split { is_column: matches!(side, Arrow::Up | Arrow::Down), share },
                );
            }
        }
    }

    /// Takes a window out. If that empties its pane, the pane's neighbour gets the room.
    pub fn remove(&mut self, window: T) {
        let Some((pane, place)) = self.find(window) else { return };
        let Entry::Pane { tabs, selected } = &mut self.0[pane] else { return };
        tabs.remove(place);
        *selected = (*selected - usize::from(place < *selected)).min(tabs.len().saturating_sub(1));
        if tabs.is_empty() {
            let holds_it = |&entry: &usize| self.end_of(entry).is_some_and(|end| end > pane);
            if let Some(split) = (0..pane).rev().find(holds_it) {
                self.0.remove(pane);
                self.0.remove(split);
            }
        }
    }

    /// The same tree under other names, without the windows that have none.
    pub fn renamed<U: Copy>(&self, rename: impl Fn(T) -> Option<U>) -> DockTree<U> {
        let mut kept = self.clone();
        for &tab in self.panes().flat_map(|pane| pane.1).filter(|&&tab| rename(tab).is_none()) {
            kept.remove(tab);
        }
        let renamed = kept.0.into_iter().map(|entry| match entry {
            Entry::Split { is_column, share } => Entry::Split { is_column, share },
            Entry::Pane { tabs, selected } => {
                Entry::Pane { tabs: tabs.into_iter().filter_map(&rename).collect(), selected }
            }
        });
        DockTree(renamed.collect())
    }
}
