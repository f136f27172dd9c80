//! A canvas's spatial index: grids of several cell sizes, whose cells list their nodes in stacking order.
//!
//! A node goes into a level whose cells are at least as large as it, so it touches at most four cells, and huge and
//! tiny nodes never crowd each other. A pick reads one cell a level from the top down, and stops at the first hit.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use glam::{IVec2, Vec2};
use smallvec::SmallVec;
use viewfinder_core::Rect;
use viewfinder_core::internal::Slot;

use super::cells::Cells;

/// The cells of level 0 are this wide, and each level's are four times those of the one before.
const SMALLEST_CELL: f32 = 4.0;
/// The last level is a single cell, for nodes too large or too far out for the others.
const LAST_LEVEL: u8 = 15;
/// Bounds are kept in 128ths of a cell, which leaves a byte's top bit to catch a borrow.
const STEP_BITS: u32 = 7;
const LAST_STEP: i32 = (1 << STEP_BITS) - 1;
const TOP_BITS: u32 = 0x8080_8080;
/// Up to this many entries, a cell is changed one entry at a time; a larger one takes its changes in one batch.
const SMALL_CELL: usize = 48;
/// A cell with fewer entries than this also takes nodes of the next smaller level, which spares picks a level.
const ROOMY_CELL: usize = 24;
/// Up to this many nodes are scanned.
const FEW_NODES: usize = 12;

#[derive(Clone, Copy)]
struct Entry {
    /// Its distances from the cell's four sides, rounded down, a byte each.
    margins: u32,
    slot: Slot,
}

impl Default for Entry {
    fn default() -> Self {
        Self { margins: 0, slot: Slot::NONE }
    }
}

/// The margins of a box from `min` to `max`, in steps from the cell's corner.
#[inline]
fn margins(min: IVec2, max: IVec2) -> u32 {
    u32::from_le_bytes([min.x, min.y, LAST_STEP - max.x, LAST_STEP - max.y].map(|steps| steps as u8))
}

/// The entries up to the topmost one that may hold a point. `probe` is the point's margins with `TOP_BITS` set, so that
/// one subtraction compares all four sides.
#[inline]
fn trim(entries: &[Entry], probe: u32) -> &[Entry] {
    &entries[..entries
        .iter()
        .rposition(|entry| (probe - entry.margins) & TOP_BITS == TOP_BITS)
        .map_or(0, |at| at + 1)]
}

fn cell_size(level: u8) -> f32 {
    SMALLEST_CELL * (1_u32 << (2 * level)) as f32
}

fn steps_per_unit(level: u8) -> f32 {
    if level == LAST_LEVEL { 0.0 } else { (1 << STEP_BITS) as f32 / cell_size(level) }
}

/// The nearest step, for points within 2³¹ steps of the origin. Others give some step, which costs a pick only a
/// test that fails. Adding 1.5 × 2⁵² leaves the rounded value in the low bits, far sooner than a saturating cast.
#[inline]
fn to_steps(point: Vec2, steps_per_unit: f32) -> IVec2 {
    let round = |value: f32| (f64::from(value * steps_per_unit) + 6_755_399_441_055_744.0).to_bits() as i32;
    IVec2::new(round(point.x), round(point.y))
}

fn reach(bounds: Rect) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element()
}

/// The exact test of a turned node runs through the inverse transform, which rounds differently.
fn padded(bounds: Rect) -> Rect {
    bounds.grown(reach(bounds) * 2e-6)
}

/// The lowest level whose cells are large enough, and not too many to number that far out.
fn natural_level(bounds: Rect) -> u8 {
    let needed = padded(bounds).size().max_element().max(reach(bounds) / (1 << 21) as f32) * 1.001;
    (0..LAST_LEVEL).find(|&level| bounds.is_finite() && needed <= cell_size(level)).unwrap_or(LAST_LEVEL)
}

/// A node's bounds in the steps of its level.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub level: u8,
    min: IVec2,
    max: IVec2,
}

impl Footprint {
    #[inline]
    pub fn new(bounds: Rect, level: u8) -> Self {
        let bounds = if level == LAST_LEVEL { Rect::ZERO } else { padded(bounds) };
        let scale = steps_per_unit(level);
        Self { level, min: to_steps(bounds.min, scale), max: to_steps(bounds.max, scale) }
    }

    /// The footprint of new bounds on the same level, if they suit it.
    pub fn moved_to(self, bounds: Rect) -> Option<Self> {
        matches!(self.level.checked_sub(natural_level(bounds)), Some(0 | 1))
            .then(|| Self::new(bounds, self.level))
    }

    #[inline]
    fn cells(self) -> impl Iterator<Item = IVec2> {
        let (first, last) = (self.min >> STEP_BITS, self.max >> STEP_BITS);
        let (wide, tall) = (i32::from(last.x > first.x), i32::from(last.y > first.y));
        (0..1 << (wide + tall)).map(move |index| first + IVec2::new(index & wide, index >> wide))
    }

