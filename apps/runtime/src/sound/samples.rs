//! A sound, as its samples.

use std::sync::Arc;

use kira::Frame;
use viewfinder_core::{Error, Result};

/// In a channel: 23 minutes at 48 kHz.
const MOST_SAMPLES: usize = 1 << 26;

/// Samples that can be played, from a WAV or Ogg Vorbis file or from code. Clones share them.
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
    pub(super) rate: u32,
    pub(super) frames: Arc<[Frame]>,
}

impl Sound {
    /// The samples a second of [`from_fn`](Self::from_fn), and of what a test [hears](crate::Harness::hear).
    pub const SAMPLE_RATE: u32 = 48_000;

    /// A sound of this length, whose value from −1 to 1 `sample` gives for each moment in seconds, in order.
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Result<Self> {
        let rate = f64::from(Self::SAMPLE_RATE);
        let count = (f64::from(seconds) * rate).round() as usize;
        Self::check_length(count)?;
        let frames = (0..count).map(|index| Frame::from_mono(sample((index as f64 / rate) as f32)));
        Self::from_frames(Self::SAMPLE_RATE, frames.collect())
    }

    /// A sound of one channel, at a rate from 1,000 to 768,000 samples a second.
    pub fn from_mono(sample_rate: u32, samples: &[f32]) -> Result<Self> {
        Self::check_length(samples.len())?;
        Self::from_frames(sample_rate, samples.iter().copied().map(Frame::from_mono).collect())
    }

    /// A sound of left and right samples.
    pub fn from_stereo(sample_rate: u32, samples: &[[f32; 2]]) -> Result<Self> {
        Self::check_length(samples.len())?;
        Self::from_frames(sample_rate, samples.iter().map(|&[left, right]| Frame::new(left, right)).collect())
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f32 {
        (self.frames.len() as f64 / f64::from(self.rate)) as f32
    }

    pub(super) fn check_length(count: usize) -> Result {
        match count {
            0 => Err(Error::Invalid { what: "a sound", why: "must have at least one sample" }),
            1..=MOST_SAMPLES => Ok(()),
            _ => Err(Error::Limit { what: "the number of samples in a sound", limit: MOST_SAMPLES }),
        }
    }

    pub(super) fn from_frames(rate: u32, frames: Arc<[Frame]>) -> Result<Self> {
        Self::check_length(frames.len())?;
        if !(1000..=768_000).contains(&rate) {
            return Err(Error::Invalid { what: "a sample rate", why: "must be from 1,000 to 768,000" });
        }
        // One NaN would silence the whole mix.
        if !frames.iter().all(|frame| frame.left.is_finite() && frame.right.is_finite()) {
            return Err(Error::NonFinite { what: "a sound's samples" });
        }
        Ok(Self { rate, frames })
    }
}

/// Sounds are equal when one is a clone of the other.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frames, &other.frames)
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Sound({:.2} s at {} Hz)", self.seconds(), self.rate)
    }
}
