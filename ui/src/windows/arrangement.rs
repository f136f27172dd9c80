//! Where all of a stage's windows are, as a value.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use viewfinder_core::{Context, Error, NodeId, Result};

use super::dock_space::DockSpace;
use super::dock_tree::DockTree;
use super::window::{FloatingWindow, Place, Presence};
use super::workspace::{MOST_WINDOWS, spaces, windows};

const VERSION: u32 = 1;
/// No coordinate of a valid arrangement is larger.
const FARTHEST: f32 = 1e7;

/// The places, states and stacking of a stage's windows, and how they are docked. Save it with any serde format.
///
/// It knows windows by their [keys](FloatingWindow::key). See [`Windows::arrangement`](crate::Windows::arrangement).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    version: u32,
    /// From the back to the front.
    #[serde(default)]
    pub(super) windows: Vec<(String, Place)>,
    /// For each dock space, with indices into `windows`.
    #[serde(default)]
    pub(super) docks: Vec<DockTree<usize>>,
}

/// Sent to a stage when its [`Arrangement`] may have changed, which during a drag is at every move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArrangementChanged;

impl Arrangement {
    pub(super) fn of(cx: &Context) -> Self {
        let all: Vec<_> = windows(cx)
            .iter()
            .filter_map(|&node| Some((node, cx.get::<FloatingWindow>(node).ok()?)))
            .collect();
        let index_of = |node: NodeId| all.iter().position(|window| window.0 == node);
        let trees = spaces(cx).iter().filter_map(|&space| cx.get::<DockSpace>(space).ok());
        Self {
            version: VERSION,
            docks: trees.map(|space| space.tree.renamed(index_of)).collect(),
            windows: all.iter().map(|(_, window)| (window.saved_as().to_owned(), window.place)).collect(),
        }
    }

    pub(super) fn check(&self) -> Result {
        let refuse = |why| Err(Error::Invalid { what: "an arrangement of windows", why });
        if self.version != VERSION {
            return refuse("is of a version that this one cannot read");
        }
        if self.windows.len() > MOST_WINDOWS
            || self.docks.iter().map(|tree| tree.0.len()).sum::<usize>() > 4 * MOST_WINDOWS
        {
            return Err(Error::Limit {
                what: "the number of windows in an arrangement",
                limit: MOST_WINDOWS,
            });
        }
        let is_near = |point: glam::Vec2| point.is_finite() && point.abs().max_element() <= FARTHEST;
        let is_valid = |place: &Place| {
            is_near(place.overhang) && place.rect.is_none_or(|rect| is_near(rect.min) && is_near(rect.max))
        };
        if !self.windows.iter().all(|window| is_valid(&window.1)) {
            return refuse("must have places that are finite, and within ten million");
        }
        let mut docked = BTreeSet::new();
        let is_open =
            |tab: usize| self.windows.get(tab).is_some_and(|window| window.1.presence == Presence::Open);
        let mut tabs = self.docks.iter().flat_map(DockTree::panes).flat_map(|pane| pane.1);
        if !self.docks.iter().all(DockTree::is_well_formed)
            || !tabs.all(|&tab| is_open(tab) && docked.insert(tab))
        {
            return refuse("must have whole splits, whose tabs are its open windows, each once");
        }
        Ok(())
    }
}
