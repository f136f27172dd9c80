//! The pipelines of 2D passes, and their push constants.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use viewfinder_core::internal::frame::{ShaderCode, SheetLayout, SpriteBatchDraw};
use vulkano::format::Format;
use vulkano::pipeline::graphics::input_assembly::PrimitiveTopology;
use vulkano::pipeline::{GraphicsPipeline, PipelineLayout};
use vulkano::render_pass::RenderPass;

use super::area::Area;
use super::draw_call::{CallKind, DrawCall};
use super::features::Features;
use super::quads::QuadInstance;
use super::sprites::Sprite;
use crate::error::Result;
use crate::gpu::pipeline::{Input, PipelineSpec};
use crate::gpu::shaders;

/// The fields of `viewfinder_core::internal::frame::Vertex`.
const VERTEX_FIELDS: &[Format] = &[Format::R32G32_SFLOAT, Format::R32G32_SFLOAT, Format::R8G8B8A8_UNORM];
/// A batch's positions, and the fields of its `SpriteLook`s.
const BATCH_FIELDS: [&[Format]; 2] =
    [&[Format::R32G32_SFLOAT], &[Format::R32G32B32_SFLOAT, Format::R8G8B8A8_UNORM, Format::R32_UINT]];

/// `Constants` of `flat.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Constants {
    pub to_clip_space: [f32; 2],
    pub texture_mode: f32,
    pub clip: u32,
    // The rest is for a sprite batch.
    pub scissor: [f32; 4],
    pub transform: [f32; 6],
    pub color: [u8; 4],
    pub is_pixelated: u32,
    pub sheet: SheetLayout,
}

impl Constants {
    pub fn for_batch(self, draw: &SpriteBatchDraw, Area { left, top, right, bottom }: Area) -> Self {
        let &SpriteBatchDraw { transform, color, is_pixelated, sheet, .. } = draw;
        let scissor = [left, top, right, bottom].map(|side| side as f32);
        Self { scissor, transform, color, is_pixelated: is_pixelated.into(), sheet, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Quads { variant: usize, blend: bool, points: bool },
    Sprites { variant: usize, points: bool },
    Batch { variant: usize, points: bool },
    Triangles { variant: usize },
}

impl PipelineKey {
    #[inline]
    pub fn of(call: &DrawCall) -> Self {
        let has = |feature| call.features.has(feature);
        let points = has(Features::POINT);
        match call.kind {
            CallKind::Triangles { .. } => {
                Self::Triangles { variant: shaders::variant([call.texture.is_some(), has(Features::CLIP)]) }
            }
            CallKind::Sprites { coverage, turned } => {
                Self::Sprites { variant: shaders::variant([coverage, points, turned]), points }
            }
            CallKind::Batch { .. } => {
                Self::Batch { variant: shaders::variant([has(Features::CLIP), points]), points }
            }
            _ => Self::Quads { variant: call.features.variant(), blend: has(Features::BLEND), points },
        }
    }

    pub fn build(
        self,
        layout: &Arc<PipelineLayout>,
        pass: &Arc<RenderPass>,
    ) -> Result<Arc<GraphicsPipeline>> {
        let (shader, buffers, points, blend): (_, &[&'static [Format]], _, _) = match self {
            Self::Quads { variant, blend, points } => {
                (&shaders::QUAD[variant], &[QuadInstance::FIELDS], points, blend)
            }
            Self::Sprites { variant, points } => (&shaders::SPRITE[variant], &[Sprite::FIELDS], points, true),
            Self::Batch { variant, points } => (&shaders::BATCH[variant], &BATCH_FIELDS, points, true),
            Self::Triangles { variant } => {
                let inputs = &[Input { per_instance: false, fields: VERTEX_FIELDS }];
                let spec = PipelineSpec::new(&shaders::TRIANGLE[variant], layout, pass);
                return PipelineSpec {
                    inputs,
                    topology: PrimitiveTopology::TriangleList,
                    blend: true,
                    ..spec
                }
                .build();
            }
        };
        let inputs: Vec<_> = buffers.iter().map(|&fields| Input { per_instance: !points, fields }).collect();
        let topology = if points { PrimitiveTopology::PointList } else { PrimitiveTopology::TriangleStrip };
        PipelineSpec { inputs: &inputs, topology, blend, ..PipelineSpec::new(shader, layout, pass) }.build()
    }
}

/// The pipeline of quads that a user's shader colours.
pub(super) fn shaded_quads(
    code: &ShaderCode,
    is_clipped: bool,
    layout: &Arc<PipelineLayout>,
    pass: &Arc<RenderPass>,
) -> Result<Arc<GraphicsPipeline>> {
    let switches = ["USER", "SMOOTH", "ROUND", "TEXTURE", "CLIP"];
    let shader = Some(shaders::compile("quad.wgsl", &switches[..4 + usize::from(is_clipped)], Some(code))?);
    let inputs = &[Input { per_instance: true, fields: QuadInstance::FIELDS }];
    PipelineSpec { inputs, blend: true, ..PipelineSpec::new(&shader, layout, pass) }.build()
}
