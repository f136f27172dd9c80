//! The part of a canvas in which windows dock.

use viewfinder_core::{NodeId, Rect};

use super::dock_tree::DockTree;

/// Lets the windows on its canvas dock in its box, in splits and tabs. By itself it fills its canvas, and in a row
/// or column it takes the room that is left.
///
/// Its box is also their desk: what they are maximised to, and kept within reach in. Where none is docked, what lies
/// beneath shows and takes the pointer. A window docks when its title bar is dropped on an edge, on a strip of tabs, or on
/// one of the guides that show meanwhile; Alt keeps it floating.
///
/// When its size changes, the middle pane takes the difference and the panes around it keep their sizes. A divider
/// changes only the panes that touch it.
#[derive(Clone, Debug, Default)]
pub struct DockSpace {
    pub(super) tree: DockTree,
    /// Its box when it was last arranged.
    pub(super) desk: Rect,
    pub(super) dividers: Vec<NodeId>,
    pub(super) cards: Vec<NodeId>,
}

impl DockSpace {
    /// A space in which nothing is docked yet.
    pub fn new() -> Self {
        Self::default()
    }
}
