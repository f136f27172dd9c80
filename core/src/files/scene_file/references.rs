//! How a component names nodes, canvases, assets and images in a scene file.
//!
//! serde gives a value no context, so the file that is being read or written is kept with the thread meanwhile.
//! Values that stay in their world, as in a dump, name nodes and canvases by their ids instead.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::file::Outline;
use super::syntax::{HOST, SCREEN};
use crate::draw::hdr_image::HdrImage;
use crate::draw::image::Image;
use crate::files::asset::{Asset, Assets, Handle};
use crate::files::saved_game::references::{
    is_reading, number_of, read_number, with_reader, with_writer, write_number,
};
use crate::world::arena::SideTable;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, Id, NodeId};

/// An asset that a file names.
pub(super) struct Dependency {
    pub serial: u64,
    pub handle: Rc<dyn Any>,
}

/// How often a file is read again for an image that a component must have at once.
pub(super) const ROUNDS: usize = 256;

/// A string of a component that names something, as it was written.
#[derive(PartialEq)]
pub(super) enum Named {
    Node(String),
    File(String),
}

impl Named {
    pub fn text(&self) -> &str {
        let (Self::Node(text) | Self::File(text)) = self;
        text
    }

    pub fn node(&self) -> Option<&str> {
        matches!(self, Self::Node(_)).then(|| self.text())
    }
}

pub(super) struct Reading {
    pub file: Arc<Outline>,
    /// Like the file's nodes; empty while it is only being checked.
    pub nodes: Rc<[NodeId]>,
    /// Like the file's canvases, and then the screen and the host.
    pub canvases: Vec<CanvasId>,
    pub assets: Assets,
    pub dependencies: Vec<Dependency>,
    /// An image was named that had not loaded yet, and another stood in.
    pub is_incomplete: bool,
    pub named: Vec<Named>,
}

/// How a file that is being edited names the nodes, canvases and images of a world.
pub(super) struct FileNames {
    pub file: Arc<Outline>,
    nodes: Rc<[NodeId]>,
    canvases: Vec<CanvasId>,
    labels: HashMap<NodeId, String>,
}

impl FileNames {
    /// The file's labels are indices into `nodes`.
    pub fn new(file: Outline, nodes: Rc<[NodeId]>, canvases: Vec<CanvasId>) -> Self {
        let mut labels: Vec<_> =
            file.labels.iter().filter_map(|(label, at)| Some((nodes[(*at)?], label.clone()))).collect();
        labels.sort_unstable();
        Self { file: Arc::new(file), nodes, canvases, labels: labels.into_iter().collect() }
    }

    pub fn node(&self, label: &str) -> Option<NodeId> {
        self.nodes.get((*self.file.labels.get(label)?)?).copied()
    }

    /// Runs `read` with these names, once the assets that it names are there. It also gives the handles of those.
    pub fn read<R>(&self, cx: &mut Context, read: impl Fn(&Context) -> R) -> (R, Vec<Rc<dyn Any>>) {
        // Keeps what the last round loaded.
        let (mut _earlier, mut round) = (Vec::new(), 0);
        loop {
            let state = Reading::new(cx, Arc::clone(&self.file), Rc::clone(&self.nodes), &self.canvases);
            let (state, result) = while_reading(state, || read(cx));
            state.dependencies.iter().for_each(|dependency| cx.await_asset(dependency.serial));
            let handles = state.dependencies.into_iter().map(|dependency| dependency.handle).collect();
            if !state.is_incomplete || round == ROUNDS {
                return (result, handles);
            }
            (_earlier, round) = (handles, round + 1);
        }
    }

    /// Runs `write` with these names.
    pub fn write<R>(self: &Rc<Self>, cx: &Context, write: impl FnOnce() -> R) -> R {
        while_writing(Writing { given: Some(Rc::clone(self)), ..Writing::new(cx, &self.file.path) }, write).1
    }

    fn canvas_id(&self, canvas: CanvasId) -> Option<&str> {
        let ids = self.file.canvases.iter().map(|canvas| &*canvas.id).chain([SCREEN]);
        ids.zip(&self.canvases).find(|(_, other)| **other == canvas).map(|(id, _)| id)
    }

    fn image_name(&self, image: &Image) -> Option<String> {
        self.file.images.iter().find(|(_, other)| *other == image).map(|(name, _)| format!("#{name}"))
    }
}

