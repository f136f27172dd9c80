//! Shaped paragraphs to placed lines: breaking, the ellipsis, visual order and alignment.
//!
//! Paragraphs are split here and shaped word by word, so cosmic-text's line layout, which panics on a zero line
//! height and on some paragraph separators, is never reached.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::{BidiInfo, Level};

use super::characters::is_line_break;
use super::loaded_faces::WordGlyph;
use super::paragraph::{Item, Itemizer, Kind, StyleRun, is_right_to_left, style_run_at};
use super::shaper::{Shaper, Word};
use super::span::StyledRange;
use super::style::{TextAlign, TextStyle, TextWidth};

/// Text beyond this many bytes is not laid out, and an ellipsis stands for it. It is some forty pages.
pub(super) const MAX_TEXT_BYTES: usize = 128 << 10;
/// Font sizes and line heights are capped so that no sum of them overflows.
const MAX_SIZE: f32 = 1e6;
const MAX_LINE_HEIGHT: f32 = 1e3;
/// A line may exceed its box by this share, so that text still fits a width measured from it after rounding.
const SLACK: f32 = 1e-4;
const SPACES_IN_A_TAB: f32 = 4.0;

/// What to lay out.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    text: &'a str,
    style: &'a TextStyle,
    spans: &'a [StyledRange],
    /// Overrides the direction that each paragraph's first letter gives.
    rtl: Option<bool>,
}

impl<'a> Source<'a> {
    pub fn plain(text: &'a str, style: &'a TextStyle) -> Self {
        Self { text, style, spans: &[], rtl: None }
    }

    pub fn directed(self, rtl: Option<bool>) -> Self {
        Self { rtl, ..self }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub(super) fn with_spans(self, spans: &'a [StyledRange]) -> Self {
        Self { spans, ..self }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub items: Range<usize>,
    /// Its bytes, without the line break that ends it.
    pub text: Range<usize>,
    pub top: f32,
    pub baseline: f32,
    pub height: f32,
    /// The left end and the width of its ink. Spaces at its end hang beyond them.
    pub x: f32,
    pub width: f32,
    pub base: Level,
    pub ends_paragraph: bool,
}

/// Laid-out text. One is reused for every layout of a world, so that measuring allocates nothing.
#[derive(Default)]
pub(crate) struct Flow {
    pub(super) style_runs: Vec<StyleRun>,
    /// In logical order.
    pub(super) items: Vec<Item>,
    pub(super) lines: Vec<Line>,
    pub(super) size: Vec2,
    pub(super) truncated: bool,
    glyphs: Vec<WordGlyph>,
}

/// How lines are fitted.
#[derive(Clone, Copy)]
struct Fit {
    width: f32,
    wraps: bool,
    breaks_words: bool,
    max_lines: usize,
    line_height: f32,
}

/// `value` within 0 and `max`, and 0 if it is not a number or infinite.
fn clamp_finite(value: f32, max: f32) -> f32 {
    if value.is_finite() { value.clamp(0.0, max) } else { 0.0 }
}

impl Flow {
    pub(super) fn lay_out(&mut self, shaper: &mut Shaper, source: Source<'_>, width: TextWidth) {
        let text = &source.text[..source.text.floor_char_boundary(MAX_TEXT_BYTES)];
        self.items.clear();
        self.lines.clear();
        self.size = Vec2::ZERO;
        self.truncated = false;
        self.resolve_style_runs(shaper, text, source);

        let box_width = match width {
            TextWidth::Within(width) if width < f32::MAX => Some(width.max(0.0)),
            _ => None,
        };
        let narrowest = width == TextWidth::MinContent;
        let fit = Fit {
            width: if narrowest {
                0.0
            } else {
                box_width.map_or(f32::INFINITY, |width| width * (1.0 + SLACK))
            },
            wraps: source.style.wrap,
            breaks_words: !narrowest,
            max_lines: source.style.max_lines.max(1) as usize,
            line_height: clamp_finite(source.style.line_height, MAX_LINE_HEIGHT),
        };

        let mut start = 0;
        loop {
            let rest = &text[start..];
            let end = start + rest.find(is_line_break).unwrap_or(rest.len());
            let rtl = source.rtl.unwrap_or_else(|| is_right_to_left(&text[start..end]));
            let base = if rtl { Level::rtl() } else { Level::ltr() };
            let cut_short = end == text.len() && end < source.text.len();
            self.push_paragraph(shaper, text, start..end, base, fit, cut_short);
            let Some(separator) = text[end..].chars().next() else { break };
            if self.lines.len() >= fit.max_lines {
                break;
            }
            start = end + if text[end..].starts_with("\r\n") { 2 } else { separator.len_utf8() };
        }

        for index in 0..self.lines.len() {
            self.place(index, box_width.unwrap_or(self.size.x), source.style.align);
        }
    }

    fn resolve_style_runs(&mut self, shaper: &mut Shaper, text: &str, source: Source<'_>) {
        let mut style_run = |style: &TextStyle, end| StyleRun {
            end,
            font: shaper.choose_font(style),
            size: clamp_finite(style.size, MAX_SIZE),
            color: style.color,
            underline: style.underline,
            strikethrough: style.strikethrough,
        };
        self.style_runs.clear();
        let mut covered = 0;
        for span in source.spans {
            let [start, end] = [span.range.start, span.range.end].map(|at| text.floor_char_boundary(at));
            if start > covered {
                self.style_runs.push(style_run(source.style, start));
                covered = start;
            }
            if end > covered {
                self.style_runs.push(style_run(&span.overrides.applied_to(source.style), end));
                covered = end;
            }
        }
        self.style_runs.push(style_run(source.style, usize::MAX));
    }

    fn itemizer<'a>(&'a mut self, shaper: &'a mut Shaper, text: &'a str) -> Itemizer<'a> {
        Itemizer {
            shaper,
            text,
            style_runs: &self.style_runs,
            items: &mut self.items,
            glyphs: &mut self.glyphs,
        }
    }

