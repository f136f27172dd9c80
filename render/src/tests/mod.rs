//! Pixel tests from hand-built frames. Every renderer here validates, so any message fails its test.

mod device;
mod embedding;
mod planning;
mod shapes;
mod sketch;
mod textures;
#[cfg(target_os = "linux")]
mod window;
