//! glTF 2.0 models.
//!
//! The `gltf` crate gives the document's structure. Its readers trust the file, so every index and range is checked here.

mod accessors;
mod armature;
mod asset;
mod cameras;
mod clips;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod hierarchy;
mod images;
mod json;
mod lights;
mod materials;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod names;
mod parts;
mod skins;
#[cfg(test)]
mod tests;

pub use cameras::ModelCamera;
pub use parts::Model;
pub(crate) use parts::whole_mesh;
