//! Answers the pointer with a ray, and maps points through meshes that wear canvases.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4Swizzles};
use smallvec::SmallVec;
use viewfinder_core::extend::Slot;
use viewfinder_core::internal::nodes::prefetch_placement;
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Rect, StageId};
use viewfinder_input::internal::{MeshStep, UnderlayHit, UnderlayPicker, UnderlayVisitor, surface_point};

use super::area::nodes_in;
use super::eye::Viewpoint;
use super::geometry::{EyeRay, Geometry, Intersection, Triangle};
use super::mesh_bins::{Bin, BinKey, MeshBins};
use super::pick_index::Leaf;
use super::pickable::{is_pickable, mesh_tree, meshes, model_of, owner_of};
use super::views::{self, View};
use super::worn_canvas::WornCanvas;
use crate::collision::aabb::Aabb;
use crate::collision::bvh::MovingBox;
use crate::simd::{Affine3A, Vec3A};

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

/// A mesh that a ray may meet. Most are tested from their leaves alone, with no look at their bins' lists.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    mesh_bins: &'a MeshBins,
    bin: &'a Bin,
    node: NodeId,
}

impl<'a> Candidate<'a> {
    #[inline]
    fn of(mesh_bins: &'a MeshBins, leaf: &Leaf, stage: StageId) -> Option<Self> {
        let bin = mesh_bins.bins.get(leaf.bin).filter(|bin| bin.key.stage == stage)?;
        Some(Self { mesh_bins, bin, node: leaf.node })
    }

    fn index(self) -> Option<usize> {
        self.mesh_bins.find(self.node).map(|(_, index)| index)
    }

    #[inline]
    fn mask(self) -> Option<Mask> {
        self.bin.common_mask.or_else(|| Some(self.bin.members[self.index()?].mask))
    }

    /// The nearest triangle on a ray that an eye draws of it.
    #[inline]
    fn cast(
        self,
        cx: &Context,
        world: &Affine3A,
        viewpoint: &Viewpoint,
        ray: EyeRay,
    ) -> Option<(Triangle, Intersection)> {
        let (bin, key) = (self.bin, &self.bin.key);
        let geometry = if key.levels.is_empty() && key.weights.is_none() {
            Cow::Borrowed(&key.geometry)
        } else {
            bin.geometry_seen(cx, (self.index()?, world), viewpoint, |bounds| bounds.may_meet(&ray))?
        };
        let alpha = if key.has_cut_outs() { Some(bin.instances[self.index()?].color[3]) } else { None };
        geometry.cast(world, ray, |triangle, at| {
            (key.surface.double_sided || triangle.normal.dot(ray.direction) < 0.0)
                && !alpha.is_some_and(|alpha| {
                    key.is_cut_out(geometry.vertices_of(triangle.index), at.weights, alpha)
                })
        })
    }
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
    let Some((seen, (mesh_bins, places))) = viewpoint.project(point).zip(meshes(cx)) else { return false };
    let ray = viewpoint.ray_through(seen);
    let ray = EyeRay { far: ray.origin.distance(point.into()) * 0.999, ..ray };
    let (point, mut is_covered) = (moving_point(&ray), false);
    let try_mesh = |leaf: &Leaf, limit: &mut f32| {
        if let Some(mesh) = Candidate::of(mesh_bins, leaf, stage)
            && mesh.bin.key.surface.blend.is_solid()
            && mesh.mask().is_some_and(|mask| mask.intersects(viewpoint.eye.mask))
            && mesh.cast(cx, &leaf.world(places), viewpoint, ray).is_some()
            && !is_ignored(leaf.node)
        {
            (is_covered, *limit) = (true, -1.0);
        }
    };
    mesh_tree(mesh_bins, places).search(&point, ray.far, try_mesh);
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
    let Some((view, (mesh_bins, places))) = views::on_canvas(cx, canvas).zip(meshes(cx)) else {
        return ControlFlow::Continue(());
    };
    let ray = view.viewpoint.ray_through(point);
    let point = moving_point(&ray);
    let (mut passed, mut owners) = ((f32::NEG_INFINITY, NodeId::default()), SmallVec::<[NodeId; 4]>::new());
    loop {
        let (mut least, mut nearest) = ((ray.far, NodeId::default()), None);
        let try_mesh = |leaf: &Leaf, limit: &mut f32| {
            prefetch_placement(cx, Slot::of(leaf.node));
            if let Some(mesh) = Candidate::of(mesh_bins, leaf, view.stage)
                && let Some((triangle, intersection)) =
                    mesh.cast(cx, &leaf.world(places), &view.viewpoint, ray)
                && passed < (intersection.distance, leaf.node)
                && (intersection.distance, leaf.node) < least
                && mesh.mask().is_some_and(|channels| is_pickable(cx, view, leaf.node, channels, mask))
            {
                (least, nearest) = ((intersection.distance, leaf.node), Some((mesh, triangle, intersection)));
                *limit = intersection.distance * 1.0001;
            }
        };
        mesh_tree(mesh_bins, places).search(&point, ray.far, try_mesh);
        let Some((mesh, triangle, intersection)) = nearest else { return ControlFlow::Continue(()) };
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
        let worn = mesh.bin.key.worn.and_then(|_| {
            let part = part_of(cx, mesh.bin, mesh.index()?, &triangle, &ray);
            let step = MeshStep { view: view.node, mesh: node, part };
            WornMapping::of(cx, step).map(|mapping| (step, mapping.canvas, mapping.to_canvas(local)))
        });
        visit(UnderlayHit { node, local, surface, worn })?;
    }
}

