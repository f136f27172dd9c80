//! What an app says about the files that it edits.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use viewfinder_core::{Result, Service, StateHasher};

use super::disk::Digest;

/// What a [`DocumentKit`](super::kit::DocumentKit) opens and saves, as a text file. Its default is a new document.
pub trait Document: Default + 'static {
    /// What users call such files, as in "Levels".
    const KIND: &str;
    /// Their extension, without the dot.
    const EXTENSION: &str;

    /// Reads one. The text was UTF-8 or UTF-16, and its lines now end in `\n`.
    fn from_text(text: &str) -> Result<Self>;

    /// Writes it.
    fn to_text(&self) -> Result<String>;
}

/// A service that tells which file a [`DocumentKit`](super::kit::DocumentKit) has open.
#[derive(Debug)]
pub struct DocumentFile<T> {
    pub(super) path: Option<PathBuf>,
    /// What the file held when it was read or written, and what it is being given. Anything else is another's work.
    pub(super) known: Vec<Digest>,
    /// Counts the documents, so that the result of a save is not taken for a later one's.
    pub(super) serial: u64,
    document: PhantomData<fn() -> T>,
}

impl<T> Default for DocumentFile<T> {
    fn default() -> Self {
        Self { path: None, known: Vec::new(), serial: 0, document: PhantomData }
    }
}

impl<T> DocumentFile<T> {
    /// The file, unless the document is new.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The file's name, or else "Untitled".
    pub fn name(&self) -> String {
        self.path().and_then(Path::file_name).map_or("Untitled".into(), |name| name.display().to_string())
    }
}

impl<T: 'static> Service for DocumentFile<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.name(), self.serial));
    }
}
