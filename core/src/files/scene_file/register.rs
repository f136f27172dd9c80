//! Giving components names, by which scene files, dumps and tools know them.

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::Place3d;
use super::notation::{name_of, read_component, write_component};
use super::unknown_fields::{WithUnknown, remember};
use crate::error::{Error, Result};
use crate::files::saved_game;
use crate::files::text_file::TextError;
use crate::files::value::Value;
use crate::suggest::did_you_mean;
use crate::world::bundle::Bundle;
use crate::world::changes::component_revision;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::registry::{Attach, Defaults, FieldAccess, TypeInfo, ValueAccess};

/// What a scene file needs of a node in 3D, which only the 3D crate knows.
#[derive(Clone, Copy)]
pub struct Place3dAccess {
    /// The node's own place, if it is a 3D node.
    pub get: fn(&Context, NodeId) -> Option<Place3d>,
    /// Makes it a 3D node at this place.
    pub set: fn(&mut Context, NodeId, Place3d) -> Result,
    /// The same for a place that a node had, which comes back to the last bit.
    pub restore: fn(&mut Context, NodeId, Place3d) -> Result,
    /// Whether it has a velocity, which a file does not keep.
    pub is_moving: fn(&Context, NodeId) -> bool,
}

#[derive(Clone, Default)]
struct Places3d(Option<Place3dAccess>);
crate::resource!(Places3d, Cache);

/// Lets scene files place nodes in 3D.
pub fn register_place_3d(cx: &mut Context, access: Place3dAccess) {
    cx.resource_mut::<Places3d>().0 = Some(access);
}

pub(crate) fn place_3d(cx: &Context) -> Option<Place3dAccess> {
    cx.resource::<Places3d>()?.0
}

/// Registers one of Viewfinder's own components. Unlike an app's, it is in no dump, and is hashed only as its
/// `hash_state` says: most of these say how a node looks, and a readout of the frame rate must not spoil a replay.
pub fn register_built_in<T: Component + Clone + Serialize + DeserializeOwned>(cx: &mut Context, name: &str) {
    cx.clone_in_checkpoints::<T>();
    add_component::<T>(cx, name);
}

/// Calls [`register_built_in`] for each of these types, under its name in Rust.
#[doc(hidden)]
#[macro_export]
macro_rules! register_built_ins {
    ($cx:ident: $($component:ident),* $(,)?) => {
        $($crate::internal::files::register_built_in::<$component>($cx, stringify!($component));)*
    };
}

fn add_component<'a, T: Component + Serialize + DeserializeOwned>(
    cx: &'a mut Context,
    name: &str,
) -> &'a mut TypeInfo {
    cx.registry_mut().add_reader(name, |text, part| {
        let component: T = read_component(text, part.clone())?;
        component.validate().map_err(|error| TextError::at(text, part.start, error))?;
        Ok(Box::new(|cx, node| cx.insert(node, component)))
    });
    saved_game::register::add_component::<T>(cx, name);
    let info = cx.registry_mut().declare::<T>(T::KIND, T::IS_PRIVATE);
    info.name = name.into();
    info.write =
        Some(|cx, node, name, defaults: Defaults| write_component(name, cx.get::<T>(node)?, defaults));
    info.value = Some(ValueAccess {
        get: |cx, node| Value::of(cx.get::<T>(node)?),
        read: |value| {
            let component: T = value.read()?;
            Ok(Box::new(|cx, node| cx.insert(node, component)))
        },
        revision: component_revision::<T>,
    });
    info
}

/// Viewfinder's own components refuse a field that they do not know. An app's may pass over it, and it is then kept.
fn read_with_unknown_fields<T: Component + DeserializeOwned>(
    text: &str,
    part: Range<usize>,
) -> Result<Attach, TextError> {
    let WithUnknown::<T>(component, names) = read_component(text, part.clone())?;
    component.validate().map_err(|error| TextError::at(text, part.start, error))?;
    let written = (!names.is_empty()).then(|| text[part].to_owned());
    Ok(Box::new(|cx, node| cx.insert(node, component).and_then(|()| remember(cx, node, written, names))))
}

/// Reads whichever component a part of a text names.
pub(super) fn read_named(cx: &Context, text: &str, part: Range<usize>) -> Result<Attach, TextError> {
    let (name, readers) = (name_of(&text[part.clone()]), &cx.registry().readers);
    let Some(read) = readers.get(name) else {
        let message = match did_you_mean(name, readers.keys()) {
            _ if name.is_empty() => "a component starts with its name, as in `Shape(…)`".to_owned(),
            Some(hint) => format!("there is no component `{name}`; {hint}"),
            None => format!("there is no component `{name}`; add your own with `register_component`"),
        };
        return Err(TextError::at(text, part.start, message));
    };
    read(text, part)
}

impl Context {
    /// Gives a component a name, in the whole world. It is then in scene files, saved games, dumps, the state hash and the
    /// inspector. A name that is taken is taken over.
    ///
    /// Its fields can be [`NodeId`]s, [`CanvasId`](crate::CanvasId)s, [`Image`](crate::Image)s and
    /// [`Handle`](crate::Handle)s. They are all hashed, unless its [`hash_state`](Component::hash_state) adds something
    /// or its [`KIND`](Component::KIND) is not state. The name must be an identifier; any other fails the running hook.
    pub fn register_component<T: Component + Serialize + DeserializeOwned>(&mut self, name: &str) {
        if self.accepts_name(name) {
            add_component::<T>(self, name).fields = Some(FieldAccess {
                hash: |cx, node, hasher| cx.get::<T>(node).map_or((), |value| hasher.add_serialized(value)),
                to_json: |cx, node| serde_json::to_string(cx.get::<T>(node)?).map_err(Error::other),
            });
            self.registry_mut().readers.insert(name.into(), read_with_unknown_fields::<T>);
        }
    }

    /// Like [`register_component`](Self::register_component), for a recipe that may add behaviours, listeners and
    /// children. It is only read: what is written is the registered components that it added.
    pub fn register_bundle<B: Bundle + DeserializeOwned + 'static>(&mut self, name: &str) {
        if self.accepts_name(name) {
            self.registry_mut().add_reader(name, |text, part| {
                let bundle: B = read_component(text, part)?;
                Ok(Box::new(|cx, node| cx.insert(node, bundle)))
            });
        }
    }

    fn accepts_name(&mut self, name: &str) -> bool {
        let is_identifier = name_of(name) == name && name.starts_with(char::is_alphabetic);
        if !is_identifier {
            let why = "must be a letter, then letters, digits and `_`";
            self.defer_error("register_component", Error::Invalid { what: "a component's name", why });
        }
        is_identifier
    }
}
