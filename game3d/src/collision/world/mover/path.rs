//! What is written down about bodies' paths through a tick. Times are shares of the tick.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::planes::Planes;
use super::probe::{Obstacle, Probe};
use crate::collision::narrow_phase::{Convex, Separation, contact_point, impact, separation};
use crate::collision::tolerance::{BLOCKED_VELOCITY_KEPT, SLOP, TOUCH};
use crate::collision::world::body::Ground;
use crate::collision::world::scratch::Scratch;
use crate::simd::Vec3A;

/// A bend in a body's path. It goes straight from each to the next.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Waypoint {
    pub position: Vec3A,
    /// Its own velocity from here on, which for a character leaves out slopes and steps.
    pub velocity: Vec3,
    pub time: f32,
}

/// A hit or, at time 1, a solid within touch at the end.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Touch {
    pub other: u32,
    pub time: f32,
    pub gap: f32,
    pub point: Vec3,
    pub normal: Vec3,
    /// The body's velocity just before.
    pub velocity: Vec3,
}

/// The waypoints and touches of many bodies, each body's in one run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PathBuffer {
    pub waypoints: Scratch<Waypoint>,
    pub touches: Scratch<Touch>,
}

/// One body's path through the tick: from time 0 to 1, in at least two waypoints.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Path {
    pub waypoints: Range<u32>,
    pub touches: Range<u32>,
    /// What a character ends on.
    pub ground: Option<Ground>,
}

impl PathBuffer {
    #[inline]
    pub fn waypoints_of(&self, path: &Path) -> &[Waypoint] {
        &self.waypoints[path.waypoints.start as usize..path.waypoints.end as usize]
    }

    #[inline]
    pub fn touches_of(&self, path: &Path) -> &[Touch] {
        &self.touches[path.touches.start as usize..path.touches.end as usize]
    }

    pub fn clear(&mut self) {
        self.waypoints.clear();
        self.touches.clear();
    }
}

/// The two waypoints between which a body is at `time`.
#[inline]
pub fn segment_at(waypoints: &[Waypoint], time: f32) -> (&Waypoint, &Waypoint) {
    let at = waypoints[1..waypoints.len() - 1].iter().take_while(|waypoint| waypoint.time <= time).count();
    (&waypoints[at], &waypoints[at + 1])
}

#[inline]
pub fn position_at((from, to): (&Waypoint, &Waypoint), time: f32) -> Vec3A {
    if time >= to.time {
        return to.position;
    }
    from.position + (to.position - from.position) * ((time - from.time) / (to.time - from.time))
}

/// A body on its path, writing the trail as it goes.
pub struct Mover<'a> {
    pub probe: Probe<'a>,
    pub buffer: &'a mut PathBuffer,
    pub time: f32,
    /// The first waypoint of this plan; earlier ones are past.
    pub first_waypoint: usize,
    /// Its velocity when it first ran into a moving body in this plan.
    pub blocked_velocity: Option<Vec3A>,
}

impl Mover<'_> {
    /// What is left of the tick, in seconds.
    #[inline]
    pub fn time_left(&self) -> f32 {
        (1.0 - self.time) * self.probe.store.dt
    }

    /// Notes that it leaves here, now, at `velocity`.
    #[inline]
    pub fn mark(&mut self, velocity: Vec3A) {
        let waypoint =
            Waypoint { position: self.probe.hull.center, velocity: velocity.into(), time: self.time };
        match self.buffer.waypoints[self.first_waypoint..].last_mut() {
            Some(last) if last.time == waypoint.time => last.velocity = waypoint.velocity,
            _ => self.buffer.waypoints.push(waypoint),
        }
    }

    /// Ends its path here.
    #[inline]
    pub fn stop(&mut self, mut velocity: Vec3A) {
        if let Some(before) = self.blocked_velocity {
            velocity = velocity.lerp(before, BLOCKED_VELOCITY_KEPT);
        }
        self.buffer.waypoints.push(Waypoint {
            position: self.probe.hull.center,
            velocity: velocity.into(),
            time: 1.0,
        });
    }

    /// Goes at `velocity` until the tick ends or it hits something, which it returns with the normal.
    #[inline(always)]
    pub fn go(&mut self, velocity: Vec3A, planes: &Planes) -> Option<(Obstacle, Vec3A)> {
        let motion = velocity * self.time_left();
        let (hit, obstacle) = self.probe.advance(motion, planes)?;
        self.time += (1.0 - self.time) * hit.time;
        Some((*obstacle, hit.normal))
    }

    #[inline]
    pub fn note_hit(&mut self, obstacle: &Obstacle, normal: Vec3A, velocity: Vec3A) {
        if obstacle.is_mover {
            self.blocked_velocity.get_or_insert(velocity);
        }
        let plane = Separation { normal, gap: 0.0 };
        self.buffer.touches.push(touch(&self.probe.hull, obstacle, plane, self.time, velocity));
    }

    /// Notes the solids that it touches where it is.
    #[inline(always)]
    pub fn note_touches(&mut self, velocity: Vec3A, mut visit: impl FnMut(&Obstacle, &Touch)) {
        let hull = self.probe.hull;
        let obstacles = self.probe.cover(&hull.bounds());
        for obstacle in obstacles.iter().filter(|obstacle| !obstacle.is_mover) {
            let plane = separation(&hull, &obstacle.hull);
            // Just before a flush seam a box is near the next obstacle's side, which it can never hit.
            let is_real =
                || impact(&hull, &obstacle.hull, plane.normal * (-2.0 * TOUCH), SLOP, false).is_some();
            if plane.gap < TOUCH && (!hull.has_corners() || obstacles.len() == 1 || is_real()) {
                let touch = touch(&hull, obstacle, plane, 1.0, velocity);
                visit(obstacle, &touch);
                self.buffer.touches.push(touch);
            }
        }
    }
}

#[inline(always)]
fn touch(hull: &Convex, obstacle: &Obstacle, plane: Separation, time: f32, velocity: Vec3A) -> Touch {
    let point = contact_point(hull, &obstacle.hull, plane).into();
    Touch {
        other: obstacle.id.0,
        time,
        gap: plane.gap,
        point,
        normal: plane.normal.into(),
        velocity: velocity.into(),
    }
}
