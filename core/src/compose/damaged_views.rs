//! A world's views, and the queue of those that need repainting. A view that is not damaged costs a frame nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SlotMap;
use smallvec::SmallVec;

use super::display_list::OnDamage;
use super::framing::{Budget, ViewSpec};
use super::spare_textures::SpareTextures;
use super::underlay::{underlay_of, underlays_revision};
use super::view::{CameraView, View, ViewId};
use crate::Rect;
use crate::draw::SMOOTHING_REACH;
use crate::frame::data::DisplayId;
use crate::frame::texture::TextureId;
use crate::shader::components::PostEffect;
use crate::world::context::Context;
use crate::world::mask::Mask;

/// After every so many damaged rectangles, it is worked out where more of them would change nothing.
const DAMAGES_BETWEEN_LOOKS: usize = 256;

/// What a plan depends on, besides the cameras and what the underlays wear.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlanInputs {
    pub screen: ViewSpec,
    pub budget: Budget,
    pub canvas_revision: u64,
    pub underlays_revision: u64,
}

#[derive(Default)]
pub(super) struct Views {
    pub all: SlotMap<ViewId, View>,
    /// Each after those that it shows, so the screen's is the last.
    pub order: Vec<ViewId>,
    /// The screens of the other windows that were planned for.
    pub displays: Vec<(DisplayId, ViewSpec)>,
    pub by_spec: FxHashMap<ViewSpec, ViewId>,
    pub by_canvas: Vec<SmallVec<[ViewId; 2]>>,
    pub with_underlay: Vec<ViewId>,
    /// Those in which a shader reads the time, and some in which none does any more.
    pub timed: FxHashSet<ViewId>,
    /// The memory of all their textures.
    pub bytes: usize,
    /// Counts the plans.
    pub plan: u64,
    pub planned_for: Option<PlanInputs>,
    pub spare_cameras: Vec<Vec<CameraView>>,
    pub spare_textures: SpareTextures,
    queue: RepaintQueue,
}

/// The ranks of the views to repaint, the lowest first.
#[derive(Default)]
struct RepaintQueue(BinaryHeap<Reverse<usize>>);

impl RepaintQueue {
    #[inline]
    fn add_if_damaged(&mut self, view: &mut View) {
        if !view.is_queued && view.needs_repaint() {
            view.is_queued = true;
            self.0.push(Reverse(view.rank));
        }
    }
}

/// Damages the views that see what it is told of.
struct Damager<'a> {
    views: &'a mut Views,
    /// A canvas, and its damaged part. When a crowd moves, most of it is in there.
    covered: (usize, Rect),
    count: usize,
}

impl OnDamage for Damager<'_> {
    #[inline]
    fn add(&mut self, canvas: usize, rect: Rect, reach: f32, mask: Mask) {
        if reach > 0.0 || !self.covers(canvas, rect) {
            self.views.damage(canvas, rect, reach, mask);
            self.count += 1;
            if self.count.is_multiple_of(DAMAGES_BETWEEN_LOOKS) {
                self.covered = (canvas, self.views.damaged_part(canvas));
            }
        }
    }

    #[inline(always)]
    fn covers(&self, canvas: usize, rect: Rect) -> bool {
        canvas == self.covered.0 && self.covered.1.contains_rect(rect)
    }
}

impl Views {
    pub fn screen(&self) -> Option<&View> {
        self.order.last().map(|&id| &self.all[id])
    }

    pub fn display_textures(&self) -> impl Iterator<Item = (DisplayId, TextureId)> {
        self.displays
            .iter()
            .filter_map(|(id, spec)| Some((id.clone(), self.all[*self.by_spec.get(spec)?].texture?)))
    }

    pub fn damager(&mut self) -> impl OnDamage {
        Damager { views: self, covered: (0, Rect::ZERO), count: 0 }
    }

    /// A rectangle of a canvas in which a change adds nothing to the damage of any view.
    #[cold]
    fn damaged_part(&self, canvas: usize) -> Rect {
        let parts = self.by_canvas.get(canvas).into_iter().flatten().map(|&id| self.all[id].damaged_part());
        parts.reduce(Rect::intersection).unwrap_or(Rect::ZERO)
    }

