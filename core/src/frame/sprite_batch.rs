//! Sprites that stay on the device, as a frame draws them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::buffer::BufferId;

/// All of a batch's sprite but its position. Those are kept apart, since they change far more often.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteLook {
    /// Multiplies the size of a frame of the sheet.
    pub scale: Vec2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// Not premultiplied.
    pub color: [u8; 4],
    /// Which frame of the sheet. Numbers past the last wrap round.
    pub frame: u32,
}

/// How an image is cut into frames, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SheetLayout {
    /// Of the whole image.
    pub image_size: Vec2,
    /// Of a frame.
    pub frame_size: Vec2,
    /// From the image's top and left to the first frame.
    pub margin: f32,
    /// Between frames.
    pub gap: f32,
    /// Frames in a row: at least 1.
    pub columns: u32,
    /// Frames in all: at least 1.
    pub frames: u32,
}

/// Some of the sprites of a batch. A sprite with no area, or with a number that is not finite, draws nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteBatchDraw {
    /// A `Vec2` for each sprite: its centre.
    pub positions: BufferId,
    /// A [`SpriteLook`] for each sprite.
    pub looks: BufferId,
    /// Which of them, from back to front.
    pub sprites: Range<u32>,
    /// From the batch's space to target pixels, as [`Quad::transform`](super::data::Quad::transform).
    pub transform: [f32; 6],
    /// None of them is wider or higher than this many pixels on the target.
    pub largest: f32,
    /// The frames of the texture.
    pub sheet: SheetLayout,
    /// Whether magnified texels are squares.
    pub is_pixelated: bool,
    /// Multiplies every sprite.
    pub color: [u8; 4],
    /// As [`Quad::clip_rect`](super::data::Quad::clip_rect).
    pub clip_rect: [f32; 4],
    /// As [`Quad::clip`](super::data::Quad::clip).
    pub clip: u32,
}
