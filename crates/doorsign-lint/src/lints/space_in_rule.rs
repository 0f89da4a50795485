use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "space-in-rule",
    Severity::Warning,
    "A URL has `%20` where a path has a space. Google compares the rule's raw space with that, so the\n\
     rule never matches.",
    "write each space as %20, or put a # before a remark",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for rule in file.rules().filter(|rule| {
        matches!(rule.value_bytes(), [b'/' | b'*', ..]) && rule.value_bytes().contains(&b' ')
    }) {
        if super::several_paths::paths(&rule.value()).is_none() {
            let escaped = rule
                .value_bytes()
                .split(|&byte| byte == b' ')
                .collect::<Vec<_>>()
                .join(&b"%20"[..]);
            report
                .add(
                    rule.value_span(),
                    "Google never matches a rule with a space in it",
                )
                .edit(Safety::Unsafe, rule.value_span(), escaped);
        }
    }
}
