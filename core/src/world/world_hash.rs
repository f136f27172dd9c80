//! What goes into a world's state hash, as one number or type by type. No id goes in, since a load gives new ones.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::files::scene_file::with_hashed_ids;
use crate::world::arena::SideTable;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, Slot};
use crate::world::state_hash::{StateHash, StateHasher};
use crate::world::store::node::flag;
use crate::world::transient::hashed_nodes;

/// A [`StateHash`] for each type of state, which tells where two runs differ. See
/// [`World::state_hashes`](crate::World::state_hashes).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeHashes(BTreeMap<String, StateHash>);

impl TypeHashes {
    /// The names and the hashes, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, StateHash)> {
        self.0.iter().map(|(name, hash)| (name.as_str(), *hash))
    }

    /// The name of the first type whose hash is not the same in both. Types come before the world's own parts, such as
    /// "the nodes' places", which they usually cause to differ.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let names = self.0.keys().chain(other.0.keys()).map(String::as_str);
        let differing = names.filter(|&name| self.0.get(name) != other.0.get(name));
        differing.min_by_key(|&name| ([CLOCKS, RANDOM, CANVASES, TREE, PLACES].contains(&name), name))
    }
}

const CLOCKS: &str = "the clocks and scenes";
const RANDOM: &str = "the random streams";
const CANVASES: &str = "the canvases";
const TREE: &str = "the node tree";
const PLACES: &str = "the nodes' places";

/// Is given each piece of state, under the name of its type.
pub(crate) type Sink<'a> = dyn FnMut(&str, &dyn Fn(&mut StateHasher)) + 'a;

pub(crate) fn total(cx: &Context) -> StateHash {
    StateHasher::digest_of(|hasher| visit(cx, &mut |_, add| add(hasher)))
}

pub(crate) fn by_type(cx: &Context) -> TypeHashes {
    let mut hashers = BTreeMap::<String, StateHasher>::new();
    visit(cx, &mut |name, add| match hashers.get_mut(name) {
        Some(hasher) => add(hasher),
        None => add(hashers.entry(name.to_owned()).or_default()),
    });
    let used = hashers.into_iter().filter(|(_, hasher)| hasher.digest() != StateHasher::default().digest());
    TypeHashes(used.map(|(name, hasher)| (name, hasher.digest())).collect())
}

fn visit(cx: &Context, sink: &mut Sink<'_>) {
    let (mut nodes, mut numbers, mut canvases) = (SideTable::default(), SideTable::default(), Vec::new());
    let mut number = |canvas: CanvasId| {
        if cx.canvases.contains_key(canvas) && !numbers.contains_key(canvas) {
            canvases.push(canvas);
            numbers.insert(canvas, canvases.len());
        }
    };
    cx.stage_order.iter().for_each(|&stage| number(cx.stages[stage].screen));
    for (node, place) in hashed_nodes(cx).zip(1..) {
        nodes.insert(node, place);
        number(cx.tree.details(Slot::of(node)).canvas);
    }
    with_hashed_ids(cx, nodes, numbers.clone(), || {
        visit_stages(cx, sink);
        for rect in canvases.iter().map(|&canvas| cx.canvases[canvas].rect) {
            sink(CANVASES, &|hasher| hasher.add_floats([rect.min, rect.max].iter().flat_map(Vec2::to_array)));
        }
        visit_nodes(cx, &numbers, sink);
        cx.hash_resources(sink);
    });
}

fn visit_stages(cx: &Context, sink: &mut Sink<'_>) {
    for stage in cx.stage_order.iter().map(|&stage| &cx.stages[stage]) {
        sink(RANDOM, &|hasher| hasher.add(&stage.random));
        sink(CLOCKS, &|hasher| {
            hasher.add((stage.ticks, stage.paused, stage.has_quit));
            for scene in stage.scenes.iter().map(|&scene| &cx.scenes[scene]) {
                hasher.add((&scene.name, scene.paused));
            }
        });
    }
}

fn visit_nodes(cx: &Context, canvases: &SideTable<CanvasId, usize>, sink: &mut Sink<'_>) {
    for node in hashed_nodes(cx).map(|node| &cx.tree[Slot::of(node)]) {
        let details = cx.tree.details_of(node);
        sink(TREE, &|hasher| {
            let flags = node.flags & (flag::OWN_ACTIVE | flag::OWN_VISIBLE | flag::GROUP);
            let canvas = canvases.get(details.canvas).map_or(0, |&number| number as u64);
            hasher.add((node.depth, flags, canvas, details.layer, details.order, node.mask, details.name()));
            cx.tags(node.id).for_each(|tag| hasher.add(tag));
        });
        sink(PLACES, &|hasher| {
            let local = cx.tree.local(Slot::of(node.id));
            let vectors = [local.position, local.scale, local.pivot, node.size];
            hasher.add_floats(vectors.iter().flat_map(Vec2::to_array).chain([local.rotation, local.skew]));
        });
        cx.hash_components(node.id, &details.columns, sink);
        cx.hash_behaviours(node.id, sink);
    }
}
