//! Where nodes are in 3D.

pub(crate) mod api;
pub(crate) mod places;
pub(crate) mod spawn;
pub(crate) mod stance;
pub(crate) mod transform;
