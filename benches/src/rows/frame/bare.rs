//! The peer of `frame-sprites` and `batch-sprites`: textured squares in one instanced draw, written straight on vulkano.

use std::sync::Arc;
use std::time::Instant;

use glam::{UVec2, Vec2};
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyBufferToImageInfo, CopyImageToBufferInfo,
    PrimaryAutoCommandBuffer, PrimaryCommandBufferAbstract, RenderPassBeginInfo,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::{Device, DeviceCreateInfo, Queue, QueueCreateInfo, QueueFlags};
use vulkano::format::Format;
use vulkano::image::sampler::{Filter, Sampler, SamplerCreateInfo};
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::{
    AttachmentBlend, BlendFactor, ColorBlendAttachmentState, ColorBlendState,
};
use vulkano::pipeline::graphics::input_assembly::{InputAssemblyState, PrimitiveTopology};
use vulkano::pipeline::graphics::vertex_input::{
    VertexInputAttributeDescription, VertexInputBindingDescription, VertexInputRate, VertexInputState,
};
use vulkano::pipeline::graphics::viewport::{Viewport, ViewportState};
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    GraphicsPipeline, Pipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::render_pass::{Framebuffer, FramebufferCreateInfo, RenderPass};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo, spirv};
use vulkano::sync::GpuFuture;
use vulkano::{VulkanLibrary, single_pass_renderpass};

use crate::row::Failure;

const SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bare.spv"));
const TARGET_FORMAT: Format = Format::B8G8R8A8_UNORM;

type Builder = AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>;

/// When the commands are recorded. They are the same in every frame, as long as the number of squares is.
#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Once,
    EachFrame,
}

pub struct Bare {
    gpu: Gpu,
    pipeline: Arc<GraphicsPipeline>,
    framebuffer: Arc<Framebuffer>,
    texture: Arc<DescriptorSet>,
    commands: Option<Arc<PrimaryAutoCommandBuffer>>,
    instances: Subbuffer<[[f32; 2]]>,
}

impl Bare {
    /// Draws `count` copies of the square image whose premultiplied RGBA bytes are `texels`.
    pub fn new(
        device_name: &str,
        screen: UVec2,
        side: u32,
        texels: &[u8],
        count: usize,
    ) -> Result<Self, Failure> {
        let gpu = Gpu::open(device_name)?;
        let device = gpu.queue.device().clone();
        let pass = single_pass_renderpass!(
            device.clone(),
            attachments: { color: { format: TARGET_FORMAT, samples: 1, load_op: Clear, store_op: Store } },
            pass: { color: [color], depth_stencil: {} },
        )?;
        let pipeline = pipeline(&device, &pass, screen)?;
        let target =
            gpu.image(TARGET_FORMAT, screen, ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC)?;
        let framebuffer = Framebuffer::new(
            pass,
            FramebufferCreateInfo { attachments: vec![target], ..Default::default() },
        )?;

        let image = gpu.image(
            Format::R8G8B8A8_UNORM,
            UVec2::splat(side),
            ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST,
        )?;
        let staging = gpu.buffer::<u8>(
            texels.len(),
            BufferUsage::TRANSFER_SRC,
            MemoryTypeFilter::HOST_SEQUENTIAL_WRITE,
        )?;
        staging.write()?.copy_from_slice(texels);
        let mut builder = gpu.builder()?;
        builder.copy_buffer_to_image(CopyBufferToImageInfo::buffer_image(staging, image.image().clone()))?;
        gpu.run(builder.build()?)?;
        let linear = SamplerCreateInfo {
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            ..Default::default()
        };
        let writes = [
            WriteDescriptorSet::image_view(0, image),
            WriteDescriptorSet::sampler(1, Sampler::new(device.clone(), linear)?),
        ];
        let sets = Arc::new(StandardDescriptorSetAllocator::new(device, Default::default()));
        let texture = DescriptorSet::new(sets, pipeline.layout().set_layouts()[0].clone(), writes, [])?;
        let instances =
            gpu.buffer(count, BufferUsage::VERTEX_BUFFER, MemoryTypeFilter::HOST_SEQUENTIAL_WRITE)?;
        Ok(Self { gpu, pipeline, framebuffer, texture, commands: None, instances })
    }

    /// Draws a square at each of `places`, over black, and waits for it. Gives the moment when it was submitted.
    pub fn draw(
        &mut self,
        places: impl Iterator<Item = Vec2>,
        recording: Recording,
    ) -> Result<Instant, Failure> {
        for (instance, place) in self.instances.write()?.iter_mut().zip(places) {
            *instance = place.into();
        }
        let commands = match (recording, &self.commands) {
            (Recording::Once, Some(commands)) => commands.clone(),
            (Recording::Once, None) => self.commands.insert(self.record()?).clone(),
            (Recording::EachFrame, _) => self.record()?,
        };
        self.gpu.run(commands)
    }

    fn record(&self) -> Result<Arc<PrimaryAutoCommandBuffer>, Failure> {
        let clear_values = vec![Some([0.0, 0.0, 0.0, 1.0].into())];
        let pass = RenderPassBeginInfo {
            clear_values,
            ..RenderPassBeginInfo::framebuffer(self.framebuffer.clone())
        };
        let mut builder = self.gpu.builder()?;
        builder
            .begin_render_pass(pass, Default::default())?
            .bind_pipeline_graphics(self.pipeline.clone())?
            .bind_descriptor_sets(
                PipelineBindPoint::Graphics,
                self.pipeline.layout().clone(),
                0,
                self.texture.clone(),
            )?
            .bind_vertex_buffers(0, self.instances.clone())?;
        // SAFETY: the shader reads only its instance and a sampled image.
        unsafe { builder.draw(4, self.instances.len() as u32, 0, 0) }?.end_render_pass(Default::default())?;
        Ok(builder.build()?)
    }

