//! What the index keeps for each node: enough that picking a plain box, or ordering two nodes, need not touch them.

use std::cmp::Ordering;

use viewfinder_core::internal::{Placement, Slot, compare_stacking, stacking_key};
use viewfinder_core::{Context, Rect, Vec2};

/// Half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Home {
    pub extent: Extent,
    pub rank: Rank,
    pub generation: u32,
    /// One more than the number of its canvas's grid, or 0 if it is not in the index.
    pub grid: u16,
    pub level: u8,
    pub form: Form,
}

/// A node's bounds on its canvas. For a plain node these are its own numbers, so that a test against them rounds
/// exactly as one in its own space does.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Extent {
    #[inline]
    pub fn bounds(self) -> Rect {
        Rect { min: self.corner, max: self.corner + self.size }
    }
}

/// How a point is tested against a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// Its collider is its whole box, which is only moved, not clipped, and on the default mask: its extent decides.
    Plain,
    /// The same holds for an interactive camera that has no collider.
    PlainCamera,
    /// Its collider is its whole box, and it is no camera.
    Box,
    #[default]
    Other,
}

/// The leading bits of a node's stacking key; 0 if it is in a group or those do not fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64);

impl Rank {
    pub fn of(cx: &Context, placed: &Placement) -> Self {
        let (layer, order, sequence) = stacking_key(cx, Slot::of(placed.node));
        match (placed.group, i8::try_from(layer), i16::try_from(order)) {
            (None, Ok(layer), Ok(order)) => Self(
                u64::from(layer as u8 ^ 0x80) << 56 | u64::from(order as u16 ^ 0x8000) << 40 | sequence >> 24,
            ),
            _ => Self(0),
        }
    }
}

/// The stacking order of two indexed nodes. Where their ranks do not tell, the world does.
#[inline]
pub(super) fn compare(cx: &Context, homes: &[Home], a: Slot, b: Slot) -> Ordering {
    let (first, second) = (homes[a.index()].rank, homes[b.index()].rank);
    if first != second && first.min(second) != Rank(0) {
        first.cmp(&second)
    } else {
        compare_stacking(cx, a, b)
    }
}
