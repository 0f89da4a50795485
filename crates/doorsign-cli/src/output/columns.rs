//! A table for people.

use std::io::{self, Write};

use super::{BOLD, Paint, Safe};

/// A header that starts with this is that of a column of numbers, which is aligned to the right.
const RIGHT_ALIGNED: char = '>';

struct Column {
    /// In characters.
    width: usize,
    is_right_aligned: bool,
}

/// Prints rows in columns. The first row is the header.
pub fn aligned(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let Some((header, body)) = rows.split_first() else {
        return Ok(());
    };
    let titles: Vec<String> = header
        .iter()
        .map(|title| Safe(title.trim_start_matches(RIGHT_ALIGNED)).to_string())
        .collect();
    // Escapes take up room, so cells are escaped before they are measured.
    let body: Vec<Vec<String>> = body.iter().map(|row| escape_cells(row)).collect();

    let mut columns = Vec::new();
    for (position, title) in titles.iter().enumerate() {
        let mut width = title.chars().count();
        for row in &body {
            width = width.max(row[position].chars().count());
        }
        columns.push(Column {
            width,
            is_right_aligned: header[position].starts_with(RIGHT_ALIGNED),
        });
    }

    writeln!(out, "{}", Paint(BOLD, format_row(&titles, &columns)))?;
    for row in &body {
        writeln!(out, "{}", format_row(row, &columns))?;
    }
    Ok(())
}

fn escape_cells(row: &[String]) -> Vec<String> {
    row.iter().map(|cell| Safe(cell).to_string()).collect()
}

fn format_row(cells: &[String], columns: &[Column]) -> String {
    let mut padded = Vec::new();
    for (cell, column) in cells.iter().zip(columns) {
        let width = column.width;
        if column.is_right_aligned {
            padded.push(format!("{cell:>width$}"));
        } else {
            padded.push(format!("{cell:<width$}"));
        }
    }
    padded.join("  ").trim_end().to_owned()
}
