//! The user's request to close the window, which the app can refuse.

use std::cell::Cell;

use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{Context, Result};
use viewfinder_input::{InputEvent, Message};

const CHANNEL: &str = "viewfinder.close";

/// Sent to the main stage when the user asks to close the window. The app quits unless a listener refuses.
///
/// Cmd+Q on macOS asks too. Quit in its Dock does not, but [`App::on_exit`](crate::App::on_exit) runs then as well.
///
/// ```
/// # use viewfinder::prelude::*;
/// let mut app = Harness::new(|cx: &mut Context| {
///     cx.listen(cx.node(), |_, request: &CloseRequested| Ok(request.refuse()))?;
///     Ok(())
/// });
/// app.request_close();
/// assert!(!app.world().has_quit());
/// ```
#[derive(Debug)]
pub struct CloseRequested {
    is_refused: Cell<bool>,
}

impl CloseRequested {
    /// Keeps the app running, as when it first asks about unsaved work. It can [quit](Context::quit) later.
    pub fn refuse(&self) {
        self.is_refused.set(true);
    }
}

pub(crate) fn request() -> InputEvent {
    InputEvent::Message(CHANNEL.to_owned(), String::new())
}

pub(crate) fn install(cx: &mut Context) -> Result {
    let listener = |cx: &mut Context, message: &Message| {
        if message.channel == CHANNEL {
            let request = CloseRequested { is_refused: Cell::new(false) };
            deliver_now(cx, Recipients::Stage(cx.stage()), &request);
            if !request.is_refused.get() {
                cx.quit();
            }
        }
        Ok(())
    };
    cx.listen(cx.node(), listener).map(drop)
}
