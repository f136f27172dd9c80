//! The 2D emitter.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

use super::settings::Particles;
use super::system::{Particle, ParticleSystem};
use crate::draw::color::Color;
use crate::draw::image::{Image, WeakImage};
use crate::draw::painter::Painter;
use crate::draw::picture::ImageLook;
use crate::error::{Result, require_finite};
use crate::math::portable::Portable;
use crate::math::rect::Rect;
use crate::math::transform::try_invert;
use crate::schedule::frame_order::Step;
use crate::schedule::step_table::set_step;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::nodes::hierarchy::{Keep, on_reparent};
use crate::world::nodes::placement::TeleportHook;
use crate::world::state_hash::StateHasher;
use crate::world::store::node::flag;

/// Throws [`Particles`] from its node's pivot, and draws them in one draw call. With none alive, it costs nothing.
///
/// Unless they are [local](Particles::local), they move and are measured on the canvas, so a moving emitter leaves a
/// trail. They go with the node; to leave a burst behind, give it a node of its own.
///
/// ```
/// # use viewfinder_core::*;
/// let sparks = Particles::burst(64).lifetime(0.3, 0.5).speed(100.0, 300.0).random_hues().additive();
///
/// let mut world = World::default();
/// let blast = world.spawn(Emitter::new(sparks).despawn_when_done()).at(400.0, 300.0).id();
/// world.tick();
/// assert_eq!(world.get::<Emitter>(blast)?.count(), 64);
/// world.run_ticks(30);
/// assert!(!world.is_alive(blast));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emitter {
    #[serde(rename = "particles")]
    system: ParticleSystem<Vec2>,
    #[serde(default)]
    despawns: bool,
    #[serde(rename = "solid", default)]
    is_solid: bool,
    #[serde(default)]
    streak: f32,
    /// The soft dot.
    #[serde(skip)]
    dot: Option<Image>,
}

impl Emitter {
    /// An emitter of this effect.
    pub fn new(particles: Particles) -> Self {
        Self {
            system: ParticleSystem::new(particles),
            despawns: false,
            is_solid: false,
            streak: 0.0,
            dot: None,
        }
    }

    /// Despawns its node once no particle lives and no stream runs.
    #[must_use]
    pub fn despawn_when_done(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Draws particles that have no image as crisp discs instead of soft dots.
    #[must_use]
    pub fn solid(self) -> Self {
        Self { is_solid: true, ..self }
    }

    /// Turns each particle along its way, and lengthens it by how far it goes in this many seconds.
    #[must_use]
    pub fn streaked(self, seconds: f32) -> Self {
        Self { streak: seconds, ..self }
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
    pub fn set_particles(&mut self, particles: Particles) -> Result {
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

    /// Where the living particles are, the oldest first: on the canvas, or in the node's space if they are local.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.system.particles().map(|particle| particle.position)
    }

    fn paint_particle(&self, painter: &mut Painter<'_>, particle: Particle<Vec2>) {
        let Particle { position, velocity, size, rotation, color } = particle;
        let image = self.system.image().or(self.dot.as_ref());
        let shape = self.system.image().map_or(Vec2::ONE, |image| image.size().as_vec2());
        let size = shape * (size / shape.x);
        let draw = |painter: &mut Painter<'_>, rect: Rect| match image {
            Some(image) => painter
                .image_look(rect, ImageLook { tint: color.into(), mipmapped: true, ..ImageLook::new(image) }),
            None => painter.rounded_rect(rect, size.y * 0.5, color),
        };
        let (angle, extra) = if self.streak > 0.0 {
            (velocity.to_angle(), velocity.length() * self.streak)
        } else {
            (rotation, 0.0)
        };
        if angle == 0.0 && extra == 0.0 {
            return draw(painter, Rect::from_center(position, size));
        }
        // The streak trails behind.
        let rect = Rect { min: size * -0.5 - Vec2::new(extra, 0.0), max: size * 0.5 };
        painter.transform(Affine2::from_angle_translation(angle, position), |painter| draw(painter, rect));
    }
}

impl Component for Emitter {
    fn validate(&self) -> Result {
        require_finite(self.streak.is_finite(), "the length of a streak")?;
        self.system.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        set_step(cx, Step::Particles, step_all);
        set_step(cx, Step::SyncEmitters, repaint_moved);
        cx.resource_mut::<TeleportHook>().0 = Some(break_trails);
        on_reparent(cx, |cx, node, _, keep| {
            if keep == Keep::Local {
                break_trails(cx, node);
            }
        });
        let random = cx.random().fork();
        cx.get_mut_quietly::<Self>(node).map(|this| this.system.seed(random))
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        // A whole new emitter may have been assigned through `get_mut`.
        let this = cx.get::<Self>(node)?;
        if let Err(error) = this.validate() {
            return cx.remove::<Self>(node).and(Err(error));
        }
        if !this.is_solid && this.dot.is_none() && this.system.image().is_none() {
            cx.get_mut_quietly::<Self>(node)?.dot = Some(soft_dot(cx)?);
        }
        let map = emitter_to_particles(cx, node)?;
        let system = &mut cx.get_mut_quietly::<Self>(node)?.system;
        system.throw_bursts(map);
        if system.is_busy() {
            cx.resource_mut::<Busy>().0.entry(node).or_insert(Affine2::IDENTITY);
            cx.wake_stage(cx.stage());
        }
        finish_if_done(cx, node).map(drop)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<Busy>().0.remove(&node);
        Ok(())
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let on_canvas = painter.cx().world_transform(painter.node()).ok().and_then(try_invert);
        let Some(to_local) = (if self.system.is_local() { Some(Affine2::IDENTITY) } else { on_canvas })
        else {
            return;
        };
        let all = |painter: &mut Painter<'_>| {
            self.system.particles().for_each(|one| self.paint_particle(painter, one))
        };
        painter.transform(to_local, |painter| {
            if self.system.is_additive() { painter.additive(all) } else { all(painter) }
        });
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.system.hash_state(hasher);
    }
}

