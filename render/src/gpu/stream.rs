//! The buffer that carries one frame's instances, uniforms and uploads, kept from frame to frame.

use vulkano::buffer::{BufferUsage, Subbuffer};

use super::memory::{GpuBuffer, Memory, MemoryLocation};
use crate::error::{OrRenderError, Result};

/// The largest alignment that Vulkan may ask of a uniform or storage buffer.
const ALIGNMENT: u64 = 256;
const LEAST_BYTES: u64 = 1 << 20;
/// After this many frames that used under a quarter of it, the buffer is given back: a large image was
/// loaded once, or a crowd has gone.
const FRAMES_BEFORE_SHRINKING: u32 = 60;

#[derive(Default)]
pub(crate) struct Stream {
    /// The last is being filled. There are several only in a frame that outgrew its buffer.
    buffers: Vec<GpuBuffer>,
    filled: u64,
    frame_bytes: u64,
    next_size: u64,
    underused_frames: u32,
}

impl Stream {
    /// Has `fill` write `len` bytes to where the device can read them.
    pub fn write(
        &mut self,
        memory: &Memory,
        len: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<Subbuffer<[u8]>> {
        // Vulkan has no empty buffers.
        let part = self.take(memory, len.max(4) as u64)?;
        let mut mapped = part.mapped_slice().or_error()?;
        // SAFETY: the memory is coherent, and a part is handed out again only after `rewind`, when the device is done
        // with it. vulkano's checked way keeps a tree of the ranges in use, and costs more than most of these copies.
        fill(&mut unsafe { mapped.as_mut() }[..len]);
        Ok(part)
    }

    #[inline]
    fn take(&mut self, memory: &Memory, len: u64) -> Result<Subbuffer<[u8]>> {
        let room = len.next_multiple_of(ALIGNMENT);
        self.frame_bytes += room;
        if self.buffers.last().is_none_or(|buffer| self.filled + room > buffer.size()) {
            let usage = BufferUsage::VERTEX_BUFFER
                | BufferUsage::INDEX_BUFFER
                | BufferUsage::UNIFORM_BUFFER
                | BufferUsage::STORAGE_BUFFER
                | BufferUsage::TRANSFER_SRC;
            let size = with_headroom(self.frame_bytes.max(self.next_size));
            self.buffers.push(memory.buffer(size, usage, MemoryLocation::HostWrites)?);
            (self.filled, self.next_size) = (0, 0);
        }
        let buffer = Subbuffer::clone(&self.buffers[self.buffers.len() - 1]);
        let part = buffer.slice(self.filled..self.filled + len);
        self.filled += room;
        Ok(part)
    }

    /// Starts over, once the device is done with what was written.
    pub fn rewind(&mut self) {
        let is_underused =
            self.buffers.last().is_some_and(|buffer| buffer.size() > 4 * with_headroom(self.frame_bytes));
        self.underused_frames = if is_underused { self.underused_frames + 1 } else { 0 };
        if self.buffers.len() > 1 || self.underused_frames > FRAMES_BEFORE_SHRINKING {
            self.buffers.clear();
            self.next_size = self.frame_bytes;
        }
        (self.filled, self.frame_bytes) = (0, 0);
    }
}

fn with_headroom(bytes: u64) -> u64 {
    (bytes + bytes / 4).next_multiple_of(LEAST_BYTES).max(LEAST_BYTES)
}
