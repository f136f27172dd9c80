//! From a document to a stage.
//!
//! Components are attached as code would attach them, so their hooks make listeners, steps, caches and child nodes
//! again. What the hooks make is matched with what was saved of it, and the saved state is then put over the whole.

use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::GameLoaded;
use super::document::{Document, SavedNode, SavedOrigin};
use super::references::{Ids, Reader};
use super::register::Saved;
use crate::error::{Error, Result};
use crate::files::scene_file::register::place_3d;
use crate::math::transform::Transform;
use crate::world::camera::cameras_showing;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::display::Display;
use crate::world::ids::{BehaviourId, CanvasId, NodeId, SceneId, Slot, StageId};
use crate::world::nodes::hierarchy::Keep;
use crate::world::origins::Origin;
use crate::world::registry::Kind;
use crate::world::scene::{Scene, Scenes};
use crate::world::store::node::flag;
use crate::world::transient::Transient;

/// Keeps the assets that a game's images came from, so that they follow their files and are saved by their paths.
#[derive(Clone)]
struct LoadedAssets {
    _handles: Vec<Rc<dyn Any>>,
}

impl Component for LoadedAssets {
    const KIND: Kind = Kind::Cache;
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// A document that is being loaded.
pub(crate) struct Loading<'a> {
    pub document: &'a Document,
    pub reader: Rc<Reader>,
    pub stage: StageId,
    /// Like the document's types; `None` for one that this program does not have.
    pub types: Vec<Option<Saved>>,
    /// For each node, whether its components have been attached.
    is_attached: Vec<bool>,
}

pub(super) fn load(cx: &mut Context, stage: StageId, document: &Document, reader: Rc<Reader>) -> Result {
    let types = document.types.iter().map(|name| Some(reader.types.named(name)?.1.clone())).collect();
    let loading =
        &mut Loading { document, reader, stage, types, is_attached: vec![false; document.nodes.len()] };
    let recipes = loading.recipes(cx);
    loading.clear(cx)?;
    loading.create(cx, &recipes)?;
    // Hooks make nodes that have hooks of their own, at once or when the world settles.
    loop {
        while loading.attach_ready(cx, false) {}
        loading.settle(cx)?;
        if !loading.attach_ready(cx, false) && !loading.attach_ready(cx, true) {
            break;
        }
    }
    loading.despawn_what_was_gone(cx);
    loading.settle(cx)?;
    loading.match_behaviours(cx);
    loading.restore_components(cx);
    loading.settle(cx)?;
    loading.restore_order(cx);
    loading.restore_behaviours(cx);
    loading.restore_listeners(cx);
    loading.settle(cx)?;
    loading.restore_parts(cx);
    for (index, (scene, recipe)) in document.scenes.iter().zip(recipes).enumerate() {
        if let Some(recipe) = recipe.filter(|_| scene.is_transient) {
            cx.load_scene(stage, recipe, index - 1)?;
        }
    }
    loading.settle(cx)?;
    (cx.stages[stage].random, cx.stages[stage].awake) = (document.random.clone(), true);
    cx.scoped(cx.stage_scope(stage), |cx| cx.send(GameLoaded));
    Ok(())
}

