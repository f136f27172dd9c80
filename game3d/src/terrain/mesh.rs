//! The triangles of one chunk of a terrain, at a level of detail. Level 0 has every sample, and each further level every
//! second sample of the one before.

use glam::{UVec2, Vec3, Vec3Swizzles, uvec2};

use super::component::Terrain;
use crate::collision::HeightField;
use crate::collision::height_field::places;
use crate::drawing::mesh_data::MeshData;

pub const LEVELS: usize = 7;
/// Cells along the side of a chunk.
pub const CHUNK: u32 = 1 << (LEVELS - 1);

/// A chunk's level, and that of each of its sides, which is the coarser of its own and its neighbour's.
#[derive(Clone, Copy, PartialEq)]
pub struct Detail {
    pub level: u8,
    /// For x and for z: the side where that is least, and where it is greatest.
    pub sides: [[u8; 2]; 2],
}

/// A chunk's first sample, and its size in cells.
pub fn extent(field: &HeightField, chunk: UVec2) -> (UVec2, UVec2) {
    (chunk * CHUNK, (field.cells() - chunk * CHUNK).min(UVec2::splat(CHUNK)))
}

/// The samples of a level that lie before and after a sample, on a line of so many cells.
fn between(at: u32, level: u8, cells: u32) -> [u32; 2] {
    let before = at >> level << level;
    [before, cells.min(before + (1 << level))]
}

/// For each level, how far its triangles are from the true ground at most.
pub fn errors(field: &HeightField, chunk: UVec2) -> [f32; LEVELS] {
    let ((first, size), mut errors) = (extent(field, chunk), [0.0_f32; LEVELS]);
    let heights: Vec<f32> = places(first, first + size).map(|at| field.height(at)).collect();
    let height = |x: u32, z: u32| heights[(z * (size.x + 1) + x) as usize];
    for level in 1..LEVELS {
        errors[level] = errors[level - 1];
        for z in 0..=size.y {
            let [near, far] = between(z, level as u8, size.y);
            let v = (z - near) as f32 / (far - near).max(1) as f32;
            for x in 0..=size.x {
                let [left, right] = between(x, level as u8, size.x);
                let u = (x - left) as f32 / (right - left).max(1) as f32;
                let (b, c) = (height(right, near), height(left, far));
                let drawn = match u + v <= 1.0 {
                    true => height(left, near) * (1.0 - u - v) + b * u + c * v,
                    false => height(right, far) * (u + v - 1.0) + b * (1.0 - v) + c * (1.0 - u),
                };
                errors[level] = errors[level].max((drawn - height(x, z)).abs());
            }
        }
    }
    errors
}

/// It is the same at every level and in every chunk, so no seam shows in the light.
fn normal(field: &HeightField, at: UVec2) -> Vec3 {
    let across =
        |step: UVec2| field.point((at + step).min(field.cells())) - field.point(at.saturating_sub(step));
    across(UVec2::Y).cross(across(UVec2::X)).normalize_or(Vec3::Y)
}

/// A vertex on a side that is coarser than the chunk is merged into the nearest one that the side has. Neighbours thus
/// have the very same edges between them, and no crack.
pub fn build(terrain: &Terrain, chunk: UVec2, Detail { level, sides }: Detail) -> MeshData {
    let (field, (first, size)) = (&terrain.field, extent(&terrain.field, chunk));
    let (steps, mut data) = (size.map(|cells| cells.div_ceil(1 << level)), MeshData::default());
    let sample = |vertex: UVec2| (vertex * (1 << level)).min(size);
    for at in places(UVec2::ZERO, steps).map(|vertex| first + sample(vertex)) {
        let (point, normal) = (field.point(at), normal(field, at));
        data.positions.push(point);
        data.normals.push(normal);
        data.uvs.push(point.xz() / field.size() + 0.5);
        data.colors.extend((!terrain.layers.is_empty()).then(|| terrain.color_at(point.y, normal)));
    }
    let index = |mut vertex: UVec2| {
        for (axis, along) in [(0, 1), (1, 0)] {
            if let Some(side) = [0, steps[axis]].iter().position(|&end| end == vertex[axis]) {
                let (at, cells) = (sample(vertex)[along], size[along]);
                let [before, after] = between(at, sides[axis][side], cells);
                // A tie goes toward the nearer corner, or the triangle there would stand on edge.
                let is_before = (at - before, at) < (after - at, cells - at);
                vertex[along] = if is_before { before } else { after }.div_ceil(1 << level);
            }
        }
        vertex.y * (steps.x + 1) + vertex.x
    };
    for cell in places(UVec2::ZERO, steps - 1) {
        let [a, b, c, d] =
            [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)].map(|corner| index(cell + corner));
        let halves = [[a, c, b], [b, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && c != a);
        data.indices.extend(halves.flatten());
    }
    data
}
