use std::ops::Range;

use doorsign::robots::Record;

use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "invisible-character",
    Severity::Warning,
    "The line contains a no-break space, a zero-width character, a control character or a second byte\n\
     order mark. These usually come from pasted text. Robots read the character as part of the key or\n\
     the path, so the line has no effect.",
    "delete the character, or retype the line",
);

struct InvisibleCharacter {
    character: char,
    span: Range<usize>,
}

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    if is_printable_ascii(file.text) {
        return;
    }
    let mut lines: Vec<u32> = file.records.iter().map(Record::line).collect();
    lines.dedup();
    for line in lines {
        let invisibles = invisible_characters(file, line);
        let Some(first) = invisibles.first() else {
            continue;
        };
        let message = format!(
            "this line contains the invisible character U+{:04X}, which robots read as part of the key or value",
            u32::from(first.character)
        );
        let finding = findings.add(first.span.clone(), message);
        for invisible in invisibles {
            if invisible.character.is_whitespace() {
                finding.fix_by_replacing(Safety::Unsafe, invisible.span, " ");
            } else {
                finding.fix_by_deleting(Safety::Unsafe, invisible.span);
            }
        }
    }
}

fn is_printable_ascii(text: &[u8]) -> bool {
    // Nearly every file passes, and a loop with no early exit lets the compiler test many bytes at once.
    let mut is_printable = true;
    for &byte in text {
        is_printable &= matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    }
    is_printable
}

fn invisible_characters(file: &LintedFile, line: u32) -> Vec<InvisibleCharacter> {
    let line_span = file.line_span(line);
    let text = text_before_comment(&file.text[line_span.clone()]);
    let mut found = Vec::new();
    for (offset, character) in text.char_indices() {
        if is_invisible(character) && !is_part_of_spelling(character, &text[..offset]) {
            let start = line_span.start + offset;
            found.push(InvisibleCharacter {
                character,
                span: start..start + character.len_utf8(),
            });
        }
    }
    found
}

/// The line up to its comment, or up to its first byte that is not UTF-8.
fn text_before_comment(line: &[u8]) -> &str {
    let end = memchr::memchr(b'#', line).unwrap_or(line.len());
    match line[..end].utf8_chunks().next() {
        Some(chunk) => chunk.valid(),
        None => "",
    }
}

fn is_invisible(character: char) -> bool {
    match character {
        // These are the no-break space, the soft hyphen, the word joiner, the wide space and the byte order mark.
        '\u{A0}' | '\u{AD}' | '\u{2060}' | '\u{3000}' | '\u{FEFF}' => true,
        // These are typographic spaces, zero-width characters, separators and direction marks.
        '\u{2000}'..='\u{200F}' | '\u{2028}'..='\u{202F}' => true,
        _ => character.is_control() && !character.is_ascii_whitespace(),
    }
}

/// The zero-width joiner and non-joiner belong to the spelling of Persian and Indic words.
fn is_part_of_spelling(character: char, text_before: &str) -> bool {
    let is_joiner = matches!(character, '\u{200C}' | '\u{200D}');
    is_joiner && text_before.ends_with(|previous: char| !previous.is_ascii())
}
