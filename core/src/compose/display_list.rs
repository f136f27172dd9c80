//! What is drawn on each canvas of a world, and where: kept up to date from the world's list of changes.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::camera_parents::CameraParents;
use super::framing::ViewSpec;
use super::grid::{Grid, GridEntry};
use super::paint_cache::{Content, Difference, Recorder};
use super::pixel_set::area;
use crate::Rect;
use crate::draw::SMOOTHING_REACH;
use crate::math::transform::is_invertible;
use crate::motion::particles::emitter::trails;
use crate::world::context::Context;
use crate::world::group::Group;
use crate::world::ids::{CanvasId, Id, Slot};
use crate::world::mask::Mask;
use crate::world::nodes::interpolation::interpolated_transforms;
use crate::world::screen_sized::with_area;
use crate::world::store::change_lists::{Change, ChangeListId};
use crate::world::store::node::flag;
use crate::world::store::prefetch::{LOOK_AHEAD, prefetch};
use crate::world::store::sparse::Sparse;
use crate::world::store::{Growth, reserve_tightly};

/// All that bounds can reach, with room left to take their size.
const EVERYWHERE: Rect = Rect { min: Vec2::splat(-1e38), max: Vec2::splat(1e38) };
const NO_CANVAS: u16 = u16::MAX;
/// A look at this many nodes of a large canvas tells whether a rectangle holds too many for the grid.
const SAMPLES: usize = 32;

/// A small, dense index for the tables that go by canvas.
#[inline]
pub fn canvas_index(canvas: CanvasId) -> usize {
    // slotmap keeps the index in the low half.
    canvas.bits() as u32 as usize
}

/// Is told what looks different now.
pub(super) trait OnDamage {
    /// A rectangle of the canvas with this index does, on these channels, and so do `reach` pixels of the screen around it.
    fn add(&mut self, canvas: usize, rect: Rect, reach: f32, mask: Mask);

    /// Whether it is known that a change within this rectangle would add nothing.
    fn covers(&self, canvas: usize, rect: Rect) -> bool;
}

/// For a canvas that is about to be drawn whole.
impl OnDamage for () {
    fn add(&mut self, _: usize, _: Rect, _: f32, _: Mask) {}

    fn covers(&self, _: usize, _: Rect) -> bool {
        true
    }
}

/// A node, as it was last drawn.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub content: Content,
    pub mask: Mask,
    canvas: u16,
    /// It must be painted before it is next drawn.
    stale: bool,
    /// It is on its canvas's waiting list.
    waiting: bool,
}

impl Entry {
    const NONE: Self =
        Self { content: Content::Nothing, mask: Mask::NONE, canvas: NO_CANVAS, stale: true, waiting: false };
}

#[derive(Default)]
pub(super) struct CanvasContents {
    id: CanvasId,
    /// Whether a view shows it. If not, changes only join `waiting`, and no component is asked to paint.
    pub is_viewed: bool,
    waiting: Vec<Slot>,
    grid: Grid,
    /// None of its nodes reaches more pixels of the screen beyond its bounds than this.
    reach: f32,
    /// Its nodes that draw something. Unless `is_stacked`, they are in no order, and mixed with repeats and
    /// with nodes that have left.
    stack: Vec<Slot>,
    is_stacked: bool,
    /// The length at which those leftovers are next cleared out of the two lists.
    compact_at: usize,
    pub cameras: BTreeSet<Slot>,
}

pub(super) struct DisplayList {
    pub change_list: ChangeListId,
    changes: Vec<(Slot, Change)>,
    growth: Growth,
    canvas_revision: Option<u64>,
    pub canvases: Vec<CanvasContents>,
    pub entries: Vec<Entry>,
    pub grid_entries: Vec<GridEntry>,
    pub recorder: Recorder,
    pub camera_parents: CameraParents,
    /// The cameras that came, changed or went on a viewed canvas since the last plan, each with that canvas.
    pub changed_cameras: Vec<(usize, Slot)>,
    /// The transforms of the nodes that are drawn between two places, now and in the frame before.
    interpolated: Sparse<Affine2>,
    previously_interpolated: Sparse<Affine2>,
    pub fraction: f32,
    /// What each group leaves of the canvas for its descendants, as found in this frame.
    clip_bounds: FxHashMap<Slot, Rect>,
}

impl DisplayList {
    pub fn new(cx: &mut Context) -> Self {
        let placed = Change::MOVED | Change::RESTACKED | Change::REGROUPED | Change::CHILDREN;
        Self::empty(cx.tree.subscribe(placed | Change::REPAINTED), Recorder::default())
    }

