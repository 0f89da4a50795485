//! Rows for programs: JSON lines and CSV, both from one `Serialize` type.

use std::io::{self, Write};

use doorsign_files::table::{push_cell, push_text_cell};
use serde::Serialize;

use super::fields::{FieldSink, for_each_field};
use super::terminal::{Stdout, stdout};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object a line
    Json,
    /// With a header
    Csv,
}

#[derive(clap::Args)]
pub struct FormatOption {
    /// How to print the results
    #[arg(
        long,
        short = 'f',
        value_enum,
        default_value = "text",
        ignore_case = true
    )]
    pub format: Format,
}

/// Standard output, taking rows as JSON or CSV. For text, write to `out`.
pub struct Rows {
    pub out: Stdout,
    format: Format,
    /// These two buffers are reused from row to row.
    line: Vec<u8>,
    cell: Vec<u8>,
}

impl Rows {
    /// Rows of one struct. `sample` shows which fields it has, since CSV needs a header even with no rows.
    pub fn of(format: Format, sample: &impl Serialize) -> io::Result<Self> {
        let mut out = stdout();
        if format == Format::Csv {
            let mut names = FieldNames::default();
            for_each_field(sample, &mut names)?;
            writeln!(out, "{}", names.0.join(","))?;
        }
        Ok(Self {
            out,
            format,
            line: Vec::new(),
            cell: Vec::new(),
        })
    }

    /// Writes one row, which has the sample's fields.
    pub fn push(&mut self, row: &impl Serialize) -> io::Result<()> {
        let line = &mut self.line;
        line.clear();
        // Each field ends with a comma, and the last comma is taken back.
        if self.format == Format::Csv {
            let cell = &mut self.cell;
            for_each_field(row, &mut CsvLine { line, cell })?;
            line.pop();
        } else {
            line.push(b'{');
            for_each_field(row, &mut JsonLine { line })?;
            line.pop();
            line.push(b'}');
        }
        line.push(b'\n');
        self.out.write_all(line)
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[derive(Default)]
struct FieldNames(Vec<String>);

impl FieldSink for FieldNames {
    type Error = serde_json::Error;

    fn take_field(&mut self, name: &str, _: &(impl Serialize + ?Sized)) -> serde_json::Result<()> {
        self.0.push(name.to_owned());
        Ok(())
    }
}

struct JsonLine<'a> {
    line: &'a mut Vec<u8>,
}

impl FieldSink for JsonLine<'_> {
    type Error = serde_json::Error;

    #[inline(always)]
    fn take_field(
        &mut self,
        name: &str,
        value: &(impl Serialize + ?Sized),
    ) -> serde_json::Result<()> {
        // The names are our own and need no escaping. Inlined, copying each is a few instructions.
        self.line.push(b'"');
        self.line.extend_from_slice(name.as_bytes());
        self.line.extend_from_slice(b"\":");
        serde_json::to_writer(&mut *self.line, value)?;
        self.line.push(b',');
        Ok(())
    }
}

struct CsvLine<'a> {
    line: &'a mut Vec<u8>,
    /// Holds each value as JSON on its way into the line.
    cell: &'a mut Vec<u8>,
}

impl FieldSink for CsvLine<'_> {
    type Error = serde_json::Error;

    fn take_field(&mut self, _: &str, value: &(impl Serialize + ?Sized)) -> serde_json::Result<()> {
        self.cell.clear();
        serde_json::to_writer(&mut *self.cell, value)?;
        push_csv_cell(self.line, self.cell)?;
        self.line.push(b',');
        Ok(())
    }
}

/// Appends a JSON value as a CSV cell. Lists and objects stay JSON, and empty ones give an empty cell.
fn push_csv_cell(line: &mut Vec<u8>, json: &[u8]) -> serde_json::Result<()> {
    match json {
        b"null" | b"[]" | b"{}" => {}
        [b'"', text @ .., b'"'] if !text.contains(&b'\\') => push_text_cell(line, text, b','),
        [b'"', ..] => {
            let unescaped: String = serde_json::from_slice(json)?;
            push_text_cell(line, unescaped.as_bytes(), b',');
        }
        _ => push_cell(line, json, b','),
    }
    Ok(())
}
