//! The world, and the order of its tick.

use std::fmt;

use glam::Vec3;
use viewfinder_core::Portable;

use super::broad_phase::grid::Group;
use super::contacts::{ContactEvent, Contacts};
use super::finalize::{finish_paths, touch_movers, touch_triggers};
use super::heaps::Heaps;
use super::kinematic::Platforms;
use super::mover::planner::Planner;
use super::mover::probe::{Obstacle, PlatformPair};
use super::prefetch::{LOOK_AHEAD, prefetch};
use super::rotation::{turn_freely, turn_mover, wanted_rotation};
use super::scratch::Scratch;
use super::settings::BodyKind;
use super::solver::deferred::DeferredPass;
use super::solver::depenetration::Pusher;
use super::solver::growth::grow_body;
use super::solver::height_fields::unbury;
use super::solver::meeting::Meeting;
use super::solver::overcrowding::Overcrowding;
use super::solver::riders::carry_riders;
use super::solver::time_of_impact::ToiSolver;
use super::store::{Store, saturated};
use super::threads::{CurrentPool, Threads};
use crate::collision::error::{Result, in_range};
use crate::collision::tolerance::{MAX_TICK, MIN_TICK, REST_SPEED, REST_TICKS, TOUCH};
use crate::simd::Vec3A;

/// What a tick does next.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Move,
    Collide,
    Turn,
}

/// Bodies that move without passing through each other.
///
/// A tick is [`step`](Self::step), or its three phases one by one: [`move_all`](Self::move_all),
/// [`collide_all`](Self::collide_all) and [`turn_all`](Self::turn_all). Afterwards read
/// [`moved`](Self::moved), [`events`](Self::events) and [`crushes`](Self::crushes).
///
/// A moving body never ends a tick beyond, or more than 1 mm inside, a body it started outside of, unless a
/// kinematic body crushes it. That holds within 1 km of the origin. The same calls give the same state, at any
/// number of threads, and a clone goes on exactly as its original.
#[derive(Clone)]
pub struct CollisionWorld {
    pub(super) store: Store,
    pub(super) contacts: Contacts,
    pub(super) planner: Planner,
    pub(super) is_parallel: bool,
    pub(super) toi: ToiSolver,
    pub(super) deferred: DeferredPass,
    platforms: Platforms,
    platform_pairs: Scratch<PlatformPair>,
    pub(super) overcrowding: Overcrowding,
    pub(super) heaps: Heaps,
    next: Next,
    /// The awake bodies that need more than planning, as of the start of the tick.
    pub(super) needs_preparing: Scratch<u32>,
    /// The awake bodies that are not swept: static, kinematic and triggers.
    pub(super) unswept: Scratch<u32>,
    pub(super) slots: Scratch<u32>,
    carriers: Scratch<(f32, u32)>,
    obstacles: Scratch<Obstacle>,
    notable: Scratch<ContactEvent>,
}

impl CollisionWorld {
    /// An empty world, with a gravity of 9.8 m/s² downward.
    pub fn new() -> Self {
        Self {
            store: Store::new(),
            contacts: Contacts::default(),
            planner: Planner::default(),
            is_parallel: true,
            toi: ToiSolver::default(),
            deferred: DeferredPass::default(),
            platforms: Platforms::default(),
            platform_pairs: Scratch::default(),
            overcrowding: Overcrowding::default(),
            heaps: Heaps::default(),
            next: Next::Move,
            needs_preparing: Scratch::default(),
            unswept: Scratch::default(),
            slots: Scratch::default(),
            carriers: Scratch::default(),
            obstacles: Scratch::default(),
            notable: Scratch::default(),
        }
    }

