//! Keeps each canvas's grid in step with the world.
//!
//! A grid is in its canvas's space, so moving a camera changes one entry of the canvas that the camera is on.

use glam::{Affine2, Vec2};
use rustc_hash::FxHashMap;
use viewfinder_core::internal::{
    Change, FeedId, Growth, Phase, Placement, Slot, add_pass, compare_stacking, has_changes, lens,
    mark_changed, placement, reserve_tightly, subscribe_to_changes, take_changes, try_invert,
};
use viewfinder_core::{CanvasId, Component, Context, Mask, NodeId, Rect, Result, Shape};

use super::collider::Collider;
use super::grid::{Footprint, Grid, Kind, Quantised};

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

/// Where a slot is indexed.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
struct Home {
    footprint: Footprint,
    /// One more than its place in `PickIndex::grids`, or 0 for nowhere.
    grid: u32,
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
    grids: Vec<CanvasGrid>,
    by_canvas: FxHashMap<CanvasId, u32>,
    vacant: Vec<u32>,
    homes: Vec<Home>,
    portals: FxHashMap<Slot, Portal>,
    changes: Vec<(Slot, Change)>,
    growth: Growth,
    touched: Vec<u32>,
}

/// What a slot should have in the index.
struct Wanted {
    canvas: CanvasId,
    bounds: Quantised,
    kind: Kind,
    portal: Option<Portal>,
}

fn wanted(cx: &Context, slot: Slot) -> Option<Wanted> {
    let Placement { node, canvas, is_camera, world, size, .. } =
        placement(cx, slot).filter(|node| node.is_shown)?;
    let collider = cx.get::<Collider>(node).ok();
    let lens = is_camera.then(|| lens(cx, node)).flatten().filter(|lens| lens.camera.interactive);
    let window = if lens.is_some() { Rect::from_size(size) } else { Rect::ZERO };
    let bounds = collider.map_or(window, |collider| collider.bounds(size).union(window));
    if bounds.is_empty() {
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
    let kind = if portal.is_none() && collider.is_some_and(Collider::is_whole_box) {
        Kind::Box
    } else {
        Kind::Other
    };
    Some(Wanted { canvas, bounds: Quantised::new(bounds.transformed(world)), kind, portal })
}

impl PickIndex {
    #[inline]
    pub fn grid(&self, canvas: CanvasId) -> Option<&Grid> {
        Some(&self.grids[*self.by_canvas.get(&canvas)? as usize].grid)
    }

    #[inline]
    pub fn portal(&self, slot: Slot) -> Option<&Portal> {
        self.portals.get(&slot)
    }

    fn touch(&mut self, number: u32) -> &mut CanvasGrid {
        let grid = &mut self.grids[number as usize];
        if !std::mem::replace(&mut grid.is_touched, true) {
            self.touched.push(number);
        }
        grid
    }

    fn grid_number(&mut self, canvas: CanvasId) -> u32 {
        *self.by_canvas.entry(canvas).or_insert_with(|| {
            let number = self.vacant.pop().unwrap_or_else(|| {
                self.grids.push(CanvasGrid::default());
                self.grids.len() as u32 - 1
            });
            self.grids[number as usize].canvas = canvas;
            number
        })
    }

    /// Takes a changed slot out of the index, unless it can be updated where it is. Returns whether it may need putting
    /// back.
    fn lift(&mut self, cx: &Context, slot: Slot, change: Change) -> bool {
        let Some(&Home { footprint, grid: number @ 1.. }) = self.homes.get(slot.index()) else { return true };
        if !change.intersects(Change::RESTACKED | Change::RESHAPED)
            && let Some(Wanted { bounds, kind, portal, .. }) = wanted(cx, slot)
            && bounds.footprint() == footprint
            && self.grids[number as usize - 1].grid.update_in_place(slot, bounds, kind)
        {
            self.portals.extend(portal.map(|portal| (slot, portal)));
            return false;
        }
        let home = self.touch(number - 1);
        home.grid.remove(slot, footprint);
        home.nodes -= 1;
        self.homes[slot.index()] = Home::default();
        self.portals.remove(&slot);
        true
    }

    fn place(&mut self, cx: &Context, slot: Slot) {
        let Some(Wanted { canvas, bounds, kind, portal }) = wanted(cx, slot) else { return };
        let number = self.grid_number(canvas);
        let home = self.touch(number);
        home.grid.insert(slot, bounds, kind, |a, b| compare_stacking(cx, a, b));
        home.nodes += 1;
        if slot.index() >= self.homes.len() {
            reserve_tightly(&mut self.homes, slot.index() + 1);
            self.homes.resize(slot.index() + 1, Home::default());
        }
        self.homes[slot.index()] = Home { footprint: bounds.footprint(), grid: number + 1 };
        self.portals.extend(portal.map(|portal| (slot, portal)));
    }

    /// Every changed node leaves before any returns, since finding a place compares with those that stayed.
    fn apply(&mut self, cx: &Context, changes: &mut Vec<(Slot, Change)>) {
        changes.retain(|&(slot, change)| self.lift(cx, slot, change));
        for &number in &self.touched {
            self.grids[number as usize].grid.sweep(|slot| self.homes[slot.index()].grid == 0);
        }
        for &(slot, _) in changes.iter() {
            self.place(cx, slot);
        }
        for number in self.touched.drain(..) {
            let home = &mut self.grids[number as usize];
            home.is_touched = false;
            home.grid.merge(|a, b| compare_stacking(cx, a, b));
            if home.nodes == 0 {
                self.by_canvas.remove(&std::mem::take(home).canvas);
                self.vacant.push(number);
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
    if world.matrix2 == glam::Mat2::IDENTITY { offset } else { world.matrix2.inverse() * offset }
}
