//! Images that can be shared, and rewritten while they are shown.

use std::collections::VecDeque;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, Weak};

use glam::UVec2;

use crate::draw::color::Color;
use crate::draw::vector::Vector;
use crate::error::{Error, Result};
use crate::world::store::checkpoint_box::{SharedState, note_shared_image};

/// How many writes an image remembers. A reader that is further behind takes the whole image.
const REMEMBERED_WRITES: usize = 32;

/// Counts the changes and drops of all images, so that an idle frame need not look at each.
static EPOCH: AtomicU64 = AtomicU64::new(0);

pub(crate) fn epoch() -> u64 {
    EPOCH.load(Ordering::Acquire)
}

/// A picture made of pixels, for sprites and materials.
///
/// It is a handle: clones share their pixels, and a change through one of them shows wherever the image is
/// drawn. Its texture is made when it is first drawn and freed when the last clone is dropped.
///
/// An image that was [read from an SVG](Self::from_encoded) also keeps its drawing, and is sharp at any size.
///
/// ```
/// use viewfinder_core::{Color, Image};
///
/// let board = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK })?;
/// board.write_fn(2, 2, 4, 4, |_, _| Color::RED)?;
/// assert_eq!(board.pixel(3, 3), Some(Color::RED));
/// # Ok::<(), viewfinder_core::Error>(())
/// ```
pub struct Image(Arc<Shared>);

impl Clone for Image {
    #[inline]
    fn clone(&self) -> Self {
        note_shared_image(self.id(), || Rc::new(Unwritten(self.downgrade(), self.read().version)));
        Self(Arc::clone(&self.0))
    }
}

/// An image whose pixels a checkpoint shares, and their version then.
struct Unwritten(WeakImage, u64);

impl SharedState for Unwritten {
    fn changed(&self) -> Option<&str> {
        self.0.upgrade().is_some_and(|image| image.read().version != self.1).then_some("an image's pixels")
    }
}

struct Shared {
    id: u64,
    pixels: RwLock<Pixels>,
}

pub(crate) struct Pixels {
    pub size: UVec2,
    /// Not premultiplied.
    pub rgba: Vec<u8>,
    /// What they were rasterised from, until they are written to.
    pub vector: Option<Arc<Vector>>,
    pub version: u64,
    /// The corners of the latest writes, the newest last.
    writes: VecDeque<(UVec2, UVec2)>,
}

impl Pixels {
    /// The corners of a rectangle that holds all that changed after `version`.
    pub fn changed_since(&self, version: u64) -> (UVec2, UVec2) {
        match self.writes.len().checked_sub((self.version - version) as usize) {
            Some(seen) => (self.writes.range(seen..))
                .fold((self.size, UVec2::ZERO), |(min, max), write| (min.min(write.0), max.max(write.1))),
            None => (UVec2::ZERO, self.size),
        }
    }
}

impl Image {
    /// The greatest width or height.
    pub const MAX_SIDE: u32 = 16_384;
    /// The greatest number of pixels.
    pub const MAX_PIXELS: u64 = 1 << 26;

    /// An image of one colour.
    pub fn new(width: u32, height: u32, color: Color) -> Result<Self> {
        Self::from_rgba(width, height, color.to_array().repeat(Self::check_size(width, height)?))
    }

    /// An image with the colour that `color` gives for each column and row.
    pub fn from_fn(width: u32, height: u32, color: impl FnMut(u32, u32) -> Color) -> Result<Self> {
        Self::check_size(width, height)?;
        Self::from_rgba(width, height, generate(width, height, color))
    }

