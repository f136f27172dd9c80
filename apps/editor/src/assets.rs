//! The table of the files beside the document, and adding one of them to the scene.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::catalog::{self, Space};
use crate::{model, view};

/// A document may lie in a home folder, so the search is bounded.
const MOST_ENTRIES: usize = 20_000;
const DEEPEST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Model,
    Image,
    Prefab,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Model, Self::Image, Self::Prefab];

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Model => &["glb", "gltf"],
            Self::Image => &["png", "jpg", "jpeg", "webp", "gif", "bmp", "tga", "svg"],
            Self::Prefab => &["ron"],
        }
    }

    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        Self::ALL.into_iter().find(|kind| kind.extensions().contains(&&*extension))
    }
}

#[derive(Serialize, Deserialize)]
struct File {
    /// From the document's folder.
    name: String,
    kind: Kind,
    bytes: u64,
}

#[derive(Default)]
struct Assets {
    folder: PathBuf,
    files: Vec<File>,
}

impl Service for Assets {}

fn document_path(cx: &Context) -> Result<Option<PathBuf>> {
    Ok(cx.service::<DocumentFile<SceneDocument>>()?.path().map(Path::to_owned))
}

pub fn install(cx: &mut Context) -> Result {
    cx.add_service(Assets::default())?;
    cx.spawn(())
        .watch(|file: &DocumentFile<SceneDocument>| file.path().map(Path::to_owned), |cx, _| search_again(cx))
        .listen(|cx, focus: &AppFocusChanged| if focus.is_focused { search_again(cx) } else { Ok(()) })
        .listen(|cx, dropped: &FileDropped| match Kind::of(&dropped.path) {
            // The document kit opens it.
            Some(Kind::Prefab) => Ok(()),
            _ => add(cx, &dropped.path, None),
        })
        .finish()
}

fn search_again(cx: &mut Context) -> Result {
    let Some(path) = document_path(cx)? else {
        return cx.service_mut::<Assets>().map(|assets| assets.files.clear());
    };
    let (document, folder) = (path.clone(), path.parent().unwrap_or(&path).to_owned());
    let take = move |cx: &mut Context, files: Result<Vec<File>>| {
        if document_path(cx)? == Some(path) {
            *cx.service_mut()? = Assets { folder, files: files? };
        }
        Ok(())
    };
    cx.start_job(move |_| Ok(files_beside(&document)), take).map(drop)
}

