//! Reading, setting and copying registered components by name, for tools that do not know their types.

use super::document::live::{hold_assets, names_around};
use super::notation::{fields_of, join};
use super::references::with_live_ids;
use super::register::read_named;
use crate::error::{Error, Result};
use crate::files::value::Value;
use crate::suggest::did_you_mean;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::registry::{Defaults, ValueAccess, Write, component_types, types};

/// One field of a registered component.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name. A component that is no struct with named fields has one field, whose name is empty.
    pub name: String,
    /// Its value, in the notation of scene files.
    pub value: String,
}

fn not_found<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let hint = did_you_mean(name, known).map_or(String::new(), |hint| format!("; {hint}"));
    Error::other(format!("there is no {what} `{name}` here{hint}"))
}

/// The type of the node's component that is registered under this name.
fn registered(cx: &Context, node: NodeId, component: &str) -> Result<(Write, ValueAccess)> {
    cx.entry(node)?;
    let all =
        || component_types(cx, node).filter_map(|info| Some((info.name(), info.write.zip(info.value)?)));
    let found = all().find(|(name, _)| *name == component).map(|(_, access)| access);
    found.ok_or_else(|| not_found("registered component", component, all().map(|(name, _)| name)))
}

fn write(cx: &Context, node: NodeId, component: &str) -> Result<String> {
    registered(cx, node, component)?.0(cx, node, component, Defaults::Write)
}

/// The node's component that is registered under this name, as a tree.
pub fn component_value(cx: &Context, node: NodeId, component: &str) -> Result<Value> {
    let get = || (registered(cx, node, component)?.1.get)(cx, node);
    match names_around(cx, node) {
        Some((_, names)) => names.write(cx, get),
        None => with_live_ids(cx, get),
    }
}

/// Puts a component that is read from a tree on the node, in the place of its own if it has one. [`Value::Blank`] gives a
/// plain one. Fields that serde skips start afresh. A tree that cannot be read, or that the component refuses, changes nothing.
pub fn set_component_value(cx: &mut Context, node: NodeId, component: &str, value: &Value) -> Result {
    let all = || types(cx).into_iter().filter_map(|info| Some((info.name(), info.value?)));
    let found = all().find(|(name, _)| *name == component).map(|(_, access)| access);
    let access =
        found.ok_or_else(|| not_found("registered component", component, all().map(|(name, _)| name)))?;
    let attach = match names_around(cx, node) {
        Some((root, names)) => {
            let (attach, assets) = names.read(cx, |_| (access.read)(value));
            hold_assets(cx, root, assets);
            attach
        }
        None => with_live_ids(cx, || {
            // A tree knows images only by their numbers, which writing the component gives them again.
            _ = (access.get)(cx, node);
            (access.read)(value)
        }),
    };
    attach?(cx, node)
}

/// A number that changes when a registered component of any type that the node has does, on any node.
pub fn registered_revision(cx: &mut Context, node: NodeId) -> u64 {
    let types: Vec<_> = component_types(cx, node).filter_map(|info| info.value).collect();
    types.iter().map(|access| (access.revision)(cx)).fold(types.len() as u64, u64::wrapping_add)
}

/// The fields of the node's component that is registered under this name.
pub fn component_fields(cx: &Context, node: NodeId, component: &str) -> Result<Vec<Field>> {
    let text = with_live_ids(cx, || write(cx, node, component))?;
    Ok(fields_of(&text)
        .into_iter()
        .map(|(name, value)| Field { name: name.into(), value: value.into() })
        .collect())
}

/// Sets one field of a registered component, by putting a changed copy in its place. Fields that serde skips start
/// afresh. A value that cannot be read, or that the component refuses, changes nothing.
pub fn set_component_field(
    cx: &mut Context,
    node: NodeId,
    component: &str,
    field: &str,
    value: &str,
) -> Result {
    let attach = with_live_ids(cx, || {
        let old = write(cx, node, component)?;
        let mut fields = fields_of(&old);
        let at = fields.iter().position(|(name, _)| *name == field);
        let at = at.ok_or_else(|| not_found("field", field, fields.iter().map(|(name, _)| *name)))?;
        fields[at].1 = value;
        let new =
            format!("{component}{}", if field.is_empty() { format!("({value})") } else { join(fields) });
        read_named(cx, &new, 0..new.len())
            .map_err(|why| Error::other(format!("{component}: {}", why.message)))
    })?;
    attach(cx, node)
}

/// Gives a node a copy of another's registered component. The copy refers to the same nodes, canvases and assets.
pub fn copy_component(cx: &mut Context, component: &str, from: NodeId, to: NodeId) -> Result {
    let attach = with_live_ids(cx, || {
        write(cx, from, component).and_then(|text| Ok(read_named(cx, &text, 0..text.len())?))
    })?;
    attach(cx, to)
}

/// The components of a node that the app registered, each with its name and as JSON.
pub fn components_as_json(cx: &Context, node: NodeId) -> impl Iterator<Item = (&str, Result<String>)> {
    let all = component_types(cx, node).filter_map(|info| Some((info.name(), info.fields?.to_json)));
    all.map(move |(name, to_json)| (name, with_live_ids(cx, || to_json(cx, node))))
}
