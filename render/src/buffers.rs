//! The buffers that frames have made, in the device's own memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{AsBytes, BufferId, FrameData, SharedWrite};
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::sync::{AccessFlags, PipelineStages};

use crate::error::{RenderError, Result};
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::{GpuBuffer, MemoryLocation};

const READERS: PipelineStages =
    PipelineStages::VERTEX_INPUT.union(PipelineStages::VERTEX_SHADER).union(PipelineStages::FRAGMENT_SHADER);

pub(crate) fn shared_list(write: &SharedWrite) -> Result<Arc<dyn AsBytes>> {
    let why = "it has been drawn already, and a sprite batch in it has changed since";
    write.list().ok_or_else(|| RenderError::BadFrame(why.to_owned()))
}

#[derive(Default)]
pub(crate) struct Buffers {
    alive: FxHashMap<BufferId, GpuBuffer>,
}

impl Buffers {
    pub fn find(&self, id: BufferId) -> Result<&Subbuffer<[u8]>> {
        let found = self.alive.get(&id).map(|buffer| &**buffer);
        found.ok_or_else(|| RenderError::BadFrame(format!("{id:?} was never made, or has been freed")))
    }

    /// Creates and writes what `frame` asks for.
    pub fn prepare(&mut self, gpu: &Gpu, commands: &mut Commands, frame: &FrameData) -> Result<()> {
        let usage = BufferUsage::VERTEX_BUFFER
            | BufferUsage::INDEX_BUFFER
            | BufferUsage::UNIFORM_BUFFER
            | BufferUsage::STORAGE_BUFFER
            | BufferUsage::TRANSFER_DST;
        for new in &frame.new_buffers {
            let buffer = gpu.memory.buffer(new.bytes as u64, usage, MemoryLocation::Device)?;
            if let Some(replaced) = self.alive.insert(new.id, buffer) {
                commands.keep(replaced);
            }
        }
        if frame.buffer_writes.is_empty() && frame.shared_writes.is_empty() {
            return Ok(());
        }
        commands.await_before_copies(READERS)?;
        for writes in
            frame.buffer_writes.chunk_by(|a, b| a.buffer == b.buffer && a.bytes.end == b.bytes.start)
        {
            let bytes = &frame.upload_bytes[writes[0].bytes.start..writes[writes.len() - 1].bytes.end];
            let parts = writes.iter().map(|write| (write.offset as u64, write.bytes.len() as u64));
            commands.write_buffer(self.find(writes[0].buffer)?, bytes, parts)?;
        }
        for write in &frame.shared_writes {
            let list = shared_list(write)?;
            let whole = std::iter::once((0, list.as_bytes().len() as u64));
            commands.write_buffer(self.find(write.buffer)?, list.as_bytes(), whole)?;
            write.release();
        }
        let reads = AccessFlags::VERTEX_ATTRIBUTE_READ
            | AccessFlags::INDEX_READ
            | AccessFlags::UNIFORM_READ
            | AccessFlags::SHADER_READ;
        commands.await_copies(READERS, reads)
    }

    pub fn free(&mut self, commands: &mut Commands, ids: &[BufferId]) {
        ids.iter().filter_map(|id| self.alive.remove(id)).for_each(|buffer| commands.keep(buffer));
    }

    /// Drops every buffer. The device must be idle.
    pub fn forget(&mut self) {
        self.alive.clear();
    }
}
