//! Running the behaviours that are awake, in order. Those that sleep, or whose nodes rest, cost a tick nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::table::{Behaviours, Entry, Listing, Order, State};
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, Slot};
use crate::world::store::node::flag;

impl Context {
    /// Updates the current stage's behaviours, in tree order.
    pub(crate) fn run_behaviours(&mut self) {
        let stage = self.scope.stage;
        self.list_due();
        let Some(mut list) = self.behaviours().awake.get_mut(&stage).map(std::mem::take) else { return };
        let order_of =
            |cx: &Self, entry: &Entry| Some((cx.tree.details(Slot::of(entry.node)).sequence, entry.serial));
        if let Some(all) = self.resource::<Behaviours>() {
            list.retain_mut(|(order, id)| {
                all.entries.get(*id).and_then(|entry| order_of(self, entry)).map(|now| *order = now).is_some()
            });
        }
        list.sort_unstable();
        self.run_pass(&list, order_of, Self::update_behaviour);
        let added = self.behaviours().awake.entry(stage).or_default();
        list.append(added);
        *added = list;
    }

    /// Calls `run` for the current stage's behaviours of one kind that are due, in the order they were added.
    pub(crate) fn run_behaviours_named(&mut self, name: &str, run: fn(&mut Self, BehaviourId)) {
        self.list_due();
        let Some(all) = self.resource::<Behaviours>() else { return };
        let order_of = |_: &Self, entry: &Entry| (entry.name == name).then_some((0, entry.serial));
        let awake = all.awake.get(&self.scope.stage).into_iter().flatten();
        let mut list: SmallVec<[_; 16]> =
            awake.filter_map(|&(_, id)| Some((order_of(self, all.entries.get(id)?)?, id))).collect();
        list.sort_unstable();
        self.run_pass(&list, order_of, |cx, id| {
            if cx.due_entry(id).is_some() {
                run(cx, id);
            }
        });
    }

    /// Runs a sorted list. A behaviour whose node stops resting meanwhile joins in, unless its place has gone by.
    fn run_pass(
        &mut self,
        list: &[(Order, BehaviourId)],
        order_of: impl Fn(&Self, &Entry) -> Option<Order>,
        mut run: impl FnMut(&mut Self, BehaviourId),
    ) {
        let order_now = |cx: &Self, id| {
            let entry = cx.resource::<Behaviours>()?.entries.get(id)?;
            order_of(cx, entry).filter(|_| entry.stage == cx.scope.stage)
        };
        // Each goes by the index in `list` that it comes before, since spawning may renumber the tree.
        let (mut joined, mut next) = (BinaryHeap::<Reverse<(usize, Order, BehaviourId)>>::new(), 0);
        loop {
            let id = if let Some(&Reverse((before, _, id))) = joined.peek()
                && before <= next
            {
                joined.pop();
                id
            } else {
                let Some(&(_, id)) = list.get(next) else { return };
                next += 1;
                id
            };
            run(self, id);
            if !self.tree.unparked.is_empty() {
                self.list_unparked(|cx, other| {
                    if let Some(order) = order_now(cx, other).filter(|&order| Some(order) > order_now(cx, id))
                    {
                        let earlier =
                            list[next..].partition_point(|&(_, id)| order_now(cx, id) < Some(order));
                        joined.push(Reverse((next + earlier, order, other)));
                    }
                });
            }
        }
    }

    /// Lists the behaviours whose timers are up, and those whose nodes no longer rest.
    fn list_due(&mut self) {
        let stage = self.scope.stage;
        for index in 0..=self.stages[stage].scenes.len() {
            let scene = self.stages[stage].scenes.get(index).copied().unwrap_or(self.stages[stage].base);
            let now = self.scenes[scene].ticks;
            while let Some((_, id)) = self.behaviours().first_timer(scene).filter(|(tick, _)| *tick <= now) {
                self.set_state(id, State::Awake);
            }
        }
        if !self.tree.unparked.is_empty() {
            self.list_unparked(|_, _| {});
        }
    }

    fn list_unparked(&mut self, mut on_listed: impl FnMut(&Self, BehaviourId)) {
        while let Some(node) = self.tree.unparked.pop() {
            for id in self.behaviours().by_node.get(&node).map(|ids| ids.copied()).unwrap_or_default() {
                let Behaviours { entries, awake, .. } = self.behaviours();
                if let Some(entry) = entries.get_mut(id).filter(|entry| entry.listing == Listing::Parked) {
                    entry.listing = Listing::Listed;
                    awake.entry(entry.stage).or_default().push(((0, 0), id));
                    on_listed(self, id);
                }
            }
        }
    }

    /// A behaviour, if it may run in this tick.
    fn due_entry(&self, id: BehaviourId) -> Option<&Entry> {
        self.resource::<Behaviours>()?.entries.get(id).filter(|entry| {
            entry.state == State::Awake
                && self.is_running(&self.tree[Slot::of(entry.node)])
                && entry.born < self.current_stage().ticks
        })
    }

    fn update_behaviour(&mut self, id: BehaviourId) {
        let Some(started) = self.due_entry(id).map(|entry| entry.started) else { return };
        if !started {
            self.behaviours().entries[id].started = true;
            self.call_behaviour(id, "start", |behaviour, cx| behaviour.start(cx));
        }
        if started || self.due_entry(id).is_some() {
            self.call_behaviour(id, "update", |behaviour, cx| behaviour.update(cx));
        }
    }

    /// Takes those that sleep or rest off the current stage's list, and asks for the next tick if any are left.
    pub(crate) fn finish_behaviours(&mut self) {
        self.with_resource(|cx, Behaviours { entries, awake, .. }: &mut Behaviours| {
            let Some(list) = awake.get_mut(&cx.scope.stage) else { return };
            list.retain(|&(_, id)| {
                let Some(entry) = entries.get_mut(id) else { return false };
                let slot = Slot::of(entry.node);
                if entry.state != State::Awake {
                    entry.listing = Listing::Nowhere;
                } else if !cx.is_running(&cx.tree[slot]) {
                    entry.listing = Listing::Parked;
                    cx.tree[slot].set(flag::PARKED, true);
                }
                entry.listing == Listing::Listed
            });
            if !list.is_empty() {
                cx.wake_stage(cx.scope.stage);
            }
        });
    }
}
