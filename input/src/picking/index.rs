//! Keeps each canvas's grid in step with the world.
//!
//! A grid is in its canvas's space, so moving a camera changes one entry of the canvas that the camera is on.

use glam::{Affine2, Mat2, Vec2};
use rustc_hash::FxHashMap;
#[allow(unused_imports)]
use viewfinder_core::internal::Extensions;
use viewfinder_core::internal::{
    Change, FeedId, Growth, Phase, Placement, Slot, add_pass, canvas_revision, has_changes, lens,
    mark_changed, placement, reserve_tightly, subscribe_to_changes, take_changes, try_invert,
};
use viewfinder_core::{CanvasId, Component, Context, Mask, NodeId, Rect, Result, Shape};

use super::collider::Collider;
use super::grid::{Footprint, Grid};
use super::home::{Extent, Form, Home, Rank, compare};
use super::underlay::Underlay;

/// Changes are taken in runs of this many, whose memory fits the nearest caches.
const RUN: usize = 64;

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

#[derive(Default)]
struct CanvasGrid {
    canvas: CanvasId,
    grid: Grid,
    nodes: usize,
    is_touched: bool,
}

#[derive(Default)]
pub(super) struct PickIndex {
    feed: Option<FeedId>,
    /// Only living canvases have one, so the limit on those keeps these within a `u16`.
    grids: Vec<CanvasGrid>,
    by_canvas: FxHashMap<CanvasId, u16>,
    vacant: Vec<u16>,
    canvas_revision: u64,
    pub homes: Vec<Home>,
    portals: FxHashMap<Slot, Portal>,
    pub underlay: Option<Underlay>,
    changes: Vec<(Slot, Change)>,
    touched: Vec<u16>,
    growth: Growth,
}

/// What a slot should have in the index.
struct Wanted {
    placed: Placement,
    extent: Extent,
    form: Form,
    portal: Option<Portal>,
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
    let bounds = collider.map_or(window, |collider| collider.bounds(size).union(window));
    if bounds.is_empty() || cx.canvas(placed.canvas).is_err() {
        return None;
    }
    let to_local = try_invert(world)?;
    let portal = lens.map(|lens| Portal {
        inward: lens.to_canvas * to_local,
        canvas: lens.camera.canvas,
        corner_radius: lens.camera.corner_radius,
        mask: lens.camera.mask,
        has_collider: collider.is_some(),
    });
    let form = match (portal, collider.map(Collider::is_whole_box), is_plain(&placed)) {
        (None, Some(true), true) => Form::Plain,
        (None, Some(true), false) => Form::Box,
        (Some(portal), None, true) if portal.corner_radius <= 0.0 => Form::PlainCamera,
        _ => Form::Other,
    };
    let bounds = bounds.transformed(world);
    let size = if matches!(form, Form::Plain | Form::PlainCamera) { size } else { bounds.size() };
    Some(Wanted { placed, extent: Extent { corner: bounds.min, size }, form, portal })
}

/// Like `wanted` for a node that only moved, without a look at its components where its old form tells enough.
#[inline]
fn wanted_after_move(cx: &Context, slot: Slot, form: Form) -> Option<Wanted> {
    let placed = placement(cx, slot)?;
    if form != Form::Plain || !is_plain(&placed) || !placed.world.is_finite() {
        return wanted(cx, slot);
    }
    Some(Wanted {
        placed,
        extent: Extent { corner: placed.world.translation, size: placed.size },
        form,
        portal: None,
    })
}

impl PickIndex {
    #[inline]
    pub fn grid(&self, canvas: CanvasId) -> Option<&Grid> {
        Some(&self.grids[usize::from(*self.by_canvas.get(&canvas)?)].grid)
    }

    #[inline]
    pub fn portal(&self, slot: Slot) -> Option<&Portal> {
        self.portals.get(&slot)
    }

    /// Whether no node was despawned, hidden or otherwise changed since the index last caught up.
    #[inline]
    pub fn is_current(&self, cx: &Context) -> bool {
        self.feed.is_some_and(|feed| !has_changes(cx, feed))
    }

    fn touch(&mut self, number: u16) -> &mut CanvasGrid {
        let grid = &mut self.grids[usize::from(number)];
        if !std::mem::replace(&mut grid.is_touched, true) {
            self.touched.push(number);
        }
        grid
    }

    fn grid_number(&mut self, canvas: CanvasId) -> u16 {
        *self.by_canvas.entry(canvas).or_insert_with(|| {
            let number = self.vacant.pop().unwrap_or_else(|| {
                self.grids.push(CanvasGrid::default());
                self.grids.len() as u16 - 1
            });
            self.grids[usize::from(number)].canvas = canvas;
            number
        })
    }

    fn release_grid(&mut self, number: u16) {
        self.by_canvas.remove(&std::mem::take(&mut self.grids[usize::from(number)]).canvas);
        self.vacant.push(number);
    }

    /// The nodes of a removed canvas live on, but can never be picked there again.
    fn forget_removed_canvases(&mut self, cx: &Context) {
        for number in 0..self.grids.len() as u16 {
            let CanvasGrid { canvas, nodes: 1.., ref grid, .. } = self.grids[usize::from(number)] else {
                continue;
            };
            if cx.canvas(canvas).is_err() {
                for slot in grid.near(Rect { min: Vec2::MIN, max: Vec2::MAX }) {
                    self.homes[slot.index()] = Home::default();
                    self.portals.remove(&slot);
                }
                self.release_grid(number);
            }
        }
    }

