//! A node's transform, in two halves. Most changes are to the position alone, which therefore has an array of its own:
//! a tenth of the size of the nodes', and so mostly in the cache.

use glam::Vec2;

use crate::transform::Transform;

/// What a move reads and writes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct Position {
    pub value: Vec2,
    /// The node's generation, once it is known that a move needs no look at the node: it is alive, no root and not
    /// interpolated. Otherwise 0, which is no id's.
    pub permit: u32,
    /// The cached world transforms of its subtree are out of date.
    pub is_moved: bool,
}

/// The rest of a [`Transform`].
#[derive(Clone, Copy)]
pub(crate) struct Posture {
    rotation: f32,
    scale: Vec2,
    skew: f32,
    pub pivot: Vec2,
}

impl Posture {
    #[inline]
    pub fn of(Transform { rotation, scale, skew, pivot, .. }: Transform) -> Self {
        Self { rotation, scale, skew, pivot }
    }

    #[inline]
    pub fn at(self, position: Vec2) -> Transform {
        let Self { rotation, scale, skew, pivot } = self;
        Transform { position, rotation, scale, skew, pivot }
    }
}
