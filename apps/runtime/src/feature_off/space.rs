//! Stands in for the places of 3D nodes in a build without 3D, where there are none.

use glam::Vec3;
use viewfinder_core::{Context, NodeId, Result};

pub(crate) fn position_of(_: &Context, _: NodeId) -> Option<Vec3> {
    None
}

pub(crate) fn pose(_: &Context, _: NodeId) -> Option<[[f32; 3]; 3]> {
    None
}

pub(crate) fn set_pose(_: &mut Context, _: NodeId, _: usize, _: [f32; 3]) -> Option<Result> {
    None
}
