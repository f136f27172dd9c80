//! What is kept for each node with a skeleton: its rig, its last two plans and their poses, and what follows it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use viewfinder_core::extend::{ChangeListId, Workers, prefetch_whole};
use viewfinder_core::{Context, NodeId};

use super::clip::Clips;
use super::plan::{Pose, PosePlan};
use super::pose::between;
use super::range::Coverage;
use super::rig::{Rig, RigKey};
use super::skeleton::Skeleton;
use super::skin::BoundSkin;
use super::socket::BoundSocket;
use crate::deformation::{MeshPose, Moment};

/// How many characters or meshes are fetched, or taken by a thread, at a time.
pub(super) const BATCH: usize = 32;

/// Worked out when they are first asked for, perhaps on another thread. A clone starts without them.
#[derive(Default)]
struct Poses(Mutex<[Pose; 2]>);

impl Clone for Poses {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone)]
pub(super) struct Character {
    pub rig: Arc<Rig>,
    plans: [PosePlan; 2],
    poses: Poses,
    /// Which plan is the latest. The other is from before `tick`.
    latest: usize,
    /// The tick in which the plan last changed.
    tick: u64,
    /// It was put in its pose, and did not move there over that tick.
    pub has_jumped: bool,
    /// It is on the list of those whose sockets and skins have yet to follow.
    pub is_stale: bool,
    pub coverage: Coverage,
    pub skins: Vec<NodeId>,
    pub sockets: Vec<BoundSocket>,
}

impl Character {
    pub fn new(rig: Arc<Rig>) -> Self {
        let (plans, poses, coverage, skins, sockets) = Default::default();
        Self {
            rig,
            plans,
            poses,
            latest: 0,
            tick: 0,
            has_jumped: true,
            is_stale: false,
            coverage,
            skins,
            sockets,
        }
    }

    pub fn plan(&self) -> &PosePlan {
        &self.plans[self.latest]
    }

    pub fn cover_plans(&mut self) {
        self.plans.iter().for_each(|plan| _ = self.coverage.widen(&self.rig, plan));
    }

    /// Takes a new plan, during a tick of its stage or between two, and leaves an old one in its place.
    #[inline]
    fn set_plan(&mut self, plan: &mut PosePlan, tick: Option<u64>, jumps: bool) {
        if let Some(tick) = tick.filter(|&tick| tick != self.tick) {
            (self.latest, self.tick, self.has_jumped) = (1 - self.latest, tick, false);
        }
        self.has_jumped |= jumps;
        std::mem::swap(&mut self.plans[self.latest], plan);
        self.poses.0.get_mut().unwrap_or_else(PoisonError::into_inner)[self.latest].is_ready = false;
    }

