//! Plans each moving body's way through the tick, as if the solids were all there is.

use glam::Vec3A;
use rayon::prelude::*;

use super::body::Body;
use super::probe::{Obstacles, Piece, Probe};
use super::scratch::Scratch;
use super::slide::slide;
use super::store::Store;
use super::threads::Threads;
use super::trail::{Knot, Touch, Trail, Traveller, Way, leg_at, position_at};
use super::walk::{stand, walk};
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{BATCH, PARALLEL_BODIES};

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
    ways: Vec<(u32, Way)>,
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
        self.planned.drain(..).for_each(|slot| self.ways[slot as usize].knots = 0..0);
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
            if store[slot].is_mover() {
                self.plan_first(store, slot);
            }
        }
    }

    /// Plans a body's whole tick.
    #[inline]
    pub fn plan_first(&mut self, store: &mut Store, slot: u32) {
        let way = plan_whole(store, slot, &mut self.pieces, &mut self.trail);
        self.planned.push(slot);
        self.adopt(store, slot, way);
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
            for &slot in slots.iter().filter(|&&slot| shared[slot].is_mover()) {
                batch.ways.push((slot, plan_whole(shared, slot, &mut batch.pieces, &mut batch.trail)));
            }
        });
        for batch in &mut batches[..count] {
            let (knots, touches) = (self.trail.knots.len() as u32, self.trail.touches.len() as u32);
            self.trail.knots.extend_from_slice(&batch.trail.knots);
            self.trail.touches.extend_from_slice(&batch.trail.touches);
            for (slot, mut way) in batch.ways.drain(..) {
                way.knots = way.knots.start + knots..way.knots.end + knots;
                way.touches = way.touches.start + touches..way.touches.end + touches;
                self.planned.push(slot);
                self.adopt(store, slot, way);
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
        let mut way = plan(store, slot, start, manner, &mut self.pieces, trail);
        (way.knots.start, way.touches.start) = (knots, touches);
        self.adopt(store, slot, way);
    }

    #[inline(always)]
    fn adopt(&mut self, store: &mut Store, slot: u32, way: Way) {
        let knots = self.trail.knots_of(&way).iter();
        let centers = knots.fold(Aabb::EMPTY, |bounds, knot| bounds.union(&Aabb::point(knot.position)));
        let own = store[slot].hull.at(Vec3A::ZERO).bounds();
        store.file(slot, Aabb { min: centers.min + own.min, max: centers.max + own.max });
        self.masks |= store[slot].settings.layers.mask;
        self.ways[slot as usize] = way;
    }

    /// Calls `visit` with the way of a body that stays where it is.
    pub fn look_around(&mut self, store: &Store, slot: u32, visit: impl FnOnce(&Trail, &Way)) {
        let way =
            plan(store, slot, Start::of(&store[slot]), Manner::Stand, &mut self.pieces, &mut self.trail);
        visit(&self.trail, &way);
        self.trail.knots.truncate(way.knots.start as usize);
        self.trail.touches.truncate(way.touches.start as usize);
    }
}

#[inline]
fn plan_whole(store: &Store, slot: u32, pieces: &mut Vec<Piece>, trail: &mut Trail) -> Way {
    let manner = if store[slot].buried { Manner::Stand } else { Manner::AmongSolids };
    plan(store, slot, Start::of(&store[slot]), manner, pieces, trail)
}

fn plan(
    store: &Store,
    slot: u32,
    start: Start,
    manner: Manner,
    pieces: &mut Vec<Piece>,
    trail: &mut Trail,
) -> Way {
    let settings = &store[slot].settings;
    let (first_knot, first_touch) = (trail.knots.len(), trail.touches.len());
    let obstacles = if manner == Manner::AmongAll { Obstacles::All } else { Obstacles::Solids };
    let mut probe = Probe::new(store, slot, obstacles, pieces);
    probe.hull.center = start.position;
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
