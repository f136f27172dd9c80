//! Decodes PNG, JPEG, WebP, GIF, BMP, TGA, Radiance HDR and SVG files.

use std::io::Cursor;

use glam::{UVec2, Vec3};
use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use super::svg::{is_svg, svg_image, svg_size};
use crate::draw::color::Color;
use crate::draw::hdr_image::HdrImage;
use crate::draw::image::Image;
use crate::error::{Error, Result};

const FORMATS: &str = "PNG, JPEG, WebP, GIF, BMP, TGA, HDR or SVG";

impl Image {
    /// Decodes a PNG, JPEG, WebP, GIF, BMP, TGA or Radiance HDR file, whatever its name says, and turns it upright as
    /// its Exif data asks. An animation gives its first frame, and HDR light is cut off at white.
    ///
    /// With the `svg` feature it also reads an SVG, compressed or not. That image is sharp at any size as a sprite, as a
    /// picture or through a painter. Its own pixels, which meshes and batches use, are at most 2,048 a side.
    ///
    /// The size that it claims is checked against the limits before any room is made for it.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        if is_svg(bytes) {
            return svg_image(bytes);
        }
        match decode(bytes)? {
            linear @ DynamicImage::ImageRgb32F(_) => Ok(to_hdr(linear)?.to_image()),
            srgb => Self::from_rgba(srgb.width(), srgb.height(), srgb.into_rgba8().into_raw()),
        }
    }

    /// The width and the height that a file's header gives, before any Exif turn. No pixel is decoded, and a size past
    /// the limits is an error.
    pub fn size_of_encoded(bytes: &[u8]) -> Result<UVec2> {
        if is_svg(bytes) { svg_size(bytes) } else { Ok(open(bytes)?.dimensions().into()) }
    }
}

impl HdrImage {
    /// Decodes a Radiance HDR file, or any other file that [`Image::from_encoded`] takes, whose colours are made linear.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        to_hdr(decode(bytes)?)
    }
}

fn to_hdr(decoded: DynamicImage) -> Result<HdrImage> {
    let (width, height) = (decoded.width(), decoded.height());
    let pixels: Vec<Vec3> = match decoded {
        DynamicImage::ImageRgb32F(linear) => linear.pixels().map(|pixel| pixel.0.into()).collect(),
        srgb => srgb.into_rgba8().pixels().map(|pixel| Color::from(pixel.0).to_linear().truncate()).collect(),
    };
    HdrImage::from_pixels(width, height, pixels)
}

fn damaged(error: ImageError) -> Error {
    match error {
        ImageError::Unsupported(kind) => Error::other(format!("{kind}; save it as PNG")),
        _ => Error::other(format!("the image is damaged or cut off ({error})")),
    }
}

/// Reads the header, and checks the size in it.
fn open(bytes: &[u8]) -> Result<Box<dyn ImageDecoder + '_>> {
    let decoder: Box<dyn ImageDecoder> = match format_of(bytes)? {
        // The strict decoder refuses the `#?RGBE` with which many programs start these files.
        ImageFormat::Hdr => Box::new(HdrDecoder::new_nonstrict(bytes).map_err(damaged)?),
        format => {
            Box::new(ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?)
        }
    };
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    Ok(decoder)
}

fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    if is_svg(bytes) {
        let image = svg_image(bytes)?;
        let [width, height] = image.size().to_array();
        return Ok(RgbaImage::from_raw(width, height, image.to_rgba()).unwrap_or_default().into());
    }
    let mut decoder = open(bytes)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    decoded.apply_orientation(orientation);
    Ok(decoded)
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Hdr, Jpeg, Png, Tga, WebP};
    match image::guess_format(bytes) {
        Ok(Jpeg) if !is_whole_jpeg(bytes) => Err(Error::other("the JPEG is cut off")),
        Ok(format @ (Png | Jpeg | WebP | Gif | Bmp | Hdr)) => Ok(format),
        _ if bytes.starts_with(b"#?") => Ok(Hdr),
        _ if is_tga(bytes) => Ok(Tga),
        Ok(other) => Err(Error::other(format!("it is a {other:?} image; save it as {FORMATS}"))),
        Err(_) if bytes.is_empty() => Err(Error::other("the file is empty")),
        Err(_) => Err(Error::other(format!("it is not a {FORMATS} image"))),
    }
}

/// TGA has no signature, but its kind of palette, kind of image and bits a pixel have few possible values.
fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32))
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

#[cfg(test)]
mod tests {
    use image::Rgb32FImage;

    use super::*;

    const LOSSLESS: [ImageFormat; 5] =
        [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Tga];

    fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        picture.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    fn picture() -> RgbaImage {
        RgbaImage::from_fn(9, 5, |x, y| {
            if x == 4 { [0; 4] } else { [x as u8 * 25, y as u8 * 60, 7, 255] }.into()
        })
    }

    fn sunset() -> Vec<u8> {
        let light =
            Rgb32FImage::from_fn(9, 2, |_, y| [[512.0, 64.0, 0.0], [0.5, 0.25, 0.125]][y as usize].into());
        encode(light, ImageFormat::Hdr)
    }

    #[test]
    fn each_format_gives_back_its_pixels_upright() {
        for format in LOSSLESS {
            let bytes = encode(picture(), format);
            assert_eq!(Image::size_of_encoded(&bytes).unwrap(), UVec2::new(9, 5));
            assert_eq!(Image::from_encoded(&bytes).unwrap().to_rgba(), picture().into_raw(), "{format:?}");
        }
    }

    #[test]
    fn hdr_keeps_light_beyond_white_and_converts_to_and_from_srgb() {
        let other_signature = [b"#?RGBE", &sunset()[10..]].concat();
        for bytes in [sunset(), other_signature] {
            let light = HdrImage::from_encoded(&bytes).unwrap();
            assert_eq!(light.pixel(8, 0), Some(Vec3::new(512.0, 64.0, 0.0)));
            let shown = Image::from_encoded(&bytes).unwrap();
            assert_eq!(shown.pixel(0, 0), Some(Color::rgb(255, 255, 0)));
            assert_eq!(shown.pixel(0, 1), Some(Color::rgb(188, 137, 99)));
        }
        let grey = encode(RgbaImage::from_pixel(1, 1, [188; 4].into()), ImageFormat::Png);
        assert!(HdrImage::from_encoded(&grey).unwrap().pixels()[0].abs_diff_eq(Vec3::splat(0.5), 0.005));
        assert!(HdrImage::from_fn(1, 1, |_, _| Vec3::NAN).is_err());
    }

    #[test]
    fn a_scene_file_names_an_hdr_image_by_its_path_and_holds_one_that_has_none() -> Result {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Panorama(HdrImage);
        impl crate::Component for Panorama {}

        let mut world = crate::World::default();
        world.register_component::<Panorama>("Panorama");
        world.embed_asset("sunset.hdr", sunset().leak());
        let file =
            crate::SceneFile::parse(r#"(version: 1, nodes: [(components: [Panorama("sunset.hdr")])])"#)?;
        let loaded = world.spawn_scene(&file)?[0];
        let made = world.spawn(Panorama(HdrImage::from_fn(1, 1, |_, _| Vec3::X * 96.0)?)).id();
        let text = world.export_scene([loaded, made], "copy.ron")?.text;
        assert!(text.contains("sunset.hdr\")"), "{text}");
        let copies = world.spawn_scene(&crate::SceneFile::parse(&text)?)?;
        let first = |node| world.get::<Panorama>(node).unwrap().0.pixels()[0];
        assert_eq!([copies[0], copies[1]].map(first), [Vec3::new(512.0, 64.0, 0.0), Vec3::X * 96.0]);
        Ok(())
    }

    #[test]
    fn a_file_that_is_cut_off_is_refused_in_every_format() {
        for whole in LOSSLESS.map(|format| encode(picture(), format)).into_iter().chain([sunset()]) {
            for length in 0..whole.len() * 3 / 4 {
                assert!(Image::from_encoded(&whole[..length]).is_err(), "{length} of {:?}", &whole[..4]);
            }
        }
    }

    #[test]
    fn a_size_past_the_limits_is_refused_from_the_header() {
        let patched = |format, at: usize, size: &[u8]| {
            let mut bytes = encode(picture(), format);
            bytes[at..][..size.len()].copy_from_slice(size);
            bytes
        };
        let files = [
            patched(ImageFormat::Gif, 6, &[0, 0x30, 0, 0x30]),
            patched(ImageFormat::Tga, 12, &[0, 0x30, 0, 0x30]),
            patched(ImageFormat::Bmp, 18, &[0, 0x30, 0, 0, 0, 0x30, 0, 0]),
            patched(ImageFormat::WebP, 21, &(0x3000_u32 << 14 | 0x3000).to_le_bytes()),
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 12288 +X 12288\n".to_vec(),
        ];
        for bytes in files {
            let refused =
                [Image::from_encoded(&bytes).unwrap_err(), HdrImage::from_encoded(&bytes).unwrap_err()];
            assert!(refused.iter().all(|error| matches!(error, Error::Limit { .. })), "{refused:?}");
        }
    }
}
