//! The bodies, their index, and which of them are awake or have moved.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::{Index, IndexMut};

use glam::Quat;
use serde::{Deserialize, Serialize};

use super::body::{Body, BodyId};
use super::broad_phase::grid::{Grid, Group};
use super::broad_phase::static_cache::StaticCache;
use super::broad_phase::triangle_cache::TriangleCaches;
use super::prefetch::{LOOK_AHEAD, prefetch};
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{MAX_LENGTH, MAX_SPEED, MAX_STATIC_CHANGES};
use crate::simd::{Mat3A, Vec3A};

#[derive(Clone, Serialize, Deserialize)]
pub struct Store {
    pub bodies: Vec<Body>,
    /// By slot.
    pub static_caches: Vec<StaticCache>,
    #[serde(skip)]
    pub triangle_caches: TriangleCaches,
    /// By slot: it has gone too far in this tick to be at rest, is not to turn, and nothing has disturbed it since.
    pub skips_rest_check: Vec<bool>,
    /// By slot: it, or what it touches, was driven or edited since heaps were last looked for.
    pub was_nudged: Vec<bool>,
    /// The lowest is used first, so that new bodies lie in the order they were made, whichever went before them.
    pub free_slots: BinaryHeap<Reverse<u32>>,
    pub grid: Grid,
    pub awake: Vec<u32>,
    pub moved: Vec<u32>,
    /// The slots of the height fields, and perhaps of some that were.
    pub fields: Vec<u32>,
    /// Where the static solids last changed, the latest last, and how many changes there have been in all.
    pub static_changes: VecDeque<Aabb>,
    pub static_revision: u64,
    pub gravity: Vec3A,
    /// A body was woken or edited since the tick began.
    pub is_disturbed: bool,
    /// Counts the steps in which platforms have moved.
    pub platform_step: u64,
    /// The length of the tick in progress, or of the last one.
    pub dt: f32,
}

impl Store {
    pub fn new() -> Self {
        Self {
            bodies: Vec::new(),
            static_caches: Vec::new(),
            triangle_caches: TriangleCaches::default(),
            skips_rest_check: Vec::new(),
            was_nudged: Vec::new(),
            free_slots: BinaryHeap::new(),
            grid: Grid::new(),
            awake: Vec::new(),
            moved: Vec::new(),
            fields: Vec::new(),
            static_changes: VecDeque::new(),
            static_revision: 0,
            gravity: Vec3A::new(0.0, -9.8, 0.0),
            is_disturbed: false,
            platform_step: 0,
            dt: 1.0 / 60.0,
        }
    }

    pub fn push(&mut self, body: Body) {
        self.bodies.push(body);
        self.static_caches.push(StaticCache::NONE);
        self.skips_rest_check.push(false);
        self.was_nudged.push(false);
    }

    /// The body that a loop over `slots`, now `at` one, should fetch.
    #[inline(always)]
    pub fn ahead(&self, slots: &[u32], at: usize) -> Option<&Body> {
        self.bodies.get(*slots.get(at + LOOK_AHEAD)? as usize)
    }

    /// Starts fetching what a loop over `slots`, now `at` one, will read to search for their moving neighbours. Each
    /// step needs what the one before has fetched.
    #[inline]
    pub fn prefetch_neighbours(&self, slots: &[u32], at: usize) {
        if let Some(&slot) = slots.get(at + 6) {
            self[slot].prefetch();
            prefetch(self.grid.bounds(slot));
        }
        slots.get(at + 4).inspect(|&&slot| self.grid.prefetch_rows(slot));
        slots.get(at + 2).inspect(|&&slot| self.grid.prefetch_cells(slot));
    }

    /// Starts fetching the static bodies around a moving one.
    pub fn prefetch_statics(&self, slot: u32) {
        for &other in self.static_caches[slot as usize].members() {
            prefetch(self.grid.bounds(other));
            prefetch(&self[other].hull);
            prefetch(&self[other].settings);
        }
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(id.slot as usize).filter(|body| body.alive && body.id == id)
    }

