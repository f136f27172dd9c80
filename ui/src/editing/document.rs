//! Text under edit, with its selection, history and composition. It knows nothing of fonts or places.

use std::borrow::Cow;
use std::ops::Range;

use super::boundaries::{
    floor_grapheme, next_grapheme, next_word, paragraph_at, previous_grapheme, previous_word, word_at,
};
use super::history::{Cause, History, Step};
use super::selection::{Caret, Selection};
use crate::text::characters::is_line_break;

/// The most text that a document holds. An edit that would exceed it is refused.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// Input methods compose a sentence at most; more than this is not shown.
const MAX_PREEDIT_BYTES: usize = 4096;

/// What a document accepts and how it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    pub multiline: bool,
    /// A password: shown as dots, never copied, with no words to tell and no history.
    pub masked: bool,
    /// The most characters that typing and pasting can bring it to.
    pub max_length: Option<usize>,
}

/// How much a deletion or a selecting gesture takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Unit {
    #[default]
    Grapheme,
    Word,
    Paragraph,
}

/// Text that an input method is composing at the caret. It is shown, and is no part of the document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Preedit {
    pub text: String,
    /// Its own caret, or the clause being converted, in its bytes.
    pub cursor: Range<usize>,
}

/// How many bytes at each end of the text have stayed as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Untouched {
    pub head: usize,
    pub tail: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    text: String,
    rules: Rules,
    was_masked: bool,
    selection: Selection,
    preedit: Option<Preedit>,
    history: History,
    revision: u64,
    untouched: Option<Untouched>,
}

impl Document {
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether it is a password, also while that is shown.
    pub fn is_secret(&self) -> bool {
        self.rules.masked || self.was_masked
    }

    pub fn set_masked(&mut self, masked: bool) {
        if self.rules.masked != masked {
            self.was_masked |= self.rules.masked;
            self.rules.masked = masked;
            self.history = History::default();
            self.touch(0..self.text.len());
        }
    }

    pub fn set_max_length(&mut self, characters: usize) {
        self.rules.max_length = Some(characters);
    }

