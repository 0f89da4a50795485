//! Builds [`Rules`] from records and patterns that are already parsed.

use super::matcher::RuleSetBuilder;
use super::{Dialect, Key, Pattern, Record, Rules};

/// Collects rules from any groups or files into one [`Rules`], for tools that reason about rules.
///
/// The result reads as the `standard` dialect reads a group for `*` that holds these rules in this order.
///
/// ```
/// use doorsign::RobotsTxt;
/// use doorsign::robots::RulesBuilder;
///
/// let file = RobotsTxt::parse("User-agent: a\nDisallow: /a /b\nUser-agent: b\nDisallow:\nAllow: /a/c");
/// let mut builder = RulesBuilder::default();
/// for record in file.records() {
///     builder.add_record(record);
/// }
/// assert_eq!(builder.rule_count(), 3);
/// let rules = builder.build();
/// assert!(!rules.allows("/b"));
/// assert_eq!(rules.check("/a/c").line, Some(5));
/// ```
#[derive(Default)]
pub struct RulesBuilder {
    rules: RuleSetBuilder,
    /// The line of the latest rule. A rule set sizes its line numbers by the last one, so they must never decrease.
    line: u32,
}

impl RulesBuilder {
    /// Adds the rules that a record stands for: one for each path of an Allow or Disallow record, and otherwise none.
    ///
    /// The rules keep the record's line, as long as records are added in the file's order.
    pub fn add_record(&mut self, record: Record) {
        if record.key().is_rule() {
            self.line = self.line.max(record.line());
            self.add(record.key() == Key::Allow, record.value_bytes());
        }
    }

    /// Adds an Allow rule if `is_allow`, and otherwise a Disallow rule. It counts as the line after the latest rule.
    pub fn add_pattern(&mut self, is_allow: bool, pattern: &Pattern) {
        self.line += 1;
        self.add(is_allow, pattern.text());
    }

    fn add(&mut self, is_allow: bool, value: &[u8]) {
        self.rules
            .add_value(value, is_allow, self.line, Dialect::Standard.spec());
    }

    /// How many rules there are so far. The next rule will have this position in [`Rules::iter`].
    pub fn rule_count(&self) -> usize {
        self.rules.rule_count()
    }

    /// The finished rules.
    pub fn build(self) -> Rules {
        Rules::of_default_group(self.rules.finish(), Dialect::Standard)
    }
}