    /// Runs a whole tick of `dt` seconds.
    ///
    /// # Errors
    /// If `dt` is not from a microsecond to 10 seconds.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.move_all(dt)?;
        self.turn_all();
        Ok(())
    }

    /// Begins a tick of `dt` seconds: forces, gravity and damping give every body its motion. Positions change
    /// in the next phase. An unfinished tick is finished first.
    ///
    /// # Errors
    /// If `dt` is not from a microsecond to 10 seconds.
    pub fn move_all(&mut self, dt: f32) -> Result<()> {
        in_range("a tick's length", dt, MIN_TICK..=MAX_TICK)?;
        self.turn_all();
        // The loop below resets the awake, which are all that moved unless some then fell asleep.
        let has_sleepers = !self.slots.is_empty();
        let Store { bodies, awake, moved, gravity, .. } = &mut self.store;
        for crush in self.contacts.crushes.drain(..) {
            bodies[crush.body.slot as usize].crushed = false;
        }
        moved.drain(..).filter(|_| has_sleepers).for_each(|slot| bodies[slot as usize].moved = false);
        moved.reserve(awake.len());
        awake.sort_unstable();
        self.needs_preparing.clear();
        for (at, &slot) in awake.iter().enumerate() {
            if let Some(next) = awake.get(at + LOOK_AHEAD).and_then(|&next| bodies.get(next as usize)) {
                next.prefetch();
                prefetch(&next.rotation);
            }
            let body = &mut bodies[slot as usize];
            body.moved = false;
            body.keep_pose();
            if !body.is_mover() | body.edited | body.was_edited | body.may_overlap | body.overcrowded {
                self.needs_preparing.push(slot);
            }
            if body.kind != BodyKind::Moving {
                continue;
            }
            let settings = &body.settings;
            let mut velocity =
                body.velocity + Vec3A::from(std::mem::take(&mut body.force)) * (dt / settings.mass);
            if !body.walks(velocity) {
                velocity += *gravity * (settings.gravity_scale * dt);
                // A character that has jumped is in the air, even if gravity undoes the jump at once.
                body.ground = body.ground.filter(|_| settings.character.is_none());
            }
            if settings.damping > 0.0 {
                velocity *= (-settings.damping * dt).portable_exp();
            }
            body.velocity = saturated(if settings.level { velocity.with_y(0.0) } else { velocity });
        }
        (self.store.dt, self.store.is_disturbed, self.next) = (dt, false, Next::Collide);
        Ok(())
    }

    /// The second phase: sweeps every body along its motion, earliest hit first, and lists the contacts. It does
    /// nothing unless [`move_all`](Self::move_all) came before it.
    pub fn collide_all(&mut self) {
        self.collide_with(|_| {});
    }

    /// As [`collide_all`](Self::collide_all), and calls `hook` once for each pair of moving bodies that hit. The
    /// hook may set the velocities with which they spend the rest of the tick.
    pub fn collide_with(&mut self, mut hook: impl FnMut(&mut Meeting)) {
        self.collide_on(&CurrentPool, &mut hook);
    }

    pub(crate) fn collide_on(&mut self, threads: &dyn Threads, hook: &mut dyn FnMut(&mut Meeting)) {
        if self.next == Next::Collide {
            self.next = Next::Turn;
            self.collide(self.is_parallel.then_some(threads), hook);
        }
    }

    fn collide(&mut self, threads: Option<&dyn Threads>, hook: &mut dyn FnMut(&mut Meeting)) {
        self.prepare();
        let Self { store, contacts, planner, toi, .. } = self;
        toi.solve_piles(store, planner, hook);
        planner.plan_all(store, threads);
        contacts.begin(store.bodies.len());
        toi.resolve(store, planner, contacts, hook);
        self.deferred.run(store, planner, toi);
        finish_paths(store, planner, contacts, &mut self.carriers);
        self.slots.clear();
        carry_riders(store, planner, contacts, &mut self.obstacles, &mut self.carriers, &mut self.slots);
        touch_movers(store, toi, contacts, &mut self.notable);
        touch_triggers(store, planner, contacts);
        contacts.finish(store);
        self.slots.iter().for_each(|&slot| store.wake(slot));
    }

    /// The size of the pool that planned the last tick; 0 if the caller's thread did.
    #[cfg(test)]
    pub(crate) fn pool_size(&self) -> usize {
        self.planner.pool_size
    }

    /// Moves what is not swept, and frees the bodies that are inside something.
    fn prepare(&mut self) {
        let Self { store, contacts, obstacles, platforms, platform_pairs: pairs, unswept, slots, .. } = self;
        unswept.clear();
        slots.clear();
        for &slot in if store.is_disturbed { &store.awake } else { &*self.needs_preparing } {
            let body = &mut store.bodies[slot as usize];
            (body.overcrowded, body.was_edited) = (false, body.edited);
            if body.is_mover() || !body.alive {
                body.edited = false;
                if body.may_overlap && body.alive {
                    body.hull = body.grown_hull();
                    slots.push(slot);
                }
            } else {
                unswept.push(slot);
            }
        }
        for &slot in unswept.iter() {
            let (dt, body) = (store.dt, &mut store[slot]);
            let (start, is_solid) = (body.hull.center, !body.settings.trigger);
            let was_edited = std::mem::take(&mut body.edited);
            let end = body.cold.move_target.take().map_or(start + body.velocity * dt, Vec3A::from);
            if !is_solid {
                // A trigger is indexed by its whole path, so that what it passes finds it.
                store.set_center(slot, end);
                store.set_bounds(slot, store[slot].placed().aabb().swept(start - end));
                continue;
            }
            if was_edited {
                let known = slots.len();
                let bounds = store.grid.bounds(slot).grown(TOUCH);
                store.neighbours(slot, Group::Movers, &bounds, |other, body| {
                    slots.extend((!body.may_overlap || !body.awake).then_some(other));
                });
                for &other in &slots[known..] {
                    store[other].may_overlap = true;
                    store.wake(other);
                }
            }
            contacts.wake_partners(store, slot);
            platforms.moves.extend((end != start).then_some((slot, [start, end])));
        }
        if !store.fields.is_empty() {
            slots.iter().for_each(|&slot| unbury(store, slot));
        }
        let mut pusher = Pusher { store, contacts, obstacles, pairs, directions: 0 };
        platforms.translate(&mut pusher);
        slots.iter().for_each(|&slot| grow_body(pusher.store, pusher.obstacles, slot));
        self.overcrowding.spread(pusher.store, pusher.obstacles, slots);
        for &slot in slots.iter() {
            if !pusher.store[slot].overcrowded {
                pusher.push_out(slot);
            }
        }
    }

    /// The last phase: turns every body, and puts those at rest to sleep. A moving body is pushed clear of what
    /// it turns into, and where it cannot be, the turn is undone. It runs [`collide_all`](Self::collide_all) first
    /// if that is still due.
    pub fn turn_all(&mut self) {
        self.collide_all();
        if self.next != Next::Turn {
            return;
        }
        self.next = Next::Move;
        let Self { store, contacts, obstacles, platforms, platform_pairs: pairs, .. } = self;
        let mut pusher = Pusher { store, contacts, obstacles, pairs, directions: 0 };
        for &slot in &self.unswept {
            let dt = pusher.store.dt;
            let body = &mut pusher.store[slot];
            if body.alive && !body.is_mover() && body.kind != BodyKind::Static {
                let Some((to, angle)) = wanted_rotation(body, dt) else { continue };
                if !body.settings.trigger {
                    platforms.rotate(&mut pusher, slot, to, angle);
                }
                turn_freely(pusher.store, slot, to);
            }
        }
        self.slots.clear();
        for at in 0..store.awake.len() {
            let (slot, dt) = (store.awake[at], store.dt);
            if std::mem::take(&mut store.skips_rest_check[slot as usize]) {
                continue;
            }
            if store[slot].is_mover()
                && let Some((to, angle)) = wanted_rotation(&mut store[slot], dt)
            {
                turn_mover(store, obstacles, slot, to, angle);
            }
            if note_rest(store, slot) {
                self.slots.push(slot);
            }
        }
        let at_rest = self.slots.len();
        self.heaps.settle(store, &mut self.slots);
        self.slots[at_rest..].iter().for_each(|&slot| store[slot].keep_pose());
        self.sleep();
    }

    /// Puts the bodies in `slots` to sleep, and wakes those that a moving body touches or has left.
    fn sleep(&mut self) {
        let store = &mut self.store;
        if !self.slots.is_empty() {
            for &slot in &self.slots {
                let body = &mut store[slot];
                (body.awake, body.velocity, body.overcrowded, body.was_edited) =
                    (false, Vec3A::ZERO, false, false);
            }
            store.awake.retain(|&slot| store.bodies[slot as usize].awake);
        }
        for &[a, b] in self.contacts.mover_pairs() {
            for (own, other) in [(a, b), (b, a)] {
                if store[own].awake
                    && store[own].rest_ticks == 0
                    && store[own].moved
                    && store[other].is_mover()
                {
                    store.wake(other);
                    store[other].rest_ticks = 0;
                }
            }
        }
        // Idle ticks would do this, and skipping them must make no difference.
        if store.awake.is_empty() {
            self.toi.rest();
            self.heaps.rest();
        }
    }
}

