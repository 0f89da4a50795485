//! Appends CSV cells to a row under construction.

/// Appends a cell, in quotes if it needs them.
pub fn push_cell(row: &mut Vec<u8>, cell: &[u8], separator: u8) {
    if !needs_quotes(cell, separator) {
        row.extend_from_slice(cell);
        return;
    }
    row.push(b'"');
    // Doubling the quotes in the cell makes it at most twice as long.
    let start = row.len();
    row.resize(start + 2 * cell.len(), 0);
    let (_, _, written) = csv_core::quote(cell, &mut row[start..], b'"', b'\\', true);
    row.truncate(start + written);
    row.push(b'"');
}

/// Appends text from a site or a log. What a spreadsheet would run as a formula gets a `'` in front.
pub fn push_text_cell(row: &mut Vec<u8>, text: &[u8], separator: u8) {
    match text.trim_ascii_start() {
        [b'=' | b'+' | b'-' | b'@', ..] => push_cell(row, &[b"'", text].concat(), separator),
        _ => push_cell(row, text, separator),
    }
}

/// Semicolons and tabs always count, because a spreadsheet set to another language splits at them.
fn needs_quotes(cell: &[u8], separator: u8) -> bool {
    // The loop has no early exit, so that the compiler can test many bytes at once.
    let mut found = false;
    for &byte in cell {
        found |= matches!(byte, b'"' | b'\n' | b'\r' | b';' | b'\t');
        found |= byte == separator;
    }
    found
}
