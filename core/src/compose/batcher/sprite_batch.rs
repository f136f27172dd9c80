//! A sprite batch: what changed in it is sent, and the chunks that are in sight are drawn.

use glam::Affine2;

use super::{Batcher, sides};
use crate::draw::SMOOTHING_REACH;
use crate::draw::batch_data::{BatchData, Chunk, PaintedBatch};
use crate::frame::buffer::{BufferId, ResidentBuffer};
use crate::frame::data::{Batch, Geometry};
use crate::frame::sprite_batch::SpriteBatchDraw;
use crate::frame::texture::{Sampler, SamplerFilter, SamplerWrap};

/// The shader chooses a mip level for each sprite.
const SAMPLER: Sampler = Sampler { filter: SamplerFilter::Mipmapped, wrap: [SamplerWrap::Clamp; 2] };

impl Batcher {
    pub(super) fn sprite_batch(&mut self, batch: &PaintedBatch, transform: Affine2) {
        let Some(data) = batch.data.upgrade() else { return };
        let positions = self.send(&data, &data.position_buffer, &data.positions, |chunk| chunk.moved);
        let looks = self.send(&data, &data.look_buffer, &data.looks, |chunk| chunk.restyled);
        self.use_image(data.sheet.image());
        let texture = self.gpu_resources.image(data.sheet.image(), true, &mut self.frame);
        let [red, green, blue, alpha] = batch.style.tint.premultiplied();
        let template = SpriteBatchDraw {
            positions,
            looks,
            sprites: 0..0,
            transform: transform.to_cols_array(),
            largest: 0.0,
            sheet: data.sheet.layout(texture.size),
            is_pixelated: batch.style.is_pixelated,
            color: [red, green, blue, if batch.style.is_additive { 0 } else { alpha }],
            clip_rect: sides(self.clipping.rect),
            clip: self.clipping.chain,
        };

        let (first, seen) = (self.frame.sprite_batches.len(), self.clipping.rect.grown(SMOOTHING_REACH));
        for chunk in 0..data.chunks.len() {
            let bounds = data.chunk_bounds(chunk);
            if bounds.is_empty() || !bounds.transformed(transform).intersects(seen) {
                continue;
            }
            let sprites = data.sprites_of(chunk);
            let sprites = sprites.start as u32..sprites.end as u32;
            let largest = 2.0 * (transform.matrix2.abs() * data.chunk_reach(chunk)).max_element();
            match self.frame.sprite_batches[first..].last_mut() {
                Some(last) if last.sprites.end == sprites.start => {
                    (last.sprites.end, last.largest) = (sprites.end, last.largest.max(largest));
                }
                _ => {
                    let geometry = Geometry::SpriteBatch(self.frame.sprite_batches.len() as u32);
                    self.frame.sprite_batches.push(SpriteBatchDraw { sprites, largest, ..template.clone() });
                    self.batches.push(Batch { geometry, texture: Some(texture.id), sampler: SAMPLER });
                }
            }
        }
    }

    /// Brings a buffer up to date with `items`, which has one for each sprite.
    fn send<T: bytemuck::Pod>(
        &mut self,
        data: &BatchData,
        buffer: &ResidentBuffer,
        items: &[T],
        changed_at: fn(&Chunk) -> u64,
    ) -> BufferId {
        let held = self.gpu_resources.buffer(buffer, size_of_val(items), &mut self.frame);
        let sent = std::mem::replace(&mut held.revision, data.revision);
        if sent != data.revision {
            for chunk in (0..data.chunks.len()).filter(|&chunk| changed_at(&data.chunks[chunk]) > sent) {
                let sprites = data.sprites_of(chunk);
                self.frame.write_buffer(
                    held.id,
                    sprites.start * size_of::<T>(),
                    bytemuck::cast_slice(&items[sprites]),
                );
            }
        }
        held.id
    }
}
