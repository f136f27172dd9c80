//! What a point meets at one node: the exact test that follows the index's rough one.

use glam::{Mat2, Vec2};
use viewfinder_core::extend::{Placement, Slot, placement};
use viewfinder_core::{CanvasId, Context, Group, Mask, NodeId};

use super::canvas_index::CanvasIndex;
use super::collider::{is_hit, rounded_box_contains};
use super::index::{PickIndex, Portal, to_local};
use super::record::{Form, Records};
use super::underlay::UnderlayPicker;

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

/// A node that the pointer can see at a point.
#[derive(Clone, Copy)]
pub(super) struct Touch<'a> {
    pub node: NodeId,
    pub local: Vec2,
    /// Where the pointer goes first, if the node is a camera.
    pub portal: Option<&'a Portal>,
    /// Whether its collider holds the point.
    pub is_hit: bool,
}

/// A world and its index.
#[derive(Clone, Copy)]
pub(super) struct Picker<'a> {
    pub cx: &'a Context,
    pub index: &'a PickIndex,
    /// Whether the index can be believed without a look at the nodes.
    pub is_current: bool,
}

impl<'a> Picker<'a> {
    #[inline]
    pub fn of(cx: &'a Context) -> Option<Self> {
        let index = cx.resource::<PickIndex>()?;
        Some(Self { cx, index, is_current: index.is_current(cx) })
    }

    #[inline]
    pub fn records(self) -> Records<'a> {
        Records { cx: self.cx, all: &self.index.records }
    }

    /// What answers points beneath the 2D nodes of a canvas.
    #[inline]
    pub fn underlay(self, canvas: CanvasId) -> Option<&'a UnderlayPicker> {
        self.index.underlay.as_ref().filter(|underlay| (underlay.covers)(self.cx, canvas))
    }

    /// See [`CanvasIndex::top`].
    #[inline(always)]
    pub fn top(self, nodes: &CanvasIndex, point: Vec2) -> (Option<Slot>, bool) {
        nodes.top(self.records(), point, &self.index.has_overdrawn)
    }

    #[inline(always)]
    pub fn touch(self, slot: Slot, point: Vec2, mask: Mask) -> Option<Touch<'a>> {
        let record = &self.index.records[slot.index()];
        if !self.is_current || !matches!(record.form, Form::Plain | Form::PlainCamera) {
            return self.examine(slot, record.form, point, mask);
        }
        let local = point - record.extent.corner;
        if !rounded_box_contains(record.extent.size, 0.0, local) || !mask.intersects(Mask::DEFAULT) {
            return None;
        }
        let is_hit = record.form == Form::Plain;
        let portal = if is_hit { None } else { self.index.portal(slot) };
        Some(Touch { node: slot.node(record.generation), local, portal, is_hit })
    }

    #[inline(never)]
    fn examine(self, slot: Slot, form: Form, point: Vec2, mask: Mask) -> Option<Touch<'a>> {
        // Those take the path into account, and are found by themselves.
        if form == Form::ScreenSized {
            return None;
        }
        let cx = self.cx;
        // The world may have changed since it last settled.
        let placed = placement(cx, slot).filter(|node| node.is_shown && node.mask.intersects(mask))?;
        if placed.group.is_some() && is_clipped(cx, &placed, point) {
            return None;
        }
        let (node, local) = (placed.node, to_local(placed.world, point));
        if self.is_current && form == Form::Box {
            return Some(Touch {
                node,
                local,
                portal: None,
                is_hit: rounded_box_contains(placed.size, 0.0, local),
            });
        }
        let portal = self.index.portal(slot).filter(|_| placed.is_camera);
        let is_hit = portal.is_none_or(|portal| portal.has_collider)
            && is_hit(cx, node, placed.size, local, Mat2::IDENTITY);
        let portal = portal.filter(|portal| rounded_box_contains(placed.size, portal.corner_radius, local));
        Some(Touch { node, local, portal, is_hit })
    }
}
