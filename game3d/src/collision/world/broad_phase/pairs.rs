//! Finds the pairs of moving bodies whose paths come near each other.
//!
//! A few bodies each search the grid. For a crowd that would jump about in memory, so its bounds are sorted into the
//! rows of a flat map instead, where each is compared with those that follow it, four at a time.

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::grid::{Grid, Group};
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{SORTED_BODIES, TOUCH};
use crate::collision::world::body::Body;
use crate::collision::world::prefetch::{LOOK_AHEAD, prefetch};
use crate::collision::world::scratch::Scratch;
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

const LANES: usize = 4;
/// Comparisons a body beyond which the map is too flat for the crowd, and the grid is searched after all.
const MAX_COMPARISONS: usize = 128;
/// Bodies by which the map's extent is judged, so that a few strays do not stretch it.
const SAMPLES: usize = 32;

/// One direction of the map. What lies beyond an end counts to the cell there.
#[derive(Clone, Copy)]
struct MapAxis {
    axis: usize,
    start: f32,
    per_metre: f32,
    cells: u32,
}

impl MapAxis {
    fn new(axis: usize, (start, length): (f32, f32), cell: f32) -> Self {
        Self { axis, start, per_metre: cell.recip(), cells: (length / cell) as u32 + 1 }
    }

    #[inline]
    fn cell(&self, coordinate: f32) -> u32 {
        (((coordinate - self.start) * self.per_metre) as u32).min(self.cells - 1)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pairs {
    /// The lesser slot first.
    pub near: Scratch<[u32; 2]>,
    /// The bodies on the map, each with the bounds of its path.
    #[serde(skip)]
    crowd: Scratch<([f32; 6], u32)>,
    /// The cell of each.
    #[serde(skip)]
    cells: Scratch<u32>,
    /// For each cell, where its bodies begin in the sorted lists.
    #[serde(skip)]
    starts: Scratch<u32>,
    /// Sorted: at first places in `crowd`, then slots.
    #[serde(skip)]
    order: Scratch<u32>,
    /// Sorted: the least x, y and z, then the greatest.
    #[serde(skip)]
    sides: [Scratch<f32>; 6],
}

fn is_swept(body: &Body) -> bool {
    body.awake && !body.overcrowded
}

impl Pairs {
    /// Lists the pairs that meet and of which one is swept. `masks` are the layers that any of the `planned` meets.
    pub fn find(&mut self, store: &Store, planned: &[u32], masks: u32) {
        self.near.clear();
        if store.grid.layers(Group::Movers) & masks == 0 {
            return;
        }
        let count: usize = store.grid.classes(Group::Movers).map(<[u32]>::len).sum();
        if planned.len() < SORTED_BODIES.max(count / 4) || !self.find_by_sorting(store, count) {
            self.near.clear();
            self.find_by_searching(store, planned);
        }
    }

    fn find_by_searching(&mut self, store: &Store, planned: &[u32]) {
        for &slot in planned.iter().filter(|&&slot| !store[slot].overcrowded) {
            store.neighbours(slot, Group::Movers, &store.grid.bounds(slot).grown(TOUCH), |other, body| {
                if other > slot || !is_swept(body) {
                    self.near.push([slot.min(other), slot.max(other)]);
                }
            });
        }
    }

    /// Returns false if it gave up.
    fn find_by_sorting(&mut self, store: &Store, count: usize) -> bool {
        let grid = &store.grid;
        // The few that are far larger or faster than the rest would make the cells coarse, and so search the grid.
        let common = grid.classes(Group::Movers).enumerate().filter(|(_, class)| class.len() * 16 >= count);
        let classes = common.last().map_or(0, |(at, _)| at + 1);
        for &slot in grid.classes(Group::Movers).skip(classes).flatten() {
            if store[slot].overcrowded {
                return false;
            }
            store.neighbours(slot, Group::Movers, &grid.bounds(slot).grown(TOUCH), |other, body| {
                if (other > slot || grid.class(other) < classes) && (store[slot].awake || is_swept(body)) {
                    self.near.push([slot.min(other), slot.max(other)]);
                }
            });
        }
        let largest = self.gather(grid, classes);
        let map_axes = self.map_axes(largest);
        self.sort(map_axes);
        let searched = self.near.len();
        if !self.compare(map_axes, largest) {
            return false;
        }
        // Looking at the bodies in a loop of its own lets many be fetched at once.
        let mut place = 0..;
        self.near.retain(|pair| {
            let [a, b] = pair.map(|slot| &store[slot]);
            place.next() < Some(searched)
                || a.settings.layers.meets(b.settings.layers) & (is_swept(a) | is_swept(b))
        });
        true
    }

    /// Returns the greatest size among them.
    fn gather(&mut self, grid: &Grid, classes: usize) -> Vec3A {
        let mut largest = Vec3A::ZERO;
        self.crowd.clear();
        for class in grid.classes(Group::Movers).take(classes) {
            self.crowd.extend(class.iter().map(|&slot| {
                let Aabb { min, max } = grid.bounds(slot).grown(0.5 * TOUCH);
                // The allowance covers the rounding of what is subtracted from a coordinate.
                largest = largest.max((max - min) * 1.001 + min.abs() * f32::EPSILON);
                ([min.x, min.y, min.z, max.x, max.y, max.z], slot)
            }));
        }
        largest
    }

    /// Along a row and across the rows: the two axes on which the crowd is widest, with about a cell a body.
    fn map_axes(&self, largest: Vec3A) -> [MapAxis; 2] {
        let extents = [0, 1, 2].map(|axis| {
            let sample = |at: usize| self.crowd[at * self.crowd.len() / SAMPLES].0[axis];
            let mut samples: [f32; SAMPLES] = std::array::from_fn(sample);
            samples.sort_unstable_by(f32::total_cmp);
            let length = samples[SAMPLES - 2] - samples[1];
            (samples[1] - 0.125 * length, 1.25 * length + largest[axis])
        });
        let mut axes = [0, 1, 2];
        axes.sort_unstable_by(|&a, &b| extents[b].1.total_cmp(&extents[a].1).then(a.cmp(&b)));
        let ([along, across, _], count) = (axes, self.crowd.len() as f32);
        let spacing = (extents[along].1 * extents[across].1 / count).sqrt();
        let rows = MapAxis::new(across, extents[across], spacing.max(largest[across]));
        [MapAxis::new(along, extents[along], extents[along].1 * rows.cells as f32 / count), rows]
    }

    fn sort(&mut self, [along, across]: [MapAxis; 2]) {
        let Self { crowd, cells, starts, order, sides, .. } = self;
        let cell_of = |bounds: &[f32; 6]| {
            across.cell(bounds[across.axis]) * along.cells + along.cell(bounds[along.axis])
        };
        cells.clear();
        cells.extend(crowd.iter().map(|(bounds, _)| cell_of(bounds)));
        starts.clear();
        // The number of cells wavers from tick to tick, and this much is more than it ever is.
        starts.reserve(2 * crowd.len() + 4);
        starts.resize((along.cells * across.cells) as usize + 1, 0);
        cells.iter().for_each(|&cell| starts[cell as usize] += 1);
        let mut sum = 0;
        for start in starts.iter_mut() {
            sum += *start;
            *start = sum;
        }
        order.resize(crowd.len(), 0);
        for (at, &cell) in cells.iter().enumerate() {
            starts[cell as usize] -= 1;
            order[starts[cell as usize] as usize] = at as u32;
        }
        let mut sides = sides.each_mut().map(|side| {
            side.resize(crowd.len() + LANES, 0.0);
            &mut side[..crowd.len()]
        });
        for at in 0..order.len() {
            order.get(at + 2 * LOOK_AHEAD).inspect(|&&next| prefetch(&crowd[next as usize]));
            let (bounds, slot) = crowd[order[at] as usize];
            (0..6).for_each(|side| sides[side][at] = bounds[side]);
            order[at] = slot;
        }
    }

    /// Returns false if it gave up.
    fn compare(&mut self, [along, across]: [MapAxis; 2], largest: Vec3A) -> bool {
        let Self { near, starts, order, sides, .. } = self;
        let sides = sides.each_ref().map(|side| &side[..order.len() + LANES]);
        let (reach, mut comparisons) = (largest[along.axis], 0);
        for (at, &slot) in order.iter().enumerate() {
            let own = sides.map(|side| side[at]);
            let wide = own.map(f32x4::splat);
            let mut scan = |mut first: usize, end: usize| {
                comparisons += end.saturating_sub(first);
                loop {
                    let other =
                        sides.map(|side| f32x4::from(*side[first..].first_chunk().unwrap_or(&[0.0; LANES])));
                    let overlap = |axis: usize| {
                        other[axis].simd_le(wide[axis + 3]) & wide[axis].simd_le(other[axis + 3])
                    };
                    let in_range = (1 << end.saturating_sub(first).min(LANES)) - 1;
                    let mut found = (overlap(0) & overlap(1) & overlap(2)).to_bitmask() & in_range;
                    while found != 0 {
                        let other = order[first + found.trailing_zeros() as usize];
                        near.push([slot.min(other), slot.max(other)]);
                        found &= found - 1;
                    }
                    first += LANES;
                    if first >= end {
                        break;
                    }
                }
            };
            let start_of = |row: u32, cell: u32| starts[(row * along.cells + cell) as usize] as usize;
            let (row, last_row) = (across.cell(own[across.axis]), across.cell(own[across.axis + 3]));
            let (from, to) = (along.cell(own[along.axis] - reach), along.cell(own[along.axis + 3]) + 1);
            scan(at + 1, start_of(row, to));
            for row in row + 1..last_row + 1 {
                scan(start_of(row, from), start_of(row, to));
            }
            if comparisons > MAX_COMPARISONS * order.len() {
                return false;
            }
        }
        true
    }
}
