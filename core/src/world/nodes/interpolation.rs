//! Where nodes are drawn between two ticks.

use glam::Affine2;

use crate::math::transform::Transform;
use crate::world::context::Context;
use crate::world::ids::Slot;
use crate::world::store::node::flag;
use crate::world::store::sparse::Sparse;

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
        drawn.set(root, tree[tree[root].parent].world * blend(root, before));
        for slot in tree.subtree(root).skip(1) {
            let local = drawn.get(slot).unwrap_or_else(|| tree.local_affine(slot));
            drawn.set(slot, drawn.get(tree[slot].parent).unwrap_or_default() * local);
        }
    }
}
