//! Keeps each canvas's index in step with the world.
//!
//! An index is in its canvas's space, so moving a camera changes one entry of the canvas that the camera is on.

use std::cell::Cell;

use glam::{Affine2, Mat2, Vec2};
use rustc_hash::FxHashMap;
use viewfinder_core::extend::{
    Change, ChangeListId, Placement, Slot, Step, has_changes, mark_changed, placement, take_changes,
    watch_changes,
};
use viewfinder_core::internal::cameras::{canvas_index, canvas_revision, lens, try_invert};
use viewfinder_core::internal::nodes::{Growth, LOOK_AHEAD, prefetch, prefetch_placement, reserve_tightly};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{CanvasId, Component, Context, Mask, NodeId, Rect, Result, Shape};

use super::canvas_index::CanvasIndex;
use super::collider::{Collider, HitTest};
use super::grid::Footprint;
use super::moving_nodes::EntryPlaces;
use super::record::{EVERYWHERE, Extent, Form, IndexPart, Rank, Record, Records};
use super::screen_sized::indexed_part;
use super::underlay::UnderlayPicker;

/// An interactive camera, ready to be looked through.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    /// From the canvas it is on to the one it shows.
    pub inward: Affine2,
    pub canvas: CanvasId,
    pub corner_radius: f32,
    pub mask: Mask,
    pub has_collider: bool,
}

#[derive(Clone, Default)]
pub(super) struct PickIndex {
    change_list: Option<ChangeListId>,
    /// By the canvas's own index, which the limit on canvases keeps within a `u16`.
    canvases: Vec<CanvasIndex>,
    canvas_revision: u64,
    pub records: Vec<Record>,
    entry_places: EntryPlaces,
    portals: FxHashMap<Slot, Portal>,
    pub underlay: Option<UnderlayPicker>,
    changes: Vec<(Slot, Change)>,
    touched: Vec<u16>,
    /// Whether a pick has met moving nodes that would be better off in their grid.
    pub has_overdrawn: Cell<bool>,
    growth: Growth,
}
viewfinder_core::resource!(PickIndex, Cache);

/// What a slot should have in the index.
struct Wanted {
    placed: Placement,
    extent: Extent,
    form: Form,
    portal: Option<Portal>,
    /// How many pixels of the screen it reaches beyond its extent.
    reach: f32,
}

fn is_plain(node: &Placement) -> bool {
    node.world.matrix2 == Mat2::IDENTITY && node.group.is_none() && node.mask == Mask::DEFAULT
}

fn wanted(cx: &Context, slot: Slot) -> Option<Wanted> {
    let placed @ Placement { node, is_camera, world, size, .. } =
        placement(cx, slot).filter(|node| node.is_shown)?;
    let collider = cx.get::<Collider>(node).ok();
    let lens = is_camera.then(|| lens(cx, node)).flatten().filter(|lens| lens.camera.interactive);
    let window = if lens.is_some() { Rect::from_size(size) } else { Rect::ZERO };
    let bounds = collider.map_or(window, |collider| collider.bounds(cx, node, size).union(window));
    if bounds.is_empty() || cx.canvas(placed.canvas).is_err() {
        return None;
    }
    let to_local = try_invert(world)?;
    if let Some((part, reach)) =
        collider.filter(|_| !is_camera).and_then(|it| indexed_part(cx, &placed, it, bounds))
    {
        let extent = Extent { corner: part.min, size: part.size() };
        return Some(Wanted { placed, extent, form: Form::ScreenSized, portal: None, reach });
    }
    let portal = lens.map(|lens| Portal {
        inward: lens.to_canvas * to_local,
        canvas: lens.camera.canvas,
        corner_radius: lens.camera.corner_radius,
        mask: lens.camera.mask,
        has_collider: collider.is_some(),
    });
    let is_whole_box = collider.map(|collider| collider.is_whole_box() && !cx.has::<HitTest>(node));
    let form = match (portal, is_whole_box, is_plain(&placed)) {
        _ if collider.is_some_and(|collider| collider.sprites(cx, node).is_some()) => Form::Other,
        (None, Some(true), true) => Form::Plain,
        (None, Some(true), false) => Form::Box,
        (None, _, _) if collider.is_some_and(Collider::is_bounded_by_box) => Form::Inscribed,
        (Some(portal), None, true) if portal.corner_radius <= 0.0 => Form::PlainCamera,
        _ => Form::Other,
    };
    let bounds = bounds.transformed(world);
    let size = if matches!(form, Form::Plain | Form::PlainCamera) { size } else { bounds.size() };
    Some(Wanted { placed, extent: Extent { corner: bounds.min, size }, form, portal, reach: 0.0 })
}