    fn push_paragraph(
        &mut self,
        shaper: &mut Shaper,
        text: &str,
        bytes: Range<usize>,
        base: Level,
        fit: Fit,
        cut_short: bool,
    ) {
        let mut first = self.items.len();
        self.itemizer(shaper, text).push_paragraph(bytes.clone(), base);
        let mut first_byte = bytes.start;
        loop {
            let is_last_allowed = self.lines.len() + 1 >= fit.max_lines;
            let width = if fit.wraps && !is_last_allowed { fit.width } else { f32::INFINITY };
            let mut end = first + fitting(&mut self.items[first..], width, fit.breaks_words);
            let ends_paragraph = end == self.items.len();
            let last_byte = self.items.get(end).map_or(bytes.end, |next| next.cluster as usize);
            let overflows = || bytes.end < text.len() || ink_width(&self.items[first..]) > fit.width;
            if ends_paragraph && cut_short || is_last_allowed && overflows() {
                self.end_with_ellipsis(shaper, first, first_byte, base, fit.width);
                end = self.items.len();
            }
            self.push_line(first..end, first_byte..last_byte, base, fit.line_height, ends_paragraph);
            if ends_paragraph {
                return;
            }
            (first, first_byte) = (end, last_byte);
        }
    }

    /// Drops clusters from the line that starts at item `first` until an ellipsis fits after them.
    fn end_with_ellipsis(&mut self, shaper: &mut Shaper, first: usize, byte: usize, base: Level, width: f32) {
        self.truncated = true;
        let last = first + fitting(&mut self.items[first..], width, true).saturating_sub(1);
        let byte = self.items.get(last).map_or(byte, |item| item.cluster as usize);
        let count = self.items.len();
        let ellipsis = Word { text: "…", rtl: false, japanese: false };
        self.itemizer(shaper, "").push_word(ellipsis, byte, Kind::Ink, base);

        let mut room = width - self.items[count..].iter().map(|item| item.advance).sum::<f32>();
        let (mut kept, mut seen) = (0, 0);
        for cluster in self.items[first..count].chunk_by(|a, b| a.cluster == b.cluster) {
            room -= cluster.iter().map(|item| item.advance).sum::<f32>();
            if room < 0.0 {
                break;
            }
            seen += cluster.len();
            if !cluster[0].is_blank() {
                kept = seen;
            }
        }
        self.items.drain(first + kept..count);
    }

