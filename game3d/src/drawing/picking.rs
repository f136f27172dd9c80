//! Answers the pointer with a ray, and maps points through meshes that wear canvases.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4Swizzles};
use smallvec::SmallVec;
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Rect, StageId};
use viewfinder_input::internal::{MeshStep, UnderlayHit, UnderlayPicker, UnderlayVisitor, surface_point};

use super::area::nodes_in;
use super::eye::Viewpoint;
use super::geometry::{EyeRay, Geometry, Intersection, Triangle};
use super::mesh_bins::{Bin, BinKey, MeshBins};
use super::pickable::{is_pickable, mesh_tree, model_of, owner_of};
use super::views::{self, View};
use super::worn_canvas::WornCanvas;
use crate::collision::aabb::Aabb;
use crate::collision::bvh::MovingBox;

/// A drag follows a mesh as it curves, but not round a corner as sharp as a box's, where the texture starts anew.
const SAME_SIDE: f32 = 0.05;
/// How many triangles are tried as places to press a mesh.
const SAMPLES: u32 = 64;

pub(super) const UNDERLAY: UnderlayPicker = UnderlayPicker {
    covers: |cx, canvas| views::on_canvas(cx, canvas).is_some(),
    answer,
    nodes_in,
    ends: |cx, step| WornMapping::of(cx, step).map(|mapping| (mapping.view.canvas, mapping.canvas)),
    inward: |cx, step, point| WornMapping::of(cx, step)?.inward(point),
    outward: |cx, step, point| WornMapping::of(cx, step)?.outward(point),
    steps_to,
    sightings,
};

/// The nearest triangle on a ray that an eye draws of a member.
fn cast(
    cx: &Context,
    bin: &Bin,
    index: usize,
    viewpoint: &Viewpoint,
    ray: EyeRay,
) -> Option<(Triangle, Intersection)> {
    let geometry = bin.geometry_seen(cx, index, viewpoint, |bounds| bounds.may_meet(&ray))?;
    geometry.cast(&bin.world(index), ray, |triangle, intersection| {
        let (corners, alpha) = (geometry.vertices_of(triangle.index), bin.instances[index].color[3]);
        (bin.key.surface.double_sided || triangle.normal.dot(ray.direction) < 0.0)
            && !bin.key.is_cut_out(corners, intersection.weights, alpha)
    })
}

fn moving_point(ray: &EyeRay) -> MovingBox {
    MovingBox::new(&Aabb::point(ray.origin).grown(1e-6 * ray.origin.abs().max_element()), ray.direction)
}

/// Whether a solid mesh that an eye sees lies between it and a point. One that the point lies in does not count.
pub(crate) fn is_covered(
    cx: &Context,
    stage: StageId,
    viewpoint: &Viewpoint,
    point: Vec3,
    is_ignored: impl Fn(NodeId) -> bool,
) -> bool {
    let Some((seen, mesh_bins)) = viewpoint.project(point).zip(cx.resource::<MeshBins>()) else {
        return false;
    };
    let ray = viewpoint.ray_through(seen);
    let ray = EyeRay { far: ray.origin.distance(point.into()) * 0.999, ..ray };
    let covers = |bin: &Bin, index: usize| {
        let member = &bin.members[index];
        bin.key.stage == stage
            && bin.key.surface.blend.is_solid()
            && member.mask.intersects(viewpoint.eye.mask)
            && cast(cx, bin, index, viewpoint, ray).is_some()
            && !is_ignored(member.node)
    };
    let (point, mut is_covered) = (moving_point(&ray), false);
    let try_mesh = |node: NodeId, limit: &mut f32| {
        if mesh_bins.find(node).is_some_and(|(bin, index)| covers(bin, index)) {
            (is_covered, *limit) = (true, -1.0);
        }
    };
    mesh_tree(mesh_bins).search(|boxes| point.entry(boxes), ray.far, try_mesh);
    is_covered
}

