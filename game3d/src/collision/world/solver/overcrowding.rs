//! Spreads out bodies that were put on one spot. Parting them pair by pair would cost the square of their number, so
//! each is taken straight to a free place on a spiral, like the seeds of a sunflower.

use std::f32::consts::PI;
use std::ops::ControlFlow::{Break, Continue};

use serde::{Deserialize, Serialize};
use viewfinder_core::Portable;

use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{Convex, separation};
use crate::collision::tolerance::{MAX_OVERLAPS, PLACES_TRIED, TOUCH};
use crate::collision::world::body::Body;
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::mover::planes::spread_direction;
use crate::collision::world::mover::probe::{Obstacle, ObstacleFilter, Probe};
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// The ground that a body takes up in the spiral, over the square of its width. Less would make neighbours overlap.
const AREA: f32 = 1.3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Overcrowding {
    /// The bodies on one spot. They are out of the grid until they have a place.
    crowd: Vec<u32>,
    /// Those for which no place was free.
    unplaced: Vec<u32>,
}

impl Overcrowding {
    /// Spreads out those of `slots` that are inside many others. One that finds no place is left `overcrowded`.
    pub fn spread(&mut self, store: &mut Store, obstacles: &mut Vec<Obstacle>, slots: &[u32]) {
        for &slot in slots {
            store[slot].overcrowded = is_overcrowded(store, slot);
        }
        for &slot in slots {
            if store[slot].overcrowded {
                self.gather(store, slot);
                // One that lies across many which are apart is better parted from each.
                if self.crowd.len() > 1 {
                    self.place_all(store, obstacles)
                } else {
                    store.update_bounds(slot)
                }
            }
        }
        self.unplaced.drain(..).for_each(|slot| store[slot].overcrowded = true);
    }

    /// Lists the overcrowded bodies on the ground that they will cover, around the first.
    fn gather(&mut self, store: &mut Store, first: u32) {
        let (bounds, mut area, mut known) = (store[first].hull.bounds(), 0.0, 0);
        self.crowd.clear();
        self.crowd.push(first);
        while known < self.crowd.len() {
            for &slot in &self.crowd[known..] {
                store[slot].overcrowded = false;
                store.grid.remove(slot);
                area += footprint(&store[slot].hull);
            }
            known = self.crowd.len();
            let around = Aabb::around(Vec3A::ZERO, Vec3A::new(1.0, 0.0, 1.0) * (area / PI).sqrt());
            store.grid.near(Group::Movers, u32::MAX, &bounds.widened(&around), |slot| {
                self.crowd.extend(store[slot].overcrowded.then_some(slot));
            });
        }
        self.crowd.sort_unstable();
    }

    fn place_all(&mut self, store: &mut Store, obstacles: &mut Vec<Obstacle>) {
        let (middle, count) = (store[self.crowd[0]].hull.center, self.crowd.len());
        let (mut area, mut places) = (0.0, 0);
        for &slot in &self.crowd {
            let body = &store[slot];
            let center = loop {
                let radius = ((area + 0.5 * footprint(&body.hull)) / PI).sqrt();
                let offset = (middle + spread_direction(places) * radius - body.hull.center).with_y(0.0);
                (area, places) = (area + footprint(&body.hull), places + 1);
                let end = reach(store, obstacles, slot, offset);
                if count_overlaps(store, body, &body.hull.at(end), 0, |_| true) == 0 {
                    break end;
                }
                if places as usize >= PLACES_TRIED * count {
                    // Walls leave too little room, and the rest are strewn evenly over what there is.
                    self.unplaced.push(slot);
                    let share = ((self.unplaced.len() % 89) as f32 * 34.0 / 89.0).fract().sqrt();
                    break reach(store, obstacles, slot, (end - body.hull.center).with_y(0.0) * share);
                }
            };
            store.set_center(slot, center);
            store.update_bounds(slot);
        }
    }
}

fn footprint(hull: &Convex) -> f32 {
    let reach = if hull.has_corners() { hull.axes.abs() * hull.half } else { hull.axes * hull.half };
    AREA * (2.0 * (reach.with_y(0.0).length() + hull.radius + TOUCH)).portable_powi(2)
}

/// Where a body gets to when it goes by `offset`, minding only the solids.
fn reach(store: &Store, obstacles: &mut Vec<Obstacle>, slot: u32, offset: Vec3A) -> Vec3A {
    let mut probe = Probe::new(store, slot, ObstacleFilter::Solids, obstacles);
    let (direction, distance) = offset.normalize_and_length();
    probe.push_along(direction, distance, store[slot].settings.level, false);
    probe.hull.center
}

fn is_overcrowded(store: &Store, slot: u32) -> bool {
    let body = &store[slot];
    // A large body is not overcrowded by small ones; they are the ones to move.
    let counts = |other: &Convex| other.half_thickness() * 4.0 > body.hull.half_thickness();
    count_overlaps(store, body, &body.hull, MAX_OVERLAPS, counts) > MAX_OVERLAPS
}

/// How many moving bodies `hull` is inside. The count stops once it is over `most`.
fn count_overlaps(
    store: &Store,
    body: &Body,
    hull: &Convex,
    most: usize,
    counts: impl Fn(&Convex) -> bool,
) -> usize {
    let (layers, mut count) = (body.settings.layers, 0);
    let _ = store.grid.try_near(Group::Movers, layers.mask, &hull.bounds(), |other| {
        let other = &store[other];
        let is_met = other.settings.layers.meets(layers) && counts(&other.hull);
        count += usize::from(is_met && separation(hull, &other.hull).gap < -TOUCH);
        if count > most { Break(()) } else { Continue(()) }
    });
    count
}
