//! What a session does with the hooks that fail: it keeps them for tests, logs them and tells the user, but without
//! letting one error that keeps coming drown everything else.

use std::collections::BTreeMap;

use tracing::Level;
use viewfinder_core::Fault;
use viewfinder_input::{InputEvent, Modifiers, TouchPhase};

use super::Session;
use crate::app::error_notice::ErrorReported;
use crate::devtools::log;

/// This many faults are kept until they are taken, and this many different errors are told apart.
const MOST_KEPT: usize = 256;
const LONGEST_MESSAGE: usize = 400;
/// An error that is still coming is reported again after this many seconds.
const REMINDER: u64 = 60;

#[derive(Default)]
struct Repeats {
    count: u64,
    reported_at: u64,
}

#[derive(Default)]
pub(super) struct Faults {
    kept: Vec<Fault>,
    /// By an error's text without its digits, since an id or a count in it makes no other error.
    repeats: BTreeMap<String, Repeats>,
    unlogged: Vec<String>,
    unsent: Vec<ErrorReported>,
}

/// Whether an event is something that the user did on purpose, and expects an answer to.
pub(super) fn is_command(event: &InputEvent) -> bool {
    use InputEvent::{FileDropped, MouseDown, MouseUp, PadButton, Touch};
    event.keystroke(Modifiers::NONE).is_some()
        || matches!(
            event,
            MouseDown(_) | MouseUp(_) | PadButton(..) | FileDropped(_) | Touch(_, TouchPhase::Up, _)
        )
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl Faults {
    /// Counts an error. Returns how often it has come, and whether it is time to report it.
    fn count(&mut self, message: &str, now: u64, reminder: u64) -> (u64, bool) {
        let key: String = message.chars().filter(|character| !character.is_ascii_digit()).collect();
        let is_old = |repeats: &Repeats| now.abs_diff(repeats.reported_at) >= reminder;
        if self.repeats.len() >= MOST_KEPT && !self.repeats.contains_key(&key) {
            self.repeats.retain(|_, repeats| !is_old(repeats));
            if self.repeats.len() >= MOST_KEPT {
                return (1, false);
            }
        }
        let repeats = self.repeats.entry(key).or_default();
        repeats.count += 1;
        let is_due = repeats.count.is_power_of_two() || is_old(repeats);
        if is_due {
            repeats.reported_at = now;
        }
        (repeats.count, is_due)
    }
}

impl Session {
    /// Takes the world's new faults. Those that answer a [command](is_command) are always shown to the user.
    pub(super) fn collect_faults(&mut self, mut answers_command: bool) {
        let (now, reminder) = (self.world.elapsed_ticks(), REMINDER * u64::from(self.world.tick_rate()));
        for fault in self.world.take_faults() {
            self.has_failed = true;
            let (message, details) = (shortened(&fault.error.to_string()), fault.to_string());
            let (count, is_due) = self.faults.count(&message, now, reminder);
            if is_due && self.faults.unlogged.len() < MOST_KEPT {
                let times = if count > 1 { format!("; {count} times so far") } else { String::new() };
                // The cause comes first, since the reader may be the app's user.
                let Fault { error, hook, owner, node, name, .. } = &fault;
                let kind = if node.is_some() { "on node" } else { "in scene" };
                let place = name.as_ref().map(|name| format!(", {kind} {name:?}")).unwrap_or_default();
                self.faults.unlogged.push(format!("{error} (from `{hook}` of {owner}{place}{times})"));
            }
            // A replay's notices are among its events.
            if (std::mem::take(&mut answers_command) || is_due) && self.replay.is_none() {
                self.faults.unsent.push(ErrorReported { message, details: shortened(&details), count });
            }
            if self.faults.kept.len() < MOST_KEPT {
                self.faults.kept.push(fault);
            }
        }
    }

    /// Tells the world of the errors that the user should see.
    pub(super) fn send_error_reports(&mut self) {
        for report in std::mem::take(&mut self.faults.unsent) {
            if self.exit_hooks.is_some() && !self.world.has_quit() {
                self.dispatch_only(report.to_event());
            }
        }
    }

    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.collect_faults(false);
        std::mem::take(&mut self.faults.kept)
    }

    pub(super) fn log_faults(&mut self) {
        self.take_faults();
        for line in self.faults.unlogged.drain(..) {
            eprintln!("error: {line}");
            log::add(Level::ERROR, line);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use crate::prelude::*;

    const ALERT: &str = "Something went wrong: the disk is full";

    /// An app whose Save button fails while the flag is set.
    fn editor() -> (Harness, Rc<Cell<bool>>) {
        let is_full = Rc::new(Cell::new(true));
        let disk = Rc::clone(&is_full);
        let scene = move |cx: &mut Context| {
            let disk = Rc::clone(&disk);
            let save = move |_: &mut Context| match disk.get() {
                true => Err(std::io::Error::other("the disk is full").into()),
                false => Ok(()),
            };
            cx.spawn(Button::new("Save").on_click(save)).finish()
        };
        (Harness::new(scene).tolerating_faults(), is_full)
    }

    fn alerts(app: &Harness) -> usize {
        app.world().find_widgets(Role::Alert, ALERT).len()
    }

    #[test]
    fn each_failed_press_shows_one_notice_that_can_be_dismissed() {
        let (mut app, is_full) = editor();
        let nodes = app.world().counts().nodes;
        for _ in 0..7 {
            assert_eq!(alerts(app.click("Save").click("Save")), 1);
            assert_eq!(app.click("Dismiss").world().counts().nodes, nodes);
        }
        is_full.set(false);
        assert_eq!((alerts(app.click("Save")), app.take_faults().len()), (0, 14));
    }

    #[test]
    fn a_replay_shows_the_notices_of_its_run_whatever_fails_in_the_replay() {
        for fails_in_run in [true, false] {
            let (mut app, is_full) = editor();
            is_full.set(fails_in_run);
            app.wait(1).click("Save");
            is_full.set(!fails_in_run);
            assert_eq!(alerts(app.assert_replays()), usize::from(fails_in_run));
        }
    }

    #[test]
    fn a_timer_that_always_fails_floods_neither_the_screen_nor_the_logs() {
        let scene = |cx: &mut Context| {
            cx.every(Delay::Ticks(1), |cx| Err(Error::other(format!("cannot save tick {}", cx.ticks()))))
                .map(drop)
        };
        let mut app = Harness::new(scene).tolerating_faults();
        app.wait(1000);
        assert_eq!((app.session.faults.unlogged.len(), app.session.log.iter().len()), (10, 10));
        assert_eq!(app.world().find_widgets(Role::Button, "Dismiss").len(), 3);
        assert!(app.session.has_failed);
    }

    #[test]
    fn an_app_can_show_errors_in_its_own_way() {
        let (mut app, _) = editor();
        let (world, heard) = (app.world_mut(), Rc::new(Cell::new(0)));
        let (root, count) = (world.node(), Rc::clone(&heard));
        let own = move |cx: &mut Context, error: &ErrorReported| {
            count.set(error.count);
            cx.consume_event();
            Ok(())
        };
        world.listen(root, own).unwrap();
        assert_eq!((alerts(app.click("Save")), heard.get()), (0, 1));
    }

    #[test]
    fn typed_text_is_committed_before_the_app_is_asked_to_close() {
        struct Weight(i32);
        impl Service for Weight {}
        let mut app = Harness::new(|cx: &mut Context| {
            cx.add_service(Weight(1))?;
            cx.listen(cx.node(), |cx, request: &CloseRequested| {
                cx.service::<Weight>().map(|weight| _ = (weight.0 == 42).then(|| request.refuse()))
            })?;
            cx.spawn(NumberField::new(0).bind(|it: &mut Weight| &mut it.0)).name("weight").finish()
        });
        assert!(!app.click("weight").type_text("42").request_close().world().has_quit());
    }
}
