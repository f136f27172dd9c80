//! How far a container's children are shifted by its [`Overflow`].

use glam::Vec2;
use viewfinder_core::extend::Slot;
use viewfinder_core::{Context, NodeId, Rect, Result};

use super::convert::pixels;
use super::overflow::Overflow;
use super::tree::LayoutTree;

/// The room left around a node that is scrolled into view, so that its focus ring shows.
const REVEAL_MARGIN: f32 = 6.0;

/// How far, in whole device pixels, a container's children are shifted.
pub(super) fn shift_of(cx: &mut Context, layout_tree: &LayoutTree, slot: Slot) -> Result<Vec2> {
    let (item, scale) = (&layout_tree[slot], layout_tree[slot].style.scale);
    let Ok(overflow) = cx.get_mut_quietly::<Overflow>(item.node) else { return Ok(Vec2::ZERO) };
    let ends = item.children.iter().map(|&child| {
        let (child, margin) =
            (&layout_tree[child], layout_tree[child].style.layout.margin.unwrap_or_default());
        child.origin + child.size + Vec2::new(margin.right, margin.bottom) * scale
    });
    let padding = item.style.layout.padding.unwrap_or_default();
    let padding = Vec2::new(pixels(padding.right, scale), pixels(padding.bottom, scale));
    let beyond = ends.fold(Vec2::ZERO, Vec2::max) + padding - item.given * scale;
    // Snapping can make content that fits a pixel too long.
    let scrolls = glam::BVec2::from(overflow.axes) & beyond.cmpgt(Vec2::ONE);
    let range = Vec2::select(scrolls, beyond.round() / scale, Vec2::ZERO);
    overflow.offset = overflow.offset.max(Vec2::ZERO).min(range);
    let (offset, applied) = (overflow.offset, overflow.applied);
    applied(cx, item.node, offset, range)?;
    Ok((offset * scale).round())
}

/// Moves the offset as little as shows the node that waits to be revealed. Returns whether there was one.
pub(super) fn reveal(cx: &mut Context, node: NodeId) -> Result<bool> {
    let target = cx.get_mut_quietly::<Overflow>(node)?.reveal.take();
    let Some(bounds) = target.and_then(|target| cx.world_bounds(target).ok()) else { return Ok(false) };
    let corners = bounds.corners().into_iter().filter_map(|corner| cx.to_local(node, corner).ok());
    let wanted = Rect::around(corners).grown(REVEAL_MARGIN);
    let step = (wanted.max - cx.size(node)?).max(Vec2::ZERO).min(wanted.min);
    cx.get_mut_quietly::<Overflow>(node)?.offset += step;
    Ok(true)
}