/// The extent and form of a node that only moved, where its old form spares a look at its components.
#[inline]
fn after_move(cx: &Context, slot: Slot, form: Form) -> Option<(Extent, Form)> {
    let placed = placement(cx, slot)?;
    let form = match form {
        Form::Plain | Form::Box if is_plain(&placed) => {
            return Some((Extent { corner: placed.world.translation, size: placed.size }, Form::Plain));
        }
        Form::Plain | Form::Box => Form::Box,
        Form::Inscribed => Form::Inscribed,
        Form::PlainCamera | Form::ScreenSized | Form::Other => return None,
    };
    try_invert(placed.world)?;
    let bounds = Rect::from_size(placed.size).transformed(placed.world);
    Some((Extent { corner: bounds.min, size: bounds.size() }, form))
}

impl PickIndex {
    #[inline]
    pub fn of(&self, canvas: CanvasId) -> Option<&CanvasIndex> {
        self.canvases.get(canvas_index(canvas)).filter(|index| index.canvas == canvas)
    }

    #[inline]
    pub fn portal(&self, slot: Slot) -> Option<&Portal> {
        self.portals.get(&slot)
    }

    /// Whether no node was despawned, hidden or otherwise changed since the index last caught up.
    #[inline]
    pub fn is_current(&self, cx: &Context) -> bool {
        self.change_list.is_some_and(|change_list| !has_changes(cx, change_list))
    }

    #[inline]
    fn touch(&mut self, canvas: u16) {
        if !std::mem::replace(&mut self.canvases[usize::from(canvas)].is_touched, true) {
            self.touched.push(canvas);
        }
    }

    /// The nodes of a removed canvas live on, but can never be picked there again.
    fn forget_removed_canvases(&mut self, cx: &Context) {
        for index in
            self.canvases.iter_mut().filter(|index| index.len > 0 && cx.canvas(index.canvas).is_err())
        {
            for slot in std::mem::take(index).near(EVERYWHERE) {
                self.records[slot.index()] = Record::default();
                self.portals.remove(&slot);
            }
        }
    }

    /// Follows a node that moved within its bin, as most do that moved before. Returns whether it did.
    #[inline]
    fn shift(&mut self, cx: &Context, slot: Slot) -> bool {
        let Some(record) =
            self.records.get_mut(slot.index()).filter(|record| record.part == IndexPart::MOVERS)
        else {
            return false;
        };
        let Some((extent, form)) = after_move(cx, slot, record.form) else { return false };
        let canvas = record.canvas;
        if !self.canvases[usize::from(canvas)].movers.shift(slot, extent.bounds(), &self.entry_places) {
            return false;
        }
        (record.extent, record.form) = (extent, form);
        self.touch(canvas);
        true
    }

    /// Takes a slot out of the index, and returns whether it was in it.
    fn lift(&mut self, slot: Slot) -> bool {
        let Some(record) = self.records.get_mut(slot.index()).filter(|record| record.part != IndexPart::NONE)
        else {
            return false;
        };
        let record = std::mem::take(record);
        let index = &mut self.canvases[usize::from(record.canvas)];
        match record.part.level() {
            Some(level) => index.grid.remove(slot, Footprint::new(record.extent.bounds(), level)),
            None => index.movers.remove(slot, &mut self.entry_places),
        }
        index.len -= 1;
        index.screen_sized -= usize::from(record.form == Form::ScreenSized);
        if matches!(record.form, Form::PlainCamera | Form::Other) {
            self.portals.remove(&slot);
        }
        self.touch(record.canvas);
        true
    }

    fn place(&mut self, cx: &Context, slot: Slot, is_moving: bool) {
        let Some(Wanted { placed, extent, form, portal, reach }) = wanted(cx, slot) else { return };
        let number = canvas_index(placed.canvas);
        if number >= self.canvases.len() {
            self.canvases.resize_with(number + 1, CanvasIndex::default);
        }
        if slot.index() >= self.records.len() {
            reserve_tightly(&mut self.records, slot.index() + 1);
            self.records.resize(slot.index() + 1, Record::default());
        }
        let index = &mut self.canvases[number];
        (index.canvas, index.len) = (placed.canvas, index.len + 1);
        if form == Form::ScreenSized {
            (index.screen_sized, index.reach) = (index.screen_sized + 1, index.reach.max(reach));
        }
        let (rank, generation) = (Rank::of(cx, &placed), Slot::generation(placed.node));
        let record = &mut self.records[slot.index()];
        *record = Record { extent, rank, generation, canvas: number as u16, part: IndexPart::MOVERS, form };
        if !(is_moving && index.movers.insert(slot, extent.bounds(), &mut self.entry_places)) {
            let footprint = index.grid.footprint(extent.bounds());
            record.part = IndexPart::grid(footprint.level);
            index.grid.insert(slot, footprint, |a, b| Records { cx, all: &self.records }.compare(a, b));
        }
        self.portals.extend(portal.map(|portal| (slot, portal)));
        self.touch(number as u16);
    }

