//! Behaviours: user code on nodes, and when it runs.

use std::any::{Any, type_name};
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::schedule::delay::Delay;
use crate::world::arena::Arena;
use crate::world::bundle::Bundle;
use crate::world::context::{Context, Scope};
use crate::world::ids::{BehaviourId, Id, NodeId, SceneId, Slot, StageId};
use crate::world::state_hash::StateHasher;

/// User code on a node. Its hooks get `&mut self` and the context, whose [`node`](Context::node) is its own.
///
/// Behaviours run in tree order, parents first, and a new one starts on the next tick. One whose hook returns an error
/// or panics is reported as a [`Fault`](crate::Fault) and switched off, unless that `update` had already put it to sleep.
///
/// ```
/// # use viewfinder_core::*;
/// struct Spin { speed: f32 }
///
/// impl Behaviour for Spin {
///     fn update(&mut self, cx: &mut Context) -> Result {
///         cx.set_rotation(cx.node(), cx.rotation(cx.node())? + self.speed * cx.dt())
///     }
/// }
///
/// let mut world = World::default();
/// let wheel = world.spawn(()).behaviour(Spin { speed: 2.0 }).id();
/// world.run_ticks(60);
/// assert!((world.rotation(wheel)? - 2.0).abs() < 1e-4);
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait Behaviour: Any {
    /// Called once, just before its first update.
    fn start(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// Called every tick while it is awake and its node is active. The default goes to [sleep](Context::sleep), so
    /// that the world can be idle.
    fn update(&mut self, cx: &mut Context) -> Result {
        cx.sleep();
        Ok(())
    }

    /// Called once if it had started, when it is removed or its node is despawned, unless it had failed. The node
    /// can still be read.
    fn removed(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// Adds its own state to the state hash.
    fn hash_state(&self, hasher: &mut StateHasher) {}
}

/// A bundle that gives its node a behaviour.
#[derive(Clone, Copy, Debug)]
pub struct Behave<B>(pub B);

impl<B: Behaviour> Bundle for Behave<B> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.add_behaviour(node, self.0).map(drop)
    }
}

pub(crate) struct Update<F>(pub F);

impl<F: FnMut(&mut Context) -> Result + 'static> Behaviour for Update<F> {
    fn update(&mut self, cx: &mut Context) -> Result {
        self.0(cx)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Awake,
    Asleep,
    /// Until this tick of its scene's clock.
    Until(u64),
    Failed,
    /// Waiting for its `removed` hook.
    Removed,
}

struct Entry {
    node: NodeId,
    stage: StageId,
    scene: SceneId,
    /// Orders the behaviours of one node.
    serial: u64,
    /// The stage's tick when it was added.
    born: u64,
    name: &'static str,
    /// `None` while it runs.
    value: Option<Box<dyn Behaviour>>,
    state: State,
    started: bool,
    /// Whether it is in its stage's `awake` list.
    listed: bool,
    /// Whether a component's hook added it.
    is_derived: bool,
}

#[derive(Default)]
pub(crate) struct Behaviours {
    entries: Arena<BehaviourId, Entry>,
    by_node: FxHashMap<NodeId, SmallVec<[BehaviourId; 2]>>,
    /// With the tree order and serial that they were last sorted by.
    awake: FxHashMap<StageId, Vec<(u64, u64, BehaviourId)>>,
    timers: BTreeSet<(SceneId, u64, BehaviourId)>,
    removed: Vec<BehaviourId>,
    /// Whom to wake when a behaviour is gone.
    waiters: FxHashMap<BehaviourId, SmallVec<[BehaviourId; 1]>>,
    serials: u64,
}
crate::resource!(Behaviours, State);

impl Behaviours {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn has_removals(&self) -> bool {
        !self.removed.is_empty()
    }

    fn first_timer(&self, scene: SceneId) -> Option<(u64, BehaviourId)> {
        let first = self.timers.range((scene, 0, BehaviourId::from_bits(0))..).next();
        first.filter(|timer| timer.0 == scene).map(|timer| (timer.1, timer.2))
    }
}

