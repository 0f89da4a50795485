use doorsign::robots::GOOGLE_FILE_BYTES;

use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "too-large",
    Severity::Error,
    "The file is larger than 500 KiB. Google ignores everything after that, and RFC 9309 lets every robot\n\
     do the same. Yandex treats a larger file as having no rules at all. doorsign itself reads 4 MiB.",
    "shorten the file; a few patterns with * can replace many paths",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    if file.document.body().len() <= GOOGLE_FILE_BYTES {
        return;
    }
    let first_unread = file
        .records
        .iter()
        .find(|record| record.span().end > GOOGLE_FILE_BYTES);
    let span = match first_unread.or(file.records.last()) {
        Some(record) => record.span(),
        None => 0..0,
    };
    let mut message =
        "the file is larger than 500 KiB, and Google stops reading near here".to_owned();
    if file.document.is_cut() {
        message += "; the text after the limit of 4 MiB was not checked";
    }
    findings.add(span, message);
}
