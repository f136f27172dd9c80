//! MIDI files, judged by the pitch and the time of what is heard.

use super::{empty, samples_of};
use crate::prelude::*;
use crate::sound::midi::sound_font_file;

const END: &[u8] = &[0xFF, 0x2F, 0];

/// A file of format 1 with this division.
fn smf(division: u16, tracks: &[&[&[u8]]]) -> Vec<u8> {
    let header = [0, 6, 1, tracks.len() as u16, division].map(u16::to_be_bytes).concat();
    let chunks = tracks.iter().map(|track| track.concat());
    let chunks = chunks.flat_map(|track| [b"MTrk", &(track.len() as u32).to_be_bytes(), &track[..]].concat());
    [b"MThd", &header[..], &chunks.collect::<Vec<_>>()].concat()
}

/// On a square wave with no reverberation: an A at 0.5 s, and after the tempo has doubled at 1 s, middle C at 1.25 s and a C
/// two octaves up at 1.75 s. The later notes use running status, across a text.
fn tune() -> Vec<u8> {
    let tempo: &[&[u8]] = &[&[0x81, 0x48, 0xFF, 0x51, 3, 0x03, 0xD0, 0x90], &[0], END];
    let notes: &[&[u8]] = &[
        &[0, 0xC0, 80, 0, 0xB0, 91, 0],
        &[100, 0x90, 69, 100, 50, 69, 0],
        &[0, 0xFF, 0x01, 2, b'l', b'a'],
        &[0x81, 0x16, 60, 100, 100, 60, 0],
        &[100, 84, 100, 100, 84, 0],
        &[0],
        END,
    ];
    smf(100, &[tempo, notes])
}

/// When each note begins, in seconds: at the first sound after a silence.
fn onsets(samples: &[Vec2]) -> Vec<f32> {
    let loud = (0..samples.len()).filter(|&index| samples[index].x.abs() > 0.002);
    let mut before = None;
    let starts = loud.filter(|&index| before.replace(index).is_none_or(|before| index - before > 2400));
    starts.map(|index| index as f32 / 48_000.0).collect()
}

/// The frequency in the tenth of a second from this time on, by its upward crossings of zero.
fn hertz(samples: &[Vec2], seconds: f32) -> f32 {
    let part = samples[(seconds * 48_000.0) as usize..][..4800].windows(2).enumerate();
    let crossings = part.filter(|(_, pair)| pair[0].x < 0.0 && pair[1].x >= 0.0);
    let times: Vec<_> = crossings.map(|(at, pair)| at as f32 + pair[0].x / (pair[0].x - pair[1].x)).collect();
    (times.len() - 1) as f32 * 48_000.0 / (times[times.len() - 1] - times[0])
}

#[track_caller]
fn assert_notes(samples: &[Vec2], expected: &[(f32, f32)]) {
    let heard: Vec<_> = onsets(samples).into_iter().map(|at| (at, hertz(samples, at + 0.03))).collect();
    // Within 3 ms, which includes the note's attack, and within a cent.
    let agree =
        |(a, b): (&(f32, f32), &(f32, f32))| (a.0 - b.0).abs() < 0.003 && (a.1 / b.1 - 1.0).abs() < 5.7e-4;
    assert!(heard.len() == expected.len() && heard.iter().zip(expected).all(agree), "{heard:?}");
}

fn hear(app: &mut Harness, ticks: u64) -> Vec<Vec2> {
    app.hear(ticks).into_iter().map(Vec2::from).collect()
}

#[test]
fn notes_come_at_the_right_pitch_and_time_also_in_the_second_pass_of_a_loop() {
    let (mut app, sound) = (empty(), Sound::from_encoded(&tune()).unwrap());
    assert_eq!((sound.seconds(), sound.warning()), (2.0, None));
    app.world_mut().play_music(&sound, 0.0);
    assert_notes(&hear(&mut app, 165), &[(0.5, 440.0), (1.25, 261.63), (1.75, 1046.5), (2.5, 440.0)]);
}

