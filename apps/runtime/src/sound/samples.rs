//! A sound: its samples, or the means to make them as they are needed.

use std::sync::Arc;

use glam::Vec2;
use viewfinder_core::{Error, Result};

use super::decode::{Decoder, Encoded};
use super::midi::{Sequencer, Song, SoundFont};

/// In a channel that is held in memory: 23 minutes at 48 kHz.
const MOST_SAMPLES: usize = 1 << 26;

/// Something that can be played, from a WAV, FLAC, MP3, Ogg Vorbis or MIDI file or from code. Clones share it.
///
/// A file of over ten seconds is streamed: it is decoded while it plays, and takes next to no memory.
///
/// ```
/// use viewfinder::prelude::*;
///
/// let ping = Sound::from_fn(0.3, |t| (t * 880.0 * std::f32::consts::TAU).sin() * (-t * 20.0).exp())?;
/// let mut app = Harness::new(move |cx: &mut Context| {
///     cx.play_sound(Playback::new(&ping).pan(-1.0));
///     Ok(())
/// });
/// assert!(app.hear(6).iter().any(|&[left, right]| left > 0.5 && right == 0.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Sound {
    rate: u32,
    pub(super) length: u64,
    pub(super) content: Content,
    pub(super) warning: Option<Arc<str>>,
}

#[derive(Clone)]
pub(super) enum Content {
    Samples(Arc<[Vec2]>),
    File(Arc<Encoded>),
    Song(Arc<Song>, Option<SoundFont>),
}

/// Gives a sound's left and right samples, some at a time, and then `None`.
pub(super) type Reader = Box<dyn FnMut() -> Result<Option<Vec<Vec2>>> + Send>;

impl Sound {
    /// The samples a second of [`from_fn`](Self::from_fn), of MIDI files, and of what a test
    /// [hears](crate::Harness::hear).
    pub const SAMPLE_RATE: u32 = 48_000;

    /// A sound of this length, whose value from −1 to 1 `sample` gives for each moment in seconds, in order.
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Result<Self> {
        let rate = f64::from(Self::SAMPLE_RATE);
        let count = (f64::from(seconds) * rate).round() as usize;
        check_length(count)?;
        let frames = (0..count).map(|index| Vec2::splat(sample((index as f64 / rate) as f32)));
        Self::from_frames(Self::SAMPLE_RATE, frames.collect())
    }

    /// A sound of one channel, at a rate from 1,000 to 768,000 samples a second.
    pub fn from_mono(sample_rate: u32, samples: &[f32]) -> Result<Self> {
        check_length(samples.len())?;
        Self::from_frames(sample_rate, samples.iter().copied().map(Vec2::splat).collect())
    }

    /// A sound of left and right samples.
    pub fn from_stereo(sample_rate: u32, samples: &[[f32; 2]]) -> Result<Self> {
        check_length(samples.len())?;
        Self::from_frames(sample_rate, samples.iter().copied().map(Vec2::from).collect())
    }

    /// A MIDI file, played by this font's instruments in place of the built-in ones. Any other sound is as it was.
    #[must_use]
    pub fn with_sound_font(&self, font: &SoundFont) -> Self {
        match &self.content {
            Content::Song(song, _) => {
                Self { content: Content::Song(Arc::clone(song), Some(font.clone())), ..self.clone() }
            }
            _ => self.clone(),
        }
    }

    /// Its length in seconds. The last notes of a MIDI file may ring on after that.
    pub fn seconds(&self) -> f32 {
        (self.length as f64 / f64::from(self.rate)) as f32
    }

    /// How many samples it has in a second.
    pub fn sample_rate(&self) -> u32 {
        self.rate
    }

    /// What was wrong with its file, if that could be played all the same. It was also logged.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Calls `visit` with all of its left and right samples, some at a time, as for drawing a waveform. An error from
    /// `visit` ends it. For long music this takes seconds, so do it in a job.
    pub fn read_samples(&self, mut visit: impl FnMut(&[Vec2]) -> Result) -> Result {
        let mut read = self.reader(0, false)?;
        while let Some(block) = read()? {
            visit(&block)?;
        }
        Ok(())
    }

    /// Reads it from this sample on.
    pub(super) fn reader(&self, start: u64, is_looping: bool) -> Result<Reader> {
        Ok(match &self.content {
            Content::Samples(frames) => {
                let (frames, mut next) = (Arc::clone(frames), start as usize);
                Box::new(move || {
                    next = if is_looping { next % frames.len() } else { next.min(frames.len()) };
                    let block = frames[next..frames.len().min(next + 256)].to_vec();
                    next += block.len();
                    Ok(Some(block).filter(|block| !block.is_empty()))
                })
            }
            Content::File(file) => {
                let (mut decoder, mut has_warned) =
                    (Decoder::new(Arc::clone(file), start, is_looping)?, false);
                Box::new(move || {
                    if decoder.has_met_damage && !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!("a part of a streamed sound is damaged, and is silent");
                    }
                    decoder.read()
                })
            }
            Content::Song(song, font) => {
                let mut sequencer =
                    Sequencer::new(Arc::clone(song), font.as_ref(), self.rate, start, is_looping)?;
                Box::new(move || Ok(sequencer.read()))
            }
        })
    }

    pub(super) fn from_frames(rate: u32, frames: Arc<[Vec2]>) -> Result<Self> {
        // One NaN would silence the whole mix.
        if !frames.iter().all(|frame| frame.is_finite()) {
            return Err(Error::NonFinite { what: "a sound's samples" });
        }
        Self::new(rate, frames.len() as u64, Content::Samples(frames))
    }

    pub(super) fn new(rate: u32, length: u64, content: Content) -> Result<Self> {
        check_length(length.min(1) as usize)?;
        if !(1000..=768_000).contains(&rate) {
            return Err(Error::Invalid { what: "a sample rate", why: "must be from 1,000 to 768,000" });
        }
        Ok(Self { rate, length, content, warning: None })
    }
}

fn check_length(count: usize) -> Result {
    match count {
        0 => Err(Error::Invalid { what: "a sound", why: "must have at least one sample" }),
        1..=MOST_SAMPLES => Ok(()),
        _ => Err(Error::Limit { what: "the number of samples in a sound", limit: MOST_SAMPLES }),
    }
}

/// Sounds are equal when one is a clone of the other.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Samples(a), Content::Samples(b)) => Arc::ptr_eq(a, b),
            (Content::File(a), Content::File(b)) => Arc::ptr_eq(a, b),
            (Content::Song(a, font), Content::Song(b, other)) => Arc::ptr_eq(a, b) && font == other,
            _ => false,
        }
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Sound({:.2} s at {} Hz)", self.seconds(), self.rate)
    }
}
