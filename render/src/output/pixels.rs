//! A picture that has been read back.

use std::fmt;

use viewfinder_core::Color;

/// A picture in the CPU's memory: rows from the top, of sRGB-encoded RGBA bytes with straight alpha, as a
/// PNG holds them.
#[derive(Clone, PartialEq, Eq)]
pub struct Pixels {
    size: [u32; 2],
    bytes: Vec<u8>,
}

impl Pixels {
    pub(crate) fn new(size: [u32; 2], bytes: Vec<u8>) -> Self {
        Self { size, bytes }
    }

    /// Takes alpha out of premultiplied bytes.
    pub(crate) fn into_straight(mut self) -> Self {
        for pixel in self.bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] != u8::MAX) {
            // Additive light has more colour than alpha. Raising alpha keeps its look over black.
            let alpha = u32::from(pixel.iter().copied().fold(0, u8::max));
            for channel in &mut pixel[..3] {
                *channel = (u32::from(*channel) * 255 + alpha / 2).checked_div(alpha).unwrap_or(0) as u8;
            }
            pixel[3] = alpha as u8;
        }
        self
    }

    /// How many columns.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// How many rows.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The pixel in column `x` of row `y`, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        let index = y as usize * self.width() as usize + x as usize;
        (x < self.width() && y < self.height()).then(|| Color::from(self.bytes.as_chunks::<4>().0[index]))
    }

    /// Four bytes a pixel, with no padding.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// As [`Pixels::bytes`], without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pixels({}×{})", self.width(), self.height())
    }
}
