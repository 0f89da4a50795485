use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "run-together-lines",
    Severity::Error,
    "Two records stand on one line, often because line ends were lost. Google reads the line as one\n\
     record and misses the rest; other robots split it. Splitting can therefore ban Googlebot, so the fix\n\
     is not a safe one.",
    "put each record on a line of its own",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for line in file
        .records
        .chunk_by(|one, next| one.line() == next.line())
        .filter(|line| line.len() > 1)
    {
        let message = format!(
            "{} records share this line, and Google reads them as one",
            line.len()
        );
        let finding = report.add(line[1].span(), message);
        for pair in line.windows(2) {
            finding.edit(
                Safety::Unsafe,
                pair[0].span().end..pair[1].span().start,
                file.line_end(),
            );
        }
    }
}
