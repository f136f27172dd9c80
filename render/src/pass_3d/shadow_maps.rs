//! The images that shadows are drawn on, and their render passes.
//!
//! Solid casters go into a depth map. Those that let some light through go into a second map, which is made only when
//! it is first needed, and of which only the part that they cover is drawn and read.

use std::sync::Arc;

use glam::Vec2;
use viewfinder_core::Rect;
use viewfinder_core::internal::frame::PixelRect;
use vulkano::descriptor_set::layout::DescriptorSetLayout;
use vulkano::descriptor_set::{DescriptorImageViewInfo, DescriptorSet, WriteDescriptorSet};
use vulkano::format::Format;
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage};
use vulkano::render_pass::{
    AttachmentDescription, AttachmentLoadOp, Framebuffer, RenderPass, SubpassDescription,
};

use super::attachments::kept;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::{attachment, framebuffer, render_pass};

/// Views may differ in the size of their shadow maps, but a slider for it must not fill the memory.
const MAX_SHADOW_MAPS: usize = 3;
/// The light that is let through, and a depth. Every device can blend it.
const PARTIAL_FORMAT: Format = Format::R16G16_SFLOAT;
/// Texels round the partial shadows, so that the filter sees all of their edges.
const PARTIAL_MARGIN: f32 = 3.0;

/// A framebuffer to draw shadows on, and the set through which they are read.
#[derive(Clone)]
pub(super) struct ShadowTarget {
    pub framebuffer: Arc<Framebuffer>,
    pub set: Arc<DescriptorSet>,
}

/// Views share a map: each draws it and reads it before the next.
struct ShadowMap {
    solid: (ShadowTarget, GpuImage),
    /// Its framebuffer and its set have the depth map too.
    partial: Option<(ShadowTarget, GpuImage)>,
}

pub(super) struct ShadowMaps {
    layout: Arc<DescriptorSetLayout>,
    solid_pass: Arc<RenderPass>,
    partial_pass: Arc<RenderPass>,
    maps: Vec<ShadowMap>,
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu, depth_format: Format, layout: Arc<DescriptorSetLayout>) -> Result<Self> {
        let subpass = |color_attachments| SubpassDescription {
            depth_stencil_attachment: attachment(0, ImageLayout::DepthStencilAttachmentOptimal),
            color_attachments,
            ..Default::default()
        };
        let drawn_depth = AttachmentDescription {
            load_op: AttachmentLoadOp::Load,
            initial_layout: ImageLayout::ShaderReadOnlyOptimal,
            ..kept(depth_format)
        };
        let partial = subpass(vec![attachment(1, ImageLayout::ColorAttachmentOptimal)]);
        Ok(Self {
            layout,
            solid_pass: render_pass(&gpu.device, vec![kept(depth_format)], subpass(Vec::new()))?,
            partial_pass: render_pass(&gpu.device, vec![drawn_depth, kept(PARTIAL_FORMAT)], partial)?,
            maps: Vec::new(),
        })
    }

    /// The target for solid casters, and if it is asked for the one for partial casters.
    pub fn targets(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        size: u32,
        wants_partial: bool,
    ) -> Result<(ShadowTarget, Option<ShadowTarget>)> {
        let known = self.maps.iter().position(|map| map.solid.0.framebuffer.extent() == [size; 2]);
        if known.is_none() {
            if self.maps.len() == MAX_SHADOW_MAPS {
                commands.keep(self.maps.pop());
            }
            self.maps.insert(0, ShadowMap { solid: self.create(gpu, size, None)?, partial: None });
        }
        let index = known.unwrap_or(0);
        if wants_partial && self.maps[index].partial.is_none() {
            self.maps[index].partial = Some(self.create(gpu, size, Some(&self.maps[index].solid.1))?);
        }
        let ShadowMap { solid, partial } = &self.maps[index];
        Ok((solid.0.clone(), partial.as_ref().filter(|_| wants_partial).map(|partial| partial.0.clone())))
    }

    /// A depth map, or the partial map that goes with one.
    fn create(&self, gpu: &Gpu, size: u32, depth: Option<&GpuImage>) -> Result<(ShadowTarget, GpuImage)> {
        let (pass, usage) = match depth {
            None => (&self.solid_pass, ImageUsage::DEPTH_STENCIL_ATTACHMENT),
            Some(_) => (&self.partial_pass, ImageUsage::COLOR_ATTACHMENT),
        };
        let image = gpu.memory.image(ImageCreateInfo {
            format: pass.attachments()[usize::from(depth.is_some())].format,
            extent: [size, size, 1],
            usage: usage | ImageUsage::SAMPLED,
            ..Default::default()
        })?;
        let views: Vec<_> = depth.into_iter().chain([&image]).map(|image| Arc::clone(image)).collect();
        let writes = (0..).zip(views.clone()).map(|(binding, image_view)| {
            let read =
                DescriptorImageViewInfo { image_view, image_layout: ImageLayout::ShaderReadOnlyOptimal };
            WriteDescriptorSet::image_view_with_layout(binding, read)
        });
        let set = gpu.descriptor_set(&self.layout, writes)?;
        Ok((ShadowTarget { framebuffer: framebuffer(pass, views)?, set }, image))
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.maps.clear();
    }
}

/// The texels of a map of this size that partial shadows within `bounds` need, if any.
pub(super) fn partial_texels(bounds: Rect, size: u32) -> Option<PixelRect> {
    let texel = |point: Vec2, margin: f32| {
        ((point * 0.5 + 0.5) * size as f32 + margin).clamp(Vec2::ZERO, Vec2::splat(size as f32)).as_uvec2()
    };
    let (min, max) = (texel(bounds.min, -PARTIAL_MARGIN), texel(bounds.max, PARTIAL_MARGIN + 1.0));
    min.cmplt(max).all().then(|| PixelRect::new(min.x, min.y, max.x - min.x, max.y - min.y))
}
