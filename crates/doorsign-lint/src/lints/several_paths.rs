use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "several-paths",
    Severity::Warning,
    "The rule lists several paths, but a rule can hold only one. Some robots split the list. Google reads\n\
     it as one path with spaces in it, which matches nothing.",
    "put each path on its own line",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for rule in file.rules() {
        if !rule.value_bytes().iter().any(u8::is_ascii_whitespace) {
            continue;
        }
        let value = rule.value();
        let Some(paths) = listed_paths(&value) else {
            continue;
        };
        let message = format!(
            "Google reads these {} paths as one, which matches nothing",
            paths.len()
        );
        let finding = findings.add(rule.value_span(), message);

        // `/a /` is more likely a stray space than a wish to block the whole site.
        let lists_root = paths.contains(&"/");
        // Bytes that are not UTF-8 have been replaced in `value`, so writing it back would damage the path.
        let has_lost_bytes = value.contains(char::REPLACEMENT_CHARACTER);
        if !lists_root && !has_lost_bytes {
            let separator = format!("{}{}: ", file.line_ending(), rule.key().name());
            finding.fix_by_replacing(Safety::Unsafe, rule.value_span(), paths.join(&separator));
        }
    }
}

/// The paths in a rule's value, if it is a list of them.
pub(super) fn listed_paths(value: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = value
        .split_ascii_whitespace()
        .map(|word| word.trim_end_matches(','))
        .collect();
    let is_list = words.len() > 1 && words.iter().all(|word| word.starts_with('/'));
    is_list.then_some(words)
}
