//! A stage's bodies in a saved game. Their colliders' hooks make them again, and this puts their motion back.

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::StagePart;
use viewfinder_core::internal::files::DeferredBytes;
use viewfinder_core::internal::nodes::Id;
use viewfinder_core::{Context, NodeId, Result, SceneId, StageId};

use super::bodies::{Physics, drive, flush, node_of};
use crate::collision::{BodyId, CollisionWorld, Pose};

/// The layout of [`CollisionWorld::to_bytes`] changes between releases.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPhysics {
    gravity: Vec3,
    /// Each moving body's velocity and spin, which every release can read.
    motions: Vec<(NodeId, Vec3, Vec3)>,
    /// The release that wrote it, and the rest of the state: contacts, sleep, and the order of every search.
    exact: Option<(String, SavedWorld)>,
}

#[derive(Serialize, Deserialize)]
struct SavedWorld {
    bytes: DeferredBytes,
    links: Vec<SavedLink>,
    scenes: Vec<SceneId>,
    is_pause_stale: bool,
    has_paused: bool,
    is_all_paused: bool,
    is_listened_to: bool,
}

/// A node, its body, where they last agreed to be, its scale, and the motion that it keeps while it is held still.
#[derive(Serialize, Deserialize)]
struct SavedLink(NodeId, BodyId, Pose, Vec3, Option<[Vec3; 2]>);

impl StagePart for SavedPhysics {
    /// There always is one, since a game without bodies must also replace the collision world that is there.
    fn of(cx: &Context, stage: StageId) -> Option<Self> {
        let found = cx
            .resource::<Physics>()
            .and_then(|it| Some((it, it.worlds.iter().find(|it| it.stage == stage)?)));
        let Some((physics, staged)) = found else {
            return Some(Self { gravity: CollisionWorld::new().gravity(), motions: Vec::new(), exact: None });
        };
        let (mut motions, mut links) = (Vec::new(), Vec::new());
        for body in staged.world.bodies() {
            let node = node_of(body.user_data());
            let Some(link) = physics.links.get(node) else { continue };
            let [velocity, spin] = link.frozen.unwrap_or([body.velocity(), body.angular_velocity()]);
            motions.extend((velocity != Vec3::ZERO || spin != Vec3::ZERO).then_some((node, velocity, spin)));
            links.push(SavedLink(node, link.body, link.pose, link.scale, link.frozen));
        }
        // Copying it is ten times as quick as encoding it.
        let copy = staged.world.clone();
        let world = SavedWorld {
            bytes: DeferredBytes::new(staged.world.most_bytes(), move || copy.to_bytes()),
            links,
            scenes: staged.scenes.clone(),
            is_pause_stale: staged.is_pause_stale,
            has_paused: staged.has_paused,
            is_all_paused: staged.is_all_paused,
            is_listened_to: staged.is_listened_to,
        };
        Some(Self { gravity: staged.world.gravity(), motions, exact: Some((RELEASE.to_owned(), world)) })
    }

    fn restore(self, cx: &mut Context) -> Result {
        flush(cx);
        let stage = cx.stage();
        let Some((release, saved)) = self.exact else {
            if cx.resource::<Physics>().and_then(|physics| physics.world(stage)).is_some() {
                replace_world(cx.resource_mut(), stage, CollisionWorld::new(), &FxHashMap::default())?;
            }
            return Ok(());
        };
        super::tick::install(cx);
        if release == RELEASE && cx.with_resource(|cx, physics| saved.restore(cx, physics))? {
            return Ok(());
        }
        cx.resource_mut::<Physics>().stage_world(stage).world.set_gravity(self.gravity)?;
        for (node, velocity, spin) in self.motions {
            if cx.resource_mut::<Physics>().can_move(node) {
                drive(cx, node, |world, id| {
                    world.set_velocity(id, velocity).and(world.set_angular_velocity(id, spin))
                })?;
            }
        }
        Ok(())
    }
}

impl SavedWorld {
    /// Returns false, and changes nothing, if the bytes do not fit.
    fn restore(self, cx: &mut Context, physics: &mut Physics) -> Result<bool> {
        let (stage, mut described, mut links) = (cx.stage(), FxHashMap::default(), FxHashMap::default());
        for saved @ &SavedLink(node, id, _, scale, _) in &self.links {
            let Some((link, body)) = physics.links.get(node).zip(physics.body(node)) else { continue };
            // A shape is kept while its node's scale only changes by rounding.
            let shape = if link.scale == scale { body.shape().clone() } else { link.shape_at(scale)? };
            described.insert(id, (shape, node.bits()));
            links.insert(node, saved);
        }
        let describe = |id| described.get(&id).cloned();
        let Some(world) = CollisionWorld::from_bytes(self.bytes.get(), NodeId::default().bits(), describe)
        else {
            return Ok(false);
        };
        let has_new_bodies = replace_world(physics, stage, world, &links)?;
        let staged = physics.stage_world(stage);
        let scenes = self.scenes.into_iter().filter(|&scene| cx.scene_root(scene).is_ok());
        let others: Vec<_> = scenes.filter(|scene| !staged.scenes.contains(scene)).collect();
        staged.scenes.extend(others);
        staged.is_pause_stale = self.is_pause_stale || has_new_bodies;
        staged.has_paused = self.has_paused || has_new_bodies;
        (staged.is_all_paused, staged.is_listened_to) = (self.is_all_paused, self.is_listened_to);
        Ok(true)
    }
}

/// Bodies that the new world does not have, as those of transient nodes, move over to it. Returns whether any did.
fn replace_world(
    physics: &mut Physics,
    stage: StageId,
    world: CollisionWorld,
    saved: &FxHashMap<NodeId, &SavedLink>,
) -> Result<bool> {
    let old = std::mem::replace(&mut physics.stage_world(stage).world, world);
    let mut has_moved_any = false;
    for body in old.bodies() {
        let node = node_of(body.user_data());
        let id = match saved.get(&node) {
            Some(link) => link.1,
            None => {
                physics.stage_world(stage).world.insert(body.shape().clone(), body.pose(), body.settings())?
            }
        };
        has_moved_any |= !saved.contains_key(&node);
        let Some(link) = physics.links.get_mut(node) else { continue };
        link.body = id;
        if let Some(&&SavedLink(_, _, pose, scale, frozen)) = saved.get(&node) {
            (link.pose, link.scale, link.frozen) = (pose, scale, frozen);
        }
    }
    Ok(has_moved_any)
}
