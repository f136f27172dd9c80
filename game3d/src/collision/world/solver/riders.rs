//! Takes along the bodies that stand on moving ones, once all have been swept.

use smallvec::SmallVec;

use crate::collision::tolerance::{MAX_SLIDES, REST_SPEED, UPRIGHT};
use crate::collision::world::body::Body;
use crate::collision::world::contacts::{ContactEvent, Contacts};
use crate::collision::world::mover::planes::{Planes, effective_normal};
use crate::collision::world::mover::planner::Planner;
use crate::collision::world::mover::probe::{Obstacle, ObstacleFilter, Probe};
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// How far a body has gone sideways since the sweeps began.
fn way_gone(body: &Body, planner: &Planner) -> Vec3A {
    let start =
        planner.waypoints(body.id.slot).first().map_or(body.previous_position.into(), |it| it.position);
    (body.hull.center - start).with_y(0.0)
}

/// Whether a body stands on the first of a contact, and on nothing firmer. The side of a round thing carries nothing,
/// or a heap of balls would stir itself.
fn rides(rider: &Body, carrier: &Body, contact: &ContactEvent) -> bool {
    let has_foothold = rider.settings.character.is_some() && carrier.hull.has_corners();
    rider.is_mover()
        && -contact.normal.y >= if has_foothold { rider.floor_cosine } else { UPRIGHT }
        && rider.ground.is_none_or(|ground| ground.body == carrier.id)
        && rider.velocity.y <= carrier.velocity.y.max(0.0) + REST_SPEED
}

/// Moves the riders of `carriers`, and theirs in turn, from the lowest up. Each carrier comes with the height of its
/// top. The riders that were asleep are listed in `sleepers`, to be woken once the contacts are known.
pub fn carry_riders(
    store: &mut Store,
    planner: &Planner,
    contacts: &Contacts,
    obstacles: &mut Vec<Obstacle>,
    carriers: &mut Vec<(f32, u32)>,
    sleepers: &mut Vec<u32>,
) {
    carriers.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    while let Some((_, slot)) = carriers.pop() {
        let (carrier, way) = (&store[slot], way_gone(&store[slot], planner));
        if way.length() <= REST_SPEED * store.dt {
            continue;
        }
        let all = contacts.of(carrier.id).filter_map(|contact| {
            store.find(contact.bodies[1]).filter(|rider| rides(rider, carrier, &contact))
        });
        // The foremost goes first, so that it does not block the next.
        let mut riders: SmallVec<[(f32, u32); 16]> =
            all.map(|it| (-way.dot(it.hull.center), it.id.slot)).collect();
        riders.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        store[slot].has_riders = !riders.is_empty();
        for (_, rider) in riders {
            if carry(store, planner, obstacles, rider, way) {
                sleepers.extend((!store[rider].awake).then_some(rider));
                let next = (store[rider].hull.bounds().max.y, rider);
                if store[rider].has_riders {
                    carriers.insert(carriers.partition_point(|known| known.0 > next.0), next);
                }
            }
        }
    }
}

/// Moves a rider as far as other things let it, unless another carrier has. Returns whether it did.
fn carry(store: &mut Store, planner: &Planner, obstacles: &mut Vec<Obstacle>, slot: u32, way: Vec3A) -> bool {
    let body = &store[slot];
    let swept_to = planner.waypoints(slot).last().map_or(body.previous_position.into(), |it| it.position);
    // A load that was pushed together with its carrier has come along by itself. A character walks on top of that.
    let own = way_gone(body, planner).dot(way) / way.length_squared();
    let motion = if body.settings.character.is_some() { way } else { way * (1.0 - own.clamp(0.0, 1.0)) };
    if body.hull.center != swept_to || body.overcrowded || motion.length() <= REST_SPEED * store.dt {
        return false;
    }
    let mut probe = Probe::new(store, slot, ObstacleFilter::ClearMovers, obstacles);
    let (mut planes, mut left) = (Planes::default(), 1.0);
    for _ in 0..MAX_SLIDES {
        let Some((hit, obstacle)) = probe.advance(planes.clip(motion) * left, &planes) else { break };
        planes.add(obstacle.id, effective_normal(hit.normal, body.settings.level));
        left *= 1.0 - hit.time;
    }
    let (hull, has_moved) = (probe.hull, probe.hull.center != swept_to);
    store.set_center(slot, hull.center);
    store.set_bounds(slot, store.grid.bounds(slot).union(&hull.bounds()));
    has_moved
}