/// Counts a tick of rest, or starts the count anew. Returns whether the body may sleep.
#[inline]
fn note_rest(store: &mut Store, slot: u32) -> bool {
    let (least, body) = (REST_SPEED * store.dt, &mut store[slot]);
    let has_moved = body.moved
        && (body.position().distance_squared(body.previous_position) > least * least
            || body.rotation != body.previous_rotation);
    let is_driven =
        body.cold.spin != Vec3::ZERO || (body.kind == BodyKind::Kinematic && body.velocity != Vec3A::ZERO);
    let is_pending =
        body.cold.move_target.is_some() || body.cold.turn_target.is_some() || body.force != Vec3::ZERO;
    body.rest_ticks =
        if has_moved || is_driven || is_pending || body.edited { 0 } else { body.rest_ticks + 1 };
    // The second tick turns its contacts' enter events into stay events, and clears its exit events.
    let ticks_to_sleep = if body.alive && body.kind == BodyKind::Moving { REST_TICKS } else { 2 };
    if body.rest_ticks < ticks_to_sleep {
        return false;
    }
    body.keep_pose();
    true
}

impl Default for CollisionWorld {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for CollisionWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bodies, awake) = (self.store.bodies.len() - self.store.free_slots.len(), self.store.awake.len());
        f.debug_struct("CollisionWorld")
            .field("bodies", &bodies)
            .field("awake", &awake)
            .finish_non_exhaustive()
    }
}
