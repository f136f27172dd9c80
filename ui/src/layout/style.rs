//! How a node asks to be laid out.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Error, Result};

/// The most tracks that a grid lists, and that one item spans.
const MAX_TRACKS: usize = 1000;
/// The longest length. Sums of them stay finite.
pub(crate) const MAX_LENGTH: f32 = 1e9;

/// A width or a height. An `f32` converts to [`Units`](Self::Units).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Length {
    /// What the content needs.
    Auto,
    /// Logical units.
    Units(f32),
    /// A share of the parent's side, where 100 is all of it.
    Percent(f32),
}

impl Length {
    /// All of the parent's side.
    pub const FULL: Self = Self::Percent(100.0);
}

impl From<f32> for Length {
    fn from(units: f32) -> Self {
        Self::Units(units)
    }
}

/// A length for each side of a box. One number converts to it, and so do `(horizontal, vertical)` and
/// `[top, right, bottom, left]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edges {
    /// Above.
    pub top: f32,
    /// To the right.
    pub right: f32,
    /// Below.
    pub bottom: f32,
    /// To the left.
    pub left: f32,
}

impl From<f32> for Edges {
    fn from(all: f32) -> Self {
        [all; 4].into()
    }
}

impl From<(f32, f32)> for Edges {
    fn from((horizontal, vertical): (f32, f32)) -> Self {
        [vertical, horizontal, vertical, horizontal].into()
    }
}

impl From<[f32; 4]> for Edges {
    fn from([top, right, bottom, left]: [f32; 4]) -> Self {
        Self { top, right, bottom, left }
    }
}

/// Where children lie across a row or column, or up and down in their grid cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// At the top, or the left.
    Start,
    /// In the middle.
    Center,
    /// At the bottom, or the right.
    End,
    /// From side to side, unless the child has a size of its own.
    Stretch,
}

/// Where children lie along a row or column that has room to spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Justify {
    /// Together at the start.
    Start,
    /// Together in the middle.
    Center,
    /// Together at the end.
    End,
    /// With the room between them.
    SpaceBetween,
    /// With equal room between and beside them.
    SpaceEvenly,
}

/// The size of a grid's column or row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Track {
    /// What its content needs.
    Auto,
    /// Logical units.
    Units(f32),
    /// This many shares of the room that the others leave.
    Share(f32),
}

