//! One pass over a file that keeps what binds one robot.

use std::ops::Range;

use super::builder::Builder;
use super::dialect::{Reading, Syntax};
use super::grouping::{Grouping, Place, addresses, names};
use super::key::Key;
use super::scanner::scan;
use super::verdict::GroupKind;
use crate::Agent;
use crate::records::GroupRecords;
use crate::window::{self, equal};

/// A set of the names that a robot answers to. Bit 0 is its own, fallback names follow, and a lower bit is closer.
type Names = u32;
const DEFAULT: Names = 1 << 31;

fn closest(names: Names) -> Names {
    names & names.wrapping_neg()
}

pub(super) struct Selection {
    pub rules: Builder,
    pub records: Option<Box<GroupRecords>>,
    pub group: GroupKind,
}

struct Bound {
    names: Names,
    key: Key,
    line: u32,
    value: Range<usize>,
}

pub(super) fn select(text: &[u8], agent: &Agent) -> Selection {
    let reading = agent.dialect().reading();
    let (mut grouping, mut rules, mut bound) =
        (Grouping::default(), Builder::default(), Vec::new());
    // The names of the open group, of its last run of User-agent lines, and the closest one met so far.
    let (mut group, mut run, mut chosen): (Names, Names, Names) = (0, 0, 0);
    scan(
        text,
        reading.syntax,
        #[inline(always)]
        |record| match grouping.place(record, reading) {
            Place::Outside => {}
            Place::InGroup if record.key.is_rule() => {
                if group & chosen != 0 {
                    rules.add(text, record, reading);
                }
            }
            Place::InGroup => {
                if run != 0 && record.key.binds_names_above() {
                    bound.push(Bound {
                        names: run,
                        key: record.key,
                        line: record.line,
                        value: record.value.clone(),
                    });
                }
            }
            place => {
                group = if place == Place::OpensGroup { 0 } else { group };
                run = if place == Place::InRun { run } else { 0 };
                let mut named = names_in(text, record.value.clone(), agent, reading);
                if reading.blank_line_ends_group && group & chosen == 0 {
                    named &= !chosen;
                }
                (group, run) = (group | named, run | named);
                if closest(chosen | named) != chosen {
                    chosen = closest(chosen | named);
                    rules.clear();
                }
            }
        },
    );
    let group = match chosen {
        0 => GroupKind::None,
        1 => GroupKind::Named,
        DEFAULT => GroupKind::Default,
        _ => GroupKind::Fallback,
    };
    let records = if bound.is_empty() {
        None
    } else {
        records(text, &bound, chosen, agent)
    };
    Selection {
        rules,
        records,
        group,
    }
}

#[inline(always)]
fn names_in(text: &[u8], span: Range<usize>, agent: &Agent, reading: &Reading) -> Names {
    // Most values are one name that starts with another letter.
    let Some(&first) = text[span.clone()].first() else {
        return 0;
    };
    if reading.syntax != Syntax::Strict && first != b'*' && !agent.may_start_name(first) {
        let (bytes, shift) = window::load(text, span.start);
        let comma = (equal(bytes, b',').to_bitmask() >> shift).trailing_zeros() as usize;
        if comma >= span.len() {
            return 0;
        }
    }
    any_names_in(&text[span], agent, reading.syntax)
}

#[inline(never)]
fn any_names_in(value: &[u8], agent: &Agent, syntax: Syntax) -> Names {
    let mut found = 0;
    for name in names(value, syntax) {
        if name == b"*" {
            found |= if agent.ignores_default() { 0 } else { DEFAULT };
        } else if let Some(rank) = agent
            .names()
            .position(|robot| addresses(name, robot.as_bytes(), syntax))
        {
            found |= 1 << rank;
        }
    }
    found
}

fn records(
    text: &[u8],
    bound: &[Bound],
    chosen: Names,
    agent: &Agent,
) -> Option<Box<GroupRecords>> {
    let mut records = None::<Box<GroupRecords>>;
    let add = |records: &mut Option<Box<GroupRecords>>, record: &Bound| {
        records
            .get_or_insert_default()
            .add(record.key, record.line, &text[record.value.clone()]);
    };
    bound
        .iter()
        .filter(|record| record.names & chosen != 0)
        .for_each(|record| add(&mut records, record));
    if agent.inherits_delay()
        && records
            .as_ref()
            .is_none_or(|records| records.crawl_delay().is_none())
    {
        let delays = bound
            .iter()
            .filter(|record| record.names & DEFAULT != 0 && record.key == Key::CrawlDelay);
        delays.for_each(|record| add(&mut records, record));
    }
    records
}
