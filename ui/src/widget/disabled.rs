//! Subtrees that are shown but cannot be used.

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{on_reparent, settle_again};
use viewfinder_core::{Component, Context, NodeId, Result, StateHasher};

/// Dims the widgets on and under this node, and keeps input and the focus from them. They still stop the pointer.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Disabled;

/// Spares worlds that never disable anything the walk up the tree.
#[derive(Clone, Default)]
struct AnyDisabled(bool);
viewfinder_core::resource!(AnyDisabled, Cache);

pub(crate) fn is_disabled(cx: &Context, node: NodeId) -> bool {
    cx.resource::<AnyDisabled>().is_some_and(|any| any.0)
        && std::iter::once(node).chain(cx.ancestors(node)).any(|node| cx.has::<Disabled>(node))
}

fn repaint_subtree(cx: &mut Context, root: NodeId) {
    for node in std::iter::once(root).chain(cx.descendants(root)).collect::<Vec<_>>() {
        cx.repaint(node);
    }
    settle_again(cx);
}

impl Component for Disabled {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<AnyDisabled>().0 = true;
        on_reparent(cx, |cx, node, parent, _| {
            let is_under = |parent: Option<NodeId>| parent.is_some_and(|parent| is_disabled(cx, parent));
            if is_under(parent) != is_under(cx.parent(node)) {
                repaint_subtree(cx, node);
            }
        });
        repaint_subtree(cx, node);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        repaint_subtree(cx, node);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add("disabled");
    }
}
