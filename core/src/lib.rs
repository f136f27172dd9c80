//! Viewfinder's world: nodes, components, scenes, canvases and cameras.

mod color;
mod draw;
mod rect;

pub use color::{Color, ParseColorError};
pub use draw::path::Path;
pub use rect::Rect;

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::draw::glyphs::{Glyph, GlyphBitmap, GlyphId, GlyphPixels, GlyphRun, GlyphSource};
}
