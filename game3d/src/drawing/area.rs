//! Finds the meshes that a view shows within an area of its canvas.

use glam::{Vec2, Vec4};
use rustc_hash::FxHashSet;
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Rect};

use super::deformation::Posed;
use super::eye::Viewpoint;
use super::frustum::clip_polygon;
use super::geometry::Triangle;
use super::mesh_bins::Bin;
use super::pickable::{is_pickable, mesh_tree, meshes, owner_of};
use super::views;

/// An area is grown by this much of a canvas unit, so that one of no size still finds what is under it.
const MARGIN: f32 = 0.01;

/// The planes round what an eye sees within a convex polygon. The near plane is the first.
fn planes_of(viewpoint: &Viewpoint, area: &[Vec2]) -> Vec<Vec4> {
    let edges = || area.iter().copied().zip(area.iter().copied().cycle().skip(1));
    let winding = edges().map(|(from, to)| (from - area[0]).perp_dot(to - area[0])).sum::<f32>().signum();
    // A shorter edge has no direction to trust, and the bounding rectangle stands in for it.
    let sides = edges().filter(|(from, to)| from.distance(*to) > MARGIN).map(|(from, to)| {
        let inward = (to - from).normalize().perp() * winding;
        viewpoint.plane_through(from - inward * MARGIN, inward)
    });
    let bounds = viewpoint.side_planes(Rect::around(area.iter().copied()).grown(MARGIN));
    viewpoint.depth_planes().into_iter().chain(bounds).chain(sides).collect()
}

/// How deep a mesh lies, if any of its drawn triangles reaches between the planes.
fn depth_within(
    cx: &Context,
    bin: &Bin,
    index: usize,
    viewpoint: &Viewpoint,
    planes: &[Vec4],
) -> Option<f32> {
    let clearances = |sphere: Vec4| planes.iter().map(move |plane| plane.dot(sphere.with_w(1.0)));
    let is_near = |sphere: Vec4| clearances(sphere).all(|clearance| clearance >= -sphere.w);
    let world = bin.world(cx, index);
    let mut sphere = Some(bin.sphere(index, &world)).filter(|&sphere| is_near(sphere))?;
    if let Some(posed) = bin.key.weights.as_ref().and_then(|_| Posed::of(cx, bin.members[index].node)) {
        // A crowd in a large area is found by its joints, with no vertex posed.
        sphere = Some(posed.bounds().sphere(&world)).filter(|&sphere| is_near(sphere))?;
        if clearances(sphere).all(|clearance| clearance >= sphere.w) {
            return clearances(sphere).next().filter(|_| bin.key.geometry.triangle_count() > 0);
        }
    }
    let is_inside = clearances(sphere).all(|clearance| clearance >= sphere.w);
    let geometry = bin.geometry_seen(cx, (index, &world), viewpoint, |_| true)?;
    let is_drawn = |triangle: &Triangle| bin.key.surface.double_sided || viewpoint.sees_front_of(triangle);
    // Most meshes in a large area lie wholly inside it, and need no clipping.
    if is_inside {
        let is_seen = (0..geometry.triangle_count()).any(|at| is_drawn(&geometry.triangle(at, &world)));
        return clearances(sphere).next().filter(|_| is_seen);
    }
    let mut least = f32::INFINITY;
    geometry.triangles_within(&world, planes, |triangle| {
        if is_drawn(&triangle) {
            let corners = clip_polygon(&triangle.corners.map(|corner| corner.extend(1.0)), planes);
            least = corners.into_iter().fold(least, |least, corner| least.min(planes[0].dot(corner)));
        }
    });
    least.is_finite().then_some(least)
}

/// The meshes within a convex polygon of a canvas, nearest first.
pub(super) fn nodes_in(cx: &Context, canvas: CanvasId, area: &[Vec2], mask: Mask) -> Vec<NodeId> {
    let Some((view, (mesh_bins, places))) = views::on_canvas(cx, canvas).zip(meshes(cx)) else {
        return Vec::new();
    };
    let (planes, mut found) = (planes_of(&view.viewpoint, area), Vec::new());
    let try_mesh = |node: NodeId| {
        if let Some((bin, index)) = mesh_bins.find(node).filter(|(bin, _)| bin.key.stage == view.stage)
            && is_pickable(cx, view, node, bin.members[index].mask, mask)
            && let Some(depth) = depth_within(cx, bin, index, &view.viewpoint, &planes)
        {
            found.push((depth, owner_of(cx, node)));
        }
    };
    mesh_tree(mesh_bins, places).select(|boxes| boxes.reach_into(&planes), try_mesh);
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut listed = FxHashSet::default();
    found.into_iter().map(|(_, node)| node).filter(|&node| listed.insert(node)).collect()
}
