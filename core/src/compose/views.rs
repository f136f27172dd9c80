//! The views that a world needs for a frame, found by following its cameras from the screen.
//!
//! Which views there are depends only on the world as it is now. A view that the frame before had too keeps its
//! pixels, and is repainted where it was damaged.

use rustc_hash::FxHashMap;
use slotmap::{SlotMap, new_key_type};
use smallvec::SmallVec;

use super::damage::PixelSet;
use super::display_list::{DisplayList, canvas_index};
use super::framing::{Budget, PlacedCamera, Projection, ViewKind, ViewSpec};
use super::underlay::{UnderlayView, Worn, underlay_of};
use crate::Rect;
use crate::draw::SMOOTHING_REACH;
use crate::draw::color::Color;
use crate::frame::data::FrameData;
use crate::frame::texture::{NewTexture, TextureFormat, TextureId};
use crate::limits;
use crate::world::camera::lens;
use crate::world::context::Context;
use crate::world::ids::Slot;
use crate::world::mask::Mask;

/// Cameras beyond these show nothing.
const MAX_VIEWS: usize = limits::CAMERA_PATHS + 1;
/// How many of a canvas's views are searched for one that holds what a camera needs.
const SEARCHED_FOR_SHARING: usize = 8;

new_key_type! {
    pub(super) struct ViewId;
}

/// A camera in a view.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CameraView {
    pub camera: Slot,
    pub view: ViewId,
    pub projection: Projection,
}

impl CameraView {
    /// The host's pixels that show these of the view.
    pub fn on_host(&self, texels: Rect) -> Rect {
        let Projection { transform, clip, is_exact, .. } = self.projection;
        let margin = if is_exact { 0.0 } else { 1.0 };
        let texels = texels.grown(margin).intersection(self.projection.texels);
        if texels.is_empty() {
            return Rect::ZERO;
        }
        let rect = texels.transformed(transform).grown(margin * SMOOTHING_REACH);
        clip.map_or(rect, |(frame, _, transform)| rect.intersection(frame.transformed(transform).grown(1.0)))
    }
}

/// The 3D picture beneath a view's nodes.
pub(super) struct UnderlayTarget {
    pub texture: TextureId,
    pub is_created: bool,
    pub view: UnderlayView,
    revision: u64,
    pub is_damaged: bool,
    pub is_interpolated: bool,
    /// Whether nothing shows through it; `None` if it was not drawn.
    pub drawn_opaque: Option<bool>,
    pub worn: Vec<(Worn, Option<ViewId>)>,
    pub images: Vec<u64>,
}

pub(super) struct View {
    pub spec: ViewSpec,
    /// Once the plan is complete.
    pub texture: Option<TextureId>,
    pub damage: PixelSet,
    pub background: Color,
    /// In the order of their slots.
    pub cameras: Vec<CameraView>,
    pub underlay: Option<Box<UnderlayTarget>>,
    /// Where it is not clear, if that is known to be a small part.
    pub occupied: Option<PixelSet>,
    /// Where each image was drawn.
    pub images: FxHashMap<u64, Rect>,
    /// The last plan that it was part of.
    plan: u64,
    is_being_planned: bool,
}

impl View {
    #[inline]
    pub fn damage(&mut self, rect: Rect) {
        self.damage.add(rect.intersection(self.spec.pixels()));
    }

    pub fn damage_all(&mut self) {
        self.damage.add(self.spec.pixels());
    }

    /// Damages the places of those cameras that it does not have just so.
    fn damage_others(&mut self, cameras: &[CameraView]) {
        for camera_view in cameras {
            if self.camera_view(camera_view.camera) != Some(camera_view) {
                self.damage(camera_view.on_host(camera_view.projection.texels));
            }
        }
    }

    pub fn camera_view(&self, camera: Slot) -> Option<&CameraView> {
        self.cameras
            .binary_search_by_key(&camera, |camera_view| camera_view.camera)
            .ok()
            .map(|index| &self.cameras[index])
    }

    pub fn is_opaque(&self) -> bool {
        self.background.is_opaque()
            || self.underlay.as_ref().is_some_and(|target| target.drawn_opaque == Some(true))
    }

    fn bytes(&self) -> usize {
        self.spec.bytes() * (1 + usize::from(self.underlay.is_some()))
    }
}

#[derive(Default)]
pub(super) struct Views {
    pub all: SlotMap<ViewId, View>,
    /// Each after those that it shows, so the screen's is the last.
    pub order: Vec<ViewId>,
    by_spec: FxHashMap<ViewSpec, ViewId>,
    by_canvas: Vec<SmallVec<[ViewId; 2]>>,
    plan: u64,
    spare_cameras: Vec<Vec<CameraView>>,
}

/// What a plan is made from.
pub(super) struct Planning<'a> {
    pub cx: &'a mut Context,
    pub display_list: &'a mut DisplayList,
    pub frame: &'a mut FrameData,
    pub budget: Budget,
    pub tick_fraction: f32,
}

impl Views {
    pub fn screen(&self) -> Option<&View> {
        self.order.last().map(|&id| &self.all[id])
    }

    pub fn bytes(&self) -> usize {
        self.all.values().map(View::bytes).sum()
    }

