//! The part of a tile map that is seen, as quads.

use std::ops::Range;

use glam::{Affine2, DAffine2, DVec2, UVec2, Vec2};

use super::{Batcher, TIE_BREAK, is_upright, sides};
use crate::Rect;
use crate::draw::tiles::{EMPTY, Tiles};
use crate::frame::data::Quad;
use crate::frame::texture::{Sampler, SamplerFilter, SamplerWrap};

/// Tiles smaller than this many pixels are drawn in blocks, each in the colour of its first.
const SMALLEST: f64 = 2.0;
/// Tiles smaller than this many pixels are drawn in their mean colour, so that equal neighbours share a quad.
const PLAIN: f64 = 4.0;
/// Such runs break every so many blocks, so that a pixel does not depend on which part is being painted.
const RUN: u32 = 16;
/// With more texels than this to a pixel, a smaller copy of the sheet is read.
const MINIFIED: f64 = 1.5;

impl Batcher {
    pub(super) fn tiles(&mut self, tiles: &Tiles, transform: Affine2) {
        // From cells to pixels. Far into a large map, `f32` would open gaps between tiles.
        let to_target = transform.as_daffine2() * DAffine2::from_scale(tiles.tile_size.as_dvec2());
        let (size, sides_seen) =
            (tiles.store.size, DVec2::new(to_target.x_axis.length(), to_target.y_axis.length()));
        // A sheared cell is narrower than its sides.
        let breadth = to_target.matrix2.determinant().abs() / DVec2::new(sides_seen.y, sides_seen.x);
        let corners = self
            .clipping
            .rect
            .corners()
            .map(|corner| to_target.inverse().transform_point2(corner.as_dvec2()));
        if !corners.iter().all(|corner| corner.is_finite()) {
            return;
        }
        let within = |cell: DVec2| cell.clamp(DVec2::ZERO, size.as_dvec2()).as_uvec2();
        let first = within(corners.into_iter().fold(DVec2::MAX, DVec2::min).floor());
        let end = within(corners.into_iter().fold(DVec2::MIN, DVec2::max).ceil());
        let block =
            (SMALLEST / breadth).ceil().as_uvec2().clamp(UVec2::ONE, size).map(u32::next_power_of_two);

        let is_plain = breadth.min_element() < PLAIN;
        let frame = tiles.store.sheet.frame_size().as_dvec2();
        let texels = frame.max_element() * (sides_seen / frame).min_element() * MINIFIED;
        let sheet = tiles.store.sheet_within(if is_plain { 1.0 } else { texels as f32 });
        // The full sheet is in use too, since a change to it must damage this place.
        self.use_image(tiles.store.sheet.image());
        let texture = self.use_image(sheet.image());
        let is_crisp = tiles.pixelated && texels >= frame.max_element() * MINIFIED * 0.999;
        let filter = if is_crisp { SamplerFilter::Nearest } else { SamplerFilter::Linear };
        let flags = Quad::HARD_EDGES | if texture.opaque { Quad::OPAQUE_TEXTURE } else { 0 };

        let (cells, snaps) = (tiles.store.cells(), is_upright(transform));
        let place = |column: u32, row: u32| {
            let corner = to_target.transform_point2(UVec2::new(column, row).min(size).as_dvec2());
            // Neighbours then share their edge to the last bit.
            if snaps { (corner - 0.5 - f64::from(TIE_BREAK)).ceil() } else { corner }
        };
        let span = block.x * if is_plain { RUN } else { 1 };
        let columns = first.x / span * span..end.x.next_multiple_of(span).min(size.x);
        for row in (first.y / block.y * block.y..end.y).step_by(block.y as usize) {
            for (run, tile) in runs(columns.clone(), block.x, span, |column| cells.get(column, row)) {
                let origin = place(run.start, row);
                let (across, down) = (place(run.end, row) - origin, place(run.start, row + block.y) - origin);
                let placed = Affine2::from_cols(across.as_vec2(), down.as_vec2(), origin.as_vec2());
                if !Rect::from_size(Vec2::ONE).transformed(placed).intersects(self.clipping.rect) {
                    continue;
                }
                let min = sheet.corner(tile.into()).as_vec2();
                let uv = sides(Rect {
                    min: min / texture.size,
                    max: (min + sheet.frame_size().as_vec2()) / texture.size,
                });
                let quad = Quad {
                    uv,
                    flags,
                    ..Quad::new(placed.to_cols_array(), [1.0; 2], tiles.tint.premultiplied())
                };
                self.textured(
                    self.cut_down(quad),
                    texture.id,
                    Sampler { filter, wrap: [SamplerWrap::Clamp; 2] },
                );
            }
        }
    }
}

/// The stretches of one tile among every `step`th of these columns, broken at the multiples of `span`.
fn runs(
    mut columns: Range<u32>,
    step: u32,
    span: u32,
    tile_at: impl Fn(u32) -> u16,
) -> impl Iterator<Item = (Range<u32>, u16)> {
    let next = move || {
        let start = Some(columns.start).filter(|_| !columns.is_empty())?;
        let tile = tile_at(start);
        columns.start += step;
        while !columns.is_empty() && !columns.start.is_multiple_of(span) && tile_at(columns.start) == tile {
            columns.start += step;
        }
        Some((start..columns.start, tile))
    };
    std::iter::from_fn(next).filter(|&(_, tile)| tile != EMPTY)
}
