//! How values are encoded in a saved game, and how they name nodes, canvases, scenes, behaviours, assets and images.
//!
//! serde gives a value no context, so the game that is being written or read is kept with the thread meanwhile.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::rc::Rc;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::document::{LazyValue, SavedImage, Value};
use super::register::SavedTypes;
use crate::draw::image::Image;
use crate::error::{Error, Result};
use crate::files::asset::{Asset, Assets, Handle};
use crate::limits;
use crate::world::arena::SideTable;
use crate::world::ids::{BehaviourId, CanvasId, Id, NodeId, SceneId};

/// With the names of its fields, so that fields can be added and removed.
pub(crate) fn encode_value<T: Serialize + ?Sized>(value: &T) -> Result<Value> {
    // Room for most components, which would otherwise grow it five times.
    let mut bytes = Vec::with_capacity(128);
    value.serialize(&mut rmp_serde::Serializer::new(&mut bytes).with_struct_map()).map_err(Error::other)?;
    Ok(Value(bytes))
}

pub(crate) fn decode_value<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(limits::SAVED_NESTING);
    T::deserialize(&mut deserializer).map_err(Error::other)
}

/// Where something that exists is in the document.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    At(u32),
    /// In another stage.
    Elsewhere,
}

#[derive(Default)]
pub(crate) struct Writer {
    pub types: Rc<SavedTypes>,
    /// The bytes only serve to tell whether two values are the same, so things go by their ids and addresses.
    pub is_comparing: bool,
    /// What is in none of these tables is gone or transient.
    pub nodes: SideTable<NodeId, Place>,
    pub scenes: SideTable<SceneId, Place>,
    pub behaviours: SideTable<BehaviourId, Place>,
    /// A canvas has a place only once something refers to it.
    pub canvases: RefCell<SideTable<CanvasId, Option<Place>>>,
    pub used_canvases: RefCell<Vec<CanvasId>>,
    pub image_paths: FxHashMap<u64, String>,
    pub images: RefCell<(FxHashMap<u64, u32>, Vec<SavedImage>)>,
    pub shared: RefCell<(FxHashMap<usize, u32>, Vec<Value>)>,
    pub deferred: RefCell<Vec<LazyValue>>,
    /// What a value said that it left out.
    pub left_out: RefCell<Option<&'static str>>,
}

impl Writer {
    pub fn canvas(&self, canvas: CanvasId) -> Option<Place> {
        let (mut places, mut used) = (self.canvases.borrow_mut(), self.used_canvases.borrow_mut());
        Some(*places.get_mut(canvas)?.get_or_insert_with(|| {
            used.push(canvas);
            Place::At(used.len() as u32 - 1)
        }))
    }

    pub fn image(&self, image: &Image) -> u64 {
        if self.is_comparing {
            return image.id();
        }
        let (places, all) = &mut *self.images.borrow_mut();
        u64::from(*places.entry(image.id()).or_insert_with(|| {
            let [width, height] = image.size().to_array();
            let vector = image.read().vector.clone();
            all.push(match (self.image_paths.get(&image.id()), vector) {
                (Some(path), _) => SavedImage::Asset(path.clone()),
                (None, Some(vector)) => SavedImage::Svg(Value(vector.source.clone().into())),
                (None, None) => SavedImage::Pixels { width, height, rgba: Value(image.to_rgba()) },
            });
            all.len() as u32 - 1
        }))
    }
}

pub(crate) enum SharedValue {
    Encoded(Value),
    /// A value that contains itself would find this.
    Decoding,
    Decoded(Rc<dyn Any>),
}

/// The ids of what has been made so far. The rest has the default id.
#[derive(Default)]
pub(crate) struct Ids {
    pub nodes: Vec<NodeId>,
    pub canvases: Vec<CanvasId>,
    pub scenes: Vec<SceneId>,
    pub behaviours: Vec<BehaviourId>,
    /// Stands in for every node that is gone or has yet to be made. It lives while components are attached, since
    /// their hooks may refuse a node that does not.
    pub stand_in: NodeId,
}

pub(crate) struct Reader {
    pub types: Rc<SavedTypes>,
    pub ids: RefCell<Ids>,
    pub assets: Assets,
    pub images: Vec<Image>,
    /// The assets that were asked for, by serial, which this keeps loaded.
    pub handles: RefCell<FxHashMap<u64, Rc<dyn Any>>>,
    pub shared: RefCell<Vec<SharedValue>>,
    pub deferred: Vec<LazyValue>,
}

impl Reader {
    pub fn handle<T: Asset>(&self, path: &str) -> Handle<T> {
        let handle = self.assets.request::<T>(Path::new(path));
        self.handles.borrow_mut().entry(handle.serial()).or_insert_with(|| Rc::new(handle.clone()));
        handle
    }
}

thread_local! {
    static WRITER: RefCell<Option<Rc<Writer>>> = const { RefCell::new(None) };
    static READER: RefCell<Option<Rc<Reader>>> = const { RefCell::new(None) };
}

fn during<S, R>(
    slot: &'static LocalKey<RefCell<Option<Rc<S>>>>,
    state: &Rc<S>,
    work: impl FnOnce() -> R,
) -> R {
    let outer = slot.replace(Some(Rc::clone(state)));
    let result = catch_unwind(AssertUnwindSafe(work));
    slot.set(outer);
    result.unwrap_or_else(|payload| resume_unwind(payload))
}

pub(crate) fn writing<R>(writer: &Rc<Writer>, work: impl FnOnce() -> R) -> R {
    during(&WRITER, writer, work)
}

/// No hook may run in `work`, since it might read a scene file.
pub(crate) fn reading<R>(reader: &Rc<Reader>, work: impl FnOnce() -> R) -> R {
    during(&READER, reader, work)
}

