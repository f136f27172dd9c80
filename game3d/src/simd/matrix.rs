//! Matrices of SIMD columns.

use std::ops::{Mul, Sub};

use glam::{Mat3, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::float4::Float4;
use super::vector::{Vec3A, conversions, operators};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Mat3", into = "Mat3")]
pub(crate) struct Mat3A {
    pub x_axis: Vec3A,
    pub y_axis: Vec3A,
    pub z_axis: Vec3A,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "glam::Affine3A", into = "glam::Affine3A")]
#[repr(C)]
pub(crate) struct Affine3A {
    pub matrix3: Mat3A,
    pub translation: Vec3A,
}

impl Mat3A {
    pub const IDENTITY: Self = Self::from_cols(Vec3A::X, Vec3A::Y, Vec3A::Z);

    #[inline(always)]
    pub const fn from_cols(x_axis: Vec3A, y_axis: Vec3A, z_axis: Vec3A) -> Self {
        Self { x_axis, y_axis, z_axis }
    }

    #[inline(always)]
    pub fn from_quat(turn: Quat) -> Self {
        Mat3::from_quat(turn).into()
    }

    #[inline(always)]
    pub fn col(&self, index: usize) -> Vec3A {
        [self.x_axis, self.y_axis, self.z_axis][index]
    }

    #[inline(always)]
    pub fn abs(&self) -> Self {
        Self::from_cols(self.x_axis.abs(), self.y_axis.abs(), self.z_axis.abs())
    }

    #[inline(always)]
    pub fn transpose(&self) -> Self {
        let [x, y, z, _] = Float4::transpose([self.x_axis.0, self.y_axis.0, self.z_axis.0, self.z_axis.0]);
        Self::from_cols(Vec3A(x), Vec3A(y), Vec3A(z))
    }

    #[inline(always)]
    pub fn determinant(&self) -> f32 {
        self.z_axis.dot(self.x_axis.cross(self.y_axis))
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let Self { x_axis: x, y_axis: y, z_axis: z } = *self;
        let factor = x.dot(y.cross(z)).recip();
        Self::from_cols(y.cross(z) * factor, z.cross(x) * factor, x.cross(y) * factor).transpose()
    }
}

impl Affine3A {
    pub const IDENTITY: Self = Self { matrix3: Mat3A::IDENTITY, translation: Vec3A::ZERO };

    #[inline(always)]
    pub fn from_scale_rotation_translation(scale: Vec3, turn: Quat, translation: Vec3) -> Self {
        Self { matrix3: Mat3A::from_quat(turn), translation: translation.into() }.scaled(scale)
    }

    /// The same map, of a space that is first scaled.
    #[inline(always)]
    pub fn scaled(&self, scale: Vec3) -> Self {
        let Mat3A { x_axis, y_axis, z_axis } = self.matrix3;
        Self { matrix3: Mat3A::from_cols(x_axis * scale.x, y_axis * scale.y, z_axis * scale.z), ..*self }
    }

    /// From the top three rows of its matrix.
    #[inline(always)]
    pub fn from_rows([a, b, c]: [Float4; 3]) -> Self {
        let [x, y, z, translation] = Float4::transpose([a, b, c, c]);
        Self { matrix3: Mat3A::from_cols(Vec3A(x), Vec3A(y), Vec3A(z)), translation: Vec3A(translation) }
    }

    #[inline(always)]
    pub fn rows(&self) -> [Float4; 3] {
        let Mat3A { x_axis, y_axis, z_axis } = self.matrix3;
        let [a, b, c, _] = Float4::transpose([x_axis.0, y_axis.0, z_axis.0, self.translation.0]);
        [a, b, c]
    }

    #[inline(always)]
    pub fn transform_point3a(&self, point: Vec3A) -> Vec3A {
        self.matrix3 * point + self.translation
    }

    #[inline(always)]
    pub fn transform_point3(&self, point: Vec3) -> Vec3 {
        self.transform_point3a(point.into()).into()
    }

    #[inline(always)]
    pub fn transform_vector3(&self, vector: Vec3) -> Vec3 {
        self.matrix3 * vector
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let matrix3 = self.matrix3.inverse();
        Self { matrix3, translation: -(matrix3 * self.translation) }
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        let Mat3A { x_axis, y_axis, z_axis } = self.matrix3;
        [x_axis, y_axis, z_axis, self.translation].iter().all(|column| column.is_finite())
    }
}

impl Default for Affine3A {
    fn default() -> Self {
        Self::IDENTITY
    }
}

operators! {
    Sub::sub(Mat3A, Mat3A) -> Mat3A = |a, b| Mat3A::from_cols(a.x_axis - b.x_axis, a.y_axis - b.y_axis, a.z_axis - b.z_axis);
    Mul::mul(Mat3A, Vec3A) -> Vec3A = |m, v| m.x_axis * v.xxx() + m.y_axis * v.yyy() + m.z_axis * v.zzz();
    Mul::mul(Mat3A, Vec3) -> Vec3 = |m, v| (m * Vec3A::from(v)).into();
    Mul::mul(Mat3A, Mat3A) -> Mat3A = |a, b| Mat3A::from_cols(a * b.x_axis, a * b.y_axis, a * b.z_axis);
    Mul::mul(Affine3A, Affine3A) -> Affine3A = |a, b| Affine3A {
        matrix3: a.matrix3 * b.matrix3,
        translation: a.transform_point3a(b.translation),
    };
    Mul::mul(Mat4, Affine3A) -> Mat4 = |a, b| a * Mat4::from(b);
}

conversions! {
    Mat3 => Mat3A = |it| Self::from_cols(it.x_axis.into(), it.y_axis.into(), it.z_axis.into());
    Mat3A => Mat3 = |it| Self::from_cols(it.x_axis.into(), it.y_axis.into(), it.z_axis.into());
    glam::Affine3A => Affine3A = |it| Self { matrix3: Mat3::from(it.matrix3).into(), translation: it.translation.into() };
    Affine3A => glam::Affine3A = |it| Self::from_mat3_translation(it.matrix3.into(), it.translation.into());
    Affine3A => Mat4 = |it| glam::Affine3A::from(it).into();
}
