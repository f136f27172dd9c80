//! Plans each moving body's path through the tick, as if the solids were all there is.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::character::{stand, walk};
use super::fast_path::{measure_clearance, plan_unobstructed};
use super::path::{Mover, Path, PathBuffer, Touch, Waypoint, position_at, segment_at};
use super::probe::{Obstacle, ObstacleFilter, Probe};
use super::slide::slide;
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{BATCH, PARALLEL_BODIES, TOUCH};
use crate::collision::world::body::Body;
use crate::collision::world::broad_phase::static_cache::StaticCache;
use crate::collision::world::prefetch::{LOOK_AHEAD, prefetch, prefetch_beyond};
use crate::collision::world::scratch::Scratch;
use crate::collision::world::store::Store;
use crate::collision::world::threads::Threads;
use crate::simd::Vec3A;

/// Where a plan begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub time: f32,
    pub position: Vec3A,
    pub velocity: Vec3A,
}

impl Start {
    #[inline]
    fn of(body: &Body) -> Self {
        Self { time: 0.0, position: body.hull.center, velocity: body.velocity }
    }
}

/// How a body spends the rest of the tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It moves, minding only the solids.
    AmongSolids,
    /// It moves, minding also the moving bodies where they now stand.
    AmongAll,
    /// It stays where it is, to be planned again.
    Wait,
    /// It stays where it is, and notes what it touches.
    Stand,
}

/// One thread's share of the planning.
#[derive(Clone, Default)]
struct Batch {
    obstacles: Scratch<Obstacle>,
    buffer: PathBuffer,
    paths: Vec<(u32, Path, Aabb)>,
    static_caches: Vec<(u32, StaticCache)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Planner {
    pub buffer: PathBuffer,
    /// By slot. A path has no waypoints unless its body is in `planned`.
    paths: Vec<Path>,
    pub planned: Vec<u32>,
    /// The layers that any planned body meets.
    pub masks: u32,
    /// The size of the pool that made these plans; 0 if none did.
    #[serde(skip)]
    pub pool_size: usize,
    #[serde(skip)]
    obstacles: Scratch<Obstacle>,
    #[serde(skip)]
    batches: Vec<Batch>,
}

impl Planner {
    #[inline]
    pub fn path(&self, slot: u32) -> &Path {
        &self.paths[slot as usize]
    }

    /// Starts fetching a body's first waypoints. It reads the path, which should have been fetched earlier.
    #[inline]
    pub fn prefetch_waypoints(&self, slot: u32) {
        self.waypoints(slot).iter().take(2).for_each(prefetch);
    }

    /// Empty for a body that has no path.
    #[inline]
    pub fn waypoints(&self, slot: u32) -> &[Waypoint] {
        self.paths.get(slot as usize).map_or(&[], |path| self.buffer.waypoints_of(path))
    }

    /// Empty for a body that has no path.
    pub fn touches(&self, slot: u32) -> &[Touch] {
        self.paths
            .get(slot as usize)
            .filter(|path| !path.waypoints.is_empty())
            .map_or(&[], |path| self.buffer.touches_of(path))
    }

    /// Where and at what velocity a planned body ends.
    #[inline]
    pub fn end(&self, slot: u32) -> Waypoint {
        self.buffer.waypoints[self.paths[slot as usize].waypoints.end as usize - 1]
    }

    pub fn forget(&mut self, slot: u32) {
        if let Some(path) = self.paths.get_mut(slot as usize) {
            path.waypoints = 0..0;
        }
    }

    /// Plans every awake body, and indexes it by the bounds of its whole path.
    pub fn plan_all(&mut self, store: &mut Store, threads: Option<&dyn Threads>) {
        // Usually the same bodies are awake as before, and each path is replaced in its turn.
        if self.planned != store.awake {
            self.planned.iter().for_each(|&slot| self.paths[slot as usize].waypoints = 0..0);
        }
        self.planned.clear();
        self.paths.resize(store.bodies.len(), Path::default());
        self.buffer.clear();
        self.masks = 0;
        self.pool_size = 0;
        if let Some(threads) =
            threads.filter(|threads| store.awake.len() >= PARALLEL_BODIES && threads.count() > 1)
        {
            return threads.install(&mut || self.plan_on_threads(store));
        }
        for at in 0..store.awake.len() {
            let slot = store.awake[at];
            prefetch_for_plan(store, &store.awake, at, &self.buffer);
            store.awake.get(at + LOOK_AHEAD).inspect(|&&next| self.prefetch_path(store, next));
            if store[slot].is_mover() {
                self.plan_first(store, slot);
            }
        }
    }

    /// Plans a body's whole tick.
    #[inline(always)]
    pub fn plan_first(&mut self, store: &mut Store, slot: u32) {
        self.planned.push(slot);
        match plan_unobstructed(store, &store[slot], &store.static_caches[slot as usize], &mut self.buffer) {
            Some((path, bounds)) => self.store_path(store, slot, path, bounds),
            None => self.plan_slowly(store, slot),
        }
    }

