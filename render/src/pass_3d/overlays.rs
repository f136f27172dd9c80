//! Draws a view's decals, grids, lines and outlines, as quads within its render pass.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec4};
use viewfinder_core::internal::frame::{MeshInstance, Overlays, Pass3d, PixelRect};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::image::SampleCount;
use vulkano::render_pass::RenderPass;

use super::pipelines::{OverlayConstants, PipelineKey, Pipelines, Program, VIEW_SET};
use super::switches::Switches;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::textures::Textures;

pub(super) const DEPTH_SET: u32 = 1;
const TEXTURE_SET: u32 = 2;

/// The depth at which an outline's meshes are drawn, which tells them from the others'.
pub(super) fn outline_depth(index: usize) -> f32 {
    index as f32 / (Overlays::MAX_OUTLINES + 1) as f32
}

/// The picture of each batch of decals. It must be called outside a render pass.
pub(super) fn decal_textures(
    gpu: &Gpu,
    commands: &mut Commands,
    textures: &mut Textures,
    pass: &Pass3d,
) -> Result<Vec<Option<Arc<DescriptorSet>>>> {
    let mut ready = |(id, sampler)| textures.ready(gpu, commands, id, sampler);
    pass.overlays.decals.iter().map(|batch| batch.texture.map(&mut ready).transpose()).collect()
}

/// Draws within a view's render pass, and leaves the view's set bound for meshes.
pub(super) struct OverlayRecorder<'a> {
    pub overlays: &'a Overlays,
    pub render_pass: &'a Arc<RenderPass>,
    pub view_set: &'a DescriptorSet,
    pub depth_sets: &'a [Arc<DescriptorSet>],
    pub decal_textures: &'a [Option<Arc<DescriptorSet>>],
    pub area: PixelRect,
    /// Those that all draws on the target have.
    pub switches: Switches,
}

impl OverlayRecorder<'_> {
    /// What lies on the solid meshes, beneath those that are see-through.
    pub fn decals_and_grids(&self, commands: &mut Commands, pipelines: &mut Pipelines) -> Result<()> {
        let Overlays { decals, grids, .. } = self.overlays;
        for (batch, texture) in decals.iter().zip(self.decal_textures) {
            let is_multisampled = self.render_pass.attachments()[0].samples != SampleCount::Sample1;
            let key = (
                Program::Decal,
                Switches::COLOR.when(texture.is_some()) | Switches::MULTISAMPLED.when(is_multisampled),
            );
            self.bind(commands, pipelines, key, self.constants(Affine3A::IDENTITY, Vec4::ONE, 0.0))?;
            commands.bind_set(&pipelines.layouts.overlay, DEPTH_SET, &self.depth_sets[batch.ground]);
            texture.iter().for_each(|set| commands.bind_set(&pipelines.layouts.overlay, TEXTURE_SET, set));
            draw_instances(commands, &batch.decals)?;
        }
        for grid in grids {
            let [color, x_axis, z_axis] = grid.colors;
            let constants = self.constants(grid.from_world, color, grid.width);
            let constants = OverlayConstants {
                axis_colors: [x_axis.into(), z_axis.into()],
                value: grid.reach,
                ..constants
            };
            self.bind(commands, pipelines, (Program::Grid, Switches::NONE), constants)?;
            commands.draw_quads(0..1);
        }
        if decals.is_empty() && grids.is_empty() {
            return Ok(());
        }
        commands.bind_set(&pipelines.layouts.mesh, VIEW_SET, self.view_set);
        Ok(())
    }

    /// What is drawn last.
    pub fn lines_and_outlines(&self, commands: &mut Commands, pipelines: &mut Pipelines) -> Result<()> {
        let Overlays { grounds, lines, outlines, .. } = self.overlays;
        for (index, outline) in outlines.iter().enumerate().rev() {
            let constants = self.constants(Affine3A::IDENTITY, outline.color, outline.width);
            self.bind(
                commands,
                pipelines,
                (Program::Outline, Switches::NONE),
                OverlayConstants { value: outline_depth(index), ..constants },
            )?;
            commands.bind_set(&pipelines.layouts.overlay, DEPTH_SET, &self.depth_sets[grounds.len()]);
            draw_instances(commands, &outline.areas)?;
        }
        for batch in lines {
            let key = (Program::Lines { is_on_top: batch.is_on_top }, Switches::NONE);
            self.bind(commands, pipelines, key, self.constants(batch.to_world, batch.color, batch.width))?;
            draw_instances(commands, &batch.segments)?;
        }
        Ok(())
    }

    fn constants(&self, matrix: Affine3A, color: Vec4, width: f32) -> OverlayConstants {
        let MeshInstance { rows, color } = MeshInstance::new(matrix, color.into());
        let pixels = [self.area.width as f32, self.area.height as f32];
        OverlayConstants { rows, color, pixels, width, ..Zeroable::zeroed() }
    }

    fn bind(
        &self,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
        (program, switches): PipelineKey,
        constants: OverlayConstants,
    ) -> Result<()> {
        let key = (program, switches | self.switches | Switches::SEE_THROUGH);
        commands.bind_pipeline(pipelines.find(key, self.render_pass)?);
        commands.bind_set(&pipelines.layouts.overlay, VIEW_SET, self.view_set);
        commands.push_constants(&pipelines.layouts.overlay, &constants);
        Ok(())
    }
}

fn draw_instances<T: Pod>(commands: &mut Commands, instances: &[T]) -> Result<()> {
    if instances.is_empty() {
        return Ok(());
    }
    let buffer = commands.stream(instances)?;
    commands.bind_vertices(0, &buffer);
    commands.draw_quads(0..instances.len() as u32);
    Ok(())
}
