//! Which parts of the map a side sees.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::map::SIDE;

/// Along each side of the map.
pub const CELLS: usize = 64;
/// How far a piece sees to either side, in cells, for each row from its own outward.
const SIGHT: [i32; 6] = [5, 5, 5, 4, 3, 2];

/// A bit for each cell of the map, and a number for each row.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cells(Vec<u64>);

impl Default for Cells {
    fn default() -> Self {
        Self(vec![0; CELLS])
    }
}

fn cell_of(point: Vec2) -> [usize; 2] {
    ((point / SIDE + 0.5) * CELLS as f32).to_array().map(|it| (it as usize).min(CELLS - 1))
}

impl Cells {
    pub fn seen_from(points: impl Iterator<Item = Vec2>) -> Self {
        let (mut standing, mut seen) = ([0_u64; CELLS], Self::default());
        points.map(cell_of).for_each(|[column, row]| standing[row] |= 1 << column);
        for (row, bits) in standing.into_iter().enumerate().filter(|it| it.1 != 0) {
            for other in row.saturating_sub(SIGHT.len() - 1)..CELLS.min(row + SIGHT.len()) {
                (0..=SIGHT[row.abs_diff(other)])
                    .for_each(|step| seen.0[other] |= bits << step | bits >> step);
            }
        }
        seen
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn has_cell(&self, column: usize, row: usize) -> bool {
        self.0.get(row).is_some_and(|bits| bits >> column & 1 == 1)
    }

    pub fn has(&self, point: Vec2) -> bool {
        let [column, row] = cell_of(point);
        self.has_cell(column, row)
    }
}
