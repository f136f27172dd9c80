//! The index of a canvas's moving nodes: large, overlapping bins that keep no order.
//!
//! A move rewrites one entry, where in the grid it would touch up to eight cells. A pick pays for that by scanning a
//! bin. Each bin keeps the balance of the two, and its nodes return to the grid once picks have cost more than that does.

use std::cell::Cell;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use viewfinder_core::Rect;
use viewfinder_core::extend::Slot;
use viewfinder_core::internal::nodes::reserve_tightly;

use super::packed_bounds::{Entry, LAST_STEP, Probe, padded, reach, to_steps};
use super::size_class::Level;

/// A bin is 16 of its level's cells wide, so a node takes up to 9 of its 128 steps.
const CELLS_IN_BIN: f32 = 16.0;
/// Bins start this many steps apart. A new node keeps `SLACK` steps from its bin's sides, to move in.
const PITCH: i32 = 96;
const SLACK: i32 = 11;
/// Smaller bins would seldom hold more than one node.
const LOWEST_LEVEL: Level = Level(1);
/// Costs, in scanned entries: of looking at a node, and of putting one in the grid and taking it out again.
const LOOK_COST: usize = 32;
const GRID_COST: usize = 1024;

/// Where a moving node's entry is.
#[derive(Clone, Copy, Default)]
pub(super) struct EntryPlace {
    bin: u32,
    row: u32,
}

/// The places of the entries of all canvases, by slot. Only those of moving nodes mean anything.
pub(super) type EntryPlaces = Vec<EntryPlace>;

type Place = (Level, [i32; 2]);

#[derive(Clone, Default)]
struct Bin {
    place: Place,
    steps_per_unit: f32,
    /// Its corner, in steps from the canvas's origin.
    corner: IVec2,
    entries: Vec<Entry>,
    /// What picks have cost here, less what moves have saved.
    debt: Cell<usize>,
}

impl Bin {
    #[inline]
    fn entry(&self, bounds: Rect, slot: Slot) -> Option<Entry> {
        let bounds = padded(bounds);
        let steps = |point| to_steps(point, self.steps_per_unit).wrapping_sub(self.corner);
        let (min, max) = (steps(bounds.min), steps(bounds.max));
        // Farther out, steps wrap around. The comparison fails for NaN too.
        let is_near = reach(bounds) * self.steps_per_unit < (1 << 30) as f32;
        (is_near && (min.x | min.y | max.x | max.y) & !LAST_STEP == 0).then(|| Entry::new(min, max, slot))
    }

    fn is_overdrawn(&self) -> bool {
        self.debt.get() > self.entries.len() * GRID_COST
    }
}

fn steps_per_unit(level: Level) -> f32 {
    level.steps_per_unit() / CELLS_IN_BIN
}

#[derive(Clone, Default)]
pub(super) struct Movers {
    bins: Vec<Bin>,
    by_place: FxHashMap<Place, u32>,
    /// Empty bins, which keep their memory.
    vacant: Vec<u32>,
    /// How many bins each level has.
    counts: [u32; Level::COUNT],
}

