//! Ending behaviours, and waking those that wait for that.

use smallvec::SmallVec;

use super::table::{Entry, State};
use crate::schedule::id_list::push_pruning;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId};

impl Context {
    /// Has the running behaviour woken when another, which exists, is gone.
    pub(crate) fn wake_on_removal(&mut self, other: BehaviourId) {
        let Some(id) = self.scope.behaviour else { return };
        let mut waiters = self.behaviours().waiters.remove(&other).unwrap_or_default();
        self.add_waiter(&mut waiters, id);
        self.behaviours().waiters.insert(other, waiters);
    }

    /// Adds to a list of behaviours to wake. Now and then it drops the repeats, and those that are gone.
    pub(crate) fn add_waiter(&self, waiters: &mut SmallVec<[BehaviourId; 1]>, id: BehaviourId) {
        push_pruning(waiters, id, |waiters| {
            waiters.retain(|other| self.behaviour_exists(*other));
            waiters.sort_unstable();
            waiters.dedup();
        });
    }

    /// Ends the behaviours of a dead node.
    pub(crate) fn retire_behaviours(&mut self, node: NodeId) {
        for id in self.behaviours().by_node.get(&node).map(|ids| ids.copied()).unwrap_or_default() {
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
            ids.note_removal(|other| all.entries.contains_key(other));
            if ids.is_empty() {
                all.by_node.remove(&node);
            }
        }
    }
}
