//! Where an app's saves are kept.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::format::folder_name;
use crate::app::settings::Settings;

/// The app's folder among the user's data; `None` if the user has no home folder.
pub(crate) fn usual_folder(settings: &Settings, is_read_only: bool) -> Option<PathBuf> {
    let data = directories::BaseDirs::new()?.data_dir().to_owned();
    if let Some(name) = &settings.save_name {
        return Some(data.join(folder_name(name)));
    }
    let program = std::env::current_exe().unwrap_or_default();
    Some(own_folder(&data.join(folder_name(&settings.title)), &program, is_read_only))
}

/// Release 0.1 gave all apps of one title the folder `shared`. Now each program has a folder within that, which
/// starts as a copy of the saves that are there.
pub(super) fn own_folder(shared: &Path, program: &Path, is_read_only: bool) -> PathBuf {
    let own = shared.join(program_name(program));
    let saves = if own.exists() { Vec::new() } else { saves_in(shared) };
    if saves.is_empty() {
        return own;
    }
    if !is_read_only && let Err(why) = copy(&saves, shared, &own) {
        tracing::warn!("cannot copy the saves in {} to {}: {why}", shared.display(), own.display());
    }
    if own.exists() { own } else { shared.to_owned() }
}

/// Its file's name, without the version or the number that a download has: `game-1.2.exe`, `game (1).exe`.
fn program_name(program: &Path) -> String {
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_version = |word: &str| {
        word.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit()) && word.contains('.')
    };
    let mut words = name.trim_end_matches(".exe").split(['-', '_', ' ']);
    let first = words.next();
    let rest = words.take_while(|word| !is_version(word) && !word.starts_with('('));
    folder_name(&first.into_iter().chain(rest).collect::<Vec<_>>().join("-"))
}

/// The paths from `folder` to its saves, and to those of its profiles.
fn saves_in(folder: &Path) -> Vec<PathBuf> {
    let entries = |inner: PathBuf| {
        let entries = fs::read_dir(folder.join(&inner)).into_iter().flatten().flatten();
        entries.map(move |entry| inner.join(entry.file_name()))
    };
    let all = entries(PathBuf::new()).chain(entries("profiles".into()).flat_map(entries));
    all.filter(|path| path.extension().is_some_and(|it| it == "ron") && folder.join(path).is_file()).collect()
}

/// The new folder appears whole or not at all.
fn copy(saves: &[PathBuf], from: &Path, to: &Path) -> io::Result<()> {
    let draft = tempfile::tempdir_in(from)?;
    for save in saves {
        let copy = draft.path().join(save);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(from.join(save), copy)?;
    }
    fs::rename(draft.path(), to)
}
