//! Findings as SARIF 2.1.0, the format that code-scanning services read.

use doorsign_lint::{FindingRow, Lint, all_lints};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

/// SARIF gives a file's path as a URI, in which these characters must be escaped.
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Default)]
pub(super) struct SarifLog {
    results: Vec<Value>,
}

impl SarifLog {
    pub fn add(&mut self, row: FindingRow) {
        let finding = row.finding;
        let location = json!({
            "artifactLocation": { "uri": file_uri(row.file) },
            "region": {
                "startLine": finding.place.line,
                "startColumn": finding.place.column,
                "endColumn": finding.place.end_column,
            },
        });
        // Our severities have the same names as SARIF's levels.
        self.results.push(json!({
            "ruleId": finding.code,
            "level": finding.severity,
            "message": { "text": format!("{}. How to fix it: {}.", finding.message, finding.help) },
            "locations": [{ "physicalLocation": location }],
        }));
    }

    pub fn into_json(self) -> Value {
        let rules: Vec<Value> = all_lints().map(rule).collect();
        let driver = json!({
            "name": "doorsign",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules,
        });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": driver },
                "columnKind": "unicodeCodePoints",
                "results": self.results,
            }],
        })
    }
}

fn file_uri(path_or_url: &str) -> String {
    if path_or_url.contains("://") {
        return path_or_url.to_owned();
    }
    let path = path_or_url.replace('\\', "/");
    utf8_percent_encode(&path, ESCAPED_IN_PATH).to_string()
}

fn rule(lint: &Lint) -> Value {
    json!({
        "id": lint.code,
        "fullDescription": { "text": lint.explanation.replace('\n', " ") },
        "help": { "text": lint.remedy },
        "defaultConfiguration": { "level": lint.severity },
    })
}
