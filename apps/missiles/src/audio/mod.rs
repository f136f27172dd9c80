//! Music and sound effects, all made by code. Without a sound device they play unheard.

mod music;
mod synth;

use synth::{Tape, bell, noise, sweep};
use viewfinder::prelude::*;

use crate::screen::SIZE;

#[derive(Clone, Copy)]
pub enum Effect {
    Launch,
    Empty,
    Blast,
    Impact,
    Chime,
    Siren,
    Fanfare,
}

/// The sounds, in the order of [`Effect`].
struct Sounds([Sound; 7]);

impl Service for Sounds {}

/// Makes the sounds and starts the music.
pub fn install(cx: &mut Context) -> Result {
    let launch =
        Tape::new(0.35).with(0.0, 0.3, 0.12, sweep(1300.0, 260.0, 9.0)).with(0.0, 0.35, 0.14, noise(0.5));
    let empty = Tape::new(0.16).with(0.0, 0.06, 0.25, bell(170.0)).with(0.08, 0.08, 0.25, bell(130.0));
    let blast = Tape::new(0.8).with(0.0, 0.8, 0.5, noise(0.1)).with(0.0, 0.4, 0.25, sweep(170.0, 50.0, 12.0));
    let impact =
        Tape::new(1.8).with(0.0, 1.8, 1.1, noise(0.035)).with(0.0, 1.2, 0.4, sweep(110.0, 32.0, 5.0));
    let chime = Tape::new(0.4).with(0.0, 0.4, 0.16, bell(880.0));
    let mut siren = Tape::new(1.5);
    for start in [0.0, 0.45, 0.9] {
        siren.add(start, 0.6, 0.18, sweep(330.0, 660.0, 7.0));
    }
    let mut fanfare = Tape::new(1.2);
    for (step, hertz) in [440.0, 523.3, 659.3, 880.0].into_iter().enumerate() {
        fanfare.add(step as f32 * 0.1, 0.9, 0.14, bell(hertz));
    }
    let [launch, empty, blast, impact, chime, siren, fanfare] =
        [launch, empty, blast, impact, chime, siren, fanfare].map(Tape::finish);
    cx.play_music(music::compose()?, 1.0);
    cx.register_transient::<Sounds>();
    cx.add_service(Sounds([launch?, empty?, blast?, impact?, chime?, siren?, fanfare?]))
}

/// Plays an effect from the middle of the screen.
pub fn play(cx: &mut Context, effect: Effect) -> Result {
    play_at(cx, effect, SIZE / 2.0, 1.0)
}

/// Plays an effect from a point of the field, at a multiple of its pitch.
pub fn play_at(cx: &mut Context, effect: Effect, at: Vec2, pitch: f32) -> Result {
    let sound = Playback::new(&cx.service::<Sounds>()?.0[effect as usize]);
    cx.play_sound(sound.pan((at.x / SIZE.x - 0.5) * 1.4).pitch(pitch));
    Ok(())
}
