//! The lints for robots.txt, and their fixes.

use doorsign_lint::{
    Options, Safety, Served, Severity, all_lints, fix, lint_robots, lint_served, manual,
};

fn codes(body: impl AsRef<[u8]>) -> Vec<&'static str> {
    lint_robots(body.as_ref(), &Options::default())
        .iter()
        .map(|finding| finding.code)
        .collect()
}

fn fixed(body: &str, riskiest: Safety) -> String {
    String::from_utf8(fix(body.as_bytes(), riskiest, &Options::default()).body).unwrap()
}

/// A file that has exactly one finding. In its text, `|` is a line ending and `@` is the line `User-agent: *`.
struct Case {
    code: &'static str,
    body: &'static str,
    fix: Option<ExpectedFix>,
}

struct ExpectedFix {
    safety: Safety,
    body: &'static str,
}

const fn no_fix(code: &'static str, body: &'static str) -> Case {
    Case {
        code,
        body,
        fix: None,
    }
}

const fn safe_fix(code: &'static str, body: &'static str, fixed: &'static str) -> Case {
    let fix = Some(ExpectedFix {
        safety: Safety::Safe,
        body: fixed,
    });
    Case { code, body, fix }
}

const fn unsafe_fix(code: &'static str, body: &'static str, fixed: &'static str) -> Case {
    let fix = Some(ExpectedFix {
        safety: Safety::Unsafe,
        body: fixed,
    });
    Case { code, body, fix }
}

const CASES: &[Case] = &[
    no_fix("not-robots-txt", "<!doctype html>|<p>Disallow: everything"),
    no_fix("not-robots-txt", "{\"error\": 404}"),
    unsafe_fix(
        "merged-groups",
        "User-agent: a|Crawl-delay: 5||User-agent: b|Disallow: /",
        "User-agent: a|Crawl-delay: 5|Disallow:||User-agent: b|Disallow: /",
    ),
    unsafe_fix(
        "lost-default-rules",
        "@Disallow: /a/|User-agent: b|Disallow: /b/",
        "@Disallow: /a/|User-agent: b|Disallow: /a/|Disallow: /b/",
    ),
    safe_fix(
        "order-dependent",
        "@Disallow: /a/ # why|Allow: /a/b",
        "@Allow: /a/b|Disallow: /a/ # why|",
    ),
    safe_fix(
        "order-dependent",
        "@Allow: /a/|Disallow: /*.pdf$|",
        "@Disallow: /*.pdf$|Allow: /a/|",
    ),
    no_fix("sensitive-path", "@Disallow: /db_backup/"),
    unsafe_fix(
        "run-together-lines",
        "User-agent: * Disallow: /a/",
        "@Disallow: /a/",
    ),
    no_fix("everything-blocked", "@Disallow: /"),
    no_fix("cancelled-ban", "@Allow: /a/|@Disallow: /a/"),
    no_fix("overruled-rule", "@Disallow: /a/*|Allow: /a/"),
    safe_fix(
        "redundant-rule",
        "@Disallow: /a/|Disallow: /a/|",
        "@Disallow: /a/|",
    ),
    no_fix("redundant-rule", "@Disallow: /a/|Disallow: /a/*b"),
    no_fix("unmatchable-rule", "@Disallow: /a/../b"),
    no_fix("comment-in-rule", "@Disallow: /a/#/b"),
    no_fix("broad-prefix", "@Disallow: /forum"),
    no_fix("blocked-assets", "@Disallow: /*.js$"),
    unsafe_fix(
        "url-in-rule",
        "@Disallow: https://a.test/a/",
        "@Disallow: /a/",
    ),
    unsafe_fix("missing-slash", "@Disallow: a/", "@Disallow: /a/"),
    unsafe_fix(
        "several-paths",
        "@Disallow: /a/ /b/",
        "@Disallow: /a/|Disallow: /b/",
    ),
    unsafe_fix("space-in-rule", "@Disallow: /a b/", "@Disallow: /a%20b/"),
    safe_fix(
        "misspelt-key",
        "useragent: *|Disallow: /a/",
        "@Disallow: /a/",
    ),
    unsafe_fix(
        "misspelt-key",
        "user_agent: *|Disallow: /a/",
        "@Disallow: /a/",
    ),
    unsafe_fix("misspelt-key", "@Disllow: /a/", "@Disallow: /a/"),
    safe_fix("missing-colon", "@Disallow /a/", "@Disallow: /a/"),
    unsafe_fix(
        "missing-colon",
        "Sitemap https://a.test/s.xml|@",
        "Sitemap: https://a.test/s.xml|@",
    ),
    no_fix("key-read-by-prefix", "@DisallowAITraining: /"),
    no_fix("unknown-line", "@Colour: blue"),
    unsafe_fix(
        "name-cut-short",
        "User-agent: a, Googlebot|Disallow: /a/",
        "User-agent: a|User-agent: Googlebot|Disallow: /a/",
    ),
    unsafe_fix(
        "misspelt-robot",
        "User-agent: Goglebot|Disallow: /a/",
        "User-agent: Googlebot|Disallow: /a/",
    ),
    unsafe_fix("rule-outside-group", "Disallow: /a/", "@Disallow: /a/"),
    unsafe_fix(
        "invisible-character",
        "@Disallow:\u{a0}/a/\u{200b}",
        "@Disallow: /a/",
    ),
    no_fix("relative-sitemap", "Sitemap: /s.xml"),
    no_fix("bad-value", "@Crawl-delay: soon"),
    no_fix("ignored-record", "User-agent: Googlebot|Crawl-delay: 1"),
];

