//! Writing a recording as the run goes, so that a crash keeps it.

use std::fs::{File, OpenOptions};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use viewfinder_core::World;
use viewfinder_core::internal::files::replace_file;
use viewfinder_input::InputEvent;

use super::format::{Ending, Entry, Line, opening};
use super::header::Header;
use super::redact::Masker;
use crate::error::RunError;

/// Each event or busy tick pays for hashing this many nodes and components. A larger world is hashed less often.
const HASHED_PER_STEP: usize = 2000;

pub(crate) struct Recorder {
    path: PathBuf,
    /// `None` once it has ended or failed.
    file: Option<File>,
    failure: Option<RunError>,
    masker: Masker,
    /// How many of the run's events it has, and up to which tick. What a rewind plays again is not written again.
    reached: (usize, u64),
    steps_unhashed: usize,
    ending: Ending,
}

impl Recorder {
    /// If the file cannot be made, that is its first [failure](Self::take_failure).
    pub fn start(path: &Path, header: &Header, world: &World) -> Self {
        let created = create(path, &opening(header));
        let mut recorder = Self {
            path: path.to_owned(),
            failure: created.as_ref().err().map(|cause| RunError::write(path, cause)),
            file: created.ok(),
            masker: Masker::default(),
            reached: (0, 0),
            steps_unhashed: 0,
            ending: Ending::Stopped,
        };
        recorder.hash(world);
        recorder
    }

    pub fn take_failure(&mut self) -> Option<RunError> {
        self.failure.take()
    }

    fn write(&mut self, tick: u64, line: &Line) {
        self.reached.1 = tick;
        // One call, unbuffered: the system has the line even if the process dies next.
        if let Some(Err(cause)) =
            self.file.as_mut().map(|file| file.write_all(format!("{tick} {line}\n").as_bytes()))
        {
            self.file = None;
            self.failure = Some(RunError::Failed(format!(
                "cannot write {} after tick {tick}: {cause}; it replays up to there, and the app goes on unrecorded",
                self.path.display()
            )));
        }
    }

    fn hash(&mut self, world: &World) {
        self.steps_unhashed = 0;
        self.write(world.elapsed_ticks(), &Line::Entry(Entry::Check(world.state_hash())));
    }

    fn is_behind(&self, world: &World, events: usize) -> bool {
        events < self.reached.0 || world.elapsed_ticks() < self.reached.1
    }

    /// Writes an event that the world is about to get, after `earlier` others. If that crashes it, so does the replay.
    pub fn event(&mut self, world: &World, earlier: usize, event: &InputEvent) {
        let events = self.masker.mask(world, event);
        if self.is_behind(world, earlier) {
            return;
        }
        self.reached.0 = earlier + 1;
        if world.has_quit() {
            return;
        }
        for event in events.into_iter().filter_map(writable) {
            self.write(world.elapsed_ticks(), &Line::Entry(Entry::Event(event)));
        }
    }

    /// Notes that an event or a busy tick is over. `if_quit` says which.
    pub fn step(&mut self, world: &World, events: usize, if_quit: Ending) {
        if self.file.is_none() || self.is_behind(world, events) {
            return;
        }
        if world.has_quit() && self.ending == Ending::Stopped {
            self.ending = if_quit;
        }
        self.steps_unhashed += 1;
        let counts = world.counts();
        if self.steps_unhashed * HASHED_PER_STEP >= counts.nodes + counts.components {
            self.hash(world);
        }
    }

    /// The run goes on from here, whatever came after before.
    pub fn branch(&mut self, world: &World, events: usize) {
        if self.is_behind(world, events) {
            self.reached.0 = events;
            self.write(world.elapsed_ticks(), &Line::Back);
        }
    }

    /// The world was reset, and its past forgotten.
    #[cfg(feature = "devtools")]
    pub fn restart(&mut self, world: &World) {
        (self.reached.0, self.masker, self.ending) = (0, Masker::default(), Ending::Stopped);
        self.write(0, &Line::Restart(world.seed()));
        self.hash(world);
    }

    pub fn end(&mut self, world: &World, events: usize) {
        self.branch(world, events);
        self.hash(world);
        self.write(world.elapsed_ticks(), &Line::End(self.ending));
        self.file = None;
    }
}

/// JSON has no numbers that are not finite, and a world ignores events that have one.
fn writable(event: InputEvent) -> Option<InputEvent> {
    match event {
        InputEvent::FileDropped(path) => {
            Some(InputEvent::FileDropped(path.to_string_lossy().into_owned().into()))
        }
        _ => serde_json::to_value(&event).and_then(serde_json::from_value).ok(),
    }
}

/// A file that is there already stays whole unless the new one's opening has been written.
fn create(path: &Path, opening: &str) -> io::Result<File> {
    if !path.is_file() {
        return File::create(path).and_then(|mut file| file.write_all(opening.as_bytes()).map(|()| file));
    }
    replace_file(path, |file| file.write_all(opening.as_bytes()))?;
    OpenOptions::new().append(true).open(path)
}
