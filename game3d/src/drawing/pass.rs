//! Describes one view for the renderer: culls the bins, batches the solid meshes and sorts the rest.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::cameras::{Underlay, UnderlayFrame, UnderlayView, Worn};
use viewfinder_core::internal::frame::{
    Draw3d, MaterialData, MeshBatch, MeshInstance, ParticleBatch, ParticleInstance, Pass3d, Sampler,
    SamplerFilter, ShadowData, SurfaceBlend,
};
use viewfinder_core::{Context, Mask, NodeId};

use super::density::density;
use super::emitter::{Emitter3d, Emitters};
use super::eye::Sight;
use super::frustum::Frustum;
use super::lighting::light;
use super::mesh_bins::{Bin, BinId, Footprint, Look, MeshBins};
use super::views;
use crate::space::transform_tree::TransformTree;
use crate::space::world_transform::WorldTransform;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Bin(BinId),
    /// With the tick in which its particles last moved.
    Emitter(NodeId, u64),
}

/// A mesh or an emitter that is drawn in order of depth.
struct Layer {
    depth: f32,
    source: Source,
    is_additive: bool,
    instance: Option<MeshInstance>,
}

#[derive(Default)]
pub(super) struct SpaceUnderlay {
    layers: RefCell<Vec<Layer>>,
    /// How many instances the last pass had, so that the next one's list is allocated once.
    instances: Cell<usize>,
}

/// A view at one moment between two ticks.
struct Moment<'a> {
    places: &'a TransformTree,
    mesh_bins: &'a MeshBins,
    sight: Sight,
    camera_mask: Mask,
    /// The tick that moving things are drawn within; `None` when they stand still.
    tick: Option<u64>,
    fraction: f32,
    is_gliding: Cell<bool>,
}

impl<'a> Moment<'a> {
    fn new(cx: &'a Context, view: &UnderlayView) -> Option<Self> {
        let eye = views::on_canvas(cx, view.canvas)?;
        let mut moment = Self {
            places: cx.resource()?,
            mesh_bins: cx.resource()?,
            sight: eye.sight,
            camera_mask: view.mask,
            tick: Some(cx.ticks()).filter(|&tick| tick > 0 && !cx.is_stage_paused(cx.stage())),
            fraction: view.tick_fraction,
            is_gliding: Cell::new(false),
        };
        moment.sight = Sight::new(eye.sight.eye, &moment.world_transform(eye.node), view.extent);
        Some(moment)
    }

    fn world_transform(&self, node: NodeId) -> WorldTransform {
        let Some(place) = self.places.find(node) else { return WorldTransform::IDENTITY };
        if self.tick != Some(place.glide_tick) {
            return place.world;
        }
        self.is_gliding.set(true);
        self.places.drawn(place, place.glide_tick, self.fraction)
    }

    fn to_clip(&self, view: &UnderlayView) -> Mat4 {
        view.cropped(self.sight.projection()) * self.sight.view()
    }

    fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.sight.position).dot(self.sight.forward())
    }

    fn sees(&self, mask: Mask) -> bool {
        mask.intersects(self.sight.eye.mask) && mask.intersects(self.camera_mask)
    }

    /// Visits the members of a bin that reach into a frustum, with their balls and instances as they are drawn.
    #[inline]
    fn cull(&self, bin: &Bin, frustum: &Frustum, mut visit: impl FnMut(usize, Vec4, &MeshInstance)) {
        let members = bin.balls.iter().zip(&bin.instances).enumerate();
        if self.tick != Some(bin.glide_tick) && bin.common_mask.is_some_and(|mask| self.sees(mask)) {
            let seen = members.filter(|(_, (ball, _))| frustum.sees(**ball));
            return seen.for_each(|(index, (&ball, instance))| visit(index, ball, instance));
        }
        for (index, (&ball, instance)) in members {
            let member = &bin.members[index];
            if !self.sees(member.mask) {
                continue;
            }
            let interpolates = self.tick == Some(member.glide_tick);
            self.is_gliding.set(self.is_gliding.get() || interpolates);
            if interpolates && self.fraction < 1.0 {
                let world = member.placed(&self.world_transform(member.node).affine);
                let ball = bin.look.geometry.bounds.ball(&world);
                if ball.is_finite() && frustum.sees(ball) {
                    visit(index, ball, &MeshInstance::new(world, instance.color));
                }
            } else if frustum.sees(ball) {
                visit(index, ball, instance);
            }
        }
    }

    /// One batch of a bin's members in a frustum, if there are any.
    fn gather(
        &self,
        bin: &Bin,
        frustum: &Frustum,
        instances: &mut Vec<MeshInstance>,
        frame: &mut UnderlayFrame<'_>,
    ) -> Option<MeshBatch> {
        let first = instances.len() as u32;
        self.cull(bin, frustum, |_, _, instance| instances.push(*instance));
        Some(first..instances.len() as u32)
            .filter(|range| !range.is_empty())
            .map(|range| batch(&bin.look, range, frame))
    }
}

fn batch(look: &Look, instances: Range<u32>, frame: &mut UnderlayFrame<'_>) -> MeshBatch {
    frame.mesh(&look.geometry.write);
    let worn = look.worn.and_then(|canvas| frame.canvas(canvas, Mask::ALL));
    let surface = MaterialData {
        texture: worn.or_else(|| look.texture.as_ref().map(|image| frame.image(image))),
        normal_map: look.normal_map.as_ref().map(|image| frame.image(image)),
        // A canvas that is gone leaves a dark screen.
        color: if look.worn.is_some() && worn.is_none() { Vec4::W } else { Vec4::ONE },
        ..look.surface
    };
    MeshBatch { mesh: look.geometry.write.id, surface, instances, receives_shadows: look.receives_shadows }
}

impl SpaceUnderlay {
    fn draw_layers(
        &self,
        cx: &Context,
        moment: &Moment<'_>,
        frustum: &Frustum,
        pass: &mut Pass3d,
        frame: &mut UnderlayFrame<'_>,
    ) {
        let mut layers = self.layers.borrow_mut();
        layers.clear();
        for (id, bin) in moment.mesh_bins.bins_of(cx.stage()).filter(|(_, bin)| !bin.look.is_solid()) {
            let (source, is_additive) = (Source::Bin(id), bin.look.surface.blend == SurfaceBlend::Additive);
            moment.cull(bin, frustum, |_, ball, &instance| {
                layers.push(Layer {
                    depth: moment.depth_of(ball.xyz()),
                    source,
                    is_additive,
                    instance: Some(instance),
                });
            });
        }
        for (&node, activity) in cx.resource::<Emitters>().into_iter().flat_map(|all| &all.0) {
            let is_seen =
                |it: &Footprint| it.stage == cx.stage() && moment.sees(it.mask) && frustum.sees(it.ball);
            let Some(footprint) = activity.footprint.filter(is_seen) else { continue };
            let is_additive = cx.get::<Emitter3d>(node).is_ok_and(|emitter| emitter.system.is_additive());
            let (depth, source) =
                (moment.depth_of(footprint.ball.xyz()), Source::Emitter(node, activity.tick));
            layers.push(Layer { depth, source, is_additive, instance: None });
        }
        layers.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        // Sums do not depend on their order, so a run of additive meshes can be gathered by bin.
        for run in layers.chunk_by_mut(|a, b| a.is_additive && b.is_additive) {
            run.sort_by_key(|layer| layer.source);
        }
        for run in layers.chunk_by(|a, b| a.source == b.source) {
            match run[0].source {
                Source::Bin(bin) => {
                    let (first, look) = (pass.instances.len() as u32, &moment.mesh_bins.bins[bin].look);
                    pass.instances.extend(run.iter().filter_map(|layer| layer.instance));
                    pass.draws.push(Draw3d::Meshes(batch(look, first..pass.instances.len() as u32, frame)));
                }
                Source::Emitter(node, tick) => draw_particles(cx, moment, (node, tick), pass, frame),
            }
        }
    }
}

