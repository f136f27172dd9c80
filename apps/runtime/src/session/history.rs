//! The run's past: the log of its events, and checkpoints to play them from. Both have a bounded size.

use viewfinder_core::{Checkpoint, StateHash};
use viewfinder_input::InputEvent;

use super::Session;
use crate::error::RunError;
use crate::limits;
use crate::recording::format::Entry;
use crate::recording::replay::Replay;

struct Kept {
    checkpoint: Checkpoint,
    /// How many events the world had had.
    events: usize,
    hash: StateHash,
}

impl Kept {
    fn moment(&self) -> (u64, usize) {
        (self.checkpoint.elapsed_ticks(), self.events)
    }
}

pub(crate) struct History {
    /// Whether checkpoints are taken. A run without the developer tools is never rewound.
    pub is_on: bool,
    /// From the oldest on. After a rewind some may lie ahead.
    kept: Vec<Kept>,
    /// The events and busy ticks since the last checkpoint.
    pub steps: usize,
    /// How many of the first events are no longer in the log.
    dropped_events: usize,
    /// The bytes of the texts in the log.
    bytes: usize,
    pub most_events: usize,
    /// Why the last checkpoint that was given up could not be used.
    obstacle: Option<String>,
    /// The tick that the last rewind began to play from.
    pub rewound_from: u64,
}

fn bytes_of(event: &InputEvent) -> usize {
    if let InputEvent::Message(_, text) | InputEvent::Paste(text) = event { text.len() } else { 0 }
}

impl History {
    pub fn new(is_on: bool) -> Self {
        Self {
            is_on,
            kept: Vec::new(),
            steps: 0,
            dropped_events: 0,
            bytes: 0,
            most_events: if is_on { limits::LOGGED_EVENTS } else { limits::LOGGED_EVENTS_WITHOUT_TOOLS },
            obstacle: None,
            rewound_from: 0,
        }
    }

    #[cfg(any(test, feature = "devtools"))]
    pub fn checkpoint_count(&self) -> usize {
        self.kept.len()
    }

    /// Lets go of what the checkpoints hold, as before looking for leaks.
    pub fn drop_checkpoints(&mut self) {
        self.kept.clear();
    }

    /// The run goes another way from this tick and this many events.
    pub fn branch(&mut self, moment: (u64, usize)) {
        self.kept.retain(|kept| kept.moment() <= moment);
    }

    fn drop_unusable(&mut self) {
        let obstacle = &mut self.obstacle;
        self.kept
            .retain(|kept| kept.checkpoint.check().map_err(|why| *obstacle = Some(why.to_string())).is_ok());
    }

    /// Drops the checkpoint that is missed least, so that they lie close together near `now` and wider apart further
    /// off. The oldest stays, since the log may begin there.
    fn thin_out(&mut self, now: u64) {
        let loss = |&index: &usize| {
            let [before, own, after] = [index - 1, index, index + 1].map(|at| self.kept[at].moment().0);
            (((after - before) as f64 / (own.abs_diff(now) as f64 + 1.0).sqrt()) * 1024.0) as u64
        };
        let least = (1..self.kept.len() - 1).min_by_key(loss);
        self.kept.remove(least.unwrap_or(0));
    }
}

impl Session {
    pub(super) fn log_event(&mut self, tick: u64, event: InputEvent) {
        self.events += 1;
        self.history.bytes += bytes_of(&event);
        self.log.push(tick, event);
    }

    /// Takes a checkpoint if one is due, and keeps the log within its limits. The host must have answered the world.
    pub(super) fn keep_history(&mut self) {
        let History { steps, bytes, most_events, .. } = self.history;
        let is_full = self.log.iter().len() > most_events || bytes > limits::LOGGED_BYTES;
        // A larger world takes longer to copy, so it is copied less often.
        let is_due =
            steps >= limits::CHECKPOINT_STEPS && steps >= limits::CHECKPOINT_STEPS + self.size() / 50;
        if is_full || is_due {
            self.take_checkpoint();
        }
        if is_full {
            self.drop_oldest_events();
        }
    }

    fn size(&self) -> usize {
        let counts = self.world.counts();
        counts.nodes + counts.components + counts.behaviours + counts.listeners
    }

    /// Returns whether there now is one of this moment.
    pub(super) fn take_checkpoint(&mut self) -> bool {
        if !self.history.is_on || self.exit_hooks.is_none() {
            self.history.steps = 0;
            return false;
        }
        let Ok(checkpoint) = self.world.checkpoint() else { return false };
        let kept = Kept { checkpoint, events: self.events, hash: self.world.state_hash() };
        let most = (limits::CHECKPOINTED_THINGS / self.size().max(1)).clamp(2, limits::CHECKPOINTS);
        let history = &mut self.history;
        history.steps = 0;
        history.drop_unusable();
        history.kept.retain(|other| other.moment() != kept.moment());
        history.kept.insert(history.kept.partition_point(|other| other.moment() < kept.moment()), kept);
        while history.kept.len() > most {
            history.thin_out(self.world.elapsed_ticks());
        }
        true
    }

