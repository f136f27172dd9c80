//! Glyph runs as quads from the atlas, or when very large as triangles.

use glam::{Affine2, Vec2};

use super::{Batcher, LINEAR, NEAREST, TIE_BREAK, quad_over};
use crate::Rect;
use crate::compose::atlas::{GlyphKey, LARGEST_BITMAP, OUTLINE_SIZE, STEPS};
use crate::draw::color::Color;
use crate::draw::glyphs::GlyphRun;
use crate::frame::data::Quad;

/// Text smaller than this many pixels is not even a smudge.
const SMALLEST: f32 = 0.75;
/// Turned text is rasterised this much larger than it is drawn, which makes up for being resampled.
const OVERSAMPLING: f32 = 1.5;
/// How many font sizes from its origin a glyph's ink is taken to reach, to pass over those out of sight.
const REACH: f32 = 4.0;

/// `f32::floor` is a call on some targets.
#[inline]
fn floor(number: f32) -> i32 {
    let whole = number as i32;
    whole.saturating_sub(i32::from(whole as f32 > number))
}

impl Batcher {
    pub(super) fn glyphs(&mut self, run: &GlyphRun, origin: Vec2, color: Color, transform: Affine2) {
        let (x_axis, y_axis) = (transform.x_axis, transform.y_axis);
        let zoom = x_axis.length().max(y_axis.length());
        // Then each texel of a glyph falls on one pixel.
        let on_grid = x_axis.abs_diff_eq(Vec2::X * zoom, zoom * 1e-4)
            && y_axis.abs_diff_eq(Vec2::Y * zoom, zoom * 1e-4);
        let (source, source_id) = (run.source(), run.source().id());

        for glyph in run.glyphs() {
            let (at, pixels) = (transform.transform_point2(origin + glyph.position), glyph.size * zoom);
            let color = glyph.color.unwrap_or(color);
            let near = Rect { min: at, max: at }.grown(pixels * REACH);
            if !(pixels >= SMALLEST && near.is_finite() && near.intersects(self.clipping.rect)) {
                continue;
            }
            // From a glyph of this font size, about its origin, to the target.
            let placed =
                |size: f32| Affine2::from_mat2_translation(transform.matrix2 * (glyph.size / size), at);
            if pixels > LARGEST_BITMAP
                && let Some(outline) = self.atlas.outline(source, glyph.id)
            {
                self.outline(&outline, color, placed(OUTLINE_SIZE));
                continue;
            }

            let snapped = on_grid && pixels <= LARGEST_BITMAP;
            // Rounding by truncation: `round` is a call on some targets.
            let size = ((pixels * if snapped { 1.0 } else { OVERSAMPLING }).min(LARGEST_BITMAP) * STEPS + 0.5)
                as u16;
            let (shift, to_target) = if snapped {
                let (steps, row) = (floor(at.x * STEPS + 0.5 + TIE_BREAK), floor(at.y + 0.5 + TIE_BREAK));
                let corner = Vec2::new(steps.div_euclid(STEPS as i32) as f32, row as f32);
                (steps.rem_euclid(STEPS as i32) as u8, Affine2::from_translation(corner))
            } else {
                (0, placed(f32::from(size) / STEPS))
            };
            let key = GlyphKey { source: source_id, id: glyph.id, size, shift };
            let Some(bitmap) = self.atlas.glyph(source, key, &mut self.frame) else { continue };
            if bitmap.rect.transformed(to_target).intersects(self.clipping.rect) {
                let color = if bitmap.colored { [color.to_array()[3]; 4] } else { color.premultiplied() };
                let (uv, sampler) = (bitmap.uv, if snapped { NEAREST } else { LINEAR });
                // Nearly every snapped glyph could be a sprite, and most runs end before that needs to be known.
                let is_leading = snapped && self.count_leading_quad();
                let (place, texture) = ((bitmap.rect, to_target), (bitmap.texture, sampler));
                if is_leading || !self.try_sprite(place, texture, uv, color, true) {
                    let quad =
                        Quad { uv, flags: Quad::HARD_EDGES, ..quad_over(bitmap.rect, to_target, color) };
                    self.textured(quad, bitmap.texture, sampler);
                }
            }
        }
    }
}
