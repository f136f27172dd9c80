//! Reading and writing saves from a context.

use std::collections::BTreeMap;

use viewfinder_core::extend::stages;
use viewfinder_core::{Context, Result, SavedGame};
use viewfinder_input::{Actions, Bindings};

use super::disk::{Change, Content};
use super::format::{
    Draft, Save, SaveError, SaveFailed, SaveType, check_name, decode, folder_name, refuse_newer,
};
use super::store::SaveStore;
use super::{games, own_folder};
use crate::sealed::Sealed;

/// Keeps values between runs. Implemented for [`Context`].
///
/// In a window, saves are files in the platform's usual folder. Headless runs and tests keep them in memory, unless
/// `--saves FOLDER` is given. A run that began with `--replay` never writes them to the disk. A stage inside the app has
/// saves of its own.
pub trait Saves: Sealed {
    /// The saved value, or else the default. An error is logged and sent as [`SaveFailed`].
    fn saved<T: Save + Default>(&mut self) -> T;

    /// The saved value, or `None` if there is none.
    fn load_save<T: Save>(&mut self) -> Result<Option<T>, SaveError> {
        self.load_slot(T::NAME)
    }

    /// Saves a value. The file is checked and written in the background; if that fails, [`SaveFailed`] is sent.
    ///
    /// It is an error if the save that it would replace is from a newer version, or cannot be read at all.
    fn save<T: Save>(&mut self, value: &T) -> Result<(), SaveError> {
        self.save_slot(T::NAME, value)
    }

    /// Like [`load_save`](Self::load_save), under another name than the type's.
    fn load_slot<T: Save>(&mut self, name: &str) -> Result<Option<T>, SaveError>;

    /// Like [`save`](Self::save), under another name than the type's.
    fn save_slot<T: Save>(&mut self, name: &str, value: &T) -> Result<(), SaveError>;

    /// Deletes the save of this name, if there is one.
    fn delete_save(&mut self, name: &str) -> Result<(), SaveError>;

    /// Saves this stage in mid-play as a [`SavedGame`], when the running tick or event is over and before any scene
    /// change that is asked for afterwards. The file is compressed and written in the background.
    ///
    /// State that cannot be saved is reported as a [`Fault`](crate::Fault), and a failure of the disk as
    /// [`SaveFailed`]. The old file then stays as it was.
    fn save_game(&mut self, name: &str) -> Result<(), SaveError>;

    /// [Loads](Context::load_game) the game of this name into this stage. Returns false if there is none. One that is
    /// damaged or newer is an error, which leaves the running game and the file as they are.
    fn load_saved_game(&mut self, name: &str) -> Result<bool>;

    /// Whether there is a saved game of this name, as for a Continue button.
    fn has_saved_game(&mut self, name: &str) -> bool;

    /// Deletes the saved game of this name, if there is one.
    fn delete_saved_game(&mut self, name: &str) -> Result<(), SaveError>;

    /// Saves this stage's key bindings.
    fn save_bindings(&mut self) -> Result<(), SaveError>;

    /// Puts the saved key bindings in force, if there are any. Actions that they do not name keep theirs.
    fn restore_bindings(&mut self);

    /// Gives this stage another set of saves, as for another player.
    ///
    /// An inner stage's profile is at first the name of its first scene. While one stage uses a profile, the next to
    /// ask for it gets `NAME-2`, so two copies of a game never write the same file.
    fn set_save_profile(&mut self, name: &str);
}

/// The saves as the world knows them, by their path in the folder.
#[derive(Clone, Default)]
struct SaveCache(BTreeMap<String, Content>);
viewfinder_core::resource!(SaveCache, State; transient);

#[derive(Clone, Default)]
struct Profile(String);
viewfinder_core::resource!(Profile, State; transient);

fn key_of(cx: &mut Context, name: &str) -> Result<String, SaveError> {
    check_name(name)?;
    // The disks of Windows and macOS ignore case, so all do.
    let name = name.to_lowercase();
    if cx.stage_resource::<Profile>().is_none() && cx.outer_stage(cx.stage()).is_some() {
        let first_scene = cx.persistently(|cx| cx.scene_name(cx.scene()).unwrap_or_default().to_owned());
        cx.set_save_profile(&first_scene);
    }
    let profile = cx.stage_resource::<Profile>();
    Ok(profile.map_or_else(|| name.clone(), |profile| format!("profiles/{}/{name}", profile.0)))
}

fn game_key_of(cx: &mut Context, name: &str) -> Result<String, SaveError> {
    key_of(cx, name).map(|key| key + games::KEY_SUFFIX)
}

