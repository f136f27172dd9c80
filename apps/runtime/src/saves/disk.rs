//! Save files on disk: replaced atomically, and never overwritten unless all that they hold was understood.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use viewfinder_core::SavedGame;
use viewfinder_core::internal::files::{TEXT_BYTES, decode_ron, read_limited, replace_file};

use super::format::{Draft, SaveError, SaveType};
use super::games;

/// What was found under a save's name.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Content {
    Nothing,
    Text(String),
    /// Why it is not text.
    Garbled(String),
    /// Why the disk refused.
    Unreadable(String),
    /// What this run saved.
    #[serde(skip)]
    Draft(Draft),
    /// The same for a saved game, which is compressed only on its way to the disk.
    #[serde(skip)]
    Game(SavedGame),
}

impl Content {
    /// The text of the save of this name, if there is one.
    pub fn text(&self, name: &str) -> Result<Option<&str>, SaveError> {
        match self {
            Self::Nothing | Self::Game(_) => Ok(None),
            Self::Text(text) => Ok(Some(text)),
            Self::Draft(draft) => draft.text().map(Some),
            Self::Garbled(cause) => Err(SaveError::Damaged { name: name.to_owned(), cause: cause.clone() }),
            Self::Unreadable(cause) => Err(SaveError::Disk { name: name.to_owned(), cause: cause.clone() }),
        }
    }
}

pub(super) enum Change {
    Write(SaveType, Draft),
    WriteGame(SavedGame),
    /// Moves the file out of the way, if it is damaged.
    SetAside(SaveType),
    Delete,
}

impl Change {
    /// What a read gives afterwards.
    pub fn content(&self) -> Content {
        match self {
            Self::Write(_, draft) => Content::Draft(draft.clone()),
            Self::WriteGame(game) => Content::Game(game.clone()),
            Self::SetAside(_) | Self::Delete => Content::Nothing,
        }
    }
}

pub(super) fn path_of(folder: &Path, key: &str) -> PathBuf {
    let game = key.strip_suffix(games::KEY_SUFFIX).map(|name| format!("{name}.{}", games::EXTENSION));
    folder.join(game.unwrap_or_else(|| format!("{key}.ron")))
}

pub(super) fn read(path: &Path) -> Content {
    let decode = |bytes: Vec<u8>| {
        decode_ron(&bytes).map_or_else(|why| Content::Garbled(why.to_string()), Content::Text)
    };
    let is_game = path.extension().is_some_and(|extension| extension == games::EXTENSION);
    match if is_game {
        games::read(path).map(Content::Text)
    } else {
        read_limited(path, TEXT_BYTES).map(decode)
    } {
        Ok(content) => content,
        Err(why) if matches!(why.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Content::Nothing,
        Err(why) if why.kind() == ErrorKind::FileTooLarge => Content::Garbled(why.to_string()),
        Err(why) => Content::Unreadable(format!("{}: {why}", path.display())),
    }
}

/// Makes changes to the files. It is slow, so it works on another thread.
#[derive(Default)]
pub(super) struct Writer {
    /// A digest of what this process last put in each file, which need not be checked again.
    written: BTreeMap<PathBuf, u64>,
}

impl Writer {
    pub fn apply(&mut self, path: &Path, change: &Change) -> Result<(), SaveError> {
        let name = &*path.file_stem().unwrap_or_default().to_string_lossy();
        let refusal = |why: io::Error| SaveError::Disk {
            name: name.to_owned(),
            cause: format!("{}: {why}", path.display()),
        };
        let (kind, text) = match change {
            Change::Delete => return fs::remove_file(path).or_else(allow_missing).map_err(refusal),
            Change::WriteGame(game) => return games::write(path, game, set_aside),
            Change::SetAside(kind) => (kind, None),
            Change::Write(kind, draft) => (kind, Some(draft.text()?)),
        };
        text.map_or(Ok(()), |text| kind.check_reads_back(name, text))?;
        // It is looked at again, since another copy of the app may have been here, or a replay have hidden it.
        let old = read(path);
        let is_own = |old: &str| self.written.get(path) == Some(&digest(kind, old));
        let is_read_whole = old.text(name).and_then(|old| {
            old.filter(|old| !is_own(old)).map_or(Ok(true), |old| kind.is_read_whole(name, old))
        });
        if let Err(SaveError::Damaged { .. }) = is_read_whole {
            set_aside(path).map_err(refusal)?;
        }
        let Some(text) = text else { return Ok(()) };
        match is_read_whole {
            Ok(true) | Err(SaveError::Damaged { .. }) => {}
            Ok(false) => keep_copy(path).map_err(refusal)?,
            Err(error) => return Err(error),
        }
        replace_file(path, |file| file.write_all(text.as_bytes())).map_err(refusal)?;
        self.written.insert(path.to_owned(), digest(kind, text));
        is_read_whole.map(drop)
    }
}

fn digest(kind: &SaveType, text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (kind.name, text).hash(&mut hasher);
    hasher.finish()
}

fn allow_missing(error: io::Error) -> io::Result<()> {
    if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
}

/// `NAME.LABEL-N.EXTENSION`, with the lowest number that is free or that `may_reuse`.
fn numbered(path: &Path, label: &str, may_reuse: impl Fn(&Path) -> bool) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1..).map(|number: u64| path.with_extension(format!("{label}-{number}.{extension}")));
    names.find(|name| !name.exists() || may_reuse(name)).unwrap_or_default()
}

fn set_aside(path: &Path) -> io::Result<()> {
    fs::rename(path, numbered(path, "damaged", |_| false)).or_else(allow_missing)
}

fn keep_copy(path: &Path) -> io::Result<()> {
    let bytes = read_limited(path, TEXT_BYTES)?;
    let copy = numbered(path, "old", |other| read_limited(other, TEXT_BYTES).is_ok_and(|it| it == bytes));
    tracing::warn!(
        "{} has an older version, or holds something that this app does not read; it is kept as {}",
        path.display(),
        copy.display()
    );
    replace_file(&copy, |file| file.write_all(&bytes))
}
