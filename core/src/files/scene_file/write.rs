//! From nodes to the text of a scene file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{Quat, Vec2, Vec3};
use serde::Serialize;

use super::file::{NESTING, NODES, PIXELS, VERSION};
use super::left_out::{LeftOut, left_out_of};
use super::notation::{write_component, write_inline};
use super::references::{Writing, while_writing, with_writing};
use super::register::place_3d;
use super::syntax::HOST;
use super::unknown_fields;
use crate::draw::color::Color;
use crate::draw::sprite::Sprite;
use crate::draw::sprite_batch::SpriteBatch;
use crate::draw::tile_map::TileMap;
use crate::error::{Error, Result};
use crate::files::data_uri::image_data_uri;
use crate::files::text_file::{TEXT_BYTES, TOO_LONG};
use crate::math::transform::Transform;
use crate::world::camera::Camera;
use crate::world::context::Context;
use crate::world::display::Display;
use crate::world::ids::{CanvasId, NodeId};
use crate::world::nodes::hierarchy::Unsaved;
use crate::world::registry::{Defaults, component_types};
use crate::world::store::node::flag;

/// The text of a [`SceneFile`](crate::SceneFile), and what it lacks. See [`Context::export_scene`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneExport {
    /// The file's content.
    pub text: String,
    /// What the nodes have that it does not, in tree order.
    pub left_out: Vec<LeftOut>,
}

/// The fields of a struct, as `name: value`.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn add(&mut self, name: &str, value: Option<impl Serialize>) -> Result {
        self.0.extend(
            value.map(|value| write_inline(&value)).transpose()?.map(|value| format!("{name}: {value}")),
        );
        Ok(())
    }

    fn add_unless<T: Serialize + PartialEq>(&mut self, name: &str, value: T, plain: T) -> Result {
        self.add(name, (value != plain).then_some(value))
    }
}

struct Entry {
    node: NodeId,
    depth: usize,
    fields: Fields,
    components: Vec<String>,
    left_out: Vec<LeftOut>,
}

/// Counts a file's bytes as its parts are made, so that one that is too long is refused before all of it is.
#[derive(Default)]
struct Length(usize);

impl Length {
    fn add(&mut self, bytes: usize) -> Result {
        self.0 += bytes;
        if self.0 > TEXT_BYTES { Err(TOO_LONG) } else { Ok(()) }
    }
}

/// A tile map can be vast and take little memory. In a file each cell has at least a character and a space, and each
/// sprite of a batch the names of its five fields.
fn check_vast_components(cx: &Context, nodes: &[(NodeId, usize)]) -> Result {
    let mut least = Length::default();
    for (node, map) in nodes.iter().filter_map(|&(node, _)| Some((node, cx.get::<TileMap>(node).ok()?))) {
        let counted = least.add(2 * map.dimensions().element_product() as usize);
        counted.map_err(|why| Error::other(format!("cannot write TileMap of {}: {why}", call(cx, node))))?;
    }
    for (node, batch) in nodes.iter().filter_map(|&(node, _)| Some((node, cx.get::<SpriteBatch>(node).ok()?)))
    {
        let counted = least.add(40 * batch.len());
        counted
            .map_err(|why| Error::other(format!("cannot write SpriteBatch of {}: {why}", call(cx, node))))?;
    }
    Ok(())
}

/// The nodes to write, in tree order, with their depths.
fn gather(cx: &Context, top: Vec<NodeId>) -> Result<Vec<(NodeId, usize)>> {
    let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
    let given: HashSet<_> = top.iter().copied().collect();
    let mut stack: Vec<_> = top.into_iter().rev().map(|node| (node, 0)).collect();
    stack.retain(|&(node, _)| !cx.ancestors(node).any(|other| other != node && given.contains(&other)));
    while let Some((node, depth)) = stack.pop() {
        cx.placeable_slot(node)?;
        if cx.has::<Unsaved>(node) && (depth > 0 || cx.parent(node).is_none()) || !seen.insert(node) {
            continue;
        }
        if depth >= NESTING {
            return Err(Error::Limit { what: "the depth of the nodes in a scene file", limit: NESTING });
        }
        if nodes.len() == NODES {
            return Err(Error::Limit { what: "the number of nodes in a scene file", limit: NODES });
        }
        nodes.push((node, depth));
        let first = stack.len();
        stack.extend(cx.children(node).map(|child| (child, depth + 1)));
        stack[first..].reverse();
    }
    Ok(nodes)
}

