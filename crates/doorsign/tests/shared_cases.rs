//! Checks against real files and outside suites, which are not part of the repository.
//!
//! `DOORSIGN_SHARED` names their folder; `scripts/test` runs these when it is set. docs/testing.md gives the layout.

use std::path::PathBuf;

use base64::prelude::*;
use doorsign::{Agent, Dialect, Rules};
use serde_json::Value;

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DOORSIGN_SHARED").expect("DOORSIGN_SHARED is not set"))
        .join(path)
}

fn cases(path: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(shared(path)).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// A field's text or, if it is not UTF-8, the bytes that `FIELD_b64` holds in Base64.
fn bytes(case: &Value, field: &str) -> Vec<u8> {
    match case[field].as_str() {
        Some(text) => text.into(),
        None => {
            let encoded = text(&case[format!("{field}_b64")]);
            BASE64_STANDARD.decode(encoded).unwrap()
        }
    }
}

/// For each site, robot and dialect, the file has one digit for each URL. `1` means allowed.
#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn corpus_verdicts() {
    let mut checked = 0;
    let mut wrong = Vec::new();
    for site in cases("corpus/verdicts.jsonl") {
        let body = std::fs::read(shared("corpus/robots").join(text(&site["site"]))).unwrap();
        let urls: Vec<&str> = site["urls"].as_array().unwrap().iter().map(text).collect();
        for (name, dialects) in site["verdicts"].as_object().unwrap() {
            for (dialect, digits) in dialects.as_object().unwrap() {
                let agent = Agent::new(name).with_dialect(dialect.parse().unwrap());
                let rules = Rules::parse(&body, &agent);
                for (url, digit) in urls.iter().zip(text(digits).chars()) {
                    checked += 1;
                    if rules.allows(url) != (digit == '1') {
                        wrong.push(format!("{url} {name} {dialect}: {}", rules.check(url)));
                    }
                }
            }
        }
    }
    println!("{checked} verdicts");
    assert!(
        checked > 0 && wrong.is_empty(),
        "{} wrong: {:#?}",
        wrong.len(),
        &wrong[..wrong.len().min(20)]
    );
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn google_suite() {
    for case in cases("cases/google-suite.jsonl") {
        for dialect in [Dialect::Google, Dialect::Standard] {
            let rules = Rules::parse(
                bytes(&case, "robots"),
                &Agent::new(text(&case["agent"])).with_dialect(dialect),
            );
            assert_eq!(
                rules.allows(text(&case["url"])),
                case[dialect.name()],
                "{dialect}: {case}"
            );
        }
    }
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn robots_cases() {
    let all = [cases("cases/dialect.jsonl"), cases("cases/reported.jsonl")].concat();
    for case in all.iter().filter(|case| case["kind"] == "robots") {
        let rules = Rules::parse(bytes(case, "robots"), &Agent::new(text(&case["agent"])));
        assert_eq!(rules.allows(text(&case["url"])), case["allowed"], "{case}");
        if let Some(delay) = case.get("crawl_delay") {
            assert_eq!(
                rules.crawl_delay().map(|delay| delay.as_secs_f64()),
                delay.as_f64(),
                "{case}"
            );
        }
    }
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn page_cases() {
    use doorsign::page::{Page, Parts};
    for case in cases("cases/reported.jsonl")
        .iter()
        .filter(|case| case["kind"] == "page")
    {
        let headers = case["headers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|pair| (text(&pair[0]), text(&pair[1])));
        let page = Page::read(
            &"https://example.com/dir/page.html".parse().unwrap(),
            headers,
            &bytes(case, "html"),
            Parts::LINKS,
        );
        let site =
            doorsign::assess::SiteSigns::default().for_robot(&Agent::new(text(&case["agent"])));
        let now = Some(doorsign::date::Timestamp::now());
        let may = site
            .assess(page.url.as_str(), Some(&page.signs), now)
            .permissions
            .unwrap();
        assert!(
            may.index == case["index"] && may.follow == case["follow"],
            "{case}"
        );
        let links: Value = page
            .followable_links(&may)
            .iter()
            .map(|url| url.as_str())
            .collect();
        assert!(
            case.get("links").is_none_or(|expected| *expected == links),
            "{case}"
        );
    }
}

fn sitemap_urls(body: &[u8]) -> Vec<String> {
    use doorsign::sitemap::{Item, Reader};
    let items = Reader::new(body, "https://example.com/sitemap.xml".parse().ok());
    items
        .filter_map(|item| {
            if let Item::Url(entry) | Item::Sitemap(entry) = item {
                Some(entry.loc)
            } else {
                None
            }
        })
        .collect()
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn sitemap_cases() {
    for case in cases("cases/reported.jsonl")
        .iter()
        .filter(|case| case["kind"] == "sitemap")
    {
        assert_eq!(
            Value::from(sitemap_urls(&bytes(case, "body"))),
            case["urls"],
            "{case}"
        );
    }
    for file in std::fs::read_dir(shared("corpus/sitemaps"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let body = std::fs::read(&file).unwrap();
        let count = |mark| String::from_utf8_lossy(&body).matches(mark).count();
        let closed: usize = ["</url>", "</sit:url>", "</sitemap>", "</entry>"]
            .map(count)
            .iter()
            .sum();
        assert!(
            sitemap_urls(&body).len() >= closed.max(1),
            "{}",
            file.display()
        );
    }
}
