//! Describes one view for the renderer: culls the bins, batches the solid meshes and sorts the rest.

use std::cell::{Cell, RefCell};

use glam::Vec4Swizzles;
use viewfinder_core::internal::cameras::{Underlay, UnderlayFrame, UnderlayView, Worn};
use viewfinder_core::internal::frame::{
    Backdrop, Draw3d, ParticleBatch, ParticleInstance, Pass3d, Sampler, SamplerFilter, SurfaceBlend,
    TextureAlpha, VisibleInstance,
};
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Quality, Rect};

use super::cull::{FrameView, Variant, batch};
use super::density::density;
use super::emitter::{Emitter3d, Emitters};
use super::eye::Eye;
use super::frustum::Frustum;
use super::instances::finish_moves;
use super::lighting::light;
use super::mesh_bins::{BinId, DrawnBounds, MeshBins};
use super::overlays::gather::gather_overlays;
use super::shadows::gather_casters;
use super::worn_damage::pixels_showing;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Bin(BinId, Variant),
    /// With the tick in which its particles last moved.
    Emitter(NodeId, u64),
}

/// A mesh or an emitter that is drawn in order of depth.
struct BlendedDraw {
    depth: f32,
    source: Source,
    is_additive: bool,
    instance: Option<VisibleInstance>,
}

#[derive(Default)]
pub(super) struct SpaceUnderlay {
    blended: RefCell<Vec<BlendedDraw>>,
    /// How many instances the last pass had, so that the next one's list is allocated once.
    instances: Cell<usize>,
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
        for (id, bin) in shown.bins().filter(|(_, bin)| !bin.key.surface.blend.is_solid()) {
            shown.cull(bin, frustum, |index, sphere| {
                blended.push(BlendedDraw {
                    depth: shown.depth_of(sphere.xyz()),
                    source: Source::Bin(id, shown.variant(bin, index, sphere)),
                    is_additive: bin.key.surface.blend == SurfaceBlend::Additive,
                    instance: Some(shown.visible(bin, index)),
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
                Source::Bin(bin, variant) => {
                    let first = pass.visible.len() as u32;
                    pass.visible.extend(run.iter().filter_map(|draw| draw.instance));
                    let instances = first..pass.visible.len() as u32;
                    pass.draws.extend(
                        batch(&shown.mesh_bins.bins[bin], variant, instances, frame).map(Draw3d::Meshes),
                    );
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
    fn prepare(&self, cx: &mut Context) {
        finish_moves(cx);
    }

    fn worn(&self, cx: &Context, view: &UnderlayView, worn: &mut Vec<Worn>) {
        let wears = |all: &MeshBins| all.bins_of(cx.stage()).any(|(_, bin)| bin.key.worn.is_some());
        let Some(shown) = cx.resource().is_some_and(wears).then(|| FrameView::new(cx, view)).flatten() else {
            return;
        };
        let to_clip = shown.to_clip(view);
        for (_, bin) in shown.bins() {
            let Some(canvas) = bin.key.worn else { continue };
            let Ok(size) = cx.canvas(canvas).map(|canvas| canvas.rect().size()) else { continue };
            shown.cull(bin, &Frustum::new(to_clip), |index, _| {
                let world = bin.members[index].placed(&shown.world_transform(bin.members[index].node).affine);
                let wanted =
                    density(&bin.key, &world, &shown.viewpoint, &to_clip, view.pixels.as_vec2(), size);
                // A hair less, so that rounding does not double the texture of a mesh that is seen at just 1:1.
                worn.extend(wanted.map(|density| Worn { canvas, density: density * 0.999, mask: Mask::ALL }));
            });
        }
    }

    fn pixels_showing(&self, cx: &Context, view: &UnderlayView, damage: &[(CanvasId, Rect)]) -> Option<Rect> {
        pixels_showing(cx, view, damage)
    }

    fn draw(&self, cx: &Context, view: &UnderlayView, frame: &mut UnderlayFrame<'_>) -> Option<Pass3d> {
        let shown = FrameView::new(cx, view).filter(|shown| shown.to_clip(view).is_finite())?;
        let (viewpoint, frustum) = (&shown.viewpoint, Frustum::new(shown.to_clip(view)));
        let mut pass = Pass3d::new(frame.target(), viewpoint.view(), view.cropped(viewpoint.projection()));
        let Eye { multisampled, exposure, tone_map, bloom, quality, .. } = viewpoint.eye;
        (pass.multisampled, pass.exposure, pass.tone_map, pass.bloom) =
            (multisampled, exposure, tone_map, bloom);
        pass.quality = quality.unwrap_or(frame.quality());
        pass.multisampled &= pass.quality > Quality::Low;
        // Surfaces can then be blended with it in linear light, and glow onto it.
        if view.background.is_opaque() {
            pass.backdrop = Backdrop::Color(view.background.to_linear());
        }
        pass.buffers = shown.mesh_bins.resident.borrow_mut().send(frame);
        pass.visible.reserve(self.instances.get());

        for (_, bin) in shown.bins().filter(|(_, bin)| bin.key.surface.blend.is_solid()) {
            shown.gather(bin, &frustum, &mut pass.visible, frame, |batch| {
                pass.draws.push(Draw3d::Meshes(batch))
            });
        }
        self.draw_blended(cx, &shown, &frustum, &mut pass, frame);
        light(cx, &shown, &mut pass);
        gather_casters(&shown, &mut pass, frame);
        gather_overlays(cx, (&shown, view), &mut pass, frame);
        pass.poses = shown.poses(cx);
        if shown.is_interpolated.get() {
            frame.interpolates();
        }
        self.instances.set(pass.visible.len());
        Some(pass)
    }
}
