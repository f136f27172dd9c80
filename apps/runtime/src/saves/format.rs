//! What can be saved, and how it is written down.

use std::collections::HashMap;
use std::panic::catch_unwind;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::files::{TEXT_BYTES, parse_ron, write_ron_within};
use viewfinder_core::{Error, Result};
use viewfinder_input::Bindings;

/// The bytes of a save that is small enough to be formatted and read back within a frame.
const SMALL: usize = 32 << 10;

/// A type that is kept between runs, through [`Saves`](super::Saves).
///
/// A file that has a lower version, or holds a field that the type does not read, is kept as `NAME.old-1.ron` before it
/// is replaced.
///
/// ```
/// use viewfinder::prelude::*;
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Scores(Vec<u32>);
///
/// impl Save for Scores {
///     const NAME: &str = "scores";
///     const VERSION: u32 = 2;
///
///     // Version 1 kept only the best.
///     fn migrate(old: &OldSave) -> Result<Self> {
///         Ok(Self(vec![old.read::<u32>()?]))
///     }
/// }
///
/// fn record(cx: &mut Context, score: u32) -> Result {
///     let mut scores = cx.saved::<Scores>();
///     scores.0.push(score);
///     Ok(cx.save(&scores)?)
/// }
/// ```
pub trait Save: Serialize + DeserializeOwned {
    /// Its file's name, without an extension: up to 64 letters, digits, `-` and `_`. Their case makes no difference.
    const NAME: &str;
    /// Raise it when the type changes so that an older program could not read it, or would lose part of it.
    const VERSION: u32 = 1;

    /// Makes it from a save of a lower version. The default reads that as it is.
    ///
    /// It may be called again, on another thread, before that save is replaced.
    fn migrate(old: &OldSave) -> Result<Self> {
        old.read()
    }
}

impl Save for Bindings {
    const NAME: &str = "bindings";
}

/// A save of an earlier version, for [`Save::migrate`].
#[derive(Debug)]
pub struct OldSave {
    version: u32,
    text: String,
}

impl OldSave {
    /// The version that wrote it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as the type that it had then.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(parse_ron::<Envelope<T>>(&self.text)?.data)
    }
}

/// Why a save could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file makes no sense. It is kept aside, and from now on there is no such save.
    #[error("the save {name:?} is damaged ({cause}); it is kept aside, with \"damaged\" in its name")]
    #[non_exhaustive]
    Damaged {
        /// The save's name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A later version of the app wrote it. It is neither read nor replaced.
    #[error("the save {name:?} has version {found}, and this app knows only up to {known}; update the app")]
    #[non_exhaustive]
    Newer {
        /// The save's name.
        name: String,
        /// The version in the file.
        found: u32,
        /// The type's [`Save::VERSION`].
        known: u32,
    },
    /// The disk refused. The file is as it was.
    #[error("the save {name:?} cannot be read or written: {cause}")]
    #[non_exhaustive]
    Disk {
        /// The save's name.
        name: String,
        /// The file, and what the system said.
        cause: String,
    },
    /// The name or the value cannot be saved.
    #[error("{name:?} cannot be saved: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The save's name.
        name: String,
        /// Why not.
        cause: String,
    },
}

impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        Self::other(error)
    }
}

/// Sent to every stage when a write to the disk fails, and to its own when [`saved`](super::Saves::saved) falls back
/// on the default because of an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveFailed {
    /// What went wrong.
    pub error: SaveError,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

/// The version of a save of any type.
fn version_of(text: &str) -> Result<u32> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    // It is at the start of a file that was not edited, which spares parsing all the rest.
    let at_start = || text.strip_prefix("(\n    version: ")?.split_once(',')?.0.parse().ok();
    at_start().map_or_else(|| Ok(parse_ron::<Header>(text)?.version), Ok)
}

pub(super) fn refuse_newer<T: Save>(name: &str, text: &str) -> Result<(), SaveError> {
    match version_of(text) {
        Ok(found) if found > T::VERSION => {
            Err(SaveError::Newer { name: name.to_owned(), found, known: T::VERSION })
        }
        _ => Ok(()),
    }
}

pub(super) fn decode<T: Save>(name: &str, text: &str) -> Result<T, SaveError> {
    let damaged = |cause: Error| SaveError::Damaged { name: name.to_owned(), cause: cause.to_string() };
    refuse_newer::<T>(name, text)?;
    let old = OldSave { version: version_of(text).map_err(damaged)?, text: text.to_owned() };
    if old.version < T::VERSION { T::migrate(&old) } else { old.read() }.map_err(damaged)
}

