//! Prints findings in each format.

use std::collections::BTreeMap;
use std::io::{self, Write};

use doorsign_lint::{Finding, Severity};

use super::{Linted, excerpt, sarif};
use crate::Outcome;
use crate::output::{self, Rows, Safe, count};

const COLUMNS: &[&str] = &[
    "file",
    "code",
    "severity",
    "message",
    "line",
    "column",
    "end_column",
    "help",
    "example",
    "fix",
];
/// Text is for reading, so it shows this many findings of one lint in one file.
const SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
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

pub struct Report {
    format: Format,
    rows: Rows,
    sarif: Vec<serde_json::Value>,
    counts: [usize; 3],
    files: usize,
}

impl Report {
    pub fn new(format: Format) -> io::Result<Self> {
        let rows = Rows::new(
            if format == Format::Csv {
                output::Format::Csv
            } else {
                output::Format::Json
            },
            COLUMNS,
        )?;
        Ok(Self {
            format,
            rows,
            sarif: Vec::new(),
            counts: [0; 3],
            files: 0,
        })
    }

    pub fn add(&mut self, file: &Linted) -> io::Result<()> {
        let lines = if self.format == Format::Text && !file.findings.is_empty() {
            excerpt::lines(&file.text)
        } else {
            Vec::new()
        };
        let mut by_code = BTreeMap::<&str, usize>::new();
        for finding in &file.findings {
            self.counts[finding.severity as usize] += 1;
            let Finding {
                code,
                severity,
                message,
                place,
                help,
                example,
                fix,
                ..
            } = finding;
            *by_code.entry(code).or_default() += 1;
            match self.format {
                Format::Text if by_code[code] > SHOWN => {}
                Format::Text => excerpt::write(&mut self.rows.out, &file.name, &lines, finding)?,
                Format::Sarif => self.sarif.push(sarif::result(&file.name, finding)),
                Format::Github => annotation(&mut self.rows.out, &file.name, finding)?,
                Format::Json | Format::Csv => {
                    let fix = fix.as_ref().map(|fix| fix.safety);
                    self.rows.write(&[
                        &file.name,
                        code,
                        severity,
                        message,
                        &place.line,
                        &place.column,
                        &place.end_column,
                        help,
                        example,
                        &fix,
                    ])?;
                }
            }
        }
        for (code, found) in by_code
            .into_iter()
            .filter(|(_, found)| *found > SHOWN && self.format == Format::Text)
        {
            writeln!(
                self.rows.out,
                "{}: {} more of {code}; --format json lists them\n",
                Safe(&file.name),
                found - SHOWN
            )?;
        }
        self.files += 1;
        self.rows.out.flush()
    }

    pub fn finish(mut self) -> io::Result<Outcome> {
        let [errors, warnings, notes] = self.counts;
        match self.format {
            Format::Sarif => writeln!(self.rows.out, "{:#}", sarif::log(self.sarif))?,
            Format::Text if self.files > 0 => {
                let counts = [
                    count(errors, "error"),
                    count(warnings, "warning"),
                    count(notes, "note"),
                ];
                writeln!(
                    self.rows.out,
                    "{} in {}",
                    counts.join(", "),
                    count(self.files, "file")
                )?;
            }
            _ => {}
        }
        self.rows.finish()?;
        Ok(Outcome::found_if(errors + warnings > 0))
    }
}

fn annotation(out: &mut impl Write, name: &str, finding: &Finding) -> io::Result<()> {
    let data = |text: &str| Safe(text).to_string().replace('%', "%25");
    let level = if finding.severity == Severity::Note {
        "notice"
    } else {
        finding.severity.name()
    };
    let (file, place) = (
        data(name).replace(':', "%3A").replace(',', "%2C"),
        finding.place,
    );
    let (message, help) = (data(&finding.message), data(&finding.help));
    writeln!(
        out,
        "::{level} file={file},line={},col={},title={}::{message}%0Ahelp: {help}",
        place.line, place.column, finding.code
    )
}
