use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "comment-in-rule",
    Severity::Warning,
    "A `#` starts a comment even in the middle of a path, so the rule is shorter than it looks and\n\
     matches more. `Disallow: /#/account` blocks the whole site. Robots never send the part of a URL\n\
     that follows `#`.",
    "remove the rule, or write %23 for a # that is part of the path",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for rule in file.rules() {
        let end = rule.span().end;
        if rule.value_bytes().is_empty() || !looks_like_fragment(&file.text[end..]) {
            continue;
        }
        let message = format!(
            "# starts a comment, so robots read only `{}: {}`",
            rule.key().name(),
            shortened(rule.value())
        );
        findings.add(end..end + 1, message);
    }
}

/// A `#` that is followed by a space or by another `#` is meant as a comment.
fn looks_like_fragment(after_path: &[u8]) -> bool {
    match after_path {
        [b'#', next, ..] => next.is_ascii_graphic() && *next != b'#',
        _ => false,
    }
}
