//! Lines whose width is in pixels.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Color, Error, Result};

use crate::checks::require;
use crate::collision::Bounds3d;
use crate::drawing::geometry::Bounds;
use crate::simd::Vec3A;

const SEGMENTS: usize = 1 << 20;
const CIRCLE_SEGMENTS: u8 = 64;

/// Straight segments in its node's space that are as wide from afar as from close by, with round ends: for paths,
/// ranges and gizmos. They are not lit, and take one draw call.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let route = Lines3d::path([Vec3::ZERO, vec3(4.0, 0.0, 0.0), vec3(4.0, 0.0, 3.0)]).color(Color::YELLOW);
/// let range = Lines3d::circle(5.0).width(3.0).on_top();
/// assert_eq!(route.segments().len(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Lines3d {
    pub(super) segments: Segments,
    /// Their colour.
    pub color: Color,
    /// Their width in the canvas's units, up to 256.
    pub width: f32,
    /// Whether they show through the meshes in front of them.
    pub is_on_top: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<[Vec3; 2]>", into = "Vec<[Vec3; 2]>")]
pub(super) struct Segments {
    pub ends: Arc<[[Vec3; 2]]>,
    /// `None` if there is no segment, or one is not finite.
    pub bounds: Option<Bounds>,
}

impl From<Vec<[Vec3; 2]>> for Segments {
    fn from(ends: Vec<[Vec3; 2]>) -> Self {
        let points = ends.as_flattened();
        let is_bounded = !points.is_empty() && points.iter().all(|point| point.is_finite());
        let bounds = is_bounded.then(|| Bounds::around(points.iter().copied().map(Vec3A::from)));
        Self { ends: ends.into(), bounds }
    }
}

impl From<Segments> for Vec<[Vec3; 2]> {
    fn from(segments: Segments) -> Self {
        segments.ends.to_vec()
    }
}

impl PartialEq for Segments {
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends
    }
}

impl Default for Lines3d {
    fn default() -> Self {
        Self::new([])
    }
}

impl Lines3d {
    /// White lines, 2 pixels wide, between each pair of points. A pair of equal points is a dot.
    pub fn new(segments: impl IntoIterator<Item = [Vec3; 2]>) -> Self {
        Self { segments: Vec::from_iter(segments).into(), color: Color::WHITE, width: 2.0, is_on_top: false }
    }

    /// A line through these points.
    pub fn path(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::new(Vec::from_iter(points).windows(2).map(|pair| [pair[0], pair[1]]))
    }

    /// A level circle about the node.
    pub fn circle(radius: f32) -> Self {
        let at = |step: u8| Vec2::from_angle(f32::from(step) * TAU / f32::from(CIRCLE_SEGMENTS)) * radius;
        Self::path((0..=CIRCLE_SEGMENTS).map(at).map(|flat| Vec3::new(flat.x, 0.0, flat.y)))
    }

    /// The twelve edges of a box.
    pub fn edges_of(bounds: Bounds3d) -> Self {
        let corner = |bits: u8| {
            Vec3::select([bits & 1 != 0, bits & 2 != 0, bits & 4 != 0].into(), bounds.max, bounds.min)
        };
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
        Self::new(edges.filter(|[from, to]| from != to).map(|edge| edge.map(corner)))
    }

    /// With this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// This wide.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Showing through the meshes in front of them.
    pub fn on_top(self) -> Self {
        Self { is_on_top: true, ..self }
    }

    /// The two ends of each segment.
    pub fn segments(&self) -> &[[Vec3; 2]] {
        &self.segments.ends
    }

    /// Gives it other segments, in every tick if need be.
    pub fn set_segments(&mut self, segments: impl IntoIterator<Item = [Vec3; 2]>) {
        self.segments = Vec::from_iter(segments).into();
    }

    pub(crate) fn check(&self) -> Result {
        if self.segments().len() > SEGMENTS {
            return Err(Error::Limit { what: "the number of segments in a node's lines", limit: SEGMENTS });
        }
        require_finite(self.segments.bounds.is_some() || self.segments().is_empty(), "a line's end")?;
        require((0.0..=256.0).contains(&self.width), "a line's width", "must be from 0 to 256")
    }
}
