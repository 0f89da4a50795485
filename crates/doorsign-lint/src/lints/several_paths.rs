use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "several-paths",
    Severity::Warning,
    "A rule holds one path. Some robots split a list; Google reads it as one path with spaces in it,\n\
     which matches nothing.",
    "give each path a line of its own",
);

/// The paths, if the value is a list of them.
pub(super) fn paths(value: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = value
        .split_ascii_whitespace()
        .map(|word| word.trim_end_matches(','))
        .collect();
    (words.len() > 1 && words.iter().all(|word| word.starts_with('/'))).then_some(words)
}

pub(super) fn check(file: &File, report: &mut Report) {
    for rule in file
        .rules()
        .filter(|rule| rule.value_bytes().iter().any(u8::is_ascii_whitespace))
    {
        let value = rule.value();
        let Some(paths) = paths(&value) else { continue };
        let finding = report.add(
            rule.value_span(),
            format!(
                "Google reads these {} paths as one, which matches nothing",
                paths.len()
            ),
        );
        // `/a /` is more likely a stray space than a wish to close the whole site.
        if !paths.contains(&"/") && !value.contains('\u{FFFD}') {
            finding.edit(
                Safety::Unsafe,
                rule.value_span(),
                paths.join(&format!("{}{}: ", file.line_end(), rule.key().name())),
            );
        }
    }
}
