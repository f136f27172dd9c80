//! One hit between two moving bodies, and how they leave it.

use glam::Vec3;

use crate::collision::error::{Result, within};
use crate::collision::narrow_phase::{Convex, Separation, contact_point};
use crate::collision::tolerance::{BOUNCE_TICKS, FLAT, LEAN, MAX_SPEED, SIDESTEP};
use crate::collision::world::body::{Body, BodyId};
use crate::collision::world::contacts::ContactEvent;
use crate::collision::world::mover::planes::levelled;
use crate::collision::world::store::{Store, saturated};
use crate::simd::Vec3A;

/// Two moving bodies at the moment they first hit in a tick, handed to the hook of
/// [`collide_with`](crate::collision::CollisionWorld::collide_with), which may decide how they leave.
#[derive(Debug)]
pub struct Meeting {
    bodies: [BodyId; 2],
    user_data: [u64; 2],
    time: f32,
    hulls: [Convex; 2],
    plane: Separation,
    before: [Vec3A; 2],
    after: Option<[Vec3A; 2]>,
}

impl Meeting {
    /// The two bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.bodies
    }

    /// Their user data.
    pub fn user_data(&self) -> [u64; 2] {
        self.user_data
    }

    /// When they hit, as a share of the tick.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Where they touch.
    pub fn point(&self) -> Vec3 {
        contact_point(&self.hulls[0], &self.hulls[1], self.plane).into()
    }

    /// The unit normal, from the second body to the first.
    pub fn normal(&self) -> Vec3 {
        self.plane.normal.into()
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

    /// Two bodies at `time`, where they have these positions and velocities.
    #[inline]
    pub(super) fn new(bodies: [&Body; 2], states: [(Vec3A, Vec3A); 2], time: f32, plane: Separation) -> Self {
        Self {
            bodies: bodies.map(Body::id),
            user_data: bodies.map(Body::user_data),
            time,
            hulls: [bodies[0].hull.at(states[0].0), bodies[1].hull.at(states[1].0)],
            plane,
            before: [states[0].1, states[1].1],
            after: None,
        }
    }

    /// The velocities that the hook chose, if it did.
    pub(super) fn decision(&self) -> Option<[Vec3A; 2]> {
        self.after
    }

    pub(super) fn event(&self, [a, b]: [&Body; 2]) -> ContactEvent {
        let event = ContactEvent::new(a, b, self.point(), self.normal(), self.plane.gap);
        ContactEvent { time: self.time, relative_velocity: (self.before[0] - self.before[1]).into(), ..event }
    }
}

/// The velocities after a hit, by mass and bounce.
pub fn exchange(store: &Store, bodies: [&Body; 2], velocities: [Vec3A; 2], normal: Vec3A) -> [Vec3A; 2] {
    let [a, b] = bodies.map(|body| &body.settings);
    let closing = normal.dot(velocities[1] - velocities[0]).max(0.0);
    let bounces = closing > BOUNCE_TICKS * store.dt * store.gravity.dot(normal).abs();
    let change = closing * if bounces { 1.0 + a.bounce.max(b.bounce) } else { 1.0 };
    let [response_a, response_b] = responses(bodies, velocities, normal);
    // The floor keeps bodies that can hardly move along the normal from being shot out sideways.
    let inverse_mass = normal.dot(response_a + response_b).max(LEAN / a.mass.max(b.mass));
    [velocities[0] + response_a / inverse_mass * change, velocities[1] - response_b / inverse_mass * change]
        .map(saturated)
}

/// Round characters that meet head-on would stay stuck, so each that was heading for the other steps aside: the way
/// that it leans already, or else to its right. From there they slide round each other by themselves.
pub fn sidestep(bodies: [&Body; 2], before: [Vec3A; 2], after: [Vec3A; 2], normal: Vec3A) -> [Vec3A; 2] {
    let can_slide = (0..2).all(|side| bodies[side].walks(before[side]) && !bodies[side].hull.has_corners());
    let Some(normal) = levelled(normal).filter(|_| can_slide) else { return after };
    let (right, closing) = (Vec3A::Y.cross(normal), normal.dot(before[1] - before[0]));
    let lean = right.dot(after[0] - after[1]);
    let missing = SIDESTEP * closing - lean.abs();
    let [first, second] = [-normal.dot(before[0]), normal.dot(before[1])].map(|approach| approach.max(0.0));
    if missing <= 0.0 {
        return after;
    }
    let step = right * if lean < -FLAT * closing { -missing } else { missing };
    [after[0] + step * (first / (first + second)), after[1] - step * (second / (first + second))]
        .map(saturated)
}

/// How the velocities of two bodies answer a unit impulse between them. A character that stands still does not give
/// way to another character.
#[inline]
pub fn responses(bodies: [&Body; 2], velocities: [Vec3A; 2], normal: Vec3A) -> [Vec3A; 2] {
    let of = |side: usize| {
        let (own, velocity) = (bodies[side], velocities[side]);
        let is_still = velocity.x == 0.0 && velocity.z == 0.0;
        if is_still && own.walks(velocity) && bodies[1 - side].settings.character.is_some() {
            Vec3A::ZERO
        } else {
            response(own, velocity, normal)
        }
    };
    [of(0), of(1)]
}

/// How a body's velocity answers a unit impulse. One that keeps to a level or to the ground answers only sideways.
#[inline]
pub fn response(body: &Body, velocity: Vec3A, normal: Vec3A) -> Vec3A {
    (if body.is_held(velocity) { normal.with_y(0.0) } else { normal }) / body.settings.mass
}
