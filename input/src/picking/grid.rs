//! A canvas's spatial index: hash grids of several cell sizes, whose cells list their nodes in stacking order.
//!
//! A node goes into the level whose cells are at least as large as it, so it touches at most four cells, and huge and
//! tiny nodes never crowd each other. A pick reads one cell a level from the top down, and stops at the first hit.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use viewfinder_core::Rect;
use viewfinder_core::internal::Slot;

/// The cells of level 0 are this wide, and each level's are four times those of the one before.
const SMALLEST_CELL: f32 = 4.0;
/// The last level is a single cell, for nodes too large or too far out for the others.
const LAST_LEVEL: u8 = 15;
/// Bounds are kept in 256ths of a cell.
const STEP_BITS: u32 = 8;
/// Up to this many entries, a cell is changed one entry at a time; a larger one takes its changes in one batch.
const SMALL_CELL: usize = 48;

/// How a node is tested, so that the commonest test needs no look at its components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its collider is its whole box, and it is no camera.
    Box,
    Other,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Its bounds within the cell, rounded outward: left, top, right, bottom.
    bounds: [u8; 4],
    /// Its slot, above one bit for its kind.
    packed: u32,
}

impl Entry {
    #[inline]
    fn slot(self) -> Slot {
        Slot(self.packed >> 1)
    }

    #[inline]
    fn kind(self) -> Kind {
        if self.packed & 1 == 0 { Kind::Box } else { Kind::Other }
    }

    #[inline]
    fn covers(self, [x, y]: [u8; 2]) -> bool {
        let [left, top, right, bottom] = self.bounds;
        (x >= left) & (y >= top) & (x <= right) & (y <= bottom)
    }
}

/// The cells that a node is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(2))]
pub(super) struct Footprint {
    first: [i32; 2],
    level: u8,
    /// Bit 0: it reaches into the next column. Bit 1: into the next row.
    spans: u8,
}

impl Footprint {
    fn cells(self) -> impl Iterator<Item = IVec2> {
        let offsets = (0..4_u8).filter(move |corner| corner & !self.spans == 0);
        offsets.map(move |corner| {
            IVec2::from(self.first) + IVec2::new(i32::from(corner & 1), i32::from(corner >> 1))
        })
    }
}

/// A node's bounds in the steps of its level.
#[derive(Clone, Copy)]
pub(super) struct Quantised {
    level: u8,
    min: IVec2,
    max: IVec2,
}

fn steps_per_unit(level: u8) -> f32 {
    if level == LAST_LEVEL {
        0.0
    } else {
        (1 << STEP_BITS) as f32 / SMALLEST_CELL / (1_u32 << (2 * level)) as f32
    }
}

/// The scale is a power of two, so this is exact and keeps the order of points.
#[inline]
fn to_steps(point: Vec2, steps_per_unit: f32) -> IVec2 {
    let floor = |value: f32| {
        let whole = value as i32;
        whole.saturating_sub(i32::from(value < whole as f32))
    };
    IVec2::new(floor(point.x * steps_per_unit), floor(point.y * steps_per_unit))
}

impl Quantised {
    pub fn new(bounds: Rect) -> Self {
        let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
        // The exact test runs through the inverse transform, which rounds differently.
        let bounds = bounds.grown(reach * 2e-6);
        let needed = bounds.size().max_element().max(reach / (1 << 21) as f32) * 1.001;
        let fits = |level: &u8| bounds.is_finite() && needed <= SMALLEST_CELL * (1_u32 << (2 * level)) as f32;
        match (0..LAST_LEVEL).find(fits) {
            Some(level) => {
                let scale = steps_per_unit(level);
                Self { level, min: to_steps(bounds.min, scale), max: to_steps(bounds.max, scale) }
            }
            None => Self { level: LAST_LEVEL, min: IVec2::ZERO, max: IVec2::ZERO },
        }
    }

    pub fn footprint(self) -> Footprint {
        let (first, last) = (self.min >> STEP_BITS, self.max >> STEP_BITS);
        let spans = u8::from(last.x > first.x) | u8::from(last.y > first.y) << 1;
        Footprint { first: first.to_array(), level: self.level, spans }
    }

