//! Shaping of plain ASCII in the default font by table, which is what most labels are.
//!
//! Without its contextual alternates, all that Inter does to ASCII is to kern pairs. So each character and each
//! pair goes through the real shaper once, and a word is then a look-up for each letter.

use super::loaded_faces::{Instances, Run, WordGlyph};

const FIRST: u8 = b' ';
const COUNT: usize = (b'~' - FIRST + 1) as usize;
/// The column for a character that nothing follows.
const LAST: usize = COUNT;

/// The glyph index and the advance of each character before each other one.
pub(super) struct PairTable {
    instance: u32,
    tabular: bool,
    /// An advance of NaN is not known yet.
    entries: Box<[(u16, f32)]>,
}

impl PairTable {
    pub fn new(instance: u32, tabular: bool) -> Self {
        Self { instance, tabular, entries: vec![(0, f32::NAN); COUNT * (COUNT + 1)].into() }
    }

    pub fn serves(&self, instance: u32, tabular: bool) -> bool {
        (self.instance, self.tabular) == (instance, tabular)
    }

    pub fn covers(word: &str) -> bool {
        word.bytes().all(|byte| matches!(byte, FIRST..=b'~'))
    }

    /// Appends the glyphs of a word that it [covers](Self::covers).
    pub fn shape(&mut self, word: &str, instances: &mut Instances, glyphs: &mut Vec<WordGlyph>) {
        let bytes = word.as_bytes();
        for at in 0..bytes.len() {
            let next = bytes.get(at + 1).map_or(LAST, |next| usize::from(next - FIRST));
            let entry = &mut self.entries[usize::from(bytes[at] - FIRST) * (COUNT + 1) + next];
            if entry.1.is_nan() {
                let text = &word[at..word.len().min(at + 2)];
                let mut pair = Vec::new();
                let run = Run { text, instance: self.instance, rtl: false, tabular: self.tabular };
                instances.shape(run, 0, &mut pair);
                *entry = pair.first().map_or((0, 0.0), |glyph| (glyph.index, glyph.advance));
            }
            let (index, advance) = *entry;
            glyphs.push(WordGlyph {
                instance: self.instance,
                index,
                cluster: at as u16,
                advance,
                ..WordGlyph::default()
            });
        }
    }
}
