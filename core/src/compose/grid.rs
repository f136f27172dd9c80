//! Finds what is drawn in a rectangle of a canvas.
//!
//! Each level has cells four times as wide as the one before. A node lies in the cell of its top left corner, on
//! the first level whose cells are as large as it is. Cells are hashed into buckets, and each bucket is a list that
//! runs through the nodes' own entries, so the grid costs a few bytes a node, and most moves do not touch it.

use glam::{IVec2, Vec2};
use wide::f32x4;

use crate::Rect;
use crate::world::ids::Slot;

const SMALLEST_CELL: f32 = 64.0;
/// The last level is a single cell, for whatever is larger than the others.
const LEVELS: usize = 16;

/// A node's bounds and its links. They are indexed by slot, and shared by the grids of all canvases.
#[derive(Clone, Copy)]
pub(super) struct GridEntry {
    /// Empty unless the node is in a grid.
    pub bounds: Rect,
    previous: Slot,
    next: Slot,
}

impl GridEntry {
    pub const NONE: Self = Self { bounds: Rect::ZERO, previous: Slot::NONE, next: Slot::NONE };
}

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    level: usize,
    at: IVec2,
}

#[inline]
fn cell_size(level: usize) -> f32 {
    SMALLEST_CELL * (1_u32 << (2 * level)) as f32
}

impl Cell {
    #[inline]
    fn at(level: usize, point: Vec2) -> Self {
        // Truncating makes the cells at the axes twice as wide, which does no harm, and is faster than flooring.
        let at = if level == LEVELS - 1 { IVec2::ZERO } else { (point / cell_size(level)).as_ivec2() };
        Self { level, at }
    }

    /// Whether both are small, and lie in one cell of the first level, as after most moves. Where it says no they may too.
    #[inline]
    fn is_plainly_shared(a: Rect, b: Rect) -> bool {
        let corners = f32x4::from_array([a.min.x, a.min.y, b.min.x, b.min.y]);
        let sizes = f32x4::from_array([a.max.x, a.max.y, b.max.x, b.max.y]) - corners;
        // A box that is too far out for these casts has no size under a cell's.
        let [x, y, other_x, other_y] = (corners * SMALLEST_CELL.recip()).fast_trunc_int().to_array();
        (sizes.simd_gt(f32x4::ZERO) & sizes.simd_lt(f32x4::splat(SMALLEST_CELL))).all()
            & (x == other_x)
            & (y == other_y)
    }

    #[inline(always)]
    fn unless_empty(bounds: Rect) -> Option<Self> {
        if bounds.is_empty() { None } else { Some(Self::of(bounds)) }
    }

    #[inline]
    fn of(bounds: Rect) -> Self {
        let cells = (bounds.size().max_element() / SMALLEST_CELL) as u32;
        let level = (u32::BITS - cells.leading_zeros()).div_ceil(2) as usize;
        Self::at(level.min(LEVELS - 1), bounds.min)
    }
}

#[derive(Default)]
pub(super) struct Grid {
    /// A power of two of them, or none.
    buckets: Vec<Slot>,
    on_level: [u32; LEVELS],
    len: usize,
}

impl Grid {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn bucket(&self, Cell { level, at }: Cell) -> usize {
        let key = (u64::from(at.x as u32) << 32 | u64::from(at.y as u32)) ^ ((level as u64) << 27);
        let mixed = (key ^ (key >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed >> 36) as usize & (self.buckets.len() - 1)
    }

    /// Adds, moves or, with empty bounds, removes a node.
    #[inline(always)]
    pub fn place(&mut self, grid_entries: &mut [GridEntry], slot: Slot, bounds: Rect) {
        let old = std::mem::replace(&mut grid_entries[slot.index()].bounds, bounds);
        if !Cell::is_plainly_shared(old, bounds) {
            self.relink(grid_entries, slot, old, bounds);
        }
    }

