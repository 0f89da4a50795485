//! Rows for programs: JSON lines and CSV, from one list of columns.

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

/// A value in a row.
pub trait Cell {
    fn write_json(&self, out: &mut Vec<u8>);
}

impl<T: Serialize + ?Sized> Cell for T {
    fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("cells are plain data");
    }
}

/// Standard output, taking rows as JSON or CSV. For text, write to `out`.
pub struct Rows {
    pub out: Stdout,
    pub format: Format,
    /// For each column, what stands before its value in JSON.
    keys: Vec<String>,
    line: Vec<u8>,
    cell: Vec<u8>,
    fields: JsonFields,
}

impl Rows {
    pub fn new(format: Format, columns: &[&str]) -> io::Result<Self> {
        let key =
            |(position, name)| format!("{}\"{name}\":", if position == 0 { '{' } else { ',' });
        let keys = columns.iter().enumerate().map(key).collect();
        let mut rows = Self {
            out: stdout(),
            format,
            keys,
            line: Vec::new(),
            cell: Vec::new(),
            fields: JsonFields::default(),
        };
        if format == Format::Csv {
            writeln!(rows.out, "{}", columns.join(","))?;
        }
        Ok(rows)
    }

    /// Rows of one struct. `sample` shows which fields it has, since CSV needs a header even with no rows.
    pub fn of(format: Format, sample: &impl Serialize) -> io::Result<Self> {
        let mut fields = JsonFields::default();
        fields.read(sample)?;
        let names: Vec<&str> = fields.names().collect();
        Self::new(format, &names)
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

    /// Cells beyond the columns are left out, so that a command can have optional ones at the end.
    pub fn write(&mut self, cells: &[&dyn Cell]) -> io::Result<()> {
        self.line.clear();
        if self.format == Format::Csv {
            for (position, cell) in cells.iter().take(self.keys.len()).enumerate() {
                self.line.extend((position > 0).then_some(b','));
                self.push_csv(*cell)?;
            }
        } else {
            for (key, cell) in self.keys.iter().zip(cells) {
                self.line.extend_from_slice(key.as_bytes());
                cell.write_json(&mut self.line);
            }
            self.line.push(b'}');
        }
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    fn push_csv(&mut self, cell: &dyn Cell) -> io::Result<()> {
        self.cell.clear();
        cell.write_json(&mut self.cell);
        push_csv_cell(&mut self.line, &self.cell)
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
