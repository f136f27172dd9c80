//! Stretches of text that differ from the style around them.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use viewfinder_core::Color;

use super::font::{Font, FontWeight};
use super::style::TextStyle;

/// A piece of a [`Text`](super::Text) with looks of its own. What it does not set comes from the text's style.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Span {
    pub(super) text: String,
    pub(super) overrides: Overrides,
}

impl Span {
    /// A span that looks like the text around it.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), overrides: Overrides::default() }
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Sets the font size, in logical units. A larger size makes its line taller.
    #[must_use]
    pub fn size(mut self, size: f32) -> Self {
        self.overrides.size = Some(size);
        self
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.overrides.color = Some(color);
        self
    }

    /// Sets the font family.
    #[must_use]
    pub fn font(mut self, font: Font) -> Self {
        self.overrides.font = Some(font);
        self
    }

    /// Uses the bundled fixed-width family.
    #[must_use]
    pub fn monospace(self) -> Self {
        self.font(Font::MONOSPACE)
    }

    /// Sets the weight.
    #[must_use]
    pub fn weight(mut self, weight: FontWeight) -> Self {
        self.overrides.weight = Some(weight);
        self
    }

    /// Sets the weight to bold.
    #[must_use]
    pub fn bold(self) -> Self {
        self.weight(FontWeight::BOLD)
    }

    /// Makes the span italic.
    #[must_use]
    pub fn italic(mut self) -> Self {
        self.overrides.italic = true;
        self
    }

    /// Draws a line under the span.
    #[must_use]
    pub fn underline(mut self) -> Self {
        self.overrides.underline = true;
        self
    }

    /// Draws a line through the span.
    #[must_use]
    pub fn strikethrough(mut self) -> Self {
        self.overrides.strikethrough = true;
        self
    }
}

impl From<&str> for Span {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Span {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

/// A span in a scene file.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Span", default, deny_unknown_fields)]
struct Saved {
    text: String,
    size: Option<f32>,
    color: Option<Color>,
    font: Option<Font>,
    weight: Option<FontWeight>,
    italic: bool,
    underline: bool,
    strikethrough: bool,
}

impl From<Saved> for Span {
    fn from(Saved { text, size, color, font, weight, italic, underline, strikethrough }: Saved) -> Self {
        Self { text, overrides: Overrides { size, color, font, weight, italic, underline, strikethrough } }
    }
}

impl From<Span> for Saved {
    fn from(Span { text, overrides }: Span) -> Self {
        let Overrides { size, color, font, weight, italic, underline, strikethrough } = overrides;
        Self { text, size, color, font, weight, italic, underline, strikethrough }
    }
}

/// What a span changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Overrides {
    pub size: Option<f32>,
    color: Option<Color>,
    font: Option<Font>,
    weight: Option<FontWeight>,
    italic: bool,
    underline: bool,
    strikethrough: bool,
}

impl Overrides {
    pub fn applied_to(&self, style: &TextStyle) -> TextStyle {
        TextStyle {
            size: self.size.unwrap_or(style.size),
            color: self.color.unwrap_or(style.color),
            font: self.font.unwrap_or(style.font),
            weight: self.weight.unwrap_or(style.weight),
            italic: self.italic || style.italic,
            underline: self.underline || style.underline,
            strikethrough: self.strikethrough || style.strikethrough,
            ..*style
        }
    }
}

/// The bytes that a span covers. A text's ranges are in order and do not overlap.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StyledRange {
    pub range: Range<usize>,
    pub overrides: Overrides,
}
