//! Follows recorded redirects, from each request for a robots.txt to its answer.

use doorsign_gate::MOST_ROBOTS_REDIRECTS;
use jiff::Timestamp;

use crate::origin_of_robots_txt;
use crate::warc::Record;

/// What an origin answered, after redirects, on one occasion.
#[derive(Clone, Debug)]
pub struct Capture<B> {
    /// As [`origin_of`](crate::origin_of) spells it.
    pub origin: String,
    /// `None` for a failure; 3xx if the redirects lead to no recorded answer.
    pub status: Option<u16>,
    /// When the origin was asked.
    pub date: Timestamp,
    /// The body, or what was made of it.
    pub body: B,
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
            let chain = std::iter::successors(Some(first), |record| self.target_of(record));
            let last = chain.take(1 + MOST_ROBOTS_REDIRECTS).last()?;
            Some(Capture { origin, status: last.status, date: first.date, body: last.body.clone() })
        })
    }

    /// The nearest in time. Common Crawl asks for a target once, however many origins lead to it.
    fn target_of(&self, redirect: &Record<B>) -> Option<&Record<B>> {
        let url = redirect.location.as_ref()?;
        let later = self.0.partition_point(|record| (&record.url, record.date) <= (url, redirect.date));
        // A redirect to its own address, as when a site sets a cookie first, is not its own target.
        let near = self.0[later.saturating_sub(1)..].iter().take(2);
        near.filter(|record| record.url == *url && !std::ptr::eq(*record, redirect))
            .min_by_key(|record| record.date.duration_since(redirect.date).abs())
    }
}
