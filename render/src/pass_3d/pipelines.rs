//! The 3D pipelines, each built when it is first needed.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vulkano::descriptor_set::layout::DescriptorType;
use vulkano::format::Format;
use vulkano::image::SampleCount;
use vulkano::pipeline::graphics::depth_stencil::{CompareOp, DepthState};
use vulkano::pipeline::graphics::input_assembly::PrimitiveTopology;
use vulkano::pipeline::graphics::rasterization::{CullMode, DepthBiasState, FrontFace};
use vulkano::pipeline::{GraphicsPipeline, PipelineLayout};
use vulkano::render_pass::RenderPass;

use super::uniforms::Constants;
use crate::error::Result;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{self, Input, PipelineSpec, binding, set_layout};
use crate::gpu::shaders;
use crate::textures::Textures;

pub(super) const SCENE_SET: u32 = 0;
/// The colour texture's, and after it the normal map's.
pub(super) const TEXTURE_SETS: [u32; 2] = [1, 2];
pub(super) const SHADOW_SET: u32 = 3;

const ONE: Format = Format::R32_SFLOAT;
const THREE: Format = Format::R32G32B32_SFLOAT;
const FOUR: Format = Format::R32G32B32A32_SFLOAT;
/// `MeshVertex` and `MeshInstance`.
const MESH_INPUTS: &[Input] = &[
    Input { per_instance: false, fields: &[THREE, THREE, Format::R32G32_SFLOAT, FOUR] },
    Input { per_instance: true, fields: &[FOUR; 4] },
];
/// `ParticleInstance`.
const PARTICLE_INPUTS: &[Input] = &[Input { per_instance: true, fields: &[THREE, ONE, FOUR, ONE] }];
/// Covers the depth that a slanted caster gains within one texel. The shader's step covers the filter.
const SHADOW_BIAS: DepthBiasState = DepthBiasState { constant_factor: 2.0, clamp: 0.0, slope_factor: 1.0 };

/// A variant's index has a bit for each switch that `build.rs` lists for its shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Mesh { variant: usize, blend: bool, cull: bool, mirrored: bool, alpha_to_coverage: bool },
    Caster { variant: usize },
    PartialCaster { variant: usize },
    Particle { variant: usize },
    Sky,
}

pub(super) struct Pipelines {
    pub layout: Arc<PipelineLayout>,
    built: FxHashMap<(PipelineKey, SampleCount), Arc<GraphicsPipeline>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, textures: &Textures) -> Result<Self> {
        let sets = vec![
            set_layout(&gpu.device, [binding(DescriptorType::UniformBuffer)])?,
            textures.set_layout.clone(),
            textures.set_layout.clone(),
            set_layout(&gpu.device, [DescriptorType::SampledImage; 2].map(binding))?,
        ];
        Ok(Self { layout: pipeline::layout::<Constants>(&gpu.device, sets)?, built: FxHashMap::default() })
    }

    pub fn find(&mut self, key: PipelineKey, pass: &Arc<RenderPass>) -> Result<&GraphicsPipeline> {
        Ok(match self.built.entry((key, pass.attachments()[0].samples)) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(missing) => missing.insert(build(key, &self.layout, pass)?),
        })
    }
}

fn build(
    key: PipelineKey,
    layout: &Arc<PipelineLayout>,
    pass: &Arc<RenderPass>,
) -> Result<Arc<GraphicsPipeline>> {
    let tested = |shader, write_enable| PipelineSpec {
        depth: Some(DepthState { write_enable, compare_op: CompareOp::LessOrEqual }),
        ..PipelineSpec::new(shader, layout, pass)
    };
    let of_meshes =
        |spec| PipelineSpec { inputs: MESH_INPUTS, topology: PrimitiveTopology::TriangleList, ..spec };
    match key {
        PipelineKey::Mesh { variant, blend, cull, mirrored, alpha_to_coverage } => {
            let mut spec = PipelineSpec {
                blend,
                alpha_to_coverage,
                ..of_meshes(tested(&shaders::MESH[variant], !blend))
            };
            spec.rasterization.cull_mode = if cull { CullMode::Back } else { CullMode::None };
            spec.rasterization.front_face =
                if mirrored { FrontFace::Clockwise } else { FrontFace::CounterClockwise };
            spec
        }
        PipelineKey::Caster { variant } => {
            let mut spec = of_meshes(tested(&shaders::CASTER[variant], true));
            spec.rasterization.depth_bias = Some(SHADOW_BIAS);
            spec
        }
        PipelineKey::PartialCaster { variant } => {
            PipelineSpec { keeps_least: true, ..of_meshes(tested(&shaders::CASTER[variant], false)) }
        }
        PipelineKey::Particle { variant } => PipelineSpec {
            inputs: PARTICLE_INPUTS,
            blend: true,
            ..tested(&shaders::PARTICLE[variant], false)
        },
        PipelineKey::Sky => tested(&shaders::SKY[0], false),
    }
    .build()
}
