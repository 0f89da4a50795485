//! Follows recorded redirects, from each request for a robots.txt to its answer.

use doorsign::RobotsOutcome;
use doorsign::urls::{MAX_ROBOTS_REDIRECTS, origin_of_robots_txt, redirect_chain};
use jiff::{SignedDuration, Timestamp};

use crate::warc::Record;

/// A redirect and its target belong to one crawl, which takes weeks at most.
const LONGEST_GAP: SignedDuration = SignedDuration::from_hours(31 * 24);

/// The status of a capture that ends in a sixth redirect. HTTP does not use this number.
pub const TOO_MANY_REDIRECTS: u16 = 310;

/// What an origin answered, after redirects, on one occasion.
#[derive(Clone, Debug)]
pub struct Capture<B> {
    /// As [`origin_of`](doorsign::urls::origin_of) spells it.
    pub origin: String,
    /// `None` for a failure, [`TOO_MANY_REDIRECTS`], or another 3xx if the redirects lead to no recorded answer.
    pub status: Option<u16>,
    /// When the origin was asked.
    pub date: Timestamp,
    /// The body, or what was made of it.
    pub body: B,
}

impl<B> Capture<B> {
    /// Whether the origin gave its rules, or said that it has none.
    pub fn is_good(&self) -> bool {
        self.outcome_without_file()
            .is_none_or(|outcome| outcome.is_answer())
    }

    /// How the request ended, unless it ended with a file.
    pub(crate) fn outcome_without_file(&self) -> Option<RobotsOutcome> {
        match self.status {
            Some(200..300) => None,
            Some(TOO_MANY_REDIRECTS) => Some(RobotsOutcome::TooManyRedirects),
            Some(status) => Some(RobotsOutcome::Status(status)),
            None => Some(RobotsOutcome::NoAnswer),
        }
    }
}

/// Records from any number of files, in any order.
#[derive(Debug)]
pub struct Archive<B>(Vec<Record<B>>);

impl<B: Clone> Archive<B> {
    /// Sorts the records by URL and date.
    pub fn new(mut records: Vec<Record<B>>) -> Self {
        records.sort_by(|one, other| (&one.url, one.date).cmp(&(&other.url, other.date)));
        Self(records)
    }

    /// One capture for each record of a `/robots.txt`.
    pub fn captures(&self) -> impl Iterator<Item = Capture<B>> {
        self.0.iter().filter_map(|first| {
            let origin = origin_of_robots_txt(&first.url)?;
            let chain =
                redirect_chain(first, MAX_ROBOTS_REDIRECTS, |record| self.target_of(record));
            let (redirects, last) = chain.enumerate().last()?;
            let is_one_too_many = redirects == MAX_ROBOTS_REDIRECTS && last.location.is_some();
            let status = if is_one_too_many {
                Some(TOO_MANY_REDIRECTS)
            } else {
                last.status
            };
            Some(Capture {
                origin,
                status,
                date: first.date,
                body: last.body.clone(),
            })
        })
    }

    /// The nearest in time. Common Crawl asks for a target once, however many origins lead to it.
    fn target_of(&self, redirect: &Record<B>) -> Option<&Record<B>> {
        let url = redirect.location.as_ref()?;
        let later = self
            .0
            .partition_point(|record| (&record.url, record.date) <= (url, redirect.date));
        // A redirect to its own address, as when a site sets a cookie first, is not its own target.
        let near = self.0[later.saturating_sub(1)..].iter().take(2);
        let gap = |record: &&Record<B>| record.date.duration_since(redirect.date).abs();
        near.filter(|record| {
            record.url == *url && !std::ptr::eq(*record, redirect) && gap(record) <= LONGEST_GAP
        })
        .min_by_key(gap)
    }
}
