//! Viewfinder's world: nodes, components, scenes, canvases and cameras.

mod color;
mod draw;
mod frame;
mod rect;

pub use color::{Color, ParseColorError};
pub use draw::path::Path;
pub use frame::data::Frame;
pub use rect::Rect;

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::draw::glyphs::{Glyph, GlyphBitmap, GlyphId, GlyphPixels, GlyphRun, GlyphSource};
    pub use crate::frame::data::{Batch, Clip, FrameData, Geometry, Pass, Pass2d, Quad, Region, Vertex};
    pub use crate::frame::data_3d::*;
    pub use crate::frame::data_texture::*;
}
