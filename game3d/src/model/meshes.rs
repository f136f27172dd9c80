//! glTF primitives, as meshes.

use glam::{DVec4, Vec2, Vec3};
use gltf::json::Value;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use viewfinder_core::{Color, Result};

use super::document::{Document, known};
#[cfg(feature = "draco")]
use super::draco::decompress;
use super::materials::Materials;
use super::parts::Surface;
use super::skins::SkinReader;
use crate::drawing::mesh::Mesh;
use crate::drawing::mesh_data::{MeshData, MeshTopology};

/// A file that does not require Draco has its triangles uncompressed as well.
#[cfg(not(feature = "draco"))]
fn decompress(_: &Document<'_>, _: &Value) -> Result<Option<Vec<u32>>> {
    Ok(None)
}

/// The corners of each triangle, line or point.
fn unrolled(mode: Mode, mut corners: Vec<u32>) -> Vec<u32> {
    if mode == Mode::LineLoop && corners.len() > 1 {
        corners.push(corners[0]);
    }
    let each = 0..corners.len().saturating_sub(2);
    match mode {
        Mode::TriangleStrip => {
            each.flat_map(|at| [at, at + 1 + at % 2, at + 2 - at % 2].map(|at| corners[at])).collect()
        }
        Mode::TriangleFan => each.flat_map(|at| [at + 1, at + 2, 0].map(|at| corners[at])).collect(),
        Mode::LineStrip | Mode::LineLoop => corners.windows(2).flatten().copied().collect(),
        Mode::Points => corners,
        Mode::Lines | Mode::Triangles => {
            corners.truncate(corners.len() - corners.len() % if mode == Mode::Lines { 2 } else { 3 });
            corners
        }
    }
}

fn warn_of_other_attributes(document: &Document<'_>, raw: &Value) {
    let is_read = |name: &str| {
        matches!(name, "POSITION" | "NORMAL" | "TANGENT" | "COLOR_0")
            || ["TEXCOORD_", "JOINTS_", "WEIGHTS_"].iter().any(|set| name.starts_with(set))
    };
    let names = raw["attributes"].as_object().into_iter().flat_map(|attributes| attributes.keys());
    names
        .filter(|name| !is_read(name))
        .for_each(|name| document.warn(format!("the vertex attribute {name} is left out")));
}

/// `None` for a primitive with nothing to draw.
/// `raw` is its JSON, which has its extensions.
pub(super) fn read_primitive(
    document: &Document<'_>,
    materials: &mut Materials,
    (primitive, raw): (&Primitive, &Value),
    skins: &SkinReader<'_, '_>,
) -> Result<Option<Surface>> {
    let mode = known(primitive.mode, "a primitive's mode")?;
    warn_of_other_attributes(document, raw);
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let mut loaded = materials.get(document, primitive.material)?;
    let vector: fn([f64; 4]) -> Vec3 = |numbers| DVec4::from(numbers).as_vec4().truncate();
    let decompressed = decompress(document, raw)?;
    let mut data = MeshData::new(document.read(positions, &[3], vector)?);
    data.topology = match mode {
        Mode::Points => MeshTopology::Points,
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => MeshTopology::Lines,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => MeshTopology::Triangles,
    };
    data.indices = match (decompressed, primitive.indices) {
        (Some(corners), _) => corners,
        (None, Some(indices)) => unrolled(mode, document.read(indices, &[1], |[index]| index as u32)?),
        (None, None) => unrolled(mode, (0..data.positions.len() as u32).collect()),
    };
    if data.indices.is_empty() {
        return Ok(None);
    }
    let corners = skins.can_deform().then(|| data.indices.clone());
    if let Some(normals) = attribute(Semantic::Normals) {
        data.normals = document.read(normals, &[3], vector)?;
    }
    for (uvs, set) in [&mut data.uvs, &mut data.uvs2].into_iter().zip(loaded.uv_sets) {
        if let Some(given) = attribute(Semantic::TexCoords(set)) {
            *uvs = document.read(given, &[2], |[u, v]| Vec2::new(u as f32, v as f32))?;
        }
    }
    // Tangents mean nothing without the normals that they were made for.
    if let Some(tangents) = attribute(Semantic::Tangents).filter(|_| !data.normals.is_empty()) {
        data.tangents = document.read(tangents, &[4], |numbers: [f64; 4]| DVec4::from(numbers).as_vec4())?;
        // Exporters give NaN to triangles that have no area in the texture.
        if !data.tangents.iter().all(|tangent| tangent.is_finite()) {
            data.tangents.clear();
        }
    }
    if let Some(colors) = attribute(Semantic::Colors(0)) {
        data.colors = document
            .read(colors, &[3, 4], |numbers: [f64; 4]| Color::from_linear(DVec4::from(numbers).as_vec4()))?;
    }
    if data.topology != MeshTopology::Triangles {
        loaded.material.unlit |= data.normals.is_empty();
    } else if data.normals.is_empty() {
        // glTF asks for flat normals, which take a vertex for each corner.
        document.count_numbers(data.indices.len() as u64 * 3)?;
        data = data.faceted()?;
    }
    if let Some(uv_set) = loaded.tangent_set().filter(|_| data.tangents.is_empty()) {
        document.count_numbers(data.indices.len() as u64 * 4)?;
        let has_uvs = ![&data.uvs, &data.uvs2][usize::from(uv_set)].is_empty();
        data.add_tangents(uv_set)?;
        document.warn_if(
            has_uvs && data.topology == MeshTopology::Triangles && data.tangents.is_empty(),
            "MikkTSpace tangents are left out of a mesh in which thousands of triangles meet at a vertex",
        );
    }
    let skin = corners.map(|corners| skins.skin(primitive, &corners, &data)).transpose()?.flatten();
    let size = data.positions.len().max(data.indices.len() / 3);
    Ok(Some(Surface {
        mesh: Mesh::new(data)?,
        material: loaded.material,
        material_name: loaded.name,
        skin,
        size,
    }))
}
