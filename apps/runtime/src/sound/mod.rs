//! Sound. The world keeps what is playing as plain data that follows its ticks, and a mixer makes that heard.

mod api;
#[cfg(feature = "sound")]
mod cpal_output;
mod decode;
#[cfg(any(feature = "sound", test))]
mod device;
pub(crate) mod mixer;
mod placement;
mod playback;
mod samples;
mod source;
#[cfg(test)]
mod tests;
mod voices;

pub use api::Audio;
#[cfg(feature = "sound")]
pub(crate) use cpal_output::Speakers;
pub use playback::{Playback, SoundGroup};
pub use samples::Sound;
pub use source::SoundSource;
pub use voices::PlaybackId;
