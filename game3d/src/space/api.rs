//! Reading and changing 3D transforms through the context.

use glam::{Affine3A, Quat, Vec3};
use viewfinder_core::{Bundle, Context, NodeId, Result};

use super::transform::Transform3d;
use super::transform_tree::{change, change_position, parent_world_transform, place, world_transform};
use super::world_transform::WorldTransform;

pub(crate) mod sealed {
    /// Keeps the extension traits free to grow.
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Context {}
    impl<B: viewfinder_core::Bundle> Sealed for viewfinder_core::Spawn<'_, B> {}
}

/// Where nodes are in their stage's 3D space. Implemented for [`Context`].
///
/// 3D transforms compose down the same tree as 2D ones, and neither affects the other. A node becomes a 3D node when it
/// is given a 3D transform or a 3D component. Until then it reads as the identity, and passes its parent's space on.
/// World values take every change so far into account.
pub trait Space3d: sealed::Sealed {
    /// Whether the node has a place in 3D.
    fn is_3d(&self, node: NodeId) -> bool;

    /// The node's transform relative to its parent.
    fn transform_3d(&self, node: NodeId) -> Result<Transform3d>;

    /// Sets the node's transform relative to its parent. It must be finite, with a rotation that is not zero.
    fn set_transform_3d(&mut self, node: NodeId, transform: Transform3d) -> Result;

    /// The node's position in its parent's space.
    fn position_3d(&self, node: NodeId) -> Result<Vec3>;

    /// Sets the node's position in its parent's space.
    fn set_position_3d(&mut self, node: NodeId, position: Vec3) -> Result;

    /// Moves the node by an offset in its parent's space.
    fn translate_3d(&mut self, node: NodeId, offset: Vec3) -> Result;

    /// Like [`set_position_3d`](Self::set_position_3d), but the node is not drawn on its way there, emitters leave
    /// no particles along the way, and a kinematic body carries and pushes nothing.
    fn teleport_3d(&mut self, node: NodeId, position: Vec3) -> Result;

    /// The node's rotation relative to its parent.
    fn rotation_3d(&self, node: NodeId) -> Result<Quat>;

    /// Sets the node's rotation relative to its parent.
    fn set_rotation_3d(&mut self, node: NodeId, rotation: Quat) -> Result;

    /// Turns the node further, about its own origin and its parent's axes.
    fn rotate_3d(&mut self, node: NodeId, rotation: Quat) -> Result;

    /// The node's scale relative to its parent.
    fn scale_3d(&self, node: NodeId) -> Result<Vec3>;

    /// Sets the node's scale relative to its parent.
    fn set_scale_3d(&mut self, node: NodeId, scale: Vec3) -> Result;

    /// The map from the node's space to the world.
    fn world_transform_3d(&self, node: NodeId) -> Result<Affine3A>;

    /// The node's position in the world.
    fn world_position_3d(&self, node: NodeId) -> Result<Vec3>;

    /// Puts the node at a point of the world. It is refused under a parent that is scaled to nothing.
    fn set_world_position_3d(&mut self, node: NodeId, position: Vec3) -> Result;

    /// The node's rotation in the world, whatever the scales above it.
    fn world_rotation_3d(&self, node: NodeId) -> Result<Quat>;

    /// Turns the node so that its −z points at a point of the world, upright.
    fn look_at(&mut self, node: NodeId, target: Vec3) -> Result;
}

#[inline]
fn checked_world_transform(cx: &Context, node: NodeId) -> Result<WorldTransform> {
    cx.stage_of(node).map(|_| world_transform(cx, node))
}

impl Space3d for Context {
    fn is_3d(&self, node: NodeId) -> bool {
        self.stage_of(node).is_ok() && place(self, node).is_some()
    }

    #[inline]
    fn transform_3d(&self, node: NodeId) -> Result<Transform3d> {
        self.stage_of(node)?;
        Ok(place(self, node).map_or(Transform3d::IDENTITY, |place| place.local))
    }

    #[inline]
    fn set_transform_3d(&mut self, node: NodeId, transform: Transform3d) -> Result {
        change(self, node, false, |_| transform)
    }

    #[inline]
    fn position_3d(&self, node: NodeId) -> Result<Vec3> {
        Ok(self.transform_3d(node)?.position)
    }

    #[inline]
    fn set_position_3d(&mut self, node: NodeId, position: Vec3) -> Result {
        change_position(self, node, false, |_| position)
    }

    #[inline]
    fn translate_3d(&mut self, node: NodeId, offset: Vec3) -> Result {
        change_position(self, node, false, |position| position + offset)
    }

    fn teleport_3d(&mut self, node: NodeId, position: Vec3) -> Result {
        change_position(self, node, true, |_| position)
    }

    fn rotation_3d(&self, node: NodeId) -> Result<Quat> {
        Ok(self.transform_3d(node)?.rotation)
    }

    fn set_rotation_3d(&mut self, node: NodeId, rotation: Quat) -> Result {
        change(self, node, false, |local| local.rotated(rotation))
    }

    fn rotate_3d(&mut self, node: NodeId, rotation: Quat) -> Result {
        change(self, node, false, |local| local.rotated(rotation * local.rotation))
    }

    fn scale_3d(&self, node: NodeId) -> Result<Vec3> {
        Ok(self.transform_3d(node)?.scale)
    }

    fn set_scale_3d(&mut self, node: NodeId, scale: Vec3) -> Result {
        change(self, node, false, |local| Transform3d { scale, ..local })
    }

    fn world_transform_3d(&self, node: NodeId) -> Result<Affine3A> {
        Ok(checked_world_transform(self, node)?.affine.into())
    }

    #[inline]
    fn world_position_3d(&self, node: NodeId) -> Result<Vec3> {
        Ok(checked_world_transform(self, node)?.position())
    }

    fn set_world_position_3d(&mut self, node: NodeId, position: Vec3) -> Result {
        let local =
            parent_world_transform(self, node).map_or(Ok(position), |parent| parent.to_local(position))?;
        self.set_position_3d(node, local)
    }

    fn world_rotation_3d(&self, node: NodeId) -> Result<Quat> {
        Ok(checked_world_transform(self, node)?.rotation)
    }

    fn look_at(&mut self, node: NodeId, target: Vec3) -> Result {
        let own = checked_world_transform(self, node)?;
        let facing = Transform3d::from(own.position()).rotated(own.rotation).looking_at(target).rotation;
        let parent = parent_world_transform(self, node).unwrap_or(WorldTransform::IDENTITY);
        self.set_rotation_3d(node, parent.rotation.inverse() * facing)
    }
}

impl Bundle for Transform3d {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        change(cx, node, true, |_| self)
    }
}

/// A 3D node's position in the world; `None` for any other node.
pub fn position_of(cx: &Context, node: NodeId) -> Option<Vec3> {
    cx.is_3d(node).then(|| world_transform(cx, node).position())
}
