//! The user's request to close the window, which the app can refuse.

use std::cell::Cell;
use viewfinder_core::internal::schedule::fault_count;

use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{Context, Delay, Result};
use viewfinder_input::{InputEvent, Message};

const CHANNEL: &str = "viewfinder.close";
const RESET: &str = "reset";
/// A second request within this time means that the user has seen the failure, and wants to close anyway.
const INSISTING: Delay = Delay::Seconds(30.0);

/// Sent to the main stage when the user asks to close the main window. The app quits unless a listener refuses.
/// A listener that fails, as when it cannot save, also keeps the app open, unless the user asks again within 30 seconds.
/// A reset by the developer tools also ends the run, so it is asked for, and refused, in the same way.
///
/// On macOS, Cmd+Q and Quit in the Dock ask too.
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

/// The tick at which a listener failed, if one did at the last request.
#[derive(Clone, Default)]
struct FailedAt(Option<u64>);
viewfinder_core::resource!(FailedAt, State; transient);

/// The app's answer to the last request.
#[derive(Clone, Default)]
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
            let (faults, now) = (fault_count(cx), cx.ticks());
            viewfinder_ui::internal::commit_before_input(cx, None);
            let request = CloseRequested { is_refused: Cell::new(false), is_reset: message.payload == RESET };
            deliver_now(cx, Recipients::Stage(cx.stage()), &request);
            let has_failed = fault_count(cx) > faults;
            let failed_at = std::mem::replace(cx.resource_mut(), FailedAt(has_failed.then_some(now))).0;
            if has_failed
                && failed_at.is_none_or(|then| now.abs_diff(then) > INSISTING.in_ticks(cx.tick_rate()))
            {
                request.refuse();
            }
            *cx.resource_mut() = WasRefused(request.is_refused.get());
            if !request.is_refused.get() && !request.is_reset {
                cx.quit();
            }
        }
        Ok(())
    };
    cx.listen(cx.node(), listener).map(drop)
}
