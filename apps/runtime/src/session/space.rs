//! The places of 3D nodes, for dumps and the inspector.

use glam::{EulerRot, Quat};
use viewfinder_core::{Context, NodeId, Result};
use viewfinder_game3d::Space3d as _;
pub(crate) use viewfinder_game3d::internal::position_of;

/// A node's own position, angles in degrees and scale, if it is in 3D.
pub(crate) fn pose(cx: &Context, node: NodeId) -> Option<[[f32; 3]; 3]> {
    let transform = cx.transform_3d(node).ok().filter(|_| cx.is_3d(node))?;
    let (y, x, z) = transform.rotation.to_euler(EulerRot::YXZ);
    Some([transform.position.into(), [x, y, z].map(f32::to_degrees), transform.scale.into()])
}

/// Sets one of the three parts of a node's [`pose`], if it is in 3D.
pub(crate) fn set_pose(cx: &mut Context, node: NodeId, part: usize, values: [f32; 3]) -> Option<Result> {
    let [x, y, z] = values.map(f32::to_radians);
    cx.is_3d(node).then(|| match part {
        0 => cx.teleport_3d(node, values.into()),
        1 => cx.set_rotation_3d(node, Quat::from_euler(EulerRot::YXZ, y, x, z)),
        _ => cx.set_scale_3d(node, values.into()),
    })
}
