//! Which canvas a node is on, where it stacks there, and which cameras see it.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::error::Result;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId, Slot};
use crate::world::mask::Mask;
use crate::world::store::change_lists::Change;
use crate::world::store::node::{Details, Node, flag};

type Key = (i32, i32, u64);

#[inline]
fn key(node: &Details) -> Key {
    (node.layer, node.order, node.sequence)
}

/// The mask that the node or an ancestor was given; `None` if it only has the default one, or is gone.
pub fn given_mask(cx: &Context, node: NodeId) -> Option<Mask> {
    let slot = cx.living_slot(node).ok()?;
    cx.tree.lineage(slot).any(|slot| cx.tree[slot].has(flag::OWN_MASK)).then(|| cx.tree[slot].mask)
}

impl Context {
    /// The canvas that the node is drawn on.
    #[inline]
    pub fn canvas_of(&self, node: NodeId) -> Result<CanvasId> {
        Ok(self.details(node)?.canvas)
    }

    /// Draws the node and its subtree on this canvas, or with `None` on its parent's. Its transform still follows its
    /// parent's, as plain numbers. A camera cycle is refused.
    pub fn set_canvas(&mut self, node: NodeId, canvas: impl Into<Option<CanvasId>>) -> Result {
        let slot = self.placeable_slot(node)?;
        let own = canvas.into();
        if let Some(canvas) = own {
            self.canvas(canvas)?;
        }
        self.rehost_cameras(slot, own.unwrap_or(self.tree.details(self.tree[slot].parent).canvas))?;
        self.set_inherited(node, flag::OWN_CANVAS, own, |_, it| &mut it.canvas)
    }

    /// The node's layer: the first part of its stacking key.
    pub fn layer(&self, node: NodeId) -> Result<i32> {
        Ok(self.details(node)?.layer)
    }

    /// Sets the layer, or with `None` takes the parent's. Higher layers are drawn over lower ones.
    pub fn set_layer(&mut self, node: NodeId, layer: impl Into<Option<i32>>) -> Result {
        self.set_inherited(node, flag::OWN_LAYER, layer.into(), |_, it| &mut it.layer)
    }

    /// The node's order within its layer.
    pub fn order(&self, node: NodeId) -> Result<i32> {
        Ok(self.details(node)?.order)
    }

    /// Sets the order within the layer, or with `None` takes the parent's. Tree order breaks ties.
    pub fn set_order(&mut self, node: NodeId, order: impl Into<Option<i32>>) -> Result {
        self.set_inherited(node, flag::OWN_ORDER, order.into(), |_, it| &mut it.order)
    }

    /// The channels on which cameras see the node.
    pub fn mask(&self, node: NodeId) -> Result<Mask> {
        Ok(self.entry(node)?.mask)
    }

    /// Sets the channels on which cameras see the node, or with `None` takes the parent's.
    pub fn set_mask(&mut self, node: NodeId, mask: impl Into<Option<Mask>>) -> Result {
        self.set_inherited(node, flag::OWN_MASK, mask.into(), |node, _| &mut node.mask)
    }

    fn set_inherited<T: PartialEq>(
        &mut self,
        node: NodeId,
        own: u16,
        value: Option<T>,
        field: for<'a> fn(&'a mut Node, &'a mut Details) -> &'a mut T,
    ) -> Result {
        let slot = self.living_slot(node)?;
        let (entry, details) = self.tree.parts_mut(slot);
        let differs =
            value.as_ref().map_or(entry.has(own), |value| !entry.has(own) || field(entry, details) != value);
        entry.set(own, value.is_some());
        if let Some(value) = value {
            *field(entry, details) = value;
        }
        if differs {
            self.tree.inherit(slot, Change::RESTACKED);
        }
        Ok(())
    }

    /// How two nodes of one canvas stack: `Greater` if `a` is drawn over `b`. Drawing and picking both use this.
    pub fn compare_stacking(&self, a: NodeId, b: NodeId) -> Result<Ordering> {
        Ok(self.compare_slots(self.living_slot(a)?, self.living_slot(b)?))
    }

    #[inline]
    pub(crate) fn compare_slots(&self, a: Slot, b: Slot) -> Ordering {
        if self.tree[a].group == self.tree[b].group {
            key(self.tree.details(a)).cmp(&key(self.tree.details(b)))
        } else {
            self.compare_across_groups(a, b)
        }
    }

    fn compare_across_groups(&self, a: Slot, b: Slot) -> Ordering {
        // A group stands once for the whole unit, and once more for its own picture among its members.
        let keys = |slot: Slot| -> SmallVec<[Key; 8]> {
            let own = self.tree[slot].has(flag::GROUP).then_some(slot);
            let units = std::iter::successors(Some(slot), |&slot| self.tree[slot].group.some());
            own.into_iter().chain(units).map(|slot| key(self.tree.details(slot))).collect()
        };
        keys(a).iter().rev().cmp(keys(b).iter().rev())
    }
}
