//! Finds what a view, or one of its shadow maps, sees of the bins, and makes batches of it.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::LazyLock;

use glam::{Mat4, Vec3, Vec4};
use viewfinder_core::internal::cameras::{UnderlayFrame, UnderlayView};
use viewfinder_core::internal::frame::{MAP_COUNT, MaterialData, MeshBatch, MeshInstance, VisibleInstance};
use viewfinder_core::internal::schedule::stage_ticks;
use viewfinder_core::{Color, Context, Image, Mask, NodeId, StageId};

use super::deformation::{Moment, PoseList};
use super::eye::Viewpoint;
use super::frustum::Frustum;
use super::mesh_bins::{Bin, BinId, MeshBins, instance_at};
use super::resident::Resident;
use super::views;
use crate::space::transform_tree::TransformTree;
use crate::space::world_transform::WorldTransform;

/// What a mesh shows whose canvas is gone.
static DARK_SCREEN: LazyLock<Image> =
    LazyLock::new(|| Image::new(1, 1, Color::BLACK).expect("it has one pixel"));

/// What divides the members of one bin among batches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    level: usize,
    is_mirrored: bool,
}

/// A view at one moment between two ticks.
pub(super) struct FrameView<'a> {
    places: &'a TransformTree,
    pub mesh_bins: &'a MeshBins,
    stage: StageId,
    pub viewpoint: Viewpoint,
    camera_mask: Mask,
    /// The tick that moving things are drawn within; `None` when they stand still.
    pub tick: Option<u64>,
    pub fraction: f32,
    pub is_interpolated: Cell<bool>,
    poses: RefCell<PoseList>,
}

impl<'a> FrameView<'a> {
    /// It also puts the moving meshes where they are at that moment.
    pub fn new(cx: &'a Context, view: &UnderlayView) -> Option<Self> {
        let eye = views::on_canvas(cx, view.canvas)?;
        let mut shown = Self {
            places: cx.resource()?,
            mesh_bins: cx.resource()?,
            stage: cx.stage(),
            viewpoint: eye.viewpoint,
            camera_mask: view.mask,
            tick: Some(cx.ticks()).filter(|&tick| tick > 0 && !cx.is_stage_paused(cx.stage())),
            fraction: view.tick_fraction,
            is_interpolated: Cell::new(false),
            poses: RefCell::default(),
        };
        shown.viewpoint = Viewpoint::new(eye.viewpoint.eye, &shown.world_transform(eye.node), view.extent);
        interpolate(cx, shown.mesh_bins, shown.places, shown.fraction);
        Some(shown)
    }

    pub fn bins(&self) -> impl Iterator<Item = (BinId, &'a Bin)> + use<'a> {
        self.mesh_bins.bins_of(self.stage)
    }

    pub fn world_transform(&self, node: NodeId) -> WorldTransform {
        let Some(place) = self.places.find(node) else { return WorldTransform::IDENTITY };
        if self.tick != Some(place.interpolated_tick) {
            return place.world;
        }
        self.is_interpolated.set(true);
        self.places.drawn(place, place.interpolated_tick, self.fraction)
    }

    pub fn to_clip(&self, view: &UnderlayView) -> Mat4 {
        view.cropped(self.viewpoint.projection()) * self.viewpoint.view()
    }

    pub fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.viewpoint.position).dot(self.viewpoint.forward())
    }

    pub fn sees(&self, mask: Mask) -> bool {
        mask.intersects(self.viewpoint.eye.mask) && mask.intersects(self.camera_mask)
    }

    /// Visits the members of a bin that reach into a frustum, with their spheres as they are drawn.
    #[inline]
    pub fn cull(&self, bin: &Bin, frustum: &Frustum, visit: impl FnMut(usize, Vec4)) {
        let is_moving = |index: usize| self.mesh_bins.resident.borrow().moving.contains(bin.slots[index]);
        let candidates = bin.still.borrow_mut().candidates(&bin.spheres, frustum, is_moving);
        match candidates {
            Some(some) => self.cull_among(bin, some.below(bin.spheres.len()), frustum, visit),
            None => self.cull_among(bin, 0..bin.spheres.len(), frustum, visit),
        }
    }

    #[inline]
    fn cull_among(
        &self,
        bin: &Bin,
        indices: impl Iterator<Item = usize>,
        frustum: &Frustum,
        mut visit: impl FnMut(usize, Vec4),
    ) {
        let spheres = indices.map(|index| (index, bin.spheres[index]));
        if self.tick != Some(bin.interpolated_tick) && bin.common_mask.is_some_and(|mask| self.sees(mask)) {
            return spheres
                .filter(|&(_, sphere)| frustum.sees(sphere))
                .for_each(|(index, sphere)| visit(index, sphere));
        }
        let resident = self.mesh_bins.resident.borrow();
        for (index, mut sphere) in spheres.filter(|&(index, _)| self.sees(bin.members[index].mask)) {
            if self.tick == Some(bin.members[index].interpolated_tick) {
                self.is_interpolated.set(true);
                sphere = resident.moving_spheres[bin.slots[index] as usize];
            }
            if frustum.sees(sphere) {
                visit(index, sphere);
            }
        }
    }

    /// A member as a pass lists it. A deformed one gets a place among the [`poses`](Self::poses).
    #[inline]
    pub fn visible(&self, bin: &Bin, index: usize) -> VisibleInstance {
        let pose = |weights| self.poses.borrow_mut().start_of(bin.members[index].node, weights);
        VisibleInstance { slot: bin.slots[index], pose: bin.key.weights.as_ref().map_or(0, pose) }
    }

    /// The poses of all the deformed members that have been listed.
    pub fn poses(&self, cx: &Context) -> Vec<Vec4> {
        let moment = self.tick.map(|tick| Moment { tick, fraction: self.fraction });
        let (poses, is_moving) = self.poses.borrow().fill(cx, moment);
        self.is_interpolated.set(self.is_interpolated.get() || is_moving);
        poses
    }

    pub fn variant(&self, bin: &Bin, index: usize, sphere: Vec4) -> Variant {
        Variant {
            level: bin.key.level_seen(sphere, &self.viewpoint),
            is_mirrored: bin.members[index].is_mirrored,
        }
    }

    /// Makes batches of a bin's members in a frustum. Most bins need only one.
    pub fn gather(
        &self,
        bin: &Bin,
        frustum: &Frustum,
        visible: &mut Vec<VisibleInstance>,
        frame: &mut UnderlayFrame<'_>,
        mut add: impl FnMut(MeshBatch),
    ) {
        if bin.key.levels.is_empty() && (bin.mirrored == 0 || bin.mirrored == bin.members.len()) {
            let first = visible.len() as u32;
            self.cull(bin, frustum, |index, _| visible.push(self.visible(bin, index)));
            let variant = Variant { level: 0, is_mirrored: bin.mirrored > 0 };
            return batch(bin, variant, first..visible.len() as u32, frame).into_iter().for_each(add);
        }
        let mut lists = vec![[const { Vec::new() }; 2]; bin.key.levels.len() + 1];
        self.cull(bin, frustum, |index, sphere| {
            let Variant { level, is_mirrored } = self.variant(bin, index, sphere);
            lists[level][usize::from(is_mirrored)].push(self.visible(bin, index));
        });
        for (level, lists) in
            lists.iter().enumerate().filter(|(level, _)| bin.key.geometry_at(*level).is_some())
        {
            for (is_mirrored, list) in [false, true].into_iter().zip(lists) {
                let first = visible.len() as u32;
                visible.extend(list);
                batch(bin, Variant { level, is_mirrored }, first..visible.len() as u32, frame)
                    .into_iter()
                    .for_each(&mut add);
            }
        }
    }
}

