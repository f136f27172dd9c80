//! Giving types and functions the names by which saved games know them. Checkpoints learn from it how to clone.

use std::any::{Any, TypeId, type_name};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::document::Value;
use super::references::{
    Reader, Writer, decode_value, encode_value, reading, with_reader, with_writer, writing,
};
use crate::error::Result;
use crate::motion::states::state::State;
use crate::motion::tween::track::{Aimed, Track, TweenTarget};
use crate::schedule::behaviour::{Behaviour, Update};
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, ListenerId, NodeId, Slot, StageId};
use crate::world::resource::{self, Resource};
use crate::world::scene::Scene;
use crate::world::service::{self, Service};
use crate::world::state_hash::StateHasher;
use crate::world::store::checkpoint_box::CheckpointBox;

pub(crate) type Function = Rc<dyn Fn(&mut Context) -> Result>;

/// Reads, writes, clones and hashes the values of one type behind a trait object.
pub(crate) struct Erased<T: ?Sized> {
    /// What faults and tools call it.
    pub name: &'static str,
    pub write: fn(&T) -> Result<Value>,
    pub read: fn(&[u8]) -> Result<Box<T>>,
    pub clone: fn(&T) -> Box<T>,
    pub hash: fn(&T, &mut StateHasher),
}

impl<T: ?Sized> Clone for Erased<T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

fn concrete<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("the registry goes by type")
}

macro_rules! erased {
    ($type:ty, $name:expr) => {
        Erased {
            name: $name,
            write: |value| encode_value(concrete::<$type>(value)),
            read: |bytes| Ok(Box::new(decode_value::<$type>(bytes)?)),
            clone: |value| Box::new(concrete::<$type>(value).clone()),
            hash: |value, hasher| hasher.add_serialized(concrete::<$type>(value)),
        }
    };
}

#[derive(Clone, Copy)]
pub(crate) struct ComponentAccess {
    pub write: fn(&Context, NodeId) -> Result<Value>,
    pub check: fn(&[u8]) -> Result,
    /// Attaches the value if the node has none of its type, and otherwise puts it in place of one that differs.
    pub put: fn(&mut Context, NodeId, &Rc<Reader>, &[u8]) -> Result,
    pub remove: fn(&mut Context, NodeId),
}

#[derive(Clone, Copy)]
pub(crate) struct PartAccess {
    pub write: fn(&Context, StageId) -> Option<Result<Value>>,
    pub check: fn(&[u8]) -> Result,
    pub set_clock: fn(&mut Context, u64),
    /// Without bytes, the saved game had none of it.
    pub restore: fn(&mut Context, &Rc<Reader>, Option<&[u8]>) -> Result,
}

type AddListener = Rc<dyn Fn(&mut Context, NodeId, Option<BehaviourId>) -> Result<ListenerId>>;

#[derive(Clone)]
pub(crate) enum Saved {
    Component(ComponentAccess),
    /// For a service, with the function that makes the behaviour its stage's service.
    Behaviour(Erased<dyn Behaviour>, Option<fn(&mut Context, BehaviourId)>),
    State(Erased<dyn State>),
    Track(Erased<dyn Track>),
    Part(PartAccess),
    Function {
        run: Function,
        update: Rc<dyn Fn() -> (&'static str, Box<dyn Behaviour>)>,
    },
    Listener(AddListener),
    Transient,
}

/// The part of the registry that saved games read.
#[derive(Clone, Default)]
pub(crate) struct SavedTypes {
    by_type: FxHashMap<TypeId, (Rc<str>, Saved)>,
    by_name: FxHashMap<Rc<str>, TypeId>,
    pub scenes: FxHashMap<Rc<str>, Scene>,
}

impl SavedTypes {
    #[inline]
    pub fn of(&self, id: TypeId) -> Option<&Saved> {
        self.by_type.get(&id).map(|(_, saved)| saved)
    }

    pub fn name(&self, id: TypeId) -> Option<&Rc<str>> {
        self.by_type.get(&id).filter(|(_, saved)| !matches!(saved, Saved::Transient)).map(|(name, _)| name)
    }

    pub fn named(&self, name: &str) -> Option<(TypeId, &Saved)> {
        let id = *self.by_name.get(name)?;
        Some((id, self.of(id)?))
    }

    pub fn is_transient(&self, id: TypeId) -> bool {
        matches!(self.of(id), Some(Saved::Transient))
    }

