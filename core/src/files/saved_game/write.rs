//! From a stage to a document, or to an error that names what cannot be saved.

use std::any::TypeId;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::document::{Document, SavedCanvas, SavedComponent, SavedNode, SavedOrigin, SavedScene, Value};
use super::error::unsaveable;
use super::references::{Place, Writer, writing};
use super::register::Saved;
use crate::draw::image::Image;
use crate::error::{Error, Result};
use crate::files::scene_file::register::place_3d;
use crate::limits;
use crate::math::transform::Transform;
use crate::motion::states::machine::Machine;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId, SceneId, Slot, StageId};
use crate::world::origins::Origin;
use crate::world::registry::Kind;
use crate::world::store::node::{Node, flag};
use crate::world::transient::Transient;

pub(crate) const UNREGISTERED: &str = "it is not registered; use `register_saved`, or mark it as transient";

/// A stage that is being saved.
pub(crate) struct Saving<'a> {
    pub cx: &'a Context,
    pub writer: Rc<Writer>,
    type_places: FxHashMap<Rc<str>, u32>,
}

pub(super) fn document_of(cx: &Context, stage: StageId) -> Result<Document> {
    let record = cx.stages.get(stage).ok_or(Error::StaleStage(stage))?;
    if !cx.is_at_rest() {
        let why = "must have settled before it is saved; from a hook, use `when_settled`";
        return Err(Error::Invalid { what: "a world", why });
    }
    let scenes: Vec<_> = std::iter::once(record.base).chain(record.scenes.iter().copied()).collect();
    let mut writer = number_scenes(cx, stage, &scenes)?;
    let nodes = number_nodes(cx, stage, &scenes, &mut writer);
    let behaviours = cx.number_behaviours(stage, &mut writer);
    let names = writer.types.names();
    let saving =
        Saving { cx, writer: Rc::new(writer), type_places: names.iter().cloned().zip(0..).collect() };
    let writer = &saving.writer;
    writer.canvas(record.screen);
    let document = writing(writer, || -> Result<Document> {
        // The canvases, images and shared values come last, when all that refers to them has been written.
        Ok(Document {
            tick_rate: cx.tick_rate,
            ticks: record.ticks,
            random: record.random.clone(),
            is_paused: record.paused && !record.frozen,
            types: names.iter().map(|name| name.to_string()).collect(),
            scenes: scenes.iter().map(|&scene| saving.scene(scene)).collect(),
            nodes: nodes.iter().map(|&node| saving.node(node)).collect::<Result<_>>()?,
            behaviours: behaviours.iter().map(|&id| saving.behaviour(id)).collect::<Result<_>>()?,
            listeners: saving.listeners(stage)?,
            parts: saving.parts(stage, &names)?,
            canvases: writer.used_canvases.take().into_iter().map(|canvas| saving.canvas(canvas)).collect(),
            images: writer.images.take().1,
            shared: writer.shared.take().1,
            deferred: writer.deferred.take(),
        })
    })?;
    // A game that could not be read again must not replace one that can.
    let is_too_large = || document.size() > limits::SAVED_GAME_BYTES;
    if is_too_large() {
        // So far these have only been estimated.
        document.deferred.iter().for_each(|value| _ = value.get());
        if is_too_large() {
            let what = "the number of bytes in a saved game";
            return Err(Error::Limit { what, limit: limits::SAVED_GAME_BYTES });
        }
    }
    Ok(document)
}

fn number_scenes(cx: &Context, stage: StageId, scenes: &[SceneId]) -> Result<Writer> {
    let images = cx.assets().all::<Image>().into_iter();
    let paths = images.filter_map(|it| Some((it.value()?.id(), it.path().to_str()?.to_owned())));
    let types = Rc::clone(&cx.registry().saved);
    let mut writer = Writer { types, image_paths: paths.collect(), ..Writer::default() };
    for (scene, _) in cx.scenes.iter().filter(|(_, scene)| scene.stage != stage) {
        writer.scenes.insert(scene, Place::Elsewhere);
    }
    for (&scene, index) in scenes.iter().zip(0..) {
        let root = cx.scenes[scene].root;
        if index > 0 && cx.has::<Transient>(root) {
            continue;
        }
        if cx.stages.values().any(|inner| inner.owner == Some(scene)) {
            let why = "each stage is saved by itself; add it from a transient scene";
            return Err(unsaveable(cx, Some(root), "an inner stage", why));
        }
        writer.scenes.insert(scene, Place::At(index));
    }
    for (id, canvas) in cx.canvases.iter() {
        match writer.scenes.get(canvas.scene) {
            Some(Place::At(_)) => writer.canvases.get_mut().insert(id, None),
            Some(Place::Elsewhere) => writer.canvases.get_mut().insert(id, Some(Place::Elsewhere)),
            None => None,
        };
    }
    Ok(writer)
}

