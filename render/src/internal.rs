//! Plumbing between Viewfinder's own crates. It may change in any release.

use std::any::Any;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use viewfinder_core::Frame;
use vulkano::VulkanError;
use vulkano::swapchain::{FromWindowError, Surface};

use crate::error::{Cause, RenderError, Result};
use crate::gpu::device;
use crate::gpu::instance::Vulkan;
use crate::options::RenderOptions;
use crate::output::pixels::Pixels;
use crate::output::window::Window;
use crate::renderer::Renderer;

/// A failure to act out, for tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The next acquire finds the swapchain out of date.
    OutOfDateAtAcquire,
    /// The next present finds the swapchain out of date.
    OutOfDateAtPresent,
    /// The next acquire finds the surface lost.
    SurfaceLost,
    /// Every call from now on finds the device lost.
    DeviceLost,
    /// The next allocation of an image or a buffer fails.
    OutOfMemory,
}

/// A renderer whose [`Renderer::draw`] also presents to `window`, which is `size` pixels large. A window has
/// one renderer at a time: drop a lost one before making the next.
pub fn window_renderer(
    window: Arc<impl HasWindowHandle + HasDisplayHandle + Any + Send + Sync>,
    size: [u32; 2],
    options: &RenderOptions,
) -> Result<Renderer> {
    let extensions =
        Surface::required_extensions(&window).map_err(|why| RenderError::NoSurface(why.to_string()))?;
    let vulkan = Vulkan::load(extensions, options.validates())?;
    let surface = Surface::from_window(vulkan.instance.clone(), window).map_err(|error| match error {
        FromWindowError::RetrieveHandle(why) => RenderError::NoSurface(why.to_string()),
        FromWindowError::CreateSurface(why) => why.into_error(),
    })?;
    let queue = device::open(&vulkan.instance, options.device.as_deref(), Some(&surface))?;
    Renderer::assemble(queue, Some(vulkan), Some(Window::new(surface, size, options.vsync)), options.quality)
}

/// These options, for a window that does or does not wait for the display between frames. By default it does.
pub fn with_vsync(mut options: RenderOptions, vsync: bool) -> RenderOptions {
    options.vsync = vsync;
    options
}

/// Has `notify` called just before each present, and at no other time.
pub fn before_present(renderer: &mut Renderer, notify: impl Fn() + Send + Sync + 'static) {
    if let Some(window) = &mut renderer.window {
        window.before_present = Some(Box::new(notify));
    }
}

/// Tells the renderer its window's new size in pixels. While a side is 0, frames run but nothing is presented.
pub fn resize(renderer: &mut Renderer, size: [u32; 2]) {
    renderer.window.iter_mut().for_each(|window| window.resize(size));
}

/// Shows the last picture again, for a window that was uncovered.
pub fn present_again(renderer: &mut Renderer) -> Result<()> {
    renderer.window.iter_mut().for_each(|window| window.behind = true);
    renderer.draw(&Frame::default()).map(drop)
}

/// Whether the window has yet to show the last picture, because it was resized or gave no image in time.
/// The next [`Renderer::draw`] tries again, even with an empty frame.
pub fn needs_present(renderer: &Renderer) -> bool {
    renderer.window_is_behind()
}

/// How many swapchains the renderer has built.
pub fn swapchains_built(renderer: &Renderer) -> u64 {
    renderer.window.as_ref().map_or(0, |window| window.swapchains_built)
}

/// As [`Renderer::read_pixels`], but the bytes as they are stored, with premultiplied alpha.
pub fn read_premultiplied(renderer: &mut Renderer) -> Result<Pixels> {
    renderer.read_premultiplied()
}

/// Makes the renderer meet `fault`. The swapchain's faults do nothing without a window.
pub fn inject(renderer: &mut Renderer, fault: Fault) {
    match (fault, &mut renderer.window) {
        (Fault::OutOfDateAtAcquire, Some(window)) => window.fail_next_acquire = Some(VulkanError::OutOfDate),
        (Fault::SurfaceLost, Some(window)) => window.fail_next_acquire = Some(VulkanError::SurfaceLost),
        (Fault::OutOfDateAtPresent, Some(window)) => window.fail_next_present = true,
        (Fault::OutOfDateAtAcquire | Fault::OutOfDateAtPresent | Fault::SurfaceLost, None) => {}
        (Fault::DeviceLost, _) => renderer.lost = true,
        (Fault::OutOfMemory, _) => renderer.gpu.memory.fail_next_allocation(),
    }
}
