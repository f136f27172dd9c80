//! The settling pass that lays out what changed, and gives nodes their boxes.

use glam::Vec2;
use taffy::{AvailableSpace, LayoutInput, Line, RequestedAxis, RunMode, Size, SizingMode};
use viewfinder_core::extend::{
    Change, ChangeListId, Slot, Step, has_changes, report_fault, settle_again, take_changes, watch_changes,
};
use viewfinder_core::internal::cameras::canvas_revision;
use viewfinder_core::internal::displays::scale_revision;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, Error, NodeId, Rect, Result};

use super::convert::pixels;
use super::scroll::{reveal, shift_of};
use super::solve::Solver;
use super::tree::{Checked, LayoutTree, Place};
use crate::layout::style::{Layout, Length};

/// Each round lays out one more level of roots that lie in each other. The tree is not deeper than this.
const ROUNDS: usize = 1100;

#[derive(Clone, Default)]
struct Requests {
    change_list: Option<ChangeListId>,
    nodes: Vec<NodeId>,
    scrolled: Vec<NodeId>,
    canvas_revision: u64,
}
viewfinder_core::resource!(Requests, Cache);

/// Has the node's layout and its widget's size asked for again when the world next settles.
pub(crate) fn relayout(cx: &mut Context, node: NodeId) {
    let requests = cx.resource_mut::<Requests>();
    requests.nodes.push(node);
    if requests.change_list.is_none() {
        let change_list = watch_changes(cx, Change::RESIZED | Change::RESTACKED | Change::CHILDREN);
        cx.resource_mut::<Requests>().change_list = Some(change_list);
        set_step(cx, Step::Layout, run);
    }
}

/// Like [`relayout`], from code that may run after the pass in a round of settling.
pub(crate) fn relayout_again(cx: &mut Context, node: NodeId) {
    relayout(cx, node);
    settle_again(cx);
}

/// Has a container's children shifted by its [`Overflow`](super::overflow::Overflow) again, without laying them out.
pub(crate) fn rescroll(cx: &mut Context, node: NodeId) {
    cx.resource_mut::<Requests>().scrolled.push(node);
    settle_again(cx);
}

impl Component for Layout {
    const IS_UI: bool = true;

    fn validate(&self) -> Result {
        self.check()
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let layout = cx.get::<Self>(node)?.clone();
        layout.check()?;
        relayout(cx, node);
        cx.insert(node, Checked(layout))
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        if cx.is_alive(node) && cx.remove::<Checked>(node).is_ok() {
            relayout_again(cx, node);
        }
        Ok(())
    }
}

/// How many containers this world has computed.
#[cfg(test)]
pub(crate) fn work_done(cx: &Context) -> u64 {
    cx.resource::<LayoutTree>().map_or(0, |layout_tree| layout_tree.work)
}

fn run(cx: &mut Context) {
    let Some(Requests { change_list: Some(change_list), nodes, scrolled, canvas_revision: seen }) =
        cx.resource()
    else {
        return;
    };
    let change_list = *change_list;
    if nodes.is_empty()
        && scrolled.is_empty()
        && *seen == canvas_revision(cx)
        && !has_changes(cx, change_list)
    {
        return;
    }
    let mut layout_tree = std::mem::take(cx.resource_mut::<LayoutTree>());
    if std::mem::replace(&mut layout_tree.scale_revision, scale_revision(cx)) != scale_revision(cx) {
        layout_tree.rescale(cx);
    }
    let mut changes = Vec::new();
    for _ in 0..ROUNDS {
        let revision = canvas_revision(cx);
        let requests = cx.resource_mut::<Requests>();
        let mut may_move_guests = std::mem::replace(&mut requests.canvas_revision, revision) != revision;
        layout_tree.stale.extend(requests.nodes.drain(..).map(|node| (Slot::of(node), true)));
        take_changes(cx, change_list, &mut changes);
        for &(slot, change) in &changes {
            layout_tree.note(cx, slot, change);
            may_move_guests = true;
        }
        layout_tree.catch_up(cx);
        remeasure(cx, &mut layout_tree);
        if may_move_guests || !layout_tree.suspects.is_empty() {
            follow_hosts(cx, &mut layout_tree);
        }
        let mut roots = std::mem::take(&mut layout_tree.dirty_roots);
        if roots.is_empty() {
            break;
        }
        roots.sort_unstable();
        roots.dedup();
        for root in roots {
            let is_root = |item: &&super::tree::Item| item.place == Place::Root && !item.is_plain;
            let Some(node) = layout_tree.item(root).filter(is_root).map(|item| item.node) else { continue };
            // An earlier root may have despawned it, as a scroll area does a bar that it no longer needs.
            if cx.is_alive(node)
                && let Err(error) = cx.as_node(node, |cx| lay_out(cx, &mut layout_tree, root))
            {
                report_fault(cx, node, "Layout", "pass", error);
            }
        }
    }
    for node in std::mem::take(&mut cx.resource_mut::<Requests>().scrolled) {
        if layout_tree.item(Slot::of(node)).is_some_and(|item| item.node == node && !item.is_dirty)
            && let Err(error) = cx.as_node(node, |cx| scroll(cx, &mut layout_tree, node))
        {
            report_fault(cx, node, "Layout", "scroll", error);
        }
    }
    *cx.resource_mut::<LayoutTree>() = layout_tree;
}

