//! What a screen reader learns of a text input, and how it moves the caret.

use viewfinder_core::{Context, NodeId, Rect, Result};

use super::state::{Entry, Typable, text_box, wake_caret, work};
use crate::accessibility::text_runs::{CharacterBox, TextContent, TextSource};
use crate::editing::selection::{Caret, Selection};
use crate::{Intent, Ui};

pub(super) fn listen<W: Typable>(cx: &mut Context, node: NodeId) -> Result {
    cx.insert(node, TextSource(content::<W>))?;
    cx.listen_while_enabled(node, move |cx, intent: &Intent| {
        let &Intent::SelectText { anchor, caret } = intent else { return Ok(()) };
        work::<W, _>(cx, node, |viewing, activity| {
            viewing.document().select(Selection { anchor, caret: Caret::before(caret) });
            activity.column = None;
            viewing.reveal_caret();
        })?;
        wake_caret::<W>(cx)
    })
}

fn content<W: Typable>(cx: &Context, node: NodeId) -> Option<TextContent<'_>> {
    let entry = cx.get::<W>(node).ok()?.entry();
    let document = &entry.document;
    // While text is being composed, the rows hold bytes that the document lacks.
    let text_box = text_box::<W>(cx, node).ok().filter(|_| document.preedit().is_none());
    Some(TextContent {
        text: document.text(),
        is_masked: document.rules().masked,
        selection: Some(document.selection()),
        boxes: text_box.map(|(rect, _)| character_boxes(entry, rect)).unwrap_or_default(),
    })
}

fn character_boxes(entry: &Entry, text_box: Rect) -> Vec<CharacterBox> {
    let (mut boxes, text) = (Vec::new(), entry.document.text());
    for (row, start, origin) in entry.view.rows() {
        let cells = row.cells.iter().map(|cell| (cell.bytes.start, cell.left, cell.right, cell.rtl));
        // A line break, or the end of the text, has no cell and no width.
        let end = row.edge_x(if row.rtl { 0 } else { usize::MAX });
        let is_hard_end = text.as_bytes().get(start + row.bytes.end).is_none_or(|&byte| byte == b'\n');
        let cells = cells.chain(is_hard_end.then_some((row.bytes.end, end, end, row.rtl)));
        boxes.extend(cells.map(|(byte, left, right, is_right_to_left)| CharacterBox {
            byte: start + byte,
            rect: Rect::new(left, row.top, right - left, row.height).translated(text_box.min + origin),
            is_right_to_left,
            starts_line: byte == row.bytes.start && entry.document.rules().multiline,
        }));
    }
    boxes.sort_by_key(|found| found.byte);
    boxes
}
