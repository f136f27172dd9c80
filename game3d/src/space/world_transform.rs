//! Where a node is in the world.

use glam::{Quat, Vec3};
use viewfinder_core::{Error, Result};

use super::transform::Transform3d;
use crate::simd::Affine3A;

/// A node's way to the world, and its rotation there, which has no scale in it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct WorldTransform {
    pub rotation: Quat,
    pub affine: Affine3A,
}

impl WorldTransform {
    pub const IDENTITY: Self = Self { affine: Affine3A::IDENTITY, rotation: Quat::IDENTITY };

    #[inline]
    pub fn of(parent: Option<&Self>, local: &Transform3d) -> Self {
        let own = Self { affine: local.map(), rotation: local.rotation };
        parent.map_or(own, |parent| Self {
            affine: parent.affine * own.affine,
            rotation: (parent.rotation * own.rotation).normalize(),
        })
    }

    #[inline]
    pub fn position(&self) -> Vec3 {
        self.affine.translation.into()
    }

    /// The scale along its turned axes.
    pub fn scale(&self) -> Vec3 {
        let along = |axis: Vec3| self.affine.transform_vector3(axis).dot(self.rotation * axis);
        Vec3::from_array(Vec3::AXES.map(along))
    }

    /// A point of the world in this space, unless it is scaled to nothing.
    pub fn to_local(self, point: Vec3) -> Result<Vec3> {
        let local = self.affine.matrix3.inverse() * (point - self.position());
        let why = "is scaled to nothing, so no point maps into it";
        if local.is_finite() || !point.is_finite() {
            Ok(local)
        } else {
            Err(Error::Invalid { what: "the parent", why })
        }
    }
}
