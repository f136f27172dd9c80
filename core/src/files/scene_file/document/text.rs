//! The text of a scene file, cut into nodes.

use std::fmt::{self, Write as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files::scene_file::file::{NESTING, NODES, Outline, SceneFile};
use crate::files::scene_file::tokens::{Item, List, trim};
use crate::files::text_file::{TEXT_BYTES, TOO_LONG, tidy_ron};

const FILE_FIELDS: [&str; 4] = ["version", "canvases", "images", "nodes"];
/// In the order in which they are written.
pub(super) const NODE_FIELDS: [&str; 18] = [
    "name",
    "id",
    "tags",
    "position",
    "rotation",
    "degrees",
    "scale",
    "skew",
    "pivot",
    "size",
    "canvas",
    "layer",
    "order",
    "mask",
    "active",
    "visible",
    "components",
    "children",
];
const EMPTY: &str = "(\n    version: 1,\n    nodes: [\n    ],\n)\n";
/// Copies of a document share their nodes in runs of this many.
const RUN: usize = 128;

/// Names a node of a [`SceneDocument`], for as long as that is open: through edits, and through undoing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeKey(pub(super) u32);

/// Stands for the file, whose `nodes` are its children.
pub(super) const FILE: NodeKey = NodeKey(0);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub parent: NodeKey,
    /// What lies around it in its parent's list.
    pub frame: Item,
    /// The value of `children` is left empty here.
    pub fields: List,
    /// Those round its children.
    pub brackets: List,
    pub children: Vec<NodeKey>,
    pub name: Option<String>,
    pub id: Option<String>,
}

impl Node {
    pub fn read_labels(&mut self) {
        [self.name, self.id] = ["name", "id"].map(|field| ron::from_str(self.fields.get(field)?).ok());
    }
}

pub(super) fn children_field(key: NodeKey) -> &'static str {
    if key == FILE { "nodes" } else { "children" }
}

/// The text of a scene file, to edit node by node. What is not edited stays as it was written: comments, spacing, and
/// components and fields that this app does not know.
///
/// A clone shares all that is the same, so an undo history can keep one for each step. A [`LiveScene`](super::LiveScene)
/// shows a document as nodes.
///
/// ```
/// # use viewfinder_core::*;
/// let text = "(version: 1, nodes: [(name: \"gate\", components: [Hinge(7)]), /* soon */])";
/// let mut level = SceneDocument::parse(text, "level.ron")?;
/// let gate = level.keys()[0];
/// level.set(gate, "layer", Some(2))?;
/// assert_eq!(level.to_text(), text.replace("components", "layer: 2, components"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct SceneDocument {
    nodes: Vec<Arc<Vec<Option<Arc<Node>>>>>,
    /// Its path, canvases and images.
    pub(super) header: Arc<Outline>,
}

impl PartialEq for SceneDocument {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes
    }
}

impl fmt::Debug for SceneDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SceneDocument({:?}, {} nodes)", self.header.path, self.keys().len())
    }
}

impl Default for SceneDocument {
    /// A scene with no nodes, whose paths start at the asset folder.
    fn default() -> Self {
        Self::parse(EMPTY, "").expect("the empty scene can be read")
    }
}

/// A field that is left out becomes spaces, so that nothing else moves.
fn write_field(out: &mut String, item: &Item, is_left_out: bool) {
    match is_left_out {
        true => {
            out.extend(item.key.chars().chain(item.value.chars()).map(|it| if it == '\n' { it } else { ' ' }))
        }
        false => _ = write!(out, "{}{}", item.key, item.value),
    }
}

impl SceneDocument {
    /// Reads the text of the scene file at `path`, from whose folder it names its assets. A fault is a
    /// [`TextError`](crate::TextError). A component or a field that is not known is no fault.
    pub fn parse(text: &str, path: impl Into<PathBuf>) -> Result<Self> {
        if text.len() > TEXT_BYTES {
            return Err(TOO_LONG);
        }
        let (text, path) = (tidy_ron(text), path.into());
        let [lead, value, tail] = trim(&text);
        let frame = Item { lead: lead.into(), gap: tail.into(), ..Item::default() };
        let mut document = Self { nodes: Vec::new(), header: Arc::default() };
        let is_whole = document.add(FILE, frame, value, 0).is_some();
        // The reader of scene files finds the faults, and tells where they are.
        let file = SceneFile::read(if is_whole { document.write(FILE, true) } else { text }, path)?;
        if !is_whole {
            return Err(Error::other("this way of writing a scene file cannot be edited"));
        }
        document.header = Arc::new(file.0.without_nodes());
        Ok(document)
    }

    /// Adds a node and all under it from its text. It is not yet among its parent's children.
    pub(super) fn add(&mut self, parent: NodeKey, frame: Item, text: &str, depth: usize) -> Option<NodeKey> {
        let mut fields = List::parse(text).filter(|_| depth <= NESTING)?;
        let key = self.push(None);
        let listed = fields.find(children_field(key)).map(|at| std::mem::take(&mut fields.items[at].value));
        let mut brackets = listed.map_or(Some(List::empty(None)), |listed| List::parse(&listed))?;
        if brackets.items.len() > NODES || brackets.items.iter().any(|item| !item.key.is_empty()) {
            return None;
        }
        let add_child = |mut item: Item| {
            let text = std::mem::take(&mut item.value);
            self.add(key, item, &text, depth + 1)
        };
        let children =
            std::mem::take(&mut brackets.items).into_iter().map(add_child).collect::<Option<_>>()?;
        let mut node = Node { parent, frame, fields, brackets, children, name: None, id: None };
        node.read_labels();
        *self.slot(key)? = Some(Arc::new(node));
        Some(key)
    }

