//! Where a shape is.

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::error::{CollisionError, Result, within};
use super::tolerance::{MAX_LENGTH, ROUNDING};

/// A position and a rotation. A bare [`Vec3`] converts into an unturned pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pose {
    /// The shape's centre, or a mesh's origin.
    pub position: Vec3,
    /// Its rotation about that point. It is normalised where it is used.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A pose from its parts.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    pub(super) fn checked(self) -> Result<Self> {
        within("a position", self.position, MAX_LENGTH)?;
        Ok(Self::new(self.position, unit_rotation(self.rotation)?))
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }
}

pub(super) fn unit_rotation(rotation: Quat) -> Result<Quat> {
    // One that is already of unit length keeps its bits, so that reading and writing a pose changes nothing.
    if (rotation.length_squared() - 1.0).abs() <= ROUNDING {
        return Ok(rotation);
    }
    let unit = Vec4::from(rotation).try_normalize();
    unit.map(Quat::from_vec4).ok_or(CollisionError::NoDirection { what: "a rotation" })
}
