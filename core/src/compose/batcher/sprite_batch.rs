//! A sprite batch: what changed in it is sent, and the chunks that are in sight are drawn.

use std::sync::Arc;

use glam::Affine2;

use super::{Batcher, sides};
use crate::draw::SMOOTHING_REACH;
use crate::draw::batch_data::{BatchData, Chunk, PaintedBatch};
use crate::frame::buffer::{BufferId, ResidentBuffer, SharedWrite};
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
        // A batch that is wholly in sight needs no look at its chunks.
        let (bounds, reach) = data.extent();
        let placed = bounds.transformed(transform);
        let whole = (placed.intersection(seen) == placed).then_some((0..data.positions.len(), bounds, reach));
        let chunks = (0..if whole.is_some() { 0 } else { data.chunks.len() })
            .map(|chunk| (data.sprites_of(chunk), data.chunk_bounds(chunk), data.chunk_reach(chunk)));
        for (sprites, bounds, reach) in whole.into_iter().chain(chunks) {
            if bounds.is_empty() || !bounds.transformed(transform).intersects(seen) {
                continue;
            }
            let sprites = sprites.start as u32..sprites.end as u32;
            let largest = 2.0 * (transform.matrix2.abs() * reach).max_element();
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
    fn send<T: bytemuck::Pod + Send + Sync>(
        &mut self,
        data: &BatchData,
        buffer: &ResidentBuffer,
        items: &Arc<Vec<T>>,
        changed_at: impl Fn(&Chunk) -> u64 + Copy,
    ) -> BufferId {
        let held = self.gpu_resources.buffer(buffer, size_of_val(items.as_slice()), &mut self.frame);
        let sent = std::mem::replace(&mut held.revision, data.revision);
        if sent == data.revision || items.is_empty() {
            return held.id;
        }
        let changes_since = |revision: u64| {
            let chunks =
                data.chunks.iter().enumerate().filter(move |(_, chunk)| changed_at(chunk) > revision);
            let sprites = chunks.map(|(chunk, _)| data.sprites_of(chunk));
            sprites.map(|sprites| (sprites.start * size_of::<T>(), bytemuck::cast_slice(&items[sprites])))
        };
        if data.chunks.iter().any(|chunk| changed_at(chunk) <= sent) {
            changes_since(sent).for_each(|(offset, bytes)| self.frame.write_buffer(held.id, offset, bytes));
            return held.id;
        }
        let filled = buffer.loan().take().and_then(|mut loan| {
            let copy = loan.memory.bytes_mut().get_mut(..size_of_val(items.as_slice()))?;
            changes_since(loan.revision)
                .for_each(|(at, bytes)| copy[at..][..bytes.len()].copy_from_slice(bytes));
            Some(loan)
        });
        self.frame.shared_writes.push(SharedWrite::new(held.id, buffer, items.clone(), filled));
        held.id
    }
}
