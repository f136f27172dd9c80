//! Particles in 3D.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Slot, Step, is_running, keep_awake, placement};
use viewfinder_core::internal::draw::ParticleSystem;
use viewfinder_core::internal::frame::ParticleInstance;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, NodeId, Particles, Result, StateHasher};

use super::geometry::Bounds;
use super::mesh_bins::DrawnBounds;
use super::views::Views;
use crate::simd::{Affine3A, Vec3A};
use crate::space::transform_tree;

/// Throws [`Particles`] from its node's origin, and draws them facing the eye in one draw call. With none alive, it
/// costs nothing.
///
/// Unless they are [local](Particles::local), they move in the world, so a moving emitter leaves a trail. They go with
/// the node; to leave a burst behind, give it a node of its own.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let sparks = Particles::burst(64).lifetime(0.5, 0.5).gravity(Vec3::NEG_Y * 9.8).random_hues().additive();
///
/// let mut world = World::default();
/// let blast = world.spawn(Emitter3d::new(sparks).despawn_when_done()).at_xyz(0.0, 1.0, 0.0).id();
/// world.run_ticks(29);
/// assert_eq!(world.get::<Emitter3d>(blast)?.count(), 64);
/// world.tick();
/// assert!(!world.is_alive(blast));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emitter3d {
    #[serde(rename = "particles")]
    pub(super) system: ParticleSystem<Vec3>,
    #[serde(default)]
    despawns: bool,
    /// The latest teleport, of its node or an ancestor, that it has taken into account.
    #[serde(skip)]
    last_teleport: u64,
}

impl Emitter3d {
    /// An emitter of this effect.
    pub fn new(particles: Particles<Vec3>) -> Self {
        Self { system: ParticleSystem::new(particles), despawns: false, last_teleport: 0 }
    }

    /// Despawns its node once no particle lives and no stream runs.
    #[must_use]
    pub fn despawn_when_done(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Throws this many more at once, from where the node is when the world next settles.
    pub fn burst(&mut self, count: u32) {
        self.system.burst(count);
    }

    /// Stops or restarts its stream. What was thrown lives on.
    pub fn set_streaming(&mut self, is_on: bool) {
        self.system.set_streaming(is_on);
    }

    /// Whether its stream is running.
    pub fn is_streaming(&self) -> bool {
        self.system.is_streaming()
    }

    /// Changes its effect, without that one's first burst. The living take on the new colours and forces.
    pub fn set_particles(&mut self, particles: Particles<Vec3>) -> Result {
        self.system.set_settings(particles)
    }

    /// Removes the living particles.
    pub fn clear(&mut self) {
        self.system.clear();
    }

    /// How many particles live.
    pub fn count(&self) -> usize {
        self.system.count()
    }

    /// Where the living particles are, the oldest first: in the world, or in the node's space if they are local.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.system.particles().map(|particle| particle.position)
    }

    /// The particles as they were this many seconds ago, for a node that is drawn at `node_to_world`.
    pub(super) fn instances(
        &self,
        node_to_world: Affine3A,
        ago: f32,
    ) -> impl Iterator<Item = ParticleInstance> {
        let map = self.particles_to_world(node_to_world);
        let zoom =
            map.matrix3.x_axis.length().max(map.matrix3.y_axis.length()).max(map.matrix3.z_axis.length());
        self.system.particles().map(move |particle| ParticleInstance {
            position: map.transform_point3(particle.position - particle.velocity * ago).into(),
            size: particle.size * zoom,
            color: particle.color.to_linear().into(),
            rotation: particle.rotation,
        })
    }

    /// From the space that its particles live in to the world.
    fn particles_to_world(&self, node_to_world: Affine3A) -> Affine3A {
        if self.system.is_local() { node_to_world } else { Affine3A::IDENTITY }
    }

    /// Bounds, in that space, round the particles and their ways over a tick.
    fn bounds(&self, dt: f32) -> Bounds {
        Bounds::around(self.system.particles().flat_map(|particle| {
            let reach = particle.size + particle.velocity.length() * dt;
            [-reach, reach].map(|reach| Vec3A::from(particle.position + reach))
        }))
    }
}

/// What is kept for an emitter that has particles or a stream.
#[derive(Clone, Default)]
pub(super) struct ActiveEmitter {
    /// Where its particles are seen, if they are.
    pub drawn_bounds: Option<DrawnBounds>,
    /// The tick in which they last moved.
    pub tick: u64,
    /// Round its particles; `None` when they have changed.
    bounds: Option<Bounds>,
    map: Affine3A,
}

