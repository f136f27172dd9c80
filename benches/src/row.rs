//! What a benchmark declares and what it hands back.

use std::time::Duration;

use crate::timer::Timer;

/// Why a row does not count: the two sides disagree, or it could not be set up.
pub type Failure = Box<dyn std::error::Error>;

/// One line of the table.
#[derive(Clone, Copy)]
pub struct Row {
    pub(crate) name: &'static str,
    pub(crate) peer: &'static str,
    pub(crate) target: Option<f64>,
    pub(crate) against_ourselves: bool,
    pub(crate) has_separate_peer: bool,
    pub(crate) run: fn(&mut Timer) -> Result<Times, Failure>,
}

impl Row {
    /// A row whose `run` checks that we and `peer` agree, then times both.
    pub const fn new(
        name: &'static str,
        peer: &'static str,
        run: fn(&mut Timer) -> Result<Times, Failure>,
    ) -> Self {
        Self { name, peer, target: None, against_ourselves: false, has_separate_peer: false, run }
    }

    /// The ratio to reach: the peer's time over ours.
    pub const fn target(mut self, ratio: f64) -> Self {
        self.target = Some(ratio);
        self
    }

    /// Says that the row starts a [`Peer`](crate::Peer), so that it runs only with `--all`.
    pub const fn separate_peer(mut self) -> Self {
        self.has_separate_peer = true;
        self
    }

    /// Labels the row as one whose peer is another way of using Viewfinder.
    pub const fn against_ourselves(mut self) -> Self {
        self.against_ourselves = true;
        self
    }
}

/// A row's result.
#[derive(Clone, Debug)]
pub struct Times {
    pub(crate) ours_ns: f64,
    pub(crate) peer_ns: f64,
    pub(crate) peer: Option<String>,
    pub(crate) note: Option<String>,
}

impl Times {
    /// Nanoseconds for one unit of the row's work on each side.
    pub fn new(ours_ns: f64, peer_ns: f64) -> Self {
        Self { ours_ns, peer_ns, peer: None, note: None }
    }

    /// Names the peer that was fastest, in a row that tries several.
    pub fn peer(mut self, name: impl Into<String>) -> Self {
        self.peer = Some(name.into());
        self
    }

    /// Adds a remark to the row, such as the CPU's share of a frame.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.note = Some(note.into());
        self
    }
}

/// One entry of the scaling report.
#[derive(Clone, Copy)]
pub struct Scaling {
    /// Its name, such as `scaling-movers`.
    pub name: &'static str,
    /// The size that counts as 1×.
    pub usual_size: usize,
    /// Builds a job of the given size and returns one step of it. Peak memory covers the building and a few
    /// steps; time and allocations are those of a later step.
    pub build: fn(usize) -> Result<Step, Failure>,
}

/// A job whose time must grow no faster than its size, or not at all where what it counts is idle.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    pub name: &'static str,
    pub sizes: [usize; 2],
    /// Builds a job of the given size, checks that it is done, and returns the time of the part that counts.
    pub run: fn(usize) -> Result<Duration, Failure>,
}

/// One step of a job: a tick, a pick, a frame.
pub type Step = Box<dyn FnMut()>;
