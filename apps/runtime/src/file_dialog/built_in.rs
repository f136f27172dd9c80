//! The file dialog for a system that has none. It reads the disk through side effects, so it replays.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Result, Unsaved};
use viewfinder_ui::{
    AutoFocus, Button, Dialog, DialogButtons, Dropdown, Icon, Justify, Label, Layout, RowActivated,
    TextField, Tree, TreeItem, Ui, UiSpawn, ValueWidget,
};

use super::answer::finish;
use super::request::FileDialog;

/// Of a larger folder the rest is not listed. Any file can still be typed.
const MOST_ENTRIES: usize = 100_000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    is_file: bool,
    name: String,
}

/// What is at a path.
#[derive(Serialize, Deserialize)]
enum Found {
    Folder(PathBuf, Vec<Entry>),
    File,
    Nothing,
}

#[derive(Clone)]
struct Browser {
    request: FileDialog,
    folder: PathBuf,
    entries: Vec<Entry>,
    /// The one past the last shows all files.
    filter: usize,
    name: String,
    problem: String,
}

impl Component for Browser {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Browser {
    fn extensions(&self) -> &[String] {
        self.request.filters.get(self.filter).map_or(&[], |filter| &filter.1)
    }

    fn shown(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| {
            let own = Path::new(&entry.name).extension().unwrap_or_default();
            !entry.is_file
                || self.extensions().is_empty()
                || self.extensions().iter().any(|it| own.eq_ignore_ascii_case(it))
        })
    }
}

fn look_at(path: &Path) -> Result<Found> {
    let named = |why: std::io::Error| std::io::Error::new(why.kind(), format!("{}: {why}", path.display()));
    if !path.is_dir() {
        path.parent().map_or(Ok(()), |folder| std::fs::read_dir(folder).map(drop)).map_err(named)?;
        return Ok(if path.exists() { Found::File } else { Found::Nothing });
    }
    let entry = |entry: std::fs::DirEntry| {
        Some(Entry { is_file: !entry.path().is_dir(), name: entry.file_name().into_string().ok()? })
    };
    let all = std::fs::read_dir(path).map_err(named)?.flatten().filter_map(entry);
    let mut entries: Vec<Entry> =
        all.filter(|entry| !entry.name.starts_with('.')).take(MOST_ENTRIES).collect();
    entries.sort_by_cached_key(|entry| (entry.is_file, entry.name.to_lowercase(), entry.name.clone()));
    Ok(Found::Folder(path.canonicalize().map_err(named)?, entries))
}

fn ask_to_replace(cx: &mut Context, path: PathBuf) -> Result {
    let title = format!("Replace “{}”?", path.file_name().unwrap_or_default().display());
    let question = cx.spawn((Dialog::new(title), Unsaved)).children(|cx| {
        cx.spawn(Label::new("A file with this name exists already."));
        cx.spawn(DialogButtons).children(|cx| {
            cx.spawn(Button::new("Keep it"));
            cx.spawn(Button::new("Replace").danger().on_click(move |cx| finish(cx, Some(path.clone()))))
                .finish()
        })?;
        Ok(())
    });
    question.map(drop)
}

/// Goes into a folder, or else answers with a file. A name with no extension may stand for one that has the filter's.
fn go_to(cx: &mut Context, dialog: NodeId, path: PathBuf) -> Result {
    let browser = cx.get::<Browser>(dialog)?;
    let (is_saving, extension) = (browser.request.is_saving, browser.extensions().first().cloned());
    let look = move || {
        let is_taken_as_it_is =
            path.extension().is_some() || if is_saving { path.is_dir() } else { path.exists() };
        let path =
            extension.filter(|_| !is_taken_as_it_is).map_or(path.clone(), |it| path.with_extension(it));
        look_at(&path).map(|found| (path, found))
    };
    cx.side_effect(look, move |cx, found| {
        let Ok(browser) = cx.get_mut::<Browser>(dialog) else { return Ok(()) };
        browser.problem.clear();
        match found {
            Ok((path, Found::Folder(folder, entries))) => {
                if path == browser.folder.join(&browser.name) {
                    browser.name.clone_from(&browser.request.file_name);
                }
                (browser.folder, browser.entries) = (folder, entries);
            }
            Ok((path, Found::File)) if is_saving => return ask_to_replace(cx, path),
            Ok((path, Found::Nothing)) if !is_saving => {
                browser.problem = format!("There is no file {}.", path.display())
            }
            Ok((path, _)) => return finish(cx, Some(path)),
            Err(why) => browser.problem = why.to_string(),
        }
        Ok(())
    })
}

