//! What makes a type an asset, and the handle through which one is shared.

use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use super::error::AssetError;
use super::file::AssetFile;
use super::server::{Assets, Entry, Receive, Table};
use crate::error::{Error, Result};
use crate::schedule::events::Recipients;
use crate::schedule::hooks::run_hook;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::state_hash::StateHasher;
use crate::world::store::checkpoint_box::{SharedState, note_shared};

/// A type that is loaded from a file. Only [`decode`](Self::decode) is required.
///
/// ```
/// # use viewfinder_core::*;
/// #[derive(serde::Deserialize)]
/// struct Waves(Vec<u32>);
///
/// impl Asset for Waves {
///     fn decode(file: &mut AssetFile) -> Result<Self> {
///         file.ron()
///     }
/// }
///
/// let mut world = World::default();
/// world.embed_asset("waves.ron", b"Waves([4, 8, 15])");
/// let waves = world.load::<Waves>("waves.ron");
/// world.tick();
/// assert_eq!(waves.loaded()?.0, [4, 8, 15]);
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait Asset: Any + Send + Sized {
    /// Makes it from its file, on a worker thread.
    fn decode(file: &mut AssetFile) -> Result<Self>;

    /// Called in the world when it has been decoded, before anything can see it. An error fails the load.
    fn prepare(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// What stands in when it cannot be loaded.
    fn placeholder() -> Option<Self> {
        None
    }

    /// Gives the value that follows `self` when the file has changed. A type whose clones share their content can
    /// put the new content there, so that those clones follow too.
    fn succeed(&self, newer: Self) -> Self {
        newer
    }

    /// Readies a node that was given its [`Handle`] while it is still loading, so that the node can be used meanwhile.
    fn reserve(cx: &mut Context, node: NodeId) -> Result {
        Ok(())
    }

    /// Shows it on a node that has its [`Handle`] as a component; called again for each new version.
    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        Ok(())
    }
}

/// Sent to every stage when an asset has loaded, reloaded or failed to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AssetArrived {
    /// Its path.
    pub path: PathBuf,
    /// Why it failed, if it did.
    pub error: Option<AssetError>,
    serial: u64,
}

impl AssetArrived {
    /// Whether it is about this asset.
    pub fn is<T>(&self, handle: &Handle<T>) -> bool {
        self.serial == handle.0.serial
    }
}

struct Shared<T> {
    table: Weak<RefCell<Table>>,
    serial: u64,
    path: PathBuf,
    value: RefCell<Option<Rc<T>>>,
    error: RefCell<Option<AssetError>>,
    /// The successful loads so far.
    version: Cell<u32>,
    /// A call waits for it and will have its error, which therefore is not logged.
    has_caller: Cell<bool>,
    nodes: RefCell<BTreeSet<NodeId>>,
    /// How many of its handles are in checkpoints.
    in_checkpoints: Rc<Cell<usize>>,
    /// The handles of the assets that it names.
    kept: RefCell<Vec<Rc<dyn Any>>>,
}

impl<T> Drop for Shared<T> {
    fn drop(&mut self) {
        let Some(table) = self.table.upgrade() else { return };
        table.borrow_mut().forget(self.serial);
        // A task may be waiting for this load, so its end must still arrive.
        if table.borrow().sleepers.is_empty() || self.version.get() > 0 || self.error.get_mut().is_some() {
            let job = table.borrow_mut().jobs.remove(&self.serial);
            drop(job);
        }
    }
}

/// A share in an asset. The asset is freed, or its load cancelled, when the last handle goes.
///
/// It is also a component, which shows the asset on its node once it has loaded and again when its file changes: an
/// image as a sprite, a scene file or a model as children.
pub struct Handle<T>(Rc<Shared<T>>);

impl<T> Handle<T> {
    /// Its path, relative to the asset folder if it lies in there.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Whether it has yet to load or fail for the first time.
    pub fn is_loading(&self) -> bool {
        self.version() == 0 && self.0.error.borrow().is_none()
    }

    /// How often it has loaded; 0 until it first has.
    pub fn version(&self) -> u32 {
        self.0.version.get()
    }

