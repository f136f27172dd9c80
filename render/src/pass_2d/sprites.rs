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
    /// The latest run's sprites, each with the first column and row of cells that it touches, and the last.
    seen: Vec<(u32, [u16; 4])>,
    /// For each cell, where its next sprite goes.
    next: Vec<u32>,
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
        region: Area,
        is_visible: impl Fn(Area) -> bool,
    ) -> bool {
        self.seen.clear();
        let mut is_turned = false;
        for (index, sprite) in (first..).zip(sprites) {
            let bounds = sprite.bounds();
            let area @ Area { left, top, right, bottom } =
                Area::touching(bounds.min, bounds.max).intersection(region);
            if is_visible(area) {
                is_turned |= sprite.is_turned() | (sprite.across.x < 0.0) | (sprite.down.y < 0.0);
                self.seen
                    .push((index, [left, top, right - 1, bottom - 1].map(|at| (at >> CELL_BITS) as u16)));
            }
        }
        is_turned
    }

    /// Adds the run that was gathered, and gives the draw calls that show it in `region`: a scissor and a range for each.
    pub fn arrange(
        &mut self,
        source: Source,
        region: Area,
        is_software: bool,
        mut draw: impl FnMut(Area, Range<u32>),
    ) {
        let first = self.order.len();
        if is_software && self.seen.len() >= LEAST_SORTED {
            self.sort_into_cells(region, draw);
        } else if !self.seen.is_empty() {
            self.order.extend(self.seen.iter().map(|&(index, _)| index));
            draw(region, first as u32..self.order.len() as u32);
        }
        self.runs.push((source, first..self.order.len()));
    }

    /// A counting sort, which keeps the order within each cell.
    fn sort_into_cells(&mut self, region: Area, mut draw: impl FnMut(Area, Range<u32>)) {
        let (columns, rows) = (((region.right - 1) >> CELL_BITS) + 1, ((region.bottom - 1) >> CELL_BITS) + 1);
        self.next.clear();
        self.next.resize((columns * rows) as usize, 0);
        self.seen.iter().for_each(|&(_, cells)| each_cell(cells, columns, |cell| self.next[cell] += 1));
        let mut end = self.order.len() as u32;
        for (cell, next) in (0..).zip(&mut self.next) {
            let start = end;
            end += std::mem::replace(next, start);
            let (left, top) = ((cell % columns) << CELL_BITS, (cell / columns) << CELL_BITS);
            let area = Area { left, top, right: left + (1 << CELL_BITS), bottom: top + (1 << CELL_BITS) };
            if start < end {
                draw(area.intersection(region), start..end);
            }
        }
        self.order.resize(end as usize, 0);
        for &(index, cells) in &self.seen {
            each_cell(cells, columns, |cell| {
                self.order[self.next[cell] as usize] = index;
                self.next[cell] += 1;
            });
        }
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

#[inline]
fn each_cell(cells: [u16; 4], columns: i32, mut visit: impl FnMut(usize)) {
    let [left, top, right, bottom] = cells.map(usize::from);
    if (left, top) == (right, bottom) {
        return visit(top * columns as usize + left);
    }
    for row in top..bottom + 1 {
        (left..right + 1).for_each(|column| visit(row * columns as usize + column));
    }
}
