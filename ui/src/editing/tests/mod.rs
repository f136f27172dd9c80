mod edits;
mod moves;

use super::document::{Document, Rules};

const LINE: Rules = Rules { multiline: false, masked: false, max_length: None };
const LINES: Rules = Rules { multiline: true, ..LINE };

/// A document with the caret at its end.
fn document(rules: Rules, text: &str) -> Document {
    let mut document = Document::new(rules);
    document.set_text(text);
    document
}
