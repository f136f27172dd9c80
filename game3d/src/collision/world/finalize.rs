//! The end of the sweeps: bodies take their places, and contacts are listed.

use glam::Vec3;

use super::body::{Body, Ground};
use super::broad_phase::grid::Group;
use super::contacts::{ContactEvent, Contacts};
use super::mover::path::{Path, Touch, Waypoint};
use super::mover::planner::Planner;
use super::prefetch::{LOOK_AHEAD, prefetch, prefetch_beyond};
use super::settings::BodyKind;
use super::solver::time_of_impact::ToiSolver;
use super::store::Store;
use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{contact_point, separation};
use crate::collision::query::{Sweep, penetration, sweep_parts};
use crate::collision::tolerance::{CEILING, MOVER_SLACK, REST_SPEED, SOLID_SLACK, TOUCH};
use crate::simd::Vec3A;

/// The bodies that may have riders are added to `carriers`, each with the height of its top.
pub fn finish_paths(
    store: &mut Store,
    planner: &Planner,
    contacts: &mut Contacts,
    carriers: &mut Vec<(f32, u32)>,
) {
    let least = Vec3A::splat(REST_SPEED * store.dt);
    for (at, &slot) in planner.planned.iter().enumerate() {
        prefetch_ahead(store, planner, contacts, at);
        let path = planner.path(slot);
        let (waypoints, touches) = (planner.buffer.waypoints_of(path), planner.buffer.touches_of(path));
        let end = &waypoints[waypoints.len() - 1];
        prefetch_beyond(path);
        prefetch_beyond(end);
        touches.first().inspect(|&touch| prefetch_beyond(touch));
        store.set_center(slot, end.position);
        let (ground, wall) = ground_and_wall(store, &store[slot], path, touches);
        let body = &mut store[slot];
        (body.velocity, body.ground, body.wall) = (end.velocity.into(), ground, wall);
        body.may_overlap =
            (body.overcrowded | body.is_growing) || touches.iter().any(|touch| touch.gap < -SOLID_SLACK);
        if body.has_riders {
            carriers.push((body.hull.bounds().max.y, slot));
        }
        if !body.may_turn && (body.hull.center - waypoints[0].position).abs().cmpgt(least).any() {
            body.rest_ticks = 0;
            store.skips_rest_check[slot as usize] = true;
        }
        for touch in touches {
            let other = &store[touch.other];
            let mut event = ContactEvent::new(&store[slot], other, touch.point, touch.normal, touch.gap);
            event.time = touch.time;
            event.relative_velocity = touch.velocity - Vec3::from(other.platform_velocity(store.dt));
            contacts.add(event);
        }
    }
}

/// Starts fetching what the loop over the planned bodies, now `at` one, will need.
#[inline(always)]
fn prefetch_ahead(store: &Store, planner: &Planner, contacts: &Contacts, at: usize) {
    if let Some(&next) = planner.planned.get(at + LOOK_AHEAD) {
        store[next].prefetch();
        contacts.prefetch(next);
    }
    if let Some(&next) =
        planner.planned.get(at + LOOK_AHEAD / 2).filter(|&&next| planner.path(next).touches.len() > 1)
    {
        for touch in planner.touches(next) {
            prefetch(&store[touch.other].velocity);
            prefetch(&store[touch.other].settings);
            contacts.prefetch(touch.other);
        }
    }
}

/// The ground and the wall among a body's touches.
#[inline(always)]
pub fn ground_and_wall(
    store: &Store,
    body: &Body,
    path: &Path,
    touches: &[Touch],
) -> (Option<Ground>, Option<Vec3>) {
    let mut steep = touches.iter().filter(|touch| (CEILING..body.floor_cosine).contains(&touch.normal.y));
    let wall = steep.rfind(|touch| !store[touch.other].is_mover());
    let ground = if body.settings.character.is_some() {
        path.ground
    } else {
        let floors = touches.iter().filter(|touch| touch.time == 1.0 && touch.normal.y >= body.floor_cosine);
        let nearest = floors.min_by(|a, b| a.gap.total_cmp(&b.gap));
        nearest.map(|touch| Ground { body: store[touch.other].id, point: touch.point, normal: touch.normal })
    };
    (ground, wall.map(|touch| touch.normal))
}

