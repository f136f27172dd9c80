//! What the passes of this and the other crates read from the world, and ask of it.

use std::any::{Any, TypeId, type_name};
use std::cmp::Ordering;

use glam::{Affine2, Vec2};

use crate::error::{Error, Result};
use crate::math::transform::Transform;
use crate::schedule::events::Route;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId, Slot, StageId};
use crate::world::mask::Mask;
use crate::world::store::canvas_graph::Link;
use crate::world::store::change_lists::{Change, ChangeListId};
use crate::world::store::node::flag;
use crate::world::store::sparse::Sparse;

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
        canvas: node.canvas,
        is_shown: node.has(flag::SHOWN),
        is_camera: node.has(flag::CAMERA),
        is_group: node.has(flag::GROUP),
        world: node.world(),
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

/// The one stacking order, for two living nodes of a canvas: `Greater` if `a` is drawn over `b`.
#[inline]
pub fn compare_stacking(cx: &Context, a: Slot, b: Slot) -> Ordering {
    cx.compare_slots(a, b)
}

/// A node's (layer, order, tree order), by which the members of one group, or of none, stack. It holds until the
/// tree next changes.
#[inline]
pub fn stacking_key(cx: &Context, slot: Slot) -> (i32, i32, u64) {
    let node = &cx.tree[slot];
    (node.layer, node.order, node.sequence)
}

/// The child that comes just before this one.
pub fn previous_sibling(cx: &Context, node: NodeId) -> Option<NodeId> {
    let slot = cx.placeable_slot(node).ok()?;
    let is_first = cx.tree[cx.tree[slot].parent].first_child == slot;
    (!is_first).then(|| cx.tree[cx.tree[slot].previous].id)
}

/// Starts a list of the slots that change in these ways. Every living node is on it at first.
pub fn subscribe_to_changes(cx: &mut Context, interest: Change) -> ChangeListId {
    cx.tree.subscribe(interest)
}

/// Whether a list has anything on it.
#[inline]
pub fn has_changes(cx: &Context, change_list: ChangeListId) -> bool {
    cx.tree.change_lists.is_pending(change_list)
}

/// Moves a list into `changes`. A slot may have been freed, or used again, since it was listed.
pub fn take_changes(cx: &mut Context, change_list: ChangeListId, changes: &mut Vec<(Slot, Change)>) {
    cx.tree.change_lists.take(change_list, changes);
}

/// Puts a node on the lists that are interested in this change.
pub fn mark_changed(cx: &mut Context, node: NodeId, change: Change) {
    if cx.is_alive(node) {
        cx.tree.change_lists.mark(Slot::of(node), change);
    }
}

/// Treats every component of every stage as changed, for when something that any may depend on did, such as a font.
pub fn touch_all_components(cx: &mut Context) {
    let roots = cx.scenes.values().map(|scene| Slot::of(scene.root));
    let slots: Vec<Slot> = roots.flat_map(|root| cx.tree.subtree(root)).collect();
    for slot in slots {
        for column in cx.tree[slot].columns.clone() {
            (cx.component_hooks()[usize::from(column)].touch)(cx, cx.tree[slot].id);
        }
    }
}

/// The type names of a node's components, in the order they were attached.
pub fn component_names(cx: &Context, node: NodeId) -> impl Iterator<Item = &'static str> {
    let columns = cx.entry(node).into_iter().flat_map(|node| &node.columns);
    columns.map(|&column| cx.component_hooks()[usize::from(column)].name)
}

/// The name of each type of component, and how many there are.
pub fn component_counts(cx: &Context) -> impl Iterator<Item = (&'static str, usize)> {
    cx.component_hooks().iter().zip(&cx.columns.all).map(|(hooks, column)| (hooks.name, column.len()))
}

/// Whether any node is drawn between two places, so that the picture depends on the tick fraction.
pub fn is_interpolating(cx: &Context) -> bool {
    !cx.in_motion.is_empty()
}

/// Fills `drawn` with the world transforms, at this fraction of a tick, of the nodes that are drawn between two
/// places. When one stops being so, it is listed as moved.
pub(crate) fn interpolated_transforms(cx: &Context, fraction: f32, drawn: &mut Sparse<Affine2>) {
    drawn.clear();
    let tree = &cx.tree;
    let is_moving = |slot: Slot| tree[slot].flags & (flag::IN_MOTION | flag::DEAD) == flag::IN_MOTION;
    let moving = || cx.in_motion.iter().filter(|(node, _)| cx.is_alive(*node) && is_moving(Slot::of(*node)));
    let is_carried = |slot: Slot| tree.lineage(slot).skip(1).any(is_moving);
    let blend =
        |slot: Slot, before: &Transform| before.lerp(&tree.local(slot), fraction).to_affine(tree[slot].size);
    // First the blended local transform of each mover under another, which the walk below turns into a world one.
    for (node, before) in moving().filter(|(node, _)| is_carried(Slot::of(*node))) {
        drawn.set(Slot::of(*node), blend(Slot::of(*node), before));
    }
    // A node that is on record twice comes from its later place.
    for (root, before) in moving().rev().map(|(node, before)| (Slot::of(*node), before)) {
        if drawn.get(root).is_some() {
            continue;
        }
        drawn.set(root, tree[tree[root].parent].world() * blend(root, before));
        for slot in tree.subtree(root).skip(1) {
            let local = drawn.get(slot).unwrap_or_else(|| tree.local_affine(slot));
            drawn.set(slot, drawn.get(tree[slot].parent).unwrap_or_default() * local);
        }
    }
}

