//! Textures and samplers, as a frame names them.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// Names a texture. Ids are unique in the process, so several worlds can share a renderer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(u64);

impl TextureId {
    /// An id that has not been used before.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What a texel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureFormat {
    /// Red, green, blue and alpha: sRGB-encoded, premultiplied, and filtered as they are stored.
    Rgba8,
    /// One byte of coverage, which samples as premultiplied white.
    Coverage8,
}

impl TextureFormat {
    /// The size of a texel in an upload.
    pub fn bytes_per_texel(self) -> usize {
        match self {
            Self::Rgba8 => 4,
            Self::Coverage8 => 1,
        }
    }
}

/// A texture to create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewTexture {
    /// Its name.
    pub id: TextureId,
    /// Width and height in texels: at least 1, and at most the renderer's limit (never under 4,096).
    pub size: [u32; 2],
    /// What a texel holds.
    pub format: TextureFormat,
    /// Whether it has mip levels. The renderer remakes them after each upload and pass.
    pub mipmapped: bool,
    /// Whether passes draw on it. A target is [`TextureFormat::Rgba8`].
    pub target: bool,
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelRect {
    /// The left column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

impl PixelRect {
    /// The rectangle with its top left corner at `(x, y)`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

/// Bytes to write into a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upload {
    /// The texture.
    pub texture: TextureId,
    /// The texels to replace, all inside the texture.
    pub rect: PixelRect,
    /// Their rows, in the frame's `upload_bytes`.
    pub bytes: Range<usize>,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sampler {
    /// Between texels.
    pub filter: SamplerFilter,
    /// Beyond the edges, along u and along v.
    pub wrap: [SamplerWrap; 2],
}

/// What becomes of an image's alpha in its texture.
///
/// Textures are premultiplied, which loses the colour of a texel whose alpha is low. A surface that draws such texels
/// as solid needs a texture in which their alpha is higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureAlpha {
    /// It is multiplied by this, up to 1.
    Times(u8),
    /// Every texel is opaque.
    Ignored,
}

impl TextureAlpha {
    /// It stays as it is.
    pub const KEPT: Self = Self::Times(1);

    /// A pixel that is not premultiplied, with its alpha changed.
    #[inline]
    pub(crate) fn apply(self, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
        match self {
            Self::Times(factor) => [red, green, blue, alpha.saturating_mul(factor)],
            Self::Ignored => [red, green, blue, u8::MAX],
        }
    }
}

/// How a texture is read between texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SamplerFilter {
    /// The nearest texel.
    Nearest,
    /// The four nearest texels, blended.
    #[default]
    Linear,
    /// As `Linear`, and between mip levels if the texture has them.
    Mipmapped,
}

/// How a texture is read beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SamplerWrap {
    /// The edge goes on. A quad reads no texel outside its `uv`, so atlas neighbours do not bleed.
    #[default]
    Clamp,
    /// The texture tiles.
    Repeat,
    /// The texture tiles, with every other tile flipped.
    Mirror,
}