    fn empty(change_list: ChangeListId, recorder: Recorder) -> Self {
        Self {
            change_list,
            changes: Vec::new(),
            growth: Growth::default(),
            canvas_revision: None,
            canvases: Vec::new(),
            entries: Vec::new(),
            grid_entries: Vec::new(),
            recorder,
            camera_parents: CameraParents::default(),
            changed_cameras: Vec::new(),
            interpolated: Sparse::default(),
            previously_interpolated: Sparse::default(),
            fraction: 1.0,
            clip_bounds: FxHashMap::default(),
        }
    }

    /// Forgets everything, so that it is all found and painted again.
    pub fn restart(&mut self, cx: &mut Context) {
        *self = Self::empty(self.change_list, std::mem::take(&mut self.recorder).cleared());
        cx.tree.mark_subtree(cx.tree.top, Change::REPAINTED);
    }

    pub fn is_behind(&self, cx: &Context) -> bool {
        cx.tree.change_lists.is_pending(self.change_list)
            || cx.tree.has_moved_nodes()
            || self.canvas_revision != Some(cx.canvas_revision)
            || (!self.interpolated.is_empty() && self.fraction < 1.0)
    }

    /// From a node's space to its canvas's, as it is drawn.
    #[inline]
    pub fn transform(&self, cx: &Context, slot: Slot) -> Affine2 {
        *self.interpolated.get_ref(slot).unwrap_or(&cx.tree[slot].world)
    }

    /// Takes in all that changed.
    pub fn update(&mut self, cx: &mut Context, fraction: f32, damage: &mut impl OnDamage) {
        if self.canvas_revision.replace(cx.canvas_revision) != Some(cx.canvas_revision) {
            self.update_canvases(cx);
        }
        let mut changes = std::mem::take(&mut self.changes);
        cx.tree.change_lists.take(self.change_list, &mut changes);
        self.camera_parents.update(cx, &mut changes);
        self.clip_bounds.clear();

        std::mem::swap(&mut self.interpolated, &mut self.previously_interpolated);
        self.interpolated.clear();
        self.fraction = fraction;
        if fraction < 1.0 {
            interpolated_transforms(cx, fraction, &mut self.interpolated);
            for slot in trails(cx) {
                if self.interpolated.get(slot).is_some() {
                    self.interpolated.set(slot, cx.tree[slot].world);
                }
            }
        }
        if !(self.interpolated.is_empty() && self.previously_interpolated.is_empty()) {
            let interpolates =
                |slot: Slot| self.interpolated.get(slot) != self.previously_interpolated.get(slot);
            changes.retain(|&(slot, change)| change != Change::MOVED || !interpolates(slot));
            let stopped = self
                .previously_interpolated
                .iter()
                .filter(|&(slot, _)| self.interpolated.get(slot).is_none());
            let moved = self.interpolated.iter().chain(stopped).filter(|&(slot, _)| interpolates(slot));
            changes.extend(moved.map(|(slot, _)| (slot, Change::MOVED)));
        }

        if let Some(slots) = changes.iter().map(|(slot, _)| slot.index() + 1).max()
            && slots > self.entries.len()
        {
            reserve_tightly(&mut self.entries, slots);
            reserve_tightly(&mut self.grid_entries, slots);
            self.entries.resize(slots, Entry::NONE);
            self.grid_entries.resize(slots, GridEntry::NONE);
        }
        for (index, &(slot, change)) in changes.iter().enumerate() {
            if let Some(&(ahead, _)) = changes.get(index + 2 * LOOK_AHEAD) {
                cx.tree.prefetch(ahead);
                prefetch(&self.grid_entries, ahead.index());
            }
            if change != Change::MOVED || !self.try_move(cx, slot, damage) {
                self.update_node(cx, slot, change, damage);
            }
        }
        if !self.growth.is_burst(self.entries.len()) {
            self.changes = changes;
        }
    }

    fn update_canvases(&mut self, cx: &Context) {
        for index in 0..self.canvases.len() {
            if self.canvases[index].id != CanvasId::default()
                && !cx.canvases.contains_key(self.canvases[index].id)
            {
                let CanvasContents { stack, waiting, .. } = std::mem::take(&mut self.canvases[index]);
                for slot in stack.into_iter().chain(waiting) {
                    if usize::from(self.entries[slot.index()].canvas) == index {
                        self.grid_entries[slot.index()] = GridEntry::NONE;
                        self.recorder
                            .discard(std::mem::replace(&mut self.entries[slot.index()], Entry::NONE).content);
                    }
                }
            }
        }
        for id in cx.canvases.keys() {
            if canvas_index(id) >= self.canvases.len() {
                self.canvases.resize_with(canvas_index(id) + 1, CanvasContents::default);
            }
            self.canvases[canvas_index(id)].id = id;
        }
    }

