//! Rasterised glyphs and tiles of drawings, packed into a bounded number of textures.
//!
//! Framebuffers keep what was drawn on them, so throwing them out changes no pixel and damages nothing.

use std::hash::Hash;
use std::rc::Rc;

use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::glyphs::{GlyphBitmap, GlyphId, GlyphPixels, GlyphSource};
use crate::draw::outline::{Outline, PathStyle};
use crate::frame::data::FrameData;
use crate::frame::texture::{NewTexture, PixelRect, TextureFormat, TextureId};

const PAGE_SIDE: u32 = 1024;
/// What is kept between frames. One frame may use more, and the excess is freed as it ends.
pub(super) const KEPT_BYTES: usize = 16 << 20;
/// The same for the tiles of drawings: enough for one that fills a 4K screen.
pub(super) const KEPT_TILE_BYTES: usize = 64 << 20;
/// What one frame may use. Bitmaps beyond it are left out.
const MAX_BYTES: usize = 512 << 20;
/// Glyphs with no ink take no room in a page, so the table needs a bound of its own.
const KEPT_GLYPHS: usize = 1 << 18;
const KEPT_OUTLINES: usize = 512;
/// Larger text is filled from its outlines, which take no room.
pub(super) const LARGEST_BITMAP: f32 = 192.0;
/// The font size at which outlines are asked for.
pub(super) const OUTLINE_SIZE: f32 = 256.0;
/// Font sizes and horizontal positions are rounded to this many steps in a pixel.
pub(super) const STEPS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub source: u64,
    pub id: GlyphId,
    /// The font size, in steps.
    pub size: u16,
    /// How far right of a pixel's edge the origin is, in steps.
    pub shift: u8,
}

/// One tile of a drawing at one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileKey {
    pub vector: u64,
    pub size: UVec2,
    pub index: UVec2,
}

/// A bitmap in a page, with a clear pixel all round it.
#[derive(Clone, Copy)]
pub(super) struct PlacedBitmap {
    pub texture: TextureId,
    pub uv: [f32; 4],
    /// In pixels from its origin.
    pub rect: Rect,
    pub colored: bool,
}

struct Page {
    texture: TextureId,
    format: TextureFormat,
    space: AtlasAllocator,
    last_used: u64,
}

impl Page {
    #[inline]
    fn bytes(&self) -> usize {
        page_bytes(self.format)
    }
}

fn page_bytes(format: TextureFormat) -> usize {
    (PAGE_SIDE * PAGE_SIDE) as usize * format.bytes_per_texel()
}

pub(super) struct Atlas<K> {
    pages: Vec<Page>,
    bitmaps: FxHashMap<K, Option<PlacedBitmap>>,
    outlines: FxHashMap<(u64, GlyphId), Option<Rc<Outline>>>,
    frame: u64,
    padded: Vec<u8>,
}

impl<K> Default for Atlas<K> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            bitmaps: FxHashMap::default(),
            outlines: FxHashMap::default(),
            frame: 0,
            padded: Vec::new(),
        }
    }
}

impl Atlas<GlyphKey> {
    #[inline]
    pub fn glyph(
        &mut self,
        source: &dyn GlyphSource,
        key: GlyphKey,
        frame: &mut FrameData,
    ) -> Option<PlacedBitmap> {
        let offset = || Vec2::new(f32::from(key.shift) / STEPS, 0.0);
        self.bitmap(key, || source.rasterize(key.id, f32::from(key.size) / STEPS, offset()), frame)
    }

    pub fn outline(&mut self, source: &dyn GlyphSource, id: GlyphId) -> Option<Rc<Outline>> {
        if self.outlines.len() > KEPT_OUTLINES {
            self.outlines.clear();
        }
        let make =
            || Some(Rc::new(Outline::new(source.outline(id, OUTLINE_SIZE)?, PathStyle::Fill(Color::WHITE))));
        self.outlines.entry((source.id(), id)).or_insert_with(make).clone()
    }
}

impl<K: Eq + Hash> Atlas<K> {
    #[inline]
    pub fn bytes(&self) -> usize {
        self.pages.iter().map(Page::bytes).sum()
    }

