//! Reading a Standard MIDI File. rustysynth's reader refuses one that is cut off, and misreads running status after a
//! text or a tempo, which many files have.

use std::io::Read;

use viewfinder_core::{Error, Result};

const MOST_BYTES: usize = 16 << 20;
const MOST_SECONDS: usize = 24 * 60 * 60;
/// A song is never shorter, so that a loop of it cannot spin.
const LEAST_SECONDS: f64 = 0.05;

/// A message to one channel: its status byte, and its data.
pub(super) type Message = [u8; 3];

/// The messages of all tracks, in order, each with its time in seconds.
pub(crate) struct Song {
    pub(super) messages: Vec<(f64, Message)>,
    seconds: f64,
    pub is_cut_off: bool,
}

#[derive(Clone, Copy)]
enum Event {
    Message(Message),
    /// Microseconds to a quarter note.
    Tempo(u32),
    End,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn number(&mut self, size: usize) -> Option<u32> {
        Some(self.take(size)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    /// A number in up to four bytes, seven bits to each.
    fn variable(&mut self) -> Option<u32> {
        let size = self.0.iter().take(4).position(|&byte| byte < 0x80)? + 1;
        Some(self.take(size)?.iter().fold(0, |number, &byte| number << 7 | u32::from(byte & 0x7F)))
    }

    /// The next chunk's name, and as much of it as is there.
    fn chunk(&mut self) -> Option<(&'a [u8], Self)> {
        let (name, size) = (self.take(4)?, self.number(4)? as usize);
        Some((name, Self(self.take(size.min(self.0.len()))?)))
    }
}

/// Adds a track's events with their ticks. It gives `None` if the track stops before its end.
fn read_track(mut track: Bytes<'_>, mut tick: u64, events: &mut Vec<(u64, Event)>) -> Option<()> {
    let mut running = None;
    loop {
        tick += u64::from(track.variable()?);
        let status = if *track.0.first()? < 0x80 { running? } else { track.byte()? };
        let event = match status {
            0xF0 | 0xF7 | 0xFF => {
                let kind = if status == 0xFF { track.byte()? } else { 0 };
                let size = track.variable()? as usize;
                match (kind, Bytes(track.take(size)?).number(3)) {
                    (0x2F, _) => Event::End,
                    (0x51, Some(tempo @ 1..)) => Event::Tempo(tempo),
                    _ => continue,
                }
            }
            0xF1.. => return None,
            _ => {
                running = Some(status);
                let first = track.byte()?;
                let second = if matches!(status >> 4, 0xC | 0xD) { 0 } else { track.byte()? };
                Event::Message([status, first.min(0x7F), second.min(0x7F)])
            }
        };
        events.push((tick, event));
        if matches!(event, Event::End) {
            return Some(());
        }
    }
}

impl Song {
    pub fn read(file: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        if file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)? > MOST_BYTES {
            return Err(Error::Limit { what: "the number of bytes in a MIDI file", limit: MOST_BYTES });
        }
        let cut_off = || Error::other("the file is cut off before its first note");
        let mut file = Bytes(&bytes);
        let header = file.chunk().and_then(|(_, mut it)| Some([it.number(2)?, it.number(2)?, it.number(2)?]));
        let [format, tracks, division] = header.ok_or_else(cut_off)?;
        let (mut events, mut whole_tracks) = (Vec::<(u64, Event)>::new(), 0);
        while let Some((name, track)) = file.chunk() {
            // The tracks of format 2 follow one another.
            let start = events.last().filter(|_| format == 2).map_or(0, |last| last.0);
            whole_tracks += u32::from(name == b"MTrk" && read_track(track, start, &mut events).is_some());
        }
        events.sort_by_key(|event| event.0);
        let (messages, seconds) = in_seconds(&events, division)?;
        let is_cut_off = whole_tracks < tracks;
        if !messages.iter().any(|(_, [status, _, velocity])| status >> 4 == 9 && *velocity > 0) {
            return Err(if is_cut_off { cut_off() } else { Error::other("the MIDI file has no notes") });
        }
        if seconds > MOST_SECONDS as f64 {
            return Err(Error::Limit { what: "the number of seconds in a MIDI file", limit: MOST_SECONDS });
        }
        Ok(Self { messages, seconds: seconds.max(LEAST_SECONDS), is_cut_off })
    }

    /// The samples from its start to the end of its longest track, where a loop begins again.
    pub fn length(&self, rate: u32) -> u64 {
        (self.seconds * f64::from(rate)).round() as u64
    }
}

/// The messages with their times, and the time of the last event.
fn in_seconds(events: &[(u64, Event)], division: u32) -> Result<(Vec<(f64, Message)>, f64)> {
    // The division counts ticks to a quarter note, or with its top bit set, to a frame of film.
    let frame_rate = (division >= 0x8000).then(|| match 256 - (division >> 8) {
        29 => 30_000.0 / 1001.0,
        rate => f64::from(rate),
    });
    let ticks = if frame_rate.is_some() { division & 0xFF } else { division };
    if ticks == 0 {
        return Err(Error::other("the MIDI file is damaged: its header gives a beat no length"));
    }
    let (mut messages, mut seconds, mut before, mut beat) = (Vec::new(), 0.0, 0, 0.5);
    for &(tick, event) in events {
        seconds += (tick - before) as f64 * frame_rate.map_or(beat, f64::recip) / f64::from(ticks);
        before = tick;
        match event {
            Event::Message(message) => messages.push((seconds, message)),
            Event::Tempo(microseconds) => beat = f64::from(microseconds) / 1e6,
            Event::End => {}
        }
    }
    Ok((messages, seconds))
}