/// The two halves of a flat face are one part, so that a path stays the same across its diagonal.
fn part_of(cx: &Context, bin: &Bin, index: usize, triangle: &Triangle, ray: &EyeRay) -> u32 {
    let first = bin.geometry_of(cx, index).triangle(triangle.index & !1, &bin.world(cx, index));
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
        let (key, world) = (&bin.key, bin.world(cx, index));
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

fn center(cx: &Context, bin: &Bin, index: usize) -> Vec3 {
    bin.sphere(index, &bin.world(cx, index)).xyz()
}

/// Some of a mesh's triangles, spread over it.
fn sample(cx: &Context, bin: &Bin, index: usize) -> impl Iterator<Item = Triangle> {
    let geometry = bin.geometry_of(cx, index);
    let (count, world) = (geometry.triangle_count(), bin.world(cx, index));
    (0..count).step_by(count.div_ceil(SAMPLES).max(1) as usize).map(move |at| geometry.triangle(at, &world))
}

fn steps_to(cx: &Context, canvas: CanvasId) -> Vec<MeshStep> {
    let bins = cx.resource::<MeshBins>().into_iter().flat_map(|mesh_bins| mesh_bins.bins.values());
    let mut steps = Vec::new();
    for bin in bins.filter(|bin| bin.key.worn == Some(canvas)) {
        for (index, member) in bin.members.iter().enumerate() {
            for view in views::all(cx) {
                // The part that is turned most squarely to the eye stands for the mesh.
                let line = Vec3A::from(view.viewpoint.position - center(cx, bin, index));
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
    let parts = std::iter::once(node).chain(cx.descendants(node)).filter_map(|node| mesh_bins.find(node));
    let mut found = Vec::new();
    for (bin, index) in parts.take(SAMPLES as usize) {
        for view in views::all(cx).iter().filter(|view| view.stage == bin.key.stage) {
            let middles =
                sample(cx, bin, index).map(|triangle| triangle.point(Vec3::splat(1.0 / 3.0)).into());
            let points = std::iter::once(center(cx, bin, index))
                .chain(middles)
                .filter_map(|at| view.viewpoint.project(at));
            // A floor that reaches far beyond the picture may have none of those in sight.
            let extent = view.viewpoint.extent;
            let grid = (0..81_u8).map(|at| Vec2::new(f32::from(at % 9) + 0.5, f32::from(at / 9) + 0.5) / 9.0);
            let grid = grid.map(|share| extent.min + extent.size() * share);
            let on_mesh = grid.filter(|&point| {
                let mesh = Candidate { mesh_bins, bin, node: bin.members[index].node };
                mesh.cast(cx, &bin.world(cx, index), &view.viewpoint, view.viewpoint.ray_through(point))
                    .is_some()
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