    /// The bitmap with this key, which `rasterize` makes unless it is in a page.
    #[inline]
    pub fn bitmap(
        &mut self,
        key: K,
        rasterize: impl FnOnce() -> Option<GlyphBitmap>,
        frame: &mut FrameData,
    ) -> Option<PlacedBitmap> {
        let placed = match self.bitmaps.get(&key) {
            Some(&placed) => placed?,
            None => self.add(key, rasterize(), frame)?,
        };
        self.pages.iter_mut().find(|page| page.texture == placed.texture)?.last_used = self.frame;
        Some(placed)
    }

    #[cold]
    fn add(&mut self, key: K, bitmap: Option<GlyphBitmap>, frame: &mut FrameData) -> Option<PlacedBitmap> {
        let placed = match bitmap.filter(is_usable) {
            Some(bitmap) => Some(self.place(&bitmap, frame)?),
            None => None,
        };
        self.bitmaps.insert(key, placed);
        placed
    }

    fn place(&mut self, bitmap: &GlyphBitmap, frame: &mut FrameData) -> Option<PlacedBitmap> {
        let (format, bytes) = texels(bitmap);
        let size = bitmap.size + 2;
        let allocate = |page: &mut Page| {
            let corner = page.space.allocate(size2(size.x as i32, size.y as i32))?.rectangle.min;
            Some((page.texture, PixelRect::new(corner.x as u32, corner.y as u32, size.x, size.y)))
        };
        let (texture, rect) =
            match self.pages.iter_mut().rev().filter(|page| page.format == format).find_map(allocate) {
                Some(found) => found,
                None => allocate(self.add_page(format, frame)?)?,
            };

        let texel = format.bytes_per_texel();
        let (row, stride) = (bitmap.size.x as usize * texel, size.x as usize * texel);
        self.padded.clear();
        self.padded.resize(stride * size.y as usize, 0);
        for (to, from) in self.padded[stride..].chunks_mut(stride).zip(bytes.chunks(row)) {
            to[texel..][..row].copy_from_slice(from);
        }
        frame.upload(texture, rect, &self.padded);

        let corner = bitmap.offset.as_vec2() - 1.0;
        Some(PlacedBitmap {
            texture,
            uv: [rect.x, rect.y, rect.x + size.x, rect.y + size.y].map(|at| at as f32 / PAGE_SIDE as f32),
            rect: Rect { min: corner, max: corner + size.as_vec2() },
            colored: format == TextureFormat::Rgba8,
        })
    }

    fn add_page(&mut self, format: TextureFormat, frame: &mut FrameData) -> Option<&mut Page> {
        if self.bytes() + page_bytes(format) > MAX_BYTES {
            return None;
        }
        let texture = TextureId::fresh();
        let size = [PAGE_SIDE; 2];
        frame.new_textures.push(NewTexture { id: texture, size, format, mipmapped: false, target: false });
        let space = AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32));
        self.pages.push(Page { texture, format, space, last_used: self.frame });
        self.pages.last_mut()
    }

    /// Frees the pages that were used longest ago, until no more than `kept_bytes` are left.
    #[inline]
    pub fn end_frame(&mut self, kept_bytes: usize, frame: &mut FrameData) {
        let kept_bytes = if self.bitmaps.len() > KEPT_GLYPHS { 0 } else { kept_bytes };
        while self.bytes() > kept_bytes
            && let Some(oldest) = (0..self.pages.len()).min_by_key(|&index| self.pages[index].last_used)
        {
            let texture = self.pages.remove(oldest).texture;
            self.bitmaps.retain(|_, placed| placed.is_none_or(|placed| placed.texture != texture));
            frame.freed_textures.push(texture);
        }
        if kept_bytes == 0 {
            *self = Self::default();
        }
        self.frame += 1;
    }
}

fn texels(bitmap: &GlyphBitmap) -> (TextureFormat, &[u8]) {
    match &bitmap.pixels {
        GlyphPixels::Coverage(bytes) => (TextureFormat::Coverage8, bytes),
        GlyphPixels::Color(bytes) => (TextureFormat::Rgba8, bytes),
    }
}

fn is_usable(bitmap: &GlyphBitmap) -> bool {
    let (format, bytes) = texels(bitmap);
    bitmap.size.min_element() > 0
        && bitmap.size.max_element() <= PAGE_SIDE - 2
        && bytes.len() == bitmap.size.element_product() as usize * format.bytes_per_texel()
}
