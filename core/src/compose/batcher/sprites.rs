//! Long runs of small images and glyphs, which take fewer bytes and a simpler shader than quads.

use glam::{Affine2, Vec2};

use super::images::PlainLook;
use super::{Batcher, Clipping, MAX_QUADS, sides};
use crate::Rect;
use crate::draw::image::Image;
use crate::draw::picture::ImageLook;
use crate::frame::data::{Batch, Clip, Geometry, SpriteInstance, on_grid};
use crate::frame::texture::{Sampler, SamplerWrap, TextureId};

/// Sprites take a draw call of their own, so this many at the start of a run stay quads, which share one with the
/// boxes around them.
const LEADING_QUADS: u32 = 128;

/// A quad whose sides lean by less than this many pixels may be taken for upright, and snapped.
const LEAST_LEAN: f32 = 1.0 / 256.0;
/// The cosine of an angle that passes for a right one.
const MOST_SKEW: f32 = 1e-4;

/// A box of a texture as a sprite, with its bounds, if that gives the bytes of a quad.
#[inline(always)]
fn as_sprite(
    (rect, transform): (Rect, Affine2),
    uv: [f32; 4],
    color: [u8; 4],
    has_hard_edges: bool,
) -> Option<(SpriteInstance, Rect)> {
    let (across, down) = (transform.x_axis * rect.width(), transform.y_axis * rect.height());
    let sprite = SpriteInstance { origin: transform.transform_point2(rect.min), across, down, uv, color };
    let bounds = sprite.bounds();
    // A quad snaps to the grid what is hard, or nearly on it. A sprite always smooths its edges.
    let has_same_edges = if sprite.is_turned() {
        let lean = Vec2::new(across.y, down.x).abs().max_element();
        let lean = lean.min(Vec2::new(across.x, down.y).abs().max_element());
        let is_square = across.dot(down).abs() < MOST_SKEW * across.perp_dot(down).abs();
        !has_hard_edges && is_square && lean > LEAST_LEAN
    } else {
        let snaps = has_hard_edges || on_grid(sides(bounds));
        !snaps || sides(bounds).into_iter().all(|side| side == side as i32 as f32)
    };
    let size = bounds.size();
    let fits = size.min_element() > 0.0 && size.cmple(Vec2::splat(SpriteInstance::MAX_SIDE)).all();
    (has_same_edges && fits && !rect.is_empty()).then_some((sprite, bounds))
}

/// Images that could be sprites, with nothing else drawn between them.
#[derive(Clone, Copy, Default)]
pub(super) struct SpriteRun {
    len: u32,
    /// How many quads the frame has once the latest of them is added.
    quads: usize,
    clip: Rect,
}

impl Batcher {
    /// Whether the next box is among the first of its run, and is to be added as a quad.
    #[inline]
    pub(super) fn count_leading_quad(&mut self) -> bool {
        let (quads, clip, run) = (self.frame.quads.len(), self.clipping.shared, self.sprite_run);
        let len = if (run.quads, run.clip) == (quads, clip) { run.len } else { 0 };
        if len < LEADING_QUADS {
            self.sprite_run = SpriteRun { len: len + 1, quads: quads + 1, clip };
        }
        len < LEADING_QUADS
    }

    /// Adds a box of a texture as a sprite, if that is cheaper than a quad and gives the same bytes. If it returns
    /// false, the caller adds the quad.
    #[inline]
    pub(super) fn try_sprite(
        &mut self,
        place: (Rect, Affine2),
        (texture, sampler): (TextureId, Sampler),
        uv: [f32; 4],
        color: [u8; 4],
        has_hard_edges: bool,
    ) -> bool {
        let Some((sprite, bounds)) = as_sprite(place, uv, color, has_hard_edges) else { return false };
        let clipping = self.clipping;
        let fits = (clipping.chain, self.layer_depth) == (Clip::NONE, 0)
            && clipping.rect.contains_rect(bounds.grown(0.5).intersection(clipping.shared))
            && self.frame.sprites.len() < MAX_QUADS;
        if !fits || self.count_leading_quad() {
            return false;
        }
        let (index, shared) = (self.frame.sprites.len() as u32, sides(clipping.shared));
        self.frame.sprites.push(sprite);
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

    /// Goes on with the run of sprites that `image` was just added to, for as long as `boxes` fit it, and returns how many
    /// did. This is [`image`](Self::image) without all that is the same for the whole run. `clipping` is that of their group.
    #[inline]
    pub fn continue_sprites<'a>(
        &mut self,
        image: &Image,
        clipping: Clipping,
        boxes: impl Iterator<Item = (Rect, &'a ImageLook, Affine2)>,
    ) -> usize {
        let (texture, id) = (self.gpu_resources.image(image, false, &mut self.frame), image.id());
        let Some(Batch { geometry: Geometry::Sprites { sprites, clip_rect }, texture: used, sampler }) =
            self.batches.last_mut()
        else {
            return 0;
        };
        if (clipping.chain, *clip_rect) != (Clip::NONE, sides(clipping.rect))
            || (*used, sampler.wrap) != (Some(texture.id), [SamplerWrap::Clamp; 2])
        {
            return 0;
        }
        let (first, filter, mut drawn) =
            (self.frame.sprites.len(), sampler.filter, Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY });
        // Neighbours often differ in nothing but their places.
        let mut last = None;
        for (rect, look, transform) in boxes {
            let plain = match last {
                Some((known, size, axes, plain))
                    if (size, axes) == (rect.size(), transform.matrix2) && look == known =>
                {
                    plain
                }
                _ => match PlainLook::of(look, texture.size, rect, transform) {
                    Some(plain) if (look.image.id(), plain.filter) == (id, filter) => {
                        last.insert((look, rect.size(), transform.matrix2, plain)).3
                    }
                    _ => break,
                },
            };
            let sprite = as_sprite((rect, transform), plain.uv, plain.color, look.hard_edges);
            let Some((sprite, bounds)) = sprite.filter(|_| self.frame.sprites.len() < MAX_QUADS) else {
                break;
            };
            self.frame.sprites.push(sprite);
            drawn = Rect { min: drawn.min.min(bounds.min), max: drawn.max.max(bounds.max) };
        }
        sprites.end = self.frame.sprites.len() as u32;
        if !drawn.is_empty() {
            self.clipping = clipping.around(drawn);
            self.use_image(image);
        }
        self.frame.sprites.len() - first
    }
}
