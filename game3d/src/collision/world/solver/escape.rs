//! Ways out for a body that is deep inside solids, where the shortest push is blocked or is the wrong one. No way takes
//! the body's centre through a solid that the centre is outside of.

use crate::collision::narrow_phase::{Cast, Convex, cast, cast_ray, separation};
use crate::collision::tolerance::{LEAN, MAX_PUSHES, SOLID_SLACK, TOUCH};
use crate::collision::world::body::Body;
use crate::collision::world::mover::planes::{Planes, levelled};
use crate::collision::world::mover::probe::{ObstacleFilter, Probe};
use crate::simd::Vec3A;

/// How far a solid may lift a body before it had better leave sideways.
pub fn highest_lift(body: &Body, solid: &Body) -> f32 {
    match (body.ground, body.settings.character) {
        (Some(ground), _) if ground.body == solid.id => f32::INFINITY,
        (Some(_), Some(character)) => character.step_height + TOUCH,
        _ => body.hull.bounds().half().y + TOUCH,
    }
}

pub fn holds_center(solid: &Convex, hull: &Convex) -> bool {
    separation(&Convex::point(hull.center), solid).gap <= 0.0
}

/// The nearest place beside `solid` that a body which keeps to the ground can get to along it, and stand on.
pub fn way_along_ground(probe: &mut Probe, solid: &Convex) -> Option<Vec3A> {
    let (body, hull) = (&probe.store[probe.slot], probe.hull);
    let (level, height) = (body.settings.level, 2.0 * hull.bounds().half().y);
    let keeps_to_ground = level || body.settings.character.is_some() || body.ground.is_some();
    if !keeps_to_ground || !has_ground(probe, hull.center, height) {
        return None;
    }
    let Convex { axes, center, .. } = *solid;
    let directions = [axes.x_axis, axes.y_axis, axes.z_axis, hull.center - center, Vec3A::X, Vec3A::Z];
    let ends = directions.into_iter().filter_map(levelled).flat_map(|it| [it, -it]).filter_map(|direction| {
        let mut end = hull.center;
        // A rise in the ground, or a solid behind the first, makes it take another turn.
        for _ in 0..MAX_PUSHES {
            let distance = exit_from_all(probe, end, direction);
            if distance == 0.0 {
                break;
            }
            probe.restart(end, ObstacleFilter::Clear);
            probe.push_along(direction, distance, level, false);
            end = probe.hull.center;
        }
        probe.restart(end, ObstacleFilter::Solids);
        let is_good = probe.deepest(|_| true).is_none()
            && !crosses_overlapped(probe, hull.center, end - hull.center)
            && has_ground(probe, end, height + end.distance(hull.center));
        is_good.then_some(end)
    });
    let nearest = ends.min_by(|a, b| a.distance(hull.center).total_cmp(&b.distance(hull.center)));
    probe.restart(hull.center, ObstacleFilter::Solids);
    nearest
}

/// The shortest way along an axis out of solids that each push a body into the other, as in a wall of blocks.
pub fn way_out(probe: &mut Probe) -> Option<Vec3A> {
    let hull = probe.hull;
    // One that is only wedged is not sent far.
    let is_engulfed = probe.cover(&hull.bounds()).iter().any(|solid| holds_center(&solid.hull, &hull));
    let furthest = if is_engulfed { f32::INFINITY } else { 2.0 * hull.bounds().half().length() };
    let directions = [Vec3A::Y, Vec3A::X, Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Z, Vec3A::NEG_Y];
    let motions = directions.into_iter().filter_map(|direction| {
        let motion = direction * exit_from_all(probe, hull.center, direction);
        let is_allowed = motion.length() <= furthest && !crosses_overlapped(probe, hull.center, motion);
        probe.restart(hull.center, ObstacleFilter::Clear);
        (is_allowed && probe.advance(motion, &Planes::default()).is_none()).then_some(motion)
    });
    motions.min_by(|a, b| a.length().total_cmp(&b.length())).map(|motion| hull.center + motion)
}

/// How far `hull` must go along `direction` to leave `solid`, found by coming back at it from outside.
pub fn exit(hull: &Convex, solid: &Convex, direction: Vec3A) -> f32 {
    let far = 2.0 * (hull.bounds().half() + solid.bounds().half()).length() + TOUCH;
    match cast(&hull.at(hull.center + direction * far), solid, -direction * far) {
        Cast::Hit { time, .. } => far * (1.0 - time),
        Cast::Miss | Cast::Inside => 0.0,
    }
}

/// The solids that the body is inside when it is at `center`.
fn overlapped<'a>(probe: &'a mut Probe, center: Vec3A) -> impl Iterator<Item = &'a Convex> + use<'a> {
    probe.restart(center, ObstacleFilter::Solids);
    let hull = probe.hull;
    let solids = probe.cover(&hull.bounds()).iter().map(|solid| &solid.hull);
    solids.filter(move |solid| separation(&hull, solid).gap < -SOLID_SLACK)
}

fn exit_from_all(probe: &mut Probe, center: Vec3A, direction: Vec3A) -> f32 {
    let hull = probe.hull.at(center);
    overlapped(probe, center).map(|solid| exit(&hull, solid, direction)).fold(0.0, f32::max)
}

/// Whether the body's centre would enter one of the solids that only the rest of it is inside.
fn crosses_overlapped(probe: &mut Probe, center: Vec3A, motion: Vec3A) -> bool {
    overlapped(probe, center)
        .any(|solid| matches!(cast_ray(center, motion, solid), Cast::Hit { time, .. } if time > 0.0))
}

/// Whether a solid that the body is not inside lies at most `depth` beneath it.
fn has_ground(probe: &mut Probe, center: Vec3A, depth: f32) -> bool {
    probe.restart(center, ObstacleFilter::Clear);
    let hit = probe.advance(Vec3A::NEG_Y * depth, &Planes::default()).map(|(hit, _)| hit.normal);
    probe.restart(center, ObstacleFilter::Solids);
    hit.is_some_and(|normal| normal.y > LEAN)
}
