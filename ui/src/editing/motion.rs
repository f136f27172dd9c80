//! Caret movement. It is visual: the right arrow moves right, in any mix of directions.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::Shaped;
use super::boundaries::{is_wordlike, word_at};
use super::places::{beside, caret_at_x, locate};
use super::selection::Caret;
use super::view::Viewing;
use crate::text::rows::Row;

/// A move by word gives up after this many graphemes, and a move by page after this many rows.
const MAX_STEPS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    Up,
    Down,
    PageUp,
    PageDown,
    LineStart,
    LineEnd,
    Start,
    End,
}

/// An edge between the cells of a row.
#[derive(Clone)]
struct CaretEdge {
    block: usize,
    /// The byte where the block starts.
    start: usize,
    shaped: Arc<Shaped>,
    row: usize,
    edge: usize,
}

impl CaretEdge {
    fn row(&self) -> &Row {
        &self.shaped.rows[self.row]
    }

    fn in_document(&self, caret: Caret) -> Caret {
        Caret { byte: self.start + caret.byte, ..caret }
    }
}

impl Viewing<'_> {
    /// Moves the caret and shows it. `column` holds the place across the lines that up and down aim for.
    pub fn move_caret(&mut self, motion: Motion, extend: bool, column: &mut Option<f32>) {
        self.document.cancel_preedit();
        self.sync();
        let selection = self.document.selection();
        let rules = self.document.rules();
        let end = Caret::after(self.document.text().len());
        let spot = self.edge_of(selection.caret);
        let rows_in_a_page = ((self.view.size.y / spot.row().height) as usize).clamp(2, MAX_STEPS) - 1;
        let aim = column.take();

        let caret = match motion {
            Motion::Left | Motion::Right if !extend && !selection.is_empty() => {
                self.end_of_selection(motion == Motion::Right)
            }
            Motion::Left | Motion::Right => self.by_grapheme(spot, motion == Motion::Right),
            Motion::WordLeft if rules.masked => Caret::default(),
            Motion::WordRight if rules.masked => end,
            Motion::WordLeft | Motion::WordRight => self.by_word(spot, motion == Motion::WordRight),
            Motion::LineStart if rules.multiline => spot.in_document(Caret::before(spot.row().bytes.start)),
            Motion::LineEnd if rules.multiline => spot.in_document(Caret::after(spot.row().bytes.end)),
            Motion::Up | Motion::Down | Motion::PageUp | Motion::PageDown if rules.multiline => {
                let x = *column.insert(aim.unwrap_or(spot.row().edge_x(spot.edge)));
                let down = matches!(motion, Motion::Down | Motion::PageDown);
                let rows = if matches!(motion, Motion::Up | Motion::Down) { 1 } else { rows_in_a_page };
                let distance = (rows as f32 * spot.row().height).copysign(if down { 1.0 } else { -1.0 });
                let target = (0..rows).try_fold(spot, |spot, _| self.next_row(&spot, down));
                if rows > 1 {
                    self.scroll_by(distance);
                }
                match target {
                    Some(spot) => spot.in_document(caret_at_x(spot.row(), x)),
                    None if down => end,
                    None => Caret::default(),
                }
            }
            Motion::Start | Motion::LineStart | Motion::Up | Motion::PageUp => Caret::default(),
            Motion::End | Motion::LineEnd | Motion::Down | Motion::PageDown => end,
        };
        self.document.move_caret(caret, extend);
        self.reveal_caret();
    }

    fn edge_of(&mut self, caret: Caret) -> CaretEdge {
        let (block, caret) = self.view.block_of(self.document, caret);
        let shaped = self.shape(block);
        let (row, edge) = locate(&shaped.rows, caret);
        CaretEdge { block, start: self.view.blocks.list[block].start, shaped, row, edge }
    }

    /// The end of the selection that lies to one side.
    fn end_of_selection(&mut self, right: bool) -> Caret {
        let range = self.document.selection().range();
        let (first, last) = (Caret::before(range.start), Caret::after(range.end));
        let (a, b) = (self.edge_of(first), self.edge_of(last));
        let last_is_right =
            if (a.block, a.row) == (b.block, b.row) { b.edge >= a.edge } else { !a.row().rtl };
        if right == last_is_right { last } else { first }
    }

    /// The start of the next row or the end of the one before, as its own direction has them.
    fn next_row(&mut self, from: &CaretEdge, forward: bool) -> Option<CaretEdge> {
        let neighbour = |number: usize| if forward { Some(number + 1) } else { number.checked_sub(1) };
        let mut spot = from.clone();
        match neighbour(from.row).filter(|&row| row < from.shaped.rows.len()) {
            Some(row) => spot.row = row,
            None => {
                spot.block = neighbour(from.block).filter(|&block| block < self.view.blocks.list.len())?;
                spot.start = self.view.blocks.list[spot.block].start;
                spot.shaped = self.shape(spot.block);
                spot.row = if forward { 0 } else { spot.shaped.rows.len() - 1 };
            }
        }
        spot.edge = if forward == spot.row().rtl { spot.row().cells.len() } else { 0 };
        Some(spot)
    }

    /// Crosses a grapheme or a line break, and returns the caret beyond it and the bytes crossed.
    fn cross(&mut self, spot: &mut CaretEdge, right: bool) -> Option<(Caret, Range<usize>)> {
        let cell_beside = |spot: &CaretEdge| {
            let number = if right { Some(spot.edge) } else { spot.edge.checked_sub(1) };
            number.filter(|&number| number < spot.row().cells.len())
        };
        if cell_beside(spot).is_none() {
            let forward = right != spot.row().rtl;
            let next = self.next_row(spot, forward)?;
            let (earlier, later) = if forward { (&*spot, &next) } else { (&next, &*spot) };
            let gap = earlier.start + earlier.row().bytes.end..later.start + later.row().bytes.start;
            *spot = next;
            // A wrap is no character, so crossing it alone would be a key press that did nothing.
            if !gap.is_empty() || cell_beside(spot).is_none() {
                let caret = match spot.row().cells.get(spot.edge.saturating_sub(1)) {
                    Some(cell) => beside(cell, spot.edge > 0),
                    None => Caret::before(spot.row().bytes.start),
                };
                return Some((spot.in_document(caret), gap));
            }
        }
        let number = cell_beside(spot)?;
        spot.edge = number + usize::from(right);
        let cell = &spot.row().cells[number];
        Some((
            spot.in_document(beside(cell, right)),
            spot.start + cell.bytes.start..spot.start + cell.bytes.end,
        ))
    }

    fn by_grapheme(&mut self, mut spot: CaretEdge, right: bool) -> Caret {
        self.cross(&mut spot, right).map_or(self.document.selection().caret, |(caret, _)| caret)
    }

    /// Goes to the far side of the next word.
    fn by_word(&mut self, mut spot: CaretEdge, right: bool) -> Caret {
        let rtl = spot.row().rtl;
        let mut reached = self.document.selection().caret;
        let mut word: Option<Range<usize>> = None;
        for _ in 0..MAX_STEPS {
            let Some((caret, crossed)) = self.cross(&mut spot, right) else { break };
            let text = self.document.text();
            match &word {
                Some(word) if !word.contains(&crossed.start) => break,
                None if is_wordlike(&text[crossed.clone()]) => word = Some(word_at(text, crossed.start)),
                _ => {}
            }
            reached = caret;
            // In a paragraph of the other direction, the same arrow leads straight back.
            if spot.row().rtl != rtl {
                break;
            }
        }
        reached
    }
}
