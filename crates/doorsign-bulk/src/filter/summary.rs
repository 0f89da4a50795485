//! What a filter did with a table.

use std::collections::BTreeMap;

use doorsign::Reason;
use serde::Serialize;

use super::Filter;

/// The counts of one run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FilterSummary {
    /// How many rows were judged.
    pub rows: u64,
    /// How many of them passed.
    pub kept: u64,
    /// How many origins have a capture to judge by.
    pub origins: usize,
    /// The rows by reason. Reasons that no row had are left out.
    pub reasons: Vec<ReasonCount>,
}

/// The rows that had one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReasonCount {
    /// Why they passed or did not.
    pub reason: Reason,
    /// Whether they passed.
    pub kept: bool,
    /// How many there are.
    pub rows: u64,
}

impl FilterSummary {
    pub(super) fn new(filter: &Filter, rows_by_reason: BTreeMap<Reason, u64>) -> Self {
        let mut summary = Self {
            rows: 0,
            kept: 0,
            origins: filter.judge.origins(),
            reasons: Vec::new(),
        };
        for (reason, rows) in rows_by_reason {
            let kept = filter.keeps(reason);
            summary.rows += rows;
            if kept {
                summary.kept += rows;
            }
            summary.reasons.push(ReasonCount { reason, kept, rows });
        }
        summary
    }

    /// Whether there are rows and none holds a URL, which suggests that the wrong column was read.
    pub(super) fn has_only_invalid_urls(&self) -> bool {
        matches!(self.reasons[..], [only] if only.reason == Reason::InvalidUrl)
    }
}
