use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "comment-in-rule",
    Severity::Warning,
    "A `#` starts a comment even in the middle of a path, so the rule is shorter than it looks and closes\n\
     more. `Disallow: /#/account` closes the whole site. Robots never send the part of a URL after `#`.",
    "remove the rule, or write %23 for a # that is part of the path",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for rule in file.rules().filter(|rule| !rule.value_bytes().is_empty()) {
        if matches!(file.text[rule.span().end..], [b'#', next, ..] if next.is_ascii_graphic() && next != b'#')
        {
            let message = format!(
                "# starts a comment, so robots read only `{}: {}`",
                rule.key().name(),
                shown(rule.value())
            );
            report.add(rule.span().end..rule.span().end + 1, message);
        }
    }
}
