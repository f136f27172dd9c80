//! The caret and the selection.

use std::ops::Range;

/// A place between graphemes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Caret {
    pub byte: usize,
    /// At a wrap or a change of direction one byte has two places. This picks the one by the grapheme before it.
    pub upstream: bool,
}

impl Caret {
    /// The place at the leading edge of the grapheme that starts here.
    pub fn before(byte: usize) -> Self {
        Self { byte, upstream: false }
    }

    /// The place at the trailing edge of the grapheme that ends here.
    pub fn after(byte: usize) -> Self {
        Self { byte, upstream: true }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selection {
    /// The end that stays when the selection is extended.
    pub anchor: usize,
    pub caret: Caret,
}

impl Selection {
    pub fn at(caret: Caret) -> Self {
        Self { anchor: caret.byte, caret }
    }

    pub fn of(range: Range<usize>) -> Self {
        Self { anchor: range.start, caret: Caret::after(range.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.caret.byte)..self.anchor.max(self.caret.byte)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.caret.byte
    }
}
