//! Where Tab and the arrows take the focus.

use rustc_hash::FxHashMap;
use viewfinder_core::{Context, NodeId, Rect};
use viewfinder_input::{Input, Picking};

use super::scope::{FocusScope, focus_chain, stops, top_modal};
use crate::widget::intent::Arrow;

/// How much more a step to the side counts than one ahead.
const SIDEWAYS_COST: f32 = 3.0;

fn stops_in_scope(cx: &Context) -> Vec<(NodeId, bool)> {
    let around = focus_chain(cx).into_iter().find(|&node| cx.has::<FocusScope>(node));
    stops(cx, around.or_else(|| top_modal(cx)))
}

/// The stop after or before the focused node, going round at the ends.
pub(super) fn next_stop(cx: &Context, backwards: bool) -> Option<NodeId> {
    let mut all = stops_in_scope(cx);
    if backwards {
        all.reverse();
    }
    let start = all.iter().position(|stop| Some(stop.0) == cx.focused()).map_or(0, |index| index + 1);
    all.rotate_left(start);
    all.into_iter().find(|stop| stop.1).map(|stop| stop.0)
}

/// The nearest stop that lies this way from the focused node.
pub(super) fn stop_toward(cx: &Context, arrow: Arrow) -> Option<NodeId> {
    let from = cx.focused()?;
    let others: Vec<_> =
        stops_in_scope(cx).into_iter().filter(|it| it.1 && it.0 != from).map(|it| it.0).collect();
    // On its own canvas, "down" is down the page, however a camera turns that.
    let home = cx.canvas_of(from).ok();
    let on_canvas = |node| cx.world_bounds(node).ok().filter(|_| cx.canvas_of(node).ok() == home);
    let mut paths = FxHashMap::default();
    let on_screen = |node| {
        let canvas = cx.canvas_of(node).ok()?;
        let path = paths.entry(canvas).or_insert_with(|| cx.paths_to(canvas).into_iter().next());
        path.as_ref()?.bounds_on_root(cx, node, Rect::from_size(cx.size(node).ok()?))
    };
    let elsewhere: Vec<_> = others.iter().copied().filter(|&node| cx.canvas_of(node).ok() != home).collect();
    nearest(from, &others, arrow, on_canvas).or_else(|| nearest(from, &elsewhere, arrow, on_screen))
}

fn nearest(
    from: NodeId,
    others: &[NodeId],
    arrow: Arrow,
    mut bounds: impl FnMut(NodeId) -> Option<Rect>,
) -> Option<NodeId> {
    let (start, ahead) = (bounds(from)?, arrow.to_vec2());
    let aside = ahead.perp().abs();
    let costs = others.iter().filter_map(|&node| {
        let rect = bounds(node)?;
        let (offset, reach) = (rect.center() - start.center(), (rect.size() + start.size()) / 2.0);
        let gap = offset.dot(ahead) - reach.dot(ahead.abs());
        let side_gap = (offset.abs() - reach).dot(aside).max(0.0);
        // Between equals, the one whose leading edge lines up wins.
        let misalignment = (rect.min - start.min).abs().dot(aside) / 100.0;
        (gap > -1.0).then_some((node, gap + side_gap * SIDEWAYS_COST + misalignment))
    });
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node)
}
