//! Axis-aligned rectangles.

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

/// An axis-aligned rectangle. It is half-open: it holds its top and left edges, but not the other two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// The empty rectangle at the origin.
    pub const ZERO: Self = Self { min: Vec2::ZERO, max: Vec2::ZERO };

    /// A rectangle from its top left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// A rectangle with its top left corner at the origin.
    #[inline]
    pub const fn from_size(size: Vec2) -> Self {
        Self { min: Vec2::ZERO, max: size }
    }

    /// The rectangle between two opposite corners, in any order.
    #[inline]
    pub fn from_corners(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// A rectangle from its centre and its size.
    #[inline]
    pub fn from_center(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// The smallest rectangle round some points; [`Rect::ZERO`] for none.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = points.into_iter();
        let Some(first) = points.next() else { return Self::ZERO };
        points.fold(Self { min: first, max: first }, |r, p| Self { min: r.min.min(p), max: r.max.max(p) })
    }

    /// The width and the height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The extent along x.
    #[inline]
    pub fn width(self) -> f32 {
        self.max.x - self.min.x
    }

    /// The extent along y.
    #[inline]
    pub fn height(self) -> f32 {
        self.max.y - self.min.y
    }

    /// The middle point.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The four corners, clockwise from the top left.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    /// Whether it holds no point. A rectangle with a NaN in it is empty.
    #[inline]
    pub fn is_empty(self) -> bool {
        !(self.min.x < self.max.x && self.min.y < self.max.y)
    }

    /// Whether its corners and its size are all finite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.size().is_finite()
    }

    /// Whether it holds the point.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (point.x >= self.min.x) & (point.y >= self.min.y) & (point.x < self.max.x) & (point.y < self.max.y)
    }

    /// Whether it holds all of `other`.
    #[inline]
    pub fn contains_rect(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    /// Whether the two share a point.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The part that both hold, which may be empty.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The smallest rectangle that holds both. An empty one adds nothing.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() {
            other
        } else if other.is_empty() {
            self
        } else {
            Self { min: self.min.min(other.min), max: self.max.max(other.max) }
        }
    }

    /// Grown by `margin` on every side; a negative margin shrinks it.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Moved by `offset`.
    #[inline]
    pub fn translated(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The bounds of this rectangle after a transform.
    #[inline]
    pub fn transformed(self, transform: Affine2) -> Self {
        let (x, y) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        let (left, right, top, bottom) = (x * self.min.x, x * self.max.x, y * self.min.y, y * self.max.y);
        Self {
            min: left.min(right) + top.min(bottom) + transform.translation,
            max: left.max(right) + top.max(bottom) + transform.translation,
        }
    }

    /// The distance from the point to the outline with its corners rounded by `radius`: negative inside.
    #[inline]
    pub fn distance_to(self, point: Vec2, radius: f32) -> f32 {
        let half = self.size() * 0.5;
        let radius = radius.min(half.min_element()).max(0.0);
        let beyond = (point - self.center()).abs() - half + radius;
        beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius
    }
}
