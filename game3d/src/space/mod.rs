//! Where nodes are in 3D.

pub(crate) mod api;
pub(crate) mod spawn;
pub(crate) mod transform;
pub(crate) mod transform_tree;
pub(crate) mod world_transform;