    /// Grows with every change of the text.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn selection(&self) -> Selection {
        self.selection
    }

    pub fn preedit(&self) -> Option<&Preedit> {
        self.preedit.as_ref()
    }

    /// Replaces everything, as the program and not the user: the history goes. The same text changes nothing.
    pub fn set_text(&mut self, text: &str) {
        let text = cleaned(&text[..text.floor_char_boundary(MAX_DOCUMENT_BYTES)], self.rules.multiline);
        if self.text != text {
            self.cancel_preedit();
            self.history = History::default();
            // Text that only grows or changes at its end, as a log does, keeps its place in view.
            let same = common_prefix(&self.text, &text);
            let Selection { anchor, caret } = self.selection;
            let at_end = self.selection.range().start == self.text.len();
            self.splice(same..self.text.len(), &text[same..]);
            if !at_end {
                self.select(Selection { anchor, caret });
            }
        }
    }

    /// Ends fall back to the starts of their graphemes.
    pub fn select(&mut self, selection: Selection) {
        self.cancel_preedit();
        self.history.close_step();
        let caret = Caret { byte: floor_grapheme(&self.text, selection.caret.byte), ..selection.caret };
        self.selection = Selection { anchor: floor_grapheme(&self.text, selection.anchor), caret };
    }

    pub fn select_all(&mut self) {
        self.select(Selection::of(0..self.text.len()));
    }

    pub fn move_caret(&mut self, caret: Caret, extend: bool) {
        self.select(Selection { anchor: if extend { self.selection.anchor } else { caret.byte }, caret });
    }

    /// The unit that a caret touches.
    pub fn unit_at(&self, caret: Caret, unit: Unit) -> Range<usize> {
        match unit {
            Unit::Grapheme => caret.byte..caret.byte,
            _ if self.rules.masked => 0..self.text.len(),
            Unit::Word if caret.upstream => word_at(&self.text, previous_grapheme(&self.text, caret.byte)),
            Unit::Word => word_at(&self.text, caret.byte),
            Unit::Paragraph => paragraph_at(&self.text, caret.byte),
        }
    }

    /// What copying gives. A password gives nothing.
    pub fn copied(&self) -> Option<&str> {
        (!self.rules.masked && !self.selection.is_empty()).then(|| &self.text[self.selection.range()])
    }

    /// Replaces the selection with typed or committed text.
    pub fn type_text(&mut self, text: &str) {
        self.cancel_preedit();
        self.insert(text, Cause::Typing);
    }

    pub fn paste(&mut self, text: &str) {
        self.cancel_preedit();
        // A copied line often brings its line break along.
        self.insert(
            if self.rules.multiline { text } else { text.trim_end_matches(is_line_break) },
            Cause::Other,
        );
    }

    /// Deletes the selection, or else a unit before the caret. While text is composed, keys are the input method's.
    pub fn delete_backward(&mut self, unit: Unit) {
        let at = self.selection.caret.byte;
        let start = match unit {
            Unit::Grapheme => previous_grapheme(&self.text, at),
            Unit::Word if !self.rules.masked => previous_word(&self.text, at),
            _ => paragraph_at(&self.text, at).start.min(previous_grapheme(&self.text, at)),
        };
        self.delete(start..at, Cause::Backspace);
    }

    /// Deletes the selection, or else a unit after the caret.
    pub fn delete_forward(&mut self, unit: Unit) {
        let at = self.selection.caret.byte;
        let end = match unit {
            Unit::Grapheme => next_grapheme(&self.text, at),
            Unit::Word if !self.rules.masked => next_word(&self.text, at),
            _ => paragraph_at(&self.text, at).end,
        };
        self.delete(at..end, Cause::Delete);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn clear_history(&mut self) {
        self.history = History::default();
    }

    pub fn undo(&mut self) {
        self.cancel_preedit();
        if let Some(step) = self.history.undo().cloned() {
            self.splice(step.at..step.at + step.inserted.len(), &step.removed);
            self.selection = step.selection_before;
        }
    }

    pub fn redo(&mut self) {
        self.cancel_preedit();
        if let Some(step) = self.history.redo().cloned() {
            self.splice(step.at..step.at + step.removed.len(), &step.inserted);
        }
    }

    /// Shows text that is being composed. It takes the selection's place. Empty text ends the composition.
    pub fn set_preedit(&mut self, text: &str, cursor: Option<Range<usize>>) {
        self.cancel_preedit();
        let text = cleaned(&text[..text.floor_char_boundary(MAX_PREEDIT_BYTES)], false).into_owned();
        if text.is_empty() {
            return;
        }
        if !self.selection.is_empty() {
            self.edit(self.selection.range(), "", Cause::Typing);
        }
        let cursor = cursor.unwrap_or(text.len()..text.len());
        let [start, end] = [cursor.start, cursor.end].map(|at| floor_grapheme(&text, at));
        self.touch(self.selection.range());
        self.preedit = Some(Preedit { text, cursor: start.min(end)..end });
    }

    pub fn cancel_preedit(&mut self) {
        if self.preedit.take().is_some() {
            self.touch(self.selection.range());
        }
    }

    /// What has kept its looks since the last call, if anything changed.
    pub(super) fn take_untouched(&mut self) -> Option<Untouched> {
        self.untouched.take()
    }

    fn insert(&mut self, text: &str, cause: Cause) {
        let range = self.selection.range();
        if self.text.len() - range.len() + text.len() > MAX_DOCUMENT_BYTES {
            tracing::warn!("an edit was refused: a text input holds at most {MAX_DOCUMENT_BYTES} bytes");
            return;
        }
        let text = cleaned(text, self.rules.multiline);
        let mut end = text.len();
        if let Some(limit) = self.rules.max_length {
            let kept = self.text.chars().count() - self.text[range.clone()].chars().count();
            let beyond = text.char_indices().nth(limit.saturating_sub(kept));
            end = beyond.map_or(end, |(at, _)| floor_grapheme(&text, at));
        }
        if end > 0 {
            self.edit(range, &text[..end], cause);
        }
    }

    fn delete(&mut self, unselected: Range<usize>, cause: Cause) {
        if self.preedit.is_some() {
            return;
        }
        if !self.selection.is_empty() {
            self.edit(self.selection.range(), "", Cause::Other);
        } else if !unselected.is_empty() {
            self.edit(unselected, "", cause);
        }
    }

    fn edit(&mut self, range: Range<usize>, inserted: &str, cause: Cause) {
        if !self.rules.masked {
            self.history.record(Step {
                at: range.start,
                removed: self.text[range.clone()].to_owned(),
                inserted: inserted.to_owned(),
                selection_before: self.selection,
                cause,
            });
        }
        self.splice(range, inserted);
    }

    /// Changes the text and leaves the caret after what came in.
    fn splice(&mut self, range: Range<usize>, inserted: &str) {
        self.touch(range.clone());
        self.text.drain(range.clone());
        self.text.insert_str(range.start, inserted);
        self.revision += 1;
        // What came in may have joined the grapheme that follows, as a letter does before an accent.
        let end = range.start + inserted.len();
        let start = floor_grapheme(&self.text, end);
        let byte = if start == end { end } else { next_grapheme(&self.text, start).max(end) };
        self.selection = Selection::at(Caret { byte, upstream: !inserted.is_empty() });
    }

    fn touch(&mut self, range: Range<usize>) {
        let (head, tail) = (range.start, self.text.len() - range.end);
        let earlier = self.untouched.unwrap_or(Untouched { head, tail });
        self.untouched = Some(Untouched { head: head.min(earlier.head), tail: tail.min(earlier.tail) });
    }
}

/// The length of the start that two texts share.
fn common_prefix(a: &str, b: &str) -> usize {
    const STRIDE: usize = 4096;
    let strides = a.as_bytes().chunks_exact(STRIDE).zip(b.as_bytes().chunks_exact(STRIDE));
    let coarse = strides.take_while(|(a, b)| a == b).count() * STRIDE;
    let rest = a.as_bytes()[coarse..].iter().zip(&b.as_bytes()[coarse..]);
    a.floor_char_boundary(coarse + rest.take_while(|(a, b)| a == b).count())
}

/// Text with each line break as one `\n`, or as a space on a single line, and no control character but the tab.
fn cleaned(text: &str, multiline: bool) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut clean = String::new();
    let (mut at, mut copied) = (0, 0);
    while at < bytes.len() {
        // Only these bytes start a character that may have to go.
        let byte = bytes[at];
        if byte >= 0x20 && byte != 0x7f && byte != 0xc2 && byte != 0xe2 || multiline && byte == b'\n' {
            at += 1;
            continue;
        }
        let character = text[at..].chars().next().unwrap_or_default();
        let next = at + character.len_utf8();
        let substitute = match character {
            '\r' if bytes.get(next) == Some(&b'\n') => Some(""),
            '\t' => (!multiline).then_some(" "),
            _ if is_line_break(character) => Some(if multiline { "\n" } else { " " }),
            _ => character.is_control().then_some(""),
        };
        if let Some(substitute) = substitute {
            clean.push_str(&text[copied..at]);
            clean.push_str(substitute);
            copied = next;
        }
        at = next;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(clean + &text[copied..]) }
}
