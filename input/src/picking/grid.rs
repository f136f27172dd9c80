//! The index of a canvas's resting nodes: grids of several cell sizes, whose cells list nodes in stacking order.
//!
//! A node goes into a level whose cells are at least as large as it, so it touches at most four cells. A pick reads
//! one cell a level from the top down, and stops at the first hit.

use std::cmp::Ordering;

use glam::{IVec2, Vec2};
use viewfinder_core::Rect;
use viewfinder_core::extend::Slot;
use viewfinder_core::internal::nodes::prefetch;

use super::cells::Cells;
use super::packed_bounds::{Entry, LAST_STEP, Matches, Probe, STEP_BITS, padded, to_steps};
use super::size_class::Level;

/// Up to this many entries, a cell is changed one entry at a time; a larger one takes its changes in one batch.
const SMALL_CELL: usize = 48;
/// A cell with fewer entries than this also takes nodes of the next smaller level, which spares picks a level.
const ROOMY_CELL: usize = 24;

/// A node's bounds in the steps of its level.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub level: Level,
    min: IVec2,
    max: IVec2,
}

impl Footprint {
    #[inline]
    pub fn new(bounds: Rect, level: Level) -> Self {
        let bounds = if level == Level::LAST { Rect::ZERO } else { padded(bounds) };
        let scale = level.steps_per_unit();
        Self { level, min: to_steps(bounds.min, scale), max: to_steps(bounds.max, scale) }
    }

    #[inline]
    fn cells(self) -> impl Iterator<Item = IVec2> {
        let (first, last) = (self.min >> STEP_BITS, self.max >> STEP_BITS);
        let (wide, tall) = (i32::from(last.x > first.x), i32::from(last.y > first.y));
        (0..1 << (wide + tall)).map(move |index| first + IVec2::new(index & wide, index >> wide))
    }

    #[inline]
    fn entry(self, cell: IVec2, slot: Slot) -> Entry {
        let within = |steps: IVec2| (steps - (cell << STEP_BITS)).clamp(IVec2::ZERO, IVec2::splat(LAST_STEP));
        Entry::new(within(self.min), within(self.max), slot)
    }
}

#[derive(Clone)]
struct GridLevel {
    level: Level,
    steps_per_unit: f32,
    /// Each cell's entries, from the bottom up.
    cells: Cells<Entry>,
}

impl GridLevel {
    #[inline(always)]
    fn locate(&self, point: Vec2) -> (IVec2, Probe) {
        let steps = to_steps(point, self.steps_per_unit);
        (steps >> STEP_BITS, Probe::new(steps & LAST_STEP))
    }

    #[inline(always)]
    fn top(&self, point: Vec2) -> Option<Slot> {
        let (cell, probe) = self.locate(point);
        let (all, range) = self.cells.list_among_all(cell);
        prefetch(all, range.start);
        probe.last_in(all, range.start, range.end).map(|at| all[at].slot())
    }
}

/// A batch of changes is: any `remove`s, then `sweep`, then any `insert`s, then `merge`.
#[derive(Clone, Default)]
pub(super) struct Grid {
    grid_levels: Vec<GridLevel>,
    /// Large cells that hold entries to be removed.
    to_sweep: Vec<(Level, [i32; 2])>,
    /// Entries that wait for `merge`.
    to_merge: Vec<(Level, [i32; 2], Entry)>,
}

impl Grid {
    #[inline]
    fn cells_of(grid_levels: &mut Vec<GridLevel>, level: Level) -> &mut Cells<Entry> {
        let at = grid_levels.iter().position(|grid_level| grid_level.level == level).unwrap_or_else(|| {
            grid_levels.push(GridLevel {
                level,
                steps_per_unit: level.steps_per_unit(),
                cells: Cells::new(),
            });
            grid_levels.len() - 1
        });
        &mut grid_levels[at].cells
    }

    /// Chooses where new bounds go.
    pub fn footprint(&self, bounds: Rect) -> Footprint {
        let level = Level::of(bounds);
        let next = Level(level.0 + 1);
        let is_roomy = |grid_level: &GridLevel| {
            grid_level.cells.list(grid_level.locate(bounds.min).0).len() < ROOMY_CELL
        };
        let goes_up = next < Level::LAST
            && self.grid_levels.iter().find(|grid_level| grid_level.level == next).is_some_and(is_roomy);
        Footprint::new(bounds, if goes_up { next } else { level })
    }

