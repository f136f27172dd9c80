//! Passes that compute each pixel of one image from others. Their shaders include `filter.wgsl`.

use std::sync::Arc;

use glam::Vec4;
use viewfinder_core::internal::frame::PixelRect;
use vulkano::descriptor_set::layout::DescriptorSetLayout;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::format::Format;
use vulkano::image::ImageLayout;
use vulkano::image::sampler::{LOD_CLAMP_NONE, Sampler, SamplerAddressMode, SamplerCreateInfo};
use vulkano::image::view::ImageView;
use vulkano::render_pass::{Framebuffer, RenderPass};

use super::pipelines::{PipelineKey, Pipelines};
use crate::error::{OrRenderError, Result};
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::color_pass;

/// Linear light. Every device can draw on it, blend it and filter it.
pub(super) const LIGHT_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

/// What those passes are made from.
pub(super) struct Filters {
    /// Draws on a resting image of light.
    pub pass: Arc<RenderPass>,
    /// Linear, and clamped at the edges.
    pub clamped: Arc<Sampler>,
    /// Linear with mip levels, and repeating from left to right.
    pub panoramic: Arc<Sampler>,
    layout: Arc<DescriptorSetLayout>,
}

impl Filters {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Result<Self> {
        let (resting, clamp) = (ImageLayout::ShaderReadOnlyOptimal, SamplerAddressMode::ClampToEdge);
        let clamped = SamplerCreateInfo {
            address_mode: [clamp; 3],
            ..SamplerCreateInfo::simple_repeat_linear_no_mipmap()
        };
        let panoramic = SamplerCreateInfo {
            address_mode: [SamplerAddressMode::Repeat, clamp, clamp],
            lod: 0.0..=LOD_CLAMP_NONE,
            ..SamplerCreateInfo::simple_repeat_linear()
        };
        Ok(Self {
            pass: color_pass(&gpu.device, LIGHT_FORMAT, resting, resting)?,
            clamped: Sampler::new(gpu.device.clone(), clamped).or_error()?,
            panoramic: Sampler::new(gpu.device.clone(), panoramic).or_error()?,
            layout: pipelines.layouts.filter.set_layouts()[0].clone(),
        })
    }

    /// The set through which a pass reads one or two images.
    pub fn sources<'a>(
        &self,
        gpu: &Gpu,
        images: impl IntoIterator<Item = &'a Arc<ImageView>>,
        sampler: &Arc<Sampler>,
    ) -> Result<Arc<DescriptorSet>> {
        let images =
            (0..).zip(images).map(|(index, image)| WriteDescriptorSet::image_view(index, image.clone()));
        gpu.descriptor_set(&self.layout, images.chain([WriteDescriptorSet::sampler(2, sampler.clone())]))
    }
}

/// One such pass.
pub(super) struct Filter<'a> {
    pub pipeline: PipelineKey,
    pub sources: &'a DescriptorSet,
    pub parameters: Vec4,
    pub target: &'a Arc<Framebuffer>,
}

impl Filter<'_> {
    pub fn record(&self, commands: &mut Commands, pipelines: &mut Pipelines) -> Result<()> {
        let [width, height] = self.target.extent();
        self.record_in(PixelRect::new(0, 0, width, height), commands, pipelines)
    }

    /// Computes only these pixels of the target, and keeps the others.
    pub fn record_in(
        &self,
        area: PixelRect,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
    ) -> Result<()> {
        commands.begin_pass(self.target, area, &[])?;
        commands.bind_pipeline(pipelines.find(self.pipeline, self.target.render_pass())?);
        commands.bind_set(&pipelines.layouts.filter, 0, self.sources);
        commands.push_constants(&pipelines.layouts.filter, &self.parameters.to_array());
        commands.draw_quads(0..1);
        commands.end_pass();
        Ok(())
    }
}
