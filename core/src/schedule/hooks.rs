//! What a step asks of the schedule: more ticks and settling, and running user code.

use std::any::{Any, type_name};

use crate::error::{Error, Result};
use crate::schedule::events::Recipients;
use crate::world::context::Context;
use crate::world::ids::{NodeId, StageId};

/// Asks for a stage's next tick to run. A pass with work left calls this every tick.
pub fn keep_awake(cx: &mut Context, stage: StageId) {
    cx.wake_stage(stage);
}

/// Asks for another round of settling.
pub fn settle_again(cx: &mut Context) {
    cx.unsettled = true;
}

/// Whether a tick is running, rather than an event or the settling.
#[inline]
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
pub fn send_by<E: Any>(cx: &mut Context, route: Recipients, event: E) {
    cx.enqueue(route, event);
}

/// Calls an event's listeners now, and returns whether one consumed it. For input, from outside any hook.
pub fn deliver_now<E: Any>(cx: &mut Context, route: Recipients, event: &E) -> bool {
    cx.deliver(route, event, type_name::<E>())
}

/// Delivers the events that are queued now. For input, whose listeners must find those dealt with.
pub fn deliver_queued(cx: &mut Context) {
    cx.drain_events();
}

/// Has `hook` called just before a node is despawned, or with its root just before a scene is unloaded.
pub fn set_before_removal(cx: &mut Context, hook: Option<fn(&mut Context, NodeId)>) {
    cx.before_removal = hook;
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

/// How many faults wait for the host to take them.
pub fn fault_count(cx: &Context) -> usize {
    cx.faults.len()
}
