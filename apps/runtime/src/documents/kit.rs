//! New, Open, Save and Save As, with the questions that keep work from being lost.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use viewfinder_core::{Bundle, Context, Error, Listen, NodeId, Result, Unsaved};
use viewfinder_input::FileDropped;
use viewfinder_ui::{Button, Command, Dialog, DialogButtons, Label, Ui, UndoHistory, Watch};

use super::disk::{self, Digest, Written};
use super::document::{Document, DocumentFile};
use crate::app::close::CloseRequested;
use crate::app::title::WindowTitle;
use crate::file_dialog::request::FileDialog;

const QUESTION: &str = "document question";

/// What is done once the document is safe.
type Then = Rc<dyn Fn(&mut Context) -> Result>;

/// A bundle that makes an app edit files of one kind.
///
/// It adds the services [`UndoHistory<T>`], which holds the document, and [`DocumentFile<T>`]. It handles the commands
/// `NEW`, `OPEN`, `SAVE`, `SAVE_AS`, `UNDO` and `REDO`, and opens a file that is dropped on the window. The window's title
/// names the file, with a `*` while there are unsaved changes, and the user is asked about those before they would be lost.
///
/// A save replaces the file whole or not at all, and asks first if another program has changed it.
#[must_use]
pub struct DocumentKit<T> {
    path: Option<PathBuf>,
    document: PhantomData<fn() -> T>,
}

impl<T> std::fmt::Debug for DocumentKit<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("DocumentKit").field(&self.path).finish()
    }
}

impl<T: Document> Default for DocumentKit<T> {
    fn default() -> Self {
        Self::new()
    }
}

fn failure(verb: &str, path: &Path, why: &Error) -> Error {
    Error::other(format!("cannot {verb} {}: {why}", path.display()))
}

/// Asks one question at a time. The last answer is the one that Enter gives.
fn ask(cx: &mut Context, title: String, text: &str, [risky, safe]: [(&str, Then); 2]) -> Result {
    if cx.find(QUESTION).is_ok() {
        return Ok(());
    }
    let dialog = cx.spawn((Dialog::new(title), Unsaved)).name(QUESTION).children(|cx| {
        cx.spawn(Label::new(text));
        cx.spawn(DialogButtons).children(|cx| {
            // It goes first, since an answer may lead to the next question.
            let answer = |then: Then| {
                move |cx: &mut Context| {
                    let root = cx.scene_root(cx.scene())?;
                    _ = cx.find(QUESTION).map(|dialog| cx.despawn(dialog));
                    cx.as_node(root, |cx| then(cx))
                }
            };
            cx.spawn(Button::new(risky.0).danger().on_click(answer(risky.1)));
            cx.spawn(Button::new("Cancel"));
            cx.spawn(Button::new(safe.0).primary().on_click(answer(safe.1))).finish()
        })?;
        Ok(())
    });
    dialog.map(drop)
}

impl<T: Document> DocumentKit<T> {
    /// A kit that starts with a new document.
    pub fn new() -> Self {
        Self { path: None, document: PhantomData }
    }