    fn push_line(&mut self, items: Range<usize>, text: Range<usize>, base: Level, spacing: f32, last: bool) {
        // Heights come from the styles' own faces, so a fallback glyph does not push lines apart.
        let extent = |style_run: &StyleRun| {
            let metrics = style_run.font.metrics;
            let above = (spacing + metrics.ascent - metrics.descent) / 2.0;
            Vec2::new(above, spacing - above) * style_run.size
        };
        let own = &self.items[items.clone()];
        let mut extents = extent(&self.style_runs[style_run_at(&self.style_runs, text.start)]);
        if self.style_runs.len() > 1 {
            extents = own
                .iter()
                .fold(extents, |most, item| most.max(extent(&self.style_runs[item.style_run as usize])));
        }
        let height = match self.style_runs.as_slice() {
            [only] => only.size * spacing,
            _ => extents.x + extents.y,
        };
        let (top, width) = (self.size.y, ink_width(own));
        let baseline = top + extents.x;
        self.lines.push(Line {
            items,
            text,
            top,
            baseline,
            height,
            x: 0.0,
            width,
            base,
            ends_paragraph: last,
        });
        self.size = Vec2::new(self.size.x.max(width), top + height);
    }

    /// Aligns a line and gives each of its items a place.
    fn place(&mut self, index: usize, box_width: f32, align: TextAlign) {
        let line = &mut self.lines[index];
        let items = &mut self.items[line.items.clone()];
        let (ink, hanging) = items.split_at_mut(ink_count(items));
        let rtl = line.base.is_rtl();

        if align == TextAlign::Justify && !line.ends_paragraph && box_width > line.width {
            let spaces = ink.iter().filter(|item| item.kind == Kind::Space).count();
            for space in ink.iter_mut().filter(|item| item.kind == Kind::Space) {
                space.advance += (box_width - line.width) / spaces as f32;
            }
            line.width = ink_width(ink);
        }
        let share = match (align, rtl) {
            (TextAlign::Center, _) => 0.5,
            (TextAlign::Left, _)
            | (TextAlign::Start | TextAlign::Justify, false)
            | (TextAlign::End, true) => 0.0,
            _ => 1.0,
        };
        line.x = (box_width - line.width) * share;

        let mut x = line.x;
        for space in hanging {
            space.level = line.base;
            x -= if rtl { space.advance } else { 0.0 };
        }
        let mut put = |item: &mut Item| {
            item.x = x;
            x += item.advance;
        };
        if items.iter().all(|item| item.level.number() == 0) {
            items.iter_mut().for_each(put);
        } else {
            let levels: Vec<Level> = items.iter().map(|item| item.level).collect();
            BidiInfo::reorder_visual(&levels).into_iter().for_each(|index| put(&mut items[index]));
        }
    }
}

/// How many items make up the next line: at least one cluster, if there is one. Tabs get their widths here.
fn fitting(items: &mut [Item], width: f32, breaks_words: bool) -> usize {
    let (mut x, mut word, mut cluster, mut has_ink) = (0.0, 0, 0, false);
    for at in 0..items.len() {
        if at > 0 && items[at].cluster != items[at - 1].cluster {
            cluster = at;
        }
        let item = &mut items[at];
        if item.starts_word && has_ink {
            word = at;
        }
        if item.kind == Kind::Tab {
            // A tab keeps the width of a space in `offset`, since it may be fitted more than once.
            item.offset.x = if item.offset.x > 0.0 { item.offset.x } else { item.advance };
            let stop = item.offset.x * SPACES_IN_A_TAB;
            item.advance = if stop > 0.0 { stop - (x + stop * SLACK) % stop + stop * SLACK } else { 0.0 };
        }
        x += item.advance;
        if item.kind == Kind::Ink {
            has_ink = true;
            if x > width && word > 0 {
                return word;
            }
            if x > width && breaks_words && cluster > 0 {
                return cluster;
            }
        }
    }
    items.len()
}

/// How many items come before the spaces at the end.
pub(super) fn ink_count(items: &[Item]) -> usize {
    items.iter().rposition(|item| !item.is_blank()).map_or(0, |last| last + 1)
}

fn ink_width(items: &[Item]) -> f32 {
    items[..ink_count(items)].iter().fold(0.0, |width, item| width + item.advance)
}
