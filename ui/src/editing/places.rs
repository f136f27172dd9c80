//! Between carets and the edges of the cells of rows. Bytes count from the start of the rows' block.

use super::selection::Caret;
use crate::text::rows::{Cell, Row};

/// The row of a caret, and its edge in that row.
pub(super) fn locate(rows: &[Row], caret: Caret) -> (usize, usize) {
    let mut index = rows.partition_point(|row| row.bytes.start <= caret.byte).saturating_sub(1);
    if caret.upstream && index > 0 && rows[index - 1].bytes.end == caret.byte {
        index -= 1;
    }
    let cells = &rows[index].cells;
    let leading = || {
        let number = cells.iter().position(|cell| cell.bytes.contains(&caret.byte))?;
        Some(number + usize::from(cells[number].rtl))
    };
    let trailing = || {
        let number = cells.iter().position(|cell| cell.bytes.end == caret.byte)?;
        Some(number + usize::from(!cells[number].rtl))
    };
    let edge = if caret.upstream { trailing().or_else(leading) } else { leading().or_else(trailing) };
    (index, edge.unwrap_or(0))
}

/// The caret at one side of a cell.
pub(super) fn beside(cell: &Cell, right: bool) -> Caret {
    if right == cell.rtl { Caret::before(cell.bytes.start) } else { Caret::after(cell.bytes.end) }
}

pub(super) fn caret_at_x(row: &Row, x: f32) -> Caret {
    match row.cells.iter().find(|cell| x < cell.right).or(row.cells.last()) {
        Some(cell) => beside(cell, x > (cell.left + cell.right) / 2.0),
        None => Caret::before(row.bytes.start),
    }
}

pub(super) fn nearest_row(rows: &[Row], y: f32) -> &Row {
    &rows[rows.partition_point(|row| row.top <= y).saturating_sub(1)]
}
