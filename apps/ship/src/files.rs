//! Reading and copying folders, with errors that name the file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Result;

pub trait At<T> {
    /// Names the file that an error is about.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|why| format!("{}: {why}", path.display()).into())
    }
}

/// Whether there is nothing at this path, or an empty folder.
pub fn is_vacant(path: &Path) -> bool {
    !path.exists() || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

/// What is in a folder, in order, without hidden files such as `.git` and `.DS_Store`.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// A link becomes a copy of what it points to, since that is not on the player's machine.
pub fn copy_folder(from: &Path, to: &Path) -> Result {
    copy_within(from, to, &[])
}

fn copy_within(from: &Path, to: &Path, outer: &[PathBuf]) -> Result {
    let real = from.canonicalize().at(from)?;
    if outer.iter().any(|outer| outer.starts_with(&real)) {
        return Err(format!("{} is a link to a folder that holds it", from.display()).into());
    }
    let outer = [outer, &[real]].concat();
    fs::create_dir(to).at(to)?;
    for path in entries(from)? {
        let copy = to.join(path.file_name().unwrap_or_default());
        match fs::metadata(&path).at(&path)? {
            about if about.is_dir() => copy_within(&path, &copy, &outer)?,
            about if about.is_file() => _ = fs::copy(&path, &copy).at(&path)?,
            _ => return Err(format!("{} is neither a file nor a folder", path.display()).into()),
        }
    }
    Ok(())
}
