//! The pose of one mesh, in the form that the vertex shader reads.

use glam::Vec4;
use viewfinder_core::{Context, NodeId};

use crate::simd::Affine3A;

/// A moment between two ticks, at which a picture is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// The stage's last tick.
    pub tick: u64,
    /// How far it is from the tick before, at 0, to that one, at 1.
    pub fraction: f32,
}

/// Sets every joint and every weight of some meshes, as they are at a moment, or with `None` as of the last tick.
/// Returns whether any of them would be different at another fraction of that tick.
///
/// It is given all of its meshes in a picture at once, so that it can share them among threads.
pub type PoseFn = fn(&Context, Option<Moment>, &mut [MeshPose<'_>]) -> bool;

/// Where a [`PoseFn`] writes one mesh's pose.
#[derive(Debug)]
pub struct MeshPose<'a> {
    pub(super) node: NodeId,
    pub(super) joints: usize,
    /// The top three rows of each joint's matrix, and then the weights in fours.
    pub(super) rows: &'a mut [Vec4],
}

impl MeshPose<'_> {
    /// The mesh's node.
    #[inline]
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Sets how a joint moves the vertices that follow it, within the node's space.
    #[inline]
    pub fn set_joint(&mut self, joint: usize, map: glam::Affine3A) {
        self.put_joint(joint, &map.into());
    }

    #[inline]
    pub(crate) fn put_joint(&mut self, joint: usize, map: &Affine3A) {
        if joint < self.joints {
            let [x, y, z] = map.rows();
            self.rows[3 * joint..][..3].copy_from_slice(&[x.into(), y.into(), z.into()]);
        }
    }

    /// Sets the weight of a morph target.
    #[inline]
    pub fn set_weight(&mut self, target: usize, weight: f32) {
        if let Some(four) = self.rows.get_mut(3 * self.joints + target / 4) {
            four[target % 4] = weight;
        }
    }
}

/// The map that has these rows.
#[inline]
pub(super) fn map_of([x, y, z]: [Vec4; 3]) -> Affine3A {
    Affine3A::from_rows([x.into(), y.into(), z.into()])
}
