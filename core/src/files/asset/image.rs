//! Images from PNG and JPEG files.

use std::io::Cursor;

use glam::Vec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::file::AssetFile;
use super::handle::Asset;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::draw::sprite::Sprite;
use crate::error::{Error, Result};
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

impl Image {
    /// Decodes a PNG or a JPEG, whatever its name says, and turns it upright as its Exif data asks.
    ///
    /// The size that it claims is checked against the limits before any room is made for it.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        let format = match image::guess_format(bytes) {
            Ok(ImageFormat::Jpeg) if !is_whole_jpeg(bytes) => {
                return Err(Error::other("the JPEG is cut off"));
            }
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            Ok(other) => {
                return Err(Error::other(format!("it is a {other:?} image; save it as PNG or JPEG")));
            }
            Err(_) if bytes.is_empty() => return Err(Error::other("the file is empty")),
            Err(_) => return Err(Error::other("it is not a PNG or JPEG image")),
        };
        let damaged = |error: ImageError| Error::other(format!("the image is damaged or cut off ({error})"));
        let mut decoder =
            ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        Self::check_size(width, height)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut decoded = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        decoded.apply_orientation(orientation);
        Self::from_rgba(decoded.width(), decoded.height(), decoded.into_rgba8().into_raw())
    }
}

/// Whether the markers lead to the end of the image. The decoder would fill what is missing with grey.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(rest) = bytes.get(at..) {
        at += match *rest {
            [0xFF, 0xD9, ..] => return true,
            // A segment with a length. It may hold a thumbnail, which has an end of its own.
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
    }
    false
}

/// The size that a node was given because it had none, which therefore follows the file.
struct NaturalSize(Vec2);

impl Component for NaturalSize {
    const IS_PRIVATE: bool = true;
}

/// Keeps the colour that a node is given while its image is loading, until it has a sprite to tint.
struct PendingTint(Option<Color>);

impl Component for PendingTint {
    const IS_PRIVATE: bool = true;

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        apply_pending_tint(cx, node)
    }

    fn main_color(&self) -> Option<Color> {
        Some(self.0.unwrap_or(Color::WHITE))
    }

    fn set_main_color(&mut self, color: Color) {
        self.0 = Some(color);
    }
}

fn apply_pending_tint(cx: &mut Context, node: NodeId) -> Result {
    if cx.has::<Sprite>(node)
        && let Ok(PendingTint(Some(color))) = cx.remove(node)
    {
        cx.get_mut::<Sprite>(node)?.set_tint(color);
    }
    Ok(())
}

impl Asset for Image {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Self::from_encoded(&file.bytes()?)
    }

    fn placeholder() -> Option<Self> {
        let square = |x: u32, y: u32| (x / 16 + y / 16).is_multiple_of(2);
        Self::from_fn(64, 64, |x, y| if square(x, y) { Color::rgb(255, 0, 255) } else { Color::BLACK }).ok()
    }

    fn succeed(&self, newer: Self) -> Self {
        self.replace(&newer);
        self.clone()
    }

    fn reserve(cx: &mut Context, node: NodeId) -> Result {
        if cx.color(node).is_ok() { Ok(()) } else { cx.insert(node, PendingTint(None)) }
    }

    /// Gives the node a [`Sprite`], or the one it has this image. A node without a size takes the image's.
    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        let size = cx.size(node)?;
        let follows =
            size == Vec2::ZERO || cx.get::<NaturalSize>(node).is_ok_and(|natural| natural.0 == size);
        match cx.get_mut::<Sprite>(node) {
            Ok(sprite) => sprite.set_image(self),
            Err(_) => cx.insert(node, Sprite::new(self))?,
        }
        apply_pending_tint(cx, node)?;
        if follows {
            let sprite = cx.get::<Sprite>(node)?;
            let tile = sprite.source().map_or(self.size().as_vec2(), |source| source.size());
            let size = (tile * sprite.tiles()).abs();
            cx.set_size(node, size)?;
            cx.insert(node, NaturalSize(size))?;
        }
        Ok(())
    }
}
