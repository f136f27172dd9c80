//! Growing a moving body into a larger shape. It goes in steps too small to pass anything, so it stays on its own
//! side of every solid.

use crate::collision::narrow_phase::{Convex, Core, Size};
use crate::collision::tolerance::{MAX_GROWTH_STEPS, MIN_HALF_THICKNESS, SLOP};
use crate::collision::world::body::Body;
use crate::collision::world::broad_phase::static_cache::StaticCache;
use crate::collision::world::mover::probe::{Obstacle, ObstacleFilter, Probe};
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// The size at which `new` lies within the room that the body takes up; `None` if it does at its full size.
pub fn starting_size(body: &Body, new: &Convex) -> Option<Size> {
    let old = body.grown_hull();
    let size = if let Some((polytope, scale)) = old.polytope() {
        let room = polytope.faces.iter().map(|face| face.span.1 * scale).fold(f32::INFINITY, f32::min);
        within_ball(new, room.max(MIN_HALF_THICKNESS))
    } else if old.has_corners() == new.has_corners() && new.core != Core::Hull {
        let least = least_size(new);
        Size {
            half: new.half.min(old.half.max(least.half)),
            radius: new.radius.min(old.radius.max(least.radius)),
        }
    } else {
        within_ball(new, old.half_thickness().max(MIN_HALF_THICKNESS))
    };
    (size != new.size()).then_some(size)
}

/// The size at which a shape is hardly more than its centre.
pub fn least_size(hull: &Convex) -> Size {
    within_ball(hull, MIN_HALF_THICKNESS)
}

fn within_ball(hull: &Convex, radius: f32) -> Size {
    if hull.core == Core::Hull {
        return Size { half: hull.half.clamp_length_max(radius), radius: 0.0 };
    }
    let half = if hull.core == Core::Box { radius / 3.0_f32.sqrt() } else { 0.0 };
    Size { half: hull.half.min(Vec3A::splat(half)), radius: hull.radius.min(radius) }
}

/// Takes the probe from `start` to the size that it has now, or as near to that as there is room for. Returns whether
/// it got all the way.
pub fn grow(probe: &mut Probe, start: Size) -> bool {
    if probe.deepest(|_| true).is_none() {
        return true;
    }
    let full = probe.hull.size();
    let total = (full.half - start.half).max_element() + (full.radius - start.radius);
    let (mut left, mut longest) = (total, total);
    probe.hull = probe.hull.sized(start);
    for _ in 0..MAX_GROWTH_STEPS {
        let (before, step) = (probe.hull, longest.min(left).min(0.5 * probe.hull.half_thickness()));
        let missing = (left - step) / total;
        probe.hull = before.sized(Size {
            half: full.half - (full.half - start.half) * missing,
            radius: full.radius - (full.radius - start.radius) * missing,
        });
        if !probe.depenetrate(false) {
            (probe.hull, longest) = (before, 0.5 * step);
            // It ends in contact with what stops it, and so is woken when that goes.
            if longest < 0.5 * SLOP {
                break;
            }
        } else if step == left {
            return true;
        } else {
            left -= step;
        }
    }
    false
}

/// Lets a body grow as far as it has room to.
pub fn grow_body(store: &mut Store, obstacles: &mut Vec<Obstacle>, slot: u32) {
    let body = &store[slot];
    let Some(start) = body.cold.grown else { return };
    let mut probe = Probe::new(store, slot, ObstacleFilter::Solids, obstacles);
    // What was put down on it is seen to first.
    if !body.was_edited && probe.deepest(|_| true).is_some() {
        return;
    }
    probe.hull = body.shape().hull(body.pose());
    let is_full = grow(&mut probe, start);
    let hull = probe.hull;
    if is_full || hull.size() != start {
        store.set_center(slot, hull.center);
        let body = &mut store[slot];
        (body.hull, body.rest_ticks) = (body.hull.sized(hull.size()), 0);
        body.set_grown((!is_full).then_some(hull.size()));
        store.static_caches[slot as usize] = StaticCache::NONE;
        store.update_bounds(slot);
    }
}
