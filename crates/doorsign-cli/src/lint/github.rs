//! Findings as the workflow commands that GitHub Actions shows as annotations.

use std::io::{self, Write};

use doorsign_lint::{FindingRow, Severity};

use crate::output::Safe;

pub(super) fn write_annotation(out: &mut impl Write, row: FindingRow) -> io::Result<()> {
    let finding = row.finding;
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    // GitHub shows `%0A` as a line break.
    writeln!(
        out,
        "::{level} file={file},line={line},col={column},title={code}::{message}%0Ahelp: {help}",
        file = escape_property(row.file),
        line = finding.place.line,
        column = finding.place.column,
        code = finding.code,
        message = escape_message(&finding.message),
        help = escape_message(&finding.help),
    )
}

/// `Safe` escapes line breaks, so text from the file cannot start a command of its own.
fn escape_message(text: &str) -> String {
    Safe(text).to_string().replace('%', "%25")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
