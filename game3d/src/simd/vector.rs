//! A vector of three in a SIMD register.

use std::ops::*;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::float4::{Float4, Mask4};

/// The fourth lane holds anything.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "Vec3", into = "Vec3")]
pub(crate) struct Vec3A(pub(super) Float4);

/// Lets a vector's lanes be read and written as its fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fields {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    _unused: f32,
}

/// The outcome of a comparison, for each axis.
#[derive(Clone, Copy)]
pub(crate) struct Mask3(Mask4);

impl Vec3A {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const INFINITY: Self = Self::splat(f32::INFINITY);
    pub const NEG_INFINITY: Self = Self::splat(f32::NEG_INFINITY);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);
    pub const NEG_X: Self = Self::new(-1.0, 0.0, 0.0);
    pub const NEG_Y: Self = Self::new(0.0, -1.0, 0.0);
    pub const NEG_Z: Self = Self::new(0.0, 0.0, -1.0);
    pub const AXES: [Self; 3] = [Self::X, Self::Y, Self::Z];

    #[inline(always)]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self(Float4::new([x, y, z, z]))
    }

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self(Float4::splat(value))
    }

    #[inline(always)]
    pub fn from_lanes(lanes: Float4) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    pub fn extend(self, w: f32) -> Vec4 {
        Vec4::new(self.x, self.y, self.z, w)
    }

    #[inline(always)]
    pub fn xz(self) -> Vec2 {
        Vec2::new(self.x, self.z)
    }

    #[inline(always)]
    pub fn with_y(self, y: f32) -> Self {
        Self::select(Self::Y.cmpeq(Self::ONE), Self::splat(y), self)
    }

    #[inline(always)]
    pub fn select(mask: Mask3, if_true: Self, if_false: Self) -> Self {
        Self(Float4::select(mask.0, if_true.0, if_false.0))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    pub fn copysign(self, other: Self) -> Self {
        Self(self.0.copysign(other.0))
    }

    #[inline(always)]
    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        Self::ONE / self
    }

    #[inline(always)]
    pub fn cmpeq(self, other: Self) -> Mask3 {
        Mask3(self.0.cmpeq(other.0))
    }

    #[inline(always)]
    pub fn cmplt(self, other: Self) -> Mask3 {
        Mask3(self.0.cmplt(other.0))
    }

    #[inline(always)]
    pub fn cmple(self, other: Self) -> Mask3 {
        Mask3(self.0.cmple(other.0))
    }

    #[inline(always)]
    pub fn cmpgt(self, other: Self) -> Mask3 {
        other.cmplt(self)
    }

    #[inline(always)]
    pub fn cmpge(self, other: Self) -> Mask3 {
        other.cmple(self)
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.abs().cmplt(Self::INFINITY).all()
    }

    #[inline(always)]
    pub fn min_element(self) -> f32 {
        self.min(self.yyy()).min(self.zzz()).x
    }

    #[inline(always)]
    pub fn max_element(self) -> f32 {
        self.max(self.yyy()).max(self.zzz()).x
    }

    #[inline(always)]
    pub fn element_sum(self) -> f32 {
        self.x + self.y + self.z
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        (self * other).element_sum()
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        (self.zxy() * other - self * other.zxy()).zxy()
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    #[inline(always)]
    pub fn distance_squared(self, other: Self) -> f32 {
        (self - other).length_squared()
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * self.length().recip()
    }

    #[inline(always)]
    pub fn try_normalize(self) -> Option<Self> {
        let factor = self.length().recip();
        (factor.is_finite() && factor > 0.0).then(|| self * factor)
    }

    #[inline(always)]
    pub fn normalize_or(self, fallback: Self) -> Self {
        self.try_normalize().unwrap_or(fallback)
    }

    #[inline(always)]
    pub fn normalize_or_zero(self) -> Self {
        self.normalize_or(Self::ZERO)
    }

    #[inline]
    pub fn normalize_and_length(self) -> (Self, f32) {
        let (unit, length) = Vec3::from(self).normalize_and_length();
        (unit.into(), length)
    }

    #[inline(always)]
    pub fn lerp(self, to: Self, share: f32) -> Self {
        self * (1.0 - share) + to * share
    }

    #[inline(always)]
    pub fn reject_from_normalized(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }
}

macro_rules! swizzles {
    ($($name:ident = $x:literal $y:literal $z:literal,)*) => {
        impl Vec3A {$(
            #[inline(always)]
            pub fn $name(self) -> Self {
                Self(self.0.shuffle::<$x, $y, $z, $z>())
            }
        )*}
    };
}

