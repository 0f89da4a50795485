//! Prints findings in the format that the user chose.

use std::collections::BTreeMap;
use std::io::{self, Write};

use doorsign_lint::{Finding, FindingRow, SeverityCounts};

use super::sarif::SarifLog;
use super::{FileFindings, excerpt, github};
use crate::output::{self, Rows, Safe, count};

/// Text is for reading, so it shows only this many findings of one lint in one file.
const MAX_SHOWN_PER_LINT: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people
    Text,
    /// One object a line
    Json,
    /// With a header
    Csv,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub(super) struct FindingPrinter {
    format: Format,
    /// JSON and CSV are pushed as rows. The other formats write straight to `rows.out`.
    rows: Rows,
    /// SARIF is one document, so it is printed only at the end.
    sarif: SarifLog,
    counts: SeverityCounts,
    file_count: usize,
}

impl FindingPrinter {
    pub fn new(format: Format) -> io::Result<Self> {
        let row_format = match format {
            Format::Json => output::Format::Json,
            Format::Csv => output::Format::Csv,
            Format::Text | Format::Sarif | Format::Github => output::Format::Text,
        };
        let sample = FindingRow {
            file: "",
            finding: &Finding::default(),
        };
        Ok(Self {
            format,
            rows: Rows::of(row_format, &sample)?,
            sarif: SarifLog::default(),
            counts: SeverityCounts::default(),
            file_count: 0,
        })
    }

    pub fn print(&mut self, file: &FileFindings) -> io::Result<()> {
        self.file_count += 1;
        for finding in &file.findings {
            self.counts.add(finding.severity);
            let row = FindingRow {
                file: &file.name,
                finding,
            };
            match self.format {
                Format::Json | Format::Csv => self.rows.push(&row)?,
                Format::Sarif => self.sarif.add(row),
                Format::Github => github::write_annotation(&mut self.rows.out, row)?,
                Format::Text => {}
            }
        }
        // Text leaves out some findings, so it takes the file as a whole.
        if self.format == Format::Text && !file.findings.is_empty() {
            write_text(&mut self.rows.out, file)?;
        }
        self.rows.out.flush()
    }

    pub fn finish(mut self) -> io::Result<SeverityCounts> {
        if self.format == Format::Sarif {
            writeln!(self.rows.out, "{:#}", self.sarif.into_json())?;
        } else if self.format == Format::Text && self.file_count > 0 {
            writeln!(
                self.rows.out,
                "{}, {}, {} in {}",
                count(self.counts.errors, "error"),
                count(self.counts.warnings, "warning"),
                count(self.counts.notes, "note"),
                count(self.file_count, "file")
            )?;
        }
        self.rows.finish()?;
        Ok(self.counts)
    }
}

fn write_text(out: &mut impl Write, file: &FileFindings) -> io::Result<()> {
    let lines = excerpt::split_lines(&file.text);
    let mut count_by_code: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in &file.findings {
        let count_so_far = count_by_code.entry(finding.code).or_default();
        *count_so_far += 1;
        if *count_so_far <= MAX_SHOWN_PER_LINT {
            excerpt::write_finding(out, &file.name, &lines, finding)?;
        }
    }
    for (code, total) in count_by_code {
        if total > MAX_SHOWN_PER_LINT {
            writeln!(
                out,
                "{}: {} not shown for {code}; use --format json to list them all\n",
                Safe(&file.name),
                count(total - MAX_SHOWN_PER_LINT, "more finding")
            )?;
        }
    }
    Ok(())
}
