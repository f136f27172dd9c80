//! The corners, edges and faces of a convex hull.
//!
//! The solver copies shapes freely, so a hull's shape holds only a key, by which its polytope is found here. The key is
//! worked out from the corners, and so means the same in a clone, in a saved game and in another process.

use std::sync::{Arc, PoisonError, RwLock, Weak};

use glam::{DVec3, Vec3, Vec4};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::collision::tolerance::{PARALLEL_SQUARED, ROUNDING};
use crate::simd::{Float4, Vec3A};

/// Every polytope that a shape has.
static POLYTOPES: RwLock<FxHashMap<u64, Weak<Polytope>>> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

pub struct Face {
    pub normal: Vec3A,
    /// The polytope's extent along the normal. The face is at its far end.
    pub span: (f32, f32),
}

pub struct Edge {
    pub ends: [Vec3A; 2],
    /// Those of the two faces that meet there.
    pub normals: [Vec3A; 2],
}

impl Edge {
    #[inline]
    pub fn direction(&self) -> Vec3A {
        self.ends[1] - self.ends[0]
    }

    /// Whether it is on the outline of the polytope, seen along `line`.
    #[inline]
    pub fn is_on_outline(&self, line: Vec3A) -> bool {
        self.normals[0].dot(line) * self.normals[1].dot(line) <= 0.0
    }
}

pub struct Polytope {
    pub key: u64,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Triangles that lie in one plane are one face, with no edge between them.
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
    /// The half size of a box about the origin that holds it.
    pub half: Vec3A,
    /// The radius of a ball that fits in it.
    pub inner_radius: f32,
    /// The x, y and z of the vertices, four at a time.
    lanes: Vec<[Float4; 3]>,
}

impl Polytope {
    /// The polytope with these corners, which is made unless a shape has it already.
    pub fn shared(vertices: Vec<Vec3>, triangles: &[([u32; 3], DVec3)]) -> Arc<Self> {
        // FNV-1a, which no later compiler or library can change.
        let bytes = vertices.iter().flat_map(|vertex| vertex.to_array()).flat_map(f32::to_le_bytes);
        let mut key = bytes
            .fold(0xcbf2_9ce4_8422_2325, |key, byte| (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        // These are dropped after the lock, as the last of them takes it too.
        let mut others = Vec::new();
        let mut all = POLYTOPES.write().unwrap_or_else(PoisonError::into_inner);
        while let Some(known) = all.get(&key).and_then(Weak::upgrade) {
            if known.vertices == vertices {
                return known;
            }
            others.push(known);
            key = key.wrapping_add(1);
        }
        let made = Arc::new(Self::new(key, vertices, triangles));
        all.insert(key, Arc::downgrade(&made));
        made
    }

    #[inline(never)]
    pub fn with_key(key: u64) -> Arc<Self> {
        let all = POLYTOPES.read().unwrap_or_else(PoisonError::into_inner);
        all.get(&key).and_then(Weak::upgrade).expect("a shape keeps its polytope")
    }

    fn new(key: u64, vertices: Vec<Vec3>, triangles: &[([u32; 3], DVec3)]) -> Self {
        let four = |run: &[Vec3], axis: usize| Float4::new([0, 1, 2, 3].map(|at| run[at % run.len()][axis]));
        let mut made = Self {
            key,
            triangles: triangles.iter().map(|&(corners, _)| corners).collect(),
            faces: Vec::new(),
            edges: Vec::new(),
            half: vertices.iter().fold(Vec3::ZERO, |half, vertex| half.max(vertex.abs())).into(),
            inner_radius: f32::INFINITY,
            lanes: vertices.chunks(4).map(|run| [0, 1, 2].map(|axis| four(run, axis))).collect(),
            vertices,
        };
        let middle = Vec3A::from(made.vertices.iter().sum::<Vec3>() / made.vertices.len() as f32);
        let is_flush = |a: DVec3, b: DVec3| a.distance_squared(b) < f64::from(PARALLEL_SQUARED);
        let sides = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]];
        for (at, &(corners, own)) in triangles.iter().enumerate() {
            let (normal, earlier) = (Vec3A::from(own.as_vec3()), &triangles[..at]);
            if !earlier.iter().any(|&(_, other)| is_flush(own, other)) {
                let span = made.span(normal);
                made.inner_radius = made.inner_radius.min(span.1 - normal.dot(middle));
                made.faces.push(Face { normal, span });
            }
            for [from, to] in sides(corners) {
                let neighbour = earlier.iter().find(|(corners, _)| sides(*corners).contains(&[to, from]));
                if let Some((_, other)) = neighbour.filter(|(_, other)| !is_flush(own, *other)) {
                    let ends = [from, to].map(|end| made.vertices[end as usize].into());
                    made.edges.push(Edge { ends, normals: [normal, Vec3A::from(other.as_vec3())] });
                }
            }
        }
        made
    }

    /// Its extent along `axis`.
    #[inline]
    pub fn span(&self, axis: Vec3A) -> (f32, f32) {
        let along = self.lanes.iter().map(|[x, y, z]| *x * axis.x + *y * axis.y + *z * axis.z);
        let (low, high) = along
            .fold((Float4::INFINITY, Float4::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
        let [low, high] = [low, high].map(|lanes| Vec4::from(lanes.to_array()));
        (low.min_element(), high.max_element())
    }

    /// The face that a segment is highest above, and that height.
    #[inline]
    pub fn face_under(&self, [from, to]: [Vec3A; 2]) -> (Vec3A, f32) {
        let height = |face: &Face| face.normal.dot(from).min(face.normal.dot(to)) - face.span.1;
        let heights = self.faces.iter().map(|face| (face.normal, height(face)));
        heights.fold((Vec3A::Y, f32::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
    }

    /// Whether a point lies in it or on it, but for the rounding of numbers as large as `size`.
    #[inline]
    pub fn holds(&self, point: Vec3A, size: f32) -> bool {
        let margin = ROUNDING * (size + self.half.max_element());
        self.faces.iter().all(|face| face.normal.dot(point) - face.span.1 <= margin)
    }
}

impl Drop for Polytope {
    fn drop(&mut self) {
        let mut all = POLYTOPES.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have made it again already.
        if all.get(&self.key).is_some_and(|known| known.strong_count() == 0) {
            all.remove(&self.key);
        }
    }
}