    fn entry(self, cell: IVec2, slot: Slot, kind: Kind) -> Entry {
        let within = |steps: IVec2| (steps - (cell << STEP_BITS)).clamp(IVec2::ZERO, IVec2::splat(255));
        let (min, max) = (within(self.min), within(self.max));
        Entry {
            bounds: [min.x, min.y, max.x, max.y].map(|n| n as u8),
            packed: slot.0 << 1 | u32::from(kind == Kind::Other),
        }
    }
}

#[inline]
fn key(cell: IVec2) -> u64 {
    u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)
}

struct Level {
    number: u8,
    steps_per_unit: f32,
    /// Each cell's entries, from the bottom up.
    cells: FxHashMap<u64, Vec<Entry>>,
}

#[derive(Default)]
pub(super) struct Grid {
    levels: Vec<Level>,
    /// Large cells that hold entries to be removed.
    to_sweep: Vec<(u8, u64)>,
    /// Entries for large cells.
    to_merge: Vec<(u8, u64, Entry)>,
    /// The storage of emptied cells, so that nodes moving between cells allocate nothing.
    spare: Vec<Vec<Entry>>,
}

impl Grid {
    fn cells_of(levels: &mut Vec<Level>, number: u8) -> &mut FxHashMap<u64, Vec<Entry>> {
        let at = levels.iter().position(|level| level.number == number).unwrap_or_else(|| {
            levels.push(Level {
                number,
                steps_per_unit: steps_per_unit(number),
                cells: FxHashMap::default(),
            });
            levels.len() - 1
        });
        &mut levels[at].cells
    }

    fn release_if_empty(&mut self, level: u8, key: u64) {
        let cells = Self::cells_of(&mut self.levels, level);
        if cells.get(&key).is_some_and(Vec::is_empty) {
            let storage = cells.remove(&key).filter(|storage| storage.capacity() <= 2 * SMALL_CELL);
            self.spare.extend(storage.filter(|_| self.spare.len() < 4096));
        }
    }

    /// Updates a node that stays in the same cells at the same place in the order. Returns false if it is in a large
    /// cell, where finding it would cost more than a batch.
    pub fn update_in_place(&mut self, slot: Slot, bounds: Quantised, kind: Kind) -> bool {
        let cells = Self::cells_of(&mut self.levels, bounds.level);
        bounds.footprint().cells().all(|cell| {
            let entries = cells.get_mut(&key(cell)).filter(|entries| entries.len() <= SMALL_CELL);
            let entry = entries.and_then(|entries| entries.iter_mut().find(|entry| entry.slot() == slot));
            entry.map(|entry| *entry = bounds.entry(cell, slot, kind)).is_some()
        })
    }

    /// All of a batch's removals come before [`sweep`](Self::sweep), and that before its insertions.
    pub fn remove(&mut self, slot: Slot, footprint: Footprint) {
        for key in footprint.cells().map(key) {
            let Some(entries) = Self::cells_of(&mut self.levels, footprint.level).get_mut(&key) else {
                continue;
            };
            if entries.len() > SMALL_CELL {
                self.to_sweep.push((footprint.level, key));
                continue;
            }
            entries.retain(|entry| entry.slot() != slot);
            if entries.is_empty() {
                self.release_if_empty(footprint.level, key);
            }
        }
    }

    pub fn sweep(&mut self, is_removed: impl Fn(Slot) -> bool) {
        self.to_sweep.sort_unstable();
        self.to_sweep.dedup();
        while let Some((level, key)) = self.to_sweep.pop() {
            if let Some(entries) = Self::cells_of(&mut self.levels, level).get_mut(&key) {
                entries.retain(|entry| !is_removed(entry.slot()));
            }
            self.release_if_empty(level, key);
        }
    }

