//! Where a script has got to, in a window whose ticks follow the wall clock.

use std::time::Duration;

use viewfinder_input::InputEvent;

use crate::testing::script::command::{Command, Script};

pub(super) enum Next<'a> {
    /// Perform this command, which is on this line.
    Command(usize, &'a Command),
    /// There is nothing to do at this tick.
    Wait,
    /// The ticks of `--ticks` have run.
    Exit,
}

pub(super) struct ScriptPlayer<'a> {
    pub script: &'a Script,
    /// The tick that the script or `--ticks` is waiting for.
    pub stop: Option<u64>,
    next_command: usize,
    /// The ticks to run after the script, before exiting.
    last_ticks: Option<u64>,
    is_on_last_wait: bool,
    has_lost_focus: bool,
    /// The part of a tick that it has waited while the tools had the app paused.
    paused_for: Duration,
}

impl<'a> ScriptPlayer<'a> {
    pub fn new(script: &'a Script, last_ticks: Option<u64>) -> Self {
        Self {
            script,
            stop: None,
            next_command: 0,
            last_ticks,
            is_on_last_wait: false,
            has_lost_focus: false,
            paused_for: Duration::ZERO,
        }
    }

    /// What to do at tick `now`.
    pub fn advance(&mut self, now: u64) -> Next<'a> {
        while self.stop.is_none_or(|stop| now >= stop) {
            self.stop = None;
            let command = self.script.commands.get(self.next_command);
            self.next_command += usize::from(command.is_some());
            let ticks = match (command, self.last_ticks) {
                (Some((_, Command::Wait(ticks))), _) => *ticks,
                (Some((line, command)), _) => return Next::Command(*line, command),
                (None, None) => break,
                (None, Some(_)) if self.is_on_last_wait => return Next::Exit,
                (None, Some(ticks)) => {
                    self.is_on_last_wait = true;
                    ticks
                }
            };
            self.stop = Some(now + ticks);
        }
        Next::Wait
    }

    /// Whether the world must have the focus for a command. A script's pads work as they do headless, whichever
    /// window the user is in, until the script itself gives the focus away.
    pub fn needs_focus(&mut self, command: &Command) -> bool {
        let Command::Event(event) = command else { return false };
        self.has_lost_focus |= *event == InputEvent::FocusLost;
        !self.has_lost_focus
            && matches!(event, InputEvent::PadButton(..) | InputEvent::PadStick(..) | InputEvent::Midi(_))
    }

    /// Counts time toward the current wait while the app is paused, and so runs no ticks.
    pub fn wait_paused(&mut self, elapsed: Duration, tick_rate: u32) {
        let Some(stop) = &mut self.stop else { return };
        let period = Duration::from_secs(1) / tick_rate;
        let ticks = (self.paused_for + elapsed).div_duration_f64(period) as u32;
        self.paused_for = (self.paused_for + elapsed).saturating_sub(period * ticks);
        *stop = stop.saturating_sub(ticks.into());
    }
}
