//! The meshes that frames have made, in the device's own memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{MeshId, MeshWrite, Topology};
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::sync::{AccessFlags, PipelineStages};

use crate::error::{RenderError, Result};
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::{GpuBuffer, MemoryLocation};

pub(super) struct Mesh {
    /// The vertices, and then the indices.
    pub buffer: GpuBuffer,
    pub topology: Topology,
    pub has_tangents: bool,
    indices: Subbuffer<[u8]>,
    source_indices: Arc<[u32]>,
    /// The triangles inside out, and then as they are. With back faces culled, one instanced call then draws the far
    /// side of each instance before its near side.
    far_side_first: Option<GpuBuffer>,
}

impl Mesh {
    fn new(gpu: &Gpu, commands: &mut Commands, write: &MeshWrite) -> Result<Self> {
        let (vertices, indices) =
            (bytemuck::cast_slice(&write.vertices), bytemuck::cast_slice(&write.indices));
        let buffer = allocate(gpu, vertices.len() + indices.len())?;
        let (vertex_part, index_part) = buffer.clone().split_at(vertices.len() as u64);
        commands.fill_buffer(vertex_part, vertices)?;
        commands.fill_buffer(index_part.clone(), indices)?;
        Ok(Self {
            buffer,
            topology: write.topology,
            has_tangents: write.vertices.iter().any(|vertex| vertex.tangent[3] != 0.0),
            indices: index_part,
            source_indices: write.indices.clone(),
            far_side_first: None,
        })
    }

    pub fn indices(&self, far_side_first: bool) -> &Subbuffer<[u8]> {
        self.far_side_first.as_deref().filter(|_| far_side_first).unwrap_or(&self.indices)
    }

    /// Makes sure that it has a far-side-first form. It must be called outside a render pass.
    pub fn prepare_far_side(&mut self, gpu: &Gpu, commands: &mut Commands) -> Result<()> {
        if self.far_side_first.is_some() {
            return Ok(());
        }
        let reversed = self.source_indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b]);
        let both: Vec<u32> = reversed.chain(self.source_indices.iter().copied()).collect();
        let buffer = self.far_side_first.insert(allocate(gpu, size_of_val(&both[..]))?);
        commands.fill_buffer(Subbuffer::clone(buffer), bytemuck::cast_slice(&both))?;
        await_meshes(commands)
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    alive: FxHashMap<MeshId, Mesh>,
}

impl Meshes {
    pub fn find(&self, id: MeshId) -> Result<&Mesh> {
        self.alive.get(&id).ok_or_else(|| unknown(id))
    }

    pub fn find_mut(&mut self, id: MeshId) -> Result<&mut Mesh> {
        self.alive.get_mut(&id).ok_or_else(|| unknown(id))
    }

    pub fn write(&mut self, gpu: &Gpu, commands: &mut Commands, writes: &[MeshWrite]) -> Result<()> {
        for write in writes {
            // A new buffer each time, since the frame before may still be reading the old one.
            if let Some(replaced) = self.alive.insert(write.id, Mesh::new(gpu, commands, write)?) {
                commands.keep(replaced);
            }
        }
        if writes.is_empty() { Ok(()) } else { await_meshes(commands) }
    }

    pub fn free(&mut self, commands: &mut Commands, ids: &[MeshId]) {
        ids.iter().filter_map(|id| self.alive.remove(id)).for_each(|mesh| commands.keep(mesh));
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.alive.values_mut().for_each(|mesh| mesh.far_side_first = None);
    }
}

fn allocate(gpu: &Gpu, bytes: usize) -> Result<GpuBuffer> {
    let usage = BufferUsage::VERTEX_BUFFER | BufferUsage::INDEX_BUFFER | BufferUsage::TRANSFER_DST;
    gpu.memory.buffer(bytes as u64, usage, MemoryLocation::Device)
}

fn unknown(id: MeshId) -> RenderError {
    RenderError::BadFrame(format!("{id:?} was never made, or has been freed"))
}

fn await_meshes(commands: &mut Commands) -> Result<()> {
    commands.await_copies(
        PipelineStages::VERTEX_INPUT,
        AccessFlags::VERTEX_ATTRIBUTE_READ | AccessFlags::INDEX_READ,
    )
}
