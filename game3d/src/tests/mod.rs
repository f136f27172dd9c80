//! The game layer on a bare world, with no GPU.

mod actors;
mod animation;
mod bodies;
mod drawing;
mod followers;
mod history;
mod meshes;
mod moving_meshes;
mod picking;
mod rts_camera;
mod saved_games;
pub(crate) mod support;
mod transforms;
