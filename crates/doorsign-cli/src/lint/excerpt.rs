//! Prints a finding in the style of rustc: the problem, the underlined line, and how to fix it.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::Style;
use doorsign_lint::{Finding, Place, Safety};

use crate::output::{BOLD, DIM, Paint, Safe, severity_style};

// A sitemap may be one line of 50 MiB, so only a window around the problem is shown.
const MAX_CHARACTERS_BEFORE: usize = 50;
const WINDOW_CHARACTERS: usize = 110;

/// Splits a file into lines in the same way as the lints count them.
pub(super) fn split_lines(text: &[u8]) -> Vec<Cow<'_, str>> {
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let mut lines = Vec::new();
    for piece in text.split(|&byte| byte == b'\n') {
        // A CR before an LF is part of that line ending. Any other CR ends a line by itself.
        let piece = piece.strip_suffix(b"\r").unwrap_or(piece);
        for line in piece.split(|&byte| byte == b'\r') {
            lines.push(String::from_utf8_lossy(line));
        }
    }
    lines
}

struct Underline {
    place: Place,
    symbol: &'static str,
    style: Style,
    label: &'static str,
}

pub(super) fn write_finding(
    out: &mut impl Write,
    file_name: &str,
    lines: &[Cow<str>],
    finding: &Finding,
) -> io::Result<()> {
    let heading = format!("{}[{}]", finding.severity.name(), finding.code);
    let heading = Paint(severity_style(finding.severity), heading);
    writeln!(out, "{heading}: {}", Paint(BOLD, Safe(&finding.message)))?;

    let underlines = underlines(finding);
    // The margin is as wide as the largest line number.
    let last_line = underlines
        .iter()
        .map(|underline| underline.place.line)
        .max();
    let margin = " ".repeat(last_line.unwrap_or(1).to_string().len());
    let Place { line, column, .. } = finding.place;
    writeln!(
        out,
        "{margin}{} {}:{line}:{column}",
        Paint(DIM, "-->"),
        Safe(file_name)
    )?;

    for underline in &underlines {
        if let Some(line) = lines.get(underline.place.line as usize - 1)
            && !line.is_empty()
        {
            write_underlined(out, &margin, line, underline)?;
        }
    }

    let fix_option = match finding.fix.as_ref().map(|fix| fix.safety) {
        Some(Safety::Safe) => " (--fix)",
        Some(Safety::Unsafe) => " (--unsafe-fixes)",
        None => "",
    };
    writeln!(
        out,
        "{margin} {} {}: {}{fix_option}\n",
        Paint(DIM, "="),
        Paint(BOLD, "help"),
        Safe(&finding.help)
    )
}

/// The finding's own place and its related place, in the file's order.
fn underlines(finding: &Finding) -> Vec<Underline> {
    let mut underlines = Vec::new();
    if let Some(related) = finding.related {
        underlines.push(Underline {
            place: related.place,
            symbol: "-",
            style: DIM,
            label: related.label,
        });
    }
    underlines.push(Underline {
        place: finding.place,
        symbol: "^",
        style: severity_style(finding.severity),
        label: "",
    });
    underlines.sort_by_key(|underline| underline.place);
    underlines
}

fn write_underlined(
    out: &mut impl Write,
    margin: &str,
    line: &str,
    underline: &Underline,
) -> io::Result<()> {
    let Window {
        before,
        underlined,
        after,
    } = Window::around(underline.place, line);
    let number = format!("{:>width$} |", underline.place.line, width = margin.len());
    writeln!(out, "{} {before}{underlined}{after}", Paint(DIM, number))?;

    let indent = " ".repeat(before.chars().count());
    let symbols = underline.symbol.repeat(underlined.chars().count().max(1));
    let marks = format!("{symbols} {}", underline.label);
    let marks = Paint(underline.style, marks.trim_end());
    writeln!(out, "{margin} {} {indent}{marks}", Paint(DIM, "|"))
}

/// The part of a line that is shown, made safe for a terminal.
struct Window {
    before: String,
    underlined: String,
    after: String,
}

impl Window {
    fn around(place: Place, line: &str) -> Self {
        let start = place.column as usize - 1;
        let before_count = start.min(MAX_CHARACTERS_BEFORE);
        let skipped_count = start - before_count;
        let place_width = (place.end_column - place.column) as usize;
        let underlined_count = place_width.min(WINDOW_CHARACTERS);
        let after_count = WINDOW_CHARACTERS.saturating_sub(before_count + underlined_count);

        let mut characters = line.chars().skip(skipped_count);
        let mut before = take_printable(&mut characters, before_count);
        let underlined = take_printable(&mut characters, underlined_count);
        let mut after = take_printable(&mut characters, after_count);
        if skipped_count > 0 {
            before.insert(0, '…');
        }
        if characters.next().is_some() {
            after.push('…');
        }
        Self {
            before,
            underlined,
            after,
        }
    }
}

fn take_printable(characters: &mut impl Iterator<Item = char>, count: usize) -> String {
    let text: String = characters.take(count).collect();
    // A tab has no fixed width, so it would put the underline in the wrong place.
    Safe(text.replace('\t', " ")).to_string()
}