pub(crate) fn with_writer<R>(work: impl FnOnce(&Writer) -> R) -> Option<R> {
    WRITER.with_borrow(Option::clone).map(|writer| work(&writer))
}

pub(crate) fn with_reader<R>(work: impl FnOnce(&Reader) -> R) -> Option<R> {
    READER.with_borrow(Option::clone).map(|reader| work(&reader))
}

pub(crate) fn is_reading() -> bool {
    READER.with_borrow(Option::is_some)
}

/// For `#[serde(default, skip_serializing_if = "…")]`: has a field written in saved games, and not in scene files.
pub fn outside_saved_games<T>(_: &T) -> bool {
    WRITER.with_borrow(Option::is_none)
}

/// The number of an id that names something which is gone, or is not saved.
const GONE: u64 = u32::MAX as u64;

/// An id as a number: one more than its place, or 0 for the default id. `None` if no game is being written.
pub(crate) fn number_of<I: Id + Default>(
    id: I,
    place: impl FnOnce(&Writer) -> Option<Place>,
) -> Option<Result<u64, &'static str>> {
    with_writer(|writer| match place(writer) {
        _ if writer.is_comparing => Ok(id.bits()),
        None => Ok(if id.bits() == I::default().bits() { 0 } else { GONE }),
        Some(Place::At(index)) => Ok(u64::from(index) + 1),
        Some(Place::Elsewhere) => Err("it refers to something in another stage"),
    })
}

pub(crate) fn write_number<S: Serializer>(
    number: Result<u64, &str>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(number.map_err(ser::Error::custom)?)
}

/// Undoes [`number_of`]. `find` is given the place.
pub(crate) fn read_number<'de, D: Deserializer<'de>, I: Default>(
    deserializer: D,
    find: fn(&Ids, usize) -> Option<I>,
) -> Result<I, D::Error> {
    let index = usize::deserialize(deserializer)?.checked_sub(1);
    let id = with_reader(|reader| find(&reader.ids.borrow(), index?));
    id.map(Option::unwrap_or_default).ok_or_else(|| de::Error::custom("this id can only be in a saved game"))
}

impl Ids {
    pub fn node(&self, index: usize) -> Option<NodeId> {
        Some(
            self.nodes.get(index).copied().filter(|&node| node != NodeId::default()).unwrap_or(self.stand_in),
        )
    }
}

macro_rules! saved_ids {
    ($($id:ident $table:ident)*) => {$(
        /// Only a saved game keeps it. Elsewhere, as in a dump, it is written as 0.
        impl Serialize for $id {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                write_number(number_of(*self, |it| it.$table.get(*self).copied()).unwrap_or(Ok(0)), serializer)
            }
        }

        impl<'de> Deserialize<'de> for $id {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                read_number(deserializer, |ids, index| ids.$table.get(index).copied())
            }
        }
    )*};
}

saved_ids!(SceneId scenes BehaviourId behaviours);

/// For `#[serde(with = "…::shared")]` on an `Arc<T>`: a saved game holds the value once, however many share it, and
/// they share it again when it is loaded. It must not name nodes. Elsewhere it is written in full.
pub mod shared {
    use std::sync::Arc;

    use super::*;

    /// Writes the value, or its number in a saved game.
    pub fn serialize<T: Serialize, S: Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_as(Arc::as_ptr(value).addr(), || &**value, serializer)
    }

    /// Reads what [`serialize`] wrote.
    pub fn deserialize<'de, T: DeserializeOwned + 'static, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Arc<T>, D::Error> {
        deserialize_as(deserializer, |value: T| Ok(Arc::new(value)))
    }

    /// Like [`serialize`], for a value that is written in another form. `address` tells it from all others.
    pub fn serialize_as<T: Serialize, S: Serializer>(
        address: usize,
        form: impl Fn() -> T,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let number = with_writer(|writer| -> Result<u64> {
            let known = writer.shared.borrow().0.get(&address).map(|&place| place as usize);
            if let Some(number) = writer.is_comparing.then_some(address).or(known) {
                return Ok(number as u64);
            }
            let value = encode_value(&form())?;
            let (places, all) = &mut *writer.shared.borrow_mut();
            places.insert(address, all.len() as u32);
            all.push(value);
            Ok(all.len() as u64 - 1)
        });
        match number {
            Some(number) => serializer.serialize_u64(number.map_err(ser::Error::custom)?),
            None => form().serialize(serializer),
        }
    }

    /// Reads what [`serialize_as`] wrote. `make` is called once for each value, and the rest get clones.
    pub fn deserialize_as<'de, F: DeserializeOwned, T: Clone + 'static, D: Deserializer<'de>>(
        deserializer: D,
        make: impl FnOnce(F) -> Result<T>,
    ) -> Result<T, D::Error> {
        let Some(reader) = READER.with_borrow(Option::clone) else {
            return make(F::deserialize(deserializer)?).map_err(de::Error::custom);
        };
        let index = usize::deserialize(deserializer)?;
        let taken =
            reader.shared.borrow_mut().get_mut(index).map(|it| std::mem::replace(it, SharedValue::Decoding));
        let value: Rc<dyn Any> = match taken {
            Some(SharedValue::Decoded(value)) => value,
            Some(SharedValue::Encoded(value)) => {
                Rc::new(decode_value(&value.0).and_then(make).map_err(de::Error::custom)?)
            }
            _ => return Err(de::Error::custom("a shared value is missing")),
        };
        reader.shared.borrow_mut()[index] = SharedValue::Decoded(Rc::clone(&value));
        value.downcast_ref().cloned().ok_or_else(|| de::Error::custom("a shared value is of another type"))
    }
}
