//! Reading and changing what a document says of one node.

use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::text::{NODE_FIELDS, Node, NodeKey, SceneDocument};
use crate::error::{Error, Result};
use crate::files::scene_file::file::{NodeOutline, Place};
use crate::files::scene_file::notation::{name_of, write_inline};
use crate::files::scene_file::syntax::read_settings;
use crate::files::scene_file::tokens::{List, rewrite};
use crate::files::text_file::{TextError, parse_ron};

/// Where a node of a [`SceneDocument`] is in its parent's space, in the units that people edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodePlace {
    /// On a canvas.
    Flat {
        /// Where its pivot is.
        position: Vec2,
        /// How far it is turned, clockwise.
        degrees: f32,
        /// Its scale.
        scale: Vec2,
    },
    /// In 3D.
    Solid {
        /// Where its origin is.
        position: Vec3,
        /// How far it is turned about z, then about x, then about y.
        degrees: Vec3,
        /// Its scale.
        scale: Vec3,
    },
}

/// Without the last digits, which only rounding made.
pub(super) fn tidy(number: f32, decimals: u32) -> f32 {
    let unit = f64::from(10_u32.pow(decimals));
    // Adding zero turns −0 into 0.
    ((f64::from(number) * unit).round() / unit) as f32 + 0.0
}

pub(super) fn to_degrees(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.normalize().to_euler(EulerRot::YXZ);
    Vec3::new(x, y, z).map(|angle| tidy(angle.to_degrees(), 3))
}

impl Node {
    /// `None` takes the field away.
    pub fn set_field(&mut self, name: &str, value: Option<String>) {
        let rank = |name: &str| NODE_FIELDS.iter().position(|known| *known == name);
        match (self.fields.find(name), value) {
            (Some(at), Some(value)) => self.fields.items[at].value = value,
            (Some(at), None) => self.fields.remove(at),
            (None, Some(value)) => {
                let later = self.fields.items.iter().position(|item| rank(item.name()) > rank(name));
                let at = later.filter(|_| rank(name).is_some()).unwrap_or(self.fields.items.len());
                self.fields.insert(at, format!("{name}: "), value);
            }
            (None, None) => {}
        }
        self.read_labels();
    }

    /// The indentation of its fields, if they have lines of their own.
    pub fn indent(&self) -> Option<&str> {
        self.fields.items.last()?.indent()
    }

    pub fn components(&self) -> List {
        self.fields.get("components").and_then(List::parse).unwrap_or_else(|| List::empty(self.indent()))
    }
}

impl SceneDocument {
    /// What a node's fields say, apart from its components and children.
    pub(super) fn settings(&self, node: &Node) -> Result<NodeOutline> {
        let is_setting = |name: &str| NODE_FIELDS[..NODE_FIELDS.len() - 2].contains(&name);
        let items = node.fields.items.iter().filter(|item| is_setting(item.name()));
        let text: String = items.map(|item| format!("{}{},", item.key, item.value)).collect();
        read_settings(&format!("({text})"), &self.header.canvases).map_err(|error| {
            error
                .downcast_ref::<TextError>()
                .map(|fault| Error::other(fault.message.clone()))
                .unwrap_or(error)
        })
    }

    /// Makes a change, unless the node could then not be read.
    fn change(&mut self, key: NodeKey, change: impl FnOnce(&mut Node) -> Result) -> Result {
        let mut node = Node::clone(self.node(key)?);
        change(&mut node)?;
        self.settings(&node)?;
        if node != **self.node(key)? {
            *self.node_mut(key)? = node;
        }
        Ok(())
    }

    /// A field of a node, such as `size` or `tags`. `None` if it is left out, or is no `T`.
    pub fn get<T: DeserializeOwned>(&self, key: NodeKey, field: &str) -> Option<T> {
        parse_ron(self.node(key).ok()?.fields.get(field)?).ok()
    }

    /// Sets a field of a node, or with `None` leaves it out. A value that a scene file cannot have there is refused.
    ///
    /// The name, the id, the components and the children are not set in this way.
    pub fn set<T: Serialize>(&mut self, key: NodeKey, field: &str, value: Option<T>) -> Result {
        if !NODE_FIELDS[2..NODE_FIELDS.len() - 2].contains(&field) {
            return Err(Error::other(format!("a node has no field `{field}` that can be set")));
        }
        self.change(key, |node| put(node, field, value))
    }

