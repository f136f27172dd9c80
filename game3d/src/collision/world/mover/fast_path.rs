//! The path of a character in the open: straight on over one flat solid, with nothing else near.
//!
//! Most ticks of most characters are such, and need one distance and no sweep. The outcome is that of `walk`.

use super::path::{Path, PathBuffer, Touch, Waypoint};
use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{contact_point, separation};
use crate::collision::tolerance::{CREEP, GROUNDED, MAX_LENGTH, TOUCH};
use crate::collision::world::body::{Body, Ground};
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::broad_phase::static_cache::StaticCache;
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// The slot of the ground of a character that is on it and at no wall, and the motion that follows its slope.
#[inline(always)]
fn intent(body: &Body, dt: f32) -> Option<(u32, Vec3A)> {
    let ground = body
        .ground
        .as_ref()
        .filter(|_| body.walks(body.velocity) & body.wall.is_none() & !body.overcrowded)?;
    let (floor, pace) = (ground.normal, body.velocity.with_y(0.0));
    // Level ground is spared a division, for which all the rest would wait.
    let is_level = floor.x == 0.0 && floor.z == 0.0;
    let velocity = if is_level { pace } else { pace.with_y(-Vec3A::from(floor).dot(pace) / floor.y) };
    Some((ground.body.slot, velocity * dt))
}

/// Writes the body's path, if it is in the open, and returns it with its bounds.
#[inline(always)]
pub fn plan_unobstructed(
    store: &Store,
    body: &Body,
    cache: &StaticCache,
    buffer: &mut PathBuffer,
) -> Option<(Path, Aabb)> {
    let (floor, motion) = intent(body, store.dt)?;
    let (start, end) = (body.hull.center, body.hull.center + motion);
    let bounds = Aabb::between(start, end).widened(&body.hull.at(Vec3A::ZERO).bounds());
    let region = bounds.grown(2.0 * TOUCH);
    if !(cache.is_clear(start, end, floor) & cache.covers(&store.grid, &region))
        || (store.grid.has(Group::Platforms)
            && store.grid.has_any(Group::Platforms, body.settings.layers.mask, &region))
    {
        return None;
    }
    let (hull, solid) = (body.hull.at(end), &store[floor]);
    let plane = separation(&hull, &solid.hull);
    // Having run along the plane that parts it from its ground, it cannot have hit that.
    let ran_along = plane.normal.dot(motion).abs() <= CREEP + CREEP * motion.abs().element_sum();
    if !(ran_along && plane.gap <= GROUNDED && plane.normal.y >= body.floor_cosine) {
        return None;
    }
    let (point, normal) = (contact_point(&hull, &solid.hull, plane).into(), plane.normal.into());
    let (waypoints, touches) = (buffer.waypoints.len() as u32, buffer.touches.len() as u32);
    let velocity = body.velocity().with_y(0.0);
    buffer.waypoints.push(Waypoint { position: start, velocity, time: 0.0 });
    buffer.waypoints.push(Waypoint { position: end, velocity, time: 1.0 });
    buffer.touches.push(Touch { other: floor, time: 1.0, gap: plane.gap, point, normal, velocity });
    let ground = Some(Ground { body: solid.id, point, normal });
    Some((Path { waypoints: waypoints..waypoints + 2, touches: touches..touches + 1, ground }, bounds))
}

/// Measures how far a character can go before it touches a static body other than its ground, if that is not known
/// and is further than this tick takes it. Returns whether it did.
pub fn measure_clearance(store: &Store, body: &Body, cache: &mut StaticCache) -> bool {
    let Some((floor, motion)) = intent(body, store.dt) else { return false };
    let (center, bounds) = (body.hull.center, body.hull.bounds());
    let Some(near) = cache.within(&store.grid, &bounds) else { return false };
    let is_met = |slot: u32| store[slot].settings.layers.meets(body.settings.layers);
    if cache.is_clear(center, center + motion, floor)
        || !near.contains(&floor)
        || !is_met(floor)
        || store[floor].is_surface
    {
        return false;
    }
    let (mut clearance, least) = (MAX_LENGTH, motion.length());
    for &slot in near.iter().filter(|&&slot| slot != floor && is_met(slot)) {
        let solid = &store[slot];
        let gap = if solid.is_surface {
            store.grid.bounds(slot).distance(&bounds)
        } else {
            separation(&body.hull, &solid.hull).gap
        };
        clearance = clearance.min(gap - 2.0 * TOUCH);
        if clearance <= least {
            return false;
        }
    }
    cache.set_clearance(center, clearance, floor);
    true
}
