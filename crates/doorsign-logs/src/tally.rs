//! The counts for one robot, which can be added up in any order.

use std::collections::BTreeMap;

use doorsign::date::Timestamp;
use serde::{Serialize, Serializer};

const EXAMPLES: usize = 3;

/// A request that broke a rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// When, in UTC.
    #[serde(serialize_with = "as_date")]
    pub time: u32,
    /// What was asked for.
    pub path: String,
    /// By which address.
    pub address: String,
}

pub(crate) fn date(second: u32) -> String {
    Timestamp::from_second(second.into())
        .unwrap_or_default()
        .to_string()
}

fn as_date<S: Serializer>(second: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&date(*second))
}

impl Example {
    /// Its time, in ISO 8601.
    pub fn date(&self) -> String {
        date(self.time)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Breaches {
    pub requests: u64,
    pub bytes: u64,
    /// The earliest.
    pub examples: Vec<Example>,
}

#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// Each request's second. Files may come in any order, so rates are worked out at the end.
    pub times: Vec<u32>,
    pub bytes: u64,
    pub statuses: BTreeMap<u16, u64>,
    pub robots_txt_requests: u64,
    /// By the position of the rule that was broken. `None` is a URL past the length limit.
    pub breaches: BTreeMap<Option<usize>, Breaches>,
}

impl Breaches {
    pub fn offer(&mut self, time: u32, example: impl FnOnce() -> Example) {
        if self
            .examples
            .get(EXAMPLES - 1)
            .is_none_or(|last| time <= last.time)
        {
            self.examples.push(example());
            self.examples.sort();
            self.examples.truncate(EXAMPLES);
        }
    }
}

impl Tally {
    pub fn absorb(&mut self, mut other: Self) {
        if self.times.len() < other.times.len() {
            std::mem::swap(&mut self.times, &mut other.times);
        }
        self.times.reserve_exact(if other.times.len() > 1 << 16 {
            other.times.len()
        } else {
            0
        });
        self.times.append(&mut other.times);
        (self.bytes, self.robots_txt_requests) = (
            self.bytes.saturating_add(other.bytes),
            self.robots_txt_requests + other.robots_txt_requests,
        );
        other
            .statuses
            .into_iter()
            .for_each(|(status, count)| *self.statuses.entry(status).or_default() += count);
        for (rule, theirs) in other.breaches {
            let ours = self.breaches.entry(rule).or_default();
            (ours.requests, ours.bytes) = (
                ours.requests + theirs.requests,
                ours.bytes.saturating_add(theirs.bytes),
            );
            theirs
                .examples
                .into_iter()
                .for_each(|example| ours.offer(example.time, || example));
        }
    }
}
