//! Rectangles of whole pixels.

use glam::{Vec2, Vec4};
use viewfinder_core::internal::frame::PixelRect;

/// Beyond every target, and small enough for 16 bits.
const FAR: f32 = 65535.0;

/// The pixels `left..right` by `top..bottom`. None is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

// `f32::floor` and `ceil` are library calls on baseline x86-64, and this runs for every quad.
#[inline]
fn floor(value: f32) -> i32 {
    value.clamp(0.0, FAR) as i32
}

#[inline]
fn ceil(value: f32) -> i32 {
    let below = floor(value);
    below + i32::from((below as f32) < value.min(FAR))
}

impl Area {
    pub const EMPTY: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };
    pub const EVERYTHING: Self = Self { left: 0, top: 0, right: FAR as i32, bottom: FAR as i32 };

    /// The pixels that the rectangle touches.
    #[inline]
    pub fn touching(min: Vec2, max: Vec2) -> Self {
        let (sides, inward) = (Vec4::from((min, max)), Vec4::new(1.0, 1.0, -1.0, -1.0));
        let sides = Vec4::select(sides.cmpgt(Vec4::ZERO), sides.min(Vec4::splat(FAR)), Vec4::ZERO);
        // Adding 2²³ leaves a whole number in the low bits, which is far quicker than four saturating casts.
        let whole = (sides * inward).floor() * inward + 8_388_608.0;
        let [left, top, right, bottom] = whole.to_array().map(|side| (side.to_bits() & 0xFFFF) as i32);
        Self { left, top, right, bottom }
    }

    /// The pixels that lie wholly in the rectangle.
    pub fn within(min: Vec2, max: Vec2) -> Self {
        Self { left: ceil(min.x), top: ceil(min.y), right: floor(max.x), bottom: floor(max.y) }
    }

    /// The pixels whose centres lie in the half-open rectangle.
    #[inline]
    pub fn centred_in([left, top, right, bottom]: [f32; 4]) -> Self {
        Self {
            left: ceil(left - 0.5),
            top: ceil(top - 0.5),
            right: ceil(right - 0.5),
            bottom: ceil(bottom - 0.5),
        }
    }

    pub fn from_rect(rect: PixelRect) -> Self {
        let near = |value: u32| value.min(FAR as u32) as i32;
        let (right, bottom) = (rect.x.saturating_add(rect.width), rect.y.saturating_add(rect.height));
        Self { left: near(rect.x), top: near(rect.y), right: near(right), bottom: near(bottom) }
    }

    pub fn to_rect(self) -> PixelRect {
        let (width, height) = ((self.right - self.left).max(0), (self.bottom - self.top).max(0));
        PixelRect::new(self.left as u32, self.top as u32, width as u32, height as u32)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    #[inline]
    pub fn pixels(self) -> u64 {
        (self.right - self.left).max(0) as u64 * (self.bottom - self.top).max(0) as u64
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    /// What is left around `hole`, which lies inside: up to four rectangles.
    pub fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        let sides = [
            Self { bottom: hole.top, ..self },
            Self { left: self.left, right: hole.left, ..hole },
            Self { left: hole.right, right: self.right, ..hole },
            Self { top: hole.bottom, ..self },
        ];
        sides.into_iter().filter(|side| !side.is_empty())
    }
}
