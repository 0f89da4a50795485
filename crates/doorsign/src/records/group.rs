//! The records besides Allow and Disallow that bind one robot.

use std::time::Duration;

use super::duration::{SECONDS_PER_DAY, parse_period, parse_seconds};
use super::request_rate::RequestRate;
use super::time_window::TimeWindow;
use crate::Dialect;
use crate::robots::{Key, Pattern};
use crate::usage::UsageRecord;

/// A Noindex or DontIndex record: fetch these paths, but do not index them.
///
/// ```
/// let rules = doorsign::Rules::parse("User-agent: *\nDontIndex: /print/", &doorsign::Agent::new("a"));
/// assert_eq!(rules.records().noindex("/print/1").unwrap().line, 2);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Noindex {
    /// The record's line.
    pub line: u32,
    /// The paths that the record covers.
    pub pattern: Pattern,
}

/// Any record but Crawl-delay. These are rare, so one list holds all kinds.
#[derive(Clone, Debug, PartialEq, Eq)]
enum RareRecord {
    RequestRate(RequestRate),
    VisitTime(TimeWindow),
    RevisitAfter(Duration),
    Noindex(Noindex),
    Usage(UsageRecord),
}

impl RareRecord {
    /// Returns `None` if the value makes no sense.
    fn parse(key: Key, line: u32, value: &[u8]) -> Option<Self> {
        // A pattern is read from the bytes, because it need not be UTF-8.
        if key == Key::Noindex {
            let pattern = Pattern::new(value, Dialect::Standard)?;
            return Some(Self::Noindex(Noindex { line, pattern }));
        }
        let text = String::from_utf8_lossy(value);
        match key {
            Key::RequestRate => RequestRate::parse(&text).map(Self::RequestRate),
            Key::VisitTime => TimeWindow::parse(&text).map(Self::VisitTime),
            Key::RevisitAfter => parse_period(&text).map(Self::RevisitAfter),
            Key::ContentUsage | Key::ContentSignal => {
                Some(Self::Usage(UsageRecord::parse(key, line, &text)))
            }
            _ => None,
        }
    }

    fn to_line(&self) -> String {
        match self {
            Self::RequestRate(rate) => format!("Request-rate: {rate}"),
            Self::VisitTime(window) => format!("Visit-time: {window}"),
            Self::RevisitAfter(period) => {
                let days = period.as_secs_f64() / SECONDS_PER_DAY as f64;
                format!("Revisit-after: {days} days")
            }
            Self::Noindex(noindex) => {
                let pattern = String::from_utf8_lossy(noindex.pattern.text());
                format!("Noindex: {pattern}")
            }
            Self::Usage(usage) => format!("{}: {}", usage.key.name(), usage.text),
        }
    }

    fn heap_bytes(&self) -> usize {
        match self {
            Self::Noindex(noindex) => noindex.pattern.text().len(),
            // What was parsed from the text takes about as much again.
            Self::Usage(usage) => 2 * usage.text.len(),
            Self::RequestRate(_) | Self::VisitTime(_) | Self::RevisitAfter(_) => 0,
        }
    }
}

/// What a file tells one robot besides which paths are open. Values that make no sense are left out.
///
/// ```
/// let body = "User-agent: *\nCrawl-delay: 2\nRequest-rate: 1/10 0900-1700\nVisit-time: 0600-2200\nRevisit-after: 7";
/// let rules = doorsign::Rules::parse(body, &doorsign::Agent::new("ExampleBot"));
/// let (records, hour) = (rules.records(), 3600);
/// assert_eq!((records.request_rates().count(), records.visit_times().count()), (1, 1));
/// assert_eq!(records.interval_at(7 * hour), records.crawl_delay().unwrap());
/// assert_eq!(records.interval_at(12 * hour).as_secs(), 10);
/// assert_eq!(records.wait_from(5 * hour).as_secs(), hour);
/// assert_eq!(records.revisit_after().unwrap().as_secs(), 7 * 24 * hour);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroupRecords {
    crawl_delay: Option<Duration>,
    rare_records: Vec<RareRecord>,
}

