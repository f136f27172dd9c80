//! The host's side of saves: it outlasts resets, answers reads, and does the writing.
//!
//! A world reads each save once and keeps it. What it read is logged, and a replay is given that in place of the disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};

use viewfinder_core::Context;
use viewfinder_core::extend::stages;
use viewfinder_core::internal::assets::HostWaker;
use viewfinder_input::InputEvent;

use super::disk::{self, Change, Content};
use super::format::{SaveError, SaveFailed, folder_name};

const READ: &str = "viewfinder.save";
const FAILED: &str = "viewfinder.save-failed";

/// The platform's usual folder for the data of the app of this name.
pub(crate) fn usual_folder(app: &str) -> Option<PathBuf> {
    Some(directories::BaseDirs::new()?.data_dir().join(folder_name(app)))
}

#[derive(Default)]
struct State {
    /// Without one, saves last as long as the process.
    folder: Option<PathBuf>,
    memory: BTreeMap<String, Content>,
    /// During a replay, what the logged run read.
    replayed: Option<BTreeMap<String, Content>>,
    /// For the log.
    messages: Vec<InputEvent>,
    writer: Option<Writer>,
    waker: Option<HostWaker>,
}

/// Shared by a session and its world. The default keeps saves in memory.
#[derive(Clone, Default)]
pub(crate) struct SaveStore(Rc<RefCell<State>>);
viewfinder_core::resource!(SaveStore, HostLink);

impl SaveStore {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self(Rc::new(RefCell::new(State { folder, ..State::default() })))
    }

    /// Has failures reported when they happen. Without this, [`take_messages`](Self::take_messages) waits for the disk.
    pub fn wake_with(&self, waker: HostWaker) {
        self.0.borrow_mut().waker = Some(waker);
    }

    pub(super) fn read(&self, key: &str) -> Content {
        let state = &mut *self.0.borrow_mut();
        let content = match (state.replayed.as_ref().and_then(|logged| logged.get(key)), &state.folder) {
            (Some(logged), _) => logged.clone(),
            (None, Some(folder)) => {
                state.writer.iter_mut().for_each(|writer| writer.collect(true));
                disk::read(&disk::path_of(folder, key))
            }
            (None, None) => state.memory.get(key).cloned().unwrap_or(Content::Nothing),
        };
        state.messages.push(message(READ, &(key, &content)));
        content
    }

    pub(super) fn change(&self, key: &str, change: Change) {
        let state = &mut *self.0.borrow_mut();
        match (&state.folder, change) {
            _ if state.replayed.is_some() => {}
            (Some(folder), change) => {
                let writer = state.writer.get_or_insert_with(|| Writer::start(folder.clone()));
                writer.send(Order { key: key.to_owned(), change, waker: state.waker.clone() });
            }
            (None, Change::Write { text, .. }) => {
                _ = state.memory.insert(key.to_owned(), Content::Text(text))
            }
            (None, _) => _ = state.memory.remove(key),
        }
    }

    /// The reads and the failed writes since the last call, to be logged and given to [`receive`].
    pub fn take_messages(&self) -> Vec<InputEvent> {
        let state = &mut *self.0.borrow_mut();
        if let Some(writer) = &mut state.writer {
            writer.collect(state.waker.is_none());
            state.messages.extend(writer.failures.drain(..).map(|error| message(FAILED, &error)));
        }
        std::mem::take(&mut state.messages)
    }

    /// Waits until all is written.
    pub fn flush(&self) {
        self.0.borrow_mut().writer.iter_mut().for_each(|writer| writer.collect(true));
    }

    pub fn is_replaying(&self) -> bool {
        self.0.borrow().replayed.is_some()
    }

    /// Until [`end_replay`](Self::end_replay), reads give what they gave in these events, and nothing is written.
    pub fn begin_replay<'a>(&self, events: impl Iterator<Item = &'a InputEvent>) {
        let reads = events.filter_map(|event| match event {
            InputEvent::Message(channel, payload) if channel == READ => serde_json::from_str(payload).ok(),
            _ => None,
        });
        let mut logged = BTreeMap::new();
        reads.for_each(|(key, content): (String, Content)| _ = logged.entry(key).or_insert(content));
        self.0.borrow_mut().replayed = Some(logged);
    }

    /// Of the replay's reads, only those that are not among the events that stay in the log are left to be logged.
    pub fn end_replay<'a>(&self, kept: impl Iterator<Item = &'a InputEvent>) {
        let state = &mut *self.0.borrow_mut();
        state.replayed = None;
        for event in kept.filter(|event| matches!(event, InputEvent::Message(channel, _) if channel == READ))
        {
            state.messages.retain(|message| message != event);
        }
    }
}

fn message(channel: &str, payload: &impl serde::Serialize) -> InputEvent {
    InputEvent::Message(channel.to_owned(), serde_json::to_string(payload).unwrap_or_default())
}

/// Gives a world a message, and returns whether it was about saves.
pub(crate) fn receive(cx: &mut Context, channel: &str, payload: &str) -> bool {
    if channel == FAILED
        && let Ok(error) = serde_json::from_str::<SaveError>(payload)
    {
        for stage in stages(cx).to_vec() {
            _ = cx.in_stage(stage, |cx| {
                cx.send(SaveFailed { error: error.clone() });
                Ok(())
            });
        }
    }
    channel == READ || channel == FAILED
}

struct Order {
    key: String,
    change: Change,
    waker: Option<HostWaker>,
}

/// A thread that writes in order, so that waiting for the disk costs no frames.
struct Writer {
    folder: PathBuf,
    orders: Sender<Order>,
    results: Receiver<Result<(), SaveError>>,
    outstanding: usize,
    failures: Vec<SaveError>,
}

impl Writer {
    fn start(folder: PathBuf) -> Self {
        let ((orders, queue), (answer, results)) = (channel::<Order>(), channel());
        let place = folder.clone();
        let work = move || {
            while let Ok(first) = queue.recv() {
                let batch: Vec<_> = std::iter::once(first).chain(queue.try_iter()).collect();
                for (index, order) in batch.iter().enumerate() {
                    // A slider saves at every step, and only the last one matters.
                    let is_write = |other: &Order| {
                        other.key == order.key && matches!(other.change, Change::Write { .. })
                    };
                    let is_outdated = is_write(order) && batch[index + 1..].iter().any(is_write);
                    let result =
                        if is_outdated { Ok(()) } else { disk::apply(&place, &order.key, &order.change) };
                    let waker = order.waker.as_ref().filter(|_| result.is_err());
                    _ = answer.send(result);
                    waker.inspect(|wake| wake());
                }
            }
        };
        // Without the thread, `send` does the work.
        _ = std::thread::Builder::new().name("viewfinder-saves".into()).spawn(work);
        Self { folder, orders, results, outstanding: 0, failures: Vec::new() }
    }

    fn send(&mut self, order: Order) {
        match self.orders.send(order) {
            Ok(()) => self.outstanding += 1,
            Err(refused) => self.note(disk::apply(&self.folder, &refused.0.key, &refused.0.change)),
        }
    }

    fn collect(&mut self, block: bool) {
        while self.outstanding > 0 {
            let result = if block { self.results.recv().ok() } else { self.results.try_recv().ok() };
            let Some(result) = result else { return };
            self.outstanding -= 1;
            self.note(result);
        }
    }

    fn note(&mut self, result: Result<(), SaveError>) {
        self.failures.extend(result.err().inspect(|error| tracing::warn!("{error}")));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.collect(true);
    }
}
