//! Brings the mesh bins and the views up to date when the world settles.

use std::collections::BTreeMap;
use std::rc::Rc;

use viewfinder_core::extend::{Slot, Step, on_reparent, report_fault};
use viewfinder_core::internal::cameras::{
    Link, Surface, canvas_revision, damage_underlay, link_surfaces, set_underlay, unlink_surfaces,
};
use viewfinder_core::internal::draw::shader_revision;
use viewfinder_core::internal::nodes::compare_stacking;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Result, StageId};

use super::describe::{canvas_size, describe};
use super::eye::{Eye, Viewpoint};
use super::frustum::Frustum;
use super::ground_map::EYE_ACCESS;
use super::instances::damage_for_moves;
use super::lighting::{environment_mask, has_shadows};
use super::mesh_bins::{BinKey, MeshBins};
use super::pass::SpaceUnderlay;
use super::picking::UNDERLAY;
use super::views::{View, Views};
use crate::checks::require;
use crate::space::transform_tree::{self, Pending, Reader, TransformTree};

#[derive(Clone, Default)]
struct DrawSync {
    is_installed: bool,
    /// Each eye, with the canvas that it was last on and whether it may paint that.
    eyes: BTreeMap<NodeId, (CanvasId, bool)>,
    /// The nodes that act on a whole view: lights, skies, fog and overlays.
    environment: BTreeMap<NodeId, StageId>,
    are_views_stale: bool,
    canvas_revision: u64,
    shader_revision: u64,
    pending: Vec<(NodeId, Pending)>,
    spare_views: Vec<View>,
}
viewfinder_core::resource!(DrawSync, Cache);

/// Makes a node a 3D one, and has it looked at again when the world settles.
pub(super) fn track(cx: &mut Context, node: NodeId) -> Result {
    transform_tree::ensure(cx, node)?;
    if !std::mem::replace(&mut cx.resource_mut::<DrawSync>().is_installed, true) {
        set_step(cx, Step::SyncMeshes, settle);
        viewfinder_input::internal::set_underlay_picker(cx, UNDERLAY);
        *cx.resource_mut() = EYE_ACCESS;
    }
    mark_changed(cx, node);
    Ok(())
}

pub(super) fn track_mesh(cx: &mut Context, node: NodeId) -> Result {
    track(cx, node)?;
    cx.resource_mut::<TransformTree>().watch_mesh(node);
    Ok(())
}

pub(super) fn mark_changed(cx: &mut Context, node: NodeId) {
    let places = cx.resource_mut::<TransformTree>();
    places.watch_changes(node, Reader::Drawing);
    // A collider may be fitted to the mesh.
    places.touch(node);
}

/// Says that these deformed meshes have new poses, so that they are drawn and picked anew.
pub fn mark_posed(cx: &mut Context, nodes: &[NodeId]) {
    if nodes.is_empty() {
        return;
    }
    cx.with_resource(|cx, mesh_bins: &mut MeshBins| {
        nodes.iter().for_each(|&node| mesh_bins.posed.forget(node));
        let views = cx.resource_mut::<Views>();
        for (bin, index) in nodes.iter().filter_map(|&node| mesh_bins.find(node)) {
            views.damage(bin.drawn_bounds(index));
            if views.are_all_damaged() {
                break;
            }
        }
    });
}

pub(super) fn track_environment(cx: &mut Context, node: NodeId) -> Result {
    track(cx, node)?;
    cx.resource_mut::<TransformTree>().watch_moves(node, Reader::Drawing);
    let stage = cx.stage_of(node)?;
    cx.resource_mut::<DrawSync>().environment.insert(node, stage);
    Ok(())
}

/// The same for a decal or an outline, which act on the meshes under a node, and so change with the tree.
pub(super) fn track_overlay(cx: &mut Context, node: NodeId) -> Result {
    on_reparent(cx, |cx: &mut Context, node, _, _| {
        let is_drawn = |node| cx.resource().is_some_and(|all: &MeshBins| all.find(node).is_some());
        if let Ok(stage) = cx.stage_of(node)
            && std::iter::once(node).chain(cx.descendants(node)).any(is_drawn)
        {
            cx.resource_mut::<Views>().damage_all(stage, Mask::ALL);
        }
    });
    track_environment(cx, node)
}

