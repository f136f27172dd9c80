//! The arena of nodes, its links, and what flows down them.

use std::ops::{Index, IndexMut};

use glam::{Affine2, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::change_lists::{Change, ChangeLists};
use super::child_index::ChildIndex;
use super::node::{Details, Node, Suppression, flag};
use super::prefetch::{LOOK_AHEAD, prefetch};
use super::transform_parts::{LinearPart, Position};
use super::{Growth, reserve_tightly};
use crate::math::transform::Transform;
use crate::world::arena::Arena;
use crate::world::ids::{NodeId, SceneId, Slot, StageId};
use crate::world::lookup_counter::count_lookup;

/// A child with fewer than this many before it is found by walking past them.
const FEW_CHILDREN: usize = 64;
/// About as many nodes as a core's own cache holds.
const CACHED_NODES: usize = 4096;

#[derive(Clone)]
pub(crate) struct Tree {
    ids: Arena<NodeId, ()>,
    /// A slot was freed since the free ones were last sorted.
    has_freed: bool,
    nodes: Vec<Node>,
    details: Vec<Details>,
    positions: Vec<Position>,
    /// The parent of every scene's root, so that one tree order covers all scenes.
    pub top: Slot,
    /// The nodes whose positions are marked as moved.
    moved: Vec<Slot>,
    /// For the nodes that were asked for a child far down their list.
    child_indices: FxHashMap<Slot, ChildIndex>,
    /// The nodes whose parked behaviours may run again.
    pub unparked: Vec<NodeId>,
    pub change_lists: ChangeLists,
    growth: Growth,
}

impl Index<Slot> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        count_lookup();
        &self.nodes[slot.index()]
    }
}

impl IndexMut<Slot> for Tree {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[slot.index()]
    }
}

impl Tree {
    pub fn new() -> Self {
        let mut tree = Self {
            ids: Arena::default(),
            has_freed: false,
            nodes: Vec::new(),
            details: Vec::new(),
            positions: Vec::new(),
            top: Slot::NONE,
            moved: Vec::new(),
            child_indices: FxHashMap::default(),
            unparked: Vec::new(),
            change_lists: ChangeLists::default(),
            growth: Growth::default(),
        };
        let top = tree.allocate(StageId::default(), SceneId::default());
        tree[top].set(flag::ROOT | flag::ACTIVE | flag::SHOWN, true);
        tree.positions[top.index()].is_moved = false;
        tree.moved.clear();
        tree.top = top;
        tree
    }

    /// Slots in use: the living, the dead that are not yet freed, and the hidden roots.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// The node in a slot, if it is alive.
    #[inline]
    pub fn living(&self, slot: Slot) -> Option<&Node> {
        self.nodes.get(slot.index()).filter(|node| !node.has(flag::DEAD))
    }

    #[inline]
    pub fn details(&self, slot: Slot) -> &Details {
        &self.details[slot.index()]
    }

    /// The details of a node that is alive or not yet freed.
    #[inline]
    pub fn details_of(&self, node: &Node) -> &Details {
        self.details(Slot::of(node.id))
    }

    #[inline]
    pub fn details_mut(&mut self, slot: Slot) -> &mut Details {
        &mut self.details[slot.index()]
    }

    #[inline]
    pub fn parts_mut(&mut self, slot: Slot) -> (&mut Node, &mut Details) {
        (&mut self.nodes[slot.index()], &mut self.details[slot.index()])
    }

    #[inline]
    pub fn is_active_in(&self, slot: Slot, stage: StageId) -> bool {
        self[slot].has(flag::ACTIVE) && self.details(slot).stage == stage
    }

    /// Asks for the memory of a node that will soon be read.
    #[inline]
    pub fn prefetch(&self, slot: Slot) {
        prefetch(&self.nodes, slot.index());
    }

    /// The node with this id, if it is alive or not yet freed.
    #[inline]
    pub fn unfreed(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(Slot::of(id).index()).filter(|node| node.id == id)
    }

