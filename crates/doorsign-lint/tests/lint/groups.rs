//! Checks `diff` and every fix against brute force, on files with several groups, shared lines and misspelt keys.

use doorsign::{Agent, Dialect, RobotsTxt};
use doorsign_lint::{
    Change, Diff, Options, Safety, apply, diff, fix, lint_robots, robots_to_compare,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::proofs::paths;

const NAMES: &[&str] = &[
    "*",
    "*",
    "Googlebot",
    "Googlebot-Image",
    "GPTBot",
    "msnbot",
    "Applebot",
    "GPTBot, Googlebot",
    "MyBot/2",
];
/// Each of these finds its group in another way, or reads another dialect.
const ROBOTS: [&str; 11] = [
    "*",
    "Stranger",
    "MyBot",
    "GPTBot",
    "Googlebot",
    "Googlebot-Image",
    "Googlebot-News",
    "GoogleOther",
    "AdsBot-Google",
    "Applebot",
    "bingbot",
];

/// A record with what follows it: usually a line ending, and sometimes only a space.
///
/// Here and below, a choice is repeated in a list to make it more likely.
fn record(
    keys: &'static [&str],
    value: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    let colon = select(&[": ", ": ", ": ", ": ", ": ", ": ", ":", " "][..]);
    let end = select(
        &[
            "\n",
            "\n",
            "\n",
            "\n",
            "\n",
            "\n",
            "\r\n",
            "\n\n",
            " # note\n",
            " ",
        ][..],
    );
    (select(keys), colon, value, end)
        .prop_map(|(key, colon, value, end)| format!("{key}{colon}{value}{end}"))
}

fn user_agent() -> impl Strategy<Value = String> {
    let keys = &[
        "User-agent",
        "User-agent",
        "User-agent",
        "User-agent",
        "useragent",
        "User-agents",
    ];
    record(keys, select(NAMES).prop_map(String::from))
}

fn rule() -> impl Strategy<Value = String> {
    let keys = &[
        "Allow",
        "Allow",
        "Allow",
        "Disallow",
        "Disallow",
        "Disallow",
        "Disalow",
        "Disallowed",
    ];
    let pieces = vec(select(&["a", "b", "/", "*"][..]), 0..3);
    let pattern = (pieces, select(&["", "", "", "$"][..]));
    record(
        keys,
        pattern.prop_map(|(pieces, end)| format!("/{}{end}", pieces.concat())),
    )
}

fn records() -> impl Strategy<Value = Vec<String>> {
    let delay = record(&["Crawl-delay"], Just("5".to_owned()));
    let member = prop_oneof![9 => rule(), 1 => delay];
    let group = (vec(user_agent(), 1..3), vec(member, 0..5))
        .prop_map(|(names, rules)| [names, rules].concat());
    vec(group, 1..4).prop_map(|groups| groups.concat())
}

fn verdicts(body: &[u8], robot: &Agent, paths: &[String]) -> Vec<bool> {
    let rules = doorsign::Rules::parse(body, robot);
    paths.iter().map(|path| rules.allows(path)).collect()
}

fn examples(found: &Diff, robot: usize) -> Vec<&str> {
    let mut examples = Vec::new();
    for robot_change in found.changes().filter(|change| change.robot == Some(robot)) {
        let change = robot_change.change;
        assert_ne!(*change, Change::Undecided);
        if let Change::Verdict { path, .. } = change {
            examples.push(path.as_str());
        }
    }
    examples
}

fn assert_same_verdicts(old: &[u8], new: &[u8]) {
    let paths = paths(&["a", "b", "/", "z"], 3);
    for name in ROBOTS {
        let robot = Agent::new(name);
        let plain =
            [Dialect::Standard, Dialect::Google].map(|dialect| robot.clone().with_dialect(dialect));
        for robot in plain.iter().chain([&robot]) {
            let fixed = String::from_utf8_lossy(new);
            assert_eq!(
                verdicts(old, robot, &paths),
                verdicts(new, robot, &paths),
                "{robot:?} in {fixed:?}"
            );
        }
    }
}

fn count_rules(body: &[u8]) -> usize {
    RobotsTxt::parse(body)
        .records()
        .filter(|record| record.key().is_rule())
        .count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn diff_agrees_with_brute_force(
        old in records(),
        place in any::<Index>(),
        replacement in prop_oneof![3 => rule(), 1 => user_agent(), 1 => Just(String::new())],
    ) {
        let mut new = old.clone();
        *place.get_mut(&mut new) = replacement;
        let old = RobotsTxt::parse(old.concat());
        let new = RobotsTxt::parse(new.concat());
        let paths = paths(&["a", "b", "/", "z"], 4);
        let robots = ROBOTS.map(Agent::new);
        let found = diff(&old, &new, &robots);

        let default_names = robots_to_compare(&old, &new);
        let default_robots: Vec<Agent> = default_names.iter().map(|name| Agent::new(name)).collect();
        let found_by_default = diff(&old, &new, &default_robots);

        for (position, robot) in robots.iter().enumerate() {
            let differs = |path: &str| old.rules(robot).allows(path) != new.rules(robot).allows(path);
            let examples = examples(&found, position);
            prop_assert!(examples.iter().all(|path| differs(path)), "a false example for {}", robot);
            if differs("/") {
                prop_assert_eq!(examples.first(), Some(&"/"));
            }
            if verdicts(old.body(), robot, &paths) != verdicts(new.body(), robot, &paths) {
                prop_assert!(!examples.is_empty(), "a false proof for {}", robot);
                prop_assert!(!found_by_default.is_empty(), "the default robots miss {}", robot);
            }
        }
    }

    #[test]
    fn each_safe_fix_is_proved_and_keeps_every_verdict(records in records()) {
        let body = records.concat().into_bytes();
        for finding in lint_robots(&body, &Options::default()) {
            let Some(fix) = &finding.fix else { continue };
            let fixed = apply(&body, &[fix]);
            prop_assert!(fixed.is_ok(), "{}: {:?}", finding.code, fixed);
            let fixed = fixed.unwrap().body;
            if fix.safety == Safety::Safe {
                assert_same_verdicts(&body, &fixed);
            }
            if finding.code != "redundant-rule" {
                prop_assert!(count_rules(&fixed) >= count_rules(&body), "{} lost a rule", finding.code);
            }
        }
        let all = fix(&body, Safety::Safe, &Options::default());
        assert_same_verdicts(&body, &all.body);
        prop_assert_eq!(all.left, 0);
    }
}

#[test]
fn every_ban_moves_above_an_allow_for_the_whole_site() {
    let body =
        b"User-agent: *\nAllow: /\nDisallow: /staff/\nDisallow: /basket/\nDisallow: /drafts/";
    for riskiest in [Safety::Safe, Safety::Unsafe] {
        let fixed = fix(body, riskiest, &Options::default());
        assert_eq!(
            fixed.body,
            b"User-agent: *\nDisallow: /staff/\nDisallow: /basket/\nDisallow: /drafts/\nAllow: /\n"
        );
    }
}

#[test]
fn a_ban_on_the_whole_site_comes_first() {
    let old = RobotsTxt::parse(
        "User-agent: a\nDisallow:\nUser-agent: *\nDisallow: /shop/\nAllow: /shop/feed.php",
    );
    let new = RobotsTxt::parse("User-agent: a\nDisallow: /tmp\nUser-agent: *\nDisallow: /");
    let found = diff(&old, &new, &[Agent::new("a"), Agent::unnamed()]);
    assert_eq!(found.differences[0].robots, [1]);
    assert_eq!(examples(&found, 1), ["/", "/shop/feed.php"]);
}
