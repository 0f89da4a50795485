//! Holds `diff` to brute force on a tiny alphabet.

use doorsign::{Agent, Dialect, RobotsTxt, Rules};
use doorsign_lint::{Change, Options, Safety, diff, fix};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn default_group(rules: &str) -> String {
    format!("User-agent: *\n{rules}")
}

/// What `diff` reports for one robot when the rules of the default group change.
fn changes(old: &str, new: &str, robot: &Agent) -> Vec<Change> {
    let old = RobotsTxt::parse(default_group(old));
    let new = RobotsTxt::parse(default_group(new));
    let mut differences = diff(&old, &new, std::slice::from_ref(robot)).differences;
    match differences.pop() {
        Some(difference) => difference.changes,
        None => Vec::new(),
    }
}

/// Every path that is a slash and at most `longest` pieces of the alphabet.
pub fn paths(alphabet: &[&str], longest: usize) -> Vec<String> {
    let mut all = vec!["/".to_owned()];
    let mut longest_so_far = all.clone();
    for _ in 0..longest {
        let mut longer = Vec::new();
        for path in &longest_so_far {
            longer.extend(alphabet.iter().map(|piece| format!("{path}{piece}")));
        }
        all.extend_from_slice(&longer);
        longest_so_far = longer;
    }
    all
}

/// One to five rule lines whose patterns are made of these pieces.
fn any_rules(pieces: &'static [&str]) -> impl Strategy<Value = Vec<String>> {
    let key = select(&["Allow", "Disallow"][..]);
    let start = select(&["/", "/", "/*", "*"][..]);
    let middle = vec(select(pieces), 0..4);
    let end = select(&["", "", "$"][..]);
    let line = (key, start, middle, end)
        .prop_map(|(key, start, middle, end)| format!("{key}: {start}{}{end}\n", middle.concat()));
    vec(line, 1..6)
}

/// Checks that every change which `diff` reports is real, and that it reports one if any path shows one.
///
/// The new file lacks the first rule of the old one and gains at most one of `extra`, so that the
/// two often mean the same.
fn agrees_with_brute_force(
    old_rules: &[String],
    extra: &[String],
    paths: &[String],
) -> Result<(), TestCaseError> {
    let old = old_rules.concat();
    let mut new = old_rules[1..].concat();
    let gains_a_rule = extra.len() % 2 == 1;
    if gains_a_rule {
        new.push_str(&extra[0]);
    }
    for dialect in Dialect::ALL {
        let robot = Agent::new("a").with_dialect(dialect);
        let before = Rules::parse(default_group(&old), &robot);
        let after = Rules::parse(default_group(&new), &robot);
        let found = changes(&old, &new, &robot);
        for change in &found {
            let Change::Verdict { path, old, new } = change else {
                return Err(TestCaseError::fail(format!("undecided in {dialect}")));
            };
            prop_assert_eq!(before.allows(path), old.allowed);
            prop_assert_eq!(after.allows(path), new.allowed);
            prop_assert_ne!(old.allowed, new.allowed);
        }
        if found.is_empty() {
            let missed = paths
                .iter()
                .find(|path| before.allows(path) != after.allows(path));
            prop_assert_eq!(missed, None, "in {}", dialect);
        }
    }
    Ok(())
}

/// The search gives up on some rules that have a star, a query, and an escaped slash before the query.
fn may_be_undecidable(rule: &str) -> bool {
    match rule.split_once('?') {
        Some((path, _query)) => rule.contains('*') && path.contains("%2F"),
        None => false,
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn on_two_letters_and_a_slash(
        old in any_rules(&["a", "b", "/", "*"]),
        extra in any_rules(&["a", "b", "*"]),
    ) {
        agrees_with_brute_force(&old, &extra, &paths(&["a", "b", "/", "z"], 5))?;
    }

    #[test]
    fn on_escapes_in_the_query(
        old in any_rules(&["?", "/", "%2F", "a"]),
        extra in any_rules(&["?", "/", "%2F"]),
    ) {
        prop_assume!(!old.iter().chain(&extra).any(|rule| may_be_undecidable(rule)));
        agrees_with_brute_force(&old, &extra, &paths(&["?", "/", "%2F", "a"], 5))?;
    }

    #[test]
    fn safe_fixes_keep_every_verdict_and_settle(rules in any_rules(&["a", "b", "/", "*"])) {
        let body = default_group(&rules.concat());
        let fixed = fix(body.as_bytes(), Safety::Safe, &Options::default()).body;
        let before = Rules::parse(&body, &Agent::unnamed());
        let after = Rules::parse(&fixed, &Agent::unnamed());
        for path in paths(&["a", "b", "/"], 4) {
            prop_assert_eq!(before.allows(&path), after.allows(&path), "{}", path);
        }
        prop_assert!(fix(&fixed, Safety::Safe, &Options::default()).counts.is_empty());
    }
}

#[test]
fn a_change_that_only_two_wildcards_together_show() {
    let found = changes(
        "Disallow: /*.pdf\nAllow: /*/public/",
        "Disallow: /*.pdf",
        &Agent::unnamed(),
    );
    assert!(
        matches!(&found[..], [Change::Verdict { path, .. }] if path.contains(".pdf") && path.contains("/public/")),
        "{found:?}"
    );
}

#[test]
fn past_its_budget_the_answer_is_undecided() {
    let stars = |letter: &str| format!("/{}", format!("*{letter}").repeat(30));
    let old = format!(
        "Disallow: {}\nDisallow: /*b{}\n",
        stars("b"),
        "*".repeat(99)
    );
    assert_eq!(
        changes(
            &old,
            &format!("{old}Allow: {}", stars("a")),
            &Agent::unnamed()
        ),
        [Change::Undecided]
    );
}

#[test]
fn changed_records_are_reported() {
    let record = |key: &str, old: &str, new: &str| Change::Record {
        key: key.into(),
        old: Some(old.into()),
        new: Some(new.into()),
    };
    assert_eq!(
        changes("Crawl-delay: 1.0", "Crawl-delay: 5", &Agent::unnamed()),
        [record("Crawl-delay", "1", "5")]
    );
    assert_eq!(
        diff(
            &RobotsTxt::parse("Sitemap: /a"),
            &RobotsTxt::parse("sitemap: /b"),
            &[]
        )
        .file_changes,
        [record("Sitemap", "/a", "/b")]
    );
}
