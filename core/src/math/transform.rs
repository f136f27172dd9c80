//! A node's place in 2D.

use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

use crate::math::portable::Portable;

/// A node's place in its parent's space, in logical pixels with y down.
///
/// A node's own space has its origin at the top left of its box. The box is scaled, skewed and turned about its
/// `pivot`, and the pivot is put at `position`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Transform {
    /// Where the pivot is.
    pub position: Vec2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// The scale along the node's own axes. A negative one mirrors.
    pub scale: Vec2,
    /// How far the y axis is turned beyond `rotation`, in radians. With it any affine map is a transform.
    pub skew: f32,
    /// The fixed point, as a fraction of the box: (0, 0) is the top left and (0.5, 0.5) the centre.
    pub pivot: Vec2,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { position: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, skew: 0.0, pivot: Vec2::ZERO };

    /// A transform that only moves.
    pub const fn at(x: f32, y: f32) -> Self {
        Self { position: Vec2::new(x, y), ..Self::IDENTITY }
    }

    /// With this rotation.
    #[must_use]
    pub const fn rotated(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// With this scale.
    #[must_use]
    pub const fn scaled(self, x: f32, y: f32) -> Self {
        Self { scale: Vec2::new(x, y), ..self }
    }

    /// With the pivot at the centre of the box.
    #[must_use]
    pub const fn centered(self) -> Self {
        Self { pivot: Vec2::splat(0.5), ..self }
    }

    /// Whether every number in it is finite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite()
            && self.scale.is_finite()
            && self.pivot.is_finite()
            && self.rotation.is_finite()
            && self.skew.is_finite()
    }

    /// The map from the space of a node of this `size` to its parent's.
    #[inline]
    pub fn to_affine(&self, size: Vec2) -> Affine2 {
        let matrix2 = if self.rotation == 0.0 && self.skew == 0.0 {
            Mat2::from_diagonal(self.scale)
        } else {
            let x_axis = Vec2::from_angle(self.rotation);
            let y_axis = if self.skew == 0.0 { x_axis } else { Vec2::from_angle(self.rotation + self.skew) };
            Mat2::from_cols(x_axis * self.scale.x, y_axis.perp() * self.scale.y)
        };
        Affine2 { matrix2, translation: self.position - matrix2 * (self.pivot * size) }
    }

    /// The transform with this one's pivot whose [`to_affine`](Self::to_affine) is `affine`.
    pub(crate) fn matching(&self, affine: Affine2, size: Vec2) -> Self {
        let Mat2Axes { x, y } = Mat2Axes::of(affine.matrix2, self.scale);
        let rotation = x.direction.to_angle();
        // Not `angle_to`, whose arc cosine is coarse near zero and would skew what is square.
        let skew = (-x.direction.dot(y.direction)).portable_atan2(x.direction.perp_dot(y.direction));
        Self {
            position: affine.transform_point2(self.pivot * size),
            rotation,
            scale: Vec2::new(x.scale, y.scale),
            skew: if skew.abs() < 1e-6 { 0.0 } else { skew },
            pivot: self.pivot,
        }
    }

    /// The transform a fraction `t` of the way to `other`, turning the short way round.
    #[must_use]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        use std::f32::consts::{PI, TAU};
        let turn = (other.rotation - self.rotation + PI).rem_euclid(TAU) - PI;
        let turn = if other.rotation == self.rotation { 0.0 } else { turn };
        Self {
            position: self.position + (other.position - self.position) * t,
            rotation: self.rotation + turn * t,
            scale: self.scale + (other.scale - self.scale) * t,
            skew: self.skew + (other.skew - self.skew) * t,
            pivot: self.pivot + (other.pivot - self.pivot) * t,
        }
    }
}

struct Axis {
    direction: Vec2,
    scale: f32,
}

struct Mat2Axes {
    x: Axis,
    y: Axis,
}

impl Mat2Axes {
    /// A mirror can be put on either axis; x keeps the sign it has in `like`, so a flipped sprite stays flipped.
    fn of(matrix: Mat2, like: Vec2) -> Self {
        let x_sign = if like.x < 0.0 { -1.0 } else { 1.0 };
        let y_sign = if matrix.determinant() < 0.0 { -x_sign } else { x_sign };
        let (x, y) = (matrix.x_axis * x_sign, matrix.y_axis * y_sign);
        let x_direction =
            x.try_normalize().or_else(|| y.try_normalize().map(|y| -y.perp())).unwrap_or(Vec2::X);
        Self {
            x: Axis { direction: x_direction, scale: x.length() * x_sign },
            y: Axis {
                direction: y.try_normalize().unwrap_or(x_direction.perp()),
                scale: y.length() * y_sign,
            },
        }
    }
}

/// The inverse, unless the map flattens the plane or is not finite. Such a node is neither drawn nor picked.
#[inline]
pub fn try_invert(affine: Affine2) -> Option<Affine2> {
    let determinant = affine.matrix2.determinant();
    if !determinant.is_normal() {
        return None;
    }
    let inverse = affine.inverse();
    inverse.is_finite().then_some(inverse)
}

/// Whether [`try_invert`] would succeed. For numbers of any usual size it divides nothing.
#[inline]
pub(crate) fn is_invertible(affine: Affine2) -> bool {
    let size = (affine.x_axis.abs() + affine.y_axis.abs() + affine.translation.abs()).element_sum();
    (size < 1e12 && affine.matrix2.determinant().abs() > 1e-12) || try_invert(affine).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn any_affine_map_is_matched_by_a_transform() {
        let mut random = Random::new(1);
        for _ in 0..500 {
            let affine = Affine2::from_cols_array(&std::array::from_fn(|_| random.range(-3.0..3.0)));
            let like = Transform::IDENTITY.centered().scaled(random.range(-1.0..1.0), 1.0);
            let size = Vec2::new(30.0, 20.0);
            assert!(like.matching(affine, size).to_affine(size).abs_diff_eq(affine, 1e-3), "{affine}");
        }
    }

    #[test]
    fn the_quick_test_for_an_inverse_agrees_with_taking_it() {
        let numbers = [0.0, 1.0, -3.0, 1e-30, 1e-13, 1e-6, 9e11, 1e20, f32::MAX, f32::INFINITY, f32::NAN];
        let mut random = Random::new(1);
        for _ in 0..20_000 {
            let number = |_| numbers[(random.unit() * numbers.len() as f32) as usize];
            let affine = Affine2::from_cols_array(&std::array::from_fn(number));
            assert_eq!(is_invertible(affine), try_invert(affine).is_some(), "{affine}");
        }
    }

    #[test]
    fn a_turn_is_matched_without_skew() {
        for step in 0..100 {
            let matched = Transform::IDENTITY.matching(Affine2::from_angle(step as f32 * 0.06), Vec2::ONE);
            assert_eq!(matched.skew, 0.0);
        }
    }

    #[test]
    fn blending_turns_the_short_way_round() {
        let halfway = Transform::IDENTITY.rotated(3.0).lerp(&Transform::IDENTITY.rotated(-3.0), 0.5);
        assert!((halfway.rotation - std::f32::consts::PI).abs() < 1e-5);
    }
}
