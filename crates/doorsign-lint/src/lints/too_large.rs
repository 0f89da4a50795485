use doorsign::robots::{GOOGLE_FILE_BYTES, Record};

use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "too-large",
    Severity::Error,
    "Google reads the first 500 KiB and ignores the rest, and RFC 9309 lets every robot do the same.\n\
     Yandex takes a larger file as no rules at all. doorsign itself reads 4 MiB.",
    "shorten the file; a few patterns with * can replace many paths",
);

pub(super) fn check(file: &File, report: &mut Report) {
    if file.document.body().len() > GOOGLE_FILE_BYTES {
        let cut = file
            .records
            .iter()
            .find(|record| record.span().end > GOOGLE_FILE_BYTES)
            .or(file.records.last());
        let ours = if file.document.is_cut() {
            "; past the limit of 4 MiB, nothing is linted"
        } else {
            ""
        };
        report.add(
            cut.map_or(0..0, Record::span),
            format!("the file is over 500 KiB, and Google stops reading about here{ours}"),
        );
    }
}
