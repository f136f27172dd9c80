//! What a saved game holds. The names of these fields are a stored format, so one that is added needs a default.
//!
//! Scenes, canvases, nodes, behaviours and types are named by their places in the document's lists.

use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::draw::color::Color;
use crate::math::random::Random;
use crate::math::rect::Rect;
use crate::math::transform::Transform;
use crate::world::mask::Mask;

#[derive(Serialize, Deserialize)]
pub(crate) struct Document {
    pub tick_rate: u32,
    pub ticks: u64,
    pub random: Random,
    pub is_paused: bool,
    /// The name of every registered type, used or not, which tells what a later program has added.
    pub types: Vec<String>,
    /// The stage's hidden scene, and then the others from the bottom up.
    pub scenes: Vec<SavedScene>,
    /// The stage's screen, and then those that anything refers to.
    pub canvases: Vec<SavedCanvas>,
    /// In tree order, with the scenes' hidden roots.
    pub nodes: Vec<SavedNode>,
    /// In the order they were added, as are the listeners.
    pub behaviours: Vec<SavedBehaviour>,
    pub listeners: Vec<SavedListener>,
    /// Resources and the like, by type.
    pub parts: Vec<(u32, Value)>,
    pub images: Vec<SavedImage>,
    /// The values that several others share.
    pub shared: Vec<Value>,
    /// The long runs of bytes that values name by their places here.
    #[serde(default)]
    pub deferred: Vec<LazyValue>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedScene {
    pub name: String,
    pub ticks: u64,
    pub is_paused: bool,
    /// It is built afresh, and none of its nodes is here.
    pub is_transient: bool,
}

/// The hook that made a node or a canvas, and will make it again.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SavedOrigin {
    pub node: u32,
    pub component: String,
    pub index: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCanvas {
    pub scene: u32,
    pub origin: Option<SavedOrigin>,
    /// None if it follows the screen.
    pub rect: Option<Rect>,
    pub background: Color,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! sparse {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Default, Serialize, Deserialize)]
        pub(crate) struct SavedNode {
            pub scene: u32,
            $($(#[$doc])* #[serde(default, skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    };
}

sparse! {
    /// None for a scene's root.
    parent: Option<u32>,
    origin: Option<SavedOrigin>,
    /// Only its place among its siblings is kept.
    is_transient: bool,
    /// How many things each of its components' hooks had made, which tells what has been despawned since.
    made: Vec<(String, u32)>,
    name: String,
    tags: Vec<String>,
    position: Vec2,
    /// The whole transform, if it is more than a position.
    transform: Option<Transform>,
    place_3d: Option<(Vec3, Quat, Vec3)>,
    size: Vec2,
    canvas: Option<u32>,
    layer: Option<i32>,
    order: Option<i32>,
    mask: Option<Mask>,
    is_inactive: bool,
    is_hidden: bool,
    /// In the order they were attached.
    components: Vec<SavedComponent>,
}

/// Its type, its place in the order of `iter`, and its value, unless a hook makes the very same one again.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedComponent(pub u32, pub u32, pub Option<Value>);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Schedule {
    Awake,
    Asleep,
    /// Until this tick of its scene's clock.
    Until(u64),
    Failed,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedBehaviour {
    pub node: u32,
    /// Its type and its value, if the type is registered.
    pub value: Option<(u32, Value)>,
    /// If a hook added it, the name by which it is found when the hook has added it again.
    pub from_hook: Option<String>,
    pub schedule: Schedule,
    pub has_started: bool,
    /// The stage's tick when it was added.
    pub born: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedListener {
    pub node: u32,
    /// None if a hook added it, and will add it again.
    pub function: Option<u32>,
    /// The behaviour whose method it is.
    pub behaviour: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedImage {
    Asset(String),
    Pixels { width: u32, height: u32, rgba: Value },
    Svg(Value),
}

/// An encoded value, which only its own type can read.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Value(pub Vec<u8>);

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;

        impl de::Visitor<'_> for Bytes {
            type Value = Value;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Value, E> {
                Ok(Value(bytes.to_vec()))
            }
        }

        deserializer.deserialize_byte_buf(Bytes)
    }
}

type Make = Box<dyn FnOnce() -> Value + Send>;

/// A value that is encoded when it is first read.
#[derive(Clone)]
pub(crate) struct LazyValue {
    /// It has no more bytes than this.
    size: usize,
    value: Arc<LazyLock<Value, Make>>,
}

impl LazyValue {
    pub fn new(size: usize, make: impl FnOnce() -> Value + Send + 'static) -> Self {
        Self { size, value: Arc::new(LazyLock::new(Box::new(make))) }
    }

