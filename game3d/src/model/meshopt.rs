//! Buffer views that are compressed as `EXT_meshopt_compression` says.

use gltf::json::{Index, buffer};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{Filter, Mode, decode_buffer_view};
use serde::Deserialize;
use viewfinder_core::{Error, Result};

use super::document::{Document, extension, invalid};
use super::json::MESHOPT;

/// The bytes that all of a model's views may come to.
const BYTES: usize = 1 << 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: Index<buffer::Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

/// The bytes of a view, if it is compressed.
pub(super) fn decompress(document: &Document<'_>, view: usize) -> Result<Option<Vec<u8>>> {
    let Some(given) = extension::<Compressed>(&document.json["bufferViews"][view], MESHOPT)? else {
        return Ok(None);
    };
    let total = document.decompressed.get().saturating_add(given.count.saturating_mul(given.byte_stride));
    if total > BYTES {
        return Err(Error::Limit { what: "the number of bytes that a model decompresses to", limit: BYTES });
    }
    document.decompressed.set(total);
    let source = document.buffer_range(given.buffer, given.byte_offset, given.byte_length)?;
    let decoded = Mode::parse(&given.mode).and_then(|mode| {
        let filter = Filter::parse(given.filter.as_deref().unwrap_or("NONE"))?;
        decode_buffer_view(mode, filter, given.count, given.byte_stride, source, &mut Workspace::default())
    });
    decoded
        .map(Some)
        .map_err(|why| invalid(format_args!("buffer view {view} cannot be decompressed ({why})")))
}