fn expand(text: &str, line_ending: &str) -> String {
    text.replace('@', "User-agent: *|")
        .replace('|', line_ending)
}

fn check_case(case: &Case, line_ending: &str) {
    let body = expand(case.body, line_ending);
    assert_eq!(codes(&body), [case.code], "{body}");
    for riskiest in [Safety::Safe, Safety::Unsafe] {
        let expected = match &case.fix {
            Some(fix) if fix.safety <= riskiest => expand(fix.body, line_ending),
            _ => body.clone(),
        };
        assert_eq!(
            fixed(&body, riskiest),
            expected,
            "{}, {riskiest:?}",
            case.code
        );
    }
}

#[test]
fn each_case_gives_its_finding_and_its_fix() {
    for case in CASES {
        check_case(case, "\n");
        // A file of one line has no line ending for a fix to copy.
        if case.body.contains(['|', '@']) {
            check_case(case, "\r\n");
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
            .to_string()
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
            .all(|case| all_lints().any(|lint| lint.code == case.code))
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

#[test]
fn a_finding_points_at_its_own_record_when_records_and_rules_do_not_correspond() {
    // The empty rule matches nothing, and the list on line 3 counts as two rules.
    let body = b"User-agent: *\nDisallow:\nDisallow: /a/ /b/\nDisallow: /c/../d";
    let findings = lint_robots(body, &Options::default());
    let unmatchable = findings
        .iter()
        .find(|finding| finding.code == "unmatchable-rule");
    assert_eq!(unmatchable.unwrap().place.line, 4);
}

#[test]
fn a_value_that_looks_like_a_record_is_not_read_as_one() {
    let body = "User-agent: *\nDisallow:Disallow:/";
    assert_eq!(codes(body), ["missing-slash"]);
}

#[test]
fn the_way_a_file_is_served_is_judged() {
    fn severity(status: u16, content_type: Option<&str>) -> Option<Severity> {
        let served = Served::Response {
            status,
            content_type,
        };
        lint_served(served, &Options::default()).map(|finding| finding.severity)
    }
    assert_eq!(severity(200, Some("Text/Plain; charset=utf-8")), None);
    assert_eq!(severity(200, Some("text/html")), Some(Severity::Warning));
    assert_eq!(severity(200, None), Some(Severity::Warning));
    assert_eq!(severity(404, None), Some(Severity::Note));
    assert_eq!(severity(403, None), Some(Severity::Warning));
    assert_eq!(severity(429, None), Some(Severity::Error));
}
