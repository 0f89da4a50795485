//! The lints on a sitemap's dates.

use doorsign::date::{Date, Timestamp};
use doorsign::sitemap::{Entry, Position};

use super::findings::SitemapFindings;
use super::lints;
use crate::finding::shortened;

const SECONDS_PER_DAY: i64 = 86_400;
/// A date without a time has no zone, so it may be this far from the moment that it stands for.
const ZONE_LEEWAY_SECONDS: i64 = SECONDS_PER_DAY;
const MAX_NEWS_AGE_SECONDS: i64 = 2 * SECONDS_PER_DAY;
/// Fewer pages than this may well have changed at the same time.
const MIN_ENTRIES_WITH_SAME_DATE: usize = 10;

/// Reports a lastmod in the future, and a news article that is too old.
pub(super) fn check_against_now(entry: &Entry, now: Timestamp, findings: &mut SitemapFindings) {
    if let Some(lastmod) = &entry.lastmod
        && age_in_seconds(lastmod, now) < -ZONE_LEEWAY_SECONDS
    {
        findings.add(&lints::FUTURE_DATE, entry.position, || {
            format!("the lastmod of {} is in the future", shortened(&entry.loc))
        });
    }
    if let Some(news) = &entry.news
        && let Some(published) = &news.publication_date
        && age_in_seconds(published, now) > MAX_NEWS_AGE_SECONDS + ZONE_LEEWAY_SECONDS
    {
        findings.add(&lints::STALE_NEWS, entry.position, || {
            format!(
                "{} was published more than two days ago",
                shortened(&entry.loc)
            )
        });
    }
}

fn age_in_seconds(date: &Date, now: Timestamp) -> i64 {
    now.as_second() - date.timestamp().as_second()
}

/// Whether all the entries so far have the same lastmod.
#[derive(Default)]
pub(super) enum SharedLastmod {
    #[default]
    NoEntries,
    Same {
        lastmod: Timestamp,
        first_entry: Position,
        entry_count: usize,
    },
    /// Some entry has another lastmod, or none.
    Varied,
}

impl SharedLastmod {
    pub fn add(&mut self, entry: &Entry) {
        let entry_lastmod = entry.lastmod.as_ref().map(Date::timestamp);
        match (&mut *self, entry_lastmod) {
            (Self::NoEntries, Some(lastmod)) => {
                *self = Self::Same {
                    lastmod,
                    first_entry: entry.position,
                    entry_count: 1,
                };
            }
            (
                Self::Same {
                    lastmod,
                    entry_count,
                    ..
                },
                Some(next),
            ) if next == *lastmod => *entry_count += 1,
            _ => *self = Self::Varied,
        }
    }

    /// Reports a file in which many entries all have one lastmod.
    pub fn check(&self, findings: &mut SitemapFindings) {
        if let Self::Same {
            first_entry,
            entry_count,
            ..
        } = *self
            && entry_count >= MIN_ENTRIES_WITH_SAME_DATE
        {
            findings.add(&lints::SAME_DATE, first_entry, || {
                format!("all {entry_count} entries have the same lastmod")
            });
        }
    }
}
