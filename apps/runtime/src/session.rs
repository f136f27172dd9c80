//! A running world and the log of what reached it: the part that windows, headless runs and tests share.

use std::time::Duration;

use viewfinder_core::internal::{has_pending_assets, run_hook};
use viewfinder_core::{EventLog, Fault, Scene, World};
use viewfinder_input::{HostRequests, InputEvent};

use crate::arguments::Given;
use crate::cli::Options;
use crate::error::RunError;
use crate::outside::{self, Outside};
use crate::settings::{Hook, Settings};
use crate::{close, limits, scene_files};

/// Where copied text goes.
pub(crate) trait Clipboard {
    fn write(&mut self, text: String);
    fn read(&mut self) -> String;
}

/// Headless runs and tests leave the real clipboard alone.
impl Clipboard for String {
    fn write(&mut self, text: String) {
        *self = text;
    }

    fn read(&mut self) -> String {
        self.clone()
    }
}

pub(crate) struct Session {
    pub world: World,
    pub log: EventLog<InputEvent>,
    pub clipboard: Box<dyn Clipboard>,
    /// What the world last wanted of its window.
    pub requests: HostRequests,
    /// Whether any hook has failed.
    pub has_failed: bool,
    pub outside: Outside,
    exit_hooks: Vec<Hook>,
}

impl Session {
    pub fn start(settings: &Settings, options: &Options, scene: Scene, seed: u64) -> Result<Self, RunError> {
        let (size, scale) = (options.size.unwrap_or(settings.size), options.scale.unwrap_or(1.0));
        limits::check_screen(size, scale).map_err(RunError::Usage)?;
        let given = options.given.clone();
        let mut builder = World::builder()
            .seed(seed)
            .size(size.x, size.y)
            .scale_factor(scale)
            .tick_rate(settings.tick_rate);
        let outside = Outside::new(settings, options);
        builder = builder.setup(outside.setup()).setup(scene_files::install).setup(close::install).setup(
            move |cx| {
                *cx.extension_mut::<Given>() = given.clone();
                Ok(())
            },
        );
        if let Some(threads) = options.threads {
            builder = builder.threads(threads);
        }
        for setup in settings.setups.iter().cloned() {
            builder = builder.setup(move |cx| setup(cx));
        }
        let mut session = Self {
            world: builder.scene(scene).build()?,
            log: EventLog::default(),
            clipboard: Box::new(String::new()),
            requests: HostRequests::default(),
            has_failed: false,
            outside,
            exit_hooks: settings.exit_hooks.clone(),
        };
        session.serve();
        Ok(session)
    }

    /// Logs an event and gives it to the world.
    pub fn dispatch(&mut self, event: InputEvent) {
        self.dispatch_only(event);
        self.serve();
    }

    fn dispatch_only(&mut self, event: InputEvent) {
        outside::apply(&mut self.world, &event);
        if self.log.iter().len() < limits::LOGGED_EVENTS {
            self.log.record(&self.world, event);
        }
    }

    /// Runs ticks in simulated time, answering the world after each one that did anything.
    pub fn run_ticks(&mut self, count: u64) {
        self.world.settle();
        self.serve();
        let end = self.world.elapsed_ticks().saturating_add(count);
        while self.world.elapsed_ticks() < end && !self.world.has_quit() {
            self.outside.await_loads(&self.world).for_each(|event| self.dispatch(event));
            // Loads that those caused arrive a tick later.
            let left = if has_pending_assets(&self.world) { 1 } else { end - self.world.elapsed_ticks() };
            self.world.run_ticks(self.world.ticks_until_due().map_or(left, |due| due.min(left)));
            self.serve();
        }
    }

    /// Runs the ticks that are due after this much wall time, but not beyond tick `stop`.
    pub fn advance(&mut self, elapsed: Duration, stop: Option<u64>) {
        let most = stop.map_or(Duration::MAX, |stop| self.time_until(stop));
        self.world.advance(elapsed.min(most));
        self.serve();
    }

    /// The wall time until a tick has run.
    pub fn time_until(&self, tick: u64) -> Duration {
        let ticks = tick.saturating_sub(self.world.elapsed_ticks());
        // A quarter of a tick to spare, so that rounding cannot leave it just short.
        let ticks =
            if ticks == 0 { 0.0 } else { ticks as f64 - f64::from(self.world.tick_fraction()) + 0.25 };
        Duration::from_secs_f64(ticks / f64::from(self.world.tick_rate()))
    }

    /// Does what the world asks of its host. Answers are events like any other.
    fn serve(&mut self) {
        self.outside.exchange(&self.world).into_iter().for_each(|event| self.dispatch_only(event));
        self.requests = HostRequests::take(&mut self.world);
        if let Some(text) = self.requests.copied.take() {
            self.clipboard.write(text);
        }
        if self.requests.wants_paste {
            let text = self.clipboard.read();
            self.dispatch_only(InputEvent::Paste(text));
        }
    }

    /// Starts again and plays the log up to a tick.
    pub fn replay(&mut self, tick: u64) {
        self.outside.begin_replay(&self.log);
        self.log.replay(&mut self.world, tick, outside::apply);
        self.log.truncate(tick);
        self.outside.end_replay(&self.world, &self.log);
        // The answers to these are in the log.
        self.requests = HostRequests::take(&mut self.world);
    }

    pub fn take_faults(&mut self) -> Vec<Fault> {
        let faults = self.world.take_faults();
        self.has_failed |= !faults.is_empty();
        faults
    }

    pub fn print_faults(&mut self) {
        for fault in self.take_faults() {
            eprintln!("error: {fault}");
        }
    }

    /// Runs the exit hooks, then every removal hook.
    pub fn finish(&mut self) {
        for hook in std::mem::take(&mut self.exit_hooks) {
            let node = self.world.node();
            let mut verdict = Ok(());
            run_hook(&mut self.world, node, "App", "on_exit", |cx| {
                verdict = hook(cx);
                Ok(())
            });
            if let Err(error) = verdict {
                eprintln!("error: {error}");
                self.has_failed = true;
            }
        }
        self.world.unload();
        self.outside.flush();
        self.serve();
    }
}
