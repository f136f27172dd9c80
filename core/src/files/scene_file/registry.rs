//! The components that scene files can name.

use std::any::type_name;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use super::file::Place3d;
use super::notation::{name_of, read_component, write_component};
use crate::error::{Error, Result};
use crate::files::text_file::TextError;
use crate::world::bundle::Bundle;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// Puts a component that was read on its node.
pub(super) type Attach = Box<dyn FnOnce(&mut Context, NodeId) -> Result>;
type Read = fn(&str, Range<usize>) -> Result<Attach, TextError>;
pub(super) type Write = fn(&Context, NodeId, &str) -> Result<String>;

/// How a node's place in 3D is read and set, which only the 3D crate knows.
pub type Place3dAccess =
    (fn(&Context, NodeId) -> Option<Place3d>, fn(&mut Context, NodeId, Place3d) -> Result);

#[derive(Default)]
pub(super) struct Registry {
    readers: BTreeMap<String, Read>,
    /// By the type's name.
    pub writers: HashMap<&'static str, (String, Write)>,
    pub place_3d: Option<Place3dAccess>,
}

/// What was registered with a world.
#[derive(Default)]
pub(super) struct Registered {
    pub added: Registry,
    pub with_builtin: OnceCell<Rc<Registry>>,
}

fn edit(cx: &mut Context) -> &mut Registry {
    let registered = cx.extension_mut::<Registered>();
    registered.with_builtin.take();
    &mut registered.added
}

impl Registry {
    pub fn add_reader(&mut self, name: &str, read: Read) {
        self.writers.retain(|_, (other, _)| other != name);
        self.readers.insert(name.to_owned(), read);
    }

    pub fn add_bundle<B: Bundle + DeserializeOwned + 'static>(&mut self, name: &str) {
        self.add_reader(name, |text, part| {
            let bundle: B = read_component(text, part)?;
            Ok(Box::new(|cx, node| cx.insert(node, bundle)))
        });
    }

    pub fn add_component<T: Component + Serialize + DeserializeOwned>(&mut self, name: &str) {
        self.add_reader(name, |text, part| {
            let component: T = read_component(text, part.clone())?;
            component.validate().map_err(|error| TextError::at(text, part.start, error))?;
            Ok(Box::new(|cx, node| cx.insert(node, component)))
        });
        let write: Write = |cx, node, name| write_component(name, cx.get::<T>(node)?);
        self.writers.insert(type_name::<T>(), (name.to_owned(), write));
    }

    /// Adds what `other` has, in place of what has the same name.
    pub fn extend(&mut self, other: &Self) {
        other.readers.iter().for_each(|(name, &read)| self.add_reader(name, read));
        self.writers.extend(other.writers.clone());
        self.place_3d = other.place_3d;
    }

    pub fn read(&self, text: &str, part: Range<usize>) -> Result<Attach, TextError> {
        let name = name_of(&text[part.clone()]);
        let Some(read) = self.readers.get(name) else {
            let closest = self.readers.keys().find(|known| is_like(known, name));
            let message = match closest {
                _ if name.is_empty() => "a component starts with its name, as in `Shape(…)`".to_owned(),
                Some(known) => format!("there is no component `{name}`; is `{known}` meant?"),
                None => format!("there is no component `{name}`; add your own with `register_component`"),
            };
            return Err(TextError::at(text, part.start, message));
        };
        read(text, part)
    }
}

/// Whether two names differ only in case and in up to two letters at one place.
fn is_like(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_lowercase().into_bytes(), b.to_lowercase().into_bytes());
    let head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    head + tail >= 3 && a.len().max(b.len()) - head - tail <= 2
}

/// Lets scene files place nodes in 3D.
pub fn register_place_3d(cx: &mut Context, access: Place3dAccess) {
    edit(cx).place_3d = Some(access);
}

impl Context {
    /// Lets scene files have a component under this name, in the whole world. A name that is taken is taken over.
    ///
    /// Its fields can be [`NodeId`]s, [`CanvasId`](crate::CanvasId)s, [`Image`](crate::Image)s and
    /// [`Handle`](crate::Handle)s. The name must be an identifier; any other fails the running hook.
    pub fn register_component<T: Component + Serialize + DeserializeOwned>(&mut self, name: &str) {
        self.register(name, Registry::add_component::<T>);
    }

    /// Like [`register_component`](Self::register_component), for a recipe that may add behaviours, listeners and
    /// children. It is only read: what is written is the registered components that it added.
    pub fn register_bundle<B: Bundle + DeserializeOwned + 'static>(&mut self, name: &str) {
        self.register(name, Registry::add_bundle::<B>);
    }

    fn register(&mut self, name: &str, add: fn(&mut Registry, &str)) {
        if name_of(name) == name && name.starts_with(char::is_alphabetic) {
            add(edit(self), name);
        } else {
            let why = "must be a letter, then letters, digits and `_`";
            self.defer_error("register_component", Error::Invalid { what: "a component's name", why });
        }
    }
}
