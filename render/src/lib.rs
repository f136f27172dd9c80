//! Viewfinder's Vulkan renderer: it turns a [`Frame`](viewfinder_core::Frame) into pixels.
//!
//! An app made with the `viewfinder` crate never sees it. Use it directly to draw a world offscreen, or into
//! an image of a vulkano program of your own ([`Renderer::on_queue`] and [`Renderer::record_into`]; the
//! `embed` example shows how).
//!
//! A [`Compositor`](viewfinder_core::Compositor) says what has changed in a world, and a [`Renderer`] draws that:
//!
//! ```
//! use viewfinder_core::{Color, Compositor, FrameRequest, Shape, World};
//! use viewfinder_render::{RenderOptions, Renderer};
//!
//! let mut world = World::builder().size(200.0, 100.0).build()?;
//! world.spawn(Shape::rect(50.0, 50.0, Color::rgb(187, 10, 33))).at(20.0, 20.0);
//! let request = FrameRequest::of(&world);
//!
//! let (mut compositor, mut renderer) = (Compositor::new(), Renderer::new(&RenderOptions::new())?);
//! renderer.draw(compositor.frame(&mut world, request))?;
//! assert_eq!(renderer.read_pixels()?.pixel(40, 40), Some(Color::rgb(187, 10, 33)));
//!
//! // Nothing has changed, so nothing is drawn.
//! assert_eq!(renderer.draw(compositor.frame(&mut world, request))?.draw_calls, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffers;
mod check;
mod error;
mod gpu;
#[doc(hidden)]
pub mod internal;
mod options;
mod output;
mod pass_2d;
mod pass_3d;
mod renderer;
mod stats;
mod streamed;
#[cfg(test)]
mod tests;
mod textures;
mod user_shaders;

pub use error::RenderError;
pub use options::RenderOptions;
pub use output::host::Compose;
pub use output::pixels::Pixels;
pub use renderer::Renderer;
pub use stats::{FrameStats, RenderStats};