/// Lets an eye paint its node's canvas, unless that would show itself.
pub(super) fn track_eye(cx: &mut Context, node: NodeId) -> Result {
    track(cx, node)?;
    cx.resource_mut::<TransformTree>().watch_moves(node, Reader::Drawing);
    let (canvas, stage) = (cx.canvas_of(node)?, cx.stage_of(node)?);
    require(cx.canvas(canvas)?.stage() == stage, "an eye", "must be on a canvas of its own stage")?;
    link_surfaces::<Eye>(cx, node, Link { host: Surface::Canvas(canvas), shown: Surface::Space(stage) })?;
    cx.resource_mut::<DrawSync>().eyes.insert(node, (canvas, true));
    Ok(())
}

pub(super) fn untrack_eye(cx: &mut Context, node: NodeId) {
    unlink_surfaces::<Eye>(cx, node);
    let draw_sync = cx.resource_mut::<DrawSync>();
    draw_sync.eyes.remove(&node);
    draw_sync.are_views_stale = true;
}

/// Takes a mesh out of the picture now: its node's slot may be used again before the world has settled.
pub(super) fn untrack_mesh(cx: &mut Context, node: NodeId) {
    cx.resource_mut::<TransformTree>().touch(node);
    if let Some(drawn_bounds) = cx.resource_mut::<MeshBins>().remove(node) {
        cx.resource_mut::<Views>().damage(drawn_bounds);
    }
}

/// The same for a light or the like. A node that lives on may have another, so it stays on the list.
pub(super) fn untrack_environment(cx: &mut Context, node: NodeId) {
    let is_alive = cx.is_alive(node);
    let draw_sync = cx.resource_mut::<DrawSync>();
    draw_sync.are_views_stale = true;
    let known = if is_alive {
        draw_sync.environment.get(&node).copied()
    } else {
        draw_sync.environment.remove(&node)
    };
    if let Some(stage) = known {
        cx.resource_mut::<Views>().damage_all(stage, Mask::ALL);
    }
}

fn settle(cx: &mut Context) {
    let revision = canvas_revision(cx);
    if std::mem::replace(&mut cx.resource_mut::<DrawSync>().canvas_revision, revision) != revision {
        cx.resource_mut::<DrawSync>().are_views_stale = true;
        mark_members(cx, |cx, key| key.worn_size != canvas_size(cx, key.worn));
    }
    let revision = shader_revision(cx);
    if std::mem::replace(&mut cx.resource_mut::<DrawSync>().shader_revision, revision) != revision {
        mark_members(cx, |_, key| key.shader.is_some());
    }
    let places = cx.resource_mut::<TransformTree>();
    places.settle_waiting();
    if places.pending_count(Reader::Drawing) > 0 {
        cx.with_resource(|cx, draw_sync| {
            cx.with_resource(|cx, mesh_bins| {
                cx.with_resource(|cx, views| apply_pending(cx, draw_sync, mesh_bins, views))
            })
        });
    }
    damage_for_moves(cx);
    if cx.resource().is_some_and(MeshBins::has_empty_bins) {
        cx.resource_mut::<MeshBins>().drop_empty_bins();
    }
    if std::mem::take(&mut cx.resource_mut::<DrawSync>().are_views_stale) {
        choose_views(cx);
    }
    for index in 0..cx.resource_mut::<Views>().all.len() {
        let view = &mut cx.resource_mut::<Views>().all[index];
        if std::mem::take(&mut view.is_damaged) {
            let canvas = view.canvas;
            damage_underlay(cx, canvas);
        }
    }
}

/// Has the meshes of the bins that may be out of date looked at again.
fn mark_members(cx: &mut Context, is_stale: fn(&Context, &BinKey) -> bool) {
    let bins = cx.resource::<MeshBins>().into_iter().flat_map(|mesh_bins| mesh_bins.bins.values());
    let stale = bins.filter(|bin| is_stale(cx, &bin.key));
    let nodes: Vec<_> = stale.flat_map(|bin| &bin.members).map(|member| member.node).collect();
    nodes.into_iter().for_each(|node| mark_changed(cx, node));
}

