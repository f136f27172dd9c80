//! Placing a node in 3D as it is spawned.

use glam::{Quat, Vec3};
use viewfinder_core::{Bundle, Context, NodeId, Result, Spawn};

use super::api::Space3d;
use super::api::sealed::Sealed;

/// 3D placement for the builder that [`Context::spawn`] returns. The calls apply in the order they are written.
pub trait Spawn3d<'a>: Sealed + Sized {
    /// Sets its position in its parent's 3D space.
    fn at_xyz(self, x: f32, y: f32, z: f32) -> Spawn<'a, impl Bundle> {
        self.at_3d(Vec3::new(x, y, z))
    }

    /// Like [`at_xyz`](Self::at_xyz), from a vector.
    fn at_3d(self, position: Vec3) -> Spawn<'a, impl Bundle>;

    /// Sets its 3D rotation.
    fn rotated_3d(self, rotation: Quat) -> Spawn<'a, impl Bundle>;

    /// Sets its 3D scale.
    fn scaled_xyz(self, x: f32, y: f32, z: f32) -> Spawn<'a, impl Bundle>;

    /// Turns it so that its −z points at a point of the world. Set its position first.
    fn looking_at(self, target: Vec3) -> Spawn<'a, impl Bundle>;
}

struct Setting<T>(fn(&mut Context, NodeId, T) -> Result, T);

impl<T> Bundle for Setting<T> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        self.0(cx, node, self.1)
    }
}

impl<'a, B: Bundle> Spawn3d<'a> for Spawn<'a, B> {
    fn at_3d(self, position: Vec3) -> Spawn<'a, impl Bundle> {
        self.with(Setting(Context::teleport_3d, position))
    }

    fn rotated_3d(self, rotation: Quat) -> Spawn<'a, impl Bundle> {
        self.with(Setting(Context::set_rotation_3d, rotation))
    }

    fn scaled_xyz(self, x: f32, y: f32, z: f32) -> Spawn<'a, impl Bundle> {
        self.with(Setting(Context::set_scale_3d, Vec3::new(x, y, z)))
    }

    fn looking_at(self, target: Vec3) -> Spawn<'a, impl Bundle> {
        self.with(Setting(Context::look_at, target))
    }
}
