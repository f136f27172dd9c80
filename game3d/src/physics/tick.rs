//! Steps a stage's collision world, moves its nodes and sends its events.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use viewfinder_core::extend::{Step, keep_awake, report_fault};
use viewfinder_core::internal::schedule::{Workers, set_step};
use viewfinder_core::{Context, Error, NodeId, Result, StateHasher};

use super::bodies::{Physics, flush, node_of};
use super::events::{Contact3d, ContactEnter, ContactExit, ContactStay, Crushed, Encounter, Rebound};
use crate::collision::{CollisionWorld, ContactPhase, Meeting, Pose, Threads};
use crate::space::transform_tree::{parent_world_transform, set_world_pose};

/// The bodies under a 3D parent that moved, with their depths in the tree.
#[derive(Clone, Default)]
struct Nested(Vec<(usize, NodeId, Pose)>);
viewfinder_core::resource!(Nested, Cache);

impl Threads for Workers {
    fn count(&self) -> usize {
        self.count()
    }

    fn install(&self, work: &mut (dyn FnMut() + Send)) {
        self.install(work);
    }
}

pub(super) fn install(cx: &mut Context) {
    set_step(cx, Step::Collision, step);
    set_step(cx, Step::SyncBodies, settle);
}

fn settle(cx: &mut Context) {
    flush(cx);
    cx.with_resource(|cx, physics: &mut Physics| {
        physics.worlds.retain(|staged| cx.stage_screen(staged.stage).is_ok());
        physics.worlds.iter_mut().for_each(|staged| staged.follow_scenes(cx));
        physics.wake_stages(cx);
    });
}

viewfinder_core::resource!(Physics, State, hash; transient);

fn hash(physics: &Physics, _: &Context, hasher: &mut StateHasher) {
    let is_used = |world: &CollisionWorld| {
        world.bodies().next().is_some() || world.gravity() != CollisionWorld::new().gravity()
    };
    for staged in physics.worlds.iter().filter(|staged| is_used(&staged.world)) {
        hasher.add_floats(staged.world.gravity().to_array());
        staged.world.hash_state(hasher);
    }
    let bodies = physics.worlds.iter().flat_map(|staged| staged.world.bodies());
    let frozen = bodies.filter_map(|body| physics.links.get(node_of(body.user_data()))?.frozen).flatten();
    hasher.add_floats(frozen.flat_map(|vector| vector.to_array()));
}

/// The three phases run as one, so that no listener sees a tick half done.
fn step(cx: &mut Context) {
    let stage = cx.stage();
    if cx.resource::<Physics>().and_then(|physics| physics.world(stage)).is_none() {
        return;
    }
    flush(cx);
    let mut failed = Vec::new();
    cx.with_resource(|cx, physics: &mut Physics| {
        if !physics.update_paused(stage) {
            return;
        }
        let staged = physics.stage_world(stage);
        if !staged.world.is_awake() && !staged.is_listened_to {
            return;
        }
        if let Err(error) = staged.world.move_all(cx.dt()) {
            return report_fault(cx, cx.node(), "CollisionWorld", "step", error.into());
        }
        staged.world.collide_on(&Workers::of(cx), &mut |meeting| rebound(cx, meeting, &mut failed));
        staged.world.turn_all();
        staged.is_listened_to = send_events(cx, &staged.world);
        if staged.is_listened_to || staged.world.is_awake() {
            keep_awake(cx, stage);
        }
        move_nodes(cx, physics);
    });
    for (node, error) in failed {
        if cx.remove::<Rebound>(node).is_ok() {
            report_fault(cx, node, "Rebound", "rule", error);
        }
    }
}

fn rebound(cx: &Context, meeting: &mut Meeting, failed: &mut Vec<(NodeId, Error)>) {
    let (nodes, velocities) = (meeting.user_data().map(node_of), meeting.velocities());
    for (own, other) in [(0, 1), (1, 0)] {
        if !cx.has::<Rebound>(nodes[own]) {
            continue;
        }
        let encounter = Encounter {
            other: nodes[other],
            point: meeting.point(),
            normal: if own == 0 { meeting.normal() } else { -meeting.normal() },
            velocity: velocities[own],
            other_velocity: velocities[other],
        };
        let mut apply = || -> Result<bool> {
            let rule = &cx.get::<Rebound>(nodes[own])?.0;
            let decided = catch_unwind(AssertUnwindSafe(|| rule(cx, &encounter))).map_err(panic_message)?;
            let Some(after) = decided else { return Ok(false) };
            meeting.leave_with([after[own], after[other]])?;
            Ok(true)
        };
        match apply() {
            Ok(true) => return,
            Ok(false) => {}
            Err(error) => failed.push((nodes[own], error)),
        }
    }
}

fn panic_message(payload: Box<dyn Any + Send>) -> Error {
    let text =
        payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    Error::Panic(text.unwrap_or("no message").into())
}

fn send_if_heard<E: Any>(cx: &mut Context, node: NodeId, event: impl FnOnce() -> E) -> bool {
    let listens = cx.listens_for::<E>(node);
    if listens {
        cx.send_to(node, event());
    }
    listens
}

/// Returns whether a contact that goes on has a listener.
fn send_events(cx: &mut Context, world: &CollisionWorld) -> bool {
    let mut is_listened_to = false;
    for event in world.events().flat_map(|&event| [event, event.flipped()]) {
        let (node, contact) = (node_of(event.user_data[0]), || Contact3d::of(&event));
        is_listened_to |= match event.phase {
            ContactPhase::Enter => {
                send_if_heard(cx, node, || ContactEnter(contact()));
                cx.listens_for::<ContactStay>(node)
            }
            ContactPhase::Stay => send_if_heard(cx, node, || ContactStay(contact())),
            ContactPhase::Exit => {
                send_if_heard(cx, node, || ContactExit(contact()));
                false
            }
        };
    }
    for [node, by] in world.crushes().iter().map(|crush| crush.user_data.map(node_of)) {
        send_if_heard(cx, node, || Crushed { by });
    }
    is_listened_to
}

/// Parents go before their children, whose own transforms are relative to where those end up.
fn move_nodes(cx: &mut Context, physics: &mut Physics) {
    let mut nested = std::mem::take(&mut cx.resource_mut::<Nested>().0);
    // Only a parent that is scaled to nothing refuses, and under that there is no place to take.
    let put = |cx: &mut Context, node, pose: Pose| {
        _ = set_world_pose(cx, node, pose.position, pose.rotation, false)
    };
    let stage = cx.stage();
    for body in
        physics.worlds.iter().filter(|staged| staged.stage == stage).flat_map(|staged| staged.world.moved())
    {
        let (node, pose) = (node_of(body.user_data()), body.pose());
        let Some(link) = physics.links.get_mut(node).filter(|link| link.pose != pose) else { continue };
        link.pose = pose;
        match parent_world_transform(cx, node) {
            Some(_) => nested.push((cx.ancestors(node).count(), node, pose)),
            None => put(cx, node, pose),
        }
    }
    nested.sort_by_key(|&(depth, ..)| depth);
    nested.drain(..).for_each(|(_, node, pose)| put(cx, node, pose));
    cx.resource_mut::<Nested>().0 = nested;
}