fn spawn_entries(cx: &mut Context, dialog: NodeId) -> Result {
    let item = |entry: &Entry| {
        TreeItem::new(0, &entry.name).icon(if entry.is_file { Icon::File } else { Icon::Folder })
    };
    let entry = move |cx: &Context, index: usize| cx.get::<Browser>(dialog).ok()?.shown().nth(index).cloned();
    let items =
        move |it: &Browser| it.shown().map(|entry| item(entry).key(it.folder.join(&entry.name))).collect();
    let choose = move |cx: &mut Context, _: &Option<usize>, index: &Option<usize>| {
        let Some(Entry { name, is_file }) = index.and_then(|index| entry(cx, index)) else { return Ok(()) };
        let browser = cx.get_mut::<Browser>(dialog)?;
        if is_file || !browser.request.is_saving {
            browser.name = name;
        }
        Ok(())
    };
    let tree =
        cx.spawn((Tree::showing(items).on_commit(choose), Layout::new().height(268.0))).labelled("Files");
    tree.listen(move |cx, row: &RowActivated| {
        let folder = cx.get::<Browser>(dialog)?.folder.clone();
        entry(cx, row.index).map_or(Ok(()), |entry| go_to(cx, dialog, folder.join(entry.name)))
    })
    .finish()
}

pub(super) fn spawn(cx: &mut Context, request: FileDialog) -> Result<NodeId> {
    let (folder, name) = (
        request.folder.clone().filter(|it| it.as_os_str() != "").unwrap_or_else(|| ".".into()),
        request.file_name.clone(),
    );
    let browser = Browser {
        request: request.clone(),
        folder: folder.clone(),
        entries: Vec::new(),
        filter: 0,
        name,
        problem: String::new(),
    };
    let frame =
        (Dialog::new(&request.title).on_cancel(|cx| finish(cx, None)), Layout::new().width(580.0), Unsaved);
    let dialog = cx.spawn((frame, browser)).try_id()?;
    let relative = move |cx: &mut Context, path: &dyn Fn(&Browser) -> PathBuf| {
        let browser = cx.get::<Browser>(dialog)?;
        go_to(cx, dialog, browser.folder.join(path(browser)))
    };
    let (gap, danger) = (cx.theme().spacing, cx.theme().danger);
    cx.within(dialog, |cx| {
        cx.spawn(Layout::row().gap(gap)).children(|cx| {
            cx.spawn(
                Button::icon_only(Icon::ChevronUp, "Parent folder")
                    .on_click(move |cx| relative(cx, &|_| "..".into())),
            );
            let place = Label::default().ellipsis().bind_text(|it: &Browser| it.folder.display().to_string());
            cx.spawn((place, Layout::new().grow())).finish()
        })?;
        spawn_entries(cx, dialog)?;
        cx.spawn(Layout::row().gap(gap)).children(|cx| {
            let name = TextField::new(&request.file_name)
                .placeholder("File name")
                .bind(|it: &mut Browser| &mut it.name);
            cx.spawn((name, Layout::new().grow(), AutoFocus));
            let filters = request.filters.iter().map(|filter| &*filter.0).chain(["All files"]);
            cx.spawn(Dropdown::new(filters).bind(|it: &mut Browser| &mut it.filter))
                .labelled("Kind of file")
                .finish()
        })?;
        let problem = Label::default().color(danger).bind_text(|it: &Browser| it.problem.clone());
        cx.spawn(problem).visible_if(|it: &Browser| !it.problem.is_empty());
        cx.spawn(Layout::row().justify(Justify::End).gap(gap)).children(|cx| {
            cx.spawn(Button::new("Cancel").on_click(|cx| finish(cx, None)));
            let accept = Button::new(if request.is_saving { "Save" } else { "Open" }).primary();
            let accept = accept.on_click(move |cx| relative(cx, &|it| it.name.clone().into()));
            cx.spawn(accept).enabled_if(|it: &Browser| !it.name.is_empty()).finish()
        })
    })?;
    // A folder that has gone is no name for the file.
    let start = move || look_at(&if folder.is_dir() { folder } else { ".".into() });
    cx.side_effect(start, move |cx, found| {
        match (cx.get_mut::<Browser>(dialog), found) {
            (Ok(browser), Ok(Found::Folder(folder, entries))) => {
                (browser.folder, browser.entries) = (folder, entries)
            }
            (Ok(browser), Err(why)) => browser.problem = why.to_string(),
            _ => {}
        }
        Ok(())
    })?;
    Ok(dialog)
}