    #[inline]
    pub fn wake(&mut self, slot: u32) {
        let body = &mut self.bodies[slot as usize];
        self.skips_rest_check[slot as usize] = false;
        if !body.awake {
            self.is_disturbed = true;
            (body.awake, body.rest_ticks) = (true, 0);
            self.awake.push(slot);
        }
    }

    /// Wakes a body for a cause from outside the tick.
    #[inline]
    pub fn nudge(&mut self, slot: u32) {
        self.wake(slot);
        self.was_nudged[slot as usize] = true;
    }

    /// Visits the other bodies of a group that are near `bounds` and whose layers meet this one's.
    #[inline]
    pub fn neighbours(&self, slot: u32, group: Group, bounds: &Aabb, mut visit: impl FnMut(u32, &Body)) {
        let layers = self[slot].settings.layers;
        self.grid.near(group, layers.mask, bounds, |other| {
            if other != slot && self[other].settings.layers.mask & layers.member != 0 {
                visit(other, &self[other]);
            }
        });
    }

    pub fn set_bounds(&mut self, slot: u32, bounds: Aabb) {
        let body = &self.bodies[slot as usize];
        self.grid.set(slot, body.group, body.settings.layers.member, bounds);
    }

    /// Gives the grid a body's bounds where it stands.
    pub fn update_bounds(&mut self, slot: u32) {
        self.set_bounds(slot, self[slot].placed().aabb());
    }

    /// Notes that a body is about to change, or has, if it is a static solid.
    pub fn note_if_static(&mut self, slot: u32) {
        if self[slot].is_fixed() {
            self.note_static_change(self[slot].placed().aabb());
        }
    }

    pub fn note_static_change(&mut self, bounds: Aabb) {
        if self.static_changes.len() == MAX_STATIC_CHANGES {
            self.static_changes.pop_front();
        }
        self.static_changes.push_back(bounds);
        self.static_revision += 1;
    }

    #[inline]
    pub fn note_moved(&mut self, slot: u32) {
        if !std::mem::replace(&mut self[slot].moved, true) {
            self.moved.push(slot);
        }
    }

    /// Moves a body in the course of a tick, without telling the grid.
    #[inline]
    pub fn set_center(&mut self, slot: u32, center: Vec3A) {
        let center = center.clamp(Vec3A::splat(-MAX_LENGTH), Vec3A::splat(MAX_LENGTH));
        if self[slot].hull.center != center {
            self[slot].hull.center = center;
            self.note_moved(slot);
        }
    }

    /// Where a body was when the platforms began their present step.
    pub fn start_of_step(&self, slot: u32) -> Vec3A {
        let (step, start) = self[slot].cold.pushed_from;
        if step == self.platform_step { start.into() } else { self[slot].hull.center }
    }

    pub fn set_rotation(&mut self, slot: u32, rotation: Quat) {
        let (body, axes) = (&mut self.bodies[slot as usize], Mat3A::from_quat(rotation));
        self.static_caches[slot as usize]
            .reduce_clearance(((axes - body.hull.axes).abs() * body.hull.half).element_sum());
        (body.rotation, body.hull.axes) = (rotation, axes);
    }

    /// Moves a body in the course of a tick.
    pub fn shift(&mut self, slot: u32, center: Vec3A) {
        if self[slot].hull.center != center {
            self[slot].cold.pushed_from = (self.platform_step, self.start_of_step(slot).into());
            self.set_center(slot, center);
            self.wake(slot);
            self.update_bounds(slot);
        }
    }
}

impl Index<u32> for Store {
    type Output = Body;

    #[inline]
    fn index(&self, slot: u32) -> &Body {
        &self.bodies[slot as usize]
    }
}

impl IndexMut<u32> for Store {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Body {
        &mut self.bodies[slot as usize]
    }
}

#[inline]
pub fn saturated(velocity: Vec3A) -> Vec3A {
    velocity.clamp(Vec3A::splat(-MAX_SPEED), Vec3A::splat(MAX_SPEED))
}
