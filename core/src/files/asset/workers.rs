//! The threads that decode assets, shared by all worlds.

use std::any::Any;
use std::hash::Hasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::file::AssetFile;
use crate::error::{Error, Result};
use crate::files::work_queue::{STACK_BYTES, Waker, Work};

/// Decoding is soon limited by the disk and by memory.
const MOST_THREADS: usize = 4;

pub(super) type Decode = fn(&mut AssetFile) -> Result<Box<dyn Any + Send>>;

pub(super) struct Outcome {
    pub value: Result<Box<dyn Any + Send>>,
    pub files: Vec<PathBuf>,
    /// A digest of all that was read.
    pub fingerprint: u64,
}

pub(super) fn decode_now(mut file: AssetFile, decode: Decode) -> Outcome {
    let value = catch_unwind(AssertUnwindSafe(|| decode(&mut file)));
    let value = value.unwrap_or_else(|payload| Err(Error::from_panic(payload.as_ref())));
    Outcome { value, fingerprint: file.digest.finish(), files: file.touched }
}

/// A decoding under way. Dropping it cancels one that has not begun.
pub(super) struct Job {
    receiver: Receiver<Outcome>,
    outcome: Option<Outcome>,
    /// Only a notice from the disk started it, which the world knows nothing of.
    pub is_unasked: bool,
    _wanted: Arc<()>,
}

impl Job {
    pub fn start(file: AssetFile, decode: Decode, waker: Option<Waker>) -> Self {
        let (sender, receiver) = bounded(1);
        let wanted = Arc::new(());
        let is_wanted = Arc::downgrade(&wanted);
        let work: Work = Box::new(move || {
            if is_wanted.strong_count() > 0 && sender.send(decode_now(file, decode)).is_ok() {
                waker.inspect(|wake| wake());
            }
        });
        // With no thread to be had, the caller does the work.
        if let Err(refused) = pool().send(work) {
            refused.0();
        }
        Self { receiver, outcome: None, is_unasked: false, _wanted: wanted }
    }

    /// The outcome, if there is one yet or `block` waits for it.
    pub fn peek(&mut self, block: bool) -> Option<&Outcome> {
        if self.outcome.is_none() {
            self.outcome = if block { self.receiver.recv().ok() } else { self.receiver.try_recv().ok() };
        }
        self.outcome.as_ref()
    }

    pub fn finish(mut self) -> Option<Outcome> {
        self.peek(true);
        self.outcome
    }
}

fn pool() -> &'static Sender<Work> {
    static POOL: OnceLock<Sender<Work>> = OnceLock::new();
    POOL.get_or_init(|| {
        let (sender, receiver) = unbounded::<Work>();
        for _ in 0..std::thread::available_parallelism().map_or(1, |count| count.get().min(MOST_THREADS)) {
            let receiver = receiver.clone();
            let thread = std::thread::Builder::new().name("viewfinder-assets".into()).stack_size(STACK_BYTES);
            if let Err(error) = thread.spawn(move || receiver.iter().for_each(|work| work())) {
                tracing::warn!("cannot start a thread to load assets: {error}");
            }
        }
        sender
    })
}