    pub fn all_living(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| !node.has(flag::DEAD))
    }

    pub fn subscribe(&mut self, interest: Change) -> super::change_lists::ChangeListId {
        let living = self.nodes.iter().filter(|node| !node.has(flag::DEAD));
        self.change_lists.subscribe(interest, living.map(|node| Slot::of(node.id)))
    }

    pub fn allocate(&mut self, stage: StageId, scene: SceneId) -> Slot {
        let id = self.ids.insert(());
        let slot = Slot::of(id);
        if slot.index() >= self.nodes.len() {
            reserve_tightly(&mut self.nodes, slot.index() + 1);
            self.nodes.resize_with(slot.index() + 1, Node::vacant);
            reserve_tightly(&mut self.details, slot.index() + 1);
            self.details.resize_with(slot.index() + 1, Details::vacant);
            reserve_tightly(&mut self.positions, slot.index() + 1);
            self.positions.resize(slot.index() + 1, Position::default());
        }
        self[slot] = Node::new(id);
        *self.details_mut(slot) = Details::new(stage, scene);
        self.mark_moved(slot);
        self.change_lists.mark(slot, Change::ALL);
        slot
    }

    /// Makes the ids of the coming nodes compare as they would in a new world, whichever nodes went before.
    pub fn sort_free_slots(&mut self) {
        if std::mem::take(&mut self.has_freed) {
            // The arena never gives out slot 0.
            self.ids.sort_free_slots(self.nodes.len() - 1 - self.ids.len());
        }
    }

    pub fn free(&mut self, slot: Slot) {
        self.has_freed = true;
        self.ids.remove(self[slot].id);
        if !self.child_indices.is_empty() {
            self.child_indices.remove(&slot);
        }
        self[slot] = Node::vacant();
        *self.details_mut(slot) = Details::vacant();
        self.positions[slot.index()] = Position::default();
    }

    /// Puts a detached subtree under `parent`, ahead of its child `before` or else last.
    pub fn link(&mut self, slot: Slot, parent: Slot, before: Slot) {
        let previous =
            before.some().map_or(self.details(parent).last_child, |before| self.details(before).previous);
        let (node, details) = self.parts_mut(slot);
        (node.parent, details.previous, node.next) = (parent, previous, before);
        match previous.some() {
            Some(previous) => self[previous].next = slot,
            None => self[parent].first_child = slot,
        }
        match before.some() {
            Some(before) => self.details_mut(before).previous = slot,
            None => self.details_mut(parent).last_child = slot,
        }
        self.change_lists.mark(parent, Change::CHILDREN);
        self.assign_sequence(slot);
        if let Some(index) = self.child_indices.get_mut(&parent) {
            index.insert(&self.details, slot);
        }
    }

    /// Takes a subtree out of its parent's children. Its `parent` stays, for the removal hooks to read.
    pub fn unlink(&mut self, slot: Slot) {
        let (&Node { parent, next, .. }, previous) = (&self[slot], self.details(slot).previous);
        if let Some(index) = self.child_indices.get_mut(&parent) {
            index.remove(&self.details, slot);
            if index.is_empty() {
                self.child_indices.remove(&parent);
            }
        }
        match previous.some() {
            Some(previous) => self[previous].next = next,
            None => self[parent].first_child = next,
        }
        match next.some() {
            Some(next) => self.details_mut(next).previous = previous,
            None => self.details_mut(parent).last_child = previous,
        }
        (self.details_mut(slot).previous, self[slot].next) = (Slot::NONE, Slot::NONE);
        self.change_lists.mark(parent, Change::CHILDREN);
    }

    fn children(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(self[parent].first_child.some(), |&child| self[child].next.some())
    }

    /// The child that has `index` others before it.
    pub fn nth_child(&mut self, parent: Slot, index: usize) -> Option<Slot> {
        if index < FEW_CHILDREN {
            return self.children(parent).nth(index);
        }
        if index >= self.len() {
            return None;
        }
        if !self.child_indices.contains_key(&parent) {
            self.children(parent).nth(FEW_CHILDREN)?;
            self.child_indices.insert(parent, ChildIndex::new(&self.children(parent).collect::<Vec<_>>()));
        }
        self.child_indices[&parent].get(index)
    }

    /// The node after `slot` in tree order, within the subtree of `root`.
    #[inline]
    pub fn after(&self, slot: Slot, root: Slot) -> Option<Slot> {
        self[slot].first_child.some().or_else(|| self.after_subtree(slot, root))
    }

    /// The node after all of `slot`'s descendants, within the subtree of `root`.
    #[inline]
    pub fn after_subtree(&self, mut slot: Slot, root: Slot) -> Option<Slot> {
        while slot != root {
            if let Some(next) = self[slot].next.some() {
                return Some(next);
            }
            slot = self[slot].parent;
        }
        None
    }

    /// `root` and its descendants, in tree order.
    pub fn subtree(&self, root: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(root), move |&slot| self.after(slot, root))
    }

    /// `slot` and its ancestors, the hidden roots included.
    #[inline]
    pub fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(slot), |&slot| self[slot].parent.some())
    }

    pub fn mark_subtree(&mut self, root: Slot, change: Change) {
        let mut next = Some(root);
        while let Some(slot) = next {
            self.change_lists.mark(slot, change);
            next = self.after(slot, root);
        }
    }

    /// Has the parked behaviours of an active node put back on the schedule.
    #[inline]
    fn unpark(&mut self, slot: Slot) {
        let node = &mut self.nodes[slot.index()];
        if node.has(flag::PARKED) && node.has(flag::ACTIVE) {
            node.set(flag::PARKED, false);
            self.unparked.push(node.id);
        }
    }

    /// Recomputes what a subtree inherits, and reports `change` for all of it.
    pub fn inherit(&mut self, root: Slot, change: Change) {
        let mut next = Some(root);
        while let Some(slot) = next {
            let parent_slot = self[slot].parent;
            let Node { flags, depth, group, mask, .. } = self[parent_slot];
            let Details { canvas, layer, order, .. } = *self.details(parent_slot);
            let (node, details) = self.parts_mut(slot);
            node.depth = depth + 1;
            let is_on = node.has(flag::OWN_ACTIVE) && details.suppression != Some(Suppression::Inactive);
            node.set(flag::ACTIVE, flags & flag::ACTIVE != 0 && is_on);
            let shown = flags & flag::SHOWN != 0 && node.has(flag::ACTIVE) && node.has(flag::OWN_VISIBLE);
            node.set(flag::SHOWN, shown && details.suppression.is_none());
            if !node.has(flag::OWN_CANVAS) {
                details.canvas = canvas;
            }
            if !node.has(flag::OWN_MASK) {
                node.mask = mask;
            }
            // Stacking and groups stop where the canvas changes.
            let (layer, order, group) = match (details.canvas == canvas, flags & flag::GROUP != 0) {
                (false, _) => (0, 0, Slot::NONE),
                (true, true) => (layer, order, parent_slot),
                (true, false) => (layer, order, group),
            };
            if !node.has(flag::OWN_LAYER) {
                details.layer = layer;
            }
            if !node.has(flag::OWN_ORDER) {
                details.order = order;
            }
            node.group = group;
            self.unpark(slot);
            self.change_lists.mark(slot, change);
            next = self.after(slot, root);
        }
    }

    #[inline]
    pub fn local(&self, slot: Slot) -> Transform {
        self.details(slot).linear.at(self.positions[slot.index()].value)
    }

    #[inline]
    pub fn local_affine(&self, slot: Slot) -> Affine2 {
        self.local(slot).to_affine(self[slot].size)
    }

    /// Also marks the node as moved.
    #[inline]
    pub fn set_local(&mut self, slot: Slot, local: Transform) {
        self.details_mut(slot).linear = LinearPart::of(local);
        let position = &mut self.positions[slot.index()];
        (position.value, position.has_pivot) = (local.position, local.pivot != Vec2::ZERO);
        self.mark_moved(slot);
    }

    /// Says whether a node may be moved with no look at it. See [`Position::checked_generation`].
    #[inline]
    pub fn allow_fast_moves(&mut self, slot: Slot, is_allowed: bool) {
        self.positions[slot.index()].checked_generation =
            if is_allowed { Slot::generation(self[slot].id) } else { 0 };
    }

    /// The position of a node that may be moved with no look at it.
    #[inline]
    pub fn fast_position(&self, node: NodeId) -> Option<Vec2> {
        let position = self.positions.get(Slot::of(node).index())?;
        (position.checked_generation == Slot::generation(node)).then_some(position.value)
    }

    /// Also marks the node as moved, and asks for it, so that it is in the cache when the world settles.
    #[inline]
    pub fn set_position(&mut self, slot: Slot, position: Vec2) {
        let own = &mut self.positions[slot.index()];
        own.value = position;
        if !std::mem::replace(&mut own.is_moved, true) {
            own.is_only_shifted = true;
            self.moved.push(slot);
        }
        if self.moved.len() <= CACHED_NODES {
            self.prefetch(slot);
        }
    }

    #[inline]
    pub fn is_moved(&self, slot: Slot) -> bool {
        self.positions[slot.index()].is_moved
    }

    #[inline]
    pub fn mark_moved(&mut self, slot: Slot) {
        self.positions[slot.index()].is_only_shifted = false;
        if !std::mem::replace(&mut self.positions[slot.index()].is_moved, true) {
            self.moved.push(slot);
        }
    }

    /// Gives back its work list if many nodes were added since the last call, and returns whether they were.
    pub fn end_burst(&mut self) -> bool {
        let is_burst = self.growth.is_burst(self.nodes.len());
        if is_burst {
            self.moved.shrink_to_fit();
        }
        is_burst
    }

    pub fn has_moved_nodes(&self) -> bool {
        !self.moved.is_empty()
    }

    #[inline]
    fn highest_moved(&self, slot: Slot) -> Option<Slot> {
        self.lineage(slot).filter(|&slot| self.is_moved(slot)).last()
    }

    /// The world transform as of now: the same bits that the next `update_transforms` will store.
    pub fn world_transform(&self, slot: Slot) -> Affine2 {
        let is_cached = self.moved.is_empty() && !self[slot].has(flag::DEAD);
        let Some(highest) = (!is_cached).then(|| self.highest_moved(slot)).flatten() else {
            return self[slot].world;
        };
        let above = self[highest].parent;
        let stale: SmallVec<[Slot; 32]> = self.lineage(slot).take_while(|&slot| slot != above).collect();
        stale.iter().rev().fold(self[above].world, |world, &slot| world * self.local_affine(slot))
    }

    pub fn update_transforms(&mut self) {
        // Neither it nor an ancestor is marked as moved. Siblings tend to move one after another.
        let mut settled = self.top;
        for index in 0..self.moved.len() {
            if let Some(&ahead) = self.moved.get(index + LOOK_AHEAD) {
                self.prefetch(ahead);
                prefetch(&self.positions, ahead.index());
            }
            let moved = self.moved[index];
            if !self.is_moved(moved) || self[moved].has(flag::DEAD) {
                continue;
            }
            let root = if self[moved].parent == settled {
                moved
            } else {
                self.highest_moved(moved).unwrap_or(moved)
            };
            settled = self[root].parent;
            let mut next = Some(root);
            while let Some(slot) = next {
                let (above, own) = (&self[self[slot].parent].world, self.positions[slot.index()]);
                let world = if slot == root && own.is_only_shifted && !own.has_pivot {
                    Affine2 { translation: above.transform_point2(own.value), ..self[slot].world }
                } else {
                    *above * self.local_affine(slot)
                };
                self.positions[slot.index()].is_moved = false;
                let node = &mut self[slot];
                if world != node.world {
                    node.world = world;
                    self.change_lists.mark(slot, Change::MOVED);
                }
                next = self.after(slot, root);
            }
        }
        self.moved.clear();
    }
}
