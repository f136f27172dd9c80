//! The one registry of a world's types: what each is called, whether it is state, and how to hash, clone, read and write it.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::draw::color::Color;
use crate::draw::painter::Painter;
use crate::error::Result;
use crate::files::saved_game::register::SavedTypes;
use crate::files::text_file::TextError;
use crate::files::value::Value;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::state_hash::StateHasher;
use crate::world::store::columns::CloneColumn;
use crate::world::store::type_map::Entry;
use crate::world::world_hash::Sink;

/// What a piece of the world is to a replay or a copy of that world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It decides what happens next, and follows from the seed and the events alone. Only state is hashed.
    State,
    /// It can be made again from the state.
    Cache,
    /// It belongs to the process, as a window, a device, a thread or the wall clock does.
    HostLink,
}

/// What the registry knows of one component or resource type. See [`types`].
#[derive(Clone, Debug)]
pub struct TypeInfo {
    pub(crate) name: Rc<str>,
    pub(crate) kind: Kind,
    pub(crate) is_private: bool,
    /// For a registered component.
    pub(crate) write: Option<Write>,
    /// For a registered component.
    pub(crate) value: Option<ValueAccess>,
    /// For a component that an app registered.
    pub(crate) fields: Option<FieldAccess>,
    pub(crate) hash_resource: Option<fn(&Context, &mut StateHasher)>,
    /// Whether saved games pass over it.
    pub(crate) is_transient: bool,
    /// For a component that was registered as `Clone`.
    pub(crate) clone_column: Option<CloneColumn>,
    /// Is called when a checkpoint has been restored.
    pub(crate) restored: Option<fn(&mut Context)>,
}

impl TypeInfo {
    /// A registered component's name, or a resource's. Any other component goes by its name in Rust.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is state, a cache or a link to the host.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it is a component that scene files can hold, and whose fields can be read and set by name.
    pub fn is_registered(&self) -> bool {
        self.write.is_some()
    }

    /// Whether the app registered it, with [`Context::register_component`].
    pub fn is_from_app(&self) -> bool {
        self.fields.is_some()
    }
}

/// Puts a component that was read on its node.
pub(crate) type Attach = Box<dyn FnOnce(&mut Context, NodeId) -> Result>;
/// Reads a component from a part of a text.
pub(crate) type Read = fn(&str, Range<usize>) -> Result<Attach, TextError>;
/// Writes a node's component under a name.
pub(crate) type Write = fn(&Context, NodeId, &str, Defaults) -> Result<String>;
pub(crate) type Hook = fn(&mut Context, NodeId) -> Result;

/// What is done with the fields that have their default values, when a component is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Defaults {
    Omit,
    Write,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueAccess {
    pub get: fn(&Context, NodeId) -> Result<Value>,
    pub read: fn(&Value) -> Result<Attach>,
    pub revision: fn(&mut Context) -> u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldAccess {
    pub hash: fn(&Context, NodeId, &mut StateHasher),
    pub to_json: fn(&Context, NodeId) -> Result<String>,
}

/// A component type's hooks, for code that does not know the type.
#[derive(Clone, Copy)]
pub(crate) struct Hooks {
    pub type_id: TypeId,
    pub name: &'static str,
    pub is_ui: bool,
    pub changed: Hook,
    pub resized: Hook,
    pub detached: Hook,
    pub color: fn(&Context, NodeId) -> Option<Color>,
    pub recolor: fn(&mut Context, NodeId, Color) -> Result,
    pub touch: fn(&mut Context, NodeId),
    pub paint: fn(&Context, NodeId, &mut Painter<'_>),
    pub hash_state: fn(&Context, NodeId, &mut StateHasher),
}

#[derive(Default)]
pub(crate) struct Registry {
    pub types: FxHashMap<TypeId, TypeInfo>,
    /// The components and bundles that can be named.
    pub readers: BTreeMap<Rc<str>, Read>,
    /// Indexed like the columns.
    pub hooks: Vec<Hooks>,
    pub saved: Rc<SavedTypes>,
}

impl Registry {
    pub fn entry() -> Entry {
        Entry::new(Self::default(), None, true)
    }

    /// The type's entry, which is made if there is none yet.
    pub fn declare<T: 'static>(&mut self, kind: Kind, is_private: bool) -> &mut TypeInfo {
        self.declare_by_id(TypeId::of::<T>(), type_name::<T>(), kind, is_private)
    }

    fn declare_by_id(&mut self, id: TypeId, name: &str, kind: Kind, is_private: bool) -> &mut TypeInfo {
        self.types.entry(id).or_insert_with(|| {
            let name = short_type_name(name).into();
            TypeInfo {
                name,
                kind,
                is_private,
                write: None,
                value: None,
                fields: None,
                hash_resource: None,
                is_transient: false,
                clone_column: None,
                restored: None,
            }
        })
    }

    /// Gives a name to a reader. A type that had the name is no longer written.
    pub fn add_reader(&mut self, name: &str, read: Read) {
        if self.readers.insert(name.into(), read).is_some() {
            let old = self.types.values_mut().filter(|info| &*info.name == name);
            old.for_each(|info| (info.write, info.value, info.fields) = (None, None, None));
        }
    }
}

/// A type's name without its modules and parameters.
pub fn short_type_name(name: &str) -> &str {
    name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name)
}

