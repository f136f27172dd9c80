//! Seeded randomness.

use std::ops::Range;

use glam::Vec2;
use rand::Rng as _;
use serde::{Deserialize, Serialize};

use crate::math::rect::Rect;
use crate::world::state_hash::StateHasher;

/// A seeded stream of random numbers. A seed gives the same numbers in every release, so recordings keep playing.
///
/// Each stage has one: [`Context::random`](crate::Context::random).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Random(rand_pcg::Pcg32);

impl Random {
    /// The stream for a seed.
    pub fn new(seed: u64) -> Self {
        let mut mixer = StateHasher::default();
        mixer.add(seed);
        Self(rand_pcg::Pcg32::new(std::hash::Hasher::finish(&mixer), 0x5eed))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        u64::from(self.0.next_u32()) << 32 | u64::from(self.0.next_u32())
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number in the range, or its start if it is empty: `random.range(0..10)`, `random.range(-1.0..1.0)`.
    pub fn range<T: Uniform>(&mut self, range: Range<T>) -> T {
        T::sample(self, range)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// A point in the rectangle.
    pub fn point_in(&mut self, rect: Rect) -> Vec2 {
        Vec2::new(self.range(rect.min.x..rect.max.x), self.range(rect.min.y..rect.max.y))
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.unit() * std::f32::consts::TAU)
    }

    /// One of the items, unless there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.range(0..items.len()))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..last + 1));
        }
    }

    /// A stream of its own, seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.bits())
    }
}

/// Feeds the stream's position to a hasher, without drawing from it.
impl std::hash::Hash for Random {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.clone().bits());
    }
}

/// The number types that [`Random::range`] draws.
pub trait Uniform: Sized + sealed::Sample {}

mod sealed {
    pub trait Sample: Sized {
        fn sample(random: &mut super::Random, range: std::ops::Range<Self>) -> Self;
    }
}

macro_rules! uniform_integers {
    ($($t:ty),*) => {$(
        impl Uniform for $t {}
        impl sealed::Sample for $t {
            #[inline]
            fn sample(random: &mut Random, range: Range<Self>) -> Self {
                let span = (range.end as i128 - range.start as i128).max(0) as u128;
                (range.start as i128 + ((u128::from(random.bits()) * span) >> 64) as i128) as Self
            }
        }
    )*};
}
uniform_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

macro_rules! uniform_floats {
    ($($t:ty),*) => {$(
        impl Uniform for $t {}
        impl sealed::Sample for $t {
            #[inline]
            fn sample(random: &mut Random, range: Range<Self>) -> Self {
                let value = range.start + (range.end - range.start) * Self::from(random.unit());
                if range.contains(&value) { value } else { range.start }
            }
        }
    )*};
}
uniform_floats!(f32, f64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_reach_every_value_and_no_other() {
        let mut random = Random::new(3);
        let drawn: std::collections::BTreeSet<i32> = (0..200).map(|_| random.range(-2..3)).collect();
        assert_eq!(drawn.into_iter().collect::<Vec<_>>(), [-2, -1, 0, 1, 2]);
    }

    #[test]
    fn an_empty_range_gives_its_start() {
        let mut random = Random::new(3);
        assert_eq!(random.range(4..4), 4);
        assert_eq!(random.range(2.0..2.0), 2.0);
        assert_eq!(random.choose::<u8>(&[]), None);
    }
}
