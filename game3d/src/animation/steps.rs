//! What animation does in a tick.
//!
//! Clocks run just after the behaviours, so that root motion reaches the bodies before they move. Inverse kinematics
//! and sockets come after the bodies and the followers, whose places they need.

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{
    is_running, is_ticking, keep_awake, prefetch_whole, report_fault, settle_again,
};
use viewfinder_core::{Component, Context, NodeId, Result};

use super::animator::{Animator, Notice};
use super::character::{BATCH, Characters, in_batches, pose_meshes, prefetch_characters};
use super::ik::Ik;
use super::plan::{Pose, PosePlan};
use super::root_motion::Travel;
use crate::deformation::mark_posed;
use crate::simd::Affine3A;
use crate::{Space3d, Transform3d};

/// Marks the animators that a tick has work for. The others are never looked at.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Running;

impl Component for Running {
    const IS_PRIVATE: bool = true;

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        keep_awake(cx, cx.stage_of(node)?);
        Ok(())
    }
}

/// The animators of this tick that have inverse kinematics.
#[derive(Clone, Default)]
struct Constrained(Vec<NodeId>);
viewfinder_core::resource!(Constrained, Cache);

/// Brings a node's plan up to date with its animator. With `jumps`, the change is not drawn as a movement.
pub(super) fn take_up(cx: &mut Context, node: NodeId, jumps: bool) -> Result {
    let tick = (is_ticking(cx) && cx.stage_of(node)? == cx.stage()).then(|| cx.ticks());
    let is_moving = cx.with_resource(|cx, characters: &mut Characters| {
        characters.replan(node, tick, jumps, |rig, plan| -> Result<bool> {
            let Ok(animator) = cx.get_mut_quietly::<Animator>(node) else { return Ok(false) };
            animator.bind(rig)?;
            animator.plan(rig, plan);
            Ok(animator.is_moving())
        })
    });
    settle_again(cx);
    match (is_moving.transpose()?.unwrap_or(false), cx.has::<Running>(node)) {
        (true, false) => cx.insert(node, Running),
        (false, true) => cx.remove::<Running>(node).map(drop),
        _ => Ok(()),
    }
}

pub(super) fn advance(cx: &mut Context) -> Result {
    let nodes: Vec<_> =
        cx.iter::<Running>().map(|(node, _)| node).filter(|&node| is_running(cx, node)).collect();
    if nodes.is_empty() {
        return Ok(());
    }
    let (tick, dt, count) = (Some(cx.ticks()), 1.0 / f64::from(cx.tick_rate()), nodes.len());
    let (mut notices, mut travels, mut stopped, mut constrained) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    cx.with_resource(|cx, characters: &mut Characters| {
        for (at, &node) in nodes.iter().enumerate() {
            if at % BATCH == 0 {
                let batch = &nodes[at..count.min(at + BATCH)];
                prefetch_characters(&characters.by_node, batch);
                let animators = batch.iter().filter_map(|&node| cx.get::<Animator>(node).ok());
                animators.for_each(|animator| prefetch_whole(&animator.playing.0, 0));
            }
            let goes_on = characters.replan(node, tick, false, |rig, plan| {
                let Ok(animator) = cx.get_mut_quietly::<Animator>(node) else { return false };
                // Its `changed` hook reports this.
                if animator.bind(rig).is_err() {
                    return false;
                }
                let travel = animator.advance(node, dt, rig, &mut notices);
                let is_walking = travel != Travel::default();
                if std::mem::replace(&mut animator.is_walking, is_walking) || is_walking {
                    travels.push((node, travel));
                }
                if !animator.ik.is_empty() && !animator.paused {
                    constrained.push(node);
                }
                animator.plan(rig, plan);
                animator.is_moving()
            });
            if goes_on != Some(true) {
                stopped.push(node);
            }
        }
    });
    if stopped.len() < count {
        keep_awake(cx, cx.stage());
    }
    stopped.into_iter().for_each(|node| _ = cx.remove::<Running>(node));
    cx.resource_mut::<Constrained>().0 = constrained;
    for (node, travel) in travels {
        if let Err(error) = travel.carry(cx, node) {
            report_fault(cx, node, "Animator", "root motion", error);
        }
    }
    for notice in notices {
        match notice {
            Notice::Event(event) => cx.bubble(event.node, event),
            Notice::Finished(finished) => cx.bubble(finished.node, finished),
        }
    }
    Ok(())
}

