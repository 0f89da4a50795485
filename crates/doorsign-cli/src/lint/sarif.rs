//! SARIF 2.1.0.

use doorsign_lint::{Finding, all_lints};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub fn result(name: &str, finding: &Finding) -> Value {
    let uri = if name.contains("://") {
        name.to_owned()
    } else {
        utf8_percent_encode(&name.replace('\\', "/"), IN_PATH).to_string()
    };
    let place = finding.place;
    json!({
        "ruleId": finding.code,
        "level": finding.severity,
        "message": { "text": format!("{}. Mend: {}.", finding.message, finding.help) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri },
            "region": { "startLine": place.line, "startColumn": place.column, "endColumn": place.end_column },
        } }],
    })
}

pub fn log(results: Vec<Value>) -> Value {
    let rule = |lint: &doorsign_lint::Lint| {
        json!({
            "id": lint.code,
            "fullDescription": { "text": lint.explanation.replace('\n', " ") },
            "help": { "text": lint.remedy },
            "defaultConfiguration": { "level": lint.severity },
        })
    };
    let driver = json!({ "name": "doorsign", "version": env!("CARGO_PKG_VERSION"), "rules": all_lints().map(rule).collect::<Vec<_>>() });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}