    /// Drops about half of the log, so that it begins at a checkpoint.
    fn drop_oldest_events(&mut self) {
        let history = &mut self.history;
        let (mut count, mut bytes) = (self.log.iter().len(), history.bytes);
        for (_, event) in self.log.iter() {
            if count <= history.most_events / 2 && bytes <= limits::LOGGED_BYTES / 2 {
                break;
            }
            (count, bytes) = (count - 1, bytes - bytes_of(event));
        }
        history.kept.retain(|kept| kept.events >= self.events - count);
        let first = history.kept.first().map_or(self.events - count, |kept| kept.events.min(self.events));
        self.log = self.log.split_off(first - history.dropped_events);
        (history.dropped_events, history.bytes) = (first, self.log.iter().map(|(_, it)| bytes_of(it)).sum());
    }

    /// Starts a replay of the run's own past, with all but its first `events` ahead.
    fn replay_from(&mut self, events: usize) {
        let now = self.world.elapsed_ticks();
        let past = self.log.split_off(events.min(self.events) - self.history.dropped_events);
        self.history.bytes -= past.iter().map(|(_, event)| bytes_of(event)).sum::<usize>();
        self.events = self.events.min(events);
        self.replay.get_or_insert_with(|| Replay::new(Vec::new(), now, None)).put_back(past);
        while self.events < events {
            match self.replay.as_mut().and_then(|replay| replay.entries.pop_front()) {
                Some((tick, Entry::Event(event))) => self.log_event(tick, event),
                Some((_, Entry::Check(_))) => {}
                None => break,
            }
        }
        self.replay.iter().for_each(|replay| self.host_io.begin_replay(&replay.events()));
        self.history.steps = 0;
    }

    /// Returns false if the checkpoint turns out not to hold all of the state.
    fn restore(&mut self, index: usize) -> bool {
        let (tick, events) = self.history.kept[index].moment();
        self.replay_from(events);
        // The hashes that a recording has for the ticks that are skipped.
        self.replay
            .iter_mut()
            .for_each(|replay| while replay.entries.pop_front_if(|it| it.0 < tick).is_some() {});
        let Kept { checkpoint, hash, .. } = &self.history.kept[index];
        if self.world.restore(checkpoint).is_err() || self.world.state_hash() != *hash {
            self.history.kept.clear();
            self.history.obstacle =
                Some("the app keeps state that checkpoints share, as in an `Rc<Cell>`".into());
            return false;
        }
        self.history.rewound_from = tick;
        self.play_due();
        true
    }

    /// Goes back to the last checkpoint that is not after `tick`, or else to the start, with all input since then
    /// ahead. The caller runs the ticks that are left.
    pub fn rewind_to(&mut self, tick: u64) -> Result<(), RunError> {
        self.history.drop_unusable();
        let nearest = self.history.kept.iter().rposition(|kept| kept.moment().0 <= tick);
        if nearest.is_some_and(|index| self.restore(index)) {
            return Ok(());
        }
        let History { kept, obstacle, dropped_events, most_events, .. } = &self.history;
        if *dropped_events > 0 {
            let reach = match (kept.first(), obstacle) {
                (Some(first), _) => format!("it can be rewound as far as tick {}", first.moment().0),
                (None, Some(obstacle)) => format!("it has no checkpoint to start from: {obstacle}"),
                (None, None) => "it has no checkpoint to start from".to_owned(),
            };
            let megabytes = limits::LOGGED_BYTES >> 20;
            return Err(RunError::Failed(format!(
                "a run keeps up to {most_events} events and {megabytes} MiB of their texts, and {reach}"
            )));
        }
        obstacle.iter().for_each(|why| tracing::info!("the rewind replays from the start, since {why}"));
        self.replay_from(0);
        (self.history.kept, self.history.rewound_from) = (Vec::new(), 0);
        self.world.reset(self.world.seed());
        self.play_due();
        Ok(())
    }

    /// Goes back as far as the log reaches.
    pub fn rewind_to_start(&mut self) -> Result<(), RunError> {
        self.history.drop_unusable();
        if self.history.dropped_events == 0 {
            self.history.kept.clear();
        }
        self.rewind_to(self.history.kept.first().map_or(0, |first| first.moment().0))
    }

    /// After a rewind, jumps ahead to the last checkpoint that is not after `tick`, if there is one.
    #[cfg(feature = "devtools")]
    pub fn skip_towards(&mut self, tick: u64) -> Result<(), RunError> {
        self.history.drop_unusable();
        let ahead = self.world.elapsed_ticks() + 1..=tick;
        if self.history.kept.iter().any(|kept| ahead.contains(&kept.moment().0)) {
            self.rewind_to(tick)
        } else {
            Ok(())
        }
    }
}
