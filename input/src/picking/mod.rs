//! What is at a point: colliders, an index for each canvas, and the walk through cameras.

pub(crate) mod area;
mod canvas_index;
mod cells;
pub(crate) mod collider;
pub(crate) mod explain;
mod grid;
pub(crate) mod hit;
mod home;
pub(crate) mod index;
mod level;
pub(crate) mod locate;
mod margins;
mod movers;
mod polygon;
pub(crate) mod query;
mod sight;
#[cfg(test)]
mod tests;
pub(crate) mod underlay;
pub(crate) mod walk;
