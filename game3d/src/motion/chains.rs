//! Who follows whom, and the order in which they move.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use viewfinder_core::{Context, Error, NodeId, Result, StageId};

use super::follower::FollowCycle;

#[derive(Clone, Default)]
pub(super) struct Chains {
    /// Despawned followers stay until the next sorting, so that those behind them can find the next one up.
    leaders: BTreeMap<NodeId, NodeId>,
    /// At least all that are followed.
    followed: FxHashSet<NodeId>,
    /// Leaders come before their followers.
    pub orders: FxHashMap<StageId, Vec<NodeId>>,
    pub is_stale: bool,
}
viewfinder_core::resource!(Chains, Cache);

impl Chains {
    pub fn leader(&self, node: NodeId) -> Option<NodeId> {
        self.leaders.get(&node).copied()
    }

    /// The leader, then that one's, and so on. There is no cycle, so it ends.
    fn ahead_of(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.leader(node), |&node| self.leader(node))
    }

    pub fn link(&mut self, cx: &Context, follower: NodeId, leader: NodeId) -> Result {
        // Only a node that is followed can close a loop, so a chain that grows at either end is never walked.
        let closes_loop =
            self.followed.contains(&follower) && self.ahead_of(leader).any(|ahead| ahead == follower);
        if closes_loop || cx.is_within(leader, follower) {
            return Err(Error::other(FollowCycle { follower, leader }));
        }
        self.leaders.insert(follower, leader);
        self.followed.insert(leader);
        self.is_stale = true;
        Ok(())
    }

    pub fn unlink(&mut self, follower: NodeId) {
        self.leaders.remove(&follower);
        self.is_stale = true;
    }

    /// Gives each follower the first living node ahead of it, and tells `changed` of those that get another, or none.
    pub fn close_gaps(&mut self, cx: &Context, mut changed: impl FnMut(NodeId, Option<NodeId>)) {
        let is_leaderless =
            |&(&node, &leader): &(&NodeId, &NodeId)| cx.is_alive(node) && !cx.is_alive(leader);
        let leaderless: Vec<_> = self.leaders.iter().filter(is_leaderless).map(|(&node, _)| node).collect();
        let mut successors = FxHashMap::<NodeId, Option<NodeId>>::default();
        for node in leaderless {
            let is_unknown = |ahead: &NodeId| !cx.is_alive(*ahead) && !successors.contains_key(ahead);
            let gap: Vec<_> = self.ahead_of(node).take_while(is_unknown).collect();
            let next = self.leader(gap.last().copied().unwrap_or(node));
            let successor = next.and_then(|next| successors.get(&next).copied().unwrap_or(Some(next)));
            successors.extend(gap.into_iter().map(|dead| (dead, successor)));
            match successor {
                Some(successor) => self.leaders.insert(node, successor),
                None => self.leaders.remove(&node),
            };
            changed(node, successor);
        }
        self.leaders.retain(|&node, _| cx.is_alive(node));
        self.followed = self.leaders.values().copied().collect();
    }

    /// A leader that lies under a follower moves with it, so that follower counts as the one ahead.
    pub fn sort(&mut self, cx: &Context) {
        let ahead = |node: NodeId| {
            let leader = self.leader(node)?;
            std::iter::once(leader).chain(cx.ancestors(leader)).find(|above| self.leaders.contains_key(above))
        };
        let (mut listed, mut run) = (FxHashSet::default(), Vec::new());
        let mut orders = FxHashMap::<StageId, Vec<NodeId>>::default();
        for &node in self.leaders.keys() {
            run.extend(
                std::iter::successors(Some(node), |&node| ahead(node))
                    .take_while(|&node| listed.insert(node)),
            );
            if let Ok(stage) = cx.stage_of(node) {
                orders.entry(stage).or_default().extend(run.drain(..).rev());
            }
        }
        (self.orders, self.is_stale) = (orders, false);
    }
}
