//! Images that have a drawing, rasterised at the size at which they are seen.

use glam::{Affine2, IVec2, UVec2, Vec2};

use super::images::{MAX_TILES, Repeat, share_of};
use super::{Batcher, LINEAR, is_upright, rect_of, sides};
use crate::Rect;
use crate::compose::atlas::TileKey;
use crate::draw::glyphs::{GlyphBitmap, GlyphPixels};
use crate::draw::picture::ImageLook;
use crate::draw::vector::{TILE_SIDE, Vector};
use crate::frame::data::Quad;
use crate::math::transform::try_invert;

/// Between whole numbers of pixels, sizes come in this many steps to a doubling, so that a zoom seldom needs new tiles.
const STEPS: f32 = 4.0;
/// A turned drawing is rasterised this much larger than it is drawn, which makes up for being resampled.
const OVERSAMPLING: f32 = 1.25;

impl Batcher {
    #[inline(never)]
    pub(super) fn vector(&mut self, rect: Rect, look: &ImageLook, transform: Affine2) {
        let (natural, vector) = {
            let pixels = look.image.read();
            (pixels.size.as_vec2(), pixels.vector.clone())
        };
        let (Some(vector), Some(to_local)) = (vector, try_invert(transform)) else { return };
        let source = look.source.unwrap_or(Rect::from_size(natural));
        let shown = (source.size() * look.tiles.clamp(-Vec2::splat(MAX_TILES), Vec2::splat(MAX_TILES))).abs();
        let Some(size) = raster_size(rect.size() * natural / shown, transform, vector.largest_side) else {
            return;
        };
        let scale = size.as_vec2() / natural;
        let source = Rect { min: source.min * scale, max: source.max * scale };
        self.each_repeat(rect, look, transform, |batcher, repeat| {
            let seen = batcher.clipping.rect.grown(1.0).transformed(to_local);
            if !batcher.clipping.rect.is_empty() && seen.intersects(repeat.place()) {
                batcher.vector_tiles(&vector, size, share_of(source, repeat.part), &repeat, seen);
            }
        });
    }

    /// Draws the tiles of a repeat that reach into `seen`. The repeat shows `texels` of the drawing at this size.
    fn vector_tiles(&mut self, vector: &Vector, size: UVec2, texels: Rect, repeat: &Repeat<'_>, seen: Rect) {
        let upright = |rect: Rect| Rect::from_corners(rect.min, rect.max);
        let within = |whole: Rect, part: Rect| Rect {
            min: (part.min - whole.min) / whole.size(),
            max: (part.max - whole.min) / whole.size(),
        };
        let shown = upright(texels).intersection(Rect::from_size(size.as_vec2()));
        let needed = upright(share_of(texels, within(repeat.place(), seen.intersection(repeat.place()))))
            .intersection(shown);
        if needed.is_empty() {
            return;
        }
        let (side, flipped) = (TILE_SIDE as f32, texels.size().cmplt(Vec2::ZERO));
        let (first, end) = ((needed.min / side).as_uvec2(), (needed.max / side).ceil().as_uvec2());
        for index in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            let corner = index.as_vec2() * side;
            let piece = Rect::from_size(Vec2::splat(side)).translated(corner).intersection(shown);
            let rasterize = || {
                let (size, pixels) = vector.tile(size, index)?;
                Some(GlyphBitmap { offset: IVec2::ZERO, size, pixels: GlyphPixels::Color(pixels) })
            };
            let key = TileKey { vector: vector.id, size, index };
            let Some(tile) = self.vector_atlas.bitmap(key, rasterize, &mut self.frame) else { continue };
            let share = upright(within(texels, piece));
            let Rect { min, max } = within(tile.rect, piece.translated(-corner));
            let read = Rect { min: Vec2::select(flipped, max, min), max: Vec2::select(flipped, min, max) };
            let uv = share_of(rect_of(tile.uv), read);
            let quad = Quad { uv: sides(uv), flags: Quad::HARD_EDGES, ..repeat.quad(share) };
            self.textured(self.cut_down(quad), tile.texture, LINEAR);
        }
    }
}

/// How many pixels to rasterise a drawing with, all of which would cover `units` of the space that `transform` leads from.
fn raster_size(units: Vec2, transform: Affine2, largest_side: f32) -> Option<UVec2> {
    let lengths = Vec2::new(transform.x_axis.length(), transform.y_axis.length());
    // Under a shear, texels any finer than this would be many to a pixel.
    let zoom = transform.matrix2.determinant().abs() / Vec2::new(lengths.y, lengths.x);
    let pixels = units * zoom * if is_upright(transform) { 1.0 } else { OVERSAMPLING };
    let is_whole = is_upright(transform) && pixels.abs_diff_eq(pixels.round(), 0.02);
    let pixels =
        if is_whole { pixels } else { pixels.map(|side| ((side.log2() * STEPS).ceil() / STEPS).exp2()) };
    let size = (pixels * (largest_side / pixels.max_element()).min(1.0)).round();
    size.is_finite().then(|| size.as_uvec2().max(UVec2::ONE))
}