/// The origin of a node or a canvas, if its hook is still there to make it again.
fn live_origin(cx: &Context, origin: Option<&Origin>) -> Option<Origin> {
    origin.copied().filter(|it| cx.details(it.node).is_ok_and(|maker| maker.columns.contains(&it.column)))
}

/// Whether a node is in a transient subtree or scene, or was made by the hook of a node that is.
fn is_left_out(cx: &Context, writer: &Writer, node: NodeId) -> bool {
    let made_by = |node: &NodeId| live_origin(cx, cx.origins.of_nodes.get(*node)).map(|origin| origin.node);
    std::iter::successors(Some(node), made_by).any(|node| {
        let mut lineage = cx.tree.lineage(Slot::of(node)).map(|slot| &cx.tree[slot]);
        lineage.any(|it| {
            it.depth > 0
                && (cx.has::<Transient>(it.id) || !writer.scenes.contains_key(cx.tree.details_of(it).scene))
        })
    })
}

/// The nodes that the document has, in tree order. A transient one that a hook makes again only holds its place.
fn number_nodes(cx: &Context, stage: StageId, scenes: &[SceneId], writer: &mut Writer) -> Vec<NodeId> {
    for node in cx.tree.all_living().filter(|node| cx.tree.details_of(node).stage != stage) {
        writer.nodes.insert(node.id, Place::Elsewhere);
    }
    let mut nodes = Vec::new();
    for &scene in scenes.iter().filter(|&&scene| writer.scenes.contains_key(scene)) {
        let root = Slot::of(cx.scenes[scene].root);
        let mut next = Some(root);
        while let Some(slot) = next {
            let node = &cx.tree[slot];
            let origin = live_origin(cx, cx.origins.of_nodes.get(node.id));
            let is_transient = slot != root && cx.has::<Transient>(node.id);
            let is_listed = writer.scenes.contains_key(cx.tree.details_of(node).scene)
                && origin.map_or(!is_transient, |origin| !is_left_out(cx, writer, origin.node));
            nodes.extend(is_listed.then_some(node.id));
            let descends = is_listed && !is_transient;
            next = if descends { cx.tree.after(slot, root) } else { cx.tree.after_subtree(slot, root) };
        }
    }
    nodes.iter().zip(0..).for_each(|(&node, index)| _ = writer.nodes.insert(node, Place::At(index)));
    nodes
}

fn index_of(place: Option<&Place>) -> Option<u32> {
    if let Some(&Place::At(index)) = place { Some(index) } else { None }
}

impl Writer {
    /// The place of a node whose state is saved.
    pub fn saved_node(&self, cx: &Context, node: NodeId) -> Option<u32> {
        index_of(self.nodes.get(node)).filter(|&index| index == 0 || !cx.has::<Transient>(node))
    }
}

