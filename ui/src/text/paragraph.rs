//! A paragraph to glyphs in logical order, with their directions and the places where a line may break.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::{Direction, Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;
use viewfinder_core::Color;

use super::characters::{is_hanging_space, is_invisible, is_kana};
use super::loaded_faces::WordGlyph;
use super::shaper::{FontChoice, MAX_WORD_BYTES, Shaper, Word};

/// The bidi algorithm is quadratic on a long row of brackets, so it sees this much at a time.
const BIDI_WINDOW: usize = 8192;

/// The resolved style of the text up to a byte.
#[derive(Clone, Copy)]
pub(super) struct StyleRun {
    pub end: usize,
    pub font: FontChoice,
    pub size: f32,
    pub color: Color,
    pub underline: bool,
    pub strikethrough: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Ink,
    Space,
    Tab,
    /// A control character or the like: it has a place for the caret, and no width.
    Hidden,
}

/// A glyph in its text, in logical units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub instance: u32,
    pub index: u16,
    pub kind: Kind,
    pub level: Level,
    pub starts_word: bool,
    /// The byte of the text where its cluster starts.
    pub cluster: u32,
    pub style_run: u32,
    /// The left end of its advance, once its line is placed.
    pub x: f32,
    pub advance: f32,
    pub offset: Vec2,
}

impl Item {
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Tab)
    }
}

/// Whether a paragraph runs from right to left: its first letter decides.
pub(crate) fn is_right_to_left(paragraph: &str) -> bool {
    !paragraph.is_ascii() && unicode_bidi::get_base_direction(paragraph) == Direction::Rtl
}

/// The index of the style run that holds a byte. The last style run reaches beyond the text.
pub(super) fn style_run_at(style_runs: &[StyleRun], byte: usize) -> usize {
    style_runs.partition_point(|style_run| style_run.end <= byte)
}

/// Shapes one paragraph of `text`, which holds no line break.
pub(super) struct Itemizer<'a> {
    pub shaper: &'a mut Shaper,
    pub text: &'a str,
    pub style_runs: &'a [StyleRun],
    pub items: &'a mut Vec<Item>,
    pub glyphs: &'a mut Vec<WordGlyph>,
}

impl Itemizer<'_> {
    pub fn push_paragraph(&mut self, range: Range<usize>, base: Level) {
        let paragraph = &self.text[range.clone()];
        let plain = paragraph.is_ascii() && base.is_ltr();
        let levels = if plain { Vec::new() } else { levels(paragraph, base) };
        let japanese = !plain && paragraph.chars().any(is_kana);

        let mut at = 0;
        for (word_end, _) in unicode_linebreak::linebreaks(paragraph) {
            let first = self.items.len();
            while at < word_end {
                let level = levels.get(at).copied().unwrap_or(base);
                let mut end = word_end.min(self.end_of_font(range.start + at, range.end) - range.start);
                end = paragraph.floor_char_boundary(end.min(at + 2 * MAX_WORD_BYTES));
                if !plain {
                    end = (at..end).find(|&byte| levels[byte] != level).unwrap_or(end);
                }
                let (kind, text) = first_piece(&paragraph[at..end]);
                self.push_word(Word { text, rtl: level.is_rtl(), japanese }, range.start + at, kind, level);
                at += text.len();
            }
            if let Some(item) = self.items.get_mut(first) {
                item.starts_word = true;
            }
        }
    }

    /// Appends a word whose clusters count from `byte`.
    pub fn push_word(&mut self, word: Word<'_>, byte: usize, kind: Kind, level: Level) {
        let first_style_run = style_run_at(self.style_runs, byte);
        let StyleRun { font, size, end, .. } = &self.style_runs[first_style_run];
        match kind {
            Kind::Hidden => {
                self.glyphs.clear();
                self.glyphs.push(WordGlyph::default());
            }
            Kind::Tab => self.shaper.shape(Word { text: " ", ..word }, font, self.glyphs),
            Kind::Ink | Kind::Space => self.shaper.shape(word, font, self.glyphs),
        }
        self.items.extend(self.glyphs.iter().map(|glyph| {
            let cluster = byte + usize::from(glyph.cluster);
            Item {
                instance: glyph.instance,
                index: glyph.index,
                kind,
                level,
                starts_word: false,
                cluster: cluster as u32,
                style_run: if cluster < *end {
                    first_style_run
                } else {
                    style_run_at(self.style_runs, cluster)
                } as u32,
                x: 0.0,
                advance: glyph.advance * size,
                offset: glyph.offset * size,
            }
        }));
    }

    /// Where the glyphs change. A change of colour alone must not undo kerning or Arabic joining.
    fn end_of_font(&self, byte: usize, limit: usize) -> usize {
        let style_runs = &self.style_runs[style_run_at(self.style_runs, byte)..];
        let limit = limit.min(byte + 2 * MAX_WORD_BYTES);
        let same = |style_run: &&StyleRun| {
            style_run.font == style_runs[0].font && style_run.size == style_runs[0].size
        };
        let mut end = byte;
        for style_run in style_runs.iter().take_while(same) {
            end = style_run.end;
            if end >= limit {
                return limit;
            }
        }
        end
    }
}

/// The start of `text` that is shaped as one: a space, a hidden character, or the ink up to the next such.
fn first_piece(text: &str) -> (Kind, &str) {
    let first = text.chars().next().unwrap_or(' ');
    let alone = &text[..first.len_utf8()];
    match first {
        '\t' => (Kind::Tab, alone),
        _ if is_hanging_space(first) => (Kind::Space, alone),
        // A joiner before a letter chooses that letter's form.
        _ if is_invisible(first) && !(first == '\u{200d}' && text.len() > alone.len()) => {
            (Kind::Hidden, alone)
        }
        _ => {
            let end = text.find(|character: char| character.is_control() || is_hanging_space(character));
            let ink = &text[..end.unwrap_or(text.len())];
            if ink.len() <= MAX_WORD_BYTES {
                return (Kind::Ink, ink);
            }
            let starts = ink.grapheme_indices(true).map(|(at, _)| at).take_while(|&at| at <= MAX_WORD_BYTES);
            let cut = starts.last().filter(|&at| at > 0);
            (Kind::Ink, &ink[..cut.unwrap_or_else(|| ink.floor_char_boundary(MAX_WORD_BYTES))])
        }
    }
}

/// The embedding level of each byte.
fn levels(paragraph: &str, base: Level) -> Vec<Level> {
    let mut levels = Vec::with_capacity(paragraph.len());
    while levels.len() < paragraph.len() {
        let rest = &paragraph[levels.len()..];
        let window = &rest[..rest.floor_char_boundary(BIDI_WINDOW)];
        levels.append(&mut ParagraphBidiInfo::new(window, Some(base)).levels);
    }
    levels
}
