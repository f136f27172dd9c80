//! The file: a line with the version, a line with the header, then a line for each thing that happened.

use std::fmt;
use std::io::Read as _;
use std::path::Path;

use viewfinder_core::StateHash;
use viewfinder_input::InputEvent;

use super::header::Header;
use crate::limits;

const MAGIC: &str = "viewfinder-recording";
const VERSION: u64 = 1;
/// The channel of the messages that hold the results of side effects.
pub(crate) const SIDE_EFFECT: &str = "viewfinder.side-effect";

/// What a replay does, or makes sure of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Event(InputEvent),
    Check(StateHash),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Its host stopped it.
    Stopped,
    QuitByEvent,
    QuitByTick,
}

/// A line after the header, less the tick that it starts with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Line {
    Entry(Entry),
    /// The run was rewound to this tick, so what came later is void.
    Back,
    /// The run was reset with this seed, so all that came before is void.
    Restart(u64),
    End(Ending),
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(Entry::Event(event)) => {
                write!(f, "event {}", serde_json::to_string(event).unwrap_or_default())
            }
            Self::Entry(Entry::Check(hash)) => write!(f, "hash {hash}"),
            Self::Back => write!(f, "back"),
            Self::Restart(seed) => write!(f, "restart {seed}"),
            Self::End(Ending::Stopped) => write!(f, "end"),
            Self::End(Ending::QuitByEvent) => write!(f, "end quit-by-event"),
            Self::End(Ending::QuitByTick) => write!(f, "end quit-by-tick"),
        }
    }
}

pub(crate) fn opening(header: &Header) -> String {
    format!(
        "{MAGIC} {VERSION}\n{}\n",
        serde_json::to_string(header).expect("a header is strings and numbers")
    )
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recording {
    pub header: Header,
    /// In order, each with the number of ticks that had run before it.
    pub entries: Vec<(u64, Entry)>,
    pub last_tick: u64,
    /// `None` if it was cut off.
    pub ending: Option<Ending>,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let unreadable = |why: std::io::Error| format!("{why}; give a file that --record wrote");
        let mut file = std::fs::File::open(path).map_err(unreadable)?;
        // So that a large file of another kind is refused unread.
        (&mut file).take(64).read_to_end(&mut bytes).map_err(unreadable)?;
        check_version(&bytes)?;
        file.take(limits::RECORDING_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > limits::RECORDING_BYTES {
            return Err(format!(
                "it is over the limit of {} MiB; cut it shorter, and it plays as far as it goes",
                limits::RECORDING_BYTES >> 20
            ));
        }
        Self::parse(&bytes)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        check_version(bytes)?;
        // A line with no end is one that a crash interrupted.
        let whole = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let mut lines = (1..).zip(whole).skip(1);
        let damaged = |number: usize, why: String| {
            format!("line {number} is damaged ({why}); remove the lines from there on, and the rest plays")
        };
        let (_, header) = lines.next().ok_or("it is cut off before its header ends; record it again")?;
        let header: Header = serde_json::from_slice(header)
            .map_err(|why| format!("line 2, its header, is damaged ({why}); record it again"))?;
        let mut recording = Self { header, entries: Vec::new(), last_tick: 0, ending: None };
        for (number, line) in lines {
            let text = std::str::from_utf8(line).map_err(|why| damaged(number, why.to_string()))?.trim();
            if !text.is_empty() {
                parse_line(text).and_then(|line| recording.add(line)).map_err(|why| damaged(number, why))?;
            }
        }
        Ok(recording)
    }

    fn add(&mut self, (tick, line): (u64, Line)) -> Result<(), String> {
        match line {
            _ if self.ending.is_some() => return Err("it comes after the end".into()),
            Line::Back => self.entries.truncate(self.entries.partition_point(|entry| entry.0 <= tick)),
            Line::Restart(seed) => {
                self.entries.clear();
                self.header.seed = seed;
            }
            _ if tick < self.last_tick => return Err(format!("tick {tick} follows tick {}", self.last_tick)),
            Line::End(ending) => self.ending = Some(ending),
            Line::Entry(_) if self.entries.len() == limits::RECORDING_ENTRIES => {
                return Err(format!(
                    "a recording has at most {} events and hashes",
                    limits::RECORDING_ENTRIES
                ));
            }
            Line::Entry(entry) => self.entries.push((tick, entry)),
        }
        self.last_tick = tick;
        Ok(())
    }

    /// Leaves out what made the app quit, so that a user can go on from there.
    pub fn stop_short_of_quitting(&mut self) {
        let kept = match self.ending {
            Some(Ending::QuitByEvent) => {
                self.entries.iter().rposition(|(_, entry)| matches!(entry, Entry::Event(_))).unwrap_or(0)
            }
            Some(Ending::QuitByTick) => {
                // A key that went down just before is what that tick acted on.
                self.last_tick = self.last_tick.saturating_sub(1);
                self.entries.partition_point(|entry| entry.0 < self.last_tick)
            }
            _ => return,
        };
        self.entries.truncate(kept);
    }
}

fn check_version(bytes: &[u8]) -> Result<(), String> {
    let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let version = std::str::from_utf8(first).ok().and_then(|line| {
        line.trim_start_matches('\u{feff}').strip_prefix(MAGIC)?.trim().parse::<u64>().ok().filter(|&n| n > 0)
    });
    match version {
        Some(VERSION) => Ok(()),
        Some(newer) => Err(format!(
            "it has format {newer}, which is newer than this build's format {VERSION}; replay it with a newer build"
        )),
        None => Err("it is no Viewfinder recording; give a file that --record wrote".into()),
    }
}

fn parse_line(text: &str) -> Result<(u64, Line), String> {
    let mut words = text.splitn(3, ' ');
    let mut word = || words.next().unwrap_or_default();
    let tick = word().parse().ok().filter(|&tick| tick <= limits::TICKS);
    let tick = tick.ok_or_else(|| format!("it starts with no tick from 0 to {}", limits::TICKS))?;
    let line = match (word(), word()) {
        ("event", json) => {
            let event = serde_json::from_str(json).map_err(|_| "it holds no event that this build knows")?;
            if let InputEvent::Resized(size, scale) = event {
                limits::check_screen(size, scale)?;
            }
            Line::Entry(Entry::Event(event))
        }
        ("hash", hex) => {
            let hash = u64::from_str_radix(hex, 16).ok().and_then(|n| serde_json::from_value(n.into()).ok());
            Line::Entry(Entry::Check(hash.ok_or("its hash is not 16 hex digits")?))
        }
        ("back", "") => Line::Back,
        ("restart", seed) => Line::Restart(seed.parse().map_err(|_| "its seed is no number")?),
        ("end", "") => Line::End(Ending::Stopped),
        ("end", "quit-by-event") => Line::End(Ending::QuitByEvent),
        ("end", "quit-by-tick") => Line::End(Ending::QuitByTick),
        _ => return Err("it is no event, hash, back, restart or end".into()),
    };
    Ok((tick, line))
}
