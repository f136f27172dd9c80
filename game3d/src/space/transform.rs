//! A node's place in 3D.

use glam::{Mat3, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Error, Portable, Result};

use crate::simd::Affine3A;

/// A node's place in its parent's 3D space: scaled, then turned, then moved. Metres, y up, −z forward.
///
/// It is a bundle, so it can be spawned with a node; [`Space3d`](crate::Space3d) reads and changes it afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Transform3d {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned. It is normalised when a node takes it.
    pub rotation: Quat,
    /// The scale along its own axes. A negative one mirrors.
    pub scale: Vec3,
}

impl Default for Transform3d {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec3> for Transform3d {
    fn from(position: Vec3) -> Self {
        Self { position, ..Self::IDENTITY }
    }
}

impl Transform3d {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);

    /// A transform from its parts.
    pub const fn new(position: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self { position, rotation, scale }
    }

    /// A transform that only moves.
    pub const fn at(x: f32, y: f32, z: f32) -> Self {
        Self { position: Vec3::new(x, y, z), ..Self::IDENTITY }
    }

    /// With this rotation.
    #[must_use]
    pub const fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// With this scale.
    #[must_use]
    pub const fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        Self { scale: Vec3::new(x, y, z), ..self }
    }

    /// Turned so that its −z points at `target`, upright. Looking straight down, its top is toward −z. A target at
    /// its own position leaves it as it is.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        let offset = target - self.position;
        if offset == Vec3::ZERO {
            return self;
        }
        let level = offset.with_y(0.0).length();
        let compass = if level > 0.0 { f32::portable_atan2(-offset.x, -offset.z) } else { 0.0 };
        self.rotated(Quat::from_rotation_y(compass) * Quat::from_rotation_x(offset.y.portable_atan2(level)))
    }

    /// The unit direction of its −z.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The map from its own space to its parent's.
    #[inline]
    pub fn to_affine(&self) -> glam::Affine3A {
        self.map().into()
    }

    #[inline]
    pub(crate) fn map(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// The transform nearest to a map. Shear is lost; a map that flattens keeps its zero scale.
    pub fn from_affine(affine: glam::Affine3A) -> Self {
        let matrix = Mat3::from(affine.matrix3);
        let handedness = if matrix.determinant() < 0.0 { -1.0 } else { 1.0 };
        let (x, y, z) = (matrix.x_axis * handedness, matrix.y_axis, matrix.z_axis);
        let right = x.try_normalize().or(y.cross(z).try_normalize()).unwrap_or(Vec3::X);
        let up = y.reject_from_normalized(right).try_normalize().or(z.cross(right).try_normalize());
        let up = up.filter(|up| up.dot(right).abs() < 1e-3).unwrap_or(right.any_orthonormal_vector());
        Self {
            position: affine.translation.into(),
            rotation: Quat::from_mat3(&Mat3::from_cols(right, up, right.cross(up).normalize())).normalize(),
            scale: Vec3::new(x.length() * handedness, y.length(), z.length()),
        }
    }

    /// The transform this share of the way to `other`, turning the short way round.
    #[must_use]
    #[inline]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let is_unturned = self.rotation == other.rotation;
        Self {
            position: self.position.lerp(other.position, share),
            rotation: if is_unturned { self.rotation } else { self.rotation.slerp(other.rotation, share) },
            scale: self.scale.lerp(other.scale, share),
        }
    }

    /// The same with a unit rotation, if it is finite and has one.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        let is_finite = self.position.is_finite() && self.rotation.is_finite() && self.scale.is_finite();
        require_finite(is_finite, "a 3D transform")?;
        // One of unit length keeps its bits, so that reading and writing a transform changes nothing.
        if (self.rotation.length_squared() - 1.0).abs() <= 1e-6 {
            return Ok(self);
        }
        let unit = Vec4::from(self.rotation).try_normalize().map(Quat::from_vec4);
        Ok(self.rotated(unit.ok_or(Error::Invalid { what: "a rotation", why: "must not be zero" })?))
    }
}
