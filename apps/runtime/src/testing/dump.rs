//! The state, as JSON for outside checks.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use viewfinder_core::extend::stages;
use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::internal::tools::components_as_json;
use viewfinder_core::{Context, Error, NodeId, World};
use viewfinder_input::Input;

use super::dump_fields::with_own_fields;
use crate::error::RunError;
use crate::session::screen::{LastFrame, Screen};
use crate::session::space::position_of;

/// Fields can be added without raising it.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Dump<'a> {
    version: u32,
    tick: u64,
    scenes: Vec<&'a str>,
    hovered: Option<&'a str>,
    focused: Option<&'a str>,
    state_hash: String,
    nodes: Vec<NodeDump<'a>>,
    displays: Vec<Value>,
    frames_drawn: u64,
    last_frame: FrameDump,
    #[serde(skip_serializing_if = "Option::is_none")]
    shared: Option<Value>,
}

#[derive(Serialize)]
struct FrameDump {
    canvases_painted: usize,
    draw_calls: u32,
}

#[derive(Serialize)]
struct NodeDump<'a> {
    name: &'a str,
    position: Vec<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    /// For a node of an inner stage: the scene that owns it.
    #[serde(skip_serializing_if = "Option::is_none")]
    inner_scene: Option<&'a str>,
    /// Those that the app registered.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    components: BTreeMap<&'a str, Value>,
}

/// The nodes of every stage, the main one's first, in tree order.
fn all_nodes(cx: &mut Context) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for stage in stages(cx).to_vec() {
        nodes.extend(cx.in_stage(stage, |cx| Ok(cx.nodes().collect::<Vec<_>>())).unwrap_or_default());
    }
    nodes
}

fn describe(cx: &Context, node: NodeId) -> Option<NodeDump<'_>> {
    let name = cx.name(node)?;
    let position = match position_of(cx, node) {
        Some(position) => position.to_array().to_vec(),
        None => cx.world_transform(node).ok()?.translation.to_array().to_vec(),
    };
    let is_inner = cx.stage_of(node).ok()? != cx.stage();
    let inner_scene = cx.scene_name(cx.scene_of(node).ok()?).ok().filter(|_| is_inner);
    let read = |json: String| serde_json::from_str(&json).map_err(Error::other);
    let components = components_as_json(cx, node)
        .map(|(name, json)| {
            (name, json.and_then(read).unwrap_or_else(|why| json!({ "error": why.to_string() })))
        })
        .collect();
    Some(NodeDump { name, position, state: cx.state_name(node).map(str::to_owned), inner_scene, components })
}

fn describe_display(world: &World, screen: &Screen, display: &DisplayId) -> Option<Value> {
    let state = screen.state(world, display)?;
    let size =
        state.size.to_array().map(|side| if side.fract() == 0.0 { json!(side as u32) } else { json!(side) });
    Some(json!({ "name": &*display.name, "size": size }))
}

fn nearest_name(cx: &Context, node: Option<NodeId>) -> Option<&str> {
    std::iter::successors(node, |&node| cx.parent(node)).find_map(|node| cx.name(node))
}

pub(crate) fn to_json(world: &mut World, screen: &Screen) -> String {
    let nodes = all_nodes(world);
    let LastFrame { canvases_painted, draw_calls } = screen.last_frame;
    let dump = Dump {
        version: VERSION,
        tick: world.elapsed_ticks(),
        scenes: world.scenes().filter_map(|scene| world.scene_name(scene).ok()).collect(),
        hovered: nearest_name(world, world.hovered()),
        focused: nearest_name(world, world.focused()),
        state_hash: world.state_hash().to_string(),
        nodes: nodes.into_iter().filter_map(|node| describe(world, node)).collect(),
        displays: screen
            .displays(world)
            .iter()
            .filter_map(|id| describe_display(world, screen, id))
            .collect(),
        frames_drawn: screen.frames_drawn,
        last_frame: FrameDump { canvases_painted, draw_calls },
        shared: crate::shared::dump(world),
    };
    serde_json::to_string_pretty(&with_own_fields(world, dump))
        .expect("a dump has only strings, numbers and lists")
        + "\n"
}

pub(crate) fn write(world: &mut World, screen: &Screen, path: &Path) -> Result<(), RunError> {
    std::fs::write(path, to_json(world, screen)).map_err(|cause| RunError::write(path, cause))
}
