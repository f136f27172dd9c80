//! What nodes have that a scene file does not keep.

use std::fmt;

use super::references::with_writing;
use super::register::place_3d;
use crate::files::saved_game::references::with_writer;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::registry::short_type_name as short;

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

/// While a component is being serialised: says that a part of it is not. A scene file lists that, and a saved game fails.
pub fn note_left_out(what: &'static str) {
    with_writing(|state| state.noted.push(what));
    with_writer(|writer| writer.left_out.replace(Some(what)));
}

/// What is left out of a node whose components have just been written, each thing once.
pub(super) fn left_out_of(cx: &Context, node: NodeId) -> Vec<LeftOut> {
    let columns = cx.details(node).into_iter().flat_map(|details| &details.columns).copied();
    let components = columns
        .filter(|&column| cx.explicit_components.has(column, Slot::of(node)))
        .map(|column| cx.column_type(column))
        .filter(|info| !info.is_registered())
        .map(|info| format!("the component {}", info.name()));
    // Timers, tweens and the like go by a description instead of a type.
    let behaviours = cx.behaviours_added_explicitly(node).map(|name| match name.contains("::") {
        true => format!("the behaviour {}", short(name)),
        false => name.to_owned(),
    });
    let listeners = cx.listeners_added_explicitly(node).map(|name| format!("a listener for {}", short(name)));
    let velocity = place_3d(cx).is_some_and(|access| (access.is_moving)(cx, node)).then_some("the velocity");
    let noted = with_writing(|state| std::mem::take(&mut state.noted)).unwrap_or_default();
    let others = velocity.into_iter().chain(noted).map(str::to_owned);

    let mut all = Vec::<LeftOut>::new();
    for what in components.chain(behaviours).chain(listeners).chain(others) {
        if all.iter().all(|other| other.what != what) {
            all.push(LeftOut::new(cx, node, what));
        }
    }
    all
}
