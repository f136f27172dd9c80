//! The path of a body that slides or bounces.

use super::path::Mover;
use super::planes::{Planes, effective_normal};
use crate::collision::tolerance::{BOUNCE_TICKS, MAX_SLIDES, REST_SPEED, TOUCH};
use crate::collision::world::store::saturated;
use crate::simd::Vec3A;

/// Takes the body to the end of the tick.
pub fn slide(mover: &mut Mover, mut wanted: Vec3A) {
    let store = mover.probe.store;
    let settings = &store[mover.probe.slot].settings;
    let fall = if settings.level { Vec3A::ZERO } else { store.gravity * (settings.gravity_scale * store.dt) };
    let (mut planes, mut velocity) = (Planes::default(), wanted);
    for _ in 0..MAX_SLIDES {
        mover.mark(velocity);
        let from = mover.probe.hull.center;
        let Some((obstacle, normal)) = mover.go(velocity, &planes) else { break };
        mover.note_hit(&obstacle, normal, velocity);
        // What a surface has taken stays taken, also once the body has slid off it.
        if from.distance_squared(mover.probe.hull.center) > TOUCH * TOUCH
            && planes.retain(|part| mover.probe.touches(part))
        {
            wanted = velocity;
        }
        let (other, normal) = (&store[obstacle.id.0], effective_normal(normal, settings.level));
        let (approach, pull) = (-normal.dot(velocity), -normal.dot(fall));
        let bounce = settings.bounce.max(other.settings.bounce);
        if bounce > 0.0 && !obstacle.is_mover && approach > BOUNCE_TICKS * pull.abs() + REST_SPEED {
            // A tick's velocity is that of its middle. Bouncing the velocity of the hit's own moment keeps
            // gravity from feeding the bounces.
            let drift = pull * (mover.time - 0.5);
            let retreat = normal.dot(other.platform_velocity(store.dt)).min(0.0);
            let leave = bounce * (approach + drift + retreat) + drift + retreat;
            wanted = velocity + normal * (approach + leave.max(0.0));
            planes = Planes::default();
        }
        if settings.friction > 0.0 && !obstacle.is_mover {
            let along = wanted.reject_from_normalized(normal);
            wanted -= along.clamp_length_max(settings.friction * approach.max(0.0));
        }
        planes.add(obstacle.id, normal);
        velocity = saturated(planes.clip(wanted));
        if settings.level {
            velocity.y = 0.0;
        }
        // If the hits run out, it waits here.
        mover.mark(velocity);
    }
    mover.stop(velocity);
    mover.note_touches(velocity, |_, _| {});
}
