//! Triangles as the renderer holds them, and where a ray meets them.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::frame::{MeshId, MeshVertex, MeshWrite, Topology};

use crate::collision::aabb::{Aabb, pace};
use crate::collision::triangle_tree::TriangleTree;
use crate::collision::{CollisionError, Shape3d};
use crate::simd::{Affine3A, Vec3A};

/// The searches that look at every triangle before a tree is built, which costs about as much as they do together. So
/// a mesh that is rewritten or posed anew in every tick never pays for one.
const SCANS: u32 = 8;
/// A map whose volume is less than this share of its longest axis cubed has no inverse to trust.
const FLATTENED: f32 = 1e-7;
/// How far outside a triangle still counts as on it, so that no ray slips between two.
const EDGE: f32 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub center: Vec3A,
    pub half: Vec3A,
}

impl Bounds {
    pub fn around(points: impl Iterator<Item = Vec3A>) -> Self {
        let start = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let (min, max) = points.fold(start, |(min, max), point| (min.min(point), max.max(point)));
        Self { center: min * 0.5 + max * 0.5, half: max * 0.5 - min * 0.5 }
    }

    pub fn corners(&self) -> [Vec3A; 2] {
        [self.center - self.half, self.center + self.half]
    }

    pub fn transformed(&self, world: &Affine3A) -> Self {
        Self { center: world.transform_point3a(self.center), half: world.matrix3.abs() * self.half }
    }

    /// Whether the line of a ray passes through it. With no answer, as for one that is not finite, it does not.
    pub fn may_meet(&self, ray: &EyeRay) -> bool {
        let ([x, y, z], along) = (self.half.to_array().map(|half| half * 1.001 + 1e-4), ray.direction.abs());
        let reach =
            Vec3A::new(y * along.z + z * along.y, z * along.x + x * along.z, x * along.y + y * along.x);
        ray.direction.cross(self.center - ray.origin).abs().cmple(reach).all()
    }

    /// The centre and radius of a sphere that holds it once transformed, also when sheared.
    #[inline]
    pub fn sphere(&self, world: &Affine3A) -> Vec4 {
        let (m, half) = (&world.matrix3, self.half);
        let (x, y, z) = (m.x_axis * half.x, m.y_axis * half.y, m.z_axis * half.z);
        let diagonals = [x + y + z, x + y - z, x - y + z, x - y - z].map(Vec3A::length_squared);
        world.transform_point3a(self.center).extend(Vec4::from(diagonals).max_element().sqrt())
    }

    /// With room for rounding, and for the edge of a triangle.
    #[inline]
    pub fn padded(&self) -> Aabb {
        let padding = 4.0 * EDGE * self.half.max_element() + 1e-6 * self.center.abs().max_element();
        Aabb::around(self.center, self.half + padding)
    }
}

/// The stretch of a ray that an eye sees. Its direction has unit length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EyeRay {
    pub origin: Vec3A,
    pub direction: Vec3A,
    pub near: f32,
    pub far: f32,
}

/// One triangle of a mesh, in the world.
#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub index: u32,
    pub corners: [Vec3A; 3],
    pub uvs: [Vec2; 3],
    /// Out of its front, also when mirrored; of any length.
    pub normal: Vec3A,
}

/// Where a ray meets the plane of a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Intersection {
    pub distance: f32,
    /// The weight of each corner there.
    pub weights: Vec3,
}

#[inline]
fn intersection([a, b, c]: [Vec3A; 3], origin: Vec3A, direction: Vec3A) -> Option<Intersection> {
    let (first, second, offset) = (b - a, c - a, origin - a);
    let (p, q) = (direction.cross(second), offset.cross(first));
    let found = Vec3A::new(offset.dot(p), direction.dot(q), second.dot(q)) / first.dot(p);
    let weights = Vec3::new(1.0 - found.x - found.y, found.x, found.y);
    found.is_finite().then_some(Intersection { distance: found.z, weights })
}

impl Triangle {
    pub fn intersection(&self, ray: &EyeRay) -> Option<Intersection> {
        intersection(self.corners, ray.origin, ray.direction)
    }

    pub fn uv(&self, weights: Vec3) -> Vec2 {
        self.uvs[0] + (self.uvs[1] - self.uvs[0]) * weights.y + (self.uvs[2] - self.uvs[0]) * weights.z
    }

    pub fn point(&self, weights: Vec3) -> Vec3A {
        let [a, b, c] = self.corners;
        a + (b - a) * weights.y + (c - a) * weights.z
    }

    /// The weights at which its plane has these texture coordinates.
    pub fn weights_of(&self, uv: Vec2) -> Option<Vec3> {
        let (first, second, offset) =
            (self.uvs[1] - self.uvs[0], self.uvs[2] - self.uvs[0], uv - self.uvs[0]);
        let found = Vec2::new(offset.perp_dot(second), first.perp_dot(offset)) / first.perp_dot(second);
        found.is_finite().then_some(Vec3::new(1.0 - found.x - found.y, found.x, found.y))
    }

    pub fn is_inside(weights: Vec3) -> bool {
        weights.min_element() >= -EDGE
    }
}

pub(crate) struct Geometry {
    pub write: Arc<MeshWrite>,
    pub bounds: Bounds,
    tree: OnceLock<TriangleTree>,
    scans: AtomicU32,
    /// Its triangles and its convex hull, as all the colliders that are fitted to it share them.
    pub colliders: [OnceLock<Result<Shape3d, CollisionError>>; 2],
}

