//! A window's swapchain.

use std::sync::Arc;
use std::time::Duration;

use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::internal::frame::{PixelRect, TextureId};
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageLayout, ImageUsage};
use vulkano::pipeline::Pipeline;
use vulkano::swapchain::{
    AcquireNextImageInfo, ColorSpace, CompositeAlpha, PresentInfo, PresentMode, SemaphorePresentInfo,
    Surface, SurfaceTransform, Swapchain, SwapchainCreateInfo, SwapchainPresentInfo,
};
use vulkano::sync::semaphore::Semaphore;
use vulkano::{Validated, VulkanError};

use super::copy::Copier;
use crate::error::{Cause, OrRenderError, RenderError, Result};
use crate::gpu::commands::{Commands, Use};
use crate::gpu::device::Gpu;
use crate::gpu::frames_in_flight::{FRAMES_IN_FLIGHT, Semaphores};
use crate::gpu::pipeline::framebuffer;
use crate::textures::Texture;

/// A hidden window may never get an image, and the world must go on.
const ACQUIRE_TIMEOUT: Duration = Duration::from_millis(250);
/// How often one frame tries again with a new swapchain. While a window is being resized, each may be stale.
pub(crate) const MAX_TRIES: usize = 3;
/// The best first. The first two take the screen's bytes by a plain copy.
const FORMATS: [Format; 4] =
    [Format::B8G8R8A8_UNORM, Format::B8G8R8A8_SRGB, Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB];

struct Chain {
    swapchain: Arc<Swapchain>,
    /// Each with the semaphore that presenting it waits for.
    images: Vec<(Arc<Image>, Arc<Semaphore>)>,
    /// One for each frame in flight.
    acquired: Vec<Arc<Semaphore>>,
    copier: Option<Copier>,
}

/// An image that has been drawn on, to be presented once its commands are submitted.
pub(crate) struct Drawn {
    pub semaphores: Semaphores,
    index: u32,
}

pub(crate) struct Window {
    pub display: DisplayId,
    /// The texture that it shows.
    pub shows: Option<TextureId>,
    /// Whether a frame may wait for it to give an image. One window must not hold up the others.
    pub may_wait: bool,
    chain: Option<Chain>,
    surface: Arc<Surface>,
    size: [u32; 2],
    pub vsync: bool,
    stale: bool,
    /// Whether it shows something other than that texture as it is now.
    pub behind: bool,
    pub before_present: Option<Box<dyn Fn() + Send + Sync>>,
    pub fail_next_acquire: Option<VulkanError>,
    pub fail_next_present: bool,
    pub swapchains_built: u64,
    /// The best first.
    pub wanted_formats: &'static [Format],
}

