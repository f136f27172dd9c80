//! What nodes have that a scene file does not keep.

use std::any::type_name;
use std::fmt;

use super::file::HeldInactive;
use super::references::with_writing;
use super::registry::Registry;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::nodes::hierarchy::Unsaved;

/// Something of a node that its scene file does not have. It prints as, say, `the behaviour Spin of the node "wheel"`.
///
/// What a component's own hooks add is not left out, since they add it again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The node.
    pub node: NodeId,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What it is, in words for people, such as `the component List` or `a listener for Click`.
    pub what: String,
}

impl LeftOut {
    pub(super) fn new(cx: &Context, node: NodeId, what: impl Into<String>) -> Self {
        Self { node, name: cx.name(node).map(str::to_owned), what: what.into() }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{} of the node {name:?}", self.what),
            None => write!(f, "{} of {:?}", self.what, self.node),
        }
    }
}

/// Names what a node has outside its components, such as a velocity.
pub type LeftOutCheck = fn(&Context, NodeId) -> Option<&'static str>;

#[derive(Default)]
struct Checks(Vec<LeftOutCheck>);

/// Has every node that is written asked for something that its file lacks.
pub fn register_left_out(cx: &mut Context, check: LeftOutCheck) {
    cx.extension_mut::<Checks>().0.push(check);
}

/// While a component is being serialised: says that a part of it is not. Outside a scene file it does nothing.
pub fn note_left_out(what: &'static str) {
    with_writing(|state| state.noted.push(what));
}

/// A type's name without its modules and parameters.
fn short(name: &str) -> &str {
    name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name)
}

/// What is left out of a node whose components have just been written, each thing once.
pub(super) fn left_out_of(cx: &Context, registry: &Registry, node: NodeId) -> Vec<LeftOut> {
    let columns = cx.entry(node).into_iter().flat_map(|entry| &entry.columns).copied();
    let marks = [type_name::<Unsaved>(), type_name::<HeldInactive>()];
    let components = columns
        .filter(|&column| cx.explicit_components.has(column, Slot::of(node)))
        .map(|column| cx.component_hooks()[usize::from(column)].name)
        .filter(|name| !registry.writers.contains_key(name) && !marks.contains(name))
        .map(|name| format!("the component {}", short(name)));
    // Timers, tweens and the like go by a description instead of a type.
    let behaviours = cx.behaviours_added_explicitly(node).map(|name| match name.contains("::") {
        true => format!("the behaviour {}", short(name)),
        false => name.to_owned(),
    });
    let listeners = cx.listeners_added_explicitly(node).map(|name| format!("a listener for {}", short(name)));
    let checks = cx.extension::<Checks>().into_iter().flat_map(|checks| &checks.0);
    let noted = with_writing(|state| std::mem::take(&mut state.noted)).unwrap_or_default();
    let others = checks.filter_map(|check| check(cx, node)).chain(noted).map(str::to_owned);

    let mut all = Vec::<LeftOut>::new();
    for what in components.chain(behaviours).chain(listeners).chain(others) {
        if all.iter().all(|other| other.what != what) {
            all.push(LeftOut::new(cx, node, what));
        }
    }
    all
}
