//! A box along the axes, as users see it.

use glam::Vec3;

/// A box along the axes that holds something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds3d {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
}

impl Bounds3d {
    /// The box between two opposite corners, in any order.
    pub fn from_corners(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// A box of this whole size about a point.
    pub fn from_center(center: Vec3, size: Vec3) -> Self {
        Self::from_corners(center - size * 0.5, center + size * 0.5)
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its width, height and depth.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }
}
