//! The findings of an audit, and the headings under which reports show them.

use std::cmp::Ordering;
use std::ops::Range;

use doorsign_lint::{Lint, Severity};
use serde::Serialize;

use crate::checks;

/// One contradiction or fault. JSON and CSV are made from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AuditFinding {
    /// The code of the check or the lint.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The page or file that it is about.
    pub url: String,
    /// The evidence.
    pub message: String,
    /// How to fix the problem.
    pub help: String,
    /// The line of the file, for a lint's finding.
    pub line: Option<u32>,
}

/// A blank row, from which a table's header can be read.
impl Default for AuditFinding {
    fn default() -> Self {
        Self {
            code: "",
            severity: Severity::Note,
            url: String::new(),
            message: String::new(),
            help: String::new(),
            line: None,
        }
    }
}

impl AuditFinding {
    pub(crate) fn new(lint: &Lint, url: String, message: String) -> Self {
        Self {
            code: lint.code,
            severity: lint.severity,
            url,
            message,
            help: lint.remedy.to_owned(),
            line: None,
        }
    }

    /// Puts the worst findings first, and those of one kind together.
    pub(crate) fn report_order(&self, other: &Self) -> Ordering {
        self.severity
            .cmp(&other.severity)
            .then_with(|| self.code.cmp(other.code))
            .then_with(|| self.url.cmp(&other.url))
            .then_with(|| self.line.cmp(&other.line))
            .then_with(|| self.message.cmp(&other.message))
            .then_with(|| self.help.cmp(&other.help))
    }

    fn is_same_kind(&self, other: &Self) -> bool {
        self.severity == other.severity && self.code == other.code
    }
}

/// The findings that share a severity and a code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FindingGroup {
    /// The code of the check or the lint.
    pub code: &'static str,
    /// How much the findings matter.
    pub severity: Severity,
    /// What is wrong and how often, such as "3 links lead to missing or broken pages".
    pub problem: String,
    /// How to fix it.
    pub help: String,
    /// Where its findings are among all those of the audit.
    #[serde(skip)]
    pub(crate) positions: Range<usize>,
}

impl FindingGroup {
    /// `findings` must be in report order.
    pub(crate) fn of_sorted(findings: &[AuditFinding]) -> Vec<Self> {
        let mut groups = Vec::new();
        let mut start = 0;
        for run in findings.chunk_by(AuditFinding::is_same_kind) {
            let first = &run[0];
            let end = start + run.len();
            groups.push(Self {
                code: first.code,
                severity: first.severity,
                problem: describe_problem(first, run.len()),
                help: first.help.clone(),
                positions: start..end,
            });
            start = end;
        }
        groups
    }
}

fn describe_problem(first: &AuditFinding, count: usize) -> String {
    match checks::own_check(first.code) {
        Some(check) => check.heading(count),
        // A lint's message states the problem by itself.
        None if count == 1 => first.message.clone(),
        None => format!("{} (and {} more like it)", first.message, count - 1),
    }
}
