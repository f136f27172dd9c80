//! Keeps the pixels of a view whose camera pans, so that only what comes into view is painted.

use glam::{Affine2, Vec2};

use super::batcher::{NEAREST, texel_quad};
use super::framing::{ViewKind, ViewSpec};
use super::pixel_set::{PixelSet, area, pixel_rect};
use super::spare_textures::SpareTextures;
use super::view::View;
use crate::Rect;
use crate::frame::data::{Batch, FrameData, Geometry, Pass, Pass2d, Quad, Region};

/// Fewer pixels than this are not worth a pass of their own.
const LEAST_KEPT: f32 = 64.0 * 64.0;

/// The pixels that a view has in common with another.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// In the other view.
    pixels: Rect,
    /// From the first view's pixels to the other's.
    shift: Vec2,
}

impl View {
    /// What a view of `spec` can take from this one, if that is enough to be worth it.
    pub fn overlap(&self, spec: &ViewSpec) -> Option<Overlap> {
        let shift = -self.spec.offset_to(spec)?.as_vec2();
        let pixels = self.spec.pixels().translated(shift).intersection(spec.pixels());
        let damaged: f32 = self.damage.rects().iter().map(|&rect| area(rect)).sum();
        let can_scroll =
            matches!(spec.kind, ViewKind::Direct | ViewKind::Oversampled) && self.underlay.is_none();
        (can_scroll && !pixels.is_empty() && area(pixels) - damaged >= LEAST_KEPT)
            .then_some(Overlap { pixels, shift })
    }

    /// Becomes a view of `spec` that keeps the overlap, and is damaged everywhere else.
    pub fn scroll(
        &mut self,
        spec: ViewSpec,
        overlap: Overlap,
        spares: &mut SpareTextures,
        frame: &mut FrameData,
    ) {
        let Overlap { pixels, shift } = overlap;
        if shift != Vec2::ZERO || spec.texture_size() != self.spec.texture_size() {
            self.copy(&spec, overlap, spares, frame);
        }
        let moved = |rect: Rect| rect.translated(shift).intersection(pixels);
        let move_all = |set: &mut PixelSet| {
            std::mem::take(set).rects().iter().for_each(|&rect| set.add(moved(rect)));
        };
        // What the cameras in it show is planned anew.
        for shown in std::mem::take(&mut self.cameras) {
            self.damage(shown.on_host(shown.projection.texels));
        }
        move_all(&mut self.damage);
        move_all(&mut self.timed);
        self.images.retain(|_, rect| {
            *rect = moved(*rect);
            !rect.is_empty()
        });
        (self.spec, self.occupied) = (spec, None);
        let Rect { min, max } = spec.pixels();
        for (min, max) in [
            (min, max.with_y(pixels.min.y)),
            (min.with_y(pixels.max.y), max),
            (min.with_y(pixels.min.y), pixels.max.with_x(pixels.min.x)),
            (pixels.min.with_x(pixels.max.x), max.with_y(pixels.max.y)),
        ] {
            self.damage(Rect { min, max });
        }
    }

    /// Moves to another texture, since no pass can read its own target.
    fn copy(&mut self, spec: &ViewSpec, overlap: Overlap, spares: &mut SpareTextures, frame: &mut FrameData) {
        let Some(source) = self.texture else { return };
        let target = *self.texture.insert(spares.take(spec.texture_shape(), frame));
        let (from, size) = (overlap.pixels.translated(-overlap.shift), self.spec.texture_size().as_vec2());
        let quad = texel_quad(from, size, Affine2::from_translation(overlap.shift));
        let opaque = if self.is_opaque() { Quad::OPAQUE_TEXTURE } else { 0 };
        let only = |index: usize| index as u32..index as u32 + 1;
        frame.passes.push(Pass::Flat(Pass2d { target, clear: [0; 4], regions: only(frame.regions.len()) }));
        frame.regions.push(Region { rect: pixel_rect(overlap.pixels), batches: only(frame.batches.len()) });
        let geometry = Geometry::Quads(only(frame.quads.len()));
        frame.batches.push(Batch { geometry, texture: Some(source), sampler: NEAREST });
        frame.quads.push(Quad { flags: quad.flags | Quad::TEXTURED | opaque, ..quad });
        spares.keep(self.spec.texture_shape(), source);
    }
}