    fn ready(&self, which: &[usize]) -> MutexGuard<'_, [Pose; 2]> {
        let mut poses = self.poses.0.lock().unwrap_or_else(PoisonError::into_inner);
        let keeps_local = self.sockets.iter().any(BoundSocket::is_local);
        for &at in which {
            if !poses[at].is_ready || (keeps_local && poses[at].local.is_empty()) {
                self.plans[at].evaluate(&self.rig, keeps_local, &mut poses[at]);
            }
        }
        poses
    }

    pub fn with_pose<R>(&self, read: impl FnOnce(&Pose) -> R) -> R {
        read(&self.ready(&[self.latest])[self.latest])
    }

    #[cfg(test)]
    pub fn is_posed(&self) -> bool {
        self.poses.0.lock().unwrap()[self.latest].is_ready
    }

    fn moves_in(&self, moment: Moment) -> bool {
        self.tick == moment.tick && !self.has_jumped
    }

    fn pose_mesh(&self, skin: &BoundSkin, moment: Option<Moment>, mesh: &mut MeshPose<'_>) {
        let (skeleton, now, before) = (&self.rig.skeleton, self.latest, 1 - self.latest);
        match moment.filter(|&moment| self.moves_in(moment) && moment.fraction < 1.0) {
            None => {
                self.with_pose(|pose| skin.fill(skeleton, |row| pose.model[row], |at| pose.morphs[at], mesh))
            }
            Some(Moment { fraction, .. }) => {
                let poses = self.ready(&[before, now]);
                let (from, to) = (&poses[before], &poses[now]);
                let joint = |row: usize| between(&from.model[row], &to.model[row], fraction);
                skin.fill(
                    skeleton,
                    joint,
                    |at| from.morphs[at] * (1.0 - fraction) + to.morphs[at] * fraction,
                    mesh,
                );
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Characters {
    pub by_node: FxHashMap<NodeId, Box<Character>>,
    /// Each skin's character.
    pub skins: FxHashMap<NodeId, (NodeId, BoundSkin)>,
    /// Each socket's character.
    pub sockets: FxHashMap<NodeId, NodeId>,
    /// The characters whose sockets and skins have yet to follow their plans.
    pub stale: Vec<NodeId>,
    /// The characters that can now reach beyond their skins' bounds.
    pub outgrown: Vec<NodeId>,
    /// The nodes that have lost a skeleton, clips or an animator.
    pub reduced: Vec<NodeId>,
    pub reparented: Option<ChangeListId>,
    rigs: FxHashMap<RigKey, Weak<Rig>>,
    spare: PosePlan,
}
viewfinder_core::resource!(Characters, Cache);

pub(super) fn character(cx: &Context, node: NodeId) -> Option<&Character> {
    cx.resource::<Characters>()?.by_node.get(&node).map(|character| &**character)
}

impl Characters {
    pub fn rig(&mut self, skeleton: &Skeleton, added: &Clips) -> Arc<Rig> {
        if self.rigs.len() == self.rigs.capacity() {
            self.rigs.retain(|_, rig| rig.strong_count() > 0);
            self.rigs.reserve(self.rigs.len());
        }
        let known = self.rigs.entry(Rig::key(skeleton, added)).or_default();
        known.upgrade().unwrap_or_else(|| {
            let rig = Arc::new(Rig::new(skeleton, added));
            *known = Arc::downgrade(&rig);
            rig
        })
    }

    /// Gives a character the plan that `write` makes. `tick` is the running tick of its stage, if there is one.
    #[inline]
    pub fn replan<R>(
        &mut self,
        node: NodeId,
        tick: Option<u64>,
        jumps: bool,
        write: impl FnOnce(&Rig, &mut PosePlan) -> R,
    ) -> Option<R> {
        let character = self.by_node.get_mut(&node)?;
        self.spare.clear();
        let result = write(&character.rig, &mut self.spare);
        if self.spare != *character.plan() {
            let has_skins = !character.skins.is_empty();
            if has_skins && character.coverage.widen(&character.rig, &self.spare) {
                self.outgrown.push(node);
            }
            character.set_plan(&mut self.spare, tick, jumps);
            if (has_skins || !character.sockets.is_empty())
                && !std::mem::replace(&mut character.is_stale, true)
            {
                self.stale.push(node);
            }
        }
        Some(result)
    }

    pub fn mark_stale(&mut self, node: NodeId) {
        if self.by_node.get_mut(&node).is_some_and(|it| !std::mem::replace(&mut it.is_stale, true)) {
            self.stale.push(node);
        }
    }
}

/// Asks for the memory of a batch of characters at once. A crowd does not stay in the cache, and a loop that waits for each
/// in turn spends most of its time so.
#[inline]
pub(super) fn prefetch_characters(by_node: &FxHashMap<NodeId, Box<Character>>, nodes: &[NodeId]) {
    let found: SmallVec<[_; BATCH]> = nodes.iter().filter_map(|node| by_node.get(node)).collect();
    found.into_iter().for_each(|character| prefetch_whole(std::slice::from_ref(&**character), 0));
}

/// Calls `work` for batches of items, on the world's threads if there are many.
pub(super) fn in_batches<T: Send>(cx: &Context, items: &mut [T], work: impl Fn(&mut [T]) + Send + Sync) {
    let workers = Workers::of(cx);
    if items.len() > 2 * BATCH && workers.count() > 1 {
        workers.install(|| items.par_chunks_mut(BATCH).for_each(work));
    } else {
        work(items);
    }
}

/// Gives skinned meshes their poses. Returns whether any is on its way between two ticks.
pub(super) fn pose_meshes(cx: &Context, moment: Option<Moment>, meshes: &mut [MeshPose<'_>]) -> bool {
    let Some(Characters { by_node, skins, .. }) = cx.resource() else { return false };
    let is_moving = std::sync::atomic::AtomicBool::new(false);
    in_batches(cx, meshes, |meshes| {
        let mut has_mover = false;
        for meshes in meshes.chunks_mut(BATCH) {
            let bound: SmallVec<[_; BATCH]> = meshes.iter().map(|mesh| skins.get(&mesh.node())).collect();
            let owners: SmallVec<[_; BATCH]> = bound.iter().flatten().map(|(owner, _)| *owner).collect();
            prefetch_characters(by_node, &owners);
            for (mesh, bound) in meshes.iter_mut().zip(bound) {
                let Some((owner, skin)) = bound else { continue };
                let Some(character) = by_node.get(owner) else { continue };
                character.pose_mesh(skin, moment, mesh);
                has_mover |= moment.is_some_and(|moment| character.moves_in(moment));
            }
        }
        is_moving.fetch_or(has_mover, std::sync::atomic::Ordering::Relaxed);
    });
    is_moving.into_inner()
}
