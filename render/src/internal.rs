//! Plumbing between Viewfinder's own crates. It may change in any release.

use std::any::Any;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use viewfinder_core::Frame;
use viewfinder_core::internal::displays::DisplayId;
use vulkano::VulkanError;
use vulkano::instance::Instance;
use vulkano::swapchain::{FromWindowError, Surface};

use crate::error::{Cause, OrRenderError, RenderError, Result};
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
    let surface = surface_of(vulkan.instance.clone(), window)?;
    let queue = device::open(&vulkan.instance, options.device.as_deref(), Some(&surface))?;
    let window = Window::new(DisplayId::main(), surface, size, options.vsync);
    Renderer::assemble(queue, Some(vulkan), Some(window), options.quality)
}

fn surface_of(
    instance: Arc<Instance>,
    window: Arc<impl HasWindowHandle + HasDisplayHandle + Any + Send + Sync>,
) -> Result<Arc<Surface>> {
    Surface::from_window(instance, window).map_err(|error| match error {
        FromWindowError::RetrieveHandle(why) => RenderError::NoSurface(why.to_string()),
        FromWindowError::CreateSurface(why) => why.into_error(),
    })
}

/// Gives a renderer from [`window_renderer`] another window, and [chooses](choose_window) that.
pub fn add_window(
    renderer: &mut Renderer,
    display: DisplayId,
    window: Arc<impl HasWindowHandle + HasDisplayHandle + Any + Send + Sync>,
    size: [u32; 2],
) -> Result<()> {
    let (device, family) = (&renderer.gpu.device, renderer.gpu.queue.queue_family_index());
    let surface = surface_of(device.instance().clone(), window)?;
    if !device.physical_device().surface_support(family, &surface).or_error()? {
        return Err(RenderError::NoSurface("the device of the main window cannot draw in it".into()));
    }
    let mut window = Window::new(display, surface, size, renderer.windows.iter().all(|other| other.vsync));
    (window.shows, window.behind) = (renderer.texture_of(&window.display), true);
    renderer.windows.insert(0, window);
    Ok(())
}

/// Lets go of a window's swapchain, once the device has done with it.
pub fn remove_window(renderer: &mut Renderer, display: &DisplayId) {
    // If this fails the device is lost, and nothing runs on it.
    _ = renderer.gpu.queue.with(|mut queue| queue.wait_idle());
    renderer.windows.retain(|window| window.display != *display);
}

/// Makes this the window to which frames are presented, and on which the functions below act. The others keep their
/// pictures until they are chosen. Returns whether the renderer has it.
pub fn choose_window(renderer: &mut Renderer, display: &DisplayId) -> bool {
    let found = renderer.windows.iter().position(|window| window.display == *display);
    found.inspect(|&index| renderer.windows.swap(0, index)).is_some()
}

/// Sets whether a frame may wait for the window to give an image. At first it may.
pub fn set_may_wait(renderer: &mut Renderer, may_wait: bool) {
    renderer.windows.first_mut().into_iter().for_each(|window| window.may_wait = may_wait);
}

/// The last picture of any window, as [`Renderer::read_pixels`] gives the main one's.
pub fn read_display(renderer: &mut Renderer, display: &DisplayId) -> Result<Pixels> {
    renderer.read_premultiplied(display).map(Pixels::into_straight)
}

/// These options, for a window that does or does not wait for the display between frames. By default it does.
pub fn with_vsync(mut options: RenderOptions, vsync: bool) -> RenderOptions {
    options.vsync = vsync;
    options
}

/// Has `notify` called just before each present, and at no other time.
pub fn before_present(renderer: &mut Renderer, notify: impl Fn() + Send + Sync + 'static) {
    if let Some(window) = renderer.windows.first_mut() {
        window.before_present = Some(Box::new(notify));
    }
}

/// Tells the renderer its window's new size in pixels. While a side is 0, frames run but nothing is presented.
pub fn resize(renderer: &mut Renderer, size: [u32; 2]) {
    renderer.windows.first_mut().into_iter().for_each(|window| window.resize(size));
}

/// Has the next frame presented even if it changes nothing.
pub fn mark_uncovered(renderer: &mut Renderer) {
    renderer.windows.first_mut().into_iter().for_each(|window| window.behind = true);
}

/// Shows the last picture again.
pub fn present_again(renderer: &mut Renderer) -> Result<()> {
    mark_uncovered(renderer);
    renderer.draw(&Frame::default()).map(drop)
}

/// Whether the window has yet to show the last picture, because it was resized or gave no image in time.
/// The next [`Renderer::draw`] tries again, even with an empty frame.
pub fn needs_present(renderer: &Renderer) -> bool {
    renderer.windows.first().is_some_and(Window::wants_picture)
}

/// How many swapchains the renderer has built.
pub fn swapchains_built(renderer: &Renderer) -> u64 {
    renderer.windows.first().map_or(0, |window| window.swapchains_built)
}

/// As [`Renderer::read_pixels`], but the bytes as they are stored, with premultiplied alpha.
pub fn read_premultiplied(renderer: &mut Renderer) -> Result<Pixels> {
    renderer.read_premultiplied(&DisplayId::main())
}

/// Makes the renderer meet `fault`. The swapchain's faults do nothing without a window.
pub fn inject(renderer: &mut Renderer, fault: Fault) {
    match (fault, renderer.windows.first_mut()) {
        (Fault::OutOfDateAtAcquire, Some(window)) => window.fail_next_acquire = Some(VulkanError::OutOfDate),
        (Fault::SurfaceLost, Some(window)) => window.fail_next_acquire = Some(VulkanError::SurfaceLost),
        (Fault::OutOfDateAtPresent, Some(window)) => window.fail_next_present = true,
        (Fault::OutOfDateAtAcquire | Fault::OutOfDateAtPresent | Fault::SurfaceLost, None) => {}
        (Fault::DeviceLost, _) => renderer.lost = true,
        (Fault::OutOfMemory, _) => renderer.gpu.memory.fail_next_allocation(),
    }
}
