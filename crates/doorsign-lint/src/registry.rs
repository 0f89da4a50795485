//! What a lint is, how all are run, and the manual that is made from them.

use doorsign::RobotsTxt;

use crate::file::{File, Report};
use crate::suppression::Suppressions;
use crate::{Finding, Severity, lints, served, sitemap};

/// A lint and its page of the manual.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lint {
    /// Its name in reports and in `--ignore`.
    pub code: &'static str,
    /// Its usual severity. A harmless case may be a note instead.
    pub severity: Severity,
    /// What it finds, and why that matters.
    pub explanation: &'static str,
    /// What to do.
    pub remedy: &'static str,
}

impl Lint {
    /// Describes a lint.
    pub const fn new(
        code: &'static str,
        severity: Severity,
        explanation: &'static str,
        remedy: &'static str,
    ) -> Self {
        Self {
            code,
            severity,
            explanation,
            remedy,
        }
    }

    /// Its section of the manual, in Markdown.
    pub fn page(&self) -> String {
        format!(
            "### `{}` ({})\n\n{}\n\nMend: {}.\n",
            self.code,
            self.severity.name(),
            self.explanation,
            self.remedy
        )
    }
}

/// Which lints to run.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) ignored: Vec<&'static str>,
}

impl Options {
    /// All lints but these. Fails on a code that names none.
    pub fn ignoring(codes: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, String> {
        let ignored = codes
            .into_iter()
            .map(|code| Self::find(code.as_ref()).map(|lint| lint.code));
        Ok(Self {
            ignored: ignored.collect::<Result<_, _>>()?,
        })
    }

    /// The lint with this code.
    pub fn find(code: &str) -> Result<&'static Lint, String> {
        all_lints().find(|lint| lint.code.eq_ignore_ascii_case(code)).ok_or_else(|| {
            let distance = |lint: &&Lint| strsim::levenshtein(lint.code, code);
            match all_lints().min_by_key(distance).filter(|lint| 2 * distance(lint) < lint.code.len()) {
                Some(nearest) => format!("no lint is called {code:?}; the nearest is {}", nearest.code),
                None => format!(
                    "no lint is called {code:?}; `lint --explain all` and `audit --explain all` list the codes"
                ),
            }
        })
    }
}

/// Every lint, for robots.txt and then for sitemaps.
pub fn all_lints() -> impl Iterator<Item = &'static Lint> {
    robots_lints().chain(sitemap::lints())
}

fn robots_lints() -> impl Iterator<Item = &'static Lint> {
    lints::ALL
        .iter()
        .map(|(lint, _)| *lint)
        .chain([&served::LINT])
}

/// docs/lints.md.
pub fn manual() -> String {
    let pages = |lints: &mut dyn Iterator<Item = &Lint>| {
        lints.map(Lint::page).collect::<Vec<_>>().join("\n")
    };
    format!(
        "# Lints\n\n`doorsign lint --explain all` prints this page.\n\n## robots.txt\n\n{}\n## Sitemaps\n\n{}",
        pages(&mut robots_lints()),
        pages(&mut sitemap::lints()),
    )
}

/// The findings on a robots.txt, in order of position.
pub fn lint_robots(body: &[u8], options: &Options) -> Vec<Finding> {
    let document = RobotsTxt::parse(body);
    let (file, mut findings) = (File::new(&document), Vec::new());
    // In a page of HTML, every line would be a finding.
    let count = if lints::not_robots_txt::has_no_rules_to_judge(&file) {
        1
    } else {
        lints::ALL.len()
    };
    for (lint, check) in lints::ALL[..count]
        .iter()
        .filter(|(lint, _)| !options.ignored.contains(&lint.code))
    {
        let mut report = Report {
            file: &file,
            lint,
            findings: Vec::new(),
            dropped: 0,
        };
        check(&file, &mut report);
        if let (Some(last), 1..) = (report.findings.last_mut(), report.dropped) {
            last.message += &format!(
                " ({} more are past the limit of findings for one lint)",
                report.dropped
            );
        }
        findings.append(&mut report.findings);
    }
    let suppressions = Suppressions::read(file.text);
    findings.retain(|finding| !suppressions.covers(finding));
    findings.sort_by_key(|finding| (finding.place, finding.code));
    findings.dedup_by_key(|finding| (finding.place, finding.code));
    findings
}
