//! The depth images that decals and outlines read: the meshes that decals fall on, and the outlined meshes.

use std::sync::Arc;

use glam::Mat4;
use rustc_hash::{FxHashMap, FxHashSet};
use viewfinder_core::internal::frame::{MeshBatch, Overlays, PixelRect, TextureId};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::format::Format;
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage};
use vulkano::render_pass::{Framebuffer, RenderPass, SubpassDescription};

use super::attachments::kept;
use super::overlays::{DEPTH_SET, outline_depth};
use super::pipelines::Pipelines;
use super::recorder::{Recorder, Sources};
use super::switches::Switches;
use super::view_set::resting;
use crate::error::Result;
use crate::gpu::commands::{Commands, FARTHEST};
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::{attachment, framebuffer, render_pass};

struct DepthImage {
    framebuffer: Arc<Framebuffer>,
    set: Arc<DescriptorSet>,
    _image: GpuImage,
}

pub(super) struct OverlayImages {
    depth_pass: Arc<RenderPass>,
    /// For each target, one for each ground, and then one for the outlines.
    views: FxHashMap<TextureId, Vec<DepthImage>>,
}

impl OverlayImages {
    pub fn new(gpu: &Gpu, depth_format: Format) -> Result<Self> {
        let depth_stencil_attachment = attachment(0, ImageLayout::DepthStencilAttachmentOptimal);
        let subpass = SubpassDescription { depth_stencil_attachment, ..Default::default() };
        Ok(Self {
            depth_pass: render_pass(&gpu.device, vec![kept(depth_format)], subpass)?,
            views: FxHashMap::default(),
        })
    }

    /// Draws the depth images of a view whose set is bound, and gives the sets that read them.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
        sources: Sources<'_>,
        (world_to_clip, area): (Mat4, PixelRect),
    ) -> Result<Vec<Arc<DescriptorSet>>> {
        let Overlays { grounds, outlines, .. } = &sources.pass.overlays;
        let count = grounds.len() + usize::from(!outlines.is_empty());
        let images = self.views.entry(sources.pass.target).or_default();
        while images.len() < count {
            let image = gpu.memory.image(ImageCreateInfo {
                format: self.depth_pass.attachments()[0].format,
                extent: [area.width, area.height, 1],
                usage: ImageUsage::DEPTH_STENCIL_ATTACHMENT | ImageUsage::SAMPLED,
                ..Default::default()
            })?;
            let layout = &pipelines.layouts.overlay.set_layouts()[DEPTH_SET as usize];
            let (set, view) = (gpu.descriptor_set(layout, [resting(0, &image)])?, Arc::clone(&image));
            images.push(DepthImage {
                framebuffer: framebuffer(&self.depth_pass, vec![view])?,
                set,
                _image: image,
            });
        }
        for (index, image) in images[..count].iter().enumerate() {
            commands.begin_pass(&image.framebuffer, area, &[FARTHEST])?;
            let mut draw = |commands: &mut Commands, meshes: &[MeshBatch]| {
                Recorder::new(commands, pipelines, &self.depth_pass, sources)?.casters(
                    world_to_clip,
                    meshes,
                    Switches::FROM_EYE,
                )
            };
            match grounds.get(index) {
                Some(ground) => draw(commands, ground)?,
                None => {
                    for (index, outline) in outlines.iter().enumerate() {
                        commands.set_viewport(area, outline_depth(index)..=outline_depth(index));
                        draw(commands, &outline.meshes)?;
                    }
                }
            }
            commands.end_pass();
        }
        Ok(images[..count].iter().map(|image| Arc::clone(&image.set)).collect())
    }

    pub fn free(&mut self, commands: &mut Commands, targets: &FxHashSet<TextureId>) {
        targets
            .iter()
            .filter_map(|target| self.views.remove(target))
            .for_each(|images| commands.keep(images));
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.views.clear();
    }
}
