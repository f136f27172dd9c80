//! From meshes, lights and eyes on nodes to the 3D passes of a frame, and from the pointer back to the meshes.
//!
//! `hooks` tells `sync` what changed. When the world settles, `sync` puts each mesh in one of the `mesh_bins` and
//! damages the `views` that see it, and `instances` takes up its moves. The device holds the `resident` copy of every
//! instance and material. For a damaged view, `pass` sends what changed of those, and `cull` lists the ones that it
//! sees. `picking` casts rays at the same bins, through the `pick_index`.

pub(crate) mod api;
mod area;
mod bin_key;
mod cull;
pub(crate) mod deformation;
mod density;
mod describe;
pub(crate) mod emitter;
pub(crate) mod environment;
pub(crate) mod eye;
mod frustum;
pub(crate) mod geometry;
pub(crate) mod ground_map;
mod hooks;
mod instances;
pub(crate) mod lamps;
pub(crate) mod levels_of_detail;
mod lighting;
pub(crate) mod lights;
pub(crate) mod mapping;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod mesh_bins;
pub(crate) mod mesh_data;
pub(crate) mod mesh_shader;
pub(crate) mod overlays;
mod panoramas;
mod pass;
mod pick_index;
mod pickable;
pub(crate) mod picking;
pub(crate) mod placing;
mod primitives;
mod resident;
mod shadows;
mod still_index;
pub(crate) mod sync;
mod tangents;
pub(crate) mod tint;
pub(crate) mod views;
pub(crate) mod worn_canvas;
mod worn_damage;
