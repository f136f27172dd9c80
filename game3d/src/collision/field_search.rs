//! Finds the triangles of a height field near a box or along a motion. It needs no tree: it walks the tiles, and the
//! cells of those that are high enough to matter.

use glam::{UVec2, Vec2};

use super::aabb::{Aabb, pace};
use super::height_field::{HeightField, TILE, places};
use super::tolerance::{CONTACT, ROUNDING};
use crate::simd::Vec3A;

/// A box that moves over a grid, in units of its squares.
struct Course {
    min: Vec2,
    max: Vec2,
    motion: Vec2,
}

impl Course {
    /// Visits the squares from `first` to `last` that it passes between the time `start` and `limit`, a strip at a
    /// time, beginning with those that it meets first. `visit` may lower the limit.
    fn walk(
        &self,
        [first, last]: [UVec2; 2],
        start: f32,
        limit: &mut f32,
        mut visit: impl FnMut(UVec2, &mut f32),
    ) {
        let main = usize::from(self.motion.y.abs() > self.motion.x.abs());
        let covered = |axis: usize, from: f32, to: f32| {
            let (from, to) = (self.motion[axis] * from, self.motion[axis] * to);
            let (low, high) = (self.min[axis] + from.min(to), self.max[axis] + from.max(to));
            (low as u32).max(first[axis])..((high + 1.0) as u32).min(last[axis] + 1)
        };
        let (strips, pace) = (covered(main, start, *limit), pace(Vec3A::splat(self.motion[main])).x);
        for step in strips.clone() {
            let strip = if pace > 0.0 { step } else { strips.end - 1 - (step - strips.start) };
            let (a, b) =
                ((strip as f32 - self.max[main]) * pace, (strip as f32 + 1.0 - self.min[main]) * pace);
            if a.min(b) > *limit {
                return;
            }
            for across in covered(1 - main, a.min(b).max(start), a.max(b).min(*limit)) {
                visit(if main == 0 { UVec2::new(strip, across) } else { UVec2::new(across, strip) }, limit);
            }
        }
    }
}

/// Each search gives its visitor a triangle's index and its corners, which are anticlockwise seen from above.
impl HeightField {
    #[inline(always)]
    fn triangles(&self, cell: UVec2, [a, b, c, d]: [f32; 4]) -> [(u32, [Vec3A; 3]); 2] {
        let (min, max) = (self.to_metres(cell), self.to_metres(cell + 1));
        let (a, b) = (Vec3A::new(min.x, a, min.y), Vec3A::new(max.x, b, min.y));
        let (c, d) = (Vec3A::new(min.x, c, max.y), Vec3A::new(max.x, d, max.y));
        let index = 2 * (cell.y * self.cells().x + cell.x);
        [(index, [a, c, b]), (index + 1, [b, c, d])]
    }

    /// The first and the last cell of a tile.
    #[inline]
    fn cells_of(&self, tile: UVec2) -> [UVec2; 2] {
        [tile * TILE, (tile * TILE + TILE).min(self.cells()) - 1]
    }

    fn tile_bounds(&self, tile: UVec2) -> Aabb {
        let [first, last] = self.cells_of(tile);
        self.box_over(first, last + 1, self.tile(tile).range)
    }

    /// A box's least and greatest corner on the grid, with room for rounding.
    #[inline]
    fn footprint(&self, bounds: &Aabb) -> [Vec2; 2] {
        let margin = ROUNDING * self.cells().max_element() as f32;
        [self.to_grid(bounds.min.xz()) - margin, self.to_grid(bounds.max.xz()) + margin]
    }

    /// Visits the triangles that may reach into `bounds`.
    #[inline]
    pub(super) fn overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(u32, [Vec3A; 3])) {
        let [min, max] = self.footprint(bounds);
        let (first, last) = (self.cell_at(min), self.cell_at(max));
        for place in places(first / TILE, last / TILE) {
            let tile = self.tile(place);
            if tile.range[0] > bounds.max.y || tile.range[1] < bounds.min.y {
                continue;
            }
            let (first, last) = (first.max(place * TILE), last.min(place * TILE + TILE - 1));
            for row in first.y..last.y + 1 {
                for cell in (first.x..last.x + 1).map(|column| UVec2::new(column, row)) {
                    let diagonal = (cell.element_sum() + 1) as f32;
                    let is_reached = [min.element_sum() <= diagonal, max.element_sum() >= diagonal];
                    for ((index, corners), is_reached) in
                        self.triangles(cell, tile.cell(cell)).into_iter().zip(is_reached)
                    {
                        if is_reached & Aabb::of_triangle(corners).overlaps(bounds) {
                            visit(index, corners);
                        }
                    }
                }
            }
        }
    }

    /// Visits the triangles that may be within `limit` of `bounds`. `visit` may lower the limit.
    pub(super) fn near(
        &self,
        bounds: &Aabb,
        mut limit: f32,
        mut visit: impl FnMut(u32, [Vec3A; 3], &mut f32),
    ) {
        let mut visit_cell = |cell: UVec2, limit: &mut f32| {
            for (index, corners) in self.triangles(cell, self.tile(cell / TILE).cell(cell)) {
                if Aabb::of_triangle(corners).distance(bounds) <= *limit {
                    visit(index, corners, limit);
                }
            }
        };
        // The cell beneath goes first, as it lowers the limit most.
        let beneath = self.cell_at(self.to_grid(bounds.center().xz()));
        visit_cell(beneath, &mut limit);
        let [first, last] = self.footprint(&bounds.grown(limit.max(0.0))).map(|corner| self.cell_at(corner));
        for tile in places(first / TILE, last / TILE) {
            if self.tile_bounds(tile).distance(bounds) <= limit {
                let [start, end] = self.cells_of(tile);
                let others = places(first.max(start), last.min(end)).filter(|&cell| cell != beneath);
                others.for_each(|cell| visit_cell(cell, &mut limit));
            }
        }
    }

    /// Visits the triangles that `bounds` may meet within `limit` times `motion`. `visit` may lower the limit.
    pub(super) fn along(
        &self,
        bounds: &Aabb,
        motion: Vec3A,
        mut limit: f32,
        mut visit: impl FnMut(u32, [Vec3A; 3], &mut f32),
    ) {
        let reach = (bounds.min.abs() + motion.abs()).max_element();
        let (bounds, pace) = (bounds.grown(CONTACT + ROUNDING * reach), pace(motion));
        let ([min, max], motion) = (self.footprint(&bounds), motion.xz() / self.spacing());
        let side = TILE as f32;
        let (over_cells, over_tiles) =
            (Course { min, max, motion }, Course { min: min / side, max: max / side, motion: motion / side });
        over_tiles.walk([UVec2::ZERO, self.tile_counts() - 1], 0.0, &mut limit, |place, limit| {
            let (tile, start) = (self.tile(place), bounds.entry(pace, &self.tile_bounds(place)));
            if start > *limit {
                return;
            }
            over_cells.walk(self.cells_of(place), start, limit, |cell, limit| {
                for (index, corners) in self.triangles(cell, tile.cell(cell)) {
                    if bounds.entry(pace, &Aabb::of_triangle(corners)) <= *limit {
                        visit(index, corners, limit);
                    }
                }
            });
        });
    }
}
