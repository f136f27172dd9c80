//! Events from other threads.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::message::encode;
use crate::error::{Error, Result};
use crate::files::work_queue::Waker;

/// The events of one sender that the app has not yet taken.
const MOST_UNREAD: usize = 65_536;

/// The host's end of an [`EventSender`]: its messages. Dropping it closes the sender.
#[derive(Default)]
pub(super) struct Inbox(Arc<Mutex<VecDeque<String>>>);

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub fn take(&self) -> VecDeque<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn sender<E>(&self, serial: u64, waker: Waker) -> EventSender<E> {
        EventSender { serial, inbox: Arc::downgrade(&self.0), waker, event: PhantomData }
    }
}

/// Sends events to a stage from any thread, and wakes the app. [`Context::event_sender`](crate::Context::event_sender)
/// makes one.
pub struct EventSender<E> {
    serial: u64,
    inbox: Weak<Mutex<VecDeque<String>>>,
    waker: Waker,
    event: PhantomData<fn(E)>,
}

impl<E> Clone for EventSender<E> {
    fn clone(&self) -> Self {
        Self { inbox: self.inbox.clone(), waker: Arc::clone(&self.waker), ..*self }
    }
}

impl<E> std::fmt::Debug for EventSender<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EventSender").finish_non_exhaustive()
    }
}

impl<E: Serialize + DeserializeOwned> EventSender<E> {
    /// Sends an event. It is an error once the scene or the app has ended, which is the thread's sign to stop.
    pub fn send(&self, event: E) -> Result {
        let (message, _) = encode(self.serial, event)?;
        let inbox =
            self.inbox.upgrade().ok_or_else(|| Error::other("the scene that made this sender has ended"))?;
        let mut unread = inbox.lock().unwrap_or_else(PoisonError::into_inner);
        if unread.len() >= MOST_UNREAD {
            return Err(Error::Limit { what: "the number of a sender's unread events", limit: MOST_UNREAD });
        }
        unread.push_back(message);
        drop(unread);
        (self.waker)();
        Ok(())
    }
}
