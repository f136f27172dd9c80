//! Draws the glyphs of COLR version 1, which are graphs of clips, gradients and layers. skrifa walks the graph.

use cosmic_text::skrifa::color::{Brush, ColorGlyphFormat, ColorPainter, CompositeMode, Transform};
use cosmic_text::skrifa::instance::{Location, Size};
use cosmic_text::skrifa::outline::{DrawSettings, OutlineGlyphCollection, OutlinePen};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::raw::types::BoundingBox;
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider};
use glam::{Affine2, Vec2, Vec4};
use swash::zeno::{Command, Mask, Point};
use viewfinder_core::Rect;
use viewfinder_core::internal::draw::{GlyphBitmap, GlyphPixels};

use super::color_paint::{Paint, composite};

/// A glyph with more steps comes from a broken font. The most intricate emoji have a few thousand.
const MAX_STEPS: usize = 1 << 15;
/// How far from its origin a glyph is drawn, in ems.
const MAX_REACH: f32 = 4.0;

enum Step {
    /// An outline in pixels, and its bounds.
    PushClip(Vec<Command>, Rect),
    PopClip,
    /// With the map from pixels to the paint's space.
    Fill(Paint, Affine2),
    PushLayer,
    PopLayer(CompositeMode),
}

/// Lists a glyph's steps, since its bounds must be known before any can be drawn.
struct Recorder<'a> {
    outlines: OutlineGlyphCollection<'a>,
    location: &'a Location,
    palette: Vec<Vec4>,
    transform: Affine2,
    outer_transforms: Vec<Affine2>,
    /// What each open clip leaves.
    clips: Vec<Rect>,
    filled: Rect,
    steps: Vec<Step>,
}

pub(super) fn is_color_glyph(font: &FontRef<'_>, glyph: u32) -> bool {
    font.color_glyphs().get_with_format(GlyphId::new(glyph), ColorGlyphFormat::ColrV1).is_some()
}

/// The glyph at a font size of `pixels`. `None` if it is not of this kind, is damaged, or has no ink.
pub(super) fn rasterize(
    font: &FontRef<'_>,
    glyph: u32,
    weight: u16,
    pixels: f32,
    offset: Vec2,
) -> Option<GlyphBitmap> {
    let glyph = font.color_glyphs().get_with_format(GlyphId::new(glyph), ColorGlyphFormat::ColrV1)?;
    let scale = pixels / f32::from(font.head().ok()?.units_per_em());
    let location = font.axes().location([("wght", f32::from(weight))]);
    let palettes = font.color_palettes();
    let palette = palettes.get(0).map_or_else(Vec::new, |palette| {
        let colors = palette.colors().iter().map(|color| [color.red, color.green, color.blue, color.alpha]);
        colors.map(|color| Vec4::from(color.map(f32::from)) / 255.0).collect()
    });
    let mut recorder = Recorder {
        outlines: font.outline_glyphs(),
        location: &location,
        palette,
        transform: Affine2::from_translation(offset) * Affine2::from_scale(Vec2::new(scale, -scale)),
        outer_transforms: Vec::new(),
        clips: vec![Rect::ZERO.grown(MAX_REACH * pixels)],
        filled: Rect::ZERO,
        steps: Vec::new(),
    };
    glyph.paint(&location, &mut recorder).ok()?;
    let bounds = Rect { min: recorder.filled.min.floor(), max: recorder.filled.max.ceil() };
    (!bounds.is_empty() && recorder.steps.len() < MAX_STEPS).then(|| draw(&recorder.steps, bounds))
}

impl Recorder<'_> {
    fn add(&mut self, step: Step) {
        if self.steps.len() < MAX_STEPS {
            self.steps.push(step);
        }
    }

    fn push_clip(&mut self, outline: impl FnOnce(&mut Pen, &Self)) {
        let mut pen = Pen { transform: self.transform, commands: Vec::new(), points: Vec::new() };
        outline(&mut pen, self);
        let whole = Rect::around(pen.points);
        // The rasteriser works in fixed point, which an outline that is far too large would overflow.
        let is_sound = whole.is_finite() && Rect::ZERO.grown(30_000.0).contains_rect(whole);
        let bounds =
            self.clips.last().filter(|_| is_sound).map_or(Rect::ZERO, |outer| outer.intersection(whole));
        self.clips.push(bounds);
        self.add(Step::PushClip(pen.commands, bounds));
    }
}

