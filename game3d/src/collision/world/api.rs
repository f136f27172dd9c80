//! Adding, changing and reading bodies.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};

use glam::{Quat, Vec3};

use super::body::{Body, BodyId};
use super::broad_phase::grid::Group;
use super::broad_phase::static_cache::StaticCache;
use super::contacts::{ContactEvent, Crush};
use super::finalize::ground_and_wall;
use super::mover::probe::{ObstacleFilter, Probe};
use super::prefetch::{LOOK_AHEAD, prefetch};
use super::settings::{BodyKind, BodySettings};
use super::solver::growth::{grow, starting_size};
use super::solver::height_fields::edit_field;
use super::store::{Store, saturated};
use super::tick::CollisionWorld;
use crate::collision::error::{CollisionError, Result, in_range, within};
use crate::collision::pose::{Pose, unit_rotation};
use crate::collision::shape::Shape3d;
use crate::collision::tolerance::{MAX_BODIES, MAX_LENGTH, MAX_MAGNITUDE, MAX_SPEED};
use crate::simd::Vec3A;

/// Adding and removing. Every call that takes an id fails with [`CollisionError::NoSuchBody`] if the body is gone,
/// and every call that fails leaves the world as it was.
impl CollisionWorld {
    /// Adds a body at a position or a [`Pose`]. If it is inside something, the next tick pushes it out.
    ///
    /// # Errors
    /// If the pose is not finite, the settings fail [`BodySettings::check`], or there are 4,194,304 bodies.
    pub fn insert(
        &mut self,
        shape: Shape3d,
        pose: impl Into<Pose>,
        settings: BodySettings,
    ) -> Result<BodyId> {
        let pose = pose.into().checked()?;
        settings.check(&shape)?;
        let store = &mut self.store;
        let id = if let Some(Reverse(slot)) = store.free_slots.pop() {
            // The slot may still be in the lists of the awake and the moved.
            let Body { id, awake, moved, .. } = store[slot];
            let id = BodyId { slot, generation: id.generation + 1 };
            store[slot] = Body { awake, moved, ..Body::new(id, shape, pose, settings) };
            id
        } else if store.bodies.len() < MAX_BODIES {
            let id = BodyId { slot: store.bodies.len() as u32, generation: 0 };
            store.push(Body::new(id, shape, pose, settings));
            id
        } else {
            return Err(CollisionError::TooMany { what: "bodies", limit: MAX_BODIES });
        };
        self.note_edit(id.slot);
        Ok(id)
    }