fn encode(name: &str, envelope: &impl Serialize) -> Result<String, SaveError> {
    // The last byte is the line end.
    let text = write_ron_within(envelope, TEXT_BYTES - 1);
    Ok(text.map_err(|why| SaveError::Invalid { name: name.to_owned(), cause: why.to_string() })? + "\n")
}

type Format = Box<dyn FnOnce() -> Result<String, SaveError> + Send>;

/// The text of a value that was saved. Whichever thread needs it first makes it.
#[derive(Clone)]
pub(super) struct Draft(Arc<LazyLock<Result<String, SaveError>, Format>>);

impl Draft {
    /// A small value is formatted and checked now, so that `save` itself can refuse it. A large one is only copied.
    pub fn of<T: Save>(name: &str, data: &T) -> Result<Self, SaveError> {
        let envelope = Envelope { version: T::VERSION, data };
        let small = write_ron_within(&envelope, SMALL);
        let is_large = matches!(small, Err(Error::Limit { .. }));
        // A copy fails with no reason given, so the value is then formatted after all.
        let format: Format = match is_large.then(|| serde_buf::Owned::buffer(&envelope)) {
            Some(Ok(copy)) => {
                let name = name.to_owned();
                Box::new(move || encode(&name, &copy))
            }
            _ => {
                let text = small.map(|text| text + "\n").or_else(|_| encode(name, &envelope))?;
                SaveType::of::<T>().check_reads_back(name, &text)?;
                Box::new(|| Ok(text))
            }
        };
        Ok(Self(Arc::new(LazyLock::new(format))))
    }

    pub fn text(&self) -> Result<&str, SaveError> {
        self.0.as_deref().map_err(SaveError::clone)
    }
}

/// What can be asked of a type of save on another thread, where its values cannot go.
#[derive(Clone, Copy)]
pub(super) struct SaveType {
    pub name: &'static str,
    decode: fn(&str, &str) -> Result<(), SaveError>,
    decode_and_encode: fn(&str, &str) -> Result<String, SaveError>,
}

impl SaveType {
    pub fn of<T: Save>() -> Self {
        Self {
            name: std::any::type_name::<T>(),
            decode: |name, text| decode::<T>(name, text).map(drop),
            decode_and_encode: |name, text| {
                encode(name, &Envelope { version: T::VERSION, data: decode::<T>(name, text)? })
            },
        }
    }

    /// It is better to hear of this now than to lose the save at the next start.
    pub fn check_reads_back(self, name: &str, text: &str) -> Result<(), SaveError> {
        let cause = match catch_unwind(|| (self.decode)(name, text)) {
            Ok(Err(SaveError::Damaged { cause, .. })) => cause,
            Ok(result) => return result,
            Err(_) => "reading it panicked".to_owned(),
        };
        Err(SaveError::Invalid {
            name: name.to_owned(),
            cause: format!("it could not be read back ({cause})"),
        })
    }

    /// Whether a file has this version, and a load has a place for all that it holds.
    ///
    /// serde drops unknown fields in silence. So the value is written again, and must have every word that the file
    /// has. The order of the words does not count, since a `HashMap` has none.
    pub fn is_read_whole(self, name: &str, text: &str) -> Result<bool, SaveError> {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|character: char| !character.is_alphanumeric() && character != '_')
                .filter(|it| !it.is_empty())
        }
        let again = match catch_unwind(|| (self.decode_and_encode)(name, text)) {
            Err(_) | Ok(Err(SaveError::Invalid { .. })) => return Ok(false),
            Ok(again) => again?,
        };
        let mut spare = HashMap::<&str, i64>::new();
        words(&again).for_each(|word| *spare.entry(word).or_default() += 1);
        words(text).for_each(|word| *spare.entry(word).or_default() -= 1);
        Ok(spare.values().all(|&count| count >= 0) && version_of(text).ok() == version_of(&again).ok())
    }
}

/// Refuses what is not a plain file name on every platform.
pub(super) fn check_name(name: &str) -> Result<(), SaveError> {
    let lower = name.to_ascii_lowercase();
    let is_device = matches!(&*lower, "con" | "prn" | "aux" | "nul")
        || matches!(lower.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    if (1..=64).contains(&name.chars().count()) && name.chars().all(is_plain) && !is_device {
        return Ok(());
    }
    let cause = "a name is 1 to 64 letters, digits, `-` and `_`, and not that of a Windows device".to_owned();
    Err(SaveError::Invalid { name: name.to_owned(), cause })
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_')
}

/// A folder name that is like `title`.
pub(super) fn folder_name(title: &str) -> String {
    let words = title.split(|character| !is_plain(character)).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
    if check_name(&name).is_ok() { name } else { format!("app-{name}") }
}
