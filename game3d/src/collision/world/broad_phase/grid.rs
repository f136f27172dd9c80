//! Hashed grids, each with cells four times the last one's. A body is stored once, under the cell
//! of its least corner, in the finest grid whose cells hold it. So a change costs the same in any world, and
//! huge bodies mix with tiny ones.

use std::ops::ControlFlow::{self, Break, Continue};

use glam::IVec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::Portable;

use crate::collision::aabb::{Aabb, pace};
use crate::collision::world::prefetch::prefetch;
use crate::collision::world::scratch::CAPACITY;
use crate::simd::Vec3A;

const GROUPS: [Group; 4] = [Group::Statics, Group::Platforms, Group::Movers, Group::Triggers];
const LEVELS: usize = 14;
const FINEST_CELL: f32 = 1.0 / 4.0;
/// Covers the rounding of a size.
const SIZE_MARGIN: f32 = 1.001;
const AXIS_BITS: u32 = 19;
/// A level with no more members than this is scanned without working out cells.
const FEW: usize = 4;
/// How many matches a search gathers before it visits them.
const GATHERED: usize = 16;
const NONE: u32 = u32::MAX;
/// A key of no level.
const NO_KEY: u64 = u64::MAX;

/// Sets of bodies that are searched apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Statics,
    Platforms,
    Movers,
    Triggers,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(align(64))]
struct Entry {
    bounds: Aabb,
    /// The level and the cell.
    key: u64,
    next: u32,
    before: u32,
    layers: u32,
    /// Its place among the level's members, or `NONE` if it is not in the grid.
    place: u32,
}

/// The summaries only grow, until the level is empty.
#[derive(Clone, Serialize, Deserialize)]
struct Level {
    members: Vec<u32>,
    corners: Aabb,
    largest: Vec3A,
    per_metre: f32,
    /// What is no larger than this belongs to a finer level.
    least: f32,
    layers: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Grid {
    entries: Vec<Entry>,
    buckets: Vec<u32>,
    levels: Vec<Level>,
    /// For each group, a bit for each level that has members.
    used: [u16; GROUPS.len()],
    revision: u32,
}

impl Level {
    fn new(index: usize) -> Self {
        let per_metre = (FINEST_CELL * 4.0_f32.portable_powi((index % LEVELS) as i32)).recip();
        let least = if index.is_multiple_of(LEVELS) { -1.0 } else { 0.25 / per_metre };
        // Moving bodies change levels with their speed, which should not allocate in a small world.
        let members = Vec::with_capacity(if index / LEVELS == Group::Movers as usize { CAPACITY } else { 0 });
        Self { members, corners: Aabb::EMPTY, largest: Vec3A::ZERO, per_metre, least, layers: 0 }
    }

    /// Truncation makes the cells at zero twice as wide, which does no harm: it keeps the order.
    #[inline]
    fn cell_lanes(&self, point: Vec3A) -> wide::i32x4 {
        wide::f32x4::from((point * self.per_metre).extend(0.0).to_array()).fast_trunc_int()
    }

    #[inline]
    fn cell(&self, point: Vec3A) -> IVec3 {
        IVec3::from_slice(&self.cell_lanes(point).to_array())
    }
}

#[inline]
fn key(level: usize, cell: IVec3) -> u64 {
    let bits = |value: i32| u64::from(value as u32 & ((1 << AXIS_BITS) - 1));
    (((level as u64) << AXIS_BITS | bits(cell.y)) << AXIS_BITS | bits(cell.z)) << AXIS_BITS | bits(cell.x)
}

fn level_of(key: u64) -> usize {
    (key >> (3 * AXIS_BITS)) as usize
}

impl Grid {
    pub fn new() -> Self {
        let levels = (0..GROUPS.len() * LEVELS).map(Level::new).collect();
        Self { entries: Vec::new(), buckets: vec![NONE; 64], levels, used: [0; GROUPS.len()], revision: 0 }
    }