/// Lists the moving bodies that touch each other. One may be the other's ground.
pub fn touch_movers(
    store: &mut Store,
    toi: &ToiSolver,
    contacts: &mut Contacts,
    notable: &mut Vec<ContactEvent>,
) {
    toi.each_near_pair(store, |slots| {
        let [a, b] = slots.map(|slot| &store[slot]);
        let plane = separation(&a.hull, &b.hull);
        if plane.gap < TOUCH {
            let point = contact_point(&a.hull, &b.hull, plane);
            let event = ContactEvent::new(a, b, point.into(), plane.normal.into(), plane.gap);
            contacts.add_movers(event);
            if event.depth > MOVER_SLACK || plane.normal.y.abs() >= a.floor_cosine.min(b.floor_cosine) {
                notable.push(event);
            }
        }
    });

    for event in notable.drain(..).flat_map(|event| [event, event.flipped()]) {
        let [own, other] = event.bodies;
        if event.depth > MOVER_SLACK {
            store[own.slot].may_overlap = true;
        }
        let body = &mut store[own.slot];
        if body.ground.is_none() && event.normal.y >= body.floor_cosine && body.velocity.y <= REST_SPEED {
            body.ground = Some(Ground { body: other, point: event.point, normal: event.normal });
            if body.settings.character.is_some() {
                body.velocity.y = 0.0;
            }
            store[other.slot].has_riders = true;
        }
    }
}

/// Lists what is in a trigger, or passed through one in this tick.
pub fn touch_triggers(store: &Store, planner: &Planner, contacts: &mut Contacts) {
    if !store.grid.has(Group::Triggers) {
        return;
    }
    for body in store.awake.iter().map(|&slot| &store[slot]).filter(|body| body.alive) {
        let slot = body.id.slot;
        let groups: &[Group] = if body.settings.trigger {
            &[Group::Movers, Group::Statics, Group::Platforms]
        } else {
            &[Group::Triggers]
        };
        let bounds: &Aabb = store.grid.bounds(slot);
        for &group in groups {
            store.neighbours(slot, group, bounds, |_, other| {
                let (visitor, trigger) = if body.settings.trigger { (other, body) } else { (body, other) };
                let is_found_twice = body.settings.trigger && other.awake;
                let both_static = [body, other].iter().all(|body| body.settings.kind == BodyKind::Static);
                if !is_found_twice && !both_static {
                    touch_trigger(visitor, trigger, planner.waypoints(visitor.id.slot), contacts);
                }
            });
        }
    }
}

fn touch_trigger(visitor: &Body, trigger: &Body, waypoints: &[Waypoint], contacts: &mut Contacts) {
    let (own, zone) = (visitor.placed(), trigger.placed());
    if let Some(contact) = penetration(&own, &zone) {
        contacts.add(ContactEvent::new(
            visitor,
            trigger,
            contact.on_second,
            contact.normal,
            contact.distance,
        ));
        return;
    }
    if contacts.existed([visitor.id, trigger.id]) {
        return;
    }
    let straight = [(visitor.previous_position.into(), 0.0), (own.hull.center, 1.0)];
    let straight = straight.map(|(position, time)| Waypoint { position, velocity: Vec3::ZERO, time });
    let zone_at = |time: f32| Vec3A::from(trigger.previous_position).lerp(zone.hull.center, time);
    for segment in if waypoints.is_empty() { &straight } else { waypoints }.windows(2) {
        let (start, carried) =
            (zone_at(segment[0].time), zone_at(segment[1].time) - zone_at(segment[0].time));
        let motion = segment[1].position - segment[0].position - carried;
        let (own, zone) = (own.at(segment[0].position), zone.at(start));
        if let (Sweep::Hit(hit), _) = sweep_parts(&own, &zone, motion, carried) {
            let time = segment[0].time + (segment[1].time - segment[0].time) * hit.time;
            contacts.add(ContactEvent {
                time,
                ..ContactEvent::new(visitor, trigger, hit.point, hit.normal, 0.0)
            });
            return;
        }
    }
}
