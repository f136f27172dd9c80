//! One hit between two moving bodies, and how they leave it.

use glam::{Vec3, Vec3A};

use super::body::{Body, BodyId};
use super::contacts::ContactEvent;
use super::store::{Store, saturated};
use crate::collision::error::{Result, within};
use crate::collision::tolerance::{BOUNCE_TICKS, LEAN, MAX_SPEED};

/// Two moving bodies at the moment they first hit in a tick, handed to the hook of
/// [`collide_with`](super::CollisionWorld::collide_with), which may decide how they leave.
#[derive(Debug)]
pub struct Meeting {
    event: ContactEvent,
    before: [Vec3A; 2],
    after: Option<[Vec3A; 2]>,
}

impl Meeting {
    /// The two bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.event.bodies
    }

    /// Their user data.
    pub fn user_data(&self) -> [u64; 2] {
        self.event.user_data
    }

    /// When they hit, as a share of the tick.
    pub fn time(&self) -> f32 {
        self.event.time
    }

    /// Where they touch.
    pub fn point(&self) -> Vec3 {
        self.event.point
    }

    /// The unit normal, from the second body to the first.
    pub fn normal(&self) -> Vec3 {
        self.event.normal
    }

    /// Their velocities just before the hit.
    pub fn velocities(&self) -> [Vec3; 2] {
        self.before.map(Vec3::from)
    }

    /// Sets the velocities they go on with, in place of those that their masses and bounce would give.
    ///
    /// # Errors
    /// If one is not finite or is over 100 km/s.
    pub fn leave_with(&mut self, [first, second]: [Vec3; 2]) -> Result<()> {
        self.after =
            Some([within("a velocity", first, MAX_SPEED)?, within("a velocity", second, MAX_SPEED)?]);
        Ok(())
    }

    /// Calls the hook, and returns the velocities it chose, if any.
    pub(super) fn hold(
        event: ContactEvent,
        before: [Vec3A; 2],
        hook: &mut dyn FnMut(&mut Self),
    ) -> Option<[Vec3A; 2]> {
        let mut meeting = Self { event, before, after: None };
        hook(&mut meeting);
        meeting.after
    }
}

/// The velocities after a hit, by mass and bounce.
pub fn exchange(store: &Store, bodies: [&Body; 2], velocities: [Vec3A; 2], normal: Vec3A) -> [Vec3A; 2] {
    let [a, b] = bodies.map(|body| &body.settings);
    let closing = normal.dot(velocities[1] - velocities[0]).max(0.0);
    let bounces = closing > BOUNCE_TICKS * store.dt * store.gravity.dot(normal).abs();
    let change = closing * if bounces { 1.0 + a.bounce.max(b.bounce) } else { 1.0 };
    let [give_a, give_b] = [0, 1].map(|side| give(bodies[side], velocities[side], normal));
    // The floor keeps bodies that can hardly move along the normal from being shot out sideways.
    let ease = normal.dot(give_a + give_b).max(LEAN / a.mass.max(b.mass));
    [velocities[0] + give_a / ease * change, velocities[1] - give_b / ease * change].map(saturated)
}

/// How a body's velocity answers a unit impulse. One that keeps to a level or to the ground answers only sideways.
#[inline]
pub fn give(body: &Body, velocity: Vec3A, normal: Vec3A) -> Vec3A {
    (if body.is_held(velocity) { normal.with_y(0.0) } else { normal }) / body.settings.mass
}
