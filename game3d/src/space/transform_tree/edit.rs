//! Making nodes 3D ones, and changing their transforms.

use glam::{Quat, Vec3};
use smallvec::SmallVec;
use viewfinder_core::extend::{Change, Slot, Step, is_ticking, on_reparent, prefetch_whole, watch_changes};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::nodes::relatives;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Context, Error, Keep, NodeId, Result};

use super::place::{Dirty, Place};
use super::store::{ABSENT, TransformTree, parent_world_transform, place, world_transform};
use super::update::settle;
use crate::checks::require;
use crate::simd::{Affine3A, Vec3A};
use crate::space::transform::Transform3d;
use crate::space::world_transform::WorldTransform;

/// The node's place. It becomes a 3D node, at its parent's origin, if it was none.
pub(crate) fn ensure(cx: &mut Context, node: NodeId) -> Result<&mut Place> {
    if !cx.is_alive(node) {
        return Err(Error::StaleNode(node));
    }
    if place(cx, node).is_none() {
        add(cx, node)?;
    }
    cx.resource_mut::<TransformTree>().find_mut(node).ok_or(Error::StaleNode(node))
}

/// Gives a node a transform that it had before. Normalising that again could change its last bits.
pub(crate) fn restore(cx: &mut Context, node: NodeId, local: Transform3d) -> Result {
    local.checked()?;
    let place = ensure(cx, node)?;
    if place.local != local {
        (place.local, place.has_jumped) = (local, true);
        let places = cx.resource_mut::<TransformTree>();
        places.row(node).inspect(|&row| places.mark_dirty(row, Dirty::All));
    }
    Ok(())
}

/// Whether `node` may go after `target`.
pub(crate) fn check_target(cx: &Context, node: NodeId, target: NodeId) -> Result {
    let is_together = cx.stage_of(node)? == cx.stage_of(target)?;
    require(is_together, "a node that another goes after", "must be in the same stage")
}

/// Has the stage tick whenever `target` has moved or gone.
pub(crate) fn watch_target(cx: &mut Context, node: NodeId, target: NodeId) -> Result {
    check_target(cx, node, target)?;
    ensure(cx, target)?.is_target = true;
    Ok(())
}

#[cold]
fn add(cx: &mut Context, node: NodeId) -> Result {
    if cx.scene_root(cx.scene_of(node)?)? == node {
        return Err(Error::Invalid {
            what: "a scene's root",
            why: "has no place in 3D; spawn a node instead",
        });
    }
    if cx.resource_mut::<TransformTree>().change_list.is_none() {
        cx.resource_mut::<TransformTree>().change_list =
            Some(watch_changes(cx, Change::RESTACKED | Change::REGROUPED));
        set_step(cx, Step::Transforms3d, settle);
        on_reparent(cx, reparent);
    }
    let place = Place::new(node, cx.stage_of(node)?, cx.ticks());
    let (places, slot) = (cx.resource_mut::<TransformTree>(), Slot::of(node).index());
    if slot >= places.rows.len() {
        places.rows.resize(slot + 1, ABSENT);
    }
    // The slot's last node may have gone so lately that its place is still here.
    places.wake_if_target(places.rows[slot] as usize);
    match places.all.get_mut(places.rows[slot] as usize) {
        Some(old) => *old = place,
        None => {
            places.rows[slot] = places.all.len() as u32;
            places.all.push(place);
        }
    }
    places.mark_dirty(places.rows[slot] as usize, Dirty::All);
    Ok(())
}

#[cold]
fn add_at(cx: &mut Context, node: NodeId, local: Transform3d) -> Result {
    let places = cx.resource_mut::<TransformTree>();
    places.teleports += 1;
    let teleport = places.teleports;
    let place = ensure(cx, node)?;
    (place.local, place.last_teleport) = (local, teleport);
    Ok(())
}

/// Changes a node's own transform. With `jumps` it is not drawn on its way there, nor swept.
#[inline]
pub(crate) fn change(
    cx: &mut Context,
    node: NodeId,
    jumps: bool,
    edit: impl FnOnce(Transform3d) -> Transform3d,
) -> Result {
    let edit = |local: &Transform3d| Ok(Some(edit(*local).checked()?).filter(|new| new != local));
    change_checked(cx, node, (jumps, Dirty::All), edit, |local, new| *local = new)
}

