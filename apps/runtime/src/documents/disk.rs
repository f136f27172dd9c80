//! Reading and writing a document's file, off the frame.

use std::io::{ErrorKind, Write as _};
use std::path::Path;

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::files::{TEXT_BYTES, decode_ron, decode_text, read_limited, replace_file};
use viewfinder_core::{Error, Result};

/// Stands for the bytes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest(pub u64);

impl Digest {
    /// FNV-1a, which unlike the standard library's hash is the same in every build.
    pub fn of(bytes: &[u8]) -> Self {
        let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3);
        Self(bytes.iter().fold(0xCBF2_9CE4_8422_2325, mix))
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
    let decode = if path.extension().is_some_and(|it| it == "ron") { decode_ron } else { decode_text };
    read_if_any(path)?.map(|bytes| Ok((decode(&bytes)?, Digest::of(&bytes)))).transpose()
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
