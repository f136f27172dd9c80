//! What a MIDI controller sends.

use serde::{Deserialize, Serialize};

/// A message from a MIDI controller. It reaches a world as [`InputEvent::Midi`](crate::InputEvent::Midi), and is then
/// sent to the focused stage as an event, and to its actions.
///
/// Channels count from 0 to 15, and all other numbers but the bend from 0 to 127.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MidiMessage {
    /// A key or a pad was struck.
    NoteOn {
        /// Its channel.
        channel: u8,
        /// Its number: 60 is middle C.
        note: u8,
        /// How hard it was struck, from 1.
        velocity: u8,
    },
    /// A key or a pad came up.
    NoteOff {
        /// Its channel.
        channel: u8,
        /// Its number.
        note: u8,
    },
    /// A knob, a fader or a pedal moved, which MIDI calls a control change.
    Knob {
        /// Its channel.
        channel: u8,
        /// Its number: 1 is the modulation wheel, and 64 the sustain pedal.
        number: u8,
        /// Where it is now.
        value: u8,
    },
    /// The pitch wheel moved.
    Bend {
        /// Its channel.
        channel: u8,
        /// Where it is now, from −1 to 1.
        amount: f32,
    },
    /// Every note is to come up, as when a controller is unplugged.
    AllNotesOff,
}

impl MidiMessage {
    /// The message that these bytes spell, if it is one of these kinds.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let &[status, first @ ..0x80, second @ ..0x80] = bytes else { return None };
        let channel = status & 0x0F;
        Some(match (status >> 4, first, second) {
            (0x8, note, _) | (0x9, note, 0) => Self::NoteOff { channel, note },
            (0x9, note, velocity) => Self::NoteOn { channel, note, velocity },
            (0xB, 120 | 123.., _) => Self::AllNotesOff,
            (0xB, number @ ..120, value) => Self::Knob { channel, number, value },
            (0xE, low, high) => {
                let steps = f32::from(high) * 128.0 + f32::from(low) - 8192.0;
                Self::Bend { channel, amount: steps / if steps < 0.0 { 8192.0 } else { 8191.0 } }
            }
            _ => return None,
        })
    }
}
