//! Changes to the records that are not rules, such as Crawl-delay and Sitemap.

use std::collections::{BTreeMap, BTreeSet};

use doorsign::robots::Key;
use doorsign::{RobotsTxt, Rules};

use super::Change;

/// Compares the records that belong to the whole file.
pub(super) fn file_record_changes(old: &RobotsTxt, new: &RobotsTxt) -> Vec<Change> {
    RecordValues::of_file(old).changes_to(&RecordValues::of_file(new))
}

/// Compares the records that apply to one robot.
pub(super) fn group_record_changes(old: &Rules, new: &Rules) -> Vec<Change> {
    RecordValues::of_robot(old).changes_to(&RecordValues::of_robot(new))
}

/// The distinct values of each key. The order of records has no meaning, so it is not kept.
#[derive(Default)]
struct RecordValues(BTreeMap<String, BTreeSet<String>>);

impl RecordValues {
    fn of_file(file: &RobotsTxt) -> Self {
        let mut values = Self::default();
        for record in file.records() {
            let belongs_to_file = matches!(
                record.key(),
                Key::Sitemap | Key::License | Key::Visit | Key::CleanParam
            );
            if belongs_to_file && !record.value_bytes().is_empty() {
                values.add(record.key().name(), &record.value());
            }
        }
        // Only the first valid Host counts.
        if let Some(host) = file.host() {
            values.add(Key::Host.name(), &host);
        }
        values
    }

    fn of_robot(rules: &Rules) -> Self {
        let mut values = Self::default();
        // These lines have one spelling for each meaning, so that `1.0` and `1` are the same delay.
        for line in rules.records().lines() {
            if let Some((key, value)) = line.split_once(": ") {
                values.add(key, value);
            }
        }
        values
    }

    fn add(&mut self, key: &str, value: &str) {
        self.0
            .entry(key.to_owned())
            .or_default()
            .insert(value.to_owned());
    }

    /// The values of `key` that `other` does not have.
    fn missing_from(&self, other: &Self, key: &str) -> Vec<String> {
        let no_values = BTreeSet::new();
        let own_values = self.0.get(key).unwrap_or(&no_values);
        let other_values = other.0.get(key).unwrap_or(&no_values);
        own_values.difference(other_values).cloned().collect()
    }

    fn changes_to(&self, new: &Self) -> Vec<Change> {
        let keys: BTreeSet<&String> = self.0.keys().chain(new.0.keys()).collect();
        let mut changes = Vec::new();
        for key in keys {
            let mut removed = self.missing_from(new, key);
            let mut added = new.missing_from(self, key);
            // If a key lost one value and gained one, the user thinks of that as a single change.
            if removed.len() == 1 && added.len() == 1 {
                changes.push(record_change(key, removed.pop(), added.pop()));
                continue;
            }
            for value in removed {
                changes.push(record_change(key, Some(value), None));
            }
            for value in added {
                changes.push(record_change(key, None, Some(value)));
            }
        }
        changes
    }
}

fn record_change(key: &str, old: Option<String>, new: Option<String>) -> Change {
    Change::Record {
        key: key.to_owned(),
        old,
        new,
    }
}
