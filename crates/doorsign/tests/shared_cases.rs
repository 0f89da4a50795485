//! Checks against real files and outside suites, which are not part of the repository.
//!
//! `DOORSIGN_SHARED` names their folder; `scripts/test` runs these when it is set. docs/testing.md gives the layout.

use std::path::PathBuf;

use base64::prelude::*;
use doorsign::{Agent, Dialect, Rules};
use serde_json::Value;

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DOORSIGN_SHARED").expect("DOORSIGN_SHARED is not set")).join(path)
}

fn cases(path: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(shared(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn bytes(case: &Value, field: &str) -> Vec<u8> {
    case[field]
        .as_str()
        .map_or_else(|| BASE64_STANDARD.decode(text(&case[format!("{field}_b64")])).unwrap(), Vec::from)
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn corpus_verdicts() {
    let (mut checked, mut wrong) = (0, Vec::new());
    for site in cases("corpus/verdicts.jsonl") {
        let body = std::fs::read(shared("corpus/robots").join(text(&site["site"]))).unwrap();
        for (name, dialects) in site["verdicts"].as_object().unwrap() {
            for (dialect, digits) in dialects.as_object().unwrap() {
                let rules = Rules::parse(&body, &Agent::new(name).with_dialect(dialect.parse().unwrap()));
                for (url, digit) in site["urls"].as_array().unwrap().iter().zip(text(digits).chars()) {
                    checked += 1;
                    if rules.allows(text(url)) != (digit == '1') {
                        wrong.push(format!("{url} {name} {dialect}: {}", rules.check(text(url))));
                    }
                }
            }
        }
    }
    println!("{checked} verdicts");
    assert!(checked > 0 && wrong.is_empty(), "{} wrong: {:#?}", wrong.len(), &wrong[..wrong.len().min(20)]);
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn google_suite() {
    for case in cases("cases/google-suite.jsonl") {
        for dialect in [Dialect::Google, Dialect::Standard] {
            let rules =
                Rules::parse(bytes(&case, "robots"), &Agent::new(text(&case["agent"])).with_dialect(dialect));
            assert_eq!(rules.allows(text(&case["url"])), case[dialect.name()], "{dialect}: {case}");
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
            assert_eq!(rules.crawl_delay().map(|delay| delay.as_secs_f64()), delay.as_f64(), "{case}");
        }
    }
}