/// Tells this world apart from every other, and from itself before a reset.
pub fn epoch(cx: &Context) -> u64 {
    cx.epoch
}

/// Grows whenever a canvas is added, removed, resized or given another background, or the scale factor changes.
pub fn canvas_revision(cx: &Context) -> u64 {
    cx.canvas_revision
}

/// All stages in the order they tick, the main one first.
pub fn stages(cx: &Context) -> &[StageId] {
    &cx.stage_order
}

/// The canvases of all stages.
pub fn all_canvases(cx: &Context) -> impl Iterator<Item = CanvasId> {
    cx.canvases.keys()
}

/// How many ticks a stage has run; 0 if it is gone.
pub fn stage_ticks(cx: &Context, stage: StageId) -> u64 {
    cx.stages.get(stage).map_or(0, |stage| stage.ticks)
}

/// A stage's state of this type, if there is any yet.
#[inline]
pub fn extension_of_stage<T: Any>(cx: &Context, stage: StageId) -> Option<&T> {
    cx.stages.get(stage)?.extensions.get()
}

/// Asks for a stage's next tick to run. A pass with work left calls this every tick.
pub fn keep_awake(cx: &mut Context, stage: StageId) {
    cx.wake_stage(stage);
}

/// Asks for another round of settling.
pub fn settle_again(cx: &mut Context) {
    cx.unsettled = true;
}

/// Whether a tick is running, rather than an event or the settling.
pub fn is_ticking(cx: &Context) -> bool {
    cx.ticking.is_some()
}

/// Whether the node is active and its scene is not paused.
#[inline]
pub fn is_running(cx: &Context, node: NodeId) -> bool {
    cx.entry(node).is_ok_and(|node| cx.is_running(node))
}

/// Whether a stage, or one around it, has quit or was paused from outside. It then gets no input. One that paused
/// itself still does, or nothing could resume it.
pub fn is_stage_frozen(cx: &Context, stage: crate::world::ids::StageId) -> bool {
    std::iter::successors(Some(stage), |&stage| cx.outer_stage(stage))
        .any(|stage| cx.stages.get(stage).is_some_and(|stage| stage.frozen || stage.has_quit))
}

/// Queues an event for a route.
pub fn send_by<E: Any>(cx: &mut Context, route: Route, event: E) {
    cx.enqueue(route, event);
}

/// Calls an event's listeners now, and returns whether one consumed it. For input, from outside any hook.
pub fn deliver_now<E: Any>(cx: &mut Context, route: Route, event: &E) -> bool {
    cx.deliver(route, event, type_name::<E>())
}

/// Runs user code on behalf of a node, and reports its error or panic. Returns whether it succeeded.
pub fn run_hook(
    cx: &mut Context,
    node: NodeId,
    owner: &'static str,
    hook: &'static str,
    work: impl FnOnce(&mut Context) -> Result,
) -> bool {
    cx.entry(node).map(|node| cx.scope_of(node)).is_ok_and(|scope| cx.run_hook(scope, owner, hook, work))
}

/// Reports a failure that has no caller to return to.
pub fn report_fault(cx: &mut Context, node: NodeId, owner: &'static str, hook: &'static str, error: Error) {
    cx.report(node, owner, hook, error);
}

/// Records that the node's `T` makes one surface show another, unless that is a cycle or past a limit.
pub fn link_surfaces<T: Any>(cx: &mut Context, node: NodeId, link: Link) -> Result {
    cx.graph.try_set(&[((node, TypeId::of::<T>()), link)])
}

/// Undoes [`link_surfaces`].
pub fn unlink_surfaces<T: Any>(cx: &mut Context, node: NodeId) {
    cx.graph.remove((node, TypeId::of::<T>()));
}

/// The placements of all living nodes of all stages, in no order.
pub fn all_placements(cx: &Context) -> impl Iterator<Item = Placement> {
    cx.tree.all_living().filter_map(|node| placement(cx, Slot::of(node.id)))
}
