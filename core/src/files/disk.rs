//! Reading and replacing whole files.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

fn require_file(about: &Metadata) -> io::Result<()> {
    if about.is_file() {
        return Ok(());
    }
    let what = if about.is_dir() { "a folder" } else { "a device or a pipe" };
    Err(io::Error::new(ErrorKind::InvalidInput, format!("it is {what}, not a file")))
}

/// Opens a regular file of at most `limit` bytes.
pub(crate) fn open_limited(path: &Path, limit: u64) -> io::Result<io::Take<File>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let about = fs::metadata(path)?;
    require_file(&about)?;
    if about.len() > limit {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is over the limit of {limit} bytes"),
        ));
    }
    Ok(File::open(path)?.take(limit))
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut file = open_limited(path, limit as u64)?;
    let mut bytes = Vec::with_capacity(file.get_ref().metadata()?.len().min(limit as u64) as usize);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes a new file beside the old one and renames it over that, so that one of them is always whole.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A file that is a link, as into a synchronised folder, stays one.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    old.iter().try_for_each(require_file)?;
    let permissions = old.map(|old| old.permissions());
    // Renaming needs only the folder's permission, so it would replace a read-only file.
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made by hand, since tempfile's own files are for their owner alone.
    let mut draft =
        tempfile::Builder::new().prefix(".").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    // Not every file system has permissions to keep.
    _ = permissions.map(|permissions| draft.as_file().set_permissions(permissions));
    fill(draft.as_file_mut())?;
    // macOS cannot promise this much for a shared folder, and answers ENOTSUP.
    let is_refused = |why: &io::Error| cfg!(target_os = "macos") && why.raw_os_error() == Some(45);
    draft.as_file().sync_all().or_else(|why| if is_refused(&why) { Ok(()) } else { Err(why) })?;
    rename_over(&draft.into_temp_path(), &path)?;
    // Makes the new name outlast a power cut, where folders can be synchronised.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// On Windows a virus scanner or an indexer holds a file for a moment after it is written, and until then it cannot be
/// renamed or replaced.
fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = (0..if cfg!(windows) { 8 } else { 0 }).map(|step| Duration::from_millis(4 << step));
    loop {
        match (fs::rename(from, to), pauses.next()) {
            // Access is denied, or sharing is.
            (Err(why), Some(pause)) if matches!(why.raw_os_error(), Some(5 | 32)) => {
                std::thread::sleep(pause)
            }
            (result, _) => return result,
        }
    }
}
