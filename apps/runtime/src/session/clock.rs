//! Letting time pass: simulated, or by the wall clock.

use std::time::Duration;

use super::Session;
use crate::recording::format::Ending;
use crate::recording::replay::Replay;

impl Session {
    /// Runs ticks in simulated time, answering the world after each one that did anything.
    pub fn run_ticks(&mut self, count: u64) {
        if let Some(checker) = self.sync_checker.take_if(|_| self.replay.is_none()) {
            return self.run_checked_ticks(checker, count);
        }
        self.world.settle();
        self.handle_requests();
        let end = self.world.elapsed_ticks().saturating_add(count);
        while self.world.elapsed_ticks() < end && !self.world.has_quit() {
            let next = self.replay.as_ref().map(Replay::next_tick);
            if next.is_none() {
                self.release_replayed_input();
                self.host_io.await_work(&self.world).for_each(|event| self.dispatch(event));
                self.host_io.network.await_tick(&self.world);
            }
            let left = match next {
                // Work that those caused arrives a tick later.
                None if self.host_io.has_pending_work(&self.world) => 1,
                next => next.unwrap_or(end).min(end) - self.world.elapsed_ticks(),
            };
            let due = self.world.ticks_until_due().filter(|&due| due <= left);
            self.run_app(due.is_some(), |world| world.run_ticks(due.unwrap_or(left)));
            if due.is_some() {
                self.note_step(Ending::QuitByTick);
            }
            self.handle_requests();
        }
    }

    /// Runs the ticks that are due after this much wall time, but not beyond tick `stop`.
    pub fn advance(&mut self, mut elapsed: Duration, stop: Option<u64>) {
        self.world.settle();
        let (mut busy, is_paused) = (0, elapsed.is_zero());
        // One busy tick at a time, so that each can be hashed, and none runs ahead of a replay's events.
        while busy < self.world.catch_up_ticks() && !self.world.has_quit() {
            let stop = stop.into_iter().chain(self.replay.as_ref().map(Replay::next_tick)).min();
            let most = stop.map_or(elapsed, |stop| self.time_until(stop).min(elapsed));
            if !most.is_zero() {
                self.release_replayed_input();
            }
            let due = self.world.time_until_due().filter(|&due| due <= most);
            self.run_app(due.is_some(), |world| world.advance(due.unwrap_or(most)));
            elapsed -= due.unwrap_or(most);
            if due.is_some() {
                busy += 1;
                self.note_step(Ending::QuitByTick);
            }
            self.handle_requests();
            if elapsed.is_zero() || most.is_zero() {
                break;
            }
        }
        // A recording is heard as it plays, and a rewind is not.
        match self.replay {
            Some(_) if is_paused => self.host_io.sound.rejoin(&self.world),
            Some(_) => self.host_io.sound.follow(&self.world),
            None => {}
        }
    }

    /// The wall time until a tick, a replay or the network has work to do; `None` if only an event can cause any.
    pub fn time_until_due(&self) -> Option<Duration> {
        let entry = self.replay.as_ref().map(|replay| self.time_until(replay.next_tick()));
        let network =
            self.host_io.network.is_active().then(|| self.time_until(self.world.elapsed_ticks() + 1));
        self.world.time_until_due().into_iter().chain(entry).chain(network).min()
    }

    /// The wall time until a tick has run.
    pub fn time_until(&self, tick: u64) -> Duration {
        let ticks = tick.saturating_sub(self.world.elapsed_ticks());
        // A quarter of a tick to spare, so that rounding cannot leave it just short.
        let ticks =
            if ticks == 0 { 0.0 } else { ticks as f64 - f64::from(self.world.tick_fraction()) + 0.25 };
        self.world.period().mul_f64(ticks)
    }
}
