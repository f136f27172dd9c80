//! Finding and reading the files of an asset.

use std::collections::HashMap;
use std::hash::Hasher;
use std::io::{self, ErrorKind, Read as _};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHasher;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::files::disk::{open_limited, read_limited};
use crate::files::text_file::{TextError, decode_ron, decode_text, parse_ron};

/// The bytes that one asset may read, the files that it refers to included.
const BYTES: usize = 1 << 30;
/// The files that one asset may read.
const FILES: usize = 4096;
/// The bytes of a file that is read piece by piece.
const STREAMED_BYTES: u64 = 1 << 32;
const PIECE: u64 = 1 << 20;

/// Where an asset's own file is. See [`AssetFile::locate`].
#[derive(Clone, Debug)]
pub enum AssetLocation {
    /// On the disk, at this path.
    Disk(PathBuf),
    /// In the program, as these bytes.
    Embedded(&'static [u8]),
}

/// Where assets come from.
#[derive(Clone, Default)]
pub(super) struct Source {
    pub root: Option<PathBuf>,
    pub embedded: HashMap<PathBuf, &'static [u8]>,
}

impl Source {
    pub fn root(&self) -> &Path {
        static DEFAULT: OnceLock<PathBuf> = OnceLock::new();
        self.root.as_deref().unwrap_or_else(|| DEFAULT.get_or_init(default_root))
    }

    /// The one spelling of a path, so that it is loaded once.
    pub fn name(&self, path: &Path) -> PathBuf {
        let path = tidy(path);
        path.strip_prefix(self.root()).map(Path::to_owned).unwrap_or(path)
    }

    /// The name of a path that starts at another file's folder.
    pub fn name_beside(&self, file: &Path, path: &Path) -> PathBuf {
        self.name(&file.parent().unwrap_or(Path::new("")).join(tidy(path)))
    }

    /// The way from a folder to an asset; its whole path if they have no root in common.
    pub fn path_from(&self, folder: &Path, name: &Path) -> PathBuf {
        let [folder, whole] = [folder, name].map(|path| tidy(&self.root().join(path)));
        let shared =
            folder.ancestors().enumerate().find_map(|(ups, it)| Some((ups, whole.strip_prefix(it).ok()?)));
        shared.map_or(whole.clone(), |(ups, rest)| {
            std::iter::repeat_n("..", ups).collect::<PathBuf>().join(rest)
        })
    }

    /// The file on disk behind a name; none if it is embedded.
    pub fn locate(&self, name: &Path) -> Option<PathBuf> {
        (!self.embedded.contains_key(name)).then(|| self.root().join(name))
    }
}

pub(super) fn program_folder() -> PathBuf {
    std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned())).unwrap_or_default()
}

fn default_root() -> PathBuf {
    let program = program_folder();
    let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    // Beside the program as shipped; in the package under cargo; above `target/release` when started from there.
    let places = [program.as_path()].into_iter().chain(package.as_deref()).chain(program.ancestors().take(4));
    places.map(|place| place.join("assets")).find(|it| it.is_dir()).unwrap_or_else(|| program.join("assets"))
}

/// Resolves `.` and `..`, and takes a backslash in a relative path for a separator, as on Windows.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let slashed = path.to_str().filter(|_| path.is_relative()).map(|text| text.replace('\\', "/"));
    let mut tidied = PathBuf::new();
    for part in slashed.as_ref().map_or(path, Path::new).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            part => tidied.push(part),
        }
    }
    tidied
}

/// The file that an [`Asset`](crate::Asset) is decoded from, and the way to the files it refers to.
///
/// An asset may read 1 GiB in 4,096 files. It is reloaded when any of them changes.
pub struct AssetFile {
    source: Arc<Source>,
    name: PathBuf,
    budget: usize,
    reads: usize,
    /// The files on disk that were read, or tried.
    pub(super) touched: Vec<PathBuf>,
    pub(super) digest: FxHasher,
}

impl std::fmt::Debug for AssetFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("AssetFile").field(&self.name).finish()
    }
}

impl AssetFile {
    pub(super) fn new(source: Arc<Source>, name: PathBuf) -> Self {
        Self { source, name, budget: BYTES, reads: 0, touched: Vec::new(), digest: FxHasher::default() }
    }

    /// The asset's path.
    pub fn path(&self) -> &Path {
        &self.name
    }

    /// Reads its bytes.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        Ok(self.read(&self.name.clone())?)
    }

    /// Says where it is, for a type that reads it piece by piece, now or later. Such a file may have 4 GiB.
    ///
    /// It is read through once here, so that a change to it is noticed as for any other asset.
    pub fn locate(&mut self) -> Result<AssetLocation> {
        let Some(path) = self.source.locate(&self.name) else {
            let bytes = self.source.embedded[&self.name];
            bytes.chunks(PIECE as usize).for_each(|piece| self.note(piece));
            return Ok(AssetLocation::Embedded(bytes));
        };
        self.touched.push(path.clone());
        let mut file = open_limited(&path, STREAMED_BYTES).map_err(|error| name_if_missing(error, &path))?;
        let mut piece = Vec::new();
        while file.by_ref().take(PIECE).read_to_end(&mut piece)? > 0 {
            self.note(&piece);
            piece.clear();
        }
        Ok(AssetLocation::Disk(path))
    }

    /// Reads it as text: UTF-8, or UTF-16 with a byte order mark, of at most 64 MiB. Line ends become `\n`.
    pub fn text(&mut self) -> Result<String> {
        decode_text(&self.bytes()?)
    }

    /// Reads it as a value in RON. A fault is a [`TextError`].
    pub fn ron<T: DeserializeOwned>(&mut self) -> Result<T> {
        parse_ron(&decode_ron(&self.bytes()?)?).map_err(|error: TextError| error.into())
    }

    /// Reads another file, whose path is relative to this one's folder.
    pub fn read_beside(&mut self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let path = path.as_ref();
        let name = self.source.name_beside(&self.name, path);
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        Ok(self.read(&name).map_err(named)?)
    }

    fn read(&mut self, name: &Path) -> io::Result<Vec<u8>> {
        self.reads += 1;
        if self.reads > FILES {
            return Err(io::Error::other(Error::Limit {
                what: "the number of an asset's files",
                limit: FILES,
            }));
        }
        let bytes = match self.source.locate(name) {
            Some(path) => {
                self.touched.push(path.clone());
                read_limited(&path, self.budget).map_err(|error| name_if_missing(error, &path))?
            }
            None => self.source.embedded[name].to_vec(),
        };
        self.budget = self.budget.saturating_sub(bytes.len());
        self.note(&bytes);
        Ok(bytes)
    }

    fn note(&mut self, bytes: &[u8]) {
        self.digest.write_usize(bytes.len() + 1);
        self.digest.write(bytes);
    }
}

fn name_if_missing(error: io::Error, path: &Path) -> io::Error {
    match error.kind() {
        ErrorKind::NotFound => io::Error::new(error.kind(), format!("there is no file {}", path.display())),
        _ => error,
    }
}