impl Window {
    pub fn new(display: DisplayId, surface: Arc<Surface>, size: [u32; 2], vsync: bool) -> Self {
        Self {
            display,
            shows: None,
            may_wait: true,
            chain: None,
            surface,
            size,
            vsync,
            stale: true,
            behind: false,
            before_present: None,
            fail_next_acquire: None,
            fail_next_present: false,
            swapchains_built: 0,
            wanted_formats: &FORMATS,
        }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) != size {
            self.invalidate();
        }
    }

    pub fn invalidate(&mut self) {
        (self.stale, self.behind) = (true, true);
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn format(&self) -> Option<Format> {
        self.chain.as_ref().map(|chain| chain.swapchain.image_format())
    }

    pub fn wants_picture(&self) -> bool {
        self.behind && self.shows.is_some() && !self.size.contains(&0)
    }

    /// Records a copy of `screen` to the window's next image, if it has one to give.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        slot: usize,
        screen: &Texture,
    ) -> Result<Option<Drawn>> {
        let (Some(index), Some(chain)) = (self.acquire(gpu, slot)?, &mut self.chain) else { return Ok(None) };
        let (image, drawn) = &chain.images[index as usize];
        let source = screen.view.image();
        if FORMATS[..2].contains(&image.format())
            && image.usage().contains(ImageUsage::TRANSFER_DST)
            && image.extent() == source.extent()
        {
            commands.change_use(source, Use::Sampled, Use::CopiedFrom)?;
            commands.change_use(image, Use::Discarded, Use::CopiedTo)?;
            commands.copy_image(source, image)?;
            commands.change_use(image, Use::CopiedTo, Use::Presented)?;
            commands.change_use(source, Use::CopiedFrom, Use::Sampled)?;
        } else {
            let layouts = [ImageLayout::Undefined, ImageLayout::PresentSrc];
            let copier = match &mut chain.copier {
                Some(copier) => copier,
                missing => missing.insert(Copier::new(gpu, image.format(), layouts, false)?),
            };
            let framebuffer =
                framebuffer(&copier.pass, vec![ImageView::new_default(image.clone()).or_error()?])?;
            let (set, [width, height]) = (copier.source(gpu, &screen.view)?, framebuffer.extent());
            commands.begin_pass(&framebuffer, PixelRect::new(0, 0, width, height), &[])?;
            commands.bind_pipeline(&copier.pipeline);
            commands.bind_set(copier.pipeline.layout(), 0, &set);
            commands.draw_quads(0..1);
            commands.end_pass();
            commands.keep((framebuffer, set));
        }
        let semaphores = Semaphores { acquired: chain.acquired[slot].clone(), drawn: drawn.clone() };
        Ok(Some(Drawn { semaphores, index }))
    }

    /// Presents. If the swapchain turns out to be out of date, the window stays `behind`.
    pub fn present(&mut self, gpu: &Gpu, drawn: Drawn) -> Result<()> {
        let Some(chain) = &self.chain else { return Ok(()) };
        let info = PresentInfo {
            wait_semaphores: vec![SemaphorePresentInfo::new(drawn.semaphores.drawn)],
            swapchain_infos: vec![SwapchainPresentInfo::swapchain_image_index(
                chain.swapchain.clone(),
                drawn.index,
            )],
            ..Default::default()
        };
        self.before_present.iter().for_each(|notify| notify());
        // SAFETY: the image was acquired, and the submission that signals the semaphore leaves it ready to
        // present. The chain lives until the queue has been idle.
        let mut outcome = gpu
            .queue
            .with(|mut queue| unsafe { queue.present_unchecked(&info) }?.next().unwrap_or(Ok(false)));
        if std::mem::take(&mut self.fail_next_present) {
            outcome = Err(VulkanError::OutOfDate);
        }
        match outcome {
            Ok(suboptimal) => (self.stale, self.behind) = (self.stale || suboptimal, false),
            Err(VulkanError::OutOfDate) => self.invalidate(),
            Err(other) => return Err(other.into_error()),
        }
        Ok(())
    }

    fn acquire(&mut self, gpu: &Gpu, slot: usize) -> Result<Option<u32>> {
        for _ in 0..MAX_TRIES {
            if self.stale {
                self.rebuild(gpu)?;
            }
            let Some(chain) = &self.chain else { return Ok(None) };
            let info = AcquireNextImageInfo {
                timeout: Some(if self.may_wait { ACQUIRE_TIMEOUT } else { Duration::ZERO }),
                semaphore: Some(chain.acquired[slot].clone()),
                ..Default::default()
            };
            let outcome = match self.fail_next_acquire.take() {
                Some(error) => Err(Validated::Error(error)),
                // SAFETY: the last submission that waited for this slot's semaphore has retired.
                None => unsafe { chain.swapchain.acquire_next_image(&info) },
            };
            match outcome {
                Ok(image) => {
                    self.stale = image.is_suboptimal;
                    return Ok(Some(image.image_index));
                }
                Err(Validated::Error(VulkanError::OutOfDate)) => self.stale = true,
                Err(Validated::Error(VulkanError::Timeout | VulkanError::NotReady)) => break,
                Err(other) => return Err(other.into_error()),
            }
        }
        Ok(None)
    }

    fn rebuild(&mut self, gpu: &Gpu) -> Result<()> {
        gpu.queue.with(|mut queue| queue.wait_idle()).or_error()?;
        let old = self.chain.take();
        let Some(info) = self.describe(gpu)? else { return Ok(()) };
        let (swapchain, images) = match &old {
            Some(old) => old.swapchain.recreate(info),
            None => Swapchain::new(gpu.device.clone(), self.surface.clone(), info),
        }
        .or_error()?;
        let semaphore = || Semaphore::new(gpu.device.clone(), Default::default()).map(Arc::new).or_error();
        self.chain = Some(Chain {
            images: images.into_iter().map(|image| Ok((image, semaphore()?))).collect::<Result<_>>()?,
            acquired: (0..FRAMES_IN_FLIGHT).map(|_| semaphore()).collect::<Result<_>>()?,
            copier: old
                .filter(|old| old.swapchain.image_format() == swapchain.image_format())
                .and_then(|old| old.copier),
            swapchain,
        });
        self.stale = false;
        self.swapchains_built += 1;
        Ok(())
    }

    /// `None` while the window has no area.
    fn describe(&self, gpu: &Gpu) -> Result<Option<SwapchainCreateInfo>> {
        let device = gpu.device.physical_device();
        let able = device.surface_capabilities(&self.surface, Default::default()).or_error()?;
        let allowed =
            |axis: usize| self.size[axis].max(able.min_image_extent[axis]).min(able.max_image_extent[axis]);
        let image_extent = able.current_extent.unwrap_or([allowed(0), allowed(1)]);
        if image_extent.contains(&0) {
            return Ok(None);
        }
        let rank =
            |format| self.wanted_formats.iter().position(|known| *known == format).unwrap_or(usize::MAX);
        let formats = device.surface_formats(&self.surface, Default::default()).or_error()?;
        let (image_format, image_color_space) = (formats.into_iter())
            .min_by_key(|&(format, space)| (space != ColorSpace::SrgbNonLinear, rank(format)))
            .ok_or_else(|| RenderError::NoSurface("it has no pixel format".into()))?;
        let modes = device.surface_present_modes(&self.surface, Default::default()).or_error()?;
        let unsynced =
            [PresentMode::Mailbox, PresentMode::Immediate].into_iter().find(|mode| modes.contains(mode));
        let alphas = [CompositeAlpha::Opaque, CompositeAlpha::Inherit, CompositeAlpha::PreMultiplied];
        let upright = able.supported_transforms.contains_enum(SurfaceTransform::Identity);
        Ok(Some(SwapchainCreateInfo {
            min_image_count: able.min_image_count.max(3).min(able.max_image_count.unwrap_or(u32::MAX)),
            image_format,
            image_color_space,
            image_extent,
            image_usage: able.supported_usage_flags
                & (ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_DST),
            pre_transform: if upright { SurfaceTransform::Identity } else { able.current_transform },
            composite_alpha: (alphas.into_iter())
                .find(|alpha| able.supported_composite_alpha.contains_enum(*alpha))
                .unwrap_or(CompositeAlpha::PostMultiplied),
            present_mode: unsynced.filter(|_| !self.vsync).unwrap_or(PresentMode::Fifo),
            ..Default::default()
        }))
    }
}
