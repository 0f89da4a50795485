use std::collections::HashSet;

use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "sensitive-path",
    Severity::Warning,
    "The file points to backups, secrets, version control or the like. robots.txt is public and is no\n\
     access control: it tells the curious where to look. Stock paths such as `/wp-admin/` are not\n\
     reported.",
    "protect it with a password or take it off the server, and drop the line",
);

const NAMES: [&str; 17] = [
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
const WORDS: [&str; 6] = ["backup", "backups", "dbdump", "sqldump", "dumps", "apikeys"];
const ENDINGS: [&str; 6] = [".sql", ".sql.gz", ".bak", ".pem", ".key", ".sqlite"];

fn is_sensitive(segment: &str) -> bool {
    let words: Vec<&str> = segment
        .split(['-', '_', '.'])
        .filter(|word| !word.is_empty())
        .collect();
    // Longer runs of words are the titles of articles. A star names no file.
    NAMES.contains(&segment)
        || words.len() <= 3
            && !segment.ends_with(".html")
            && (words.iter().any(|word| WORDS.contains(word))
                || words.len() == 2 && words[0] == "secret" && is_store(words[1]))
        || ENDINGS.iter().any(|ending| {
            segment
                .strip_suffix(ending)
                .is_some_and(|stem| !stem.is_empty() && !stem.ends_with('*'))
        })
}

fn is_store(word: &str) -> bool {
    [
        "admin", "keys", "files", "data", "txt", "docs", "area", "stuff",
    ]
    .contains(&word)
}

pub(super) fn check(file: &File, report: &mut Report) {
    let mut seen = HashSet::new();
    for rule in file.with_key(Key::Disallow) {
        let value = rule.value().to_ascii_lowercase();
        let path = value.split('?').next().unwrap_or_default();
        if path
            .split('/')
            .take(4)
            .any(|segment| is_sensitive(segment.trim_end_matches(['*', '$'])))
            && seen.insert(value.clone())
        {
            report.add(
                rule.value_span(),
                format!(
                    "this tells everyone about {}, and keeps no one out",
                    shown(rule.value())
                ),
            );
        }
    }
}
