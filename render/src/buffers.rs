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
use crate::streamed::{IDLE_FRAMES, LEAST_BYTES, Streamed};

const READERS: PipelineStages =
    PipelineStages::VERTEX_INPUT.union(PipelineStages::VERTEX_SHADER).union(PipelineStages::FRAGMENT_SHADER);

#[inline]
pub(crate) fn shared_list(write: &SharedWrite) -> Result<Arc<dyn AsBytes>> {
    let why = "it has been drawn already, and a sprite batch in it has changed since";
    write.list().ok_or_else(|| RenderError::BadFrame(why.to_owned()))
}

#[derive(Default)]
pub(crate) struct Buffers {
    alive: FxHashMap<BufferId, GpuBuffer>,
    streamed: FxHashMap<BufferId, Streamed>,
}

impl Buffers {
    #[inline]
    pub fn find(&self, id: BufferId) -> Result<&Subbuffer<[u8]>> {
        let streamed = self.streamed.get(&id).and_then(|streamed| streamed.current.as_deref());
        let found = streamed.or_else(|| self.alive.get(&id)).map(|buffer| &**buffer);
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
            self.free(commands, &[new.id]);
            self.alive.insert(new.id, buffer);
        }
        let mut lists = Vec::new();
        for write in &frame.shared_writes {
            let list = shared_list(write)?;
            let is_large = list.as_bytes().len() >= LEAST_BYTES || self.streamed.contains_key(&write.buffer);
            let is_rewritten = || frame.new_buffers.iter().all(|new| new.id != write.buffer);
            if is_large && is_rewritten() && self.stream(gpu, write)? {
                commands.stats.uploaded_bytes += list.as_bytes().len() as u64;
            } else {
                lists.push((write.buffer, list));
            }
            write.release();
        }
        let has_copied = self.keep_streamed(commands, frame)?;
        if frame.buffer_writes.is_empty() && lists.is_empty() && !has_copied {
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
        for (buffer, list) in lists {
            let whole = std::iter::once((0, list.as_bytes().len() as u64));
            commands.write_buffer(self.find(buffer)?, list.as_bytes(), whole)?;
        }
        let reads = AccessFlags::VERTEX_ATTRIBUTE_READ
            | AccessFlags::INDEX_READ
            | AccessFlags::UNIFORM_READ
            | AccessFlags::SHADER_READ;
        commands.await_copies(READERS, reads)
    }

    /// Lends the owner memory for its next write, and says whether this one came in such memory and needs no copy.
    fn stream(&mut self, gpu: &Gpu, write: &SharedWrite) -> Result<bool> {
        let bytes = self.find(write.buffer)?.size();
        let streamed = self.streamed.entry(write.buffer).or_insert_with(|| Streamed::new(write));
        (streamed.current, streamed.idle_frames) = (streamed.accept(write), 0);
        streamed.lend(gpu, bytes)?;
        Ok(streamed.current.is_some())
    }

    /// Holds the streamed buffers for this frame. Those that are now written in part, or have long been left alone, are
    /// copied to the device's memory, and it returns whether there were any.
    fn keep_streamed(&mut self, commands: &mut Commands, frame: &FrameData) -> Result<bool> {
        let mut has_copied = false;
        for (id, streamed) in &mut self.streamed {
            streamed.idle_frames += 1;
            streamed.current.iter().for_each(|buffer| commands.keep(Arc::clone(buffer)));
            let is_edited = || frame.buffer_writes.iter().any(|write| write.buffer == *id);
            if let Some(from) =
                streamed.current.take_if(|_| streamed.idle_frames > IDLE_FRAMES || is_edited())
            {
                commands.await_before_copies(READERS)?;
                commands.copy_buffer(&from, &self.alive[id])?;
                has_copied = true;
            }
        }
        self.streamed.retain(|_, streamed| streamed.idle_frames <= IDLE_FRAMES);
        Ok(has_copied)
    }

    #[inline]
    pub fn free(&mut self, commands: &mut Commands, ids: &[BufferId]) {
        ids.iter().for_each(|id| _ = self.streamed.remove(id));
        ids.iter().filter_map(|id| self.alive.remove(id)).for_each(|buffer| commands.keep(buffer));
    }

    /// How many are drawn from memory that was lent.
    #[cfg(test)]
    pub fn streamed(&self) -> usize {
        self.streamed.values().filter(|streamed| streamed.current.is_some()).count()
    }

    pub fn trim(&mut self) {
        self.streamed.values_mut().for_each(Streamed::trim);
    }

    /// Drops every buffer. The device must be idle.
    pub fn forget(&mut self) {
        self.streamed.clear();
        self.alive.clear();
    }
}
