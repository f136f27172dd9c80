//! A tiny synthesiser. A voice is a function from seconds to a sample.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

const RATE: f32 = 22_050.0;

/// Samples onto which notes are mixed.
pub struct Tape(Vec<f32>);

impl Tape {
    pub fn new(seconds: f32) -> Self {
        Self(vec![0.0; (seconds * RATE) as usize])
    }

    /// Mixes in a note that dies away. What runs over the end goes on at the start, so a loop has no seam.
    pub fn add(&mut self, start: f32, seconds: f32, volume: f32, mut voice: impl FnMut(f32) -> f32) {
        let (first, length) = ((start * RATE) as usize, self.0.len());
        for index in 0..(seconds * RATE) as usize {
            let time = index as f32 / RATE;
            let (attack, left) = ((time * 250.0).min(1.0), 1.0 - time / seconds);
            self.0[(first + index) % length] += voice(time) * volume * attack * left * left;
        }
    }

    pub fn with(mut self, start: f32, seconds: f32, volume: f32, voice: impl FnMut(f32) -> f32) -> Self {
        self.add(start, seconds, volume, voice);
        self
    }

    pub fn finish(self) -> Result<Sound> {
        Sound::from_mono(RATE as u32, &self.0)
    }
}

/// A tone that starts bright and mellows.
pub fn bell(hertz: f32) -> impl FnMut(f32) -> f32 {
    move |time| {
        let phase = TAU * hertz * time;
        (phase + (2.0 * phase).portable_sin() * 1.4 / (1.0 + 14.0 * time)).portable_sin()
    }
}

/// A tone that glides from one pitch toward another.
pub fn sweep(from: f32, to: f32, rate: f32) -> impl FnMut(f32) -> f32 {
    move |time| {
        (TAU * (to * time + (from - to) * (1.0 - (-rate * time).portable_exp()) / rate)).portable_sin()
    }
}

/// A rumble near a brightness of 0, and a hiss at 1.
pub fn noise(brightness: f32) -> impl FnMut(f32) -> f32 {
    let (mut random, mut level) = (Random::new(1), 0.0);
    move |_| {
        level += (random.unit() * 2.0 - 1.0 - level) * brightness;
        level * 1.5
    }
}
