//! Where all of a stage's windows are, as a value: taking it, checking it and restoring it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use viewfinder_core::{Context, Error, NodeId, Result};

use super::dock_space::DockSpace;
use super::dock_tree::{DockTree, Entry, Pane, Split, Tab};
use super::presence::{raise, set_presence};
use super::window::{FloatingWindow, Form, Place, Presence};
use super::workspace::{MOST_WINDOWS, home_of, note_change, shows_tab, spaces, windows};

/// Version 1 has only `Split` and `Pane` entries, and only open windows among the tabs. Version 3 adds windows that are
/// torn off.
const VERSION: u32 = 3;
/// No coordinate of a valid arrangement is larger.
const FARTHEST: f32 = 1e7;

/// The places, states and stacking of a stage's windows, and how they are docked or torn off. Save it with any serde format.
///
/// It knows windows by their [keys](FloatingWindow::key). See [`Windows::arrangement`](crate::Windows::arrangement).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    version: u32,
    /// From the back to the front.
    #[serde(default)]
    windows: Vec<(String, Place)>,
    /// The tree of each dock space.
    #[serde(default)]
    docks: Vec<Vec<SavedEntry>>,
}

/// Tabs are indices into the arrangement's windows. What a version adds is a new variant at the end, since formats that
/// store no field names could not read an old variant with a new field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SavedEntry {
    Split { is_column: bool, share: f32 },
    Pane { tabs: Vec<usize>, selected: usize },
    SizedSplit { is_column: bool, share: f32, span: f32 },
    MiddlePane { tabs: Vec<usize>, selected: usize, is_free: bool },
}

/// Sent to a stage when its [`Arrangement`] may have changed, which during a drag is at every move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArrangementChanged;

impl SavedEntry {
    fn of(entry: Entry, index_of: &FxHashMap<NodeId, usize>) -> Self {
        match entry {
            Entry::Split(Split { is_column, share, span: None }) => Self::Split { is_column, share },
            Entry::Split(Split { is_column, share, span: Some(span) }) => {
                Self::SizedSplit { is_column, share, span }
            }
            Entry::Pane(Pane { tabs, selected, is_middle, is_free }) => {
                let tabs = tabs.iter().filter_map(|tab| index_of.get(&tab.window).copied()).collect();
                if is_middle {
                    Self::MiddlePane { tabs, selected, is_free }
                } else {
                    Self::Pane { tabs, selected }
                }
            }
        }
    }

    fn entry(&self, tab: impl Fn(usize) -> Tab) -> Entry {
        let (tabs, selected, is_middle, is_free) = match *self {
            Self::Split { is_column, share } => return Entry::Split(Split { is_column, share, span: None }),
            Self::SizedSplit { is_column, share, span } => {
                return Entry::Split(Split { is_column, share, span: Some(span) });
            }
            Self::Pane { ref tabs, selected } => (tabs, selected, false, false),
            Self::MiddlePane { ref tabs, selected, is_free } => (tabs, selected, true, is_free),
        };
        let is_free = is_free || tabs.is_empty();
        let mut pane = Pane { tabs: tabs.iter().copied().map(tab).collect(), selected, is_middle, is_free };
        pane.repair();
        Entry::Pane(pane)
    }

    /// Its tabs, if it is a pane.
    fn tabs(&self) -> Option<&[usize]> {
        match self {
            Self::Pane { tabs, .. } | Self::MiddlePane { tabs, .. } => Some(tabs),
            Self::Split { .. } | Self::SizedSplit { .. } => None,
        }
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Split { share, .. } => (0.0..=1.0).contains(share),
            Self::SizedSplit { share, span, .. } => {
                (0.0..=1.0).contains(share) && (0.0..=FARTHEST).contains(span)
            }
            Self::Pane { tabs, selected } | Self::MiddlePane { tabs, selected, .. } => {
                *selected < tabs.len().max(1)
            }
        }
    }
}

fn is_whole_tree(entries: &[SavedEntry]) -> bool {
    let missing = entries.iter().try_fold(1_usize, |missing, entry| {
        (missing > 0 && entry.is_valid())
            .then(|| if entry.tabs().is_some() { missing - 1 } else { missing + 1 })
    });
    missing == Some(0)
}

/// The tree of these entries, without the tabs for which `window` has none.
fn tree_from(cx: &Context, entries: &[SavedEntry], window: impl Fn(usize) -> Option<NodeId>) -> DockTree {
    let tab = |index| match window(index) {
        Some(window) => Tab { window, is_open: shows_tab(cx, window) },
        None => Tab { window: NodeId::default(), is_open: true },
    };
    let mut tree = DockTree(entries.iter().map(|entry| entry.entry(tab)).collect());
    let first = |holds: fn(&Pane) -> bool| tree.panes().find(|(_, pane)| holds(pane)).map(|(at, _)| at);
    let middle = first(|pane| pane.is_middle).or(first(|pane| pane.is_free)).or_else(|| tree.central_pane());
    tree.set_middle(middle.unwrap_or(entries.len() - 1));
    tree.free_middle_if_empty();
    tree.retain(|window| window != NodeId::default());
    tree
}

