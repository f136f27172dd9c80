//! Axis-aligned bounds.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds3d;
use super::tolerance::TINY_SPEED;
use crate::simd::{Mat3A, Vec3A};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
    pub const EVERYWHERE: Self = Self { min: Vec3A::NEG_INFINITY, max: Vec3A::INFINITY };

    #[inline]
    pub fn point(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    pub fn around(center: Vec3A, half: Vec3A) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn between(a: Vec3A, b: Vec3A) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn of_triangle([a, b, c]: [Vec3A; 3]) -> Self {
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// What a shape with bounds `own` about its centre covers, when that centre is anywhere in here.
    #[inline]
    pub fn widened(&self, own: &Self) -> Self {
        Self { min: self.min + own.min, max: self.max + own.max }
    }

    #[inline]
    pub fn center(&self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half(&self) -> Vec3A {
        (self.max - self.min) * 0.5
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn moved(&self, offset: Vec3A) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    #[inline]
    pub fn swept(&self, motion: Vec3A) -> Self {
        self.union(&self.moved(motion))
    }

    #[inline]
    pub fn turned(&self, axes: &Mat3A) -> Self {
        Self::around(*axes * self.center(), axes.abs() * self.half())
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    pub fn distance(&self, other: &Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec3A::ZERO).length()
    }

    /// When these bounds, moving, enter and leave `other`. `pace` is the motion's [`pace`].
    #[inline]
    pub fn passage(&self, pace: Vec3A, other: &Self) -> (f32, f32) {
        let (first, second) = ((other.min - self.max) * pace, (other.max - self.min) * pace);
        (first.min(second).max_element(), first.max(second).min_element())
    }

    /// When these bounds, moving, first meet `other`: 0 if they already do, infinity if they never will.
    #[inline]
    pub fn entry(&self, pace: Vec3A, other: &Self) -> f32 {
        let (enter, leave) = self.passage(pace, other);
        if enter <= leave && leave >= 0.0 { enter.max(0.0) } else { f32::INFINITY }
    }
}

impl From<Bounds3d> for Aabb {
    fn from(bounds: Bounds3d) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Aabb> for Bounds3d {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

/// The time a motion takes for a metre along each axis; huge, never infinite, where it stands still.
#[inline]
pub fn pace(motion: Vec3A) -> Vec3A {
    motion.abs().max(Vec3A::splat(TINY_SPEED)).copysign(motion).recip()
}
