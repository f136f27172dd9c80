//! The drawing behind an image that is sharp at any size.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec2;

/// A drawing is rasterised in tiles of this many pixels a side, so that only what is in sight takes time and memory.
/// Four of them fill a page of an atlas.
pub(crate) const TILE_SIDE: u32 = 510;

/// Given the size of the whole, and the corner and size of a part of it, returns that part's premultiplied pixels.
type Rasterize = Box<dyn Fn(UVec2, UVec2, UVec2) -> Vec<u8> + Send + Sync>;

pub(crate) struct Vector {
    pub id: u64,
    /// The SVG that it was made from, by which it is saved.
    pub source: String,
    /// It is never rasterised wider or higher than this.
    pub largest_side: f32,
    rasterize: Rasterize,
}

#[cfg_attr(not(feature = "svg"), expect(dead_code, reason = "only an SVG makes one"))]
impl Vector {
    pub fn new(source: String, largest_side: f32, rasterize: Rasterize) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), source, largest_side, rasterize }
    }

    /// All its pixels at this size, not premultiplied; `None` if the rasteriser failed.
    pub fn to_rgba(&self, size: UVec2) -> Option<Vec<u8>> {
        let mut rgba = vec![[0; 4]; size.element_product() as usize];
        let tiles = size.map(|side| side.div_ceil(TILE_SIDE));
        for index in (0..tiles.element_product()).map(|tile| UVec2::new(tile % tiles.x, tile / tiles.x)) {
            let ((part, bytes), corner) = (self.tile(size, index)?, index * TILE_SIDE);
            for (y, row) in (corner.y..size.y).zip(bytes.as_chunks::<4>().0.chunks(part.x as usize)) {
                let line = &mut rgba[(y * size.x) as usize..][corner.x as usize..size.x as usize];
                line.iter_mut().zip(row).for_each(|(to, &from)| *to = unmultiplied(from));
            }
        }
        Some(rgba.into_flattened())
    }
}

impl Vector {
    /// The size and the premultiplied pixels of one tile of it at this size; `None` if the rasteriser failed.
    pub fn tile(&self, size: UVec2, index: UVec2) -> Option<(UVec2, Vec<u8>)> {
        // A tile at the edge is as large as the others, since how far a filter looks around depends on that.
        let part = size.min(UVec2::splat(TILE_SIDE));
        let pixels = catch_unwind(AssertUnwindSafe(|| (self.rasterize)(size, index * TILE_SIDE, part)));
        Some((part, pixels.ok()?))
    }
}

fn unmultiplied(pixel @ [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    if alpha == 0 || alpha == 255 {
        return pixel;
    }
    let whole =
        |channel: u8| ((u32::from(channel) * 255 + u32::from(alpha) / 2) / u32::from(alpha)).min(255) as u8;
    [whole(red), whole(green), whole(blue), alpha]
}
