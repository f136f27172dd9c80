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
const MAX_TILES: f32 = 256.0;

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
        let source = look.source.unwrap_or(Rect::from_size(texture.size));
        let zoom = Vec2::new(transform.x_axis.length_squared(), transform.y_axis.length_squared());
        let texels = source.size() * look.tiles / rect.size();
        let filter = if look.mipmapped || (texels * texels).cmpgt(zoom * MINIFIED * MINIFIED).any() {
            self.gpu_resources.image(&look.image, true, &mut self.frame);
            SamplerFilter::Mipmapped
        } else if look.pixelated {
            SamplerFilter::Nearest
        } else {
            SamplerFilter::Linear
        };

        // In tiles, from the top left corner to the bottom right one.
        let start = if look.scroll == Vec2::ZERO { Vec2::ZERO } else { look.scroll.fract_gl() };
        let (flipped, end) = (look.flipped.into(), start + look.tiles);
        let span = Rect { min: Vec2::select(flipped, end, start), max: Vec2::select(flipped, start, end) };
        let wraps = end.cmpgt(Vec2::ONE).any() || end.cmplt(Vec2::ZERO).any();
        let uv = |span: Rect| {
            let at = |tile: Vec2| (source.min + tile * source.size()) / texture.size;
            sides(Rect { min: at(span.min), max: at(span.max) })
        };
        let paint = |color: Color| {
            let [red, green, blue, alpha] = color.premultiplied();
            [red, green, blue, if look.additive { 0 } else { alpha }]
        };
        let opaque = if texture.opaque { Quad::OPAQUE_TEXTURE } else { 0 };
        let radii = Radii::from(look.radius).fitted(rect.size());

        if !wraps || look.source.is_none() {
            let is_hard = look.hard_edges && look.radius <= 0.0;
            let wrap = if wraps { SamplerWrap::Repeat } else { SamplerWrap::Clamp };
            let (tints, uv, sampler) = (look.tint.0, uv(span), Sampler { filter, wrap: [wrap; 2] });
            let is_uniform = tints == [tints[0]; 4];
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

        // A sampler can repeat only a whole texture. The tiles have hard edges, and a clip smooths the outer ones.
        let (outer, length) =
            (self.clipping, (span.max - span.min).clamp(-Vec2::splat(MAX_TILES), Vec2::splat(MAX_TILES)));
        self.clip(rect, radii, transform);
        let [top_left, top_right, bottom_right, bottom_left] = look.tint.0;
        let tint =
            |at: Vec2| paint(top_left.mix(top_right, at.x).mix(bottom_left.mix(bottom_right, at.x), at.y));
        let whole = Rect::from_corners(span.min, span.min + length);
        for row in whole.min.y.floor() as i32..whole.max.y.ceil() as i32 {
            for column in whole.min.x.floor() as i32..whole.max.x.ceil() as i32 {
                let corner = Vec2::new(column as f32, row as f32);
                let part = Rect::new(corner.x, corner.y, 1.0, 1.0).intersection(whole);
                let share =
                    Rect::from_corners((part.min - span.min) / length, (part.max - span.min) / length);
                let place = |share: Vec2| rect.min + share * rect.size();
                let tile = |share: Vec2| span.min + share * length - corner;
                let quad = Quad {
                    uv: uv(Rect { min: tile(share.min), max: tile(share.max) }),
                    colors: share.corners().map(tint),
                    flags: opaque | Quad::HARD_EDGES,
                    ..quad_over(Rect { min: place(share.min), max: place(share.max) }, transform, [0; 4])
                };
                self.textured(quad, texture.id, Sampler { filter, wrap: [SamplerWrap::Clamp; 2] });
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
