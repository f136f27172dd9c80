//! The nodes that show a document, and the way from changes to them back into it.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::fields::{NodePlace, tidy, to_degrees};
use super::structure::InsertAt;
use super::text::{FILE, Node, NodeKey, SceneDocument};
use crate::error::{Error, Result};
use crate::files::scene_file::file::{NodeOutline, Outline, Place};
use crate::files::scene_file::notation::name_of;
use crate::files::scene_file::references::{FileNames, with_writing};
use crate::files::scene_file::register::{place_3d, read_named};
use crate::files::scene_file::spawn::apply_settings;
use crate::files::scene_file::tokens::{rewrite, strings};
use crate::files::scene_file::unknown_fields;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId};
use crate::world::nodes::hierarchy::Keep;
use crate::world::registry::{Defaults, Kind, component_types};

#[derive(Clone)]
struct ShownComponent {
    text: String,
    /// Why it is not on its node.
    error: Option<String>,
    _assets: Vec<Rc<dyn Any>>,
}

#[derive(Clone)]
struct Shown {
    source: Arc<Node>,
    node: NodeId,
    is_solid: bool,
    components: Vec<ShownComponent>,
}

/// Shows a [`SceneDocument`] as the descendants of its node, and follows it from edit to edit at the cost of what changed.
///
/// A component that cannot be read is passed over, and listed among its node's [`problems`](Self::problems). Tools may
/// change the nodes, as a gizmo or a `NodeInspector` does; the `keep_` methods then write that into the document. Under a
/// live scene, [`component_value`](crate::extend::component_value) names nodes and assets as the file does.
///
/// Put it in a [paused](Context::set_stage_paused) stage, so that nothing falls or expires while it is being edited.
#[derive(Clone, Default)]
pub struct LiveScene {
    header: Option<Arc<Outline>>,
    canvases: Vec<CanvasId>,
    /// By key.
    shown: Vec<Option<Shown>>,
    keys: HashMap<NodeId, NodeKey>,
    names: Option<Rc<FileNames>>,
    /// The assets that tools gave to components which the document does not have yet.
    pending_assets: Vec<Rc<dyn Any>>,
}

impl std::fmt::Debug for LiveScene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LiveScene({} nodes)", self.keys.len())
    }
}

impl Component for LiveScene {
    const KIND: Kind = Kind::Cache;
    const IS_PRIVATE: bool = true;
    const IS_TRANSIENT: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        let canvases = cx.get::<Self>(node)?.canvases.clone();
        canvases.into_iter().for_each(|canvas| _ = cx.remove_canvas(canvas));
        Ok(())
    }
}

/// The live scene that a node is in, and how its file names things.
pub(in crate::files::scene_file) fn names_around(
    cx: &Context,
    node: NodeId,
) -> Option<(NodeId, Rc<FileNames>)> {
    cx.ancestors(node).find_map(|root| Some((root, cx.get::<LiveScene>(root).ok()?.names.clone()?)))
}

/// Keeps assets loaded until the document that will name them is shown.
pub(in crate::files::scene_file) fn hold_assets(cx: &mut Context, root: NodeId, assets: Vec<Rc<dyn Any>>) {
    _ = cx.get_mut_quietly::<LiveScene>(root).map(|live| live.pending_assets.extend(assets));
}

/// Whether a node that shows `old` can be brought to show `new`. Nothing can be taken back off a node.
fn can_follow(old: &Shown, new: &Node, settings: &NodeOutline) -> bool {
    let is_pose = |name: &str| ["position", "rotation", "degrees", "scale"].contains(&name);
    let stays = |name: &str| match name {
        "children" | "id" => true,
        _ if is_pose(name) => settings.place.is_some(),
        _ => new.fields.find(name).is_some(),
    };
    let had_pose = old.source.fields.items.iter().any(|item| is_pose(item.name()));
    let components = new.components().items;
    let is_there = |(at, old): (usize, &ShownComponent)| {
        components.get(at).is_some_and(|new| name_of(&new.value) == name_of(&old.text))
    };
    old.source.fields.items.iter().all(|item| stays(item.name()))
        && ["tags", "canvas"].iter().all(|field| old.source.fields.get(field) == new.fields.get(field))
        && (!had_pose || old.is_solid == matches!(settings.place, Some(Place::Solid(_))))
        && old.components.iter().enumerate().all(is_there)
}

