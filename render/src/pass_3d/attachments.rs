//! The depth and multisampled images that 3D views are drawn on, and their render passes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::TextureId;
use vulkano::format::{Format, FormatFeatures};
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage, SampleCount};
use vulkano::render_pass::{
    AttachmentDescription, AttachmentLoadOp, AttachmentStoreOp, Framebuffer, RenderPass, SubpassDescription,
};

use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::{attachment, framebuffer, render_pass};
use crate::textures::{TARGET_FORMAT, Texture};

struct ViewImages {
    framebuffer: Arc<Framebuffer>,
    multisampled: bool,
    _images: Vec<GpuImage>,
}

pub(super) struct Attachments {
    pub depth_format: Format,
    pub can_multisample: bool,
    plain_pass: Arc<RenderPass>,
    multisampled_pass: Arc<RenderPass>,
    views: FxHashMap<TextureId, ViewImages>,
}

impl Attachments {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let device = gpu.device.physical_device();
        let needs = FormatFeatures::DEPTH_STENCIL_ATTACHMENT | FormatFeatures::SAMPLED_IMAGE;
        let fits = |format: &Format| {
            device.format_properties(*format).is_ok_and(|can| can.optimal_tiling_features.contains(needs))
        };
        // Every device has the 16-bit one.
        let depth_format = [Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32]
            .into_iter()
            .find(fits)
            .unwrap_or(Format::D16_UNORM);
        let counts = device.properties().framebuffer_color_sample_counts
            & device.properties().framebuffer_depth_sample_counts;
        let can_multisample = counts.contains_enum(SampleCount::Sample4);
        Ok(Self {
            depth_format,
            can_multisample,
            plain_pass: view_pass(gpu, depth_format, false)?,
            multisampled_pass: view_pass(gpu, depth_format, can_multisample)?,
            views: FxHashMap::default(),
        })
    }

    /// The framebuffer for a 3D view on `target`.
    pub fn view(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        target: &Texture,
        multisampled: bool,
    ) -> Result<Arc<Framebuffer>> {
        let multisampled = multisampled && self.can_multisample;
        if let Some(view) = self.views.get(&target.spec.id).filter(|view| view.multisampled == multisampled) {
            return Ok(view.framebuffer.clone());
        }
        let pass = if multisampled { &self.multisampled_pass } else { &self.plain_pass };
        let (samples, extent) = (pass.attachments()[0].samples, target.view.image().extent());
        let scratch = |format, usage: ImageUsage| {
            let usage = usage | ImageUsage::TRANSIENT_ATTACHMENT;
            gpu.memory.image(ImageCreateInfo { format, extent, samples, usage, ..Default::default() })
        };
        let mut images = vec![scratch(self.depth_format, ImageUsage::DEPTH_STENCIL_ATTACHMENT)?];
        if multisampled {
            images.push(scratch(TARGET_FORMAT, ImageUsage::COLOR_ATTACHMENT)?);
        }
        let views = images.iter().map(|image| &**image).chain(target.framebuffer()?.attachments());
        let framebuffer = framebuffer(pass, views.cloned().collect())?;
        let view = ViewImages { framebuffer: framebuffer.clone(), multisampled, _images: images };
        if let Some(replaced) = self.views.insert(target.spec.id, view) {
            commands.keep(replaced);
        }
        Ok(framebuffer)
    }

    pub fn free(&mut self, commands: &mut Commands, targets: impl Iterator<Item = TextureId>) {
        targets.filter_map(|target| self.views.remove(&target)).for_each(|view| commands.keep(view));
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.views.clear();
    }
}

/// An attachment that is cleared, and afterwards sampled.
pub(super) fn kept(format: Format) -> AttachmentDescription {
    AttachmentDescription {
        format,
        load_op: AttachmentLoadOp::Clear,
        store_op: AttachmentStoreOp::Store,
        final_layout: ImageLayout::ShaderReadOnlyOptimal,
        ..Default::default()
    }
}

/// Its attachments are depth, colour, and with `multisampled` the target that the colour resolves to.
fn view_pass(gpu: &Gpu, depth_format: Format, multisampled: bool) -> Result<Arc<RenderPass>> {
    let (color, depth) = (ImageLayout::ColorAttachmentOptimal, ImageLayout::DepthStencilAttachmentOptimal);
    let samples = if multisampled { SampleCount::Sample4 } else { SampleCount::Sample1 };
    let scratch = |format, final_layout| AttachmentDescription {
        samples,
        store_op: AttachmentStoreOp::DontCare,
        final_layout,
        ..kept(format)
    };
    let mut attachments = vec![scratch(depth_format, depth)];
    let mut subpass = SubpassDescription {
        depth_stencil_attachment: attachment(0, depth),
        color_attachments: vec![attachment(1, color)],
        ..Default::default()
    };
    if multisampled {
        attachments.push(scratch(TARGET_FORMAT, color));
        attachments
            .push(AttachmentDescription { load_op: AttachmentLoadOp::DontCare, ..kept(TARGET_FORMAT) });
        subpass.color_resolve_attachments.push(attachment(2, color));
    } else {
        attachments.push(kept(TARGET_FORMAT));
    }
    render_pass(&gpu.device, attachments, subpass)
}
