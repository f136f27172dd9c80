//! The walk from a point of one canvas down through its cameras, from the top of the picture to the bottom.

use std::ops::ControlFlow;

use glam::Vec2;
#[allow(unused_imports)]
use viewfinder_core::internal::Extensions;
use viewfinder_core::internal::{Placement, Slot, placement};
use viewfinder_core::{Context, Group, Mask, NodeId};

use super::collider::{Collider, rounded_box_contains};
use super::hit::{Hit, HitPath, Step};
use super::home::{Form, Homes};
use super::index::{PickIndex, to_local};
use super::underlay::SurfacePoint;

/// Something that the walk meets.
#[derive(Clone, Copy)]
pub(crate) enum Met {
    /// The extent of a canvas, before anything on it.
    Canvas,
    Node {
        node: NodeId,
        local: Vec2,
        surface: Option<SurfacePoint>,
    },
    /// An opaque background or a 3D view, after everything on it.
    Floor,
}

impl Met {
    #[inline]
    pub fn into_hit(self, path: &HitPath, point: Vec2) -> Option<Hit> {
        let Self::Node { node, local, surface } = self else { return None };
        Some(Hit { node, local, point, path: path.copied(), surface })
    }
}

/// The clipping groups around a node, innermost first, with their corner radii.
pub(super) fn clips<'a>(
    cx: &'a Context,
    node: &Placement,
) -> impl Iterator<Item = (Placement, f32)> + use<'a> {
    let outer = |group: Option<Slot>| placement(cx, group?);
    let groups = std::iter::successors(outer(node.group), move |group| outer(group.group));
    groups.filter_map(|group| Some((group, cx.get::<Group>(group.node).ok()?.clip_radius()?)))
}

pub(super) fn is_clipped(cx: &Context, node: &Placement, point: Vec2) -> bool {
    clips(cx, node)
        .any(|(group, radius)| !rounded_box_contains(group.size, radius, to_local(group.world, point)))
}

struct Walk<'a, V> {
    cx: &'a Context,
    index: &'a PickIndex,
    /// Whether the index can be believed without a look at the nodes.
    is_current: bool,
    path: HitPath,
    visit: V,
}

/// Calls `visit` with what lies at a point of the path's canvas, from the top down, until it breaks. Each call gets
/// the path and the point on that path's canvas.
#[inline]
pub(crate) fn walk(
    cx: &Context,
    path: HitPath,
    point: Vec2,
    visit: impl FnMut(Met, &HitPath, Vec2) -> ControlFlow<()>,
) {
    if let Some(index) = cx.extension::<PickIndex>() {
        _ = Walk { cx, index, is_current: index.is_current(cx), path, visit }.canvas(point, Mask::ALL);
    }
}

impl<V: FnMut(Met, &HitPath, Vec2) -> ControlFlow<()>> Walk<'_, V> {
    /// The canvas graph has no cycles and a limited depth, which bounds this recursion.
    fn canvas(&mut self, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let (cx, id) = (self.cx, self.path.canvas());
        let Some(canvas) = cx.canvas(id).ok().filter(|canvas| canvas.rect().contains(point)) else {
            return ControlFlow::Continue(());
        };
        (self.visit)(Met::Canvas, &self.path, point)?;
        let index = self.index;
        if let Some(nodes) = index.of(id) {
            let homes = Homes { cx, all: &index.homes };
            nodes.visit_point(homes, point, &index.has_overdrawn, |slot| self.node(slot, point, mask))?;
        }
        let underlay = index.underlay.as_ref().filter(|underlay| (underlay.covers)(cx, id));
        if let Some(underlay) = underlay {
            (underlay.answer)(cx, id, point, mask, &mut |hit| {
                if let Some((step, canvas, inner)) = hit.worn {
                    self.enter(step.into(), canvas, inner, Mask::ALL)?;
                }
                (self.visit)(
                    Met::Node { node: hit.node, local: hit.local, surface: Some(hit.surface) },
                    &self.path,
                    point,
                )
            })?;
        }
        if underlay.is_some() || canvas.background().is_opaque() {
            (self.visit)(Met::Floor, &self.path, point)?;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn enter(
        &mut self,
        step: Step,
        canvas: viewfinder_core::CanvasId,
        point: Vec2,
        mask: Mask,
    ) -> ControlFlow<()> {
        let host = self.path.canvas();
        self.path.push(step, canvas);
        let flow = self.canvas(point, mask);
        self.path.pop(host);
        flow
    }

    #[inline]
    fn node(&mut self, slot: Slot, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let home = &self.index.homes[slot.index()];
        if !self.is_current || !matches!(home.form, Form::Plain | Form::PlainCamera) {
            return self.examine(slot, home.form, point, mask);
        }
        let local = point - home.extent.corner;
        if !rounded_box_contains(home.extent.size, 0.0, local) || !mask.intersects(Mask::DEFAULT) {
            return ControlFlow::Continue(());
        }
        let node = slot.node(home.generation);
        match (home.form == Form::PlainCamera).then(|| self.index.portal(slot)).flatten() {
            Some(portal) => self.enter(
                Step::camera(node),
                portal.canvas,
                portal.inward.transform_point2(point),
                portal.mask,
            ),
            None => (self.visit)(Met::Node { node, local, surface: None }, &self.path, point),
        }
    }

    #[inline(never)]
    fn examine(&mut self, slot: Slot, form: Form, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let cx = self.cx;
        // The world may have changed since it last settled.
        let Some(placed) = placement(cx, slot).filter(|node| node.is_shown && node.mask.intersects(mask))
        else {
            return ControlFlow::Continue(());
        };
        if placed.group.is_some() && is_clipped(cx, &placed, point) {
            return ControlFlow::Continue(());
        }
        let local = to_local(placed.world, point);
        let is_hit = if self.is_current && form == Form::Box {
            rounded_box_contains(placed.size, 0.0, local)
        } else {
            let portal = self.index.portal(slot).filter(|_| placed.is_camera);
            if let Some(portal) =
                portal.filter(|portal| rounded_box_contains(placed.size, portal.corner_radius, local))
            {
                self.enter(
                    Step::camera(placed.node),
                    portal.canvas,
                    portal.inward.transform_point2(point),
                    portal.mask,
                )?;
            }
            portal.is_none_or(|portal| portal.has_collider)
                && cx.get::<Collider>(placed.node).is_ok_and(|collider| collider.contains(placed.size, local))
        };
        if is_hit {
            (self.visit)(Met::Node { node: placed.node, local, surface: None }, &self.path, point)?;
        }
        ControlFlow::Continue(())
    }
}

/// Where a pointer lands: on a node, on a floor, or else on the canvas where it started.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Landing {
    pub path: HitPath,
    pub node: Option<(NodeId, Vec2, Option<SurfacePoint>)>,
}

impl Landing {
    pub fn target(&self) -> Option<NodeId> {
        self.node.map(|(node, ..)| node)
    }

    /// The first place that `accept` takes: it is given each node, and `None` for each floor.
    pub fn find(
        cx: &Context,
        start: HitPath,
        point: Vec2,
        accept: impl Fn(Option<NodeId>) -> bool,
    ) -> Option<Self> {
        let mut found = None;
        walk(cx, start, point, |met, path, _| {
            let node = match met {
                Met::Canvas => return ControlFlow::Continue(()),
                Met::Node { node, local, surface } => Some((node, local, surface)),
                Met::Floor => None,
            };
            if !accept(node.map(|(node, ..)| node)) {
                return ControlFlow::Continue(());
            }
            found = Some(Self { path: path.copied(), node });
            ControlFlow::Break(())
        });
        found
    }
}
