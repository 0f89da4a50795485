//! Holds the tuned matcher, with and without its index, to the naive one in `reference`.

use doorsign::{Agent, Dialect, RobotsTxt, Rules};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::reference::{WrittenRule, decide};

/// The User-agent line is line 1 of a file that [`file_of`] writes.
const FIRST_RULE_LINE: u32 = 2;

fn file_of(rules: &[WrittenRule]) -> String {
    let mut body = "User-agent: *\n".to_owned();
    for rule in rules {
        let key = if rule.allows { "Allow" } else { "Disallow" };
        body.push_str(&format!("{key}: {}\n", rule.value));
    }
    body
}

/// Text from so few pieces that rules and paths often match, with some that need rewriting.
fn any_text(piece_limit: usize) -> impl Strategy<Value = String> {
    const COMMON: &[&str] = &["a", "b", "/", "abab", "/aaaaaaa", "*", "?"];
    const RARE: &[&str] = &[
        "$",
        "%",
        "%61",
        "%2f",
        "%2F",
        "%3A",
        ":",
        "%2A",
        "%24",
        "é",
        "%c3%a9",
        ".",
        "/../",
        "%2e",
        "|",
        "~",
        "^",
        "<",
        ">",
        "`",
        "\\",
        "{",
        "_",
        "\"",
        "!",
        "[",
        "@",
        "=",
        "/index.html",
        "/a-segment-longer-than-one-window",
    ];
    vec(
        prop_oneof![5 => select(COMMON), 1 => select(RARE)],
        0..piece_limit,
    )
    .prop_map(|pieces| pieces.concat())
}

fn any_rule() -> impl Strategy<Value = WrittenRule> {
    let start = select(&["/", "/", "/", "/aba", "*", ""][..]);
    let end = select(&["", "", "", "$"][..]);
    let value =
        (start, any_text(5), end).prop_map(|(start, middle, end)| format!("{start}{middle}{end}"));
    (any::<bool>(), value).prop_map(|(allows, value)| WrittenRule { allows, value })
}

/// One set in ten is large enough to get a trie.
fn any_rules() -> impl Strategy<Value = Vec<WrittenRule>> {
    prop_oneof![9 => vec(any_rule(), 0..40), 1 => vec(any_rule(), 150..250)]
}

/// Lines that are made of keys, separators and bytes that the scanner treats specially.
fn any_lines() -> impl Strategy<Value = Vec<Vec<u8>>> {
    const PIECES: &[&[u8]] = &[
        b"User-agent:",
        b"disallow:",
        b"ALLOW:",
        b"Sitemap:",
        b"crawl-delay:",
        b" ",
        b"\t",
        b"*",
        b"/a",
        b"mybot",
        b",",
        b"#",
        b"\xC2\xA0",
        b"\xFF",
        b"\0",
        b":",
        b"5",
        b"a-word-that-is-longer-than-one-window",
    ];
    let line = vec(select(PIECES), 0..5).prop_map(|pieces| pieces.concat());
    vec(line, 0..12)
}

/// Paths that are made from the first rules, with a text in place of each star, and then the texts alone.
fn paths_near(rules: &[WrittenRule], texts: &[String]) -> Vec<String> {
    let mut paths = Vec::new();
    for (rule, text) in rules.iter().zip(texts) {
        paths.push(rule.value.replace('*', text).replace('$', ""));
    }
    paths.extend_from_slice(texts);
    paths
        .iter()
        .map(|path| format!("/{}", path.trim_start_matches('/')))
        .collect()
}

/// Rules build their index only after they have been asked a few times.
fn parse_with_index(body: &str, agent: &Agent) -> Rules {
    let rules = Rules::parse(body, agent);
    for _ in 0..100 {
        rules.allows("/");
    }
    rules
}

/// Everything that is read from the lines when each starts with `indent`.
fn read_indented(lines: &[Vec<u8>], indent: &[u8], dialect: Dialect) -> String {
    let mut body = Vec::new();
    for line in lines {
        body.extend_from_slice(indent);
        body.extend_from_slice(line);
        body.push(b'\n');
    }
    let document = RobotsTxt::parse_as(&body, dialect);
    let rules = Rules::parse(&body, &Agent::new("mybot").with_dialect(dialect));
    format!("{document:?} {rules:?}")
}

#[test]
fn what_needs_rewriting_is_noticed_at_every_place_in_a_url() {
    let rules = ["/*%3C", "/*%2A", "/*b", "/*c$"].map(|value| WrittenRule {
        allows: false,
        value: value.to_owned(),
    });
    let tuned = Rules::parse(file_of(&rules), &Agent::new("mybot"));
    for piece in ["<", "*", "%62", "c#", "/b/../", "/b/..", "/b/..?", "/b/.x"] {
        for bytes_before in 0..100 {
            for bytes_after in 0..40 {
                let path = format!(
                    "/{}{piece}{}",
                    "a".repeat(bytes_before),
                    "a".repeat(bytes_after)
                );
                let without_fragment = path.split('#').next().unwrap();
                let expected = decide(&rules, without_fragment, Dialect::Standard);
                assert_eq!(tuned.allows(&path), expected.allowed, "{path}");
            }
        }
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(9309),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_tuned_matcher_agrees_with_the_naive_one(
        rules in any_rules(),
        texts in vec(any_text(7), 12),
    ) {
        let body = file_of(&rules);
        let paths = paths_near(&rules, &texts);
        for dialect in Dialect::ALL {
            let agent = Agent::new("mybot").with_dialect(dialect);
            let indexed = parse_with_index(&body, &agent);
            for path in &paths {
                let expected = decide(&rules, path, dialect);
                let line = expected.position.map(|position| FIRST_RULE_LINE + position as u32);
                let unindexed = Rules::parse(&body, &agent);
                for tuned in [&indexed, &unindexed] {
                    let verdict = tuned.check(format!("https://example.com{path}"));
                    prop_assert_eq!(verdict.allowed, expected.allowed, "{} in {}", path, dialect);
                    prop_assert_eq!(verdict.line, line, "{} in {}", path, dialect);
                    prop_assert_eq!(tuned.allows(path), expected.allowed);
                }
            }
        }
    }

    /// A leading blank sends a line down the scanner's general path, and must change nothing.
    #[test]
    fn plain_and_general_lines_read_alike(lines in any_lines()) {
        for dialect in Dialect::ALL {
            let plain = read_indented(&lines, b"", dialect);
            let general = read_indented(&lines, b" ", dialect);
            prop_assert_eq!(plain, general);
        }
    }
}
