//! Pixel tests from hand-built frames, and from small worlds. Every renderer here validates, so any message fails its test.

mod device;
mod embedding;
mod frame_builder;
mod lighting;
mod meshes;
mod pass_3d_builder;
mod planning;
mod shapes;
mod sprite_batches;
mod textures;
mod user_shaders;
#[cfg(target_os = "linux")]
mod window;
mod worlds;