    #[inline(never)]
    fn plan_slowly(&mut self, store: &mut Store, slot: u32) {
        let Store { bodies, triangle_caches, grid, dt, .. } = &mut *store;
        if let Some(ground) = bodies[slot as usize].ground {
            triangle_caches.renew(
                &bodies[slot as usize],
                &bodies[ground.body.slot as usize],
                grid.revision(),
                *dt,
            );
        }
        let mut renewed = None;
        let (path, bounds) = plan_whole(store, slot, &mut renewed, &mut self.obstacles, &mut self.buffer);
        renewed.inspect(|&cache| store.static_caches[slot as usize] = cache);
        self.store_path(store, slot, path, bounds);
    }

    /// A plan reads only the solids and its own body, and the batches are joined in order, so the outcome is
    /// that of one thread.
    fn plan_on_threads(&mut self, store: &mut Store) {
        self.pool_size = rayon::current_num_threads();
        let mut batches = std::mem::take(&mut self.batches);
        let count = store.awake.len().div_ceil(BATCH);
        batches.resize_with(count.max(batches.len()), Batch::default);
        let shared = &*store;
        batches.par_iter_mut().zip(shared.awake.par_chunks(BATCH)).for_each(|(batch, slots)| {
            batch.buffer.clear();
            for (at, &slot) in slots.iter().enumerate().filter(|&(_, &slot)| shared[slot].is_mover()) {
                let Batch { obstacles, buffer, paths, static_caches } = batch;
                prefetch_for_plan(shared, slots, at, buffer);
                let (path, bounds) =
                    plan_unobstructed(shared, &shared[slot], &shared.static_caches[slot as usize], buffer)
                        .unwrap_or_else(|| {
                            let mut renewed = None;
                            let planned = plan_whole(shared, slot, &mut renewed, obstacles, buffer);
                            static_caches.extend(renewed.map(|cache| (slot, cache)));
                            planned
                        });
                paths.push((slot, path, bounds));
            }
        });
        for batch in &mut batches[..count] {
            let (waypoints, touches) = (self.buffer.waypoints.len() as u32, self.buffer.touches.len() as u32);
            self.buffer.waypoints.extend_from_slice(&batch.buffer.waypoints);
            self.buffer.touches.extend_from_slice(&batch.buffer.touches);
            batch
                .static_caches
                .drain(..)
                .for_each(|(slot, cache)| store.static_caches[slot as usize] = cache);
            for (slot, mut path, bounds) in batch.paths.drain(..) {
                if let Some(&next) = store.awake.get(self.planned.len() + LOOK_AHEAD) {
                    prefetch(&store[next].settings);
                    self.prefetch_path(store, next);
                }
                path.waypoints = path.waypoints.start + waypoints..path.waypoints.end + waypoints;
                path.touches = path.touches.start + touches..path.touches.end + touches;
                self.planned.push(slot);
                self.store_path(store, slot, path, bounds);
            }
        }
        self.batches = batches;
    }

    /// Where a planned body is at `time`, and its velocity.
    #[inline]
    pub fn state_at(&self, slot: u32, time: f32) -> (Vec3A, Vec3A) {
        let segment = segment_at(self.waypoints(slot), time);
        (position_at(segment, time), segment.0.velocity.into())
    }

    /// Where, when and at what velocity a waiting body began to wait.
    pub fn waiting_since(&self, slot: u32) -> Start {
        let Waypoint { position, velocity, time } =
            self.buffer.waypoints[self.paths[slot as usize].waypoints.end as usize - 2];
        Start { time, position, velocity: velocity.into() }
    }

    /// Sets the velocity that a waiting body will go on with.
    pub fn set_waiting_velocity(&mut self, slot: u32, velocity: Vec3A) {
        let end = self.paths[slot as usize].waypoints.end as usize;
        self.buffer.waypoints[end - 2..end]
            .iter_mut()
            .for_each(|waypoint| waypoint.velocity = velocity.into());
    }

    /// Keeps a body's path up to `start`, and plans the rest anew.
    pub fn replan(&mut self, store: &mut Store, slot: u32, start: Start, mode: Mode) {
        let (old, buffer) = (self.paths[slot as usize].clone(), &mut self.buffer);
        let (waypoints, touches) = (buffer.waypoints.len() as u32, buffer.touches.len() as u32);
        let past_waypoints =
            buffer.waypoints_of(&old).iter().take_while(|waypoint| waypoint.time < start.time).count();
        let is_past = |time: f32| time <= start.time && time < 1.0;
        let past_touches = buffer.touches_of(&old).iter().take_while(|touch| is_past(touch.time)).count();
        buffer
            .waypoints
            .extend_from_within(old.waypoints.start as usize..old.waypoints.start as usize + past_waypoints);
        buffer
            .touches
            .extend_from_within(old.touches.start as usize..old.touches.start as usize + past_touches);
        let mut path =
            plan(store, slot, &store.static_caches[slot as usize], start, mode, &mut self.obstacles, buffer);
        (path.waypoints.start, path.touches.start) = (waypoints, touches);
        let bounds = bounds_of(&store[slot], buffer.waypoints_of(&path));
        self.store_path(store, slot, path, bounds);
    }

