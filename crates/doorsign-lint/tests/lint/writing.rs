//! Generating, updating and merging files.

use std::error::Error;

use doorsign::{Agent, Dialect, RobotsTxt, Rules};
use doorsign_lint::{
    Author, Options, Policy, UpdateError, generate, lint_robots, merge, update_block,
};

const POLICY: &str = r#"
disallow = ["/shop/", "/a b#c", "/backup/"]
allow = "/shop/help"
refuse = ["@ai-training"]
crawl-delay = 2
sitemaps = ["https://a.test/s.xml"]
signals = ["ai-training=no"]

[[group]]
agents = ["Googlebot", "CCBot"]
disallow = ["/print/"]
"#;

fn policy(toml: &str) -> Policy {
    Policy::from_toml(toml).unwrap()
}

fn allows(body: &[u8], robot: &str, path: &str) -> bool {
    Rules::parse(body, &Agent::new(robot)).allows(path)
}

/// Which of some paths that `POLICY` mentions the robot may fetch.
fn allowed_paths(body: &[u8], robot: &str, dialect: Dialect) -> Vec<&'static str> {
    let rules = Rules::parse(body, &Agent::new(robot).with_dialect(dialect));
    let mut paths = vec!["/", "/shop/a", "/shop/help", "/print/", "/a%20b%23c"];
    paths.retain(|path| rules.allows(path));
    paths
}

fn updated(existing: &[u8], toml: &str) -> Vec<u8> {
    update_block(existing, &policy(toml)).unwrap().body
}

#[test]
fn what_is_generated_lints_clean_and_reads_alike_to_all() {
    let written = generate(&policy(POLICY)).unwrap();
    assert_eq!(lint_robots(&written.body, &Options::default()), []);
    assert!(written.remarks[0].contains("sensitive-path"));
    for dialect in [Dialect::Standard, Dialect::Google, Dialect::Draft1996] {
        let for_unnamed_robot = allowed_paths(&written.body, "bingbot", dialect);
        assert_eq!(for_unnamed_robot, ["/", "/shop/help", "/print/"]);
        for robot in ["Googlebot", "CCBot"] {
            assert_eq!(
                allowed_paths(&written.body, robot, dialect),
                ["/", "/shop/help"]
            );
        }
        assert!(allowed_paths(&written.body, "GPTBot", dialect).is_empty());
    }
}

#[test]
fn a_value_cannot_become_another_line() {
    for toml in [
        r#"disallow = "/a\nAllow: /""#,
        r#"refuse = "a\nb""#,
        r#"sitemap = "https://a.test/\nAllow: /""#,
        "refuse = 'a#b'",
    ] {
        assert!(generate(&policy(toml)).is_err(), "{toml}");
    }
    assert!(
        Policy::from_toml("\ndisalow = []")
            .unwrap_err()
            .to_string()
            .starts_with("line 2")
    );
}

#[test]
fn a_block_is_added_once_and_leaves_the_rest() {
    let existing = b"# ours \xE9\r\nUser-agent: *\r\nCrawl-delay: 1";
    let first = updated(existing, "refuse = 'GPTBot'");
    assert!(first.starts_with(existing));
    assert!(allows(&first, "other", "/"));
    assert!(!allows(&first, "GPTBot", "/"));

    assert_eq!(updated(&first, "refuse = 'GPTBot'"), first);
    assert!(allows(&updated(&first, "refuse = 'CCBot'"), "GPTBot", "/"));
}

#[test]
fn a_block_repeats_its_rules_for_robots_that_the_file_names() {
    let body = updated(b"User-agent: a\nDisallow: /a/", "disallow = '/cart/'");
    assert!(!allows(&body, "a", "/cart/"));
    assert!(!allows(&body, "a", "/a/"));
}

#[test]
fn a_block_is_refused_if_it_would_not_work() {
    let undone = update_block(
        b"User-agent: GPTBot\nAllow: /",
        &policy("refuse = 'GPTBot'"),
    );
    assert!(undone.unwrap_err().to_string().contains("undo"));
    let unclosed = update_block(b"# BEGIN doorsign\n", &Policy::default());
    assert!(matches!(unclosed, Err(UpdateError::BrokenMarkers)));
}

#[test]
fn errors_keep_their_source() {
    let syntax_error = Policy::from_toml("disallow = [").unwrap_err();
    assert!(syntax_error.source().is_some());
    let url_error = generate(&Policy::default().with_sitemaps(["/s.xml"])).unwrap_err();
    assert!(url_error.source().unwrap().is::<url::ParseError>());
}

#[test]
fn no_author_reaches_outside_their_folder_or_lifts_anothers_rules() {
    let author = |folder: &str, text| Author {
        folder: folder.into(),
        file: RobotsTxt::parse(text),
    };
    let root =
        RobotsTxt::parse("User-agent: *\nDisallow: /*.log$\n\nUser-agent: GPTBot\nDisallow: /");
    let authors = [
        author(
            "~ann",
            "User-agent: *\nDisallow: /\nAllow: /cv$\nAllow: /published/\nUser-agent: Googlebot\nUser-agent: GPTBot x\nDisallow:",
        ),
        author(
            "/~bob/",
            "User-agent: *\nDisallow: /~bob/drafts/\nDisallow: /../\nDisallow: *.tmp\nCrawl-delay: 999",
        ),
    ];
    let merged = merge(&root, &authors, None).unwrap();
    for (robot, path, expected) in [
        ("a", "/", true),
        ("a", "/a.tmp", true),
        ("a", "/~annex", true),
        ("a", "/~ann/x", false),
        ("a", "/~ann/cv", true),
        ("a", "/~ann/published/a", true),
        ("a", "/~ann/published/a.log", false),
        ("a", "/~bob/a.tmp", false),
        ("GPTBot", "/~ann/cv", false),
        ("Googlebot", "/~ann/x", true),
        ("Googlebot", "/~bob/drafts/", false),
        ("Googlebot", "/a.log", false),
    ] {
        assert_eq!(
            allows(&merged.body, robot, path),
            expected,
            "{robot} {path}"
        );
    }
    assert_eq!(
        Rules::parse(&merged.body, &Agent::unnamed()).crawl_delay(),
        None
    );
    assert!(merge(&RobotsTxt::parse(&merged.body), &authors, None).is_err());
}
