use doorsign::{Agent, Dialect, RobotsTxt, Rules};
use doorsign_lint::{Author, Options, Policy, generate, lint_robots, merge, update_block};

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

#[test]
fn what_is_generated_lints_clean_and_reads_alike_to_all() {
    let written = generate(&policy(POLICY)).unwrap();
    assert_eq!(lint_robots(&written.body, &Options::default()), []);
    assert!(written.remarks[0].contains("sensitive-path"));
    for dialect in [Dialect::Standard, Dialect::Google, Dialect::Draft1996] {
        let answers = |robot| {
            let rules = Rules::parse(&written.body, &Agent::new(robot).with_dialect(dialect));
            ["/", "/shop/a", "/shop/help", "/print/", "/a%20b%23c"]
                .map(|path| u8::from(rules.allows(path)))
        };
        assert_eq!(
            ["bingbot", "Googlebot", "CCBot", "GPTBot"].map(answers),
            [[1, 0, 1, 1, 0], [1, 0, 1, 0, 0], [1, 0, 1, 0, 0], [0; 5]]
        );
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
            .starts_with("line 2")
    );
}

#[test]
fn a_block_is_added_once_and_leaves_the_rest() {
    let existing = b"# ours \xE9\r\nUser-agent: *\r\nCrawl-delay: 1";
    let first = update_block(existing, &policy("refuse = 'GPTBot'"))
        .unwrap()
        .body;
    assert!(
        first.starts_with(existing)
            && allows(&first, "other", "/")
            && !allows(&first, "GPTBot", "/")
    );
    assert_eq!(
        update_block(&first, &policy("refuse = 'GPTBot'"))
            .unwrap()
            .body,
        first
    );
    assert!(allows(
        &update_block(&first, &policy("refuse = 'CCBot'"))
            .unwrap()
            .body,
        "GPTBot",
        "/"
    ));
    assert!(
        update_block(
            b"User-agent: GPTBot\nAllow: /",
            &policy("refuse = 'GPTBot'")
        )
        .unwrap_err()
        .contains("undo")
    );
    let named = update_block(
        b"User-agent: a\nDisallow: /a/",
        &policy("disallow = '/cart/'"),
    )
    .unwrap()
    .body;
    assert!(!allows(&named, "a", "/cart/") && !allows(&named, "a", "/a/"));
    assert!(update_block(b"# BEGIN doorsign\n", &Policy::default()).is_err());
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
