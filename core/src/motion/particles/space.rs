//! What the simulation needs to know of the plane and of space.

use std::f32::consts::{PI, TAU};
use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};

use glam::{Affine2, Affine3A, Vec2, Vec3};

use crate::math::portable::Portable;
use crate::math::random::Random;

/// The vectors that [`Particles`](crate::Particles) can move by: `Vec2` in pixels and `Vec3` in metres.
pub trait ParticleSpace: Vector {}

impl ParticleSpace for Vec2 {}
impl ParticleSpace for Vec3 {}

/// Unnameable outside this crate, which seals [`ParticleSpace`].
pub trait Vector:
    Copy + Debug + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> + 'static
{
    /// From an emitter's space to the world's.
    type Map: Copy;
    /// The direction that is up.
    const UP: Self;
    /// The size of a particle that is seen well.
    const SIZE: f32;

    /// Whether all of it is finite.
    fn is_finite(self) -> bool;
    /// Its direction, or up if it has none.
    fn unit(self) -> Self;
    /// A unit vector within an angle of this one, all equally likely.
    fn scattered(self, angle: f32, random: &mut Random) -> Self;
    /// A point in the box of this size about the origin.
    fn point_in_box(self, random: &mut Random) -> Self;
    /// A point within 1 of the origin.
    fn point_in_ball(random: &mut Random) -> Self;
    /// This point in the world.
    fn as_point(self, map: Self::Map) -> Self;
    /// This direction in the world.
    fn as_direction(self, map: Self::Map) -> Self;
}

impl Vector for Vec2 {
    type Map = Affine2;
    const UP: Self = Self::NEG_Y;
    const SIZE: f32 = 12.0;

    fn is_finite(self) -> bool {
        self.is_finite()
    }

    fn unit(self) -> Self {
        self.normalize_or(Self::UP)
    }

    fn scattered(self, angle: f32, random: &mut Random) -> Self {
        Self::from_angle(random.range(-angle..angle)).rotate(self)
    }

    fn point_in_box(self, random: &mut Random) -> Self {
        self * (Self::new(random.unit(), random.unit()) - 0.5)
    }

    fn point_in_ball(random: &mut Random) -> Self {
        random.direction() * random.unit().sqrt()
    }

    fn as_point(self, map: Affine2) -> Self {
        map.transform_point2(self)
    }

    fn as_direction(self, map: Affine2) -> Self {
        map.transform_vector2(self).normalize_or(self)
    }
}

impl Vector for Vec3 {
    type Map = Affine3A;
    const UP: Self = Self::Y;
    const SIZE: f32 = 0.2;

    fn is_finite(self) -> bool {
        self.is_finite()
    }

    fn unit(self) -> Self {
        self.normalize_or(Self::UP)
    }

    fn scattered(self, angle: f32, random: &mut Random) -> Self {
        // Slices of a sphere that are equally thick have equal areas.
        let along = random.range(angle.portable_cos()..1.0);
        let ((sin, cos), (first, second)) =
            ((random.unit() * TAU).portable_sin_cos(), self.any_orthonormal_pair());
        self * along + (first * cos + second * sin) * (1.0 - along * along).max(0.0).sqrt()
    }

    fn point_in_box(self, random: &mut Random) -> Self {
        self * (Self::new(random.unit(), random.unit(), random.unit()) - 0.5)
    }

    fn point_in_ball(random: &mut Random) -> Self {
        Self::UP.scattered(PI, random) * random.unit().portable_cbrt()
    }

    fn as_point(self, map: Affine3A) -> Self {
        map.transform_point3(self)
    }

    fn as_direction(self, map: Affine3A) -> Self {
        map.transform_vector3(self).normalize_or(self)
    }
}
