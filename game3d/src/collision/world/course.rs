//! Plans each moving body's way through the tick, as if the solids were all there is.

use glam::Vec3A;
use rayon::prelude::*;

use super::body::Body;
use super::fetch::{LOOK_AHEAD, fetch, fetch_beyond};
use super::haunt::Haunt;
use super::probe::{Obstacles, Piece, Probe};
use super::scratch::Scratch;
use super::slide::slide;
use super::store::Store;
use super::stride::{find_clearing, stride};
use super::threads::Threads;
use super::trail::{Knot, Touch, Trail, Traveller, Way, leg_at, position_at};
use super::walk::{stand, walk};
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{BATCH, PARALLEL_BODIES, TOUCH};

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
pub enum Manner {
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
    pieces: Scratch<Piece>,
    trail: Trail,
    ways: Vec<(u32, Way, Aabb)>,
    haunts: Vec<(u32, Haunt)>,
}

#[derive(Clone, Default)]
pub struct Courses {
    pub trail: Trail,
    /// By slot. A way has no knots unless its body is in `planned`.
    ways: Vec<Way>,
    pub planned: Vec<u32>,
    /// The layers that any planned body meets.
    pub masks: u32,
    /// The size of the pool that made these plans; 0 if none did.
    pub pool_size: usize,
    pieces: Scratch<Piece>,
    batches: Vec<Batch>,
}

impl Courses {
    #[inline]
    pub fn way(&self, slot: u32) -> &Way {
        &self.ways[slot as usize]
    }

    /// Starts fetching a body's first knots. It reads the way, which should have been fetched earlier.
    #[inline]
    pub fn fetch_knots(&self, slot: u32) {
        self.knots(slot).iter().take(2).for_each(fetch);
    }

    /// Empty for a body that has no course.
    #[inline]
    pub fn knots(&self, slot: u32) -> &[Knot] {
        self.ways.get(slot as usize).map_or(&[], |way| self.trail.knots_of(way))
    }

    /// Empty for a body that has no course.
    pub fn touches(&self, slot: u32) -> &[Touch] {
        self.ways
            .get(slot as usize)
            .filter(|way| !way.knots.is_empty())
            .map_or(&[], |way| self.trail.touches_of(way))
    }

    /// Where and at what velocity a planned body ends.
    #[inline]
    pub fn end(&self, slot: u32) -> Knot {
        self.trail.knots[self.ways[slot as usize].knots.end as usize - 1]
    }

    pub fn forget(&mut self, slot: u32) {
        if let Some(way) = self.ways.get_mut(slot as usize) {
            way.knots = 0..0;
        }
    }

    /// Plans every awake body, and files it under the bounds of its whole way.
    pub fn plan_all(&mut self, store: &mut Store, threads: Option<&dyn Threads>) {
        // Usually the same bodies are awake as before, and each way is replaced in its turn.
        if self.planned != store.awake {
            self.planned.iter().for_each(|&slot| self.ways[slot as usize].knots = 0..0);
        }
        self.planned.clear();
        self.ways.resize(store.bodies.len(), Way::default());
        self.trail.clear();
        self.masks = 0;
        self.pool_size = 0;
        if let Some(threads) =
            threads.filter(|threads| store.awake.len() >= PARALLEL_BODIES && threads.count() > 1)
        {
            return threads.install(&mut || self.plan_on_threads(store));
        }
        for at in 0..store.awake.len() {
            let slot = store.awake[at];
            fetch_for_plan(store, &store.awake, at, &self.trail);
            store.awake.get(at + LOOK_AHEAD).inspect(|&&next| self.fetch_for_adoption(store, next));
            if store[slot].is_mover() {
                self.plan_first(store, slot);
            }
        }
    }

    /// Plans a body's whole tick.
    #[inline(always)]
    pub fn plan_first(&mut self, store: &mut Store, slot: u32) {
        self.planned.push(slot);
        match stride(store, &store[slot], &store.haunts[slot as usize], &mut self.trail) {
            Some((way, bounds)) => self.adopt(store, slot, way, bounds),
            None => self.plan_slowly(store, slot),
        }
    }

