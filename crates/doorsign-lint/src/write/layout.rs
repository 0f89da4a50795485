//! Lays out groups so that all robots read them in the same way.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::rule_line::RuleLine;

/// The groups of a file that is being written. Robots whose groups would have the same content share one group.
#[derive(Default)]
pub(super) struct Layout {
    groups: Vec<GroupText>,
    position_by_content: HashMap<String, usize>,
    content_bytes: usize,
}

struct GroupText {
    names: Vec<String>,
    /// The lines that follow the User-agent lines.
    content: String,
}

impl Layout {
    /// Gives a robot these rules. `records` are whole lines, such as `Crawl-delay: 5`.
    pub fn add(&mut self, name: &str, records: &[String], rules: Vec<RuleLine>) {
        let content = group_content(records, rules);
        if let Some(&position) = self.position_by_content.get(&content) {
            self.groups[position].names.push(name.to_owned());
            return;
        }
        self.content_bytes += content.len();
        self.position_by_content
            .insert(content.clone(), self.groups.len());
        self.groups.push(GroupText {
            names: vec![name.to_owned()],
            content,
        });
    }

    /// The size of the groups so far, without their User-agent lines.
    pub fn content_bytes(&self) -> usize {
        self.content_bytes
    }

    /// The file's text. `file_records` are whole lines, such as Sitemap, that follow the groups.
    pub fn render(&self, file_records: &[String]) -> String {
        let mut paragraphs = Vec::new();
        for group in &self.groups {
            let mut paragraph = String::new();
            for name in &group.names {
                paragraph += &format!("User-agent: {name}\n");
            }
            paragraph += &group.content;
            paragraphs.push(paragraph);
        }
        if !file_records.is_empty() {
            paragraphs.push(file_records.join("\n") + "\n");
        }
        paragraphs.join("\n")
    }
}

fn group_content(records: &[String], mut rules: Vec<RuleLine>) -> String {
    let mut seen = HashSet::new();
    rules.retain(|rule| seen.insert(rule.clone()));
    // With the longest rule first, and Allow first among equals, robots that obey the first match agree with the rest.
    if rules.iter().any(|rule| rule.is_allow) {
        rules.sort_by_key(|rule| Reverse((rule.pattern.text().len(), rule.is_allow)));
    }

    let mut content = String::new();
    for record in records {
        content += &format!("{record}\n");
    }
    for rule in &rules {
        content += &format!("{rule}\n");
    }
    // A group with no rule would merge with the next group.
    if rules.is_empty() {
        content += "Disallow:\n";
    }
    content
}
