//! New, Open, Save and Save As, with the questions that keep work from being lost.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use viewfinder_core::{Bundle, Context, Error, Listen, NodeId, Result, Unsaved};
use viewfinder_input::{AppFocusChanged, FileDropped};
use viewfinder_ui::{Button, Command, Dialog, DialogButtons, Label, MenuItem, Ui, UndoHistory, Watch};

use super::disk::{self, Digest, Written};
use super::document::{Document, DocumentFile, DocumentOpened};
use super::memory::{self, Unfinished};
use crate::app::close::CloseRequested;
use crate::app::title::WindowTitle;
use crate::file_dialog::request::FileDialog;

const QUESTION: &str = "document question";
/// The least time between two copies of unsaved work.
const SECONDS_BETWEEN_COPIES: f32 = 2.0;

/// A world has it if a kit has begun to read its first document, which the host then waits for.
#[derive(Clone, Default)]
pub(crate) struct OpensAtStart;
viewfinder_core::resource!(OpensAtStart, Cache);

/// What is done once the document is safe.
type Then = Rc<dyn Fn(&mut Context) -> Result>;

/// A bundle that makes an app edit files of one kind.
///
/// It adds the services [`UndoHistory<T>`], which holds the document, and [`DocumentFile<T>`]. It handles the commands
/// `NEW`, `OPEN`, `SAVE`, `SAVE_AS`, `QUIT`, `UNDO` and `REDO`, and opens a file that is dropped on the window. The window's
/// title names the file, with a `*` while there are unsaved changes, and the user is asked about those before they would be lost.
///
/// A save replaces the file whole or not at all, and asks first if another program has changed it. Unsaved work is
/// also kept among the app's [saves](crate::Saves), and offered again after a crash.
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
fn ask(cx: &mut Context, title: String, text: &str, answers: [(&str, Then); 2]) -> Result {
    ask_with(cx, title, text, answers, true)
}

