//! Parses a glTF file's JSON, and checks its version and extensions.

use std::fmt::Display;

use gltf::json::{Value, deserialize};
use viewfinder_core::internal::files::decode_text;
use viewfinder_core::{Error, Result};

pub(super) const LIGHTS: &str = "KHR_lights_punctual";
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const UNLIT: &str = "KHR_materials_unlit";
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(super) const CLEARCOAT: &str = "KHR_materials_clearcoat";
pub(super) const WEBP: &str = "EXT_texture_webp";
pub(super) const MESHOPT: &str = "EXT_meshopt_compression";
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

fn is_supported(name: &str) -> bool {
    matches!(
        name,
        LIGHTS | EMISSIVE_STRENGTH | UNLIT | TEXTURE_TRANSFORM | CLEARCOAT | WEBP | "KHR_mesh_quantization"
    ) || (name == MESHOPT && cfg!(feature = "meshopt"))
        || (name == DRACO && cfg!(feature = "draco"))
}

/// The names in a list of extensions that are not read.
pub(super) fn unsupported(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).filter(|name| !is_supported(name))
}

/// The JSON of a glTF 2 file whose required extensions are all read, in a form that the `gltf` crate takes.
pub(super) fn parse(bytes: &[u8]) -> Result<Value> {
    let not_gltf = |why: &dyn Display| Error::other(format!("it is not a glTF model, or is cut off ({why})"));
    let text = decode_text(bytes).map_err(|why| not_gltf(&why))?;
    // Some exporters pad with zeros rather than spaces.
    let mut json: Value = deserialize::from_str(text.trim_end_matches('\0')).map_err(|why| not_gltf(&why))?;
    let version = json["asset"]["minVersion"].as_str().or(json["asset"]["version"].as_str());
    let version = version.ok_or_else(|| not_gltf(&"it has no `asset` with a `version`"))?;
    if version.split('.').next() != Some("2") {
        return Err(Error::other(format!("it is glTF {version}; export it as glTF 2.0")));
    }
    if let Some(name) = unsupported(&json["extensionsRequired"]).next() {
        let remedy = match name {
            MESHOPT => ", or build with the feature `meshopt`",
            DRACO => ", or build with the feature `draco`",
            _ => "",
        };
        return Err(Error::other(format!(
            "it requires the extension {name}; export it without that{remedy}"
        )));
    }
    normalize(&mut json);
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    Ok(json)
}

/// The specification lets `extras` be of any type, and an integer be written as `3.0` or `3e0`. The crate does not.
fn normalize(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(fields) => {
            fields.remove("extras");
            fields.values_mut().for_each(normalize);
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..1e15).contains(it)) {
                *value = Value::from(whole as u64);
            }
        }
    }
}
