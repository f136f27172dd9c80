//! The way of a character in the open: straight on over one flat solid, with nothing else near.
//!
//! Most ticks of most characters are such, and need one distance and no sweep. The outcome is that of `walk`.

use glam::Vec3A;

use super::body::{Body, Ground};
use super::grid::Group;
use super::haunt::Haunt;
use super::store::Store;
use super::trail::{Knot, Touch, Trail, Way};
use crate::collision::aabb::Aabb;
use crate::collision::narrow::{contact_point, separation};
use crate::collision::tolerance::{CREEP, MAX_LENGTH, SEATED, TOUCH};

/// The slot of the ground of a character that is on it and at no wall, and the motion that follows its slope.
#[inline(always)]
fn intent(body: &Body, dt: f32) -> Option<(u32, Vec3A)> {
    let ground =
        body.ground.as_ref().filter(|_| body.walks(body.velocity) & body.wall.is_none() & !body.buried)?;
    let (floor, pace) = (ground.normal, body.velocity.with_y(0.0));
    // Level ground is spared a division, for which all the rest would wait.
    let is_level = floor.x == 0.0 && floor.z == 0.0;
    let velocity = if is_level { pace } else { pace.with_y(-Vec3A::from(floor).dot(pace) / floor.y) };
    Some((ground.body.slot, velocity * dt))
}

/// Writes the body's way, if it is in the open, and returns it with its bounds.
#[inline(always)]
pub fn stride(store: &Store, body: &Body, haunt: &Haunt, trail: &mut Trail) -> Option<(Way, Aabb)> {
    let (floor, motion) = intent(body, store.dt)?;
    let (start, end) = (body.hull.center, body.hull.center + motion);
    let bounds = Aabb::between(start, end).widened(&body.hull.at(Vec3A::ZERO).bounds());
    let region = bounds.grown(2.0 * TOUCH);
    if !(haunt.is_clear(start, end, floor) & haunt.covers(&store.grid, &region))
        || (store.grid.has(Group::Platforms)
            && store.grid.has_any(Group::Platforms, body.settings.layers.mask, &region))
    {
        return None;
    }
    let (hull, solid) = (body.hull.at(end), &store[floor]);
    let plane = separation(&hull, &solid.hull);
    // Having run along the plane that parts it from its ground, it cannot have hit that.
    let ran_along = plane.normal.dot(motion).abs() <= CREEP + CREEP * motion.abs().element_sum();
    if !(ran_along && plane.gap <= SEATED && plane.normal.y >= body.floor_cosine) {
        return None;
    }
    let (point, normal) = (contact_point(&hull, &solid.hull, plane).into(), plane.normal.into());
    let (knots, touches) = (trail.knots.len() as u32, trail.touches.len() as u32);
    let velocity = body.velocity().with_y(0.0);
    trail.knots.push(Knot { position: start, velocity, time: 0.0 });
    trail.knots.push(Knot { position: end, velocity, time: 1.0 });
    trail.touches.push(Touch { other: floor, time: 1.0, gap: plane.gap, point, normal, velocity });
    let ground = Some(Ground { body: solid.id, point, normal });
    Some((Way { knots: knots..knots + 2, touches: touches..touches + 1, ground }, bounds))
}

/// Measures how far a character can go before it touches a static body other than its ground, if that is not known
/// and is further than this tick takes it. Returns whether it did.
pub fn find_clearing(store: &Store, body: &Body, haunt: &mut Haunt) -> bool {
    let Some((floor, motion)) = intent(body, store.dt) else { return false };
    let (center, bounds) = (body.hull.center, body.hull.bounds());
    let Some(near) = haunt.within(&store.grid, &bounds) else { return false };
    let is_met = |slot: u32| store[slot].settings.layers.meets(body.settings.layers);
    if haunt.is_clear(center, center + motion, floor)
        || !near.contains(&floor)
        || !is_met(floor)
        || store[floor].is_mesh
    {
        return false;
    }
    let (mut room, least) = (MAX_LENGTH, motion.length());
    for &slot in near.iter().filter(|&&slot| slot != floor && is_met(slot)) {
        let solid = &store[slot];
        let gap = if solid.is_mesh {
            store.grid.bounds(slot).distance(&bounds)
        } else {
            separation(&body.hull, &solid.hull).gap
        };
        room = room.min(gap - 2.0 * TOUCH);
        if room <= least {
            return false;
        }
    }
    haunt.set_clearing(center, room, floor);
    true
}
