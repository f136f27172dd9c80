//! The wall time that a world's passes take, for a profiler. Nothing in the world can read it.

use std::time::Duration;

/// Summed over all ticks and settles since it was last taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct PassTimes {
    /// For each `Phase`, in order.
    pub phases: [Duration; 10],
    /// Behaviours, timers and services.
    pub behaviours: Duration,
}
