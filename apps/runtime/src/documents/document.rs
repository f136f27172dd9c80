//! What an app says about the files that it edits.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use viewfinder_core::{Context, Result, SceneDocument, Service, StateHasher};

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

    /// Reads the one at `path`. A document that names other files from its own folder needs that.
    fn from_file(text: &str, path: &Path) -> Result<Self> {
        _ = path;
        Self::from_text(text)
    }

    /// Writes it for the file at `path`, which after Save As may be in another folder.
    fn to_file(&self, cx: &Context, path: &Path) -> Result<String> {
        _ = (cx, path);
        self.to_text()
    }
}

impl Document for SceneDocument {
    const KIND: &str = "Scenes";
    const EXTENSION: &str = "ron";

    fn from_text(text: &str) -> Result<Self> {
        Self::parse(text, "")
    }

    fn to_text(&self) -> Result<String> {
        Ok(Self::to_text(self))
    }

    fn from_file(text: &str, path: &Path) -> Result<Self> {
        Self::parse(text, path)
    }

    fn to_file(&self, cx: &Context, path: &Path) -> Result<String> {
        self.to_text_at(cx, path)
    }
}

/// Sent to the stage when a [`DocumentKit`](super::kit::DocumentKit) has another document: a new one, or one that was opened
/// or recovered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DocumentOpened;

/// A service that tells which file a [`DocumentKit`](super::kit::DocumentKit) has open.
#[derive(Debug)]
pub struct DocumentFile<T> {
    pub(super) path: Option<PathBuf>,
    /// What the file held when it was read or written, and what it is being given. Anything else is another's work.
    pub(super) known: Vec<Digest>,
    /// Counts the documents, so that the result of a save is not taken for a later one's.
    pub(super) serial: u64,
    pub(super) recent: Vec<PathBuf>,
    /// Whether the saves hold a copy of it, for after a crash.
    pub(super) has_copy: bool,
    /// While the next copy must wait: whether it has changed since the last.
    pub(super) is_copy_due: Option<bool>,
    document: PhantomData<fn() -> T>,
}

impl<T> Default for DocumentFile<T> {
    fn default() -> Self {
        Self {
            path: None,
            known: Vec::new(),
            serial: 0,
            recent: Vec::new(),
            has_copy: false,
            is_copy_due: None,
            document: PhantomData,
        }
    }
}

impl<T> DocumentFile<T> {
    /// The file, unless the document is new.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The ten files that were last opened or saved, in this run or an earlier one. The newest is first.
    pub fn recent(&self) -> &[PathBuf] {
        &self.recent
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
