//! A view of one rule within a robot's [`Rules`](super::Rules).

use std::borrow::Cow;
use std::fmt;

use super::dialect::Dialect;
use super::matcher::{RuleSet, StoredRule};
use super::pattern::Pattern;

/// One Allow or Disallow rule of a [`Rules`](super::Rules).
///
/// ```
/// let rules = doorsign::Rules::parse("User-agent: *\nallow: /%7eann", &doorsign::Agent::new("a"));
/// let rule = rules.iter().next().unwrap();
/// assert_eq!((rule.allows(), rule.line(), rule.position()), (true, 2, 0));
/// assert_eq!((&*rule.value(), rule.pattern().text()), ("/%7eann", &b"/~ann"[..]));
/// assert_eq!(rule.to_string(), "Allow: /%7eann");
/// ```
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    set: &'a RuleSet,
    position: usize,
    dialect: Dialect,
}

impl<'a> Rule<'a> {
    #[inline]
    pub(super) fn new(set: &'a RuleSet, position: usize, dialect: Dialect) -> Self {
        Self {
            set,
            position,
            dialect,
        }
    }

    #[inline(always)]
    fn stored(&self) -> StoredRule<'a> {
        self.set.get(self.position)
    }

    /// Whether it is an Allow rule.
    pub fn allows(&self) -> bool {
        self.stored().allows
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> u32 {
        self.stored().line
    }

    /// Its place in [`Rules::iter`](super::Rules::iter).
    pub fn position(&self) -> usize {
        self.position
    }

    /// Its value as the file has it.
    pub fn value(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.set.written_value(self.position))
    }

    /// Its value in the form in which it is compared with URLs.
    pub fn pattern(&self) -> Pattern {
        let stored = self.stored();
        Pattern::from_parts(stored.pattern, stored.shape, self.dialect)
    }
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = if self.allows() {
            "Allow: "
        } else {
            "Disallow: "
        };
        f.write_str(key)?;
        f.write_str(&self.value())
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {self}", self.line())
    }
}