    /// Takes every body out.
    pub fn clear(&mut self) {
        let slots = self.entries.len();
        *self = Self { revision: self.revision.wrapping_add(1), ..Self::new() };
        self.grow(slots);
    }

    /// At least the layers that a group's bodies are on.
    pub fn layers(&self, group: Group) -> u32 {
        self.levels_of(group, u32::MAX).fold(0, |all, index| all | self.levels[index].layers)
    }

    /// Changes whenever a static body does.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    #[inline]
    pub fn has(&self, group: Group) -> bool {
        self.used[group as usize] != 0
    }

    /// The place of a body's class among the [`Self::classes`].
    pub fn class(&self, slot: u32) -> usize {
        level_of(self.entries[slot as usize].key) % LEVELS
    }

    #[inline]
    pub fn bounds(&self, slot: u32) -> &Aabb {
        &self.entries[slot as usize].bounds
    }

    /// Gives a body other bounds.
    #[inline(always)]
    pub fn shift(&mut self, slot: u32, bounds: Aabb) {
        let entry = &mut self.entries[slot as usize];
        let (index, size) = (level_of(entry.key), bounds.max - bounds.min);
        let level = &mut self.levels[index];
        // Small steps seldom change its cell or its level.
        let stays = level.cell_lanes(bounds.min).simd_eq(level.cell_lanes(entry.bounds.min)).all()
            & (size * SIZE_MARGIN).cmple(level.largest).all()
            & size.cmpgt(Vec3A::splat(level.least)).any();
        if stays {
            entry.bounds = bounds;
            level.corners = level.corners.union(&Aabb::point(bounds.min));
        } else {
            let layers = entry.layers;
            self.set(slot, GROUPS[index / LEVELS], layers, bounds);
        }
    }

    /// Inserts a body, or moves it.
    #[inline(never)]
    pub fn set(&mut self, slot: u32, group: Group, layers: u32, bounds: Aabb) {
        if slot as usize >= self.entries.len() {
            self.grow(slot as usize + 1);
        }
        self.revision = self.revision.wrapping_add(u32::from(group == Group::Statics));
        let size = bounds.max - bounds.min;
        // Half the binary exponent, rounded up, of the size in finest cells.
        let exponent = ((size.max_element() / FINEST_CELL).to_bits().saturating_sub(1) >> 23) as usize;
        let depth = (exponent.saturating_sub(125) / 2).min(LEVELS - 1);
        let index = group as usize * LEVELS + depth;
        let key = key(index, self.levels[index].cell(bounds.min));
        if self.entries[slot as usize].key != key {
            self.move_to_cell(slot, key);
        }
        let (entry, level) = (&mut self.entries[slot as usize], &mut self.levels[index]);
        (entry.bounds, entry.layers) = (bounds, layers);
        level.corners = level.corners.union(&Aabb::point(bounds.min));
        level.largest = level.largest.max(size * SIZE_MARGIN);
        level.layers |= layers;
    }

    fn move_to_cell(&mut self, slot: u32, key: u64) {
        let index = level_of(key);
        if level_of(self.entries[slot as usize].key) == index {
            self.unlink(slot);
        } else {
            self.remove(slot);
            self.entries[slot as usize].place = self.levels[index].members.len() as u32;
            self.levels[index].members.push(slot);
            self.used[index / LEVELS] |= 1 << (index % LEVELS);
        }
        self.link(slot, key);
    }

    pub fn remove(&mut self, slot: u32) {
        let Entry { key, place, .. } = self.entries[slot as usize];
        if place == NONE {
            return;
        }
        self.unlink(slot);
        let index = level_of(key);
        self.revision = self.revision.wrapping_add(u32::from(index / LEVELS == Group::Statics as usize));
        let level = &mut self.levels[index];
        level.members.swap_remove(place as usize);
        if let Some(&shifted) = level.members.get(place as usize) {
            self.entries[shifted as usize].place = place;
        }
        (self.entries[slot as usize].place, self.entries[slot as usize].key) = (NONE, NO_KEY);
        if level.members.is_empty() {
            (level.corners, level.largest, level.layers) = (Aabb::EMPTY, Vec3A::ZERO, 0);
            self.used[index / LEVELS] &= !(1 << (index % LEVELS));
        }
    }