pub(super) fn finish_tick(cx: &mut Context) -> Result {
    let mut unbent = Pose::default();
    for node in std::mem::take(&mut cx.resource_mut::<Constrained>().0) {
        if cx.is_alive(node) && cx.get::<Animator>(node).is_ok_and(|animator| !animator.paused) {
            find_goals(cx, node, &mut unbent)?;
        }
    }
    follow(cx)
}

fn find_goals(cx: &mut Context, node: NodeId, unbent: &mut Pose) -> Result {
    let Some(character) = cx.resource::<Characters>().and_then(|all| all.by_node.get(&node)) else {
        return Ok(());
    };
    let (skeleton, to_world) = (character.rig.skeleton.clone(), Affine3A::from(cx.world_transform_3d(node)?));
    if cx.get::<Animator>(node)?.ik.iter().any(Ik::is_foot) {
        PosePlan { constraints: Vec::new(), ..character.plan().clone() }.evaluate(
            &character.rig,
            false,
            unbent,
        );
    }
    let mut all = std::mem::take(&mut cx.get_mut_quietly::<Animator>(node)?.ik);
    for ik in &mut all {
        match skeleton.find(&ik.joint).filter(|_| ik.is_foot()) {
            Some(row) => ik.feel_ground(cx, node, &to_world, unbent.model[row].translation.into()),
            None => ik.aim(cx, &to_world.inverse()),
        }
    }
    cx.get_mut_quietly::<Animator>(node)?.ik = all;
    take_up(cx, node, false)
}

/// Has the sockets and the skins of the characters whose plans changed follow them.
pub(super) fn follow(cx: &mut Context) -> Result {
    if cx.resource::<Characters>().is_none_or(|all| all.stale.is_empty() && all.outgrown.is_empty()) {
        return Ok(());
    }
    cx.with_resource(|cx, characters: &mut Characters| {
        let (mut due, mut posed) = (Vec::with_capacity(characters.stale.len()), Vec::new());
        for node in characters.stale.drain(..) {
            let Some(character) = characters.by_node.get_mut(&node) else { continue };
            character.is_stale = false;
            posed.extend_from_slice(&character.skins);
            let mut sockets = std::mem::take(&mut character.sockets);
            for (index, socket) in sockets.iter_mut().enumerate() {
                if socket.is_due(&character.rig, character.plan()) {
                    let (jumps, transform) = (character.has_jumped, Transform3d::IDENTITY);
                    due.push(SocketMove { character: node, index, node: socket.node, jumps, transform });
                }
            }
            character.sockets = sockets;
        }
        move_sockets(cx, characters, &mut due);
        mark_posed(cx, &posed);
        widen_skins(cx, characters)
    })
}

struct SocketMove {
    character: NodeId,
    /// Among that character's sockets.
    index: usize,
    node: NodeId,
    jumps: bool,
    transform: Transform3d,
}

fn move_sockets(cx: &mut Context, characters: &Characters, due: &mut [SocketMove]) {
    in_batches(cx, due, |batch| {
        for own in batch.chunk_by_mut(|a, b| a.character == b.character) {
            let character = &characters.by_node[&own[0].character];
            character.with_pose(|pose| {
                own.iter_mut().for_each(|it| it.transform = character.sockets[it.index].transform(pose))
            });
        }
    });
    for &mut SocketMove { node, jumps, transform, .. } in due {
        // Only a despawned node, or a pose that has overflowed, is refused, and neither has a place to take.
        _ = if jumps { cx.insert(node, transform) } else { cx.set_transform_3d(node, transform) };
    }
}

fn widen_skins(cx: &mut Context, characters: &mut Characters) -> Result {
    let mut outgrown = std::mem::take(&mut characters.outgrown);
    outgrown.dedup();
    for character in outgrown.iter().filter_map(|node| characters.by_node.get(node)) {
        let ranges = character.coverage.ranges(&character.rig);
        for &mesh in character.skins.iter() {
            if let Some((_, skin)) = characters.skins.get(&mesh).filter(|_| cx.is_alive(mesh)) {
                cx.insert(mesh, skin.deformation(&character.rig.skeleton, &ranges, pose_meshes))?;
            }
        }
    }
    Ok(())
}
