//! Primitives that are compressed as `KHR_draco_mesh_compression` says.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::{Accessor, Index, Value, buffer};
use serde::Deserialize;
use viewfinder_core::Result;

use super::accessors::normalize;
use super::document::{Document, extension, invalid, known};
use super::json::DRACO;

/// As many vertices and triangles as a mesh can have.
const ELEMENTS: u64 = 1 << 23;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: Index<buffer::View>,
    attributes: BTreeMap<String, u32>,
}

/// Gives the accessors of a compressed primitive their values, so that they are read like any others. Returns the
/// corners of its triangles, or nothing if it is not compressed.
pub(super) fn decompress(document: &Document<'_>, primitive: &Value) -> Result<Option<Vec<u32>>> {
    let Some(given) = extension::<Compressed>(primitive, DRACO)? else { return Ok(None) };
    let limits = DecodeLimits::default()
        .with_max_points(ELEMENTS)
        .with_max_faces(ELEMENTS)
        .with_max_decoded_bytes(1 << 29);
    let mut source = DecoderBuffer::new(document.view(given.buffer_view)?).with_limits(limits);
    let mut mesh = Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut source, &mut mesh);
    decoded.map_err(|why| invalid(format_args!("a Draco mesh cannot be decompressed ({why})")))?;
    for (name, id) in given.attributes {
        let Ok(index) = Index::<Accessor>::deserialize(&primitive["attributes"][&name]) else { continue };
        let attribute = mesh.attribute_by_unique_id(id);
        let attribute = attribute.ok_or_else(|| invalid(format_args!("a Draco mesh has no {name}")))?;
        let accessor = document.item(index)?;
        let width = known(accessor.type_, "an accessor's type")?.multiplicity();
        document.count_numbers((mesh.num_points() * width) as u64)?;
        let mut numbers = attribute.read_f32s(mesh.num_points(), width);
        if accessor.normalized && attribute.data_type() != DataType::Float32 {
            let kind = known(accessor.component_type, "a component type")?.0;
            numbers.iter_mut().for_each(|number| *number = normalize(f64::from(*number), kind) as f32);
        }
        document.decoded.borrow_mut().insert(index.value(), numbers);
    }
    document.count_numbers(mesh.num_faces() as u64 * 3)?;
    Ok(Some(mesh.faces().iter().flatten().map(|corner| corner.0).collect()))
}