    /// Brings a canvas that no view showed up to date.
    pub fn start_viewing(&mut self, cx: &mut Context, canvas: usize) {
        self.canvases[canvas].is_viewed = true;
        for slot in std::mem::take(&mut self.canvases[canvas].waiting) {
            let entry = &mut self.entries[slot.index()];
            if usize::from(entry.canvas) == canvas && std::mem::take(&mut entry.waiting) {
                self.update_node(cx, slot, Change::RESTACKED, &mut ());
            }
        }
    }

    /// Takes in the move of a plain shape or sprite on a viewed canvas, which is most of what a game changes.
    #[inline(always)]
    fn try_move(&mut self, cx: &Context, slot: Slot, damage: &mut impl OnDamage) -> bool {
        let Entry { content, mask, canvas, stale, .. } = self.entries[slot.index()];
        let canvas = usize::from(canvas);
        if stale || !matches!(content, Content::Shape | Content::Sprite) || !self.canvases[canvas].is_viewed {
            return false;
        }
        let [old, new] = self.place(cx, canvas, slot, Rect::from_size(cx.tree[slot].size), 0.0);
        if !damage.covers(canvas, Rect { min: old.min.min(new.min), max: old.max.max(new.max) }) {
            damage_move([old, new], |rect| damage.add(canvas, rect, 0.0, mask));
        }
        true
    }

    /// Puts a node that paints within `local` into its canvas's grid, and returns its old and new bounds.
    #[inline(always)]
    fn place(&mut self, cx: &Context, canvas: usize, slot: Slot, local: Rect, reach: f32) -> [Rect; 2] {
        // What cannot be mapped back cannot be picked, so it is not drawn either.
        let transform = self.transform(cx, slot);
        let is_drawn = !local.is_empty() && is_invertible(transform);
        let clip = if is_drawn { self.clip_bounds(cx, cx.tree[slot].group) } else { Rect::ZERO };
        let bounds = if clip.is_empty() {
            Rect::ZERO
        } else if reach > 0.0 {
            // It may reach into its clip from outside.
            with_area(local.transformed(transform)).intersection(EVERYWHERE)
        } else {
            local.transformed(transform).intersection(clip)
        };
        let old_bounds = self.grid_entries[slot.index()].bounds;
        self.canvases[canvas].grid.place(&mut self.grid_entries, slot, bounds);
        [old_bounds, bounds]
    }

    #[inline(never)]
    fn update_node(&mut self, cx: &mut Context, slot: Slot, change: Change, damage: &mut impl OnDamage) {
        let shown = cx.tree.living(slot).filter(|node| node.has(flag::SHOWN));
        let canvas = shown
            .map(|_| cx.tree.details(slot).canvas)
            .filter(|&id| self.canvases.get(canvas_index(id)).is_some_and(|contents| contents.id == id));
        let canvas = canvas.map_or(NO_CANVAS, |id| canvas_index(id) as u16);
        if canvas != self.entries[slot.index()].canvas {
            self.remove(slot, damage);
        }
        let Some(contents) = self.canvases.get_mut(usize::from(canvas)) else { return };
        let entry = &mut self.entries[slot.index()];
        entry.canvas = canvas;
        entry.stale |=
            change.intersects(Change::REPAINTED) || self.recorder.has_old_pivot(cx, slot, entry.content);
        let (drew, old_reach) = (entry.content != Content::Nothing, self.recorder.reach(entry.content));
        if !contents.is_viewed {
            return self.defer(slot);
        }

        // Whether a translucent group has children decides how it is faded.
        let regrouped = if cx.tree[slot].has(flag::GROUP) {
            Change::REGROUPED | Change::CHILDREN
        } else {
            Change::REGROUPED
        };
        let mut differs = change.intersects(Change::MOVED | Change::RESTACKED | regrouped);
        let mut is_only_edited = false;
        if std::mem::take(&mut entry.stale) {
            let difference = self.recorder.repaint(cx, slot, &mut entry.content);
            is_only_edited = !differs && difference == Difference::Edits;
            differs |= difference != Difference::None;
            if cx.tree[slot].has(flag::CAMERA) {
                contents.cameras.insert(slot);
            } else if !contents.cameras.is_empty() && contents.cameras.remove(&slot) {
                self.changed_cameras.push((usize::from(canvas), slot));
            }
        }
        if cx.tree[slot].has(flag::CAMERA) {
            self.changed_cameras.push((usize::from(canvas), slot));
        }
        let (node, content) = (&cx.tree[slot], entry.content);
        let local = match content {
            Content::Nothing if !drew => return,
            _ if !differs => return,
            Content::Nothing => Rect::ZERO,
            Content::Shape | Content::Sprite => Rect::from_size(node.size),
            Content::Picture(index) => self.recorder.picture(index).bounds,
        };
        contents.is_stacked &= drew && content != Content::Nothing && !change.intersects(Change::RESTACKED);
        let (old_mask, reach) = (std::mem::replace(&mut entry.mask, node.mask), self.recorder.reach(content));
        if reach > contents.reach {
            contents.reach = reach;
        }
        if !drew {
            let listed = contents.stack.len();
            reserve_tightly(&mut contents.stack, listed + 1);
            contents.stack.push(slot);
            self.compact_if_due(usize::from(canvas));
        }

        let [old_bounds, bounds] = self.place(cx, usize::from(canvas), slot, local, reach);
        if is_only_edited && old_mask == node.mask {
            for edit in &self.recorder.edits {
                let rect = edit.transformed(self.transform(cx, slot)).intersection(old_bounds.union(bounds));
                if !rect.is_empty() {
                    damage.add(usize::from(canvas), rect, 0.0, old_mask);
                }
            }
            return;
        }
        if (old_mask, old_reach) == (node.mask, reach) {
            return damage_move([old_bounds, bounds], |rect| {
                damage.add(usize::from(canvas), rect, reach, old_mask)
            });
        }
        for (bounds, reach, mask) in [(old_bounds, old_reach, old_mask), (bounds, reach, node.mask)] {
            if !bounds.is_empty() {
                damage.add(usize::from(canvas), bounds, reach, mask);
            }
        }
    }

