//! Changes to the records that are not rules, such as Crawl-delay and Sitemap.

use std::collections::{BTreeMap, BTreeSet};

use doorsign::RobotsTxt;
use doorsign::robots::Key;

use super::Change;

/// The records that belong to the whole file, each as a line.
pub(super) fn file_records(file: &RobotsTxt) -> Vec<String> {
    let mut lines = Vec::new();
    for record in file.records() {
        let belongs_to_file = matches!(
            record.key(),
            Key::Sitemap | Key::License | Key::Visit | Key::CleanParam
        );
        if belongs_to_file && !record.value_bytes().is_empty() {
            lines.push(format!("{}: {}", record.key().name(), record.value()));
        }
    }
    if let Some(host) = file.host() {
        lines.push(format!("Host: {host}"));
    }
    lines
}

/// The values of one key that only one of the files has.
#[derive(Default)]
struct ChangedValues {
    removed: Vec<String>,
    added: Vec<String>,
}

/// Compares lines of the form `Key: value`. If a key lost one value and gained one, that is a single change.
pub(super) fn record_changes(old: &[String], new: &[String]) -> Vec<Change> {
    let old = keys_and_values(old);
    let new = keys_and_values(new);
    let mut by_key = BTreeMap::<&str, ChangedValues>::new();
    for &(key, value) in old.difference(&new) {
        by_key
            .entry(key)
            .or_default()
            .removed
            .push(value.to_owned());
    }
    for &(key, value) in new.difference(&old) {
        by_key.entry(key).or_default().added.push(value.to_owned());
    }
    let mut changes = Vec::new();
    for (
        key,
        ChangedValues {
            mut removed,
            mut added,
        },
    ) in by_key
    {
        let change = |old, new| Change::Record {
            key: key.to_owned(),
            old,
            new,
        };
        if removed.len() == 1 && added.len() == 1 {
            changes.push(change(removed.pop(), added.pop()));
        }
        changes.extend(removed.into_iter().map(|value| change(Some(value), None)));
        changes.extend(added.into_iter().map(|value| change(None, Some(value))));
    }
    changes
}

fn keys_and_values(lines: &[String]) -> BTreeSet<(&str, &str)> {
    lines
        .iter()
        .filter_map(|line| line.split_once(": "))
        .collect()
}
