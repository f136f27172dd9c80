//! A folder of saves that one process has to itself, so that two copies of an app never touch each other's unsaved work.
//!
//! The system drops a process's lock when it ends in any way. The next process to start takes over what it left.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Begins the key of such a save. No name can have it.
pub(super) const KEY_PREFIX: &str = "*own/";
const PARENT: &str = "unsaved";
/// More copies of one app than this share the last folder.
const MOST_FOLDERS: u32 = 256;

pub(super) struct OwnFolder {
    pub path: PathBuf,
    _lock: Option<File>,
}

impl OwnFolder {
    pub fn claim(saves: &Path) -> Self {
        let folder = |number: u32| saves.join(PARENT).join(number.to_string());
        let mut paths = (0..MOST_FOLDERS).map(folder);
        let own = paths.find_map(Self::lock).unwrap_or(Self { path: folder(MOST_FOLDERS), _lock: None });
        for left in paths.take_while(|path| path.with_extension("lock").exists()).filter_map(Self::lock) {
            _ = move_files(&left.path, &own.path);
        }
        own
    }

    /// `None` if a living process has it. A disk that has no locks cannot tell.
    fn lock(path: PathBuf) -> Option<Self> {
        _ = path.parent().map(fs::create_dir_all);
        let file =
            File::options().create(true).append(true).read(true).open(path.with_extension("lock")).ok();
        let is_taken = file.as_ref().is_some_and(|it| matches!(it.try_lock(), Err(TryLockError::WouldBlock)));
        (!is_taken).then_some(Self { path, _lock: file })
    }
}

/// A file whose name is taken stays where it is, for a later start.
fn move_files(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let (from, target) = (from.join(&name), to.join(&name));
        fs::create_dir_all(to)?;
        if from.is_dir() {
            move_files(&from, &target)?;
        } else if !target.exists() {
            fs::rename(from, target)?;
        }
    }
    Ok(())
}