fn content<'a>(cx: &'a mut Context, key: &str) -> &'a Content {
    let store = cx.resource_mut::<SaveStore>().clone();
    cx.resource_mut::<SaveCache>().0.entry(key.to_owned()).or_insert_with(|| store.read(key))
}

fn change(cx: &mut Context, key: String, change: Change) {
    let content = change.content();
    cx.resource_mut::<SaveStore>().change(&key, change);
    cx.resource_mut::<SaveCache>().0.insert(key, content);
}

fn report(cx: &mut Context, error: SaveError) {
    tracing::warn!("{error}");
    cx.send(SaveFailed { error });
}

fn load<T: Save>(cx: &mut Context, key: String, name: &str) -> Result<Option<T>, SaveError> {
    let result = content(cx, &key).text(name).and_then(|text| text.map(|it| decode(name, it)).transpose());
    if let Err(SaveError::Damaged { .. }) = result {
        change(cx, key, Change::SetAside(SaveType::of::<T>()));
    }
    result
}

fn save<T: Save>(cx: &mut Context, key: String, name: &str, value: &T) -> Result<(), SaveError> {
    let draft = Draft::of(name, value)?;
    match content(cx, &key) {
        Content::Text(old) => refuse_newer::<T>(name, old)?,
        old @ Content::Unreadable(_) => _ = old.text(name)?,
        // The writer sets a damaged file aside, and reports it.
        _ => {}
    }
    change(cx, key, Change::Write(SaveType::of::<T>(), draft));
    Ok(())
}

fn own_key_of(cx: &mut Context, name: &str) -> Result<String, SaveError> {
    key_of(cx, name).map(|key| format!("{}{key}", own_folder::KEY_PREFIX))
}

/// A save that this process made, or one that has ended.
pub(crate) fn load_own<T: Save>(cx: &mut Context, name: &str) -> Result<Option<T>, SaveError> {
    own_key_of(cx, name).and_then(|key| load(cx, key, name))
}

/// Writes or deletes a save that no other process sees while this one lives.
pub(crate) fn set_own<T: Save>(cx: &mut Context, name: &str, value: Option<&T>) -> Result<(), SaveError> {
    let key = own_key_of(cx, name)?;
    match value {
        Some(value) => save(cx, key, name, value)?,
        None => change(cx, key, Change::Delete),
    }
    Ok(())
}

impl Saves for Context {
    fn saved<T: Save + Default>(&mut self) -> T {
        self.load_save().map_err(|error| report(self, error)).ok().flatten().unwrap_or_default()
    }

    fn load_slot<T: Save>(&mut self, name: &str) -> Result<Option<T>, SaveError> {
        key_of(self, name).and_then(|key| load(self, key, name))
    }

    fn save_slot<T: Save>(&mut self, name: &str, value: &T) -> Result<(), SaveError> {
        key_of(self, name).and_then(|key| save(self, key, name, value))
    }

    fn delete_save(&mut self, name: &str) -> Result<(), SaveError> {
        key_of(self, name).map(|key| change(self, key, Change::Delete))
    }

    fn save_game(&mut self, name: &str) -> Result<(), SaveError> {
        let key = game_key_of(self, name)?;
        self.when_settled(move |cx| {
            SavedGame::of(cx, cx.stage()).map(|game| change(cx, key, Change::WriteGame(game)))
        });
        Ok(())
    }

    fn load_saved_game(&mut self, name: &str) -> Result<bool> {
        let key = game_key_of(self, name)?;
        let game = match content(self, &key) {
            Content::Game(game) => Some(game.clone()),
            other => other.text(name)?.map(games::from_text).transpose()?,
        };
        game.map_or(Ok(false), |game| self.load_game(&game).map(|()| true))
    }

    fn has_saved_game(&mut self, name: &str) -> bool {
        game_key_of(self, name).is_ok_and(|key| !matches!(content(self, &key), Content::Nothing))
    }

    fn delete_saved_game(&mut self, name: &str) -> Result<(), SaveError> {
        game_key_of(self, name).map(|key| change(self, key, Change::Delete))
    }

    fn save_bindings(&mut self) -> Result<(), SaveError> {
        self.save(&self.bindings())
    }

    fn restore_bindings(&mut self) {
        let saved = self.saved::<Bindings>();
        self.set_bindings(&saved);
    }

    fn set_save_profile(&mut self, name: &str) {
        let others = stages(self).iter().filter(|&&stage| stage != self.stage());
        let taken: Vec<_> =
            others.filter_map(|&stage| Some(&self.resource_of_stage::<Profile>(stage)?.0)).collect();
        let name = folder_name(name);
        let mut candidates =
            std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        let free = candidates.find(|candidate| !taken.contains(&candidate)).unwrap_or_default();
        self.stage_resource_mut::<Profile>().0 = free;
    }
}
