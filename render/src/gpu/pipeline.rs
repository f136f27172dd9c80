//! Short ways to describe pipelines, their layouts and render passes.

use std::sync::Arc;

use vulkano::descriptor_set::layout::{
    DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorSetLayoutCreateInfo, DescriptorType,
};
use vulkano::device::{Device, DeviceOwned};
use vulkano::format::Format;
use vulkano::image::ImageLayout;
use vulkano::image::view::ImageView;
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::{
    AttachmentBlend, BlendFactor, BlendOp, ColorBlendAttachmentState, ColorBlendState,
};
use vulkano::pipeline::graphics::depth_stencil::{DepthState, DepthStencilState};
use vulkano::pipeline::graphics::input_assembly::{InputAssemblyState, PrimitiveTopology};
use vulkano::pipeline::graphics::multisample::MultisampleState;
use vulkano::pipeline::graphics::rasterization::RasterizationState;
use vulkano::pipeline::graphics::vertex_input::{
    VertexInputAttributeDescription, VertexInputBindingDescription, VertexInputRate, VertexInputState,
};
use vulkano::pipeline::layout::{PipelineLayoutCreateInfo, PushConstantRange};
use vulkano::pipeline::{DynamicState, GraphicsPipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::render_pass::{
    AttachmentDescription, AttachmentLoadOp, AttachmentReference, AttachmentStoreOp, Framebuffer,
    FramebufferCreateInfo, RenderPass, RenderPassCreateInfo, SubpassDependency, SubpassDescription,
};
use vulkano::shader::ShaderStages;
use vulkano::sync::{AccessFlags, PipelineStages};

use super::shaders::Shader;
use crate::error::{OrRenderError, RenderError, Result};

/// One vertex buffer. Its fields are packed, and take the locations after those of the buffer before it.
pub(crate) struct Input {
    pub per_instance: bool,
    pub fields: &'static [Format],
}

pub(crate) struct PipelineSpec<'a> {
    pub shader: &'a Option<Shader>,
    pub layout: &'a Arc<PipelineLayout>,
    pub pass: &'a Arc<RenderPass>,
    pub inputs: &'a [Input],
    pub topology: PrimitiveTopology,
    /// Whether colours, which are premultiplied, go over what is there instead of replacing it.
    pub blend: bool,
    /// Takes the place of that.
    pub other_blend: Option<AttachmentBlend>,
    pub writes_sample_mask: bool,
    pub rasterization: RasterizationState,
    pub depth: Option<DepthState>,
}

impl<'a> PipelineSpec<'a> {
    /// Unblended quads with no inputs.
    pub fn new(
        shader: &'a Option<Shader>,
        layout: &'a Arc<PipelineLayout>,
        pass: &'a Arc<RenderPass>,
    ) -> Self {
        let (topology, rasterization) = (PrimitiveTopology::TriangleStrip, RasterizationState::default());
        Self {
            shader,
            layout,
            pass,
            inputs: &[],
            topology,
            blend: false,
            other_blend: None,
            writes_sample_mask: false,
            rasterization,
            depth: None,
        }
    }

    pub fn build(self) -> Result<Arc<GraphicsPipeline>> {
        let device = self.layout.device();
        let shader =
            self.shader.as_ref().ok_or_else(|| RenderError::Vulkan("no such shader variant".into()))?;
        let module = shader.load(device)?;
        let stages = ["vertex_main", "fragment_main"].into_iter().filter_map(|name| module.entry_point(name));
        let subpass = self.pass.clone().first_subpass();
        let blend = self.other_blend.or(self.blend.then_some(OVER));
        let color = ColorBlendAttachmentState { blend, ..Default::default() };
        let info = GraphicsPipelineCreateInfo {
            stages: stages.map(PipelineShaderStageCreateInfo::new).collect(),
            vertex_input_state: Some(vertex_input(self.inputs, shader.inputs)),
            input_assembly_state: Some(InputAssemblyState { topology: self.topology, ..Default::default() }),
            viewport_state: Some(Default::default()),
            rasterization_state: Some(self.rasterization),
            multisample_state: Some(MultisampleState {
                rasterization_samples: self.pass.attachments()[0].samples,
                ..Default::default()
            }),
            depth_stencil_state: self
                .depth
                .map(|depth| DepthStencilState { depth: Some(depth), ..Default::default() }),
            color_blend_state: (subpass.num_color_attachments() > 0)
                .then(|| ColorBlendState::with_attachment_states(1, color)),
            dynamic_state: [DynamicState::Viewport, DynamicState::Scissor].into_iter().collect(),
            subpass: Some(subpass.into()),
            ..GraphicsPipelineCreateInfo::layout(self.layout.clone())
        };
        if self.writes_sample_mask {
            // SAFETY: vulkano's check panics on any sample mask. This is like the pipelines that it does check, but for
            // that one word of output, which every device allows.
            return unsafe { GraphicsPipeline::new_unchecked(device.clone(), None, info) }.or_error();
        }
        GraphicsPipeline::new(device.clone(), None, info).or_error()
    }
}

pub(crate) const OVER: AttachmentBlend = AttachmentBlend {
    src_color_blend_factor: BlendFactor::One,
    dst_color_blend_factor: BlendFactor::OneMinusSrcAlpha,
    color_blend_op: BlendOp::Add,
    src_alpha_blend_factor: BlendFactor::One,
    dst_alpha_blend_factor: BlendFactor::OneMinusSrcAlpha,
    alpha_blend_op: BlendOp::Add,
};

