//! The cameras of a glTF file.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Error, Result};

use super::document::{Document, invalid};
use crate::drawing::eye::Eye;

/// A camera with no far plane sees this many times as far as its near one.
const ENDLESS: f32 = 1e7;

/// Marks the node of a [`Model`](crate::Model) that holds one of its file's cameras.
///
/// It paints nothing by itself. To look through it, give its `eye` to that node or to a child of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelCamera {
    /// Its place in the file's list of cameras.
    pub index: usize,
    /// Its name, or else its node's. It is empty if neither has one.
    pub name: String,
    /// Its projection and range. The height of the picture is the file's, and the width follows the canvas.
    pub eye: Eye,
}

impl Component for ModelCamera {}

#[derive(Deserialize)]
struct Perspective {
    yfov: f32,
    znear: f32,
    zfar: Option<f32>,
}

#[derive(Deserialize)]
struct Orthographic {
    ymag: f32,
    znear: f32,
    zfar: f32,
}

fn eye_of(camera: &gltf::json::Value) -> Result<Eye> {
    let eye = match camera["type"].as_str() {
        Some("perspective") => Perspective::deserialize(&camera["perspective"])
            .map(|it| Eye::perspective(it.yfov).range(it.znear, it.zfar.unwrap_or(it.znear * ENDLESS))),
        _ => Orthographic::deserialize(&camera["orthographic"])
            .map(|it| Eye::orthographic(2.0 * it.ymag.abs()).range(it.znear, it.zfar)),
    };
    let eye = eye.map_err(Error::other)?;
    eye.check().map(|()| eye)
}

/// The camera of a node. One that cannot be looked through is left out, since the rest of the model is still of use.
pub(super) fn read_camera(document: &Document<'_>, node: usize) -> Result<Option<ModelCamera>> {
    let node = &document.json["nodes"][node];
    let Some(index) = node["camera"].as_u64().map(|index| index as usize) else { return Ok(None) };
    let camera = document.json["cameras"].get(index);
    let camera = camera.ok_or_else(|| invalid(format_args!("there is no camera {index}")))?;
    let name = camera["name"].as_str().or(node["name"].as_str()).unwrap_or_default().to_owned();
    let eye = eye_of(camera).inspect_err(|why| document.warn(format!("camera {index} is left out: {why}")));
    Ok(eye.ok().map(|eye| ModelCamera { index, name, eye }))
}
