//! The meshes that frames have made, in the device's own memory.

use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{MeshId, MeshVertex, MeshWrite};
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::sync::{AccessFlags, PipelineStages};

use crate::error::{RenderError, Result};
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::{GpuBuffer, MemoryLocation};

/// Vertices, and then indices.
pub(super) struct MeshBuffer {
    pub buffer: GpuBuffer,
    pub indices: Subbuffer<[u8]>,
    pub index_count: u32,
}

impl MeshBuffer {
    fn new(gpu: &Gpu, commands: &mut Commands, vertices: &[MeshVertex], indices: &[u32]) -> Result<Self> {
        let (split, size) =
            (size_of_val(vertices) as u64, (size_of_val(vertices) + size_of_val(indices)) as u64);
        let usage = BufferUsage::VERTEX_BUFFER | BufferUsage::INDEX_BUFFER | BufferUsage::TRANSFER_DST;
        let buffer = gpu.memory.buffer(size, usage, MemoryLocation::Device)?;
        let (vertex_part, index_part) = buffer.clone().split_at(split);
        commands.fill_buffer(vertex_part, bytemuck::cast_slice(vertices))?;
        commands.fill_buffer(index_part.clone(), bytemuck::cast_slice(indices))?;
        Ok(Self { buffer, indices: index_part, index_count: indices.len() as u32 })
    }
}

struct Mesh {
    source: MeshWrite,
    plain: MeshBuffer,
    /// The mesh inside out, and then as it is. With back faces culled, one instanced call then draws the far
    /// side of each instance before its near side.
    far_side_first: Option<MeshBuffer>,
}

#[derive(Default)]
pub(super) struct Meshes {
    alive: FxHashMap<MeshId, Mesh>,
}

impl Meshes {
    pub fn contains(&self, id: MeshId) -> bool {
        self.alive.contains_key(&id)
    }

    pub fn write(&mut self, gpu: &Gpu, commands: &mut Commands, writes: &[MeshWrite]) -> Result<()> {
        for write in writes {
            // A new buffer each time, since the frame before may still be reading the old one.
            let plain = MeshBuffer::new(gpu, commands, &write.vertices, &write.indices)?;
            let mesh = Mesh { source: write.clone(), plain, far_side_first: None };
            if let Some(replaced) = self.alive.insert(write.id, mesh) {
                commands.keep(replaced);
            }
        }
        if writes.is_empty() { Ok(()) } else { await_meshes(commands) }
    }

    /// Makes sure that the mesh has a far-side-first form. It must be called outside a render pass.
    pub fn prepare_far_side(&mut self, gpu: &Gpu, commands: &mut Commands, id: MeshId) -> Result<()> {
        let Some(mesh) = self.alive.get_mut(&id).filter(|mesh| mesh.far_side_first.is_none()) else {
            return Ok(());
        };
        let MeshWrite { vertices, indices, .. } = &mesh.source;
        let flipped =
            vertices.iter().map(|vertex| MeshVertex { normal: vertex.normal.map(|part| -part), ..*vertex });
        let reversed = indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b]);
        let both_indices: Vec<u32> =
            reversed.chain(indices.iter().map(|index| index + vertices.len() as u32)).collect();
        let both_vertices: Vec<MeshVertex> = flipped.chain(vertices.iter().copied()).collect();
        mesh.far_side_first = Some(MeshBuffer::new(gpu, commands, &both_vertices, &both_indices)?);
        await_meshes(commands)
    }

    pub fn buffer(&self, id: MeshId, far_side_first: bool) -> Result<&MeshBuffer> {
        let mesh = self.alive.get(&id).ok_or_else(|| unknown(id))?;
        Ok(mesh.far_side_first.as_ref().filter(|_| far_side_first).unwrap_or(&mesh.plain))
    }

    pub fn free(&mut self, commands: &mut Commands, ids: &[MeshId]) {
        ids.iter().filter_map(|id| self.alive.remove(id)).for_each(|mesh| commands.keep(mesh));
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.alive.values_mut().for_each(|mesh| mesh.far_side_first = None);
    }
}

pub(super) fn unknown(id: MeshId) -> RenderError {
    RenderError::BadFrame(format!("{id:?} was never made, or has been freed"))
}

fn await_meshes(commands: &mut Commands) -> Result<()> {
    commands.await_copies(
        PipelineStages::VERTEX_INPUT,
        AccessFlags::VERTEX_ATTRIBUTE_READ | AccessFlags::INDEX_READ,
    )
}