    #[inline(never)]
    fn plan_slowly(&mut self, store: &mut Store, slot: u32) {
        let mut renewed = None;
        let (way, bounds) = plan_whole(store, slot, &mut renewed, &mut self.pieces, &mut self.trail);
        renewed.inspect(|&haunt| store.haunts[slot as usize] = haunt);
        self.adopt(store, slot, way, bounds);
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
            batch.trail.clear();
            for (at, &slot) in slots.iter().enumerate().filter(|&(_, &slot)| shared[slot].is_mover()) {
                let Batch { pieces, trail, ways, haunts } = batch;
                fetch_for_plan(shared, slots, at, trail);
                let (way, bounds) = stride(shared, &shared[slot], &shared.haunts[slot as usize], trail)
                    .unwrap_or_else(|| {
                        let mut renewed = None;
                        let planned = plan_whole(shared, slot, &mut renewed, pieces, trail);
                        haunts.extend(renewed.map(|haunt| (slot, haunt)));
                        planned
                    });
                ways.push((slot, way, bounds));
            }
        });
        for batch in &mut batches[..count] {
            let (knots, touches) = (self.trail.knots.len() as u32, self.trail.touches.len() as u32);
            self.trail.knots.extend_from_slice(&batch.trail.knots);
            self.trail.touches.extend_from_slice(&batch.trail.touches);
            batch.haunts.drain(..).for_each(|(slot, haunt)| store.haunts[slot as usize] = haunt);
            for (slot, mut way, bounds) in batch.ways.drain(..) {
                if let Some(&next) = store.awake.get(self.planned.len() + LOOK_AHEAD) {
                    fetch(&store[next].settings);
                    self.fetch_for_adoption(store, next);
                }
                way.knots = way.knots.start + knots..way.knots.end + knots;
                way.touches = way.touches.start + touches..way.touches.end + touches;
                self.planned.push(slot);
                self.adopt(store, slot, way, bounds);
            }
        }
        self.batches = batches;
    }

    /// Where a planned body is at `time`, and its velocity.
    #[inline]
    pub fn state_at(&self, slot: u32, time: f32) -> (Vec3A, Vec3A) {
        let leg = leg_at(self.knots(slot), time);
        (position_at(leg, time), leg.0.velocity.into())
    }

    /// Where, when and at what velocity a waiting body began to wait.
    pub fn waiting_since(&self, slot: u32) -> Start {
        let Knot { position, velocity, time } =
            self.trail.knots[self.ways[slot as usize].knots.end as usize - 2];
        Start { time, position, velocity: velocity.into() }
    }

    /// Sets the velocity that a waiting body will go on with.
    pub fn set_waiting_velocity(&mut self, slot: u32, velocity: Vec3A) {
        let end = self.ways[slot as usize].knots.end as usize;
        self.trail.knots[end - 2..end].iter_mut().for_each(|knot| knot.velocity = velocity.into());
    }

    /// Keeps a body's way up to `start`, and plans the rest anew.
    pub fn replan(&mut self, store: &mut Store, slot: u32, start: Start, manner: Manner) {
        let (old, trail) = (self.ways[slot as usize].clone(), &mut self.trail);
        let (knots, touches) = (trail.knots.len() as u32, trail.touches.len() as u32);
        let past_knots = trail.knots_of(&old).iter().take_while(|knot| knot.time < start.time).count();
        let is_past = |time: f32| time <= start.time && time < 1.0;
        let past_touches = trail.touches_of(&old).iter().take_while(|touch| is_past(touch.time)).count();
        trail.knots.extend_from_within(old.knots.start as usize..old.knots.start as usize + past_knots);
        trail
            .touches
            .extend_from_within(old.touches.start as usize..old.touches.start as usize + past_touches);
        let mut way = plan(store, slot, &store.haunts[slot as usize], start, manner, &mut self.pieces, trail);
        (way.knots.start, way.touches.start) = (knots, touches);
        let bounds = bounds_of(&store[slot], trail.knots_of(&way));
        self.adopt(store, slot, way, bounds);
    }

    /// Starts fetching where a body's next way will be noted.
    #[inline(always)]
    pub fn fetch_for_adoption(&self, store: &Store, slot: u32) {
        fetch(store.grid.bounds(slot));
        fetch(self.way(slot));
    }

    #[inline(always)]
    fn adopt(&mut self, store: &mut Store, slot: u32, way: Way, bounds: Aabb) {
        store.grid.shift(slot, bounds);
        self.masks |= store[slot].settings.layers.mask;
        self.ways[slot as usize] = way;
    }

    /// Calls `visit` with the way of a body that stays where it is.
    pub fn look_around(&mut self, store: &Store, slot: u32, visit: impl FnOnce(&Trail, &Way)) {
        let way = plan(
            store,
            slot,
            &store.haunts[slot as usize],
            Start::of(&store[slot]),
            Manner::Stand,
            &mut self.pieces,
            &mut self.trail,
        );
        visit(&self.trail, &way);
        self.trail.knots.truncate(way.knots.start as usize);
        self.trail.touches.truncate(way.touches.start as usize);
    }
}

