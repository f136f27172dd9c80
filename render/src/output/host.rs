//! Hands the picture to a host that records with vulkano's automatic command buffers.
//!
//! vulkano tracks the layout of every image that such a buffer uses, and knows nothing of the renderer's own
//! commands. So the picture goes through an image that both sides leave in the layout that vulkano expects.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, ClearColorImageInfo, CommandBufferUsage, PrimaryCommandBufferAbstract,
    RenderPassBeginInfo,
};
use vulkano::device::DeviceOwned;
use vulkano::format::{Format, FormatFeatures};
use vulkano::image::view::ImageView;
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage, SampleCount};
use vulkano::pipeline::graphics::viewport::{Scissor, Viewport};
use vulkano::pipeline::{Pipeline, PipelineBindPoint};
use vulkano::sync::GpuFuture;

use super::copy::Copier;
use crate::error::{OrRenderError, RenderError, Result};
use crate::gpu::commands::{Commands, Use};
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::framebuffer;
use crate::textures::{TARGET_FORMAT, Texture};

/// How the picture meets what a host's image already holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compose {
    /// The picture replaces it, alpha included. 8-bit sRGB and UNORM images get the same bytes.
    Replace,
    /// The picture is blended over it, as a user interface over a game. An sRGB or float image blends in
    /// linear light.
    Over,
}

#[derive(Default)]
pub(crate) struct Host {
    picture: Option<GpuImage>,
    /// Whether `picture` equals the screen's texture.
    pub current: bool,
    copiers: FxHashMap<(Format, Compose), Copier>,
}

impl Host {
    pub fn check(gpu: &Gpu, image: &ImageView) -> Result<()> {
        let problem = if *image.device() != gpu.device {
            "the image is on another device; make the renderer with `Renderer::on_queue`"
        } else if !image.usage().contains(ImageUsage::COLOR_ATTACHMENT) {
            "the image lacks the COLOR_ATTACHMENT usage"
        } else if image.image().samples() != SampleCount::Sample1 {
            "the image is multisampled; draw into the one that it resolves to"
        } else if !image.format_features().contains(FormatFeatures::COLOR_ATTACHMENT_BLEND) {
            "the image's format does not hold colours that can be blended"
        } else {
            return Ok(());
        };
        Err(RenderError::BadHost(problem.into()))
    }

    /// Records a copy of `screen` to the shared image.
    pub fn refresh(&mut self, gpu: &Gpu, commands: &mut Commands, screen: &Texture) -> Result<()> {
        let source = screen.view.image();
        if let Some(outgrown) = self.picture.take_if(|picture| picture.image().extent() != source.extent()) {
            commands.keep(outgrown);
        }
        let picture = match &mut self.picture {
            Some(picture) => picture.image(),
            missing => missing.insert(shared_image(gpu, source.extent())?).image(),
        };
        // Where vulkano leaves an image that is only sampled and copied to.
        let shared = Use::Host(ImageLayout::ShaderReadOnlyOptimal);
        commands.change_use(source, Use::Sampled, Use::CopiedFrom)?;
        commands.change_use(picture, shared, Use::CopiedTo)?;
        commands.copy_image(source, picture)?;
        commands.change_use(picture, Use::CopiedTo, shared)?;
        commands.change_use(source, Use::CopiedFrom, Use::Sampled)?;
        self.current = true;
        Ok(())
    }

    /// The renderer's own submissions must be done. The host's hold what they use.
    pub fn trim(&mut self) {
        (self.picture, self.current) = (None, false);
    }

    pub fn record<L>(
        &mut self,
        gpu: &Gpu,
        builder: &mut AutoCommandBufferBuilder<L>,
        image: &Arc<ImageView>,
        compose: Compose,
    ) -> Result<()> {
        let picture = self.picture.as_ref().ok_or(RenderError::NothingDrawn)?;
        let copier = match self.copiers.entry((image.format(), compose)) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(missing) => {
                let layouts = [ImageLayout::ColorAttachmentOptimal; 2];
                missing.insert(Copier::new(gpu, image.format(), layouts, compose == Compose::Over)?)
            }
        };
        let framebuffer = framebuffer(&copier.pass, vec![image.clone()])?;
        let (set, extent) = (copier.source(gpu, picture)?, framebuffer.extent());
        let viewport = Viewport { extent: extent.map(|side| side as f32), ..Default::default() };
        let pass =
            RenderPassBeginInfo { clear_values: vec![None], ..RenderPassBeginInfo::framebuffer(framebuffer) };
        let record = || {
            builder
                .begin_render_pass(pass, Default::default())?
                .set_viewport(0, smallvec![viewport])?
                .set_scissor(0, smallvec![Scissor { offset: [0, 0], extent }])?
                .bind_pipeline_graphics(copier.pipeline.clone())?
                .bind_descriptor_sets(
                    PipelineBindPoint::Graphics,
                    copier.pipeline.layout().clone(),
                    0,
                    set,
                )?;
            // SAFETY: the shader reads one image, within its bounds.
            unsafe { builder.draw(4, 1, 0, 0) }?.end_render_pass(Default::default()).map(drop)
        };
        record().map_err(|error| RenderError::BadHost(error.to_string()))
    }
}

/// An image that vulkano has seen used once, so that it will not discard its contents as undefined.
fn shared_image(gpu: &Gpu, extent: [u32; 3]) -> Result<GpuImage> {
    let usage = ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST;
    let picture =
        gpu.memory.image(ImageCreateInfo { format: TARGET_FORMAT, extent, usage, ..Default::default() })?;
    let allocator = Arc::new(StandardCommandBufferAllocator::new(gpu.device.clone(), Default::default()));
    let family = gpu.queue.queue_family_index();
    let mut builder =
        AutoCommandBufferBuilder::primary(allocator, family, CommandBufferUsage::OneTimeSubmit).or_error()?;
    builder.clear_color_image(ClearColorImageInfo::image(picture.image().clone())).or_error()?;
    let cleared = builder.build().or_error()?.execute(gpu.queue.clone());
    let cleared = cleared.map_err(|error| RenderError::Vulkan(error.to_string()))?;
    cleared.then_signal_fence_and_flush().or_error()?.wait(None).or_error()?;
    Ok(picture)
}
