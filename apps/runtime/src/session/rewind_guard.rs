//! Notices what a rewind would do again: what an app does to the outside by itself, and not as a side effect.
//!
//! A rewind runs the app's handlers again, and nothing can stop one from calling `std::fs::write`. So the developer
//! tools ask before they rewind a run in which there was a sign of that.

use std::fs;

/// What this thread has written so far, as Linux counts it.
#[derive(Clone, Copy)]
pub(super) struct WriteCounts {
    to_disk: u64,
    to_anything: u64,
    /// The lengths of standard output and standard error, which may be files.
    printed: u64,
}

impl WriteCounts {
    fn now() -> Option<Self> {
        let text = fs::read_to_string("/proc/thread-self/io").ok()?;
        let count = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        let length = |path: &str| fs::metadata(path).map_or(0, |file| file.len());
        let printed = length("/proc/self/fd/1") + length("/proc/self/fd/2");
        Some(Self { to_disk: count("write_bytes:")?, to_anything: count("wchar:")?, printed })
    }

    fn has_written_a_file_since(self, before: Self) -> bool {
        self.to_disk > before.to_disk
            && self.to_anything - before.to_anything > self.printed.saturating_sub(before.printed)
    }
}

#[derive(Default)]
pub(crate) struct RewindGuard {
    is_on: bool,
    /// The first tick at which the app wrote a file.
    wrote_at: Option<u64>,
    /// Whether a password was typed that no side effect has followed.
    #[cfg_attr(not(feature = "devtools"), allow(dead_code))]
    has_loose_password: bool,
}

impl RewindGuard {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    /// Call it before the app's code runs, and give the result to [`after`](Self::after).
    pub(super) fn before(&self) -> Option<WriteCounts> {
        (cfg!(target_os = "linux") && self.is_on && self.wrote_at.is_none()).then(WriteCounts::now)?
    }

    /// Code that `knew_of_replays` started a side effect or asked whether it is being replayed, and is trusted.
    pub(super) fn after(&mut self, before: Option<WriteCounts>, tick: u64, knew_of_replays: bool) {
        if knew_of_replays {
            self.has_loose_password = false;
        } else if before.and_then(|it| Some(WriteCounts::now()?.has_written_a_file_since(it))) == Some(true) {
            self.wrote_at = Some(tick);
        }
    }

    pub(super) fn note_password(&mut self) {
        self.has_loose_password = self.is_on;
    }
}

#[cfg(feature = "devtools")]
impl RewindGuard {
    /// Why a rewind may do harm.
    pub fn warning(&self) -> Option<String> {
        let risk = match self.wrote_at {
            Some(tick) => format!("The app wrote a file at tick {tick}, and a rewind would write it again."),
            None if self.has_loose_password => "A password was typed, and a rewind may send it again.".into(),
            None => return None,
        };
        Some(format!("{risk} Work that is done through cx.side_effect is never repeated."))
    }

    /// The run was reset.
    pub fn forget(&mut self) {
        *self = Self::new(self.is_on);
    }
}
