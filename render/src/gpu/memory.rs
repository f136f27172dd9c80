//! Images and buffers, counted while they live.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::device::Device;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo};
use vulkano::memory::MemoryPropertyFlags;
use vulkano::memory::allocator::{
    AllocationCreateInfo, DeviceLayout, GenericMemoryAllocatorCreateInfo, MemoryTypeFilter,
    StandardMemoryAllocator,
};

use crate::error::{OrRenderError, RenderError, Result};

/// Blocks are never given back, so they are small. Anything over half a block gets memory of its own.
const BLOCK_BYTES: u64 = 16 << 20;

#[derive(Default)]
struct Totals {
    count: AtomicU64,
    bytes: AtomicU64,
}

/// A resource that counts towards the totals until it is dropped.
pub(crate) struct Counted<T> {
    resource: T,
    bytes: u64,
    totals: Arc<Totals>,
}

pub(crate) type GpuImage = Counted<Arc<ImageView>>;
pub(crate) type GpuBuffer = Counted<Subbuffer<[u8]>>;

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T> Drop for Counted<T> {
    fn drop(&mut self) {
        self.totals.count.fetch_sub(1, Relaxed);
        self.totals.bytes.fetch_sub(self.bytes, Relaxed);
    }
}

/// Who reads and writes a buffer.
#[derive(Clone, Copy)]
pub(crate) enum MemoryLocation {
    Device,
    HostWrites,
    HostReads,
}

pub(crate) struct Memory {
    allocator: Arc<StandardMemoryAllocator>,
    totals: Arc<Totals>,
    fail_next: AtomicBool,
}

impl Memory {
    pub fn new(device: &Arc<Device>) -> Self {
        let types = &device.physical_device().memory_properties().memory_types;
        let special = MemoryPropertyFlags::LAZILY_ALLOCATED
            | MemoryPropertyFlags::PROTECTED
            | MemoryPropertyFlags::DEVICE_COHERENT
            | MemoryPropertyFlags::RDMA_CAPABLE;
        let ordinary = types.iter().enumerate().filter(|(_, kind)| !kind.property_flags.intersects(special));
        let info = GenericMemoryAllocatorCreateInfo {
            block_sizes: &vec![BLOCK_BYTES; types.len()],
            memory_type_bits: ordinary.fold(0, |bits, (index, _)| bits | 1 << index),
            ..Default::default()
        };
        let allocator = Arc::new(StandardMemoryAllocator::new(device.clone(), info));
        Self { allocator, totals: Arc::default(), fail_next: AtomicBool::new(false) }
    }

    pub fn image(&self, info: ImageCreateInfo) -> Result<GpuImage> {
        self.injected_failure()?;
        let image = Image::new(self.allocator.clone(), info, AllocationCreateInfo::default()).or_error()?;
        let bytes = image.memory_requirements().iter().map(|needs| needs.layout.size()).sum();
        Ok(self.count(ImageView::new_default(image).or_error()?, bytes))
    }

    pub fn buffer(&self, bytes: u64, usage: BufferUsage, location: MemoryLocation) -> Result<GpuBuffer> {
        self.injected_failure()?;
        let memory_type_filter = match location {
            MemoryLocation::Device => MemoryTypeFilter::PREFER_DEVICE,
            // Every device has coherent memory, to which writes need no flush.
            MemoryLocation::HostWrites => MemoryTypeFilter {
                required_flags: MemoryPropertyFlags::HOST_VISIBLE | MemoryPropertyFlags::HOST_COHERENT,
                ..MemoryTypeFilter::PREFER_HOST | MemoryTypeFilter::HOST_SEQUENTIAL_WRITE
            },
            MemoryLocation::HostReads => MemoryTypeFilter::PREFER_HOST | MemoryTypeFilter::HOST_RANDOM_ACCESS,
        };
        let info = BufferCreateInfo { usage, ..Default::default() };
        let allocation = AllocationCreateInfo { memory_type_filter, ..Default::default() };
        // So that its mapped bytes can be taken for numbers.
        let layout = DeviceLayout::from_size_alignment(bytes, 16).ok_or(RenderError::OutOfMemory)?;
        let buffer = Buffer::new(self.allocator.clone(), info, allocation, layout).or_error()?;
        Ok(self.count(Subbuffer::new(buffer), bytes))
    }

    /// How many resources live, and their bytes.
    pub fn totals(&self) -> (u64, u64) {
        (self.totals.count.load(Relaxed), self.totals.bytes.load(Relaxed))
    }

    pub fn fail_next_allocation(&self) {
        self.fail_next.store(true, Relaxed);
    }

    fn injected_failure(&self) -> Result<()> {
        if self.fail_next.swap(false, Relaxed) { Err(RenderError::OutOfMemory) } else { Ok(()) }
    }

    fn count<T>(&self, resource: T, bytes: u64) -> Counted<T> {
        self.totals.count.fetch_add(1, Relaxed);
        self.totals.bytes.fetch_add(bytes, Relaxed);
        Counted { resource, bytes, totals: self.totals.clone() }
    }
}
