//! From a frame's sprites to their vertices, in the order that a device draws fastest.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use viewfinder_core::internal::frame::SpriteInstance;
use viewfinder_core::internal::nodes::{LOOK_AHEAD, prefetch};
use vulkano::format::Format;

use super::area::Area;
use super::outline::Outline;
use super::quads::Source;

/// A software device sets up all that it is given before it shades any of it, tile by tile. With more sprites
/// than this, that is no longer in the CPU's cache unless those of each part of the target lie together.
const LEAST_SORTED: usize = 1 << 15;
/// Those parts are 64 pixels square, as lavapipe's tiles are.
const CELL_BITS: i32 = 6;
const KEPT_IN_CELL: usize = 1024;

/// A vertex of `sprite.wgsl`. Its fields are those of a quad instance.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sprite {
    origin: Vec2,
    size: Vec2,
    uv: Vec2,
    uv_step: Vec2,
    uv_limits: [Vec2; 2],
    color: [u8; 4],
    normals: [f32; 4],
}

impl Sprite {
    pub const FIELDS: &[Format] = {
        const FOUR: Format = Format::R32G32B32A32_SFLOAT;
        &[FOUR, FOUR, FOUR, Format::R8G8B8A8_UNORM, FOUR]
    };

    /// `None` if it has no area, or one of its numbers is not finite.
    #[inline(always)]
    fn new(
        &SpriteInstance { origin, across, down, uv, color }: &SpriteInstance,
        source: Source,
    ) -> Option<Self> {
        let Outline { size, normals, .. } = Outline::of_sides(origin, across, down, Vec2::ONE)?;
        let (from, to) = (Vec2::new(uv[0], uv[1]), Vec2::new(uv[2], uv[3]));
        let (uv_step, uv_limits) = ((to - from) / size, source.uv_limits(from, to));
        uv_step.is_finite().then_some(Self { origin, size, uv: from, uv_step, uv_limits, color, normals })
    }
}

/// The sprites that a pass draws. Their vertices are made last, straight into the memory that the device reads.
#[derive(Default)]
pub(super) struct SpriteList {
    /// Indices into the frame's sprites.
    order: Vec<u32>,
    /// Each run's texture, and its part of `order`.
    runs: Vec<(Source, Range<usize>)>,
    /// Where the latest run starts in `order`.
    first: usize,
    /// If that run is sorted, its sprites are here instead: those that touch each cell, row by row.
    cells: Vec<Vec<u32>>,
    is_sorted: bool,
}

impl SpriteList {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn clear(&mut self) {
        self.order.clear();
        self.runs.clear();
    }

    /// Starts a run with those of `sprites` that can be seen in `region`. The first is number `first` of the frame's.
    /// Returns whether any is turned or mirrored.
    #[inline]
    pub fn gather(
        &mut self,
        (first, sprites): (u32, &[SpriteInstance]),
        (region, is_software): (Area, bool),
        is_visible: impl Fn(Area) -> bool,
    ) -> bool {
        (self.first, self.is_sorted) = (self.order.len(), is_software && sprites.len() >= LEAST_SORTED);
        let [columns, rows] = cell_counts(region);
        if self.is_sorted {
            self.cells.resize_with(columns * rows, Vec::new);
        }
        let mut is_turned = false;
        for (index, sprite) in (first..).zip(sprites) {
            let bounds = sprite.bounds();
            let area = region.touched_by(bounds.min, bounds.max);
            if !is_visible(area) {
                continue;
            }
            is_turned |= sprite.is_turned() | (sprite.across.x < 0.0) | (sprite.down.y < 0.0);
            if self.is_sorted {
                each_cell(area, columns, |cell| self.cells[cell].push(index));
            } else {
                self.order.push(index);
            }
        }
        is_turned
    }

    /// Adds the run that was gathered, and gives the draw calls that show it in `region`: a scissor and a range for each.
    pub fn arrange(&mut self, source: Source, region: Area, mut draw: impl FnMut(Area, Range<u32>)) {
        if self.is_sorted {
            let columns = cell_counts(region)[0] as i32;
            for (cell, sprites) in (0..).zip(&mut self.cells) {
                // A crowd that passes through must not leave its size behind in every cell.
                sprites.shrink_to(KEPT_IN_CELL + 4 * sprites.len());
                let (left, top) = ((cell % columns) << CELL_BITS, (cell / columns) << CELL_BITS);
                let area = Area { left, top, right: left + (1 << CELL_BITS), bottom: top + (1 << CELL_BITS) };
                let start = self.order.len() as u32;
                if !sprites.is_empty() {
                    self.order.append(sprites);
                    draw(area.intersection(region), start..self.order.len() as u32);
                }
            }
        } else if self.first < self.order.len() {
            draw(region, self.first as u32..self.order.len() as u32);
        }
        self.runs.push((source, self.first..self.order.len()));
    }

    /// Fills `vertices`, which has one for each of its sprites, from the frame's `sprites`.
    pub fn write(&self, sprites: &[SpriteInstance], vertices: &mut [Sprite]) {
        for (source, run) in &self.runs {
            let order = &self.order[run.clone()];
            for (at, (vertex, &index)) in vertices[run.clone()].iter_mut().zip(order).enumerate() {
                order.get(at + 2 * LOOK_AHEAD).inspect(|&&ahead| prefetch(sprites, ahead as usize));
                *vertex = Sprite::new(&sprites[index as usize], *source).unwrap_or_else(Sprite::zeroed);
            }
        }
    }
}

/// The columns and rows of cells that reach from the target's corner to the end of a region.
#[inline]
fn cell_counts(region: Area) -> [usize; 2] {
    [region.right, region.bottom].map(|side| (side as usize).div_ceil(1 << CELL_BITS))
}

#[inline]
fn each_cell(Area { left, top, right, bottom }: Area, columns: usize, mut visit: impl FnMut(usize)) {
    let [left, top, right, bottom] = [left, top, right - 1, bottom - 1].map(|at| (at >> CELL_BITS) as usize);
    if (left == right) & (top == bottom) {
        return visit(top * columns + left);
    }
    for row in top..bottom + 1 {
        (left..right + 1).for_each(|column| visit(row * columns + column));
    }
}