    #[inline(never)]
    fn damage(&mut self, canvas: usize, rect: Rect, reach: f32, mask: Mask) {
        for &id in self.by_canvas.get(canvas).into_iter().flatten() {
            let view = &mut self.all[id];
            if view.spec.sees(mask) {
                view.damage(view.spec.reaching(rect, reach).grown(SMOOTHING_REACH));
                self.queue.add_if_damaged(view);
            }
        }
    }

    /// Changes a view, and queues it if that damaged it.
    pub fn change(&mut self, id: ViewId, change: impl FnOnce(&mut View)) {
        change(&mut self.all[id]);
        self.queue.add_if_damaged(&mut self.all[id]);
    }

    /// Like [`change`](Self::change), for every view.
    pub fn change_all(&mut self, mut change: impl FnMut(&mut View)) {
        (0..self.order.len()).for_each(|rank| self.change(self.order[rank], &mut change));
    }

    /// Takes the next view from the queue, where each comes after those that it shows. The screen's is left out.
    #[inline]
    pub fn next_to_repaint(&mut self) -> Option<ViewId> {
        let Reverse(rank) = self.queue.0.pop()?;
        self.all[self.order[rank]].is_queued = false;
        (rank + 1 < self.order.len()).then_some(self.order[rank])
    }

    /// Moves the damage of a view that was just repainted to the views that show it.
    pub fn pass_on_damage(&mut self, cx: &Context, id: ViewId) {
        let damage = std::mem::take(&mut self.all[id].damage);
        let spec = self.all[id].spec;
        // A filter reads a texel beyond what changed.
        let on_canvas = damage.rects().iter().map(|rect| (spec.canvas, spec.to_canvas(rect.grown(1.0))));
        for index in 0..self.all[id].hosts.len() {
            let (host, camera) = self.all[id].hosts[index];
            self.change(host, |host| match camera.and_then(|camera| host.camera_view(camera)).copied() {
                // Such an effect may show any pixel anywhere.
                Some(shown)
                    if PostEffect::of(cx, cx.tree[shown.camera].id)
                        .is_some_and(|it| it.code.reads_picture) =>
                {
                    host.damage(shown.on_host(shown.projection.texels));
                }
                Some(shown) => damage.rects().iter().for_each(|&rect| host.damage(shown.on_host(rect))),
                None => {
                    host.underlay.iter_mut().for_each(|target| target.worn_damage.extend(on_canvas.clone()))
                }
            });
        }
    }

    /// Works out all that follows from a new `order`.
    pub fn index(&mut self) {
        self.queue.0.clear();
        self.with_underlay.clear();
        self.bytes = 0;
        for (rank, &id) in self.order.iter().enumerate() {
            let view = &mut self.all[id];
            (view.rank, view.is_queued) = (rank, false);
            view.hosts.clear();
            self.queue.add_if_damaged(view);
            self.bytes += view.bytes();
            self.with_underlay.extend(view.underlay.is_some().then_some(id));
            let (cameras, underlay) = (std::mem::take(&mut view.cameras), view.underlay.take());
            for shown in &cameras {
                self.all[shown.view].hosts.push((id, Some(shown.camera)));
            }
            for worn in underlay.iter().flat_map(|target| &target.worn).filter_map(|worn| worn.1) {
                self.all[worn].hosts.push((id, None));
            }
            let view = &mut self.all[id];
            (view.cameras, view.underlay) = (cameras, underlay);
        }
    }

    pub fn has_damaged_underlay(&self, cx: &Context) -> bool {
        let mut targets = self.with_underlay.iter().filter_map(|&id| self.all[id].underlay.as_deref());
        self.planned_for.is_none_or(|inputs| inputs.underlays_revision != underlays_revision(cx))
            || targets.any(|target| {
                underlay_of(cx, target.view.canvas).is_none_or(|underlay| underlay.1 != target.revision)
                    || (target.is_interpolated && target.view.tick_fraction < 1.0)
            })
    }

    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        let of_view =
            |view: &View| view.texture.into_iter().chain(view.underlay.as_ref().map(|target| target.texture));
        self.all.values().flat_map(of_view).chain(self.spare_textures.ids())
    }
}