    /// Starts with this file, such as one from the command line. One that does not exist is made by the first save.
    pub fn opening(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Opens a file as the user would, as for a menu of recent files.
    pub fn open(cx: &mut Context, path: impl Into<PathBuf>) -> Result {
        let path = path.into();
        Self::when_safe(cx, Rc::new(move |cx| Self::read(cx, path.clone(), false)))
    }

    fn dialog(cx: &Context, dialog: FileDialog) -> Result<FileDialog> {
        let folder = cx.service::<DocumentFile<T>>()?.path().and_then(Path::parent);
        Ok(folder.into_iter().fold(dialog.filter(T::KIND, [T::EXTENSION]), FileDialog::folder))
    }

    /// Does something that replaces the document, once that is saved or the user has given it up.
    fn when_safe(cx: &mut Context, then: Then) -> Result {
        cx.commit_edits();
        if !cx.service::<UndoHistory<T>>()?.is_modified() {
            return then(cx);
        }
        let title = format!("Save the changes to “{}”?", cx.service::<DocumentFile<T>>()?.name());
        let discard = Rc::clone(&then);
        // The user may have edited on while it was being saved.
        let after: Then = Rc::new(move |cx| Self::when_safe(cx, Rc::clone(&then)));
        let save: Then = Rc::new(move |cx| Self::save(cx, Rc::clone(&after)));
        ask(cx, title, "What is not saved will be lost.", [("Discard", discard), ("Save", save)])
    }

    fn replace(cx: &mut Context, document: T, path: Option<PathBuf>, digest: Option<Digest>) -> Result {
        let file = cx.service_mut::<DocumentFile<T>>()?;
        (file.path, file.known, file.serial) = (path, digest.into_iter().collect(), file.serial + 1);
        cx.service_mut::<UndoHistory<T>>().map(|history| history.reset(document))
    }

    fn read(cx: &mut Context, path: PathBuf, may_be_new: bool) -> Result {
        let (before, from) = (cx.service::<UndoHistory<T>>()?.state(), path.clone());
        cx.side_effect(
            move || disk::read(&from),
            move |cx, found| {
                let found = found.and_then(|found| match found {
                    None if !may_be_new => Err(Error::other("there is no such file")),
                    _ => Ok(found),
                });
                let found = found.map_err(|why| failure("open", &path, &why))?;
                let take = move |cx: &mut Context| {
                    let document =
                        found.as_ref().map_or_else(|| Ok(T::default()), |(text, _)| T::from_text(text));
                    let document = document.map_err(|why| failure("open", &path, &why))?;
                    Self::replace(cx, document, Some(path.clone()), found.as_ref().map(|found| found.1))
                };
                cx.commit_edits();
                // The user may have edited on while it was being read.
                if cx.service::<UndoHistory<T>>()?.state() == before {
                    take(cx)
                } else {
                    Self::when_safe(cx, Rc::new(take))
                }
            },
        )
    }

    fn save(cx: &mut Context, then: Then) -> Result {
        match cx.service::<DocumentFile<T>>()?.path.clone() {
            Some(path) => Self::write(cx, path, false, then),
            None => Self::save_as(cx, then),
        }
    }

    fn save_as(cx: &mut Context, then: Then) -> Result {
        let file = cx.service::<DocumentFile<T>>()?;
        let name =
            if file.path.is_some() { file.name() } else { format!("{}.{}", file.name(), T::EXTENSION) };
        Self::dialog(cx, FileDialog::save().file_name(name))?
            .show(cx, move |cx, path| path.map_or(Ok(()), |path| Self::write(cx, path, true, then)))
    }

    fn write(cx: &mut Context, path: PathBuf, may_overwrite: bool, then: Then) -> Result {
        let history = cx.service::<UndoHistory<T>>()?;
        let (state, text) = (history.state(), history.to_text().map_err(|why| failure("save", &path, &why))?);
        let (file, digest, to) =
            (cx.service_mut::<DocumentFile<T>>()?, Digest::of(text.as_bytes()), path.clone());
        let (known, serial) = (Some(file.known.clone()).filter(|_| !may_overwrite), file.serial);
        file.known.push(digest);
        cx.side_effect(
            move || disk::write(&to, &text, known.as_deref()),
            move |cx, written| {
                let (written, file) = (
                    written.map_err(|why| failure("save", &path, &why))?,
                    cx.service_mut::<DocumentFile<T>>()?,
                );
                match written {
                    _ if file.serial != serial => Ok(()),
                    Written::Conflict => Self::ask_to_overwrite(cx, path, then),
                    Written::Done => {
                        let older = file.known.iter().position(|known| *known == digest).unwrap_or(0);
                        file.known.drain(..older);
                        file.path = Some(path);
                        cx.service_mut::<UndoHistory<T>>()?.set_saved(state);
                        then(cx)
                    }
                }
            },
        )
    }

    fn ask_to_overwrite(cx: &mut Context, path: PathBuf, then: Then) -> Result {
        let title = format!("“{}” has changed on the disk", cx.service::<DocumentFile<T>>()?.name());
        let after = Rc::clone(&then);
        let overwrite: Then = Rc::new(move |cx| Self::write(cx, path.clone(), true, Rc::clone(&after)));
        let save_as: Then = Rc::new(move |cx| Self::save_as(cx, Rc::clone(&then)));
        ask(
            cx,
            title,
            "Overwriting it loses what another program has saved.",
            [("Overwrite", overwrite), ("Save As…", save_as)],
        )
    }

    fn on_close(cx: &mut Context, request: &CloseRequested) -> Result {
        if !cx.service::<UndoHistory<T>>()?.is_modified() {
            return Ok(());
        }
        request.refuse();
        let is_reset = request.is_reset();
        Self::when_safe(
            cx,
            Rc::new(move |cx| match is_reset {
                // The next reset then goes through.
                true => Self::replace(cx, T::default(), None, None),
                false => {
                    cx.quit();
                    Ok(())
                }
            }),
        )
    }
}

impl<T: Document> Bundle for DocumentKit<T> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.add_service(UndoHistory::<T>::default())?;
        cx.add_service(DocumentFile::<T>::default())?;
        let app: Rc<str> = cx.window_title().into();
        let show_title = move |cx: &mut Context| {
            let mark = if cx.service::<UndoHistory<T>>()?.is_modified() { "*" } else { "" };
            let title = format!("{}{mark} — {app}", cx.service::<DocumentFile<T>>()?.name());
            cx.set_window_title(&title);
            Ok(())
        };
        let again = show_title.clone();
        let titles = (
            Watch::new(UndoHistory::<T>::is_modified, move |cx, _| show_title(cx)),
            Watch::new(DocumentFile::<T>::name, move |cx, _| again(cx)),
        );
        let choose: Then = Rc::new(|cx| {
            Self::dialog(cx, FileDialog::open())?
                .show(cx, |cx, path| path.map_or(Ok(()), |path| Self::read(cx, path, false)))
        });
        let commands = (
            Command::NEW
                .runs(|cx| Self::when_safe(cx, Rc::new(|cx| Self::replace(cx, T::default(), None, None)))),
            Command::OPEN.runs(move |cx| Self::when_safe(cx, Rc::clone(&choose))),
            Command::SAVE.runs(|cx| Self::save(cx, Rc::new(|_| Ok(())))),
            Command::SAVE_AS.runs(|cx| Self::save_as(cx, Rc::new(|_| Ok(())))),
        );
        let dropped = Listen::new(|cx: &mut Context, dropped: &FileDropped| {
            let is_own = dropped.path.extension().is_some_and(|it| it.eq_ignore_ascii_case(T::EXTENSION));
            if is_own { Self::open(cx, &dropped.path) } else { Ok(()) }
        });
        cx.insert(
            node,
            (titles, commands, UndoHistory::<T>::commands(), dropped, Listen::new(Self::on_close)),
        )?;
        self.path.map_or(Ok(()), |path| Self::read(cx, path, true))
    }
}
