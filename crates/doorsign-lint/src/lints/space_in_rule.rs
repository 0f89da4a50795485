use super::several_paths;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "space-in-rule",
    Severity::Warning,
    "The path contains a space, which a URL writes as `%20`. Google does not treat the two as equal, so\n\
     for Google the rule never matches.",
    "write each space as %20, or put a # before a comment",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for rule in file.rules() {
        let path = rule.value_bytes();
        if !path.contains(&b' ') {
            continue;
        }
        // The lints `missing-slash` and `several-paths` report these cases.
        if rule.lacks_slash() || several_paths::listed_paths(&rule.value()).is_some() {
            continue;
        }
        let message = "this path contains a space, so Google never matches it";
        let finding = findings.add(rule.value_span(), message);
        finding.fix_by_replacing(Safety::Unsafe, rule.value_span(), escape_spaces(path));
    }
}

fn escape_spaces(path: &[u8]) -> Vec<u8> {
    let words: Vec<&[u8]> = path.split(|&byte| byte == b' ').collect();
    words.join(b"%20".as_slice())
}