    #[inline]
    fn touches(self, cell: IVec2) -> bool {
        cell.cmpge(self.min >> STEP_BITS).all() & cell.cmple(self.max >> STEP_BITS).all()
    }

    #[inline]
    fn entry(self, cell: IVec2, slot: Slot) -> Entry {
        let within = |steps: IVec2| (steps - (cell << STEP_BITS)).clamp(IVec2::ZERO, IVec2::splat(LAST_STEP));
        Entry { margins: margins(within(self.min), within(self.max)), slot }
    }
}

struct Level {
    number: u8,
    steps_per_unit: f32,
    /// Each cell's entries, from the bottom up.
    cells: Cells<Entry>,
}

impl Level {
    /// The entries up to the topmost one that may hold a point, and the probe that finds the next.
    #[inline(always)]
    fn at(&self, point: Vec2) -> (&[Entry], u32) {
        let steps = to_steps(point, self.steps_per_unit);
        let probe = margins(steps & LAST_STEP, steps & LAST_STEP) | TOP_BITS;
        (trim(self.cells.list(steps >> STEP_BITS), probe), probe)
    }
}

/// A batch of changes is: any `remove`s and `shift`s, then `sweep`, then any `insert`s, then `merge`.
#[derive(Default)]
pub(super) struct Grid {
    levels: Vec<Level>,
    /// Large cells that hold entries to be removed.
    to_sweep: Vec<(u8, [i32; 2])>,
    /// Entries that wait for `merge`.
    to_merge: Vec<(u8, [i32; 2], Entry)>,
    /// All nodes from the top down, while they are so few that a scan beats the cells, as on a screen of cameras.
    few: Vec<(Rect, Slot)>,
}

impl Grid {
    #[inline]
    fn cells_of(levels: &mut Vec<Level>, number: u8) -> &mut Cells<Entry> {
        let at = levels.iter().position(|level| level.number == number).unwrap_or_else(|| {
            levels.push(Level { number, steps_per_unit: steps_per_unit(number), cells: Cells::new() });
            levels.len() - 1
        });
        &mut levels[at].cells
    }

    /// Chooses where new bounds go.
    pub fn footprint(&self, bounds: Rect) -> Footprint {
        let level = natural_level(bounds);
        let larger =
            self.levels.iter().find(|larger| larger.number == level + 1 && larger.number != LAST_LEVEL);
        let is_roomy = |larger: &Level| {
            larger.cells.list(to_steps(bounds.min, larger.steps_per_unit) >> STEP_BITS).len() < ROOMY_CELL
        };
        Footprint::new(bounds, level + u8::from(larger.is_some_and(is_roomy)))
    }

    /// Reads a footprint's cells, so that the memory of a whole batch is on its way at once.
    #[inline]
    pub fn warm(&self, footprint: Footprint) {
        if let Some(level) = self.levels.iter().find(|level| level.number == footprint.level) {
            for corner in [
                footprint.min,
                footprint.max,
                footprint.min.with_y(footprint.max.y),
                footprint.max.with_y(footprint.min.y),
            ] {
                std::hint::black_box(
                    level.cells.list(corner >> STEP_BITS).first().map(|entry| entry.margins),
                );
            }
        }
    }

    /// Moves a node within its level, keeping its place in the order. Returns false, with nothing done, if it is in a
    /// large cell, where finding it would cost more than a batch.
    pub fn shift(&mut self, slot: Slot, from: Footprint, to: Footprint) -> bool {
        let cells = Self::cells_of(&mut self.levels, from.level);
        if from.cells().any(|cell| cells.list(cell).len() > SMALL_CELL) {
            return false;
        }
        for cell in from.cells() {
            if !to.touches(cell) {
                cells.retain(cell, |entry| entry.slot != slot);
            } else if let Some(entry) = cells.list_mut(cell).iter_mut().find(|entry| entry.slot == slot) {
                *entry = to.entry(cell, slot);
            }
        }
        let entered = to.cells().filter(|&cell| !from.touches(cell));
        self.to_merge.extend(entered.map(|cell| (to.level, cell.into(), to.entry(cell, slot))));
        true
    }

    pub fn remove(&mut self, slot: Slot, footprint: Footprint) {
        let cells = Self::cells_of(&mut self.levels, footprint.level);
        for cell in footprint.cells() {
            if cells.list(cell).len() > SMALL_CELL {
                self.to_sweep.push((footprint.level, cell.into()));
            } else {
                cells.retain(cell, |entry| entry.slot != slot);
            }
        }
    }

    pub fn sweep(&mut self, is_removed: impl Fn(Slot) -> bool) {
        self.to_sweep.sort_unstable();
        self.to_sweep.dedup();
        for (level, cell) in self.to_sweep.drain(..) {
            Self::cells_of(&mut self.levels, level).retain(cell.into(), |entry| !is_removed(entry.slot));
        }
    }