/// Puts the moving members of every stage where they are at this fraction of their tick.
fn interpolate(cx: &Context, mesh_bins: &MeshBins, places: &TransformTree, fraction: f32) {
    let Resident { instances, moving, moving_spheres, .. } = &mut *mesh_bins.resident.borrow_mut();
    moving_spheres.resize(instances.items().len(), Vec4::NAN);
    moving.retain(|node| {
        let Some(((bin, index), place)) = mesh_bins.find(node).zip(places.find(node)) else { return false };
        let (member, stage, slot) = (&bin.members[index], bin.key.stage, bin.slots[index]);
        let (mut instance, mut sphere, tick) =
            (bin.instances[index], bin.spheres[index], stage_ticks(cx, stage));
        if member.interpolated_tick == tick && fraction < 1.0 && !cx.is_stage_paused(stage) {
            let world = member.placed(&places.drawn(place, tick, fraction).affine);
            (instance, sphere) = (instance_at(&world, instance.color), bin.sphere(index, &world));
        }
        // Several views ask in one frame, and its writes must not overlap.
        if bytes_differ(&instances.items()[slot as usize], &instance) {
            instances.set(slot, instance);
        }
        moving_spheres[slot as usize] = sphere;
        member.interpolated_tick >= tick
    });
}

/// By their bits, so that NaN equals itself.
fn bytes_differ(a: &MeshInstance, b: &MeshInstance) -> bool {
    a.rows.as_flattened().iter().zip(b.rows.as_flattened()).any(|(a, b)| a.to_bits() != b.to_bits())
}

/// A batch of some of the pass's visible instances, if they draw anything. It sends their mesh and their images.
pub(super) fn batch(
    bin: &Bin,
    Variant { level, is_mirrored }: Variant,
    instances: Range<u32>,
    frame: &mut UnderlayFrame<'_>,
) -> Option<MeshBatch> {
    let geometry = bin.key.geometry_at(level).filter(|_| !instances.is_empty())?;
    frame.mesh(&geometry.write);
    let mut material =
        MaterialData { slot: bin.material_slot, kind: bin.key.surface, textures: [None; MAP_COUNT] };
    for map in &bin.key.maps {
        let worn =
            bin.key.worn.filter(|_| map.image.is_none()).and_then(|canvas| frame.canvas(canvas, Mask::ALL));
        let texture = worn
            .unwrap_or_else(|| frame.image(map.image.as_ref().unwrap_or_else(|| &DARK_SCREEN), map.alpha));
        material.textures[map.map as usize] = Some((texture, map.sampler));
    }
    let deformation = bin.key.weights.as_ref().map(|weights| weights.send(frame));
    let shader = bin.key.shader.as_ref().and_then(|it| Some(frame.shader(it.snapshot.as_ref()?, it.reach())));
    Some(MeshBatch { mesh: geometry.write.id, material, instances, is_mirrored, shader, deformation })
}
