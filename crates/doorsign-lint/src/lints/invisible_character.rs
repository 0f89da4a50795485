use doorsign::robots::Record;

use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "invisible-character",
    Severity::Warning,
    "A no-break space, a zero-width character, a control character or a second byte order mark stands in\n\
     a record. It usually comes from pasting. Robots take it as part of the key or the path, so the line\n\
     does nothing.",
    "delete the character, or retype the line",
);

fn is_invisible(c: char) -> bool {
    c.is_control() && !c.is_ascii_whitespace()
        || matches!(c, '\u{A0}' | '\u{AD}' | '\u{2000}'..='\u{200F}' | '\u{2028}'..='\u{202F}' | '\u{2060}' | '\u{3000}' | '\u{FEFF}')
}

pub(super) fn check(file: &File, report: &mut Report) {
    let mut lines: Vec<u32> = file.records.iter().map(Record::line).collect();
    lines.dedup();
    if file.text.iter().fold(true, |plain, &byte| {
        plain & matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r')
    }) {
        return;
    }
    for span in lines.into_iter().map(|line| file.line_span(line)) {
        let content = file.text[span.clone()]
            .split(|&byte| byte == b'#')
            .next()
            .unwrap_or_default();
        let text = content
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        // Joiners belong to the spelling of Persian and Indic words.
        let is_spelling = |at: usize, c: char| {
            matches!(c, '\u{200C}' | '\u{200D}')
                && !text[..at].ends_with(|before: char| before.is_ascii())
        };
        let found: Vec<_> = text
            .char_indices()
            .filter(|&(at, c)| is_invisible(c) && (at == 0 || !is_spelling(at, c)))
            .collect();
        let place = |&(at, c): &(usize, char)| span.start + at..span.start + at + c.len_utf8();
        let Some(first) = found.first() else { continue };
        let finding = report.add(
            place(first),
            format!(
                "U+{:04X} is invisible, but robots read it as part of the record",
                u32::from(first.1)
            ),
        );
        for character in &found {
            finding.edit(
                Safety::Unsafe,
                place(character),
                if character.1.is_whitespace() { " " } else { "" },
            );
        }
    }
}
