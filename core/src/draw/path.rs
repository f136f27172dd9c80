//! Outlines made of lines and curves.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::draw::style::Radii;
use crate::math::portable::Portable;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Segment {
    Move(Vec2),
    Line(Vec2),
    Quadratic(Vec2, Vec2),
    Cubic(Vec2, Vec2, Vec2),
    Close,
}

/// Lines and curves to fill or stroke. Clones are cheap.
///
/// ```
/// use viewfinder_core::Path;
///
/// let wire = Path::new().move_to([0.0, 0.0]).cubic_to([60.0, 0.0], [40.0, 80.0], [100.0, 80.0]);
/// assert_eq!(wire.bounds().width(), 100.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "PathFields", into = "PathFields")]
pub struct Path {
    pub(crate) segments: Arc<Vec<Segment>>,
    pub(crate) even_odd: bool,
}

impl Path {
    /// An empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// Straight lines through some points.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        points.into_iter().fold(Self::new(), Self::line_to)
    }

    /// Straight lines through some points and back to the first.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::polyline(points).close()
    }

    /// The outline of a rectangle, whose corners may be rounded.
    pub fn rect(rect: Rect, radii: impl Into<Radii>) -> Self {
        let radii = radii.into().fitted(rect.size());
        let corners = rect.corners().into_iter().zip(radii).enumerate();
        let open = corners.fold(Self::new(), |path, (index, (corner, radius))| {
            if radius == 0.0 {
                return path.line_to(corner);
            }
            let center = corner + (rect.center() - corner).signum() * radius;
            path.arc(center, radius, (index as f32 + 2.0) * FRAC_PI_2, FRAC_PI_2)
        });
        open.close()
    }

    /// The outline of the ellipse that fits a rectangle.
    pub fn ellipse(rect: Rect) -> Self {
        Self::new().arc(Vec2::ZERO, 0.5, 0.0, TAU).close().mapped(|point| rect.center() + point * rect.size())
    }

    /// With every point put in another place.
    pub(crate) fn mapped(mut self, place: impl Fn(Vec2) -> Vec2) -> Self {
        for segment in Arc::make_mut(&mut self.segments) {
            *segment = match *segment {
                Segment::Move(a) => Segment::Move(place(a)),
                Segment::Line(a) => Segment::Line(place(a)),
                Segment::Quadratic(a, b) => Segment::Quadratic(place(a), place(b)),
                Segment::Cubic(a, b, c) => Segment::Cubic(place(a), place(b), place(c)),
                Segment::Close => Segment::Close,
            };
        }
        self
    }

    fn with(mut self, segment: Segment) -> Self {
        Arc::make_mut(&mut self.segments).push(segment);
        self
    }

    /// A curve that begins a path starts at the origin.
    fn started(self) -> Self {
        if self.is_empty() { self.move_to(Vec2::ZERO) } else { self }
    }

    /// Starts a new outline at `point`.
    pub fn move_to(self, point: impl Into<Vec2>) -> Self {
        self.with(Segment::Move(point.into()))
    }

    /// Adds a straight line. An empty path starts at `point`.
    pub fn line_to(self, point: impl Into<Vec2>) -> Self {
        if self.is_empty() { self.move_to(point) } else { self.with(Segment::Line(point.into())) }
    }

    /// Adds a quadratic Bézier curve.
    pub fn quadratic_to(self, control: impl Into<Vec2>, end: impl Into<Vec2>) -> Self {
        self.started().with(Segment::Quadratic(control.into(), end.into()))
    }

    /// Adds a cubic Bézier curve.
    pub fn cubic_to(self, first: impl Into<Vec2>, second: impl Into<Vec2>, end: impl Into<Vec2>) -> Self {
        self.started().with(Segment::Cubic(first.into(), second.into(), end.into()))
    }

    /// Adds a line to the start of a circular arc, and the arc. Angles run clockwise from the x axis; `sweep`
    /// may be negative, and is at most a full turn.
    pub fn arc(self, center: impl Into<Vec2>, radius: f32, start: f32, sweep: f32) -> Self {
        let center = center.into();
        let sweep = sweep.clamp(-TAU, TAU);
        // A cubic follows an eighth of a circle to within a few millionths of the radius.
        let pieces = (sweep.abs() / (FRAC_PI_2 / 2.0)).ceil().max(1.0);
        let step = sweep / pieces;
        let handle = 4.0 / 3.0 * (step / 4.0).portable_tan();
        let spoke = |piece: u32| Vec2::from_angle(start + step * piece as f32) * radius;
        (0..pieces as u32).fold(self.line_to(center + spoke(0)), |path, piece| {
            let (from, to) = (spoke(piece), spoke(piece + 1));
            path.cubic_to(center + from + from.perp() * handle, center + to - to.perp() * handle, center + to)
        })
    }

    /// Joins the current outline to its start.
    pub fn close(self) -> Self {
        if self.is_empty() { self } else { self.with(Segment::Close) }
    }

    /// Fills what an odd number of outlines surround. Otherwise all is filled that they wind round.
    pub fn even_odd(mut self) -> Self {
        self.even_odd = true;
        self
    }

    /// Whether nothing was added to it.
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// A rectangle that holds its points and control points, and so all of it.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.points())
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Vec2> {
        self.segments.iter().flat_map(|segment| {
            let (points, count) = match *segment {
                Segment::Move(a) | Segment::Line(a) => ([a; 3], 1),
                Segment::Quadratic(a, b) => ([a, b, b], 2),
                Segment::Cubic(a, b, c) => ([a, b, c], 3),
                Segment::Close => ([Vec2::ZERO; 3], 0),
            };
            points.into_iter().take(count)
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Path", deny_unknown_fields)]
struct PathFields {
    segments: Vec<Segment>,
    #[serde(default)]
    even_odd: bool,
}

impl From<Path> for PathFields {
    fn from(path: Path) -> Self {
        Self { segments: Arc::unwrap_or_clone(path.segments), even_odd: path.even_odd }
    }
}

impl From<PathFields> for Path {
    fn from(PathFields { mut segments, even_odd }: PathFields) -> Self {
        if segments.first().is_some_and(|first| !matches!(first, Segment::Move(_))) {
            segments.insert(0, Segment::Move(Vec2::ZERO));
        }
        Self { segments: Arc::new(segments), even_odd }
    }
}
