//! Triangles as the renderer holds them, and where a ray meets them.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};
use viewfinder_core::internal::frame::{MeshId, MeshVertex, MeshWrite, Topology};

/// Triangles in a run, and runs in a group. Neighbours in a mesh's list are mostly neighbours in space, so bounds
/// round runs need no sorting, which a mesh that is rewritten every frame could not afford.
const RUN: usize = 32;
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

    fn is_hit_by(&self, ray: &EyeRay) -> bool {
        let (offset, half) = (self.center - ray.origin, self.half * 1.001 + 1e-4);
        let pace = ray.direction.abs().max(Vec3A::splat(1e-20)).copysign(ray.direction).recip();
        let (a, b) = ((offset - half) * pace, (offset + half) * pace);
        a.min(b).max_element().max(ray.near) <= a.max(b).min_element().min(ray.far)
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

impl Triangle {
    pub fn intersection(&self, ray: &EyeRay) -> Option<Intersection> {
        let [a, b, c] = self.corners;
        let (first, second, offset) = (b - a, c - a, ray.origin - a);
        let (p, q) = (ray.direction.cross(second), offset.cross(first));
        let found = Vec3::new(offset.dot(p), ray.direction.dot(q), second.dot(q)) / first.dot(p);
        let weights = Vec3::new(1.0 - found.x - found.y, found.x, found.y);
        found.is_finite().then_some(Intersection { distance: found.z, weights })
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
    /// The bounds of each run, and of each group. The first ray makes them.
    runs: OnceLock<[Vec<Bounds>; 2]>,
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
        Self { write, bounds, runs: OnceLock::new() }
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

    /// The nearest triangle on a ray that `accept` takes. The test is made in the world, since a mesh that is
    /// flattened by its scale is still seen, and no ray maps into its space.
    pub fn cast(
        &self,
        world: &Affine3A,
        mut ray: EyeRay,
        accept: impl Fn(&Triangle, &Intersection) -> bool,
    ) -> Option<(Triangle, Intersection)> {
        if !self.bounds.transformed(world).is_hit_by(&ray) {
            return None;
        }
        let [runs, groups] = self.runs.get_or_init(|| self.bound_runs());
        let members = |index: usize, count: usize| index * RUN..count.min((index + 1) * RUN);
        let mut nearest = None;
        for (group, bounds) in groups.iter().enumerate() {
            if !bounds.transformed(world).is_hit_by(&ray) {
                continue;
            }
            for run in members(group, runs.len()) {
                if !runs[run].transformed(world).is_hit_by(&ray) {
                    continue;
                }
                for index in members(run, self.triangle_count() as usize) {
                    let triangle = self.triangle(index as u32, world);
                    if let Some(intersection) = triangle.intersection(&ray)
                        && Triangle::is_inside(intersection.weights)
                        && (ray.near..ray.far).contains(&intersection.distance)
                        && accept(&triangle, &intersection)
                    {
                        (ray.far, nearest) = (intersection.distance, Some((triangle, intersection)));
                    }
                }
            }
        }
        nearest
    }

    /// The triangles of the runs whose bounding spheres `is_near` takes.
    pub fn triangles_near(
        &self,
        world: &Affine3A,
        is_near: impl Fn(Vec4) -> bool,
    ) -> impl Iterator<Item = Triangle> {
        let [runs, _] = self.runs.get_or_init(|| self.bound_runs());
        let near = runs.iter().enumerate().filter(move |(_, bounds)| is_near(bounds.sphere(world)));
        near.flat_map(|(run, _)| run * RUN..(self.triangle_count() as usize).min((run + 1) * RUN))
            .map(|index| self.triangle(index as u32, world))
    }

    fn bound_runs(&self) -> [Vec<Bounds>; 2] {
        let corner = |&at: &u32| Vec3A::from(self.write.vertices[at as usize].position);
        let runs: Vec<_> =
            self.write.indices.chunks(3 * RUN).map(|run| Bounds::around(run.iter().map(corner))).collect();
        let groups =
            runs.chunks(RUN).map(|runs| Bounds::around(runs.iter().flat_map(Bounds::corners))).collect();
        [runs, groups]
    }
}
