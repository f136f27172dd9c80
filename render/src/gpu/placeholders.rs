//! What stands in a descriptor set for the resources that its shaders do not read.
//!
//! Vulkan lets such bindings stay unwritten. But vulkano reuses sets, and lavapipe follows every binding, so it would
//! come upon images that are long gone.

use std::sync::Arc;

use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::descriptor_set::WriteDescriptorSet;
use vulkano::descriptor_set::layout::DescriptorType;
use vulkano::device::Device;
use vulkano::format::Format;
use vulkano::image::sampler::Sampler;
use vulkano::image::view::ImageView;
use vulkano::image::{ImageCreateInfo, ImageUsage};

use super::memory::{Memory, MemoryLocation};
use crate::error::{OrRenderError, Result};

/// They live as long as the device, and are not counted among its allocations.
pub(super) struct Placeholders {
    image: Arc<ImageView>,
    sampler: Arc<Sampler>,
    buffer: Subbuffer<[u8]>,
}

impl Placeholders {
    pub fn new(device: &Arc<Device>, memory: &Memory) -> Result<Self> {
        let (format, usage) = (Format::R8G8B8A8_UNORM, ImageUsage::SAMPLED);
        let image = memory.image(ImageCreateInfo { format, extent: [1; 3], usage, ..Default::default() })?;
        let usage = BufferUsage::UNIFORM_BUFFER | BufferUsage::STORAGE_BUFFER;
        let buffer = memory.buffer(256, usage, MemoryLocation::Device)?;
        let sampler = Sampler::new(device.clone(), Default::default()).or_error()?;
        Ok(Self { image: image.clone(), sampler, buffer: buffer.clone() })
    }

    pub fn write(&self, binding: u32, kind: DescriptorType) -> WriteDescriptorSet {
        match kind {
            DescriptorType::SampledImage => WriteDescriptorSet::image_view(binding, self.image.clone()),
            DescriptorType::Sampler => WriteDescriptorSet::sampler(binding, self.sampler.clone()),
            _ => WriteDescriptorSet::buffer(binding, self.buffer.clone()),
        }
    }
}
