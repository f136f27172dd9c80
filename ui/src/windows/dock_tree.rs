//! Splits and panes, listed in prefix order, so that nothing about them needs recursion.
//!
//! A window that is closed or minimised keeps its tab here, and a pane with no open tab takes no room. So a window comes
//! back to its place whatever has become of its neighbours.

use viewfinder_core::NodeId;

use crate::Arrow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Split {
    pub is_column: bool,
    /// The first part's share.
    pub share: f32,
    /// The length that its two parts had together when `share` was set. `None` until it has been shown.
    pub span: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) struct Tab {
    pub window: NodeId,
    pub is_open: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(super) struct Pane {
    pub tabs: Vec<Tab>,
    /// An open tab, if there is one.
    pub selected: usize,
    /// It grows and shrinks with the space, while the panes around it keep their sizes. A tree has one such pane.
    pub is_middle: bool,
    /// It has no open tab, and keeps its room all the same: the desk shows through.
    pub is_free: bool,
}

impl Pane {
    pub fn open_tabs(&self) -> impl Iterator<Item = NodeId> {
        self.tabs.iter().filter(|tab| tab.is_open).map(|tab| tab.window)
    }

    pub fn selected_window(&self) -> Option<NodeId> {
        self.tabs.get(self.selected).map(|tab| tab.window)
    }

    pub fn is_shown(&self) -> bool {
        self.is_free || self.open_tabs().next().is_some()
    }

    /// Selects the nearest open tab, if the selected one is not.
    pub fn repair(&mut self) {
        let selected = self.selected.min(self.tabs.len().saturating_sub(1));
        let open =
            (selected..self.tabs.len()).chain((0..selected).rev()).find(|&place| self.tabs[place].is_open);
        self.selected = open.unwrap_or(selected);
        self.is_free &= open.is_none();
    }

    /// Adds a tab, and leaves the selected one as it is.
    pub fn add(&mut self, tab: Tab, place: usize) {
        self.selected += usize::from(place <= self.selected && !self.tabs.is_empty());
        self.tabs.insert(place.min(self.tabs.len()), tab);
        self.repair();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entry {
    /// Followed by its first part, and then its second.
    Split(Split),
    Pane(Pane),
}

/// Where in a tree a window goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    /// On this side of an entry, with this share of its room.
    Beside(usize, Arrow, f32),
    /// In this pane, before this tab.
    Tab(usize, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct DockTree(pub Vec<Entry>);

impl Default for DockTree {
    fn default() -> Self {
        Self(vec![Entry::Pane(Pane { is_middle: true, is_free: true, ..Pane::default() })])
    }
}

impl DockTree {
    /// For each entry, the index after its last part.
    pub fn ends(&self) -> Vec<usize> {
        let mut ends = vec![0; self.0.len()];
        for (index, entry) in self.0.iter().enumerate().rev() {
            ends[index] = if matches!(entry, Entry::Split(_)) { ends[ends[index + 1]] } else { index + 1 };
        }
        ends
    }

    /// The split that an entry is a part of.
    pub fn parent_of(&self, entry: usize) -> Option<usize> {
        self.ends()[..entry].iter().rposition(|&end| end > entry)
    }

    /// Each pane, with its index.
    pub fn panes(&self) -> impl DoubleEndedIterator<Item = (usize, &Pane)> {
        (0..self.0.len()).filter_map(|index| Some((index, self.pane(index)?)))
    }

    pub fn pane(&self, index: usize) -> Option<&Pane> {
        if let Some(Entry::Pane(pane)) = self.0.get(index) { Some(pane) } else { None }
    }

    pub fn pane_mut(&mut self, index: usize) -> Option<&mut Pane> {
        if let Some(Entry::Pane(pane)) = self.0.get_mut(index) { Some(pane) } else { None }
    }

    pub fn tabs(&self) -> impl Iterator<Item = Tab> {
        self.panes().flat_map(|(_, pane)| pane.tabs.iter().copied())
    }

    /// The pane that a window is in, and its place among the tabs.
    pub fn find(&self, window: NodeId) -> Option<(usize, usize)> {
        self.panes().find_map(|(at, pane)| Some((at, pane.tabs.iter().position(|tab| tab.window == window)?)))
    }

    fn find_mut(&mut self, window: NodeId) -> Option<(&mut Pane, usize)> {
        let (at, place) = self.find(window)?;
        Some((self.pane_mut(at)?, place))
    }

    pub fn middle(&self) -> usize {
        self.panes().find(|(_, pane)| pane.is_middle).map_or(0, |(at, _)| at)
    }

    pub fn set_middle(&mut self, middle: usize) {
        for at in 0..self.0.len() {
            self.pane_mut(at).into_iter().for_each(|pane| pane.is_middle = at == middle);
        }
    }

    /// With no window open, the middle is free room, so that the first one to come back does not take all of it.
    pub fn free_middle_if_empty(&mut self) {
        if !self.panes().any(|(_, pane)| pane.is_shown()) {
            self.pane_mut(self.middle()).into_iter().for_each(|pane| pane.is_free = true);
        }
    }

    pub fn select(&mut self, window: NodeId) {
        if let Some((pane, place)) = self.find_mut(window).filter(|(pane, place)| pane.tabs[*place].is_open) {
            pane.selected = place;
        }
    }

    pub fn set_open(&mut self, window: NodeId, is_open: bool) {
        if let Some((pane, place)) = self.find_mut(window) {
            pane.tabs[place].is_open = is_open;
            pane.repair();
            self.free_middle_if_empty();
        }
    }

    /// Splits an entry's room with a new pane, and returns that pane's index.
    pub fn split_off(&mut self, entry: usize, split: Split, tab: Tab, is_first: bool) -> usize {
        let place = if is_first { entry } else { self.ends()[entry] };
        self.0.insert(place, Entry::Pane(Pane { tabs: vec![tab], ..Pane::default() }));
        self.0.insert(entry, Entry::Split(split));
        place + 1
    }

    /// Docks an open window, as the selected tab of its pane.
    pub fn insert(&mut self, window: NodeId, slot: Slot) {
        let tab = Tab { window, is_open: true };
        match slot {
            Slot::Tab(at, place) => self.pane_mut(at).into_iter().for_each(|pane| pane.add(tab, place)),
            Slot::Beside(entry, side, own) if entry < self.0.len() => {
                let splits_middle = self.pane(entry).is_some_and(|pane| pane.is_middle && !pane.is_free);
                let is_first = matches!(side, Arrow::Left | Arrow::Up);
                let (is_column, share) =
                    (matches!(side, Arrow::Up | Arrow::Down), if is_first { own } else { 1.0 - own });
                let pane = self.split_off(entry, Split { is_column, share, span: None }, tab, is_first);
                // The larger part of the middle stays the middle, and of two halves the one in the centre.
                if splits_middle && (own > 0.5 || own == 0.5 && self.central_pane() == Some(pane)) {
                    self.set_middle(pane);
                }
            }
            Slot::Beside(..) => {}
        }
        self.select(window);
    }

    /// Takes a window out. If that empties its pane, the pane's neighbour gets the room.
    pub fn remove(&mut self, window: NodeId) {
        self.set_open(window, false);
        let Some((at, place)) = self.find(window) else { return };
        let Some(pane) = self.pane_mut(at) else { return };
        pane.tabs.remove(place);
        pane.selected -= usize::from(place < pane.selected);
        pane.repair();
        let (is_gone, was_middle) = (pane.tabs.is_empty() && !pane.is_free, pane.is_middle);
        let Some(split) = is_gone.then(|| self.parent_of(at)).flatten() else { return };
        let neighbour = match at == split + 1 {
            true => self.panes().find(|pane| pane.0 > at),
            false => self.panes().rfind(|pane| pane.0 < at),
        };
        if let Some(neighbour) = neighbour.map(|pane| pane.0).filter(|_| was_middle) {
            self.set_middle(neighbour);
        }
        self.0.remove(at);
        self.0.remove(split);
    }

    pub fn retain(&mut self, keep: impl Fn(NodeId) -> bool) {
        for tab in self.tabs().filter(|tab| !keep(tab.window)).collect::<Vec<_>>() {
            self.remove(tab.window);
        }
    }
}
