//! A node's stack of states, and the one queue through which every change to it goes.

use std::any::{Any, TypeId, type_name};
use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::State;
use crate::error::{Error, Result};
use crate::files::saved_game::register::{Erased, Nested, Saved, read_nested, write_nested};
use crate::limits;
use crate::schedule::behaviour::Behaviour;
use crate::world::component::Component;
use crate::world::context::{Context, Scope};
use crate::world::ids::{BehaviourId, NodeId, Slot};
use crate::world::state_hash::StateHasher;
use crate::world::store::checkpoint_box::CheckpointBox;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Level {
    /// `None` while one of its hooks runs.
    pub state: Option<BoxedState>,
    pub name: Box<str>,
    /// The scene's tick when it last became current.
    pub since: u64,
    /// The ticks for which it was current before that.
    pub earlier_ticks: u64,
    /// It was entered, and has not exited.
    is_entered: bool,
}

impl Level {
    pub fn new<S: State>(cx: &Context, state: S) -> Self {
        let (name, access) = (state.name().into(), cx.registry().saved.of(TypeId::of::<S>()));
        let access = access.and_then(<dyn State>::access);
        let value = CheckpointBox::new(type_name::<S>(), Box::new(state) as _, access.map(|it| it.clone));
        let state = Some(BoxedState { value, hash_fields: access.map(|it| it.hash) });
        Self { state, name, since: 0, earlier_ticks: 0, is_entered: false }
    }

    fn kind(&self) -> &'static str {
        self.state.as_ref().map_or(NAME, |state| state.value.name())
    }
}

/// The name under which state machines are reported.
pub(crate) const NAME: &str = "a state machine";

#[derive(Clone)]
pub(super) struct BoxedState {
    pub value: CheckpointBox<dyn State>,
    /// For a registered type.
    hash_fields: Option<fn(&dyn State, &mut StateHasher)>,
}

impl BoxedState {
    fn hash(&self, hasher: &mut StateHasher) {
        let before = hasher.digest();
        self.value.hash_state(hasher);
        if let Some(hash_fields) = self.hash_fields.filter(|_| hasher.digest() == before) {
            hash_fields(&*self.value, hasher);
        }
    }
}

impl Nested for dyn State {
    const ADVICE: &str = "give that state to `register_saved`";

    fn access(saved: &Saved) -> Option<&Erased<Self>> {
        if let Saved::State(access) = saved { Some(access) } else { None }
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Serialize for BoxedState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_nested(&self.value, serializer)
    }
}

impl<'de> Deserialize<'de> for BoxedState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_nested(deserializer).map(|(value, access)| Self { value, hash_fields: Some(access.hash) })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Previous {
    None,
    Left(Level),
    /// The state under the current one.
    Suspended,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Machine {
    /// Never empty; the current state is last.
    pub(super) stack: Vec<Level>,
    pub(super) previous: Previous,
    /// How deep the stack will be once the queued changes are made.
    planned_depth: usize,
    driver: BehaviourId,
    has_failed: bool,
    /// The batch in which it last changed, and how often it did in that.
    #[serde(skip)]
    changes: (u64, usize),
}

impl Machine {
    pub(super) fn current(&self) -> &Level {
        &self.stack[self.stack.len() - 1]
    }

    pub(super) fn current_mut(&mut self) -> &mut Level {
        self.stack.last_mut().expect("the last state is never popped")
    }
}

impl Component for Machine {
    const IS_PRIVATE: bool = true;

    fn validate(&self) -> Result {
        let is_whole = !self.stack.is_empty() && self.stack.iter().all(|level| level.state.is_some());
        if is_whole { Ok(()) } else { Err(Error::Invalid { what: NAME, why: "must have a state" }) }
    }

