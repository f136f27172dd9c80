//! The game layer on a bare world, with no GPU.

mod drawing;
mod meshes;
mod picking;
mod support;
mod transforms;
