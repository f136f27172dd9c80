//! Saved games among the saves, and the one that a run starts from. What is read is logged as text, like any save.

use std::io::{self, ErrorKind, Write as _};
use std::path::Path;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use viewfinder_core::extend::report_fault;
use viewfinder_core::internal::files::{read_limited, replace_file};
use viewfinder_core::{Error, Result, SavedGame, SavedGameError, World};
use viewfinder_input::InputEvent;

use super::format::SaveError;

/// Ends the key of a saved game. No name can have it, so no other save has such a key.
pub(super) const KEY_SUFFIX: &str = "*game";
pub(super) const EXTENSION: &str = "vfgame";

/// The channel of the message that has a run start from a saved game.
pub(crate) const CHANNEL: &str = "viewfinder.load-game";

pub(super) fn to_text(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

pub(super) fn from_text(text: &str) -> Result<SavedGame> {
    SavedGame::from_bytes(&STANDARD.decode(text).map_err(|_| Error::other(SavedGameError::Damaged))?)
}

pub(super) fn read(path: &Path) -> io::Result<String> {
    read_limited(path, SavedGame::MAX_BYTES).map(|bytes| to_text(&bytes))
}

/// Replaces a file, unless it is of a later release. One that is damaged is first given to `set_aside`.
pub(super) fn write(
    path: &Path,
    game: &SavedGame,
    set_aside: fn(&Path) -> io::Result<()>,
) -> Result<(), SaveError> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let refusal =
        |why: io::Error| SaveError::Disk { name: name.clone(), cause: format!("{}: {why}", path.display()) };
    let old = match read_limited(path, SavedGame::MAX_BYTES) {
        Err(why) if why.kind() == ErrorKind::NotFound => None,
        old => SavedGame::from_bytes(&old.map_err(refusal)?).err(),
    };
    match old.as_ref().and_then(Error::downcast_ref) {
        Some(&SavedGameError::Newer(found)) => {
            return Err(SaveError::Newer { name: name.clone(), found, known: SavedGame::VERSION });
        }
        Some(_) => set_aside(path).map_err(refusal)?,
        None => {}
    }
    replace_file(path, |file| file.write_all(&game.to_bytes())).map_err(refusal)
}

/// The event that loads a file into the main stage.
pub(crate) fn load_event(path: &Path) -> io::Result<InputEvent> {
    read(path).map(|text| InputEvent::Message(CHANNEL.to_owned(), text))
}

/// Carries out that event. The run's ticks count on from the game's.
pub(crate) fn load(world: &mut World, text: &str) {
    match from_text(text).and_then(|game| world.load_game(&game).map(|()| game.ticks())) {
        Ok(ticks) => world.skip_to_tick(ticks),
        Err(error) => {
            let node = world.node();
            report_fault(world, node, "SavedGame", "load", error);
        }
    }
    world.settle();
}
