//! What is at a point: colliders, an index for each canvas, and the walk through cameras.

pub(crate) mod area;
mod cells;
pub(crate) mod collider;
pub(crate) mod explain;
mod grid;
pub(crate) mod hit;
mod home;
pub(crate) mod index;
pub(crate) mod locate;
mod polygon;
pub(crate) mod query;
pub(crate) mod underlay;
pub(crate) mod walk;