    /// The last picture, as RGBA bytes.
    pub fn pixels(&self) -> Result<Vec<u8>, Failure> {
        let size = UVec2::from(self.framebuffer.extent()).element_product() as usize * 4;
        let buffer =
            self.gpu.buffer::<u8>(size, BufferUsage::TRANSFER_DST, MemoryTypeFilter::HOST_RANDOM_ACCESS)?;
        let mut builder = self.gpu.builder()?;
        let target = self.framebuffer.attachments()[0].image().clone();
        builder.copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(target, buffer.clone()))?;
        self.gpu.run(builder.build()?)?;
        Ok(buffer
            .read()?
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[blue, green, red, alpha]| [red, green, blue, alpha])
            .collect())
    }
}

struct Gpu {
    queue: Arc<Queue>,
    memory: Arc<StandardMemoryAllocator>,
    commands: Arc<StandardCommandBufferAllocator>,
}

impl Gpu {
    fn open(name: &str) -> Result<Self, Failure> {
        let info =
            InstanceCreateInfo { flags: InstanceCreateFlags::ENUMERATE_PORTABILITY, ..Default::default() };
        let mut devices = Instance::new(VulkanLibrary::new()?, info)?.enumerate_physical_devices()?;
        let physical =
            devices.find(|device| device.properties().device_name == name).ok_or("the device is gone")?;
        let graphics = physical
            .queue_family_properties()
            .iter()
            .position(|family| family.queue_flags.contains(QueueFlags::GRAPHICS));
        let queue = QueueCreateInfo {
            queue_family_index: graphics.ok_or("no graphics queue")? as u32,
            ..Default::default()
        };
        let (device, mut queues) = Device::new(
            physical,
            DeviceCreateInfo { queue_create_infos: vec![queue], ..Default::default() },
        )?;
        Ok(Self {
            queue: queues.next().ok_or("no queue")?,
            memory: Arc::new(StandardMemoryAllocator::new_default(device.clone())),
            commands: Arc::new(StandardCommandBufferAllocator::new(device, Default::default())),
        })
    }

    fn image(&self, format: Format, size: UVec2, usage: ImageUsage) -> Result<Arc<ImageView>, Failure> {
        let info = ImageCreateInfo { format, extent: size.extend(1).into(), usage, ..Default::default() };
        Ok(ImageView::new_default(Image::new(self.memory.clone(), info, Default::default())?)?)
    }

    fn buffer<T: BufferContents>(
        &self,
        len: usize,
        usage: BufferUsage,
        access: MemoryTypeFilter,
    ) -> Result<Subbuffer<[T]>, Failure> {
        let allocation = AllocationCreateInfo {
            memory_type_filter: MemoryTypeFilter::PREFER_HOST | access,
            ..Default::default()
        };
        Ok(Buffer::new_slice(
            self.memory.clone(),
            BufferCreateInfo { usage, ..Default::default() },
            allocation,
            len as u64,
        )?)
    }

    fn builder(&self) -> Result<Builder, Failure> {
        Ok(Builder::primary(
            self.commands.clone(),
            self.queue.queue_family_index(),
            CommandBufferUsage::MultipleSubmit,
        )?)
    }

    /// Submits the commands and waits for them. Gives the moment between the two.
    fn run(&self, commands: Arc<PrimaryAutoCommandBuffer>) -> Result<Instant, Failure> {
        let fence = commands.execute(self.queue.clone())?.then_signal_fence_and_flush()?;
        let submitted = Instant::now();
        fence.wait(None)?;
        Ok(submitted)
    }
}

fn pipeline(
    device: &Arc<Device>,
    pass: &Arc<RenderPass>,
    screen: UVec2,
) -> Result<Arc<GraphicsPipeline>, Failure> {
    // SAFETY: naga made this SPIR-V from a module that it had validated.
    let module = unsafe {
        ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&spirv::bytes_to_words(SHADER)?))
    }?;
    let entries = ["vertex_main", "fragment_main"].into_iter().filter_map(|name| module.entry_point(name));
    let stages: Vec<_> = entries.map(PipelineShaderStageCreateInfo::new).collect();
    let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages(&stages)
        .into_pipeline_layout_create_info(device.clone())?;
    let places = VertexInputBindingDescription {
        stride: 8,
        input_rate: VertexInputRate::Instance { divisor: 1 },
        ..Default::default()
    };
    let place = VertexInputAttributeDescription { format: Format::R32G32_SFLOAT, ..Default::default() };
    let over = AttachmentBlend {
        src_color_blend_factor: BlendFactor::One,
        src_alpha_blend_factor: BlendFactor::One,
        ..AttachmentBlend::alpha()
    };
    let viewport = Viewport { extent: screen.as_vec2().into(), ..Default::default() };
    let info = GraphicsPipelineCreateInfo {
        stages: stages.into(),
        vertex_input_state: Some(VertexInputState::new().binding(0, places).attribute(0, place)),
        input_assembly_state: Some(InputAssemblyState {
            topology: PrimitiveTopology::TriangleStrip,
            ..Default::default()
        }),
        viewport_state: Some(ViewportState { viewports: [viewport].into(), ..Default::default() }),
        rasterization_state: Some(Default::default()),
        multisample_state: Some(Default::default()),
        color_blend_state: Some(ColorBlendState::with_attachment_states(
            1,
            ColorBlendAttachmentState { blend: Some(over), ..Default::default() },
        )),
        subpass: Some(pass.clone().first_subpass().into()),
        ..GraphicsPipelineCreateInfo::layout(PipelineLayout::new(device.clone(), layout)?)
    };
    Ok(GraphicsPipeline::new(device.clone(), None, info)?)
}
