//! Quads that a user's shader colours.

use glam::{Affine2, Vec2};

use super::{Batcher, MAX_QUADS, NEAREST, quad_over, sides};
use crate::Rect;
use crate::frame::data::{Batch, Geometry, Quad};
use crate::frame::shader::ShaderInputs;
use crate::frame::texture::TextureId;
use crate::shader::handle::ShaderSnapshot;

/// A post effect, and the box that it works in.
#[derive(Clone, Copy)]
pub(in crate::compose) struct Effect<'a> {
    pub shader: &'a ShaderSnapshot,
    pub size: Vec2,
    /// From the box to the target's pixels.
    pub transform: Affine2,
}

impl Batcher {
    pub(super) fn shader_fill(
        &mut self,
        rect: Rect,
        radii: [f32; 4],
        shader: &ShaderSnapshot,
        transform: Affine2,
    ) {
        let quad = self.cut_down(Quad { radii, ..quad_over(rect, transform, [255; 4]) });
        self.shaded(quad, shader, ShaderInputs::new(rect.size(), Affine2::IDENTITY, self.time), None);
    }

    /// Draws a quad that shows a part of a texture, through a post effect. `transform` takes texels to the target.
    pub fn post_effect(
        &mut self,
        quad: Quad,
        (texture, texture_size): (TextureId, Vec2),
        transform: Affine2,
        is_pixelated: bool,
        effect: Effect<'_>,
    ) {
        let to_box = Affine2::from_scale(effect.size.recip()).as_daffine2()
            * effect.transform.as_daffine2().inverse()
            * transform.as_daffine2()
            * Affine2::from_scale(texture_size).as_daffine2();
        let (first, last) = (Vec2::from_slice(&quad.uv), Vec2::from_slice(&quad.uv[2..]));
        // A filter reads half a texel to each side.
        let (middle, half_texel) = (first.midpoint(last), 0.5 / texture_size);
        let mut inputs = ShaderInputs::new(effect.size, to_box.as_affine2(), self.time);
        inputs.limits =
            sides(Rect { min: (first + half_texel).min(middle), max: (last - half_texel).max(middle) });
        inputs.is_pixelated = f32::from(is_pixelated);
        self.shaded(self.cut_down(quad), effect.shader, inputs, Some(texture));
    }

    fn shaded(
        &mut self,
        quad: Quad,
        shader: &ShaderSnapshot,
        inputs: ShaderInputs,
        picture: Option<TextureId>,
    ) {
        if self.frame.quads.len() == MAX_QUADS {
            return;
        }
        if shader.code.reads_time {
            self.timed_drawn.add(self.clipping.rect);
        }
        let mut call = shader.call(inputs, |image| {
            self.use_image(image);
            self.gpu_resources.image(image, true, &mut self.frame).id
        });
        call.textures.extend(picture);
        let geometry = Geometry::Shaded {
            quad: self.frame.quads.len() as u32,
            shader: self.frame.shader_calls.len() as u32,
        };
        self.frame.shader_calls.push(call);
        // Only the shader knows whether what it gives is opaque.
        let flags = quad.flags & !Quad::OPAQUE_TEXTURE | Quad::TEXTURED;
        self.frame.quads.push(Quad {
            clip_rect: sides(self.clipping.rect),
            clip: self.clipping.chain,
            flags,
            ..quad
        });
        self.batches.push(Batch { geometry, texture: None, sampler: NEAREST });
    }
}
