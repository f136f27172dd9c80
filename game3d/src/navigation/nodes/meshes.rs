//! Keeps a stage's meshes up to date with its surfaces, colliders, areas and links.
//!
//! A mesh is a function of those alone, however it came about. So it is a cache: a saved game holds none, and gets
//! the very same one back.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use viewfinder_core::extend::{Workers, keep_awake, report_fault, stages};
use viewfinder_core::{Context, Error, NodeId, Result};

use super::markers::Markers;
use crate::Physics3d;
use crate::collision::Bounds3d;
use crate::navigation::bake::Baker;
use crate::navigation::crowd::NavAgent;
use crate::navigation::mesh::{Graph, NavMesh};
use crate::navigation::solids::StaticBodies;
use crate::navigation::surface::NavSurface;

#[derive(Clone)]
pub struct BakedSurface {
    pub node: NodeId,
    surface: NavSurface,
    baker: Baker,
    /// The last that could be made.
    pub mesh: Option<NavMesh>,
    /// Why the latest bake was refused.
    failure: Option<String>,
}

impl BakedSurface {
    pub fn mesh(&self) -> Result<NavMesh> {
        let mesh = self.mesh.clone().filter(|_| self.failure.is_none());
        mesh.ok_or_else(|| Error::other(self.failure.clone().unwrap_or_default()))
    }
}

#[derive(Clone, Default)]
pub struct Meshes {
    pub surfaces: Vec<BakedSurface>,
    markers: Markers,
    /// Of the collision world's static bodies.
    revision: Option<u64>,
}
viewfinder_core::resource!(Meshes, Cache);

/// The step that has every stage's meshes follow what an event or a tick did.
pub fn update_all(cx: &mut Context) -> Result {
    let mut index = 0;
    while let Some(&stage) = stages(cx).get(index) {
        index += 1;
        if cx.resource_of_stage::<Meshes>(stage).is_some() {
            cx.in_stage(stage, |cx| {
                update(cx);
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// Brings the current stage's meshes up to date.
pub fn update(cx: &mut Context) {
    let uses_bodies = cx.iter::<NavSurface>().any(|(_, surface)| !surface.is_flat());
    let revision = if uses_bodies { cx.bodies().map(|bodies| bodies.static_revision()) } else { None };
    let Some(meshes) = cx.stage_resource::<Meshes>() else { return };
    let has_same_markers = meshes.markers.are_current(cx);
    if has_same_markers
        && revision == meshes.revision
        && cx.iter::<NavSurface>().eq(meshes.surfaces.iter().map(|baked| (baked.node, &baked.surface)))
    {
        return;
    }
    let mut meshes = std::mem::take(cx.stage_resource_mut::<Meshes>());
    if !has_same_markers {
        meshes.markers = Markers::of(cx);
    }
    let fingerprints = |meshes: &Meshes| -> Vec<u64> {
        meshes.surfaces.iter().filter_map(|baked| Some(baked.mesh.as_ref()?.0.fingerprint)).collect()
    };
    let before = fingerprints(&meshes);
    let failures = meshes.bake(cx, revision, has_same_markers);
    if before != fingerprints(&meshes) {
        keep_awake(cx, cx.stage());
    }
    *cx.stage_resource_mut() = meshes;
    for (node, error) in failures {
        report_fault(cx, node, "NavSurface", "bake", error);
    }
}

impl Meshes {
    fn bake(&mut self, cx: &Context, revision: Option<u64>, has_same_markers: bool) -> Vec<(NodeId, Error)> {
        let (world, workers) = (cx.collision_world(), Workers::of(cx));
        let changes: Option<Vec<Bounds3d>> = match (std::mem::replace(&mut self.revision, revision), revision)
        {
            (old, new) if old == new => Some(Vec::new()),
            (Some(old), Some(new)) if old < new => {
                world.and_then(|it| Some(it.static_changes_since(old)?.collect()))
            }
            _ => None,
        };
        // An agent's own collider is no part of the level.
        let except: FxHashSet<NodeId> = cx.iter::<NavAgent>().map(|(node, _)| node).collect();
        let (mut old, mut failures) = (std::mem::take(&mut self.surfaces), Vec::new());
        for (node, surface) in cx.iter::<NavSurface>() {
            let mut baked = match old.iter().position(|baked| baked.node == node) {
                Some(at) => old.swap_remove(at),
                None => BakedSurface {
                    node,
                    surface: surface.clone(),
                    baker: Baker::default(),
                    mesh: None,
                    failure: None,
                },
            };
            let solids = StaticBodies { world, layers: surface.layers, except: &except };
            let changes = changes.as_deref().filter(|_| baked.failure.is_none());
            let (Markers { areas, links, .. }, baker) = (&self.markers, &mut baked.baker);
            match workers.install(|| baker.update(surface, areas, &solids, changes)) {
                Ok(has_changed) => {
                    if has_changed || !has_same_markers || baked.failure.is_some() {
                        baked.mesh = Some(NavMesh(Arc::new(Graph::new(surface, baked.baker.tiles(), links))));
                    }
                    baked.failure = None;
                }
                Err(error) => {
                    if baked.failure.replace(error.to_string()).is_none() {
                        failures.push((node, error));
                    }
                }
            }
            baked.surface = surface.clone();
            self.surfaces.push(baked);
        }
        failures
    }
}

/// How many tiles the current stage has baked in all.
#[cfg(test)]
pub fn baked_tiles(cx: &Context) -> usize {
    cx.stage_resource::<Meshes>().map_or(0, |meshes| meshes.surfaces.iter().map(|it| it.baker.baked).sum())
}
