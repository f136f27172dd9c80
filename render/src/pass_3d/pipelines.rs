//! The 3D pipelines and their layouts. Each pipeline is built when it is first needed.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{ShaderCode, Topology};
use vulkano::descriptor_set::layout::DescriptorType;
use vulkano::format::Format;
use vulkano::image::SampleCount;
use vulkano::pipeline::graphics::color_blend::{AttachmentBlend, BlendFactor, BlendOp};
use vulkano::pipeline::graphics::depth_stencil::{CompareOp, DepthState};
use vulkano::pipeline::graphics::input_assembly::PrimitiveTopology;
use vulkano::pipeline::graphics::rasterization::{CullMode, DepthBiasState, FrontFace};
use vulkano::pipeline::{GraphicsPipeline, PipelineLayout};
use vulkano::render_pass::RenderPass;

use super::switches::Switches;
use super::{deformation, materials, view_set};
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{self, Input, OVER, PipelineSpec, binding, set_layout};
use crate::gpu::shaders;
use crate::textures::Textures;
use crate::user_shaders::{BoundShader, UserShaders};

pub(super) const VIEW_SET: u32 = 0;
/// A mesh's material, or the one texture of particles or of the backdrop.
pub(super) const MATERIAL_SET: u32 = 1;
pub(super) const DEFORMATION_SET: u32 = 2;

const ONE: Format = Format::R32_SFLOAT;
const THREE: Format = Format::R32G32B32_SFLOAT;
const FOUR: Format = Format::R32G32B32A32_SFLOAT;
/// `MeshVertex`, with both of its texture coordinates as one field, and `VisibleInstance`.
const MESH_INPUTS: &[Input] = &[
    Input { per_instance: false, fields: &[THREE, THREE, FOUR, FOUR, FOUR] },
    Input { per_instance: true, fields: &[Format::R32G32_UINT] },
];
/// `ParticleInstance`.
const PARTICLE_INPUTS: &[Input] = &[Input { per_instance: true, fields: &[THREE, ONE, FOUR, ONE] }];
/// `DecalInstance`, the ends of a segment, and a rectangle.
const DECAL_INPUTS: &[Input] = &[Input { per_instance: true, fields: &[FOUR, FOUR, FOUR, FOUR, FOUR, ONE] }];
const LINE_INPUTS: &[Input] = &[Input { per_instance: true, fields: &[THREE, THREE] }];
const OUTLINE_INPUTS: &[Input] = &[Input { per_instance: true, fields: &[FOUR] }];
/// Covers the depth that a slanted caster gains within one texel. The shader's step covers the filter.
const SHADOW_BIAS: DepthBiasState = DepthBiasState { constant_factor: 2.0, clamp: 0.0, slope_factor: 1.0 };
const ON_TOP: DepthState = DepthState { write_enable: false, compare_op: CompareOp::Always };

/// Where the target's alpha is the share that is lit, what is unlit only takes from that.
const UNLIT_OVER: AttachmentBlend = AttachmentBlend { src_alpha_blend_factor: BlendFactor::Zero, ..OVER };
const LEAST: AttachmentBlend =
    AttachmentBlend { color_blend_op: BlendOp::Min, alpha_blend_op: BlendOp::Min, ..OVER };

/// A shader file, with what its pipeline needs beyond the switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Mesh {
        topology: Topology,
        culls: bool,
        is_mirrored: bool,
    },
    Caster,
    /// The depth of meshes as the eye sees them.
    Depth {
        culls: bool,
        is_mirrored: bool,
    },
    Decal,
    Grid,
    Lines {
        is_on_top: bool,
    },
    Outline,
    Particle,
    Backdrop,
    Resolve,
    Bloom,
    Prefilter,
}

/// `Overlay` in `overlay.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OverlayConstants {
    pub rows: [[f32; 4]; 3],
    pub color: [f32; 4],
    pub axis_colors: [[f32; 4]; 2],
    pub pixels: [f32; 2],
    pub width: f32,
    pub value: f32,
}

pub(super) type PipelineKey = (Program, Switches);

pub(super) struct Layouts {
    /// For meshes and casters, whose push constant is a shadow map's matrix.
    pub mesh: Arc<PipelineLayout>,
    /// For particles and the backdrop. The view's set stays bound between it and the meshes'.
    pub textured: Arc<PipelineLayout>,
    /// For the shaders that include `overlay.wgsl`: the view, a depth image and a picture.
    pub overlay: Arc<PipelineLayout>,
    /// For the shaders that include `filter.wgsl`.
    pub filter: Arc<PipelineLayout>,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    pub user_shaders: UserShaders<(PipelineKey, SampleCount)>,
    built: FxHashMap<(PipelineKey, SampleCount), Arc<GraphicsPipeline>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, textures: &Textures) -> Result<Self> {
        let (device, view) = (&gpu.device, view_set::layout(gpu)?);
        let filter = [DescriptorType::SampledImage, DescriptorType::SampledImage, DescriptorType::Sampler];
        let depth = set_layout(device, [binding(DescriptorType::SampledImage)])?;
        let layouts = Layouts {
            overlay: pipeline::layout::<OverlayConstants>(
                device,
                vec![view.clone(), depth, textures.set_layout.clone()],
            )?,
            mesh: pipeline::layout::<Mat4>(
                device,
                vec![view.clone(), materials::layout(gpu)?, deformation::layout(gpu)?],
            )?,
            textured: pipeline::layout::<Mat4>(device, vec![view, textures.set_layout.clone()])?,
            filter: pipeline::layout::<Vec4>(device, vec![set_layout(device, filter.map(binding))?])?,
        };
        Ok(Self { user_shaders: UserShaders::new(&layouts.mesh), layouts, built: FxHashMap::default() })
    }

    pub fn find(&mut self, key: PipelineKey, pass: &Arc<RenderPass>) -> Result<&GraphicsPipeline> {
        Ok(match self.built.entry((key, pass.attachments()[0].samples)) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(missing) => missing.insert(build(key, &self.layouts, pass, None)?),
        })
    }

    /// Binds a user's shader, in a pipeline for meshes or casters.
    pub fn bind_user(
        &mut self,
        commands: &mut Commands,
        key: PipelineKey,
        shader: &BoundShader,
        pass: &Arc<RenderPass>,
    ) -> Result<()> {
        self.user_shaders.bind(commands, shader, (key, pass.attachments()[0].samples), |layout| {
            build(key, &self.layouts, pass, Some((&shader.code, layout)))
        })
    }
}