    /// The last good version, or after a failure the type's placeholder. `None` while it is loading.
    pub fn value(&self) -> Option<Rc<T>> {
        self.0.value.borrow().clone()
    }

    /// The last good version, or why there is none.
    pub fn loaded(&self) -> Result<Rc<T>> {
        self.value().filter(|_| self.version() > 0).ok_or_else(|| {
            let early = || AssetError::new(self.path(), Error::other("it has not arrived yet"));
            self.error().unwrap_or_else(early).into()
        })
    }

    /// Why the latest load or reload failed, if it did.
    pub fn error(&self) -> Option<AssetError> {
        self.0.error.borrow().clone()
    }

    /// Lets it arrive now, unless it has.
    pub(super) fn wait(self, cx: &mut Context) -> Self {
        self.0.has_caller.set(true);
        cx.await_asset(self.serial());
        self.0.has_caller.set(false);
        self
    }

    pub(crate) fn serial(&self) -> u64 {
        self.0.serial
    }
}

impl Assets {
    /// Like [`request`](Self::request), for a path that starts at another file's folder.
    pub(crate) fn request_beside<T: Asset>(&self, file: &Path, path: &Path) -> Handle<T> {
        self.request(&self.name_beside(file, path))
    }

    /// The name of a path that starts at another file's folder.
    pub(crate) fn name_beside(&self, file: &Path, path: &Path) -> PathBuf {
        self.0.borrow().source.name_beside(file, path)
    }

    /// The way from a folder to an asset.
    pub(crate) fn path_from(&self, folder: &Path, asset: &Path) -> PathBuf {
        self.0.borrow().source.path_from(folder, asset)
    }

    /// The assets of a type that are in use.
    pub(crate) fn all<T: Asset>(&self) -> Vec<Handle<T>> {
        let all: Vec<_> =
            self.0.borrow().entries.values().filter_map(|entry| entry.asset.upgrade()).collect();
        all.into_iter().filter_map(|asset| (asset as Rc<dyn Any>).downcast().ok()).map(Handle).collect()
    }

    /// The asset at a path, which starts loading unless it exists.
    pub(crate) fn request<T: Asset>(&self, path: &Path) -> Handle<T> {
        let mut table = self.0.borrow_mut();
        let key = (table.source.name(path), TypeId::of::<T>());
        let existing = table.by_name.get(&key).and_then(|serial| table.entries[serial].asset.upgrade());
        if let Some(shared) = existing.and_then(|asset| (asset as Rc<dyn Any>).downcast::<Shared<T>>().ok()) {
            if Rc::strong_count(&shared) > shared.in_checkpoints.get() + 1 {
                return Handle(shared);
            }
            // It would be gone but for checkpoints, and those must not change when things arrive.
            table.forget(shared.serial);
        }
        table.serials += 1;
        let serial = table.serials;
        let shared = Rc::new(Shared::<T> {
            table: Rc::downgrade(&self.0),
            serial,
            path: key.0.clone(),
            value: RefCell::default(),
            error: RefCell::default(),
            version: Cell::new(0),
            has_caller: Cell::new(false),
            nodes: RefCell::default(),
            in_checkpoints: Rc::default(),
            kept: RefCell::default(),
        });
        let entry = Entry {
            name: key.0.clone(),
            kind: (key.1, type_name::<T>()),
            decode: |file| Ok(Box::new(T::decode(file)?)),
            asset: Rc::downgrade(&shared) as Weak<dyn Receive>,
            files: Vec::from_iter(table.source.locate(&key.0)),
            fingerprint: None,
        };
        table.entries.insert(serial, entry);
        table.by_name.insert(key, serial);
        table.start(serial);
        Handle(shared)
    }
}

/// What the asset that is being prepared keeps.
#[derive(Clone, Default)]
struct Kept(Vec<Rc<dyn Any>>);
crate::resource!(Kept, Cache);