    /// Leaves a change to a node for when its canvas is viewed.
    fn defer(&mut self, slot: Slot) {
        let entry = &mut self.entries[slot.index()];
        let canvas = usize::from(entry.canvas);
        if entry.stale {
            // Its picture may hold images that nothing else does.
            self.recorder.discard(std::mem::take(&mut entry.content));
            self.canvases[canvas].grid.place(&mut self.grid_entries, slot, Rect::ZERO);
            self.canvases[canvas].is_stacked = false;
        }
        if !std::mem::replace(&mut entry.waiting, true) {
            self.canvases[canvas].waiting.push(slot);
            self.compact_if_due(canvas);
        }
    }

    fn remove(&mut self, slot: Slot, damage: &mut impl OnDamage) {
        let entry = std::mem::replace(&mut self.entries[slot.index()], Entry::NONE);
        let Some(contents) = self.canvases.get_mut(usize::from(entry.canvas)) else { return };
        let bounds = self.grid_entries[slot.index()].bounds;
        if !bounds.is_empty() {
            damage.add(usize::from(entry.canvas), bounds, self.recorder.reach(entry.content), entry.mask);
        }
        contents.grid.place(&mut self.grid_entries, slot, Rect::ZERO);
        if contents.cameras.remove(&slot) && contents.is_viewed {
            self.changed_cameras.push((usize::from(entry.canvas), slot));
        }
        contents.is_stacked &= entry.content == Content::Nothing;
        self.recorder.discard(entry.content);
    }

    #[inline]
    fn compact_if_due(&mut self, canvas: usize) {
        let contents = &self.canvases[canvas];
        if contents.stack.len().max(contents.waiting.len()) > contents.compact_at {
            self.compact(canvas);
        }
    }

    fn compact(&mut self, canvas: usize) {
        let CanvasContents { stack, waiting, is_stacked, compact_at, reach, .. } = &mut self.canvases[canvas];
        for list in [&mut *stack, &mut *waiting] {
            list.retain(|slot| usize::from(self.entries[slot.index()].canvas) == canvas);
            list.sort_unstable();
            list.dedup();
        }
        if *reach > 0.0 {
            *reach = stack
                .iter()
                .map(|slot| self.recorder.reach(self.entries[slot.index()].content))
                .fold(0.0, f32::max);
        }
        (*is_stacked, *compact_at) = (false, 2 * stack.len().max(waiting.len()) + 64);
    }

    /// The part of the canvas in which the members of a group can be seen.
    #[inline]
    fn clip_bounds(&mut self, cx: &Context, group: Slot) -> Rect {
        if group == Slot::NONE { EVERYWHERE } else { self.find_clip_bounds(cx, group) }
    }

