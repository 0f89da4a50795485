use std::collections::HashSet;

use doorsign::robots::Key;

use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "sensitive-path",
    Severity::Warning,
    "The rule points to backups, secrets, version control or similar files. Anyone can read robots.txt,\n\
     and it does not stop anyone from fetching a path, so the rule shows attackers where to look.\n\
     Standard paths such as `/wp-admin/` are not reported.",
    "protect the path with a password or take it off the server, and remove the line",
);

/// These are sensitive as a whole file or folder name.
const SENSITIVE_NAMES: [&str; 17] = [
    ".git",
    ".svn",
    ".hg",
    ".env",
    ".ssh",
    ".aws",
    ".htpasswd",
    "passwd",
    "id_rsa",
    "wp-config.php",
    "config.php",
    "passwords.txt",
    "phpmyadmin",
    "credentials",
    "confidential",
    "secret",
    "secrets",
];

/// These are sensitive as one word of a name, as in `db_backup`.
const SENSITIVE_WORDS: [&str; 6] = ["backup", "backups", "dbdump", "sqldump", "dumps", "apikeys"];

/// "Secret" is common in titles, so it counts only before one of these words.
const WORDS_AFTER_SECRET: [&str; 8] = [
    "admin", "keys", "files", "data", "txt", "docs", "area", "stuff",
];

const SENSITIVE_EXTENSIONS: [&str; 6] = [".sql", ".sql.gz", ".bak", ".pem", ".key", ".sqlite"];

/// A name with more words than this is probably the title of an article.
const MAX_WORDS: usize = 3;

/// Only the start of a path is checked. The empty segment before the first slash counts as one.
const MAX_SEGMENTS: usize = 4;

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let mut reported = HashSet::new();
    for rule in file.records_with_key(Key::Disallow) {
        let pattern = rule.value().to_ascii_lowercase();
        if !is_sensitive_pattern(&pattern) {
            continue;
        }
        let is_first_mention = reported.insert(pattern);
        if is_first_mention {
            let message = format!(
                "this rule reveals {} to anyone who reads the file, and does not protect it",
                shortened(rule.value())
            );
            findings.add(rule.value_span(), message);
        }
    }
}

fn is_sensitive_pattern(pattern: &str) -> bool {
    let path = pattern.split('?').next().unwrap_or_default();
    path.split('/').take(MAX_SEGMENTS).any(|segment| {
        let name = segment.trim_end_matches(['*', '$']);
        SENSITIVE_NAMES.contains(&name) || has_sensitive_word(name) || has_sensitive_extension(name)
    })
}

fn has_sensitive_word(name: &str) -> bool {
    let words: Vec<&str> = name
        .split(['-', '_', '.'])
        .filter(|word| !word.is_empty())
        .collect();
    if words.len() > MAX_WORDS || name.ends_with(".html") {
        return false;
    }
    if let ["secret", second_word] = words[..]
        && WORDS_AFTER_SECRET.contains(&second_word)
    {
        return true;
    }
    words.iter().any(|word| SENSITIVE_WORDS.contains(word))
}

/// A pattern such as `*.sql` names no particular file, so it reveals nothing.
fn has_sensitive_extension(name: &str) -> bool {
    SENSITIVE_EXTENSIONS
        .iter()
        .filter_map(|extension| name.strip_suffix(extension))
        .any(|stem| !stem.is_empty() && !stem.ends_with('*'))
}
