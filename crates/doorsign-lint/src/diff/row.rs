//! A change as flat data. JSON, CSV, the tester and the bindings are all made from it.

use serde::Serialize;

use super::Change;

/// Which kind of [`Change`] a row describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// See [`Change::Verdict`].
    Verdict,
    /// See [`Change::Record`].
    Record,
    /// See [`Change::Undecided`].
    #[default]
    Undecided,
}

/// What one of the files says. It serializes as a plain boolean or string.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum ChangedValue {
    /// Whether the URL may be fetched.
    Allowed(bool),
    /// The record's value.
    Text(String),
}

/// One change for one robot. The fields that do not apply to its kind are `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DiffRow {
    /// The kind of change.
    pub kind: ChangeKind,
    /// The robot, or `None` if the change belongs to the whole file.
    pub agent: Option<String>,
    /// A URL whose verdict changes.
    pub url: Option<String>,
    /// What the old file says.
    pub old: Option<ChangedValue>,
    /// What the new file says.
    pub new: Option<ChangedValue>,
    /// The key of the record that changes.
    pub record: Option<String>,
    /// The line of the old file that decides the URL.
    pub old_line: Option<u32>,
    /// The rule on that line.
    pub old_rule: Option<String>,
    /// The line of the new file that decides the URL.
    pub new_line: Option<u32>,
    /// The rule on that line.
    pub new_rule: Option<String>,
    /// Whether the URL was made up to stand for all the URLs that the same rules decide.
    pub is_example: Option<bool>,
}

impl DiffRow {
    /// The row for a change that [`diff`](crate::diff()) found.
    pub(crate) fn new(agent: Option<&str>, change: &Change) -> Self {
        let agent = agent.map(str::to_owned);
        match change.clone() {
            Change::Verdict { path, old, new } => Self {
                kind: ChangeKind::Verdict,
                agent,
                url: Some(path),
                old: Some(ChangedValue::Allowed(old.allowed)),
                new: Some(ChangedValue::Allowed(new.allowed)),
                record: None,
                old_line: old.line,
                old_rule: old.rule,
                new_line: new.line,
                new_rule: new.rule,
                is_example: Some(true),
            },
            Change::Record { key, old, new } => Self {
                kind: ChangeKind::Record,
                agent,
                old: old.map(ChangedValue::Text),
                new: new.map(ChangedValue::Text),
                record: Some(key),
                ..Self::default()
            },
            Change::Undecided => Self {
                kind: ChangeKind::Undecided,
                agent,
                ..Self::default()
            },
        }
    }
}