/// Each node's name if that is its alone, and otherwise an id that is no node's name.
fn labels(cx: &Context, nodes: &[(NodeId, usize)]) -> HashMap<NodeId, (String, bool)> {
    let mut counts = HashMap::<&str, usize>::new();
    nodes
        .iter()
        .filter_map(|&(node, _)| cx.name(node))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let mut ids = (1..).map(|number| format!("node-{number}")).filter(|id| !counts.contains_key(&**id));
    let mut label = |node| match cx.name(node).filter(|name| !name.is_empty() && counts[name] == 1) {
        Some(name) => name.to_owned(),
        None => ids.next().unwrap_or_default(),
    };
    nodes.iter().map(|&(node, _)| (node, (label(node), false))).collect()
}

fn describe(cx: &Context, node: NodeId, depth: usize) -> Result<Entry> {
    let (entry, mut fields, mut components) = (cx.entry(node)?, Fields::default(), Vec::new());
    fields.add("name", cx.name(node))?;
    fields.add_unless("tags", cx.tags(node).collect(), Vec::new())?;
    let flat = cx.transform(node)?;
    if let Some((position, rotation, scale)) = place_3d(cx).and_then(|access| (access.get)(cx, node)) {
        fields.add("position", Some(position))?;
        fields.add_unless("rotation", rotation, Quat::IDENTITY)?;
        fields.add_unless("scale", scale, Vec3::ONE)?;
        components.extend(
            (flat != Transform::IDENTITY)
                .then(|| write_component("Transform", &flat, Defaults::Omit))
                .transpose()?,
        );
    } else {
        fields.add_unless("position", flat.position, Vec2::ZERO)?;
        fields.add_unless("rotation", flat.rotation, 0.0)?;
        fields.add_unless("scale", flat.scale, Vec2::ONE)?;
        fields.add_unless("skew", flat.skew, 0.0)?;
        fields.add_unless("pivot", flat.pivot, Vec2::ZERO)?;
    }
    let would_grow = cx.has::<Sprite>(node) || cx.has::<Camera>(node);
    fields.add("size", (entry.size != Vec2::ZERO || would_grow).then_some(entry.size))?;
    fields.add("layer", entry.has(flag::OWN_LAYER).then_some(cx.layer(node)?))?;
    fields.add("order", entry.has(flag::OWN_ORDER).then_some(cx.order(node)?))?;
    fields.add("mask", entry.has(flag::OWN_MASK).then_some(entry.mask))?;
    fields.add_unless("active", cx.is_self_active(node), true)?;
    fields.add_unless("visible", cx.is_self_visible(node), true)?;
    for (name, write) in component_types(cx, node).filter_map(|info| Some((info.name(), info.write?))) {
        let text = write(cx, node, name, Defaults::Omit).map(|text| unknown_fields::restore(cx, node, text));
        let unwritten = with_writing(|state| std::mem::take(&mut state.unwritten)).unwrap_or_default();
        let text = match unwritten.into_iter().find(|&other| cx.is_alive(other)) {
            Some(other) => {
                Err(Error::other(format!("it refers to {}, which is not written", call(cx, other))))
            }
            None => text,
        };
        components.push(
            text.map_err(|why| Error::other(format!("cannot write {name} of {}: {why}", call(cx, node))))?,
        );
    }
    Ok(Entry { node, depth, fields, components, left_out: left_out_of(cx, node) })
}

/// Says which canvas each node is on, once it is known which ones the components show.
///
/// A new canvas that nothing shows is of no use, so the first such stands for the one that the file is spawned on.
fn name_canvases(cx: &Context, state: &mut Writing, entries: &mut [Entry]) -> Result {
    let is_unshown =
        |state: &Writing, canvas: CanvasId| canvas != state.screen && !state.canvases.contains(&canvas);
    let is_display = |canvas| cx.canvas(canvas).is_ok_and(|it| it.is_display);
    let mut canvases = entries.iter().filter_map(|entry| cx.canvas_of(entry.node).ok());
    let host = canvases.find(|&canvas| is_unshown(state, canvas) && !is_display(canvas));
    // A display makes its own canvas again.
    let others = entries.iter_mut().filter(|entry| !cx.has::<Display>(entry.node));
    for Entry { node, depth, fields, left_out, .. } in others {
        let (canvas, is_own) = (cx.canvas_of(*node)?, cx.entry(*node)?.has(flag::OWN_CANVAS));
        if Some(canvas) == host {
            fields.add("canvas", (*depth > 0 && is_own).then_some(HOST))?;
        } else if is_own || *depth == 0 && canvas != host.unwrap_or(state.screen) {
            if is_unshown(state, canvas) {
                left_out.push(LeftOut::new(cx, *node, "the camera that shows the canvas"));
            }
            fields.add("canvas", Some(state.canvas_id(canvas)))?;
        }
    }
    Ok(())
}

