//! Finds the views that a world needs for a frame, by following its cameras from the screen.
//!
//! Which views there are depends only on the world as it is now. A view that the frame before had too keeps its
//! pixels, and is repainted where it was damaged. Most frames need no new plan, or only a patch to the last one.

use std::mem::take;

use smallvec::SmallVec;

use super::damaged_views::{PlanInputs, Views};
use super::display_list::{DisplayList, canvas_index};
use super::framing::{Budget, PlacedCamera, TextureShape, ViewKind, ViewSpec};
use super::underlay::{Underlay, UnderlayView, Worn, underlay_of, underlays_revision};
use super::view::{CameraView, UnderlayTarget, View, ViewId};
use crate::draw::SMOOTHING_REACH;
use crate::frame::data::FrameData;
use crate::frame::texture::TextureId;
use crate::limits;
use crate::world::camera::lens;
use crate::world::context::Context;
use crate::world::ids::Slot;

/// Cameras beyond these show nothing.
const MAX_VIEWS: usize = limits::CAMERA_PATHS + 1;
/// How many of a canvas's views are searched for one that holds what a camera needs.
const SEARCHED_FOR_SHARING: usize = 8;

/// What a plan is made from.
pub(super) struct Planning<'a> {
    pub cx: &'a mut Context,
    pub display_list: &'a mut DisplayList,
    pub frame: &'a mut FrameData,
    pub budget: Budget,
    pub tick_fraction: f32,
}

impl Planning<'_> {
    /// A camera of the host's canvas, if it shows anything on the host's pixels.
    fn place(&self, camera: Slot, host: ViewSpec) -> Option<PlacedCamera> {
        let (cx, display_list) = (&*self.cx, &*self.display_list);
        let bounds = display_list.grid_entries[camera.index()].bounds;
        let is_seen = !bounds.is_empty()
            && display_list.pixels_of(camera, &host).grown(SMOOTHING_REACH).intersects(host.pixels())
            && host.sees(cx.tree[camera].mask);
        let lens = is_seen.then(|| lens(cx, cx.tree[camera].id))??;
        PlacedCamera::new(lens, display_list.transform(cx, camera), host)
    }

    /// The canvases that the meshes in a view of an underlay wear.
    fn worn(&mut self, underlay: &dyn Underlay, view: &UnderlayView) -> Vec<Worn> {
        let (mut worn, scope) = (Vec::new(), self.cx.stage_scope(self.cx.canvases[view.canvas].stage));
        self.cx.scoped(scope, |cx| underlay.worn(cx, view, &mut worn));
        // One texture serves all the meshes that wear a canvas, at the highest density that any of them wants.
        worn.retain(|worn| !worn.density.is_nan());
        worn.sort_by(|a, b| {
            (a.canvas, a.mask).cmp(&(b.canvas, b.mask)).then(b.density.total_cmp(&a.density))
        });
        worn.dedup_by_key(|worn| (worn.canvas, worn.mask));
        worn
    }
}

impl Views {
    /// Finds the views that this screen and the displays need, gives them textures, and frees the others.
    pub fn plan(&mut self, screen: ViewSpec, planning: &mut Planning<'_>) {
        let inputs = Some(PlanInputs {
            screen,
            budget: planning.budget,
            canvas_revision: planning.cx.canvas_revision,
            underlays_revision: underlays_revision(planning.cx),
        });
        if std::mem::replace(&mut self.planned_for, inputs) != inputs || self.patch(planning).is_none() {
            self.plan += 1;
            self.order.clear();
            self.by_canvas.resize_with(planning.display_list.canvases.len(), SmallVec::new);
            for view in self.all.values() {
                self.by_canvas[canvas_index(view.spec.canvas)].clear();
            }
            for index in 0..self.displays.len() {
                self.visit(self.displays[index].1, 0, planning);
            }
            self.visit(screen, 0, planning);
            self.assign_textures(planning.display_list, planning.frame);
            self.index();
        }
        planning.display_list.changed_cameras.clear();
    }

    /// Brings the last plan up to date with the cameras and underlays that changed. It gives up with `None` where a
    /// new plan might come out differently.
    fn patch(&mut self, planning: &mut Planning<'_>) -> Option<()> {
        for change in 0..planning.display_list.changed_cameras.len() {
            let (canvas, camera) = planning.display_list.changed_cameras[change];
            for index in 0..self.by_canvas[canvas].len() {
                self.patch_camera(self.by_canvas[canvas][index], camera, planning)?;
            }
        }
        for index in 0..self.with_underlay.len() {
            let id = self.with_underlay[index];
            let target = self.all[id].underlay.as_mut()?;
            let (underlay, revision) = underlay_of(planning.cx, target.view.canvas).cloned()?;
            target.update(revision, UnderlayView { tick_fraction: planning.tick_fraction, ..target.view });
            if target.is_damaged
                && !(target.worn.is_empty() && planning.worn(&*underlay, &target.view).is_empty())
            {
                return None;
            }
            self.change(id, |_| {});
        }
        Some(())
    }

