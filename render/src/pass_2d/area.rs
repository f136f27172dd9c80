//! Rectangles of whole pixels.

use glam::Vec2;
use viewfinder_core::internal::frame::PixelRect;
use wide::{f32x4, i32x4};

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

impl Area {
    pub const EMPTY: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };
    pub const EVERYTHING: Self = Self { left: 0, top: 0, right: FAR as i32, bottom: FAR as i32 };

    /// Rounds each side down, or up where `up` has a 1. `f32::floor` is a library call on baseline x86-64, and this runs
    /// for every quad.
    #[inline]
    fn rounded(sides: f32x4, up: [i32; 4]) -> Self {
        let sides = (sides & sides.simd_gt(f32x4::ZERO)).fast_min(f32x4::splat(FAR));
        let below = sides.fast_trunc_int();
        let has_fraction: i32x4 = bytemuck::cast(below.round_float().simd_lt(sides));
        let [left, top, right, bottom] = (below + (has_fraction & i32x4::from_array(up))).to_array();
        Self { left, top, right, bottom }
    }

    /// The pixels that the rectangle touches.
    #[inline]
    pub fn touching(min: Vec2, max: Vec2) -> Self {
        Self::rounded(f32x4::from_array([min.x, min.y, max.x, max.y]), [0, 0, 1, 1])
    }

    /// Those of its pixels that the rectangle touches.
    #[inline]
    pub fn touched_by(self, min: Vec2, max: Vec2) -> Self {
        let [left, top, right, bottom] =
            [self.left, self.top, self.right, self.bottom].map(|side| side as f32);
        let (least, most) =
            (f32x4::from_array([left, top, left, top]), f32x4::from_array([right, bottom, right, bottom]));
        let sides = f32x4::from_array([min.x, min.y, max.x, max.y]);
        Self::rounded(sides.fast_max(least).fast_min(most), [0, 0, 1, 1])
    }

    /// The pixels that lie wholly in the rectangle.
    pub fn within(min: Vec2, max: Vec2) -> Self {
        Self::rounded(f32x4::from_array([min.x, min.y, max.x, max.y]), [1, 1, 0, 0])
    }

    /// The pixels whose centres lie in the half-open rectangle.
    #[inline]
    pub fn centred_in(sides: [f32; 4]) -> Self {
        Self::rounded(f32x4::from_array(sides) - 0.5, [1; 4])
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_rounded_and_held_to_what_a_target_can_have() {
        let area = |[left, top, right, bottom]: [i32; 4]| Area { left, top, right, bottom };
        let (min, max) = (Vec2::new(1.25, 2.0), Vec2::new(7.5, 9.0));
        assert_eq!(Area::touching(min, max), area([1, 2, 8, 9]));
        assert_eq!(Area::within(min, max), area([2, 2, 7, 9]));
        assert_eq!(Area::centred_in([1.5, 1.75, 7.5, 7.75]), area([1, 2, 7, 8]));
        assert_eq!(
            Area::touching(Vec2::new(-0.5, f32::NEG_INFINITY), Vec2::new(1e30, f32::INFINITY)),
            Area::EVERYTHING
        );
        assert!(Area::touching(Vec2::NAN, Vec2::NAN).is_empty());
    }
}
