//! What can be painted: boxes, images, paths, meshes and text.

pub(crate) mod batch_data;
mod cached_vec2;
pub(crate) mod color;
mod extremes;
pub(crate) mod glyphs;
pub(crate) mod hdr_image;
pub(crate) mod image;
pub(crate) mod mesh;
#[allow(clippy::disallowed_methods, reason = "it only draws")]
pub(crate) mod outline;
pub(crate) mod painter;
pub(crate) mod path;
pub(crate) mod picture;
pub(crate) mod shape;
pub(crate) mod sheet;
pub(crate) mod sprite;
pub(crate) mod sprite_batch;
pub(crate) mod style;
pub(crate) mod tile_map;
pub(crate) mod tiles;
pub(crate) mod vector;

/// How many pixels beyond its bounds anything can be drawn, by smoothed edges and by snapping to pixels.
pub(crate) const SMOOTHING_REACH: f32 = 2.0;
