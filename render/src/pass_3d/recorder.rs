//! Draws batches within one render pass, binding only what changes.

use std::sync::Arc;

use glam::Mat4;
use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{
    Backdrop, Draw3d, MaterialData, MaterialMap, MeshBatch, MeshId, ParticleBatch, Pass3d, SurfaceBlend,
    Topology,
};
use vulkano::buffer::Subbuffer;
use vulkano::descriptor_set::DescriptorSet;
use vulkano::render_pass::RenderPass;

use super::deformation::DeformationSets;
use super::materials::{MATERIAL_BYTES, MaterialSets};
use super::meshes::{Mesh, Meshes};
use super::overlays::OverlayRecorder;
use super::pipelines::{DEFORMATION_SET, MATERIAL_SET, PipelineKey, Pipelines, Program};
use super::switches::{Switches, ViewSwitches};
use crate::check::part;
use crate::error::Result;
use crate::gpu::commands::{Commands, changes};
use crate::user_shaders::BoundShader;

/// What the render passes of one view draw from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub pass: &'a Pass3d,
    pub meshes: &'a Meshes,
    pub materials: &'a MaterialSets,
    pub deformations: &'a DeformationSets,
    /// The pass's list of visible instances.
    pub visible: &'a Subbuffer<[u8]>,
    /// The texture of each particle batch, in order.
    pub particle_sets: &'a [Option<Arc<DescriptorSet>>],
    /// The users' shaders, by their index in the frame.
    pub shaders: &'a FxHashMap<u32, BoundShader>,
    pub panorama: Option<&'a DescriptorSet>,
}

pub(super) struct Recorder<'a, 'c> {
    commands: &'a mut Commands<'c>,
    pipelines: &'a mut Pipelines,
    render_pass: &'a Arc<RenderPass>,
    sources: Sources<'a>,
    bound_pipeline: Option<PipelineKey>,
    bound_material: Option<MaterialData>,
    bound_mesh: Option<(MeshId, bool)>,
}

impl<'a, 'c> Recorder<'a, 'c> {
    /// The render pass has been begun, and the view's set is bound.
    pub fn new(
        commands: &'a mut Commands<'c>,
        pipelines: &'a mut Pipelines,
        render_pass: &'a Arc<RenderPass>,
        sources: Sources<'a>,
    ) -> Result<Self> {
        commands.bind_vertices(1, sources.visible);
        Ok(Self {
            commands,
            pipelines,
            render_pass,
            sources,
            bound_pipeline: None,
            bound_material: None,
            bound_mesh: None,
        })
    }

    /// Draws all that the eye sees.
    pub fn view(&mut self, switches: &ViewSwitches, overlays: &OverlayRecorder<'_>) -> Result<()> {
        let Sources { pass, particle_sets, .. } = self.sources;
        let is_solid =
            |draw: &&Draw3d| matches!(draw, Draw3d::Meshes(batch) if batch.material.kind.blend.is_solid());
        let (solid, blended) = pass.draws.split_at(pass.draws.iter().take_while(is_solid).count());
        let mut particle_sets = particle_sets.iter();
        let mut draw = |recorder: &mut Self, draw: &Draw3d| match draw {
            Draw3d::Meshes(batch) => recorder.meshes(batch, switches),
            Draw3d::Particles(batch) => {
                recorder.particles(batch, particle_sets.next().and_then(Option::as_deref), switches)
            }
        };
        // It takes the place of clearing.
        self.backdrop()?;
        solid.iter().try_for_each(|it| draw(self, it))?;
        overlays.decals_and_grids(self.commands, self.pipelines)?;
        (self.bound_pipeline, self.bound_material, self.bound_mesh) = (None, None, None);
        blended.iter().try_for_each(|it| draw(self, it))?;
        overlays.lines_and_outlines(self.commands, self.pipelines)
    }

    /// Draws the depth of a map's casters. `kind` says whether it is the sun's or the eye's, and whether it is
    /// the partial one.
    pub fn casters(&mut self, world_to_map: Mat4, casters: &[MeshBatch], kind: Switches) -> Result<()> {
        self.commands.push_constants(&self.pipelines.layouts.mesh, &world_to_map.to_cols_array());
        for batch in casters {
            let mesh = self.sources.meshes.find(batch.mesh)?;
            if mesh.topology != Topology::Triangles
                || kind.has(Switches::PARTIAL) && !batch.material.casts_partial_shadow()
            {
                continue;
            }
            let switches = kind | Switches::of_caster(&batch.material);
            let as_seen =
                Program::Depth { culls: !batch.material.kind.double_sided, is_mirrored: batch.is_mirrored };
            let program = if kind.has(Switches::FROM_EYE) { as_seen } else { Program::Caster };
            if switches.has(Switches::COLOR) {
                self.bind_material(&batch.material)?;
            }
            self.bind_mesh_pipeline(program, switches, batch)?;
            self.draw(batch, mesh, false)?;
        }
        Ok(())
    }

