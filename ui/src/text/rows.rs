//! Where each grapheme of laid-out text is.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::flow::{Flow, Line};

/// The bytes of a grapheme and the stretch of its line that it takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    pub bytes: Range<usize>,
    pub left: f32,
    pub right: f32,
    pub rtl: bool,
}

/// A line as the caret sees it.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Without the line break that ends it.
    pub bytes: Range<usize>,
    pub top: f32,
    pub height: f32,
    /// The direction of its paragraph.
    pub rtl: bool,
    /// From left to right.
    pub cells: Vec<Cell>,
    /// Where the caret is if it has no cells.
    x: f32,
}

impl Row {
    /// The place of an edge between cells. There is one more edge than there are cells.
    pub fn edge_x(&self, edge: usize) -> f32 {
        match (self.cells.get(edge), self.cells.last()) {
            (Some(cell), _) => cell.left,
            (None, Some(last)) => last.right,
            (None, None) => self.x,
        }
    }
}

pub(super) fn rows(flow: &Flow, text: &str) -> Vec<Row> {
    let row = |line: &Line| Row {
        bytes: line.text.clone(),
        top: line.top,
        height: line.height,
        rtl: line.base.is_rtl(),
        cells: cells(flow, line, text),
        x: line.x,
    };
    flow.lines.iter().map(row).collect()
}

/// Clusters and graphemes mostly agree. Where they do not, their union is shared out evenly, as in a ligature.
fn cells(flow: &Flow, line: &Line, text: &str) -> Vec<Cell> {
    let mut items = flow.items[line.items.clone()].iter().peekable();
    let graphemes = text[line.text.clone()].grapheme_indices(true);
    let mut cells: Vec<Cell> = Vec::with_capacity(line.items.len());
    let mut groups: Vec<Range<usize>> = Vec::with_capacity(line.items.len());
    for (at, grapheme) in graphemes {
        let start = line.text.start + at;
        let bytes = start..start + grapheme.len();
        let mut own = None;
        while let Some(item) = items.next_if(|item| (item.cluster as usize) < bytes.end) {
            let (left, right, _) = own.get_or_insert((item.x, item.x, item.level.is_rtl()));
            (*left, *right) = (item.x.min(*left), (item.x + item.advance).max(*right));
        }
        let previous = cells.last().map(|cell| (cell.left, cell.right, cell.rtl));
        match groups.last_mut() {
            Some(group) if own.is_none() => group.end += 1,
            _ => groups.push(cells.len()..cells.len() + 1),
        }
        let (left, right, rtl) = own.or(previous).unwrap_or((line.x, line.x, line.base.is_rtl()));
        cells.push(Cell { bytes, left, right, rtl });
    }
    for group in groups.into_iter().filter(|group| group.len() > 1) {
        let count = group.len();
        for (number, cell) in cells[group].iter_mut().enumerate() {
            let share = (cell.right - cell.left) / count as f32;
            cell.left += share * if cell.rtl { count - 1 - number } else { number } as f32;
            cell.right = cell.left + share;
        }
    }
    // Cells of no width share a place, and keep their own direction's order there.
    let order = |cell: &Cell| if cell.rtl { -(cell.bytes.start as isize) } else { cell.bytes.start as isize };
    cells.sort_by(|a, b| (a.left + a.right).total_cmp(&(b.left + b.right)).then(order(a).cmp(&order(b))));
    cells
}
