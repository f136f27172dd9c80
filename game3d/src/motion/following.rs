//! Moves the followers.
//!
//! Those with a body need their velocity before anything collides, so they go by where their leader is expected to
//! end up. The rest move after all bodies have, and go by where it did.

use glam::Vec3;
use viewfinder_core::extend::{Step, is_running, keep_awake, report_fault};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, NodeId, Result, StateHasher};

use super::chains::Chains;
use super::follower::{Advance, Follower};
use crate::collision::Pose;
use crate::physics::bodies::{Physics, drive, flush};
use crate::space::transform_tree::{self, TransformTree};

impl Component for Follower {
    fn validate(&self) -> Result {
        self.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        relink(cx, node)?;
        set_step(cx, Step::AimFollowers, aim_bodies);
        set_step(cx, Step::MoveFollowers, move_the_rest);
        set_step(cx, Step::SortFollowers, reorder);
        set_role(cx, node, true)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        keep_awake(cx, cx.stage());
        let (linked, follower) = (cx.resource_mut::<Chains>().leader(node), cx.get::<Self>(node)?.clone());
        let checked =
            follower.check().and_then(|()| if follower.leader == linked { Ok(()) } else { relink(cx, node) });
        checked.inspect_err(|_| _ = cx.remove::<Self>(node))?;
        let leader_now = follower.leader.map(|leader| pose(cx, leader));
        cx.get_mut_quietly::<Self>(node)?.leader_before = follower.leader_before.or(leader_now);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<Chains>().is_stale = true;
        if !cx.is_alive(node) {
            return Ok(());
        }
        cx.resource_mut::<Chains>().unlink(node);
        halt(cx, node)?;
        set_role(cx, node, false)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_serialized(&self.leader);
        hasher.add_floats(self.numbers());
    }
}

fn relink(cx: &mut Context, node: NodeId) -> Result {
    let Some(leader) = cx.get::<Follower>(node)?.leader else {
        cx.resource_mut::<Chains>().unlink(node);
        return Ok(());
    };
    transform_tree::check_target(cx, node, leader)?;
    cx.with_resource(|cx, chains: &mut Chains| chains.link(cx, node, leader))?;
    transform_tree::watch_target(cx, node, leader)
}

fn set_role(cx: &mut Context, node: NodeId, is_follower: bool) -> Result {
    let place = transform_tree::ensure(cx, node)?;
    (place.is_follower, place.always_interpolates) = (is_follower, true);
    cx.resource_mut::<TransformTree>().touch(node);
    Ok(())
}

fn has_body(cx: &Context, node: NodeId) -> bool {
    cx.resource::<Physics>().is_some_and(|physics| physics.can_move(node))
}

fn halt(cx: &mut Context, node: NodeId) -> Result {
    cx.get_mut_quietly::<Follower>(node)?.velocity = Vec3::ZERO;
    if has_body(cx, node) {
        drive(cx, node, |world, body| world.set_velocity(body, Vec3::ZERO))
    } else {
        Ok(())
    }
}

fn pose(cx: &Context, node: NodeId) -> Pose {
    let world_transform = transform_tree::world_transform(cx, node);
    Pose::new(world_transform.position(), world_transform.rotation)
}

fn reorder(cx: &mut Context) {
    if !cx.resource_mut::<Chains>().is_stale {
        return;
    }
    let mut handed_on = Vec::new();
    cx.with_resource(|cx, chains: &mut Chains| {
        chains.close_gaps(cx, |node, leader| handed_on.push((node, leader)));
        chains.sort(cx);
    });
    for (node, leader) in handed_on {
        let Ok(follower) = cx.get_mut_quietly::<Follower>(node) else { continue };
        (follower.leader, follower.leader_before) = (leader, None);
        if let Err(error) = if leader.is_none() { halt(cx, node) } else { Ok(()) } {
            report_fault(cx, node, "Follower", "update", error);
        }
        cx.stage_of(node).into_iter().for_each(|stage| keep_awake(cx, stage));
    }
}

