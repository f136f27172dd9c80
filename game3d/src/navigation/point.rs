//! Points of 2D and 3D games alike.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

mod sealed {
    pub trait Sealed {}

    impl Sealed for glam::Vec2 {}
    impl Sealed for glam::Vec3 {}
}

/// A `Vec3` of a 3D game, or a `Vec2` of a 2D one. The 2D point (x, y) is the same place as the 3D point (x, 0, y).
pub trait NavPoint: Copy + sealed::Sealed {
    /// The point in 3D.
    fn to_3d(self) -> Vec3;

    /// The point for one in 3D.
    fn from_3d(point: Vec3) -> Self;
}

impl NavPoint for Vec3 {
    fn to_3d(self) -> Vec3 {
        self
    }

    fn from_3d(point: Vec3) -> Self {
        point
    }
}

impl NavPoint for Vec2 {
    fn to_3d(self) -> Vec3 {
        vec3(self.x, 0.0, self.y)
    }

    fn from_3d(point: Vec3) -> Self {
        point.xz()
    }
}
