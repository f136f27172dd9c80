//! Long work on a thread of its own, with progress and cancelling.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::message::Outcome;
use crate::error::{Error, Result};
use crate::files::work_queue::{STACK_BYTES, Waker};

/// Names a job that was [started](crate::Context::start_job).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JobId(pub(super) u64);

impl JobId {
    /// Its progress comes under its own number, and its result under the next.
    pub(super) fn result(self) -> u64 {
        self.0 + 1
    }
}

/// A job has come further. It is sent to the stage that started the job.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JobProgress {
    /// The job.
    pub job: JobId,
    /// How much of it is done, from 0 to 1.
    pub done: f32,
}

/// What the work of a [job](crate::Context::start_job) is given, to say how far it is and to learn that it should stop.
pub struct Job {
    id: JobId,
    percent: Cell<u8>,
    is_cancelled: Arc<AtomicBool>,
    updates: Sender<Outcome>,
    turns: Receiver<()>,
    waker: Waker,
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").field("id", &self.id).finish_non_exhaustive()
    }
}

impl Job {
    /// Says how much is done, from 0 to 1. Call it as often as you like: the app hears of each further hundredth.
    ///
    /// Once the job is cancelled this returns an error of the kind [`Interrupted`](ErrorKind::Interrupted), so that `?`
    /// ends the work.
    pub fn report(&self, done: f32) -> Result {
        let percent = (done.clamp(0.0, 1.0) * 100.0) as u8;
        if percent > self.percent.get() {
            self.percent.set(percent);
            self.send(Outcome::of(self.id.0, Ok(f32::from(percent) / 100.0)));
            _ = self.turns.recv();
        }
        match self.is_cancelled.load(Ordering::Relaxed) {
            true => Err(io::Error::new(ErrorKind::Interrupted, "the job was cancelled").into()),
            false => Ok(()),
        }
    }

    fn send(&self, update: Outcome) {
        if self.updates.send(update).is_ok() {
            (self.waker)();
        }
    }
}

/// The host's end of a job. Dropping it cancels the job.
pub(super) struct RunningJob {
    is_cancelled: Arc<AtomicBool>,
    updates: Receiver<Outcome>,
    /// In simulated time a job runs only while the host waits for it, which makes each run the same.
    turns: Option<Sender<()>>,
}

impl RunningJob {
    pub fn start<T: Serialize + DeserializeOwned + Send + 'static>(
        id: JobId,
        waker: Waker,
        work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
    ) -> Self {
        let ((sender, updates), (turns, receiver)) = (channel(), channel());
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_cancelled);
        let job = Job {
            id,
            percent: Cell::new(0),
            is_cancelled: flag,
            updates: sender.clone(),
            turns: receiver,
            waker,
        };
        let run = move || {
            _ = job.turns.recv();
            let outcome = catch_unwind(AssertUnwindSafe(|| Outcome::of(id.result(), work(&job))));
            job.send(
                outcome
                    .unwrap_or_else(|panic| Outcome::failed(id.result(), &Error::from_panic(panic.as_ref()))),
            );
        };
        if let Err(why) =
            std::thread::Builder::new().name("viewfinder-job".into()).stack_size(STACK_BYTES).spawn(run)
        {
            _ = sender.send(Outcome::failed(id.result(), &why.into()));
        }
        Self { is_cancelled, updates, turns: Some(turns) }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Lets it follow the wall clock.
    pub fn run_freely(&mut self) {
        self.turns = None;
    }

    /// Its newest progress, or its result. With `block`, it waits for the next.
    pub fn take_update(&mut self, block: bool) -> Option<Outcome> {
        if !block {
            self.run_freely();
            return self.updates.try_iter().last();
        }
        _ = self.turns.as_ref().map(|turns| turns.send(()));
        self.updates.recv().ok()
    }
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        self.cancel();
    }
}