    #[inline(never)]
    fn relink(&mut self, grid_entries: &mut [GridEntry], slot: Slot, old: Rect, new: Rect) {
        let (old, new) = (Cell::unless_empty(old), Cell::unless_empty(new));
        if old == new {
            return;
        }
        if let Some(cell) = old {
            self.unlink(grid_entries, slot, cell);
        }
        if let Some(cell) = new {
            if self.len >= 2 * self.buckets.len() {
                self.rehash(grid_entries);
            }
            self.link(grid_entries, slot, cell);
        }
    }

    fn link(&mut self, grid_entries: &mut [GridEntry], slot: Slot, cell: Cell) {
        let bucket = self.bucket(cell);
        let next = std::mem::replace(&mut self.buckets[bucket], slot);
        (grid_entries[slot.index()].previous, grid_entries[slot.index()].next) = (Slot::NONE, next);
        if let Some(next) = next.some() {
            grid_entries[next.index()].previous = slot;
        }
        self.on_level[cell.level] += 1;
        self.len += 1;
    }

    fn unlink(&mut self, grid_entries: &mut [GridEntry], slot: Slot, cell: Cell) {
        let (GridEntry { previous, next, .. }, bucket) = (grid_entries[slot.index()], self.bucket(cell));
        match previous.some() {
            Some(previous) => grid_entries[previous.index()].next = next,
            None => self.buckets[bucket] = next,
        }
        if let Some(next) = next.some() {
            grid_entries[next.index()].previous = previous;
        }
        self.on_level[cell.level] -= 1;
        self.len -= 1;
    }

    /// Fits the number of buckets to the number of nodes.
    pub fn rehash(&mut self, grid_entries: &mut [GridEntry]) {
        let buckets = vec![Slot::NONE; self.len.max(4).next_power_of_two()];
        for mut next in std::mem::replace(self, Self { buckets, ..Self::default() }).buckets {
            while let Some(slot) = next.some() {
                next = grid_entries[slot.index()].next;
                self.link(grid_entries, slot, Cell::of(grid_entries[slot.index()].bounds));
            }
        }
    }

    /// Adds the nodes that reach into `rect` to `found`, in no order. Gives up, and returns `false`, once it would
    /// have to look at more than `budget` cells and nodes.
    pub fn find(
        &self,
        grid_entries: &[GridEntry],
        rect: Rect,
        mut budget: usize,
        found: &mut Vec<Slot>,
    ) -> bool {
        for level in (0..LEVELS).filter(|&level| self.on_level[level] > 0) {
            let (first, last) =
                (Cell::at(level, rect.min - cell_size(level)).at, Cell::at(level, rect.max).at);
            let span = last.as_dvec2() - first.as_dvec2() + 1.0;
            let Some(left) = budget.checked_sub((span.x * span.y) as usize) else { return false };
            budget = left;
            for at in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
                let cell = Cell { level, at };
                let mut next = self.buckets[self.bucket(cell)];
                while let Some(slot) = next.some() {
                    let Some(left) = budget.checked_sub(1) else { return false };
                    let entry = &grid_entries[slot.index()];
                    if entry.bounds.intersects(rect) && Cell::of(entry.bounds) == cell {
                        found.push(slot);
                    }
                    (next, budget) = (entry.next, left);
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn huge_and_tiny_boxes_that_come_move_and_go_are_found_as_by_a_scan() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(5);
        let (mut grid, mut grid_entries) = (Grid::default(), vec![GridEntry::NONE; 300]);
        for _ in 0..3000 {
            let slot = Slot(random.random_range(0..300));
            let size = [0.0, 0.01, 63.9, 64.0, 100.0, 700.0, 1e30][random.random_range(0..7)];
            let [x, y, left, top] = [0; 4].map(|_| random.random_range(-500.0..500.0_f32).round());
            grid.place(&mut grid_entries, slot, Rect::new(x, y, size, size));

            let (rect, mut found) = (Rect::new(left, top, 90.0, 40.0), Vec::new());
            assert!(grid.find(&grid_entries, rect, usize::MAX, &mut found));
            found.sort();
            let scanned =
                (0..300).map(Slot).filter(|slot| grid_entries[slot.index()].bounds.intersects(rect));
            assert_eq!(found, scanned.collect::<Vec<_>>());
        }
    }
}
