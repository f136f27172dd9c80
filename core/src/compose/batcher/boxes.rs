//! Boxes, shadows and lines as quads.

use glam::{Affine2, DVec2, Vec2, Vec4};

use super::{Batcher, is_upright, quad_over};
use crate::Rect;
use crate::compose::pixel_set::nearest;
use crate::draw::color::Color;
use crate::draw::picture::Block;
use crate::frame::data::Quad;

/// A shader's numbers lose whole pixels on a quad much longer than this, so such a quad is cut down first.
const LONGEST_QUAD: f32 = 65_536.0;
/// A box thinner than this many pixels is never snapped, since it would shimmer as it moves.
const THINNEST_SNAPPED: f32 = 4.0;
/// An edge this near a pixel's centre is snapped outward, so that a rounding error opens no gap beside a camera.
const TIE: f32 = 0.01;

impl Batcher {
    #[inline]
    pub fn block(&mut self, block: &Block, transform: Affine2) {
        // `map` is not inlined, and this runs for every box.
        let [a, b, c, d] = block.fill.0;
        let colors = [a.premultiplied(), b.premultiplied(), c.premultiplied(), d.premultiplied()];
        let rect =
            if self.snaps_blocks && !block.ellipse { snapped(block.rect, transform) } else { block.rect };
        let quad = Quad {
            radii: block.radii,
            colors,
            border: block.border,
            border_color: block.border_color.premultiplied(),
            flags: if block.ellipse { Quad::ELLIPSE } else { 0 },
            ..quad_over(rect, transform, [0; 4])
        };
        self.plain(if block.ellipse { quad } else { self.cut_down(quad) });
    }

    /// Draws the block in a space whose units are pixels of the screen, as its border's are.
    pub(super) fn screen_bordered(&mut self, block: &Block, outset: f32, transform: Affine2) {
        let scale =
            Vec2::from([transform.x_axis, transform.y_axis].map(|axis| (axis / self.screen_pixel).length()));
        let rect = Rect { min: block.rect.min * scale, max: block.rect.max * scale }.grown(outset);
        let radii = block.radii.map(|it| if it > 0.0 { it * scale.min_element() + outset } else { 0.0 });
        // A circle that is stretched is no rounded box any more.
        let is_circle = block.radii.iter().all(|&it| it > 0.0 && it * 2.0 >= block.rect.size().max_element());
        let ellipse =
            block.ellipse || (is_circle && !scale.abs_diff_eq(Vec2::splat(scale.x), scale.x * 1e-3));
        let transform = transform * Affine2::from_scale(scale.recip());
        if rect.is_finite() && transform.is_finite() {
            self.block(&Block { rect, radii, ellipse, ..*block }, transform);
        }
    }

    pub(super) fn shadow(
        &mut self,
        rect: Rect,
        radii: [f32; 4],
        deviation: f32,
        color: Color,
        transform: Affine2,
    ) {
        let quad = quad_over(rect, transform, color.premultiplied());
        self.plain(Quad { radii, border: deviation, flags: Quad::SHADOW, ..quad });
    }

    pub(super) fn line(
        &mut self,
        [from, to]: [Vec2; 2],
        width: f32,
        color: Color,
        round: bool,
        transform: Affine2,
    ) {
        let (direction, length) = (to - from).normalize_and_length();
        let cap = if round { width * 0.5 } else { 0.0 };
        let along = transform * Affine2::from_cols(direction, direction.perp(), from);
        let rect = Rect::new(-cap, -width * 0.5, length + 2.0 * cap, width);
        self.plain(self.cut_down(Quad { radii: [cap; 4], ..quad_over(rect, along, color.premultiplied()) }));
    }

    pub(super) fn shape_quad(&self, rect: Rect, radii: [f32; 4], transform: Affine2) -> Quad {
        self.cut_down(Quad { radii, ..quad_over(rect, transform, [0; 4]) })
    }

    /// A quad that looks the same on the target, and is not huge if that can be helped.
    #[inline]
    pub fn cut_down(&self, quad: Quad) -> Quad {
        let [a, b, c, d, ..] = quad.transform;
        let length = (a.abs() + b.abs()) * quad.size[0] + (c.abs() + d.abs()) * quad.size[1];
        if length <= LONGEST_QUAD { quad } else { cut_to(quad, Rect::from_size(self.target).grown(4.0)) }
    }
}

/// The box near `rect` that `transform` puts on whole pixels.
#[cold]
fn snapped(rect: Rect, transform: Affine2) -> Rect {
    let pixels = rect.transformed(transform);
    let sides = THINNEST_SNAPPED..LONGEST_QUAD;
    if !is_upright(transform) || !sides.contains(&pixels.width()) || !sides.contains(&pixels.height()) {
        return rect;
    }
    let from_origin = nearest(pixels.grown(TIE)).translated(-transform.translation);
    Some(from_origin.transformed(Affine2::from_mat2(transform.matrix2.inverse())))
        .filter(|near| near.is_finite())
        .unwrap_or(rect)
}

#[cold]
fn cut_to(quad: Quad, target: Rect) -> Quad {
    let transform = Affine2::from_cols_array(&quad.transform).as_daffine2();
    let (inverse, size) = (transform.inverse(), Vec2::from(quad.size).as_dvec2());
    let seen = target.corners().map(|corner| inverse.transform_point2(corner.as_dvec2()));
    // The new edges get corners and a border too, so they must be that far out of sight.
    let margin = 2.0 * f64::from(quad.radii.into_iter().fold(quad.border, f32::max));
    let min = (seen.into_iter().fold(DVec2::MAX, DVec2::min) - margin).clamp(DVec2::ZERO, size);
    let max = (seen.into_iter().fold(DVec2::MIN, DVec2::max) + margin).clamp(DVec2::ZERO, size);

    let (from, to) = ((min / size).as_vec2(), (max / size).as_vec2());
    let (first_uv, last_uv) = (Vec2::from_slice(&quad.uv), Vec2::from_slice(&quad.uv[2..]));
    let [first_uv, last_uv] = [from, to].map(|share| first_uv + (last_uv - first_uv) * share);
    let [top_left, top_right, bottom_right, bottom_left] =
        quad.colors.map(|color| Vec4::from(color.map(f32::from)));
    let color_at = |share: Vec2| {
        let color = top_left.lerp(top_right, share.x).lerp(bottom_left.lerp(bottom_right, share.x), share.y);
        color.to_array().map(|channel| (channel + 0.5) as u8)
    };
    // Local units become about a pixel, so that no number is extreme.
    let zoom = DVec2::new(transform.x_axis.length(), transform.y_axis.length());
    let zoom = if margin > 0.0 { DVec2::splat(zoom.max_element()) } else { zoom };
    let columns = [transform.x_axis / zoom.x, transform.y_axis / zoom.y, transform.transform_point2(min)];
    let [x_axis, y_axis, origin] = columns.map(|column| column.as_vec2());
    Quad {
        transform: Affine2::from_cols(x_axis, y_axis, origin).to_cols_array(),
        size: ((max - min) * zoom).as_vec2().into(),
        uv: [first_uv.x, first_uv.y, last_uv.x, last_uv.y],
        colors: Rect { min: from, max: to }.corners().map(color_at),
        radii: quad.radii.map(|radius| (f64::from(radius) * zoom.x) as f32),
        border: (f64::from(quad.border) * zoom.x) as f32,
        ..quad
    }
}
