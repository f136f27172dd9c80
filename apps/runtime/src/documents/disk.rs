//! Reading and writing a document's file, off the frame.

use std::hash::{DefaultHasher, Hasher};
use std::io::{ErrorKind, Write as _};
use std::path::Path;

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::files::{TEXT_BYTES, decode_text, read_limited, replace_file};
use viewfinder_core::{Error, Result};

/// Stands for the bytes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self(hasher.finish())
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Written {
    Done,
    /// The file holds another's work, and was left alone.
    Conflict,
}

fn read_if_any(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_limited(path, TEXT_BYTES) {
        Err(why) if why.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(bytes?)),
    }
}

/// A file's text, if there is such a file.
pub(super) fn read(path: &Path) -> Result<Option<(String, Digest)>> {
    read_if_any(path)?.map(|bytes| Ok((decode_text(&bytes)?, Digest::of(&bytes)))).transpose()
}

/// Replaces a file whole or not at all. With `known`, only if it is missing or holds one of those.
pub(super) fn write(path: &Path, text: &str, known: Option<&[Digest]>) -> Result<Written> {
    if text.len() > TEXT_BYTES {
        return Err(Error::Limit { what: "the number of bytes in a document", limit: TEXT_BYTES });
    }
    if let Some(known) = known
        && read_if_any(path)?.is_some_and(|bytes| !known.contains(&Digest::of(&bytes)))
    {
        return Ok(Written::Conflict);
    }
    replace_file(path, |file| file.write_all(text.as_bytes()))?;
    Ok(Written::Done)
}
