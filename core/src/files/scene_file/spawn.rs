//! From a scene file to nodes: all of them, or none.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::file::{INCLUDES, NODES, NodeOutline, Outline, Place, SceneFile};
use super::references::{Dependency, ROUNDS, Reading, dependency_count, while_reading};
use super::register::{place_3d, read_named};
use crate::error::{Error, Result};
use crate::files::asset::{Asset, AssetError, AssetFile, Handle};
use crate::files::text_file::decode_ron;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId};
use crate::world::nodes::hierarchy::Unsaved;
use crate::world::registry::Attach;

const PLACEHOLDER: &str = r##"(version: 1, nodes: [
    (size: (64, 64), components: [Shape(color: "#ff00ff", border: (width: 8, color: "#000000"))]),
])"##;

/// The files that are being spawned, outermost first.
#[derive(Clone, Default)]
struct Spawning {
    files: Vec<Arc<Outline>>,
    /// How many nodes the world had before the outermost.
    nodes_before: usize,
}
crate::resource!(Spawning, Cache);

/// Keeps the assets that a node's components were made from, so that they stay loaded and follow their files.
#[derive(Clone)]
struct Uses {
    _handles: Vec<Rc<dyn Any>>,
}

impl Component for Uses {
    const IS_TRANSIENT: bool = true;
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// On each top node of a spawned file. Its canvases go with the last of them.
struct SharesCanvases(Rc<Vec<CanvasId>>);

impl Component for SharesCanvases {
    const IS_TRANSIENT: bool = true;
    const IS_PRIVATE: bool = true;

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        let share = std::mem::take(&mut cx.get_mut_quietly::<Self>(node)?.0);
        Rc::into_inner(share).into_iter().flatten().for_each(|canvas| _ = cx.remove_canvas(canvas));
        Ok(())
    }
}

/// The children that a node's scene file made.
#[derive(Clone)]
struct Shown(Vec<NodeId>);

impl Component for Shown {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// One node's components, each with where it is written, and how many of the dependencies are the node's.
type NodeParts = (Vec<(usize, Attach)>, usize);

type Ids<'a> = (&'a [NodeId], &'a [CanvasId]);

/// Reads every component, and asks for the assets that they name. With `waits`, those are there afterwards.
fn read_components(
    cx: &mut Context,
    file: &Arc<Outline>,
    ids: Ids<'_>,
    waits: bool,
) -> Result<(Reading, Vec<NodeParts>)> {
    // Keeps what the last round loaded.
    let mut _earlier = Vec::new();
    for _ in 0..ROUNDS {
        let (state, parts) = try_components(cx, file, ids);
        // A component may have been refused only because a stand-in is too small, as for a sprite sheet.
        if waits && parts.is_ok() || parts.is_err() && state.is_incomplete {
            state.dependencies.iter().for_each(|dependency| cx.await_asset(dependency.serial));
        }
        if !state.is_incomplete || !waits && parts.is_ok() {
            return Ok((state, parts?));
        }
        _earlier = state.dependencies;
    }
    Err(file.fault(0, Error::Limit { what: "the number of sprite sheets in a scene file", limit: ROUNDS }))
}

fn try_components(
    cx: &Context,
    file: &Arc<Outline>,
    (nodes, canvases): Ids<'_>,
) -> (Reading, Result<Vec<NodeParts>>) {
    let state = Reading::new(cx, Arc::clone(file), nodes, canvases);
    let read_node = |node: &NodeOutline| {
        if matches!(node.place, Some(Place::Solid(_))) && place_3d(cx).is_none() {
            return Err(file.fault(node.offset, "this is a 3D node, and the world has no 3D layer"));
        }
        let before = dependency_count();
        let read =
            |part: &std::ops::Range<usize>| Ok((part.start, read_named(cx, &file.text, part.clone())?));
        Ok((node.components.iter().map(read).collect::<Result<_>>()?, dependency_count() - before))
    };
    while_reading(state, || file.nodes.iter().map(read_node).collect())
}

/// What a node's outline says of it, apart from its labels and its canvas.
pub(super) fn apply_settings(cx: &mut Context, node: NodeId, outline: &NodeOutline) -> Result {
    match (outline.place, place_3d(cx)) {
        (Some(Place::Flat(transform)), _) => cx.set_transform(node, transform)?,
        (Some(Place::Solid(place)), Some(access)) => (access.set)(cx, node, place)?,
        _ => {}
    }
    outline.size.map_or(Ok(()), |size| cx.set_size(node, size))?;
    outline.layer.map_or(Ok(()), |layer| cx.set_layer(node, layer))?;
    outline.order.map_or(Ok(()), |order| cx.set_order(node, order))?;
    outline.mask.map_or(Ok(()), |mask| cx.set_mask(node, mask))?;
    (!outline.visible).then(|| cx.set_visible(node, false)).transpose()?;
    (!outline.active).then(|| cx.set_active(node, false)).transpose().map(drop)
}

/// What a spawn has made so far.
#[derive(Default)]
struct Made {
    nodes: Vec<NodeId>,
    canvases: Vec<CanvasId>,
}

impl Made {
    fn build(&mut self, cx: &mut Context, file: &Arc<Outline>, given: Option<CanvasId>) -> Result {
        let inherited = cx.scope.parent.map_or(Ok(cx.screen()), |parent| cx.canvas_of(parent))?;
        let host = given.unwrap_or(inherited);
        for canvas in &file.canvases {
            let id = cx.add_screen_sized_canvas()?;
            self.canvases.push(id);
            canvas.rect.map_or(Ok(()), |rect| cx.set_canvas_rect(id, rect))?;
            cx.set_background(id, canvas.background)?;
        }
        let canvases: Vec<_> = self.canvases.iter().copied().chain([cx.screen(), host]).collect();
        // Every node is in its place before any component looks for another.
        for outline in &file.nodes {
            let named = outline.canvas.map(|canvas| canvases[canvas]);
            let canvas = named.or(given.filter(|_| outline.parent.is_none()));
            self.add_node(cx, outline, canvas).map_err(|error| file.fault(outline.offset, error))?;
        }
        let (state, parts) = read_components(cx, file, (&self.nodes, &canvases), true)?;
        let mut handles = state.dependencies.into_iter().map(|dependency| dependency.handle);
        for ((outline, &node), (components, uses)) in file.nodes.iter().zip(&self.nodes).zip(parts) {
            let children: Vec<_> = cx.children(node).collect();
            for (offset, attach) in components {
                attach(cx, node)
                    .and_then(|()| check_budget(cx))
                    .map_err(|error| file.fault(offset, error))?;
            }
            // What the components spawned comes first, as it does when code gives a node its children.
            if cx.children(node).nth(children.len()).is_some() {
                children.into_iter().for_each(|child| _ = cx.raise(child));
            }
            // Again, so that they win over the components' defaults.
            apply_settings(cx, node, outline).map_err(|error| file.fault(outline.offset, error))?;
            let uses = (uses > 0).then(|| Uses { _handles: handles.by_ref().take(uses).collect() });
            cx.insert(node, uses)?;
        }
        Ok(())
    }