    /// Where a node is. `None` if it says nothing of that, and so is where its parent is.
    pub fn place(&self, key: NodeKey) -> Option<NodePlace> {
        Some(match self.settings(self.node(key).ok()?).ok()?.place? {
            Place::Flat(flat) => {
                let degrees = self.get(key, "degrees").unwrap_or(tidy(flat.rotation.to_degrees(), 3));
                NodePlace::Flat { position: flat.position, degrees, scale: flat.scale }
            }
            Place::Solid((position, rotation, scale)) => NodePlace::Solid {
                position,
                degrees: self.get(key, "degrees").unwrap_or(to_degrees(rotation)),
                scale,
            },
        })
    }

    /// Puts a node somewhere. Only the fields that differ are written.
    pub fn set_place(&mut self, key: NodeKey, place: NodePlace) -> Result {
        fn put_all<P: Serialize + PartialEq, A: Serialize + PartialEq>(
            node: &mut Node,
            old: (Option<P>, A, P),
            (position, degrees, scale): (P, A, P),
        ) -> Result {
            if old.0.as_ref() != Some(&position) {
                put(node, "position", Some(position))?;
            }
            if old.1 != degrees {
                node.set_field("rotation", None);
                put(node, "degrees", Some(degrees))?;
            }
            if old.2 == scale { Ok(()) } else { put(node, "scale", Some(scale)) }
        }
        let old = self.place(key);
        self.change(key, |node| {
            if old.is_some_and(|old| std::mem::discriminant(&old) != std::mem::discriminant(&place)) {
                NODE_FIELDS[3..9].iter().for_each(|field| node.set_field(field, None));
            }
            match place {
                NodePlace::Flat { position, degrees, scale } => {
                    let old = match old {
                        Some(NodePlace::Flat { position, degrees, scale }) => {
                            (Some(position), degrees, scale)
                        }
                        _ => (Some(Vec2::ZERO), 0.0, Vec2::ONE),
                    };
                    put_all(node, old, (position, degrees, scale))
                }
                NodePlace::Solid { position, degrees, scale } => {
                    // It is the three numbers of its position that make a node a 3D one.
                    let old = match old {
                        Some(NodePlace::Solid { position, degrees, scale }) => {
                            (Some(position), degrees, scale)
                        }
                        _ => (None, Vec3::ZERO, Vec3::ONE),
                    };
                    put_all(node, old, (position, degrees, scale))
                }
            }
        })
    }

    /// A node's components in order, each as its name and its whole text.
    pub fn components(&self, key: NodeKey) -> Vec<(String, String)> {
        let items = self.node(key).map(|node| node.components().items).unwrap_or_default();
        items.into_iter().map(|item| (name_of(&item.value).to_owned(), item.value)).collect()
    }

    /// Gives a node a component from its text, such as `Health(3)`, in place of the one of that name if it has one.
    /// The text must be RON, but this app need not know the component.
    pub fn set_component(&mut self, key: NodeKey, text: &str) -> Result {
        let (text, mut list) = (text.trim(), self.node(key)?.components());
        parse_ron::<serde::de::IgnoredAny>(text)?;
        let is_one = List::parse(text).is_some() || name_of(text) == text;
        if !is_one || !text.starts_with(char::is_alphabetic) {
            return Err(Error::other("a component is its name and then its fields, as in `Shape(…)`"));
        }
        match list.items.iter_mut().rfind(|item| name_of(&item.value) == name_of(text)) {
            Some(item) => item.value = text.into(),
            None => list.insert(list.items.len(), String::new(), text.into()),
        }
        self.set_components(key, &list)
    }

    /// Takes the component of this name off a node, if it has one.
    pub fn remove_component(&mut self, key: NodeKey, name: &str) -> Result {
        let mut list = self.node(key)?.components();
        let Some(at) = list.items.iter().position(|item| name_of(&item.value) == name) else { return Ok(()) };
        list.remove(at);
        self.set_components(key, &list)
    }

    pub(super) fn set_components(&mut self, key: NodeKey, list: &List) -> Result {
        let text = (!list.items.is_empty()).then(|| list.to_text());
        if self.node(key)?.fields.get("components") != text.as_deref() {
            self.node_mut(key)?.set_field("components", text);
        }
        Ok(())
    }
}

fn put(node: &mut Node, field: &str, value: Option<impl Serialize>) -> Result {
    let new = value.map(|value| write_inline(&value)).transpose()?;
    let value = new.map(|new| node.fields.get(field).map(|old| rewrite(old, &new, &[])).unwrap_or(new));
    node.set_field(field, value);
    Ok(())
}
