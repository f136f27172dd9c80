//! Text: fonts, shaping, line layout and the [`Text`] component.
//!
//! Bottom up: `faces` and `fallback` choose a font for each grapheme, `shaper` turns words into glyphs, `paragraph`
//! and `flow` make lines of them, and `layout` is what gets painted, through `raster`.

pub(crate) mod characters;
mod component;
mod context;
pub(crate) mod engine;
mod faces;
mod fallback;
pub(crate) mod flow;
mod font;
mod instances;
pub(crate) mod layout;
mod painter;
mod pairs;
pub(crate) mod paragraph;
mod raster;
pub(crate) mod rows;
mod shaper;
mod span;
pub(crate) mod style;
#[cfg(test)]
mod tests;

pub use component::Text;
pub(crate) use context::with_engine;
pub use context::{TextContext, font_fingerprint};
pub use font::{Font, FontError, FontWeight};
pub use layout::TextLayout;
pub use painter::TextPainter;
pub use span::Span;
pub use style::{TextAlign, TextStyle, TextWidth, VerticalAlign};
