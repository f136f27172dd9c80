//! Reading and replacing whole files.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

fn require_file(about: &Metadata) -> io::Result<()> {
    if about.is_file() {
        return Ok(());
    }
    let what = if about.is_dir() { "a folder" } else { "a device or a pipe" };
    Err(io::Error::new(ErrorKind::InvalidInput, format!("it is {what}, not a file")))
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let about = fs::metadata(path)?;
    require_file(&about)?;
    if about.len() > limit as u64 {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is over the limit of {limit} bytes"),
        ));
    }
    let mut bytes = Vec::with_capacity(about.len() as usize);
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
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
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    // Makes the new name outlast a power cut, where folders can be synchronised.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
