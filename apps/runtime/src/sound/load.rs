//! Sounds from files: a short one is decoded at once, and a long one is left where it is.

use std::f32::consts::TAU;
use std::io::{Seek as _, SeekFrom};
use std::sync::Arc;

use viewfinder_core::{Asset, AssetFile, Error, Portable, Result};

use super::decode::{Bytes, Decoder, Encoded};
use super::format::{Format, identify};
use super::midi::Song;
use super::samples::{Content, Sound};

/// A file that lasts longer is streamed. Decoded, this much takes 4 MB at 48 kHz.
const SHORT_SECONDS: u64 = 10;

impl Sound {
    /// Reads a WAV, FLAC, MP3, Ogg Vorbis or MIDI file of one or two channels. A long one keeps a copy of the bytes.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        // As for an asset, a decoder that trips over a damaged file must not end the app.
        std::panic::catch_unwind(|| load(Bytes::Owned(bytes.into()), "a sound"))
            .unwrap_or_else(|_| Err(Error::other("the sound is damaged")))
    }
}

impl Asset for Sound {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        load(Bytes::Asset(file.locate()?), &file.path().display().to_string())
    }

    /// A short, quiet beep, and then silence enough that it can be borne in a loop.
    fn placeholder() -> Option<Self> {
        Self::from_fn(2.0, |t| 0.15 * (t * 440.0 * TAU).portable_sin() * (1.0 - t * 8.0).max(0.0)).ok()
    }
}

#[derive(Clone, Copy)]
enum Fault {
    CutOff,
    Damaged,
}

fn load(bytes: Bytes, name: &str) -> Result<Sound> {
    let mut file = bytes.open()?;
    let (format, offset) = identify(&mut file)?;
    let (mut sound, fault) = if format == Format::Midi {
        file.seek(SeekFrom::Start(offset))?;
        let song = Song::read(file)?;
        let (length, fault) = (song.length(Sound::SAMPLE_RATE), song.is_cut_off.then_some(Fault::CutOff));
        (Sound::new(Sound::SAMPLE_RATE, length, Content::Song(Arc::new(song), None))?, fault)
    } else {
        decode_if_short(Arc::new(Encoded::scan(bytes, format, offset)?))?
    };
    sound.warning = fault.map(|fault| match fault {
        Fault::CutOff => {
            format!("it is cut off, and plays for the {:.1} s that are whole", sound.seconds()).into()
        }
        Fault::Damaged => "a part of it is damaged, and is silent".into(),
    });
    sound.warning.iter().for_each(|warning| tracing::warn!("{name}: {warning}"));
    Ok(sound)
}

fn decode_if_short(file: Arc<Encoded>) -> Result<(Sound, Option<Fault>)> {
    let streamed = Sound::new(file.rate, file.length, Content::File(Arc::clone(&file)))?;
    let cut = file.is_cut_off.then_some(Fault::CutOff);
    if file.length > SHORT_SECONDS * u64::from(file.rate) {
        return Ok((streamed, cut));
    }
    let (mut decoder, mut frames) = (Decoder::new(Arc::clone(&file), 0, false)?, Vec::new());
    while let Some(block) = decoder.read()? {
        frames.extend(block);
    }
    if decoder.has_met_damage && frames.iter().all(|frame| *frame == glam::Vec2::ZERO) {
        return Err(Error::other("the sound is damaged throughout"));
    }
    let is_damaged = decoder.has_met_damage;
    Ok((Sound::from_frames(file.rate, frames.into())?, cut.or(is_damaged.then_some(Fault::Damaged))))
}
