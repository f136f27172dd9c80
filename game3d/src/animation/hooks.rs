//! Makes the animation types components, and ties animators, skins and sockets to their skeletons.

use std::sync::Arc;

use viewfinder_core::extend::{
    Change, Kind, Step, add_step_after, placement, settle_again, take_changes, watch_changes,
};
use viewfinder_core::{Component, Context, Interpolated, NodeId, Result, StateHasher};

use super::animator::Animator;
use super::character::{Character, Characters, character};
use super::clip::Clips;
use super::error::AnimationError;
use super::skeleton::Skeleton;
use super::skin::Skin;
use super::socket::Socket;
use super::steps::{advance, finish_tick, follow, take_up};
use crate::deformation::Deformation;
use crate::{Space3d, Transform3d};

/// The skeleton or the clips that a file gives its node; `None` while it is loading.
#[derive(Clone)]
pub(crate) struct Loaded<T>(pub Option<T>);

pub(super) fn is_loading(cx: &Context, node: NodeId) -> bool {
    cx.get::<Loaded<Skeleton>>(node).is_ok_and(|it| it.0.is_none())
        || cx.get::<Loaded<Clips>>(node).is_ok_and(|it| it.0.is_none())
}

fn install(cx: &mut Context) {
    if cx.resource_mut::<Characters>().reparented.is_none() {
        cx.resource_mut::<Characters>().reparented = Some(watch_changes(cx, Change::REPARENTED));
        add_step_after(cx, Step::Behaviours, advance);
        add_step_after(cx, Step::MoveFollowers, finish_tick);
        add_step_after(cx, Step::SceneChanges, take_up_changes);
        add_step_after(cx, Step::ChangeHooks, follow);
    }
}

fn is_installed(cx: &Context) -> bool {
    cx.resource::<Characters>().is_some_and(|all| all.reparented.is_some())
}

fn make_3d(cx: &mut Context, node: NodeId) -> Result {
    if cx.is_3d(node) { Ok(()) } else { cx.insert(node, Transform3d::IDENTITY) }
}

/// It runs just before the `changed` hooks, so that each of those runs once for all that has happened.
fn take_up_changes(cx: &mut Context) -> Result {
    let Some(list) = cx.resource_mut::<Characters>().reparented else { return Ok(()) };
    let mut changes = Vec::new();
    take_changes(cx, list, &mut changes);
    for (slot, _) in changes {
        placement(cx, slot).into_iter().for_each(|moved| tie_again(cx, moved.node));
    }
    for node in std::mem::take(&mut cx.resource_mut::<Characters>().reduced) {
        if cx.is_alive(node) {
            rebuild(cx, node, true)?;
        }
    }
    Ok(())
}

/// Has the `changed` hooks of a node's skin and socket run.
fn tie_again(cx: &mut Context, node: NodeId) {
    _ = cx.get_mut::<Skin>(node);
    _ = cx.get_mut::<Socket>(node);
}

/// Gives a node the character that its skeleton and its clips make, or none. With `rechecks`, what depends on
/// them is checked again even if that is the character that it had.
fn rebuild(cx: &mut Context, node: NodeId, rechecks: bool) -> Result {
    let loaded = cx.get::<Loaded<Skeleton>>(node).ok().and_then(|it| it.0.as_ref());
    let skeleton = cx.get::<Skeleton>(node).ok().or(loaded).filter(|_| !is_loading(cx, node)).cloned();
    let loaded = cx.get::<Loaded<Clips>>(node).ok().and_then(|it| it.0.clone()).unwrap_or_default();
    let added = cx.get::<Clips>(node).map_or(loaded.clone(), |own| loaded.and(own));
    if skeleton.is_some() {
        make_3d(cx, node)?;
        install(cx);
    } else if !is_installed(cx) {
        return Ok(());
    }
    let characters = cx.resource_mut::<Characters>();
    let rig = skeleton.map(|skeleton| characters.rig(&skeleton, &added));
    let is_new =
        rig.as_ref().map(Arc::as_ptr) != characters.by_node.get(&node).map(|old| Arc::as_ptr(&old.rig));
    if is_new {
        forget(characters, node);
        characters.by_node.extend(rig.map(|rig| (node, Box::new(Character::new(rig)))));
    }
    take_up(cx, node, true)?;
    if is_new || rechecks {
        // Names are checked when the world settles, by when the rest of a bundle is there too.
        let subtree: Vec<_> = std::iter::once(node).chain(cx.descendants(node)).collect();
        for node in subtree {
            _ = tie_skin(cx, node);
            tie_again(cx, node);
        }
        _ = cx.get_mut::<Animator>(node);
    }
    follow(cx)
}

fn forget(characters: &mut Characters, node: NodeId) {
    let Some(old) = characters.by_node.remove(&node) else { return };
    old.skins.iter().for_each(|skin| _ = characters.skins.remove(skin));
    old.sockets.iter().for_each(|socket| _ = characters.sockets.remove(&socket.node));
}