impl LiveScene {
    /// One that shows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has the live scene on `root` show a document, and returns the keys that it did not show before. The canvas of
    /// `root` stands for the file's `"screen"` and `"host"`. It waits for the assets that the document names.
    pub fn show(cx: &mut Context, root: NodeId, document: &SceneDocument) -> Result<Vec<NodeKey>> {
        let mut live = std::mem::take(cx.get_mut_quietly::<Self>(root)?);
        let added = cx.as_node(root, |cx| live.follow(cx, root, document));
        live.pending_assets.clear();
        *cx.get_mut(root)? = live;
        added
    }

    fn start_afresh(&mut self, cx: &mut Context, header: &Arc<Outline>) -> Result {
        self.keys.keys().for_each(|&node| cx.discard(node));
        std::mem::take(self).canvases.into_iter().for_each(|canvas| _ = cx.remove_canvas(canvas));
        for canvas in &header.canvases {
            let id = cx.add_screen_sized_canvas()?;
            self.canvases.push(id);
            canvas.rect.map_or(Ok(()), |rect| cx.set_canvas_rect(id, rect))?;
            cx.set_background(id, canvas.background)?;
        }
        self.header = Some(Arc::clone(header));
        Ok(())
    }

    fn follow(&mut self, cx: &mut Context, root: NodeId, document: &SceneDocument) -> Result<Vec<NodeKey>> {
        let keys = document.keys();
        let added = keys.iter().copied().filter(|&key| self.node(key).is_none()).collect();
        if !self.header.as_ref().is_some_and(|header| Arc::ptr_eq(header, &document.header)) {
            self.start_afresh(cx, &document.header)?;
        }
        let canvases: Vec<_> = self.canvases.iter().copied().chain([cx.canvas_of(root)?; 2]).collect();
        self.shown.resize(self.shown.len().max(document.key_count()), None);
        let (mut changed, mut stale, mut has_new_labels) = (HashMap::new(), Vec::new(), self.names.is_none());
        // Every node is in its place before any component looks for another.
        for &key in &keys {
            let source = document.node(key)?;
            let parent = self.node(source.parent).unwrap_or(root);
            let slot = &mut self.shown[key.0 as usize];
            if !slot.as_ref().is_some_and(|old| Arc::ptr_eq(&old.source, source) && cx.is_alive(old.node)) {
                let settings = document.settings(source)?;
                let old = slot.take_if(|old| !cx.is_alive(old.node) || !can_follow(old, source, &settings));
                stale.extend(old);
                has_new_labels |= slot
                    .as_ref()
                    .is_none_or(|old| (&old.source.name, &old.source.id) != (&source.name, &source.id));
                let (node, components) = match slot.take() {
                    Some(old) => (old.node, old.components),
                    None => {
                        (cx.create_node(Some(parent), settings.canvas.map(|at| canvases[at]))?, Vec::new())
                    }
                };
                let is_solid = matches!(settings.place, Some(Place::Solid(_)));
                *slot = Some(Shown { source: Arc::clone(source), node, is_solid, components });
                self.keys.insert(node, key);
                settings.name.iter().try_for_each(|name| cx.set_name(node, name))?;
                settings.tags.iter().try_for_each(|tag| cx.add_tag(node, tag))?;
                cx.set_visible(node, settings.visible).and(cx.set_active(node, settings.active))?;
                apply_settings(cx, node, &settings)?;
                changed.insert(key, settings);
            }
            if let Some(node) = self.node(key).filter(|&node| cx.parent(node) != Some(parent)) {
                cx.set_parent(node, parent, Keep::Local)?;
            }
        }
        let slots = (0..).map(NodeKey).zip(&mut self.shown);
        stale.extend(slots.filter_map(|(key, slot)| slot.take_if(|_| !document.contains(key))));
        for old in &stale {
            self.keys.remove(&old.node);
            cx.discard(old.node);
        }
        let moved = if has_new_labels || !stale.is_empty() {
            self.rename(document, canvases)
        } else {
            HashSet::new()
        };
        for &key in &keys {
            self.attach_components(cx, key, changed.contains_key(&key), &moved);
            // Again, so that they win over the components' defaults.
            if let Some((node, settings)) = self.node(key).zip(changed.get(&key)) {
                apply_settings(cx, node, settings)?;
            }
        }
        let parents = changed.keys().flat_map(|&key| [key, document.parent(key).unwrap_or(FILE)]);
        let mut parents: Vec<_> = parents.chain([FILE]).collect();
        parents.sort_unstable();
        parents.dedup();
        parents.into_iter().try_for_each(|key| self.sort_children(cx, root, document, key))?;
        Ok(added)
    }