/// Every type that was registered with the world or used in it, sorted by name.
pub fn types(cx: &Context) -> Vec<&TypeInfo> {
    let mut all: Vec<_> = cx.registry().types.values().collect();
    all.sort_by_key(|info| &info.name);
    all
}

/// The types of a node's components, in the order they were attached. [Private](crate::Component::IS_PRIVATE) ones
/// are left out.
pub fn component_types(cx: &Context, node: NodeId) -> impl Iterator<Item = &TypeInfo> {
    let columns = cx.details(node).into_iter().flat_map(|node| &node.columns);
    columns.map(|&column| cx.column_type(column)).filter(|info| !info.is_private)
}

/// Each type of component, and how many there are.
pub fn component_counts(cx: &Context) -> impl Iterator<Item = (&TypeInfo, usize)> {
    (0..).zip(&cx.columns.all).map(|(index, column)| (cx.column_type(index), column.len()))
}

impl Context {
    #[inline]
    pub(crate) fn registry(&self) -> &Registry {
        self.registry.get().expect("every world starts with its registry")
    }

    pub(crate) fn registry_mut(&mut self) -> &mut Registry {
        self.registry.get_or_insert_with(Registry::entry)
    }

    /// The hooks of each column.
    #[inline]
    pub(crate) fn component_hooks(&self) -> &[Hooks] {
        &self.registry().hooks
    }

    pub(crate) fn column_type(&self, column: u16) -> &TypeInfo {
        let registry = self.registry();
        &registry.types[&registry.hooks[usize::from(column)].type_id]
    }

    /// Adds a node's components to the hash. One that the app registered, and that adds nothing itself, adds its fields.
    pub(crate) fn hash_components(&self, node: NodeId, columns: &[u16], sink: &mut Sink<'_>) {
        for &column in columns {
            let (info, hooks) = (self.column_type(column), &self.component_hooks()[usize::from(column)]);
            if info.kind != Kind::State || self.registry().saved.is_transient(hooks.type_id) {
                continue;
            }
            sink(&info.name, &|hasher| {
                let before = hasher.digest();
                (hooks.hash_state)(self, node, hasher);
                if let Some(fields) = info.fields.filter(|_| hasher.digest() == before) {
                    (fields.hash)(self, node, hasher);
                }
            });
        }
    }

    pub(crate) fn hash_resources(&self, sink: &mut Sink<'_>) {
        for info in types(self).into_iter().filter(|info| info.kind == Kind::State) {
            info.hash_resource.inspect(|hash| sink(&info.name, &|hasher| hash(self, hasher)));
        }
    }
}
