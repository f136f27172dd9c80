//! The component that draws a plain shape.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::painter::Painter;
use crate::draw::path::Path;
use crate::draw::picture::Block;
use crate::draw::style::{BoxShadow, Fill, Radii, Stroke};
use crate::error::{Result, require_finite};
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// Draws a box, an ellipse, a line or a path.
///
/// A box or an ellipse fills its node, and follows when that is resized. A shape that is made with a size gives
/// it to the node when it is attached.
///
/// ```
/// use viewfinder_core::{BoxShadow, Color, Shape};
///
/// let card = Shape::rect(160.0, 90.0, Color::WHITE)
///     .rounded(8.0)
///     .border(1.0, Color::LIGHT_GRAY)
///     .shadow(BoxShadow::new(12.0, Color::BLACK.with_alpha(0.3)).offset(0.0, 4.0));
/// assert_eq!(card.color(), Color::WHITE);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "ShapeFields", into = "ShapeFields")]
pub struct Shape {
    /// For the node, once. Zero leaves the node as it is.
    size: Vec2,
    color: Color,
    ellipse: bool,
    /// Most shapes have none of this, and there may be millions of them.
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default)]
struct Details {
    gradient: Option<Fill>,
    radii: Radii,
    border: Stroke,
    shadow: Option<BoxShadow>,
    path: Option<Path>,
    /// The path is only stroked, in the shape's colour.
    line: bool,
}

impl Shape {
    /// A box that fills its node, whatever size that has.
    pub fn new(fill: impl Into<Fill>) -> Self {
        Self::rect(0.0, 0.0, fill)
    }

    /// A box of this size.
    pub fn rect(width: f32, height: f32, fill: impl Into<Fill>) -> Self {
        let mut shape =
            Self { size: Vec2::new(width, height), color: Color::TRANSPARENT, ellipse: false, details: None };
        shape.set_fill(fill);
        shape
    }

    /// A circle. Like every shape it fills its node's box, so its centre is at `(radius, radius)`.
    pub fn circle(radius: f32, fill: impl Into<Fill>) -> Self {
        Self::ellipse(radius * 2.0, radius * 2.0, fill)
    }

    /// An ellipse of this size.
    pub fn ellipse(width: f32, height: f32, fill: impl Into<Fill>) -> Self {
        Self { ellipse: true, ..Self::rect(width, height, fill) }
    }

    /// A line between two points of the node's local space.
    pub fn line(from: impl Into<Vec2>, to: impl Into<Vec2>, stroke: impl Into<Stroke>) -> Self {
        Self::curve(Path::polyline([from.into(), to.into()]), stroke)
    }

    /// A line along a path in the node's local space.
    pub fn curve(path: Path, stroke: impl Into<Stroke>) -> Self {
        let stroke = stroke.into();
        let mut shape = Self::path(path, stroke.color);
        shape.set_border(stroke);
        shape.details_mut().line = true;
        shape
    }

    /// A filled path in the node's local space. Its border lies half to each side of it; it has no gradient or shadow.
    pub fn path(path: Path, color: Color) -> Self {
        let size = path.bounds().max.max(Vec2::ZERO);
        let mut shape = Self::rect(size.x, size.y, color);
        shape.set_path(path);
        shape
    }

    /// Rounds a box's corners.
    pub fn rounded(mut self, radii: impl Into<Radii>) -> Self {
        self.set_radii(radii);
        self
    }

    /// Adds a border just inside its edge.
    pub fn border(mut self, width: f32, color: Color) -> Self {
        self.set_border((width, color));
        self
    }

    /// Adds a shadow.
    pub fn shadow(mut self, shadow: BoxShadow) -> Self {
        self.set_shadow(shadow);
        self
    }

    /// Its colour; of a gradient, that of the top left corner.
    pub fn color(&self) -> Color {
        self.color
    }

    /// Its colour at each corner.
    pub fn fill(&self) -> Fill {
        self.details.as_ref().and_then(|details| details.gradient).unwrap_or(self.color.into())
    }

    /// The radii of its corners.
    pub fn radii(&self) -> Radii {
        self.details.as_ref().map_or(Radii::ZERO, |details| details.radii)
    }

    /// Gives it one colour.
    pub fn set_color(&mut self, color: Color) {
        self.set_fill(color);
    }

    /// Gives it a colour or a gradient.
    pub fn set_fill(&mut self, fill: impl Into<Fill>) {
        let fill = fill.into();
        self.color = fill.0[0];
        let gradient = (fill != self.color.into()).then_some(fill);
        if gradient.is_some() || self.details.is_some() {
            self.details_mut().gradient = gradient;
        }
    }

    /// Changes the radii of a box's corners.
    pub fn set_radii(&mut self, radii: impl Into<Radii>) {
        self.details_mut().radii = radii.into();
    }

    /// Changes its border, or the stroke of a line. A width of zero removes it.
    pub fn set_border(&mut self, border: impl Into<Stroke>) {
        let border = border.into();
        self.details_mut().border = border;
        if self.details_mut().line {
            self.color = border.color;
        }
    }

    /// Changes or removes its shadow.
    pub fn set_shadow(&mut self, shadow: impl Into<Option<BoxShadow>>) {
        self.details_mut().shadow = shadow.into();
    }

    /// Makes it follow another path. The node keeps its size.
    pub fn set_path(&mut self, path: Path) {
        self.details_mut().path = Some(path);
    }

    fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// All that it paints on a node of this size, if that is one block.
    #[inline]
    pub(crate) fn block(&self, size: Vec2) -> Option<Block> {
        let plain = Block {
            rect: Rect::from_size(size),
            radii: [0.0; 4],
            fill: self.color.into(),
            border: 0.0,
            border_color: Color::TRANSPARENT,
            ellipse: self.ellipse,
        };
        let Some(details) = &self.details else { return Some(plain) };
        let Details { radii, border, shadow: None, path: None, .. } = **details else { return None };
        (border.dashes.is_none() && !border.screen_sized && border.is_finite() && radii.is_finite()).then(
            || Block {
                radii: radii.fitted(size),
                fill: self.fill(),
                border: border.width.max(0.0),
                border_color: border.color,
                ..plain
            },
        )
    }
}

impl Component for Shape {
    fn main_color(&self) -> Option<Color> {
        Some(self.color())
    }

    fn set_main_color(&mut self, color: Color) {
        self.set_color(color);
    }

    fn validate(&self) -> Result {
        let finite = self.details.as_deref().is_none_or(|Details { radii, border, shadow, path, .. }| {
            radii.is_finite()
                && border.is_finite()
                && shadow.is_none_or(BoxShadow::is_finite)
                && path.iter().flat_map(Path::points).all(Vec2::is_finite)
        });
        require_finite(finite, "a shape's radii, border, shadow and path")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let size = cx.get::<Self>(node)?.size;
        if size == Vec2::ZERO { Ok(()) } else { cx.set_size(node, size) }
    }

    fn paint(&self, painter: &mut Painter) {
        let (bounds, none) = (painter.bounds(), Details::default());
        let details = self.details.as_deref().unwrap_or(&none);
        match &details.path {
            Some(path) if details.line => {
                painter.stroke_path(path, Stroke { color: self.color, ..details.border })
            }
            Some(path) => {
                painter.fill_path(path, self.color);
                painter.stroke_path(path, details.border);
            }
            None => {
                if let Some(shadow) = details.shadow {
                    let radii = if self.ellipse { bounds.size().min_element().into() } else { details.radii };
                    painter.shadow(bounds, radii, shadow);
                }
                painter.block(bounds, details.radii, self.fill(), details.border, self.ellipse);
            }
        }
    }
}

/// A shape as it is written in a file. Its size is the node's.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Shape", default, deny_unknown_fields)]
struct ShapeFields {
    color: Color,
    #[serde(skip_serializing_if = "is_default")]
    gradient: Option<Fill>,
    #[serde(skip_serializing_if = "is_default")]
    ellipse: bool,
    #[serde(skip_serializing_if = "is_default")]
    radii: [f32; 4],
    #[serde(skip_serializing_if = "is_default")]
    border: Stroke,
    #[serde(skip_serializing_if = "is_default")]
    shadow: Option<BoxShadow>,
    #[serde(skip_serializing_if = "is_default")]
    path: Option<Path>,
    #[serde(skip_serializing_if = "is_default")]
    line: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default() && !crate::files::value::is_inspecting()
}

impl From<Shape> for ShapeFields {
    fn from(Shape { color, ellipse, details, .. }: Shape) -> Self {
        let Details { gradient, radii, border, shadow, path, line } = *details.unwrap_or_default();
        Self { color, gradient, ellipse, radii: radii.0, border, shadow, path, line }
    }
}

impl From<ShapeFields> for Shape {
    fn from(
        ShapeFields { color, gradient, ellipse, radii, border, shadow, path, line }: ShapeFields,
    ) -> Self {
        let plain = (gradient, radii, border, shadow) == Default::default() && path.is_none();
        let details =
            (!plain).then(|| Box::new(Details { gradient, radii: Radii(radii), border, shadow, path, line }));
        Self { size: Vec2::ZERO, color, ellipse, details }
    }
}

/// What a shape covers, for a collider to match.
#[derive(Clone, Debug)]
pub enum Silhouette {
    /// Its node's box.
    Box {
        /// The smallest of its corner radii.
        radius: f32,
    },
    /// The ellipse in its node's box.
    Ellipse,
    /// A path.
    Lines {
        /// See [`polylines`].
        lines: Vec<Vec<Vec2>>,
        /// Whether what they enclose is covered.
        filled: bool,
        /// Whether that is by the even-odd rule.
        even_odd: bool,
        /// The width of their stroke.
        width: f32,
        /// Whether that is in pixels of the screen.
        screen_sized: bool,
    },
}

/// What the shape covers.
pub fn silhouette(shape: &Shape) -> Silhouette {
    match shape.details.as_deref() {
        Some(Details { path: Some(path), line, border, .. }) => Silhouette::Lines {
            lines: polylines(path),
            filled: !line,
            even_odd: path.even_odd,
            width: border.width(),
            screen_sized: border.screen_sized,
        },
        _ if shape.ellipse => Silhouette::Ellipse,
        _ => Silhouette::Box { radius: shape.radii().to_array().into_iter().fold(f32::MAX, f32::min) },
    }
}

/// A path as straight lines. A closed one ends where it began.
pub fn polylines(path: &Path) -> Vec<Vec<Vec2>> {
    let contours = crate::draw::outline::flatten::flatten(path, 1.0).into_iter();
    contours
        .map(|line| line.points.iter().chain(line.points.first().filter(|_| line.closed)).copied().collect())
        .collect()
}
