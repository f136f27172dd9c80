//! Playing a recording, or the run's own past, and handing the world back to its user.

use viewfinder_input::{HostRequests, Input as _, InputEvent};

use super::Session;
use crate::app::cli::Options;
use crate::app::settings::Settings;
use crate::error::RunError;
use crate::recording::format::{Entry, Recording};
use crate::recording::header::{Header, STATE_VERSION};
use crate::recording::replay::{Replay, leaves_something_held};

/// Reads the file of `--replay`, if that was given, and sets the options that it was recorded with.
pub(super) fn load(settings: &Settings, options: &mut Options) -> Result<Option<(Header, Replay)>, RunError> {
    let Some(path) = options.replay.clone() else { return Ok(None) };
    let refuse = |why: String| RunError::Usage(format!("cannot replay {}: {why}", path.display()));
    let mut recording = Recording::read(&path).map_err(refuse)?;
    if options.record.as_ref().is_some_and(|record| record.canonicalize().ok() == path.canonicalize().ok()) {
        return Err(refuse("--record would write over it; record to another file".into()));
    }
    recording.header.apply_to(settings, options).map_err(refuse)?;
    if !options.headless {
        recording.stop_short_of_quitting();
    }
    let Recording { header, mut entries, last_tick, ending } = recording;
    if ending.is_none() {
        eprintln!(
            "warning: {} is cut off; it plays as far as it is whole, to tick {last_tick}",
            path.display()
        );
    }
    if header.state_version != STATE_VERSION {
        eprintln!(
            "warning: {}: its state hashes are those of another release of Viewfinder, and are not compared",
            path.display()
        );
        entries.retain(|(_, entry)| matches!(entry, Entry::Event(_)));
    }
    if !options.headless {
        eprintln!(
            "note: a run that begins with --replay writes no saves or scene files, and has no side effects"
        );
    }
    Ok(Some((header, Replay::new(entries, last_tick, Some(path.display().to_string())))))
}

impl Session {
    /// The tick at which the recording or the past that is being played ends.
    pub fn replay_end(&self) -> Option<u64> {
        self.replay.as_ref().map(|replay| replay.last_tick)
    }

    /// Plays what `--replay` named to its end, or to the first tick that differs.
    pub fn verify_recording(&mut self) -> Result<(), RunError> {
        while let Some(next) =
            self.replay.as_ref().map(Replay::next_tick).filter(|_| self.divergence.is_none())
        {
            self.run_ticks(next.saturating_sub(self.world.elapsed_ticks()));
        }
        self.divergence.take().map_or(Ok(()), |why| Err(RunError::Failed(why)))
    }

    pub(super) fn note_mismatch(&mut self, mismatch: String) {
        match &mut self.replay {
            Some(Replay { source: Some(source), mismatches, .. }) => {
                eprintln!("warning: {source}: {mismatch}");
                mismatches.push(mismatch);
            }
            _ => tracing::warn!("{mismatch}"),
        }
    }

    /// Plays the entries whose tick has come.
    pub(super) fn play_due(&mut self) {
        let now = self.world.elapsed_ticks();
        while let Some(replay) = &mut self.replay {
            let divergence = match replay.entries.pop_front_if(|entry| entry.0 <= now) {
                Some((_, Entry::Event(event))) => {
                    self.dispatch_only(event);
                    continue;
                }
                Some((_, Entry::Check(hash))) => replay.check(&self.world, hash),
                None if now >= replay.last_tick => return self.take_over(),
                None if self.world.has_quit() => {
                    let how =
                        format!("the app quit at tick {now}, and the run went on to {}", replay.last_tick);
                    self.divergence = self.divergence.take().or(replay.diverge(&how));
                    return self.take_over();
                }
                // The answers to its requests are in the replay, and the user's pointer and keyboard are not its own.
                None => {
                    let mut requests = HostRequests::take(&mut self.world);
                    (requests.is_pointer_locked, requests.text_area, requests.copied) = (false, None, None);
                    requests.is_pointer_confined = false;
                    return self.requests = requests;
                }
            };
            self.divergence = self.divergence.take().or(divergence);
        }
    }

    /// Forgets what lay ahead. Input comes from the user again.
    pub fn take_over(&mut self) {
        let Some(replay) = self.replay.take() else { return };
        let is_where_left = replay.source.is_none() && self.world.elapsed_ticks() >= replay.last_tick;
        self.needs_input_release |= replay.has_missed_input || !is_where_left;
        self.history.branch((self.world.elapsed_ticks(), self.events));
        self.host_io.end_replay(&self.world, &self.log, &replay.events());
        self.requests = HostRequests::take(&mut self.world);
        self.recorder.iter_mut().for_each(|recorder| recorder.branch(&self.world, self.events));
    }

    /// Ends a replay before the app is asked to close. A run that was rewound first returns to its latest tick, so that
    /// what it asks about and saves is its newest work.
    pub(super) fn leave_replay(&mut self) {
        if let Some(Replay { source: None, last_tick, .. }) = self.replay {
            self.run_ticks(last_tick.saturating_sub(self.world.elapsed_ticks()));
        }
        self.take_over();
    }

    /// Nobody holds what the replay left held. This waits until the run goes on, so that a replay ends as its run did.
    pub(super) fn release_replayed_input(&mut self) {
        if self.replay.is_some() || !std::mem::take(&mut self.needs_input_release) {
            return;
        }
        if leaves_something_held(&self.log) {
            self.dispatch_only(InputEvent::FocusLost);
        }
        if !self.world.is_app_focused() {
            self.dispatch_only(InputEvent::FocusGained);
        }
    }
}