/// Describes only the locations in `read`, so that a cheap variant fetches little.
fn vertex_input(inputs: &[Input], read: u32) -> VertexInputState {
    let mut state = VertexInputState::new();
    let mut location = 0;
    for (binding, input) in (0..).zip(inputs) {
        let mut offset = 0;
        for &format in input.fields {
            if read >> location & 1 == 1 {
                let field = VertexInputAttributeDescription { binding, format, offset, ..Default::default() };
                state = state.attribute(location, field);
            }
            location += 1;
            offset += format.block_size() as u32;
        }
        let input_rate = if input.per_instance {
            VertexInputRate::Instance { divisor: 1 }
        } else {
            VertexInputRate::Vertex
        };
        state = state.binding(
            binding,
            VertexInputBindingDescription { stride: offset, input_rate, ..Default::default() },
        );
    }
    state
}

const BOTH_STAGES: ShaderStages = ShaderStages::VERTEX.union(ShaderStages::FRAGMENT);

pub(crate) fn binding(kind: DescriptorType) -> DescriptorSetLayoutBinding {
    let stages = if kind == DescriptorType::UniformBuffer { BOTH_STAGES } else { ShaderStages::FRAGMENT };
    DescriptorSetLayoutBinding { stages, ..DescriptorSetLayoutBinding::descriptor_type(kind) }
}

pub(crate) fn set_layout(
    device: &Arc<Device>,
    bindings: impl IntoIterator<Item = DescriptorSetLayoutBinding>,
) -> Result<Arc<DescriptorSetLayout>> {
    let info =
        DescriptorSetLayoutCreateInfo { bindings: (0..).zip(bindings).collect(), ..Default::default() };
    DescriptorSetLayout::new(device.clone(), info).or_error()
}

/// A layout whose push constants are a `Constants`.
pub(crate) fn layout<Constants>(
    device: &Arc<Device>,
    set_layouts: Vec<Arc<DescriptorSetLayout>>,
) -> Result<Arc<PipelineLayout>> {
    let range = PushConstantRange { stages: BOTH_STAGES, offset: 0, size: size_of::<Constants>() as u32 };
    let push_constant_ranges = if range.size == 0 { Vec::new() } else { vec![range] };
    let info = PipelineLayoutCreateInfo { set_layouts, push_constant_ranges, ..Default::default() };
    PipelineLayout::new(device.clone(), info).or_error()
}

pub(crate) fn attachment(attachment: u32, layout: ImageLayout) -> Option<AttachmentReference> {
    Some(AttachmentReference { attachment, layout, ..Default::default() })
}

/// A pass of one subpass that waits for earlier drawing and sampling, and that later sampling waits for.
pub(crate) fn render_pass(
    device: &Arc<Device>,
    attachments: Vec<AttachmentDescription>,
    subpass: SubpassDescription,
) -> Result<Arc<RenderPass>> {
    let stages = PipelineStages::FRAGMENT_SHADER
        | PipelineStages::EARLY_FRAGMENT_TESTS
        | PipelineStages::LATE_FRAGMENT_TESTS
        | PipelineStages::COLOR_ATTACHMENT_OUTPUT;
    let writes = AccessFlags::COLOR_ATTACHMENT_WRITE | AccessFlags::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let reads = AccessFlags::SHADER_READ
        | AccessFlags::COLOR_ATTACHMENT_READ
        | AccessFlags::DEPTH_STENCIL_ATTACHMENT_READ;
    let dependency = |src_subpass, dst_subpass| SubpassDependency {
        src_subpass,
        dst_subpass,
        src_stages: stages,
        dst_stages: stages,
        src_access: writes,
        dst_access: reads | writes,
        ..Default::default()
    };
    let dependencies = vec![dependency(None, Some(0)), dependency(Some(0), None)];
    let info =
        RenderPassCreateInfo { attachments, subpasses: vec![subpass], dependencies, ..Default::default() };
    RenderPass::new(device.clone(), info).or_error()
}

/// A pass on one colour image, which comes in `initial_layout`. Its contents are kept unless that is undefined.
pub(crate) fn color_pass(
    device: &Arc<Device>,
    format: Format,
    initial_layout: ImageLayout,
    final_layout: ImageLayout,
) -> Result<Arc<RenderPass>> {
    let load_op = if initial_layout == ImageLayout::Undefined {
        AttachmentLoadOp::DontCare
    } else {
        AttachmentLoadOp::Load
    };
    let store_op = AttachmentStoreOp::Store;
    let color = AttachmentDescription {
        format,
        load_op,
        store_op,
        initial_layout,
        final_layout,
        ..Default::default()
    };
    let color_attachments = vec![attachment(0, ImageLayout::ColorAttachmentOptimal)];
    render_pass(device, vec![color], SubpassDescription { color_attachments, ..Default::default() })
}

pub(crate) fn framebuffer(
    pass: &Arc<RenderPass>,
    attachments: Vec<Arc<ImageView>>,
) -> Result<Arc<Framebuffer>> {
    // Left to itself, vulkano takes the size of the top mip level.
    let level = attachments[0].subresource_range().mip_levels.start;
    let extent = [0, 1].map(|axis| (attachments[0].image().extent()[axis] >> level).max(1));
    Framebuffer::new(pass.clone(), FramebufferCreateInfo { attachments, extent, ..Default::default() })
        .or_error()
}
