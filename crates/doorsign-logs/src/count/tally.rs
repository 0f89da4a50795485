//! The counts for a set of requests, which can be merged in any order.

use std::collections::BTreeMap;

use doorsign::Reason;

use crate::Example;

const EXAMPLES_PER_RULE: usize = 3;
/// A list of times this long grows by just what is needed, because doubling it would waste too much memory.
const LONG_LIST: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Tally {
    /// Each request's time in seconds since 1970. Files may come in any order, so rates are worked out at the end.
    pub times: Vec<u32>,
    pub bytes: u64,
    pub statuses: BTreeMap<u16, u64>,
    pub robots_txt_requests: u64,
    pub violations: BTreeMap<Ban, Violations>,
}

/// What forbids a request.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ban {
    /// No single rule does, as with a URL that is past the length limit.
    WithoutRule(Reason),
    /// The rule at this position among the robot's rules does.
    Rule(usize),
}

/// The requests that one [`Ban`] forbids.
#[derive(Default)]
pub(crate) struct Violations {
    pub requests: u64,
    pub bytes: u64,
    /// The earliest few, in order.
    pub examples: Vec<Example>,
}

impl Tally {
    pub fn requests(&self) -> u64 {
        self.times.len() as u64
    }

    pub fn forbidden_requests(&self) -> u64 {
        self.violations
            .values()
            .map(|violations| violations.requests)
            .sum()
    }

    pub fn merge(&mut self, other: Self) {
        self.merge_times(other.times);
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.robots_txt_requests += other.robots_txt_requests;
        for (status, count) in other.statuses {
            *self.statuses.entry(status).or_default() += count;
        }
        for (ban, violations) in other.violations {
            self.violations.entry(ban).or_default().merge(violations);
        }
    }

    fn merge_times(&mut self, mut times: Vec<u32>) {
        // The shorter list is the one to copy.
        if self.times.len() < times.len() {
            std::mem::swap(&mut self.times, &mut times);
        }
        if times.len() > LONG_LIST {
            self.times.reserve_exact(times.len());
        }
        self.times.append(&mut times);
    }
}

impl Violations {
    /// Whether a request of this time could be among the earliest. Asking first spares building most examples.
    pub fn wants_example_at(&self, time: u32) -> bool {
        match self.examples.get(EXAMPLES_PER_RULE - 1) {
            Some(latest) => time <= latest.time,
            None => true,
        }
    }

    pub fn add_example(&mut self, example: Example) {
        self.examples.push(example);
        self.examples.sort();
        self.examples.truncate(EXAMPLES_PER_RULE);
    }

    fn merge(&mut self, other: Self) {
        self.requests += other.requests;
        self.bytes = self.bytes.saturating_add(other.bytes);
        for example in other.examples {
            self.add_example(example);
        }
    }
}
