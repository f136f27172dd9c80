//! The host's side of saves: it outlasts resets, answers reads, and does the writing.
//!
//! A world reads each save once and keeps it. What it read is logged, and a replay is given that in place of the disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use viewfinder_core::Context;
use viewfinder_core::extend::stages;
use viewfinder_core::internal::assets::HostWaker;
use viewfinder_core::internal::files::WorkQueue;
use viewfinder_input::InputEvent;

use super::disk::{self, Change, Content, Writer};
use super::format::{SaveError, SaveFailed};
use super::own_folder::{self, OwnFolder};

const READ: &str = "viewfinder.save";
const FAILED: &str = "viewfinder.save-failed";

/// A change that the writer has yet to make.
struct Pending {
    key: String,
    /// Set when a later write makes this one needless. `None` if it is no write.
    is_outdated: Option<Arc<AtomicBool>>,
    result: Receiver<Result<(), SaveError>>,
}

#[derive(Default)]
struct State {
    /// Without one, saves last as long as the process.
    folder: Option<PathBuf>,
    /// Claimed when it is first needed.
    own_folder: Option<OwnFolder>,
    /// Whether the folder is only read, and changes stay in memory.
    is_read_only: bool,
    memory: BTreeMap<String, Content>,
    /// During a replay, what the logged run read.
    replayed: Option<BTreeMap<String, Content>>,
    /// For the log.
    messages: Vec<InputEvent>,
    queue: WorkQueue,
    writer: Arc<Mutex<Writer>>,
    pending: VecDeque<Pending>,
}

impl State {
    fn path_of(&mut self, key: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        match key.strip_prefix(own_folder::KEY_PREFIX) {
            None => Some(disk::path_of(folder, key)),
            // A claim moves files.
            Some(_) if self.is_read_only => None,
            Some(key) => Some(disk::path_of(
                &self.own_folder.get_or_insert_with(|| OwnFolder::claim(folder)).path,
                key,
            )),
        }
    }

    /// Notes the results that are ready, and waits for those of the first `awaited` changes.
    fn collect(&mut self, awaited: usize) {
        for index in 0.. {
            let Some(Pending { result, .. }) = self.pending.front() else { return };
            let Some(result) = (if index < awaited { result.recv().ok() } else { result.try_recv().ok() })
            else {
                return;
            };
            self.pending.pop_front();
            if let Err(error) = result {
                tracing::warn!("{error}");
                self.messages.push(message(FAILED, &error));
            }
        }
    }

    fn send_to_writer(&mut self, key: &str, path: PathBuf, change: Change) {
        let is_outdated =
            matches!(change, Change::Write(..) | Change::WriteGame(_)).then(Arc::<AtomicBool>::default);
        // A slider saves at every step, and only the last one matters.
        let earlier = self.pending.iter().rfind(|it| it.key == key).filter(|_| is_outdated.is_some());
        earlier.and_then(|it| it.is_outdated.as_ref()).inspect(|it| it.store(true, Ordering::Relaxed));
        let (writer, may_skip) = (Arc::clone(&self.writer), is_outdated.clone());
        let result = self.queue.add(move || match may_skip {
            Some(may_skip) if may_skip.load(Ordering::Relaxed) => Ok(()),
            _ => writer.lock().unwrap_or_else(PoisonError::into_inner).apply(&path, &change),
        });
        self.pending.push_back(Pending { key: key.to_owned(), is_outdated, result });
    }
}

/// Shared by a session and its world. The default keeps saves in memory.
#[derive(Clone, Default)]
pub(crate) struct SaveStore(Rc<RefCell<State>>);
viewfinder_core::resource!(SaveStore, HostLink);

impl SaveStore {
    pub fn new(folder: Option<PathBuf>, is_read_only: bool) -> Self {
        Self(Rc::new(RefCell::new(State { folder, is_read_only, ..State::default() })))
    }

    /// Has failures reported when they happen. Without this, [`take_messages`](Self::take_messages) waits for the disk.
    pub fn wake_with(&self, waker: HostWaker) {
        self.0.borrow().queue.wake_with(waker);
    }

    pub(super) fn read(&self, key: &str) -> Content {
        let state = &mut *self.0.borrow_mut();
        let logged = state.replayed.as_ref().and_then(|logged| logged.get(key));
        let content = logged.or(state.memory.get(key)).cloned().unwrap_or_else(|| {
            state.collect(state.pending.iter().rposition(|it| it.key == key).map_or(0, |last| last + 1));
            state.path_of(key).map_or(Content::Nothing, |path| disk::read(&path))
        });
        let content = match content {
            Content::Draft(draft) => draft.text().map_or(Content::Nothing, |text| Content::Text(text.into())),
            Content::Game(game) => Content::Text(super::games::to_text(&game.to_bytes())),
            content => content,
        };
        state.messages.push(message(READ, &(key, &content)));
        content
    }

    pub(super) fn change(&self, key: &str, change: Change) {
        let state = &mut *self.0.borrow_mut();
        match state.path_of(key).filter(|_| !state.is_read_only) {
            _ if state.replayed.is_some() => {}
            Some(path) => state.send_to_writer(key, path, change),
            None => _ = state.memory.insert(key.to_owned(), change.content()),
        }
    }

    /// The reads and the failed writes since the last call, to be logged and given to [`receive`].
    pub fn take_messages(&self) -> Vec<InputEvent> {
        let state = &mut *self.0.borrow_mut();
        state.collect(if state.queue.has_waker() { 0 } else { usize::MAX });
        std::mem::take(&mut state.messages)
    }

    /// Waits until all is written.
    pub fn flush(&self) {
        self.0.borrow_mut().collect(usize::MAX);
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
