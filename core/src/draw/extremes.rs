//! The least and the greatest coordinates of many points.

use glam::Vec2;
use wide::f32x4;

/// It passes over NaNs. Four points are taken at once, so that one comparison need not wait for the last.
#[derive(Clone, Copy)]
pub(super) struct Extremes {
    min: [f32x4; 2],
    max: [f32x4; 2],
}

impl Extremes {
    pub const NONE: Self = Self {
        min: [f32x4::from_array([f32::INFINITY; 4]); 2],
        max: [f32x4::from_array([f32::NEG_INFINITY; 4]); 2],
    };

    #[inline(always)]
    pub fn add_four(&mut self, points: [Vec2; 4]) {
        for (at, pair) in bytemuck::cast::<_, [f32x4; 2]>(points).into_iter().enumerate() {
            // Only on x86 is the fast comparison sure to give its second operand for a NaN.
            (self.min[at], self.max[at]) = match cfg!(target_feature = "sse2") {
                true => (pair.fast_min(self.min[at]), pair.fast_max(self.max[at])),
                false => (pair.min(self.min[at]), pair.max(self.max[at])),
            };
        }
    }

    #[inline]
    pub fn with(mut self, points: &[Vec2]) -> Self {
        let (fours, rest) = points.as_chunks();
        fours.iter().for_each(|&four| self.add_four(four));
        rest.iter().for_each(|&point| self.add_four([point; 4]));
        self
    }

    /// The least coordinates, and the greatest.
    #[inline]
    pub fn corners(self) -> [Vec2; 2] {
        let [a, b] = bytemuck::cast::<_, [Vec2; 2]>(self.min[0].fast_min(self.min[1]));
        let [c, d] = bytemuck::cast::<_, [Vec2; 2]>(self.max[0].fast_max(self.max[1]));
        [a.min(b), c.max(d)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nan_in_any_place_hides_no_extreme() {
        for (nan, extreme) in (0..19).flat_map(|nan| (0..19).map(move |extreme| (nan, extreme))) {
            let mut points = [Vec2::ONE; 19];
            points[nan] = Vec2::NAN;
            points[extreme] = Vec2::new(-5.0, 7.0);
            let found = Extremes::NONE.with(&points).corners();
            assert_eq!(found, [Vec2::new(-5.0, 1.0), Vec2::new(1.0, 7.0)], "{nan}, {extreme}");
        }
    }
}
