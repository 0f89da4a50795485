//! Whether a page that was fetched before is worth asking for again.

use doorsign::Rules;
use doorsign::date::Date;
use doorsign::sitemap::ChangeFrequency;

const DAY: i64 = 86_400;

/// What is stored of a page's last fetch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Earlier {
    pub fetched_at: i64,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    pub revisit_after: Option<i64>,
    pub may_index: bool,
    pub may_follow: bool,
    /// The directives from headers and robots.txt, which can change while the body does not.
    pub outer_directives: String,
    /// The lastmod that sitemaps gave before this run.
    pub lastmod: Option<String>,
    /// What they say now.
    pub listed: (Option<Date>, Option<ChangeFrequency>),
}

impl Earlier {
    /// Why the page need not be asked for, if so.
    pub fn is_fresh(&self, url: &str, rules: &Rules, now: i64) -> Option<&'static str> {
        if rules.records().noindex(url).is_some() != self.outer_directives.contains("robots.txt") {
            return None;
        }
        let age = now - self.fetched_at;
        let is_within = |period: Option<i64>| period.is_some_and(|period| age < period);
        let asked = rules
            .records()
            .revisit_after()
            .map(|period| period.as_secs() as i64)
            .max(self.revisit_after);
        match &self.listed {
            (Some(lastmod), _) => {
                // A bare date covers a whole day, in an unknown zone.
                let leeway = if lastmod.as_str().contains('T') {
                    0
                } else {
                    2 * DAY
                };
                let is_same = self.lastmod.as_deref() == Some(lastmod.as_str());
                if is_same && lastmod.timestamp().as_second() + leeway < self.fetched_at {
                    return Some("its lastmod has not changed");
                }
                (is_same && is_within(asked)).then_some("Revisit-after has not passed")
            }
            _ if asked.is_some() => is_within(asked).then_some("Revisit-after has not passed"),
            (None, frequency) => {
                // Even a page that never changes can be taken down.
                let period = frequency.map(|frequency| {
                    frequency
                        .period()
                        .map_or(365 * DAY, |period| period.as_secs() as i64)
                });
                is_within(period).then_some("its changefreq has not passed")
            }
        }
    }
}
