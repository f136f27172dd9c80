//! A glTF file's JSON, and the bytes that it refers to.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, Value, buffer};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use viewfinder_core::internal::files::decode_data_uri;
use viewfinder_core::{AssetFile, Error, Result};

use super::json::{parse, unsupported};

pub(super) struct Document<'a> {
    pub root: Root,
    /// For the extensions, which `root` lacks.
    pub json: Value,
    pub warnings: RefCell<BTreeSet<String>>,
    /// The numbers read from accessors so far.
    pub numbers_read: Cell<u64>,
    /// The numbers of the accessors whose primitives were compressed.
    pub decoded: RefCell<HashMap<usize, Vec<f32>>>,
    /// The bytes that views have been decompressed to so far.
    #[cfg(feature = "meshopt")]
    pub decompressed: Cell<usize>,
    /// What each view decompresses to, if it is compressed.
    #[cfg(feature = "meshopt")]
    views: Vec<OnceCell<Option<Vec<u8>>>>,
    file: RefCell<&'a mut AssetFile>,
    chunk: Option<&'a [u8]>,
    /// Read when first needed, so that what is left out need not be there.
    buffers: Vec<OnceCell<Vec<u8>>>,
}

pub(super) fn invalid(what: impl Display) -> Error {
    Error::other(format!("the model is damaged: {what}"))
}

/// A parsed value has no lines, but reading the text itself usually meets the same fault, and says where it is.
fn with_line(fault: String, text: &[u8]) -> String {
    let located = gltf::json::deserialize::from_slice::<Root>(text).err().map(|why| why.to_string());
    located.filter(|located| located.starts_with(&fault)).unwrap_or(fault)
}

/// A value that must be one of those that glTF lists.
pub(super) fn known<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(invalid(format_args!("{what} is none that glTF has"))),
    }
}

/// An object's data for an extension, if it has any.
pub(super) fn extension<'a, T: Deserialize<'a>>(object: &'a Value, name: &str) -> Result<Option<T>> {
    Option::deserialize(&object["extensions"][name]).map_err(|why| invalid(format_args!("{name}: {why}")))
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
        let (text, chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let (mut json, mut warnings) = (parse(text)?, BTreeSet::new());
        warnings.extend(
            unsupported(&json["extensionsUsed"]).map(|name| format!("the extension {name} is left out")),
        );
        // The crate refuses a whole file for a fault in one camera, or for a channel that an extension adds to an
        // animation, so those are read apart.
        let apart = ["cameras", "animations"]
            .map(|list| (list, std::mem::replace(&mut json[list], Value::Array(Vec::new()))));
        let root = Root::deserialize(&json).map_err(|why| invalid(with_line(why.to_string(), text)))?;
        apart.into_iter().for_each(|(list, items)| json[list] = items);
        let document = Self {
            buffers: vec![OnceCell::new(); root.buffers.len()],
            decoded: RefCell::default(),
            #[cfg(feature = "meshopt")]
            decompressed: Cell::new(0),
            #[cfg(feature = "meshopt")]
            views: vec![OnceCell::new(); root.buffer_views.len()],
            root,
            json,
            warnings: RefCell::new(warnings),
            numbers_read: Cell::new(0),
            file: RefCell::new(file),
            chunk,
        };
        Ok(document)
    }

    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().insert(warning);
    }

    pub fn warn_if(&self, is_so: bool, warning: &str) {
        if is_so {
            self.warn(warning.to_owned());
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
        let uri = uri.trim_ascii();
        match uri.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => {
                let (kind, data) = rest.split_once(',').ok_or_else(|| invalid("a data: URI has no comma"))?;
                let data = percent_decode_str(data);
                if !kind.to_ascii_lowercase().ends_with(";base64") {
                    return Ok(data.collect());
                }
                decode_data_uri(&format!("data:;base64,{}", data.decode_utf8_lossy()))
            }
            None if !uri.starts_with(['/', '\\']) => {
                let path = percent_decode_str(uri).decode_utf8().unwrap_or(uri.into());
                // An escaped slash must not make the path absolute.
                self.file.borrow_mut().read_beside(path.trim_start_matches(['/', '\\']))
            }
            _ => {
                Err(Error::other(format!("it refers to {uri}; only relative paths and data: URIs are read")))
            }
        }
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8]> {
        let view = self.item(index)?;
        #[cfg(feature = "meshopt")]
        if let Some(bytes) =
            cached(&self.views[index.value()], || super::meshopt::decompress(self, index.value()))?
        {
            return Ok(bytes);
        }
        self.buffer_range(view.buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
    }

    pub fn buffer_range(&self, buffer: Index<buffer::Buffer>, offset: u64, length: u64) -> Result<&[u8]> {
        let bytes = match &self.item(buffer)?.uri {
            None => self.chunk.ok_or_else(|| invalid("a buffer has no data"))?,
            Some(uri) => cached(&self.buffers[buffer.value()], || self.fetch(uri))?,
        };
        let part = || bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
        part().ok_or_else(|| invalid(format_args!("buffer {} is cut off", buffer.value())))
    }
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
