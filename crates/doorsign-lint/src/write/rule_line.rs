//! An Allow or Disallow rule that is about to be written.

use std::borrow::Cow;
use std::fmt;

use doorsign::Dialect;
use doorsign::robots::{Pattern, Rule};

/// A pattern has its spaces, line endings and `#` escaped, so writing one can never start a comment or another line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RuleLine {
    pub is_allow: bool,
    pub pattern: Pattern,
}

impl RuleLine {
    /// Returns `None` if the value starts with neither `/` nor `*`.
    pub fn new(is_allow: bool, value: &str) -> Option<Self> {
        let pattern = Pattern::new(value, Dialect::Standard)?;
        Some(Self { is_allow, pattern })
    }

    pub fn allow(value: &str) -> Option<Self> {
        Self::new(true, value)
    }

    pub fn disallow(value: &str) -> Option<Self> {
        Self::new(false, value)
    }

    pub fn disallow_everything() -> Self {
        Self::disallow("/").expect("a slash is a valid pattern")
    }

    pub fn is_disallow(&self) -> bool {
        !self.is_allow
    }

    /// The pattern as it will be written.
    pub fn value(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.pattern.text())
    }
}

impl From<Rule<'_>> for RuleLine {
    fn from(rule: Rule) -> Self {
        Self {
            is_allow: rule.allows(),
            pattern: rule.pattern(),
        }
    }
}

impl fmt::Display for RuleLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = if self.is_allow { "Allow" } else { "Disallow" };
        write!(formatter, "{key}: {}", self.value())
    }
}
