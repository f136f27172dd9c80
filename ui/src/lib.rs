//! Viewfinder's text, layout and widgets.

#[cfg(test)]
mod editing;
mod text;

pub use text::{
    Font, FontError, FontWeight, Span, Text, TextAlign, TextContext, TextLayout, TextPainter, TextStyle,
    TextWidth, VerticalAlign,
};
