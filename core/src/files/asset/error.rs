//! Why a file could not be used.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Error;

/// An asset that could not be loaded: its path, and the cause.
#[derive(Clone, Debug)]
pub struct AssetError {
    path: PathBuf,
    cause: Arc<Error>,
}

impl AssetError {
    pub(crate) fn new(path: &Path, cause: Error) -> Self {
        Self { path: path.to_owned(), cause: Arc::new(cause) }
    }

    /// The asset's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What was wrong with it. A text file's fault [is](Error::downcast_ref) a [`TextError`](crate::TextError),
    /// and a failed read a [`std::io::Error`].
    pub fn cause(&self) -> &Error {
        &self.cause
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot load {}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for AssetError {}

impl From<AssetError> for Error {
    fn from(error: AssetError) -> Self {
        Self::other(error)
    }
}
