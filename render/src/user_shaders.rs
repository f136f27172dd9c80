//! Pipelines that hold a user's shader, and the descriptor sets that give it what it reads.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{Sampler, SamplerFilter, SamplerWrap, ShaderCall, ShaderCode};
use vulkano::descriptor_set::layout::{DescriptorSetLayoutBinding, DescriptorType};
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::pipeline::layout::PipelineLayoutCreateInfo;
use vulkano::pipeline::{GraphicsPipeline, PipelineLayout};
use vulkano::shader::ShaderStages;

use crate::error::{OrRenderError, Result};
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::set_layout;
use crate::textures::Textures;

/// In the order of their bindings.
const SAMPLERS: [Sampler; 3] = [
    Sampler { filter: SamplerFilter::Mipmapped, wrap: [SamplerWrap::Clamp; 2] },
    Sampler { filter: SamplerFilter::Mipmapped, wrap: [SamplerWrap::Repeat; 2] },
    Sampler { filter: SamplerFilter::Nearest, wrap: [SamplerWrap::Clamp; 2] },
];

/// What was made for one shader.
struct Compiled<Key> {
    code: Weak<ShaderCode>,
    layout: Arc<PipelineLayout>,
    pipelines: FxHashMap<Key, Arc<GraphicsPipeline>>,
}

/// All that drawing with a user's shader binds, beyond what the library's own shader does.
#[derive(Clone)]
pub(crate) struct BoundShader {
    pub code: Arc<ShaderCode>,
    layout: Arc<PipelineLayout>,
    set: Arc<DescriptorSet>,
}

/// The users' shaders of one kind of pass. `Key` tells apart the pipelines that one shader can be in.
pub(crate) struct UserShaders<Key> {
    /// The layout of the pass's own pipelines. Each shader's adds a set to it, so what is bound stays bound.
    base: Arc<PipelineLayout>,
    /// By the address of the code, which no other can have while the weak pointer to it lives.
    compiled: FxHashMap<usize, Compiled<Key>>,
}

impl<Key: Copy + Eq + Hash + Send + 'static> UserShaders<Key> {
    pub fn new(base: &Arc<PipelineLayout>) -> Self {
        Self { base: base.clone(), compiled: FxHashMap::default() }
    }

    /// Lets go of the pipelines of shaders that were dropped, or replaced by a newer version.
    #[inline]
    pub fn free_dropped(&mut self, commands: &mut Commands) {
        self.compiled
            .extract_if(|_, compiled| compiled.code.strong_count() == 0)
            .for_each(|gone| commands.keep(gone));
    }

    /// Sends what a shader reads. It must be called outside a render pass.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        textures: &mut Textures,
        call: &ShaderCall,
    ) -> Result<BoundShader> {
        let compiled = match self.compiled.entry(Arc::as_ptr(&call.code).addr()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let (code, layout) = (Arc::downgrade(&call.code), layout(gpu, &self.base, &call.code)?);
                new.insert(Compiled { code, layout, pipelines: FxHashMap::default() })
            }
        };
        let mut writes = vec![
            WriteDescriptorSet::buffer(0, commands.stream(&call.parameters)?),
            WriteDescriptorSet::buffer(1, commands.stream(&[call.inputs])?),
        ];
        for (binding, sampler) in (2..).zip(SAMPLERS) {
            writes.push(WriteDescriptorSet::sampler(binding, textures.sampler(gpu, sampler)?));
        }
        for (binding, &texture) in (ShaderCode::FIRST_TEXTURE..).zip(&call.textures) {
            textures.ready(gpu, commands, texture, SAMPLERS[0])?;
            writes.push(WriteDescriptorSet::image_view(binding, textures.find(texture)?.view.clone()));
        }
        let set = gpu.descriptor_set(&compiled.layout.set_layouts()[ShaderCode::SET as usize], writes)?;
        commands.keep(set.clone());
        Ok(BoundShader { code: call.code.clone(), layout: compiled.layout.clone(), set })
    }

    /// Binds a shader's set, and its pipeline for `key`, which `build` makes from a layout the first time.
    pub fn bind(
        &mut self,
        commands: &mut Commands,
        shader: &BoundShader,
        key: Key,
        build: impl FnOnce(&Arc<PipelineLayout>) -> Result<Arc<GraphicsPipeline>>,
    ) -> Result<()> {
        let compiled = self.compiled.entry(Arc::as_ptr(&shader.code).addr()).or_insert_with(|| Compiled {
            code: Arc::downgrade(&shader.code),
            layout: shader.layout.clone(),
            pipelines: FxHashMap::default(),
        });
        commands.bind_pipeline(match compiled.pipelines.entry(key) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(missing) => missing.insert(build(&shader.layout)?),
        });
        commands.bind_set(&shader.layout, ShaderCode::SET, &shader.set);
        Ok(())
    }
}

fn layout(gpu: &Gpu, base: &PipelineLayout, code: &ShaderCode) -> Result<Arc<PipelineLayout>> {
    let kinds = [DescriptorType::UniformBuffer; 2]
        .into_iter()
        .chain(SAMPLERS.map(|_| DescriptorType::Sampler))
        .chain(std::iter::repeat_n(DescriptorType::SampledImage, code.texture_count()));
    let stages = ShaderStages::VERTEX | ShaderStages::FRAGMENT;
    let bindings = kinds.map(|kind| DescriptorSetLayoutBinding {
        stages,
        ..DescriptorSetLayoutBinding::descriptor_type(kind)
    });
    let mut set_layouts = base.set_layouts().to_vec();
    set_layouts.resize(ShaderCode::SET as usize, set_layout(&gpu.device, [])?);
    set_layouts.push(set_layout(&gpu.device, bindings)?);
    let push_constant_ranges = base.push_constant_ranges().to_vec();
    let info = PipelineLayoutCreateInfo { set_layouts, push_constant_ranges, ..Default::default() };
    PipelineLayout::new(gpu.device.clone(), info).or_error()
}
