//! The open file dialog of a world, and the messages that answer it.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::as_handler;
use viewfinder_core::internal::checkpoints::CheckpointBox;
use viewfinder_core::{Context, NodeId, Result, SceneId};
use viewfinder_input::InputEvent;

use super::request::FileDialog;

pub(super) const CHANNEL: &str = "viewfinder.file-dialog";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Chosen(PathBuf),
    /// A path that is no text, which JSON takes only like this.
    ChosenRaw(OsString),
    Cancelled,
    NoSystemDialog,
}

impl Answer {
    pub fn chosen(path: PathBuf) -> Self {
        if path.to_str().is_some() { Self::Chosen(path) } else { Self::ChosenRaw(path.into()) }
    }

    pub fn to_event(&self) -> InputEvent {
        InputEvent::Message(CHANNEL.to_owned(), serde_json::to_string(self).unwrap_or_default())
    }
}

/// It is called once.
pub(super) type Done = dyn FnMut(&mut Context, Option<PathBuf>) -> Result;

#[derive(Clone)]
pub(super) struct Open {
    pub request: FileDialog,
    /// The dialog that keeps input from the app: the built-in one, or one that waits for the system's.
    pub dialog: NodeId,
    pub is_built_in: bool,
    pub asker: (NodeId, SceneId),
    pub done: CheckpointBox<Done>,
}

#[derive(Clone, Default)]
pub(super) struct OpenDialog(pub Option<Open>);
viewfinder_core::resource!(OpenDialog, State; transient);

/// The dialog, unless it went with its scene.
pub(super) fn open_dialog(cx: &Context) -> Option<&Open> {
    cx.resource::<OpenDialog>()?.0.as_ref().filter(|open| cx.is_alive(open.dialog))
}

pub(crate) fn is_open(cx: &Context) -> bool {
    open_dialog(cx).is_some()
}

/// Closes the dialog, and gives its answer to the code that asked.
pub(super) fn finish(cx: &mut Context, path: Option<PathBuf>) -> Result {
    let Some(Open { dialog, asker: (node, scene), mut done, .. }) = cx.resource_mut::<OpenDialog>().0.take()
    else {
        return Ok(());
    };
    if !cx.despawn(dialog) {
        return Ok(());
    }
    let node = if cx.is_alive(node) { node } else { cx.scene_root(scene)? };
    cx.as_node(node, |cx| as_handler(cx, |cx| (*done)(cx, path)))
}
