use std::collections::HashSet;

use doorsign::robots::{Key, Record};

use crate::finding::and_more;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "broad-prefix",
    Severity::Note,
    "A rule matches every path that starts with it, so `Disallow: /forum` also blocks `/forum-rules` and\n\
     `/forums.html`. The lint reports a single word with no final slash, in a file whose other rules\n\
     mostly have one. Words that usually name pages, such as `/search`, are not reported.",
    "if you mean only the folder, end the path with /, and add a rule that ends in $ for the page itself",
);

/// These words usually name a page and not a folder, so a final slash would be wrong.
const PAGE_NAMES: [&str; 22] = [
    "search",
    "login",
    "logout",
    "signin",
    "signup",
    "register",
    "cart",
    "checkout",
    "account",
    "admin",
    "basket",
    "profile",
    "password",
    "settings",
    "preview",
    "print",
    "error",
    "auth",
    "oauth",
    "subscribe",
    "unsubscribe",
    "redirect",
];

/// A longer word is unlikely to be the start of an unrelated path.
const MAX_WORD_LENGTH: usize = 8;

/// An author who writes more one-word rules than this does so on purpose.
const MAX_ACCIDENTAL_RULES: usize = 2;

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let mut word_rules: Vec<Record> = file
        .records_with_key(Key::Disallow)
        .filter(|rule| is_one_short_word(rule.value_bytes()))
        .collect();
    if word_rules.is_empty() || word_rules.len() > MAX_ACCIDENTAL_RULES {
        return;
    }

    let folders: HashSet<&[u8]> = file
        .rules()
        .filter_map(|rule| rule.value_bytes().strip_suffix(b"/"))
        .collect();
    let other_rule_count = file.records_with_key(Key::Disallow).count() - word_rules.len();
    let usually_ends_with_slash = 2 * folders.len() >= other_rule_count;
    if !usually_ends_with_slash {
        return;
    }

    // An author who writes both `/forum` and `/forum/` knows the difference.
    word_rules.retain(|rule| !folders.contains(rule.value_bytes()));
    word_rules.dedup_by_key(|rule| rule.value_bytes());
    let Some((rule, others)) = word_rules.split_first() else {
        return;
    };
    let word = rule.value();
    let message = format!(
        "this rule blocks {word}-news and {word}s.html as well as {word}/{}",
        and_more(others.len())
    );
    let finding = findings.add(rule.value_span(), message);
    finding.example = Some(format!("{word}-news"));
}

fn is_one_short_word(path: &[u8]) -> bool {
    let Some(word) = path.strip_prefix(b"/") else {
        return false;
    };
    (1..=MAX_WORD_LENGTH).contains(&word.len())
        && word.iter().all(u8::is_ascii_lowercase)
        && !PAGE_NAMES.iter().any(|page| page.as_bytes() == word)
}