    /// Visits, once each, the bodies on a layer of `mask` whose bounds overlap `bounds`.
    #[inline]
    pub fn near(&self, group: Group, mask: u32, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let _ = self.try_near(group, mask, bounds, |slot| {
            visit(slot);
            Continue(())
        });
    }

    /// The first buckets of the three rows of cells about a body, at its height.
    #[inline]
    fn rows_about(&self, slot: u32) -> [usize; 3] {
        let key = self.entries[slot as usize].key.wrapping_sub(1);
        [key.wrapping_sub(1 << AXIS_BITS), key, key.wrapping_add(1 << AXIS_BITS)].map(|key| self.bucket(key))
    }

    /// Starts fetching the buckets about a body.
    #[inline]
    pub fn prefetch_rows(&self, slot: u32) {
        self.rows_about(slot).into_iter().for_each(|bucket| prefetch(&self.buckets[bucket]));
    }

    /// Starts fetching the first entries in those buckets.
    #[inline]
    pub fn prefetch_cells(&self, slot: u32) {
        for bucket in self.rows_about(slot) {
            for &first in self.buckets[bucket..].iter().take(3) {
                prefetch(&self.entries[if first == NONE { slot } else { first } as usize]);
            }
        }
    }

    /// Whether [`Self::near`] would visit any.
    pub fn has_any(&self, group: Group, mask: u32, bounds: &Aabb) -> bool {
        self.try_near(group, mask, bounds, |_| Break(())).is_break()
    }

    /// A group's bodies, in classes of rising size.
    pub fn classes(&self, group: Group) -> impl Iterator<Item = &[u32]> {
        let all = &self.levels[group as usize * LEVELS..][..LEVELS];
        all.iter().map(|level| &level.members[..])
    }

    /// As [`Self::near`], until `visit` breaks.
    #[inline]
    pub fn try_near(
        &self,
        group: Group,
        mask: u32,
        bounds: &Aabb,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.levels_of(group, mask).try_for_each(|index| self.search(index, mask, bounds, &mut visit))
    }

    /// Visits the bodies that `bounds` may meet within `limit` times `motion`, which is at most 1. `visit` may
    /// lower the limit.
    pub fn along(
        &self,
        group: Group,
        mask: u32,
        (bounds, motion): (&Aabb, Vec3A),
        limit: &mut f32,
        mut visit: impl FnMut(u32, &mut f32),
    ) {
        let pace = pace(motion);
        for index in self.levels_of(group, mask) {
            let level = &self.levels[index];
            let all = Aabb { min: level.corners.min, max: level.corners.max + level.largest };
            let (enter, leave) = bounds.passage(pace, &all);
            let (enter, leave) = (enter.max(0.0), leave.min(*limit));
            if enter > leave {
                continue;
            }
            // The path is searched a stretch at a time, so that a near hit spares the rest of it.
            let stride = level.per_metre.recip().max(bounds.half().max_element());
            let stretches = ((leave - enter) * motion.abs().max_element() / stride) as usize;
            let stretches = if stretches < level.members.len() / FEW { stretches + 1 } else { 1 };
            let time = |stretch: usize| enter + (leave - enter) * (stretch as f32 / stretches as f32);
            for stretch in 0..stretches {
                let (from, to) = (time(stretch), time(stretch + 1));
                if from > *limit {
                    break;
                }
                let region =
                    bounds.moved(motion * from).union(&bounds.moved(motion * to)).grown(stride * 0.01);
                let _ = self.search(index, mask, &region, &mut |slot| {
                    let entry = bounds.entry(pace, self.bounds(slot));
                    let is_due = (stretch == 0 || entry >= from) && (stretch + 1 == stretches || entry < to);
                    if is_due && entry <= *limit {
                        visit(slot, limit);
                    }
                    Continue(())
                });
            }
        }
    }

