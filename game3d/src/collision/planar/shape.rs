//! Circles and boxes.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::Rect;

use crate::collision::error::{Result, in_range};
use crate::collision::narrow_phase::{Convex, Core};
use crate::collision::tolerance::{MAX_LENGTH, PIXELS_PER_METRE};
use crate::simd::{Mat3A, Vec3A};

/// A circle or a box somewhere on a canvas, in pixels. It can be tested and moved against any
/// [`Solids2d`](super::Solids2d).
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let floor = Shape2d::rect(Rect::from_center(vec2(0.0, 110.0), vec2(800.0, 20.0)));
/// let ball = Shape2d::circle(Vec2::ZERO, 10.0);
/// let slide = ball.slide(vec2(50.0, 200.0), &floor)?;
/// assert!(slide.motion.abs_diff_eq(vec2(50.0, 90.0), 0.01) && slide.is_blocked(Vec2::Y));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Shape2d {
    center: Vec2,
    /// Zero for a circle.
    size: Vec2,
    /// Counts only if it has no size.
    radius: f32,
    angle: f32,
}

pub(super) fn in_metres(vector: Vec2) -> Vec3A {
    (vector / PIXELS_PER_METRE).extend(0.0).into()
}

pub(super) fn in_pixels(vector: Vec3A) -> Vec2 {
    vector.truncate() * PIXELS_PER_METRE
}

pub(super) fn checked(what: &'static str, vector: Vec2) -> Result<Vec2> {
    in_range(what, vector.x, -MAX_LENGTH..=MAX_LENGTH)?;
    in_range(what, vector.y, -MAX_LENGTH..=MAX_LENGTH).map(|_| vector)
}

impl Shape2d {
    /// A circle. One with no radius is a point, whose sweep is a ray.
    pub const fn circle(center: Vec2, radius: f32) -> Self {
        Self { center, size: Vec2::ZERO, radius, angle: 0.0 }
    }

    /// A box.
    pub fn rect(rect: Rect) -> Self {
        Self { center: rect.center(), size: rect.max - rect.min, radius: 0.0, angle: 0.0 }
    }

    /// Turned about its centre by an angle in radians, as a node is.
    pub fn rotated(self, angle: f32) -> Self {
        Self { angle: self.angle + angle, ..self }
    }

    /// Moved by an offset.
    pub fn moved(self, offset: Vec2) -> Self {
        Self { center: self.center + offset, ..self }
    }

    /// Its centre.
    pub const fn center(&self) -> Vec2 {
        self.center
    }

    /// The least rectangle that holds it.
    pub fn bounds(&self) -> Rect {
        Rect::from_center(self.center, 2.0 * in_pixels(self.convex(self.center).bounds().max))
    }

    pub(super) fn check(&self) -> Result<()> {
        checked("a 2D shape's centre", self.center)?;
        in_range("a 2D shape's angle", self.angle, f32::MIN..=f32::MAX)?;
        [self.size.x, self.size.y, self.radius]
            .into_iter()
            .try_for_each(|size| in_range("a 2D shape's size", size, 0.0..=MAX_LENGTH).map(drop))
    }

    /// As a solid, measured from `origin`. A box is deeper than it is large, so that no way out leads along z.
    pub(super) fn convex(&self, origin: Vec2) -> Convex {
        let (point, half) = (Convex::point(in_metres(self.center - origin)), in_metres(self.size * 0.5));
        if self.size == Vec2::ZERO {
            return Convex { radius: self.radius / PIXELS_PER_METRE, ..point };
        }
        let axes =
            if self.angle == 0.0 { Mat3A::IDENTITY } else { glam::Mat3::from_rotation_z(self.angle).into() };
        Convex { core: Core::Box, axes, half: half.with_z(half.element_sum() + 1.0), ..point }
    }
}
