//! Four floats that are worked on at once.

use std::ops::{Add, BitAnd, BitOr, Div, Index, IndexMut, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use wide::f32x4;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Float4(f32x4);

/// The outcome of a comparison, for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask4(f32x4);

impl Float4 {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const INFINITY: Self = Self::splat(f32::INFINITY);
    pub const NEG_INFINITY: Self = Self::splat(f32::NEG_INFINITY);

    #[inline(always)]
    pub const fn new(lanes: [f32; 4]) -> Self {
        Self(f32x4::from_array(lanes))
    }

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self::new([value; 4])
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; 4] {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(self) -> Self {
        Self(self.0.shuffle_consts::<A, B, C, D>())
    }

    #[inline(always)]
    pub fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [a, b, c, d] = f32x4::transpose([a.0, b.0, c.0, d.0]);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    pub fn select(mask: Mask4, if_true: Self, if_false: Self) -> Self {
        Self(mask.0.select(if_true.0, if_false.0))
    }

    /// `other` where they are equal or either is NaN, as x86 has it. There it is one instruction.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        match cfg!(target_feature = "sse2") {
            true => Self(self.0.fast_min(other.0)),
            false => Self::select(self.cmplt(other), self, other),
        }
    }

    /// Like [`min`](Self::min).
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        match cfg!(target_feature = "sse2") {
            true => Self(self.0.fast_max(other.0)),
            false => Self::select(other.cmplt(self), self, other),
        }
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
    pub fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    #[inline(always)]
    pub fn cmpeq(self, other: Self) -> Mask4 {
        Mask4(self.0.simd_eq(other.0))
    }

    #[inline(always)]
    pub fn cmplt(self, other: Self) -> Mask4 {
        Mask4(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    pub fn cmple(self, other: Self) -> Mask4 {
        Mask4(self.0.simd_le(other.0))
    }

    #[inline(always)]
    pub fn cmpge(self, other: Self) -> Mask4 {
        other.cmple(self)
    }
}

impl Mask4 {
    /// A bit for each lane, the first the lowest.
    #[inline(always)]
    pub fn bitmask(self) -> u32 {
        self.0.to_bitmask()
    }
}

impl BitAnd for Mask4 {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask4 {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Neg for Float4 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ f32x4::splat(-0.0))
    }
}

impl From<glam::Vec4> for Float4 {
    #[inline(always)]
    fn from(vector: glam::Vec4) -> Self {
        bytemuck::cast(vector)
    }
}

impl From<Float4> for glam::Vec4 {
    #[inline(always)]
    fn from(lanes: Float4) -> Self {
        bytemuck::cast(lanes)
    }
}

macro_rules! arithmetic {
    ($($trait:ident::$method:ident)*) => {$(
        impl $trait for Float4 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $trait<f32> for Float4 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

arithmetic!(Add::add Sub::sub Mul::mul Div::div);

impl Index<usize> for Float4 {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0.as_array()[lane]
    }
}

impl IndexMut<usize> for Float4 {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f32 {
        &mut self.0.as_mut_array()[lane]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_and_nans_fall_the_same_way_everywhere() {
        let (a, b) = (Float4::new([0.0, -0.0, f32::NAN, 1.0]), Float4::new([-0.0, 0.0, 1.0, f32::NAN]));
        for chosen in [a.min(b), a.max(b)] {
            assert_eq!(chosen.to_array().map(f32::to_bits), b.to_array().map(f32::to_bits));
        }
    }
}
