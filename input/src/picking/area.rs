//! Finding the nodes in a rectangle or a circle.

use glam::{Affine2, Vec2};
use viewfinder_core::extend::{Placement, placement};
use viewfinder_core::internal::cameras::{screen_sized_pivot, try_invert};
use viewfinder_core::internal::nodes::compare_stacking;
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Rect};

use super::collider::Collider;
use super::hit::{HitPath, shown_camera};
use super::hit_test::clips;
use super::index::PickIndex;
use super::polygon::{clip_to_rect, winding};

/// A region to search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// A rectangle.
    Rect(Rect),
    /// A circle, from its centre and radius. It is exact to 0.03% of the radius.
    Circle(Vec2, f32),
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect)
    }
}

impl Area {
    /// As a convex polygon, which stays one under any transform or clip.
    pub(super) fn polygon(&self) -> Vec<Vec2> {
        const SIDES: u16 = 128;
        let points: Vec<Vec2> = match *self {
            Self::Rect(rect) if rect.min.cmple(rect.max).all() => rect.corners().into(),
            Self::Circle(center, radius) if radius >= 0.0 => {
                let angle = |side| f32::from(side) * std::f32::consts::TAU / f32::from(SIDES);
                (0..SIDES).map(|side| center + Vec2::from_angle(angle(side)) * radius).collect()
            }
            _ => Vec::new(),
        };
        if points.iter().all(|point| point.is_finite()) { points } else { Vec::new() }
    }
}

pub(super) fn mapped(points: &[Vec2], map: Affine2) -> Vec<Vec2> {
    points.iter().map(|&point| map.transform_point2(point)).collect()
}

pub(super) fn within_box(points: Vec<Vec2>, size: Vec2) -> Vec<Vec2> {
    clip_to_rect(points, Rect::from_size(size))
}

/// The rounding of a clip's corners is left out here.
fn overlaps(cx: &Context, node: &Placement, area: &[Vec2]) -> Option<bool> {
    let collider = cx.get::<Collider>(node.node).ok()?;
    let mut area = area.to_vec();
    for (group, _) in clips(cx, node) {
        area = mapped(&within_box(mapped(&area, try_invert(group.world)?), group.size), group.world);
    }
    let area = Some(mapped(&area, try_invert(node.world)?)).filter(|area| !area.is_empty())?;
    if let Some(pivot) = screen_sized_pivot(cx, node.node) {
        return Some(winding(&area, pivot) != 0);
    }
    Some(match collider.sprites(cx, node.node) {
        Some(batch) => (batch.sprites_in(Rect::around(area.iter().copied())))
            .filter_map(|index| batch.corners(index))
            .any(|corners| Collider::polygon(corners).overlaps(node.size, &area)),
        None => collider.overlaps(node.size, &area),
    })
}

/// The nodes of a canvas whose colliders touch a convex polygon, from the top down, and then the meshes in it.
pub(super) fn nodes_in(cx: &Context, canvas: CanvasId, area: Vec<Vec2>, mask: Mask) -> Vec<NodeId> {
    let Some((index, extent)) = cx.resource::<PickIndex>().zip(cx.canvas(canvas).ok()) else {
        return Vec::new();
    };
    let area = clip_to_rect(area, extent.rect());
    if area.is_empty() {
        return Vec::new();
    }
    let bounds = Rect::around(area.iter().copied());
    let mut slots = index.of(canvas).map(|nodes| nodes.near(bounds)).unwrap_or_default();
    slots.retain(|&slot| {
        let node = placement(cx, slot).filter(|node| node.is_shown && node.mask.intersects(mask));
        node.and_then(|node| overlaps(cx, &node, &area)) == Some(true)
    });
    slots.sort_unstable_by(|&a, &b| compare_stacking(cx, b, a));
    let meshes = index.underlay.iter().flat_map(|underlay| (underlay.nodes_in)(cx, canvas, &area, mask));
    slots.into_iter().filter_map(|slot| Some(placement(cx, slot)?.node)).chain(meshes).collect()
}

/// The nodes at the end of a path that are seen within a convex polygon of its root.
pub(super) fn nodes_along(cx: &Context, path: &HitPath, area: Vec<Vec2>) -> Option<Vec<NodeId>> {
    let (mut area, mut mask) = (area, Mask::ALL);
    for &step in path.is_intact(cx).then(|| path.steps())? {
        area = clip_to_rect(area, cx.canvas(step.ends(cx)?.0).ok()?.rect());
        (area, mask) = match shown_camera(cx, step.node).filter(|_| step.as_mesh().is_none()) {
            Some((_, lens, world)) => {
                let seen = within_box(mapped(&area, try_invert(world)?), lens.size);
                (mapped(&seen, lens.to_canvas), lens.camera.mask)
            }
            None => (area.into_iter().filter_map(|corner| step.inward(cx, corner)).collect(), Mask::ALL),
        };
    }
    Some(nodes_in(cx, path.canvas(), area, mask))
}
