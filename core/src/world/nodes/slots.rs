//! Reading nodes by their slots, for steps that keep tables of their own.

use std::cmp::Ordering;

use glam::{Affine2, Vec2};

use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId, Slot};
use crate::world::mask::Mask;
use crate::world::store::node::flag;

/// Where a living node is, as of the last settle.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The node.
    pub node: NodeId,
    /// The canvas it is on, which may be gone.
    pub canvas: CanvasId,
    /// Whether it and its ancestors are active and visible.
    pub is_shown: bool,
    /// Whether it has a `Camera`.
    pub is_camera: bool,
    /// Whether it has a `Group`.
    pub is_group: bool,
    /// From its space to the canvas's. It may be flat or not finite: see `try_invert`.
    pub world: Affine2,
    /// The size of its box.
    pub size: Vec2,
    /// The channels on which cameras see it.
    pub mask: Mask,
    /// The nearest group above it on its canvas.
    pub group: Option<Slot>,
}

/// The placement of the node in a slot, if one lives there.
#[inline]
pub fn placement(cx: &Context, slot: Slot) -> Option<Placement> {
    cx.tree.living(slot).map(|node| Placement {
        node: node.id,
        canvas: cx.tree.details(slot).canvas,
        is_shown: node.has(flag::SHOWN),
        is_camera: node.has(flag::CAMERA),
        is_group: node.has(flag::GROUP),
        world: node.world,
        size: node.size,
        mask: node.mask,
        group: node.group.some(),
    })
}

/// Asks for the memory that [`placement`] will soon read.
#[inline]
pub fn prefetch_placement(cx: &Context, slot: Slot) {
    cx.tree.prefetch(slot);
}

/// What decides how far a change to a living node's transform reaches.
#[derive(Clone, Copy, Debug)]
pub struct Relatives {
    /// Whether it has a parent other than its scene's root.
    pub has_parent: bool,
    /// Whether it has a child.
    pub has_children: bool,
    /// Whether it is [`Interpolated`](crate::Interpolated).
    pub is_interpolated: bool,
}

/// The relatives of a node, if it lives.
#[inline]
pub fn relatives(cx: &Context, id: NodeId) -> Option<Relatives> {
    cx.tree.unfreed(id).filter(|node| !node.has(flag::DEAD)).map(|node| Relatives {
        has_parent: node.parent.some().is_some_and(|parent| !cx.tree[parent].has(flag::ROOT)),
        has_children: node.first_child != Slot::NONE,
        is_interpolated: node.has(flag::INTERPOLATED),
    })
}

/// The placements of all living nodes of all stages, in no order.
pub fn all_placements(cx: &Context) -> impl Iterator<Item = Placement> {
    cx.tree.all_living().filter_map(|node| placement(cx, Slot::of(node.id)))
}

/// The one stacking order, for two living nodes of a canvas: `Greater` if `a` is drawn over `b`.
#[inline]
pub fn compare_stacking(cx: &Context, a: Slot, b: Slot) -> Ordering {
    cx.compare_slots(a, b)
}

/// A node's (layer, order, tree order), by which the members of one group, or of none, stack. It holds until the
/// tree next changes.
#[inline]
pub fn stacking_key(cx: &Context, slot: Slot) -> (i32, i32, u64) {
    let node = cx.tree.details(slot);
    (node.layer, node.order, node.sequence)
}

/// The child that comes just before this one.
pub fn previous_sibling(cx: &Context, node: NodeId) -> Option<NodeId> {
    let slot = cx.placeable_slot(node).ok()?;
    let is_first = cx.tree[cx.tree[slot].parent].first_child == slot;
    (!is_first).then(|| cx.tree[cx.tree.details(slot).previous].id)
}
