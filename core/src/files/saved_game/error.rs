//! Why a game could not be saved or loaded.

use crate::error::Error;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::store::node::flag;

/// Why a [`SavedGame`](crate::SavedGame) could not be made or loaded. It comes inside [`Error::Other`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SavedGameError {
    /// The stage has state that a saved game cannot hold.
    #[error("cannot save {what} of {owner}: {why}")]
    #[non_exhaustive]
    Unsaveable {
        /// The node that has it, if any does.
        node: Option<NodeId>,
        /// That node in words, or else its scene or the stage.
        owner: String,
        /// What it is, as in `the component Health`.
        what: String,
        /// What stands in the way.
        why: String,
    },
    /// The bytes are not those of a saved game.
    #[error("this is not a saved game")]
    NotAGame,
    /// The bytes have been cut off or changed.
    #[error("the saved game is damaged")]
    Damaged,
    /// It has this version of the format, which a later release of Viewfinder wrote.
    #[error("the saved game is of version {0}, which only a newer program can read")]
    Newer(u32),
    /// It is whole, but has something that this program does not know or cannot read.
    #[error("the saved game does not fit this program: {0}")]
    Mismatch(String),
}

pub(crate) fn unsaveable(
    cx: &Context,
    node: Option<NodeId>,
    what: impl ToString,
    why: impl ToString,
) -> Error {
    let owner = node.map_or_else(|| "the stage".to_owned(), |node| describe(cx, node));
    Error::other(SavedGameError::Unsaveable { node, owner, what: what.to_string(), why: why.to_string() })
}

pub(crate) fn mismatch(why: impl ToString) -> Error {
    Error::other(SavedGameError::Mismatch(why.to_string()))
}

/// A node in words that lead to it, also if it has no name.
fn describe(cx: &Context, node: NodeId) -> String {
    let Ok(entry) = cx.entry(node) else { return format!("{node:?}") };
    let details = cx.tree.details_of(entry);
    let named_ancestor = || cx.ancestors(node).find_map(|above| cx.name(above));
    let scene = match &cx.scenes[details.scene] {
        _ if cx.stages[details.stage].base == details.scene => "the stage".to_owned(),
        scene => format!("the scene {:?}", scene.name),
    };
    match (entry.has(flag::ROOT), cx.name(node), named_ancestor()) {
        (true, ..) => scene,
        (_, Some(name), _) => format!("the node {name:?}"),
        (_, None, Some(above)) => format!("{node:?} under the node {above:?}"),
        (_, None, None) => format!("{node:?} in {scene}"),
    }
}
