//! What can be drawn: shapes, images, paths, meshes and text.

pub(crate) mod glyphs;
pub(crate) mod painter;
pub(crate) mod path;
