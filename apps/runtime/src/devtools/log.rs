//! Where `tracing` goes: warnings to standard error, and all from `info` up to the log of the developer tools.

use std::collections::VecDeque;
use std::fmt::{self, Write as _};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{LevelFilter, dynamic_filter_fn};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt as _};
use tracing_subscriber::util::SubscriberInitExt as _;

use crate::devtools::watch::bounded;

const KEPT_LINES: usize = 500;

#[derive(Clone, PartialEq)]
pub(crate) struct LogLine {
    pub level: Level,
    pub text: String,
    /// How often it came in a row.
    pub count: u32,
}

static LINES: Mutex<VecDeque<LogLine>> = Mutex::new(VecDeque::new());
/// How many tools are on. While none is, only warnings and errors are kept.
pub(crate) static READERS: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn lines() -> MutexGuard<'static, VecDeque<LogLine>> {
    LINES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn add(level: Level, text: impl fmt::Display) {
    if !cfg!(feature = "devtools") {
        return;
    }
    let text = bounded(format_args!("{text}"));
    let mut lines = lines();
    match lines.back_mut() {
        Some(last) if last.level == level && last.text == text => last.count = last.count.saturating_add(1),
        _ => lines.push_back(LogLine { level, text, count: 1 }),
    }
    if lines.len() > KEPT_LINES {
        lines.pop_front();
    }
}

struct ToTools;

impl<S: Subscriber> Layer<S> for ToTools {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            _ = match field.name() {
                "message" => write!(text, "{value:?} "),
                name => write!(text, "{name}={value:?} "),
            };
        });
        add(*event.metadata().level(), text.trim_end());
    }
}

/// An app that has set up its own logging keeps it.
pub(crate) fn install() {
    let terminal = tracing_subscriber::fmt::layer().with_writer(io::stderr).without_time();
    let is_wanted = dynamic_filter_fn(|event, _| {
        *event.level() <= if READERS.load(Ordering::Relaxed) > 0 { Level::INFO } else { Level::WARN }
    });
    let tools = ToTools.with_filter(is_wanted.with_max_level_hint(Level::INFO));
    // winit warns of a display's quirks, about which the user of an app can do nothing.
    let worth_printing = tracing_subscriber::filter::Targets::new()
        .with_default(LevelFilter::WARN)
        .with_target("winit", LevelFilter::ERROR);
    _ = tracing_subscriber::registry()
        .with(terminal.with_filter(worth_printing))
        .with(cfg!(feature = "devtools").then_some(tools))
        .try_init();
}

/// Writes lines to the log of the developer tools. An app needs it only if it sets up a `tracing` subscriber of its
/// own: `fmt::layer().with_writer(ToolsLog::new)`.
#[derive(Debug, Default)]
pub struct ToolsLog {
    pending: Vec<u8>,
}

impl ToolsLog {
    /// A writer. What it was given is shown when it is flushed or dropped.
    pub fn new() -> Self {
        Self::default()
    }
}

impl io::Write for ToolsLog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        for line in String::from_utf8_lossy(&std::mem::take(&mut self.pending)).lines() {
            let named = |level: &Level| line.split_whitespace().take(2).any(|word| word == level.as_str());
            add([Level::ERROR, Level::WARN].into_iter().find(named).unwrap_or(Level::INFO), line);
        }
        Ok(())
    }
}

impl Drop for ToolsLog {
    fn drop(&mut self) {
        _ = io::Write::flush(self);
    }
}
