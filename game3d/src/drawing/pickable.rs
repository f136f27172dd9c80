//! Which meshes the pointer can reach, and what a hit on one stands for.

use std::cell::RefMut;

use viewfinder_core::{Context, Mask, NodeId};

use super::mesh_bins::MeshBins;
use super::pick_index::MeshTree;
use super::tint::{ModelPart, ModelTint};
use super::views::View;
use super::worn_canvas::{PartOfParent, Unpickable};

/// The tree over all shown meshes, as they are now.
#[inline]
pub(super) fn mesh_tree(mesh_bins: &MeshBins) -> RefMut<'_, MeshTree> {
    mesh_bins.index.current(|| {
        let bins = mesh_bins.bins.iter();
        bins.flat_map(|(id, bin)| {
            bin.slots.iter().copied().enumerate().map(move |at| bin.indexed(id, at, &bin.world(at.0)))
        })
    })
}

/// The node that a hit on a mesh is reported on.
pub(super) fn owner_of(cx: &Context, mesh: NodeId) -> NodeId {
    if cx.has::<PartOfParent>(mesh) { cx.ancestors(mesh).next().unwrap_or(mesh) } else { mesh }
}

/// The root of the nearest model that a node is, or is under.
pub(super) fn model_of(cx: &Context, node: NodeId) -> Option<NodeId> {
    std::iter::once(node).chain(cx.ancestors(node)).find(|&above| cx.has::<ModelTint>(above))
}

/// Whether a view, through cameras with this `mask`, lets the pointer reach a mesh on these channels.
pub(super) fn is_pickable(cx: &Context, view: &View, mesh: NodeId, channels: Mask, mask: Mask) -> bool {
    let whole = if cx.has::<ModelPart>(mesh) { model_of(cx, mesh) } else { None };
    channels.intersects(mask)
        && channels.intersects(view.viewpoint.eye.mask)
        && cx.is_shown(mesh)
        && !whole.into_iter().chain([owner_of(cx, mesh)]).any(|node| cx.has::<Unpickable>(node))
}
