//! A thread that does slow work in order, so that waiting for a disk or a network costs no frames.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};

/// As much as a main thread has, so that what can be decoded on one can be decoded on the other.
pub(super) const STACK_BYTES: usize = 8 << 20;

/// Wakes a sleeping host from another thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;
pub(super) type Work = Box<dyn FnOnce() + Send>;

/// Its thread starts with the first work. Dropping it waits until all is done.
#[derive(Default)]
pub struct WorkQueue {
    sender: Option<Sender<Work>>,
    waker: Arc<OnceLock<Waker>>,
}

impl WorkQueue {
    /// Has `waker` called whenever a result is ready.
    pub fn wake_with(&self, waker: Waker) {
        _ = self.waker.set(waker);
    }

    /// What wakes its host, once that has a waker.
    pub(super) fn waker(&self) -> Waker {
        let waker = Arc::clone(&self.waker);
        Arc::new(move || _ = waker.get().inspect(|wake| wake()))
    }

    /// Whether its host follows the wall clock. One that does not waits for each result.
    pub fn has_waker(&self) -> bool {
        self.waker.get().is_some()
    }

    /// Runs `work` after all that was added before. It is done even if the receiver is dropped. It must not panic.
    pub fn add<T: Send + 'static>(&mut self, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        let ((answer, result), waker) = (channel(), self.waker());
        let work: Work = Box::new(move || {
            if answer.send(work()).is_ok() {
                waker();
            }
        });
        let sender = self.sender.get_or_insert_with(|| {
            let (sender, queue) = channel::<Work>();
            let thread = std::thread::Builder::new().name("viewfinder-io".into()).stack_size(STACK_BYTES);
            _ = thread.spawn(move || queue.iter().for_each(|work| work()));
            sender
        });
        // With no thread to be had, the caller does the work.
        if let Err(refused) = sender.send(work) {
            refused.0();
        }
        result
    }

    /// Waits until all that was added is done.
    pub fn flush(&mut self) {
        if self.sender.is_some() {
            _ = self.add(|| ()).recv();
        }
    }
}

impl Drop for WorkQueue {
    fn drop(&mut self) {
        self.flush();
    }
}