impl Saving<'_> {
    /// A registered type's place in the document.
    pub fn type_place(&self, id: TypeId) -> Option<u32> {
        self.type_places.get(self.writer.types.name(id)?).copied()
    }

    /// Gives the value, unless it could not be written or said that it left something out.
    pub fn whole(
        &self,
        value: Result<Value>,
        node: Option<NodeId>,
        what: impl Fn() -> String,
    ) -> Result<Value> {
        match (value, self.writer.left_out.take()) {
            (Err(why), _) => Err(unsaveable(self.cx, node, what(), why)),
            (_, Some(part)) => Err(unsaveable(self.cx, node, what(), format!("it has {part}"))),
            (value, None) => value,
        }
    }

    fn scene(&self, scene: SceneId) -> SavedScene {
        let (record, is_transient) = (&self.cx.scenes[scene], !self.writer.scenes.contains_key(scene));
        SavedScene {
            name: record.name.to_string(),
            ticks: record.ticks,
            is_paused: record.paused,
            is_transient,
        }
    }

    fn origin(&self, origin: Option<&Origin>) -> Option<SavedOrigin> {
        let Origin { node, column, index } = live_origin(self.cx, origin)?;
        let component = self.cx.column_type(column).name().to_owned();
        Some(SavedOrigin { node: index_of(self.writer.nodes.get(node))?, component, index })
    }

    fn canvas(&self, canvas: CanvasId) -> SavedCanvas {
        let canvas = &self.cx.canvases[canvas];
        SavedCanvas {
            scene: index_of(self.writer.scenes.get(canvas.scene)).unwrap_or(0),
            origin: self.origin(canvas.origin.as_ref()),
            rect: (!canvas.follows_screen).then_some(canvas.rect),
            background: canvas.background,
        }
    }

    fn node(&self, id: NodeId) -> Result<SavedNode> {
        let (cx, writer, node) = (self.cx, &self.writer, self.cx.entry(id)?);
        let details = cx.tree.details_of(node);
        let placed = SavedNode {
            scene: index_of(writer.scenes.get(details.scene)).unwrap_or(0),
            parent: index_of(writer.nodes.get(cx.tree[node.parent].id)).filter(|_| !node.has(flag::ROOT)),
            origin: self.origin(cx.origins.of_nodes.get(id)),
            ..SavedNode::default()
        };
        if writer.saved_node(cx, id).is_none() {
            return Ok(SavedNode { is_transient: true, ..placed });
        }
        let canvas = node.has(flag::OWN_CANVAS).then(|| writer.canvas(details.canvas)).flatten();
        if matches!(canvas, Some(Place::Elsewhere)) {
            return Err(unsaveable(cx, Some(id), "the canvas", "it belongs to another stage"));
        }
        let transform = cx.tree.local(Slot::of(id));
        let made = cx.origins.counts.get(id).into_iter().flatten();
        Ok(SavedNode {
            made: made.map(|&(column, count)| (cx.column_type(column).name().to_owned(), count)).collect(),
            name: details.name().unwrap_or_default().to_owned(),
            tags: cx.tags(id).map(str::to_owned).collect(),
            position: transform.position,
            transform: Some(transform)
                .filter(|it| *it != Transform { position: it.position, ..Transform::IDENTITY }),
            place_3d: place_3d(cx).and_then(|access| (access.get)(cx, id)),
            size: node.size,
            canvas: index_of(canvas.as_ref()),
            layer: node.has(flag::OWN_LAYER).then_some(details.layer),
            order: node.has(flag::OWN_ORDER).then_some(details.order),
            mask: node.has(flag::OWN_MASK).then_some(node.mask),
            is_inactive: !node.has(flag::OWN_ACTIVE),
            is_hidden: !node.has(flag::OWN_VISIBLE),
            components: self.components(node, placed.origin.is_some())?,
            ..placed
        })
    }

    fn components(&self, node: &Node, is_from_hook: bool) -> Result<Vec<SavedComponent>> {
        let (cx, details) = (self.cx, self.cx.tree.details_of(node));
        let mut all = Vec::with_capacity(details.columns.len());
        // A hook that is gone cannot make this node again, nor anything on it.
        let is_orphan = !is_from_hook && cx.origins.of_nodes.contains_key(node.id);
        for &column in &details.columns {
            let (id, info) = (cx.component_hooks()[usize::from(column)].type_id, cx.column_type(column));
            let Some((row, is_edited)) = cx.columns.all[usize::from(column)].row_of(Slot::of(node.id)) else {
                continue;
            };
            let what = || match id == TypeId::of::<Machine>() {
                true => "the state machine".to_owned(),
                false => format!("the component {}", info.name()),
            };
            match (self.writer.types.of(id), self.type_place(id)) {
                (Some(Saved::Transient), _) => {}
                _ if info.kind() != Kind::State || info.is_transient => {}
                (Some(Saved::Component(access)), Some(place)) => {
                    // This keeps a model's meshes out of the file.
                    let is_remade = is_from_hook && !is_edited && info.is_registered() && !info.is_from_app();
                    let value = || self.whole((access.write)(cx, node.id), Some(node.id), what);
                    all.push(SavedComponent(place, row as u32, (!is_remade).then(value).transpose()?));
                }
                _ if !is_edited && (info.is_private || !is_orphan) => {}
                // The stage's root outlasts a load, and so does what the crates keep on it.
                _ if info.is_private && node.id == cx.scenes[cx.stages[details.stage].base].root => {}
                _ if info.is_private => {
                    return Err(unsaveable(
                        cx,
                        Some(node.id),
                        what(),
                        "it holds code, input or a whole asset; make the node `Transient`",
                    ));
                }
                _ => return Err(unsaveable(cx, Some(node.id), what(), UNREGISTERED)),
            }
        }
        Ok(all)
    }

    fn parts(&self, stage: StageId, names: &[Rc<str>]) -> Result<Vec<(u32, Value)>> {
        let (cx, types) = (self.cx, &self.writer.types);
        let of_world = cx.resources.types().filter(|_| stage == cx.stage_order[0]);
        let present = of_world.chain(cx.stages[stage].resources.types());
        let unknown = present.filter(|&id| types.of(id).is_none()).map(|id| &cx.registry().types[&id]);
        let lost = unknown.filter(|info| info.kind() == Kind::State && !info.is_transient);
        if let Some(name) = lost.map(|info| info.name()).min() {
            return Err(unsaveable(cx, None, format!("the resource {name}"), UNREGISTERED));
        }
        let mut parts = Vec::new();
        for (name, place) in names.iter().zip(0..) {
            if let Some((_, Saved::Part(access))) = types.named(name)
                && let Some(value) = (access.write)(cx, stage)
            {
                parts.push((place, self.whole(value, None, || name.to_string())?));
            }
        }
        Ok(parts)
    }
}
