//! What a lint reports.

use std::ops::Range;

use serde::Serialize;

use crate::Lint;

/// A message quotes at most this many characters of the file.
const MAX_QUOTED_CHARACTERS: usize = 80;

/// How much a finding matters. Only errors and warnings fail a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The file does not do what it appears to do.
    Error,
    /// The file probably does not do what was intended, or not for every robot.
    #[default]
    Warning,
    /// The finding is worth knowing, but may need no change.
    Note,
}

impl Severity {
    /// The name used in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// The number of findings of each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeverityCounts {
    /// The number of errors.
    pub errors: usize,
    /// The number of warnings.
    pub warnings: usize,
    /// The number of notes.
    pub notes: usize,
}

impl SeverityCounts {
    /// Counts one finding.
    pub fn add(&mut self, severity: Severity) {
        match severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Note => self.notes += 1,
        }
    }

    /// Whether any of the findings should fail a run.
    pub fn has_failures(&self) -> bool {
        self.errors > 0 || self.warnings > 0
    }
}

/// A part of one line. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The column after the last.
    pub end_column: u32,
}

/// A second place that helps to explain a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RelatedPlace {
    /// Where it is.
    pub place: Place,
    /// What it has to do with the finding.
    pub label: &'static str,
}

/// One problem in a file.
///
/// It serializes as one flat object, in which `fix` is `"safe"`, `"unsafe"` or null.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The lint's code.
    pub code: &'static str,
    /// How much the problem matters.
    pub severity: Severity,
    /// What the problem is.
    pub message: String,
    /// Where the problem is.
    #[serde(flatten)]
    pub place: Place,
    /// How to fix the problem.
    pub help: String,
    /// Another line that is involved.
    #[serde(skip)]
    pub related: Option<RelatedPlace>,
    /// A path that shows the problem.
    pub example: Option<String>,
    /// The edits that fix the problem, if it can be fixed automatically.
    pub fix: Option<Fix>,
}

/// A finding with the name of its file, as one row of JSON or CSV.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FindingRow<'a> {
    /// The file's path or URL.
    pub file: &'a str,
    /// The finding.
    #[serde(flatten)]
    pub finding: &'a Finding,
}

/// Whether a fix can change a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// Every verdict stays the same, for every robot, in the `standard` and `google` dialects.
    Safe,
    /// The fix follows the author's likely intent, and may change verdicts.
    Unsafe,
}

/// Edits that belong together. They can be applied only through [`apply`](crate::apply), so that a safe fix is always proved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Fix {
    /// Whether the fix can change a verdict.
    pub safety: Safety,
    #[serde(skip)]
    pub(crate) edits: Vec<Edit>,
}

/// New bytes for a range of the file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Range<usize>,
    pub text: Vec<u8>,
}

impl Finding {
    /// Starts a finding with the lint's usual severity, and with its remedy as the help line.
    pub(crate) fn new(lint: &Lint, place: Place, message: String) -> Self {
        Self {
            code: lint.code,
            severity: lint.severity,
            message,
            place,
            help: lint.remedy.to_owned(),
            related: None,
            example: None,
            fix: None,
        }
    }

    pub(crate) fn relate_to(&mut self, place: Place, label: &'static str) {
        self.related = Some(RelatedPlace { place, label });
    }

    /// Adds an edit to the fix. The fix is safe only if all its edits are.
    pub(crate) fn fix_by_replacing(
        &mut self,
        safety: Safety,
        span: Range<usize>,
        text: impl Into<Vec<u8>>,
    ) {
        let fix = self.fix.get_or_insert(Fix {
            safety,
            edits: Vec::new(),
        });
        if safety == Safety::Unsafe {
            fix.safety = Safety::Unsafe;
        }
        fix.edits.push(Edit {
            span,
            text: text.into(),
        });
    }

    pub(crate) fn fix_by_inserting(
        &mut self,
        safety: Safety,
        offset: usize,
        text: impl Into<Vec<u8>>,
    ) {
        self.fix_by_replacing(safety, offset..offset, text);
    }

    pub(crate) fn fix_by_deleting(&mut self, safety: Safety, span: Range<usize>) {
        self.fix_by_replacing(safety, span, "");
    }
}

/// Text from the file, cut to a length that fits in a message.
pub(crate) fn shortened(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A suffix such as " (and 3 more)". It is empty if there are no others.
pub(crate) fn and_more(others: usize) -> String {
    if others == 0 {
        String::new()
    } else {
        format!(" (and {others} more)")
    }
}
