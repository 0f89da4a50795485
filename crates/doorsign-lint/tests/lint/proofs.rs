//! Holds `diff` to brute force on a tiny alphabet.

use doorsign::{Agent, Dialect, RobotsTxt};
use doorsign_lint::{Change, Options, Safety, diff, fix};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn changes(old: &str, new: &str, robot: &Agent) -> Vec<Change> {
    let [old, new] = [old, new].map(|rules| RobotsTxt::parse(format!("User-agent: *\n{rules}")));
    diff(&old, &new, std::slice::from_ref(robot))
        .differences
        .pop()
        .map(|difference| difference.changes)
        .unwrap_or_default()
}

pub fn paths(alphabet: &[&str], longest: usize) -> Vec<String> {
    let mut all = vec!["/".to_owned()];
    let mut from = 0;
    for _ in 0..longest {
        let longer: Vec<_> = all[from..]
            .iter()
            .flat_map(|path| alphabet.iter().map(move |piece| format!("{path}{piece}")))
            .collect();
        from = all.len();
        all.extend(longer);
    }
    all
}

fn rules(pieces: &'static [&str]) -> impl Strategy<Value = Vec<String>> {
    let rule = (
        select(&["Allow", "Disallow"][..]),
        select(&["/", "/", "/*", "*"][..]),
        vec(select(pieces), 0..4),
        select(&["", "", "$"][..]),
    );
    vec(
        rule.prop_map(|(key, start, middle, end)| {
            format!("{key}: {start}{}{end}\n", middle.concat())
        }),
        1..6,
    )
}

/// `new` is `old` less its first rule, with at most one other, so that the two are often the same in meaning.
fn agrees_with_brute_force(
    old: &[String],
    extra: &[String],
    paths: &[String],
) -> Result<(), TestCaseError> {
    let (old, new) = (
        old.concat(),
        [&old[1..], &extra[..extra.len() % 2]].concat().concat(),
    );
    for dialect in Dialect::ALL {
        let robot = Agent::new("a").with_dialect(dialect);
        let [before, after] = [&old, &new]
            .map(|rules| doorsign::Rules::parse(format!("User-agent: *\n{rules}"), &robot));
        let found = changes(&old, &new, &robot);
        for change in &found {
            let Change::Verdict { path, old, new } = change else {
                return Err(TestCaseError::fail(format!("undecided in {dialect}")));
            };
            prop_assert!(
                before.allows(path) == old.allowed
                    && after.allows(path) == new.allowed
                    && old.allowed != new.allowed
            );
        }
        let missed = paths
            .iter()
            .find(|path| found.is_empty() && before.allows(path) != after.allows(path));
        prop_assert_eq!(missed, None, "in {}", dialect);
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn on_two_letters_and_a_slash(old in rules(&["a", "b", "/", "*"]), extra in rules(&["a", "b", "*"])) {
        agrees_with_brute_force(&old, &extra, &paths(&["a", "b", "/", "z"], 5))?;
    }

    #[test]
    fn on_escapes_in_the_query(old in rules(&["?", "/", "%2F", "a"]), extra in rules(&["?", "/", "%2F"])) {
        let is_beyond = |rule: &String| rule.contains('*') && rule.split('?').next().unwrap().contains("%2F") && rule.contains('?');
        prop_assume!(!old.iter().chain(&extra).any(is_beyond));
        agrees_with_brute_force(&old, &extra, &paths(&["?", "/", "%2F", "a"], 5))?;
    }

    #[test]
    fn safe_fixes_keep_every_verdict_and_settle(rules in rules(&["a", "b", "/", "*"])) {
        let body = format!("User-agent: *\n{}", rules.concat());
        let fixed = fix(body.as_bytes(), Safety::Safe, &Options::default()).body;
        let [before, after] = [body.as_bytes(), &fixed].map(|body| doorsign::Rules::parse(body, &Agent::unnamed()));
        prop_assert!(paths(&["a", "b", "/"], 4).iter().all(|path| before.allows(path) == after.allows(path)));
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
