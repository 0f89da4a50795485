//! A table for people.

use std::io::{self, Write};

use super::{BOLD, Paint, Safe};

#[derive(Clone, Copy)]
pub enum Alignment {
    Left,
    Right,
}

#[derive(Clone, Copy)]
pub struct Heading {
    pub title: &'static str,
    pub alignment: Alignment,
}

impl Heading {
    pub fn left(title: &'static str) -> Self {
        Self {
            title,
            alignment: Alignment::Left,
        }
    }

    pub fn right(title: &'static str) -> Self {
        Self {
            title,
            alignment: Alignment::Right,
        }
    }
}

struct ColumnLayout {
    /// The width is counted in characters.
    width: usize,
    alignment: Alignment,
}

/// Prints rows in columns. Each row has a cell for each heading.
pub fn aligned(out: &mut impl Write, headings: &[Heading], rows: &[Vec<String>]) -> io::Result<()> {
    // Escapes take up room, so cells are escaped before they are measured.
    let rows: Vec<Vec<String>> = rows.iter().map(|row| escape_cells(row)).collect();

    let mut columns = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        let mut width = heading.title.chars().count();
        for row in &rows {
            width = width.max(row[position].chars().count());
        }
        columns.push(ColumnLayout {
            width,
            alignment: heading.alignment,
        });
    }

    let titles: Vec<&str> = headings.iter().map(|heading| heading.title).collect();
    writeln!(out, "{}", Paint(BOLD, format_row(&titles, &columns)))?;
    for row in &rows {
        writeln!(out, "{}", format_row(row, &columns))?;
    }
    Ok(())
}

fn escape_cells(row: &[String]) -> Vec<String> {
    row.iter().map(|cell| Safe(cell).to_string()).collect()
}

fn format_row(cells: &[impl AsRef<str>], columns: &[ColumnLayout]) -> String {
    let mut padded = Vec::new();
    for (cell, column) in cells.iter().zip(columns) {
        let cell = cell.as_ref();
        let width = column.width;
        padded.push(match column.alignment {
            Alignment::Left => format!("{cell:<width$}"),
            Alignment::Right => format!("{cell:>width$}"),
        });
    }
    padded.join("  ").trim_end().to_owned()
}
