//! What a task's future and the executor share.

use std::cell::{Cell, RefCell};
use std::task::Poll;

use crate::world::context::Context;
use crate::world::ids::{BehaviourId, ListenerId};

/// How often a task may reach the world without letting a tick pass.
pub(super) const STEPS: usize = 1_000_000;

/// Names a task. The default id names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TaskId(pub(super) BehaviourId);

/// When a task is polled again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Resume {
    /// At this tick of its scene's clock.
    At(u64),
    WhenWoken,
}

#[derive(Default)]
pub(super) struct Link {
    /// The world itself, moved here while the task is polled, so that closures can borrow the task's locals.
    pub world: RefCell<Option<Box<Context>>>,
    pub steps: Cell<usize>,
    resume: Cell<Option<Resume>>,
    /// The listeners of its waits, each with whether its wait still exists.
    pub listeners: RefCell<Vec<(ListenerId, std::rc::Weak<()>)>>,
}

impl Link {
    /// Runs `work` on the world. It is pending outside the task's own turn, and once the task has used up its steps.
    pub fn step<R>(&self, work: impl FnOnce(&mut Context) -> Poll<R>) -> Poll<R> {
        self.steps.set(self.steps.get() + 1);
        match self.world.try_borrow_mut().as_deref_mut() {
            Ok(Some(cx)) if self.steps.get() <= STEPS => work(cx),
            _ => Poll::Pending,
        }
    }

    /// Notes what a wait needs. Of several waits at once, the earliest decides.
    pub fn suspend<R>(&self, resume: Resume) -> Poll<R> {
        self.resume.set(Some(self.resume.get().map_or(resume, |other| other.min(resume))));
        Poll::Pending
    }

    pub fn take_resume(&self) -> Option<Resume> {
        self.resume.take()
    }
}

/// The clock that waits count, which stops while the scene is paused.
pub(super) fn scene_ticks(cx: &Context) -> u64 {
    cx.scenes.get(cx.scene()).map_or(0, |scene| scene.ticks)
}
