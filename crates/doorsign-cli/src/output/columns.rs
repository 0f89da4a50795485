//! A table for people.

use std::io::{self, Write};

use super::{BOLD, Paint, Safe};

/// The first row is the header. A column whose header starts with `>` is aligned to the right.
pub fn aligned(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let Some(header) = rows.first() else {
        return Ok(());
    };
    let text = |row: usize, column: usize| {
        Safe(rows[row][column].trim_start_matches(|c| row == 0 && c == '>')).to_string()
    };
    let widths: Vec<usize> = (0..header.len())
        .map(|column| {
            (0..rows.len())
                .map(|row| text(row, column).chars().count())
                .max()
                .unwrap_or(0)
        })
        .collect();
    for row in 0..rows.len() {
        let cell = |(column, &width): (usize, &usize)| match header[column].starts_with('>') {
            true => format!("{:>width$}", text(row, column)),
            false => format!("{:<width$}", text(row, column)),
        };
        let line = widths
            .iter()
            .enumerate()
            .map(cell)
            .collect::<Vec<_>>()
            .join("  ");
        writeln!(
            out,
            "{}",
            Paint(
                if row == 0 {
                    BOLD
                } else {
                    anstyle::Style::new()
                },
                line.trim_end()
            )
        )?;
    }
    Ok(())
}
