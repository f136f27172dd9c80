//! Pictures of light, whose pixels may be brighter than white.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec3};

use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::{Error, Result};

/// A picture in linear light with no upper bound, such as a panorama that lights a 3D scene.
///
/// Clones share their pixels, which never change. It has the same limits as an [`Image`], and the precision of a
/// Radiance file: a value is within 0.4% of its pixel's brightest channel.
///
/// ```
/// use viewfinder_core::{HdrImage, glam::Vec3};
///
/// let sky = HdrImage::from_fn(64, 32, |_, row| Vec3::splat(if row < 16 { 4.0 } else { 0.1 }))?;
/// assert_eq!(sky.pixel(0, 0), Some(Vec3::splat(4.0)));
/// # Ok::<(), viewfinder_core::Error>(())
/// ```
#[derive(Clone)]
pub struct HdrImage {
    /// Three mantissas and their exponent in each pixel, so that it is shared and stored as any image is.
    pub(crate) rgbe: Image,
    /// The asset that it was loaded as.
    pub(crate) path: Option<PathBuf>,
    pixels: Arc<OnceLock<Vec<Vec3>>>,
}

/// What a mantissa counts, for a stored exponent.
fn unit(exponent: u8) -> f64 {
    f64::from_bits((u64::from(exponent) + 1023 - 136) << 52)
}

fn to_rgbe(light: Vec3) -> [u8; 4] {
    // The exponent of the brightest channel, once that is rounded to 8 bits.
    let exponent = (((light.max_element().abs().to_bits() + (1 << 15)) >> 23) + 2).min(255) as u8;
    let [red, green, blue] = light.to_array().map(|it| (f64::from(it) / unit(exponent)).round() as u8);
    [red, green, blue, exponent]
}

impl HdrImage {
    pub(crate) fn from_rgbe(rgbe: Image, path: Option<PathBuf>) -> Self {
        Self { rgbe, path, pixels: Arc::default() }
    }

    /// A picture with the linear red, green and blue that `light` gives for each column and row.
    pub fn from_fn(width: u32, height: u32, mut light: impl FnMut(u32, u32) -> Vec3) -> Result<Self> {
        let count = Image::check_size(width, height)? as u32;
        Self::from_pixels(
            width,
            height,
            (0..count).map(|at| light(at % width, at / width)).collect::<Vec<_>>(),
        )
    }

    /// A picture from rows of pixels, top first. They must be finite and not negative.
    pub fn from_pixels(width: u32, height: u32, pixels: impl Into<Vec<Vec3>>) -> Result<Self> {
        let pixels = pixels.into();
        if pixels.len() != Image::check_size(width, height)? {
            return Err(Error::Invalid {
                what: "an HDR image's data",
                why: "must have one value for each pixel",
            });
        }
        if !pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0) {
            return Err(Error::Invalid {
                what: "an HDR image's pixels",
                why: "must be finite and not negative",
            });
        }
        let rgbe: Vec<_> = pixels.into_iter().flat_map(to_rgbe).collect();
        Ok(Self::from_rgbe(Image::from_rgba(width, height, rgbe)?, None))
    }

    /// The width and the height, in pixels.
    pub fn size(&self) -> UVec2 {
        self.rgbe.size()
    }

    /// Its rows, top first.
    pub fn pixels(&self) -> &[Vec3] {
        let light = |&[red, green, blue, exponent]: &[u8; 4]| {
            Vec3::from([red, green, blue].map(|it| (f64::from(it) * unit(exponent)) as f32))
        };
        self.pixels.get_or_init(|| self.rgbe.read().rgba.as_chunks().0.iter().map(light).collect())
    }

    /// The light at a column and a row, if the picture has them.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Vec3> {
        let size = self.size();
        (x < size.x && y < size.y).then(|| self.pixels()[(y * size.x + x) as usize])
    }

    /// The same picture for sprites and materials, with all that is brighter than white cut off.
    pub fn to_image(&self) -> Image {
        let rgba = self.pixels().iter().flat_map(|pixel| Color::from_linear(pixel.extend(1.0)).to_array());
        Image::from_rgba(self.size().x, self.size().y, rgba.collect::<Vec<_>>())
            .expect("both have the same limits")
    }
}

/// Pictures are equal when one is a clone of the other.
impl PartialEq for HdrImage {
    fn eq(&self, other: &Self) -> bool {
        self.rgbe == other.rgbe
    }
}

impl Eq for HdrImage {}

impl fmt::Debug for HdrImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HdrImage({}×{})", self.size().x, self.size().y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_of_any_strength_keeps_its_stated_precision() {
        for value in [0.0, 1e-20, 0.1, 0.9985, 0.9999, 1.0, 1.004, 77_777.0, 1e30] {
            let light = Vec3::new(value, value * 0.3, 0.0);
            let kept = HdrImage::from_fn(1, 1, |_, _| light).unwrap().pixels()[0];
            assert!(kept.abs_diff_eq(light, value * 0.004), "{light} became {kept}");
        }
        assert!(HdrImage::from_fn(1, 1, |_, _| Vec3::MAX).unwrap().pixels()[0].is_finite());
    }
}
