//! How boxes and lines look: fills, corner radii, strokes and shadows.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::draw::color::Color;

/// A colour for each corner of a box, blended in between. A single [`Color`] converts into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fill(pub(crate) [Color; 4]);

/// One colour, or those of the four corners with spaces between.
impl Serialize for Fill {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let count = if self.is_uniform() { 1 } else { 4 };
        serializer.serialize_str(&self.0.map(|color| color.to_string())[..count].join(" "))
    }
}

impl<'de> Deserialize<'de> for Fill {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let colors: Result<Vec<Color>, _> = text.split_whitespace().take(5).map(str::parse).collect();
        match colors.map_err(serde::de::Error::custom)?[..] {
            [color] => Ok(color.into()),
            [a, b, c, d] => Ok(Self([a, b, c, d])),
            _ => Err(serde::de::Error::custom("a fill is one colour, or four for its corners")),
        }
    }
}

impl Fill {
    #[inline]
    pub(crate) fn is_uniform(&self) -> bool {
        let [a, b, c, d] = self.0.map(|color| u32::from_ne_bytes(color.to_array()));
        (a ^ b) | (a ^ c) | (a ^ d) == 0
    }

    /// A gradient from the top edge to the bottom edge.
    pub const fn vertical(top: Color, bottom: Color) -> Self {
        Self([top, top, bottom, bottom])
    }

    /// A gradient from the left edge to the right edge.
    pub const fn horizontal(left: Color, right: Color) -> Self {
        Self([left, right, right, left])
    }

    /// A colour for each corner, clockwise.
    pub const fn corners(top_left: Color, top_right: Color, bottom_right: Color, bottom_left: Color) -> Self {
        Self([top_left, top_right, bottom_right, bottom_left])
    }

    /// Whether nothing shows through it anywhere.
    pub fn is_opaque(self) -> bool {
        self.0.iter().all(|color| color.is_opaque())
    }

    pub(crate) fn is_transparent(self) -> bool {
        self.0.iter().all(|color| color.is_transparent())
    }
}

impl From<Color> for Fill {
    #[inline]
    fn from(color: Color) -> Self {
        Self([color; 4])
    }
}

/// The radii of a box's corners. One number converts into it, and so do four, clockwise from the top left.
///
/// A radius is cut to half the box's shorter side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Radii(pub(crate) [f32; 4]);

impl Radii {
    /// Square corners.
    pub const ZERO: Self = Self([0.0; 4]);

    /// Rounds the two top corners.
    pub const fn top(radius: f32) -> Self {
        Self([radius, radius, 0.0, 0.0])
    }

    /// Rounds the two bottom corners.
    pub const fn bottom(radius: f32) -> Self {
        Self([0.0, 0.0, radius, radius])
    }

    /// Rounds the two left corners.
    pub const fn left(radius: f32) -> Self {
        Self([radius, 0.0, 0.0, radius])
    }

    /// Rounds the two right corners.
    pub const fn right(radius: f32) -> Self {
        Self([0.0, radius, radius, 0.0])
    }

    /// The radii, clockwise from the top left.
    pub const fn to_array(self) -> [f32; 4] {
        self.0
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.iter().all(|radius| radius.is_finite())
    }

    /// As they are drawn on a box of this size.
    #[inline]
    pub(crate) fn fitted(self, size: Vec2) -> [f32; 4] {
        let most = size.min_element() * 0.5;
        self.0.map(|radius| radius.min(most).max(0.0))
    }
}

impl From<f32> for Radii {
    #[inline]
    fn from(radius: f32) -> Self {
        Self([radius; 4])
    }
}

impl From<[f32; 4]> for Radii {
    fn from(radii: [f32; 4]) -> Self {
        Self(radii)
    }
}

/// How a line, a border or an outline is drawn. `(width, color)` converts into one.
///
/// Lines end flat and meet in a point, unless they are [`round`](Self::round). Very sharp points are cut off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stroke {
    pub(crate) width: f32,
    pub(crate) color: Color,
    pub(crate) round: bool,
    pub(crate) dashes: Option<(f32, f32)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) screen_sized: bool,
}

impl Stroke {
    /// A solid stroke.
    pub const fn new(width: f32, color: Color) -> Self {
        Self { width, color, round: false, dashes: None, screen_sized: false }
    }

    /// Rounds its ends and joins.
    pub const fn round(mut self) -> Self {
        self.round = true;
        self
    }

    /// Draws `dash` units and leaves out `gap`, in turn. Dashes too fine or too many to see merge into a line.
    pub const fn dashed(mut self, dash: f32, gap: f32) -> Self {
        self.dashes = Some((dash, gap));
        self
    }

    /// Measures its width and its dashes in logical pixels of the screen, so that they are the same through every
    /// camera, at any zoom, and however the node is scaled. Such a border, if dashed, lies half to each side of its edge.
    pub const fn screen_sized(mut self) -> Self {
        self.screen_sized = true;
        self
    }

    /// Its width.
    pub const fn width(self) -> f32 {
        self.width
    }

    /// Its colour.
    pub const fn color(self) -> Color {
        self.color
    }

    pub(crate) fn is_finite(self) -> bool {
        self.width.is_finite() && self.dashes.is_none_or(|(dash, gap)| (dash + gap).is_finite())
    }

    pub(crate) fn is_visible(self) -> bool {
        self.is_finite() && self.width > 0.0 && !self.color.is_transparent()
    }
}

impl From<(f32, Color)> for Stroke {
    fn from((width, color): (f32, Color)) -> Self {
        Self::new(width, color)
    }
}

/// The soft shadow of a box, measured as in CSS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoxShadow {
    pub(crate) color: Color,
    pub(crate) blur: f32,
    pub(crate) offset: Vec2,
    pub(crate) spread: f32,
}

impl BoxShadow {
    /// A shadow that fades over `blur` units to each side of the box's edge.
    pub const fn new(blur: f32, color: Color) -> Self {
        Self { color, blur, offset: Vec2::ZERO, spread: 0.0 }
    }

    /// Moves it.
    pub const fn offset(mut self, x: f32, y: f32) -> Self {
        self.offset = Vec2::new(x, y);
        self
    }

    /// Grows it on every side; a negative spread shrinks it.
    pub const fn spread(mut self, spread: f32) -> Self {
        self.spread = spread;
        self
    }

    pub(crate) fn is_finite(self) -> bool {
        self.offset.is_finite() && self.blur.is_finite() && self.spread.is_finite()
    }
}
