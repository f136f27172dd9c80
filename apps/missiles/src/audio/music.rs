//! Eight bars in A minor.

use viewfinder::prelude::*;

use super::synth::{Tape, bell, noise, sweep};

/// An eighth note, in seconds.
const STEP: f32 = 0.28;
/// A chord for each bar, in semitones from A.
const CHORDS: [[i32; 3]; 8] =
    [[0, 3, 7], [0, 3, 7], [-4, 0, 3], [-2, 2, 5], [0, 3, 7], [3, 7, 10], [-4, 0, 5], [-5, -1, 2]];
/// The tune: a step, and the note that starts there.
const TUNE: [(u8, i32); 16] = [
    (0, 7),
    (6, 5),
    (8, 3),
    (14, 2),
    (16, 0),
    (22, 3),
    (24, 2),
    (28, -2),
    (32, 7),
    (38, 12),
    (40, 10),
    (46, 7),
    (48, 8),
    (52, 5),
    (56, 7),
    (60, -1),
];

fn hertz(semitones: i32) -> f32 {
    220.0 * (semitones as f32 / 12.0).portable_exp2()
}

pub fn compose() -> Result<Sound> {
    let mut tape = Tape::new(64.0 * STEP);
    for step in 0..64 {
        let (start, chord) = (step as f32 * STEP, CHORDS[step / 8]);
        tape.add(start, STEP, 0.13, bell(hertz(chord[0] - if step % 4 == 3 { 12 } else { 24 })));
        tape.add(start, 0.4, 0.04, bell(hertz(chord[[0, 1, 2, 1, 2, 0, 2, 1][step % 8]])));
        match step % 4 {
            0 => tape.add(start, 0.22, 0.2, sweep(150.0, 45.0, 30.0)),
            2 => tape.add(start, 0.12, 0.03, noise(0.7)),
            _ => tape.add(start, 0.04, 0.012, noise(1.0)),
        }
    }
    for (step, note) in TUNE {
        tape.add(f32::from(step) * STEP, 1.5, 0.06, bell(hertz(note + 12)));
    }
    tape.finish()
}