    // The first state is entered here rather than when attached, so that it finds its node and scene whole.
    fn changed(cx: &mut Context, node: NodeId) -> Result {
        in_batch(cx, |cx| enter(cx, node));
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        in_batch(cx, |cx| exit_down_to(cx, node, 0));
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        for level in &self.stack {
            hasher.add((&level.name, level.since, level.earlier_ticks));
            level.state.iter().for_each(|state| state.hash(hasher));
        }
    }
}

/// Gives the current state its place among the behaviours, and their sleep.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Driver;

impl Behaviour for Driver {
    fn update(&mut self, cx: &mut Context) -> Result {
        let node = cx.node();
        let machine = cx.get::<Machine>(node)?;
        if machine.has_failed {
            cx.sleep();
        } else if machine.current().since < cx.scene_ticks(node)? {
            in_batch(cx, |cx| call_current(cx, node, "update", State::update));
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(super) enum Change {
    Replace(Level),
    Push(Level),
    Pop,
    /// Replaces the whole stack.
    Restart(Level),
}

#[derive(Clone, Default)]
struct Queue {
    changes: VecDeque<(NodeId, Change)>,
    is_in_batch: bool,
    batches: u64,
}
crate::resource!(Queue, State; transient);

pub(super) fn start(cx: &mut Context, node: NodeId, mut first: Level) -> Result {
    first.since = cx.scene_ticks(node)?;
    let driver = match cx.get::<Machine>(node) {
        Ok(&Machine { has_failed: true, driver, .. }) => {
            cx.resource_mut::<Queue>().changes.retain(|(other, _)| *other != node);
            driver
        }
        Ok(_) => return request(cx, node, Change::Restart(first)),
        Err(_) => cx.add_named_behaviour(node, NAME, Box::new(Driver), None)?,
    };
    let (stack, previous) = (vec![first], Previous::None);
    let machine = Machine { stack, previous, planned_depth: 1, driver, has_failed: false, changes: (0, 0) };
    // Its driver stands for it among what a scene file leaves out.
    cx.insert(node, machine)
}

pub(super) fn request(cx: &mut Context, node: NodeId, change: Change) -> Result {
    cx.living_slot(node)?;
    let machine = cx.get_mut_quietly::<Machine>(node)?;
    if machine.has_failed {
        return Err(Error::Invalid { what: "the state machine", why: "has failed; insert a new one" });
    }
    machine.planned_depth = match (&change, machine.planned_depth) {
        (Change::Push(_), limits::STATE_STACK..) => {
            return Err(Error::Limit { what: "the depth of a stack of states", limit: limits::STATE_STACK });
        }
        (Change::Pop, 1) => return Err(Error::Invalid { what: "the last state", why: "cannot be popped" }),
        (Change::Push(_), depth) => depth + 1,
        (Change::Pop, depth) => depth - 1,
        (Change::Replace(_), depth) => depth,
        (Change::Restart(_), _) => 1,
    };
    in_batch(cx, |cx| cx.resource_mut::<Queue>().changes.push_back((node, change)));
    Ok(())
}

/// Runs `work`, and then, unless this is inside a state's hook, the changes that are queued and those they cause.
fn in_batch(cx: &mut Context, work: impl FnOnce(&mut Context)) {
    let queue = cx.resource_mut::<Queue>();
    if std::mem::replace(&mut queue.is_in_batch, true) {
        return work(cx);
    }
    queue.batches += 1;
    let batch = queue.batches;
    work(cx);
    while let Some((node, change)) = cx.resource_mut::<Queue>().changes.pop_front() {
        let Some(machine) = working(cx, node) else { continue };
        machine.changes = (batch, if machine.changes.0 == batch { machine.changes.1 + 1 } else { 1 });
        if machine.changes.1 <= limits::STATE_CHANGES {
            apply(cx, node, change);
        } else {
            machine.has_failed = true;
            let (kind, what) =
                (machine.current().kind(), "the number of state changes that cause each other");
            cx.report(node, kind, "enter", Error::Limit { what, limit: limits::STATE_CHANGES });
        }
    }
    cx.resource_mut::<Queue>().is_in_batch = false;
}

/// The node's machine, unless it has failed or the node is gone.
fn working(cx: &mut Context, node: NodeId) -> Option<&mut Machine> {
    cx.get_mut_quietly::<Machine>(node).ok().filter(|machine| !machine.has_failed)
}

/// Stops where a hook fails or despawns the node.
fn apply(cx: &mut Context, node: NodeId, change: Change) -> Option<()> {
    enter(cx, node);
    let (now, top) = (cx.scene_ticks(node).ok()?, working(cx, node)?.stack.len() - 1);
    let (kept, next) = match change {
        Change::Replace(next) => (top, Some(next)),
        Change::Push(next) => (top + 1, Some(next)),
        Change::Pop => (top, None),
        Change::Restart(next) => (0, Some(next)),
    };
    if kept > top {
        call_current(cx, node, "suspend", State::suspend);
    } else {
        exit_down_to(cx, node, kept);
    }
    let machine = working(cx, node)?;
    let leaving = machine.current_mut();
    leaving.earlier_ticks += now.saturating_sub(leaving.since);
    machine.previous = machine.stack.drain(kept..).next_back().map_or(Previous::Suspended, Previous::Left);
    machine.stack.extend(next);
    machine.current_mut().since = now;
    if machine.current().is_entered {
        let driver = machine.driver;
        cx.wake_behaviour(driver);
        call_current(cx, node, "resume", State::resume);
    } else {
        enter(cx, node);
    }
    Some(())
}

fn enter(cx: &mut Context, node: NodeId) {
    if let Some(machine) = working(cx, node)
        && !std::mem::replace(&mut machine.current_mut().is_entered, true)
    {
        let driver = machine.driver;
        cx.wake_behaviour(driver);
        call_current(cx, node, "enter", State::enter);
    }
}

/// Has the states above the lowest `kept` exit, the current one first.
fn exit_down_to(cx: &mut Context, node: NodeId, kept: usize) {
    for index in (kept..working(cx, node).map_or(0, |machine| machine.stack.len())).rev() {
        if working(cx, node).is_some_and(|machine| std::mem::take(&mut machine.stack[index].is_entered)) {
            call(cx, node, index, "exit", State::exit);
        }
    }
}

type Hook = fn(&mut dyn State, &mut Context) -> Result;

fn call_current(cx: &mut Context, node: NodeId, name: &'static str, hook: Hook) {
    if let Some(top) = working(cx, node).map(|machine| machine.stack.len() - 1) {
        call(cx, node, top, name, hook);
    }
}

fn call(cx: &mut Context, node: NodeId, index: usize, name: &'static str, hook: Hook) {
    let Some(machine) = working(cx, node) else { return };
    let (driver, kind) = (machine.driver, machine.stack[index].kind());
    let Some(mut state) = machine.stack[index].state.take() else { return };
    let scope = Scope { behaviour: Some(driver), ..cx.scope_of(&cx.tree[Slot::of(node)]) };
    // The first state is entered from a component's hook, but what it does is not done again when a game is loaded.
    let hooked = std::mem::take(&mut cx.hooked);
    let succeeded = cx.run_hook(scope, kind, name, |cx| hook(&mut *state.value, cx));
    cx.hooked = hooked;
    // The state goes back also to a node that the hook despawned, since it has yet to exit.
    let outer = std::mem::replace(&mut cx.removing, node);
    if let Some(machine) = working(cx, node) {
        machine.stack[index].state = Some(state);
        machine.has_failed = !succeeded;
    }
    cx.removing = outer;
}