pub(super) struct Writing {
    pub assets: Assets,
    pub folder: PathBuf,
    /// A label for each node that is written, and whether it was used.
    pub labels: HashMap<NodeId, (String, bool)>,
    /// The nodes that were named but are not written.
    pub unwritten: Vec<NodeId>,
    /// What the components said that they left out.
    pub noted: Vec<&'static str>,
    pub screen: CanvasId,
    pub canvases: Vec<CanvasId>,
    pub loaded_images: HashMap<Image, PathBuf>,
    /// The images that came from no file, with their numbers.
    pub images: HashMap<Image, usize>,
    /// The names that the file has already, if only a part of it is written.
    pub given: Option<Rc<FileNames>>,
}

impl Writing {
    /// For the file at this path, with no labels yet.
    pub fn new(cx: &Context, path: &Path) -> Self {
        let loaded = cx.assets().all::<Image>().into_iter();
        Self {
            assets: cx.assets().clone(),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            labels: HashMap::new(),
            unwritten: Vec::new(),
            noted: Vec::new(),
            screen: cx.screen(),
            canvases: Vec::new(),
            loaded_images: loaded
                .filter_map(|it| Some((Image::clone(&*it.value()?), it.path().into())))
                .collect(),
            images: HashMap::new(),
            given: None,
        }
    }

    pub fn canvas_id(&mut self, canvas: CanvasId) -> String {
        if canvas == CanvasId::default() {
            return String::new();
        }
        if let Some(given) = &self.given {
            return given.canvas_id(canvas).unwrap_or_default().to_owned();
        }
        if canvas == self.screen {
            return SCREEN.to_owned();
        }
        let index = self.canvases.iter().position(|&other| other == canvas).unwrap_or_else(|| {
            self.canvases.push(canvas);
            self.canvases.len() - 1
        });
        format!("canvas-{}", index + 1)
    }

    fn path(&self, asset: &Path) -> Result<String, String> {
        let path = self.assets.path_from(&self.folder, asset);
        let text = path.to_str().ok_or_else(|| format!("the path {} is not Unicode", asset.display()))?;
        Ok(if path.is_relative() { text.replace('\\', "/") } else { text.to_owned() })
    }
}

/// For values that are written and read again within one world.
struct Live {
    assets: Assets,
    images: Vec<Image>,
    /// For a hash: the numbers that stand for the ids of nodes and canvases.
    numbers: Option<(SideTable<NodeId, usize>, SideTable<CanvasId, usize>)>,
}

thread_local! {
    static LIVE: RefCell<Option<Live>> = const { RefCell::new(None) };
    static READING: RefCell<Option<Reading>> = const { RefCell::new(None) };
    static WRITING: RefCell<Option<Writing>> = const { RefCell::new(None) };
}

type Slot<S> = &'static std::thread::LocalKey<RefCell<Option<S>>>;

/// Runs `work` with `state` in its slot, and takes it out again, also after a panic.
fn with_state<S, R>(slot: Slot<S>, state: S, work: impl FnOnce() -> R) -> (S, R) {
    let outer = slot.replace(Some(state));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    let state = slot.replace(outer).expect("nothing else takes the state out");
    (state, result.unwrap_or_else(|payload| std::panic::resume_unwind(payload)))
}

pub(super) fn while_reading<R>(state: Reading, work: impl FnOnce() -> R) -> (Reading, R) {
    with_state(&READING, state, work)
}

/// Whether a value is on its way into a scene file.
pub fn is_writing_scene_file() -> bool {
    WRITING.with_borrow(Option::is_some)
}

pub(super) fn while_writing<R>(state: Writing, work: impl FnOnce() -> R) -> (Writing, R) {
    with_state(&WRITING, state, work)
}

/// Runs `work`, in which ids, handles and images are serialised as they are in this world.
pub(crate) fn with_live_ids<R>(cx: &Context, work: impl FnOnce() -> R) -> R {
    with_state(&LIVE, Live { assets: cx.assets().clone(), images: Vec::new(), numbers: None }, work).1
}

/// Like [`with_live_ids`], for a hash. Two worlds with the same tree hash alike, whichever ids their nodes were given.
pub(crate) fn with_hashed_ids<R>(
    cx: &Context,
    nodes: SideTable<NodeId, usize>,
    canvases: SideTable<CanvasId, usize>,
    work: impl FnOnce() -> R,
) -> R {
    let live = Live { assets: cx.assets().clone(), images: Vec::new(), numbers: Some((nodes, canvases)) };
    with_state(&LIVE, live, work).1
}

fn write_id(id: impl Id) -> String {
    format!("{}v{}", id.bits() as u32, id.bits() >> 32)
}

fn read_id<I: Id>(text: &str) -> Option<I> {
    let (index, generation) = text.split_once('v')?;
    Some(I::from_bits(
        u64::from(generation.parse::<u32>().ok()?) << 32 | u64::from(index.parse::<u32>().ok()?),
    ))
}

