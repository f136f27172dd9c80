//! Which meshes the pointer can reach, and what a hit on one stands for.

use std::cell::RefMut;

use viewfinder_core::internal::nodes::LOOK_AHEAD;
use viewfinder_core::{Context, Mask, NodeId};

use super::mesh_bins::MeshBins;
use super::pick_index::MeshTree;
use super::tint::{ModelPart, ModelTint};
use super::views::View;
use super::worn_canvas::{PartOfParent, Unpickable};
use crate::space::transform_tree::TransformTree;

/// The shown meshes and their places, once there are any.
#[inline]
pub(super) fn meshes(cx: &Context) -> Option<(&MeshBins, &TransformTree)> {
    cx.resource().zip(cx.resource())
}

/// The tree over all shown meshes, as of the last settle.
#[inline]
pub(super) fn mesh_tree<'a>(mesh_bins: &'a MeshBins, places: &TransformTree) -> RefMut<'a, MeshTree> {
    let members = || mesh_bins.bins.values().flat_map(|bin| &bin.members);
    let all = || members().filter_map(|member| mesh_bins.indexed(places.find(member.node)?));
    let mut tree = mesh_bins.index.tree(all);
    places.take_escaped(|nodes| follow_moves(&mut tree, mesh_bins, places, nodes));
    tree
}

#[inline(never)]
fn follow_moves(tree: &mut MeshTree, mesh_bins: &MeshBins, places: &TransformTree, nodes: &[NodeId]) {
    for (at, &node) in nodes.iter().enumerate() {
        if let Some(&next) = nodes.get(at + LOOK_AHEAD / 2) {
            places.prefetch(next);
            mesh_bins.prefetch_member(next).into_iter().for_each(|slot| tree.prefetch(slot));
        }
        if let Some(mesh) = places.find(node).and_then(|place| mesh_bins.indexed(place)) {
            tree.update(mesh);
        }
    }
    tree.refit();
}

/// The node that a hit on a mesh is reported on.
#[inline]
pub(super) fn owner_of(cx: &Context, mesh: NodeId) -> NodeId {
    if cx.has::<PartOfParent>(mesh) { cx.ancestors(mesh).next().unwrap_or(mesh) } else { mesh }
}

/// The root of the nearest model that a node is, or is under.
pub(super) fn model_of(cx: &Context, node: NodeId) -> Option<NodeId> {
    std::iter::once(node).chain(cx.ancestors(node)).find(|&above| cx.has::<ModelTint>(above))
}

/// Whether a view, through cameras with this `mask`, lets the pointer reach a mesh on these channels.
#[inline]
pub(super) fn is_pickable(cx: &Context, view: &View, mesh: NodeId, channels: Mask, mask: Mask) -> bool {
    let whole = if cx.has::<ModelPart>(mesh) { model_of(cx, mesh) } else { None };
    channels.intersects(mask)
        && channels.intersects(view.viewpoint.eye.mask)
        && cx.is_shown(mesh)
        && !whole.into_iter().chain([owner_of(cx, mesh)]).any(|node| cx.has::<Unpickable>(node))
}
