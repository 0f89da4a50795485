//! Rows for programs: JSON lines and CSV, both from one `Serialize` type.

use std::io::{self, Write};

use doorsign_files::table::{push_cell, push_text_cell};
use serde::Serialize;

use super::json_fields::JsonFields;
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
    fields: JsonFields,
}

impl Rows {
    /// Rows of one struct. `sample` shows which fields it has, since CSV needs a header even with no rows.
    pub fn of(format: Format, sample: &impl Serialize) -> io::Result<Self> {
        let mut out = stdout();
        let mut fields = JsonFields::default();
        if format == Format::Csv {
            fields.read(sample)?;
            let names: Vec<&str> = fields.names().collect();
            writeln!(out, "{}", names.join(","))?;
        }
        Ok(Self {
            out,
            format,
            line: Vec::new(),
            fields,
        })
    }

    /// Writes one row, which has the sample's fields.
    pub fn push(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.line.clear();
        if self.format == Format::Csv {
            self.fields.read(row)?;
            for (position, value) in self.fields.values().enumerate() {
                if position > 0 {
                    self.line.push(b',');
                }
                push_csv_cell(&mut self.line, value)?;
            }
        } else {
            serde_json::to_writer(&mut self.line, row)?;
        }
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Appends a JSON value as a CSV cell. Lists and objects stay JSON, and empty ones give an empty cell.
fn push_csv_cell(line: &mut Vec<u8>, json: &[u8]) -> io::Result<()> {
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
