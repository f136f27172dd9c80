//! The instruments that a MIDI file is played with.

use std::sync::Arc;

use rustysynth::SoundFontError;
use viewfinder_core::{Asset, AssetFile, Error, Result};

/// Sampled instruments for MIDI files, from an SF2 file. It is held in memory whole, and clones share it.
///
/// See [`Sound::with_sound_font`](crate::Sound::with_sound_font).
#[derive(Clone)]
pub struct SoundFont(pub(super) Arc<rustysynth::SoundFont>);

impl SoundFont {
    pub(super) fn read(mut bytes: &[u8]) -> Result<Self> {
        if bytes.get(8..12) != Some(b"sfbk") {
            return Err(Error::other("it is not a SoundFont; the format that works is SF2"));
        }
        match rustysynth::SoundFont::new(&mut bytes) {
            Ok(font) => Ok(Self(Arc::new(font))),
            Err(SoundFontError::IoError(_)) => Err(Error::other("the SoundFont is cut off")),
            Err(SoundFontError::UnsupportedSampleFormat) => {
                Err(Error::other("it is a compressed SoundFont (SF3); the format that works is SF2"))
            }
            Err(why) => Err(Error::other(format!("the SoundFont is damaged ({why})"))),
        }
    }
}

impl Asset for SoundFont {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Self::read(&file.bytes()?)
    }
}

/// Fonts are equal when one is a clone of the other.
impl PartialEq for SoundFont {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for SoundFont {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SoundFont").field(&self.0.get_info().get_bank_name()).finish()
    }
}