/// The same for its position alone, which is all that then needs a check.
#[inline(always)]
pub(crate) fn change_position(
    cx: &mut Context,
    node: NodeId,
    jumps: bool,
    edit: impl FnOnce(Vec3) -> Vec3,
) -> Result {
    let edit = |local: &Transform3d| {
        let position = edit(local.position);
        require_finite(Vec3A::from(position).is_finite(), "a 3D transform")?;
        Ok((position != local.position).then_some(position))
    };
    change_checked(cx, node, (jumps, Dirty::Position), edit, |local, position| local.position = position)
}

/// `edit` gives a valid new value for `set` to write, or `None` to keep the one there is.
#[inline(always)]
fn change_checked<T>(
    cx: &mut Context,
    node: NodeId,
    (jumps, dirty): (bool, Dirty),
    edit: impl FnOnce(&Transform3d) -> Result<Option<T>>,
    set: impl FnOnce(&mut Transform3d, T),
) -> Result {
    let Some(own) = relatives(cx, node) else { return Err(Error::StaleNode(node)) };
    let dirty = if own.has_parent | own.has_children { Dirty::All } else { dirty };
    let now = is_ticking(cx).then(|| (cx.stage(), cx.ticks()));
    let places = cx.resource_mut::<TransformTree>();
    let Some(row) = places.row(node) else {
        let mut local = Transform3d::IDENTITY;
        if let Some(new) = edit(&local)? {
            set(&mut local, new);
        }
        return add_at(cx, node, local);
    };
    let place = &mut places.all[row];
    let new = edit(&place.local)?;
    if new.is_none() && !jumps {
        return Ok(());
    }
    match now.filter(|&(stage, _)| place.stage == stage) {
        Some((_, now)) if jumps => (place.stamp, place.has_jumped) = (now, true),
        Some((_, now)) if place.stamp != now => {
            (place.stamp, place.has_jumped, place.before) = (now, false, place.local)
        }
        Some(_) => {}
        None => place.has_jumped = true,
    }
    if jumps {
        places.teleports += 1;
        place.last_teleport = places.teleports;
    }
    if let Some(new) = new {
        set(&mut place.local, new);
    }
    place.is_interpolated = own.is_interpolated;
    prefetch_whole(std::slice::from_ref(&place.slack), 0);
    places.mark_dirty(row, dirty);
    Ok(())
}

/// Puts a node at a position and rotation in the world, and keeps its scale.
#[inline]
pub(crate) fn set_world_pose(
    cx: &mut Context,
    node: NodeId,
    position: Vec3,
    rotation: Quat,
    jumps: bool,
) -> Result {
    let (position, rotation) = match parent_world_transform(cx, node) {
        Some(parent) => (parent.to_local(position)?, parent.rotation.inverse() * rotation),
        None => (position, rotation),
    };
    change(cx, node, jumps, |local| Transform3d { position, rotation, ..local })
}

fn reparent(cx: &mut Context, node: NodeId, parent: Option<NodeId>, keep: Keep) {
    let from = parent_world_transform(cx, node).unwrap_or(WorldTransform::IDENTITY).affine;
    let to = parent.map_or(Affine3A::IDENTITY, |parent| world_transform(cx, parent).affine);
    // A node that is not 3D passes its parent's space on, so the topmost 3D nodes under it are the ones that change.
    let (mut open, mut topmost) =
        (SmallVec::<[NodeId; 8]>::from_slice(&[node]), SmallVec::<[NodeId; 8]>::new());
    while let Some(node) = open.pop() {
        if place(cx, node).is_some() { topmost.push(node) } else { open.extend(cx.children(node)) }
    }
    for node in topmost {
        // Under a parent scaled to nothing there is no place to keep, and it keeps its own transform.
        _ = change(cx, node, true, |local| {
            let kept = || Transform3d::from_affine((to.inverse() * from * local.map()).into()).checked().ok();
            (keep == Keep::World && from != to).then(kept).flatten().unwrap_or(local)
        });
    }
}
