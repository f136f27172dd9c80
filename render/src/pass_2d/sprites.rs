//! From a frame's sprites to their vertices, in the order that a device draws fastest.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use viewfinder_core::internal::frame::SpriteInstance;
use viewfinder_core::internal::nodes::prefetch;
use vulkano::format::Format;

use super::area::Area;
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
}

impl Sprite {
    pub const FIELDS: &[Format] = {
        const FOUR: Format = Format::R32G32B32A32_SFLOAT;
        &[FOUR, FOUR, FOUR, Format::R8G8B8A8_UNORM]
    };

    /// `None` if one of its numbers is not finite.
    #[inline]
    pub fn new(&SpriteInstance { origin, size, uv, color }: &SpriteInstance, source: Source) -> Option<Self> {
        let (from, to) = (Vec2::new(uv[0], uv[1]), Vec2::new(uv[2], uv[3]));
        let (uv_step, uv_limits) = ((to - from) / size, source.uv_limits(from, to));
        (uv_step + origin).is_finite().then_some(Self { origin, size, uv: from, uv_step, uv_limits, color })
    }

    /// The pixels of `region` that it touches.
    #[inline]
    pub fn bounds(&self, region: Area) -> Area {
        Area::touching(self.origin, self.origin + self.size).intersection(region)
    }
}

/// Sprites that follow each other, and the cells of the target that each touches.
#[derive(Default)]
pub(super) struct Run {
    sprites: Vec<Sprite>,
    /// The first column and row, and the last.
    cells: Vec<[u16; 4]>,
    /// For each cell, where its next sprite goes.
    next: Vec<u32>,
}

impl Run {
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.cells.clear();
    }

    /// `bounds` are the sprite's, and not empty.
    #[inline]
    pub fn push(&mut self, sprite: Sprite, bounds: Area) {
        let Area { left, top, right, bottom } = bounds;
        self.sprites.push(sprite);
        self.cells.push([left, top, right - 1, bottom - 1].map(|pixel| (pixel >> CELL_BITS) as u16));
    }

    /// Adds itself to `sprites`, and gives the draw calls that show it in `region`: a scissor and a range for each.
    pub fn arrange(
        &mut self,
        region: Area,
        is_software: bool,
        sprites: &mut Vec<Sprite>,
        mut draw: impl FnMut(Area, Range<u32>),
    ) {
        let first = sprites.len() as u32;
        if !is_software || self.sprites.len() < LEAST_SORTED {
            sprites.extend_from_slice(&self.sprites);
            if !self.sprites.is_empty() {
                draw(region, first..sprites.len() as u32);
            }
            return;
        }
        // A counting sort, which keeps the order within each cell.
        let (columns, rows) = (((region.right - 1) >> CELL_BITS) + 1, ((region.bottom - 1) >> CELL_BITS) + 1);
        self.next.clear();
        self.next.resize((columns * rows) as usize, 0);
        self.cells.iter().for_each(|&cells| each_cell(cells, columns, |cell| self.next[cell] += 1));
        let mut end = first;
        for (cell, next) in (0..).zip(&mut self.next) {
            let start = end;
            end += std::mem::replace(next, start);
            let (left, top) = ((cell % columns) << CELL_BITS, (cell / columns) << CELL_BITS);
            let area = Area { left, top, right: left + (1 << CELL_BITS), bottom: top + (1 << CELL_BITS) };
            if start < end {
                draw(area.intersection(region), start..end);
            }
        }
        sprites.resize(end as usize, Sprite::zeroed());
        for (sprite, &cells) in self.sprites.iter().zip(&self.cells) {
            each_cell(cells, columns, |cell| {
                let at = self.next[cell] as usize;
                prefetch(sprites, at + 2);
                sprites[at] = *sprite;
                self.next[cell] += 1;
            });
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