    fn size(&self) -> usize {
        LazyLock::get(&self.value).map_or(self.size, |value| value.0.len())
    }

    pub fn get(&self) -> &Value {
        &self.value
    }
}

impl Serialize for LazyValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LazyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(|value| Self::new(value.0.len(), || value))
    }
}

impl Document {
    /// It takes no more bytes than this, before it is compressed.
    pub fn size(&self) -> usize {
        /// No node, behaviour or listener takes more than this beside its texts and values.
        const RECORD: usize = 320;
        let Self { nodes, behaviours, listeners, parts, images, shared, deferred, .. } = self;
        let components = nodes.iter().flat_map(|node| &node.components).filter_map(|it| it.2.as_ref());
        let others =
            behaviours.iter().filter_map(|it| it.value.as_ref()).chain(parts).map(|(_, value)| value);
        let pixels = images.iter().filter_map(|it| match it {
            SavedImage::Pixels { rgba: bytes, .. } | SavedImage::Svg(bytes) => Some(bytes),
            SavedImage::Asset(_) => None,
        });
        let values = components.chain(others).chain(pixels).chain(shared).map(|it| it.0.len());
        let values: usize = values.chain(deferred.iter().map(LazyValue::size)).map(|size| size + 16).sum();
        let texts: usize =
            nodes.iter().flat_map(|it| it.tags.iter().chain([&it.name])).map(|it| it.len() + 5).sum();
        values + texts + RECORD * (nodes.len() + behaviours.len() + listeners.len())
    }

    /// Whether every place that it names is in its list, and every node comes after its parent.
    pub fn is_consistent(&self) -> bool {
        let within = |index: u32, count: usize| (index as usize) < count;
        let is_scene = |scene: u32| self.scenes.get(scene as usize).is_some_and(|scene| !scene.is_transient);
        let is_node = |node: u32| within(node, self.nodes.len());
        let is_type = |index: u32| within(index, self.types.len());
        let is_origin = |origin: &Option<SavedOrigin>| origin.as_ref().is_none_or(|it| is_node(it.node));
        let roots = self.nodes.iter().filter(|node| node.parent.is_none());
        let scenes = (0..self.scenes.len() as u32).filter(|&scene| is_scene(scene));
        is_scene(0)
            && roots.clone().map(|root| root.scene).eq(scenes)
            && roots.clone().all(|root| root.origin.is_none())
            && !self.canvases.is_empty()
            && self.canvases.iter().all(|canvas| is_scene(canvas.scene) && is_origin(&canvas.origin))
            && self.nodes.iter().enumerate().all(|(index, node)| {
                is_scene(node.scene)
                    && is_origin(&node.origin)
                    && node.parent.is_none_or(|parent| within(parent, index))
                    && node.canvas.is_none_or(|canvas| within(canvas, self.canvases.len()))
                    && node.components.iter().all(|component| is_type(component.0))
            })
            && self.behaviours.iter().all(|it| is_node(it.node) && it.value.iter().all(|it| is_type(it.0)))
            && self.listeners.iter().all(|it| {
                is_node(it.node)
                    && it.function.is_none_or(is_type)
                    && it.behaviour.is_none_or(|behaviour| within(behaviour, self.behaviours.len()))
            })
            && self.parts.iter().all(|part| is_type(part.0))
    }
}
