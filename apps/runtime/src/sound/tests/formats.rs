//! Files as encoders write them, which `scripts/sound-fixtures` makes.

use std::f64::consts::TAU;

use super::{empty, samples_of, wav};
use crate::prelude::*;
use crate::sound::samples::Content;

macro_rules! file {
    ($name:literal) => {
        include_bytes!(concat!("files/", $name)).as_slice()
    };
}

const LONG: [&[u8]; 3] = [file!("long.flac"), file!("long.mp3"), file!("long.ogg")];

fn decode(bytes: &[u8]) -> Vec<Vec2> {
    samples_of(&Sound::from_encoded(bytes).unwrap())
}

#[track_caller]
fn assert_close(ours: &[Vec2], theirs: &[Vec2], tolerance: f32) {
    assert_eq!(ours.len(), theirs.len());
    let worst = ours.iter().zip(theirs).fold(0.0, |worst, (a, b)| (*a - *b).abs().max_element().max(worst));
    assert!(worst <= tolerance, "they differ by {worst}");
}

fn long_wav() -> Vec<u8> {
    wav(
        1,
        &(0..88_000)
            .map(|index| (16384.0 * long_formula(f64::from(index) / 8000.0)) as i16 * 2)
            .collect::<Vec<_>>(),
    )
}

fn long_formula(t: f64) -> f64 {
    0.5 * (TAU * (100.0 * t + 50.0 * (TAU * t / 11.0).portable_sin())).portable_sin()
}

#[test]
fn each_format_gives_the_samples_of_its_reference_decoder() {
    let step = 1.0 / 32768.0;
    assert_close(&decode(file!("short.flac")), &decode(file!("short.wav")), 0.0);
    assert_close(&decode(file!("short.mp3")), &decode(file!("short.mp3.wav")), step);
    assert_close(&decode(file!("short.ogg")), &decode(file!("short.ogg.wav")), step);
    for bytes in [file!("short.flac"), file!("short.mp3"), file!("short.ogg")] {
        let sound = Sound::from_encoded(bytes).unwrap();
        assert_eq!((sound.seconds(), sound.sample_rate(), sound.warning()), (0.3, 22_050, None));
    }
}

#[test]
fn a_tag_whose_picture_looks_like_sound_is_passed_over() {
    let tag = [&b"ID3\x04\0\0\0\0\x20\0"[..], &file!("long.mp3")[..4096]].concat();
    for bytes in [file!("short.mp3"), file!("short.flac")] {
        assert_close(&decode(&[&tag, bytes].concat()), &decode(bytes), 0.0);
    }
}

#[test]
fn an_mp3_that_states_no_length_is_played_whole() {
    let whole = file!("long.mp3");
    let second_frame = 4 + whole[4..].windows(2).position(|pair| pair == &whole[..2]).unwrap();
    let bare = Sound::from_encoded(&whole[second_frame..]).unwrap();
    assert!((11.0..11.3).contains(&bare.seconds()) && bare.warning().is_none(), "{bare:?}");
    assert_eq!(samples_of(&bare).len() as u64, bare.length);
    let cut = Sound::from_encoded(&whole[second_frame..whole.len() - 9]).unwrap();
    assert!(cut.warning().unwrap().contains("cut off"));
}

#[test]
fn long_music_is_streamed_and_loops_without_a_gap() {
    for bytes in LONG.into_iter().chain([&*long_wav()]) {
        let sound = Sound::from_encoded(bytes).unwrap();
        assert!(matches!(sound.content, Content::File(_)) && sound.warning().is_none());
        assert_eq!((sound.length, samples_of(&sound).len()), (88_000, 88_000));
        let mut app = empty();
        let music = app.world_mut().play_music(Playback::new(&sound).starting_at(10.75), 0.0);
        let heard: Vec<_> = app.hear(30).into_iter().map(Vec2::from).collect();
        let expected = (0..24_000).map(|index| long_formula(10.75 + f64::from(index) / 48_000.0));
        // One sample of the file too many or too few at the seam would be 0.05.
        assert_close(&heard[6..], &expected.map(|it| Vec2::splat(it as f32)).collect::<Vec<_>>()[6..], 0.04);
        assert_eq!(app.world().sound_position(music), Some(0.25));
    }
}

