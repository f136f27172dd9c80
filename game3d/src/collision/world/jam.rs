//! Takes the bodies that waited in a jam through the rest of their tick. They go one at a time among the others,
//! which stand still, each after those ahead of it, so that a packed crowd can move as one.

use glam::Vec3A;

use super::course::{Courses, Manner};
use super::fetch::fetch;
use super::grid::Group;
use super::meetings::Meetings;
use super::scratch::Scratch;
use super::store::Store;
use crate::collision::narrow::{Convex, separation};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// It has gone, or was never in the jam.
    Gone,
    Waiting,
    /// Those ahead of it are being seen to.
    Next,
}

#[derive(Clone, Default)]
pub struct Jam {
    /// By slot.
    progress: Vec<Progress>,
    /// Each body, and whether those ahead of it have gone.
    stack: Scratch<(u32, bool)>,
}

impl Jam {
    pub fn clear(&mut self, store: &mut Store, courses: &mut Courses, meetings: &Meetings) {
        self.progress.resize(store.bodies.len(), Progress::Gone);
        for slot in meetings.jammed() {
            self.progress[slot as usize] = Progress::Waiting;
            self.stack.push((slot, false));
        }
        if self.stack.is_empty() {
            return;
        }
        for (at, &slot) in courses.planned.iter().enumerate() {
            store.ahead(&courses.planned, at).inspect(|next| fetch(&next.velocity));
            store.arrive(slot, courses.end(slot).position);
        }
        // A body stacks its neighbours once, on leaving `Waiting`.
        while let Some((slot, is_free)) = self.stack.pop() {
            let start = courses.waiting_since(slot);
            if is_free {
                self.progress[slot as usize] = Progress::Gone;
                courses.replan(store, slot, start, Manner::AmongAll);
                store.arrive(slot, courses.end(slot).position);
            } else if self.progress[slot as usize] == Progress::Waiting {
                self.progress[slot as usize] = Progress::Next;
                self.stack.push((slot, true));
                let (hull, motion) = (&store[slot].hull, start.velocity * ((1.0 - start.time) * store.dt));
                store.neighbours(slot, Group::Movers, &hull.bounds().swept(motion), |other, body| {
                    if self.progress[other as usize] == Progress::Waiting
                        && is_ahead(hull, &body.hull, motion)
                    {
                        self.stack.push((other, false));
                    }
                });
            }
        }
    }
}

fn is_ahead(own: &Convex, other: &Convex, motion: Vec3A) -> bool {
    let plane = separation(own, other);
    -plane.normal.dot(motion) > plane.gap.max(0.0)
}
