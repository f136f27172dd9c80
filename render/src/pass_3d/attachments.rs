//! The depth and float images that 3D views are drawn on, and their render passes.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use viewfinder_core::internal::frame::{Pass3d, TextureId};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::format::{Format, FormatFeatures};
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage, SampleCount};
use vulkano::render_pass::{
    AttachmentDescription, AttachmentLoadOp, AttachmentStoreOp, Framebuffer, RenderPass, SubpassDescription,
};

use super::bloom::Bloom;
use super::filters::{Filters, LIGHT_FORMAT};
use super::uniforms::clear_color;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::{attachment, framebuffer, render_pass};

/// What decides which images a view needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ViewKind {
    pub is_multisampled: bool,
    is_cleared: bool,
    has_bloom: bool,
}

pub(super) struct ViewImages {
    pub kind: ViewKind,
    pub framebuffer: Arc<Framebuffer>,
    /// The light, and the bloom if there is any.
    pub sources: Arc<DescriptorSet>,
    /// With the set that reads the light alone.
    pub bloom: Option<(Bloom, Arc<DescriptorSet>)>,
    _images: [GpuImage; 2],
}

pub(super) struct Attachments {
    pub depth_format: Format,
    views: FxHashMap<TextureId, ViewImages>,
}

impl Attachments {
    pub fn new(gpu: &Gpu) -> Self {
        let device = gpu.device.physical_device();
        let needs = FormatFeatures::DEPTH_STENCIL_ATTACHMENT | FormatFeatures::SAMPLED_IMAGE;
        let fits = |format: &Format| {
            device.format_properties(*format).is_ok_and(|can| can.optimal_tiling_features.contains(needs))
        };
        // Every device has the 16-bit one, and four samples.
        let depth_format = [Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32]
            .into_iter()
            .find(fits)
            .unwrap_or(Format::D16_UNORM);
        Self { depth_format, views: FxHashMap::default() }
    }

    /// The images for a view whose target has this size.
    pub fn view(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        filters: &Filters,
        pass: &Pass3d,
        size: [u32; 2],
    ) -> Result<&ViewImages> {
        let kind = ViewKind {
            is_multisampled: pass.multisampled,
            is_cleared: clear_color(pass.backdrop).is_some(),
            has_bloom: pass.bloom > 0.0 && pass.backdrop.is_opaque(),
        };
        if self.views.get(&pass.target).is_some_and(|view| view.kind != kind) {
            commands.keep(self.views.remove(&pass.target));
        }
        let missing = match self.views.entry(pass.target) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(missing) => missing,
        };
        let pass = &view_pass(gpu, self.depth_format, kind)?;
        let (samples, extent) = (pass.attachments()[0].samples, [size[0], size[1], 1]);
        let image = |format, usage| {
            gpu.memory.image(ImageCreateInfo { format, extent, samples, usage, ..Default::default() })
        };
        let depth = image(
            self.depth_format,
            ImageUsage::DEPTH_STENCIL_ATTACHMENT | ImageUsage::TRANSIENT_ATTACHMENT,
        )?;
        let light = image(LIGHT_FORMAT, ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED)?;
        let mut sources = filters.sources(gpu, [&*light], &filters.clamped)?;
        let mut bloom = None;
        if kind.has_bloom {
            let images = Bloom::new(gpu, commands, filters, size)?;
            let both = filters.sources(gpu, [&*light, images.image()], &filters.clamped)?;
            bloom = Some((images, std::mem::replace(&mut sources, both)));
        }
        let framebuffer = framebuffer(pass, vec![Arc::clone(&depth), Arc::clone(&light)])?;
        Ok(missing.insert(ViewImages { kind, framebuffer, sources, bloom, _images: [depth, light] }))
    }

    pub fn free(&mut self, commands: &mut Commands, targets: &FxHashSet<TextureId>) {
        targets.iter().filter_map(|target| self.views.remove(target)).for_each(|view| commands.keep(view));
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

/// Its attachments are the depth and the light.
fn view_pass(gpu: &Gpu, depth_format: Format, kind: ViewKind) -> Result<Arc<RenderPass>> {
    let samples = if kind.is_multisampled { SampleCount::Sample4 } else { SampleCount::Sample1 };
    let load_op = if kind.is_cleared { AttachmentLoadOp::Clear } else { AttachmentLoadOp::DontCare };
    let final_layout = ImageLayout::DepthStencilAttachmentOptimal;
    let attachments = vec![
        AttachmentDescription {
            samples,
            store_op: AttachmentStoreOp::DontCare,
            final_layout,
            ..kept(depth_format)
        },
        AttachmentDescription { samples, load_op, ..kept(LIGHT_FORMAT) },
    ];
    let subpass = SubpassDescription {
        depth_stencil_attachment: attachment(0, final_layout),
        color_attachments: vec![attachment(1, ImageLayout::ColorAttachmentOptimal)],
        ..Default::default()
    };
    render_pass(&gpu.device, attachments, subpass)
}