pub(super) fn with_writing<R>(work: impl FnOnce(&mut Writing) -> R) -> Option<R> {
    WRITING.with_borrow_mut(|state| state.as_mut().map(work))
}

/// How many assets the components read so far have named.
pub(super) fn dependency_count() -> usize {
    READING.with_borrow(|state| state.as_ref().map_or(0, |state| state.dependencies.len()))
}

const OUTSIDE: &str = "nodes, canvases, images and assets can be named only in a scene file or a saved game";

fn read<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    live: impl FnOnce(&Live, &str) -> Option<T>,
    resolve: impl FnOnce(&mut Reading, &str) -> Result<T, String>,
) -> Result<T, D::Error> {
    let text = String::deserialize(deserializer)?;
    if let Some(found) = LIVE.with_borrow(|state| state.as_ref().map(|state| live(state, &text))) {
        return found.ok_or_else(|| de::Error::custom(format!("{text:?} names nothing in this world")));
    }
    READING.with_borrow_mut(|state| resolve(state.as_mut().ok_or(OUTSIDE)?, &text)).map_err(de::Error::custom)
}

fn write<S: Serializer>(
    serializer: S,
    live: impl FnOnce(&mut Live) -> String,
    name: impl FnOnce(&mut Writing) -> Result<String, String>,
) -> Result<S::Ok, S::Error> {
    LIVE.with_borrow_mut(|state| state.as_mut().map(live).map(Ok))
        .or_else(|| with_writing(name))
        .unwrap_or_else(|| Err(OUTSIDE.to_owned()))
        .map_err(ser::Error::custom)?
        .serialize(serializer)
}

/// In a scene file: the `id` or `name` of one of its nodes, or `""` for none.
impl<'de> Deserialize<'de> for NodeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if is_reading() {
            return read_number(deserializer, |ids, index| ids.node(index));
        }
        read(
            deserializer,
            |_, id| read_id(id),
            |state, label| match state.file.labels.get(label) {
                _ if label.is_empty() => Ok(Self::default()),
                Some(&Some(index)) => {
                    state.named.push(Named::Node(label.to_owned()));
                    Ok(state.nodes.get(index).copied().unwrap_or_default())
                }
                Some(None) => {
                    Err(format!("several nodes are named {label:?}; give the one that is meant an `id`"))
                }
                None => Err(format!("no node of this file has the name or id {label:?}")),
            },
        )
    }
}

impl Serialize for NodeId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(number) = number_of(*self, |writer| writer.nodes.get(*self).copied()) {
            return write_number(number, serializer);
        }
        let live = |live: &mut Live| match &live.numbers {
            Some((order, _)) => order.get(*self).unwrap_or(&0).to_string(),
            None => write_id(*self),
        };
        write(serializer, live, |state| {
            if let Some(label) = state.given.as_ref().and_then(|given| given.labels.get(self)) {
                return Ok(label.clone());
            }
            let Some((label, is_used)) = state.labels.get_mut(self) else {
                state.unwritten.push(*self);
                return Ok(String::new());
            };
            *is_used = true;
            Ok(label.clone())
        })
    }
}

/// In a scene file: the `id` of one of its canvases, `"screen"`, `"host"`, or `""` for none.
impl<'de> Deserialize<'de> for CanvasId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if is_reading() {
            return read_number(deserializer, |ids, index| ids.canvases.get(index).copied());
        }
        read(
            deserializer,
            |_, id| read_id(id),
            |state, id| {
                if id.is_empty() {
                    return Ok(Self::default());
                }
                let mut ids = state.file.canvases.iter().map(|canvas| &*canvas.id).chain([SCREEN, HOST]);
                let index =
                    ids.position(|other| other == id).ok_or_else(|| format!("there is no canvas {id:?}"))?;
                Ok(state.canvases.get(index).copied().unwrap_or_default())
            },
        )
    }
}

impl Serialize for CanvasId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(number) = number_of(*self, |writer| writer.canvas(*self)) {
            return write_number(number, serializer);
        }
        let live = |live: &mut Live| match &live.numbers {
            Some((_, order)) => order.get(*self).unwrap_or(&0).to_string(),
            None => write_id(*self),
        };
        write(serializer, live, |state| Ok(state.canvas_id(*self)))
    }
}

impl Reading {
    pub fn new(
        cx: &Context,
        file: Arc<Outline>,
        nodes: impl Into<Rc<[NodeId]>>,
        canvases: &[CanvasId],
    ) -> Self {
        let (nodes, canvases, assets) = (nodes.into(), canvases.to_vec(), cx.assets().clone());
        Self {
            file,
            nodes,
            canvases,
            assets,
            dependencies: Vec::new(),
            is_incomplete: false,
            named: Vec::new(),
        }
    }

