//! The records besides Allow and Disallow that bind one robot.

use std::time::Duration;

use super::timing::{RequestRate, TimeWindow, parse_period, parse_seconds};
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
    /// The paths.
    pub pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Record {
    RequestRate(RequestRate),
    VisitTime(TimeWindow),
    RevisitAfter(Duration),
    Noindex(Noindex),
    Usage(UsageRecord),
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
    rarer: Vec<Record>,
}

impl GroupRecords {
    pub(crate) const NONE: Self = Self {
        crawl_delay: None,
        rarer: Vec::new(),
    };

    pub(crate) fn add(&mut self, key: Key, line: u32, value: &[u8]) {
        let text = || String::from_utf8_lossy(value);
        self.rarer.extend(match key {
            Key::CrawlDelay => {
                return self.crawl_delay = self.crawl_delay.max(parse_seconds(&text()));
            }
            Key::RequestRate => RequestRate::parse(&text()).map(Record::RequestRate),
            Key::VisitTime => TimeWindow::parse(&text()).map(Record::VisitTime),
            Key::RevisitAfter => parse_period(&text()).map(Record::RevisitAfter),
            Key::Noindex => Pattern::new(value, Dialect::Standard)
                .map(|pattern| Record::Noindex(Noindex { line, pattern })),
            _ => Some(Record::Usage(UsageRecord::parse(key, line, &text()))),
        });
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let patterns: usize = self
            .noindexes()
            .map(|record| record.pattern.text().len())
            .sum();
        let statements: usize = self
            .usage_records()
            .map(|record| 2 * record.text.len())
            .sum();
        size_of::<Self>() + statements + self.rarer.capacity() * size_of::<Record>() + patterns
    }

    /// The longest Crawl-delay.
    pub fn crawl_delay(&self) -> Option<Duration> {
        self.crawl_delay
    }

    /// Every Request-rate.
    pub fn request_rates(&self) -> impl Iterator<Item = RequestRate> {
        self.rarer.iter().filter_map(|record| {
            if let Record::RequestRate(rate) = record {
                Some(*rate)
            } else {
                None
            }
        })
    }

    /// Every Visit-time. The robot may come in any of them.
    pub fn visit_times(&self) -> impl Iterator<Item = TimeWindow> {
        self.rarer.iter().filter_map(|record| {
            if let Record::VisitTime(window) = record {
                Some(*window)
            } else {
                None
            }
        })
    }

    /// The longest Revisit-after.
    pub fn revisit_after(&self) -> Option<Duration> {
        self.rarer
            .iter()
            .filter_map(|record| {
                if let Record::RevisitAfter(period) = record {
                    Some(*period)
                } else {
                    None
                }
            })
            .max()
    }

    /// Every Noindex record.
    pub fn noindexes(&self) -> impl Iterator<Item = &Noindex> {
        self.rarer.iter().filter_map(|record| {
            if let Record::Noindex(noindex) = record {
                Some(noindex)
            } else {
                None
            }
        })
    }

    /// Every Content-Usage and Content-Signal record. [`Usage`](crate::usage::Usage) applies them.
    pub fn usage_records(&self) -> impl Iterator<Item = &UsageRecord> {
        self.rarer.iter().filter_map(|record| {
            if let Record::Usage(usage) = record {
                Some(usage)
            } else {
                None
            }
        })
    }

    /// The first Noindex record that covers a URL.
    pub fn noindex(&self, url: &str) -> Option<&Noindex> {
        self.noindexes().find(|record| record.pattern.matches(url))
    }

    /// Each record as a line of robots.txt, in one spelling.
    pub fn lines(&self) -> Vec<String> {
        let delay = self
            .crawl_delay
            .map(|delay| format!("Crawl-delay: {}", delay.as_secs_f64()));
        let line = |record: &Record| match record {
            Record::RequestRate(rate) => format!("Request-rate: {rate}"),
            Record::VisitTime(window) => format!("Visit-time: {window}"),
            Record::RevisitAfter(period) => {
                format!("Revisit-after: {} days", period.as_secs_f64() / 86_400.0)
            }
            Record::Noindex(noindex) => {
                format!(
                    "Noindex: {}",
                    String::from_utf8_lossy(noindex.pattern.text())
                )
            }
            Record::Usage(usage) => format!("{}: {}", usage.key.name(), usage.text),
        };
        delay
            .into_iter()
            .chain(self.rarer.iter().map(line))
            .collect()
    }

    /// The least time between requests at a moment, in seconds since 1970, by Crawl-delay and Request-rate.
    pub fn interval_at(&self, unix_seconds: u64) -> Duration {
        let holds = |rate: &RequestRate| {
            rate.window
                .is_none_or(|window| window.wait_from(unix_seconds).is_zero())
        };
        self.request_rates()
            .filter(holds)
            .map(RequestRate::interval)
            .chain(self.crawl_delay)
            .max()
            .unwrap_or_default()
    }

    /// How long from a moment, in seconds since 1970, until a Visit-time is open. Zero if there is none.
    pub fn wait_from(&self, unix_seconds: u64) -> Duration {
        self.visit_times()
            .map(|window| window.wait_from(unix_seconds))
            .min()
            .unwrap_or_default()
    }
}
