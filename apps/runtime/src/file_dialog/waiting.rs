//! Showing a file dialog, and waiting for its answer.

use std::path::PathBuf;

use viewfinder_core::internal::checkpoints::CheckpointBox;
use viewfinder_core::{Context, Error, Result, Unsaved};
use viewfinder_input::Message;
use viewfinder_ui::{Button, Dialog, DialogButtons, Label};

use super::answer::{Answer, CHANNEL, Done, Open, OpenDialog, finish, is_open, open_dialog};
use super::built_in;
use super::request::FileDialog;

impl FileDialog {
    /// Shows it, and later calls `done` with the file, or with `None` if the user cancels. Meanwhile the app goes on, but
    /// gets no input. It is an error if another file dialog is open.
    pub fn show(
        self,
        cx: &mut Context,
        done: impl FnOnce(&mut Context, Option<PathBuf>) -> Result + 'static,
    ) -> Result {
        if is_open(cx) {
            return Err(Error::other("another file dialog is open already"));
        }
        // Its button is the way out if the system's dialog never shows.
        let dialog = cx
            .spawn((Dialog::new(&self.title).on_cancel(|cx| finish(cx, None)), Unsaved))
            .children(|cx| {
                cx.spawn(Label::new("Choose the file in the system's dialog.").muted());
                cx.spawn(DialogButtons).children(|cx| {
                    cx.spawn(Button::new("Cancel").on_click(|cx| finish(cx, None))).finish()
                })?;
                Ok(())
            })?;
        let mut done = Some(done);
        let once = move |cx: &mut Context, path| done.take().map_or(Ok(()), |done| done(cx, path));
        let open = Open {
            request: self,
            dialog,
            is_built_in: false,
            asker: (cx.node(), cx.scene()),
            done: CheckpointBox::<Done>::shared("a file dialog", Box::new(once)),
        };
        cx.resource_mut::<OpenDialog>().0 = Some(open);
        Ok(())
    }
}

fn show_built_in(cx: &mut Context) -> Result {
    let Some((request, waiting)) = open_dialog(cx).map(|open| (open.request.clone(), open.dialog)) else {
        return Ok(());
    };
    let dialog = cx.as_node(waiting, |cx| built_in::spawn(cx, request))?;
    cx.despawn(waiting);
    cx.resource_mut::<OpenDialog>()
        .0
        .iter_mut()
        .for_each(|open| (open.dialog, open.is_built_in) = (dialog, true));
    Ok(())
}

pub(crate) fn install(cx: &mut Context) -> Result {
    let listener = |cx: &mut Context, message: &Message| match Some(message)
        .filter(|it| it.channel == CHANNEL)
        .and_then(|it| serde_json::from_str(&it.payload).ok())
    {
        Some(Answer::Chosen(path)) => finish(cx, Some(path)),
        Some(Answer::ChosenRaw(path)) => finish(cx, Some(path.into())),
        Some(Answer::Cancelled) => finish(cx, None),
        Some(Answer::NoSystemDialog) => show_built_in(cx),
        None => Ok(()),
    };
    cx.listen(cx.node(), listener).map(drop)
}