impl Context {
    fn behaviours(&mut self) -> &mut Behaviours {
        self.resource_mut()
    }

    /// Gives the node a behaviour, which starts on the next tick. A node can have several, also of one type.
    pub fn add_behaviour<B: Behaviour>(&mut self, node: NodeId, behaviour: B) -> Result<BehaviourId> {
        self.add_named_behaviour(node, type_name::<B>(), Box::new(behaviour), None)
    }

    pub(crate) fn add_named_behaviour(
        &mut self,
        node: NodeId,
        name: &'static str,
        behaviour: Box<dyn Behaviour>,
        asleep_for: Option<Delay>,
    ) -> Result<BehaviourId> {
        let slot = self.living_slot(node)?;
        let (stage, scene) = (self.tree[slot].stage, self.tree[slot].scene);
        let (born, is_derived) = (self.stages[stage].ticks, self.is_in_component_hook());
        let all = self.behaviours();
        all.serials += 1;
        let (serial, value, state) = (all.serials, Some(behaviour), State::Asleep);
        let entry = Entry {
            node,
            stage,
            scene,
            serial,
            born,
            name,
            value,
            state,
            started: false,
            listed: false,
            is_derived,
        };
        let id = all.entries.insert(entry);
        all.by_node.entry(node).or_default().push(id);
        self.set_state(id, asleep_for.map_or(State::Awake, |delay| self.state_after(scene, delay)));
        Ok(id)
    }

    /// Removes a behaviour or cancels a timer. Returns false if it was gone already.
    pub fn remove_behaviour(&mut self, behaviour: BehaviourId) -> bool {
        let exists =
            self.behaviours().entries.get(behaviour).is_some_and(|entry| entry.state != State::Removed);
        if exists {
            self.set_state(behaviour, State::Removed);
            self.behaviours().removed.push(behaviour);
        }
        exists
    }

    /// The node's first behaviour of this type, unless that is the one that is running.
    pub fn behaviour<B: Behaviour>(&self, node: NodeId) -> Result<&B> {
        self.behaviour_by_id(self.find_behaviour::<B>(node)?)
    }

    /// Like [`behaviour`](Self::behaviour), to change it.
    pub fn behaviour_mut<B: Behaviour>(&mut self, node: NodeId) -> Result<&mut B> {
        self.behaviour_by_id_mut(self.find_behaviour::<B>(node)?)
    }

    fn behaviours_of(&self, node: NodeId) -> impl Iterator<Item = (BehaviourId, &Entry)> {
        self.resource::<Behaviours>().into_iter().flat_map(move |all| {
            let ids = all.by_node.get(&node).into_iter().flatten();
            ids.map(|&id| (id, &all.entries[id])).filter(|(_, entry)| entry.state != State::Removed)
        })
    }

    fn find_behaviour<B: Behaviour>(&self, node: NodeId) -> Result<BehaviourId> {
        self.entry(node)?;
        let is_it = |entry: &Entry| match &entry.value {
            Some(value) => (value.as_ref() as &dyn Any).is::<B>(),
            None => entry.name == type_name::<B>(),
        };
        let found = self.behaviours_of(node).find(|(_, entry)| is_it(entry));
        found.map(|(id, _)| id).ok_or_else(|| Error::missing::<B>(node))
    }

    pub(crate) fn behaviour_exists(&self, id: BehaviourId) -> bool {
        let entry = self.resource::<Behaviours>().and_then(|all| all.entries.get(id));
        entry.is_some_and(|entry| entry.state != State::Removed)
    }

    /// The node of a behaviour that has not failed or been removed.
    pub(crate) fn node_of_behaviour(&self, id: BehaviourId) -> Option<NodeId> {
        let entry = self.resource::<Behaviours>()?.entries.get(id)?;
        (!matches!(entry.state, State::Removed | State::Failed)).then_some(entry.node)
    }

