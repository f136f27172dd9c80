//! Starts, polls and cancels tasks.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

use super::link::{Link, Resume, STEPS, TaskId, scene_ticks};
use super::waits::Task;
use crate::error::{Error, Result};
use crate::schedule::behaviour::Behaviour;
use crate::schedule::delay::Delay;
use crate::schedule::frame_order::Step;
use crate::schedule::handlers::Ownership;
use crate::schedule::step_table::set_step;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId};

/// The name under which tasks are reported.
pub const TASK: &str = "a task";

/// A task is kept as a behaviour, so it sleeps, pauses and goes as one does. Only its turn comes earlier.
struct Running {
    future: Pin<Box<dyn Future<Output = Result>>>,
    link: Rc<Link>,
    ownership: Ownership,
}

impl Behaviour for Running {
    fn update(&mut self, _: &mut Context) -> Result {
        Ok(())
    }
}

/// An empty context that holds the world's place while a task has it.
#[derive(Default)]
struct Spare(Option<Box<Context>>);
crate::resource!(Spare, Cache);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Running {
    fn poll(&mut self, cx: &mut Context) -> Poll<Result> {
        let spare = cx.resource_mut::<Spare>().0.take();
        let mut world = spare.unwrap_or_else(|| Box::new(Context::empty(1, 1.0)));
        std::mem::swap(cx, &mut world);
        self.link.world.replace(Some(world));
        self.link.steps.set(0);
        let mut waker = std::task::Context::from_waker(Waker::noop());
        let polled = catch_unwind(AssertUnwindSafe(|| self.future.as_mut().poll(&mut waker)));
        let mut world = self.link.world.take().expect("a task only borrows the world");
        std::mem::swap(cx, &mut world);
        cx.resource_mut::<Spare>().0 = Some(world);
        if self.link.steps.get() > STEPS {
            let what = "the number of steps that a task takes without waiting for a tick";
            return Poll::Ready(Err(Error::Limit { what, limit: STEPS }));
        }
        polled.unwrap_or_else(|payload| Poll::Ready(Err(Error::from_panic(payload.as_ref()))))
    }

    fn resume(&mut self, cx: &mut Context, id: BehaviourId) -> Result {
        cx.run_owned(self.ownership, (TASK, "resume"), |cx| self.run_to_next_wait(cx, id));
        Ok(())
    }

    fn run_to_next_wait(&mut self, cx: &mut Context, id: BehaviourId) -> Result {
        let polled = self.poll(cx);
        let is_over = polled.is_ready() || !cx.behaviour_exists(id);
        remove_listeners(cx, &self.link, is_over);
        if let Poll::Ready(result) = polled {
            cx.remove_behaviour(id);
            return result;
        }
        match self.link.take_resume() {
            Some(Resume::At(tick)) => cx.sleep_for(Delay::Ticks(tick.saturating_sub(scene_ticks(cx)))),
            Some(Resume::WhenWoken) => cx.sleep(),
            // A future from elsewhere, whose waker would bring the wall clock in.
            None => cx.sleep_for(Delay::Ticks(1)),
        }
        Ok(())
    }
}

/// Removes the listeners of the waits that are over, or of all.
fn remove_listeners(cx: &mut Context, link: &Link, all: bool) {
    let mut listeners = link.listeners.borrow_mut();
    for (listener, _) in listeners.extract_if(.., |(_, wait)| all || wait.strong_count() == 0) {
        cx.remove_listener(listener);
    }
}

fn run_tasks(cx: &mut Context) {
    cx.run_behaviours_named(TASK, |cx, id| {
        cx.call_behaviour(id, "resume", |task, cx| {
            (task as &mut dyn Any).downcast_mut::<Running>().map_or(Ok(()), |task| task.resume(cx, id))
        });
    });
}

impl Context {
    /// Starts a coroutine on behalf of the current [node](Self::node). See [`Task`].
    ///
    /// It rests while that node is inactive, and is cancelled with it. A task that a widget's handler starts is the
    /// exception: it belongs to the scene, so it goes on when its dialog closes or its panel is put behind a tab.
    /// Handlers are the listeners on widgets and layouts, shortcuts, menu items, and what those have started.
    pub fn start_task<F>(&mut self, body: impl FnOnce(Task) -> F) -> Result<TaskId>
    where
        F: Future<Output = Result> + 'static,
    {
        self.add_task(self.task_ownership()?, body)
    }

    /// Like [`start_task`](Self::start_task), on behalf of this node and tied to it: it rests and ends with the node.
    pub fn start_task_on<F>(&mut self, node: NodeId, body: impl FnOnce(Task) -> F) -> Result<TaskId>
    where
        F: Future<Output = Result> + 'static,
    {
        self.add_task(Ownership::tied_to(node), body)
    }

    fn add_task<F>(&mut self, ownership: Ownership, body: impl FnOnce(Task) -> F) -> Result<TaskId>
    where
        F: Future<Output = Result> + 'static,
    {
        self.living_slot(ownership.owner)?;
        set_step(self, Step::Tasks, run_tasks);
        let link = Rc::new(Link::default());
        let future = Box::pin(body(Task::new(Rc::clone(&link), ownership)));
        self.add_named_behaviour(ownership.owner, TASK, Box::new(Running { future, link, ownership }), None)
            .map(TaskId)
    }

    /// Ends a task where it waits. Returns false if it was over already.
    pub fn stop_task(&mut self, task: TaskId) -> bool {
        if let Ok(link) = self.behaviour_by_id::<Running>(task.0).map(|task| Rc::clone(&task.link)) {
            remove_listeners(self, &link, true);
        }
        self.remove_behaviour(task.0)
    }

    /// Whether a task has neither finished nor been cancelled.
    pub fn is_task_running(&self, task: TaskId) -> bool {
        self.behaviour_exists(task.0)
    }
}
