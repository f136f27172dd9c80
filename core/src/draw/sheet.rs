//! An image cut into equal frames.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::draw::image::Image;
use crate::error::{Error, Result};
use crate::frame::sprite_batch::SheetLayout;
use crate::limits;
use crate::math::rect::Rect;

/// An image cut into a grid of equal frames, for a [`SpriteAnimation`](crate::SpriteAnimation), a
/// [`SpriteBatch`](crate::SpriteBatch) or a [`TileMap`](crate::TileMap). They are numbered from 0, row by row from the
/// top left. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "SheetFields", into = "SheetFields")]
pub struct SpriteSheet {
    image: Image,
    frame_size: UVec2,
    grid: UVec2,
    margin: u32,
    gap: u32,
}

impl SpriteSheet {
    /// Frames of this many pixels, side by side. What is left over at the right and the bottom is not used.
    pub fn new(image: &Image, frame_width: u32, frame_height: u32) -> Result<Self> {
        Self::spaced(image, frame_width, frame_height, 0, 0)
    }

    /// Frames that start `margin` pixels from the top and the left, and lie `gap` pixels apart.
    pub fn spaced(image: &Image, frame_width: u32, frame_height: u32, margin: u32, gap: u32) -> Result<Self> {
        let frame_size = UVec2::new(frame_width, frame_height);
        let room = image.size().saturating_sub(UVec2::splat(margin));
        if frame_size.min_element() == 0 || frame_size.cmpgt(room).any() {
            return Err(Error::Invalid {
                what: "a sheet's frame",
                why: "must have pixels, and fit in the image",
            });
        }
        let grid = (room - frame_size) / frame_size.saturating_add(UVec2::splat(gap)) + 1;
        if grid.element_product() as usize > limits::SHEET_FRAMES {
            return Err(Error::Limit {
                what: "the number of frames in a sheet",
                limit: limits::SHEET_FRAMES,
            });
        }
        Ok(Self { image: image.clone(), frame_size, grid, margin, gap })
    }

    /// A sheet whose one frame is all of an image.
    pub fn single(image: &Image) -> Self {
        Self { image: image.clone(), frame_size: image.size(), grid: UVec2::ONE, margin: 0, gap: 0 }
    }

    /// Its image.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The width and height of a frame, in pixels.
    pub fn frame_size(&self) -> UVec2 {
        self.frame_size
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> u32 {
        self.grid.element_product()
    }

    /// The numbers of the frames in a row, as for one walking direction.
    pub fn row(&self, row: u32) -> std::ops::Range<u32> {
        let first = row.min(self.grid.y) * self.grid.x;
        first..first + self.grid.x
    }

    /// Where a frame lies in the image, in pixels.
    pub fn frame(&self, frame: u32) -> Result<Rect> {
        if frame >= self.frame_count() {
            return Err(Error::Invalid {
                what: "a frame's number",
                why: "must be less than its sheet's frame count",
            });
        }
        Ok(Rect::from_size(self.frame_size.as_vec2()).translated(self.corner(frame).as_vec2()))
    }

    /// The columns and rows of frames.
    pub(crate) fn grid(&self) -> UVec2 {
        self.grid
    }

    /// For the renderer, when the image has this size.
    pub(crate) fn layout(&self, image_size: Vec2) -> SheetLayout {
        let (frame_size, margin, gap) = (self.frame_size.as_vec2(), self.margin as f32, self.gap as f32);
        SheetLayout { image_size, frame_size, margin, gap, columns: self.grid.x, frames: self.frame_count() }
    }

    /// The top left pixel of a frame that it has.
    #[inline]
    pub(crate) fn corner(&self, frame: u32) -> UVec2 {
        let cell = UVec2::new(frame % self.grid.x, frame / self.grid.x);
        cell * self.frame_size + cell * self.gap + self.margin
    }
}

/// A sheet as a scene file has it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SpriteSheet", deny_unknown_fields)]
struct SheetFields {
    image: Image,
    frame: UVec2,
    #[serde(default)]
    margin: u32,
    #[serde(default)]
    gap: u32,
}

impl From<SpriteSheet> for SheetFields {
    fn from(SpriteSheet { image, frame_size, margin, gap, .. }: SpriteSheet) -> Self {
        Self { image, frame: frame_size, margin, gap }
    }
}

impl TryFrom<SheetFields> for SpriteSheet {
    type Error = Error;

    fn try_from(SheetFields { image, frame, margin, gap }: SheetFields) -> Result<Self> {
        Self::spaced(&image, frame.x, frame.y, margin, gap)
    }
}
