//! A glTF file's JSON, and the bytes that it refers to.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Display;

use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, buffer, deserialize};
use serde::Deserialize;
use serde::de::IgnoredAny;
use viewfinder_core::internal::files::{decode_data_uri, decode_text};
use viewfinder_core::{AssetFile, Error, Result};

const SUPPORTED: [&str; 3] = ["KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

/// What must be known before the rest can be trusted to parse, and the extensions that are read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preview {
    asset: gltf::json::Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
    #[serde(default)]
    materials: Vec<MaterialExtras>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MaterialExtras {
    extensions: Extensions,
    pbr_metallic_roughness: Option<Box<Self>>,
    base_color_texture: Option<Box<Self>>,
    normal_texture: Option<Box<Self>>,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "KHR_materials_unlit")]
    unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_texture_transform")]
    transform: Option<UvTransform>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct UvTransform {
    pub offset: Option<[f32; 2]>,
    pub rotation: Option<f32>,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<u32>,
}

impl MaterialExtras {
    pub fn is_unlit(&self) -> bool {
        self.extensions.unlit.is_some()
    }

    /// That of the base colour's texture, or without one of the normal map.
    pub fn uv_transform(&self) -> Option<UvTransform> {
        let base = self.pbr_metallic_roughness.as_ref().and_then(|pbr| pbr.base_color_texture.as_ref());
        base.or(self.normal_texture.as_ref())?.extensions.transform
    }
}

pub(super) struct Document<'a> {
    pub root: Root,
    pub material_extras: Vec<MaterialExtras>,
    pub warnings: RefCell<BTreeSet<String>>,
    /// The numbers read from accessors so far.
    pub numbers_read: Cell<u64>,
    file: RefCell<&'a mut AssetFile>,
    chunk: Option<&'a [u8]>,
    /// Read when first needed, so that what is left out need not be there.
    buffers: Vec<OnceCell<Vec<u8>>>,
}

pub(super) fn invalid(what: impl Display) -> Error {
    Error::other(format!("the model is damaged: {what}"))
}

/// A value that must be one of those that glTF lists.
pub(super) fn known<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(invalid(format_args!("{what} is none that glTF has"))),
    }
}

/// The JSON of a `.glb`, and its binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let cut_off = || Error::other("the model is cut off");
    let version = word(4).ok_or_else(cut_off)?;
    if version != 2 {
        return Err(Error::other(format!("it is glTF {version}; export it as glTF 2.0")));
    }
    let length = word(8).filter(|&length| length <= bytes.len()).ok_or_else(cut_off)?;
    let chunk = |at: usize| Some((bytes.get(at + 4..at + 8)?, bytes.get(at + 8..)?.get(..word(at)?)?));
    let (_, json) = chunk(12).ok_or_else(cut_off)?;
    let next = Some(20 + json.len())
        .filter(|&at| at < length)
        .map(|at| chunk(at).ok_or_else(cut_off))
        .transpose()?;
    Ok((json, next.filter(|(kind, _)| kind == b"BIN\0").map(|(_, data)| data)))
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8], file: &'a mut AssetFile) -> Result<Self> {
        let (json, chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let not_gltf =
            |why: &dyn Display| Error::other(format!("it is not a glTF model, or is cut off ({why})"));
        let text = decode_text(json).map_err(|why| not_gltf(&why))?;
        // Some exporters pad with zeros rather than spaces.
        let text = text.trim_end_matches('\0');
        let preview: Preview = deserialize::from_str(text).map_err(|why| not_gltf(&why))?;
        let version = preview.asset.min_version.unwrap_or(preview.asset.version);
        if version.split('.').next() != Some("2") {
            return Err(Error::other(format!("it is glTF {version}; export it as glTF 2.0")));
        }
        if let Some(name) =
            preview.extensions_required.iter().find(|name| !SUPPORTED.contains(&name.as_str()))
        {
            return Err(Error::other(format!("it requires the extension {name}; export it without that")));
        }
        let root: Root = deserialize::from_str(text).map_err(invalid)?;
        let document = Self {
            buffers: vec![OnceCell::new(); root.buffers.len()],
            root,
            material_extras: preview.materials,
            warnings: RefCell::default(),
            numbers_read: Cell::new(0),
            file: RefCell::new(file),
            chunk,
        };
        document.warn_if(
            !document.root.skins.is_empty(),
            "skins are left out, so its meshes have their rest pose",
        );
        document.warn_if(!document.root.animations.is_empty(), "animations are left out");
        Ok(document)
    }

    pub fn warn_if(&self, is_so: bool, warning: &str) {
        if is_so {
            self.warnings.borrow_mut().insert(warning.to_owned());
        }
    }

    pub fn item<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| invalid(format_args!("there is no {kind} {}", index.value())))
    }

    /// The bytes that a `data:` URI holds, or of the file that a relative one names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        match uri.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
            Some(("data", _)) => decode_data_uri(uri),
            None if !uri.starts_with(['/', '\\']) => self.file.borrow_mut().read_beside(unescape(uri)),
            _ => {
                Err(Error::other(format!("it refers to {uri}; only relative paths and data: URIs are read")))
            }
        }
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8]> {
        let view = self.item(index)?;
        let bytes = match &self.item(view.buffer)?.uri {
            None => self.chunk.ok_or_else(|| invalid("a buffer has no data"))?,
            Some(uri) => {
                let kept = &self.buffers[view.buffer.value()];
                let fetched = kept.get().is_none().then(|| self.fetch(uri)).transpose()?;
                kept.get_or_init(|| fetched.unwrap_or_default())
            }
        };
        let start = usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok();
        let part =
            start.and_then(|start| bytes.get(start..)?.get(..usize::try_from(view.byte_length.0).ok()?));
        part.ok_or_else(|| invalid(format_args!("buffer {} is cut off", view.buffer.value())))
    }
}

/// Undoes `%20` and the like. A `%` that starts no escape stays.
fn unescape(uri: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), uri.as_bytes());
    while let [first, tail @ ..] = rest {
        let digit = |at: usize| char::from(*tail.get(at)?).to_digit(16);
        let escaped = digit(0).zip(digit(1)).filter(|_| *first == b'%');
        bytes.push(escaped.map_or(*first, |(high, low)| (high * 16 + low) as u8));
        rest = &tail[if escaped.is_some() { 2 } else { 0 }..];
    }
    String::from_utf8(bytes).unwrap_or_else(|_| uri.to_owned())
}