    /// Starts fetching where a body's next path will be noted.
    #[inline(always)]
    pub fn prefetch_path(&self, store: &Store, slot: u32) {
        prefetch(store.grid.bounds(slot));
        prefetch(self.path(slot));
    }

    #[inline(always)]
    fn store_path(&mut self, store: &mut Store, slot: u32, path: Path, bounds: Aabb) {
        store.grid.shift(slot, bounds);
        self.masks |= store[slot].settings.layers.mask;
        self.paths[slot as usize] = path;
    }

    /// Calls `visit` with the path of a body that stays where it is.
    pub fn probe_in_place(&mut self, store: &Store, slot: u32, visit: impl FnOnce(&PathBuffer, &Path)) {
        let path = plan(
            store,
            slot,
            &store.static_caches[slot as usize],
            Start::of(&store[slot]),
            Mode::Stand,
            &mut self.obstacles,
            &mut self.buffer,
        );
        visit(&self.buffer, &path);
        self.buffer.waypoints.truncate(path.waypoints.start as usize);
        self.buffer.touches.truncate(path.touches.start as usize);
    }
}

/// Starts fetching what a loop that plans `slots`, now `at` one, will need.
#[inline(always)]
fn prefetch_for_plan(store: &Store, slots: &[u32], at: usize, buffer: &PathBuffer) {
    if let Some(&next) = slots.get(at + LOOK_AHEAD) {
        store[next].prefetch();
        prefetch(&store.static_caches[next as usize]);
        buffer.waypoints.last().inspect(|&waypoint| prefetch_beyond(waypoint));
        buffer.touches.last().inspect(|&touch| prefetch_beyond(touch));
    }
    if let Some(&next) = slots.get(at + LOOK_AHEAD / 3).filter(|&&next| store[next].wall.is_some()) {
        store.prefetch_statics(next);
    }
}

fn bounds_of(body: &Body, waypoints: &[Waypoint]) -> Aabb {
    let centers =
        waypoints.iter().fold(Aabb::EMPTY, |bounds, waypoint| bounds.union(&Aabb::point(waypoint.position)));
    centers.widened(&body.hull.at(Vec3A::ZERO).bounds())
}

/// Plans the whole tick of a body that is not known to be in the open. What it learns of its surroundings is left in
/// `renewed`.
fn plan_whole(
    store: &Store,
    slot: u32,
    renewed: &mut Option<StaticCache>,
    obstacles: &mut Vec<Obstacle>,
    buffer: &mut PathBuffer,
) -> (Path, Aabb) {
    let body = &store[slot];
    let known = &store.static_caches[slot as usize];
    let (bounds, motion) = (body.hull.bounds(), body.velocity * store.dt);
    let is_stale = !known.covers(&store.grid, &bounds.swept(motion).grown(3.0 * TOUCH));
    let mut cache = if is_stale {
        StaticCache::search(&store.grid, body.settings.layers.mask, &bounds, motion)
    } else {
        *known
    };
    let is_in_the_open = measure_clearance(store, body, &mut cache);
    if is_stale || is_in_the_open {
        *renewed = Some(cache);
    }
    if is_in_the_open && let Some(planned) = plan_unobstructed(store, body, &cache, buffer) {
        return planned;
    }
    let mode = if body.overcrowded { Mode::Stand } else { Mode::AmongSolids };
    let path = plan(store, slot, &cache, Start::of(body), mode, obstacles, buffer);
    let bounds = bounds_of(body, buffer.waypoints_of(&path));
    (path, bounds)
}

fn plan(
    store: &Store,
    slot: u32,
    cache: &StaticCache,
    start: Start,
    mode: Mode,
    obstacles: &mut Vec<Obstacle>,
    buffer: &mut PathBuffer,
) -> Path {
    let settings = &store[slot].settings;
    let (first_waypoint, first_touch) = (buffer.waypoints.len(), buffer.touches.len());
    let filter = if mode == Mode::AmongAll { ObstacleFilter::All } else { ObstacleFilter::Solids };
    let mut probe = Probe::new(store, slot, filter, obstacles);
    (probe.hull.center, probe.cache) = (start.position, cache);
    let mut mover = Mover { probe, buffer, time: start.time, first_waypoint, blocked_velocity: None };
    let velocity = if settings.level { start.velocity.with_y(0.0) } else { start.velocity };
    let mut ground = None;
    if matches!(mode, Mode::Wait | Mode::Stand) {
        mover.mark(velocity);
        mover.stop(velocity);
    }
    match (mode, settings.character) {
        (Mode::Wait, _) => {}
        (Mode::Stand, Some(character)) => ground = stand(&mut mover, character, velocity),
        (Mode::Stand, None) => mover.note_touches(velocity, |_, _| {}),
        (_, Some(character)) => ground = walk(&mut mover, character, velocity),
        (_, None) => slide(&mut mover, velocity),
    }
    let (waypoints, touches) = (buffer.waypoints.len() as u32, buffer.touches.len() as u32);
    Path { waypoints: first_waypoint as u32..waypoints, touches: first_touch as u32..touches, ground }
}