/// Starts fetching what a loop that plans `slots`, now `at` one, will need.
#[inline(always)]
fn fetch_for_plan(store: &Store, slots: &[u32], at: usize, trail: &Trail) {
    if let Some(&next) = slots.get(at + LOOK_AHEAD) {
        store[next].fetch();
        fetch(&store.haunts[next as usize]);
        trail.knots.last().inspect(|&knot| fetch_beyond(knot));
        trail.touches.last().inspect(|&touch| fetch_beyond(touch));
    }
    if let Some(&next) = slots.get(at + LOOK_AHEAD / 3).filter(|&&next| store[next].wall.is_some()) {
        store.fetch_haunt(next);
    }
}

fn bounds_of(body: &Body, knots: &[Knot]) -> Aabb {
    let centers = knots.iter().fold(Aabb::EMPTY, |bounds, knot| bounds.union(&Aabb::point(knot.position)));
    centers.widened(&body.hull.at(Vec3A::ZERO).bounds())
}

/// Plans the whole tick of a body that is not known to be in the open. What it learns of its surroundings is left in
/// `renewed`.
fn plan_whole(
    store: &Store,
    slot: u32,
    renewed: &mut Option<Haunt>,
    pieces: &mut Vec<Piece>,
    trail: &mut Trail,
) -> (Way, Aabb) {
    let body = &store[slot];
    let known = &store.haunts[slot as usize];
    let (bounds, motion) = (body.hull.bounds(), body.velocity * store.dt);
    let is_stale = !known.covers(&store.grid, &bounds.swept(motion).grown(3.0 * TOUCH));
    let mut haunt = if is_stale {
        Haunt::search(&store.grid, body.settings.layers.mask, &bounds, motion)
    } else {
        *known
    };
    let is_in_the_open = find_clearing(store, body, &mut haunt);
    if is_stale || is_in_the_open {
        *renewed = Some(haunt);
    }
    if is_in_the_open && let Some(planned) = stride(store, body, &haunt, trail) {
        return planned;
    }
    let manner = if body.buried { Manner::Stand } else { Manner::AmongSolids };
    let way = plan(store, slot, &haunt, Start::of(body), manner, pieces, trail);
    let bounds = bounds_of(body, trail.knots_of(&way));
    (way, bounds)
}

fn plan(
    store: &Store,
    slot: u32,
    haunt: &Haunt,
    start: Start,
    manner: Manner,
    pieces: &mut Vec<Piece>,
    trail: &mut Trail,
) -> Way {
    let settings = &store[slot].settings;
    let (first_knot, first_touch) = (trail.knots.len(), trail.touches.len());
    let obstacles = if manner == Manner::AmongAll { Obstacles::All } else { Obstacles::Solids };
    let mut probe = Probe::new(store, slot, obstacles, pieces);
    (probe.hull.center, probe.haunt) = (start.position, haunt);
    let mut traveller = Traveller { probe, trail, time: start.time, first_knot, held_up: None };
    let velocity = if settings.level { start.velocity.with_y(0.0) } else { start.velocity };
    let mut ground = None;
    if matches!(manner, Manner::Wait | Manner::Stand) {
        traveller.mark(velocity);
        traveller.stop(velocity);
    }
    match (manner, settings.character) {
        (Manner::Wait, _) => {}
        (Manner::Stand, Some(character)) => ground = stand(&mut traveller, character, velocity),
        (Manner::Stand, None) => traveller.note_touches(velocity, |_, _| {}),
        (_, Some(character)) => ground = walk(&mut traveller, character, velocity),
        (_, None) => slide(&mut traveller, velocity),
    }
    let (knots, touches) = (trail.knots.len() as u32, trail.touches.len() as u32);
    Way { knots: first_knot as u32..knots, touches: first_touch as u32..touches, ground }
}
