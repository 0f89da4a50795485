//! A finding in the style of rustc: the line, a mark under the fault, and the mend.

use std::borrow::Cow;
use std::io::{self, Write};

use doorsign_lint::{Finding, Place, Safety};

use crate::output::{BOLD, DIM, Paint, Safe, severity_style};

/// A sitemap may be one line of 50 MiB, so only this many characters around the fault are shown.
const BEFORE: usize = 50;
const WIDTH: usize = 110;

pub fn lines(text: &[u8]) -> Vec<Cow<'_, str>> {
    let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
    let lines = text.split(|&byte| byte == b'\n').flat_map(|line| {
        line.strip_suffix(b"\r")
            .unwrap_or(line)
            .split(|&byte| byte == b'\r')
    });
    lines.map(String::from_utf8_lossy).collect()
}

pub fn write(
    out: &mut impl Write,
    name: &str,
    lines: &[Cow<str>],
    finding: &Finding,
) -> io::Result<()> {
    let (style, place) = (severity_style(finding.severity), finding.place);
    let heading = format!("{}[{}]", finding.severity.name(), finding.code);
    writeln!(
        out,
        "{}: {}",
        Paint(style, heading),
        Paint(BOLD, Safe(&finding.message))
    )?;
    let mut marks: Vec<_> = finding
        .related
        .map(|(place, part)| (place, '-', DIM, part))
        .into_iter()
        .chain([(place, '^', style, "")])
        .collect();
    marks.sort_by_key(|(place, ..)| *place);
    let margin = marks
        .iter()
        .map(|(place, ..)| place.line.to_string().len())
        .max()
        .unwrap_or(1);
    writeln!(
        out,
        "{:margin$}{} {}:{}:{}",
        "",
        Paint(DIM, "-->"),
        Safe(name),
        place.line,
        place.column
    )?;
    for (place, mark, style, part) in marks {
        let Some(line) = lines
            .get(place.line as usize - 1)
            .filter(|line| !line.is_empty())
        else {
            continue;
        };
        let [before, within, after] = crop(line, place);
        writeln!(
            out,
            "{} {before}{within}{after}",
            Paint(DIM, format_args!("{:>margin$} |", place.line))
        )?;
        let underline = format!(
            "{} {part}",
            mark.to_string().repeat(within.chars().count().max(1))
        );
        let indent = before.chars().count();
        writeln!(
            out,
            "{:margin$} {} {:indent$}{}",
            "",
            Paint(DIM, "|"),
            "",
            Paint(style, underline.trim_end())
        )?;
    }
    let flag = finding.fix.as_ref().map_or("", |fix| {
        if fix.safety == Safety::Safe {
            " (--fix)"
        } else {
            " (--unsafe-fixes)"
        }
    });
    writeln!(
        out,
        "{:margin$} {} {}: {}{flag}\n",
        "",
        Paint(DIM, "="),
        Paint(BOLD, "help"),
        Safe(&finding.help)
    )
}

/// The text before, within and after a place, made safe for a terminal.
fn crop(line: &str, place: Place) -> [String; 3] {
    let start = place.column as usize - 1;
    let (skipped, length) = (
        start.saturating_sub(BEFORE),
        ((place.end_column - place.column) as usize).min(WIDTH),
    );
    let mut characters = line
        .chars()
        .skip(skipped)
        .map(|c| if c == '\t' { ' ' } else { c });
    let counts = [
        start - skipped,
        length,
        WIDTH.saturating_sub(start - skipped + length),
    ];
    let [before, within, after] =
        counts.map(|count| Safe(characters.by_ref().take(count).collect::<String>()).to_string());
    [
        if skipped > 0 {
            format!("…{before}")
        } else {
            before
        },
        within,
        if characters.next().is_some() {
            after + "…"
        } else {
            after
        },
    ]
}
