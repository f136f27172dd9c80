//! A document in pieces that are laid out one at a time, so that only what is seen is ever shaped.

use std::ops::Range;
use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::boundaries::floor_grapheme;
use super::document::{Document, Untouched};
use crate::text::engine::TextEngine;
use crate::text::flow::Source;
use crate::text::layout::TextLayout;
use crate::text::rows::Row;
use crate::text::style::{TextStyle, TextWidth};

/// A block ends at the first line break after this many bytes.
const USUAL_BYTES: usize = 2048;
/// A paragraph that is longer goes on in the next block, and so on a new line.
const MAX_BYTES: usize = 16 << 10;
const DOT: &str = "•";

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub start: usize,
    /// Its height, or on a single line its width. It is a guess until the block has been shaped.
    pub extent: f32,
    pub shaped: Option<Arc<Shaped>>,
}

/// A block's lines. Their bytes count from the block's start, and include any text being composed.
#[derive(Debug)]
pub(super) struct Shaped {
    pub layout: TextLayout,
    pub rows: Vec<Row>,
}

/// All that decides how a block is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Setting {
    pub style: TextStyle,
    /// The width that lines wrap at. A single line has none.
    pub wrap_width: Option<f32>,
    /// The direction of a single line, which all its blocks share.
    pub rtl: bool,
    pub fonts: u64,
}

impl Setting {
    /// The extent of some text, judged from its start.
    pub fn guess_extent(&self, text: &str) -> f32 {
        let width = text.len() as f32 * self.style.size / 2.0;
        let Some(wrap_width) = self.wrap_width else { return width };
        let sample = &text.as_bytes()[..text.len().min(256)];
        let breaks = sample.iter().filter(|&&byte| byte == b'\n').count() * text.len() / sample.len().max(1);
        let lines = (width / wrap_width.max(self.style.size).max(1.0)).max(breaks as f32).max(1.0);
        lines.ceil() * self.style.size * self.style.line_height
    }
}

/// There is always a block, and only the block of an empty document is empty.
#[derive(Clone, Debug)]
pub(super) struct Blocks {
    pub list: Vec<Block>,
    /// The length of the text that they were cut from.
    length: usize,
}

impl Default for Blocks {
    fn default() -> Self {
        Self { list: vec![Block { start: 0, extent: 0.0, shaped: None }], length: 0 }
    }
}

impl Blocks {
    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.list[index].start..self.list.get(index + 1).map_or(self.length, |next| next.start)
    }

    pub fn index_at(&self, byte: usize) -> usize {
        self.list.partition_point(|block| block.start <= byte) - 1
    }

    /// The blocks that an edit makes stale: those it touches, and the next, which may now fit in with them.
    pub fn touched(&self, untouched: Untouched) -> Range<usize> {
        let first = self.index_at(untouched.head.saturating_sub(1));
        let last = self.index_at(self.length.saturating_sub(untouched.tail)).max(first);
        first..self.list.len().min(last + 2)
    }

    /// Cuts the text of `stale` anew, and returns how many blocks took their place.
    pub fn recut(&mut self, stale: Range<usize>, text: &str, setting: &Setting) -> usize {
        let moved = |byte: usize| byte + text.len() - self.length;
        let end = moved(self.bytes(stale.end - 1).end);
        for block in &mut self.list[stale.end..] {
            block.start = moved(block.start);
        }
        let mut start = self.list[stale.start].start;
        let mut fresh = Vec::new();
        while start < end || fresh.is_empty() {
            let piece = first_block(&text[start..end]);
            fresh.push(Block { start, extent: setting.guess_extent(piece), shaped: None });
            start += piece.len();
        }
        self.length = text.len();
        let count = fresh.len();
        self.list.splice(stale, fresh);
        count
    }

    /// Lays a block out, unless it is already.
    pub fn shape(
        &mut self,
        index: usize,
        document: &Document,
        setting: &Setting,
        engine: &mut TextEngine,
    ) -> Arc<Shaped> {
        if let Some(shaped) = &self.list[index].shaped {
            return shaped.clone();
        }
        let bytes = self.bytes(index);
        let mut text = &document.text()[bytes.clone()];
        if index + 1 < self.list.len() {
            text = text.strip_suffix('\n').unwrap_or(text);
        }
        let mut text = text.to_owned();
        let caret = document.selection().caret.byte;
        if let Some(preedit) = document.preedit()
            && self.index_at(caret) == index
        {
            text.insert_str(caret - bytes.start, &preedit.text);
        }

        let width = setting.wrap_width.map_or(TextWidth::MaxContent, TextWidth::Within);
        let direction = setting.wrap_width.is_none().then_some(setting.rtl);
        let mut lay_out =
            |text: &str| engine.lay_out_rows(Source::plain(text, &setting.style).directed(direction), width);
        let (layout, rows) = if document.rules().masked { masked(&text, lay_out) } else { lay_out(&text) };

        let block = &mut self.list[index];
        block.extent = match setting.wrap_width {
            Some(_) => layout.size().y,
            None => rows[0].edge_x(usize::MAX) - rows[0].edge_x(0),
        };
        block.shaped.insert(Arc::new(Shaped { layout, rows })).clone()
    }
}

/// Lays out a dot for each grapheme, and names the dots by the graphemes' bytes.
fn masked(text: &str, lay_out: impl FnOnce(&str) -> (TextLayout, Vec<Row>)) -> (TextLayout, Vec<Row>) {
    let starts: Vec<usize> = text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
    let (layout, mut rows) = lay_out(&DOT.repeat(starts.len() - 1));
    let unmask =
        |bytes: &mut Range<usize>| *bytes = starts[bytes.start / DOT.len()]..starts[bytes.end / DOT.len()];
    for row in &mut rows {
        unmask(&mut row.bytes);
        row.cells.iter_mut().for_each(|cell| unmask(&mut cell.bytes));
    }
    (layout, rows)
}

fn first_block(text: &str) -> &str {
    let most = &text[..text.floor_char_boundary(MAX_BYTES)];
    let (usual, more) = most.split_at(most.floor_char_boundary(USUAL_BYTES));
    let end = match more.find('\n') {
        Some(newline) => usual.len() + newline + 1,
        None if most.len() == text.len() => text.len(),
        None => match (usual.rfind('\n'), more.rfind(' ')) {
            (Some(newline), _) => newline + 1,
            (None, Some(space)) => floor_grapheme(text, usual.len() + space + 1),
            (None, None) => floor_grapheme(text, most.len()),
        },
    };
    &text[..end]
}
