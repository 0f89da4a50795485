use crate::audience::AudienceRule;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "unmatchable-rule",
    Severity::Warning,
    "The rule matches no URL, or none that the site is likely to have. Robots remove `.` and `..`\n\
     segments from a URL before matching it, `$` marks the end only as the last character, and robots.txt\n\
     does not support regular expressions.",
    "write the path as it appears in a URL; only * and a final $ are special",
);

const REGEX_SYNTAX: [&str; 6] = ["\\.", "\\?", "\\d", "[0-9]", "[a-z]", "(.*)"];

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for audience in &file.audiences {
        for rule in audience.rules() {
            if let Some(message) = problem(rule) {
                findings.add(rule.record.value_span(), message);
            }
        }
    }
}

fn problem(rule: AudienceRule) -> Option<&'static str> {
    if rule.is_unmatchable {
        return Some("URLs never contain a . or .. segment, so this rule matches nothing");
    }
    // Few rules have any of these bytes, so this test saves the searches below.
    let mut bytes = rule.record.value_bytes().iter();
    if !bytes.any(|byte| matches!(byte, b'$' | b'\\' | b'[' | b'(')) {
        return None;
    }
    let value = rule.record.value();
    if has_misplaced_anchor(&value) {
        Some("this $ is not the last character, so it matches only a dollar sign")
    } else if REGEX_SYNTAX.iter().any(|syntax| value.contains(syntax)) {
        Some(
            "robots.txt does not support regular expressions, so these characters match only themselves",
        )
    } else {
        None
    }
}

/// A `$` directly after a slash is probably a real dollar sign in a folder's name.
fn has_misplaced_anchor(value: &str) -> bool {
    let continues_after_dollar = value.contains("$*") || value.contains("$/");
    let dollar_starts_segment = value.contains("/$*") || value.contains("/$/");
    continues_after_dollar && !dollar_starts_segment
}