fn build(
    (program, switches): PipelineKey,
    layouts: &Layouts,
    pass: &Arc<RenderPass>,
    user: Option<(&ShaderCode, &Arc<PipelineLayout>)>,
) -> Result<Arc<GraphicsPipeline>> {
    let (file, layout) = match program {
        Program::Mesh { .. } => ("mesh.wgsl", &layouts.mesh),
        Program::Caster | Program::Depth { .. } => ("caster.wgsl", &layouts.mesh),
        Program::Decal => ("decal.wgsl", &layouts.overlay),
        Program::Grid => ("grid.wgsl", &layouts.overlay),
        Program::Lines { .. } => ("lines.wgsl", &layouts.overlay),
        Program::Outline => ("outline.wgsl", &layouts.overlay),
        Program::Particle => ("particle.wgsl", &layouts.textured),
        Program::Backdrop => ("backdrop.wgsl", &layouts.textured),
        Program::Resolve => ("resolve.wgsl", &layouts.filter),
        Program::Bloom => ("bloom.wgsl", &layouts.filter),
        Program::Prefilter => ("prefilter.wgsl", &layouts.filter),
    };
    let (names, (code, user_layout)) = (switches.names(), user.unzip());
    let shader = Some(shaders::compile(file, &names.iter().map(String::as_str).collect::<Vec<_>>(), code)?);
    let mut spec = PipelineSpec::new(&shader, user_layout.unwrap_or(layout), pass);
    spec.writes_sample_mask = switches.has(Switches::SAMPLE_MASK);
    let depth = |write_enable| Some(DepthState { write_enable, compare_op: CompareOp::LessOrEqual });
    let is_blended = switches.has(Switches::SEE_THROUGH | Switches::ADDITIVE);
    let over = if switches.has(Switches::LIT | Switches::TRANSPARENT) { OVER } else { UNLIT_OVER };
    match program {
        Program::Mesh { topology, .. } => {
            (spec.inputs, spec.depth, spec.other_blend) =
                (MESH_INPUTS, depth(!is_blended), is_blended.then_some(over));
            spec.topology = match topology {
                Topology::Triangles => PrimitiveTopology::TriangleList,
                Topology::Lines => PrimitiveTopology::LineList,
                Topology::Points => PrimitiveTopology::PointList,
            };
        }
        Program::Depth { .. } => {
            (spec.inputs, spec.depth, spec.topology) =
                (MESH_INPUTS, depth(true), PrimitiveTopology::TriangleList)
        }
        Program::Decal => {
            (spec.inputs, spec.depth, spec.other_blend) = (DECAL_INPUTS, depth(false), Some(over))
        }
        Program::Grid => (spec.depth, spec.other_blend) = (depth(false), Some(over)),
        Program::Lines { is_on_top } => {
            (spec.inputs, spec.depth, spec.other_blend) =
                (LINE_INPUTS, if is_on_top { Some(ON_TOP) } else { depth(false) }, Some(over))
        }
        Program::Outline => {
            (spec.inputs, spec.depth, spec.other_blend) = (OUTLINE_INPUTS, Some(ON_TOP), Some(over))
        }
        Program::Caster => {
            let is_partial = switches.has(Switches::PARTIAL);
            (spec.inputs, spec.depth, spec.other_blend) =
                (MESH_INPUTS, depth(!is_partial), is_partial.then_some(LEAST));
            spec.topology = PrimitiveTopology::TriangleList;
            spec.rasterization.depth_bias = (!is_partial).then_some(SHADOW_BIAS);
        }
        Program::Particle => {
            (spec.inputs, spec.depth, spec.other_blend) = (PARTICLE_INPUTS, depth(false), Some(over))
        }
        Program::Backdrop => {
            spec.depth = Some(DepthState { write_enable: false, compare_op: CompareOp::Always })
        }
        Program::Bloom => spec.blend = is_blended,
        Program::Resolve | Program::Prefilter => {}
    }
    if let Program::Mesh { culls, is_mirrored, .. } | Program::Depth { culls, is_mirrored } = program {
        spec.rasterization.cull_mode = if culls { CullMode::Back } else { CullMode::None };
        spec.rasterization.front_face =
            if is_mirrored { FrontFace::Clockwise } else { FrontFace::CounterClockwise };
    }
    spec.build()
}
