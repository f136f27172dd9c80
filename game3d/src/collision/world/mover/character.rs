//! The path of a character.
//!
//! Its velocity is an intent: horizontal on the ground, with a rise or a fall in the air. Walls take from the
//! intent. Slopes, steps and snapping only bend the way it goes, so that it keeps its pace over them.

use glam::Vec3;
use viewfinder_core::Portable;

use super::path::{Mover, Waypoint};
use super::planes::{Planes, levelled};
use crate::collision::tolerance::{FLOOR, GROUNDED, LEAN, MAX_SLIDES, SLOP, STEP_SHARE, TOUCH};
use crate::collision::world::body::{Body, Ground};
use crate::collision::world::settings::Character;
use crate::simd::Vec3A;

struct Walker<'a, 'b> {
    mover: &'a mut Mover<'b>,
    body: &'b Body,
    character: Character,
    /// The height of the ground it last stood on, from which steps are measured.
    foot: f32,
}

/// Takes the character to the end of the tick, and returns what it stands on there.
#[inline(always)]
pub fn walk(mover: &mut Mover, character: Character, wanted: Vec3A) -> Option<Ground> {
    let body = &mover.probe.store[mover.probe.slot];
    let mut walker = Walker { mover, body, character, foot: f32::NEG_INFINITY };
    let floor = body.ground.filter(|_| body.walks(wanted)).map(|ground| {
        walker.foot = ground.point.y;
        Vec3A::from(ground.normal)
    });
    let (start, mut intent, on_ground) = walker.cross(wanted, floor);
    let ground = walker.settle(intent, on_ground, start);
    if ground.is_some() {
        intent.y = 0.0;
    }
    walker.mover.stop(intent);
    ground
}

/// Stays where it is, and returns what it stands on.
pub fn stand(mover: &mut Mover, character: Character, velocity: Vec3A) -> Option<Ground> {
    let body = &mover.probe.store[mover.probe.slot];
    let foot = body.ground.map_or(f32::NEG_INFINITY, |ground| ground.point.y);
    let found = Walker { mover, body, character, foot }.find_ground(velocity);
    found.filter(|_| velocity.y <= 0.0).map(|(ground, _)| ground)
}

impl Walker<'_, '_> {
    /// Returns where it began, the intent it is left with, and whether it was on the ground.
    #[inline(always)]
    fn cross(&mut self, wanted: Vec3A, mut floor: Option<Vec3A>) -> (Vec3A, Vec3A, bool) {
        let start = self.mover.probe.hull.center;
        let (mut planes, mut walls) = (Planes::default(), Planes::default());
        let mut rise = if floor.is_some() { 0.0 } else { wanted.y };
        let mut pace = wanted.with_y(0.0);
        self.mover.mark(pace.with_y(rise));
        for _ in 0..MAX_SLIDES {
            let climb = floor.map_or(rise, |floor| -floor.dot(pace) / floor.y);
            let Some((obstacle, normal)) = self.mover.go(planes.clip(pace.with_y(climb)), &planes) else {
                break;
            };
            self.mover.note_hit(&obstacle, normal, pace.with_y(rise));
            planes.add(obstacle.id, normal);
            if normal.y >= self.body.floor_cosine {
                if rise <= 0.0 {
                    (floor, rise) = (Some(normal), 0.0);
                }
            } else if floor.is_some() && self.step_up(pace) {
                break;
            } else {
                // A steep slope is a wall to its pace, so that it cannot be climbed; a fall still slides on it.
                if let Some(wall) = levelled(normal).filter(|_| floor.is_some() || normal.y > -FLOOR) {
                    walls.add(obstacle.id, wall);
                    pace = walls.clip(wanted.with_y(0.0));
                }
                if normal.y < 0.0 && rise > 0.0 {
                    rise = planes.clip(pace.with_y(rise)).y.clamp(0.0, rise);
                }
            }
            self.mover.mark(pace.with_y(rise));
        }
        (start, pace.with_y(rise), floor.is_some())
    }

    /// Tries going up, on and down again for the rest of the tick.
    #[inline(never)]
    fn step_up(&mut self, pace: Vec3A) -> bool {
        let (start, time) = (self.mover.probe.hull.center, self.mover.time);
        if self.character.step_height == 0.0 || is_too_late(time) {
            return false;
        }
        let (none, motion) = (Planes::default(), pace * self.mover.time_left());
        let probe = &mut self.mover.probe;
        self.foot = self.foot.max(probe.hull.bounds().min.y);
        let lift = self.foot - probe.hull.bounds().min.y + self.character.step_height + SLOP;
        probe.advance(Vec3A::Y * lift, &none);
        let raised = probe.hull.center;
        let is_blocked = probe.advance(motion, &none).is_some();
        let over = probe.hull.center;
        let mut is_made = !is_blocked || over.distance_squared(raised) > SLOP * SLOP;
        if is_made {
            let has_landed = probe.advance(Vec3A::Y * (start.y - over.y), &none).is_some();
            is_made = !is_blocked || probe.hull.center.y > start.y + SLOP;
            if is_made && has_landed {
                let noted = self.mover.buffer.touches.len();
                is_made = self.find_ground(pace).is_some_and(|(ground, _)| self.can_reach(ground.point));
                self.mover.buffer.touches.truncate(noted);
            }
        }
        if is_made {
            let share = (1.0 - time) * STEP_SHARE;
            let waypoints = [(start, time), (raised, time + share), (over, 1.0 - share)];
            let waypoints =
                waypoints.map(|(position, time)| Waypoint { position, velocity: pace.into(), time });
            self.mover.buffer.waypoints.extend(waypoints);
        } else {
            self.mover.probe.hull.center = start;
        }
        is_made
    }

