use std::collections::HashSet;

use doorsign::robots::{Key, Record};

use crate::file::{File, Report};
use crate::finding::and_more;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "broad-prefix",
    Severity::Note,
    "A rule is a prefix: `Disallow: /forum` also closes `/forum-rules` and `/forums.html`. The lint\n\
     reports a single word without a slash in a file whose other rules mostly end in one. Words that usually\n\
     name pages, such as `/search`, are left alone.",
    "end it with / if only the folder is meant, and add a rule that ends in $ for the page itself",
);

const PAGES: [&str; 22] = [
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

pub(super) fn check(file: &File, report: &mut Report) {
    let is_word = |rule: &Record| match rule.value_bytes() {
        [b'/', word @ ..] => {
            (1..=8).contains(&word.len())
                && word.iter().all(u8::is_ascii_lowercase)
                && !PAGES.iter().any(|page| page.as_bytes() == word)
        }
        _ => false,
    };
    let words: Vec<Record> = file.with_key(Key::Disallow).filter(is_word).collect();
    // An owner who writes both forms knows the difference.
    let folders: HashSet<&[u8]> = file
        .rules()
        .filter(|_| !words.is_empty())
        .filter_map(|rule| rule.value_bytes().strip_suffix(b"/"))
        .collect();
    // So does one who writes many rules like this, or few with a slash.
    let others = file.with_key(Key::Disallow).count() - words.len();
    if words.len() > 2 || 2 * folders.len() < others {
        return;
    }
    let mut seen = HashSet::new();
    let mut words = words
        .iter()
        .filter(|rule| !folders.contains(rule.value_bytes()) && seen.insert(rule.value_bytes()));
    if let Some(rule) = words.next() {
        let word = rule.value();
        let message = format!(
            "this closes {word}-news and {word}s.html as well as {word}/{}",
            and_more(words.count())
        );
        report
            .add(rule.value_span(), message)
            .example(format!("{word}-news"));
    }
}
