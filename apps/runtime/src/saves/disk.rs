//! Save files on disk: replaced atomically, and never overwritten unless they are understood.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::files::{TEXT_BYTES, decode_text, read_limited, replace_file};

use super::format::{SaveError, version_of};

/// How many damaged files of one save are kept aside before no more are touched.
const MOST_ASIDE: u32 = 1000;

/// What was found under a save's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Content {
    Nothing,
    Text(String),
    /// Why it is not text.
    Garbled(String),
    /// Why the disk refused.
    Unreadable(String),
}

pub(super) enum Change {
    Write { text: String, version: u32 },
    SetAside,
    Delete,
}

pub(super) fn path_of(folder: &Path, key: &str) -> PathBuf {
    folder.join(format!("{key}.ron"))
}

pub(super) fn read(path: &Path) -> Content {
    match read_limited(path, TEXT_BYTES) {
        Ok(bytes) => decode_text(&bytes).map_or_else(|why| Content::Garbled(why.to_string()), Content::Text),
        Err(why) if matches!(why.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Content::Nothing,
        Err(why) if why.kind() == ErrorKind::FileTooLarge => Content::Garbled(why.to_string()),
        Err(why) => Content::Unreadable(format!("{}: {why}", path.display())),
    }
}

pub(super) fn apply(folder: &Path, key: &str, change: &Change) -> Result<(), SaveError> {
    let (path, name) = (path_of(folder, key), key.rsplit('/').next().unwrap_or(key).to_owned());
    let result = match *change {
        Change::SetAside => set_aside(&path),
        Change::Delete => fs::remove_file(&path).or_else(allow_missing),
        // It is looked at again, since another copy of the app may have been here, or a replay have hidden it.
        Change::Write { ref text, version } => match read(&path) {
            Content::Nothing => Ok(()),
            Content::Unreadable(cause) => return Err(SaveError::Disk { name, cause }),
            Content::Garbled(_) => set_aside(&path),
            Content::Text(old) => match version_of(&old) {
                Ok(found) if found > version => return Err(SaveError::Newer { name, found, known: version }),
                Ok(_) => Ok(()),
                Err(_) => set_aside(&path),
            },
        }
        .and_then(|()| replace_file(&path, |file| file.write_all(text.as_bytes()))),
    };
    result.map_err(|why| SaveError::Disk { name, cause: format!("{}: {why}", path.display()) })
}

fn allow_missing(error: io::Error) -> io::Result<()> {
    if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
}

fn set_aside(path: &Path) -> io::Result<()> {
    let mut names = (1..=MOST_ASIDE).map(|number| path.with_extension(format!("damaged-{number}.ron")));
    let free = names.find(|name| !name.exists());
    let free = free.ok_or_else(|| io::Error::other("too many damaged copies are kept; delete some"))?;
    fs::rename(path, free).or_else(allow_missing)
}
