//! How text looks and how it fills its box.

use serde::{Deserialize, Serialize};
use viewfinder_core::Color;

use super::font::{Font, FontWeight};

/// Where lines lie across their box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextAlign {
    /// Left in a left-to-right paragraph, right in a right-to-left one.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// Opposite to `Start`.
    End,
    /// Left, whatever the direction.
    Left,
    /// Right, whatever the direction.
    Right,
    /// Spaces grow so that every line but a paragraph's last fills the width.
    Justify,
}

/// Where text lies in a box that is taller than it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VerticalAlign {
    /// At the top.
    #[default]
    Top,
    /// In the middle.
    Middle,
    /// At the bottom.
    Bottom,
}

/// The font, size, colour and flow of text. By default it is white, 16 units in size, and wraps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextStyle {
    pub(crate) font: Font,
    pub(crate) size: f32,
    pub(crate) color: Color,
    pub(crate) weight: FontWeight,
    pub(crate) italic: bool,
    pub(crate) underline: bool,
    pub(crate) strikethrough: bool,
    pub(crate) tabular_numbers: bool,
    pub(crate) line_height: f32,
    pub(crate) align: TextAlign,
    pub(crate) vertical_align: VerticalAlign,
    pub(crate) wrap: bool,
    pub(crate) max_lines: u32,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(16.0, Color::WHITE)
    }
}

impl TextStyle {
    /// The default font at this size, in logical units, and in this colour.
    pub const fn new(size: f32, color: Color) -> Self {
        Self {
            font: Font::DEFAULT,
            size,
            color,
            weight: FontWeight::REGULAR,
            italic: false,
            underline: false,
            strikethrough: false,
            tabular_numbers: false,
            line_height: 1.25,
            align: TextAlign::Start,
            vertical_align: VerticalAlign::Top,
            wrap: true,
            max_lines: u32::MAX,
        }
    }
}

/// Gives a type the builders of a style. `$style` is the path from the type to its `TextStyle`.
macro_rules! style_builders {
    ($type:ty $(, $style:ident)?) => {
        impl $type {
            /// Sets the font size, in logical units. At 0 nothing is drawn.
            #[must_use]
            pub const fn size(mut self, size: f32) -> Self {
                self$(.$style)?.size = size;
                self
            }

            /// Sets the colour.
            #[must_use]
            pub const fn color(mut self, color: viewfinder_core::Color) -> Self {
                self$(.$style)?.color = color;
                self
            }

            /// Sets the font family.
            #[must_use]
            pub const fn font(mut self, font: $crate::text::font::Font) -> Self {
                self$(.$style)?.font = font;
                self
            }

            /// Uses the bundled fixed-width family.
            #[must_use]
            pub const fn monospace(self) -> Self {
                self.font($crate::text::font::Font::MONOSPACE)
            }

            /// Sets the weight.
            #[must_use]
            pub const fn weight(mut self, weight: $crate::text::font::FontWeight) -> Self {
                self$(.$style)?.weight = weight;
                self
            }

            /// Sets the weight to bold.
            #[must_use]
            pub const fn bold(self) -> Self {
                self.weight($crate::text::font::FontWeight::BOLD)
            }

            /// Makes the text italic.
            #[must_use]
            pub const fn italic(mut self) -> Self {
                self$(.$style)?.italic = true;
                self
            }

            /// Draws a line under the text.
            #[must_use]
            pub const fn underline(mut self) -> Self {
                self$(.$style)?.underline = true;
                self
            }

            /// Draws a line through the text.
            #[must_use]
            pub const fn strikethrough(mut self) -> Self {
                self$(.$style)?.strikethrough = true;
                self
            }

            /// Gives all digits one width, so that a changing number stands still.
            #[must_use]
            pub const fn tabular_numbers(mut self) -> Self {
                self$(.$style)?.tabular_numbers = true;
                self
            }

            /// Sets the distance between lines, as a multiple of the font size. The default is 1.25.
            #[must_use]
            pub const fn line_height(mut self, multiple: f32) -> Self {
                self$(.$style)?.line_height = multiple;
                self
            }

            /// Sets where lines lie across the box.
            #[must_use]
            pub const fn align(mut self, align: $crate::text::style::TextAlign) -> Self {
                self$(.$style)?.align = align;
                self
            }

            /// Sets where the text lies in a box that is taller than it.
            #[must_use]
            pub const fn vertical_align(mut self, align: $crate::text::style::VerticalAlign) -> Self {
                self$(.$style)?.vertical_align = align;
                self
            }

            /// Centres the text in its box, both ways.
            #[must_use]
            pub const fn centered(self) -> Self {
                self.align($crate::text::style::TextAlign::Center)
                    .vertical_align($crate::text::style::VerticalAlign::Middle)
            }

            /// Sets whether lines break at the box's width. Line breaks in the text always do.
            #[must_use]
            pub const fn wrap(mut self, wrap: bool) -> Self {
                self$(.$style)?.wrap = wrap;
                self
            }

            /// Shows at most this many lines (at least one), and ends the last with "…" if there is more.
            #[must_use]
            pub const fn max_lines(mut self, lines: u32) -> Self {
                self$(.$style)?.max_lines = lines;
                self
            }

            /// Shows one line, and ends it with "…" if the text does not fit.
            #[must_use]
            pub const fn ellipsis(self) -> Self {
                self.max_lines(1)
            }
        }
    };
}
pub(super) use style_builders;

style_builders!(TextStyle);

/// The width that text is fitted to. An `f32` converts to [`Within`](Self::Within).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TextWidth {
    /// As narrow as it gets without breaking a word.
    MinContent,
    /// As wide as its longest paragraph.
    MaxContent,
    /// A box of this width. A word that is wider is broken.
    Within(f32),
}

impl From<f32> for TextWidth {
    fn from(width: f32) -> Self {
        Self::Within(width)
    }
}