#[test]
fn a_start_in_the_middle_gives_the_same_samples_as_reading_up_to_there() {
    for bytes in LONG.into_iter().chain([&*long_wav()]) {
        for bytes in [bytes, &bytes[..bytes.len() * 49 / 50]] {
            let sound = Sound::from_encoded(bytes).unwrap();
            let all = samples_of(&sound);
            for start in [1, 5000, 16_385, 50_001, sound.length - 3] {
                let mut read = sound.reader(start, false).unwrap();
                let rest: Vec<_> = std::iter::from_fn(|| read().unwrap()).flatten().collect();
                assert_close(&rest, &all[start as usize..], 1e-6);
            }
        }
    }
}

#[test]
fn a_file_that_is_cut_off_plays_as_far_as_it_is_whole_with_a_warning() {
    for bytes in LONG.into_iter().chain([&*long_wav()]) {
        let all = decode(bytes);
        for kept in [bytes.len() * 5 / 6, bytes.len() - 3] {
            let sound = Sound::from_encoded(&bytes[..kept]).unwrap();
            assert!(sound.warning().unwrap().contains("cut off"));
            assert!((4.0..11.0).contains(&sound.seconds()), "{sound:?}");
            assert_close(&samples_of(&sound), &all[..sound.length as usize], 0.0);
        }
    }
}

#[test]
fn no_cut_and_no_damage_causes_a_panic() {
    for bytes in [file!("short.flac"), file!("short.mp3"), file!("short.ogg"), &file!("short.wav")[..900]] {
        for at in (0..100).chain((100..bytes.len() - 200).step_by(397)) {
            let cut = Sound::from_encoded(&bytes[..at]);
            assert!(cut.map_or(true, |sound| sound.warning().is_some()), "a cut at {at} went unnoticed");
            let mut damaged = bytes.to_vec();
            damaged[at] ^= 0xA5;
            // That is what a panic which was caught becomes.
            let message = Sound::from_encoded(&damaged).err().map(|why| why.to_string());
            assert_ne!(message.as_deref(), Some("the sound is damaged"), "at {at}");
        }
    }
}

#[test]
fn a_format_that_does_not_work_is_named_with_those_that_do() {
    let mut adpcm = wav(1, &[0; 9]);
    adpcm[20] = 0x11;
    let opus = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
    let files: [(&[u8], _); 6] = [
        (&opus, "Opus"),
        (b"\0\0\0\x20ftypM4A ", "M4A"),
        (b"ID3\x03\0\0\0\0\0\0\xFF\xF1\x50", "AAC"),
        (b"FORM\0\0\0\0AIFF", "AIFF"),
        (&adpcm, "ADPCM"),
        (b"<html>", "not a sound"),
    ];
    for (bytes, name) in files {
        let message = Sound::from_encoded(bytes).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains("FLAC, MP3, Ogg Vorbis and MIDI"), "{message}");
    }
}

#[test]
fn music_that_is_still_loading_is_heard_and_is_read_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("theme.wav");
    std::fs::write(&path, wav(1, &[8192; 88_000])).unwrap();
    let mut app = Harness::new(move |cx: &mut Context| {
        let theme = cx.load::<Sound>(&path);
        assert_eq!(cx.play_music(&theme, 0.0), cx.play_music(&theme, 0.0));
        Ok(())
    });
    assert_eq!(app.hear(2).last(), Some(&[0.25; 2]));
    assert_eq!(app.assert_replays().hear(2).last(), Some(&[0.25; 2]));
}