impl Movers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_place.is_empty()
    }

    /// Adds a node, unless it is too large or too far out for a bin.
    pub fn insert(&mut self, slot: Slot, bounds: Rect, entry_places: &mut EntryPlaces) -> bool {
        let level = Level::of(bounds).max(LOWEST_LEVEL);
        if level == Level::LAST {
            return false;
        }
        let column = (to_steps(bounds.min, steps_per_unit(level)) - SLACK).div_euclid(IVec2::splat(PITCH));
        let place = (level, column.into());
        let number = *self.by_place.entry(place).or_insert_with(|| {
            let number = self.vacant.pop().unwrap_or_else(|| {
                self.bins.push(Bin::default());
                self.bins.len() as u32 - 1
            });
            let bin = &mut self.bins[number as usize];
            (bin.place, bin.steps_per_unit, bin.corner) = (place, steps_per_unit(level), column * PITCH);
            bin.debt.set(0);
            self.counts[usize::from(level.0)] += 1;
            number
        });
        if slot.index() >= entry_places.len() {
            reserve_tightly(entry_places, slot.index() + 1);
            entry_places.resize(slot.index() + 1, EntryPlace::default());
        }
        let bin = &mut self.bins[number as usize];
        entry_places[slot.index()] = EntryPlace { bin: number, row: bin.entries.len() as u32 };
        bin.entries.push(bin.entry(bounds, slot).expect("a level's nodes fit its bins with room to spare"));
        true
    }

    /// Gives a node new bounds, if they lie within its bin.
    #[inline]
    pub fn shift(&mut self, slot: Slot, bounds: Rect, entry_places: &EntryPlaces) -> bool {
        let entry_place = entry_places[slot.index()];
        let bin = &mut self.bins[entry_place.bin as usize];
        let Some(entry) = bin.entry(bounds, slot) else { return false };
        bin.entries[entry_place.row as usize] = entry;
        bin.debt.set(bin.debt.get().saturating_sub(GRID_COST / 2));
        true
    }

    pub fn remove(&mut self, slot: Slot, entry_places: &mut EntryPlaces) {
        let entry_place = entry_places[slot.index()];
        let Bin { entries, place, .. } = &mut self.bins[entry_place.bin as usize];
        entries.swap_remove(entry_place.row as usize);
        if let Some(moved) = entries.get(entry_place.row as usize) {
            entry_places[moved.slot().index()] = entry_place;
        }
        // A crowd that passes through must not leave its size behind in every bin.
        if entries.capacity() > 1024 + 8 * entries.len() {
            entries.shrink_to(2 * entries.len());
        }
        if entries.is_empty() {
            self.by_place.remove(place);
            self.counts[usize::from(place.0.0)] -= 1;
            self.vacant.push(entry_place.bin);
        }
    }

    /// Visits the nodes whose bounds may hold a point, in no order. Sets `overdrawn` if some should go back to
    /// the grid.
    pub fn visit_point(&self, point: Vec2, overdrawn: &Cell<bool>, mut visit: impl FnMut(Slot)) {
        for level in (0..).zip(self.counts).filter(|&(_, bins)| bins > 0).map(|(level, _)| Level(level)) {
            let steps = to_steps(point, steps_per_unit(level));
            let column = |steps: IVec2| steps.div_euclid(IVec2::splat(PITCH));
            let (first, last) =
                (column(steps.saturating_sub(IVec2::splat(LAST_STEP + 1 - PITCH))), column(steps));
            for place in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (level, [x, y]))) {
                let Some(&number) = self.by_place.get(&place) else { continue };
                let bin = &self.bins[number as usize];
                let mut cost = bin.entries.len();
                for slot in Probe::new(steps - bin.corner).matches(&bin.entries) {
                    cost += LOOK_COST;
                    visit(slot);
                }
                bin.debt.set(bin.debt.get().saturating_add(cost));
                if bin.is_overdrawn() {
                    overdrawn.set(true);
                }
            }
        }
    }

    /// The nodes that should go back to the grid.
    pub fn overdrawn(&self) -> impl Iterator<Item = Slot> {
        self.bins
            .iter()
            .filter(|bin| bin.is_overdrawn())
            .flat_map(|bin| &bin.entries)
            .map(|entry| entry.slot())
    }

    /// The nodes of the bins that a rectangle touches, in no order.
    pub fn near(&self, rect: Rect) -> impl Iterator<Item = Slot> {
        let touches = move |bin: &&Bin| {
            let [min, max] =
                [-1, LAST_STEP + 1].map(|steps| (bin.corner + steps).as_vec2() / bin.steps_per_unit);
            let area = padded(Rect { min, max });
            area.min.cmple(rect.max).all() && area.max.cmpge(rect.min).all()
        };
        self.bins.iter().filter(touches).flat_map(|bin| &bin.entries).map(|entry| entry.slot())
    }
}
