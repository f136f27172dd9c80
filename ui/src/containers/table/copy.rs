//! A table's selected rows as text that a spreadsheet takes.

use viewfinder_core::{Context, Error, Result};

use super::Table;

const MOST_BYTES: usize = 64 << 20;
const TOO_MUCH: Error =
    Error::Limit { what: "the number of bytes that are copied from a table", limit: MOST_BYTES };

/// A line for each row and a tab between cells, both in the order in which they are shown.
pub(super) fn selected_rows(cx: &Context, table: &Table) -> Result<String> {
    // Each cell takes a byte at least.
    if table.selection().map(|run| run.len()).sum::<usize>() > MOST_BYTES / table.columns.len().max(1) {
        return Err(TOO_MUCH);
    }
    let mut items: Vec<usize> = table.selection().flatten().collect();
    items.sort_unstable_by_key(|&item| table.rows.order.row_of(item));
    let mut text = String::new();
    for item in items {
        for (place, &column) in table.column_order.iter().enumerate() {
            let column = &table.columns[column];
            text.push_str(if place == 0 { "" } else { "\t" });
            push_cell(&mut text, &(column.text)(cx, item), column.is_number);
        }
        text.push('\n');
        if text.len() > MOST_BYTES {
            return Err(TOO_MUCH);
        }
    }
    Ok(text)
}

/// A text that a spreadsheet would run as a formula gets an apostrophe, which makes it text there.
fn push_cell(text: &mut String, cell: &str, is_number: bool) {
    let is_formula =
        !is_number && cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let mark = if is_formula { "'" } else { "" };
    match cell.contains(['\t', '\n', '\r', '"']) {
        true => text.extend(["\"", mark, &cell.replace('"', "\"\""), "\""]),
        false => text.extend([mark, cell]),
    }
}
