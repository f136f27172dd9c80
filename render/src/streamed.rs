//! A buffer that is written whole in frame after frame, such as the positions of a batch whose sprites all move.
//!
//! Its owner is lent mapped memory to write the next contents into, and the device draws from there. That spares a copy
//! on each side. Once the writes stop, the contents go back to the device's own memory.

use std::any::Any;
use std::sync::Arc;

use viewfinder_core::internal::frame::{Lender, MappedMemory, SharedWrite};
use vulkano::buffer::BufferUsage;

use crate::error::Result;
use crate::gpu::device::Gpu;
use crate::gpu::memory::{GpuBuffer, MemoryLocation};

/// A shorter list is copied sooner than memory is lent for it.
pub(crate) const LEAST_BYTES: usize = 32 << 10;
/// After this many frames with no whole write, a buffer is streamed no longer.
pub(crate) const IDLE_FRAMES: u32 = 60;

/// A buffer of the pool that nothing else uses.
struct Lent(Arc<GpuBuffer>);

impl MappedMemory for Lent {
    fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: it was lent while only the pool had it, so no frame in flight reads it and there is no other loan.
        // The device is given it only by `accept`, which ends this one. The memory is coherent.
        self.0.mapped_slice().map_or(&mut [], |mut bytes| unsafe { bytes.as_mut() })
    }
}

pub(crate) struct Streamed {
    /// Where the buffer's contents are, unless they are in the device's memory. Each frame keeps a clone.
    pub current: Option<Arc<GpuBuffer>>,
    /// Counts the frames since the last whole write.
    pub idle_frames: u32,
    pool: Vec<Arc<GpuBuffer>>,
    lender: Lender,
}

impl Streamed {
    pub fn new(write: &SharedWrite) -> Self {
        Self { current: None, idle_frames: 0, pool: Vec::new(), lender: write.lender() }
    }

    /// The memory that holds a write's list, if it came from this pool. Another renderer may have lent it.
    #[inline]
    pub fn accept(&self, write: &SharedWrite) -> Option<Arc<GpuBuffer>> {
        let Lent(buffer) = *(write.take_filled()? as Box<dyn Any>).downcast().ok()?;
        self.pool.iter().any(|own| Arc::ptr_eq(own, &buffer)).then_some(buffer)
    }

    /// Lends the owner `bytes` for its next write.
    #[inline]
    pub fn lend(&mut self, gpu: &Gpu, bytes: u64) -> Result<()> {
        self.lender.take_back();
        let free = self.pool.iter_mut().position(|buffer| Arc::get_mut(buffer).is_some());
        if free.is_none() {
            let usage = BufferUsage::VERTEX_BUFFER | BufferUsage::TRANSFER_SRC;
            self.pool.push(Arc::new(gpu.memory.buffer(bytes, usage, MemoryLocation::HostWrites)?));
        }
        self.lender.lend(Box::new(Lent(Arc::clone(&self.pool[free.unwrap_or(self.pool.len() - 1)]))));
        Ok(())
    }

    /// Gives back all but the memory that is being drawn from.
    pub fn trim(&mut self) {
        self.lender.take_back();
        self.pool.clear();
    }
}

/// Or the world would keep the device open.
impl Drop for Streamed {
    fn drop(&mut self) {
        self.lender.take_back();
    }
}