    /// Sorted.
    pub fn names(&self) -> Vec<Rc<str>> {
        let mut names: Vec<_> = self.by_name.keys().cloned().collect();
        names.sort_unstable();
        names
    }

    /// A type that had the name can no longer be saved.
    fn add(&mut self, id: TypeId, name: &str, saved: Saved) {
        let name = Rc::<str>::from(name);
        if self.by_name.insert(Rc::clone(&name), id).is_some_and(|old| old != id) {
            self.by_type.retain(|_, (other, _)| *other != name);
        }
        self.by_type.insert(id, (name, saved));
    }
}

fn saved_types(cx: &mut Context) -> &mut SavedTypes {
    Rc::make_mut(&mut cx.registry_mut().saved)
}

/// How many types and functions saved games know, which tells whether an app has added any.
pub fn saved_type_count(cx: &Context) -> usize {
    cx.registry().saved.by_type.len()
}

fn put_component<T: Component + Serialize + DeserializeOwned>(
    cx: &mut Context,
    node: NodeId,
    reader: &Rc<Reader>,
    bytes: &[u8],
) -> Result {
    let value: T = reading(reader, || decode_value(bytes))?;
    let Ok(present) = cx.get::<T>(node) else { return cx.insert_component(node, value) };
    // One that is the same stays, with what its hooks have put in the fields that serde skips.
    let writer = Rc::new(Writer { types: Rc::clone(&reader.types), is_comparing: true, ..Writer::default() });
    if writing(&writer, || encode_value(present).ok() != encode_value(&value).ok()) {
        *cx.get_mut(node)? = value;
    }
    if let Some((_, column)) = cx.columns.of_mut::<T>() {
        column.row(Slot::of(node)).into_iter().for_each(|row| column.flags[row].mark_edited());
    }
    Ok(())
}

pub(crate) fn add_component<T: Component + Serialize + DeserializeOwned>(cx: &mut Context, name: &str) {
    let access = ComponentAccess {
        write: |cx, node| encode_value(cx.get::<T>(node)?),
        check: |bytes| decode_value::<T>(bytes)?.validate(),
        put: put_component::<T>,
        remove: |cx, node| _ = cx.remove::<T>(node),
    };
    saved_types(cx).add(TypeId::of::<T>(), name, Saved::Component(access));
}

/// For a behaviour that faults and tools know by another name than its type's.
pub(crate) fn add_behaviour<B: Behaviour + Clone + Serialize + DeserializeOwned>(
    cx: &mut Context,
    name: &str,
    reported_as: &'static str,
    adopt: Option<fn(&mut Context, BehaviourId)>,
) {
    saved_types(cx).add(TypeId::of::<B>(), name, Saved::Behaviour(erased!(B, reported_as), adopt));
}

/// A stage's share of something that an extension keeps for the whole world, in the form that a saved game has it.
/// Register it with [`Context::register_saved`].
pub trait StagePart: Serialize + DeserializeOwned + 'static {
    /// The stage's share, unless there is nothing to save.
    fn of(cx: &Context, stage: StageId) -> Option<Self>;

    /// Puts it back in the current stage, after its nodes have been loaded and the world has settled.
    fn restore(self, cx: &mut Context) -> Result;

    /// Called in a stage that has been emptied for a saved game, just before its [clock](Context::ticks) jumps to
    /// `ticks`. It is for what outlasts a load and holds a tick.
    #[allow(unused_variables)]
    fn set_clock(cx: &mut Context, ticks: u64) {}
}

/// What [`Context::register_saved`] takes: a [`Component`], [`Behaviour`], [`Service`], [`State`], [`TweenTarget`] or
/// [`Resource`] that is also `Clone`, `Serialize` and `Deserialize`, or a [`StagePart`]. `Role` tells which, and is
/// inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    note = "it must be a component, behaviour, service, state or resource that derives `Clone`, `Serialize` and `Deserialize`"
)]
pub trait Saveable<Role> {
    #[doc(hidden)]
    fn register(cx: &mut Context, name: &str);
}

/// These keep the implementations apart, and cannot be named outside this crate.
pub mod role {
    pub struct Component;
    pub struct Behaviour;
    pub struct Service;
    pub struct State;
    pub struct TweenTarget;
    pub struct Resource;
    pub struct StagePart;
}