/// Calls `work` for each running follower of this stage and its leader, leaders first. One that fails is removed.
fn each_in_order(cx: &mut Context, mut work: impl FnMut(&mut Context, NodeId, NodeId) -> Result) {
    let stage = cx.stage();
    let leader_of = |cx: &Context, node| cx.get::<Follower>(node).ok()?.leader;
    let order = cx.resource::<Chains>().and_then(|chains| chains.orders.get(&stage));
    if order.into_iter().flatten().any(|&node| leader_of(cx, node).is_some_and(|leader| !cx.is_alive(leader)))
    {
        cx.resource_mut::<Chains>().is_stale = true;
    }
    reorder(cx);
    let Some(order) = cx.resource_mut::<Chains>().orders.get_mut(&stage).map(std::mem::take) else { return };
    for &node in &order {
        let Some(leader) = leader_of(cx, node).filter(|_| is_running(cx, node)) else { continue };
        if let Err(error) = work(cx, node, leader) {
            _ = cx.remove::<Follower>(node);
            report_fault(cx, node, "Follower", "update", error);
        }
    }
    cx.resource_mut::<Chains>().orders.insert(stage, order);
}

/// The way that a node was worked out to go in this tick, if it is a follower.
fn step_of(cx: &Context, node: NodeId) -> Option<Advance> {
    let is_follower = transform_tree::place(cx, node)?.is_follower;
    is_follower
        .then(|| cx.get::<Follower>(node).ok())?
        .map(|it| it.step)
        .filter(|step| step.tick == cx.ticks())
}

/// Works out a follower's step from where its leader ends the tick. Returns it with the velocity that it takes.
fn plan(cx: &mut Context, node: NodeId, leader: NodeId, end: Pose) -> Result<(Advance, Vec3)> {
    let (follower, position) = (cx.get::<Follower>(node)?, pose(cx, node).position);
    follower.check()?;
    let has_jumped = transform_tree::place(cx, leader).is_some_and(|place| place.jumped_in(cx.ticks()));
    let mut start = follower.leader_before.filter(|_| !has_jumped).unwrap_or(end);
    start.rotation = step_of(cx, leader).map_or(start.rotation, |step| step.start_rotation);
    let step = follower.plan(position, [start, end], cx.ticks(), cx.dt());
    let velocity = (step.end.position - position) / cx.dt();
    let follower = cx.get_mut_quietly::<Follower>(node)?;
    (follower.step, follower.velocity) = (step, velocity);
    Ok((step, velocity))
}

/// Where a leader that is no follower will end the tick: on its way, and along a wall that it presses on.
fn expected(cx: &Context, leader: NodeId) -> Pose {
    let now = pose(cx, leader);
    let Some(body) = cx.resource::<Physics>().and_then(|physics| physics.body(leader)) else { return now };
    let blocked = body.wall().map_or(Vec3::ZERO, |wall| wall * body.velocity().dot(wall).min(0.0));
    Pose::new(now.position + (body.velocity() - blocked) * cx.dt(), now.rotation)
}

fn aim_bodies(cx: &mut Context) {
    flush(cx);
    if !cx.iter::<Follower>().any(|(node, _)| has_body(cx, node)) {
        return;
    }
    each_in_order(cx, |cx, node, leader| {
        let end = step_of(cx, leader).map_or_else(|| expected(cx, leader), |step| step.end);
        let (step, velocity) = plan(cx, node, leader, end)?;
        if !has_body(cx, node) {
            return Ok(());
        }
        drive(cx, node, |world, body| {
            world.set_velocity(body, velocity).and(world.turn_to(body, step.end.rotation))
        })
    });
}

fn move_the_rest(cx: &mut Context) {
    let mut is_moving = false;
    each_in_order(cx, |cx, node, leader| {
        let end = pose(cx, leader);
        if !has_body(cx, node) {
            let (step, velocity) = plan(cx, node, leader, end)?;
            let before = transform_tree::place(cx, node).map(|place| place.local);
            if velocity != Vec3::ZERO || !step.end.rotation.abs_diff_eq(pose(cx, node).rotation, 1e-6) {
                transform_tree::set_world_pose(cx, node, step.end.position, step.end.rotation, false)?;
            }
            is_moving |= before != transform_tree::place(cx, node).map(|place| place.local);
        }
        cx.get_mut_quietly::<Follower>(node)?.finish_tick(end);
        Ok(())
    });
    if is_moving {
        keep_awake(cx, cx.stage());
    }
}