    pub fn insert(&mut self, slot: Slot, footprint: Footprint, compare: impl Fn(Slot, Slot) -> Ordering) {
        let cells = Self::cells_of(&mut self.levels, footprint.level);
        for cell in footprint.cells() {
            let entry = footprint.entry(cell, slot);
            if !try_insert(cells, cell, entry, &compare) {
                self.to_merge.push((footprint.level, cell.into(), entry));
            }
        }
    }

    pub fn merge(&mut self, compare: impl Fn(Slot, Slot) -> Ordering) {
        let levels = &mut self.levels;
        self.to_merge.retain(|&(level, cell, entry)| {
            !try_insert(Self::cells_of(levels, level), cell.into(), entry, &compare)
        });
        self.to_merge
            .sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| compare(a.2.slot, b.2.slot)));
        for batch in self.to_merge.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let entries = Self::cells_of(&mut self.levels, batch[0].0).grow(batch[0].1.into(), batch.len());
            // From the top down, each run of old entries moves once, straight to its final place.
            let mut unplaced = entries.len() - batch.len();
            for (index, &(_, _, entry)) in batch.iter().enumerate().rev() {
                let at = entries[..unplaced].partition_point(|other| compare(other.slot, entry.slot).is_lt());
                entries.copy_within(at..unplaced, at + index + 1);
                entries[at + index] = entry;
                unplaced = at;
            }
        }
        self.to_merge.clear();
        self.levels.retain(|level| !level.cells.is_empty());
        self.levels.iter_mut().for_each(|level| level.cells.tidy());
    }

    /// Ends a batch, after which the grid holds `count` nodes.
    pub fn list_if_few(
        &mut self,
        count: usize,
        bounds: impl Fn(Slot) -> Rect,
        compare: impl Fn(Slot, Slot) -> Ordering,
    ) {
        self.few.clear();
        if count > FEW_NODES {
            return;
        }
        let everywhere = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
        for level in &self.levels {
            let bounds = |slot| if level.number == LAST_LEVEL { everywhere } else { padded(bounds(slot)) };
            level.cells.lists().flatten().for_each(|entry| self.few.push((bounds(entry.slot), entry.slot)));
        }
        self.few.sort_unstable_by(|a, b| compare(b.1, a.1));
        self.few.dedup_by_key(|node| node.1);
    }

    /// Visits the nodes whose bounds may hold the point, from the top down.
    #[inline]
    pub fn visit_point(
        &self,
        point: Vec2,
        compare: impl Fn(Slot, Slot) -> Ordering,
        mut visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !self.few.is_empty() {
            let near = self.few.iter().filter(|(bounds, _)| bounds.contains(point));
            return near.map(|&(_, slot)| slot).try_for_each(visit);
        }
        // The first candidate nearly always ends the pick, so it is found with no bookkeeping.
        let mut top = Slot::NONE;
        for level in &self.levels {
            if let Some(entry) = level.at(point).0.last()
                && (top == Slot::NONE || compare(entry.slot, top).is_gt())
            {
                top = entry.slot;
            }
        }
        if top == Slot::NONE {
            return ControlFlow::Continue(());
        }
        visit(top)?;
        self.visit_below(point, top, &compare, &mut visit)
    }

    #[inline(never)]
    fn visit_below(
        &self,
        point: Vec2,
        top: Slot,
        compare: &dyn Fn(Slot, Slot) -> Ordering,
        visit: &mut dyn FnMut(Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut lists: SmallVec<[_; LAST_LEVEL as usize + 1]> =
            self.levels.iter().map(|level| level.at(point)).collect();
        loop {
            let heads = lists.iter_mut().filter_map(|list| Some((list.0.last()?.slot, list)));
            let Some((slot, list)) = heads.max_by(|a, b| compare(a.0, b.0)) else {
                return ControlFlow::Continue(());
            };
            list.0 = trim(&list.0[..list.0.len() - 1], list.1);
            if slot != top {
                visit(slot)?;
            }
        }
    }

    /// The nodes in and about the cells that a rectangle touches, each once, in no order.
    pub fn near(&self, rect: Rect) -> Vec<Slot> {
        let mut found = Vec::new();
        for level in &self.levels {
            let farthest = Vec2::splat(cell_size(level.number) * (1 << 22) as f32);
            let cell =
                |point: Vec2| to_steps(point.clamp(-farthest, farthest), level.steps_per_unit) >> STEP_BITS;
            level.cells.visit_range(cell(rect.min), cell(rect.max), |list| {
                found.extend(list.iter().map(|entry| entry.slot))
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Puts an entry in its place, unless that would move much of a large cell.
fn try_insert(
    cells: &mut Cells<Entry>,
    cell: IVec2,
    entry: Entry,
    compare: &impl Fn(Slot, Slot) -> Ordering,
) -> bool {
    let (entries, is_below) = (cells.list(cell), |other: &Entry| compare(other.slot, entry.slot).is_lt());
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
