//! The cells that are looked at to bake one tile.

use glam::{DVec2, IVec2, ivec2};

use crate::navigation::tile::TILE;

/// Opposite directions are two apart.
pub const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The share of a cell by which a shape may reach into it and still not count.
pub const SLIVER: f64 = 1e-3;

/// A tile's cells, and a margin all round.
#[derive(Clone, Copy)]
pub struct Window {
    pub min: IVec2,
    pub side: i32,
    pub margin: i32,
}

impl Window {
    pub fn new(tile: IVec2, margin: i32) -> Self {
        Self { min: tile * TILE - margin, side: TILE + 2 * margin, margin }
    }

    pub fn count(&self) -> usize {
        (self.side * self.side) as usize
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [self.min.as_dvec2(), (self.min + self.side).as_dvec2()]
    }

    pub fn index(&self, x: i32, y: i32) -> usize {
        ((y - self.min.y) * self.side + x - self.min.x) as usize
    }

    pub fn cell(&self, index: usize) -> IVec2 {
        ivec2(self.min.x + index as i32 % self.side, self.min.y + index as i32 / self.side)
    }

    /// How many cells beyond the tile a cell lies; 0 for the tile's own.
    pub fn outside(&self, cell: IVec2) -> i32 {
        let (x, y) = (cell.x - self.min.x - self.margin, cell.y - self.min.y - self.margin);
        (-x).max(-y).max(x.max(y) - TILE + 1).max(0)
    }

    /// The columns (axis 0) or rows (axis 1) that a stretch lies in. One of no length lies in one.
    pub fn range(&self, axis: usize, low: f64, high: f64) -> std::ops::Range<i32> {
        let (first, end) = (low.floor(), high.ceil().max(low.floor() + 1.0));
        (first as i32).max(self.min[axis])..(end as i32).min(self.min[axis] + self.side)
    }

    /// Visits the cells whose centres are inside a polygon.
    pub fn fill(&self, corners: &[DVec2], mut visit: impl FnMut(usize)) {
        let mut crossings = Vec::new();
        for (from, to) in sides(corners) {
            let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
            for y in self.centers(1, low.y, high.y) {
                crossings
                    .push((y, low.x + (f64::from(y) + 0.5 - low.y) * (high.x - low.x) / (high.y - low.y)));
            }
        }
        crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for &[(y, enter), (_, leave)] in crossings.as_chunks().0 {
            self.centers(0, enter, leave).for_each(|x| visit(self.index(x, y)));
        }
    }

    /// Visits the cells that a polygon's sides pass through.
    pub fn stroke(&self, corners: &[DVec2], mut visit: impl FnMut(usize)) {
        let inner = |axis: usize, a: f64, b: f64| {
            let (first, end) = ((a.min(b) + SLIVER).floor(), (a.max(b) - SLIVER).ceil());
            (first as i32).max(self.min[axis])..(end as i32).min(self.min[axis] + self.side)
        };
        for (from, to) in sides(corners) {
            for y in inner(1, from.y, to.y) {
                let x_at = |y: i32| {
                    from.x + (to.x - from.x) * ((f64::from(y) - from.y) / (to.y - from.y)).clamp(0.0, 1.0)
                };
                inner(0, x_at(y), x_at(y + 1)).for_each(|x| visit(self.index(x, y)));
            }
        }
    }

    fn centers(&self, axis: usize, low: f64, high: f64) -> std::ops::Range<i32> {
        let [first, end] = [low, high].map(|at| (at - 0.5).ceil() as i32);
        first.max(self.min[axis])..end.min(self.min[axis] + self.side)
    }
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