    fn meshes(&mut self, batch: &MeshBatch, view: &ViewSwitches) -> Result<()> {
        let mesh = self.sources.meshes.find(batch.mesh)?;
        let switches = view.of_mesh(&batch.material, mesh.topology, mesh.has_tangents);
        let far_side_first = switches.has(Switches::FAR_SIDE_FIRST);
        let culls = far_side_first || !batch.material.kind.double_sided;
        let program = Program::Mesh { topology: mesh.topology, culls, is_mirrored: batch.is_mirrored };
        self.bind_material(&batch.material)?;
        self.bind_mesh_pipeline(program, switches, batch)?;
        self.draw(batch, mesh, far_side_first)
    }

    fn particles(
        &mut self,
        batch: &ParticleBatch,
        texture: Option<&DescriptorSet>,
        view: &ViewSwitches,
    ) -> Result<()> {
        let particles = part(&self.sources.pass.particles, &batch.particles)?;
        if particles.is_empty() {
            return Ok(());
        }
        let blend = if batch.additive { SurfaceBlend::Additive } else { SurfaceBlend::SeeThrough };
        let switches =
            view.target | Switches::blend(blend) | Switches::map(MaterialMap::Color).when(texture.is_some());
        self.bind_pipeline((Program::Particle, switches))?;
        self.bind_texture(texture)?;
        let buffer = self.commands.stream(particles)?;
        self.bound_mesh = None;
        self.commands.bind_vertices(0, &buffer);
        self.commands.draw_quads(0..particles.len() as u32);
        Ok(())
    }

    fn backdrop(&mut self) -> Result<()> {
        let switches = match self.sources.pass.backdrop {
            Backdrop::Color(_) => return Ok(()),
            Backdrop::Sky { .. } => Switches::NONE,
            Backdrop::Environment { blur } => Switches::ENVIRONMENT | Switches::BLURRED.when(blur > 0.0),
        };
        self.bind_pipeline((Program::Backdrop, switches))?;
        self.bind_texture(self.sources.panorama)?;
        self.commands.draw_quads(0..1);
        Ok(())
    }

    fn bind_pipeline(&mut self, key: PipelineKey) -> Result<()> {
        if changes(&mut self.bound_pipeline, key) {
            self.commands.bind_pipeline(self.pipelines.find(key, self.render_pass)?);
        }
        Ok(())
    }

    /// Binds the pipeline for a batch, which is another if its shader has a part in this draw.
    /// It also binds the sets that come after the material's, which binding that one may disturb.
    fn bind_mesh_pipeline(&mut self, program: Program, switches: Switches, batch: &MeshBatch) -> Result<()> {
        if let Some(deformation) = batch.deformation {
            let set = &self.sources.deformations[&deformation.weights];
            self.commands.bind_set(&self.pipelines.layouts.mesh, DEFORMATION_SET, set);
        }
        let switches = switches | Switches::DEFORM.when(batch.deformation.is_some());
        let shader = batch.shader.and_then(|index| self.sources.shaders.get(&index));
        match shader.map(|shader| (shader, switches.with_user(&shader.code))) {
            Some((shader, switches)) if switches.has(Switches::USER) => {
                self.bound_pipeline = None;
                self.pipelines.bind_user(self.commands, (program, switches), shader, self.render_pass)
            }
            _ => self.bind_pipeline((program, switches)),
        }
    }

    fn bind_material(&mut self, material: &MaterialData) -> Result<()> {
        let Some(buffers) =
            self.sources.pass.buffers.filter(|_| changes(&mut self.bound_material, *material))
        else {
            return Ok(());
        };
        let set = self.sources.materials.get(buffers.materials, &material.textures);
        let offset = material.slot * MATERIAL_BYTES as u32;
        self.commands.bind_set_at(&self.pipelines.layouts.mesh, MATERIAL_SET, set, &[offset]);
        Ok(())
    }

    fn bind_texture(&mut self, set: Option<&DescriptorSet>) -> Result<()> {
        let Some(set) = set else { return Ok(()) };
        self.bound_material = None;
        self.commands.bind_set(&self.pipelines.layouts.textured, MATERIAL_SET, set);
        Ok(())
    }

    fn draw(&mut self, batch: &MeshBatch, mesh: &Mesh, far_side_first: bool) -> Result<()> {
        let indices = mesh.indices(far_side_first);
        if changes(&mut self.bound_mesh, (batch.mesh, far_side_first)) {
            self.commands.bind_vertices(0, &mesh.buffer);
            self.commands.bind_indices(indices);
        }
        self.commands.draw_indexed(0..(indices.size() / 4) as u32, batch.instances.clone());
        Ok(())
    }
}