/// The nearest folders are searched first. What cannot be read is passed over.
fn files_beside(document: &Path) -> Vec<File> {
    let top = document.parent().unwrap_or(document);
    let (mut files, mut folders, mut left) = (Vec::new(), vec![top.to_owned()], MOST_ENTRIES);
    for _ in 0..DEEPEST {
        let entries =
            std::mem::take(&mut folders).into_iter().flat_map(std::fs::read_dir).flatten().flatten();
        for entry in entries.take(left) {
            left -= 1;
            let path = entry.path();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let Some(facts) = path.metadata().ok().filter(|_| !is_hidden && path != document) else {
                continue;
            };
            let name = path.strip_prefix(top).ok().and_then(Path::to_str);
            if facts.is_dir() {
                folders.push(path);
            } else if let Some((name, kind)) = name.zip(Kind::of(&path)) {
                files.push(File { name: name.into(), kind, bytes: facts.len() });
            }
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

pub fn build(cx: &mut Context) -> Result {
    let columns = [
        Column::text("Asset", |it: &Assets, at| it.files[at].name.clone()).width(360.0),
        Column::text("Kind", |it: &Assets, at| format!("{:?}", it.files[at].kind)).width(120.0),
        Column::number("Kilobytes", 1, |it: &Assets, at| it.files[at].bytes as f64 / 1000.0).width(120.0),
    ];
    cx.spawn(Table::new(|it: &Assets| it.files.len(), columns).draggable())
        .labelled("Files")
        .visible_if(|it: &Assets| !it.files.is_empty())
        .listen(|cx, row: &RowActivated| add_row(cx, row.index, None));
    let hint =
        "The models, images and scenes in the saved file's folder are listed here. Drag one into a view.";
    cx.spawn(Layout::column().grow().centered().padding(8.0))
        .visible_if(|it: &Assets| it.files.is_empty())
        .children(|cx| cx.spawn(Label::new(hint).muted().align(TextAlign::Center)).finish())
        .map(drop)
}

/// Adds what was dragged from the table to a view.
pub fn on_drop(cx: &mut Context, dropped: &Dropped<DraggedItems>) -> Result {
    let row = dropped.payload.items.first().filter(|_| cx.has::<Table>(dropped.payload.node));
    row.map_or(Ok(()), |row| add_row(cx, row.start, Some(dropped.local)))
}

fn add_row(cx: &mut Context, index: usize, at: Option<Vec2>) -> Result {
    let Assets { folder, files } = cx.service()?;
    files.get(index).map(|file| folder.join(&file.name)).map_or(Ok(()), |path| add(cx, &path, at))
}

pub fn choose_and_add(cx: &mut Context) -> Result {
    let extensions = Kind::ALL.into_iter().flat_map(Kind::extensions).copied();
    let dialog = FileDialog::open().title("Add from a file").filter("Models, images and scenes", extensions);
    let folder = document_path(cx)?.and_then(|path| Some(path.parent()?.to_owned()));
    let dialog = folder.into_iter().fold(dialog, FileDialog::folder);
    dialog.show(cx, |cx, path| path.map_or(Ok(()), |path| add(cx, &path, None)))
}

fn add(cx: &mut Context, path: &Path, at: Option<Vec2>) -> Result {
    let path = std::path::absolute(path)?;
    let refuse = |why: &str| Error::other(format!("cannot add {}: {why}", path.display()));
    let kind = Kind::of(&path).ok_or_else(|| refuse("it is not a glTF model, an image or a scene file"))?;
    let text = path.to_str().ok_or_else(|| refuse("its path is not Unicode"))?;
    if document_path(cx)?.as_ref() == Some(&path) {
        return Err(refuse("a scene cannot hold itself"));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let add = |cx: &mut Context, space, components: &[&str]| {
        catalog::add(cx, &format!("Add {kind:?}"), &name, space, components, at)
    };
    let (plain, is_flat) = (format!("{kind:?}({text:?})"), view::is_flat(cx)?);
    // Each file is loaded first, so that one which cannot be read adds nothing.
    match kind {
        Kind::Model => {
            let model = cx.load_now::<Model>(&path);
            model.loaded().and_then(|_| add(cx, Space::Solid(0.0), &[&plain]))
        }
        Kind::Prefab => {
            let prefab = cx.load_now::<SceneFile>(&path);
            let space = if is_flat { Space::Flat(None) } else { Space::Solid(0.0) };
            prefab.loaded().and_then(|_| add(cx, space, &[&plain]))
        }
        Kind::Image => {
            let image = cx.load_now::<Image>(&path);
            if let Some(mesh) = at.filter(|_| !is_flat).and_then(|at| view::mesh_at(cx, at)) {
                return set_texture(cx, mesh, &*image.loaded()?);
            }
            let size = image.loaded()?.size().as_vec2();
            let panel = format!("Mesh(Panel(size: ({}, 1)))", size.x / size.y);
            let material = format!("Material(texture: {text:?}, double_sided: true)");
            if is_flat {
                add(cx, Space::Flat(None), &[&plain])
            } else {
                add(cx, Space::Solid(0.5), &[&panel, &material])
            }
        }
    }
}

fn set_texture(cx: &mut Context, (key, node): (NodeKey, NodeId), image: &Image) -> Result {
    // The texture is multiplied by the colour, which would hide what was dropped.
    let material = cx.get::<Material>(node).cloned().unwrap_or_default().texture(image).color(Color::WHITE);
    cx.insert(node, material)?;
    model::edit(cx, "Set the Texture", |cx, document| {
        model::live(cx)?.keep_component(cx, document, key, "Material")
    })?;
    model::select(cx, [key])
}
