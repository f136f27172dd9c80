//! Where a node can be hit.

use glam::{Mat2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::draw::{Silhouette, silhouette};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Context, Error, NodeId, Path, Rect, Result, Shape, SpriteBatch};

use super::polygon::{distance_between_sides, distance_to_side, sides, winding};

/// Makes a node pickable, in this shape. It follows the node's size, rotation and scale, and the clips around it.
///
/// A node without one lets the pointer through, whatever it draws. On a node with a [`SpriteBatch`], the plain
/// [`rect`](Self::rect) stands for the boxes of the sprites.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Collider(Form);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Form {
    #[default]
    Box,
    Rounded(f32),
    Circle,
    Outline(Box<Outline>),
}

/// Lets code of your own say where a node is hit, as for one node that draws many things.
///
/// The function is asked for each point, in the node's space, that its [`Collider`] holds; a node without one gets
/// its whole box. Where it says no, the pointer goes on to what lies beneath. When its answers change without the
/// node being painted again, call [`Context::repaint`]. Area queries go by the collider alone.
#[derive(Clone, Copy, Debug)]
pub struct HitTest(pub fn(&Context, NodeId, Vec2) -> bool);

/// Whether a point in the space of a node of this size is on its collider, and passes its [`HitTest`].
/// `to_screen` leads from that space to the screen's pixels.
pub(super) fn is_hit(cx: &Context, node: NodeId, size: Vec2, point: Vec2, to_screen: Mat2) -> bool {
    let holds = |collider: &Collider| match collider.sprites(cx, node) {
        Some(batch) => batch.sprite_at(point).is_some(),
        None => collider.contains_on_screen(size, point, to_screen),
    };
    cx.get::<Collider>(node).is_ok_and(holds)
        && (!cx.has::<HitTest>(node) || cx.get(node).is_ok_and(|test: &HitTest| test.0(cx, node, point)))
}

/// Lines in the node's space, with what they enclose or only what lies near them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline {
    lines: Vec<Vec<Vec2>>,
    #[serde(default)]
    filled: bool,
    #[serde(default)]
    even_odd: bool,
    #[serde(default)]
    width: f32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    screen_sized: bool,
}

impl Outline {
    fn points(&self) -> impl Iterator<Item = Vec2> {
        self.lines.iter().flatten().copied()
    }

    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.lines.iter().flat_map(|line| sides(line, self.filled))
    }

    fn encloses(&self, point: Vec2) -> bool {
        let turns = if self.filled { self.lines.iter().map(|line| winding(line, point)).sum() } else { 0 };
        if self.even_odd { turns % 2 != 0 } else { turns != 0 }
    }

    fn contains(&self, point: Vec2, to_screen: Mat2) -> bool {
        let distance = |(from, to): (Vec2, Vec2)| match self.screen_sized {
            true => distance_to_side((to_screen * (from - point), to_screen * (to - point)), Vec2::ZERO),
            false => distance_to_side((from, to), point),
        };
        self.encloses(point)
            || self.width > 0.0 && self.sides().any(|side| distance(side) <= self.width * 0.5)
    }
}

/// The sides of a collider on a node of this size, for drawing. Of a stroke, they are those of its middle line.
pub fn collider_outline(collider: &Collider, size: Vec2) -> Vec<[Vec2; 2]> {
    let radii = match &collider.0 {
        Form::Outline(outline) => return outline.sides().map(<[Vec2; 2]>::from).collect(),
        Form::Box => Vec2::ZERO,
        Form::Rounded(radius) => Vec2::splat(radius.min(size.min_element() / 2.0).max(0.0)),
        Form::Circle => size / 2.0,
    };
    let steps = if radii == Vec2::ZERO { 1 } else { 7 };
    let centers = Rect { min: radii, max: size - radii }.corners();
    let points = (0..4_u8).flat_map(|corner| {
        let angle =
            move |step: u8| (f32::from(corner + 2) + f32::from(step) / 6.0) * std::f32::consts::FRAC_PI_2;
        (0..steps).map(move |step| centers[usize::from(corner)] + radii * Vec2::from_angle(angle(step)))
    });
    sides(&points.collect::<Vec<_>>(), true).map(<[Vec2; 2]>::from).collect()
}

impl Collider {
    /// The node's whole box.
    pub const fn rect() -> Self {
        Self(Form::Box)
    }

    /// The node's box with rounded corners.
    pub const fn rounded(radius: f32) -> Self {
        Self(Form::Rounded(radius))
    }

    /// The circle that fills the node's box; an ellipse if that is not square.
    pub const fn circle() -> Self {
        Self(Form::Circle)
    }

