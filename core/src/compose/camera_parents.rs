//! The parents of cameras, such as title bars.
//!
//! An upright camera is snapped to whole pixels. So are the boxes of its parent, or their smoothed edge would let
//! what is behind show between the two.

use rustc_hash::FxHashMap;

use crate::world::context::Context;
use crate::world::ids::Slot;
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;

#[derive(Default)]
pub(super) struct CameraParents {
    by_camera: FxHashMap<Slot, Slot>,
    /// How many cameras each has as children.
    counts: FxHashMap<Slot, u32>,
}

impl CameraParents {
    #[inline]
    pub fn has(&self, cx: &Context, slot: Slot) -> bool {
        cx.tree[slot].first_child != Slot::NONE && self.counts.contains_key(&slot)
    }

    /// Takes in the changes, and adds a move for each node that gained or lost a camera.
    #[inline]
    pub fn update(&mut self, cx: &Context, changes: &mut Vec<(Slot, Change)>) {
        for index in 0..changes.len() {
            let (slot, change) = changes[index];
            if change == Change::MOVED {
                continue;
            }
            let camera = cx.tree.living(slot).filter(|node| node.has(flag::CAMERA));
            let now = camera.and_then(|node| node.parent.some());
            let before = match now {
                Some(parent) => self.by_camera.insert(slot, parent),
                None if self.by_camera.is_empty() => None,
                None => self.by_camera.remove(&slot),
            };
            if before == now {
                continue;
            }
            if let Some(parent) = before
                && let Some(count @ 2..) = self.counts.remove(&parent)
            {
                self.counts.insert(parent, count - 1);
            }
            if let Some(parent) = now {
                *self.counts.entry(parent).or_default() += 1;
            }
            changes.extend(before.into_iter().chain(now).map(|parent| (parent, Change::MOVED)));
        }
    }
}
