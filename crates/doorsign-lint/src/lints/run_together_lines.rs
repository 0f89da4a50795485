use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "run-together-lines",
    Severity::Error,
    "Several records share one line, often because the line breaks were lost. Google reads the line as\n\
     one record and misses the rest, while some other robots split it. Splitting the line can therefore\n\
     block Googlebot, so the fix is not a safe one.",
    "put each record on its own line",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let lines = file
        .records
        .chunk_by(|record, next| record.line() == next.line());
    for records in lines {
        let Some(second) = records.get(1) else {
            continue;
        };
        let message = format!(
            "{} records share this line, and Google reads them as one",
            records.len()
        );
        let finding = findings.add(second.span(), message);
        for [record, next] in records.array_windows() {
            let gap = record.span().end..next.span().start;
            finding.fix_by_replacing(Safety::Unsafe, gap, file.line_ending());
        }
    }
}