    /// Follows a camera that keeps its view, as a dragged window does, or that pans over a view of its own.
    fn patch_camera(&mut self, host: ViewId, camera: Slot, planning: &mut Planning<'_>) -> Option<()> {
        let (host_spec, canvases) = (self.all[host].spec, &planning.display_list.canvases);
        let is_there = canvases[canvas_index(host_spec.canvas)].cameras.contains(&camera);
        let placed = is_there.then(|| planning.place(camera, host_spec)).flatten();
        let found = self.all[host].cameras.binary_search_by_key(&camera, |shown| shown.camera).ok();
        if placed.is_none() && found.is_none() {
            return Some(());
        }
        let (placed, index) = placed.zip(found)?;
        let spec = placed.view(Budget { bytes: usize::MAX, ..planning.budget })?;
        let old = self.all[host].cameras[index];
        let (view, canvas) = (&self.all[old.view], canvas_index(spec.canvas));
        let has_panned = view.spec != spec;
        if has_panned {
            // No other view can then be shared with it, lie within it, or lose memory to it.
            let stands_alone = self.by_canvas[canvas][..] == [old.view]
                && view.hosts.len() == 1
                && view.underlay.is_none()
                && view.cameras.is_empty()
                && canvases[canvas].cameras.is_empty();
            if !stands_alone || view.spec.texture_size() != spec.texture_size() {
                return None;
            }
            self.by_spec.remove(&view.spec);
            self.by_spec.insert(spec, old.view);
            let view = &mut self.all[old.view];
            if let Some(overlap) = view.overlap(&spec) {
                view.scroll(spec, overlap, &mut self.spare_textures, planning.frame);
            } else {
                view.spec = spec;
                view.damage.clear();
                view.damage_all();
            }
            self.change(old.view, |_| {});
        }
        let new = CameraView { projection: placed.projection(&spec), ..old };
        self.change(host, |host| {
            host.damage_others(&[new]);
            host.cameras[index] = new;
            host.damage_others(&[old]);
            if has_panned {
                host.damage(new.on_host(new.projection.texels));
            }
        });
        Some(())
    }

    /// Recurses no deeper than cameras may nest.
    fn visit(&mut self, spec: ViewSpec, depth: usize, planning: &mut Planning<'_>) -> Option<ViewId> {
        let canvas = canvas_index(spec.canvas);
        let known = self.by_spec.get(&spec).copied();
        let shares =
            self.by_canvas[canvas].iter().take(SEARCHED_FOR_SHARING).filter(|_| spec.kind != ViewKind::Worn);
        let planned = known.filter(|&id| self.all[id].plan == self.plan);
        if let Some(id) = planned.or_else(|| shares.copied().find(|&id| self.all[id].spec.holds(&spec))) {
            return (!self.all[id].is_being_planned).then_some(id);
        }
        if depth > limits::CAMERA_DEPTH || depth > 0 && self.order.len() + depth >= MAX_VIEWS {
            return None;
        }

        let id = known.unwrap_or_else(|| self.add(spec));
        self.by_canvas[canvas].push(id);
        planning.budget.bytes = planning.budget.bytes.saturating_sub(spec.bytes());
        planning.display_list.start_viewing(planning.cx, canvas);
        let view = &mut self.all[id];
        (view.plan, view.is_being_planned) = (self.plan, true);
        let background = planning.cx.canvases[spec.canvas].background;
        if std::mem::replace(&mut view.background, background) != background {
            view.damage_all();
        }

        self.visit_underlay(id, depth, planning);
        self.visit_cameras(id, depth, planning);
        self.all[id].is_being_planned = false;
        self.order.push(id);
        Some(id)
    }

    fn add(&mut self, spec: ViewSpec) -> ViewId {
        let id = self.all.insert(View::new(spec));
        self.by_spec.insert(spec, id);
        id
    }

    fn visit_cameras(&mut self, id: ViewId, depth: usize, planning: &mut Planning<'_>) {
        let host = self.all[id].spec;
        let mut cameras = self.spare_cameras.pop().unwrap_or_default();
        let mut from = Slot(0);
        while let Some(&camera) =
            planning.display_list.canvases[canvas_index(host.canvas)].cameras.range(from..).next()
        {
            from = Slot(camera.0 + 1);
            if let Some(placed) = planning.place(camera, host)
                && let Some(spec) = self.choose(&placed, planning.budget)
                && let Some(view) = self.visit(spec, depth + 1, planning)
            {
                cameras.push(CameraView {
                    camera,
                    view,
                    projection: placed.projection(&self.all[view].spec),
                });
            }
        }

        let view = &mut self.all[id];
        if cameras != view.cameras {
            view.damage_others(&cameras);
            std::mem::swap(&mut cameras, &mut view.cameras);
            view.damage_others(&cameras);
        }
        cameras.clear();
        self.spare_cameras.push(cameras);
    }

