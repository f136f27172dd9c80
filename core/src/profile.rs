//! The wall time that a world's passes take, for a profiler. Nothing in the world can read it.

use std::time::{Duration, Instant};

use crate::context::Context;

/// Summed over all ticks and settles since it was last taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct PassTimes {
    /// For each `Phase`, in order.
    pub phases: [Duration; 10],
    /// Behaviours, timers and services.
    pub behaviours: Duration,
}

/// Starts or stops the timing. A reset stops it too.
pub fn time_passes(cx: &mut Context, is_on: bool) {
    cx.pass_times = is_on.then(|| cx.pass_times.take().unwrap_or_default());
}

/// The times so far, which start again from zero.
pub fn take_pass_times(cx: &mut Context) -> PassTimes {
    cx.pass_times.as_deref_mut().map(std::mem::take).unwrap_or_default()
}

impl Context {
    #[inline]
    pub(crate) fn timed(
        &mut self,
        sum: impl FnOnce(&mut PassTimes) -> &mut Duration,
        work: impl FnOnce(&mut Self),
    ) {
        let start = self.pass_times.is_some().then(Instant::now);
        work(self);
        if let Some((start, times)) = start.zip(self.pass_times.as_deref_mut()) {
            *sum(times) += start.elapsed();
        }
    }
}
