use std::sync::Arc;

use vulkano::buffer::BufferUsage;
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, ClearColorImageInfo, CommandBufferUsage, CopyImageToBufferInfo,
    PrimaryCommandBufferAbstract,
};
use vulkano::format::Format;
use vulkano::image::{ImageCreateInfo, ImageUsage};
use vulkano::sync::GpuFuture;

use super::frame_builder::*;
use crate::gpu::memory::MemoryLocation;
use crate::gpu::validation_lock::ValidationGuard;
use crate::{Compose, RenderError, Renderer};

/// Has `guest` draw on a blue 256×2 image of the host's, and gives the image's pixels as they are stored.
fn hosted(
    host: &Renderer,
    guest: &mut Renderer,
    format: Format,
    compose: Compose,
) -> Result<Vec<[u8; 4]>, RenderError> {
    let gpu = &host.gpu;
    let usage = ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
    let view =
        gpu.memory.image(ImageCreateInfo { format, extent: [256, 2, 1], usage, ..Default::default() })?;
    let buffer = gpu.memory.buffer(2048, BufferUsage::TRANSFER_DST, MemoryLocation::HostReads)?;
    let allocator = Arc::new(StandardCommandBufferAllocator::new(gpu.device.clone(), Default::default()));
    let family = gpu.queue.queue_family_index();
    let mut builder =
        AutoCommandBufferBuilder::primary(allocator, family, CommandBufferUsage::OneTimeSubmit).unwrap();
    let blue = ClearColorImageInfo {
        clear_value: [0.0, 0.0, 1.0, 1.0].into(),
        ..ClearColorImageInfo::image(view.image().clone())
    };
    builder.clear_color_image(blue).unwrap();
    guest.record_into(&mut builder, &view, compose)?;
    builder
        .copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(view.image().clone(), buffer.clone()))
        .unwrap();
    let running = builder.build().unwrap().execute(gpu.queue.clone()).unwrap();
    running.then_signal_fence_and_flush().unwrap().wait(None).unwrap();
    let pixels = buffer.read().unwrap().as_chunks().0.to_vec();
    Ok(pixels)
}

#[test]
fn srgb_and_unorm_images_of_a_host_get_the_same_bytes() {
    let host = renderer();
    let guard = ValidationGuard::shared();
    let mut guest = Renderer::on_queue(host.gpu.queue.clone()).unwrap();
    let ramp = |x: u8| [x, 255 - x, 44, 255];
    let mut sketch = Sketch::default();
    sketch
        .quads(&(0..=255).map(|x| rect(f32::from(x), 0.0, 1.0, 2.0, ramp(x))).collect::<Vec<_>>())
        .pass([256, 2], CLEAR);
    guest.draw(&sketch.frame()).unwrap();
    for format in [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB] {
        let pixels = hosted(&host, &mut guest, format, Compose::Replace).unwrap();
        (0..=255)
            .zip(pixels)
            .for_each(|(x, pixel)| assert_near(pixel, ramp(x), u8::from(format == Format::R8G8B8A8_SRGB)));
    }
    drop((guest, guard));
    host.close().unwrap();
}

#[test]
fn an_overlay_blends_over_the_hosts_picture_and_follows_its_frames() {
    let host = renderer();
    let guard = ValidationGuard::shared();
    let mut guest = Renderer::on_queue(host.gpu.queue.clone()).unwrap();
    assert_eq!(
        hosted(&host, &mut guest, Format::R8G8B8A8_UNORM, Compose::Over),
        Err(RenderError::NothingDrawn)
    );
    for color in [RED, GREEN] {
        let mut sketch = Sketch::default();
        sketch
            .quads(&[rect(0.0, 0.0, 1.0, 1.0, [128, 0, 0, 128]), rect(2.0, 0.0, 1.0, 1.0, color)])
            .pass([3, 1], CLEAR);
        guest.draw(&sketch.frame()).unwrap();
        let pixels = hosted(&host, &mut guest, Format::R8G8B8A8_UNORM, Compose::Over).unwrap();
        assert_eq!(pixels[..4], [[128, 0, 127, 255], BLUE, color, BLUE]);
    }
    drop((guest, guard));
    host.close().unwrap();
}

#[test]
fn an_image_on_another_device_is_refused() {
    let (host, mut guest) = (renderer(), renderer());
    let _guard = ValidationGuard::shared();
    let refused = hosted(&host, &mut guest, Format::R8G8B8A8_UNORM, Compose::Replace);
    assert!(matches!(refused, Err(RenderError::BadHost(_))));
}

#[test]
fn a_dark_grey_fill_is_44_on_a_hosts_srgb_and_unorm_images_directly_and_through_a_camera() {
    let host = renderer();
    let guard = ValidationGuard::shared();
    for is_through_camera in [false, true] {
        let mut guest = Renderer::on_queue(host.gpu.queue.clone()).unwrap();
        guest.draw(&dark_grey([256, 2], is_through_camera)).unwrap();
        for format in [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB] {
            for compose in [Compose::Replace, Compose::Over] {
                assert_near(hosted(&host, &mut guest, format, compose).unwrap()[100], [44, 44, 44, 255], 1);
            }
        }
    }
    drop(guard);
    host.close().unwrap();
}
