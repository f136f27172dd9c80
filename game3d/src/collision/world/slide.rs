//! The way of a body that slides or bounces.

use glam::Vec3A;

use super::planes::{Planes, felt};
use super::store::saturated;
use super::trail::Traveller;
use crate::collision::tolerance::{BOUNCE_TICKS, MAX_SLIDES, REST_SPEED, TOUCH};

/// Takes the body to the end of the tick.
pub fn slide(traveller: &mut Traveller, mut wanted: Vec3A) {
    let store = traveller.probe.store;
    let settings = &store[traveller.probe.slot].settings;
    let fall = if settings.level { Vec3A::ZERO } else { store.gravity * (settings.gravity_scale * store.dt) };
    let (mut planes, mut velocity) = (Planes::default(), wanted);
    for _ in 0..MAX_SLIDES {
        traveller.mark(velocity);
        let from = traveller.probe.hull.center;
        let Some((piece, normal)) = traveller.go(velocity, &planes) else { break };
        traveller.note_hit(&piece, normal, velocity);
        // What a surface has taken stays taken, also once the body has slid off it.
        if from.distance_squared(traveller.probe.hull.center) > TOUCH * TOUCH
            && planes.retain(|part| traveller.probe.touches(part))
        {
            wanted = velocity;
        }
        let (other, normal) = (&store[piece.id.0], felt(normal, settings.level));
        let (approach, pull) = (-normal.dot(velocity), -normal.dot(fall));
        let bounce = settings.bounce.max(other.settings.bounce);
        if bounce > 0.0 && !piece.is_mover && approach > BOUNCE_TICKS * pull.abs() + REST_SPEED {
            // A tick's velocity is that of its middle. Bouncing the velocity of the hit's own moment keeps
            // gravity from feeding the bounces.
            let drift = pull * (traveller.time - 0.5);
            let retreat = normal.dot(other.platform_velocity(store.dt)).min(0.0);
            let leave = bounce * (approach + drift + retreat) + drift + retreat;
            wanted = velocity + normal * (approach + leave.max(0.0));
            planes = Planes::default();
        }
        if settings.friction > 0.0 && !piece.is_mover {
            let along = wanted.reject_from_normalized(normal);
            wanted -= along.clamp_length_max(settings.friction * approach.max(0.0));
        }
        planes.add(piece.id, normal);
        velocity = saturated(planes.clip(wanted));
        if settings.level {
            velocity.y = 0.0;
        }
        // If the hits run out, it waits here.
        traveller.mark(velocity);
    }
    traveller.stop(velocity);
    traveller.note_touches(velocity, |_, _| {});
}