fn draw_particles(
    cx: &Context,
    moment: &Moment<'_>,
    (node, tick): (NodeId, u64),
    pass: &mut Pass3d,
    frame: &mut UnderlayFrame<'_>,
) {
    let Ok(emitter) = cx.get::<Emitter3d>(node) else { return };
    let (first, additive, interpolates) =
        (pass.particles.len(), emitter.system.is_additive(), moment.tick == Some(tick));
    moment.is_gliding.set(moment.is_gliding.get() || interpolates);
    let ago = if interpolates { (1.0 - moment.fraction) * cx.dt() } else { 0.0 };
    pass.particles.extend(emitter.instances(moment.world_transform(node).affine, ago));
    if !additive {
        let depth = |particle: &ParticleInstance| moment.depth_of(particle.position.into());
        pass.particles[first..].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    }
    pass.draws.push(Draw3d::Particles(ParticleBatch {
        particles: first as u32..pass.particles.len() as u32,
        texture: emitter.system.image().map(|image| frame.image(image)),
        sampler: Sampler { filter: SamplerFilter::Mipmapped, ..Sampler::default() },
        additive,
    }));
}

impl Underlay for SpaceUnderlay {
    fn worn(&self, cx: &Context, view: &UnderlayView, worn: &mut Vec<Worn>) {
        let Some(moment) = Moment::new(cx, view) else { return };
        let to_clip = moment.to_clip(view);
        for (_, bin) in moment.mesh_bins.bins_of(cx.stage()) {
            let Some(canvas) = bin.look.worn else { continue };
            let Ok(size) = cx.canvas(canvas).map(|canvas| canvas.rect().size()) else { continue };
            moment.cull(bin, &Frustum::new(to_clip), |index, _, _| {
                let world =
                    bin.members[index].placed(&moment.world_transform(bin.members[index].node).affine);
                let wanted = density(&bin.look, &world, &moment.sight, &to_clip, view.pixels.as_vec2(), size);
                // A hair less, so that rounding does not double the texture of a mesh that is seen at just 1:1.
                worn.extend(wanted.map(|density| Worn { canvas, density: density * 0.999, mask: Mask::ALL }));
            });
        }
    }

    fn draw(&self, cx: &Context, view: &UnderlayView, frame: &mut UnderlayFrame<'_>) -> Option<Pass3d> {
        let moment = Moment::new(cx, view).filter(|moment| moment.to_clip(view).is_finite())?;
        let (sight, frustum) = (&moment.sight, Frustum::new(moment.to_clip(view)));
        let mut pass = Pass3d::new(frame.target(), sight.view(), view.cropped(sight.projection()));
        pass.multisampled = sight.eye.multisampled;
        pass.instances.reserve(self.instances.get());

        let bins = moment.mesh_bins.bins_of(cx.stage()).map(|(_, bin)| bin);
        for bin in bins.clone().filter(|bin| bin.look.is_solid()) {
            pass.draws.extend(moment.gather(bin, &frustum, &mut pass.instances, frame).map(Draw3d::Meshes));
        }
        self.draw_layers(cx, &moment, &frustum, &mut pass, frame);
        if let Some((world_to_map, resolution)) =
            light(cx, sight, |node| moment.world_transform(node), &mut pass)
        {
            let (reach, casting) =
                (Frustum::open_ended(world_to_map), bins.filter(|bin| bin.look.casts_shadows));
            let casters =
                casting.filter_map(|bin| moment.gather(bin, &reach, &mut pass.instances, frame)).collect();
            pass.shadows = Some(ShadowData { world_to_map, resolution, casters });
        }
        if moment.is_gliding.get() {
            frame.interpolates();
        }
        self.instances.set(pass.instances.len());
        Some(pass)
    }
}
