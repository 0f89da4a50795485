//! Content-Usage and Content-Signal as records of robots.txt.

use super::Use;
use super::statement::{self, Statement};
use crate::robots::{Key, Pattern};
use crate::{Dialect, Rules};

/// A Content-Usage or Content-Signal record: `[path] preferences`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsageRecord {
    /// Which of the two it is.
    pub key: Key,
    /// Its line.
    pub line: u32,
    /// Its value as written.
    pub text: String,
    /// Where it holds, if not everywhere.
    pub path: Option<Pattern>,
    /// Whether the preferences keep to their grammar. If not, they state nothing.
    pub well_formed: bool,
    pub(super) statement: Statement,
}

impl UsageRecord {
    /// Reads the value of a record whose key is one of the two.
    pub fn parse(key: Key, line: u32, text: &str) -> Self {
        let split = text
            .starts_with('/')
            .then(|| text.split_once([' ', '\t']).unwrap_or((text, "")));
        let (path, preferences) = split.unwrap_or(("", text));
        let statement = statement::parse(key, preferences);
        let (path, well_formed) = (
            Pattern::new(path, Dialect::Standard),
            statement.is_some() || preferences.is_empty(),
        );
        Self {
            key,
            line,
            text: text.to_owned(),
            path,
            well_formed,
            statement: statement.unwrap_or_default(),
        }
    }

    /// What it says of a use.
    pub fn allows(&self, what: Use) -> Option<bool> {
        self.statement[what as usize]
    }

    /// The records that count for a URL. AIPREF gives a disallowed URL no preference.
    pub fn governing<'a>(rules: &'a Rules, url: &str) -> Vec<&'a Self> {
        let covers = |record: &&Self| record.path.as_ref().is_none_or(|path| path.matches(url));
        let mut records: Vec<&Self> = rules.records().usage_records().filter(covers).collect();
        let length = |record: &Self| record.path.as_ref().map_or(0, |path| path.text().len());
        let longest = |key| {
            records
                .iter()
                .filter(|record| record.key == key)
                .map(|record| length(record))
                .max()
        };
        let (usage, signal) = (
            longest(Key::ContentUsage).filter(|_| rules.allows(url)),
            longest(Key::ContentSignal),
        );
        records.retain(|record| {
            Some(length(record))
                == if record.key == Key::ContentUsage {
                    usage
                } else {
                    signal
                }
        });
        records
    }
}