    pub fn remove(&mut self, slot: Slot, footprint: Footprint) {
        let cells = Self::cells_of(&mut self.grid_levels, footprint.level);
        for cell in footprint.cells() {
            if cells.list(cell).len() > SMALL_CELL {
                self.to_sweep.push((footprint.level, cell.into()));
            } else {
                cells.retain(cell, |entry| entry.slot() != slot);
            }
        }
    }

    pub fn sweep(&mut self, is_removed: impl Fn(Slot) -> bool) {
        self.to_sweep.sort_unstable();
        self.to_sweep.dedup();
        for (level, cell) in self.to_sweep.drain(..) {
            Self::cells_of(&mut self.grid_levels, level)
                .retain(cell.into(), |entry| !is_removed(entry.slot()));
        }
    }

    pub fn insert(&mut self, slot: Slot, footprint: Footprint, compare: impl Fn(Slot, Slot) -> Ordering) {
        let cells = Self::cells_of(&mut self.grid_levels, footprint.level);
        for cell in footprint.cells() {
            let entry = footprint.entry(cell, slot);
            if !try_insert(cells, cell, entry, &compare) {
                self.to_merge.push((footprint.level, cell.into(), entry));
            }
        }
    }

    pub fn merge(&mut self, compare: impl Fn(Slot, Slot) -> Ordering) {
        self.to_merge.sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| compare(a.2.slot(), b.2.slot()))
        });
        for batch in self.to_merge.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let entries =
                Self::cells_of(&mut self.grid_levels, batch[0].0).grow(batch[0].1.into(), batch.len());
            // From the top down, each run of old entries moves once, straight to its final place.
            let mut unplaced = entries.len() - batch.len();
            for (index, &(_, _, entry)) in batch.iter().enumerate().rev() {
                let at =
                    entries[..unplaced].partition_point(|other| compare(other.slot(), entry.slot()).is_lt());
                entries.copy_within(at..unplaced, at + index + 1);
                entries[at + index] = entry;
                unplaced = at;
            }
        }
        self.to_merge.clear();
        self.grid_levels.retain(|grid_level| !grid_level.cells.is_empty());
        self.grid_levels.iter_mut().for_each(|grid_level| grid_level.cells.tidy());
    }

    /// The topmost node whose bounds may hold a point.
    #[inline(always)]
    pub fn top(&self, point: Vec2, compare: impl Fn(Slot, Slot) -> Ordering) -> Option<Slot> {
        let mut top = None;
        for grid_level in &self.grid_levels {
            if let Some(slot) = grid_level.top(point)
                && top.is_none_or(|top| compare(slot, top).is_gt())
            {
                top = Some(slot);
            }
        }
        top
    }

    /// For each level, the nodes whose bounds may hold a point, from the top down.
    pub fn at(&self, point: Vec2) -> impl Iterator<Item = Matches<'_>> {
        self.grid_levels.iter().map(move |grid_level| {
            let (cell, probe) = grid_level.locate(point);
            probe.matches(grid_level.cells.list(cell))
        })
    }

    /// Every node, up to four times, in no order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.grid_levels
            .iter()
            .flat_map(|grid_level| grid_level.cells.lists())
            .flatten()
            .map(|entry| entry.slot())
    }

    /// Adds the nodes in and about the cells that a rectangle touches, up to four times, in no order.
    pub fn near(&self, rect: Rect, found: &mut Vec<Slot>) {
        for grid_level in &self.grid_levels {
            let farthest = Vec2::splat(grid_level.level.cell_size() * (1 << 22) as f32);
            let cell = |point: Vec2| grid_level.locate(point.clamp(-farthest, farthest)).0;
            grid_level.cells.visit_range(cell(rect.min), cell(rect.max), |list| {
                found.extend(list.iter().map(|entry| entry.slot()));
            });
        }
    }
}

/// Puts an entry in its place, unless that would move much of a large cell.
fn try_insert(
    cells: &mut Cells<Entry>,
    cell: IVec2,
    entry: Entry,
    compare: &impl Fn(Slot, Slot) -> Ordering,
) -> bool {
    let (entries, is_below) = (cells.list(cell), |other: &Entry| compare(other.slot(), entry.slot()).is_lt());
    let at = match entries.last() {
        Some(top) if !is_below(top) && entries.len() > SMALL_CELL => return false,
        Some(top) if !is_below(top) => entries.partition_point(is_below),
        _ => entries.len(),
    };
    let entries = cells.grow(cell, 1);
    entries.copy_within(at..entries.len() - 1, at + 1);
    entries[at] = entry;
    true
}