    fn indexed(&self, slot: Slot) -> Option<&Home> {
        self.homes.get(slot.index()).filter(|home| home.grid > 0)
    }

    /// Takes a changed slot out of the index, unless it can be moved within it. Returns whether it may need putting back.
    fn lift(&mut self, cx: &Context, slot: Slot, change: Change) -> bool {
        let Some(&home) = self.indexed(slot) else { return true };
        let from = Footprint::new(home.extent.bounds(), home.level);
        if !change.intersects(Change::RESTACKED | Change::RESHAPED)
            && let Some(Wanted { extent, form, portal, .. }) = wanted_after_move(cx, slot, home.form)
            && from
                .moved_to(extent.bounds())
                .is_some_and(|to| self.touch(home.grid - 1).grid.shift(slot, from, to))
        {
            self.homes[slot.index()] = Home { extent, form, ..home };
            self.portals.extend(portal.map(|portal| (slot, portal)));
            return false;
        }
        let on_canvas = self.touch(home.grid - 1);
        on_canvas.grid.remove(slot, from);
        on_canvas.nodes -= 1;
        self.homes[slot.index()] = Home::default();
        self.portals.remove(&slot);
        true
    }

    fn place(&mut self, cx: &Context, slot: Slot) {
        let Some(Wanted { placed, extent, form, portal }) = wanted(cx, slot) else { return };
        let number = self.grid_number(placed.canvas);
        let on_canvas = self.touch(number);
        on_canvas.nodes += 1;
        let footprint = on_canvas.grid.footprint(extent.bounds());
        if slot.index() >= self.homes.len() {
            reserve_tightly(&mut self.homes, slot.index() + 1);
            self.homes.resize(slot.index() + 1, Home::default());
        }
        let (rank, generation) = (Rank::of(cx, &placed), Slot::generation(placed.node));
        self.homes[slot.index()] =
            Home { extent, rank, generation, grid: number + 1, level: footprint.level, form };
        self.grids[usize::from(number)].grid.insert(slot, footprint, |a, b| compare(cx, &self.homes, a, b));
        self.portals.extend(portal.map(|portal| (slot, portal)));
    }

    /// Moving a node is a chain of cache misses. Reading a run's memory first lets those of its nodes overlap.
    fn warm(&self, run: &[(Slot, Change)]) {
        for &(slot, _) in run {
            std::hint::black_box(self.homes.get(slot.index()).map(|home| home.grid));
        }
        for home in run.iter().filter_map(|&(slot, _)| self.indexed(slot)) {
            self.grids[usize::from(home.grid - 1)]
                .grid
                .warm(Footprint::new(home.extent.bounds(), home.level));
        }
    }

    /// Every changed node leaves before any returns, since finding a place compares with those that stayed.
    fn apply(&mut self, cx: &Context, changes: &mut [(Slot, Change)]) {
        for run in changes.chunks_mut(RUN) {
            self.warm(run);
            for (slot, change) in run {
                if !self.lift(cx, *slot, *change) {
                    *slot = Slot::NONE;
                }
            }
        }
        for &number in &self.touched {
            self.grids[usize::from(number)].grid.sweep(|slot| self.homes[slot.index()].grid == 0);
        }
        for slot in changes.iter().filter_map(|(slot, _)| slot.some()) {
            self.place(cx, slot);
        }
        while let Some(number) = self.touched.pop() {
            let on_canvas = &mut self.grids[usize::from(number)];
            on_canvas.is_touched = false;
            let compare = |a, b| compare(cx, &self.homes, a, b);
            on_canvas.grid.merge(compare);
            on_canvas.grid.list_if_few(
                on_canvas.nodes,
                |slot| self.homes[slot.index()].extent.bounds(),
                compare,
            );
            if on_canvas.nodes == 0 {
                self.release_grid(number);
            }
        }
    }
}

fn update(cx: &mut Context) {
    let Some(feed) = cx.extension_mut::<PickIndex>().feed.filter(|&feed| has_changes(cx, feed)) else {
        return;
    };
    let mut index = std::mem::take(cx.extension_mut::<PickIndex>());
    let mut changes = std::mem::take(&mut index.changes);
    take_changes(cx, feed, &mut changes);
    if std::mem::replace(&mut index.canvas_revision, canvas_revision(cx)) != canvas_revision(cx) {
        index.forget_removed_canvases(cx);
    }
    index.apply(cx, &mut changes);
    if !index.growth.is_burst(index.homes.len()) {
        index.changes = changes;
    }
    *cx.extension_mut() = index;
}

/// Starts keeping the index, from the next settle on.
pub(crate) fn keep_index(cx: &mut Context) {
    if cx.extension_mut::<PickIndex>().feed.is_none() {
        let feed = subscribe_to_changes(cx, Change::MOVED | Change::RESHAPED | Change::RESTACKED);
        cx.extension_mut::<PickIndex>().feed = Some(feed);
        add_pass(cx, Phase::Index, "picking", update);
    }
}

/// Sets what answers points beneath the 2D nodes.
pub fn set_underlay(cx: &mut Context, underlay: Underlay) {
    keep_index(cx);
    cx.extension_mut::<PickIndex>().underlay = Some(underlay);
}

pub(super) fn underlay(cx: &Context) -> Option<&Underlay> {
    cx.extension::<PickIndex>()?.underlay.as_ref()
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