/// The place in its parent's box, or on its canvas, that a node keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// The share of the spare room that lies before the node.
    pub(crate) fn share(self) -> Vec2 {
        Vec2::new(f32::from(self as u8 % 3), f32::from(self as u8 / 3)) / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Flow {
    Row,
    Column,
    Grid,
}

macro_rules! layout {
    ($($(#[$meta:meta])* $field:ident: $type:ty,)*) => {
        /// Lays a node out, and with [`row`](Self::row), [`column`](Self::column) or [`grid`](Self::grid) its children.
        ///
        /// What it leaves unsaid comes from the node's widget: a panel keeps its padding when it is made a row. A size
        /// given to the node itself, as by `set_size`, counts as its width and height where this names none; a side of 0
        /// does not. Children that have no layout and are no widgets are placed, and keep their size. Hidden ones take no
        /// room.
        ///
        /// A node whose parent does not lay it out stays where it was put, unless it is [anchored](Self::anchor).
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[must_use]
        pub struct Layout {
            $($(#[$meta])* #[serde(skip_serializing_if = "viewfinder_core::internal::files::is_unset")] pub(crate) $field: Option<$type>,)*
        }

        impl Layout {
            /// This one, with what it leaves unsaid taken from `base`.
            pub fn or(self, base: Self) -> Self {
                Self { $($field: self.$field.or(base.$field),)* }
            }
        }
    };
}

layout! {
    flow: Flow,
    columns: Box<[Track]>,
    rows: Box<[Track]>,
    wrap: bool,
    gap: Vec2,
    padding: Edges,
    align: Align,
    justify: Justify,
    width: Length,
    height: Length,
    min_width: Length,
    min_height: Length,
    max_width: Length,
    max_height: Length,
    aspect_ratio: f32,
    margin: Edges,
    grow: f32,
    spread: bool,
    shrink: bool,
    align_self: Align,
    span: (u16, u16),
    anchor: Anchor,
    free: bool,
    #[serde(skip)]
    filling: f32,
}

impl Layout {
    /// A layout that says nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Children from left to right, centred up and down.
    pub fn row() -> Self {
        Self { flow: Some(Flow::Row), ..Self::new() }
    }

    /// Children from top to bottom, each as wide as the column.
    pub fn column() -> Self {
        Self { flow: Some(Flow::Column), ..Self::new() }
    }

    /// Children in these columns, row after row. Beyond 10,000 rows, they share the last.
    pub fn grid(columns: impl IntoIterator<Item = Track>) -> Self {
        let columns = columns.into_iter().take(MAX_TRACKS + 1).collect();
        Self { flow: Some(Flow::Grid), columns: Some(columns), ..Self::new() }
    }

    /// Sets the heights of a grid's first rows. The rest are as tall as their content.
    pub fn rows(self, rows: impl IntoIterator<Item = Track>) -> Self {
        Self { rows: Some(rows.into_iter().take(MAX_TRACKS + 1).collect()), ..self }
    }

    /// Starts a new line when the children do not fit.
    pub fn wrap(self) -> Self {
        Self { wrap: Some(true), ..self }
    }

    /// Sets the room between children.
    pub fn gap(self, gap: f32) -> Self {
        self.gaps(gap, gap)
    }

    /// Sets the room between children that lie side by side, and between those that lie one above the other.
    pub fn gaps(self, horizontal: f32, vertical: f32) -> Self {
        Self { gap: Some(Vec2::new(horizontal, vertical)), ..self }
    }

    /// Sets the room between the node's edges and its content.
    pub fn padding(self, padding: impl Into<Edges>) -> Self {
        Self { padding: Some(padding.into()), ..self }
    }

    /// Sets where the children lie across the row or column.
    pub fn align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    /// Sets where the children lie along the row or column.
    pub fn justify(self, justify: Justify) -> Self {
        Self { justify: Some(justify), ..self }
    }

    /// Centres the children both ways.
    pub fn centered(self) -> Self {
        self.align(Align::Center).justify(Justify::Center)
    }

    /// Sets the width.
    pub fn width(self, width: impl Into<Length>) -> Self {
        Self { width: Some(width.into()), ..self }
    }

    /// Sets the height.
    pub fn height(self, height: impl Into<Length>) -> Self {
        Self { height: Some(height.into()), ..self }
    }

    /// Sets the width and the height.
    pub fn size(self, width: impl Into<Length>, height: impl Into<Length>) -> Self {
        self.width(width).height(height)
    }

    /// Sets the least width.
    pub fn min_width(self, width: impl Into<Length>) -> Self {
        Self { min_width: Some(width.into()), ..self }
    }

    /// Sets the least height.
    pub fn min_height(self, height: impl Into<Length>) -> Self {
        Self { min_height: Some(height.into()), ..self }
    }

    /// Sets the greatest width.
    pub fn max_width(self, width: impl Into<Length>) -> Self {
        Self { max_width: Some(width.into()), ..self }
    }

    /// Sets the greatest height.
    pub fn max_height(self, height: impl Into<Length>) -> Self {
        Self { max_height: Some(height.into()), ..self }
    }

    /// Derives the side that is not given from the other: the width over the height is this.
    pub fn aspect_ratio(self, ratio: f32) -> Self {
        Self { aspect_ratio: Some(ratio), ..self }
    }

    /// Sets the room around the node, which for an anchored one is its distance from the edges.
    pub fn margin(self, margin: impl Into<Edges>) -> Self {
        Self { margin: Some(margin.into()), ..self }
    }

    /// Takes a share of the room that the rest of its row or column leaves, whatever its content needs.
    pub fn grow(self) -> Self {
        self.grow_by(1.0)
    }

    /// Like [`grow`](Self::grow), with this many shares.
    pub fn grow_by(self, shares: f32) -> Self {
        Self { grow: Some(shares), ..self }
    }

    /// Adds a share of the spare room to what its content needs.
    pub fn spread(self) -> Self {
        Self { spread: Some(true), ..self.grow() }
    }

    /// Sets whether it gives way when its row or column is too short. By default only a row's children do, and not
    /// those with a width in units.
    pub fn shrink(self, shrink: bool) -> Self {
        Self { shrink: Some(shrink), ..self }
    }

    /// Overrides the parent's [`align`](Self::align) for this node.
    pub fn align_self(self, align: Align) -> Self {
        Self { align_self: Some(align), ..self }
    }

    /// Covers this many columns and rows of its grid.
    pub fn span(self, columns: u16, rows: u16) -> Self {
        Self { span: Some((columns, rows)), ..self }
    }

    /// Keeps it at a place of its parent's box, or of its canvas, over whatever is laid out there.
    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// Covers its parent's box, or its canvas, but for its margin.
    pub fn fill(self) -> Self {
        self.anchor(Anchor::TopLeft).size(Length::FULL, Length::FULL)
    }

    /// Takes it out of its parent's row, column or grid, to be placed by hand.
    pub fn free(self) -> Self {
        Self { free: Some(true), ..self }
    }

    /// For a widget that shows a part of something larger: in a column, unless it is given a height or a share, it takes
    /// the room that is left, but no less than this.
    pub(crate) fn filling(self, least_height: f32) -> Self {
        Self { filling: Some(least_height), ..self }
    }

    /// What [`filling`](Self::filling) comes to in a flow.
    pub(crate) fn placed_in(self, outer: Option<Flow>) -> Self {
        let is_open = self.height.is_none() && self.grow.is_none() && self.aspect_ratio.is_none();
        match self.filling.filter(|_| is_open && outer == Some(Flow::Column)) {
            // A least height would win over a greatest.
            Some(least) if self.max_height.is_none() => self.or(Self::new().grow().min_height(least)),
            Some(_) => self.grow(),
            None => self,
        }
    }

    pub(crate) fn lengths(&self) -> [Option<Length>; 6] {
        [self.width, self.height, self.min_width, self.min_height, self.max_width, self.max_height]
    }

    pub(crate) fn check(&self) -> Result {
        let tracks = || self.columns.iter().chain(&self.rows);
        let (columns, rows) = self.span.unwrap_or((1, 1));
        if tracks().map(|list| list.len()).chain([columns.into(), rows.into()]).any(|len| len > MAX_TRACKS) {
            return Err(Error::Limit { what: "the number of a grid's tracks", limit: MAX_TRACKS });
        }
        if columns == 0 || rows == 0 || self.aspect_ratio == Some(0.0) {
            return Err(Error::Invalid { what: "a span or an aspect ratio", why: "must be above 0" });
        }
        let sides = |edges: Edges| [edges.top, edges.right, edges.bottom, edges.left];
        let lengths = self.lengths().into_iter().flatten().filter_map(|length| match length {
            Length::Auto => None,
            Length::Units(value) | Length::Percent(value) => Some(value),
        });
        let tracks = tracks().flatten().filter_map(|track| match *track {
            Track::Auto => None,
            Track::Units(value) | Track::Share(value) => Some(value),
        });
        lengths
            .chain(tracks)
            .chain(self.gap.iter().flat_map(Vec2::to_array))
            .chain(self.padding.into_iter().flat_map(sides))
            .chain(self.margin.into_iter().flat_map(sides).map(f32::abs))
            .chain(self.aspect_ratio)
            .chain(self.grow)
            .try_for_each(|value| match value {
                _ if !value.is_finite() => Err(Error::NonFinite { what: "a length in a layout" }),
                ..0.0 => Err(Error::Invalid { what: "a length in a layout", why: "must not be negative" }),
                0.0..=MAX_LENGTH => Ok(()),
                _ => Err(Error::Limit { what: "a length in a layout", limit: MAX_LENGTH as usize }),
            })
    }
}
