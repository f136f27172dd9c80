//! What a renderer is told to draw, as plain data. `compose` makes it.

pub(crate) mod buffer;
pub(crate) mod data;
pub(crate) mod light;
pub(crate) mod loan;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod overlays;
pub(crate) mod pass_3d;
pub(crate) mod quality;
pub(crate) mod resident_list;
pub(crate) mod shader;
pub(crate) mod sprite_batch;
pub(crate) mod texture;
