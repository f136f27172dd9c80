//! The input that lies ahead of a world that is being replayed.

use std::collections::{BTreeSet, VecDeque};

use viewfinder_core::{EventLog, StateHash, World};
use viewfinder_input::{InputEvent, MidiMessage, Modifiers, TouchPhase};

use super::format::Entry;

#[derive(Default)]
pub(crate) struct Replay {
    pub entries: VecDeque<(u64, Entry)>,
    pub last_tick: u64,
    /// The name of its file. With none, it is the run's own past, after a rewind.
    pub source: Option<String>,
    /// Whether the user did something meanwhile that the world did not get.
    pub has_missed_input: bool,
    /// What is known to differ from the recorded run.
    pub mismatches: Vec<String>,
    last_match: Option<u64>,
    has_diverged: bool,
}

impl Replay {
    pub fn new(entries: Vec<(u64, Entry)>, last_tick: u64, source: Option<String>) -> Self {
        Self { entries: entries.into(), last_tick, source, ..Self::default() }
    }

    /// The tick at which it next has something to do.
    pub fn next_tick(&self) -> u64 {
        self.entries.front().map_or(self.last_tick, |entry| entry.0)
    }

    pub fn events(&self) -> EventLog<InputEvent> {
        let events = self.entries.iter().filter_map(|(tick, entry)| match entry {
            Entry::Event(event) => Some((*tick, event.clone())),
            Entry::Check(_) => None,
        });
        events.collect()
    }

    /// Puts the past back in front of it.
    pub fn put_back(&mut self, past: EventLog<InputEvent>) {
        let mut entries: VecDeque<_> =
            past.iter().map(|(tick, event)| (tick, Entry::Event(event.clone()))).collect();
        entries.append(&mut self.entries);
        self.entries = entries;
    }

    /// Describes the first hash that differs. All later ones follow from it.
    pub fn check(&mut self, world: &World, recorded: StateHash) -> Option<String> {
        if self.has_diverged {
            return None;
        }
        let (tick, hash) = (world.elapsed_ticks(), world.state_hash());
        if hash == recorded {
            self.last_match = Some(tick);
            return None;
        }
        let gap = self.last_match.filter(|&last| last + 1 < tick);
        let gap = gap.map(|last| format!(", the first to be hashed after tick {last}")).unwrap_or_default();
        self.diverge(&format!(
            "the state first differs at tick {tick}{gap}: its hash is {hash}, and was {recorded}"
        ))
    }

    pub fn diverge(&mut self, how: &str) -> Option<String> {
        let cause = match &self.mismatches[..] {
            [] => "the app has changed, or its state depends on more than the seed and the input".to_owned(),
            known => known.join("; "),
        };
        let source = self.source.as_deref().unwrap_or("the replay");
        (!std::mem::replace(&mut self.has_diverged, true)).then(|| format!("{source}: {how}; {cause}"))
    }
}

/// Whether a key, a button, a finger or a stick is still held after these events.
pub(crate) fn leaves_something_held(log: &EventLog<InputEvent>) -> bool {
    let mut held = BTreeSet::new();
    for (_, event) in log.iter() {
        let (control, is_down) = match *event {
            InputEvent::KeyDown(key, _) => ((0, key as u64), true),
            InputEvent::LayoutKeyDown(stroke) => ((0, stroke.key as u64), true),
            InputEvent::ModifiersChanged(modifiers) => ((5, 0), modifiers != Modifiers::NONE),
            InputEvent::KeyUp(key) => ((0, key as u64), false),
            InputEvent::MouseDown(button) => ((1, button as u64), true),
            InputEvent::MouseUp(button) => ((1, button as u64), false),
            InputEvent::Touch(finger, phase, _) => {
                ((2, finger), matches!(phase, TouchPhase::Down | TouchPhase::Move))
            }
            InputEvent::PadButton(_, button, value) => ((3, button as u64), value > 0.0),
            InputEvent::PadStick(_, stick, tilt) => ((4, stick as u64), tilt.length_squared() > 0.0),
            InputEvent::Midi(MidiMessage::NoteOn { note, .. }) => ((6, note.into()), true),
            InputEvent::Midi(MidiMessage::NoteOff { note, .. }) => ((6, note.into()), false),
            InputEvent::FocusLost => {
                held.clear();
                continue;
            }
            _ => continue,
        };
        _ = if is_down { held.insert(control) } else { held.remove(&control) };
    }
    !held.is_empty()
}
