//! Text: fonts, shaping, line layout and the [`Text`] component.
//!
//! Bottom up: `faces` and `fallback` choose a font for each grapheme, `shaper` turns words into glyphs, `paragraph`
//! and `flow` make lines of them, and `layout` is what gets painted, through `raster`.

mod ascii_shaping;
pub(crate) mod characters;
mod color_glyph;
mod color_paint;
mod component;
mod context;
pub(crate) mod engine;
mod faces;
mod fallback;
pub(crate) mod flow;
mod font;
pub(crate) mod layout;
mod loaded_faces;
mod painter;
pub(crate) mod paragraph;
mod raster;
pub(crate) mod rows;
mod shaper;
mod span;
pub(crate) mod style;
#[cfg(test)]
mod tests;

pub(crate) use component::AutoSize;
pub use component::Text;
pub(crate) use context::with_engine;
pub use context::{TextContext, font_fingerprint};
pub use font::{Font, FontError, FontWeight};
pub use layout::TextLayout;
pub use painter::TextPainter;
pub use span::Span;
pub use style::{TextAlign, TextStyle, TextWidth, VerticalAlign};
