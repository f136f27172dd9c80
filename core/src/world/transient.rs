//! Nodes that are no part of a game's state.

use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};

/// Leaves a node and its subtree out of [saved games](crate::SavedGame) and the state hash, as for a menu or a HUD.
///
/// One that a component's hook spawned is spawned again when a game is loaded, and one that was spawned
/// [persistently](Context::persistently) stays where it is. On a scene's root, it has the scene built afresh.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Transient;

impl Component for Transient {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The nodes of all stages in tree order, the scenes' hidden roots included, but for the [`Transient`] subtrees.
pub fn hashed_nodes(cx: &Context) -> impl Iterator<Item = NodeId> {
    let (tree, column) = (&cx.tree, cx.columns.of::<Transient>());
    let is_transient = move |slot: Slot| column.is_some_and(|column| column.row(slot).is_some());
    let next = move |&slot: &Slot| {
        let mut next = tree.after(slot, tree.top)?;
        while is_transient(next) {
            next = tree.after_subtree(next, tree.top)?;
        }
        Some(next)
    };
    std::iter::successors(Some(tree.top), next).skip(1).map(|slot| tree[slot].id)
}
