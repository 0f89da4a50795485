//! Rows for programs: JSON lines and CSV, from one list of columns.

use std::io::{self, Write};

use doorsign_files::table::{push_cell, push_text_cell};
use serde::Serialize;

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
        };
        if format == Format::Csv {
            writeln!(rows.out, "{}", columns.join(","))?;
        }
        Ok(rows)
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
        let unescaped: String;
        let (text, is_string) = match &self.cell[..] {
            b"null" | b"[]" | b"{}" => return Ok(()),
            [b'"', text @ .., b'"'] if !text.contains(&b'\\') => (text, true),
            string @ [b'"', ..] => {
                unescaped = serde_json::from_slice(string)?;
                (unescaped.as_bytes(), true)
            }
            other => (other, false),
        };
        match is_string {
            true => push_text_cell(&mut self.line, text, b','),
            false => push_cell(&mut self.line, text, b','),
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}