    /// Takes a body out. Its contacts end with exit events in the next tick.
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        let nothing = Shape3d::sphere(0.0)?;
        let slot = self.existing(id)?.id.slot;
        self.note_edit(slot);
        self.store.grid.remove(slot);
        if !self.store.grid.has(Group::Movers) {
            self.heaps.rest();
        }
        self.planner.forget(slot);
        self.contacts.removed.push(slot);
        let Body { awake, moved, .. } = self.store[slot];
        let empty = Body::new(id, nothing, Pose::IDENTITY, BodySettings::fixed());
        self.store[slot] = Body { alive: false, edited: true, awake, moved, ..empty };
        // A slot whose generations have run out is not used again.
        self.store.free_slots.extend((id.generation < u32::MAX).then_some(Reverse(slot)));
        Ok(())
    }

    /// Puts a body somewhere at once, without sweeping it there. It keeps its velocity.
    pub fn set_pose(&mut self, id: BodyId, pose: impl Into<Pose>) -> Result<()> {
        let pose = pose.into().checked()?;
        if self.existing(id)?.pose() != pose {
            self.store.note_if_static(id.slot);
            let body = &mut self.store[id.slot];
            (body.hull, body.rotation) = (body.cold.shape.hull(pose), pose.rotation);
            body.keep_pose();
            (body.ground, body.wall, body.cold.move_target, body.cold.turn_target) = (None, None, None, None);
            self.note_edit(id.slot);
        }
        Ok(())
    }

    /// Gives a body another shape.
    ///
    /// A moving body grows into it in the next tick, and is pushed clear of the solids that it meets. Where there is
    /// too little room it grows as far as it can, and the rest when there is more: see [`Body::is_growing`] and
    /// [`fits`](Self::fits).
    ///
    /// A height field that is given an edited clone of itself disturbs only the bodies where the two differ. Those
    /// that the ground has risen over are lifted onto it in the next tick.
    pub fn set_shape(&mut self, id: BodyId, shape: Shape3d) -> Result<()> {
        self.existing(id)?.settings.check(&shape)?;
        if edit_field(&mut self.store, id.slot, &shape) {
            return Ok(());
        }
        self.store.note_if_static(id.slot);
        let body = &mut self.store[id.slot];
        let (hull, is_surface) = (shape.hull(body.pose()), !shape.is_solid());
        body.set_grown(starting_size(body, &hull).filter(|_| !is_surface && !body.is_surface));
        (body.hull, body.cold.shape, body.is_surface) = (hull, shape, is_surface);
        self.note_edit(id.slot);
        Ok(())
    }

    /// Whether a moving body would have room for all of `shape` among the static and kinematic bodies, if it were
    /// given it now. A character that crouches asks this before it stands up.
    ///
    /// # Errors
    /// If the body is not a moving one, or could not have that shape.
    pub fn fits(&self, id: BodyId, shape: &Shape3d) -> Result<bool> {
        let (body, mut obstacles) = (self.moving(id)?, Vec::new());
        body.settings.check(shape)?;
        let mut probe = Probe::new(&self.store, id.slot, ObstacleFilter::Solids, &mut obstacles);
        probe.hull = shape.hull(body.pose());
        let start = starting_size(body, &probe.hull).filter(|_| body.is_mover());
        Ok(start.is_none_or(|start| grow(&mut probe, start)))
    }

    /// Gives a body other settings; its kind may change too.
    pub fn set_settings(&mut self, id: BodyId, settings: BodySettings) -> Result<()> {
        self.configure(id, settings, false)
    }

    /// `is_frozen` tells that a body which can move is made static for a while, and is no part of the level.
    pub(crate) fn configure(&mut self, id: BodyId, settings: BodySettings, is_frozen: bool) -> Result<()> {
        let body = self.existing(id)?;
        settings.check(&body.cold.shape)?;
        if (body.settings, body.cold.is_frozen) == (settings, is_frozen) {
            return Ok(());
        }
        self.store.note_if_static(id.slot);
        let body = &mut self.store[id.slot];
        body.cold.is_frozen = is_frozen;
        if (settings.kind, settings.trigger) != (body.kind, body.settings.trigger) {
            (body.ground, body.wall, body.cold.move_target, body.force) = (None, None, None, Vec3::ZERO);
        }
        if settings.kind == BodyKind::Static {
            (body.velocity, body.cold.spin, body.cold.turn_target) = (Vec3A::ZERO, Vec3::ZERO, None);
        }
        body.configure(settings);
        if !body.is_mover() {
            body.hull = body.cold.shape.hull(body.pose());
            self.planner.forget(id.slot);
        }
        body.ground = body.ground.filter(|ground| ground.normal.y >= body.floor_cosine);
        self.note_edit(id.slot);
        Ok(())
    }

    /// Sets the acceleration of falling, and wakes every moving body.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        self.store.gravity = within("gravity", gravity, MAX_LENGTH)?;
        for slot in 0..self.store.bodies.len() as u32 {
            if self.store[slot].settings.kind == BodyKind::Moving {
                self.wake(slot);
            }
        }
        Ok(())
    }

    /// Sets whether thousands of awake bodies are planned on the current rayon pool, as they are by default. The
    /// results are the same either way.
    pub fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    /// Builds the broad phase anew, so that the order of its searches owes nothing to bodies that are gone.
    pub(crate) fn reindex(&mut self) {
        self.store.grid.clear();
        self.heaps.rest();
        for slot in 0..self.store.bodies.len() as u32 {
            if self.store[slot].alive {
                self.store.update_bounds(slot);
            }
        }
    }

    #[inline]
    pub(super) fn existing(&self, id: BodyId) -> Result<&Body> {
        self.store.find(id).ok_or(CollisionError::NoSuchBody)
    }

    pub(super) fn note_edit(&mut self, slot: u32) {
        (self.store[slot].edited, self.store[slot].may_overlap) = (true, true);
        self.store.static_caches[slot as usize] = StaticCache::NONE;
        self.store.is_disturbed = true;
        self.store.note_if_static(slot);
        if self.store[slot].is_surface {
            self.store.triangle_caches.make_room();
        }
        if self.store[slot].shape().as_field().is_some() && !self.store.fields.contains(&slot) {
            let Store { fields, bodies, .. } = &mut self.store;
            fields.retain(|&known| bodies[known as usize].shape().as_field().is_some());
            fields.push(slot);
        }
        self.store.update_bounds(slot);
        self.contacts.wake_partners(&mut self.store, slot);
        self.wake(slot);
    }

    #[inline(always)]
    fn wake(&mut self, slot: u32) -> &mut Body {
        // A crowd is usually driven in the order in which it was made.
        self.store.bodies.get(slot as usize + LOOK_AHEAD).inspect(|next| prefetch(&next.velocity));
        self.store.nudge(slot);
        self.store[slot].rest_ticks = 0;
        &mut self.store[slot]
    }
}