/// Finds one mesh after another by searching again, since nearly every pick stops at the first.
fn answer(
    cx: &Context,
    canvas: CanvasId,
    point: Vec2,
    mask: Mask,
    visit: UnderlayVisitor<'_>,
) -> ControlFlow<()> {
    let Some((view, mesh_bins)) = views::on_canvas(cx, canvas).zip(cx.resource::<MeshBins>()) else {
        return ControlFlow::Continue(());
    };
    let ray = view.viewpoint.ray_through(point);
    let point = moving_point(&ray);
    let (mut passed, mut owners) = ((f32::NEG_INFINITY, NodeId::default()), SmallVec::<[NodeId; 4]>::new());
    loop {
        let (mut least, mut nearest) = ((ray.far, NodeId::default()), None);
        let try_mesh = |node: NodeId, limit: &mut f32| {
            if let Some((bin, index)) = mesh_bins.find(node).filter(|(bin, _)| bin.key.stage == view.stage)
                && let Some((triangle, intersection)) = cast(cx, bin, index, &view.viewpoint, ray)
                && passed < (intersection.distance, node)
                && (intersection.distance, node) < least
                && is_pickable(cx, view, &bin.members[index], mask)
            {
                (least, nearest) =
                    ((intersection.distance, node), Some((bin, index, triangle, intersection)));
                *limit = intersection.distance * 1.0001;
            }
        };
        mesh_tree(mesh_bins).search(|boxes| point.entry(boxes), ray.far, try_mesh);
        let Some((bin, index, triangle, intersection)) = nearest else { return ControlFlow::Continue(()) };
        passed = least;
        let (node, local) = (owner_of(cx, least.1), triangle.uv(intersection.weights));
        if node != least.1 {
            if owners.contains(&node) {
                continue;
            }
            owners.push(node);
        }
        let normal =
            triangle.normal.normalize_or(-ray.direction) * -triangle.normal.dot(ray.direction).signum();
        let place = triangle.point(intersection.weights).into();
        let surface = surface_point(place, normal.into(), intersection.distance, model_of(cx, node));
        let worn = bin.key.worn.and_then(|_| {
            let step =
                MeshStep { view: view.node, mesh: node, part: part_of(cx, bin, index, &triangle, &ray) };
            WornMapping::of(cx, step).map(|mapping| (step, mapping.canvas, mapping.to_canvas(local)))
        });
        visit(UnderlayHit { node, local, surface, worn })?;
    }
}

/// The two halves of a flat face are one part, so that a path stays the same across its diagonal.
fn part_of(cx: &Context, bin: &Bin, index: usize, triangle: &Triangle, ray: &EyeRay) -> u32 {
    let first = bin.geometry_of(cx, index).triangle(triangle.index & !1, &bin.world(index));
    let uv = |triangle: &Triangle| {
        triangle.intersection(ray).map(|intersection| triangle.uv(intersection.weights))
    };
    let is_flush = uv(&first).zip(uv(triangle)).is_some_and(|(a, b)| a.abs_diff_eq(b, 1e-4));
    if is_flush { first.index } else { triangle.index }
}

/// The way from a view into a worn canvas.
struct WornMapping<'a> {
    view: &'a View,
    key: &'a BinKey,
    geometry: Arc<Geometry>,
    world: Affine3A,
    /// Its plane stands in for the mesh where the pointer has left that.
    pressed: Triangle,
    canvas: CanvasId,
    extent: Rect,
}

impl<'a> WornMapping<'a> {
    fn of(cx: &'a Context, step: MeshStep) -> Option<Self> {
        let view = views::all(cx).iter().find(|view| view.node == step.view)?;
        let (bin, index) = cx.resource::<MeshBins>()?.find(step.mesh)?;
        let (key, world) = (&bin.key, bin.world(index));
        let canvas = key.worn.filter(|_| cx.is_shown(step.mesh) && cx.is_shown(step.view))?;
        let is_open = cx.get::<WornCanvas>(step.mesh).is_ok_and(|worn| worn.is_interactive)
            && view.stage == key.stage
            && view.viewpoint.eye.mask.intersects(bin.members[index].mask);
        let extent = cx.canvas(canvas).ok().filter(|_| is_open)?.rect();
        let geometry = bin.geometry_of(cx, index);
        let pressed = geometry.triangle(step.part.min(geometry.triangle_count().checked_sub(1)?), &world);
        Some(Self { view, key, geometry, world, pressed, canvas, extent })
    }

    fn to_canvas(&self, uv: Vec2) -> Vec2 {
        self.extent.min + self.key.uv_transform().transform_point2(uv) * self.extent.size()
    }

    fn is_on_side(&self, triangle: &Triangle) -> bool {
        triangle.normal.normalize_or_zero().dot(self.pressed.normal.normalize_or_zero()) > SAME_SIDE
    }

