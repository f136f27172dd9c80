//! Textures that views have left, for other views to take.

use super::framing::TextureShape;
use crate::frame::data::FrameData;
use crate::frame::texture::{NewTexture, TextureFormat, TextureId};

/// A pan goes back and forth between two textures. The other one waits for this many frames that draw.
const KEPT_FRAMES: u32 = 120;

struct Spare {
    shape: TextureShape,
    id: TextureId,
    frames_left: u32,
}

#[derive(Default)]
pub(super) struct SpareTextures(Vec<Spare>);

impl SpareTextures {
    /// A spare one if there is one, and else a new one.
    pub fn take(&mut self, shape: TextureShape, frame: &mut FrameData) -> TextureId {
        if let Some(index) = self.0.iter().rposition(|spare| spare.shape == shape) {
            return self.0.swap_remove(index).id;
        }
        let (id, format, TextureShape { size, mipmapped }) =
            (TextureId::fresh(), TextureFormat::Rgba8, shape);
        frame.new_textures.push(NewTexture { id, size: size.into(), format, mipmapped, target: true });
        id
    }

    /// Adds one that is freed unless this frame takes it.
    pub fn offer(&mut self, shape: TextureShape, id: TextureId) {
        self.0.push(Spare { shape, id, frames_left: 0 });
    }

    /// Adds one that later frames are likely to need.
    pub fn keep(&mut self, shape: TextureShape, id: TextureId) {
        self.0.push(Spare { shape, id, frames_left: KEPT_FRAMES });
    }

    /// Frees those that have waited long enough, and those that do not fit in `room` bytes.
    #[inline]
    pub fn end_frame(&mut self, mut room: usize, frame: &mut FrameData) {
        self.0.retain_mut(|spare| {
            let left = room.checked_sub(spare.shape.bytes()).filter(|_| spare.frames_left > 0);
            match left {
                Some(left) => {
                    (room, spare.frames_left) =
                        (left, spare.frames_left - u32::from(!frame.passes.is_empty()))
                }
                None => frame.freed_textures.push(spare.id),
            }
            left.is_some()
        });
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|spare| spare.shape.bytes()).sum()
    }

    pub fn ids(&self) -> impl Iterator<Item = TextureId> {
        self.0.iter().map(|spare| spare.id)
    }
}