/// Driving bodies. Vectors must be finite, and speeds at most 100 km/s. A call that changes nothing lets a
/// sleeping body sleep on.
impl CollisionWorld {
    /// Sets the velocity of a moving or kinematic body. It stays until something changes it.
    #[inline]
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3) -> Result<()> {
        let velocity = within("a velocity", velocity, MAX_SPEED)?;
        if self.movable(id)?.velocity != velocity || velocity != Vec3A::ZERO {
            self.wake(id.slot).velocity = velocity;
        }
        Ok(())
    }

    /// Sets the horizontal velocity, and leaves the vertical one to gravity and jumps.
    #[inline]
    pub fn walk(&mut self, id: BodyId, velocity: Vec3) -> Result<()> {
        within("a velocity", velocity, MAX_SPEED)?;
        self.set_velocity(id, velocity.with_y(self.existing(id)?.velocity.y))
    }

    /// Sends a moving body upward at `speed`, plus that of a rising platform, if it is on the ground, or is a
    /// character with [`wall_jump`](super::Character::wall_jump) that touches a wall. Returns whether it jumped.
    pub fn jump(&mut self, id: BodyId, speed: f32) -> Result<bool> {
        in_range("a jump's speed", speed, 0.0..=MAX_SPEED)?;
        let body = self.moving(id)?;
        let (mut ground, mut wall) = (body.ground, body.wall);
        // A body that was just put down has had no tick to find its ground in.
        if body.edited && body.is_mover() && ground.is_none() {
            let store = &self.store;
            self.planner.probe_in_place(store, id.slot, |buffer, path| {
                (ground, wall) = ground_and_wall(store, &store[id.slot], path, buffer.touches_of(path));
            });
        }
        let off_wall =
            wall.is_some() && self.store[id.slot].settings.character.is_some_and(|own| own.wall_jump);
        if ground.is_none() && !off_wall {
            return Ok(false);
        }
        let beneath = ground.and_then(|ground| self.store.find(ground.body));
        let lift = beneath.map_or(0.0, |body| body.platform_velocity(self.store.dt).y.max(0.0));
        let body = self.wake(id.slot);
        (body.velocity, body.ground) = (saturated(body.velocity.with_y(speed + lift)), None);
        Ok(true)
    }

    /// Adds a force, in newtons, that acts on a moving body during the next tick.
    #[inline]
    pub fn add_force(&mut self, id: BodyId, force: Vec3) -> Result<()> {
        let total = Vec3A::from(self.moving(id)?.force) + within("a force", force, MAX_MAGNITUDE)?;
        if force != Vec3::ZERO {
            self.wake(id.slot).force =
                total.clamp(Vec3A::splat(-MAX_MAGNITUDE), Vec3A::splat(MAX_MAGNITUDE)).into();
        }
        Ok(())
    }

    /// Changes a moving body's velocity at once, by `impulse` over its mass.
    pub fn add_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<()> {
        let (impulse, body) = (within("an impulse", impulse, MAX_MAGNITUDE)?, self.moving(id)?);
        self.set_velocity(id, saturated(body.velocity + impulse / body.settings.mass).into())
    }

    /// Spins a moving or kinematic body about this axis, by its length in radians a second.
    pub fn set_angular_velocity(&mut self, id: BodyId, spin: Vec3) -> Result<()> {
        within("an angular velocity", spin, MAX_SPEED)?;
        if self.movable(id)?.cold.spin != spin {
            let body = self.wake(id.slot);
            (body.cold.spin, body.may_turn) = (spin, true);
        }
        Ok(())
    }

    /// Turns a moving or kinematic body to `rotation` in the next turn phase, in place of any other turning.
    pub fn turn_to(&mut self, id: BodyId, rotation: Quat) -> Result<()> {
        let (rotation, body) = (unit_rotation(rotation)?, self.movable(id)?);
        if body.awake || body.rotation != rotation {
            self.store.wake(id.slot);
            let body = &mut self.store[id.slot];
            (body.cold.turn_target, body.may_turn) = (Some(rotation), true);
        }
        Ok(())
    }

    /// Takes a kinematic body to a pose over the next tick, carrying and pushing others on the way. A bare
    /// position stands for an unturned pose.
    pub fn move_to(&mut self, id: BodyId, pose: impl Into<Pose>) -> Result<()> {
        let (pose, body) = (pose.into().checked()?, self.existing(id)?);
        if body.kind != BodyKind::Kinematic {
            return Err(CollisionError::WrongKind { needs: "a kinematic body" });
        }
        if body.awake || body.pose() != pose {
            self.store.wake(id.slot);
            let body = &mut self.store[id.slot];
            (body.cold.move_target, body.cold.turn_target) = (Some(pose.position), Some(pose.rotation));
            body.may_turn = true;
        }
        Ok(())
    }

    #[inline]
    fn movable(&self, id: BodyId) -> Result<&Body> {
        let body = Some(self.existing(id)?).filter(|body| body.kind != BodyKind::Static);
        body.ok_or(CollisionError::WrongKind { needs: "a moving or kinematic body" })
    }

    #[inline]
    fn moving(&self, id: BodyId) -> Result<&Body> {
        let body = Some(self.existing(id)?).filter(|body| body.kind == BodyKind::Moving);
        body.ok_or(CollisionError::WrongKind { needs: "a moving body" })
    }
}

