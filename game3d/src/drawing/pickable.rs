//! Which meshes the pointer can reach, and what a hit on one stands for.

use std::cell::RefMut;

use viewfinder_core::{Context, Mask, NodeId};

use super::geometry::Geometry;
use super::mesh_bins::{Member, MeshBins};
use super::pick_index::MeshTree;
use super::tint::{ModelPart, ModelTint};
use super::views::View;
use super::worn_canvas::{PartOfParent, Unpickable};
use crate::collision::aabb::Aabb;

/// The tree over all shown meshes, as they are now.
#[inline]
pub(super) fn mesh_tree(mesh_bins: &MeshBins) -> RefMut<'_, MeshTree> {
    let all = || mesh_bins.bins.values().flat_map(|bin| &bin.members).map(|member| member.node);
    mesh_bins.index.current(all, |node| {
        let Some((bin, index)) = mesh_bins.find(node) else { return Aabb::EMPTY };
        if bin.members[index].pose_sphere.is_some() {
            let sphere = Some(bin.spheres[index]).filter(|sphere| sphere.is_finite());
            return sphere.map_or(Aabb::EMPTY, |it| Aabb::point(it.truncate().into()).grown(1.001 * it.w));
        }
        let (world, levels) = (bin.world(index), bin.key.levels.iter().filter_map(|it| it.geometry.as_ref()));
        let of = |geometry: &Geometry| geometry.bounds.transformed(&world).padded();
        let bounds = levels.fold(of(&bin.key.geometry), |all, level| all.union(&of(level)));
        if (bounds.max - bounds.min).is_finite() { bounds } else { Aabb::EMPTY }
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

pub(super) fn is_pickable(cx: &Context, view: &View, member: &Member, mask: Mask) -> bool {
    let whole = if cx.has::<ModelPart>(member.node) { model_of(cx, member.node) } else { None };
    member.mask.intersects(mask)
        && member.mask.intersects(view.viewpoint.eye.mask)
        && cx.is_shown(member.node)
        && !whole.into_iter().chain([owner_of(cx, member.node)]).any(|node| cx.has::<Unpickable>(node))
}