    fn add_node(&mut self, cx: &mut Context, outline: &NodeOutline, canvas: Option<CanvasId>) -> Result {
        let parent = outline.parent.map(|parent| self.nodes[parent]);
        let node = cx.create_node(parent, canvas)?;
        self.nodes.push(node);
        outline.name.iter().try_for_each(|name| cx.set_name(node, name))?;
        outline.tags.iter().try_for_each(|tag| cx.add_tag(node, tag))?;
        apply_settings(cx, node, outline).and_then(|()| check_budget(cx))
    }
}

fn check_budget(cx: &Context) -> Result {
    if cx.resource().is_some_and(|spawning: &Spawning| cx.tree.len() > spawning.nodes_before + NODES) {
        return Err(Error::Limit { what: "the number of nodes that a scene file makes", limit: NODES });
    }
    Ok(())
}

impl Context {
    /// Spawns the nodes of a scene file, and gives those at its top. It waits for the assets that the file names.
    ///
    /// If anything is refused, nothing is left, and the error has the line and the column.
    pub fn spawn_scene(&mut self, file: &SceneFile) -> Result<Vec<NodeId>> {
        self.spawn_file(file, None)
    }

    /// Like [`spawn_scene`](Self::spawn_scene), on a canvas that is there already, such as a level editor's board.
    pub fn spawn_scene_on(&mut self, file: &SceneFile, canvas: CanvasId) -> Result<Vec<NodeId>> {
        self.canvas(canvas)?;
        self.spawn_file(file, Some(canvas))
    }

    fn spawn_file(&mut self, file: &SceneFile, canvas: Option<CanvasId>) -> Result<Vec<NodeId>> {
        let (file, count) = (&file.0, self.tree.len());
        let spawning = self.resource_mut::<Spawning>();
        if spawning.files.iter().any(|outer| Arc::ptr_eq(outer, file)) {
            return Err(Error::other(format!("{} includes itself", file.path.display())));
        }
        if spawning.files.len() >= INCLUDES {
            return Err(Error::Limit { what: "the depth of scene files within each other", limit: INCLUDES });
        }
        spawning.nodes_before = if spawning.files.is_empty() { count } else { spawning.nodes_before };
        spawning.files.push(Arc::clone(file));
        let mut made = Made::default();
        let result = self.guarded(self.scope, |cx| made.build(cx, file, canvas));
        self.resource_mut::<Spawning>().files.pop();
        let top = file.nodes.iter().zip(made.nodes).filter(|(outline, _)| outline.parent.is_none());
        let top: Vec<_> = top.map(|(_, node)| node).collect();
        if result.is_err() || top.is_empty() {
            top.iter().for_each(|&node| self.discard(node));
            made.canvases.into_iter().for_each(|canvas| _ = self.remove_canvas(canvas));
        } else if !made.canvases.is_empty() {
            let canvases = Rc::new(made.canvases);
            for &node in &top {
                _ = self.insert(node, SharesCanvases(Rc::clone(&canvases)));
            }
        }
        let is_file = !file.path.as_os_str().is_empty();
        result
            .map(|()| top)
            .map_err(|error| if is_file { AssetError::new(&file.path, error).into() } else { error })
    }
}

impl Asset for SceneFile {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Self::read(decode_ron(&file.bytes()?)?, file.path().to_owned())
    }

    /// Checks its components, and starts loading what they name.
    fn prepare(&mut self, cx: &mut Context) -> Result {
        let (state, _) = read_components(cx, &self.0, (&[], &[]), false)?;
        // Files that included each other would keep each other for ever.
        let kept =
            state.dependencies.into_iter().filter(|dependency| !dependency.handle.is::<Handle<Self>>());
        kept.for_each(|Dependency { serial, handle }| cx.keep_with_asset(serial, handle));
        Ok(())
    }

    fn placeholder() -> Option<Self> {
        Self::parse(PLACEHOLDER).ok()
    }

    /// Spawns it under the node, in place of what it spawned there before.
    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        let new = cx.within(node, |cx| cx.spawn_scene(self))?;
        new.iter().for_each(|&child| _ = cx.insert(child, Unsaved));
        for old in cx.remove::<Shown>(node).map_or(Vec::new(), |shown| shown.0) {
            cx.discard(old);
        }
        cx.insert(node, Shown(new))
    }
}
