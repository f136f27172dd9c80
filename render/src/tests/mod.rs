//! Pixel tests from hand-built frames. Every renderer here validates, so any message fails its test.

mod device;
mod embedding;
mod lighting;
mod meshes;
mod planning;
mod shapes;
mod sketch;
mod stage;
mod textures;
#[cfg(target_os = "linux")]
mod window;