/// The component is still there, so the node is looked at again when the world settles.
fn reduce(cx: &mut Context, node: NodeId) -> Result {
    if is_installed(cx) {
        let is_alive = cx.is_alive(node);
        let characters = cx.resource_mut::<Characters>();
        if is_alive {
            characters.reduced.push(node)
        } else {
            forget(characters, node)
        }
        settle_again(cx);
    }
    Ok(())
}

macro_rules! rig_hooks {
    () => {
        fn attached(cx: &mut Context, node: NodeId) -> Result {
            rebuild(cx, node, true)
        }

        fn changed(cx: &mut Context, node: NodeId) -> Result {
            rebuild(cx, node, false)
        }

        fn detached(cx: &mut Context, node: NodeId) -> Result {
            reduce(cx, node)
        }
    };
}

impl Component for Skeleton {
    rig_hooks!();
}

impl Component for Clips {
    rig_hooks!();
}

impl<T: Clone + 'static> Component for Loaded<T> {
    const KIND: Kind = Kind::Cache;
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    rig_hooks!();
}

impl Component for Animator {
    fn validate(&self) -> Result {
        self.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        install(cx);
        take_up(cx, node, true)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        take_up(cx, node, true)?;
        let animator = cx.get::<Self>(node)?;
        match character(cx, node) {
            Some(character) => animator.check_names(&character.rig),
            None if is_loading(cx, node) || animator.current().is_none() => Ok(()),
            None => Err(AnimationError::NoSkeleton(node).into()),
        }
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        if cx.is_alive(node) && cx.get::<Self>(node)?.is_walking {
            super::root_motion::Travel::default().carry(cx, node)?;
        }
        reduce(cx, node)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_serialized(self);
    }
}

/// The nearest of some nodes that has a skeleton, with that skeleton; `None` if it is still loading.
fn owner_among(
    cx: &Context,
    mut nodes: impl Iterator<Item = NodeId>,
    missing: AnimationError,
) -> Result<Option<(NodeId, Skeleton)>> {
    let owner = nodes.find(|&node| character(cx, node).is_some() || is_loading(cx, node)).ok_or(missing)?;
    Ok(character(cx, owner).map(|character| (owner, character.rig.skeleton.clone())))
}

fn untie_skin(cx: &mut Context, node: NodeId) {
    let Characters { skins, by_node, .. } = cx.resource_mut();
    if let Some(character) = skins.remove(&node).and_then(|(owner, _)| by_node.get_mut(&owner)) {
        character.skins.retain(|&skin| skin != node);
    }
    _ = cx.remove::<Deformation>(node);
}

/// Ties a node's skin, if it has one, to the character that it is under now.
fn tie_skin(cx: &mut Context, node: NodeId) -> Result {
    let Ok(skin) = cx.get::<Skin>(node).cloned() else { return Ok(()) };
    let lineage = std::iter::once(node).chain(cx.ancestors(node));
    let found = owner_among(cx, lineage, AnimationError::NoSkeletonAbove { node, what: "skin" });
    let tied = cx.resource_mut::<Characters>().skins.get(&node).filter(|(_, bound)| bound.is_of(&skin));
    if matches!((&found, tied), (Ok(Some(new)), Some(old)) if new.0 == old.0) {
        return Ok(());
    }
    untie_skin(cx, node);
    let Some((owner, skeleton)) = found? else { return Ok(()) };
    let bound = skin.bind(&skeleton)?;
    let Characters { skins, by_node, outgrown, .. } = cx.resource_mut();
    if let Some(character) = by_node.get_mut(&owner) {
        skins.insert(node, (owner, bound));
        character.skins.push(node);
        character.cover_plans();
        outgrown.push(owner);
    }
    Ok(())
}

impl Component for Skin {
    fn validate(&self) -> Result {
        self.check()
    }

    /// Its mesh is posed at once. What is missing for that may yet come, so it is reported only by `changed`.
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        install(cx);
        _ = tie_skin(cx, node);
        follow(cx)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        tie_skin(cx, node)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        untie_skin(cx, node);
        Ok(())
    }
}

fn untie_socket(cx: &mut Context, node: NodeId) {
    let Characters { sockets, by_node, .. } = cx.resource_mut();
    if let Some(character) = sockets.remove(&node).and_then(|owner| by_node.get_mut(&owner)) {
        character.sockets.retain(|socket| socket.node != node);
    }
}

impl Component for Socket {
    fn validate(&self) -> Result {
        self.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        install(cx);
        make_3d(cx, node)?;
        if cx.has::<Interpolated>(node) { Ok(()) } else { cx.insert(node, Interpolated) }
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        untie_socket(cx, node);
        let missing = AnimationError::NoSkeletonAbove { node, what: "socket" };
        let Some((owner, skeleton)) = owner_among(cx, cx.ancestors(node), missing)? else { return Ok(()) };
        let bound = cx.get::<Self>(node)?.bind(node, &skeleton)?;
        let characters = cx.resource_mut::<Characters>();
        if let Some(character) = characters.by_node.get_mut(&owner) {
            character.sockets.push(bound);
            characters.sockets.insert(node, owner);
            characters.mark_stale(owner);
        }
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        untie_socket(cx, node);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_serialized(self);
    }
}
