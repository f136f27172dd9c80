//! From the bytes of an SVG to an image.

use std::io::Read;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::ImageFormat;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, Options, Resolvers, Tree, roxmltree};

use super::fonts::BundledFonts;
use super::{GZIP, drawing_cost, expansion};
use crate::draw::image::Image;
use crate::draw::vector::Vector;
use crate::error::{Error, Result};
use crate::files::text_file::{TEXT_BYTES, TextError, decode_text};

/// The most that an SVG may give as its width or its height.
const DECLARED_SIDE: usize = 65_536;
/// The most pixels a side that its image has, and that of an icon. A larger one is scaled down, and is as sharp.
const IMAGE_SIDE: f32 = 2048.0;
const ICON_SIDE: f32 = 128.0;
/// A smaller one whose size is not whole is scaled up, since rounding would put it out of proportion.
const LEAST_ROUNDED_SIDE: f32 = 16.0;

pub fn svg_image(bytes: &[u8]) -> Result<Image> {
    image_of(decode(bytes)?, IMAGE_SIDE, true)
}

pub fn svg_size(bytes: &[u8]) -> Result<UVec2> {
    size_in_pixels(&parse(&decode(bytes)?, false)?, IMAGE_SIDE)
}

/// An SVG as an image with few pixels of its own. Unless it keeps its colours it is white all over, ready to be tinted.
pub fn svg_icon(text: &str, keeps_colors: bool) -> Result<Image> {
    image_of(decode(text.as_bytes())?, ICON_SIDE, keeps_colors)
}

fn image_of(text: String, most: f32, keeps_colors: bool) -> Result<Image> {
    let tree = parse(&text, false)?;
    let pixels = size_in_pixels(&tree, most)?;
    let largest_side = drawing_cost::largest_side(&tree, pixels.max_element() as f32)?;
    let rasterize = move |size: UVec2, corner: UVec2, part: UVec2| {
        let (scale, corner) = (size.as_vec2() / declared_size(&tree), corner.as_vec2());
        let Some(mut pixmap) = Pixmap::new(part.x, part.y) else { return Vec::new() };
        resvg::render(
            &tree,
            Transform::from_row(scale.x, 0.0, 0.0, scale.y, -corner.x, -corner.y),
            &mut pixmap.as_mut(),
        );
        let mut bytes = pixmap.take();
        if !keeps_colors {
            bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| *pixel = [pixel[3]; 4]);
        }
        bytes
    };
    Image::from_vector(Vector::new(text, largest_side, Box::new(rasterize)), pixels)
}

fn declared_size(tree: &Tree) -> Vec2 {
    Vec2::new(tree.size().width(), tree.size().height())
}

fn size_in_pixels(tree: &Tree, most: f32) -> Result<UVec2> {
    let size = declared_size(tree);
    if size.max_element() > DECLARED_SIDE as f32 {
        return Err(Error::Limit { what: "an SVG's width and height", limit: DECLARED_SIDE });
    }
    let wanted = if size == size.round() { 1.0 } else { (LEAST_ROUNDED_SIDE / size.min_element()).max(1.0) };
    Ok((size * wanted.min(most / size.max_element())).round().as_uvec2().max(UVec2::ONE))
}

/// The text of a file that may be compressed, and in any encoding that it declares.
fn decode(bytes: &[u8]) -> Result<String> {
    let mut unpacked = Vec::new();
    if bytes.starts_with(GZIP) {
        let read = flate2::read::GzDecoder::new(bytes).take(TEXT_BYTES as u64 + 1).read_to_end(&mut unpacked);
        read.map_err(|why| Error::other(format!("the compressed SVG is damaged or cut off ({why})")))?;
    }
    let bytes = if bytes.starts_with(GZIP) { &unpacked } else { bytes };
    let mut text = decode_text(bytes).or_else(|error| {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
        let label = start.split_once("encoding").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
        match label.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes())) {
            Some(declared) if declared != encoding_rs::UTF_8 && bytes.len() <= TEXT_BYTES => {
                decode_text(declared.decode(bytes).0.as_bytes())
            }
            _ => Err(error),
        }
    })?;
    // XML allows nothing before its declaration, not even the blank line that pasting leaves. The declaration has done
    // its work, and an image that is saved is UTF-8, so spaces take its place.
    if let Some(end) = text.trim_start().starts_with("<?xml ").then(|| text.find("?>")).flatten() {
        let blank: String = text[..end + 2].chars().map(|it| if it == '\n' { it } else { ' ' }).collect();
        text.replace_range(..end + 2, &blank);
    }
    Ok(text)
}

fn parse(text: &str, is_embedded: bool) -> Result<Tree> {
    expansion::check_entities(text)?;
    let nodes_limit = 4 * expansion::ELEMENTS as u32;
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(xml_error)?;
    let root = document.root_element().tag_name().name();
    if root != "svg" {
        return Err(Error::other(format!("it is not an SVG: it starts with <{root}>")));
    }
    expansion::check_elements(&document)?;

    let image_href = ImageHrefResolver {
        resolve_data: Box::new(move |_, bytes, _, _| {
            let image = embedded_image(bytes, is_embedded);
            image.inspect_err(|why| tracing::warn!("an image within an SVG is left out: {why}")).ok()
        }),
        resolve_string: Box::new(|link, _, _| {
            tracing::warn!("an SVG links to {link:.200}, which is left out; embed the image in it");
            None
        }),
    };
    let options = Options { max_depth: 2 * expansion::DEPTH as u32, ..Options::default() };
    Tree::from_xmltree(&document, &options, &Resolvers { image_href, font: &BundledFonts }).map_err(|error| {
        match error {
            usvg::Error::InvalidSize => Error::other("the SVG's width and height must be greater than zero"),
            usvg::Error::ParsingFailed(roxmltree::Error::NoRootNode) => {
                Error::other("the SVG must have xmlns=\"http://www.w3.org/2000/svg\"")
            }
            usvg::Error::ParsingFailed(error) => xml_error(error),
            other => Error::other(other.to_string()),
        }
    })
}

/// The stock resolver would unpack and parse an embedded SVG past our limits.
fn embedded_image(bytes: Arc<Vec<u8>>, is_embedded: bool) -> Result<ImageKind> {
    Ok(match image::guess_format(&bytes) {
        Ok(ImageFormat::Png) => ImageKind::PNG(bytes),
        Ok(ImageFormat::Jpeg) => ImageKind::JPEG(bytes),
        Ok(ImageFormat::Gif) => ImageKind::GIF(bytes),
        Ok(ImageFormat::WebP) => ImageKind::WEBP(bytes),
        Err(_) if !is_embedded => ImageKind::SVG(parse(&decode(&bytes)?, true)?),
        _ => return Err(Error::other("embed it as PNG, JPEG, GIF or WebP")),
    })
}

fn xml_error(error: roxmltree::Error) -> Error {
    use roxmltree::Error::{NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
    match error {
        NodesLimitReached => expansion::TOO_MANY,
        NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => {
            Error::other("the SVG is cut off before its </svg>")
        }
        _ => {
            let at = error.pos();
            let message = error.to_string().replace(&format!(" at {at}"), "");
            TextError { line: at.row as usize, column: at.col as usize, message }.into()
        }
    }
}
