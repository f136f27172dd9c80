//! Images as quads or sprites, and meshes as triangles.

use glam::{Affine2, Vec2};

use super::{Batcher, NEAREST, quad_over, sides};
use crate::Rect;
use crate::compose::gpu_resources::ImageTexture;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::draw::mesh::Mesh2d;
use crate::draw::picture::ImageLook;
use crate::draw::style::Radii;
use crate::frame::data::{Quad, Vertex};
use crate::frame::texture::{Sampler, SamplerFilter, SamplerWrap};

/// With more texels than this to a pixel, an image is read from its mip levels.
const MINIFIED: f32 = 1.25;
/// A part of an image takes a quad for each tile. Across and down, more tiles than this are drawn as this many.
pub(super) const MAX_TILES: f32 = 256.0;
const UNIT: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// What a box shows of its image, in repeats from its top left corner to its bottom right one, and where that ends.
#[inline(always)]
fn span_of(look: &ImageLook) -> (Rect, Vec2) {
    let start = if look.scroll == Vec2::ZERO { Vec2::ZERO } else { look.scroll.fract_gl() };
    let (flipped, end) = (look.flipped.into(), start + look.tiles);
    (Rect { min: Vec2::select(flipped, end, start), max: Vec2::select(flipped, start, end) }, end)
}

#[inline]
fn wraps(end: Vec2) -> bool {
    end.cmpgt(Vec2::ONE).any() || end.cmplt(Vec2::ZERO).any()
}

/// The texture coordinates of a span of `source`, in an image of this size.
#[inline(always)]
fn uv_of(span: Rect, source: Rect, size: Vec2) -> [f32; 4] {
    let at = |tile: Vec2| (source.min + tile * source.size()) / size;
    sides(Rect { min: at(span.min), max: at(span.max) })
}

#[inline(always)]
fn filter_of(look: &ImageLook, source: Rect, rect: Rect, transform: Affine2) -> SamplerFilter {
    let zoom = Vec2::new(transform.x_axis.length_squared(), transform.y_axis.length_squared());
    let texels = source.size() * look.tiles / rect.size();
    if look.mipmapped || (texels * texels).cmpgt(zoom * MINIFIED * MINIFIED).any() {
        SamplerFilter::Mipmapped
    } else if look.pixelated {
        SamplerFilter::Nearest
    } else {
        SamplerFilter::Linear
    }
}

/// How a box with square corners and one tint reads an image that it does not repeat.
#[derive(Clone, Copy)]
pub(super) struct PlainLook {
    pub uv: [f32; 4],
    pub color: [u8; 4],
    pub filter: SamplerFilter,
}

impl PlainLook {
    #[inline(always)]
    pub fn of(look: &ImageLook, image_size: Vec2, rect: Rect, transform: Affine2) -> Option<Self> {
        let (source, (span, end)) = (look.source.unwrap_or(Rect::from_size(image_size)), span_of(look));
        if !look.tint.is_uniform() || look.radius != 0.0 || wraps(end) {
            return None;
        }
        let (uv, color) = (uv_of(span, source, image_size), painted(look, look.tint.0[0]));
        Some(Self { uv, color, filter: filter_of(look, source, rect, transform) })
    }
}

#[inline]
fn painted(look: &ImageLook, tint: Color) -> [u8; 4] {
    let [red, green, blue, alpha] = tint.premultiplied();
    [red, green, blue, if look.additive { 0 } else { alpha }]
}

/// The rectangle that takes this share of another, from 0 to 1. Either may be turned inside out.
pub(super) fn share_of(rect: Rect, share: Rect) -> Rect {
    Rect { min: rect.min + share.min * rect.size(), max: rect.min + share.max * rect.size() }
}

/// One repeat of an image in a box.
pub(super) struct Repeat<'a> {
    /// What it shows of the source, from 0 to 1, at its top left and its bottom right corner.
    pub part: Rect,
    /// What it takes of the box, from 0 to 1.
    share: Rect,
    rect: Rect,
    look: &'a ImageLook,
    transform: Affine2,
}

impl Repeat<'_> {
    /// Its place, in the box's space.
    pub fn place(&self) -> Rect {
        share_of(self.rect, self.share)
    }

    /// A tinted quad over this share of it.
    pub fn quad(&self, share: Rect) -> Quad {
        let [top_left, top_right, bottom_right, bottom_left] = self.look.tint.0;
        let tint = |at: Vec2| top_left.mix(top_right, at.x).mix(bottom_left.mix(bottom_right, at.x), at.y);
        let share = share_of(self.share, share);
        let colors = share.corners().map(|at| painted(self.look, tint(at)));
        // Placed by its corners, so that neighbours share their edge exactly at any zoom.
        let [origin, right, _, below] =
            share_of(self.rect, share).corners().map(|corner| self.transform.transform_point2(corner));
        Quad { colors, ..quad_over(UNIT, Affine2::from_cols(right - origin, below - origin, origin), [0; 4]) }
    }
}