    /// All of a batch's insertions come before [`merge`](Self::merge).
    pub fn insert(
        &mut self,
        slot: Slot,
        bounds: Quantised,
        kind: Kind,
        compare: impl Fn(Slot, Slot) -> Ordering,
    ) {
        let cells = Self::cells_of(&mut self.levels, bounds.level);
        for cell in bounds.footprint().cells() {
            let entry = bounds.entry(cell, slot, kind);
            let entries = cells.entry(key(cell)).or_insert_with(|| self.spare.pop().unwrap_or_default());
            let is_below = |other: &Entry| compare(other.slot(), slot).is_lt();
            if entries.len() == entries.capacity() {
                entries.reserve_exact(entries.len() / 4 + 4);
            }
            if entries.last().is_none_or(is_below) {
                entries.push(entry);
            } else if entries.len() <= SMALL_CELL {
                entries.insert(entries.partition_point(is_below), entry);
            } else {
                self.to_merge.push((bounds.level, key(cell), entry));
            }
        }
    }

    pub fn merge(&mut self, compare: impl Fn(Slot, Slot) -> Ordering) {
        self.to_merge.sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| compare(a.2.slot(), b.2.slot()))
        });
        for batch in self.to_merge.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let entries = Self::cells_of(&mut self.levels, batch[0].0).entry(batch[0].1).or_default();
            // From the top down, each run of old entries moves once, straight to its final place.
            let mut unplaced = entries.len();
            entries.extend(batch.iter().map(|item| item.2));
            for (index, &(_, _, entry)) in batch.iter().enumerate().rev() {
                let at =
                    entries[..unplaced].partition_point(|other| compare(other.slot(), entry.slot()).is_lt());
                entries.copy_within(at..unplaced, at + index + 1);
                entries[at + index] = entry;
                unplaced = at;
            }
        }
        self.to_merge.clear();
        self.levels.retain(|level| !level.cells.is_empty());
    }

    /// Visits the nodes whose bounds may hold the point, from the top down.
    #[inline]
    pub fn visit_point<B>(
        &self,
        point: Vec2,
        compare: impl Fn(Slot, Slot) -> Ordering,
        mut visit: impl FnMut(Slot, Kind) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        /// Drops the entries above the topmost one that covers the point.
        #[inline]
        fn trim(entries: &[Entry], within: [u8; 2]) -> &[Entry] {
            &entries[..entries.iter().rposition(|entry| entry.covers(within)).map_or(0, |at| at + 1)]
        }
        let mut lists = SmallVec::<[(&[Entry], [u8; 2]); LAST_LEVEL as usize + 1]>::new();
        for level in &self.levels {
            let steps = to_steps(point, level.steps_per_unit);
            let within = [steps.x as u8, steps.y as u8];
            let entries =
                level.cells.get(&key(steps >> STEP_BITS)).map_or(&[][..], |entries| trim(entries, within));
            if !entries.is_empty() {
                lists.push((entries, within));
            }
        }
        let top = |entries: &[Entry]| entries[entries.len() - 1];
        while !lists.is_empty() {
            let higher = |a: usize, b: usize| {
                if compare(top(lists[a].0).slot(), top(lists[b].0).slot()).is_gt() { a } else { b }
            };
            let best = (1..lists.len()).fold(0, higher);
            let (entries, within) = lists[best];
            visit(top(entries).slot(), top(entries).kind())?;
            lists[best].0 = trim(&entries[..entries.len() - 1], within);
            if lists[best].0.is_empty() {
                lists.swap_remove(best);
            }
        }
        ControlFlow::Continue(())
    }

    /// The nodes in the cells that a rectangle touches, each once, in no order.
    pub fn near(&self, rect: Rect) -> Vec<Slot> {
        let mut found = Vec::new();
        for level in &self.levels {
            let cell = |point: Vec2| to_steps(point, level.steps_per_unit) >> STEP_BITS;
            let (first, last) = (cell(rect.min), cell(rect.max));
            let mut add = |entries: &Vec<Entry>| found.extend(entries.iter().map(|entry| entry.slot()));
            if i64::from(last.x - first.x + 1) * i64::from(last.y - first.y + 1) <= level.cells.len() as i64 {
                let cells =
                    (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
                cells.filter_map(|cell| level.cells.get(&key(cell))).for_each(add);
            } else {
                for (&key, entries) in &level.cells {
                    let cell = IVec2::new((key >> 32) as i32, key as i32);
                    if cell.cmpge(first).all() && cell.cmple(last).all() {
                        add(entries);
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
