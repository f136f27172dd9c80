//! How the other crates take part in a tick, in settling, in reparenting and in the state hash.

use std::time::{Duration, Instant};

use crate::schedule::profile::PassTimes;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::state_hash::StateHasher;

/// When a pass runs, in order.
///
/// `Input` to `Late` make a tick: they run for each stage that is awake, in its scope, with the behaviours between
/// `Tasks` and `Move`. The rest settle the whole world, after every event and tick, in the main stage's scope, with the
/// 2D transforms between `Layout` and `Transforms`. A settling pass must cost nothing when nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Actions take the edges that came since the last tick.
    Input,
    /// Coroutines resume.
    Tasks,
    /// Everything moves.
    Move,
    /// Everything collides.
    Collide,
    /// Everything turns.
    Turn,
    /// What follows the results of the tick, such as a chase camera.
    Late,
    /// Values are bound and boxes are laid out.
    Layout,
    /// What derives from world transforms.
    Transforms,
    /// Spatial indices catch up.
    Index,
    /// What is under each pointer.
    Hover,
}

/// What a node keeps when it is given another parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Its transform relative to its parent, so it jumps to the new one.
    Local,
    /// Its place in the world, so it stays where it is seen.
    World,
}

/// Called just before a node gets its new parent (`None` for the top level), once nothing can refuse it.
pub type ReparentHook = fn(&mut Context, NodeId, Option<NodeId>, Keep);
/// Adds a crate's own state to the hash.
pub type HashHook = fn(&Context, &mut StateHasher);

type Pass = (Phase, &'static str, fn(&mut Context));

/// Each list is sorted by name, so that its order does not depend on what was used first.
#[derive(Default)]
pub(crate) struct Passes {
    passes: Vec<Pass>,
    pub reparent_hooks: Vec<(&'static str, ReparentHook)>,
    pub hash_hooks: Vec<(&'static str, HashHook)>,
}

fn insert_by_name<T>(list: &mut Vec<(&'static str, T)>, name: &'static str, hook: T) {
    if let Err(at) = list.binary_search_by_key(&name, |entry| entry.0) {
        list.insert(at, (name, hook));
    }
}

/// Adds a pass, unless the phase has one of this name. A phase's passes run in the order of their names.
pub fn add_pass(cx: &mut Context, phase: Phase, name: &'static str, run: fn(&mut Context)) {
    let passes = &mut cx.extension_mut::<Passes>().passes;
    if let Err(at) = passes.binary_search_by_key(&(phase, name), |pass| (pass.0, pass.1)) {
        passes.insert(at, (phase, name, run));
        cx.unsettled = true;
    }
}

/// Adds a reparenting hook, unless there is one of this name.
pub fn add_reparent_hook(cx: &mut Context, name: &'static str, hook: ReparentHook) {
    insert_by_name(&mut cx.extension_mut::<Passes>().reparent_hooks, name, hook);
}

/// Adds a part of the state hash, unless there is one of this name.
pub fn add_hash_hook(cx: &mut Context, name: &'static str, hook: HashHook) {
    insert_by_name(&mut cx.extension_mut::<Passes>().hash_hooks, name, hook);
}

/// Starts or stops the timing of passes. A reset stops it too.
pub fn time_passes(cx: &mut Context, is_on: bool) {
    cx.pass_times = is_on.then(|| cx.pass_times.take().unwrap_or_default());
}

/// The times so far, which start again from zero.
pub fn take_pass_times(cx: &mut Context) -> PassTimes {
    cx.pass_times.as_deref_mut().map(std::mem::take).unwrap_or_default()
}

impl Context {
    #[inline]
    pub(crate) fn timed(
        &mut self,
        sum: impl FnOnce(&mut PassTimes) -> &mut Duration,
        work: impl FnOnce(&mut Self),
    ) {
        let start = self.pass_times.is_some().then(Instant::now);
        work(self);
        if let Some((start, times)) = start.zip(self.pass_times.as_deref_mut()) {
            *sum(times) += start.elapsed();
        }
    }

    pub(crate) fn run_phase(&mut self, phase: Phase) {
        self.timed(
            |times| &mut times.phases[phase as usize],
            |cx| cx.deriving(true, |cx| cx.run_passes(phase)),
        );
    }

    fn run_passes(&mut self, phase: Phase) {
        // Found anew each time, since a pass may add passes.
        let mut last = "";
        while let Some(&(_, name, run)) = self
            .extension::<Passes>()
            .and_then(|all| all.passes.iter().find(|pass| pass.0 == phase && pass.1 > last))
        {
            last = name;
            self.run_hook(self.scope, name, "pass", |cx| {
                run(cx);
                Ok(())
            });
        }
    }
}
