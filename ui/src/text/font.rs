//! The names by which a style asks for a font.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::files::{is_inspecting, is_writing_scene_file};

const MONOSPACE_FAMILY: &str = "DejaVu Sans Mono";
/// The most names that are remembered, and their greatest length.
const MOST_NAMES: usize = 1024;

/// The families that files and inspectors have named, so that they are given their names back.
static NAMES: Mutex<BTreeMap<u64, String>> = Mutex::new(BTreeMap::new());

/// A font family. It is only a name, so it is the same in every world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Font(pub(super) u64);

/// As its family's name where people read it and that name is known, and otherwise as a number.
impl Serialize for Font {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = match *self {
            Self::DEFAULT => is_inspecting().then(String::new),
            _ if !is_inspecting() && !is_writing_scene_file() => None,
            Self::MONOSPACE => Some(MONOSPACE_FAMILY.to_owned()),
            _ => NAMES.lock().unwrap_or_else(PoisonError::into_inner).get(&self.0).cloned(),
        };
        match name {
            Some(name) => serializer.serialize_str(&name),
            None => serializer.serialize_u64(self.0),
        }
    }
}

/// From a family's name, or from the number that a font is written as.
impl<'de> Deserialize<'de> for Font {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a font is the name of its family")]
        enum Written {
            Name(String),
            Number(u64),
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::Name(family) if family.is_empty() => Self::DEFAULT,
            Written::Name(family) => {
                let (font, mut names) =
                    (Self::named(&family), NAMES.lock().unwrap_or_else(PoisonError::into_inner));
                if names.len().max(family.len()) < MOST_NAMES {
                    names.insert(font.0, family);
                }
                font
            }
            Written::Number(number) => Self(number),
        })
    }
}

impl Font {
    /// The world's default family: Inter, unless [`set_default_font`](super::TextContext::set_default_font)
    /// chose another.
    pub const DEFAULT: Self = Self(0);
    /// The bundled fixed-width family, DejaVu Sans Mono.
    pub const MONOSPACE: Self = Self::named(MONOSPACE_FAMILY);
    pub(super) const INTER: Self = Self::named("Inter Variable");
    pub(super) const DEJAVU: Self = Self::named("DejaVu Sans");

    /// The family of this name, in any letter case: one added with [`add_font`](super::TextContext::add_font),
    /// or else an installed one. If there is neither, the default family stands in.
    pub const fn named(family: &str) -> Self {
        let name = family.as_bytes();
        let mut digest = Digest::new();
        let mut at = 0;
        while at < name.len() {
            digest.add(&[name[at].to_ascii_lowercase()]);
            at += 1;
        }
        Self(digest.0)
    }
}

/// How heavy a font's strokes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u16", into = "u16")]
pub struct FontWeight(u16);

impl FontWeight {
    /// Weight 300.
    pub const LIGHT: Self = Self(300);
    /// Weight 400, the default.
    pub const REGULAR: Self = Self(400);
    /// Weight 500.
    pub const MEDIUM: Self = Self(500);
    /// Weight 600.
    pub const SEMIBOLD: Self = Self(600);
    /// Weight 700.
    pub const BOLD: Self = Self(700);
    /// Weight 900.
    pub const BLACK: Self = Self(900);
}

impl Default for FontWeight {
    fn default() -> Self {
        Self::REGULAR
    }
}

/// A weight as in CSS, rounded to a multiple of 50 from 100 to 900.
impl From<u16> for FontWeight {
    fn from(weight: u16) -> Self {
        Self((weight.clamp(100, 900) + 25) / 50 * 50)
    }
}

impl From<FontWeight> for u16 {
    fn from(weight: FontWeight) -> Self {
        weight.0
    }
}

/// Why a font was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// The bytes hold no face that can be drawn.
    #[error("these bytes are not a usable TrueType or OpenType font (WOFF must be unpacked first)")]
    Unreadable,
    /// The world holds as many added faces as it can.
    #[error("a world holds at most {limit} added font faces")]
    #[non_exhaustive]
    TooMany {
        /// The most faces that can be added.
        limit: usize,
    },
}

/// FNV-1a: unlike the standard hashers it is the same on every platform and release, and can be const.
#[derive(Clone, Copy)]
pub(super) struct Digest(pub u64);

impl Digest {
    pub const fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub const fn add(&mut self, bytes: &[u8]) {
        let mut at = 0;
        while at < bytes.len() {
            self.0 = (self.0 ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
            at += 1;
        }
    }
}
