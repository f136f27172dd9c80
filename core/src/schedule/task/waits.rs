//! What a task can wait for.

use std::any::Any;
use std::cell::RefCell;
use std::future::poll_fn;
use std::path::Path;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::link::{Link, Resume, TaskId, scene_ticks};
use crate::error::{Error, Result};
use crate::files::asset::{Asset, Handle};
use crate::motion::tween::player::TweenId;
use crate::motion::tween::timeline::Tween;
use crate::schedule::delay::Delay;
use crate::schedule::handlers::Ownership;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId};

/// A coroutine's way to wait, and to reach the world.
///
/// A task is a plain `async` block. It starts on the next tick, and tasks resume in the order they were started, before
/// the behaviours. A waiting one costs nothing and lets the world be idle. It rests while its node is inactive or its
/// scene is paused, and is cancelled with either; but one that a widget's handler [started](Context::start_task)
/// outlives that widget. One that returns an error or panics is reported as a [`Fault`](crate::Fault).
///
/// ```
/// # use viewfinder_core::*;
/// #[derive(Clone)]
/// struct Opened;
///
/// let mut world = World::default();
/// world.start_task(|task| async move {
///     task.event::<Opened>().await?;
///     for wave in 1..=3 {
///         task.with(|cx| cx.spawn(()).name(format!("wave-{wave}")).try_id()).await?;
///         task.seconds(10.0).await;
///     }
///     Ok(())
/// })?;
/// world.tick();
/// world.send(Opened);
/// world.run_ticks(700);
/// assert!(world.find("wave-2").is_ok() && world.find("wave-3").is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Task {
    link: Rc<Link>,
    ownership: Ownership,
}

impl std::fmt::Debug for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Task").field("node", &self.node()).finish_non_exhaustive()
    }
}

impl Task {
    pub(super) fn new(link: Rc<Link>, ownership: Ownership) -> Self {
        Self { link, ownership }
    }

    /// The node on whose behalf it runs. If that is a widget whose handler started it, it may be gone by now.
    pub fn node(&self) -> NodeId {
        self.ownership.node
    }

    /// Runs a closure on the world, and goes on in the same tick. The closure may borrow the task's variables.
    ///
    /// A task that has despawned its own node, or cancelled itself, gets no further than its next wait.
    pub async fn with<R>(&self, work: impl FnOnce(&mut Context) -> R) -> R {
        let mut work = Some(work);
        poll_fn(|_| self.link.step(|cx| work.take().map_or(Poll::Pending, |work| Poll::Ready(work(cx)))))
            .await
    }

    /// Waits for a delay of at least one tick.
    pub async fn wait(&self, delay: impl Into<Delay>) {
        let delay = delay.into();
        let due = self.with(|cx| scene_ticks(cx).saturating_add(delay.in_ticks(cx.tick_rate()).max(1))).await;
        self.wait_for(|cx| if scene_ticks(cx) >= due { Ok(()) } else { Err(Resume::At(due)) }).await;
    }

    /// Waits for this many ticks, and at least one.
    pub async fn ticks(&self, ticks: u64) {
        self.wait(Delay::Ticks(ticks)).await;
    }

    /// Waits for this many seconds of simulated time.
    pub async fn seconds(&self, seconds: f32) {
        self.wait(Delay::Seconds(seconds)).await;
    }

    /// Waits until `is_met`, which is asked now and then every tick. Unlike the other waits, it keeps the world awake.
    pub async fn until(&self, mut is_met: impl FnMut(&mut Context) -> bool) {
        self.wait_for(|cx| if is_met(cx) { Ok(()) } else { Err(Resume::At(0)) }).await;
    }

    /// Waits for the next `E` that its node hears: one sent to it, bubbling through it, or sent to the stage.
    ///
    /// A task that has outlived its widget hears what its scene's root hears.
    pub async fn event<E: Any + Clone>(&self) -> Result<E> {
        let Ownership { owner, node } = self.ownership;
        // While the widget is there, what bubbles up from other nodes is not for this task.
        let is_wanted =
            move |cx: &Context, _: &E| cx.node() == node || cx.event_target().is_none() || !cx.is_alive(node);
        let has_widget = owner != node && self.with(|cx| cx.is_alive(node)).await;
        self.next_event(owner, has_widget.then_some(node), is_wanted).await
    }

    /// Waits for the next `E` that a node hears and `is_wanted` accepts. It fails if that node goes first.
    pub async fn event_on<E: Any + Clone>(
        &self,
        node: NodeId,
        mut is_wanted: impl FnMut(&E) -> bool + 'static,
    ) -> Result<E> {
        self.next_event(node, None, move |_, event| is_wanted(event)).await
    }

    /// Listens on `node`, whose going ends the wait, and on `other` for as long as that lasts.
    async fn next_event<E: Any + Clone>(
        &self,
        node: NodeId,
        other: Option<NodeId>,
        is_wanted: impl FnMut(&Context, &E) -> bool + 'static,
    ) -> Result<E> {
        let (heard, alive) = (Rc::new(RefCell::new(None)), Rc::new(()));
        let is_wanted = Rc::new(RefCell::new(is_wanted));
        let listen = self.with(|cx| -> Result {
            let task = cx.scope.behaviour.unwrap_or_default();
            cx.wake_on_despawn(node, task)?;
            for node in std::iter::once(node).chain(other) {
                let (inbox, is_wanted) = (Rc::clone(&heard), Rc::clone(&is_wanted));
                let listener = cx.listen(node, move |cx, event: &E| {
                    if inbox.borrow().is_none() && is_wanted.borrow_mut()(cx, event) {
                        inbox.replace(Some(event.clone()));
                        cx.wake_behaviour(task);
                    }
                    Ok(())
                })?;
                self.link.listeners.borrow_mut().push((listener, Rc::downgrade(&alive)));
            }
            Ok(())
        });
        listen.await?;
        self.wait_for(|cx| match heard.take() {
            Some(event) => Ok(Ok(event)),
            None if cx.is_alive(node) => Err(Resume::WhenWoken),
            None => Ok(Err(Error::StaleNode(node))),
        })
        .await
    }

