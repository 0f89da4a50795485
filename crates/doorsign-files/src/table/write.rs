//! Appends CSV cells to a row under construction.

/// Appends a cell, quoted if it has to be.
pub fn push_cell(row: &mut Vec<u8>, cell: &[u8], separator: u8) {
    // A spreadsheet set to another language splits at semicolons and tabs too.
    let special =
        |byte: u8| matches!(byte, b'"' | b'\n' | b'\r' | b';' | b'\t') | (byte == separator);
    if !cell.iter().fold(false, |any, &byte| any | special(byte)) {
        return row.extend_from_slice(cell);
    }
    let start = row.len() + 1;
    row.resize(start + 2 * cell.len(), b'"');
    let (.., written) = csv_core::quote(cell, &mut row[start..], b'"', b'\\', true);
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
