//! Collects the findings on one sitemap.

use std::collections::HashMap;

use doorsign::sitemap::Position;

use crate::finding::and_more;
use crate::{Finding, Lint, Options, Place};

/// One mistake in a generator repeats in every entry, so further findings of a lint are only counted.
const MAX_FINDINGS_PER_LINT: usize = 1000;

#[derive(Default)]
pub(super) struct SitemapFindings {
    kept: Vec<Finding>,
    count_by_code: HashMap<&'static str, usize>,
}

impl SitemapFindings {
    /// `message` is called only if the finding is kept.
    pub fn add(
        &mut self,
        lint: &'static Lint,
        position: Position,
        message: impl FnOnce() -> String,
    ) {
        let count = self.count_by_code.entry(lint.code).or_default();
        *count += 1;
        if *count > MAX_FINDINGS_PER_LINT {
            return;
        }
        let place = Place {
            line: position.line,
            column: position.column,
            end_column: position.column + 1,
        };
        self.kept.push(Finding::new(lint, place, message()));
    }

    /// The findings in order of position. The last of each lint says how many more there were.
    pub fn finish(self, options: &Options) -> Vec<Finding> {
        let mut findings = self.kept;
        for (code, count) in self.count_by_code {
            if count > MAX_FINDINGS_PER_LINT
                && let Some(last) = findings.iter_mut().rfind(|finding| finding.code == code)
            {
                last.message += &and_more(count - MAX_FINDINGS_PER_LINT);
            }
        }
        findings.retain(|finding| !options.ignored.contains(&finding.code));
        findings.sort_by_key(|finding| finding.place);
        findings
    }
}