impl ColorPainter for Recorder<'_> {
    fn push_transform(&mut self, Transform { xx, yx, xy, yy, dx, dy }: Transform) {
        self.outer_transforms.push(self.transform);
        self.transform *= Affine2::from_cols_array(&[xx, yx, xy, yy, dx, dy]);
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(|pen, recorder| {
            let settings = DrawSettings::unhinted(Size::unscaled(), recorder.location);
            // A damaged outline clips to as much of it as can be read.
            _ = recorder.outlines.get(glyph).map(|outline| outline.draw(settings, pen));
        });
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        self.push_clip(|pen, _| {
            pen.move_to(x_min, y_min);
            [(x_max, y_min), (x_max, y_max), (x_min, y_max)].into_iter().for_each(|(x, y)| pen.line_to(x, y));
            pen.close();
        });
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.add(Step::PopClip);
    }

    fn fill(&mut self, brush: Brush<'_>) {
        // A fill with no clip only colours what another layer has drawn.
        if let [_, .., clip] = self.clips[..] {
            self.filled = self.filled.union(clip);
        }
        self.add(Step::Fill(Paint::new(&brush, &self.palette), self.transform.inverse()));
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.add(Step::PushLayer);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        self.add(Step::PopLayer(mode));
    }
}

struct Pen {
    transform: Affine2,
    commands: Vec<Command>,
    points: Vec<Vec2>,
}

impl Pen {
    fn point(&mut self, x: f32, y: f32) -> Point {
        let point = self.transform.transform_point2(Vec2::new(x, y));
        self.points.push(point);
        Point::new(point.x, point.y)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let command = Command::MoveTo(self.point(x, y));
        self.commands.push(command);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let command = Command::LineTo(self.point(x, y));
        self.commands.push(command);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let command = Command::QuadTo(self.point(control_x, control_y), self.point(x, y));
        self.commands.push(command);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let command =
            Command::CurveTo(self.point(first_x, first_y), self.point(second_x, second_y), self.point(x, y));
        self.commands.push(command);
    }

    fn close(&mut self) {
        self.commands.push(Command::Close);
    }
}

/// How much of each pixel of a rectangle the open clips leave.
struct Coverage {
    /// Whole pixels, within those of the clip around it.
    rect: Rect,
    values: Vec<u8>,
}

/// The corners of a rectangle's pixels, row by row.
fn pixels_of(rect: Rect) -> impl Iterator<Item = Vec2> {
    let size = rect.size().as_uvec2();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| rect.min + Vec2::new(x as f32, y as f32)))
}

fn index_in(rect: Rect, pixel: Vec2) -> usize {
    (pixel.y - rect.min.y) as usize * rect.width() as usize + (pixel.x - rect.min.x) as usize
}

impl Coverage {
    fn narrowed(&self, outline: &[Command], bounds: Rect) -> Self {
        let rect = Rect { min: bounds.min.floor(), max: bounds.max.ceil() }.intersection(self.rect);
        if bounds.is_empty() || rect.is_empty() {
            return Self { rect: Rect::ZERO, values: Vec::new() };
        }
        let size = rect.size().as_uvec2();
        let (mut values, _) =
            Mask::new(outline).size(size.x, size.y).offset((-rect.min.x, -rect.min.y)).render();
        for (value, pixel) in values.iter_mut().zip(pixels_of(rect)) {
            *value = (u16::from(*value) * u16::from(self.values[index_in(self.rect, pixel)]) / 255) as u8;
        }
        Self { rect, values }
    }
}

fn draw(steps: &[Step], bounds: Rect) -> GlyphBitmap {
    let size = bounds.size().as_uvec2();
    let count = size.element_product() as usize;
    let (mut clip, mut outer_clips) = (Coverage { rect: bounds, values: vec![255; count] }, Vec::new());
    let (mut layer, mut lower_layers) = (vec![Vec4::ZERO; count], Vec::new());
    for step in steps {
        match step {
            Step::PushClip(outline, bounds) => {
                let inner = clip.narrowed(outline, *bounds);
                outer_clips.push(std::mem::replace(&mut clip, inner));
            }
            Step::PopClip => clip = outer_clips.pop().unwrap_or(clip),
            Step::Fill(paint, to_paint) => {
                for (pixel, &covered) in
                    pixels_of(clip.rect).zip(&clip.values).filter(|(_, covered)| **covered > 0)
                {
                    let color =
                        paint.color_at(to_paint.transform_point2(pixel + 0.5)) * (f32::from(covered) / 255.0);
                    let below = &mut layer[index_in(bounds, pixel)];
                    *below = color + *below * (1.0 - color.w);
                }
            }
            Step::PushLayer => lower_layers.push(std::mem::replace(&mut layer, vec![Vec4::ZERO; count])),
            Step::PopLayer(mode) => {
                let lower = lower_layers.pop().unwrap_or_default();
                layer
                    .iter_mut()
                    .zip(lower)
                    .for_each(|(source, below)| *source = composite(*source, below, *mode));
            }
        }
    }
    let bytes = layer
        .iter()
        .flat_map(|color| color.min(Vec4::splat(color.w)).to_array().map(|it| (it * 255.0 + 0.5) as u8));
    GlyphBitmap { offset: bounds.min.as_ivec2(), size, pixels: GlyphPixels::Color(bytes.collect()) }
}
