//! Choosing and opening a device.

use std::sync::Arc;

use viewfinder_core::Quality;
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::layout::DescriptorSetLayout;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::physical::{PhysicalDevice, PhysicalDeviceType};
use vulkano::device::{
    Device, DeviceCreateInfo, DeviceExtensions, DeviceFeatures, Queue, QueueCreateInfo, QueueFlags,
};
use vulkano::instance::Instance;
use vulkano::swapchain::Surface;
use vulkano::{Version, VulkanError};

use super::memory::Memory;
use super::placeholders::Placeholders;
use crate::error::{OrRenderError, RenderError, Result};

/// An open device, its one queue and its allocators.
pub(crate) struct Gpu {
    pub device: Arc<Device>,
    pub queue: Arc<Queue>,
    pub memory: Memory,
    descriptors: Arc<StandardDescriptorSetAllocator>,
    placeholders: Placeholders,
}

impl Gpu {
    pub fn new(queue: Arc<Queue>) -> Result<Self> {
        let device = queue.device().clone();
        let descriptors = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
        let memory = Memory::new(&device);
        Ok(Self { placeholders: Placeholders::new(&device, &memory)?, memory, device, queue, descriptors })
    }

    /// Whether the "GPU" is a program, for which shading a pixel is dear and a draw call is cheap.
    pub fn is_software(&self) -> bool {
        self.device.physical_device().properties().device_type == PhysicalDeviceType::Cpu
    }

    pub fn suited_quality(&self) -> Quality {
        match self.device.physical_device().properties().device_type {
            PhysicalDeviceType::DiscreteGpu | PhysicalDeviceType::IntegratedGpu => Quality::High,
            _ => Quality::Medium,
        }
    }

    pub fn max_texture_size(&self) -> u32 {
        let limits = self.device.physical_device().properties();
        // Pixel rectangles reach the shaders as 16-bit numbers.
        (limits.max_image_dimension2_d.min(32768))
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height)
    }

    /// The bindings that `writes` leaves out must not be read.
    pub fn descriptor_set(
        &self,
        layout: &Arc<DescriptorSetLayout>,
        writes: impl IntoIterator<Item = WriteDescriptorSet>,
    ) -> Result<Arc<DescriptorSet>> {
        let mut writes: Vec<_> = writes.into_iter().collect();
        for (&index, binding) in layout.bindings() {
            if writes.iter().all(|write| write.binding() != index) {
                writes.push(self.placeholders.write(index, binding.descriptor_type));
            }
        }
        DescriptorSet::new(self.descriptors.clone(), layout.clone(), writes, []).or_error()
    }
}

/// Opens the best device that has the `wanted` name and can present to `surface`.
pub(crate) fn open(
    instance: &Arc<Instance>,
    wanted: Option<&str>,
    surface: Option<&Surface>,
) -> Result<Arc<Queue>> {
    let mut devices: Vec<_> = match instance.enumerate_physical_devices() {
        Err(VulkanError::InitializationFailed) => Vec::new(),
        found => found.or_error()?.collect(),
    };
    devices.retain(|device| device.api_version() >= Version::V1_1 && queue_family(device, None).is_some());
    devices.sort_by_key(|device| slowness(device.properties().device_type));
    if devices.is_empty() {
        return Err(RenderError::NoDriver);
    }
    if let Some(wanted) = wanted {
        let available = devices.iter().map(|device| device.properties().device_name.clone()).collect();
        devices.retain(|device| has_name(&device.properties().device_name, wanted));
        if devices.is_empty() {
            return Err(RenderError::NoSuchDevice { wanted: wanted.to_owned(), available });
        }
    }
    let (physical, queue_family_index) = (devices.iter())
        .find_map(|device| Some((device, queue_family(device, surface)?)))
        .ok_or_else(|| RenderError::NoSurface("no device can present to it".into()))?;
    let info = DeviceCreateInfo {
        queue_create_infos: vec![QueueCreateInfo { queue_family_index, ..Default::default() }],
        enabled_extensions: DeviceExtensions {
            khr_swapchain: surface.is_some(),
            ..DeviceExtensions::empty()
        },
        enabled_features: DeviceFeatures {
            sampler_anisotropy: physical.supported_features().sampler_anisotropy,
            large_points: physical.supported_features().large_points,
            ..DeviceFeatures::empty()
        },
        ..Default::default()
    };
    let (_, mut queues) = Device::new(physical.clone(), info).or_error()?;
    queues.next().ok_or(RenderError::NoDriver)
}

fn slowness(kind: PhysicalDeviceType) -> u8 {
    match kind {
        PhysicalDeviceType::DiscreteGpu => 0,
        PhysicalDeviceType::IntegratedGpu => 1,
        PhysicalDeviceType::Cpu => 3,
        _ => 2,
    }
}

fn has_name(name: &str, wanted: &str) -> bool {
    // Mesa's CPU driver is known as lavapipe, but calls its device llvmpipe.
    name.to_lowercase().contains(&wanted.trim().to_lowercase().replace("lavapipe", "llvmpipe"))
}

fn queue_family(device: &PhysicalDevice, surface: Option<&Surface>) -> Option<u32> {
    let presents = |index| {
        surface.is_none_or(|surface| {
            device.supported_extensions().khr_swapchain
                && device.surface_support(index, surface).unwrap_or(false)
        })
    };
    (0..).zip(device.queue_family_properties()).find_map(|(index, family)| {
        (family.queue_flags.contains(QueueFlags::GRAPHICS) && presents(index)).then_some(index)
    })
}
