//! Follows recorded redirects, from each request for a robots.txt to its final response.

use doorsign::RobotsOutcome;
use doorsign::urls::{MAX_ROBOTS_REDIRECTS, origin_of_robots_txt, redirect_chain};
use jiff::{SignedDuration, Timestamp};

use crate::warc::Record;

/// A redirect and its target are recorded by one crawl, which takes a few weeks at most.
const MAX_REDIRECT_GAP: SignedDuration = SignedDuration::from_hours(31 * 24);

/// The status of a capture that ends in a sixth redirect. HTTP does not use this number. It is a number
/// and not a variant, because captures travel through the `status` column of users' Arrow tables.
pub const TOO_MANY_REDIRECTS: u16 = 310;

/// What an origin answered on one occasion, after any redirects.
#[derive(Clone, Debug)]
pub struct Capture<B> {
    /// The origin, as [`origin_of`](doorsign::urls::origin_of) spells it.
    pub origin: String,
    /// The final status, or `None` if the request failed. It is [`TOO_MANY_REDIRECTS`] after a sixth
    /// redirect, and another 3xx if the target of a redirect was not recorded.
    pub status: Option<u16>,
    /// When the origin was asked.
    pub date: Timestamp,
    /// The final body, in the form that the caller gave it with [`Record::map`].
    pub body: B,
}

impl<B> Capture<B> {
    /// Whether the origin gave its rules, or said that it has none.
    pub fn is_good(&self) -> bool {
        match self.outcome_without_file() {
            Some(outcome) => outcome.is_answer(),
            None => true,
        }
    }

    /// How the request ended, or `None` if it ended with a file.
    pub(crate) fn outcome_without_file(&self) -> Option<RobotsOutcome> {
        match self.status {
            Some(200..300) => None,
            Some(TOO_MANY_REDIRECTS) => Some(RobotsOutcome::TooManyRedirects),
            Some(status) => Some(RobotsOutcome::Status(status)),
            None => Some(RobotsOutcome::NoAnswer),
        }
    }
}

/// The records of any number of WARC files, among which redirects can be followed.
#[derive(Debug)]
pub struct Archive<B> {
    /// The records are sorted by URL and then by date.
    records: Vec<Record<B>>,
}

impl<B: Clone> Archive<B> {
    /// Takes records in any order.
    pub fn new(mut records: Vec<Record<B>>) -> Self {
        records.sort_by(|one, other| sort_key(one).cmp(&sort_key(other)));
        Self { records }
    }

    /// Gives one capture for each record of a `/robots.txt`.
    pub fn captures(&self) -> impl Iterator<Item = Capture<B>> {
        self.records
            .iter()
            .filter_map(|record| self.capture_starting_at(record))
    }

    fn capture_starting_at(&self, first: &Record<B>) -> Option<Capture<B>> {
        let origin = origin_of_robots_txt(&first.url)?;
        let chain = redirect_chain(first, MAX_ROBOTS_REDIRECTS, |record| self.target_of(record));
        let (redirects_followed, last) = chain.enumerate().last()?;
        let status = if redirects_followed == MAX_ROBOTS_REDIRECTS && last.location.is_some() {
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
    }

    /// The record of a redirect's target that is nearest in time. It can be the earlier of the two,
    /// because Common Crawl asks for a target only once, however many origins lead to it.
    fn target_of(&self, redirect: &Record<B>) -> Option<&Record<B>> {
        let target_url = redirect.location.as_deref()?;
        let first_later = self
            .records
            .partition_point(|record| sort_key(record) <= (target_url, redirect.date));
        // The nearest record is the last one up to the redirect's date, or the first one after it.
        let neighbours = self.records[first_later.saturating_sub(1)..].iter().take(2);
        neighbours
            .filter(|record| record.url == target_url)
            // A site that sets a cookie first redirects to the same URL, and then the next record counts.
            .filter(|&record| !std::ptr::eq(record, redirect))
            .filter(|record| time_between(record, redirect) <= MAX_REDIRECT_GAP)
            .min_by_key(|record| time_between(record, redirect))
    }
}

fn sort_key<B>(record: &Record<B>) -> (&str, Timestamp) {
    (&record.url, record.date)
}

fn time_between<B>(one: &Record<B>, other: &Record<B>) -> SignedDuration {
    one.date.duration_since(other.date).abs()
}