    fn find_clip_bounds(&mut self, cx: &Context, group: Slot) -> Rect {
        let (mut unknown, mut next) = (SmallVec::<[Slot; 8]>::new(), group);
        let mut clip_bounds = loop {
            let Some(slot) = next.some() else { break EVERYWHERE };
            if let Some(&clip_bounds) = self.clip_bounds.get(&slot) {
                break clip_bounds;
            }
            unknown.push(slot);
            next = cx.tree[slot].group;
        };
        for slot in unknown.into_iter().rev() {
            let (node, transform) = (&cx.tree[slot], self.transform(cx, slot));
            let group = cx.get::<Group>(node.id).copied().unwrap_or_default();
            let is_shut = group.clip_radius().is_some()
                && (node.size.min_element() == 0.0 || !is_invertible(transform));
            if is_shut || group.opacity() == 0.0 {
                clip_bounds = Rect::ZERO;
            } else if group.clip_radius().is_some() {
                clip_bounds = clip_bounds.intersection(Rect::from_size(node.size).transformed(transform));
            }
            self.clip_bounds.insert(slot, clip_bounds);
        }
        clip_bounds
    }

    /// The pixels of a view on which a node may be drawn, smoothed edges aside.
    #[inline]
    pub fn pixels_of(&self, slot: Slot, view: &ViewSpec) -> Rect {
        view.reaching(
            self.grid_entries[slot.index()].bounds,
            self.recorder.reach(self.entries[slot.index()].content),
        )
    }

    /// How many nodes can be seen on a canvas.
    #[inline]
    pub fn count(&self, canvas: usize) -> usize {
        self.canvases[canvas].grid.len()
    }

    /// Fills `found` with the nodes that may be drawn on these pixels of a view, from back to front.
    pub fn find(&mut self, cx: &Context, view: &ViewSpec, pixels: Rect, found: &mut Vec<Slot>) {
        let canvas = canvas_index(view.canvas);
        let rect =
            view.to_canvas(pixels.grown(SMOOTHING_REACH + view.reach_in_pixels(self.canvases[canvas].reach)));
        let rect = Rect { min: rect.min.map(f32::next_down), max: rect.max.map(f32::next_up) };
        let Self { canvases, entries, grid_entries, .. } = self;
        let CanvasContents { grid, stack, is_stacked, .. } = &mut canvases[canvas];
        let is_seen = |slot: &Slot| view.sees(entries[slot.index()].mask);
        found.clear();
        // Sorting a large share of the nodes costs more than walking through all of them in order.
        let budget = stack.len() / if *is_stacked { 8 } else { 2 };
        let is_in_rect = |slot: &Slot| grid_entries[slot.index()].bounds.intersects(rect);
        let is_mostly_in_rect = stack.len() > SAMPLES * SAMPLES
            && stack.iter().step_by(stack.len() / SAMPLES).filter(|slot| is_in_rect(slot)).count()
                > SAMPLES / 2;
        if !is_mostly_in_rect && grid.find(grid_entries, rect, budget, found) {
            found.retain(is_seen);
            return found.sort_unstable_by(|&a, &b| cx.compare_slots(a, b));
        }
        if !std::mem::replace(is_stacked, true) {
            stack.retain(|slot| {
                let entry = &entries[slot.index()];
                usize::from(entry.canvas) == canvas && entry.content != Content::Nothing
            });
            // Most of it is in order already, which this sort makes use of.
            stack.sort_by(|&a, &b| cx.compare_slots(a, b));
            stack.dedup();
        }
        found.clear();
        for slot in &*stack {
            if is_in_rect(slot) && is_seen(slot) {
                found.push(*slot);
            }
        }
    }

    pub fn trim(&mut self, cx: &Context) {
        self.recorder.trim(cx);
        (self.changes, self.clip_bounds, self.previously_interpolated) = Default::default();
        for canvas in 0..self.canvases.len() {
            self.compact(canvas);
            self.canvases[canvas].stack.shrink_to_fit();
            self.canvases[canvas].grid.rehash(&mut self.grid_entries);
        }
    }
}

/// Damages a node's old bounds and its new ones. After a short move, the rectangle round both is no larger than the two.
#[inline(always)]
fn damage_move([old, new]: [Rect; 2], mut damage: impl FnMut(Rect)) {
    let both = Rect { min: old.min.min(new.min), max: old.max.max(new.max) };
    if old.intersects(new) && area(both) <= area(old) + area(new) {
        return damage(both);
    }
    [old, new].into_iter().filter(|bounds| !bounds.is_empty()).for_each(damage);
}