    /// An image from rows of sRGB red, green, blue and alpha bytes, top first and not premultiplied.
    pub fn from_rgba(width: u32, height: u32, rgba: impl Into<Vec<u8>>) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let rgba = rgba.into();
        check_length(Self::check_size(width, height)?, &rgba)?;
        let pixels = Pixels {
            size: UVec2::new(width, height),
            rgba,
            vector: None,
            version: 0,
            writes: VecDeque::new(),
        };
        Ok(Self(Arc::new(Shared {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            pixels: RwLock::new(pixels),
        })))
    }

    /// A drawing, with pixels of this size.
    #[cfg(feature = "svg")]
    pub(crate) fn from_vector(vector: Vector, size: UVec2) -> Result<Self> {
        let rgba = vector.to_rgba(size).ok_or_else(|| Error::other("the SVG cannot be drawn"))?;
        let image = Self::from_rgba(size.x, size.y, rgba)?;
        image.0.pixels.write().unwrap_or_else(PoisonError::into_inner).vector = Some(Arc::new(vector));
        Ok(image)
    }

    /// The number of pixels in an image of this size, if there can be one.
    pub(crate) fn check_size(width: u32, height: u32) -> Result<usize> {
        let count = u64::from(width) * u64::from(height);
        if count == 0 {
            Err(Error::Invalid { what: "an image's size", why: "must be at least 1×1" })
        } else if width.max(height) > Self::MAX_SIDE {
            Err(Error::Limit { what: "an image's width and height", limit: Self::MAX_SIDE as usize })
        } else if count > Self::MAX_PIXELS {
            Err(Error::Limit { what: "the number of pixels in an image", limit: Self::MAX_PIXELS as usize })
        } else {
            Ok(count as usize)
        }
    }

    /// The width and the height, in pixels.
    pub fn size(&self) -> UVec2 {
        self.read().size
    }

    /// The colour at a column and a row, if the image has them.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        let pixels = self.read();
        (x < pixels.size.x && y < pixels.size.y)
            .then(|| pixels.rgba.as_chunks().0[(y * pixels.size.x + x) as usize].into())
    }

    /// A copy of its pixels, as [`from_rgba`](Self::from_rgba) takes them.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.read().rgba.clone()
    }

    /// Rewrites a rectangle, which must lie within the image. Only that part is sent to the GPU again. An image
    /// that was an SVG is only its pixels from then on.
    pub fn write(&self, x: u32, y: u32, width: u32, height: u32, rgba: &[u8]) -> Result {
        let mut pixels = self.0.pixels.write().unwrap_or_else(PoisonError::into_inner);
        let (min, max) = check_within(pixels.size, x, y, width, height)?;
        check_length(width as usize * height as usize, rgba)?;
        if rgba.is_empty() {
            return Ok(());
        }
        for (row, bytes) in (y..).zip(rgba.chunks(width as usize * 4)) {
            let start = (row * pixels.size.x + x) as usize * 4;
            pixels.rgba[start..][..bytes.len()].copy_from_slice(bytes);
        }
        if pixels.writes.len() == REMEMBERED_WRITES {
            pixels.writes.pop_front();
        }
        pixels.writes.push_back((min, max));
        (pixels.version, pixels.vector) = (pixels.version + 1, None);
        EPOCH.fetch_add(1, Ordering::Release);
        Ok(())
    }

    /// Rewrites a rectangle with the colour that `color` gives for each of the image's columns and rows in it.
    pub fn write_fn(
        &self,
        x: u32,
        y: u32,
        width: u32,
        height: u32,
        mut color: impl FnMut(u32, u32) -> Color,
    ) -> Result {
        check_within(self.size(), x, y, width, height)?;
        self.write(x, y, width, height, &generate(width, height, |column, row| color(x + column, y + row)))
    }

    /// Takes on the size and the pixels that `other` has now.
    pub fn replace(&self, other: &Image) {
        let (size, rgba, vector) = {
            let other = other.read();
            (other.size, other.rgba.clone(), other.vector.clone())
        };
        let mut pixels = self.0.pixels.write().unwrap_or_else(PoisonError::into_inner);
        *pixels = Pixels { size, rgba, vector, version: pixels.version + 1, writes: VecDeque::new() };
        EPOCH.fetch_add(1, Ordering::Release);
    }

    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Pixels> {
        self.0.pixels.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn downgrade(&self) -> WeakImage {
        WeakImage(Arc::downgrade(&self.0))
    }
}

fn generate(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> Color) -> Vec<u8> {
    let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
    for y in 0..height {
        rgba.extend((0..width).flat_map(|x| color(x, y).to_array()));
    }
    rgba
}

fn check_length(pixels: usize, rgba: &[u8]) -> Result {
    if rgba.len() == pixels * 4 {
        return Ok(());
    }
    Err(Error::Invalid { what: "image data", why: "must have four bytes for each pixel" })
}

fn check_within(size: UVec2, x: u32, y: u32, width: u32, height: u32) -> Result<(UVec2, UVec2)> {
    let min = UVec2::new(x, y);
    let max = min.saturating_add(UVec2::new(width, height));
    if max.cmple(size).all() {
        return Ok((min, max));
    }
    Err(Error::Invalid { what: "the rectangle to write", why: "must lie within the image" })
}

impl Drop for Shared {
    fn drop(&mut self) {
        EPOCH.fetch_add(1, Ordering::Release);
    }
}

/// Images are equal when one is a clone of the other.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Image {}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        write!(f, "Image({}×{})", size.x, size.y)
    }
}

/// Refers to an image without keeping it alive.
#[derive(Clone)]
pub(crate) struct WeakImage(Weak<Shared>);

impl WeakImage {
    pub fn upgrade(&self) -> Option<Image> {
        self.0.upgrade().map(Image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_sizes_are_refused_before_any_pixel_is_made() {
        for (width, height) in [(0, 4), (100_000, 100_000), (16_384, 16_384), (u32::MAX, 1)] {
            assert!(Image::from_fn(width, height, |_, _| unreachable!()).is_err());
        }
        assert!(Image::from_rgba(2, 2, [0; 15]).is_err());
    }

    #[test]
    fn a_refused_write_changes_nothing() {
        let image = Image::new(4, 4, Color::RED).unwrap();
        assert!(image.write(3, 3, 2, 1, &[0; 8]).is_err());
        assert!(image.write(u32::MAX, 0, 2, 1, &[0; 8]).is_err());
        assert!(image.write(0, 0, 2, 1, &[0; 7]).is_err());
        assert_eq!(image.to_rgba(), Color::RED.to_array().repeat(16));
    }

    #[test]
    fn a_reader_learns_what_was_written_since_it_last_looked() {
        let image = Image::new(64, 64, Color::RED).unwrap();
        image.write_fn(1, 2, 3, 4, |_, _| Color::BLUE).unwrap();
        image.write_fn(10, 10, 1, 1, |_, _| Color::BLUE).unwrap();
        assert_eq!(image.read().changed_since(0), (UVec2::new(1, 2), UVec2::splat(11)));
        assert_eq!(image.read().changed_since(1), (UVec2::splat(10), UVec2::splat(11)));
        image.replace(&image.clone());
        assert_eq!(image.read().changed_since(2), (UVec2::ZERO, UVec2::splat(64)));
    }
}
