//! Draws a Viewfinder world over the picture of a vulkano program, and saves the result.
//!
//! Run it with `cargo run -p viewfinder-render --example embed -- FILE.png`.

use std::error::Error;
use std::sync::Arc;

use viewfinder_core::{Color, Compositor, Fill, FrameRequest, Shape, World};
use viewfinder_render::{Compose, Renderer};
use vulkano::VulkanLibrary;
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, ClearColorImageInfo, CommandBufferUsage, CopyImageToBufferInfo,
    PrimaryCommandBufferAbstract,
};
use vulkano::device::{Device, DeviceCreateInfo, Queue, QueueCreateInfo, QueueFlags};
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::sync::GpuFuture;

const WIDTH: u32 = 480;
const HEIGHT: u32 = 270;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the PNG to write")?;

    // The host's own device and image. The image could as well be a swapchain's.
    let queue = open_queue()?;
    let memory = Arc::new(StandardMemoryAllocator::new_default(queue.device().clone()));
    let commands = Arc::new(StandardCommandBufferAllocator::new(queue.device().clone(), Default::default()));
    let info = ImageCreateInfo {
        format: Format::R8G8B8A8_SRGB,
        extent: [WIDTH, HEIGHT, 1],
        usage: ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_DST | ImageUsage::TRANSFER_SRC,
        ..Default::default()
    };
    let image = Image::new(memory.clone(), info, Default::default())?;

    // A world with a health bar, on a clear screen.
    let mut world = World::builder().size(WIDTH as f32, HEIGHT as f32).build()?;
    let screen = world.screen();
    world.set_background(screen, Color::TRANSPARENT)?;
    world.spawn(Shape::rect(240.0, 40.0, Color::rgba(0, 0, 0, 160)).rounded(20.0)).at(20.0, 20.0);
    world
        .spawn(Shape::rect(150.0, 20.0, Fill::vertical(Color::GOLD, Color::ORANGE)).rounded(10.0))
        .at(30.0, 30.0);
    let (mut compositor, mut renderer) = (Compositor::new(), Renderer::on_queue(queue.clone())?);

    // Each frame: draw what changed in the world, record the host's picture, and add the world over it.
    let request = FrameRequest::of(&world);
    renderer.draw(compositor.frame(&mut world, request))?;
    let mut builder = AutoCommandBufferBuilder::primary(
        commands,
        queue.queue_family_index(),
        CommandBufferUsage::OneTimeSubmit,
    )?;
    let clear_value = [0.1, 0.3, 0.6, 1.0].into();
    builder.clear_color_image(ClearColorImageInfo {
        clear_value,
        ..ClearColorImageInfo::image(image.clone())
    })?;
    renderer.record_into(&mut builder, &ImageView::new_default(image.clone())?, Compose::Over)?;

    let bytes = Buffer::new_slice::<u8>(
        memory,
        BufferCreateInfo { usage: BufferUsage::TRANSFER_DST, ..Default::default() },
        AllocationCreateInfo {
            memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS,
            ..Default::default()
        },
        u64::from(WIDTH * HEIGHT * 4),
    )?;
    builder.copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(image, bytes.clone()))?;
    builder.build()?.execute(queue)?.then_signal_fence_and_flush()?.wait(None)?;
    Ok(image::save_buffer(path, &bytes.read()?, WIDTH, HEIGHT, image::ColorType::Rgba8)?)
}

fn open_queue() -> Result<Arc<Queue>, Box<dyn Error>> {
    let info = InstanceCreateInfo { flags: InstanceCreateFlags::ENUMERATE_PORTABILITY, ..Default::default() };
    let physical = Instance::new(VulkanLibrary::new()?, info)?.enumerate_physical_devices()?.next();
    let physical = physical.ok_or("there is no Vulkan device")?;
    let families = physical.queue_family_properties();
    let graphics = families.iter().position(|family| family.queue_flags.contains(QueueFlags::GRAPHICS));
    let queue_family_index = graphics.ok_or("the device cannot draw")? as u32;
    let queue_create_infos = vec![QueueCreateInfo { queue_family_index, ..Default::default() }];
    let (_, mut queues) =
        Device::new(physical, DeviceCreateInfo { queue_create_infos, ..Default::default() })?;
    Ok(queues.next().ok_or("the device gave no queue")?)
}
