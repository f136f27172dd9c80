//! The descriptor sets by which vertex shaders read a pass's poses and a mesh's weights.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{BufferId, Pass3d};
use vulkano::descriptor_set::layout::{DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorType};
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::shader::ShaderStages;

use crate::buffers::Buffers;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{binding, set_layout};

/// By the buffer of weights.
pub(super) type DeformationSets = FxHashMap<BufferId, Arc<DescriptorSet>>;

pub(super) fn layout(gpu: &Gpu) -> Result<Arc<DescriptorSetLayout>> {
    let buffer =
        DescriptorSetLayoutBinding { stages: ShaderStages::VERTEX, ..binding(DescriptorType::StorageBuffer) };
    set_layout(&gpu.device, [buffer.clone(), buffer])
}

/// Sends a pass's poses, and makes a set for each mesh that follows them.
pub(super) fn sets(
    gpu: &Gpu,
    commands: &mut Commands,
    layout: &Arc<DescriptorSetLayout>,
    buffers: &Buffers,
    pass: &Pass3d,
) -> Result<DeformationSets> {
    let mut sets = DeformationSets::default();
    if pass.poses.is_empty() {
        return Ok(sets);
    }
    let poses = commands.stream(&pass.poses)?;
    for deformation in pass.mesh_batches().filter_map(|batch| batch.deformation) {
        if let Entry::Vacant(missing) = sets.entry(deformation.weights) {
            let weights = buffers.find(deformation.weights)?.clone();
            let writes =
                [WriteDescriptorSet::buffer(0, poses.clone()), WriteDescriptorSet::buffer(1, weights)];
            commands.keep(Arc::clone(missing.insert(gpu.descriptor_set(layout, writes)?)));
        }
    }
    Ok(sets)
}