    /// Every changed node leaves before any returns, since finding a place compares with those that stayed.
    fn apply(&mut self, cx: &Context, changes: &mut Vec<(Slot, Change)>) {
        let mut kept = 0;
        for at in 0..changes.len() {
            if let Some(&(ahead, _)) = changes.get(at + LOOK_AHEAD) {
                prefetch(&self.records, ahead.index());
                prefetch(&self.entry_places, ahead.index());
                prefetch_placement(cx, ahead);
            }
            let (slot, change) = changes[at];
            if change != Change::MOVED || !self.shift(cx, slot) {
                // From here on, a node's change is `MOVED` only if it is to be among the movers.
                let is_moving = self.lift(slot) && change == Change::MOVED;
                changes[kept] = (slot, if is_moving { Change::MOVED } else { Change::ALL });
                kept += 1;
            }
        }
        changes.truncate(kept);
        if self.has_overdrawn.take() {
            let slots = self.canvases.iter().flat_map(|index| index.movers.overdrawn());
            changes.extend(slots.map(|slot| (slot, Change::ALL)));
            changes[kept..].iter().for_each(|&(slot, _)| _ = self.lift(slot));
        }
        for &canvas in &self.touched {
            self.canvases[usize::from(canvas)]
                .grid
                .sweep(|slot| self.records[slot.index()].part == IndexPart::NONE);
        }
        for &(slot, change) in &*changes {
            self.place(cx, slot, change == Change::MOVED);
        }
        for canvas in self.touched.drain(..) {
            self.canvases[usize::from(canvas)].finish(Records { cx, all: &self.records });
        }
    }
}

fn update(cx: &mut Context) {
    let is_behind = |index: &&PickIndex| !index.is_current(cx) || index.has_overdrawn.get();
    let Some(change_list) = cx.resource().filter(is_behind).and_then(|index| index.change_list) else {
        return;
    };
    let mut index = std::mem::take(cx.resource_mut::<PickIndex>());
    let mut changes = std::mem::take(&mut index.changes);
    take_changes(cx, change_list, &mut changes);
    if std::mem::replace(&mut index.canvas_revision, canvas_revision(cx)) != canvas_revision(cx) {
        index.forget_removed_canvases(cx);
    }
    index.apply(cx, &mut changes);
    if !index.growth.is_burst(index.records.len()) {
        index.changes = changes;
    }
    *cx.resource_mut() = index;
}

/// Starts keeping the index, from the next settle on.
pub(crate) fn keep_index(cx: &mut Context) {
    if cx.resource_mut::<PickIndex>().change_list.is_none() {
        let change_list = watch_changes(cx, Change::MOVED | Change::RESHAPED | Change::RESTACKED);
        cx.resource_mut::<PickIndex>().change_list = Some(change_list);
        set_step(cx, Step::PickIndex, update);
    }
}

/// Sets what answers points beneath the 2D nodes.
pub fn set_underlay_picker(cx: &mut Context, underlay: UnderlayPicker) {
    keep_index(cx);
    cx.resource_mut::<PickIndex>().underlay = Some(underlay);
}

pub(super) fn underlay(cx: &Context) -> Option<&UnderlayPicker> {
    cx.resource::<PickIndex>()?.underlay.as_ref()
}

impl Component for Collider {
    fn validate(&self) -> Result {
        self.check()
    }

    fn attached(cx: &mut Context, _: NodeId) -> Result {
        keep_index(cx);
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        mark_changed(cx, node, Change::RESHAPED);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }
}

impl Component for HitTest {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (!cx.has::<Collider>(node)).then(Collider::rect))
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        Collider::changed(cx, node)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Collider::changed(cx, node)
    }
}

/// Gives the node a collider that matches its shape, or else its box, unless it has one.
pub(crate) fn ensure_collider(cx: &mut Context, node: NodeId) -> Result {
    if cx.has::<Collider>(node) {
        return Ok(());
    }
    cx.insert(node, cx.get::<Shape>(node).map(Collider::matching).unwrap_or_default())
}

/// A canvas point in the space of a node that is in the index, and so has an inverse.
#[inline]
pub(super) fn to_local(world: Affine2, point: Vec2) -> Vec2 {
    let offset = point - world.translation;
    if world.matrix2 == Mat2::IDENTITY { offset } else { world.matrix2.inverse() * offset }
}
