//! Takes the bodies that were deferred through the rest of their tick. They go one at a time among the others,
//! which stand still, each after those ahead of it, so that a packed crowd can move as one.

use serde::{Deserialize, Serialize};

use super::time_of_impact::ToiSolver;
use crate::collision::narrow_phase::{Convex, separation};
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::mover::planner::{Mode, Planner};
use crate::collision::world::prefetch::prefetch;
use crate::collision::world::scratch::Scratch;
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Progress {
    /// It has gone, or was never deferred.
    Gone,
    Waiting,
    /// Those ahead of it are being seen to.
    Next,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DeferredPass {
    /// By slot.
    progress: Vec<Progress>,
    /// Each body, and whether those ahead of it have gone.
    stack: Scratch<(u32, bool)>,
}

impl DeferredPass {
    pub fn run(&mut self, store: &mut Store, planner: &mut Planner, toi: &ToiSolver) {
        self.progress.resize(store.bodies.len(), Progress::Gone);
        for slot in toi.deferred() {
            self.progress[slot as usize] = Progress::Waiting;
            self.stack.push((slot, false));
        }
        if self.stack.is_empty() {
            return;
        }
        for (at, &slot) in planner.planned.iter().enumerate() {
            store.ahead(&planner.planned, at).inspect(|next| prefetch(&next.velocity));
            store.set_center(slot, planner.end(slot).position);
        }
        // A body stacks its neighbours once, on leaving `Waiting`.
        while let Some((slot, is_free)) = self.stack.pop() {
            let start = planner.waiting_since(slot);
            if is_free {
                self.progress[slot as usize] = Progress::Gone;
                planner.replan(store, slot, start, Mode::AmongAll);
                store.set_center(slot, planner.end(slot).position);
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