    fn inward(&self, point: Vec2) -> Option<Vec2> {
        let ray = self.view.viewpoint.ray_through(point);
        let facing = self.pressed.normal.dot(ray.direction);
        let on_mesh = self.geometry.cast(&self.world, ray, |triangle, _| {
            self.is_on_side(triangle) && triangle.normal.dot(ray.direction) * facing > 0.0
        });
        let on_plane =
            || Some((self.pressed, self.pressed.intersection(&ray).filter(|it| it.distance > 0.0)?));
        on_mesh
            .or_else(on_plane)
            .map(|(triangle, intersection)| self.to_canvas(triangle.uv(intersection.weights)))
    }

    fn outward(&self, point: Vec2) -> Option<Vec2> {
        let uv = self
            .key
            .uv_transform()
            .inverse()
            .transform_point2((point - self.extent.min) / self.extent.size());
        let others = (0..self.geometry.triangle_count()).map(|at| self.geometry.triangle(at, &self.world));
        let mut candidates =
            std::iter::once(self.pressed).chain(others.filter(|triangle| self.is_on_side(triangle)));
        let on_mesh = candidates
            .find_map(|it| it.weights_of(uv).filter(|&at| Triangle::is_inside(at)).map(|at| it.point(at)));
        let on_plane = || self.pressed.weights_of(uv).map(|weights| self.pressed.point(weights));
        self.view.viewpoint.project(on_mesh.or_else(on_plane)?.into())
    }
}

/// Some of a mesh's triangles, spread over it.
fn sample(cx: &Context, bin: &Bin, index: usize) -> impl Iterator<Item = Triangle> {
    let geometry = bin.geometry_of(cx, index);
    let (count, world) = (geometry.triangle_count(), bin.world(index));
    (0..count).step_by(count.div_ceil(SAMPLES).max(1) as usize).map(move |at| geometry.triangle(at, &world))
}

fn steps_to(cx: &Context, canvas: CanvasId) -> Vec<MeshStep> {
    let bins = cx.resource::<MeshBins>().into_iter().flat_map(|mesh_bins| mesh_bins.bins.values());
    let mut steps = Vec::new();
    for bin in bins.filter(|bin| bin.key.worn == Some(canvas)) {
        for (index, member) in bin.members.iter().enumerate() {
            for view in views::all(cx) {
                // The part that is turned most squarely to the eye stands for the mesh.
                let line = Vec3A::from(view.viewpoint.position - bin.spheres[index].xyz());
                let facing = |triangle: &Triangle| -triangle.normal.normalize_or_zero().dot(line);
                let part = sample(cx, bin, index)
                    .min_by(|a, b| facing(a).total_cmp(&facing(b)))
                    .map_or(0, |it| it.index);
                let step = MeshStep { view: view.node, mesh: member.node, part };
                steps.extend(WornMapping::of(cx, step).map(|_| step));
            }
        }
    }
    steps
}

/// A node with no mesh of its own, such as a model's root, is pressed on those under it.
fn sightings(cx: &Context, node: NodeId) -> Vec<(CanvasId, Vec2)> {
    let Some(mesh_bins) = cx.resource::<MeshBins>() else { return Vec::new() };
    let meshes = std::iter::once(node).chain(cx.descendants(node)).filter_map(|node| mesh_bins.find(node));
    let mut found = Vec::new();
    for (bin, index) in meshes.take(SAMPLES as usize) {
        for view in views::all(cx).iter().filter(|view| view.stage == bin.key.stage) {
            let middles =
                sample(cx, bin, index).map(|triangle| triangle.point(Vec3::splat(1.0 / 3.0)).into());
            let points = std::iter::once(bin.spheres[index].xyz())
                .chain(middles)
                .filter_map(|at| view.viewpoint.project(at));
            // A floor that reaches far beyond the picture may have none of those in sight.
            let extent = view.viewpoint.extent;
            let grid = (0..81_u8).map(|at| Vec2::new(f32::from(at % 9) + 0.5, f32::from(at / 9) + 0.5) / 9.0);
            let grid = grid.map(|share| extent.min + extent.size() * share);
            let on_mesh = grid.filter(|&point| {
                cast(cx, bin, index, &view.viewpoint, view.viewpoint.ray_through(point)).is_some()
            });
            found.extend(
                points
                    .filter(|&point| extent.contains(point))
                    .chain(on_mesh)
                    .map(|point| (view.canvas, point)),
            );
        }
    }
    found
}
