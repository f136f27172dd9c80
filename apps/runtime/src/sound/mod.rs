//! Sound. The world keeps what is playing as plain data that follows its ticks, and a mixer makes that heard.

mod api;
mod decode;
#[cfg(any(feature = "sound-output", test))]
mod device;
pub(crate) mod mixer;
mod outputs;
mod placement;
mod playback;
mod samples;
mod source;
#[cfg_attr(not(feature = "sound-output"), path = "../feature_off/speakers.rs")]
mod speakers;
#[cfg(test)]
mod tests;
mod voices;

pub use api::Audio;
pub(crate) use outputs::SoundOutputs;
pub use playback::{Playback, SoundGroup};
pub use samples::Sound;
pub use source::SoundSource;
pub use voices::PlaybackId;

pub(crate) fn register(cx: &mut viewfinder_core::Context) {
    viewfinder_core::internal::files::register_built_in::<SoundSource>(cx, "SoundSource");
    cx.register_saved::<voices::KeptSounds, _>("viewfinder.Sounds");
}
