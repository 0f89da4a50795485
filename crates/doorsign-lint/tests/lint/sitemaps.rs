use doorsign::date::Date;
use doorsign::{Agent, Rules};
use doorsign_lint::{Options, SitemapContext, lint_sitemap};

fn codes(entries: &str) -> Vec<&'static str> {
    let mut context = SitemapContext::default();
    context.url = "https://a.test/shop/map.xml".parse().ok();
    context.now = Date::parse("2027-01-10").map(|date| date.timestamp());
    context.rules = Some(Rules::parse(
        "User-agent: *\nDisallow: /shop/closed",
        &Agent::unnamed(),
    ));
    let start = r#"<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:x="http://www.w3.org/1999/xhtml">"#;
    let body = format!("{start}{entries}</urlset>")
        .replace('[', "<url><loc>~")
        .replace('|', "</loc>")
        .replace(']', "</url>");
    let findings = lint_sitemap(
        body.replace('~', "https://a.test/shop/").as_bytes(),
        &context,
        &Options::default(),
    );
    findings.iter().map(|finding| finding.code).collect()
}

#[test]
fn what_only_the_whole_file_shows() {
    assert!(codes("[a|<lastmod>2027-01-10</lastmod>][b|]").is_empty());
    assert_eq!(codes("[a|][a|]"), ["sitemap-duplicate"]);
    assert_eq!(codes("[../blog|]"), ["sitemap-out-of-scope"]);
    assert_eq!(codes("[closed|]"), ["sitemap-entry-disallowed"]);
    assert_eq!(
        codes("[a|<lastmod>2028</lastmod>]"),
        ["sitemap-future-date"]
    );
    assert_eq!(codes("[a&b|]"), ["sitemap-escaping"]);
    assert_eq!(
        codes(
            &(0..10)
                .map(|page| format!("[{page}|<lastmod>2026</lastmod>]"))
                .collect::<String>()
        ),
        ["sitemap-same-date"]
    );
    assert_eq!(
        codes("[a|<x:link hreflang='en' href='~a'/><x:link hreflang='de' href='~b'/>][b|]"),
        ["sitemap-hreflang-one-way"]
    );
    assert_eq!(
        codes("[a|<x:link hreflang='en-UK' href='~a'/>]"),
        ["sitemap-bad-extension"]
    );
}
