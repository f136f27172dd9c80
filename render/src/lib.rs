//! Viewfinder's Vulkan renderer: it turns a [`Frame`](viewfinder_core::Frame) into pixels.
//!
//! An app made with the `viewfinder` crate never sees it. Use it directly to draw a world offscreen, or into
//! an image of a vulkano program of your own ([`Renderer::on_queue`] and [`Renderer::record_into`]).

mod check;
mod error;
mod flat;
mod gpu;
#[doc(hidden)]
pub mod internal;
mod options;
mod output;
mod renderer;
mod space;
mod stats;
#[cfg(test)]
mod tests;
mod textures;

pub use error::RenderError;
pub use options::RenderOptions;
pub use output::host::Compose;
pub use output::pixels::Pixels;
pub use renderer::Renderer;
pub use stats::{FrameStats, RenderStats};
