//! glTF primitives, as meshes.

use glam::{Affine3A, DVec4, Vec2, Vec3};
use gltf::json::Value;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use viewfinder_core::{Color, Result};

use super::document::{Document, known};
#[cfg(feature = "draco")]
use super::draco::decompress;
use super::materials::Materials;
use super::parts::Surface;
use super::rest_pose::apply_joints;
use crate::drawing::mesh::Mesh;
use crate::drawing::mesh_data::MeshData;

/// A file that does not require Draco has its triangles uncompressed as well.
#[cfg(not(feature = "draco"))]
fn decompress(_: &Document<'_>, _: &Value) -> Result<Option<Vec<u32>>> {
    Ok(None)
}

fn triangles(mode: Mode, mut corners: Vec<u32>) -> Vec<u32> {
    let each = 0..corners.len().saturating_sub(2);
    match mode {
        Mode::TriangleStrip => {
            each.flat_map(|at| [at, at + 1 + at % 2, at + 2 - at % 2].map(|at| corners[at])).collect()
        }
        Mode::TriangleFan => each.flat_map(|at| [at + 1, at + 2, 0].map(|at| corners[at])).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}

/// `None` for a primitive with nothing to draw. `joints` are those of its skin, if it has one.
/// `raw` is its JSON, which has its extensions.
pub(super) fn read_primitive(
    document: &Document<'_>,
    materials: &mut Materials,
    (primitive, raw): (&Primitive, &Value),
    joints: Option<&[Affine3A]>,
) -> Result<Option<Surface>> {
    let mode = known(primitive.mode, "a primitive's mode")?;
    let is_flat = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    document.warn_if(!is_flat, "points and lines are left out");
    document.warn_if(primitive.targets.is_some(), "morph targets are left out");
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions).filter(|_| is_flat) else { return Ok(None) };
    let loaded = materials.get(document, primitive.material)?;
    let vector: fn([f64; 4]) -> Vec3 = |numbers| DVec4::from(numbers).as_vec4().truncate();
    let decompressed = decompress(document, raw)?;
    let mut data = MeshData::new(document.read(positions, &[3], vector)?);
    data.indices = match (decompressed, primitive.indices) {
        (Some(corners), _) => corners,
        (None, Some(indices)) => triangles(mode, document.read(indices, &[1], |[index]| index as u32)?),
        (None, None) => triangles(mode, (0..data.positions.len() as u32).collect()),
    };
    if data.indices.is_empty() {
        return Ok(None);
    }
    if let Some(normals) = attribute(Semantic::Normals) {
        data.normals = document.read(normals, &[3], vector)?;
    }
    if let Some(uvs) = attribute(Semantic::TexCoords(loaded.uv_set)) {
        data.uvs = document.read(uvs, &[2], |[u, v]| Vec2::new(u as f32, v as f32))?;
        data.uvs.iter_mut().for_each(|uv| *uv = loaded.uv_transform.transform_point2(*uv));
    }
    if let Some(colors) = attribute(Semantic::Colors(0)) {
        data.colors = document
            .read(colors, &[3, 4], |numbers: [f64; 4]| Color::from_linear(DVec4::from(numbers).as_vec4()))?;
    }
    if let Some(joints) = joints {
        apply_joints(document, primitive, joints, &mut data)?;
    }
    if data.normals.is_empty() {
        // glTF asks for flat normals, which take a vertex for each corner.
        document.count_numbers(data.indices.len() as u64 * 3)?;
        data = data.faceted()?;
    }
    let size = data.positions.len().max(data.indices.len() / 3);
    Ok(Some(Surface { mesh: Mesh::new(data)?, material: loaded.material, size }))
}