#[derive(Clone, Default)]
pub(super) struct Emitters(pub BTreeMap<NodeId, ActiveEmitter>);
viewfinder_core::resource!(Emitters, Cache);

impl Component for Emitter3d {
    fn validate(&self) -> Result {
        self.system.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        transform_tree::ensure(cx, node)?;
        set_step(cx, Step::Particles3d, step_all);
        set_step(cx, Step::SyncEmitters3d, damage_views);
        let random = cx.random().fork();
        cx.get_mut_quietly::<Self>(node)?.system.seed(random);
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        // A whole new emitter may have been assigned through `get_mut`.
        cx.get::<Self>(node)?.validate().inspect_err(|_| _ = cx.remove::<Self>(node))?;
        let map = emitter_to_particles(cx, node)?;
        cx.get_mut_quietly::<Self>(node)?.system.throw_bursts(map.into());
        cx.resource_mut::<Emitters>().0.entry(node).or_default().bounds = None;
        wake_or_despawn(cx, node)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.system.hash_state(hasher);
    }
}

/// From the node to the space that its particles live in.
fn emitter_to_particles(cx: &Context, node: NodeId) -> Result<Affine3A> {
    let is_local = cx.get::<Emitter3d>(node)?.system.is_local();
    Ok(if is_local { Affine3A::IDENTITY } else { transform_tree::world_transform(cx, node).affine })
}

fn wake_or_despawn(cx: &mut Context, node: NodeId) -> Result {
    let emitter = cx.get::<Emitter3d>(node)?;
    if emitter.system.is_busy() {
        keep_awake(cx, cx.stage());
    } else if emitter.despawns {
        cx.despawn(node);
    }
    Ok(())
}

fn step_all(cx: &mut Context) {
    let step = |cx: &mut Context, node| {
        let (map, tick_rate) = (emitter_to_particles(cx, node)?, cx.tick_rate());
        let teleport = transform_tree::last_teleport(cx, node);
        let emitter = cx.get_mut_quietly::<Emitter3d>(node)?;
        if std::mem::replace(&mut emitter.last_teleport, teleport) != teleport {
            emitter.system.break_trail();
        }
        emitter.system.step(tick_rate, map.into());
        wake_or_despawn(cx, node)
    };
    cx.with_resource(|cx, Emitters(all): &mut Emitters| {
        for (&node, active) in all {
            if is_running(cx, node)
                && cx.stage_of(node).is_ok_and(|it| it == cx.stage())
                && step(cx, node).is_ok()
            {
                (active.tick, active.bounds) = (cx.ticks(), None);
            }
        }
    });
}

/// Also forgets the emitters that are done or gone.
fn damage_views(cx: &mut Context) {
    if cx.resource_mut::<Emitters>().0.is_empty() {
        return;
    }
    cx.with_resource(|cx, Emitters(all): &mut Emitters| {
        all.retain(|&node, active| {
            // It may be switched on somewhere else, as a pooled bullet is.
            if !cx.is_active(node)
                && let Ok(emitter) = cx.get_mut_quietly::<Emitter3d>(node)
            {
                emitter.system.break_trail();
            }
            let emitter = cx.get::<Emitter3d>(node).ok().filter(|emitter| emitter.system.is_busy());
            let (is_busy, mut has_changed) = (emitter.is_some(), active.bounds.is_none());
            let drawn_bounds = emitter.and_then(|emitter| {
                let bounds = *active.bounds.get_or_insert_with(|| emitter.bounds(cx.dt()));
                let map = emitter.particles_to_world(transform_tree::world_transform(cx, node).affine);
                has_changed |= std::mem::replace(&mut active.map, map) != map;
                let mask = placement(cx, Slot::of(node)).filter(|it| it.is_shown)?.mask;
                let sphere = Some(bounds.sphere(&map)).filter(|sphere: &Vec4| sphere.is_finite())?;
                Some(DrawnBounds { stage: cx.stage_of(node).ok()?, sphere, mask, casts_shadows: false })
            });
            let before = std::mem::replace(&mut active.drawn_bounds, drawn_bounds);
            if has_changed || before.map(|it| it.mask) != drawn_bounds.map(|it| it.mask) {
                before.into_iter().chain(drawn_bounds).for_each(|it| cx.resource_mut::<Views>().damage(it));
            }
            is_busy
        });
    });
}
