//! Sound effects and a tune, from sine waves and noise.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

const RATE: f32 = 16_000.0;

#[derive(Clone)]
pub struct Sounds {
    pub order: Sound,
    pub refusal: Sound,
    pub clash: Sound,
    pub arrow: Sound,
    pub coin: Sound,
    pub ready: Sound,
    pub alarm: Sound,
    pub collapse: Sound,
    pub tune: Sound,
}

/// `sample` gets the time and a value of noise.
fn sound(seconds: f32, sample: impl Fn(f32, f32) -> f32) -> Result<Sound> {
    let (mut random, times) = (Random::new(3), (0..(seconds * RATE) as u32).map(|index| index as f32 / RATE));
    let faded = |time: f32| sample(time, random.range(-1.0..1.0)) * ((seconds - time) * 50.0).min(1.0);
    Sound::from_mono(RATE as u32, &times.map(faded).collect::<Vec<_>>())
}

fn fall(time: f32, rate: f32) -> f32 {
    if time < 0.0 { 0.0 } else { (time * 300.0).min(1.0) * (-time * rate).portable_exp() }
}

fn pluck(time: f32, pitch: f32, rate: f32) -> f32 {
    let (phase, loudness) = (time * pitch * TAU, fall(time, rate));
    (phase + 1.2 * loudness * phase.portable_sin()).portable_sin() * loudness
}

/// A lute that picks its way through four chords of D Dorian, twice.
fn tune(time: f32) -> f32 {
    const CHORDS: [[i8; 3]; 8] = [
        [0, 7, 15],
        [-2, 5, 14],
        [3, 10, 19],
        [5, 12, 21],
        [0, 7, 15],
        [3, 10, 19],
        [-2, 5, 14],
        [-5, 7, 14],
    ];
    let note = |beat: usize| {
        let steps =
            CHORDS[beat / 8 % 8][[0, 1, 2, 1, 2, 0, 1, 2][beat % 8]] + if beat % 8 == 5 { 12 } else { 0 };
        pluck(time - beat as f32 * 0.36, 146.83 * (f32::from(steps) / 12.0).portable_exp2(), 5.0)
    };
    let beat = (time / 0.36) as usize;
    0.2 * (beat.saturating_sub(2)..=beat).map(note).sum::<f32>()
}

impl Sounds {
    pub fn new() -> Result<Self> {
        Ok(Self {
            order: sound(0.12, |time, _| 0.25 * pluck(time, 520.0, 35.0))?,
            refusal: sound(0.3, |time, _| 0.3 * (pluck(time, 150.0, 20.0) + pluck(time - 0.1, 120.0, 20.0)))?,
            clash: sound(0.25, |time, noise| {
                0.1 * (pluck(time, 1870.0, 22.0) + pluck(time, 2630.0, 30.0) + 2.0 * noise * fall(time, 60.0))
            })?,
            arrow: sound(0.2, |time, noise| 0.1 * (pluck(time, 190.0, 30.0) + noise * fall(time, 18.0)))?,
            coin: sound(0.3, |time, _| {
                0.05 * (pluck(time, 1570.0, 25.0) + pluck(time - 0.06, 2090.0, 18.0))
            })?,
            ready: sound(0.7, |time, _| 0.18 * (pluck(time, 440.0, 8.0) + pluck(time - 0.12, 587.0, 7.0)))?,
            alarm: sound(1.4, |time, _| 0.3 * (pluck(time, 220.0, 4.0) + pluck(time - 0.3, 294.0, 2.5)))?,
            collapse: sound(1.5, |time, noise| 0.4 * pluck(time, 48.0, 3.0) + 0.2 * noise * fall(time, 4.0))?,
            tune: sound(64.0 * 0.36, |time, _| tune(time))?,
        })
    }
}
