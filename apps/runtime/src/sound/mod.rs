//! Sound. The world keeps what is playing as plain data that follows its ticks, and a mixer makes that heard.

mod api;
mod decode;
mod format;
mod load;
mod midi;
pub(crate) mod mixer;
mod output;
mod placement;
mod playback;
mod samples;
mod source;
mod stream;
mod tap;
#[cfg(test)]
mod tests;
mod voices;

pub use api::Audio;
pub use midi::SoundFont;
pub(crate) use output::SoundOutputs;
pub use playback::{Playback, SoundGroup};
pub use samples::Sound;
pub use source::SoundSource;
pub use voices::PlaybackId;

pub(crate) fn register(cx: &mut viewfinder_core::Context) {
    viewfinder_core::internal::files::register_built_in::<SoundSource>(cx, "SoundSource");
    cx.register_saved::<voices::KeptSounds, _>("viewfinder.Sounds");
}
