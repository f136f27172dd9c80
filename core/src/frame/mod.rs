//! What a renderer is told to draw, as plain data. `compose` makes it.

pub(crate) mod data;
pub(crate) mod pass_3d;
pub(crate) mod texture;
