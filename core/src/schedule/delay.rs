//! Lengths of simulated time.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A length of simulated time. Waits count ticks, so seconds are rounded to the nearest tick.
///
/// A `Duration` converts to one, and so does a plain number of seconds: `cx.every(0.5, …)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Delay {
    /// A number of ticks.
    Ticks(u64),
    /// A number of seconds. A negative one, or NaN, counts as none.
    Seconds(f32),
}

impl Delay {
    /// The number of ticks at this many ticks a second.
    pub fn in_ticks(self, tick_rate: u32) -> u64 {
        match self {
            Self::Ticks(ticks) => ticks,
            Self::Seconds(seconds) => (f64::from(seconds) * f64::from(tick_rate)).round() as u64,
        }
    }
}

impl From<f32> for Delay {
    fn from(seconds: f32) -> Self {
        Self::Seconds(seconds)
    }
}

impl From<Duration> for Delay {
    fn from(duration: Duration) -> Self {
        Self::Seconds(duration.as_secs_f32())
    }
}