impl GroupRecords {
    pub(crate) const NONE: Self = Self {
        crawl_delay: None,
        rare_records: Vec::new(),
    };

    /// Adds a record whose key [binds the names above it](Key::binds_names_above).
    pub(crate) fn add(&mut self, key: Key, line: u32, value: &[u8]) {
        if key == Key::CrawlDelay {
            let delay = parse_seconds(&String::from_utf8_lossy(value));
            self.crawl_delay = self.crawl_delay.max(delay);
        } else if let Some(record) = RareRecord::parse(key, line, value) {
            self.rare_records.push(record);
        }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let list_bytes = self.rare_records.capacity() * size_of::<RareRecord>();
        let content_bytes: usize = self.rare_records.iter().map(RareRecord::heap_bytes).sum();
        size_of::<Self>() + list_bytes + content_bytes
    }

    /// The longest Crawl-delay.
    pub fn crawl_delay(&self) -> Option<Duration> {
        self.crawl_delay
    }

    /// Every Request-rate.
    pub fn request_rates(&self) -> impl Iterator<Item = RequestRate> {
        self.rare_records.iter().filter_map(|record| match record {
            RareRecord::RequestRate(rate) => Some(*rate),
            _ => None,
        })
    }

    /// Every Visit-time. The robot may come in any of them.
    pub fn visit_times(&self) -> impl Iterator<Item = TimeWindow> {
        self.rare_records.iter().filter_map(|record| match record {
            RareRecord::VisitTime(window) => Some(*window),
            _ => None,
        })
    }

    /// The longest Revisit-after.
    pub fn revisit_after(&self) -> Option<Duration> {
        self.rare_records
            .iter()
            .filter_map(|record| match record {
                RareRecord::RevisitAfter(period) => Some(*period),
                _ => None,
            })
            .max()
    }

    /// Every Noindex record.
    pub fn noindexes(&self) -> impl Iterator<Item = &Noindex> {
        self.rare_records.iter().filter_map(|record| match record {
            RareRecord::Noindex(noindex) => Some(noindex),
            _ => None,
        })
    }

    /// Every Content-Usage and Content-Signal record. [`Usage`](crate::usage::Usage) applies them.
    pub fn usage_records(&self) -> impl Iterator<Item = &UsageRecord> {
        self.rare_records.iter().filter_map(|record| match record {
            RareRecord::Usage(usage) => Some(usage),
            _ => None,
        })
    }

    /// The first Noindex record that covers a URL.
    pub fn noindex(&self, url: &str) -> Option<&Noindex> {
        self.noindexes().find(|record| record.pattern.matches(url))
    }

    /// Each record as a line of robots.txt, in one spelling.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(delay) = self.crawl_delay {
            lines.push(format!("Crawl-delay: {}", delay.as_secs_f64()));
        }
        lines.extend(self.rare_records.iter().map(RareRecord::to_line));
        lines
    }

    /// The least time between requests that Crawl-delay and Request-rate allow at a moment.
    ///
    /// The moment is given in seconds since 1970.
    pub fn interval_at(&self, unix_seconds: u64) -> Duration {
        let mut interval = self.crawl_delay.unwrap_or_default();
        for rate in self.request_rates() {
            if rate.applies_at(unix_seconds) {
                interval = interval.max(rate.interval());
            }
        }
        interval
    }

    /// How long it is from a moment until a Visit-time is open. This is zero if the file has none.
    ///
    /// The moment is given in seconds since 1970.
    pub fn wait_from(&self, unix_seconds: u64) -> Duration {
        self.visit_times()
            .map(|window| window.wait_from(unix_seconds))
            .min()
            .unwrap_or_default()
    }
}