fn ask_with(
    cx: &mut Context,
    title: String,
    text: &str,
    [risky, safe]: [(&str, Then); 2],
    can_cancel: bool,
) -> Result {
    if cx.find(QUESTION).is_ok() {
        return Ok(());
    }
    let dialog = if can_cancel { Dialog::new(title) } else { Dialog::new(title).uncancellable() };
    let dialog = cx.spawn((dialog, Unsaved)).name(QUESTION).children(|cx| {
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
            if can_cancel {
                cx.spawn(Button::new("Cancel"));
            }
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

    /// A submenu that opens these files, which are usually the [`recent`](DocumentFile::recent) ones.
    pub fn recent_menu(files: &[PathBuf]) -> MenuItem {
        let item = |path: &PathBuf| {
            let [name, folder] =
                [Some(&**path), path.parent()].map(|it| it.and_then(Path::file_name).unwrap_or_default());
            let (label, path) = (format!("{} — {}", name.display(), folder.display()), path.clone());
            MenuItem::new(label).on_click(move |cx| Self::open(cx, &path))
        };
        let menu = MenuItem::submenu("Open Recent", files.iter().map(item));
        if files.is_empty() { menu.disabled() } else { menu }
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
        Self::drop_copy(cx)?;
        let file = cx.service_mut::<DocumentFile<T>>()?;
        (file.path, file.known, file.serial) = (path, digest.into_iter().collect(), file.serial + 1);
        digest.map_or(Ok(()), |_| Self::note_recent(cx))?;
        cx.send(DocumentOpened);
        cx.service_mut::<UndoHistory<T>>().map(|history| history.reset(document))
    }

    fn note_recent(cx: &mut Context) -> Result {
        let Some(path) = cx.service::<DocumentFile<T>>()?.path.clone() else { return Ok(()) };
        let recent = memory::add_recent(cx, T::EXTENSION, &path);
        cx.service_mut::<DocumentFile<T>>().map(|file| file.recent = recent)
    }

    fn drop_copy(cx: &mut Context) -> Result {
        let file = cx.service_mut::<DocumentFile<T>>()?;
        if let (true, path) = (std::mem::take(&mut file.has_copy), file.path.clone()) {
            memory::set_unfinished(cx, T::EXTENSION, path.as_deref(), None);
        }
        Ok(())
    }

    /// Keeps a copy of unsaved work: at once, unless the last was made only just now.
    fn keep_copy(cx: &mut Context) -> Result {
        let (history, file) = (cx.service::<UndoHistory<T>>()?, cx.service::<DocumentFile<T>>()?);
        if !history.is_modified() {
            return Self::drop_copy(cx);
        }
        if file.is_copy_due.is_some() {
            return cx.service_mut::<DocumentFile<T>>().map(|file| file.is_copy_due = Some(true));
        }
        // A document that cannot be written just now says so when it is saved.
        let (path, known) = (file.path.clone(), file.known.clone());
        let Ok(text) = history.to_file(cx, path.as_deref().unwrap_or(Path::new(""))) else { return Ok(()) };
        memory::set_unfinished(cx, T::EXTENSION, path.as_deref(), Some(Unfinished { text, known }));
        Self::note_recent(cx)?;
        let file = cx.service_mut::<DocumentFile<T>>()?;
        (file.has_copy, file.is_copy_due) = (true, Some(false));
        let later = |cx: &mut Context| match cx.service_mut::<DocumentFile<T>>()?.is_copy_due.take() {
            Some(true) => Self::keep_copy(cx),
            _ => Ok(()),
        };
        cx.after_on(cx.scene_root(cx.scene())?, SECONDS_BETWEEN_COPIES, later).map(drop)
    }

    /// Asks about the work on a file, or on a new document, that an earlier run left unsaved.
    fn offer_copy(cx: &mut Context, path: Option<PathBuf>) -> Result {
        let file = cx.service::<DocumentFile<T>>()?;
        let is_own = file.has_copy && file.path == path;
        let Some(work) = memory::unfinished(cx, T::EXTENSION, path.as_deref()).filter(|_| !is_own) else {
            return Ok(());
        };
        let name =
            path.as_deref().and_then(Path::file_name).map_or("Untitled".into(), |it| it.to_string_lossy());
        let (title, given_up) = (format!("Recover the unsaved changes to “{name}”?"), path.clone());
        let discard: Then = Rc::new(move |cx| {
            memory::set_unfinished(cx, T::EXTENSION, given_up.as_deref(), None);
            Ok(())
        });
        let recover: Then = Rc::new(move |cx| {
            let document = T::from_file(&work.text, path.as_deref().unwrap_or(Path::new("")))?;
            Self::replace(cx, document, path.clone(), None)?;
            let file = cx.service_mut::<DocumentFile<T>>()?;
            (file.known, file.has_copy) = (work.known.clone(), true);
            cx.service_mut::<UndoHistory<T>>().map(|history| history.set_saved(None))
        });
        let text = "The app ended before they were saved.";
        ask_with(cx, title, text, [("Discard", discard), ("Recover", recover)], false)
    }

    /// Takes up what another program has saved, as a step that can be undone, unless there are unsaved changes.
    fn follow_disk(cx: &mut Context) -> Result {
        let before = cx.service::<UndoHistory<T>>()?.state();
        let Some((path, from)) = cx.service::<DocumentFile<T>>()?.path.clone().map(|it| (it.clone(), it))
        else {
            return Ok(());
        };
        let take = move |cx: &mut Context, found: Result<Option<(String, Digest)>>| {
            let (history, file) = (cx.service::<UndoHistory<T>>()?, cx.service::<DocumentFile<T>>()?);
            let is_untouched =
                history.state() == before && !history.is_modified() && file.path() == Some(&path);
            let Some((text, digest)) =
                found.ok().flatten().filter(|it| is_untouched && !file.known.contains(&it.1))
            else {
                return Ok(());
            };
            let other = Rc::new(RefCell::new(
                T::from_file(&text, &path).map_err(|why| failure("reload", &path, &why))?,
            ));
            let swap = move |document: &mut T| std::mem::swap(document, &mut *other.borrow_mut());
            cx.service_mut::<DocumentFile<T>>()?.known = vec![digest];
            let history = cx.service_mut::<UndoHistory<T>>()?;
            history.apply("Reload", swap.clone(), swap);
            history.set_saved(history.state());
            Ok(())
        };
        cx.side_effect(move || disk::read(&from), take)
    }

    fn start_new(cx: &mut Context) -> Result {
        Self::replace(cx, T::default(), None, None).and_then(|()| Self::offer_copy(cx, None))
    }

    fn quit(cx: &mut Context) -> Result {
        cx.quit();
        cx.service_mut::<DocumentFile<T>>()?.is_copy_due = Some(false);
        Self::drop_copy(cx)
    }

    /// A new document that knows its path, as one that was read from there would.
    fn new_at(path: &Path) -> T {
        T::default().to_text().and_then(|text| T::from_file(&text, path)).unwrap_or_default()
    }

    fn read(cx: &mut Context, path: PathBuf, may_be_new: bool) -> Result {
        let path = std::path::absolute(&path).unwrap_or(path);
        let (before, from) = (cx.service::<UndoHistory<T>>()?.state(), path.clone());
        cx.side_effect(
            move || disk::read(&from),
            move |cx, found| {
                let found = found.and_then(|found| match found {
                    None if !may_be_new => Err(Error::other("there is no such file")),
                    _ => Ok(found),
                });
                let take = move |cx: &mut Context| {
                    let document = match &found {
                        Ok(None) => Ok((Self::new_at(&path), None)),
                        Ok(Some((text, digest))) => T::from_file(text, &path).map(|it| (it, Some(*digest))),
                        Err(why) => Err(Error::other(why.to_string())),
                    };
                    let document = document.map_err(|why| failure("open", &path, &why));
                    let opened =
                        document.and_then(|(it, digest)| Self::replace(cx, it, Some(path.clone()), digest));
                    // A copy is of most use when the file itself is lost.
                    opened.and(Self::offer_copy(cx, Some(path.clone())))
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
        let (history, path) = (cx.service::<UndoHistory<T>>()?, std::path::absolute(&path).unwrap_or(path));
        let (state, text) =
            (history.state(), history.to_file(cx, &path).map_err(|why| failure("save", &path, &why))?);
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
                        Self::drop_copy(cx)?;
                        cx.service_mut::<DocumentFile<T>>()?.path = Some(path);
                        cx.service_mut::<UndoHistory<T>>()?.set_saved(state);
                        Self::note_recent(cx).and(Self::keep_copy(cx))?;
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
                false => Self::quit(cx),
            }),
        )
    }
}

impl<T: Document> Bundle for DocumentKit<T> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.add_service(UndoHistory::<T>::default())?;
        let recent = memory::recent(cx, T::EXTENSION);
        cx.add_service(DocumentFile::<T>::default())?;
        cx.service_mut::<DocumentFile<T>>()?.recent.clone_from(&recent);
        let app: Rc<str> = cx.window_title().into();
        let show_title = move |cx: &mut Context| {
            let mark = if cx.service::<UndoHistory<T>>()?.is_modified() { "*" } else { "" };
            let title = format!("{}{mark} — {app}", cx.service::<DocumentFile<T>>()?.name());
            cx.set_window_title(&title);
            Ok(())
        };
        let again = show_title.clone();
        let watches = (
            Watch::new(UndoHistory::<T>::is_modified, move |cx, _| show_title(cx)),
            Watch::new(DocumentFile::<T>::name, move |cx, _| again(cx)),
            Watch::new(UndoHistory::<T>::state, |cx, _| Self::keep_copy(cx)),
        );
        let choose: Then = Rc::new(|cx| {
            Self::dialog(cx, FileDialog::open())?
                .show(cx, |cx, path| path.map_or(Ok(()), |path| Self::read(cx, path, false)))
        });
        let commands = (
            Command::NEW.runs(|cx| Self::when_safe(cx, Rc::new(Self::start_new))),
            Command::OPEN.runs(move |cx| Self::when_safe(cx, Rc::clone(&choose))),
            Command::SAVE.runs(|cx| Self::save(cx, Rc::new(|_| Ok(())))),
            Command::SAVE_AS.runs(|cx| Self::save_as(cx, Rc::new(|_| Ok(())))),
            Command::QUIT.runs(|cx| Self::when_safe(cx, Rc::new(Self::quit))),
        );
        let focused = Listen::new(
            |cx: &mut Context, focus: &AppFocusChanged| {
                if focus.is_focused { Self::follow_disk(cx) } else { Ok(()) }
            },
        );
        let dropped = Listen::new(|cx: &mut Context, dropped: &FileDropped| {
            let is_own = dropped.path.extension().is_some_and(|it| it.eq_ignore_ascii_case(T::EXTENSION));
            if is_own { Self::open(cx, &dropped.path) } else { Ok(()) }
        });
        cx.insert(
            node,
            (watches, focused, commands, UndoHistory::<T>::commands(), dropped, Listen::new(Self::on_close)),
        )?;
        let unfinished =
            || recent.into_iter().find(|path| memory::unfinished(cx, T::EXTENSION, Some(path)).is_some());
        match self.path.or_else(unfinished) {
            Some(path) => {
                cx.resource_mut::<OpensAtStart>();
                Self::read(cx, path, true)
            }
            None => {
                cx.when_settled(|cx| Self::offer_copy(cx, None));
                Ok(())
            }
        }
    }
}
