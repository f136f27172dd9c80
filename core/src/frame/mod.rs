//! The description of a picture, and how a world makes one.

pub(crate) mod data;
pub(crate) mod data_3d;
pub(crate) mod data_texture;
