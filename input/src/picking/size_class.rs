//! The size classes by which nodes are kept apart, so that huge and tiny ones never crowd each other.

use viewfinder_core::Rect;

use super::packed_bounds::{STEP_BITS, padded, reach};

/// The cells of level 0 are this wide, and each level's are four times those of the one before.
const SMALLEST_CELL: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Level(pub u8);

impl Level {
    /// A single cell, for nodes too large or too far out for the others.
    pub const LAST: Self = Self(15);
    pub const COUNT: usize = Self::LAST.0 as usize + 1;

    /// The lowest level whose cells are large enough, and not too many to number that far out.
    pub fn of(bounds: Rect) -> Self {
        let needed = padded(bounds).size().max_element().max(reach(bounds) / (1 << 21) as f32) * 1.001;
        let fits = |level: &Self| bounds.is_finite() && needed <= level.cell_size();
        (0..Self::LAST.0).map(Self).find(fits).unwrap_or(Self::LAST)
    }

    #[inline]
    pub fn cell_size(self) -> f32 {
        SMALLEST_CELL * (1_u32 << (2 * self.0)) as f32
    }

    #[inline]
    pub fn steps_per_unit(self) -> f32 {
        if self == Self::LAST { 0.0 } else { (1 << STEP_BITS) as f32 / self.cell_size() }
    }
}
