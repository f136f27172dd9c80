//! Sounds from WAV and Ogg Vorbis files. kira's own loader has no limit on length, so its decoder is driven here.

use std::f32::consts::TAU;
use std::io::{Cursor, ErrorKind};

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use viewfinder_core::{Asset, AssetFile, Error, Portable, Result};

use super::samples::Sound;

const CUT_OFF: &str = "the sound is cut off";

impl Sound {
    /// Decodes a WAV or an Ogg Vorbis file of one or two channels.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        match bytes.first_chunk() {
            Some(b"OggS") if !is_whole_ogg(bytes) => return Err(Error::other(CUT_OFF)),
            Some(b"OggS" | b"RIFF") => {}
            _ => return Err(Error::other("it is not a WAV or Ogg Vorbis sound")),
        }
        let damaged = |why: DecodeError| match why {
            DecodeError::IoError(why) if why.kind() == ErrorKind::UnexpectedEof => Error::other(CUT_OFF),
            why => Error::other(format!("the sound is damaged, or neither PCM nor Vorbis ({why})")),
        };
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let probe = symphonia::default::get_probe();
        let mut reader = probe
            .probe(&Default::default(), stream, Default::default(), Default::default())
            .map_err(damaged)?;
        let no_sound = || Error::other("the file has no PCM or Vorbis track");
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return Err(no_sound()) };
        let (id, rate) = (track.id, parameters.sample_rate.unwrap_or(0));
        let codecs = symphonia::default::get_codecs();
        let mut decoder = codecs.make_audio_decoder(parameters, &Default::default()).map_err(damaged)?;
        // A WAV that was written to a pipe claims the greatest length, and really ends where the file does.
        let is_open_ended = matches!(bytes.get(..8), Some(b"RIFF\xFF\xFF\xFF\xFF"));
        let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != id => continue,
                Ok(Some(packet)) => packet,
                Err(DecodeError::IoError(_)) if is_open_ended => break,
                Ok(None) => break,
                Err(why) => return Err(damaged(why)),
            };
            let buffer = decoder.decode(&packet).map_err(damaged)?;
            Self::check_length((frames.len() + buffer.frames()).max(1))?;
            buffer.copy_to_vec_interleaved(&mut samples);
            let channels @ 1..=2 = buffer.num_planes() else {
                return Err(Error::Invalid { what: "a sound", why: "must have one or two channels" });
            };
            frames.extend(
                samples.chunks_exact(channels).map(|frame| Frame::new(frame[0], frame[channels - 1])),
            );
        }
        Self::from_frames(rate, frames.into())
    }
}

/// Whether the pages lead to one that ends a stream.
fn is_whole_ogg(mut bytes: &[u8]) -> bool {
    const HEADER: usize = 27;
    while let Some((header, rest)) = bytes.split_first_chunk::<HEADER>() {
        let Some((sizes, rest)) = rest.split_at_checked(header[HEADER - 1].into()) else { break };
        let Some(rest) = rest.get(sizes.iter().map(|&size| usize::from(size)).sum()..) else { break };
        if header[5] & 4 != 0 {
            return true;
        }
        bytes = rest;
    }
    false
}

impl Asset for Sound {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Self::from_encoded(&file.bytes()?)
    }

    /// A short, quiet beep, and then silence enough that it can be borne in a loop.
    fn placeholder() -> Option<Self> {
        Self::from_fn(2.0, |t| 0.15 * (t * 440.0 * TAU).portable_sin() * (1.0 - t * 8.0).max(0.0)).ok()
    }
}
