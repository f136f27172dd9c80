//! Carrying the windows that a saved arrangement does not know over into its dock tree.

use rustc_hash::FxHashSet;
use viewfinder_core::NodeId;

use super::dock_tree::{DockTree, Entry, Pane, Split, Tab};

/// Where a window is docked, told by its neighbours, so that it holds in another tree too.
enum Position {
    /// As a tab next to another.
    With {
        other: NodeId,
        is_after: bool,
    },
    /// Alone in a pane that is one part of a split. The other part holds these windows, or with `None` all the rest.
    Beside {
        others: Option<FxHashSet<NodeId>>,
        split: Split,
        is_first: bool,
        is_middle: bool,
    },
    Middle,
}

impl DockTree {
    /// Docks those windows of `old` that are `unknown` beside the same neighbours as there.
    pub fn carry_over(&mut self, mut old: Self, unknown: impl Fn(NodeId) -> bool) {
        let docked: FxHashSet<NodeId> = self.tabs().map(|tab| tab.window).collect();
        old.retain(|window| unknown(window) || docked.contains(&window));
        // They are put back in the reverse order, so that each finds the neighbours that it had when it was taken out.
        let mut taken = Vec::new();
        for tab in old.tabs().filter(|tab| unknown(tab.window)).collect::<Vec<_>>() {
            taken.push((tab, old.position_of(tab.window).unwrap_or(Position::Middle)));
            old.remove(tab.window);
        }
        taken.into_iter().rev().for_each(|(tab, position)| self.add_at(tab, position));
    }

    fn position_of(&self, window: NodeId) -> Option<Position> {
        let (at, place) = self.find(window)?;
        let pane = self.pane(at)?;
        if let Some(other) = pane.tabs.get(place.checked_sub(1).unwrap_or(1)) {
            return Some(Position::With { other: other.window, is_after: place > 0 });
        }
        let parent = self.parent_of(at)?;
        let Entry::Split(split) = self.0[parent] else { return None };
        let panes =
            (parent..self.ends()[parent]).filter(|&part| part != at).filter_map(|part| self.pane(part));
        let others = (parent > 0).then(|| panes.flat_map(|pane| &pane.tabs).map(|tab| tab.window).collect());
        Some(Position::Beside { others, split, is_first: at == parent + 1, is_middle: pane.is_middle })
    }

    /// The smallest entry that holds all these windows, or the middle if none is docked.
    fn entry_around(&self, windows: &FxHashSet<NodeId>) -> usize {
        let holds_one =
            |(_, pane): &(usize, &Pane)| pane.tabs.iter().any(|tab| windows.contains(&tab.window));
        let Some(((first, _), (last, _))) = self.panes().find(holds_one).zip(self.panes().rfind(holds_one))
        else {
            return self.middle();
        };
        self.ends()[..=first].iter().rposition(|&end| end > last).unwrap_or(0)
    }

    fn add_at(&mut self, tab: Tab, position: Position) {
        let middle = self.middle();
        let has_free_middle = self.pane(middle).is_some_and(|pane| pane.is_free);
        let (at, place) = match position {
            Position::With { other, is_after } => self
                .find(other)
                .map_or((middle, usize::MAX), |(at, place)| (at, place + usize::from(is_after))),
            Position::Beside { others, split, is_first, is_middle } if !(is_middle && has_free_middle) => {
                let entry = others.map_or(0, |others| self.entry_around(&others));
                let pane = self.split_off(entry, split, tab, is_first);
                if is_middle {
                    self.set_middle(pane);
                }
                return;
            }
            _ => (middle, usize::MAX),
        };
        self.pane_mut(at).into_iter().for_each(|pane| pane.add(tab, place));
    }
}
