//! Keeping the fields that an app's component does not read, such as those that a later build of the app wrote.

use serde::{Deserialize, Deserializer};

use super::tokens::rewrite;
use crate::error::Result;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// A value, and the names of the fields that it passed over, at any depth.
pub(super) struct WithUnknown<T>(pub T, pub Vec<String>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WithUnknown<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut names = Vec::new();
        let value = serde_ignored::deserialize(deserializer, |path| {
            if let serde_ignored::Path::Map { key, .. } = path {
                names.push(key);
            }
        })?;
        names.sort_unstable();
        names.dedup();
        Ok(Self(value, names))
    }
}

/// The components of a node that had unknown fields, as they were written, with the names of those fields.
#[derive(Clone, Default)]
struct UnknownFields(Vec<(String, Vec<String>)>);

impl Component for UnknownFields {
    const IS_TRANSIENT: bool = true;
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

fn is_same_component(a: &str, b: &str) -> bool {
    super::notation::name_of(a) == super::notation::name_of(b)
}

pub(super) fn remember(
    cx: &mut Context,
    node: NodeId,
    written: Option<String>,
    names: Vec<String>,
) -> Result {
    let Some(written) = written else { return Ok(()) };
    let UnknownFields(mut all) = cx.remove(node).unwrap_or_default();
    all.retain(|(other, _)| !is_same_component(other, &written));
    all.push((written, names));
    cx.insert(node, UnknownFields(all))
}

/// The names of the fields that a node's component was read without.
pub(super) fn names_of<'a>(cx: &'a Context, node: NodeId, component: &str) -> &'a [String] {
    find(cx, node, component).map_or(&[], |(_, names)| names)
}

fn find<'a>(cx: &'a Context, node: NodeId, component: &str) -> Option<&'a (String, Vec<String>)> {
    cx.get::<UnknownFields>(node).ok()?.0.iter().find(|(written, _)| is_same_component(written, component))
}

/// A component's new text, with the fields that it was read without.
pub(super) fn restore(cx: &Context, node: NodeId, new: String) -> String {
    find(cx, node, &new).map(|(old, names)| rewrite(old, &new, names)).unwrap_or(new)
}
