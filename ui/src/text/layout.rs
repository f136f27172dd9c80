//! Laid-out text, ready to paint.

use std::sync::Arc;

use glam::Vec2;
use viewfinder_core::internal::draw::{Glyph, GlyphId, GlyphRun, GlyphSource};
use viewfinder_core::{Color, Rect};

use super::flow::{Flow, Line, ink_count};
use super::paragraph::Kind;

/// How far ink may reach from a glyph's pen position, in ems: room for stacked accents, swashes and slants.
const INK_ABOVE: f32 = 1.4;
const INK_BELOW: f32 = 0.7;
const INK_BESIDE: f32 = 0.5;

/// Text that is shaped and broken into lines, in logical units. It can be painted any number of times.
#[derive(Clone, Debug)]
pub struct TextLayout {
    pub(super) run: GlyphRun,
    pub(super) color: Color,
    /// Underlines and strikes, with their colour if it is not the text's.
    pub(super) rules: Vec<(Rect, Option<Color>)>,
    size: Vec2,
    baseline: f32,
    line_count: usize,
    truncated: bool,
    has_missing_glyphs: bool,
}

impl TextLayout {
    pub(super) fn new(flow: &Flow, source: Arc<dyn GlyphSource>) -> Self {
        let color = flow.style_runs.last().map_or(Color::BLACK, |style_run| style_run.color);
        let mut glyphs = Vec::with_capacity(flow.items.len());
        let mut rules = Vec::new();
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let has_rules =
            flow.style_runs.iter().any(|style_run| style_run.underline || style_run.strikethrough);
        for line in &flow.lines {
            for item in &flow.items[line.items.clone()] {
                let style_run = &flow.style_runs[item.style_run as usize];
                if item.kind != Kind::Ink || style_run.size == 0.0 {
                    continue;
                }
                let position = Vec2::new(item.x, line.baseline) + item.offset;
                min = min.min(position - Vec2::new(INK_BESIDE, INK_ABOVE) * style_run.size);
                max = max.max(
                    position + Vec2::new(INK_BESIDE, INK_BELOW) * style_run.size + Vec2::X * item.advance,
                );
                glyphs.push(Glyph {
                    id: GlyphId { font: item.instance, index: item.index.into() },
                    size: style_run.size,
                    position,
                    color: (style_run.color != color).then_some(style_run.color),
                });
            }
            if has_rules {
                push_rules(flow, line, color, &mut rules);
            }
        }
        let bounds = if glyphs.is_empty() { Rect::ZERO } else { Rect { min, max } };
        Self {
            // Glyph 0 of every font is its box for what it lacks.
            has_missing_glyphs: glyphs.iter().any(|glyph| glyph.id.index == 0),
            run: GlyphRun::new(source, glyphs, bounds),
            color,
            rules,
            size: flow.size,
            baseline: flow.lines.first().map_or(0.0, |line| line.baseline),
            line_count: flow.lines.len(),
            truncated: flow.truncated,
        }
    }

    /// The same glyphs, with this colour wherever no span gave another.
    pub(crate) fn recolored(&self, color: Color) -> Self {
        Self { color, ..self.clone() }
    }

    /// The width of its widest line and the height of all its lines.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Whether any of its characters is in no font, and so is drawn as an empty box.
    pub fn has_missing_glyphs(&self) -> bool {
        self.has_missing_glyphs
    }

    /// From its top to the baseline of its first line.
    pub fn baseline(&self) -> f32 {
        self.baseline
    }

    /// How many lines it has. Empty text has one.
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// Whether an ellipsis stands for some of the text.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }
}

/// Adds one rule for each stretch of a line that has one look and one direction.
fn push_rules(flow: &Flow, line: &Line, color: Color, rules: &mut Vec<(Rect, Option<Color>)>) {
    let items = &flow.items[line.items.clone()];
    for stretch in items[..ink_count(items)].chunk_by(|a, b| (a.style_run, a.level) == (b.style_run, b.level))
    {
        let style_run = &flow.style_runs[stretch[0].style_run as usize];
        let left = stretch.iter().map(|item| item.x).fold(f32::INFINITY, f32::min);
        let width: f32 = stretch.iter().map(|item| item.advance).sum();
        let metrics = style_run.font.metrics;
        for (wanted, y) in
            [(style_run.underline, metrics.underline), (style_run.strikethrough, metrics.strikethrough)]
        {
            let rect = Rect::new(
                left,
                line.baseline + y * style_run.size,
                width,
                metrics.thickness * style_run.size,
            );
            if wanted && !rect.is_empty() {
                rules.push((rect, (style_run.color != color).then_some(style_run.color)));
            }
        }
    }
}
