//! Bytes written out in a text file.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::draw::image::Image;
use crate::error::{Error, Result};

/// The bytes of a `data:…;base64,…` URI.
pub fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let data = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let (_, data) = data.ok_or_else(|| Error::other("a data: URI in base64 was expected"))?;
    let bytes = STANDARD_NO_PAD.decode(data.trim_end_matches('='));
    bytes.map_err(|why| Error::other(format!("a data: URI is not valid base64 ({why})")))
}

/// An image in such a URI: as the SVG that it was read from, or else as a PNG.
pub(crate) fn image_data_uri(image: &Image) -> Result<String> {
    let source = image.read().vector.as_ref().map(|vector| STANDARD.encode(&vector.source));
    source.map_or_else(|| png_data_uri(image), |source| Ok(format!("data:image/svg+xml;base64,{source}")))
}

/// An image as a PNG in such a URI.
pub fn png_data_uri(image: &Image) -> Result<String> {
    let (pixels, mut png) = (image.read(), Vec::new());
    let encoder = PngEncoder::new(&mut png);
    encoder
        .write_image(&pixels.rgba, pixels.size.x, pixels.size.y, ExtendedColorType::Rgba8)
        .map_err(Error::other)?;
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(png)))
}
