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
        let color = flow.looks.last().map_or(Color::BLACK, |look| look.color);
        let mut glyphs = Vec::with_capacity(flow.items.len());
        let mut rules = Vec::new();
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let has_rules = flow.looks.iter().any(|look| look.underline || look.strikethrough);
        for line in &flow.lines {
            for item in &flow.items[line.items.clone()] {
                let look = &flow.looks[item.look as usize];
                if item.kind != Kind::Ink || look.size == 0.0 {
                    continue;
                }
                let position = Vec2::new(item.x, line.baseline) + item.offset;
                min = min.min(position - Vec2::new(INK_BESIDE, INK_ABOVE) * look.size);
                max =
                    max.max(position + Vec2::new(INK_BESIDE, INK_BELOW) * look.size + Vec2::X * item.advance);
                glyphs.push(Glyph {
                    id: GlyphId { font: item.instance, index: item.index.into() },
                    size: look.size,
                    position,
                    color: (look.color != color).then_some(look.color),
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
    for stretch in items[..ink_count(items)].chunk_by(|a, b| (a.look, a.level) == (b.look, b.level)) {
        let look = &flow.looks[stretch[0].look as usize];
        let left = stretch.iter().map(|item| item.x).fold(f32::INFINITY, f32::min);
        let width: f32 = stretch.iter().map(|item| item.advance).sum();
        let metrics = look.voice.metrics;
        for (wanted, y) in [(look.underline, metrics.underline), (look.strikethrough, metrics.strikethrough)]
        {
            let rect = Rect::new(left, line.baseline + y * look.size, width, metrics.thickness * look.size);
            if wanted && !rect.is_empty() {
                rules.push((rect, (look.color != color).then_some(look.color)));
            }
        }
    }
}