    fn can_reach(&self, point: Vec3) -> bool {
        point.y <= self.foot + self.character.step_height + TOUCH
    }

    /// Notes its touches, and returns the one that bears it, with the gap to it.
    #[inline(always)]
    fn find_ground(&mut self, velocity: Vec3A) -> Option<(Ground, f32)> {
        let (store, cosine) = (self.mover.probe.store, self.body.floor_cosine);
        let highest = self.foot + self.character.step_height + TOUCH;
        let mut best: Option<(Ground, f32, f32)> = None;
        let mut steep: Option<(Ground, Planes)> = None;
        self.mover.note_touches(velocity, |obstacle, touch| {
            let ground = |normal: Vec3| Ground { body: store[touch.other].id, point: touch.point, normal };
            let (normal, rank) = if touch.normal.y >= cosine {
                (touch.normal, touch.gap)
            } else if touch.normal.y > LEAN {
                steep
                    .get_or_insert_with(|| (ground(Vec3::Y), Planes::default()))
                    .1
                    .add(obstacle.id, touch.normal.into());
                // A round foot meets a stair's edge steeply, but it is the tread that counts.
                match obstacle.hull.top_face(touch.point.into()) {
                    Some(tread) if tread.y >= cosine && touch.point.y <= highest => {
                        (tread.into(), touch.gap + TOUCH)
                    }
                    _ => return,
                }
            } else {
                return;
            };
            if best.is_none_or(|(.., best)| rank < best) {
                best = Some((ground(normal), touch.gap, rank));
            }
        });
        best.map(|(ground, gap, _)| (ground, gap)).or_else(|| {
            // Steep slopes that together stop a fall are ground too, or it could never jump out.
            let (ground, planes) = steep?;
            (planes.clip(Vec3A::NEG_Y).y > -LEAN).then_some((ground, 0.0))
        })
    }

    /// Finds its ground, following it down if it was on the ground before.
    #[inline(always)]
    fn settle(&mut self, intent: Vec3A, on_ground: bool, start: Vec3A) -> Option<Ground> {
        let noted = self.mover.buffer.touches.len();
        let found = self.find_ground(intent).filter(|_| intent.y <= 0.0);
        if on_ground && self.character.snap_distance > 0.0 && found.is_none_or(|(_, gap)| gap > GROUNDED) {
            return self.snap(intent, start, noted).or(found.map(|(ground, _)| ground));
        }
        found.map(|(ground, _)| ground)
    }

    #[inline(never)]
    fn snap(&mut self, intent: Vec3A, start: Vec3A, noted: usize) -> Option<Ground> {
        let began = self.mover.buffer.waypoints[self.mover.first_waypoint].time;
        if is_too_late(began) {
            return None;
        }
        // Over a crest the ground can fall away by the slope limit, after a climb at the same.
        let above = self.mover.probe.hull.center;
        let crest = 2.0 * (above - start).with_y(0.0).length() * self.character.slope_limit.portable_tan();
        let drop = Vec3A::NEG_Y * self.character.snap_distance.max(crest);
        let kept = self.mover.buffer.touches.len();
        let has_landed = self.mover.probe.advance(drop, &Planes::default()).is_some();
        let Some((ground, _)) = has_landed.then(|| self.find_ground(intent)).flatten() else {
            self.mover.probe.hull.center = above;
            self.mover.buffer.touches.truncate(kept);
            return None;
        };
        let Mover { buffer, first_waypoint, .. } = &mut *self.mover;
        buffer.touches.drain(noted..kept);
        buffer.waypoints.push(Waypoint { position: above, velocity: intent.into(), time: 1.0 });
        for waypoint in &mut buffer.waypoints[*first_waypoint..] {
            waypoint.time -= (waypoint.time - began) * STEP_SHARE;
        }
        Some(ground)
    }
}

/// A step or a snap needs some of the tick, so that other bodies can be swept against it.
fn is_too_late(time: f32) -> bool {
    1.0 - time < STEP_SHARE * STEP_SHARE
}
