//! What is at a point: colliders, an index for each canvas, and the walk through cameras.

pub(crate) mod area;
mod canvas_index;
mod cells;
pub(crate) mod collider;
pub(crate) mod explain;
mod grid;
pub(crate) mod hit;
mod hit_test;
pub(crate) mod index;
pub(crate) mod locate;
mod moving_nodes;
mod packed_bounds;
mod polygon;
pub(crate) mod query;
mod record;
pub(crate) mod screen_sized;
mod size_class;
#[cfg(test)]
mod tests;
pub(crate) mod underlay;
pub(crate) mod walk;
