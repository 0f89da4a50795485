//! The lints on sitemaps.

use doorsign::date::Date;
use doorsign::{Agent, Rules};
use doorsign_lint::{Finding, Options, SitemapContext, is_sitemap, lint_sitemap};

const FOLDER: &str = "https://a.test/shop/";
const URLSET: &str = r#"<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
    xmlns:x="http://www.w3.org/1999/xhtml" xmlns:n="http://www.google.com/schemas/sitemap-news/0.9">"#;

/// An entry for a path in the sitemap's folder, with further elements after its `loc`.
fn entry(path: &str, elements: &str) -> String {
    format!("<url><loc>{FOLDER}{path}</loc>{elements}</url>")
}

fn hreflang(code: &str, path: &str) -> String {
    format!("<x:link hreflang='{code}' href='{FOLDER}{path}'/>")
}

fn findings(entries: &[String]) -> Vec<Finding> {
    let rules = Rules::parse("User-agent: *\nDisallow: /shop/closed", &Agent::unnamed());
    let context = SitemapContext::default()
        .with_url(format!("{FOLDER}map.xml").parse().unwrap())
        .with_now(Date::parse("2027-01-10").unwrap().timestamp())
        .with_rules(rules);
    let body = format!("{URLSET}{}</urlset>", entries.concat());
    lint_sitemap(body.as_bytes(), &context, &Options::default())
}

fn codes(entries: &[String]) -> Vec<&'static str> {
    findings(entries)
        .iter()
        .map(|finding| finding.code)
        .collect()
}

#[test]
fn a_good_sitemap_has_no_findings() {
    let entries = [entry("a", "<lastmod>2027-01-10</lastmod>"), entry("b", "")];
    assert!(codes(&entries).is_empty());
}

#[test]
fn urls_are_checked() {
    assert_eq!(
        codes(&[entry("a", ""), entry("a", "")]),
        ["sitemap-duplicate"]
    );
    assert_eq!(codes(&[entry("../blog", "")]), ["sitemap-out-of-scope"]);
    assert_eq!(codes(&[entry("closed", "")]), ["sitemap-entry-disallowed"]);
    assert_eq!(codes(&[entry("a&b", "")]), ["sitemap-escaping"]);
}

#[test]
fn dates_are_checked() {
    let future = entry("a", "<lastmod>2028</lastmod>");
    assert_eq!(codes(&[future]), ["sitemap-future-date"]);

    let same_date: Vec<String> = (0..10)
        .map(|page| entry(&page.to_string(), "<lastmod>2026</lastmod>"))
        .collect();
    assert_eq!(codes(&same_date), ["sitemap-same-date"]);
    assert!(codes(&same_date[..9]).is_empty());
}

#[test]
fn news_goes_stale_after_two_days_and_a_day_of_leeway() {
    let article = |date: &str| {
        let fields = "<n:name>N</n:name><n:language>en</n:language><n:title>T</n:title>";
        let published = format!("<n:publication_date>{date}</n:publication_date>");
        entry("a", &format!("<n:news>{fields}{published}</n:news>"))
    };
    assert!(codes(&[article("2027-01-07")]).is_empty());
    assert_eq!(codes(&[article("2027-01-06")]), ["sitemap-stale-news"]);
}

#[test]
fn hreflang_links_are_checked() {
    let links = hreflang("en", "a") + &hreflang("de", "b");
    assert_eq!(
        codes(&[entry("a", &links), entry("b", "")]),
        ["sitemap-hreflang-one-way"]
    );
    assert!(codes(&[entry("a", &links), entry("b", &links)]).is_empty());
    assert_eq!(
        codes(&[entry("a", &hreflang("en-UK", "a"))]),
        ["sitemap-bad-extension"]
    );
}

#[test]
fn findings_past_a_thousand_are_counted() {
    let findings = findings(&vec![entry("a", ""); 1004]);
    assert_eq!(findings.len(), 1000);
    assert!(findings[999].message.ends_with("(and 3 more)"));
}

#[test]
fn a_sitemap_is_distinguished_from_a_robots_txt() {
    assert!(is_sitemap(URLSET.as_bytes()));
    assert!(is_sitemap(b"\xEF\xBB\xBFhttps://a.test/"));
    assert!(!is_sitemap(b"# See <urlset>\nUser-agent: *"));
}
