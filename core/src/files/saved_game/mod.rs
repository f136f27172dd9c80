//! Saved games: a stage in mid-play, as bytes.
//!
//! `register` gives types the names by which a saved game knows them. `write` goes from a stage to a `document`, and
//! `load` back again, after `check` has made sure that it can. `references` is how values name nodes, assets and each
//! other meanwhile, and `format` turns a document into a file's bytes.

mod builtin;
mod check;
pub(crate) mod deferred;
pub(crate) mod document;
pub(crate) mod error;
mod format;
pub(crate) mod load;
pub(crate) mod references;
pub(crate) mod register;
#[cfg(test)]
mod tests;
pub(crate) mod write;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::builtin::register_saved_built_ins;
use self::document::Document;
use crate::error::{Error, Result};
use crate::files::disk::{read_limited, replace_file};
use crate::limits;
use crate::world::context::Context;
use crate::world::ids::StageId;

/// The state of a stage at one moment: its scenes, nodes, components, behaviours, timers, tweens, services, clocks and
/// random stream. It holds no code, only the names that types and functions were
/// [registered](Context::register_saved) under. Clones are cheap, and can go to another thread.
///
/// ```
/// # use viewfinder_core::*;
/// let mut world = World::default();
/// world.spawn(Tween::position(vec2(600.0, 0.0), 10.0)).name("ship");
/// world.run_ticks(60);
/// let bytes = SavedGame::of(&world, world.stage())?.to_bytes();
///
/// let mut later = World::default();
/// later.load_game(&SavedGame::from_bytes(&bytes)?)?;
/// later.run_ticks(60);
/// assert_eq!(later.position(later.find("ship")?)?.round(), vec2(120.0, 0.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct SavedGame(Arc<Document>);

/// Sent to a stage when a [`SavedGame`] has been loaded into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameLoaded;

impl std::fmt::Debug for SavedGame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SavedGame").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}

impl SavedGame {
    /// The version of the format that this release writes. It reads all earlier ones too.
    pub const VERSION: u32 = format::VERSION;

    /// The most bytes that one can have.
    pub const MAX_BYTES: usize = limits::SAVED_GAME_BYTES;

    /// Saves a stage of a world that has settled. From a hook, call it inside [`Context::when_settled`].
    ///
    /// Nothing is left out in silence: whatever is neither registered nor [`Transient`](crate::Transient) gives a
    /// [`SavedGameError::Unsaveable`](crate::SavedGameError::Unsaveable) that names its node and its type.
    pub fn of(cx: &Context, stage: StageId) -> Result<Self> {
        write::document_of(cx, stage).map(|document| Self(Arc::new(document)))
    }

    /// How many ticks its stage had run.
    pub fn ticks(&self) -> u64 {
        self.0.ticks
    }

    /// The most bytes that it takes.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The content of a file. Making it takes longer than [`of`](Self::of) does, so it suits another thread.
    pub fn to_bytes(&self) -> Vec<u8> {
        format::encode(&self.0)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. Bytes that are damaged, or of a later release, are an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        format::decode(bytes).map(|document| Self(Arc::new(document))).map_err(Error::other)
    }

    /// Writes it to a file now. The old file is replaced only once the new one is whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result {
        let (path, bytes) = (path.as_ref(), self.to_bytes());
        let written = replace_file(path, |file| std::io::Write::write_all(file, &bytes));
        written.map_err(|why| in_file("write", path, &why))
    }

    /// Reads it from a file now.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes =
            read_limited(path, limits::SAVED_GAME_BYTES).map_err(|why| in_file("read", path, &why))?;
        Self::from_bytes(&bytes)
    }
}

fn in_file(verb: &str, path: &Path, why: &std::io::Error) -> Error {
    std::io::Error::new(why.kind(), format!("cannot {verb} {}: {why}", path.display())).into()
}

impl Context {
    /// Replaces this stage's scenes and state with a saved game's, when the running tick or event is over. It waits
    /// for the assets that the game names. [`GameLoaded`] is then sent.
    ///
    /// Every value in the game is read and checked now, so an error leaves the running game as it is.
    pub fn load_game(&mut self, game: &SavedGame) -> Result {
        let (document, stage) = (Arc::clone(&game.0), self.stage());
        let reader = check::prepare(self, &document)?;
        self.when_settled(move |cx| load::load(cx, stage, &document, reader));
        Ok(())
    }
}
