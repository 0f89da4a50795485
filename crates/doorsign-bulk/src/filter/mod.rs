//! Streams a table through a judge on all cores, keeping the order of its rows.

mod annotation;
mod annotator;
mod checks;
mod summary;

use std::collections::BTreeMap;
use std::io::{self, Write};

use doorsign::{Progress, Reason};
use doorsign_files::parallel;
use doorsign_files::table::{Block, Layout, RowError, Table};

use crate::{Decision, Judge};
pub use annotation::Annotation;
use annotator::Annotator;
pub use checks::FilterError;
pub use summary::{FilterSummary, ReasonCount};

/// Copies the rows of a table whose URLs a [`Judge`] allows.
#[derive(Clone, Debug)]
pub struct Filter<'a> {
    judge: &'a Judge,
    keeps_unknown: bool,
    annotates: bool,
    progress: Progress,
}

/// A row whose URL cannot be read. It counts as an invalid URL.
#[derive(Debug)]
#[non_exhaustive]
pub struct MalformedRow {
    /// The number of its first line, counted from 1.
    pub line: u64,
    /// What is wrong with it.
    pub error: RowError,
}

/// What one thread makes of one block.
struct FilteredBlock {
    output: Vec<u8>,
    rows_by_reason: BTreeMap<Reason, u64>,
    malformed_rows: Vec<MalformedRow>,
}

impl<'a> Filter<'a> {
    /// A filter that writes the allowed rows unchanged and drops all others.
    pub fn new(judge: &'a Judge) -> Self {
        Self {
            judge,
            keeps_unknown: false,
            annotates: false,
            progress: Progress::default(),
        }
    }

    /// Whether to keep the rows whose URL is invalid or whose origin has no capture.
    #[must_use]
    pub fn with_unknown_kept(mut self, keeps_unknown: bool) -> Self {
        self.keeps_unknown = keeps_unknown;
        self
    }

    /// Whether to write every row, with its [`Annotation`] added, instead of dropping any.
    #[must_use]
    pub fn with_annotation(mut self, annotates: bool) -> Self {
        self.annotates = annotates;
        self
    }

    /// Counts the rows that have been judged.
    #[must_use]
    pub fn with_progress(mut self, progress: Progress) -> Self {
        self.progress = progress;
        self
    }

    /// Whether a row with this reason passes.
    pub fn keeps(&self, reason: Reason) -> bool {
        let is_unknown = matches!(reason, Reason::NoCapture | Reason::InvalidUrl);
        reason.allows() || (is_unknown && self.keeps_unknown)
    }

    /// Writes the table's header and rows to `out`, and reports each malformed row on the way.
    pub fn run(
        &self,
        table: Table,
        out: &mut dyn Write,
        mut report_malformed: impl FnMut(MalformedRow),
    ) -> Result<FilterSummary, FilterError> {
        Self::check_table(&table)?;
        let layout = table.layout().clone();
        let annotator = self.annotates.then(|| Annotator::new(&layout));
        match &annotator {
            Some(annotator) => out.write_all(&annotator.header())?,
            None => out.write_all(&layout.preamble)?,
        }

        let mut rows_by_reason = BTreeMap::new();
        parallel::map_in_order(
            table.into_blocks(),
            |block| Ok(self.filter_block(&block?, &layout, annotator.as_ref())),
            |filtered: io::Result<FilteredBlock>| -> io::Result<()> {
                let filtered = filtered?;
                out.write_all(&filtered.output)?;
                for row in filtered.malformed_rows {
                    report_malformed(row);
                }
                for (reason, rows) in filtered.rows_by_reason {
                    *rows_by_reason.entry(reason).or_default() += rows;
                    self.progress.advance(rows);
                }
                Ok(())
            },
        )?;

        let summary = FilterSummary::new(self, rows_by_reason);
        tracing::debug!(rows = summary.rows, kept = summary.kept, "filtered a table");
        if summary.has_only_invalid_urls() {
            return Err(FilterError::NoUrls);
        }
        out.flush()?;
        Ok(summary)
    }

    fn filter_block(
        &self,
        block: &Block,
        layout: &Layout,
        annotator: Option<&Annotator>,
    ) -> FilteredBlock {
        let mut output = Vec::with_capacity(block.bytes().len());
        let mut rows_by_reason = BTreeMap::new();
        let mut malformed_rows = Vec::new();
        for row in block.rows(layout) {
            let decision = match row.key() {
                Ok(url) => self.judge.decide(&url),
                Err(error) => {
                    malformed_rows.push(MalformedRow {
                        line: row.line,
                        error,
                    });
                    Decision::without_capture(Reason::InvalidUrl)
                }
            };
            *rows_by_reason.entry(decision.reason).or_default() += 1;
            let is_kept = self.keeps(decision.reason);
            if let Some(annotator) = annotator {
                annotator.push_row(&mut output, row, &Annotation::new(&decision, is_kept));
            } else if is_kept {
                output.extend_from_slice(row.raw);
            }
        }
        FilteredBlock {
            output,
            rows_by_reason,
            malformed_rows,
        }
    }
}
