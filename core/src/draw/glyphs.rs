//! Shaped text, and the trait through which its glyphs become pixels.

use std::fmt;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::path::Path;

/// Names one glyph of one font in one style, at no particular size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlyphId {
    /// The face and whatever else changes its looks, such as a weight or a slant, numbered by the source.
    pub font: u32,
    /// The glyph's index in that face.
    pub index: u32,
}

/// One glyph of a [`GlyphRun`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Which glyph it is.
    pub id: GlyphId,
    /// The font size, in logical units.
    pub size: f32,
    /// Its origin on the baseline, in logical units from the run's origin.
    pub position: Vec2,
    /// A colour of its own, in place of the one that the run is painted with.
    pub color: Option<Color>,
}

/// The pixels of a [`GlyphBitmap`], in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub enum GlyphPixels {
    /// One byte of coverage a pixel, which is painted in the text's colour.
    Coverage(Vec<u8>),
    /// Premultiplied sRGB and alpha, four bytes a pixel, as of an emoji.
    Color(Vec<u8>),
}

/// A rasterised glyph.
#[derive(Clone, Debug, PartialEq)]
pub struct GlyphBitmap {
    /// From the glyph's origin to the top left corner of the bitmap, in pixels, y down.
    pub offset: IVec2,
    /// The width and the height, in pixels.
    pub size: UVec2,
    /// The pixels.
    pub pixels: GlyphPixels,
}

/// Turns glyphs into pixels. The same arguments must always give the same answer, since answers are cached.
pub trait GlyphSource: Send + Sync + 'static {
    /// Tells this source from every other one of the process, past or present, that numbers its fonts differently.
    fn id(&self) -> u64;

    /// The glyph at a font size of `pixels`, which is positive and at most 512, with its origin moved right and
    /// down by `offset`, each from 0 to 1. `None` if it has no ink.
    fn rasterize(&self, glyph: GlyphId, pixels: f32, offset: Vec2) -> Option<GlyphBitmap>;

    /// The glyph's outline at a font size of `size`, about its origin, y down. Very large text is filled from
    /// this. `None` for a coloured glyph, whose largest bitmap is then stretched.
    fn outline(&self, glyph: GlyphId, size: f32) -> Option<Path>;
}

/// Shaped text in logical units, ready to be painted at any density. Clones share their glyphs.
#[derive(Clone)]
pub struct GlyphRun(Arc<Run>);

struct Run {
    source: Arc<dyn GlyphSource>,
    glyphs: Vec<Glyph>,
    bounds: Rect,
}

impl GlyphRun {
    /// A run whose ink lies within `bounds`. Ink beyond them is cut off.
    pub fn new(source: Arc<dyn GlyphSource>, glyphs: Vec<Glyph>, bounds: Rect) -> Self {
        Self(Arc::new(Run { source, glyphs, bounds }))
    }

    /// What rasterises its glyphs.
    pub fn source(&self) -> &dyn GlyphSource {
        &*self.0.source
    }

    /// Its glyphs, in the order of painting.
    pub fn glyphs(&self) -> &[Glyph] {
        &self.0.glyphs
    }

    /// The rectangle that holds all its ink.
    pub fn bounds(&self) -> Rect {
        self.0.bounds
    }
}

/// Runs are equal when one is a clone of the other.
impl PartialEq for GlyphRun {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for GlyphRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GlyphRun")
            .field("glyphs", &self.0.glyphs.len())
            .field("bounds", &self.0.bounds)
            .finish()
    }
}
