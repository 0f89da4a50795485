//! Lays out groups so that every kind of robot reads them alike.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use doorsign::Dialect;
use doorsign::robots::Pattern;

/// A rule whose value is safe to put on a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Line {
    pub allow: bool,
    pub pattern: Pattern,
}

impl Line {
    /// The pattern's comparable form has no blank, line end or `#` in it.
    pub fn new(allow: bool, value: &str) -> Option<Self> {
        Some(Self {
            allow,
            pattern: Pattern::new(value, Dialect::Standard)?,
        })
    }

    pub fn value(&self) -> String {
        String::from_utf8_lossy(self.pattern.text()).into_owned()
    }

    pub fn text(&self) -> String {
        format!(
            "{}: {}\n",
            if self.allow { "Allow" } else { "Disallow" },
            self.value()
        )
    }
}

/// Robots whose groups have the same content share one.
#[derive(Default)]
pub(super) struct Layout {
    groups: Vec<(Vec<String>, String)>,
    positions: HashMap<String, usize>,
    content_bytes: usize,
}

impl Layout {
    pub fn add(&mut self, name: &str, records: &[String], mut rules: Vec<Line>) {
        let mut seen = HashSet::new();
        rules.retain(|rule| seen.insert(rule.clone()));
        // With the longest first, the first match is the longest.
        if rules.iter().any(|rule| rule.allow) {
            rules.sort_by_key(|rule| Reverse((rule.pattern.text().len(), rule.allow)));
        }
        // Only a rule ends a group.
        let closing = rules.is_empty().then(|| "Disallow:\n".to_owned());
        let content: String = records
            .iter()
            .map(|record| format!("{record}\n"))
            .chain(rules.iter().map(Line::text))
            .chain(closing)
            .collect();
        let at = *self
            .positions
            .entry(content.clone())
            .or_insert(self.groups.len());
        if at == self.groups.len() {
            self.content_bytes += content.len();
            self.groups.push((Vec::new(), content));
        }
        self.groups[at].0.push(name.to_owned());
    }

    /// The size of the groups so far, without their User-agent lines.
    pub fn content_bytes(&self) -> usize {
        self.content_bytes
    }

    /// `file_records` are whole lines, such as Sitemap.
    pub fn render(&self, file_records: &[String]) -> String {
        let group = |(names, content): &(Vec<String>, String)| {
            names
                .iter()
                .map(|name| format!("User-agent: {name}\n"))
                .collect::<String>()
                + content
        };
        let last = (!file_records.is_empty()).then(|| file_records.join("\n") + "\n");
        self.groups
            .iter()
            .map(group)
            .chain(last)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
