//! MikkTSpace tangents, which are the ones that normal maps are baked against.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

/// The algorithm compares all triangles at a vertex with each other. A mesh that needs more comparisons than this for
/// each corner, and than `ALWAYS` in all, is left without tangents.
const COMPARISONS_A_CORNER: u64 = 64;
const ALWAYS: u64 = 1 << 22;

struct Corners<'a> {
    positions: &'a [Vec3],
    normals: &'a [Vec3],
    uvs: &'a [Vec2],
    indices: &'a [u32],
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.indices[3 * face + corner] as usize
    }

    fn is_affordable(&self) -> bool {
        let mut counts = FxHashMap::<_, u64>::default();
        for at in self.indices.iter().map(|&index| index as usize) {
            // Adding zero turns −0 into 0, which it equals.
            let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
            *counts
                .entry([self.positions[at], self.normals[at], self.uvs[at].extend(0.0)].map(bits))
                .or_default() += 1;
        }
        let comparisons: u64 = counts.values().map(|count| count * count).sum();
        comparisons <= ALWAYS.max(COMPARISONS_A_CORNER * self.indices.len() as u64)
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.vertex(face, corner)].into()
    }

    /// MikkTSpace has v upward.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded())).filter(|it| it.is_finite());
        self.tangents[3 * face + corner] = tangent.unwrap_or_default();
    }
}

/// Vertices with their tangents. One that its triangles give different tangents, as on a mirror's seam, is split.
pub(super) struct Tangents {
    pub tangents: Vec<Vec4>,
    /// The vertex that each came from. The old vertices come first, in their order.
    pub origins: Vec<u32>,
    pub indices: Vec<u32>,
}

/// The lists must be checked, and the normals of unit length.
pub(super) fn generate(
    positions: &[Vec3],
    normals: &[Vec3],
    uvs: &[Vec2],
    indices: &[u32],
) -> Option<Tangents> {
    let mut corners = Corners { positions, normals, uvs, indices, tangents: vec![Vec4::ZERO; indices.len()] };
    if !corners.is_affordable() {
        return None;
    }
    generate_tangents(&mut corners).ok()?;
    let (mut tangents, mut split) = (vec![None; positions.len()], FxHashMap::default());
    let mut origins: Vec<u32> = (0..positions.len() as u32).collect();
    let indices = indices.iter().zip(corners.tangents).map(|(&index, tangent)| {
        if *tangents[index as usize].get_or_insert(tangent) == tangent {
            return index;
        }
        *split.entry((index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
            origins.push(index);
            tangents.push(Some(tangent));
            origins.len() as u32 - 1
        })
    });
    let indices = indices.collect();
    Some(Tangents {
        tangents: tangents.into_iter().map(Option::unwrap_or_default).collect(),
        origins,
        indices,
    })
}
