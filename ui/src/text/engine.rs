//! One world's fonts, caches and scratch space.

use glam::Vec2;

use super::fallback::FontBook;
use super::flow::{Flow, Source};
use super::layout::TextLayout;
use super::rows::{Row, rows};
use super::shaper::Shaper;
use super::style::TextWidth;

/// Lays out text. It needs no world.
pub(crate) struct TextEngine {
    pub(super) shaper: Shaper,
    pub(super) flow: Flow,
    generation: u64,
}

impl Default for TextEngine {
    fn default() -> Self {
        Self { shaper: Shaper::new(), flow: Flow::default(), generation: 0 }
    }
}

impl TextEngine {
    /// Grows whenever the fonts change, and with them what a layout would be.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub(super) fn book_mut(&mut self) -> &mut FontBook {
        self.generation += 1;
        self.shaper.book_mut()
    }

    pub fn measure(&mut self, source: Source<'_>, width: TextWidth) -> Vec2 {
        self.flow.lay_out(&mut self.shaper, source, width);
        self.flow.size
    }

    pub fn lay_out(&mut self, source: Source<'_>, width: TextWidth) -> TextLayout {
        self.flow.lay_out(&mut self.shaper, source, width);
        TextLayout::new(&self.flow, self.shaper.instances.rasterizer.clone())
    }

    /// Also says where each grapheme is, for a caret.
    pub fn lay_out_rows(&mut self, source: Source<'_>, width: TextWidth) -> (TextLayout, Vec<Row>) {
        (self.lay_out(source, width), rows(&self.flow, source.text()))
    }
}
