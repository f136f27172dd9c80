//! The descriptor sets of materials. Those with the same maps share one, and an offset picks out their numbers.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use viewfinder_core::internal::frame::{BufferId, MAP_COUNT, MaterialTextures, MaterialUniforms, TextureId};
use vulkano::buffer::Subbuffer;
use vulkano::descriptor_set::layout::{DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorType};
use vulkano::descriptor_set::{DescriptorBufferInfo, DescriptorSet, WriteDescriptorSet};

use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{binding, set_layout};
use crate::textures::Textures;

pub(super) const MATERIAL_BYTES: usize = size_of::<MaterialUniforms>();

/// The numbers, and then a texture and a sampler for each map.
pub(super) fn layout(gpu: &Gpu) -> Result<Arc<DescriptorSetLayout>> {
    let numbers = DescriptorSetLayoutBinding {
        descriptor_type: DescriptorType::UniformBufferDynamic,
        ..binding(DescriptorType::UniformBuffer)
    };
    let maps = [[DescriptorType::SampledImage, DescriptorType::Sampler]; MAP_COUNT];
    set_layout(&gpu.device, std::iter::once(numbers).chain(maps.into_iter().flatten().map(binding)))
}

pub(super) struct MaterialSets {
    layout: Arc<DescriptorSetLayout>,
    sets: FxHashMap<(BufferId, MaterialTextures), Arc<DescriptorSet>>,
}

impl MaterialSets {
    pub fn new(layout: Arc<DescriptorSetLayout>) -> Self {
        Self { layout, sets: FxHashMap::default() }
    }

    /// Makes sure that these maps can be read, and have a set. It must be called outside a render pass.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        textures: &mut Textures,
        (id, buffer): (BufferId, &Subbuffer<[u8]>),
        maps: &MaterialTextures,
    ) -> Result<()> {
        let (is_new, mut writes) = (!self.sets.contains_key(&(id, *maps)), Vec::new());
        for (index, &map) in (0..).zip(maps) {
            let Some((texture, sampler)) = map else { continue };
            let sampler = textures.refresh(commands, texture, sampler)?;
            if is_new {
                writes.extend(textures.writes(gpu, texture, sampler, 2 * index + 1)?);
            }
        }
        if is_new {
            let numbers = DescriptorBufferInfo { buffer: buffer.clone(), range: 0..MATERIAL_BYTES as u64 };
            writes.push(WriteDescriptorSet::buffer_with_range(0, numbers));
            self.sets.insert((id, *maps), gpu.descriptor_set(&self.layout, writes)?);
        }
        Ok(())
    }

    /// The set that [`prepare`](Self::prepare) made.
    pub fn get(&self, buffer: BufferId, maps: &MaterialTextures) -> &DescriptorSet {
        &self.sets[&(buffer, *maps)]
    }

    /// Drops the sets that name any of these, which are replaced or freed.
    pub fn free(&mut self, commands: &mut Commands, textures: &FxHashSet<TextureId>, buffers: &[BufferId]) {
        if textures.is_empty() && buffers.is_empty() {
            return;
        }
        let stale = self.sets.extract_if(|(buffer, maps), _| {
            buffers.contains(buffer) || maps.iter().flatten().any(|(texture, _)| textures.contains(texture))
        });
        stale.for_each(|(_, set)| commands.keep(set));
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.sets.clear();
    }
}