    /// Damages the views that see this rectangle of a canvas.
    #[inline]
    pub fn damage(&mut self, canvas: usize, rect: Rect, mask: Mask) {
        for &id in self.by_canvas.get(canvas).into_iter().flatten() {
            let view = &mut self.all[id];
            if view.spec.sees(mask) {
                view.damage(view.spec.to_pixels(rect).grown(SMOOTHING_REACH));
            }
        }
    }

    pub fn has_damaged_underlay(&self, cx: &Context) -> bool {
        self.all.values().any(|view| {
            let target = view.underlay.as_deref();
            target.map(|target| target.revision)
                != underlay_of(cx, view.spec.canvas).map(|underlay| underlay.1)
                || target.is_some_and(|target| target.is_interpolated && target.view.tick_fraction < 1.0)
        })
    }

    /// Finds the views that this screen needs, gives them textures, and frees the others.
    pub fn plan(&mut self, screen: ViewSpec, planning: &mut Planning<'_>) {
        self.plan += 1;
        self.order.clear();
        self.by_canvas.resize_with(planning.display_list.canvases.len(), SmallVec::new);
        for view in self.all.values() {
            self.by_canvas[canvas_index(view.spec.canvas)].clear();
        }
        self.visit(screen, 0, planning);
        self.assign_textures(planning.display_list, planning.frame);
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
        if depth > limits::CAMERA_DEPTH || self.order.len() + depth >= MAX_VIEWS {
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
        let id = self.all.insert(View {
            spec,
            texture: None,
            damage: PixelSet::default(),
            background: Color::TRANSPARENT,
            cameras: Vec::new(),
            underlay: None,
            occupied: None,
            images: FxHashMap::default(),
            plan: 0,
            is_being_planned: false,
        });
        self.all[id].damage_all();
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
            let (cx, display_list) = (&*planning.cx, &*planning.display_list);
            let bounds = display_list.grid_entries[camera.index()].bounds;
            if !bounds.is_empty()
                && host.to_pixels(bounds).grown(SMOOTHING_REACH).intersects(host.pixels())
                && host.sees(cx.tree[camera].mask)
                && let Some(lens) = lens(cx, cx.tree[camera].id)
                && let Some(placed) = PlacedCamera::new(lens, display_list.transform(cx, camera), host)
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
        let (rect, extent, stage) = (spec.to_canvas(spec.pixels()), canvas.rect, canvas.stage);
        let view = UnderlayView {
            canvas: spec.canvas,
            extent,
            rect,
            pixels: spec.size,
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
                is_interpolated: false,
                drawn_opaque: None,
                worn: Vec::new(),
                images: Vec::new(),
            })
        });
        target.is_damaged |= (target.revision, target.view.extent) != (revision, extent)
            || (target.is_interpolated && target.view.tick_fraction != tick_fraction);
        (target.revision, target.view) = (revision, view);

        if target.is_damaged {
            let mut worn = Vec::new();
            planning.cx.scoped(planning.cx.stage_scope(stage), |cx| underlay.worn(cx, &view, &mut worn));
            // One texture serves all the meshes that wear a canvas, at the highest density that any of them wants.
            worn.retain(|worn| !worn.density.is_nan());
            worn.sort_by(|a, b| {
                (a.canvas, a.mask).cmp(&(b.canvas, b.mask)).then(b.density.total_cmp(&a.density))
            });
            worn.dedup_by_key(|worn| (worn.canvas, worn.mask));
            target.worn.clear();
            target.worn.extend(worn.into_iter().map(|worn| (worn, None)));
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

    /// A new view takes over the textures of one that went, if they fit: a camera that pans has a new view each frame.
    fn assign_textures(&mut self, display_list: &mut DisplayList, frame: &mut FrameData) {
        let shape = |spec: &ViewSpec| (spec.texture_size(), spec.kind == ViewKind::Worn);
        let mut spare = SmallVec::<[_; 8]>::new();
        self.all.retain(|_, view| {
            if view.plan != self.plan {
                let canvas = canvas_index(view.spec.canvas);
                display_list.canvases[canvas].is_viewed = !self.by_canvas[canvas].is_empty();
                self.by_spec.remove(&view.spec);
                spare.extend(view.texture.map(|texture| (shape(&view.spec), texture)));
                let target = view.underlay.as_ref().filter(|target| target.is_created);
                spare.extend(target.map(|target| ((view.spec.size, false), target.texture)));
            }
            view.plan == self.plan
        });
        let mut obtain = |(size, mipmapped): (glam::UVec2, bool)| {
            if let Some(index) = spare.iter().rposition(|spare| spare.0 == (size, mipmapped)) {
                return spare.swap_remove(index).1;
            }
            let (id, format) = (TextureId::fresh(), TextureFormat::Rgba8);
            frame.new_textures.push(NewTexture { id, size: size.into(), format, mipmapped, target: true });
            id
        };
        for &id in self.order.iter().rev() {
            let view = &mut self.all[id];
            view.texture.get_or_insert_with(|| obtain(shape(&view.spec)));
            if let Some(target) = view.underlay.as_mut().filter(|target| !target.is_created) {
                (target.texture, target.is_created) = (obtain((view.spec.size, false)), true);
            }
        }
        frame.freed_textures.extend(spare.into_iter().map(|(_, texture)| texture));
    }

    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.all.values().flat_map(|view| {
            view.texture.into_iter().chain(view.underlay.as_ref().map(|target| target.texture))
        })
    }
}
