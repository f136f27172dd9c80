//! Playing clips and reading poses through the context.

use glam::{Affine3A, Vec3};
use viewfinder_core::{Context, NodeId, Result};

use super::character::{Character, character};
use super::clip::Clips;
use super::control::AnimatorMut;
use super::error::AnimationError;
use super::hooks::is_loading;
use super::skeleton::Skeleton;
use crate::Space3d;

mod sealed {
    /// Keeps the trait free to grow.
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Context {}
}

/// Animation of the nodes that have a [`Skeleton`], such as the root of an animated [`Model`](crate::Model).
/// Implemented for [`Context`].
///
/// Poses are those of the last tick, with every change to the animator since.
pub trait Animation3d: sealed::Sealed {
    /// The node's [`Animator`](crate::Animator), to change. A node that has none is given one. This works while its
    /// model is loading, too.
    fn animator(&mut self, node: NodeId) -> Result<AnimatorMut<'_>>;

    /// The node's skeleton, or its model's.
    fn skeleton(&self, node: NodeId) -> Result<&Skeleton>;

    /// All the clips that the node can play.
    fn clips(&self, node: NodeId) -> Result<&Clips>;

    /// The map from a posed joint's space to the world.
    fn joint_transform(&self, node: NodeId, joint: &str) -> Result<Affine3A>;

    /// Where a posed joint is in the world.
    fn joint_position(&self, node: NodeId, joint: &str) -> Result<Vec3>;

    /// The weight that the first morph target with this name has now.
    fn morph_weight(&self, node: NodeId, target: &str) -> Result<f32>;
}

fn ready(cx: &Context, node: NodeId) -> Result<&Character> {
    cx.stage_of(node)?;
    let missing = || {
        if is_loading(cx, node) { AnimationError::Loading(node) } else { AnimationError::NoSkeleton(node) }
    };
    character(cx, node).ok_or_else(|| missing().into())
}

impl Animation3d for Context {
    fn animator(&mut self, node: NodeId) -> Result<AnimatorMut<'_>> {
        AnimatorMut::new(self, node)
    }

    fn skeleton(&self, node: NodeId) -> Result<&Skeleton> {
        Ok(&ready(self, node)?.rig.skeleton)
    }

    fn clips(&self, node: NodeId) -> Result<&Clips> {
        Ok(&ready(self, node)?.rig.clips)
    }

    fn joint_transform(&self, node: NodeId, joint: &str) -> Result<Affine3A> {
        let character = ready(self, node)?;
        let row = character.rig.skeleton.row(joint)?;
        Ok(self.world_transform_3d(node)? * character.with_pose(|pose| Affine3A::from(pose.model[row])))
    }

    fn joint_position(&self, node: NodeId, joint: &str) -> Result<Vec3> {
        Ok(self.joint_transform(node, joint)?.translation.into())
    }

    fn morph_weight(&self, node: NodeId, target: &str) -> Result<f32> {
        let character = ready(self, node)?;
        let morph = character.rig.skeleton.morph("", target)?;
        Ok(character.with_pose(|pose| pose.morphs[morph]))
    }
}