    /// A polygon in the node's space. It may be concave, and reach beyond the box.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let lines = vec![points.into_iter().map(Into::into).collect()];
        Self(Form::Outline(Box::new(Outline {
            lines,
            filled: true,
            even_odd: false,
            width: 0.0,
            screen_sized: false,
        })))
    }

    /// What lies within half of `width` of a path in the node's space, such as a wire.
    pub fn stroke(path: &Path, width: f32) -> Self {
        let lines = viewfinder_core::internal::draw::polylines(path);
        Self(Form::Outline(Box::new(Outline {
            lines,
            filled: false,
            even_odd: false,
            width,
            screen_sized: false,
        })))
    }

    /// Measures the width of a [`stroke`](Self::stroke) in logical pixels of the screen, so that it is as easy to hit
    /// at any zoom. Other shapes stay as they are: for those, give the node [`ScreenSized`](viewfinder_core::ScreenSized).
    #[must_use]
    pub fn screen_sized(mut self) -> Self {
        if let Form::Outline(outline) = &mut self.0 {
            outline.screen_sized = true;
        }
        self
    }

    /// What this shape covers. A thin line is widened to 6, so that it can be hit.
    pub fn matching(shape: &Shape) -> Self {
        Self(match silhouette(shape) {
            Silhouette::Box { radius } if radius > 0.0 => Form::Rounded(radius),
            Silhouette::Box { .. } => Form::Box,
            Silhouette::Ellipse => Form::Circle,
            Silhouette::Lines { lines, filled, even_odd, width, screen_sized } => {
                let width = if filled { width } else { width.max(6.0) };
                Form::Outline(Box::new(Outline { lines, filled, even_odd, width, screen_sized }))
            }
        })
    }

    /// Whether it holds a point in the space of a node of this size.
    #[inline]
    pub fn contains(&self, size: Vec2, point: Vec2) -> bool {
        self.contains_on_screen(size, point, Mat2::IDENTITY)
    }

    /// The same where `to_screen` leads from the node's space to the screen's pixels.
    #[inline]
    pub(super) fn contains_on_screen(&self, size: Vec2, point: Vec2, to_screen: Mat2) -> bool {
        match &self.0 {
            Form::Box => Rect::from_size(size).contains(point),
            Form::Rounded(radius) => rounded_box_contains(size, *radius, point),
            Form::Circle => (point / size * 2.0 - 1.0).length_squared() < 1.0,
            Form::Outline(outline) => outline.contains(point, to_screen),
        }
    }

    /// The width of its stroke, if that is in pixels of the screen.
    pub(super) fn screen_width(&self) -> Option<f32> {
        let Form::Outline(outline) = &self.0 else { return None };
        outline.screen_sized.then_some(outline.width)
    }

    pub(super) fn check(&self) -> Result {
        let (extent, is_finite) = match &self.0 {
            Form::Box | Form::Circle => return Ok(()),
            Form::Rounded(radius) => (*radius, true),
            Form::Outline(outline) => (outline.width, outline.points().all(Vec2::is_finite)),
        };
        require_finite(is_finite && extent.is_finite(), "a collider")?;
        if extent < 0.0 {
            return Err(Error::Invalid { what: "a collider's radius or width", why: "must not be negative" });
        }
        Ok(())
    }

    pub(super) fn is_whole_box(&self) -> bool {
        matches!(self.0, Form::Box)
    }

    pub(super) fn is_bounded_by_box(&self) -> bool {
        !matches!(self.0, Form::Outline(_))
    }

    /// The batch whose sprites it stands for on this node, if it does.
    #[inline]
    pub(super) fn sprites<'a>(&self, cx: &'a Context, node: NodeId) -> Option<&'a SpriteBatch> {
        (self.is_whole_box() && cx.has::<SpriteBatch>(node)).then(|| cx.get(node).ok())?
    }

    pub(super) fn bounds(&self, cx: &Context, node: NodeId, size: Vec2) -> Rect {
        if let Some(batch) = self.sprites(cx, node) {
            return batch.bounds();
        }
        match &self.0 {
            Form::Outline(outline) => Rect::around(outline.points()).grown(outline.width * 0.5),
            _ => Rect::from_size(size),
        }
    }

    /// Points that lie on it even if it is too thin for a grid of samples to find.
    pub(super) fn spine(&self) -> impl Iterator<Item = Vec2> {
        let outline = if let Form::Outline(outline) = &self.0 { Some(outline) } else { None };
        outline.into_iter().flat_map(|outline| outline.sides()).map(|(a, b)| a.midpoint(b))
    }

    /// Whether it shares a point with a convex polygon in the node's space.
    pub(super) fn overlaps(&self, size: Vec2, area: &[Vec2]) -> bool {
        // Each form is a core of straight sides, grown by a radius.
        let touches = |area: &[Vec2], mut core: &mut dyn Iterator<Item = (Vec2, Vec2)>, radius: f32| {
            let is_near = |side| sides(area, true).any(|other| distance_between_sides(side, other) <= radius);
            Iterator::any(&mut core, |side| winding(area, side.0) != 0 || is_near(side))
        };
        let in_box = |radius: f32| {
            let radius = radius.min(size.min_element() * 0.5).max(0.0);
            touches(area, &mut sides(&Rect::from_size(size).grown(-radius).corners(), true), radius)
        };
        // An area has no zoom, so a stroke of the screen's pixels is its middle line.
        if let Form::Outline(outline) = &self.0
            && outline.screen_sized
        {
            return area.first().is_some_and(|&corner| outline.encloses(corner))
                || touches(area, &mut outline.sides(), 0.0);
        }
        area.first().is_some_and(|&corner| self.contains(size, corner))
            || match &self.0 {
                Form::Box => in_box(0.0),
                Form::Rounded(radius) => in_box(*radius),
                Form::Circle => {
                    let area: Vec<_> = area.iter().map(|&point| point / size * 2.0 - 1.0).collect();
                    touches(&area, &mut sides(&[Vec2::ZERO], false), 1.0)
                }
                Form::Outline(outline) => touches(area, &mut outline.sides(), outline.width * 0.5),
            }
    }
}

#[inline]
pub(super) fn rounded_box_contains(size: Vec2, radius: f32, point: Vec2) -> bool {
    let rect = Rect::from_size(size);
    rect.contains(point) && (radius <= 0.0 || rect.distance_to(point, radius) <= 0.0)
}