    /// What the components spawned comes first, as in a spawned file.
    fn sort_children(
        &self,
        cx: &mut Context,
        root: NodeId,
        document: &SceneDocument,
        key: NodeKey,
    ) -> Result {
        let wanted: Vec<_> = document.children(key).iter().filter_map(|&child| self.node(child)).collect();
        let now: Vec<_> = cx.children(self.node(key).unwrap_or(root)).collect();
        if now.ends_with(&wanted) { Ok(()) } else { wanted.into_iter().try_for_each(|node| cx.raise(node)) }
    }

    /// Notes which node each label means, and returns the labels that meant something else before.
    fn rename(&mut self, document: &SceneDocument, canvases: Vec<CanvasId>) -> HashSet<String> {
        let mut file = document.header.without_nodes();
        let labels = document.labels().into_iter();
        file.labels = labels.map(|(label, key)| (label, key.map(|key| key.0 as usize))).collect();
        let nodes = self.shown.iter().map(|shown| shown.as_ref().map_or(NodeId::default(), |it| it.node));
        let new = Rc::new(FileNames::new(file, nodes.collect(), canvases));
        let Some(old) = self.names.replace(Rc::clone(&new)) else { return HashSet::new() };
        let labels = old.file.labels.keys().chain(new.file.labels.keys());
        labels.filter(|label| old.node(label) != new.node(label)).cloned().collect()
    }

    fn attach_components(
        &mut self,
        cx: &mut Context,
        key: NodeKey,
        has_changed: bool,
        moved: &HashSet<String>,
    ) {
        let Some((shown, names)) = self.shown[key.0 as usize].as_mut().zip(self.names.as_ref()) else {
            return;
        };
        if !has_changed && moved.is_empty() {
            return;
        }
        for (at, item) in shown.source.components().items.into_iter().enumerate() {
            let text = item.value;
            if shown
                .components
                .get(at)
                .is_some_and(|old| old.text == text && !strings(&text).any(|it| moved.contains(&it)))
            {
                continue;
            }
            let read =
                |cx: &Context| read_named(cx, &text, 0..text.len()).map_err(|why| Error::other(why.message));
            let (attach, assets) = names.read(cx, read);
            let error = attach.and_then(|attach| attach(cx, shown.node)).err().map(|why| why.to_string());
            let component = ShownComponent { text, error, _assets: assets };
            match shown.components.get_mut(at) {
                Some(old) => *old = component,
                None => shown.components.push(component),
            }
        }
    }

    /// The node that shows one of the document's. It may be another after an edit.
    pub fn node(&self, key: NodeKey) -> Option<NodeId> {
        Some(self.shown.get(key.0 as usize)?.as_ref()?.node)
    }

    /// The document's node that a node shows, or else is a part of, as a model's meshes are.
    pub fn key_of(&self, cx: &Context, node: NodeId) -> Option<NodeKey> {
        std::iter::once(node).chain(cx.ancestors(node)).find_map(|node| self.keys.get(&node).copied())
    }

    /// The components of a node that are not shown, each as its name and the reason. The document keeps them.
    pub fn problems(&self, key: NodeKey) -> impl Iterator<Item = (&str, &str)> {
        let all = self.shown.get(key.0 as usize).into_iter().flatten().flat_map(|shown| &shown.components);
        all.filter_map(|component| Some((name_of(&component.text), component.error.as_deref()?)))
    }

    fn shown_node(&self, key: NodeKey) -> Result<NodeId> {
        self.node(key)
            .ok_or(Error::Invalid { what: "a node's key", why: "must be that of a node that is shown" })
    }

