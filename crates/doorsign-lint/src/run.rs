//! Runs the lints over a robots.txt and collects their findings.

use std::ops::Range;

use doorsign::RobotsTxt;

use crate::linted_file::LintedFile;
use crate::lints::{self, Check, not_robots_txt};
use crate::suppression::Suppressions;
use crate::{Finding, Lint, Options, is_sitemap};

/// More findings than this from one lint would only bury those of the others.
const MAX_FINDINGS_PER_LINT: usize = 10_000;

/// Which set of lints a file needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// The file is for [`lint_robots`].
    RobotsTxt,
    /// The file is for [`lint_sitemap`](crate::lint_sitemap).
    Sitemap,
}

impl FileKind {
    /// Tells the kind from a file's path or URL and its decompressed content.
    ///
    /// The name decides where it can, because a broken file may look like anything.
    ///
    /// ```
    /// use doorsign_lint::FileKind;
    /// assert_eq!(FileKind::of("site/robots.txt", b"<urlset>"), FileKind::RobotsTxt);
    /// assert_eq!(FileKind::of("-", b"<urlset>"), FileKind::Sitemap);
    /// ```
    pub fn of(path: &str, body: &[u8]) -> Self {
        let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let file_name = file_name.to_ascii_lowercase();
        if file_name.starts_with("robots") {
            Self::RobotsTxt
        } else if file_name.contains("sitemap") || file_name.contains(".xml") || is_sitemap(body) {
            Self::Sitemap
        } else {
            Self::RobotsTxt
        }
    }
}

/// The findings on a robots.txt, in order of position.
pub fn lint_robots(body: &[u8], options: &Options) -> Vec<Finding> {
    let document = RobotsTxt::parse(body);
    let file = LintedFile::new(&document);
    // In a web page, every line would be a finding, so only the lint that reports the page runs.
    let is_other_content = not_robots_txt::has_nothing_to_lint(&file);

    let mut findings = Vec::new();
    for check in lints::ALL {
        let applies = !is_other_content || check.lint.code == not_robots_txt::LINT.code;
        if applies && options.is_enabled(check.lint) {
            findings.append(&mut run_check(check, &file));
        }
    }

    let suppressions = Suppressions::read(file.text);
    findings.retain(|finding| !suppressions.covers(finding));
    // A group that applies to several audiences gets the same finding once for each of them.
    findings.sort_by_key(|finding| (finding.place, finding.code));
    findings.dedup_by_key(|finding| (finding.place, finding.code));
    findings
}

fn run_check(check: &Check, file: &LintedFile) -> Vec<Finding> {
    let mut findings = Findings {
        file,
        lint: check.lint,
        list: Vec::new(),
        dropped: 0,
    };
    (check.run)(file, &mut findings);
    findings.finish()
}

/// Collects the findings of one lint.
pub(crate) struct Findings<'a> {
    file: &'a LintedFile<'a>,
    lint: &'static Lint,
    list: Vec<Finding>,
    dropped: usize,
}

impl Findings<'_> {
    /// Adds a finding and returns it, so that the lint can attach a fix or change the details.
    pub fn add(&mut self, span: Range<usize>, message: impl Into<String>) -> &mut Finding {
        // At the limit the new finding replaces the last, so that there is always one to return.
        if self.list.len() >= MAX_FINDINGS_PER_LINT {
            self.list.pop();
            self.dropped += 1;
        }
        let position = self.list.len();
        let place = self.file.place(span);
        self.list
            .push(Finding::new(self.lint, place, message.into()));
        &mut self.list[position]
    }

    fn finish(mut self) -> Vec<Finding> {
        if self.dropped > 0
            && let Some(last) = self.list.last_mut()
        {
            last.message += &format!(
                " ({} more are not listed, because the limit is {MAX_FINDINGS_PER_LINT} findings for one lint)",
                self.dropped
            );
        }
        self.list
    }
}
