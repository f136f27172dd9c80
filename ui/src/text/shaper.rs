//! Words to glyphs, in ems, so that one shaping serves every size and density.

use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::ascii_shaping::PairTable;
use super::fallback::{FaceQuery, FontBook};
use super::loaded_faces::{FaceMetrics, Instances, Run, WordGlyph};
use super::style::TextStyle;

/// Longer words are shaped in pieces, since shaping is not linear in the worst case.
pub(super) const MAX_WORD_BYTES: usize = 256;
/// The memory of one generation of cached words. There are two.
pub(super) const GENERATION_BYTES: usize = 2 << 20;
/// What a cached word costs beyond its key and its glyphs.
const ENTRY_BYTES: usize = 64;
/// Remembered styles. A real app has a few dozen.
const MAX_FONT_CHOICES: usize = 1024;

/// All of a style that decides its glyphs, with its primary face looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct FontChoice {
    query: FaceQuery,
    tabular: bool,
    /// Its pair table, if its face can have one.
    pairs: Option<usize>,
    pub metrics: FaceMetrics,
}

impl PartialEq for FontChoice {
    fn eq(&self, other: &Self) -> bool {
        (self.query, self.tabular) == (other.query, other.tabular)
    }
}

/// Text between two break opportunities, in one font and one direction.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub rtl: bool,
    /// Its paragraph has kana, so its ideographs are Japanese unless the locale says otherwise.
    pub japanese: bool,
}

type Generation = FxHashMap<Box<[u8]>, Box<[WordGlyph]>>;

pub(super) struct Shaper {
    book: FontBook,
    pub instances: Instances,
    choices: FxHashMap<(FaceQuery, bool), FontChoice>,
    pair_tables: Vec<PairTable>,
    recent: Generation,
    recent_bytes: usize,
    older: Generation,
    key: Vec<u8>,
}

impl Shaper {
    pub fn new() -> Self {
        Self {
            book: FontBook::default(),
            instances: Instances::new(),
            choices: FxHashMap::default(),
            pair_tables: Vec::new(),
            recent: Generation::default(),
            recent_bytes: 0,
            older: Generation::default(),
            key: Vec::new(),
        }
    }

    pub fn book(&self) -> &FontBook {
        &self.book
    }

    /// Forgets whatever was shaped with the settings as they were.
    pub fn book_mut(&mut self) -> &mut FontBook {
        self.choices.clear();
        self.recent.clear();
        self.older.clear();
        self.recent_bytes = 0;
        &mut self.book
    }

    pub fn choose_font(&mut self, style: &TextStyle) -> FontChoice {
        let query = FaceQuery { family: style.font, weight: style.weight.into(), italic: style.italic };
        let tabular = style.tabular_numbers;
        if let Some(font) = self.choices.get(&(query, tabular)) {
            return *font;
        }
        if self.choices.len() >= MAX_FONT_CHOICES {
            self.choices.clear();
        }
        let instance = self.instances.load(&self.book.primary(query), query);
        let loaded = self.instances.loaded(instance);
        let pairs = loaded.is_inter.then(|| {
            self.pair_tables.iter().position(|table| table.serves(instance, tabular)).unwrap_or_else(|| {
                self.pair_tables.push(PairTable::new(instance, tabular));
                self.pair_tables.len() - 1
            })
        });
        let font = FontChoice { query, tabular, pairs, metrics: loaded.metrics };
        self.choices.insert((query, tabular), font);
        font
    }

    /// Replaces `glyphs` with those of a word of at most [`MAX_WORD_BYTES`], in logical order.
    pub fn shape(&mut self, word: Word<'_>, font: &FontChoice, glyphs: &mut Vec<WordGlyph>) {
        glyphs.clear();
        if let Some(table) = font.pairs
            && !word.rtl
            && PairTable::covers(word.text)
        {
            return self.pair_tables[table].shape(word.text, &mut self.instances, glyphs);
        }

        self.key.clear();
        self.key.extend(font.query.family.0.to_le_bytes());
        self.key.extend(font.query.weight.to_le_bytes());
        self.key.extend([font.query.italic, font.tabular, word.rtl, word.japanese].map(u8::from));
        self.key.extend(word.text.as_bytes());
        if let Some(cached) = self.recent.get(self.key.as_slice()) {
            return glyphs.extend_from_slice(cached);
        }
        match self.older.get(self.key.as_slice()) {
            Some(cached) => glyphs.extend_from_slice(cached),
            None => self.shape_uncached(word, font, glyphs),
        }
        if self.recent_bytes >= GENERATION_BYTES {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += ENTRY_BYTES + self.key.len() + size_of_val(glyphs.as_slice());
        self.recent.insert(self.key.as_slice().into(), glyphs.as_slice().into());
    }

    /// Shapes each stretch of graphemes that share a face.
    pub fn shape_uncached(&mut self, word: Word<'_>, font: &FontChoice, glyphs: &mut Vec<WordGlyph>) {
        let mut runs: Vec<(usize, u32)> = Vec::new();
        for (at, grapheme) in word.text.grapheme_indices(true) {
            let face = self.book.face_for(grapheme, font.query, word.japanese);
            let instance = self.instances.load(&face, font.query);
            if runs.last().is_none_or(|&(_, last)| last != instance) {
                runs.push((at, instance));
            }
        }
        for (number, &(start, instance)) in runs.iter().enumerate() {
            let end = runs.get(number + 1).map_or(word.text.len(), |&(next, _)| next);
            let run = Run { text: &word.text[start..end], instance, rtl: word.rtl, tabular: font.tabular };
            self.instances.shape(run, start, glyphs);
        }
    }

    #[cfg(test)]
    pub fn cached_bytes(&self) -> usize {
        let entries = self.recent.iter().chain(&self.older);
        entries.map(|(key, glyphs)| ENTRY_BYTES + key.len() + size_of_val(&**glyphs)).sum()
    }
}