impl<T: Component + Clone + Serialize + DeserializeOwned> Saveable<role::Component> for T {
    fn register(cx: &mut Context, name: &str) {
        if T::IS_PRIVATE {
            add_component::<T>(cx, name)
        } else {
            cx.register_component::<T>(name)
        }
        cx.clone_in_checkpoints::<T>();
    }
}

impl<T: Behaviour + Clone + Serialize + DeserializeOwned> Saveable<role::Behaviour> for T {
    fn register(cx: &mut Context, name: &str) {
        add_behaviour::<T>(cx, name, type_name::<T>(), None);
    }
}

impl<T: Service + Clone + Serialize + DeserializeOwned> Saveable<role::Service> for T {
    fn register(cx: &mut Context, name: &str) {
        add_behaviour::<service::Running<T>>(cx, name, type_name::<T>(), Some(service::adopt::<T>));
    }
}

impl<T: State + Clone + Serialize + DeserializeOwned> Saveable<role::State> for T {
    fn register(cx: &mut Context, name: &str) {
        saved_types(cx).add(TypeId::of::<T>(), name, Saved::State(erased!(T, type_name::<T>())));
    }
}

impl<T: TweenTarget> Saveable<role::TweenTarget> for T {
    fn register(cx: &mut Context, name: &str) {
        saved_types(cx).add(
            TypeId::of::<Aimed<T>>(),
            name,
            Saved::Track(erased!(Aimed<T>, type_name::<T>())),
        );
    }
}

impl<T: Resource + Clone + Serialize + DeserializeOwned> Saveable<role::Resource> for T {
    fn register(cx: &mut Context, name: &str) {
        let access = PartAccess {
            // The world's own goes with the main stage.
            write: |cx, stage| {
                let of_world = cx.resource::<T>().filter(|_| stage == cx.stage_order[0]);
                let both = (of_world, cx.resource_of_stage::<T>(stage));
                (both.0.is_some() || both.1.is_some()).then(|| encode_value(&both))
            },
            set_clock: |_, _| {},
            check: |bytes| decode_value::<(Option<T>, Option<T>)>(bytes).map(drop),
            restore: |cx, reader, bytes| {
                let saved =
                    reading(reader, || bytes.map(decode_value::<(Option<T>, Option<T>)>).transpose())?;
                let (of_world, of_stage) = saved.unwrap_or((None, None));
                if cx.stage() == cx.stage_order[0] && (of_world.is_some() || cx.resource::<T>().is_some()) {
                    *cx.resource_mut() = of_world.unwrap_or_default();
                }
                if of_stage.is_some() || cx.stage_resource::<T>().is_some() {
                    *cx.stage_resource_mut() = of_stage.unwrap_or_default();
                }
                bytes.map_or(Ok(()), |_| T::loaded(cx))
            },
        };
        saved_types(cx).add(TypeId::of::<T>(), name, Saved::Part(access));
        resource::hash_by_fields::<T>(cx);
    }
}

impl<T: StagePart> Saveable<role::StagePart> for T {
    fn register(cx: &mut Context, name: &str) {
        let access = PartAccess {
            write: |cx, stage| T::of(cx, stage).map(|part| encode_value(&part)),
            set_clock: T::set_clock,
            check: |bytes| decode_value::<T>(bytes).map(drop),
            restore: |cx, reader, bytes| match bytes {
                Some(bytes) => reading(reader, || decode_value::<T>(bytes))?.restore(cx),
                None => Ok(()),
            },
        };
        saved_types(cx).add(TypeId::of::<T>(), name, Saved::Part(access));
    }
}

/// Only then does a function's type tell it from every other, and is there nothing in it to save.
const fn assert_no_captures<F>() {
    assert!(size_of::<F>() == 0, "a registered function captures nothing; keep its data in a component");
}

impl Context {
    /// Lets [saved games](crate::SavedGame) and [checkpoints](crate::Checkpoint) hold a component, behaviour, service,
    /// state or resource, as in `cx.register_saved::<Health, _>("Health")`. Do it before the first value is added.
    ///
    /// The name is what files know the type by, so it must stay when the type is renamed. Fields that are no longer
    /// there are passed over, and a new field needs `#[serde(default)]`. The fields are also in the state hash, unless
    /// the type's own `hash_state` adds something. For a component this includes all that
    /// [`register_component`](Self::register_component) does.
    pub fn register_saved<T: Saveable<Role>, Role>(&mut self, name: &str) {
        T::register(self, name);
    }

