//! The results of an analysis. The fields of [`RobotReport`] are the JSON fields and CSV columns of `doorsign logs`.

mod summary;
mod timing;

use std::collections::BTreeMap;

use doorsign::date::Timestamp;
use serde::{Serialize, Serializer};

use crate::Remark;
pub use timing::TimeScale;

/// What the logs show.
#[derive(Debug)]
#[non_exhaustive]
pub struct LogReport {
    /// How many requests were counted, including those of people.
    pub requests: u64,
    /// The robots, busiest first.
    pub robots: Vec<RobotReport>,
    /// Whether the requests were judged by a robots.txt.
    pub has_rules: bool,
    /// Whether the robots' addresses were verified.
    pub is_verified: bool,
    /// The intervals of every robot's [`timeline`](RobotReport::timeline).
    pub time_scale: TimeScale,
    /// Lines that were not read, files that were cut short, and limits that were reached.
    pub remarks: Vec<Remark>,
}

impl LogReport {
    /// How many requests came under a robot's name, including those of impostors.
    pub fn robot_requests(&self) -> u64 {
        self.robots
            .iter()
            .map(|robot| robot.requests + robot.impostor_requests.unwrap_or(0))
            .sum()
    }
}

/// One robot. Its impostors' requests count in `impostor_requests` and `impostor_violations` only.
///
/// A count is `None`, and never zero, if it was not looked for: violations need a robots.txt, and the last four
/// counts need verification.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RobotReport {
    /// Its name, or its address if it sent no name.
    pub bot: String,
    /// How many requests it made.
    pub requests: u64,
    /// How many of its requests the rules forbid.
    pub violations: Option<u64>,
    /// Whether it is in the catalogue. If not, it is a likely robot.
    pub known: bool,
    /// Who runs it.
    pub operator: Option<String>,
    /// What it comes for.
    pub purpose: Option<&'static str>,
    /// How many bytes it was sent.
    pub bytes: u64,
    /// How often it got each status.
    pub statuses: BTreeMap<u16, u64>,
    /// The time of its first request, in ISO 8601.
    pub first: Option<String>,
    /// The time of its last request, in ISO 8601.
    pub last: Option<String>,
    /// How often it asked for robots.txt.
    pub robots_txt_requests: u64,
    /// The most requests that it made within 60 seconds.
    pub peak_per_minute: usize,
    /// The paths that it asked for most.
    pub top_paths: Vec<PathCount>,
    /// Its violations by rule, with the most broken rule first.
    pub rules: Vec<RuleReport>,
    /// The Crawl-delay that binds it, in seconds.
    pub crawl_delay: Option<f64>,
    /// How many of its requests surely came sooner than that delay allows, if it has one.
    pub delay_breaches: Option<usize>,
    /// How many of its requests were verified as its own.
    pub genuine_requests: Option<u64>,
    /// How many of its requests could be neither verified nor refuted.
    pub unverified_requests: Option<u64>,
    /// How many requests came from others who used its name.
    pub impostor_requests: Option<u64>,
    /// How many of the impostors' requests the rules forbid.
    pub impostor_violations: Option<u64>,
    /// How many requests it made in each interval of the report's [`TimeScale`]. It is for charts, and not part of the row.
    #[serde(skip)]
    pub timeline: Vec<u32>,
}

impl RobotReport {
    /// How many of its requests got a status of 400 or more.
    pub fn errors(&self) -> u64 {
        self.statuses.range(400..).map(|(_, count)| count).sum()
    }
}

/// How often one path was requested. It is serialised as the pair `[path, requests]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathCount {
    /// The path, with its query.
    pub path: String,
    /// How many requests asked for it.
    pub requests: u64,
}

impl Serialize for PathCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.path, self.requests).serialize(serializer)
    }
}

/// The traffic of one robot that one rule forbids.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleReport {
    /// The rule's line in robots.txt. It is `None` if something other than a rule forbids the requests.
    pub line: Option<u32>,
    /// The rule, or else the reason in words.
    pub rule: String,
    /// How many requests it forbids.
    pub requests: u64,
    /// How many bytes those requests were sent.
    pub bytes: u64,
    /// The earliest of those requests.
    pub examples: Vec<Example>,
}

/// A request that broke a rule. Examples are ordered by time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// When it was made, in seconds since 1970. It is serialised as its [`date`](Self::date).
    #[serde(serialize_with = "serialize_as_date")]
    pub time: u32,
    /// What it asked for.
    pub path: String,
    /// The address that it came from.
    pub address: String,
}

impl Example {
    /// Its time, in ISO 8601.
    pub fn date(&self) -> String {
        format_date(self.time)
    }
}

fn format_date(second: u32) -> String {
    let timestamp = Timestamp::from_second(second.into()).unwrap_or_default();
    timestamp.to_string()
}

fn serialize_as_date<S: Serializer>(second: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format_date(*second))
}
