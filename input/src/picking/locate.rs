//! From a node or canvas back to where it is on screen.

use std::ops::ControlFlow;

use glam::Vec2;
use viewfinder_core::internal::cameras::{cameras_showing, lens};
use viewfinder_core::{CanvasId, Context, NodeId, Rect};

use super::collider::Collider;
use super::hit::{HitPath, Step};
use super::index::underlay;
use super::walk::{Landing, WalkItem, walk};

/// Every path from `root` to `canvas` through interactive cameras that are shown. The canvas graph limits their number.
pub fn paths_between(cx: &Context, root: CanvasId, canvas: CanvasId) -> Vec<HitPath> {
    let (mut complete, mut open) = (Vec::new(), std::collections::VecDeque::from([HitPath::direct(canvas)]));
    while let Some(path) = open.pop_front() {
        if path.root() == root {
            complete.push(path);
            continue;
        }
        let showing = cameras_showing(cx, path.root()).filter(|(_, camera)| camera.interactive);
        let meshes = underlay(cx).map(|underlay| (underlay.steps_to)(cx, path.root())).unwrap_or_default();
        for step in showing.map(|(node, _)| Step::camera(node)).chain(meshes.into_iter().map(Step::from)) {
            open.extend(step.ends(cx).map(|(host, _)| path.entered_from(host, step)));
        }
    }
    complete
}

/// The paths by which a point of `root` lands on `canvas`, from the top down, whatever covers them.
pub(crate) fn paths_under(cx: &Context, root: CanvasId, point: Vec2, canvas: CanvasId) -> Vec<HitPath> {
    let mut paths = Vec::new();
    walk(cx, HitPath::direct(root), point, |met, path, _| {
        if matches!(met, WalkItem::Canvas) && path.canvas() == canvas {
            paths.push(path.clone());
        }
        ControlFlow::Continue(())
    });
    paths
}

/// The path to the canvas on which a pointer at this point of `root` lands, also if it hits no node there.
pub fn landing_path(cx: &Context, root: CanvasId, point: Vec2) -> Option<HitPath> {
    Landing::first(cx, root, point).map(|landing| landing.path)
}

/// Points of a rectangle, from its middle outward and ever finer.
fn samples(rect: Rect) -> impl Iterator<Item = Vec2> {
    [1_u16, 3, 9, 27].into_iter().flat_map(move |n| {
        let at = move |index: u16| (f32::from((index + n / 2) % n) + 0.5) / f32::from(n);
        (0..n * n).map(move |index| rect.min + rect.size() * Vec2::new(at(index % n), at(index / n)))
    })
}

/// The bounds of what a path shows of its canvas, so that a large node in a small window is sampled where it is seen.
fn shown_part(cx: &Context, path: &HitPath) -> Option<Rect> {
    let corners = cx.canvas(path.root()).ok()?.rect().corners().map(|corner| path.to_canvas(cx, corner));
    let through_last =
        path.last_step().filter(|step| step.as_mesh().is_none()).and_then(|step| lens(cx, step.node));
    let mut shown = cx.canvas(path.canvas()).ok()?.rect();
    if let Some(lens) = through_last {
        shown = shown.intersection(Rect::from_size(lens.size).transformed(lens.to_canvas));
    }
    if path.nodes().len() <= 1 && path.last_step().is_none_or(|step| step.as_mesh().is_none()) {
        shown = shown.intersection(Rect::around(corners.into_iter().flatten()));
    }
    Some(shown)
}

/// The points of `root` at which a node may be seen, those of the path that shows it largest first.
fn candidates(cx: &Context, root: CanvasId, node: NodeId) -> Option<Vec<Vec2>> {
    let mut points = Vec::new();
    for (canvas, point) in underlay(cx).map(|underlay| (underlay.sightings)(cx, node)).unwrap_or_default() {
        points.extend(paths_between(cx, root, canvas).iter().filter_map(|path| path.to_root(cx, point)));
    }
    let size = cx.size(node).ok()?;
    let collider = cx.get::<Collider>(node).ok();
    let local = collider.map_or(Rect::from_size(size), |collider| collider.bounds(cx, node, size));
    let mut paths = paths_between(cx, root, cx.canvas_of(node).ok()?);
    let area = |path: &HitPath| {
        path.bounds_on_root(cx, node, local).map_or(0.0, |rect| rect.size().element_product())
    };
    paths.sort_by(|a, b| area(b).total_cmp(&area(a)));
    for path in paths.iter().take(64) {
        let Some(shown) = shown_part(cx, path).filter(|_| !local.is_empty()) else { continue };
        let world = path.transform_of(cx, node)?;
        let batch = collider.and_then(|collider| collider.sprites(cx, node));
        let sprites = batch.into_iter().flat_map(|batch| batch.positions().iter().rev().copied());
        let spine = (collider.into_iter().flat_map(Collider::spine))
            .chain(sprites)
            .take(256)
            .map(|point| world.transform_point2(point));
        let on_canvas = samples(local.transformed(world).intersection(shown)).chain(spine);
        points.extend(on_canvas.filter_map(|point| path.to_root(cx, point)));
    }
    Some(points)
}

/// A point of `root` where a press would reach the node.
pub fn locate(cx: &Context, root: CanvasId, node: NodeId) -> Option<Vec2> {
    let points = candidates(cx, root, node).filter(|_| cx.is_shown(node))?;
    let target = |point| Landing::first(cx, root, point)?.target();
    let first = |accept: &dyn Fn(NodeId) -> bool| {
        points.iter().copied().find(|&point| target(point).is_some_and(accept))
    };
    // The node itself is best. A press on its descendant bubbles up to it, and a label is pressed through its button.
    let holder =
        cx.ancestors(node).find(|&above| cx.has::<Collider>(above)).filter(|_| !cx.has::<Collider>(node));
    first(&|hit| hit == node)
        .or_else(|| first(&|hit| cx.is_within(hit, node)))
        .or_else(|| first(&|hit| Some(hit) == holder))
        .or_else(|| points.iter().copied().find(|&point| comes_out_at(cx, root, point, node)))
}

/// Whether a press at a point goes into a camera that is the node or within it. Its event comes back out there.
fn comes_out_at(cx: &Context, root: CanvasId, point: Vec2, node: NodeId) -> bool {
    landing_path(cx, root, point).is_some_and(|path| path.nodes().any(|camera| cx.is_within(camera, node)))
}