impl Batcher {
    /// Also notes where the image is drawn, so that a change to it damages that place.
    #[inline]
    pub(super) fn use_image(&mut self, image: &Image) -> ImageTexture {
        match self.images_drawn.last_mut() {
            Some((id, rect)) if *id == image.id() => *rect = rect.union(self.clipping.rect),
            _ => self.images_drawn.push((image.id(), self.clipping.rect)),
        }
        self.gpu_resources.image(image, false, &mut self.frame)
    }

    #[inline]
    pub fn image(&mut self, rect: Rect, look: &ImageLook, transform: Affine2) {
        let texture = self.use_image(&look.image);
        if let Some(&(_, substitute)) =
            self.gpu_resources.substitutes.iter().find(|it| it.0 == look.image.id())
        {
            let [min, max] =
                [substitute.share.min, substitute.share.max].map(|at| rect.min + at * rect.size());
            let quad = Quad { uv: sides(substitute.uv), ..quad_over(Rect { min, max }, transform, [255; 4]) };
            let sampler = Sampler { filter: SamplerFilter::Linear, wrap: [SamplerWrap::Clamp; 2] };
            return self.textured(quad, substitute.texture, sampler);
        }
        if texture.is_vector {
            return self.vector(rect, look, transform);
        }
        let source = look.source.unwrap_or(Rect::from_size(texture.size));
        let filter = filter_of(look, source, rect, transform);
        if filter == SamplerFilter::Mipmapped {
            self.gpu_resources.image(&look.image, true, &mut self.frame);
        }

        let (span, end) = span_of(look);
        let (wraps, uv) = (wraps(end), |span| uv_of(span, source, texture.size));
        let paint = |color: Color| painted(look, color);
        let opaque = if texture.opaque { Quad::OPAQUE_TEXTURE } else { 0 };
        let radii = Radii::from(look.radius).fitted(rect.size());

        if !wraps || look.source.is_none() {
            let is_hard = look.hard_edges && look.radius <= 0.0;
            let wrap = if wraps { SamplerWrap::Repeat } else { SamplerWrap::Clamp };
            let (tints, uv, sampler) = (look.tint.0, uv(span), Sampler { filter, wrap: [wrap; 2] });
            let is_uniform = look.tint.is_uniform();
            let colors = if is_uniform { [paint(tints[0]); 4] } else { tints.map(paint) };
            if is_uniform
                && look.radius <= 0.0
                && self.try_sprite((rect, transform), (texture.id, sampler), uv, colors[0], is_hard)
            {
                return;
            }
            let flags = opaque | if is_hard { Quad::HARD_EDGES } else { 0 };
            let quad = Quad { uv, colors, radii, flags, ..quad_over(rect, transform, [0; 4]) };
            return self.textured(self.cut_down(quad), texture.id, sampler);
        }

        // A sampler can repeat only a whole texture.
        self.each_repeat(rect, look, transform, |batcher, repeat| {
            let quad = Quad { uv: uv(repeat.part), flags: opaque | Quad::HARD_EDGES, ..repeat.quad(UNIT) };
            batcher.textured(quad, texture.id, Sampler { filter, wrap: [SamplerWrap::Clamp; 2] });
        });
    }

    /// Has `draw` draw each repeat of an image. They are to have hard edges, and a clip smooths the outer ones.
    pub(super) fn each_repeat(
        &mut self,
        rect: Rect,
        look: &ImageLook,
        transform: Affine2,
        mut draw: impl FnMut(&mut Self, Repeat<'_>),
    ) {
        let (outer, (span, _)) = (self.clipping, span_of(look));
        let length = (span.max - span.min).clamp(-Vec2::splat(MAX_TILES), Vec2::splat(MAX_TILES));
        self.clip(rect, Radii::from(look.radius).fitted(rect.size()), transform);
        let whole = Rect::from_corners(span.min, span.min + length);
        for row in whole.min.y.floor() as i32..whole.max.y.ceil() as i32 {
            for column in whole.min.x.floor() as i32..whole.max.x.ceil() as i32 {
                let corner = Vec2::new(column as f32, row as f32);
                let part = Rect::new(corner.x, corner.y, 1.0, 1.0).intersection(whole);
                let share =
                    Rect::from_corners((part.min - span.min) / length, (part.max - span.min) / length);
                let tile = |share: Vec2| span.min + share * length - corner;
                let part = Rect { min: tile(share.min), max: tile(share.max) };
                draw(self, Repeat { part, share, rect, look, transform });
            }
        }
        self.clipping = outer;
    }

    pub(super) fn mesh(&mut self, mesh: &Mesh2d, transform: Affine2) {
        let (texture, sampler) = mesh.image.as_ref().map_or((None, NEAREST), |image| {
            self.use_image(image);
            let wrap = if mesh.repeats { SamplerWrap::Repeat } else { SamplerWrap::Clamp };
            let texture = self.gpu_resources.image(image, true, &mut self.frame);
            (Some(texture.id), Sampler { filter: SamplerFilter::Mipmapped, wrap: [wrap; 2] })
        });
        let vertices = mesh.vertices.iter().map(|vertex| Vertex {
            position: transform.transform_point2(vertex.position).into(),
            uv: vertex.uv.into(),
            color: vertex.color.premultiplied(),
        });
        self.triangles(vertices, &mesh.indices, texture, sampler);
    }
}
