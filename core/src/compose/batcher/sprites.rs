//! Long runs of small upright images and glyphs, which take fewer bytes and a simpler shader than quads.

use glam::{Affine2, Vec2};

use super::{Batcher, MAX_QUADS, sides};
use crate::Rect;
use crate::frame::data::{Batch, Clip, Geometry, SpriteInstance, on_grid};
use crate::frame::texture::{Sampler, TextureId};

/// Sprites take a draw call of their own, so this many at the start of a run stay quads, which share one with the
/// boxes around them.
const LEADING_QUADS: u32 = 128;

/// Images that could be sprites, with nothing else drawn between them.
#[derive(Clone, Copy, Default)]
pub(super) struct SpriteRun {
    len: u32,
    /// How many quads the frame has once the latest of them is added.
    quads: usize,
    clip: Rect,
}

impl Batcher {
    /// Adds a box of a texture as a sprite, if that is cheaper than a quad and gives the same bytes. If it returns
    /// false, the caller adds the quad.
    #[inline]
    pub(super) fn try_sprite(
        &mut self,
        (rect, transform): (Rect, Affine2),
        (texture, sampler): (TextureId, Sampler),
        uv: [f32; 4],
        color: [u8; 4],
        has_hard_edges: bool,
    ) -> bool {
        let [a, b, c, d] = transform.matrix2.to_cols_array();
        let (origin, size) = (transform.transform_point2(rect.min), Vec2::new(a, d) * rect.size());
        let (bounds, clipping) = (Rect { min: origin, max: origin + size }, self.clipping);
        // A quad snaps to the grid what is hard, or nearly on it. A sprite always smooths its edges.
        let snaps = has_hard_edges || sides(bounds).into_iter().all(on_grid);
        let fits = (b, c, clipping.chain, self.layer_depth) == (0.0, 0.0, Clip::NONE, 0)
            && (size.cmpgt(Vec2::ZERO) & size.cmple(Vec2::splat(SpriteInstance::MAX_SIDE))).all()
            && clipping.rect.contains_rect(bounds.grown(0.5).intersection(clipping.shared))
            && (!snaps || sides(bounds).into_iter().all(|side| side == side as i32 as f32))
            && self.frame.sprites.len() < MAX_QUADS;
        if !fits {
            return false;
        }
        let (quads, run) = (self.frame.quads.len(), self.sprite_run);
        let len = if (run.quads, run.clip) == (quads, clipping.shared) { run.len } else { 0 };
        if len < LEADING_QUADS {
            self.sprite_run = SpriteRun { len: len + 1, quads: quads + 1, clip: clipping.shared };
            return false;
        }
        let (index, shared) = (self.frame.sprites.len() as u32, sides(clipping.shared));
        self.frame.sprites.push(SpriteInstance { origin, size, uv, color });
        if let Some(last) = self.batches[self.open_batch..].last_mut()
            && let Geometry::Sprites { sprites, clip_rect } = &mut last.geometry
            && (*clip_rect, last.texture, last.sampler) == (shared, Some(texture), sampler)
        {
            sprites.end += 1;
        } else {
            let geometry = Geometry::Sprites { sprites: index..index + 1, clip_rect: shared };
            self.batches.push(Batch { geometry, texture: Some(texture), sampler });
        }
        true
    }
}
