//! What a world keeps for its behaviours, and the lists that find those that are awake or due.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Behaviour;
use crate::schedule::delay::Delay;
use crate::schedule::id_list::IdList;
use crate::world::arena::Arena;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, Id, NodeId, SceneId, StageId};
use crate::world::store::checkpoint_box::CheckpointBox;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Awake,
    Asleep,
    /// Until this tick of its scene's clock.
    Until(u64),
    Failed,
    /// Waiting for its `removed` hook.
    Removed,
}

/// Where an awake behaviour is noted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    Nowhere,
    /// In its stage's `awake` list.
    Listed,
    /// Only by a flag on its node, which is inactive or paused. It is listed again when that ends.
    Parked,
}

/// A behaviour's place in a pass. The lowest runs first.
pub(super) type Order = (u64, u64);

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) node: NodeId,
    pub(super) stage: StageId,
    pub(super) scene: SceneId,
    /// Orders the behaviours of one node.
    pub(super) serial: u64,
    /// The stage's tick when it was added.
    pub(super) born: u64,
    pub(super) name: &'static str,
    /// `None` while it runs.
    pub(super) value: Option<CheckpointBox<dyn Behaviour>>,
    pub(super) state: State,
    pub(super) started: bool,
    pub(super) listing: Listing,
    /// Whether a component's hook added it.
    pub(super) is_derived: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Behaviours {
    pub(super) entries: Arena<BehaviourId, Entry>,
    pub(super) by_node: FxHashMap<NodeId, IdList<BehaviourId>>,
    /// With the tree order and serial that they were last sorted by.
    pub(super) awake: FxHashMap<StageId, Vec<(Order, BehaviourId)>>,
    pub(super) timers: BTreeSet<(SceneId, u64, BehaviourId)>,
    pub(super) removed: Vec<BehaviourId>,
    /// Whom to wake when a behaviour is gone.
    pub(super) waiters: FxHashMap<BehaviourId, SmallVec<[BehaviourId; 1]>>,
    pub(super) serials: u64,
    /// The last serial that the world's setups took.
    pub(super) from_setups: u64,
}
crate::resource!(Behaviours, State; transient);

impl Behaviours {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn has_removals(&self) -> bool {
        !self.removed.is_empty()
    }

    pub(super) fn first_timer(&self, scene: SceneId) -> Option<(u64, BehaviourId)> {
        let first = self.timers.range((scene, 0, BehaviourId::from_bits(0))..).next();
        first.filter(|timer| timer.0 == scene).map(|timer| (timer.1, timer.2))
    }
}

impl Context {
    pub(super) fn behaviours(&mut self) -> &mut Behaviours {
        self.resource_mut()
    }

    pub(super) fn state_after(&self, scene: SceneId, delay: Delay) -> State {
        let now = self.scenes.get(scene).map_or(0, |scene| scene.ticks);
        State::Until(now.saturating_add(delay.in_ticks(self.tick_rate).max(1)))
    }

    pub(super) fn set_state(&mut self, id: BehaviourId, state: State) {
        let all = self.behaviours();
        let Some(entry) = all.entries.get_mut(id) else { return };
        if entry.state == State::Removed || entry.state == State::Failed && state != State::Removed {
            return;
        }
        let (stage, scene, old) = (entry.stage, entry.scene, std::mem::replace(&mut entry.state, state));
        if state == State::Awake && entry.listing == Listing::Nowhere {
            entry.listing = Listing::Listed;
            all.awake.entry(stage).or_default().push(((0, 0), id));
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
}