    #[inline]
    fn levels_of(&self, group: Group, mask: u32) -> impl Iterator<Item = usize> {
        let mut left = self.used[group as usize];
        let all = std::iter::from_fn(move || {
            let depth = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(group as usize * LEVELS + depth)
        });
        all.filter(move |&index| self.levels[index].layers & mask != 0)
    }

    #[inline(always)]
    fn search(
        &self,
        index: usize,
        mask: u32,
        bounds: &Aabb,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let level = &self.levels[index];
        let matches = |entry: &Entry| entry.bounds.overlaps(bounds) & (entry.layers & mask != 0);
        if level.members.len() > FEW {
            let (from, to) =
                ((bounds.min - level.largest).max(level.corners.min), bounds.max.min(level.corners.max));
            if from.cmpgt(to).any() {
                return Continue(());
            }
            let cells = ((to - from) * level.per_metre + 1.0).element_product();
            if cells < level.members.len().min(1 << (AXIS_BITS - 1)) as f32 {
                let (from, to) = (level.cell(from), level.cell(to));
                // In a pile a branch on each match would be guessed wrong half the time, so they are gathered first.
                let (mut found, mut count) = ([0; GATHERED], 0);
                for y in from.y..to.y + 1 {
                    for z in from.z..to.z + 1 {
                        for x in from.x..to.x + 1 {
                            let key = key(index, IVec3::new(x, y, z));
                            let mut slot = self.buckets[self.bucket(key)];
                            while let Some(entry) = self.entries.get(slot as usize) {
                                found[count] = slot;
                                count += usize::from((entry.key == key) & matches(entry));
                                if count == GATHERED {
                                    found.iter().try_for_each(|&slot| visit(slot))?;
                                    count = 0;
                                }
                                slot = entry.next;
                            }
                        }
                    }
                }
                return found[..count].iter().try_for_each(|&slot| visit(slot));
            }
        }
        level
            .members
            .iter()
            .filter(|&&slot| matches(&self.entries[slot as usize]))
            .try_for_each(|&slot| visit(slot))
    }

    /// Rows are scattered, and a row's cells are kept side by side, in one cache line.
    #[inline]
    fn bucket(&self, key: u64) -> usize {
        let row = (key >> AXIS_BITS).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 36;
        row.wrapping_add(key) as usize & (self.buckets.len() - 1)
    }

    fn link(&mut self, slot: u32, key: u64) {
        let bucket = self.bucket(key);
        let next = std::mem::replace(&mut self.buckets[bucket], slot);
        if let Some(after) = self.entries.get_mut(next as usize) {
            after.before = slot;
        }
        let entry = &mut self.entries[slot as usize];
        (entry.key, entry.next, entry.before) = (key, next, NONE);
    }

    fn unlink(&mut self, slot: u32) {
        let Entry { key, next, before, .. } = self.entries[slot as usize];
        let bucket = self.bucket(key);
        *self.entries.get_mut(before as usize).map_or(&mut self.buckets[bucket], |entry| &mut entry.next) =
            next;
        if let Some(after) = self.entries.get_mut(next as usize) {
            after.before = before;
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        let vacant =
            Entry { bounds: Aabb::EMPTY, key: NO_KEY, next: NONE, before: NONE, layers: 0, place: NONE };
        self.entries.resize(count, vacant);
        if self.buckets.len() < 4 * count {
            let buckets = std::mem::replace(&mut self.buckets, vec![NONE; (4 * count).next_power_of_two()]);
            // Each chain is linked anew from its end, so that the order of a search does not tell when the grid grew.
            for mut slot in buckets.into_iter().filter(|&first| first != NONE) {
                while self.entries[slot as usize].next != NONE {
                    slot = self.entries[slot as usize].next;
                }
                while let Some(&Entry { key, before, .. }) = self.entries.get(slot as usize) {
                    self.link(slot, key);
                    slot = before;
                }
            }
        }
    }
}
