//! Where the transforms are kept, and reading them.

use std::cell::RefCell;

use smallvec::SmallVec;
use viewfinder_core::extend::{Change, ChangeListId, Slot, hashed_nodes, prefetch_whole};
use viewfinder_core::{Context, NodeId, StageId, StateHasher};

use super::place::{Dirty, Place, Reader};
use crate::space::transform::Transform3d;
use crate::space::world_transform::WorldTransform;

pub(super) const ABSENT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(crate) struct TransformTree {
    /// By slot.
    pub(super) rows: Vec<u32>,
    pub(super) all: Vec<Place>,
    /// Rows, which are removed only while this is empty.
    pub(super) dirty: Vec<u32>,
    /// Despawned nodes, whose removal hooks may still ask where they were.
    pub(super) dying: Vec<NodeId>,
    pub(super) unread: [Vec<NodeId>; Reader::ALL.len()],
    /// The nodes that have left their slack. The next pick takes them.
    pub(super) escaped: RefCell<Vec<NodeId>>,
    /// Whether the update that is running is that of a settle.
    pub(super) is_settling: bool,
    pub(super) stages_to_wake: SmallVec<[StageId; 2]>,
    pub(super) change_list: Option<ChangeListId>,
    pub(super) changes: Vec<(Slot, Change)>,
    /// How many teleports there have been.
    pub(super) teleports: u64,
    /// Grows when anything moves, comes or goes.
    pub revision: u64,
}

impl TransformTree {
    #[inline]
    pub(super) fn row(&self, node: NodeId) -> Option<usize> {
        let row = *self.rows.get(Slot::of(node).index())? as usize;
        (self.all.get(row)?.node == node).then_some(row)
    }

    #[inline]
    pub fn find(&self, node: NodeId) -> Option<&Place> {
        self.row(node).map(|row| &self.all[row])
    }

    #[inline]
    pub(super) fn find_mut(&mut self, node: NodeId) -> Option<&mut Place> {
        self.row(node).map(|row| &mut self.all[row])
    }

    /// Asks for the memory that [`find`](Self::find) will soon give.
    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        self.rows.get(Slot::of(node).index()).inspect(|&&row| prefetch_whole(&self.all, row as usize));
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub(super) fn mark_dirty(&mut self, row: usize, dirty: Dirty) {
        let place = &mut self.all[row];
        if place.dirty == Dirty::No {
            place.dirty = dirty;
            self.dirty.push(row as u32);
        } else if dirty == Dirty::All {
            place.dirty = dirty;
        }
    }

    #[inline]
    pub(super) fn parent_row(&self, cx: &Context, node: NodeId) -> Option<usize> {
        match self.find(node) {
            Some(place) if !cx.is_alive(node) => self.row(place.parent?),
            _ => cx.ancestors(node).find_map(|above| self.row(above)),
        }
    }

    #[inline]
    pub(super) fn lineage(&self, cx: &Context, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), move |&row| self.parent_row(cx, self.all[row].node))
    }

    /// A node's world transform as of now: the same bits that the next update will store.
    #[inline]
    pub fn world_transform(&self, cx: &Context, node: NodeId) -> WorldTransform {
        let Some(row) = self.row(node).or_else(|| self.parent_row(cx, node)) else {
            return WorldTransform::IDENTITY;
        };
        if self.dirty.is_empty() {
            return self.all[row].world;
        }
        let rows: SmallVec<[usize; 16]> = self.lineage(cx, row).collect();
        let Some(highest) = rows.iter().rposition(|&row| self.all[row].is_dirty()) else {
            return self.all[row].world;
        };
        let above = rows.get(highest + 1).map(|&row| self.all[row].world);
        let stale = rows[..=highest].iter().rev();
        stale
            .fold(above, |above, &row| Some(WorldTransform::of(above.as_ref(), &self.all[row].local)))
            .unwrap_or(WorldTransform::IDENTITY)
    }

    /// The world transform of the space that a node's own transform is in; `None` if that is the world.
    #[inline]
    pub fn parent_world_transform(&self, cx: &Context, node: NodeId) -> Option<WorldTransform> {
        self.parent_row(cx, node).map(|row| self.world_transform(cx, self.all[row].node))
    }

    /// Where a node is drawn, this far through tick `now`.
    pub fn drawn(&self, place: &Place, now: u64, fraction: f32) -> WorldTransform {
        if place.interpolated_tick != now || now == 0 || fraction >= 1.0 {
            return place.world;
        }
        let (mut moving, mut above) = (SmallVec::<[&Place; 16]>::new(), Some(place));
        while let Some(place) = above.filter(|place| place.interpolated_tick == now) {
            moving.push(place);
            above = place.parent.and_then(|parent| self.find(parent));
        }
        let blend = |above: Option<WorldTransform>, place: &&Place| {
            let is_moving = place.interpolates && place.stamp == now;
            let local = if is_moving { place.before.lerp(&place.local, fraction) } else { place.local };
            Some(WorldTransform::of(above.as_ref(), &local))
        };
        moving.iter().rev().fold(above.map(|place| place.world), blend).unwrap_or(place.world)
    }

    pub(super) fn remove(&mut self, node: NodeId) {
        let Some(row) = self.row(node) else { return };
        self.all.swap_remove(row);
        if let Some(moved) = self.all.get(row) {
            self.rows[Slot::of(moved.node).index()] = row as u32;
        }
        self.rows[Slot::of(node).index()] = ABSENT;
    }
}

#[inline]
pub(crate) fn place(cx: &Context, node: NodeId) -> Option<&Place> {
    cx.resource::<TransformTree>()?.find(node)
}

#[inline]
pub(crate) fn world_transform(cx: &Context, node: NodeId) -> WorldTransform {
    cx.resource::<TransformTree>().map_or(WorldTransform::IDENTITY, |places| places.world_transform(cx, node))
}

#[inline]
pub(crate) fn parent_world_transform(cx: &Context, node: NodeId) -> Option<WorldTransform> {
    cx.resource::<TransformTree>()?.parent_world_transform(cx, node)
}

/// Every 3D node with its own transform, and a number that changes whenever it is teleported.
pub fn own_transforms(cx: &Context) -> impl Iterator<Item = (NodeId, Transform3d, u64)> {
    let places = cx.resource::<TransformTree>().into_iter().flat_map(|places| &places.all);
    places.map(|place| (place.node, place.local, place.last_teleport))
}

/// A number that changes whenever the node or an ancestor is teleported.
pub(crate) fn last_teleport(cx: &Context, node: NodeId) -> u64 {
    let lineage = std::iter::once(node).chain(cx.ancestors(node)).filter_map(|node| place(cx, node));
    lineage.map(|place| place.last_teleport).max().unwrap_or(0)
}

viewfinder_core::resource!(TransformTree, State, hash; transient);

fn hash(places: &TransformTree, cx: &Context, hasher: &mut StateHasher) {
    let in_order = hashed_nodes(cx).zip(0_u64..).take_while(|_| !places.all.is_empty());
    for (Place { local, .. }, index) in in_order.filter_map(|(node, index)| Some((places.find(node)?, index)))
    {
        hasher.add(index);
        hasher.add_floats(local.position.to_array().into_iter().chain(local.scale.to_array()));
        hasher.add_floats(local.rotation.to_array());
    }
}
