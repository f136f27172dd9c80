//! Static glTF 2.0 models.
//!
//! The `gltf` crate gives the document's structure. Its readers trust the file, so every index and range is checked here.

mod accessors;
mod asset;
mod document;
mod hierarchy;
mod json;
mod lights;
mod materials;
mod meshes;
mod parts;
mod rest_pose;
#[cfg(test)]
mod tests;

pub use parts::Model;
pub(crate) use parts::whole_mesh;