    /// Writes into the document where a node is now. Numbers that have not changed keep their digits.
    pub fn keep_place(&self, cx: &Context, document: &mut SceneDocument, key: NodeKey) -> Result {
        let (node, old) = (self.shown_node(key)?, document.place(key));
        let pick = |old: f32, new: f32| {
            if (old - new).abs() <= 2e-6 * old.abs().max(1.0) { old } else { tidy(new, 4) }
        };
        let pick_all =
            |old: Vec3, new: Vec3| Vec3::from(std::array::from_fn(|axis| pick(old[axis], new[axis])));
        let place = match place_3d(cx).and_then(|access| (access.get)(cx, node)) {
            Some((new_position, rotation, new_scale)) => {
                let (position, degrees, scale) = match old {
                    Some(NodePlace::Solid { position, degrees, scale }) => (position, degrees, scale),
                    _ => (Vec3::ZERO, Vec3::ZERO, Vec3::ONE),
                };
                let before = match document.settings(document.node(key)?)?.place {
                    Some(Place::Solid((_, before, _))) => before.normalize(),
                    _ => Quat::IDENTITY,
                };
                let is_unturned = before.abs_diff_eq(rotation, 2e-6) || before.abs_diff_eq(-rotation, 2e-6);
                NodePlace::Solid {
                    position: pick_all(position, new_position),
                    degrees: if is_unturned { degrees } else { to_degrees(rotation) },
                    scale: pick_all(scale, new_scale),
                }
            }
            None => {
                let (position, degrees, scale) = match old {
                    Some(NodePlace::Flat { position, degrees, scale }) => (position, degrees, scale),
                    _ => (Vec2::ZERO, 0.0, Vec2::ONE),
                };
                let (now, pair) =
                    (cx.transform(node)?, |a: Vec2, b: Vec2| Vec2::new(pick(a.x, b.x), pick(a.y, b.y)));
                if (document.get(key, "skew").unwrap_or(0.0_f32) - now.skew).abs() > 1e-5 {
                    document.set(key, "skew", Some(tidy(now.skew, 5)))?;
                }
                let turned = tidy(now.rotation.to_degrees(), 3);
                let degrees = if (turned - degrees).abs() < 1e-3 { degrees } else { turned };
                NodePlace::Flat {
                    position: pair(position, now.position),
                    degrees,
                    scale: pair(scale, now.scale),
                }
            }
        };
        document.set_place(key, place)
    }

    /// Writes into the document what a node's component of this name is now. Its comments and unknown fields stay.
    pub fn keep_component(
        &self,
        cx: &Context,
        document: &mut SceneDocument,
        key: NodeKey,
        name: &str,
    ) -> Result {
        let node = self.shown_node(key)?;
        let write = component_types(cx, node).find(|info| info.name() == name).and_then(|info| info.write);
        let missing = || Error::other(format!("the node has no registered component `{name}`"));
        let (write, names) = write.zip(self.names.as_ref()).ok_or_else(missing)?;
        let new = names.write(cx, || {
            let text = write(cx, node, name, Defaults::Omit)?;
            let is_lost = |other: &NodeId| cx.is_alive(*other);
            match with_writing(|state| state.images.is_empty() && !state.unwritten.iter().any(is_lost)) {
                Some(true) => Ok(text),
                _ => Err(Error::other(format!(
                    "{name} refers to a node or an image that the file cannot name"
                ))),
            }
        })?;
        let old = document.components(key).into_iter().rfind(|(other, _)| other == name);
        let kept = unknown_fields::names_of(cx, node, name);
        document.set_component(key, &old.map(|(_, old)| rewrite(&old, &new, kept)).unwrap_or(new))
    }

    /// Like [`SceneDocument::move_to`], for the live scene on `root`, but the nodes stay where they are seen.
    pub fn move_to(
        cx: &mut Context,
        root: NodeId,
        document: &mut SceneDocument,
        keys: &[NodeKey],
        at: InsertAt,
    ) -> Result {
        let keys = document.outermost(keys);
        document.move_to(&keys, at)?;
        for key in keys {
            let live = cx.get::<Self>(root)?;
            let (node, parent) = (live.shown_node(key)?, document.parent(key).and_then(|it| live.node(it)));
            // Under a parent that is scaled to nothing no place can be kept.
            if cx.parent(node) != parent.or(Some(root))
                && cx.set_parent(node, parent.unwrap_or(root), Keep::World).is_ok()
            {
                cx.get::<Self>(root)?.keep_place(cx, document, key)?;
            }
        }
        Ok(())
    }
}