    fn request<T: Asset>(&mut self, path: &str) -> Handle<T> {
        let handle = self.assets.request_beside::<T>(&self.file.path, Path::new(path));
        self.named.push(Named::File(path.to_owned()));
        self.dependencies.push(Dependency { serial: handle.serial(), handle: Rc::new(handle.clone()) });
        handle
    }
}

/// In a scene file: a path, from the file's own folder.
impl<'de, T: Asset> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if is_reading() {
            let path = String::deserialize(deserializer)?;
            return with_reader(|reader| reader.handle(&path)).ok_or_else(|| de::Error::custom(OUTSIDE));
        }
        read(
            deserializer,
            |live, path| Some(live.assets.request(Path::new(path))),
            |state, path| Ok(state.request(path)),
        )
    }
}

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if with_writer(|_| ()).is_some() {
            return self.path().serialize(serializer);
        }
        write(serializer, |_| self.path().to_string_lossy().into_owned(), |state| state.path(self.path()))
    }
}

/// In a scene file: a path from the file's own folder, or `#` and the name of one of its `images`.
impl<'de> Deserialize<'de> for Image {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if is_reading() {
            let index = usize::deserialize(deserializer)?;
            let image = with_reader(|reader| reader.images.get(index).cloned()).flatten();
            return image.ok_or_else(|| de::Error::custom("an image is missing"));
        }
        let live = |live: &Live, id: &str| {
            live.images.get(id.strip_prefix("#image-")?.parse::<usize>().ok()?).cloned()
        };
        read(deserializer, live, |state, path| {
            if let Some(id) = path.strip_prefix('#') {
                return state.file.images.get(id).cloned().ok_or_else(|| format!("there is no image {id:?}"));
            }
            let loaded = state.request::<Self>(path).value();
            state.is_incomplete |= loaded.is_none();
            loaded
                .map_or_else(|| Self::from_rgba(1, 1, [0; 4]), |image| Ok(Self::clone(&image)))
                .map_err(|why| why.to_string())
        })
    }
}

impl Serialize for Image {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(number) = with_writer(|writer| writer.image(self)) {
            return serializer.serialize_u64(number);
        }
        let live = |live: &mut Live| {
            live.images.push(self.clone());
            format!("#image-{}", live.images.len() - 1)
        };
        write(serializer, live, |state| match state.loaded_images.get(self) {
            Some(path) => {
                state.path(path).map(|path| if path.starts_with('#') { format!("./{path}") } else { path })
            }
            None => {
                if let Some(name) = state.given.as_ref().and_then(|given| given.image_name(self)) {
                    return Ok(name);
                }
                let next = state.images.len() + 1;
                Ok(format!("#image-{}", state.images.entry(self.clone()).or_insert(next)))
            }
        })
    }
}

/// Whether a value is being read from a scene file, or written to one, and does not stay in its world.
fn is_in_file<S>(slot: Slot<S>) -> bool {
    slot.with_borrow(Option::is_some) && LIVE.with_borrow(Option::is_none)
}

/// In a scene file: as an [`Image`]. One that came from no file is written among the `images`, with its exponents as alpha.
impl<'de> Deserialize<'de> for HdrImage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !is_in_file(&READING) {
            return Deserialize::deserialize(deserializer).map(|(rgbe, path)| Self::from_rgbe(rgbe, path));
        }
        let path = String::deserialize(deserializer)?;
        let text = de::value::StrDeserializer::<D::Error>::new(&path);
        if path.starts_with('#') {
            return Image::deserialize(text).map(|rgbe| Self::from_rgbe(rgbe, None));
        }
        match Handle::<Self>::deserialize(text)?.value() {
            Some(loaded) => Ok(Self::clone(&loaded)),
            None => {
                READING
                    .with_borrow_mut(|state| state.iter_mut().for_each(|state| state.is_incomplete = true));
                Self::from_pixels(1, 1, [glam::Vec3::ZERO]).map_err(de::Error::custom)
            }
        }
    }
}

impl Serialize for HdrImage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !is_in_file(&WRITING) {
            return (&self.rgbe, &self.path).serialize(serializer);
        }
        match self.path.as_ref().and_then(|path| with_writing(|state| state.path(path))) {
            Some(path) => {
                let path = path.map_err(ser::Error::custom)?;
                if path.starts_with('#') { format!("./{path}") } else { path }.serialize(serializer)
            }
            None => self.rgbe.serialize(serializer),
        }
    }
}
