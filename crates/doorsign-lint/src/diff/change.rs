//! One difference between two files.

use doorsign::Verdict;

/// How one file decides a URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Decision {
    /// Whether the URL may be fetched.
    pub allowed: bool,
    /// The line of the deciding rule, if a rule decides.
    pub line: Option<u32>,
    /// The deciding rule.
    pub rule: Option<String>,
}

impl From<Verdict> for Decision {
    fn from(verdict: Verdict) -> Self {
        Self {
            allowed: verdict.allowed,
            line: verdict.line,
            rule: verdict.rule,
        }
    }
}

/// One difference between two files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Some URLs get the opposite verdict.
    Verdict {
        /// One of those URLs.
        path: String,
        /// How the old file decides it.
        old: Decision,
        /// How the new file decides it.
        new: Decision,
    },
    /// A record other than a rule was added, removed or changed.
    Record {
        /// The record's key.
        key: String,
        /// Its value in the old file.
        old: Option<String>,
        /// Its value in the new file.
        new: Option<String>,
    },
    /// The rules are too complex for a proof, so verdicts other than those reported may differ too.
    Undecided,
}

impl Change {
    /// The key that sorts the broadest change first. A shorter example stands for more of the site.
    pub(super) fn narrowness(&self) -> usize {
        match self {
            Self::Verdict { path, .. } => path.len(),
            Self::Record { .. } | Self::Undecided => usize::MAX,
        }
    }
}
