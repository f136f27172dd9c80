//! Scene files: nodes and their components, as RON that is pleasant to write by hand.
//!
//! `syntax` reads the outline of a file, and leaves each component as text. `registry` knows the components by name.
//! `references` is how they name nodes, canvases and assets. `spawn` and `write` go between a file and a world.

mod builtin;
mod file;
pub(crate) mod notation;
mod references;
pub(crate) mod registry;
mod spawn;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

pub use file::{HeldInactive, SceneFile};