    /// Waits until a node is despawned.
    pub async fn despawned(&self, node: NodeId) {
        self.wait_for(|cx| match cx.wake_on_despawn(node, cx.scope.behaviour.unwrap_or_default()) {
            Ok(()) => Err(Resume::WhenWoken),
            Err(_) => Ok(()),
        })
        .await;
    }

    /// Plays a tween on a node, and waits until it finishes, is stopped or loses its node.
    pub async fn tween(&self, node: NodeId, tween: Tween) -> Result {
        let tween = self.with(|cx| cx.tween(node, tween)).await?;
        self.tweened(tween).await;
        Ok(())
    }

    /// Waits until a tween that was started elsewhere is over.
    pub async fn tweened(&self, tween: TweenId) {
        self.wait_for_removal(tween.0).await;
    }

    /// Waits until another task is over.
    pub async fn join(&self, other: TaskId) {
        self.wait_for_removal(other.0).await;
    }

    /// Loads an asset and waits for it. See [`Context::load`].
    pub async fn load<T: Asset>(&self, path: impl AsRef<Path>) -> Result<Handle<T>> {
        let handle = self.with(|cx| cx.load::<T>(path)).await;
        self.wait_for_assets(|_| !handle.is_loading()).await;
        handle.loaded().map(|_| handle.clone())
    }

    /// Does something to the world outside the app, and waits for its result. See [`Context::side_effect`].
    pub async fn side_effect<T: Serialize + DeserializeOwned + Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = Rc::new(RefCell::new(None));
        let inbox = Rc::downgrade(&outcome);
        let start = self.with(|cx| {
            let task = cx.scope.behaviour.unwrap_or_default();
            cx.side_effect(work, move |cx, result| {
                // An error that no task will see is reported.
                let inbox = inbox.upgrade().filter(|_| !cx.current_stage().has_quit);
                let Some(inbox) = inbox else { return result.map(drop) };
                inbox.replace(Some(result));
                cx.wake_behaviour(task);
                Ok(())
            })
        });
        start.await?;
        self.wait_for(|_| outcome.take().ok_or(Resume::WhenWoken)).await
    }

    /// Waits until all that this stage asked for has loaded or failed.
    pub async fn all_loaded(&self) {
        self.wait_for_assets(|cx| cx.load_progress().is_done()).await;
    }

    /// Waits for `future`, but gives it up after a delay.
    pub async fn timeout<R>(&self, delay: impl Into<Delay>, future: impl Future<Output = R>) -> Option<R> {
        let (mut future, mut limit) = (pin!(future), pin!(self.wait(delay)));
        poll_fn(|waker| match future.as_mut().poll(waker) {
            Poll::Ready(value) => Poll::Ready(Some(value)),
            Poll::Pending => limit.as_mut().poll(waker).map(|()| None),
        })
        .await
    }

    async fn wait_for_removal(&self, behaviour: BehaviourId) {
        self.wait_for(|cx| {
            if !cx.behaviour_exists(behaviour) {
                return Ok(());
            }
            cx.wake_on_removal(behaviour);
            Err(Resume::WhenWoken)
        })
        .await;
    }

    async fn wait_for_assets(&self, is_met: impl Fn(&Context) -> bool) {
        self.wait_for(|cx| {
            if is_met(cx) {
                return Ok(());
            }
            cx.wake_on_asset(cx.scope.behaviour.unwrap_or_default());
            Err(Resume::WhenWoken)
        })
        .await;
    }

    /// Waits until `check` gives a value. It is also asked when the task was woken for another reason.
    async fn wait_for<R>(&self, mut check: impl FnMut(&mut Context) -> Result<R, Resume>) -> R {
        poll_fn(|_| self.link.step(|cx| check(cx).map_or_else(|when| self.link.suspend(when), Poll::Ready)))
            .await
    }
}

/// The tasks to wake when this node goes.
#[derive(Clone)]
struct Awaited(SmallVec<[BehaviourId; 1]>);

impl Component for Awaited {
    // A saved game has no tasks to wake.
    const IS_TRANSIENT: bool = true;
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        for task in cx.get::<Self>(node)?.0.clone() {
            cx.wake_behaviour(task);
        }
        Ok(())
    }
}

impl Context {
    fn wake_on_despawn(&mut self, node: NodeId, task: BehaviourId) -> Result {
        self.living_slot(node)?;
        if self.node_of_behaviour(task) == Some(node) {
            return Ok(());
        }
        let awaited = self.get_mut_quietly::<Awaited>(node);
        let mut tasks = awaited.map(|awaited| std::mem::take(&mut awaited.0)).unwrap_or_default();
        self.add_waiter(&mut tasks, task);
        self.insert_component(node, Awaited(tasks))
    }
}