    fn push(&mut self, node: Option<Arc<Node>>) -> NodeKey {
        if self.nodes.last().is_none_or(|run| run.len() == RUN) {
            self.nodes.push(Arc::default());
        }
        let last = self.nodes.len() - 1;
        Arc::make_mut(&mut self.nodes[last]).push(node);
        NodeKey(self.key_count() as u32 - 1)
    }

    /// One more than the greatest key.
    pub(super) fn key_count(&self) -> usize {
        self.nodes.last().map_or(0, |run| (self.nodes.len() - 1) * RUN + run.len())
    }

    pub(super) fn slot(&mut self, key: NodeKey) -> Option<&mut Option<Arc<Node>>> {
        Arc::make_mut(self.nodes.get_mut(key.0 as usize / RUN)?).get_mut(key.0 as usize % RUN)
    }

    pub(super) fn node(&self, key: NodeKey) -> Result<&Arc<Node>> {
        let found =
            self.nodes.get(key.0 as usize / RUN).and_then(|run| run.get(key.0 as usize % RUN)?.as_ref());
        found.ok_or(Error::Invalid { what: "a node's key", why: "must be that of a node of the document" })
    }

    pub(super) fn node_mut(&mut self, key: NodeKey) -> Result<&mut Node> {
        self.node(key)?;
        Ok(Arc::make_mut(self.slot(key).and_then(Option::as_mut).expect("it was just found")))
    }

    /// A node's text. With `only_known`, what the reader of scene files would refuse is blanked.
    pub(super) fn write(&self, key: NodeKey, only_known: bool) -> String {
        let frame = self.node(key).ok().filter(|_| key == FILE).map(|file| &file.frame);
        let mut text = frame.map_or(String::new(), |frame| frame.lead.clone());
        self.write_to(&mut text, key, only_known);
        text + frame.map_or("", |frame| &frame.gap)
    }

    fn write_to(&self, out: &mut String, key: NodeKey, only_known: bool) {
        let Ok(node) = self.node(key) else { return };
        let known: &[&str] = if key == FILE { &FILE_FIELDS } else { &NODE_FIELDS };
        let (listed, mut commas) = (node.fields.find(children_field(key)), Vec::new());
        node.fields.write_with(out, node.fields.items.iter(), |out, index, item| {
            let is_left_out = only_known && !item.key.is_empty() && !known.contains(&item.name());
            write_field(out, item, is_left_out);
            commas.extend(is_left_out.then_some(out.len() + item.gap.len()));
            if listed == Some(index) {
                let children: Vec<_> =
                    node.children.iter().filter_map(|&child| self.node(child).ok()).collect();
                let frames = children.iter().map(|child| &child.frame);
                node.brackets
                    .write_with(out, frames, |out, at, _| self.write_to(out, node.children[at], only_known));
            }
        });
        for at in commas {
            if out[at..].starts_with(',') {
                out.replace_range(at..=at, " ");
            }
        }
    }

    /// Its text. Without edits, that is the text that it was read from, with `\n` for line ends.
    pub fn to_text(&self) -> String {
        self.write(FILE, false)
    }

    /// The path that it was read with.
    pub fn path(&self) -> &Path {
        &self.header.path
    }

    /// Its nodes, in tree order: parents before their children.
    pub fn keys(&self) -> Vec<NodeKey> {
        self.subtree(FILE).split_off(1)
    }

    /// A node and all under it, in tree order.
    pub(super) fn subtree(&self, key: NodeKey) -> Vec<NodeKey> {
        let (mut keys, mut waiting) = (Vec::new(), vec![key]);
        while let Some(key) = waiting.pop() {
            keys.push(key);
            waiting.extend(self.children(key).iter().rev());
        }
        keys
    }

    /// Whether it has this node.
    pub fn contains(&self, key: NodeKey) -> bool {
        self.node(key).is_ok()
    }

    /// A node's parent; `None` at the top.
    pub fn parent(&self, key: NodeKey) -> Option<NodeKey> {
        self.node(key).ok().map(|node| node.parent).filter(|&parent| parent != FILE)
    }

    /// A node's parent, then that one's, and so on.
    pub fn ancestors(&self, key: NodeKey) -> impl Iterator<Item = NodeKey> {
        std::iter::successors(self.parent(key), |&key| self.parent(key))
    }

    /// A node's children, or with `None` the nodes at the top.
    pub fn children(&self, parent: impl Into<Option<NodeKey>>) -> &[NodeKey] {
        self.node(parent.into().unwrap_or(FILE)).map_or(&[], |node| &node.children)
    }

    /// A node's name, if it has one.
    pub fn name(&self, key: NodeKey) -> Option<&str> {
        self.node(key).ok()?.name.as_deref()
    }

    /// The names of a node's fields, or with `None` of the file's, that this version does not know. They are kept.
    pub fn unknown_fields(&self, key: impl Into<Option<NodeKey>>) -> impl Iterator<Item = &str> {
        let key = key.into().unwrap_or(FILE);
        let known: &[&str] = if key == FILE { &FILE_FIELDS } else { &NODE_FIELDS };
        let items = self.node(key).into_iter().flat_map(|node| &node.fields.items);
        items.map(Item::name).filter(move |name| !known.contains(name))
    }
}