impl Arrangement {
    pub(super) fn of(cx: &Context) -> Self {
        let all: Vec<_> = windows(cx)
            .iter()
            .filter_map(|&node| Some((node, cx.get::<FloatingWindow>(node).ok()?)))
            .collect();
        let index_of: FxHashMap<NodeId, usize> = all.iter().map(|window| window.0).zip(0..).collect();
        let saved = |space: &DockSpace| {
            let mut tree = space.tree.clone();
            tree.retain(|window| index_of.contains_key(&window));
            tree.0.into_iter().map(|entry| SavedEntry::of(entry, &index_of)).collect()
        };
        Self {
            version: VERSION,
            docks: spaces(cx).iter().filter_map(|&space| cx.get(space).ok()).map(saved).collect(),
            windows: all.iter().map(|(_, window)| (window.saved_as().to_owned(), window.place)).collect(),
        }
    }

    fn tabs(&self) -> impl Iterator<Item = usize> {
        self.docks.iter().flatten().filter_map(SavedEntry::tabs).flatten().copied()
    }

    fn check(&self) -> Result {
        let refuse = |why| Err(Error::Invalid { what: "an arrangement of windows", why });
        if !(1..=VERSION).contains(&self.version) {
            return refuse("is of a version that this one cannot read");
        }
        if self.windows.len() > MOST_WINDOWS
            || self.docks.iter().map(Vec::len).sum::<usize>() > 4 * MOST_WINDOWS
        {
            return Err(Error::Limit {
                what: "the number of windows in an arrangement",
                limit: MOST_WINDOWS,
            });
        }
        let is_near = |point: glam::Vec2| point.is_finite() && point.abs().max_element() <= FARTHEST;
        let is_valid = |place: &Place| {
            let has_valid_form = match place.form {
                Form::TornOff { size, position } => {
                    is_near(size) && size.min_element() > 0.0 && position.is_none_or(is_near)
                }
                _ => true,
            };
            has_valid_form
                && is_near(place.overhang)
                && place.rect.is_none_or(|rect| is_near(rect.min) && is_near(rect.max))
        };
        if !self.windows.iter().all(|window| is_valid(&window.1)) {
            return refuse("must have places that are finite, and within ten million");
        }
        let mut docked = BTreeSet::new();
        if !self.docks.iter().all(|entries| is_whole_tree(entries))
            || !self.tabs().all(|tab| tab < self.windows.len() && docked.insert(tab))
        {
            return refuse("must have whole splits, whose tabs are its windows, each once");
        }
        Ok(())
    }

    pub(super) fn restore(&self, cx: &mut Context) -> Result {
        self.check()?;
        let docked: FxHashSet<usize> = self.tabs().collect();
        let (mut unmatched, mut matched, mut known) =
            (windows(cx).to_vec(), Vec::new(), FxHashSet::default());
        for (index, (key, place)) in self.windows.iter().enumerate() {
            let is_it = |&node: &NodeId| cx.get::<FloatingWindow>(node).is_ok_and(|it| it.saved_as() == key);
            let window = unmatched.iter().position(is_it).map(|index| unmatched.remove(index));
            matched.push(window);
            let Some(window) = window else { continue };
            let (is_open, is_docked) = (place.presence == Presence::Open, docked.contains(&index));
            // Version 1 does not say where a closed or minimised window was docked.
            if self.version > 1 || is_open || is_docked {
                known.insert(window);
            }
            let state = cx.get_mut_quietly::<FloatingWindow>(window)?;
            let may_close = state.is_reopenable || place.presence != Presence::Closed;
            (state.place.overhang, state.place.form) = (place.overhang, place.form);
            // It may also have an empty rectangle for a window that has never floated.
            let rect = place.rect.filter(|rect| !rect.is_empty() || is_open && !is_docked);
            state.place.rect = rect.or(state.place.rect);
            let presence = if may_close { place.presence } else { Presence::Open };
            cx.as_node(window, |cx| set_presence(cx, window, presence))?;
            raise(cx, window)?;
        }
        for (index, space) in spaces(cx).to_vec().into_iter().enumerate() {
            let is_here = |&window: &NodeId| home_of(cx, window).ok() == cx.canvas_of(space).ok();
            let saved = self.docks.get(index).map(|it| tree_from(cx, it, |tab| matched[tab].filter(is_here)));
            let Ok(DockSpace { tree, .. }) = cx.get_mut_quietly::<DockSpace>(space) else { continue };
            let old = std::mem::replace(tree, saved.unwrap_or_default());
            tree.carry_over(old, |window| !known.contains(&window));
        }
        note_change(cx);
        Ok(())
    }
}
