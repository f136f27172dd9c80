//! Pixel tests from hand-built frames. Every renderer here validates, so any message fails its test.

mod device;
mod embedding;
mod frame_builder;
mod lighting;
mod meshes;
mod pass_3d_builder;
mod planning;
mod shapes;
mod textures;
#[cfg(target_os = "linux")]
mod window;