impl Geometry {
    /// The indices must be in range, and make at least one triangle.
    pub fn new(id: MeshId, vertices: Vec<MeshVertex>, indices: Vec<u32>) -> Self {
        let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position.into()));
        let write = Arc::new(MeshWrite {
            id,
            vertices: vertices.into(),
            indices: indices.into(),
            topology: Topology::Triangles,
        });
        Self { write, bounds, tree: OnceLock::new(), scans: AtomicU32::new(0), colliders: Default::default() }
    }

    /// A copy that is stretched along its axes.
    pub fn scaled(&self, scale: Vec3) -> Self {
        let vertices = self.write.vertices.iter().map(|vertex| MeshVertex {
            position: (Vec3::from(vertex.position) * scale).into(),
            normal: (Vec3::from(vertex.normal) / scale).normalize_or(vertex.normal.into()).into(),
            tangent: (Vec4::from(vertex.tangent) * scale.extend(1.0)).into(),
            ..*vertex
        });
        Self::new(MeshId::fresh(), vertices.collect(), self.write.indices.to_vec())
            .with_topology(self.write.topology)
    }

    /// The same indices as lines or as points, of which they must make at least one.
    pub fn with_topology(mut self, topology: Topology) -> Self {
        Arc::make_mut(&mut self.write).topology = topology;
        self
    }

    /// Lines and points have none.
    pub fn triangle_count(&self) -> u32 {
        if self.write.topology == Topology::Triangles { (self.write.indices.len() / 3) as u32 } else { 0 }
    }

    pub fn vertices_of(&self, triangle: u32) -> [&MeshVertex; 3] {
        self.write.indices.as_chunks().0[triangle as usize].map(|at| &self.write.vertices[at as usize])
    }

    pub fn triangle(&self, index: u32, world: &Affine3A) -> Triangle {
        let vertices = self.vertices_of(index);
        let corners = vertices.map(|vertex| world.transform_point3a(vertex.position.into()));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let normal = if world.matrix3.determinant() < 0.0 { -normal } else { normal };
        Triangle { index, corners, uvs: vertices.map(|vertex| vertex.uv.into()), normal }
    }

    #[inline]
    fn corners(&self, triangle: u32) -> [Vec3A; 3] {
        self.vertices_of(triangle).map(|vertex| vertex.position.into())
    }

    /// Its tree, once it has been searched often enough to be worth one.
    #[inline]
    fn tree(&self) -> Option<&TriangleTree> {
        let build = || TriangleTree::new(self.triangle_count(), |at| self.corners(at));
        self.tree
            .get()
            .or_else(|| (self.scans.fetch_add(1, Relaxed) >= SCANS).then(|| self.tree.get_or_init(build)))
    }

    /// The nearest triangle on a ray that `accept` takes. Of two that are as near, it is the first in the list.
    pub fn cast(
        &self,
        world: &Affine3A,
        ray: EyeRay,
        accept: impl Fn(&Triangle, &Intersection) -> bool,
    ) -> Option<(Triangle, Intersection)> {
        // A mesh that is flattened by its scale is still seen, but no ray maps into its space.
        let axes = &world.matrix3;
        let longest = axes.x_axis.abs().max(axes.y_axis.abs()).max(axes.z_axis.abs()).max_element();
        let is_flat = axes.determinant().abs() <= FLATTENED * longest * longest * longest;
        let (origin, direction, bounds) = if is_flat {
            (ray.origin, ray.direction, self.bounds.transformed(world))
        } else {
            let inverse = axes.inverse();
            (inverse * (ray.origin - world.translation), inverse * ray.direction, self.bounds)
        };
        let (enter, leave) = Aabb::point(origin).passage(pace(direction), &bounds.padded());
        // Casting only across the bounds keeps the precision of a short ray.
        let (skipped, end) = ((enter * 0.9999).max(0.0), (leave * 1.0001).min(ray.far));
        if skipped.max(ray.near) > end {
            return None;
        }
        let (origin, mut least, mut nearest) = (origin + direction * skipped, (ray.far, u32::MAX), None);
        let mut test = |index: u32, corners: [Vec3A; 3], limit: &mut f32| {
            let Some(met) = intersection(corners, origin, direction) else { return };
            let found = Intersection { distance: met.distance + skipped, ..met };
            if Triangle::is_inside(found.weights)
                && found.distance >= ray.near
                && (found.distance, index) < least
            {
                let triangle = self.triangle(index, world);
                if accept(&triangle, &found) {
                    (least, nearest) = ((found.distance, index), Some((triangle, found)));
                    *limit = met.distance + 1e-6 * found.distance;
                }
            }
        };
        match self.tree().filter(|_| !is_flat) {
            Some(tree) => tree.along_ray(origin, direction, end - skipped, test),
            None => (0..self.triangle_count()).for_each(|at| {
                test(at, if is_flat { self.triangle(at, world).corners } else { self.corners(at) }, &mut 0.0);
            }),
        }
        nearest
    }

    /// Visits the triangles that may reach to the positive side of all these planes.
    pub fn triangles_within(&self, world: &Affine3A, planes: &[Vec4], mut visit: impl FnMut(Triangle)) {
        let Some(tree) = self.tree() else {
            return (0..self.triangle_count()).for_each(|at| visit(self.triangle(at, world)));
        };
        let local = |plane: &Vec4| {
            let (normal, offset) = (Vec3A::from(plane.xyz()), plane.dot(world.translation.extend(1.0)));
            (world.matrix3.transpose() * normal).extend(offset + 1e-5 * plane.w.abs().max(offset.abs()))
        };
        let planes: Vec<Vec4> = planes.iter().map(local).collect();
        tree.select(|boxes| boxes.reach_into(&planes), |at, _| visit(self.triangle(at, world)));
    }
}
