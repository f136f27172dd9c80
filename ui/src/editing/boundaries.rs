//! Graphemes, words and paragraphs around a byte. Each search sees a bounded window, whatever the text's length.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// No grapheme or word is taken to be longer. A multiple of 8, so that a row of flags keeps its pairs.
const WINDOW: usize = 1024;

fn window_before(text: &str, at: usize) -> usize {
    text.ceil_char_boundary(at.saturating_sub(WINDOW))
}

fn window_after(text: &str, at: usize) -> usize {
    text.floor_char_boundary(at + WINDOW)
}

pub(super) fn previous_grapheme(text: &str, at: usize) -> usize {
    at - text[window_before(text, at)..at].graphemes(true).next_back().map_or(0, str::len)
}

pub(super) fn next_grapheme(text: &str, at: usize) -> usize {
    at + text[at..window_after(text, at)].graphemes(true).next().map_or(0, str::len)
}

/// The start of the grapheme that holds a byte.
pub(super) fn floor_grapheme(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    if at == text.len() { at } else { previous_grapheme(text, text.ceil_char_boundary(at + 1)) }
}

pub(super) fn is_wordlike(text: &str) -> bool {
    text.chars().any(|character| character.is_alphanumeric() || character == '_' || character >= '\u{1f000}')
}

/// The word, the run of spaces or the sign that holds a byte.
pub(super) fn word_at(text: &str, at: usize) -> Range<usize> {
    let start = window_before(text, at);
    let words = text[start..window_after(text, at)].split_word_bound_indices();
    let ranges = words.map(|(offset, word)| start + offset..start + offset + word.len());
    ranges.take_while(|word| word.start <= at).last().unwrap_or(at..at)
}

/// The start of the word before a byte. A line break counts as a word.
pub(super) fn previous_word(text: &str, at: usize) -> usize {
    let start = window_before(text, at);
    let mut words = text[start..at].split_word_bound_indices().rev();
    let found = words.find(|(_, word)| is_wordlike(word) || *word == "\n");
    match found {
        Some((offset, "\n")) if start + offset + 1 < at => start + offset + 1,
        Some((offset, _)) => start + offset,
        None => start,
    }
}

/// The end of the word after a byte. A line break counts as a word.
pub(super) fn next_word(text: &str, at: usize) -> usize {
    let end = window_after(text, at);
    let found = text[at..end].split_word_bound_indices().find(|(_, word)| is_wordlike(word) || *word == "\n");
    match found {
        Some((offset, "\n")) if offset > 0 => at + offset,
        Some((offset, word)) => at + offset + word.len(),
        None => end,
    }
}

/// The paragraph that holds a byte, with the line break that ends it.
pub(super) fn paragraph_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}
