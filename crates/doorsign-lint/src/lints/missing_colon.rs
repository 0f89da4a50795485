use doorsign::robots::{Key, Record};

use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "missing-colon",
    Severity::Warning,
    "Google and doorsign read two words as a key and a value. Most other robots skip the line, and all do\n\
     if it holds more.",
    "put a colon after the key",
);

/// The length of the key that starts a line which could not be read for want of its colon.
pub(super) fn unread_key(file: &File, record: Record) -> Option<usize> {
    let line = &file.text[record.span()];
    let starts = |(name, _): &(&str, Key)| {
        let after = line
            .get(..name.len())
            .filter(|start| start.eq_ignore_ascii_case(name.as_bytes()))
            .map(|_| &line[name.len()..]);
        after.is_some_and(|after| {
            matches!(
                after.trim_ascii_start(),
                [b'/' | b'*', ..] | [b'h', b't', b't', b'p', ..]
            )
        })
    };
    matches!(record.key(), Key::Unknown | Key::Malformed)
        .then(|| Key::known().find(starts))
        .flatten()
        .map(|(name, _)| name.len())
}

pub(super) fn check(file: &File, report: &mut Report) {
    for &record in &file.records {
        if record.repairs().missing_colon && record.key() != Key::Unknown {
            let end = record.name_span().end;
            report
                .add(
                    record.name_span(),
                    "without a colon, many robots skip this line",
                )
                .edit(file.safe_if_read_alike(), end..end, ":");
        } else if let Some(end) =
            unread_key(file, record).map(|length| record.span().start + length)
        {
            let finding = report.add(
                record.span().start..end,
                "without a colon after the key, robots cannot read this line",
            );
            finding
                .severity(Severity::Error)
                .edit(Safety::Unsafe, end..end, ":");
        }
    }
}
