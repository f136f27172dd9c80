//! What is at a point: colliders, an index for each canvas, and the walk through cameras.

pub(crate) mod area;
pub(crate) mod collider;
mod grid;
pub(crate) mod hit;
pub(crate) mod index;
pub(crate) mod locate;
mod polygon;
pub(crate) mod query;
pub(crate) mod underlay;
pub(crate) mod walk;
