//! What a lint reports.

use std::ops::Range;

use serde::Serialize;

/// How much a finding matters. Only errors and warnings fail a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The sign does not do what it seems to.
    Error,
    /// It probably does not, or not for every robot.
    Warning,
    /// Worth knowing.
    Note,
}

impl Severity {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

/// A stretch of one line. Lines and columns count from 1, in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The column after the last.
    pub end_column: u32,
}

/// One thing that is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The lint's code.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What robots will do.
    pub message: String,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// The mend.
    pub help: String,
    /// Another line that takes part, and its part.
    pub related: Option<(Place, &'static str)>,
    /// A path that shows the trouble.
    pub example: Option<String>,
    /// The mend as edits, if it can be made by machine.
    pub fix: Option<Fix>,
}

/// Whether a fix can change a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// Every verdict stays, for every robot, in `standard` and in `google`.
    Safe,
    /// It follows the likely intent.
    Unsafe,
}

/// Edits that go together. Only [`apply`](crate::apply) can make them, so that a safe fix is always proved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    /// Whether it can change a verdict.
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
    pub(crate) fn new(lint: &crate::Lint, place: Place, message: String) -> Self {
        let help = lint.remedy.to_owned();
        Self {
            code: lint.code,
            severity: lint.severity,
            message,
            place,
            help,
            related: None,
            example: None,
            fix: None,
        }
    }

    pub(crate) fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub(crate) fn note_if(&mut self, harmless: bool) -> &mut Self {
        self.severity(if harmless {
            Severity::Note
        } else {
            self.severity
        })
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = help.into();
        self
    }

    pub(crate) fn related(&mut self, place: Place, part: &'static str) -> &mut Self {
        self.related = Some((place, part));
        self
    }

    pub(crate) fn example(&mut self, path: String) -> &mut Self {
        self.example = Some(path);
        self
    }

    /// Adds an edit to the finding's fix.
    pub(crate) fn edit(
        &mut self,
        safety: Safety,
        span: Range<usize>,
        text: impl Into<Vec<u8>>,
    ) -> &mut Self {
        self.fix
            .get_or_insert(Fix {
                safety,
                edits: Vec::new(),
            })
            .edits
            .push(Edit {
                span,
                text: text.into(),
            });
        self
    }
}

/// Text from the file, short enough for a message.
pub(crate) fn shown(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    text.char_indices()
        .nth(80)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// " (and 3 more)", or nothing.
pub(crate) fn and_more(others: usize) -> String {
    if others == 0 {
        String::new()
    } else {
        format!(" (and {others} more)")
    }
}
