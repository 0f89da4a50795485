//! Keeps what binds one robot, in one pass over the file.
//!
//! A robot obeys the groups of the closest name that the file mentions: its own, else one that it
//! falls back to, else `*`. Which that is becomes clear only at the end of the file. The pass
//! therefore collects the rules of the closest name so far, and starts afresh when it meets a closer one.

use std::ops::Range;

use super::dialect::{DialectSpec, Syntax};
use super::grouping::{Grouping, Place, addresses, names_in};
use super::key::Key;
use super::matcher::RuleSetBuilder;
use super::scanner::{ScannedRecord, scan};
use super::verdict::GroupKind;
use crate::Agent;
use crate::records::GroupRecords;
use crate::window::{PlacedWindow, equal};

/// What binds the robot.
pub(super) struct Selection {
    pub rules: RuleSetBuilder,
    pub records: Option<Box<GroupRecords>>,
    pub group: GroupKind,
}

pub(super) fn select(text: &[u8], agent: &Agent) -> Selection {
    let spec = agent.dialect().spec();
    let mut selector = Selector::default();
    scan(
        text,
        spec.syntax,
        #[inline(always)]
        |record| selector.visit(text, record, agent, spec),
    );
    let records = if selector.other_records.is_empty() {
        None
    } else {
        selector.parse_other_records(text, agent)
    };
    Selection {
        rules: selector.rules,
        records,
        group: selector.closest_name.group_kind(),
    }
}

/// A set of the names that the robot answers to.
///
/// Bit `n` stands for the `n`th of [`Agent::names`] and the top bit for `*`, so a lower bit is closer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct NameSet(u32);

impl NameSet {
    const EMPTY: Self = Self(0);
    const OWN_NAME: Self = Self(1);
    const DEFAULT: Self = Self(1 << 31);

    fn of_position(position: usize) -> Self {
        Self(1 << position)
    }

    fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The set of only the closest name, which is the lowest bit.
    fn closest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    fn group_kind(self) -> GroupKind {
        match self {
            Self::EMPTY => GroupKind::None,
            Self::OWN_NAME => GroupKind::Named,
            Self::DEFAULT => GroupKind::Default,
            _ => GroupKind::Fallback,
        }
    }
}

/// A record such as Crawl-delay. It is parsed at the end, and only if it turns out to bind the robot.
struct OtherRecord {
    /// The robot's names in the run of User-agent lines above the record.
    names: NameSet,
    key: Key,
    line: u32,
    value: Range<usize>,
}

/// The state of the pass.
#[derive(Default)]
struct Selector {
    grouping: Grouping,
    /// The robot's names in the open group.
    group_names: NameSet,
    /// The robot's names in the open group's last run of User-agent lines.
    run_names: NameSet,
    /// The closest name that any group has had so far.
    closest_name: NameSet,
    /// The rules of the groups that have `closest_name`.
    rules: RuleSetBuilder,
    other_records: Vec<OtherRecord>,
}

impl Selector {
    #[inline(always)]
    fn visit(&mut self, text: &[u8], record: &ScannedRecord, agent: &Agent, spec: &DialectSpec) {
        let place = self.grouping.place(record, spec);
        match place {
            Place::Outside => {}
            Place::InGroup if record.key.is_rule() => {
                if self.is_in_closest_group() {
                    self.rules.add(text, record, spec);
                }
            }
            Place::InGroup => self.keep_other_record(record),
            Place::OpensGroup | Place::OpensRun | Place::InRun => {
                let names = names_on_line(text, record.value.clone(), agent, spec.syntax);
                self.add_names(names, place, spec);
            }
        }
    }

    #[inline(always)]
    fn is_in_closest_group(&self) -> bool {
        self.group_names.intersects(self.closest_name)
    }

    #[inline(always)]
    fn keep_other_record(&mut self, record: &ScannedRecord) {
        if self.run_names != NameSet::EMPTY && record.key.binds_names_above() {
            self.other_records.push(OtherRecord {
                names: self.run_names,
                key: record.key,
                line: record.line,
                value: record.value.clone(),
            });
        }
    }

    #[inline(always)]
    fn add_names(&mut self, mut names: NameSet, place: Place, spec: &DialectSpec) {
        if place == Place::OpensGroup {
            self.group_names = NameSet::EMPTY;
        }
        if place != Place::InRun {
            self.run_names = NameSet::EMPTY;
        }
        // Where groups do not merge, a name that an earlier group had does not count again.
        if !spec.merges_groups && !self.is_in_closest_group() {
            names = names.without(self.closest_name);
        }
        self.group_names = self.group_names.union(names);
        self.run_names = self.run_names.union(names);

        let closest_name = self.closest_name.union(names).closest();
        if closest_name != self.closest_name {
            self.closest_name = closest_name;
            self.rules.clear();
        }
    }

    fn parse_other_records(&self, text: &[u8], agent: &Agent) -> Option<Box<GroupRecords>> {
        let mut parsed: Option<Box<GroupRecords>> = None;
        for record in &self.other_records {
            if record.names.intersects(self.closest_name) {
                record.parse_into(parsed.get_or_insert_default(), text);
            }
        }

        let own_delay = parsed.as_ref().and_then(|records| records.crawl_delay());
        if own_delay.is_none() && agent.inherits_delay() {
            for record in &self.other_records {
                if record.key == Key::CrawlDelay && record.names.intersects(NameSet::DEFAULT) {
                    record.parse_into(parsed.get_or_insert_default(), text);
                }
            }
        }
        parsed
    }
}

impl OtherRecord {
    fn parse_into(&self, records: &mut GroupRecords, text: &[u8]) {
        records.add(self.key, self.line, &text[self.value.clone()]);
    }
}

/// The robot's names in the User-agent value at `value`.
#[inline(always)]
fn names_on_line(text: &[u8], value: Range<usize>, agent: &Agent, syntax: Syntax) -> NameSet {
    let Some(&first_byte) = text[value.clone()].first() else {
        return NameSet::EMPTY;
    };
    // Most values are a single name that starts with another letter than the robot's names do. The
    // strict dialects have no such shortcut, because they find a name anywhere in the value.
    let first_name_differs =
        syntax != Syntax::Strict && first_byte != b'*' && !agent.may_start_name(first_byte);
    if first_name_differs {
        let commas = PlacedWindow::load(text, value.start).mask(|bytes| equal(bytes, b','));
        // With no comma this is the width of the window, so a longer value is read in full.
        let length_without_comma = commas.trailing_zeros() as usize;
        if length_without_comma >= value.len() {
            return NameSet::EMPTY;
        }
    }
    compare_each_name(&text[value], agent, syntax)
}

#[inline(never)]
fn compare_each_name(value: &[u8], agent: &Agent, syntax: Syntax) -> NameSet {
    let mut found = NameSet::EMPTY;
    for name in names_in(value, syntax) {
        if name == b"*" {
            if !agent.ignores_default() {
                found = found.union(NameSet::DEFAULT);
            }
            continue;
        }
        let position = agent
            .names()
            .position(|robot| addresses(name, robot.as_bytes(), syntax));
        if let Some(position) = position {
            found = found.union(NameSet::of_position(position));
        }
    }
    found
}