fn scroll(cx: &mut Context, layout_tree: &mut LayoutTree, node: NodeId) -> Result {
    let mut shift = |cx: &mut Context| {
        layout_tree[Slot::of(node)].is_unapplied = true;
        apply(cx, layout_tree, Slot::of(node))
    };
    shift(cx)?;
    if reveal(cx, node)? { shift(cx) } else { Ok(()) }
}

fn with_solver<R>(
    cx: &mut Context,
    layout_tree: &mut LayoutTree,
    work: impl FnOnce(&mut Solver<'_>) -> R,
) -> R {
    let mut solver = Solver::new(layout_tree, cx);
    let result = work(&mut solver);
    for node in solver.failed {
        let error = Error::Invalid { what: "a widget's `measure`", why: "must return a finite size" };
        report_fault(cx, node, "Widget", "measure", error);
    }
    result
}

/// A widget that changed but needs the same room disturbs nothing.
fn remeasure(cx: &mut Context, layout_tree: &mut LayoutTree) {
    while let Some((slot, before)) = layout_tree.remeasuring.pop() {
        let Some(node) = layout_tree.item(slot).map(|item| item.node) else { continue };
        let now = cx.as_node(node, |cx| Ok(with_solver(cx, layout_tree, |solver| solver.natural_size(slot))));
        if now.ok() != Some(before) {
            layout_tree.invalidate(slot);
        }
    }
}

fn room_in(cx: &Context, host: Option<NodeId>, node: NodeId) -> Result<Rect> {
    if let Some(host) = host {
        return cx.size(host).map(Rect::from_size);
    }
    let canvas = cx.canvas(cx.canvas_of(node)?)?.rect();
    // A parent on another canvas still moves the node, so the canvas is wherever that puts it.
    let offset = cx.parent(node).map_or(Ok(Vec2::ZERO), |parent| cx.to_local(parent, Vec2::ZERO))?;
    Ok(canvas.translated(offset))
}

fn follow_hosts(cx: &Context, layout_tree: &mut LayoutTree) {
    let LayoutTree { canvas_guests, anchored_roots, suspects, .. } = layout_tree;
    canvas_guests.retain(|slot| anchored_roots.get(slot).is_some_and(|anchored| anchored.host.is_none()));
    suspects.extend(canvas_guests.iter());
    while let Some(slot) = layout_tree.suspects.pop() {
        let Some(node) = layout_tree.item(slot).map(|item| item.node) else { continue };
        let Some(anchored) = layout_tree.anchored_roots.get_mut(&slot) else { continue };
        let room = room_in(cx, anchored.host, node).unwrap_or_default();
        if std::mem::replace(&mut anchored.room, room) != room {
            layout_tree.dirty_roots.push(slot);
        }
    }
}

fn lay_out(cx: &mut Context, layout_tree: &mut LayoutTree, root: Slot) -> Result {
    let (node, style) = (layout_tree[root].node, layout_tree[root].style.clone());
    let (layout, scale) = (&style.layout, style.scale);
    let margin = layout.margin.unwrap_or_default();
    let room = layout_tree.anchored_roots.contains_key(&root).then(|| {
        let room = room_in(cx, layout_tree.anchored_roots[&root].host, node).unwrap_or_default();
        let min = ((room.min + Vec2::new(margin.left, margin.top)) * scale).round();
        Rect { min, max: ((room.max - Vec2::new(margin.right, margin.bottom)) * scale).round().max(min) }
    });
    let outer = Size { width: room.map(Rect::width), height: room.map(Rect::height) };
    let resolve = |length: Option<Length>, outer: Option<f32>| match length? {
        Length::Auto => None,
        Length::Units(units) => Some(pixels(units, scale)),
        Length::Percent(percent) => Some(outer? * percent / 100.0),
    };
    let anchored_width = outer.width.filter(|_| layout.anchor.is_some());
    let widest =
        [resolve(layout.max_width, outer.width), anchored_width].into_iter().flatten().reduce(f32::min);
    let mut question = LayoutInput {
        run_mode: RunMode::PerformLayout,
        sizing_mode: SizingMode::InherentSize,
        axis: RequestedAxis::Both,
        known_dimensions: Size::NONE,
        known_dimensions_are_definite: Size { width: true, height: true },
        parent_size: outer,
        available_space: Size { width: widest.into(), height: AvailableSpace::MaxContent },
        vertical_margins_are_collapsible: Line::FALSE,
    };
    let is_fitted = resolve(layout.width, outer.width).is_none() && layout.min_width.is_none();
    layout_tree.run += 1;
    let size = with_solver(cx, layout_tree, |solver| {
        let size = solver.solve(root, question)?;
        question.known_dimensions.width = widest.filter(|&widest| is_fitted && size.x > widest);
        if question.known_dimensions.width.is_some() { solver.solve(root, question) } else { Ok(size) }
    })?;
    let size = size.round();
    let origin =
        layout.anchor.zip(room).map(|(anchor, room)| room.min + (room.size() - size) * anchor.share());
    // A size that was asked for in units is kept exactly, so that whoever set it reads back the same.
    let exact = |length: Option<Length>, laid_out: f32| match length {
        Some(Length::Units(units)) if pixels(units, scale) == laid_out => units,
        _ => laid_out / scale,
    };
    let size = Vec2::new(exact(layout.width, size.x), exact(layout.height, size.y));
    give_box(cx, layout_tree, root, origin.map(|origin| origin.round() / scale), size)?;
    layout_tree[root].is_unapplied |= std::mem::take(&mut layout_tree[root].remainder) != Vec2::ZERO;
    apply(cx, layout_tree, root)
}

fn give_box(
    cx: &mut Context,
    layout_tree: &mut LayoutTree,
    slot: Slot,
    origin: Option<Vec2>,
    size: Vec2,
) -> Result {
    let item = &mut layout_tree[slot];
    if !item.is_plain && item.given != size {
        cx.set_size(item.node, size)?;
        item.given = size;
    }
    let Some(origin) = origin else { return Ok(()) };
    let mut transform = cx.transform(item.node)?;
    transform.position = origin + transform.pivot * item.given;
    cx.set_transform(item.node, transform)
}

/// Snaps the boxes that changed under a root, edge by edge, so that neighbours meet and sizes add up.
fn apply(cx: &mut Context, layout_tree: &mut LayoutTree, root: Slot) -> Result {
    let (scale, mut open) = (layout_tree[root].style.scale, vec![root]);
    while let Some(parent) = open.pop() {
        if !std::mem::take(&mut layout_tree[parent].is_unapplied) && !layout_tree[parent].is_emptied() {
            continue;
        }
        let scrolled = shift_of(cx, layout_tree, parent)?;
        for index in 0..layout_tree[parent].children.len() {
            let (slot, shift) = (layout_tree[parent].children[index], layout_tree[parent].remainder);
            let item = &mut layout_tree[slot];
            let exact = item.origin + shift;
            let (min, max) = ((exact + 0.5).floor(), (exact + item.size + 0.5).floor());
            item.is_unapplied |= std::mem::replace(&mut item.remainder, exact - min) != exact - min;
            if item.is_unapplied || item.is_emptied() {
                open.push(slot);
            }
            give_box(
                cx,
                layout_tree,
                slot,
                Some((min - scrolled) / scale),
                (max - min).max(Vec2::ZERO) / scale,
            )?;
        }
    }
    Ok(())
}
