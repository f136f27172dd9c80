//! The pixels of a view that a decal or an outline may touch.

use glam::{Mat4, UVec2, Vec2, Vec3};
use viewfinder_core::Rect;

const TILE: u32 = 16;

/// A rectangle of pixels round the box from −½ to ½, with a margin. A box that reaches behind the eye takes them all.
pub(super) fn pixels_of_box(to_clip: &Mat4, pixels: UVec2, margin: f32) -> Rect {
    let (mut min, mut max, all) = (Vec2::INFINITY, Vec2::NEG_INFINITY, pixels.as_vec2());
    for bits in 0..8_u8 {
        let corner = Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        let clip = *to_clip * corner.extend(1.0);
        if clip.w <= 0.0 || !clip.is_finite() {
            return Rect::from_size(all);
        }
        let pixel = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * all;
        (min, max) = (min.min(pixel), max.max(pixel));
    }
    Rect { min: (min - margin).clamp(Vec2::ZERO, all), max: (max + margin).clamp(Vec2::ZERO, all) }
}

/// Rectangles that cover these and do not overlap, so that no pixel is shaded or blended twice.
pub(super) fn without_overlaps(rects: &[Rect], pixels: UVec2) -> Vec<[f32; 4]> {
    let (columns, side) = (pixels.x.div_ceil(TILE) as usize, TILE as f32);
    let mut tiles = vec![false; columns * pixels.y.div_ceil(TILE) as usize];
    for rect in rects {
        let (min, max) = ((rect.min / side).as_uvec2(), (rect.max / side).ceil().as_uvec2());
        for row in min.y..max.y {
            tiles[row as usize * columns..][min.x as usize..max.x as usize].fill(true);
        }
    }
    let mut runs = Vec::new();
    for (row, tiles) in tiles.chunks(columns).enumerate() {
        let mut column = 0;
        for run in tiles.chunk_by(|a, b| a == b) {
            runs.extend(
                run[0].then(|| [column, row, column + run.len(), row + 1].map(|at| at as f32 * side)),
            );
            column += run.len();
        }
    }
    runs
}