fn apply_pending(cx: &mut Context, draw_sync: &mut DrawSync, mesh_bins: &mut MeshBins, views: &mut Views) {
    cx.resource_mut::<TransformTree>().take_pending(Reader::Drawing, usize::MAX, &mut draw_sync.pending);
    for &(node, pending) in &draw_sync.pending {
        if pending == Pending::Changed {
            rebin(cx, node, mesh_bins, views);
        }
        if let Some(&stage) = draw_sync.environment.get(&node) {
            // A light that comes or goes on any channel may turn the default lighting off or on.
            let mask = if pending == Pending::Changed { Mask::ALL } else { environment_mask(cx, node) };
            views.damage_all(stage, mask);
            draw_sync.are_views_stale |= pending == Pending::Changed;
            if !cx.is_alive(node) {
                draw_sync.environment.remove(&node);
            }
        }
        if draw_sync.eyes.contains_key(&node) {
            views.all.iter_mut().for_each(|view| view.is_damaged |= view.node == node);
            draw_sync.are_views_stale = true;
        }
    }
}

fn rebin(cx: &Context, node: NodeId, mesh_bins: &mut MeshBins, views: &mut Views) {
    let wanted = describe(cx, node, mesh_bins);
    if wanted.as_ref().is_some_and(|(key, member, color)| mesh_bins.contains(key, member, *color)) {
        return;
    }
    let before = mesh_bins.remove(node);
    let place = transform_tree::place(cx, node);
    let now = wanted
        .zip(place)
        .and_then(|((key, member, color), place)| mesh_bins.insert(key, member, color, place));
    before.into_iter().chain(now).for_each(|drawn_bounds| views.damage(drawn_bounds));
}

/// Follows an eye to another canvas. If it is refused there, that is reported once and it paints nothing.
fn follow_canvas(cx: &mut Context, node: NodeId, known: (CanvasId, bool)) -> Option<CanvasId> {
    let canvas = cx.canvas_of(node).ok()?;
    if canvas == known.0 {
        return known.1.then_some(canvas);
    }
    let Err(error) = track_eye(cx, node) else { return Some(canvas) };
    unlink_surfaces::<Eye>(cx, node);
    cx.resource_mut::<DrawSync>().eyes.insert(node, (canvas, false));
    report_fault(cx, node, "Eye", "changed", error);
    None
}

fn view_from(cx: &mut Context, node: NodeId, canvas: CanvasId) -> Option<View> {
    let eye = *cx.get::<Eye>(node).ok().filter(|eye| cx.is_shown(node) && eye.check().is_ok())?;
    let viewpoint =
        Viewpoint::new(eye, &transform_tree::world_transform(cx, node), cx.canvas(canvas).ok()?.rect());
    let (stage, frustum) = (cx.stage_of(node).ok()?, Frustum::new(viewpoint.projection() * viewpoint.view()));
    let has_shadows = cx.in_stage(stage, |cx| Ok(has_shadows(cx, eye.mask))).ok()?;
    Some(View { node, stage, canvas, viewpoint, frustum, has_shadows, is_damaged: false })
}

fn choose_views(cx: &mut Context) {
    let mut chosen = std::mem::take(&mut cx.resource_mut::<DrawSync>().spare_views);
    let mut from = std::ops::Bound::Unbounded;
    while let Some((&node, &known)) =
        cx.resource_mut::<DrawSync>().eyes.range((from, std::ops::Bound::Unbounded)).next()
    {
        from = std::ops::Bound::Excluded(node);
        let Some(view) = follow_canvas(cx, node, known).and_then(|canvas| view_from(cx, node, canvas)) else {
            continue;
        };
        match chosen.iter_mut().find(|rival| rival.canvas == view.canvas) {
            Some(rival) if compare_stacking(cx, Slot::of(node), Slot::of(rival.node)).is_gt() => {
                *rival = view
            }
            Some(_) => {}
            None => chosen.push(view),
        }
    }
    let mut before = std::mem::take(&mut cx.resource_mut::<Views>().all);
    for view in &mut chosen {
        match before.iter().position(|old| old.canvas == view.canvas).map(|at| before.swap_remove(at)) {
            Some(old) => view.is_damaged = old.is_damaged || old.node != view.node,
            None => set_underlay(cx, view.canvas, Some(Rc::new(SpaceUnderlay::default()))),
        }
    }
    before.drain(..).for_each(|gone| set_underlay(cx, gone.canvas, None));
    cx.resource_mut::<Views>().all = chosen;
    cx.resource_mut::<DrawSync>().spare_views = before;
}
