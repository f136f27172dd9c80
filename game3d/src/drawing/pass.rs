//! Describes one view for the renderer: culls the bins, batches the solid meshes and sorts the rest.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::cameras::{Underlay, UnderlayFrame, UnderlayView, Worn};
use viewfinder_core::internal::frame::{
    Draw3d, MaterialData, MeshBatch, MeshInstance, ParticleBatch, ParticleInstance, Pass3d, Sampler,
    SamplerFilter, ShadowData, SurfaceBlend, TextureAlpha,
};
use viewfinder_core::{Context, Mask, NodeId, Rect, StageId};

use super::density::density;
use super::emitter::{Emitter3d, Emitters};
use super::eye::Viewpoint;
use super::frustum::Frustum;
use super::lighting::light;
use super::mesh_bins::{Bin, BinId, BinKey, DrawnBounds, MeshBins};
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
struct BlendedDraw {
    depth: f32,
    source: Source,
    is_additive: bool,
    instance: Option<MeshInstance>,
}

#[derive(Default)]
pub(super) struct SpaceUnderlay {
    blended: RefCell<Vec<BlendedDraw>>,
    /// How many instances the last pass had, so that the next one's list is allocated once.
    instances: Cell<usize>,
}

/// A view at one moment between two ticks.
struct FrameView<'a> {
    places: &'a TransformTree,
    mesh_bins: &'a MeshBins,
    viewpoint: Viewpoint,
    camera_mask: Mask,
    /// The tick that moving things are drawn within; `None` when they stand still.
    tick: Option<u64>,
    fraction: f32,
    is_interpolated: Cell<bool>,
}

impl<'a> FrameView<'a> {
    fn new(cx: &'a Context, view: &UnderlayView) -> Option<Self> {
        let eye = views::on_canvas(cx, view.canvas)?;
        let mut shown = Self {
            places: cx.resource()?,
            mesh_bins: cx.resource()?,
            viewpoint: eye.viewpoint,
            camera_mask: view.mask,
            tick: Some(cx.ticks()).filter(|&tick| tick > 0 && !cx.is_stage_paused(cx.stage())),
            fraction: view.tick_fraction,
            is_interpolated: Cell::new(false),
        };
        shown.viewpoint = Viewpoint::new(eye.viewpoint.eye, &shown.world_transform(eye.node), view.extent);
        Some(shown)
    }

    fn world_transform(&self, node: NodeId) -> WorldTransform {
        let Some(place) = self.places.find(node) else { return WorldTransform::IDENTITY };
        if self.tick != Some(place.interpolated_tick) {
            return place.world;
        }
        self.is_interpolated.set(true);
        self.places.drawn(place, place.interpolated_tick, self.fraction)
    }

    fn to_clip(&self, view: &UnderlayView) -> Mat4 {
        view.cropped(self.viewpoint.projection()) * self.viewpoint.view()
    }

    fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.viewpoint.position).dot(self.viewpoint.forward())
    }

    fn sees(&self, mask: Mask) -> bool {
        mask.intersects(self.viewpoint.eye.mask) && mask.intersects(self.camera_mask)
    }

    /// Visits the members of a bin that reach into a frustum, with their spheres and instances as they are drawn.
    #[inline]
    fn cull(&self, bin: &Bin, frustum: &Frustum, mut visit: impl FnMut(usize, Vec4, &MeshInstance)) {
        let members = bin.spheres.iter().zip(&bin.instances).enumerate();
        if self.tick != Some(bin.interpolated_tick) && bin.common_mask.is_some_and(|mask| self.sees(mask)) {
            let seen = members.filter(|(_, (sphere, _))| frustum.sees(**sphere));
            return seen.for_each(|(index, (&sphere, instance))| visit(index, sphere, instance));
        }
        for (index, (&sphere, instance)) in members {
            let member = &bin.members[index];
            if !self.sees(member.mask) {
                continue;
            }
            let interpolates = self.tick == Some(member.interpolated_tick);
            self.is_interpolated.set(self.is_interpolated.get() || interpolates);
            if interpolates && self.fraction < 1.0 {
                let world = member.placed(&self.world_transform(member.node).affine);
                let sphere = bin.key.geometry.bounds.sphere(&world);
                if sphere.is_finite() && frustum.sees(sphere) {
                    visit(index, sphere, &MeshInstance::new(world, instance.color));
                }
            } else if frustum.sees(sphere) {
                visit(index, sphere, instance);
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
            .map(|range| batch(&bin.key, range, frame))
    }

    /// Gathers what casts into a shadow map.
    fn shadows(
        &self,
        stage: StageId,
        (world_to_map, resolution): (Mat4, u32),
        instances: &mut Vec<MeshInstance>,
        frame: &mut UnderlayFrame<'_>,
    ) -> ShadowData {
        let (reach, per_metre) = (Frustum::open_ended(world_to_map), world_to_map.row(0).xyz().length());
        let mut shadows = ShadowData { world_to_map, resolution, casters: Vec::new(), partial_bounds: None };
        for (_, bin) in self.mesh_bins.bins_of(stage).filter(|(_, bin)| bin.key.casts_shadows) {
            let Some(batch) = self.gather(bin, &reach, instances, frame) else { continue };
            if batch.surface.casts_partial_shadow() {
                self.cull(bin, &reach, |_, sphere, _| {
                    let center = world_to_map.transform_point3(sphere.xyz()).truncate();
                    let own = Rect::from_center(center, Vec2::splat(2.0 * sphere.w * per_metre));
                    shadows.partial_bounds = Some(shadows.partial_bounds.map_or(own, |all| all.union(own)));
                });
            }
            shadows.casters.push(batch);
        }
        shadows
    }
}

fn batch(key: &BinKey, instances: Range<u32>, frame: &mut UnderlayFrame<'_>) -> MeshBatch {
    frame.mesh(&key.geometry.write);
    let worn = key.worn.and_then(|canvas| frame.canvas(canvas, Mask::ALL));
    let surface = MaterialData {
        texture: worn.or_else(|| key.texture.as_ref().map(|image| frame.image(image, key.texture_alpha))),
        normal_map: key.normal_map.as_ref().map(|image| frame.image(image, TextureAlpha::Ignored)),
        blend: match (key.surface.blend, key.texture_alpha) {
            (SurfaceBlend::Mask(cutoff), TextureAlpha::Times(factor)) => {
                SurfaceBlend::Mask(cutoff * f32::from(factor))
            }
            (blend, _) => blend,
        },
        // A canvas that is gone leaves a dark screen.
        color: if key.worn.is_some() && worn.is_none() { Vec4::W } else { Vec4::ONE },
        ..key.surface
    };
    MeshBatch { mesh: key.geometry.write.id, surface, instances, receives_shadows: key.receives_shadows }
}

impl SpaceUnderlay {
    fn draw_blended(
        &self,
        cx: &Context,
        shown: &FrameView<'_>,
        frustum: &Frustum,
        pass: &mut Pass3d,
        frame: &mut UnderlayFrame<'_>,
    ) {
        let mut blended = self.blended.borrow_mut();
        blended.clear();
        for (id, bin) in shown.mesh_bins.bins_of(cx.stage()).filter(|(_, bin)| !bin.key.is_solid()) {
            let (source, is_additive) = (Source::Bin(id), bin.key.surface.blend == SurfaceBlend::Additive);
            shown.cull(bin, frustum, |_, sphere, &instance| {
                blended.push(BlendedDraw {
                    depth: shown.depth_of(sphere.xyz()),
                    source,
                    is_additive,
                    instance: Some(instance),
                });
            });
        }
        for (&node, active) in cx.resource::<Emitters>().into_iter().flat_map(|all| &all.0) {
            let is_seen =
                |it: &DrawnBounds| it.stage == cx.stage() && shown.sees(it.mask) && frustum.sees(it.sphere);
            let Some(drawn_bounds) = active.drawn_bounds.filter(is_seen) else { continue };
            let is_additive = cx.get::<Emitter3d>(node).is_ok_and(|emitter| emitter.system.is_additive());
            let (depth, source) =
                (shown.depth_of(drawn_bounds.sphere.xyz()), Source::Emitter(node, active.tick));
            blended.push(BlendedDraw { depth, source, is_additive, instance: None });
        }
        blended.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        // Sums do not depend on their order, so a run of additive meshes can be gathered by bin.
        for run in blended.chunk_by_mut(|a, b| a.is_additive && b.is_additive) {
            run.sort_by_key(|draw| draw.source);
        }
        for run in blended.chunk_by(|a, b| a.source == b.source) {
            match run[0].source {
                Source::Bin(bin) => {
                    let (first, key) = (pass.instances.len() as u32, &shown.mesh_bins.bins[bin].key);
                    pass.instances.extend(run.iter().filter_map(|draw| draw.instance));
                    pass.draws.push(Draw3d::Meshes(batch(key, first..pass.instances.len() as u32, frame)));
                }
                Source::Emitter(node, tick) => draw_particles(cx, shown, (node, tick), pass, frame),
            }
        }
    }
}

fn draw_particles(
    cx: &Context,
    shown: &FrameView<'_>,
    (node, tick): (NodeId, u64),
    pass: &mut Pass3d,
    frame: &mut UnderlayFrame<'_>,
) {
    let Ok(emitter) = cx.get::<Emitter3d>(node) else { return };
    let (first, additive, interpolates) =
        (pass.particles.len(), emitter.system.is_additive(), shown.tick == Some(tick));
    shown.is_interpolated.set(shown.is_interpolated.get() || interpolates);
    let ago = if interpolates { (1.0 - shown.fraction) * cx.dt() } else { 0.0 };
    pass.particles.extend(emitter.instances(shown.world_transform(node).affine, ago));
    if !additive {
        let depth = |particle: &ParticleInstance| shown.depth_of(particle.position.into());
        pass.particles[first..].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    }
    pass.draws.push(Draw3d::Particles(ParticleBatch {
        particles: first as u32..pass.particles.len() as u32,
        texture: emitter.system.image().map(|image| frame.image(image, TextureAlpha::KEPT)),
        sampler: Sampler { filter: SamplerFilter::Mipmapped, ..Sampler::default() },
        additive,
    }));
}

impl Underlay for SpaceUnderlay {
    fn worn(&self, cx: &Context, view: &UnderlayView, worn: &mut Vec<Worn>) {
        let Some(shown) = FrameView::new(cx, view) else { return };
        let to_clip = shown.to_clip(view);
        for (_, bin) in shown.mesh_bins.bins_of(cx.stage()) {
            let Some(canvas) = bin.key.worn else { continue };
            let Ok(size) = cx.canvas(canvas).map(|canvas| canvas.rect().size()) else { continue };
            shown.cull(bin, &Frustum::new(to_clip), |index, _, _| {
                let world = bin.members[index].placed(&shown.world_transform(bin.members[index].node).affine);
                let wanted =
                    density(&bin.key, &world, &shown.viewpoint, &to_clip, view.pixels.as_vec2(), size);
                // A hair less, so that rounding does not double the texture of a mesh that is seen at just 1:1.
                worn.extend(wanted.map(|density| Worn { canvas, density: density * 0.999, mask: Mask::ALL }));
            });
        }
    }

    fn draw(&self, cx: &Context, view: &UnderlayView, frame: &mut UnderlayFrame<'_>) -> Option<Pass3d> {
        let shown = FrameView::new(cx, view).filter(|shown| shown.to_clip(view).is_finite())?;
        let (viewpoint, frustum) = (&shown.viewpoint, Frustum::new(shown.to_clip(view)));
        let mut pass = Pass3d::new(frame.target(), viewpoint.view(), view.cropped(viewpoint.projection()));
        pass.multisampled = viewpoint.eye.multisampled;
        pass.instances.reserve(self.instances.get());

        let bins = shown.mesh_bins.bins_of(cx.stage()).map(|(_, bin)| bin);
        for bin in bins.filter(|bin| bin.key.is_solid()) {
            pass.draws.extend(shown.gather(bin, &frustum, &mut pass.instances, frame).map(Draw3d::Meshes));
        }
        self.draw_blended(cx, &shown, &frustum, &mut pass, frame);
        let shadow_map = light(cx, viewpoint, |node| shown.world_transform(node), &mut pass);
        pass.shadows = shadow_map.map(|map| shown.shadows(cx.stage(), map, &mut pass.instances, frame));
        if shown.is_interpolated.get() {
            frame.interpolates();
        }
        self.instances.set(pass.instances.len());
        Some(pass)
    }
}