impl Context {
    /// From [`Asset::prepare`]: keeps another asset's handle with this one, and counts its load among the stage's.
    pub(crate) fn keep_with_asset(&mut self, serial: u64, handle: Rc<dyn Any>) {
        self.assets().0.borrow_mut().expect(self.stage(), serial);
        self.resource_mut::<Kept>().0.push(handle);
    }
}

impl<T: Asset> Shared<T> {
    fn prepare(&self, cx: &mut Context, decoded: Box<dyn Any + Send>) -> Result<T> {
        let mut value =
            decoded.downcast::<T>().map_err(|_| Error::other("it was decoded as another type"))?;
        let outer = std::mem::take(&mut cx.resource_mut::<Kept>().0);
        let result = cx.guarded(cx.scope, |cx| value.prepare(cx));
        let kept = std::mem::replace(&mut cx.resource_mut::<Kept>().0, outer);
        result?;
        self.kept.replace(kept);
        Ok(*value)
    }
}

impl<T: Asset> Receive for Shared<T> {
    fn receive(self: Rc<Self>, cx: &mut Context, decoded: Result<Box<dyn Any + Send>>) -> bool {
        let old = self.value.borrow().clone();
        let (value, error) = match decoded.and_then(|decoded| self.prepare(cx, decoded)) {
            Ok(value) => {
                self.version.set(self.version.get().saturating_add(1));
                (Some(if let Some(old) = old { old.succeed(value) } else { value }), None)
            }
            Err(cause) => {
                let error = AssetError::new(&self.path, cause);
                if !self.has_caller.get() {
                    tracing::warn!("{error}");
                }
                (if old.is_none() { T::placeholder() } else { None }, Some(error))
            }
        };
        self.error.replace(error.clone());
        if let Some(value) = value.map(Rc::new) {
            self.value.replace(Some(Rc::clone(&value)));
            for node in self.nodes.take() {
                if cx.get::<Handle<T>>(node).is_ok_and(|handle| Rc::ptr_eq(&handle.0, &self)) {
                    self.nodes.borrow_mut().insert(node);
                    // It is the hook that `attached` would have run, had the asset been there.
                    let column = cx.columns.index_of::<Handle<T>>().unwrap_or_default();
                    cx.as_component_hook(node, column, |cx| {
                        run_hook(cx, node, type_name::<T>(), "show", |cx| value.show(cx, node))
                    });
                }
            }
        }
        let event = AssetArrived { path: self.path.clone(), error, serial: self.serial };
        for stage in cx.stage_order.clone() {
            cx.enqueue(Recipients::Stage(stage), event.clone());
        }
        event.error.is_none()
    }
}

impl<T: Asset> Component for Handle<T> {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let handle = cx.get::<Self>(node)?.clone();
        match handle.value() {
            Some(value) => value.show(cx, node)?,
            None => T::reserve(cx, node)?,
        }
        handle.0.nodes.borrow_mut().insert(node);
        cx.registry_mut().declare::<Self>(Self::KIND, false).restored = Some(note_nodes::<T>);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.get::<Self>(node)?.0.nodes.borrow_mut().remove(&node);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.version());
    }
}

/// Tells the assets of the nodes that a checkpoint has brought back.
fn note_nodes<T: Asset>(cx: &mut Context) {
    let Some(column) = cx.columns.of::<Handle<T>>() else { return };
    for (&slot, handle) in column.owners.iter().zip(column.values.iter().flatten()) {
        handle.0.nodes.borrow_mut().insert(cx.tree[slot].id);
    }
}

/// Counts one handle of a checkpoint, for as long as that exists.
struct InCheckpoint(Rc<Cell<usize>>);

impl SharedState for InCheckpoint {
    fn changed(&self) -> Option<&str> {
        None
    }
}

impl Drop for InCheckpoint {
    fn drop(&mut self) {
        self.0.update(|count| count - 1);
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        note_shared(|| {
            self.0.in_checkpoints.update(|count| count + 1);
            Rc::new(InCheckpoint(Rc::clone(&self.0.in_checkpoints)))
        });
        Self(Rc::clone(&self.0))
    }
}

/// Handles are equal when they share one asset.
impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Handle<T> {}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&self.path()).finish()
    }
}
