//! Adds an annotation to each row, in the table's own form. A plain list becomes CSV.

use doorsign_files::table::{Form, Layout, Row, push_cell, push_text_cell};
use serde::Serialize;

use super::annotation::{Annotation, FieldValue};

/// This goes before the names of the added columns if the table already uses one of them.
const NAME_PREFIX: &str = "robots_";
const LIST_SEPARATOR: u8 = b',';

pub(super) struct Annotator<'a> {
    layout: &'a Layout,
    /// The names of the added columns, in the order of [`Annotation::fields`].
    names: Vec<String>,
}

impl<'a> Annotator<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut names: Vec<String> = Annotation::field_names()
            .into_iter()
            .map(String::from)
            .collect();
        // A table that was annotated before has these columns already, so the new ones get a prefix.
        while names.iter().any(|name| layout.column(&[name]).is_some()) {
            for name in &mut names {
                name.insert_str(0, NAME_PREFIX);
            }
        }
        Self { layout, names }
    }

    /// All that comes before the first row. A table with no header gets none, but a plain list does.
    pub fn header(&self) -> Vec<u8> {
        let preamble = &self.layout.preamble;
        let has_header = self.layout.key_name().is_some();
        match self.layout.form {
            Form::Separated(separator) if has_header => self.extend_header(preamble, separator),
            Form::Separated(_) | Form::Json => preamble.clone(),
            Form::Lines if has_header => self.extend_header(preamble, LIST_SEPARATOR),
            Form::Lines => self.extend_header(b"url", LIST_SEPARATOR),
        }
    }

    /// Inserts the added names before the header's line end.
    fn extend_header(&self, header: &[u8], separator: u8) -> Vec<u8> {
        let text = header.strip_suffix(b"\n").unwrap_or(header);
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let mut extended = text.to_vec();
        for name in &self.names {
            extended.push(separator);
            extended.extend_from_slice(name.as_bytes());
        }
        push_line_end(&mut extended, &header[text.len()..]);
        extended
    }

    pub fn push_row(&self, out: &mut Vec<u8>, row: Row, annotation: &Annotation) {
        match self.layout.form {
            Form::Json => self.push_json_row(out, row, annotation),
            Form::Lines => self.push_csv_row(out, row, annotation, LIST_SEPARATOR),
            Form::Separated(separator) => self.push_csv_row(out, row, annotation, separator),
        }
        push_line_end(out, row.line_end());
    }

    fn push_csv_row(&self, out: &mut Vec<u8>, row: Row, annotation: &Annotation, separator: u8) {
        let cells_written = self.push_own_cells(out, row, separator);
        // A short row is filled with empty cells, so that the added ones stand under their headers.
        for _ in cells_written..self.layout.columns.len() {
            out.push(separator);
        }
        for field in annotation.fields() {
            out.push(separator);
            match field.value {
                FieldValue::Flag(true) => out.extend_from_slice(b"true"),
                FieldValue::Flag(false) => out.extend_from_slice(b"false"),
                FieldValue::Text(Some(text)) => push_text_cell(out, text.as_bytes(), separator),
                FieldValue::Text(None) => {}
            }
        }
    }

    /// Writes the row's own cells, and returns how many it wrote. They are never more than the table has columns.
    fn push_own_cells(&self, out: &mut Vec<u8>, row: Row, separator: u8) -> usize {
        // The key is the cell that holds the URL. Only a malformed row has none.
        let Ok(url) = row.key() else {
            // A malformed row becomes one cell, so that it cannot shift the columns or swallow the next row.
            push_text_cell(out, row.text(), separator);
            return 1;
        };
        if self.layout.form == Form::Lines {
            push_text_cell(out, url.as_bytes(), separator);
            return 1;
        }
        let columns = self.layout.columns.len();
        let width = row.width();
        if width <= columns {
            out.extend_from_slice(row.text());
            return width;
        }
        // The cells past the last column are empty, or the row would be malformed. They are dropped.
        for column in 0..columns {
            if column > 0 {
                out.push(separator);
            }
            let cell = row.cell(column).unwrap_or_default();
            push_cell(out, cell.as_bytes(), separator);
        }
        columns
    }

    fn push_json_row(&self, out: &mut Vec<u8>, row: Row, annotation: &Annotation) {
        match unclosed_object(row) {
            Some(object) => out.extend_from_slice(object),
            None => {
                out.extend_from_slice(b"{\"row\":");
                push_json(out, &String::from_utf8_lossy(row.text().trim_ascii()));
            }
        }
        for (name, field) in self.names.iter().zip(annotation.fields()) {
            out.extend_from_slice(b",\"");
            // The names were chosen to differ from the first rows' fields. A later row can still have one of them.
            if row.has_field(name) {
                out.extend_from_slice(NAME_PREFIX.as_bytes());
            }
            out.extend_from_slice(name.as_bytes());
            out.extend_from_slice(b"\":");
            push_json(out, &field.value);
        }
        out.push(b'}');
    }
}

/// The row without its closing brace, if it is a valid object that has a field for a comma to follow.
fn unclosed_object(row: Row<'_>) -> Option<&[u8]> {
    let object = row.text().trim_ascii().strip_suffix(b"}")?;
    let is_empty = object.trim_ascii() == b"{";
    (row.key().is_ok() && !is_empty).then_some(object)
}

fn push_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("writing text or a flag to memory cannot fail");
}

/// Keeps the input's own line end, and supplies one where the last line has none.
fn push_line_end(out: &mut Vec<u8>, line_end: &[u8]) {
    if line_end.is_empty() {
        out.push(b'\n');
    } else {
        out.extend_from_slice(line_end);
    }
}
