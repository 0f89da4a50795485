use doorsign_lint::{Options, Safety, Severity, all_lints, fix, lint_robots, manual};

fn codes(body: impl AsRef<[u8]>) -> Vec<&'static str> {
    lint_robots(body.as_ref(), &Options::default())
        .iter()
        .map(|finding| finding.code)
        .collect()
}

fn fixed(body: &str, most: Safety) -> String {
    String::from_utf8(fix(body.as_bytes(), most, &Options::default()).body).unwrap()
}

/// A code; a file, in which `|` is a line end and `@` is `User-agent: *|`; and the file after its fix, if it has one.
type Case = (&'static str, &'static str, Option<(Safety, &'static str)>);

const CASES: &[Case] = &[
    (
        "not-robots-txt",
        "<!doctype html>|<p>Disallow: everything",
        None,
    ),
    ("not-robots-txt", "{\"error\": 404}", None),
    (
        "merged-groups",
        "User-agent: a|Crawl-delay: 5||User-agent: b|Disallow: /",
        Some((
            Safety::Unsafe,
            "User-agent: a|Crawl-delay: 5|Disallow:||User-agent: b|Disallow: /",
        )),
    ),
    (
        "lost-default-rules",
        "@Disallow: /a/|User-agent: b|Disallow: /b/",
        Some((
            Safety::Unsafe,
            "@Disallow: /a/|User-agent: b|Disallow: /a/|Disallow: /b/",
        )),
    ),
    (
        "order-dependent",
        "@Disallow: /a/ # why|Allow: /a/b",
        Some((Safety::Safe, "@Allow: /a/b|Disallow: /a/ # why|")),
    ),
    (
        "order-dependent",
        "@Allow: /a/|Disallow: /*.pdf$|",
        Some((Safety::Safe, "@Disallow: /*.pdf$|Allow: /a/|")),
    ),
    ("sensitive-path", "@Disallow: /db_backup/", None),
    (
        "run-together-lines",
        "User-agent: * Disallow: /a/",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    ("everything-blocked", "@Disallow: /", None),
    ("cancelled-ban", "@Allow: /a/|@Disallow: /a/", None),
    ("overruled-rule", "@Disallow: /a/*|Allow: /a/", None),
    (
        "redundant-rule",
        "@Disallow: /a/|Disallow: /a/|",
        Some((Safety::Safe, "@Disallow: /a/|")),
    ),
    ("redundant-rule", "@Disallow: /a/|Disallow: /a/*b", None),
    ("unmatchable-rule", "@Disallow: /a/../b", None),
    ("comment-in-rule", "@Disallow: /a/#/b", None),
    ("broad-prefix", "@Disallow: /forum", None),
    ("blocked-assets", "@Disallow: /*.js$", None),
    (
        "url-in-rule",
        "@Disallow: https://a.test/a/",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    (
        "missing-slash",
        "@Disallow: a/",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    (
        "several-paths",
        "@Disallow: /a/ /b/",
        Some((Safety::Unsafe, "@Disallow: /a/|Disallow: /b/")),
    ),
    (
        "space-in-rule",
        "@Disallow: /a b/",
        Some((Safety::Unsafe, "@Disallow: /a%20b/")),
    ),
    (
        "misspelt-key",
        "useragent: *|Disallow: /a/",
        Some((Safety::Safe, "@Disallow: /a/")),
    ),
    (
        "misspelt-key",
        "user_agent: *|Disallow: /a/",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    (
        "misspelt-key",
        "@Disllow: /a/",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    (
        "missing-colon",
        "@Disallow /a/",
        Some((Safety::Safe, "@Disallow: /a/")),
    ),
    (
        "missing-colon",
        "Sitemap https://a.test/s.xml|@",
        Some((Safety::Unsafe, "Sitemap: https://a.test/s.xml|@")),
    ),
    ("key-read-by-prefix", "@DisallowAITraining: /", None),
    ("unknown-line", "@Colour: blue", None),
    (
        "name-cut-short",
        "User-agent: a, Googlebot|Disallow: /a/",
        Some((
            Safety::Unsafe,
            "User-agent: a|User-agent: Googlebot|Disallow: /a/",
        )),
    ),
    (
        "misspelt-robot",
        "User-agent: Goglebot|Disallow: /a/",
        Some((Safety::Unsafe, "User-agent: Googlebot|Disallow: /a/")),
    ),
    (
        "rule-outside-group",
        "Disallow: /a/",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    (
        "invisible-character",
        "@Disallow:\u{a0}/a/\u{200b}",
        Some((Safety::Unsafe, "@Disallow: /a/")),
    ),
    ("relative-sitemap", "Sitemap: /s.xml", None),
    ("bad-value", "@Crawl-delay: soon", None),
    (
        "ignored-record",
        "User-agent: Googlebot|Crawl-delay: 1",
        None,
    ),
];

#[test]
fn each_case_gives_its_finding_and_its_fix() {
    for (&(code, body, mend), line_end) in
        CASES.iter().flat_map(|case| [(case, "\n"), (case, "\r\n")])
    {
        let expand = |text: &str| {
            text.replace('@', "User-agent: *|").replace(
                '|',
                if body.contains(['|', '@']) {
                    line_end
                } else {
                    "\n"
                },
            )
        };
        let body = expand(body);
        assert_eq!(codes(&body), [code], "{body}");
        for most in [Safety::Safe, Safety::Unsafe] {
            let expected = mend
                .filter(|(safety, _)| *safety <= most)
                .map_or(body.clone(), |(_, text)| expand(text));
            assert_eq!(fixed(&body, most), expected, "{code}, {most:?}");
        }
    }
}

#[test]
fn whole_file_faults() {
    let utf16: Vec<u8> = "\u{feff}User-agent: *\nDisalow: /a/"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(codes(&utf16), ["utf-16", "misspelt-key"]);
    assert_eq!(fix(&utf16, Safety::Safe, &Options::default()).body, utf16);
    assert_eq!(
        fix(&utf16, Safety::Unsafe, &Options::default()).body,
        b"User-agent: *\nDisallow: /a/"
    );
    assert_eq!(
        codes(format!(
            "User-agent: *\n{}\nDisallow: /a/",
            "#".repeat(520_000)
        )),
        ["too-large"]
    );
}

#[test]
fn good_files_are_silent() {
    let body = "\u{feff}User-agent: *\nContent-Signal: search=yes, ai-train=no\nContent-Usage: train-ai=n\nCrawl-delay: 0.5\n\
        Allow: /wp-admin/admin-ajax.php\nDisallow: /wp-admin/\nDisallow: /search\nDisallow: /*.sql$\nDisallow: /forgot-password\n\n\
        User-agent: MJ12bot\nUser-agent: Sogou web spider\nDisallow: /\n\nLicense: https://a.test/l.xml\nSitemap: https://a.test/s.xml\n";
    assert!(codes(body).is_empty(), "{:?}", codes(body));
    assert!(codes("").is_empty());
    let stock = lint_robots(
        b"User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php",
        &Options::default(),
    );
    assert!(
        stock
            .iter()
            .all(|finding| finding.severity == Severity::Note)
    );
}

#[test]
fn lints_can_be_turned_off() {
    let body = "# doorsign: ignore-file bad-value\nUser-agent: *\nCrawl-delay: x\n# doorsign: ignore missing-slash\nDisallow: a\n\
        Disallow: b # doorsign: ignore other, missing-slash\nDisallow: c";
    assert_eq!(
        lint_robots(body.as_bytes(), &Options::default())
            .iter()
            .map(|finding| finding.place.line)
            .collect::<Vec<_>>(),
        [7]
    );
    assert!(
        lint_robots(
            body.as_bytes(),
            &Options::ignoring(["missing-slash"]).unwrap()
        )
        .is_empty()
    );
    assert!(
        Options::ignoring(["missing-slahs"])
            .unwrap_err()
            .contains("missing-slash")
    );
}

#[test]
fn the_manual_is_current() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/lints.md"))
        .unwrap_or_default();
    assert!(
        page == manual(),
        "run: doorsign lint --explain all > docs/lints.md"
    );
    assert!(
        CASES
            .iter()
            .all(|(code, ..)| all_lints().any(|lint| lint.code == *code))
    );
}

#[test]
fn an_exception_moves_past_many_wildcard_rules_at_once() {
    let wide: String = (10..60)
        .map(|number| format!("Disallow: /*{number}x\n"))
        .collect();
    let body = format!("User-agent: *\n{wide}Allow: /the-shop/\n");
    let fixed = fix(body.as_bytes(), Safety::Safe, &Options::default());
    assert_eq!(
        String::from_utf8(fixed.body).unwrap(),
        format!("User-agent: *\nAllow: /the-shop/\n{wide}")
    );
    assert_eq!(fixed.counts["order-dependent"], 1);
}