swizzles! { xxx = 0 0 0, yyy = 1 1 1, zzz = 2 2 2, yzx = 1 2 0, zxy = 2 0 1, zyx = 2 1 0, }

/// Methods that no loop waits for are those of a plain vector.
macro_rules! plain {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        impl Vec3A {$(
            #[inline]
            pub fn $name(self, $($argument: $type),*) -> $result {
                Vec3::from(self).$name($($argument.into()),*).into()
            }
        )*}
    };
}

plain! {
    max_position() -> usize;
    clamp_length_max(max: f32) -> Self;
    reject_from(other: Self) -> Self;
    project_onto(other: Self) -> Self;
    project_onto_normalized(other: Self) -> Self;
    truncate() -> Vec2;
    with_z(z: f32) -> Self;
    element_product() -> f32;
    abs_diff_eq(other: Self, most: f32) -> bool;
}

impl Mask3 {
    #[inline(always)]
    pub fn bitmask(self) -> u32 {
        self.0.bitmask() & 0b111
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        self.bitmask() == 0b111
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.bitmask() != 0
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident($left:ty, $right:ty) -> $result:ty = |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl $trait<$right> for $left {
            type Output = $result;

            #[inline(always)]
            fn $method(self, $b: $right) -> $result {
                let $a = self;
                $body
            }
        }
    )*};
}
pub(super) use operators;

macro_rules! arithmetic {
    ($($trait:ident::$method:ident $assign_trait:ident::$assign:ident,)*) => {$(
        operators! {
            $trait::$method(Vec3A, Vec3A) -> Vec3A = |a, b| Vec3A(a.0.$method(b.0));
            $trait::$method(Vec3A, f32) -> Vec3A = |a, b| Vec3A(a.0.$method(b));
            $trait::$method(f32, Vec3A) -> Vec3A = |a, b| Vec3A::splat(a).$method(b);
        }

        impl<T> $assign_trait<T> for Vec3A
        where
            Self: $trait<T, Output = Self>,
        {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = (*self).$method(other);
            }
        }
    )*};
}

arithmetic! {
    Add::add AddAssign::add_assign,
    Sub::sub SubAssign::sub_assign,
    Mul::mul MulAssign::mul_assign,
    Div::div DivAssign::div_assign,
}

operators! {
    BitAnd::bitand(Mask3, Mask3) -> Mask3 = |a, b| Mask3(a.0 & b.0);
    BitOr::bitor(Mask3, Mask3) -> Mask3 = |a, b| Mask3(a.0 | b.0);
    Mul::mul(Quat, Vec3A) -> Vec3A = |turn, vector| {
        let (axis, w) = (Vec3A(Vec4::from(turn).into()), turn.w);
        vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0) + axis.cross(vector) * (w * 2.0)
    };
}

macro_rules! conversions {
    ($($from:ty => $to:ty = |$value:ident| $body:expr;)*) => {$(
        impl From<$from> for $to {
            #[inline(always)]
            fn from($value: $from) -> Self {
                $body
            }
        }
    )*};
}
pub(super) use conversions;

conversions! {
    Vec3 => Vec3A = |it| Self::new(it.x, it.y, it.z);
    glam::Vec3A => Vec3A = |it| Self::new(it.x, it.y, it.z);
    [f32; 3] => Vec3A = |it| Self::new(it[0], it[1], it[2]);
    Vec3A => Vec3 = |it| Self::new(it.x, it.y, it.z);
    Vec3A => glam::Vec3A = |it| Self::new(it.x, it.y, it.z);
    Vec3A => DVec3 = |it| Vec3::from(it).into();
    Vec3A => [f32; 3] = |it| it.to_array();
}

impl Neg for Vec3A {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl PartialEq for Vec3A {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.cmpeq(*other).all()
    }
}

impl Deref for Vec3A {
    type Target = Fields;

    #[inline(always)]
    fn deref(&self) -> &Fields {
        bytemuck::cast_ref(&self.0)
    }
}

impl DerefMut for Vec3A {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Fields {
        bytemuck::cast_mut(&mut self.0)
    }
}

impl Index<usize> for Vec3A {
    type Output = f32;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f32 {
        &self.0[axis]
    }
}

impl IndexMut<usize> for Vec3A {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut f32 {
        &mut self.0[axis]
    }
}

impl std::iter::Sum for Vec3A {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

impl std::fmt::Debug for Vec3A {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_array().fmt(f)
    }
}
