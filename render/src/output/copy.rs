//! Draws the screen's texture on an image whose format does not allow a plain copy.

use std::sync::Arc;

use vulkano::descriptor_set::layout::DescriptorType;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::format::{Format, NumericFormat};
use vulkano::image::ImageLayout;
use vulkano::image::view::ImageView;
use vulkano::pipeline::{GraphicsPipeline, Pipeline};
use vulkano::render_pass::RenderPass;

use crate::error::Result;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{self, PipelineSpec};
use crate::gpu::shaders;

pub(super) struct Copier {
    pub pass: Arc<RenderPass>,
    pub pipeline: Arc<GraphicsPipeline>,
}

impl Copier {
    /// For images that come and go in `layouts`. With `over`, the screen is blended over what they hold.
    pub fn new(gpu: &Gpu, format: Format, layouts: [ImageLayout; 2], over: bool) -> Result<Self> {
        let pass = pipeline::color_pass(&gpu.device, format, layouts[0], layouts[1])?;
        let screen = pipeline::set_layout(&gpu.device, [pipeline::binding(DescriptorType::SampledImage)])?;
        let layout = pipeline::layout::<()>(&gpu.device, vec![screen])?;
        // An sRGB image encodes what it is given, and a float image holds linear light.
        let linear = format.numeric_format_color() != Some(NumericFormat::UNORM);
        let shader = &shaders::OUTPUT[shaders::variant([linear, over])];
        let pipeline = PipelineSpec { blend: over, ..PipelineSpec::new(shader, &layout, &pass) }.build()?;
        Ok(Self { pass, pipeline })
    }

    pub fn source(&self, gpu: &Gpu, screen: &Arc<ImageView>) -> Result<Arc<DescriptorSet>> {
        let layout = &self.pipeline.layout().set_layouts()[0];
        gpu.descriptor_set(layout, [WriteDescriptorSet::image_view(0, screen.clone())])
    }
}
