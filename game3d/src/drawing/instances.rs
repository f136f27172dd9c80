//! Brings the moves of meshes into their bins, which only drawing needs.
//!
//! A settle takes up moves until every view is damaged, and leaves the rest for the next frame. So a mesh that moves in
//! many ticks between two frames, as in a seek or on a server, is placed once.

use viewfinder_core::internal::nodes::LOOK_AHEAD;
use viewfinder_core::{Context, NodeId};

use super::mesh_bins::MeshBins;
use super::views::Views;
use crate::space::transform_tree::{Pending, Reader, TransformTree};

#[derive(Clone, Default)]
struct Moved(Vec<(NodeId, Pending)>);
viewfinder_core::resource!(Moved, Cache);

/// Damages the views that see a mesh which has moved.
pub(super) fn damage_for_moves(cx: &mut Context) {
    let mut most = 1;
    while cx.resource_mut::<TransformTree>().pending_count(Reader::Instances) > 0 {
        if cx.resource_mut::<Views>().are_all_damaged() {
            return cx.resource_mut::<TransformTree>().prune_pending(Reader::Instances);
        }
        take_up(cx, most, true);
        most *= 4;
    }
}

/// Takes up the moves that are left. Every view has been damaged since they were made.
pub(super) fn finish_moves(cx: &mut Context) {
    if cx.resource().is_some_and(|places: &TransformTree| places.pending_count(Reader::Instances) > 0) {
        take_up(cx, usize::MAX, false);
    }
}

fn take_up(cx: &mut Context, most: usize, damages: bool) {
    let (mut moved, mut views) =
        (std::mem::take(cx.resource_mut::<Moved>()), std::mem::take(cx.resource_mut::<Views>()));
    cx.resource_mut::<TransformTree>().take_pending(Reader::Instances, most, &mut moved.0);
    cx.with_resource(|cx, mesh_bins: &mut MeshBins| {
        let Some(places) = cx.resource::<TransformTree>() else { return };
        for (at, &(node, _)) in moved.0.iter().enumerate() {
            if let Some(&(next, _)) = moved.0.get(at + LOOK_AHEAD / 2) {
                mesh_bins.prefetch(next);
                places.prefetch(next);
            }
            let Some(place) = places.find(node) else { continue };
            mesh_bins.update_transform(place, |both| {
                if damages {
                    both.into_iter().for_each(|drawn_bounds| views.damage(drawn_bounds));
                }
            });
        }
    });
    *cx.resource_mut() = moved;
    *cx.resource_mut() = views;
}