    /// A view that is planned already takes no more memory.
    fn choose(&self, placed: &PlacedCamera, budget: Budget) -> Option<ViewSpec> {
        let best = placed.view(Budget { bytes: usize::MAX, ..budget })?;
        let is_planned = || self.by_spec.get(&best).is_some_and(|&id| self.all[id].plan == self.plan);
        if best.bytes() <= budget.bytes || is_planned() { Some(best) } else { placed.view(budget) }
    }

    fn visit_underlay(&mut self, id: ViewId, depth: usize, planning: &mut Planning<'_>) {
        let (spec, old) = (self.all[id].spec, self.all[id].underlay.take());
        let Some((underlay, revision)) = underlay_of(planning.cx, spec.canvas).cloned() else {
            if let Some(target) = old {
                planning.frame.freed_textures.push(target.texture);
                self.all[id].damage_all();
            }
            return;
        };
        planning.budget.bytes = planning.budget.bytes.saturating_sub(spec.bytes());
        let (canvas, tick_fraction) = (&planning.cx.canvases[spec.canvas], planning.tick_fraction);
        let (rect, extent) = (spec.to_canvas(spec.pixels()), canvas.rect);
        let view = UnderlayView {
            canvas: spec.canvas,
            extent,
            rect,
            pixels: spec.size,
            background: canvas.background,
            mask: spec.mask,
            tick_fraction,
        };
        let mut target = old.unwrap_or_else(|| {
            Box::new(UnderlayTarget {
                texture: TextureId::fresh(),
                is_created: false,
                view,
                revision,
                is_damaged: true,
                worn_damage: Vec::new(),
                is_interpolated: false,
                reads_time: false,
                effect: None,
                drawn_opaque: None,
                worn: Vec::new(),
                images: Vec::new(),
            })
        });
        target.update(revision, view);

        if target.is_damaged {
            target.worn.clear();
            target.worn.extend(planning.worn(&*underlay, &view).into_iter().map(|worn| (worn, None)));
        }
        for (Worn { canvas, density, mask }, worn_view) in &mut target.worn {
            let extent = planning.cx.canvases.get(*canvas).map(|canvas| canvas.rect);
            let spec =
                extent.and_then(|extent| ViewSpec::worn(*canvas, extent, *mask, *density, planning.budget));
            let found = spec.and_then(|spec| self.visit(spec, depth + 1, planning));
            target.is_damaged |= std::mem::replace(worn_view, found) != found;
        }
        self.all[id].underlay = Some(target);
    }

    /// A new view takes over the textures of one that went, and what pixels it can: a camera that pans has a new view
    /// each frame.
    fn assign_textures(&mut self, display_list: &mut DisplayList, frame: &mut FrameData) {
        let gone: Vec<_> =
            self.all.iter().filter(|(_, view)| view.plan != self.plan).map(|(id, _)| id).collect();
        let mut gone: Vec<_> = gone.into_iter().filter_map(|id| self.all.remove(id)).collect();
        for old in &mut gone {
            let canvas = canvas_index(old.spec.canvas);
            display_list.canvases[canvas].is_viewed = !self.by_canvas[canvas].is_empty();
            self.by_spec.remove(&old.spec);
            self.hand_on_pixels(old, frame);
        }
        // Only now, or a copy could write over pixels that another has yet to read.
        let underlay_shape = |spec: &ViewSpec| TextureShape { size: spec.size, mipmapped: false };
        for View { spec, texture, underlay, .. } in gone {
            texture.into_iter().for_each(|id| self.spare_textures.offer(spec.texture_shape(), id));
            if let Some(target) = underlay.filter(|target| target.is_created) {
                self.spare_textures.offer(underlay_shape(&spec), target.texture);
            }
        }
        for &id in self.order.iter().rev() {
            let View { spec, texture, underlay, .. } = &mut self.all[id];
            texture.get_or_insert_with(|| self.spare_textures.take(spec.texture_shape(), frame));
            if let Some(target) = underlay.as_mut().filter(|target| !target.is_created) {
                (target.texture, target.is_created) =
                    (self.spare_textures.take(underlay_shape(spec), frame), true);
            }
        }
    }

    /// Scrolls a view that went to the place of a new one, which then goes on with its pixels.
    fn hand_on_pixels(&mut self, old: &mut View, frame: &mut FrameData) {
        let mut candidates = self.by_canvas[canvas_index(old.spec.canvas)].iter().take(SEARCHED_FOR_SHARING);
        let found = candidates.find_map(|&id| {
            let new = &self.all[id];
            let is_blank =
                new.texture.is_none() && new.underlay.is_none() && new.background == old.background;
            Some((id, old.overlap(&new.spec).filter(|_| is_blank)?))
        });
        let Some((id, overlap)) = found else { return };
        let new = &mut self.all[id];
        old.scroll(new.spec, overlap, &mut self.spare_textures, frame);
        old.damage_others(&new.cameras);
        (new.texture, new.time) = (old.texture.take(), old.time);
        (new.damage, new.timed, new.images) =
            (take(&mut old.damage), take(&mut old.timed), take(&mut old.images));
        self.note_timed(id);
    }
}
