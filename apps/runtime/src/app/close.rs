//! The user's request to close the window, which the app can refuse.

use std::cell::Cell;

use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{Context, Result};
use viewfinder_input::{InputEvent, Message};

const CHANNEL: &str = "viewfinder.close";
const RESET: &str = "reset";

/// Sent to the main stage when the user asks to close the window. The app quits unless a listener refuses.
/// A reset by the developer tools also ends the run, so it is asked for, and refused, in the same way.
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
    is_reset: bool,
}

impl CloseRequested {
    /// Keeps the app running, as when it first asks about unsaved work. It can [quit](Context::quit) later.
    pub fn refuse(&self) {
        self.is_refused.set(true);
    }

    /// Whether the developer tools ask, in order to start the app again.
    pub fn is_reset(&self) -> bool {
        self.is_reset
    }
}

/// The app's answer to the last request.
#[derive(Default)]
#[cfg_attr(not(feature = "devtools"), allow(dead_code))]
struct WasRefused(bool);
viewfinder_core::resource!(WasRefused, Cache);

#[cfg(feature = "devtools")]
pub(crate) fn was_refused(cx: &Context) -> bool {
    cx.resource::<WasRefused>().is_some_and(|answer| answer.0)
}

#[cfg(feature = "devtools")]
pub(crate) fn reset_request() -> InputEvent {
    InputEvent::Message(CHANNEL.to_owned(), RESET.to_owned())
}

pub(crate) fn request() -> InputEvent {
    InputEvent::Message(CHANNEL.to_owned(), String::new())
}

pub(crate) fn install(cx: &mut Context) -> Result {
    let listener = |cx: &mut Context, message: &Message| {
        if message.channel == CHANNEL {
            viewfinder_ui::internal::commit_before_input(cx, None);
            let request = CloseRequested { is_refused: Cell::new(false), is_reset: message.payload == RESET };
            deliver_now(cx, Recipients::Stage(cx.stage()), &request);
            *cx.resource_mut() = WasRefused(request.is_refused.get());
            if !request.is_refused.get() && !request.is_reset {
                cx.quit();
            }
        }
        Ok(())
    };
    cx.listen(cx.node(), listener).map(drop)
}
