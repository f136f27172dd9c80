//! The values that can be tweened.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::draw::color::Color;
use crate::math::rect::Rect;

/// A value that a [`Tween`](crate::Tween) can change.
pub trait Tweenable: Clone + 'static {
    /// The value `share` of the way to `end`. Easing that overshoots passes shares below 0 and above 1.
    fn between(&self, end: &Self, share: f32) -> Self;
}

macro_rules! linear {
    ($($t:ty),*) => {$(
        impl Tweenable for $t {
            #[inline]
            fn between(&self, end: &Self, share: f32) -> Self {
                *self + (*end - *self) * share
            }
        }
    )*};
}
linear!(f32, Vec2, Vec3, Vec4);

impl Tweenable for f64 {
    fn between(&self, end: &Self, share: f32) -> Self {
        self + (end - self) * f64::from(share)
    }
}

/// Turns the short way round.
impl Tweenable for Quat {
    fn between(&self, end: &Self, share: f32) -> Self {
        self.slerp(*end, share).normalize()
    }
}

impl Tweenable for Color {
    fn between(&self, end: &Self, share: f32) -> Self {
        self.mix(*end, share)
    }
}

impl Tweenable for Rect {
    fn between(&self, end: &Self, share: f32) -> Self {
        Self { min: self.min.between(&end.min, share), max: self.max.between(&end.max, share) }
    }
}