/// The emitters that have particles or a stream, each with the world transform that it was last painted for.
#[derive(Clone, Default)]
struct Busy(BTreeMap<NodeId, Affine2>);
crate::resource!(Busy, Cache);

/// Held weakly, so that its texture goes with the last emitter.
#[derive(Clone, Default)]
struct SoftDot(Option<WeakImage>);
crate::resource!(SoftDot, Cache);

fn soft_dot(cx: &mut Context) -> Result<Image> {
    const SIDE: u32 = 64;
    let SoftDot(known) = cx.resource_mut();
    if let Some(image) = known.as_ref().and_then(WeakImage::upgrade) {
        return Ok(image);
    }
    let image = Image::from_fn(SIDE, SIDE, |x, y| {
        let from_middle = (Vec2::new(x as f32, y as f32) + 0.5) * (2.0 / SIDE as f32) - 1.0;
        Color::WHITE.with_alpha((1.0 - from_middle.length_squared()).max(0.0).portable_powi(2))
    })?;
    *known = Some(image.downgrade());
    Ok(image)
}

/// From about the node's pivot to the space that its particles live in.
fn emitter_to_particles(cx: &Context, node: NodeId) -> Result<Affine2> {
    let pivot = Affine2::from_translation(cx.transform(node)?.pivot * cx.size(node)?);
    Ok(if cx.get::<Emitter>(node)?.system.is_local() { pivot } else { cx.world_transform(node)? * pivot })
}

/// Returns whether it is done.
fn finish_if_done(cx: &mut Context, node: NodeId) -> Result<bool> {
    let emitter = cx.get::<Emitter>(node)?;
    let is_done = !emitter.system.is_busy();
    if is_done && emitter.despawns {
        cx.despawn(node);
    }
    Ok(is_done)
}

/// Keeps the busy emitters for which `visit` gives true.
fn retain_busy(cx: &mut Context, mut visit: impl FnMut(&mut Context, NodeId, &mut Affine2) -> Result<bool>) {
    let mut busy = std::mem::take(&mut cx.resource_mut::<Busy>().0);
    busy.retain(|&node, painted_for| visit(cx, node, painted_for).unwrap_or(false));
    cx.resource_mut::<Busy>().0 = busy;
}

fn step_all(cx: &mut Context) {
    retain_busy(cx, |cx, node, _| {
        let entry = cx.entry(node)?;
        if cx.stage_of(node)? != cx.stage() || !cx.is_running(entry) {
            return Ok(true);
        }
        let (map, tick_rate) = (emitter_to_particles(cx, node)?, cx.tick_rate());
        cx.get_mut_quietly::<Emitter>(node)?.system.step(tick_rate, map);
        cx.repaint(node);
        let is_done = finish_if_done(cx, node)?;
        if !is_done {
            cx.wake_stage(cx.stage());
        }
        Ok(!is_done)
    });
}

/// For a subtree that jumps.
fn break_trails(cx: &mut Context, root: NodeId) {
    let mut next = Some(Slot::of(root)).filter(|_| !cx.resource_mut::<Busy>().0.is_empty());
    while let Some(slot) = next {
        if let Ok(emitter) = cx.get_mut_quietly::<Emitter>(cx.tree[slot].id) {
            emitter.system.break_trail();
        }
        next = cx.tree.after(slot, Slot::of(root));
    }
}

/// A picture moves with its node, so one of particles that stay behind must be painted again.
fn repaint_moved(cx: &mut Context) {
    retain_busy(cx, |cx, node, painted_for| {
        // It may be switched on somewhere else, as a pooled bullet is.
        if !cx.is_active(node) {
            cx.get_mut_quietly::<Emitter>(node)?.system.break_trail();
        }
        let world = cx.world_transform(node)?;
        if std::mem::replace(painted_for, world) != world && !cx.get::<Emitter>(node)?.system.is_local() {
            cx.repaint(node);
        }
        Ok(true)
    });
}

/// The nodes that draw only particles that stay behind. Drawing them between ticks would make those shake.
pub(crate) fn trails(cx: &Context) -> impl Iterator<Item = Slot> {
    let busy = cx.resource::<Busy>().into_iter().flat_map(|busy| busy.0.keys().copied());
    let staying =
        busy.filter(|&node| cx.get::<Emitter>(node).is_ok_and(|emitter| !emitter.system.is_local()));
    staying.map(Slot::of).filter(|&slot| {
        let (node, paints) = (&cx.tree[slot], |column: &&u16| cx.columns.all[usize::from(**column)].paints());
        !node.has(flag::CAMERA | flag::GROUP)
            && cx.tree.details_of(node).columns.iter().filter(paints).count() == 1
    })
}
