//! Picking the nodes and strokes that keep their size on screen.
//!
//! How much of a canvas they cover depends on the camera. So the index holds only the pivot or the middle line, and a
//! pick searches as far around its point as the largest of them reaches at that camera's zoom.

use glam::{Mat2, Vec2};
use viewfinder_core::extend::{Placement, Slot, placement};
use viewfinder_core::internal::cameras::{reach_from, screen_sized_pivot, try_invert, with_area};
use viewfinder_core::{Context, Mask, NodeId, Rect};

use super::canvas_index::CanvasIndex;
use super::collider::{Collider, is_hit};
use super::hit::HitPath;
use super::hit_test::{Picker, is_clipped};
use super::record::Form;

/// What the index holds of such a node, on its canvas, and how many pixels of the screen it reaches beyond that.
/// `bounds` are those of its collider.
#[inline]
pub(super) fn indexed_part(
    cx: &Context,
    placed: &Placement,
    collider: &Collider,
    bounds: Rect,
) -> Option<(Rect, f32)> {
    let (part, reach) = match screen_sized_pivot(cx, placed.node) {
        Some(pivot) => (Rect { min: pivot, max: pivot }, reach_from(pivot, bounds)),
        None => (bounds, collider.screen_width()? * 0.5),
    };
    Some((with_area(part.transformed(placed.world)), reach))
}

/// A point at the end of a path in a node's space as it is drawn there, and the map from that space to the screen's pixels.
pub(crate) fn seen_through(cx: &Context, path: &HitPath, node: NodeId, point: Vec2) -> Option<(Vec2, Mat2)> {
    let drawn = path.transform_of(cx, node)?;
    let to_local = try_invert(drawn)?.matrix2;
    Some((to_local * (point - drawn.translation), Mat2::from_diagonal(path.zoom(cx)) * drawn.matrix2))
}

/// Those that are hit at a point at the end of a path, from the bottom up, each with the point in its own space.
pub(super) fn hits(
    picker: Picker<'_>,
    nodes: &CanvasIndex,
    path: &HitPath,
    point: Vec2,
    mask: Mask,
) -> Vec<(NodeId, Vec2)> {
    let (cx, records) = (picker.cx, picker.records());
    let around = with_area(Rect::from_center(point, 2.0 * (nodes.reach + 1.0) / path.zoom(cx)));
    let hit = |slot: Slot| {
        let is_near =
            records.all[slot.index()].form == Form::ScreenSized && records.reach(slot).intersects(around);
        let placed =
            is_near.then(|| placement(cx, slot))?.filter(|it| it.is_shown && it.mask.intersects(mask))?;
        let (local, to_screen) = seen_through(cx, path, placed.node, point)?;
        (is_hit(cx, placed.node, placed.size, local, to_screen) && !is_clipped(cx, &placed, point))
            .then_some((placed.node, local))
    };
    let mut hits: Vec<_> = nodes.near(around).into_iter().filter_map(hit).collect();
    hits.sort_unstable_by(|a, b| records.compare(Slot::of(a.0), Slot::of(b.0)));
    hits
}