    /// Lets saved games hold the timers, [`update`](crate::Spawn::update)s and [tween calls](crate::Tween::call) that
    /// run this function. It cannot be a closure that captures anything.
    pub fn register_function<F: Fn(&mut Self) -> Result + Copy + 'static>(
        &mut self,
        name: &str,
        function: F,
    ) {
        const { assert_no_captures::<F>() };
        let update = move || (type_name::<Update<F>>(), Box::new(Update(function)) as Box<dyn Behaviour>);
        let saved = Saved::Function { run: Rc::new(function), update: Rc::new(update) };
        let types = saved_types(self);
        types.add(TypeId::of::<F>(), name, saved.clone());
        types.by_type.insert(TypeId::of::<Update<F>>(), (name.into(), saved));
    }

    /// Lets saved games hold the [listeners](Self::listen) that run this function. One that a component's hook adds
    /// needs no name, since the hook adds it again.
    pub fn register_listener<E: Any, F>(&mut self, name: &str, function: F)
    where
        F: Fn(&mut Self, &E) -> Result + Copy + 'static,
    {
        const { assert_no_captures::<F>() };
        let listen = move |cx: &mut Self, node, _: Option<BehaviourId>| cx.listen(node, function);
        saved_types(self).add(TypeId::of::<F>(), name, Saved::Listener(Rc::new(listen)));
    }

    /// Lets saved games hold the [subscriptions](Self::subscribe) to this method of a behaviour.
    pub fn register_subscription<B: Behaviour, E: Any, F>(&mut self, name: &str, method: F)
    where
        F: Fn(&mut B, &mut Self, &E) -> Result + Copy + 'static,
    {
        const { assert_no_captures::<F>() };
        let listen = move |cx: &mut Self, node, behaviour: Option<BehaviourId>| {
            cx.subscribe_for(node, behaviour.unwrap_or_default(), method)
        };
        saved_types(self).add(TypeId::of::<F>(), name, Saved::Listener(Rc::new(listen)));
    }

    /// Has saved games pass over every component, behaviour, service or resource of this type. One that was added
    /// [persistently](Self::persistently) stays as it is when a game is loaded.
    pub fn register_transient<T: Any>(&mut self) {
        for id in [TypeId::of::<T>(), TypeId::of::<service::Running<T>>()] {
            saved_types(self).by_type.insert(id, ("".into(), Saved::Transient));
        }
    }

    /// Gives loaded games the recipe of the scenes of this name, for [`reset_scene`](Self::reset_scene), and to build
    /// a [`Transient`](crate::Transient) scene afresh.
    pub fn register_scene(&mut self, scene: Scene) {
        saved_types(self).scenes.insert(scene.name().into(), scene);
    }
}

/// A trait object that a saved game holds inside another value, as the name of its type and then its fields.
pub(crate) trait Nested: 'static {
    /// What to do about one that is not registered.
    const ADVICE: &str;

    fn access(saved: &Saved) -> Option<&Erased<Self>>;
    fn as_any(&self) -> &dyn Any;
}

pub(crate) fn write_nested<T: Nested + ?Sized, S: Serializer>(
    value: &CheckpointBox<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let id = T::as_any(value).type_id();
    let written = with_writer(|writer| {
        let (name, access) = writer.types.name(id).zip(writer.types.of(id).and_then(T::access))?;
        Some((Rc::clone(name), (access.write)(value)))
    });
    match written.flatten() {
        Some((name, fields)) => (&*name, fields.map_err(ser::Error::custom)?).serialize(serializer),
        None => Err(ser::Error::custom(format!("it has {}; {}", value.name(), T::ADVICE))),
    }
}

pub(crate) fn read_nested<'de, T: Nested + ?Sized, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<(CheckpointBox<T>, Erased<T>), D::Error> {
    let (name, fields) = <(String, Value)>::deserialize(deserializer)?;
    let access = with_reader(|reader| T::access(reader.types.named(&name)?.1).cloned()).flatten();
    let access = access.ok_or_else(|| de::Error::custom(format!("no type is registered as {name:?}")))?;
    let value = (access.read)(&fields.0).map_err(|why| de::Error::custom(format!("{name}: {why}")))?;
    Ok((CheckpointBox::new(access.name, value, Some(access.clone)), access))
}