fn call(cx: &Context, node: NodeId) -> String {
    cx.name(node).map_or_else(|| format!("{node:?}"), |name| format!("the node {name:?}"))
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, level: usize, text: &str) {
        self.0.extend(std::iter::repeat_n("    ", level).chain([text, "\n"]));
    }

    fn list(&mut self, level: usize, [open, close]: [&str; 2], items: &[String]) {
        if !items.is_empty() {
            self.line(level, open);
            items.iter().for_each(|item| self.line(level + 1, &format!("{item},")));
            self.line(level, close);
        }
    }

    fn nodes(&mut self, entries: &[Entry]) {
        for (index, Entry { depth, fields, components, .. }) in entries.iter().enumerate() {
            let (level, next_depth) = (2 + depth * 2, entries.get(index + 1).map_or(0, |next| next.depth));
            self.line(level, "(");
            fields.0.iter().for_each(|field| self.line(level + 1, &format!("{field},")));
            self.list(level + 1, ["components: [", "],"], components);
            if next_depth > *depth {
                self.line(level + 1, "children: [");
                continue;
            }
            self.line(level, "),");
            for depth in (next_depth..*depth).rev() {
                self.line(3 + depth * 2, "],");
                self.line(2 + depth * 2, "),");
            }
        }
    }
}

fn describe_canvas(cx: &Context, index: usize, canvas: CanvasId) -> Result<String> {
    let (canvas, mut fields) = (cx.canvas(canvas)?, Fields::default());
    fields.add("id", Some(format!("canvas-{}", index + 1)))?;
    fields.add("size", (!canvas.follows_screen).then_some(canvas.rect.size()))?;
    fields.add_unless("origin", canvas.rect.min, Vec2::ZERO)?;
    fields.add_unless("background", canvas.background, Color::TRANSPARENT)?;
    Ok(format!("({})", fields.0.join(", ")))
}

impl Context {
    /// The text of a [`SceneFile`](crate::SceneFile) with these nodes and their descendants, to be kept at `path`, from
    /// whose folder it names its assets.
    ///
    /// It has their [registered](Self::register_component) components, and the canvases and generated images that those
    /// use. A canvas that the nodes are only on is not in it: see [`spawn_scene_on`](Self::spawn_scene_on). Other
    /// components, behaviours and listeners are listed as [`LeftOut`]. [`Unsaved`] nodes are passed over, and a reference
    /// to a node that is not written is an error. [`save_scene`](Self::save_scene) also puts it on the disk.
    pub fn export_scene(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
        path: impl AsRef<Path>,
    ) -> Result<SceneExport> {
        let nodes = gather(self, nodes.into_iter().collect())?;
        check_vast_components(self, &nodes)?;
        let state = Writing { labels: labels(self, &nodes), ..Writing::new(self, path.as_ref()) };
        let mut length = Length::default();
        let describe = |&(node, depth): &(NodeId, usize)| {
            let entry = describe(self, node, depth)?;
            length.add(entry.components.iter().map(String::len).sum()).map(|()| entry)
        };
        let (mut state, entries) =
            while_writing(state, || nodes.iter().map(describe).collect::<Result<Vec<_>>>());
        let mut entries = entries?;
        name_canvases(self, &mut state, &mut entries)?;
        for Entry { node, fields, .. } in &mut entries {
            let (label, is_used) = &state.labels[node];
            fields.add("id", (*is_used && self.name(*node) != Some(label)).then_some(label))?;
        }
        let canvases = state.canvases.iter().enumerate().map(|(index, &it)| describe_canvas(self, index, it));
        let mut images: Vec<_> = state.images.iter().collect();
        images.sort_by_key(|&(_, number)| number);
        // A file that could not be read again must not replace one that can.
        if images.iter().map(|(image, _)| u64::from(image.size().element_product())).sum::<u64>() > PIXELS {
            return Err(Error::Limit {
                what: "the number of pixels in a scene file",
                limit: PIXELS as usize,
            });
        }
        let images = images.into_iter().map(|(image, number)| {
            let uri = image_data_uri(image)?;
            length.add(uri.len()).map(|()| format!("\"image-{number}\": \"{uri}\""))
        });

        let mut page = Page::default();
        page.line(0, &format!("(\n    version: {VERSION},"));
        page.list(1, ["canvases: [", "],"], &canvases.collect::<Result<Vec<_>>>()?);
        page.line(1, "nodes: [");
        page.nodes(&entries);
        page.line(1, "],");
        page.list(1, ["images: {", "},"], &images.collect::<Result<Vec<_>>>()?);
        page.line(0, ")");
        Length::default().add(page.0.len())?;
        Ok(SceneExport {
            text: page.0,
            left_out: entries.into_iter().flat_map(|entry| entry.left_out).collect(),
        })
    }
}
