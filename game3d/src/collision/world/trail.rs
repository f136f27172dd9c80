//! What is written down about bodies' ways through a tick. Times are shares of the tick.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::body::Ground;
use super::planes::Planes;
use super::probe::{Piece, Probe};
use super::scratch::Scratch;
use crate::collision::narrow::{Convex, Core, Separation, contact_point, impact, separation};
use crate::collision::tolerance::{JAM_KEEPS, SLOP, TOUCH};

/// A bend in a body's way. It goes straight from each to the next.
#[derive(Clone, Copy)]
pub struct Knot {
    pub position: Vec3A,
    /// Its own velocity from here on, which for a character leaves out slopes and steps.
    pub velocity: Vec3,
    pub time: f32,
}

/// A hit or, at time 1, a solid within touch at the end.
#[derive(Clone, Copy)]
pub struct Touch {
    pub other: u32,
    pub time: f32,
    pub gap: f32,
    pub point: Vec3,
    pub normal: Vec3,
    /// The body's velocity just before.
    pub velocity: Vec3,
}

/// The knots and touches of many bodies, each body's in one run.
#[derive(Clone, Default)]
pub struct Trail {
    pub knots: Scratch<Knot>,
    pub touches: Scratch<Touch>,
}

/// One body's way through the tick: from time 0 to 1, in at least two knots.
#[derive(Clone, Default)]
pub struct Way {
    pub knots: Range<u32>,
    pub touches: Range<u32>,
    /// What a character ends on.
    pub ground: Option<Ground>,
}

impl Trail {
    #[inline]
    pub fn knots_of(&self, way: &Way) -> &[Knot] {
        &self.knots[way.knots.start as usize..way.knots.end as usize]
    }

    #[inline]
    pub fn touches_of(&self, way: &Way) -> &[Touch] {
        &self.touches[way.touches.start as usize..way.touches.end as usize]
    }

    pub fn clear(&mut self) {
        self.knots.clear();
        self.touches.clear();
    }
}

/// The two knots between which a body is at `time`.
#[inline]
pub fn leg_at(knots: &[Knot], time: f32) -> (&Knot, &Knot) {
    let at = knots[1..knots.len() - 1].iter().take_while(|knot| knot.time <= time).count();
    (&knots[at], &knots[at + 1])
}

#[inline]
pub fn position_at((from, to): (&Knot, &Knot), time: f32) -> Vec3A {
    if time >= to.time {
        return to.position;
    }
    from.position + (to.position - from.position) * ((time - from.time) / (to.time - from.time))
}

/// A body on its way, writing the trail as it goes.
pub struct Traveller<'a> {
    pub probe: Probe<'a>,
    pub trail: &'a mut Trail,
    pub time: f32,
    /// The first knot of this plan; earlier ones are past.
    pub first_knot: usize,
    /// Its velocity when it first ran into a moving body in this plan.
    pub held_up: Option<Vec3A>,
}

impl Traveller<'_> {
    /// What is left of the tick, in seconds.
    #[inline]
    pub fn time_left(&self) -> f32 {
        (1.0 - self.time) * self.probe.store.dt
    }

    /// Notes that it leaves here, now, at `velocity`.
    #[inline]
    pub fn mark(&mut self, velocity: Vec3A) {
        let knot = Knot { position: self.probe.hull.center, velocity: velocity.into(), time: self.time };
        match self.trail.knots[self.first_knot..].last_mut() {
            Some(last) if last.time == knot.time => last.velocity = knot.velocity,
            _ => self.trail.knots.push(knot),
        }
    }

    /// Ends its way here.
    #[inline]
    pub fn stop(&mut self, mut velocity: Vec3A) {
        if let Some(before) = self.held_up {
            velocity = velocity.lerp(before, JAM_KEEPS);
        }
        self.trail.knots.push(Knot {
            position: self.probe.hull.center,
            velocity: velocity.into(),
            time: 1.0,
        });
    }

    /// Goes at `velocity` until the tick ends or it hits something, which it returns with the normal.
    #[inline(always)]
    pub fn go(&mut self, velocity: Vec3A, planes: &Planes) -> Option<(Piece, Vec3A)> {
        let motion = velocity * self.time_left();
        let (hit, piece) = self.probe.advance(motion, planes)?;
        self.time += (1.0 - self.time) * hit.time;
        Some((*piece, hit.normal))
    }

    #[inline]
    pub fn note_hit(&mut self, piece: &Piece, normal: Vec3A, velocity: Vec3A) {
        if piece.is_mover {
            self.held_up.get_or_insert(velocity);
        }
        let plane = Separation { normal, gap: 0.0 };
        self.trail.touches.push(touch(&self.probe.hull, piece, plane, self.time, velocity));
    }

    /// Notes the solids that it touches where it is.
    #[inline(always)]
    pub fn note_touches(&mut self, velocity: Vec3A, mut visit: impl FnMut(&Piece, &Touch)) {
        let hull = self.probe.hull;
        let pieces = self.probe.cover(&hull.bounds());
        for piece in pieces.iter().filter(|piece| !piece.is_mover) {
            let plane = separation(&hull, &piece.hull);
            // Just before a flush seam a box is near the next piece's side, which it can never hit.
            let is_real = || impact(&hull, &piece.hull, plane.normal * (-2.0 * TOUCH), SLOP, false).is_some();
            if plane.gap < TOUCH && (hull.core != Core::Box || pieces.len() == 1 || is_real()) {
                let touch = touch(&hull, piece, plane, 1.0, velocity);
                visit(piece, &touch);
                self.trail.touches.push(touch);
            }
        }
    }
}

#[inline(always)]
fn touch(hull: &Convex, piece: &Piece, plane: Separation, time: f32, velocity: Vec3A) -> Touch {
    let point = contact_point(hull, &piece.hull, plane).into();
    Touch {
        other: piece.id.0,
        time,
        gap: plane.gap,
        point,
        normal: plane.normal.into(),
        velocity: velocity.into(),
    }
}