    /// The names of the node's behaviours that no component's hook would add again.
    pub(crate) fn behaviours_added_explicitly(&self, node: NodeId) -> impl Iterator<Item = &'static str> {
        self.behaviours_of(node).filter(|(_, entry)| !entry.is_derived).map(|(_, entry)| entry.name)
    }

    pub(crate) fn behaviours_named(&self, node: NodeId, name: &str) -> SmallVec<[BehaviourId; 4]> {
        self.behaviours_of(node).filter(|(_, entry)| entry.name == name).map(|(id, _)| id).collect()
    }

    pub(crate) fn behaviour_by_id<B: Behaviour>(&self, id: BehaviourId) -> Result<&B> {
        let value = self.resource::<Behaviours>().and_then(|all| all.entries.get(id)?.value.as_deref());
        value.and_then(|value| (value as &dyn Any).downcast_ref()).ok_or(Error::InUse(type_name::<B>()))
    }

    pub(crate) fn behaviour_by_id_mut<B: Behaviour>(&mut self, id: BehaviourId) -> Result<&mut B> {
        let value = self.behaviours().entries.get_mut(id).and_then(|entry| entry.value.as_deref_mut());
        value.and_then(|value| (value as &mut dyn Any).downcast_mut()).ok_or(Error::InUse(type_name::<B>()))
    }

    /// Stops updating the running behaviour until its node is [woken](Self::wake). It still hears events.
    pub fn sleep(&mut self) {
        if let Some(id) = self.scope.behaviour {
            self.set_state(id, State::Asleep);
        }
    }

    /// Stops updating the running behaviour for a while. The ticks in between cost nothing.
    pub fn sleep_for(&mut self, delay: impl Into<Delay>) {
        let Some(id) = self.scope.behaviour else { return };
        // Its own scene's clock, which is not the scope's while a bundle is put on another scene's node.
        if let Some(scene) = self.behaviours().entries.get(id).map(|entry| entry.scene) {
            self.set_state(id, self.state_after(scene, delay.into()));
        }
    }

    /// Wakes the node's sleeping behaviours. Its timers keep their time.
    pub fn wake(&mut self, node: NodeId) {
        let sleepers = self.behaviours_of(node).filter(|(_, entry)| entry.name != TIMER);
        for id in sleepers.map(|(id, _)| id).collect::<SmallVec<[_; 4]>>() {
            self.wake_behaviour(id);
        }
    }

    /// Wakes one behaviour; a timer fires on the next tick.
    pub fn wake_behaviour(&mut self, behaviour: BehaviourId) {
        self.set_state(behaviour, State::Awake);
    }

    /// Has the running behaviour woken when another, which exists, is gone.
    pub(crate) fn wake_on_removal(&mut self, other: BehaviourId) {
        let Some(id) = self.scope.behaviour else { return };
        let waiters = self.behaviours().waiters.entry(other).or_default();
        if !waiters.contains(&id) {
            waiters.push(id);
        }
    }

    fn state_after(&self, scene: SceneId, delay: Delay) -> State {
        let now = self.scenes.get(scene).map_or(0, |scene| scene.ticks);
        State::Until(now.saturating_add(delay.in_ticks(self.tick_rate).max(1)))
    }

    fn set_state(&mut self, id: BehaviourId, state: State) {
        let all = self.behaviours();
        let Some(entry) = all.entries.get_mut(id) else { return };
        if entry.state == State::Removed || entry.state == State::Failed && state != State::Removed {
            return;
        }
        let (stage, scene, old) = (entry.stage, entry.scene, std::mem::replace(&mut entry.state, state));
        if state == State::Awake && !std::mem::replace(&mut entry.listed, true) {
            all.awake.entry(stage).or_default().push((0, 0, id));
        }
        if let State::Until(tick) = old {
            all.timers.remove(&(scene, tick, id));
        }
        if let State::Until(tick) = state {
            all.timers.insert((scene, tick, id));
        }
        let next_timer = all.first_timer(scene).map(|(tick, _)| tick);
        if let Some(scene) = self.scenes.get_mut(scene) {
            scene.next_timer = next_timer;
        }
        // The stage that is ticking looks at its list when it is done.
        if state == State::Awake && self.ticking != Some(stage) {
            self.wake_stage(stage);
        }
    }

    /// Lends a behaviour to `work` as a hook, and switches it off if that fails.
    pub(crate) fn call_behaviour(
        &mut self,
        id: BehaviourId,
        hook: &'static str,
        work: impl FnOnce(&mut dyn Behaviour, &mut Self) -> Result,
    ) {
        let Some(entry) = self.behaviours().entries.get_mut(id).filter(|entry| entry.state != State::Failed)
        else {
            return;
        };
        let Some(mut value) = entry.value.take() else { return };
        let scope = Scope {
            stage: entry.stage,
            scene: entry.scene,
            node: entry.node,
            behaviour: Some(id),
            ..Scope::default()
        };
        let name = entry.name;
        let mut succeeded = self.run_hook(scope, name, hook, |cx| work(value.as_mut(), cx));
        if let Some(entry) = self.behaviours().entries.get_mut(id) {
            entry.value = Some(value);
            // One that had gone to sleep cannot fail in every tick, so it keeps its next turn.
            succeeded |= hook == "update" && matches!(entry.state, State::Asleep | State::Until(_));
            entry.started &= succeeded;
        }
        if !succeeded {
            self.set_state(id, State::Failed);
        }
    }

    /// Updates the current stage's behaviours.
    pub(crate) fn run_behaviours(&mut self) {
        let stage = self.scope.stage;
        self.wake_due_timers();
        let Some(mut list) = self.behaviours().awake.get_mut(&stage).map(std::mem::take) else { return };
        if let Some(all) = self.resource::<Behaviours>() {
            for (sequence, serial, id) in &mut list {
                if let Some(entry) = all.entries.get(*id) {
                    (*sequence, *serial) = (self.tree[Slot::of(entry.node)].sequence, entry.serial);
                }
            }
        }
        list.sort_unstable();
        for &(_, _, id) in &list {
            self.update_behaviour(id);
        }
        let all = self.behaviours();
        let added = all.awake.entry(stage).or_default();
        list.append(added);
        *added = list;
    }

    /// The current stage's awake behaviours of one kind, in the order they were added.
    pub(crate) fn due_behaviours_named(&mut self, name: &str) -> SmallVec<[BehaviourId; 16]> {
        self.wake_due_timers();
        let stage = self.scope.stage;
        let Behaviours { entries, awake, .. } = self.behaviours();
        let awake = awake.get(&stage).into_iter().flatten().map(|&(_, _, id)| id);
        let mut due: SmallVec<_> =
            awake.filter(|&id| entries.get(id).is_some_and(|entry| entry.name == name)).collect();
        due.sort_unstable_by_key(|&id| entries[id].serial);
        due
    }

    /// Whether a behaviour may run in this tick.
    pub(crate) fn is_behaviour_due(&self, id: BehaviourId) -> bool {
        let entry = self.resource::<Behaviours>().and_then(|all| all.entries.get(id));
        entry.is_some_and(|entry| self.may_update(entry) && entry.born < self.current_stage().ticks)
    }

    fn wake_due_timers(&mut self) {
        let stage = self.scope.stage;
        for index in 0..=self.stages[stage].scenes.len() {
            let scene = self.stages[stage].scenes.get(index).copied().unwrap_or(self.stages[stage].base);
            let now = self.scenes[scene].ticks;
            while let Some((_, id)) = self.behaviours().first_timer(scene).filter(|(tick, _)| *tick <= now) {
                self.set_state(id, State::Awake);
            }
        }
    }

    fn may_update(&self, entry: &Entry) -> bool {
        entry.state == State::Awake && self.is_running(&self.tree[Slot::of(entry.node)])
    }

    fn update_behaviour(&mut self, id: BehaviourId) {
        let is_due = |cx: &Self| {
            let entry = cx.resource::<Behaviours>()?.entries.get(id)?;
            (cx.may_update(entry) && entry.born < cx.current_stage().ticks).then_some(entry.started)
        };
        let Some(started) = is_due(self) else { return };
        if !started {
            self.behaviours().entries[id].started = true;
            self.call_behaviour(id, "start", |behaviour, cx| behaviour.start(cx));
        }
        if started || is_due(self).is_some() {
            self.call_behaviour(id, "update", |behaviour, cx| behaviour.update(cx));
        }
    }

    /// Drops the sleepers from the current stage's list, and asks for the next tick if any behaviour will run in it.
    pub(crate) fn finish_behaviours(&mut self) {
        let stage = self.scope.stage;
        let Behaviours { entries, awake, .. } = self.behaviours();
        let Some(list) = awake.get_mut(&stage) else { return };
        list.retain(|&(_, _, id)| {
            entries.get_mut(id).is_some_and(|entry| {
                entry.listed = entry.state == State::Awake;
                entry.listed
            })
        });
        let is_busy =
            |all: &Behaviours| all.awake[&stage].iter().any(|&(_, _, id)| self.may_update(&all.entries[id]));
        if self.resource().is_some_and(is_busy) {
            self.wake_stage(stage);
        }
    }

    /// Ends the behaviours of a dead node.
    pub(crate) fn retire_behaviours(&mut self, node: NodeId) {
        for id in self.behaviours().by_node.get(&node).cloned().unwrap_or_default() {
            self.retire(id);
        }
    }

    /// Ends the behaviours that were removed one by one.
    pub(crate) fn retire_removed_behaviours(&mut self) {
        let count = self.behaviours().removed.len();
        for index in 0..count {
            let id = self.behaviours().removed[index];
            self.retire(id);
        }
        self.behaviours().removed.drain(..count);
    }

    fn retire(&mut self, id: BehaviourId) {
        let Some(&Entry { node, started, .. }) = self.behaviours().entries.get(id) else { return };
        self.set_state(id, State::Removed);
        if started {
            let outer = std::mem::replace(&mut self.removing, node);
            self.call_behaviour(id, "removed", |behaviour, cx| behaviour.removed(cx));
            self.removing = outer;
        }
        self.drop_subscriptions(id);
        for other in self.behaviours().waiters.remove(&id).unwrap_or_default() {
            self.wake_behaviour(other);
        }
        let all = self.behaviours();
        all.entries.remove(id);
        if let Some(ids) = all.by_node.get_mut(&node) {
            ids.retain(|other| *other != id);
            if ids.is_empty() {
                all.by_node.remove(&node);
            }
        }
    }

    pub(crate) fn forget_behaviours_of_stage(&mut self, stage: StageId) {
        self.behaviours().awake.remove(&stage);
    }

    pub(crate) fn hash_behaviours(&self, node: NodeId, hasher: &mut StateHasher) {
        for (_, entry) in self.behaviours_of(node) {
            if let State::Until(tick) = entry.state {
                hasher.add(tick);
            }
            entry.value.iter().for_each(|value| value.hash_state(hasher));
        }
    }
}

/// The name under which timers are reported.
pub(crate) const TIMER: &str = "a timer";

/// A behaviour, timer, service or task, for tools.
#[derive(Clone, Copy, Debug)]
pub struct BehaviourInfo {
    /// Its node.
    pub node: NodeId,
    /// The name of its type.
    pub name: &'static str,
    /// Whether it runs in the next tick.
    pub is_awake: bool,
    /// Whether it was switched off after an error.
    pub has_failed: bool,
}

/// Those of all stages.
pub fn all_behaviours(cx: &Context) -> impl Iterator<Item = BehaviourInfo> {
    let entries = cx.resource::<Behaviours>().into_iter().flat_map(|all| all.entries.values());
    entries.map(|&Entry { node, name, state, .. }| BehaviourInfo {
        node,
        name,
        is_awake: state == State::Awake,
        has_failed: state == State::Failed,
    })
}

/// The type names of a node's behaviours.
pub fn behaviour_names(cx: &Context, node: NodeId) -> impl Iterator<Item = &'static str> {
    cx.behaviours_of(node).map(|(_, entry)| entry.name)
}