impl Loading<'_> {
    pub fn node(&self, index: u32) -> NodeId {
        self.reader.ids.borrow().nodes[index as usize]
    }

    /// Whether the program that saved the game had a type of this name.
    pub fn knew(&self, name: &str) -> bool {
        self.document.types.binary_search_by(|other| other.as_str().cmp(name)).is_ok()
    }

    /// The nodes that exist and have state in the document.
    pub fn nodes(&self, cx: &Context) -> Vec<(NodeId, &SavedNode)> {
        let ids = self.reader.ids.borrow().nodes.clone();
        ids.into_iter()
            .zip(&self.document.nodes)
            .filter(|(id, it)| cx.is_alive(*id) && !it.is_transient)
            .collect()
    }

    /// A failure this late cannot undo the load, so it is reported and the rest goes on.
    pub fn attempt(&self, cx: &mut Context, node: NodeId, work: impl FnOnce(&mut Context) -> Result) {
        let scope = cx.entry(node).map_or(cx.stage_scope(self.stage), |node| cx.scope_of(node));
        cx.run_hook(scope, "SavedGame", "load", work);
    }

    fn settle(&self, cx: &mut Context) -> Result {
        cx.scope = cx.stage_scope(cx.stage_order[0]);
        cx.settle_world();
        cx.stage_screen(self.stage).map(drop)
    }

    /// For each scene, the registered recipe of its name, or else that of a scene which is loaded now.
    fn recipes(&self, cx: &Context) -> Vec<Option<Scene>> {
        let loaded = &cx.stages[self.stage].scenes;
        let running = |name: &str| {
            let mut all = loaded.iter().filter_map(|&scene| cx.resource::<Scenes>()?.recipes.get(scene));
            all.rfind(|recipe| recipe.name() == name)
        };
        let of = |name: &str| self.reader.types.scenes.get(name).or_else(|| running(name)).cloned();
        self.document.scenes.iter().map(|scene| of(&scene.name)).collect()
    }

    /// Removes all that the document replaces.
    fn clear(&self, cx: &mut Context) -> Result {
        let base = cx.stages[self.stage].base;
        let root = cx.scenes[base].root;
        // Twice, since removal hooks may ask for another scene.
        for _ in 0..2 {
            cx.scope = cx.scene_scope(base);
            cx.drop_scenes_of(self.stage);
            let saved: Vec<_> = cx.children(root).filter(|&node| !cx.has::<Transient>(node)).collect();
            saved.into_iter().for_each(|node| cx.discard(node));
            self.settle(cx)?;
        }
        self.clear_behaviours(cx, root);
        cx.remove_saved_listeners(root);
        let in_use: FxHashSet<_> = cx.tree.all_living().map(|node| cx.tree.details_of(node).canvas).collect();
        for canvas in cx.scenes[base].canvases.clone() {
            if !in_use.contains(&canvas) && cameras_showing(cx, canvas).next().is_none() {
                cx.remove_canvas(canvas);
            }
        }
        self.settle(cx)
    }

    /// Sets the clocks, and makes the scenes, and the canvases and nodes that no hook makes.
    fn create(&self, cx: &mut Context, recipes: &[Option<Scene>]) -> Result {
        let (document, stage) = (self.document, self.stage);
        for name in self.reader.types.names() {
            if let Some((_, Saved::Part(access))) = self.reader.types.named(&name) {
                cx.scoped(cx.stage_scope(stage), |cx| (access.set_clock)(cx, document.ticks));
            }
        }
        let record = &mut cx.stages[stage];
        (record.ticks, record.paused) = (document.ticks, document.is_paused || record.frozen);
        let (base, screen) = (record.base, record.screen);
        cx.set_clock_of_kept_behaviours(base, document.scenes[0].ticks);
        cx.tree.sort_free_slots();
        let mut ids = Ids { scenes: vec![base], canvases: vec![screen], ..Ids::default() };
        ids.behaviours.resize(document.behaviours.len(), BehaviourId::default());
        for (saved, recipe) in document.scenes.iter().zip(recipes).skip(1) {
            if saved.is_transient {
                ids.scenes.push(SceneId::default());
                continue;
            }
            let scene = cx.create_scene(stage, saved.name.as_str().into(), None);
            (cx.scenes[scene].ticks, cx.scenes[scene].paused) = (saved.ticks, saved.is_paused);
            cx.stages[stage].scenes.push(scene);
            let missing = || Scene::new(&saved.name, |_| Err(Error::other(NO_RECIPE)));
            cx.resource_mut::<Scenes>().recipes.insert(scene, recipe.clone().unwrap_or_else(missing));
            ids.scenes.push(scene);
        }
        cx.set_background(screen, document.canvases[0].background)?;
        for saved in &document.canvases[1..] {
            let scope = cx.scene_scope(ids.scenes[saved.scene as usize]);
            let canvas = saved.origin.is_none().then(|| cx.scoped(scope, Context::add_screen_sized_canvas));
            ids.canvases.push(canvas.transpose()?.unwrap_or_default());
        }
        for saved in &document.nodes {
            let scope = cx.scene_scope(ids.scenes[saved.scene as usize]);
            ids.nodes.push(match saved.parent.map(|parent| ids.nodes[parent as usize]) {
                None => scope.node,
                Some(_) if saved.origin.is_some() => NodeId::default(),
                // One whose parent a hook has yet to make waits at the top of its scene.
                Some(parent) => {
                    let parent = cx.is_alive(parent).then_some(parent);
                    cx.scoped(scope, |cx| cx.create_node(parent, None))?
                }
            });
        }
        ids.stand_in = cx.scoped(cx.scene_scope(base), |cx| cx.create_node(None, None))?;
        let holder = ids.scenes.iter().rev().find_map(|&scene| cx.scene_root(scene).ok()).unwrap_or_default();
        let handles: Vec<_> = self.reader.handles.borrow().values().cloned().collect();
        cx.insert(holder, (!handles.is_empty()).then_some(LoadedAssets { _handles: handles }))?;
        *self.reader.ids.borrow_mut() = ids;
        (1..document.canvases.len()).try_for_each(|index| self.restore_canvas(cx, index))
    }

    fn restore_canvas(&self, cx: &mut Context, index: usize) -> Result {
        let (canvas, saved) = (self.reader.ids.borrow().canvases[index], &self.document.canvases[index]);
        if canvas == CanvasId::default() {
            return Ok(());
        }
        saved.rect.map_or(Ok(()), |rect| cx.set_canvas_rect(canvas, rect))?;
        cx.set_background(canvas, saved.background)
    }

    /// For each node that exists, its place in the document.
    fn places(&self) -> FxHashMap<NodeId, u32> {
        self.reader
            .ids
            .borrow()
            .nodes
            .iter()
            .copied()
            .zip(0..)
            .filter(|it| it.0 != NodeId::default())
            .collect()
    }

    /// The nodes that the hooks of loaded nodes have made and that stand for no saved one yet, the oldest first.
    fn unmatched_nodes(&self, cx: &Context) -> Vec<(SavedOrigin, NodeId)> {
        let places = self.places();
        let made =
            cx.origins.of_nodes.iter().filter(|(node, _)| cx.is_alive(*node) && !places.contains_key(node));
        let mut made: Vec<_> =
            made.filter_map(|(node, it)| Some((saved_origin(cx, &places, it)?, node))).collect();
        made.sort_by_key(|&(_, node)| cx.tree.details(Slot::of(node)).sequence);
        made
    }

    /// Finds the nodes and canvases that hooks have made again.
    fn match_origins(&self, cx: &mut Context) {
        let mut made = FxHashMap::<_, VecDeque<_>>::default();
        self.unmatched_nodes(cx)
            .into_iter()
            .for_each(|(origin, node)| made.entry(origin).or_default().push_back(node));
        let places = self.places();
        for (id, saved) in self.reader.ids.borrow_mut().nodes.iter_mut().zip(&self.document.nodes) {
            if let Some(origin) = saved.origin.as_ref().filter(|_| *id == NodeId::default()) {
                *id = made.get_mut(origin).and_then(VecDeque::pop_front).unwrap_or_default();
            }
        }
        let canvases =
            cx.canvases.iter().filter_map(|(id, it)| Some((saved_origin(cx, &places, &it.origin?)?, id)));
        let canvases: FxHashMap<_, _> = canvases.collect();
        for (index, saved) in self.document.canvases.iter().enumerate().skip(1) {
            if let Some(&canvas) = saved.origin.as_ref().and_then(|origin| canvases.get(origin)) {
                self.reader.ids.borrow_mut().canvases[index] = canvas;
                self.attempt(cx, NodeId::default(), |cx| self.restore_canvas(cx, index));
            }
        }
    }

    /// Fills in the nodes whose parents and canvases exist, or if `is_forced` all that exist. Returns whether any did.
    fn attach_ready(&mut self, cx: &mut Context, is_forced: bool) -> bool {
        self.match_origins(cx);
        let mut ready = Vec::new();
        for (index, saved) in self.document.nodes.iter().enumerate() {
            let ids = self.reader.ids.borrow();
            let has_parent = saved.parent.is_none_or(|parent| self.is_attached[parent as usize]);
            let makes = |canvas: usize| {
                self.document.canvases[canvas].origin.as_ref().is_some_and(|it| it.node as usize == index)
            };
            let is_there = |canvas: usize| ids.canvases[canvas] != CanvasId::default();
            let has_canvas = saved.canvas.is_none_or(|it| is_there(it as usize) || makes(it as usize));
            if !self.is_attached[index]
                && cx.is_alive(ids.nodes[index])
                && (is_forced || has_parent && has_canvas)
            {
                self.is_attached[index] = true;
                ready.push((ids.nodes[index], saved));
            }
        }
        let is_any = !ready.is_empty();
        ready.retain(|(_, saved)| !saved.is_transient);
        // Every node is in its place, and every service there, before any hook looks for one.
        ready.iter().for_each(|&(node, saved)| self.attempt(cx, node, |cx| self.place(cx, node, saved)));
        self.add_behaviours(cx, &self.is_attached);
        ready.iter().for_each(|&(node, saved)| self.put_components(cx, node, saved));
        // Again, so that the saved place wins over the components' defaults.
        ready.retain(|&(node, _)| cx.is_alive(node));
        ready.iter().for_each(|&(node, saved)| self.attempt(cx, node, |cx| self.place(cx, node, saved)));
        is_any
    }

    fn place(&self, cx: &mut Context, node: NodeId, saved: &SavedNode) -> Result {
        if let Some(parent) = saved.parent.map(|parent| self.node(parent)) {
            if cx.is_alive(parent) && cx.entry(node)?.parent != Slot::of(parent) {
                cx.set_parent(node, parent, Keep::Local)?;
            }
            let canvas = saved.canvas.map(|canvas| self.reader.ids.borrow().canvases[canvas as usize]);
            // A display's hook has put it on a canvas that is not matched yet.
            if !cx.has::<Display>(node) && (canvas.is_some() || cx.entry(node)?.has(flag::OWN_CANVAS)) {
                cx.set_canvas(node, canvas.filter(|&canvas| canvas != CanvasId::default()))?;
            }
            let plain = Transform { position: saved.position, ..Transform::IDENTITY };
            cx.set_transform(node, saved.transform.unwrap_or(plain))?;
            cx.set_size(node, saved.size)?;
        }
        if let Some((place, access)) = saved.place_3d.zip(place_3d(cx)) {
            (access.restore)(cx, node, place)?;
        }
        if cx.name(node).unwrap_or_default() != saved.name {
            cx.set_name(node, &saved.name)?;
        }
        if !cx.tags(node).eq(saved.tags.iter().map(String::as_str)) {
            let old: Vec<_> = cx.tags(node).map(str::to_owned).collect();
            old.iter().try_for_each(|tag| cx.remove_tag(node, tag))?;
            saved.tags.iter().try_for_each(|tag| cx.add_tag(node, tag))?;
        }
        cx.set_layer(node, saved.layer)?;
        cx.set_order(node, saved.order)?;
        cx.set_mask(node, saved.mask)?;
        cx.set_active(node, !saved.is_inactive)?;
        cx.set_visible(node, !saved.is_hidden)
    }

    fn put_components(&self, cx: &mut Context, node: NodeId, saved: &SavedNode) {
        for component in &saved.components {
            if let (Some(Saved::Component(access)), Some(value)) =
                (&self.types[component.0 as usize], &component.2)
                && cx.is_alive(node)
            {
                self.attempt(cx, node, |cx| (access.put)(cx, node, &self.reader, &value.0));
            }
        }
    }

    /// Despawns what hooks have made again, but had been despawned when the game was saved.
    fn despawn_what_was_gone(&self, cx: &mut Context) {
        cx.discard(self.reader.ids.borrow().stand_in);
        for (origin, node) in self.unmatched_nodes(cx) {
            let made = &self.document.nodes[origin.node as usize].made;
            // What lies under a transient node was not saved, though it was there.
            if !cx.ancestors(node).any(|above| cx.has::<Transient>(above))
                && made
                    .iter()
                    .any(|(component, count)| *component == origin.component && origin.index < *count)
            {
                cx.discard(node);
            }
        }
        let ids = &self.reader.ids.borrow().nodes;
        let missing = ids.iter().zip(&self.document.nodes).filter(|(id, _)| **id == NodeId::default());
        if let Some(origin) = missing.filter_map(|(_, saved)| saved.origin.as_ref()).next() {
            tracing::warn!("the saved game has nodes that the hooks of {} no longer make", origin.component);
        }
    }

    /// Undoes what hooks did to the components, and fills in the ids of what did not exist the first time.
    fn restore_components(&self, cx: &mut Context) {
        for (node, saved) in self.nodes(cx) {
            for column in cx.details(node).map(|node| node.columns.clone()).unwrap_or_default() {
                let id = cx.component_hooks()[usize::from(column)].type_id;
                let is_saved =
                    |name: &str| saved.components.iter().any(|it| self.document.types[it.0 as usize] == name);
                if let Some(Saved::Component(access)) = self.reader.types.of(id)
                    && cx.column_type(column).kind() == Kind::State
                    && self.reader.types.name(id).is_some_and(|name| !is_saved(name) && self.knew(name))
                {
                    (access.remove)(cx, node);
                }
            }
            self.put_components(cx, node, saved);
        }
    }

    /// Puts siblings, each node's components and each type's rows in the order that they had.
    fn restore_order(&self, cx: &mut Context) {
        let (places, mut rows) = (self.places(), FxHashMap::<u16, Vec<_>>::default());
        let column_of = |name: &String| cx.columns.index_by_id(self.reader.types.named(name)?.0);
        let columns: Vec<_> = self.document.types.iter().map(column_of).collect();
        for (node, saved) in self.nodes(cx) {
            let mut children: Vec<_> = cx.children(node).collect();
            let present = children.clone();
            sort_among(&mut children, |child| places.get(child).copied());
            if children != present {
                children.into_iter().for_each(|child| _ = cx.raise(child));
            }
            let own = saved.components.iter().filter_map(|it| Some((columns[it.0 as usize]?, it.1)));
            own.clone().for_each(|(column, row)| rows.entry(column).or_default().push((Slot::of(node), row)));
            sort_among(&mut cx.tree.details_mut(Slot::of(node)).columns, |&column| {
                own.clone().position(|it| it.0 == column)
            });
            cx.repaint(node);
        }
        for (column, rows) in rows {
            cx.columns.all[usize::from(column)].sort_rows(&rows.into_iter().collect());
        }
    }

    fn restore_parts(&self, cx: &mut Context) {
        for (saved, place) in self.types.iter().zip(0..) {
            if let Some(Saved::Part(access)) = saved {
                let bytes = self.document.parts.iter().find(|part| part.0 == place).map(|part| &part.1.0[..]);
                self.attempt(cx, NodeId::default(), |cx| (access.restore)(cx, &self.reader, bytes));
            }
        }
    }
}

const NO_RECIPE: &str = "it came from a saved game, which has no code to build it; use `register_scene`";

fn saved_origin(cx: &Context, places: &FxHashMap<NodeId, u32>, origin: &Origin) -> Option<SavedOrigin> {
    let component = cx.column_type(origin.column).name().to_owned();
    Some(SavedOrigin { node: *places.get(&origin.node)?, component, index: origin.index })
}

/// Sorts the items that have a key among the places that they take up, and leaves the others where they are.
fn sort_among<T: Copy, K: Ord>(items: &mut [T], key: impl Fn(&T) -> Option<K>) {
    let mut keyed: Vec<_> = items.iter().copied().filter(|item| key(item).is_some()).collect();
    keyed.sort_by_key(&key);
    items.iter_mut().filter(|item| key(item).is_some()).zip(keyed).for_each(|(place, item)| *place = item);
}
