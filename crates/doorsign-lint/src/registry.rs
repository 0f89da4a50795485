//! What a lint is, how one is found or turned off, and the manual that is made from them all.

use crate::{Severity, lints, served, sitemap};

/// A lint and its section of the manual.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lint {
    /// Its name in reports and in `--ignore`.
    pub code: &'static str,
    /// Its usual severity. A single finding may have another.
    pub severity: Severity,
    /// What it finds, and why that matters.
    pub explanation: &'static str,
    /// How to fix what it finds.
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

    /// The lint with this code, in any case.
    pub fn find(code: &str) -> Result<&'static Self, UnknownLint> {
        match all_lints().find(|lint| lint.code.eq_ignore_ascii_case(code)) {
            Some(lint) => Ok(lint),
            None => Err(UnknownLint {
                code: code.to_owned(),
                similar_code: similar_code(code),
            }),
        }
    }

    /// Its section of the manual, in Markdown.
    pub fn page(&self) -> String {
        format!(
            "### `{}` ({})\n\n{}\n\nHow to fix it: {}.\n",
            self.code,
            self.severity.name(),
            self.explanation,
            self.remedy
        )
    }
}

/// No lint has the code that was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no lint is called {code:?}; {}", self.advice())]
#[non_exhaustive]
pub struct UnknownLint {
    /// The code that was given.
    pub code: String,
    /// The code that was probably meant.
    pub similar_code: Option<&'static str>,
}

impl UnknownLint {
    fn advice(&self) -> String {
        match self.similar_code {
            Some(code) => format!("did you mean {code}?"),
            None => "`lint --explain all` and `audit --explain all` list the codes".to_owned(),
        }
    }
}

/// The closest code, if fewer than half of its characters differ.
fn similar_code(code: &str) -> Option<&'static str> {
    let closest = all_lints().min_by_key(|lint| strsim::levenshtein(lint.code, code))?;
    let distance = strsim::levenshtein(closest.code, code);
    (2 * distance < closest.code.len()).then_some(closest.code)
}

/// Which lints to run. By default, all of them run.
///
/// ```
/// use doorsign_lint::{Options, lint_robots};
///
/// let options = Options::default().with_ignored("missing-slash")?;
/// assert!(lint_robots(b"User-agent: *\nDisallow: tmp/", &options).is_empty());
/// # Ok::<(), doorsign_lint::UnknownLint>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) ignored: Vec<&'static str>,
}

impl Options {
    /// Runs all lints except those with these codes.
    pub fn ignoring(codes: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, UnknownLint> {
        let mut options = Self::default();
        for code in codes {
            options = options.with_ignored(code.as_ref())?;
        }
        Ok(options)
    }

    /// Turns off one more lint.
    pub fn with_ignored(mut self, code: &str) -> Result<Self, UnknownLint> {
        self.ignored.push(Lint::find(code)?.code);
        Ok(self)
    }

    pub(crate) fn is_enabled(&self, lint: &Lint) -> bool {
        !self.ignored.contains(&lint.code)
    }
}

/// Every lint: first those for robots.txt, and then those for sitemaps.
pub fn all_lints() -> impl Iterator<Item = &'static Lint> {
    robots_lints().chain(sitemap::lints())
}

fn robots_lints() -> impl Iterator<Item = &'static Lint> {
    let content_lints = lints::ALL.iter().map(|check| check.lint);
    content_lints.chain([&served::LINT])
}

/// The manual of all lints, in Markdown. It is the content of docs/lints.md.
pub fn manual() -> String {
    format!(
        "# Lints\n\n`doorsign lint --explain all` prints this page.\n\n## robots.txt\n\n{}\n## Sitemaps\n\n{}",
        pages(robots_lints()),
        pages(sitemap::lints()),
    )
}

fn pages(lints: impl Iterator<Item = &'static Lint>) -> String {
    let pages: Vec<String> = lints.map(Lint::page).collect();
    pages.join("\n")
}
