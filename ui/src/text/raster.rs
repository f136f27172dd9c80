//! Glyphs to pixels and outlines, for the atlas.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cosmic_text::skrifa::FontRef;
use glam::{IVec2, UVec2, Vec2};
use swash::scale::image::Content;
use swash::scale::outline::Outline;
use swash::scale::{Render, ScaleContext, Scaler, Source, StrikeWith};
use swash::zeno::{Angle, Command, Format, PathData, Point, Transform, Vector};
use viewfinder_core::Path;
use viewfinder_core::internal::draw::{GlyphBitmap, GlyphId, GlyphPixels, GlyphSource};

use super::color_glyph;

/// The slant of an italic that is made from an upright face, in degrees.
const SLANT: f32 = 12.0;
/// How much thicker the strokes of a bold that is made from a regular face get, in ems.
const EMBOLDEN: f32 = 0.02;
/// A glyph that is larger than this, in ems, comes from a broken font, and its bitmap could fill the memory.
const MAX_EXTENT: f32 = 16.0;

/// A face at one weight and slant.
pub(super) struct Instance {
    pub font: Arc<cosmic_text::Font>,
    /// The face's place in its file.
    pub index: u32,
    pub weight: u16,
    pub slanted: bool,
    pub emboldened: bool,
}

impl Instance {
    fn tables(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.font.data(), self.index).ok()
    }
}

/// Rasterises one world's glyphs. Instances are only added, so a [`GlyphId`] always means the same.
pub(super) struct Rasterizer {
    id: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    instances: Vec<Arc<Instance>>,
    context: ScaleContext,
}

impl Rasterizer {
    pub fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), state: Mutex::default() }
    }

    /// Returns the number by which glyphs name the instance.
    pub fn register(&self, instance: Instance) -> u32 {
        let instances = &mut self.state().instances;
        instances.push(Arc::new(instance));
        instances.len() as u32 - 1
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_scaler<T>(
        &self,
        glyph: GlyphId,
        size: f32,
        draw: impl FnOnce(&mut Scaler, &Instance, u16) -> Option<T>,
    ) -> Option<T> {
        let State { instances, context } = &mut *self.state();
        let instance = instances.get(glyph.font as usize)?;
        let font = instance.font.as_swash();
        let coords = font.variations().normalized_coords([("wght", f32::from(instance.weight))]);
        // Unhinted, so that a glyph has the same shape at every density.
        let mut scaler = context.builder(font).size(size).normalized_coords(coords).build();
        draw(&mut scaler, instance, u16::try_from(glyph.index).ok()?)
    }
}

fn slant() -> Transform {
    Transform::skew(Angle::from_degrees(SLANT), Angle::ZERO)
}

fn is_within_limits(outline: &Outline, size: f32) -> bool {
    let bounds = outline.bounds();
    bounds.width().max(bounds.height()) <= MAX_EXTENT * size
}

impl GlyphSource for Rasterizer {
    fn id(&self) -> u64 {
        self.id
    }

    fn rasterize(&self, glyph: GlyphId, pixels: f32, offset: Vec2) -> Option<GlyphBitmap> {
        let instance = self.state().instances.get(glyph.font as usize)?.clone();
        let painted = |font| color_glyph::rasterize(&font, glyph.index, instance.weight, pixels, offset);
        if let Some(bitmap) = instance.tables().and_then(painted) {
            return Some(bitmap);
        }
        let image = self.with_scaler(glyph, pixels, |scaler, instance, index| {
            let outline = scaler.scale_color_outline(index).or_else(|| scaler.scale_outline(index));
            if outline.is_some_and(|outline| !is_within_limits(&outline, pixels)) {
                return None;
            }
            // Below this a scaled bitmap would have a side of no pixels.
            let sources =
                [Source::ColorBitmap(StrikeWith::BestFit), Source::ColorOutline(0), Source::Outline];
            Render::new(&sources[usize::from(pixels < 2.0)..])
                .format(Format::Alpha)
                .offset(Vector::new(offset.x, -offset.y))
                .transform(instance.slanted.then(slant))
                .embolden(if instance.emboldened { EMBOLDEN * pixels } else { 0.0 })
                .render(scaler, index)
        })?;
        let size = UVec2::new(image.placement.width, image.placement.height);
        let count = size.x as usize * size.y as usize;
        let mut data = image.data;
        let pixels = match image.content {
            Content::Mask if data.len() >= count => {
                data.truncate(count);
                GlyphPixels::Coverage(data)
            }
            Content::Color if data.len() >= count * 4 => {
                data.truncate(count * 4);
                // Layers come out premultiplied; embedded pictures do not.
                if matches!(image.source, Source::ColorBitmap(_)) {
                    premultiply(&mut data);
                }
                GlyphPixels::Color(data)
            }
            _ => return None,
        };
        let offset = IVec2::new(image.placement.left, -image.placement.top);
        (count > 0).then_some(GlyphBitmap { offset, size, pixels })
    }

    fn outline(&self, glyph: GlyphId, size: f32) -> Option<Path> {
        // Scaled outlines are in fixed point, so take one in font units and scale it here.
        self.with_scaler(glyph, 0.0, |scaler, instance, index| {
            let is_painted = color_glyph::is_color_glyph(&instance.tables()?, glyph.index);
            if is_painted || scaler.has_color_bitmaps() || scaler.scale_color_outline(index).is_some() {
                return None;
            }
            let em = f32::from(instance.font.metrics().units_per_em);
            let mut outline = scaler.scale_outline(index)?;
            if instance.emboldened {
                outline.embolden(EMBOLDEN * em, EMBOLDEN * em);
            }
            if instance.slanted {
                outline.transform(&slant());
            }
            let point = |point: Point| Vec2::new(point.x, -point.y) * (size / em);
            Some(outline.path().commands().fold(Path::new(), |path, command| match command {
                Command::MoveTo(to) => path.move_to(point(to)),
                Command::LineTo(to) => path.line_to(point(to)),
                Command::QuadTo(control, to) => path.quadratic_to(point(control), point(to)),
                Command::CurveTo(first, second, to) => path.cubic_to(point(first), point(second), point(to)),
                Command::Close => path.close(),
            }))
        })
    }
}

fn premultiply(pixels: &mut [u8]) {
    for pixel in pixels.chunks_exact_mut(4) {
        let alpha = u16::from(pixel[3]);
        for channel in &mut pixel[..3] {
            *channel = ((u16::from(*channel) * alpha + 127) / 255) as u8;
        }
    }
}
