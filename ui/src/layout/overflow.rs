//! Containers whose children may need more room than there is, and are shifted to show a part.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Result};

/// Shifts the children in a container's flow. Only layout knows how far they reach, so it is layout that clamps.
#[derive(Clone)]
pub(crate) struct Overflow {
    pub offset: Vec2,
    pub axes: [bool; 2],
    /// A descendant to bring into view.
    pub reveal: Option<NodeId>,
    /// Told the offset that was applied, and the greatest there can be.
    pub applied: fn(&mut Context, NodeId, Vec2, Vec2) -> Result,
}

impl Component for Overflow {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}