#[test]
fn a_start_in_the_middle_has_the_instrument_and_the_note_of_that_moment() {
    let (mut app, sound) = (empty(), Sound::from_encoded(&tune()).unwrap());
    app.world_mut().play_sound(Playback::new(&sound).starting_at(1.3));
    assert_notes(&hear(&mut app, 50), &[(0.0, 261.63), (0.45, 1046.5)]);
}

#[test]
fn a_loop_that_ends_with_its_volume_down_is_heard_again() {
    let notes = [0, 0xC0, 80, 0, 0xB0, 91, 0, 20, 0x90, 69, 100, 40, 69, 0, 20, 0xB0, 7, 0, 20];
    let mut app = empty();
    app.world_mut().play_music(Sound::from_encoded(&smf(100, &[&[&notes, END]])).unwrap(), 0.0);
    assert_notes(&hear(&mut app, 60), &[(0.1, 440.0), (0.6, 440.0)]);
}

#[test]
fn ticks_may_count_frames_of_film() {
    let track: &[&[u8]] = &[&[0, 0xC0, 80, 0, 0xB0, 91, 0, 25, 0x90, 57, 100, 25, 0x80, 57, 0, 0], END];
    let sound = Sound::from_encoded(&smf(0xE704, &[track])).unwrap();
    assert_notes(&samples_of(&sound), &[(0.25, 220.0)]);
}

#[test]
fn a_sound_font_takes_the_place_of_the_built_in_instruments() {
    let mut octave_down = sound_font_file();
    let headers = octave_down.windows(4).rposition(|name| name == b"shdr").unwrap() + 8;
    octave_down[headers..].chunks_mut(46).for_each(|header| header[40] += 12);
    let (mut world, octave_down) = (World::default(), &*octave_down.leak());
    world.embed_asset("low.sf2", octave_down);
    world.embed_asset("cut.sf2", &octave_down[..5000]);
    let sound = Sound::from_encoded(&tune()).unwrap();
    let low = sound.with_sound_font(&world.load_now("low.sf2").loaded().unwrap());
    assert_notes(&samples_of(&low), &[(0.5, 220.0), (1.25, 130.81), (1.75, 523.25)]);
    assert_ne!(low, sound);
    assert!(world.load_now::<SoundFont>("cut.sf2").error().unwrap().to_string().contains("cut off"));
}

#[test]
fn every_program_and_every_drum_is_heard() {
    let programs = (0..128).step_by(7).map(|program| (0, program, 20 + program / 5 * 4));
    for (channel, program, key) in programs.chain((35..=81).step_by(2).map(|key| (9, 0, key))) {
        let track: &[&[u8]] = &[&[0, 0xC0 | channel, program, 0, 0x90 | channel, key, 100, 30], END];
        let mut read = Sound::from_encoded(&smf(100, &[track])).unwrap().reader(0, false).unwrap();
        let start = std::iter::from_fn(|| read().unwrap()).flatten().take(4800);
        let peak = start.fold(0.0, |peak, sample| sample.x.abs().max(peak));
        assert!((0.01..0.3).contains(&peak), "program {program}, key {key}: {peak}");
    }
}

#[test]
fn a_file_that_is_cut_off_plays_its_whole_notes_and_no_damage_causes_a_panic() {
    let whole = tune();
    let cut = Sound::from_encoded(&whole[..whole.len() - 9]).unwrap();
    assert!(cut.warning().unwrap().contains("cut off"));
    assert_notes(&samples_of(&cut), &[(0.5, 440.0), (1.25, 261.63)]);
    for at in 0..whole.len() {
        assert!(Sound::from_encoded(&whole[..at]).map_or(true, |sound| sound.warning().is_some()));
        for byte in [0, 0x7F, 0x80, 0xFF] {
            _ = Sound::from_encoded(&[&whole[..at], &[byte], &whole[at + 1..]].concat());
        }
    }
    let endless: &[&[u8]] = &[&[0, 0x90, 60, 100, 0xFF, 0xFF, 0xFF, 0x7F], END];
    assert!(Sound::from_encoded(&smf(1, &[endless])).unwrap_err().to_string().contains("seconds"));
}