/// Reading the world.
impl CollisionWorld {
    /// The body with this id, unless it was removed.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.store.find(id)
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.store.bodies.iter().filter(|body| body.alive)
    }

    /// The bodies that the last tick moved or turned. This costs nothing for the others.
    pub fn moved(&self) -> impl Iterator<Item = &Body> {
        let Store { bodies, moved, .. } = &self.store;
        let all = moved.iter().enumerate().map(move |(at, &slot)| {
            if let Some(next) = self.store.ahead(moved, at) {
                prefetch(&next.velocity);
                prefetch(&next.settings);
            }
            &bodies[slot as usize]
        });
        all.filter(|body| body.alive)
    }

    /// The acceleration of falling.
    pub fn gravity(&self) -> Vec3 {
        self.store.gravity.into()
    }

    /// Whether a tick would do anything. While this is false ticks can be skipped: they would change nothing
    /// and bring only the same stay events.
    pub fn is_awake(&self) -> bool {
        !self.store.awake.is_empty()
    }

    /// The last tick's contacts, each pair once: first those that ended, then those that began or go on.
    pub fn events(&self) -> impl Iterator<Item = &ContactEvent> {
        self.contacts.events()
    }

    /// What one body touched in the last tick, with that body first in each event. Exits are not among them.
    pub fn contacts(&self, id: BodyId) -> impl Iterator<Item = ContactEvent> {
        self.contacts.of(id)
    }

    /// The bodies that were crushed in the last tick. One is listed in each tick that a platform presses on it.
    pub fn crushes(&self) -> &[Crush] {
        &self.contacts.crushes
    }

    /// The straight stretches along which bodies' centres were swept in the last tick, to draw them.
    pub fn last_sweeps(&self) -> impl Iterator<Item = (BodyId, [Vec3; 2])> {
        self.planner.planned.iter().flat_map(move |&slot| {
            let segments = self
                .planner
                .waypoints(slot)
                .windows(2)
                .filter(|segment| segment[0].position != segment[1].position);
            segments.map(move |segment| {
                (self.store[slot].id, [segment[0].position.into(), segment[1].position.into()])
            })
        })
    }

    /// Feeds `hasher` with every body's id, pose, velocities and ground.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        for body in self.bodies() {
            (body.id, body.ground.map(|ground| ground.body)).hash(hasher);
            let vectors = [body.position(), body.velocity(), body.cold.spin].map(|vector| vector.to_array());
            for value in vectors.as_flattened().iter().chain(&body.rotation.to_array()) {
                // Adding zero makes -0 and +0 alike.
                hasher.write_u32((value + 0.0).to_bits());
            }
        }
    }
}
