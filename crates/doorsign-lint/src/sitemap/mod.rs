//! Lints a sitemap: the reader's own faults, and what only the whole file or its site shows.

mod lints;

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use doorsign::Rules;
use doorsign::date::Timestamp;
use doorsign::sitemap::{Entry, Fault, Item, Position, Reader, Scope};
pub(crate) use lints::all as lints;
use url::Url;

use crate::finding::shown;
use crate::suppression::Suppressions;
use crate::{Finding, Lint, Options, Place};

/// More findings of one lint are counted in the last.
const MOST_FINDINGS: usize = 1000;
const DAY: i64 = 86_400;

/// What is known of a sitemap besides its bytes. Each thing that is given enables the lints that need it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SitemapContext {
    /// Its address.
    pub url: Option<Url>,
    /// The URLs that it may list, if not those of its own folder.
    pub scope: Option<Scope>,
    /// The rules of its site.
    pub rules: Option<Rules>,
    /// The present.
    pub now: Option<Timestamp>,
}

/// Whether decompressed bytes are a sitemap rather than a robots.txt.
pub fn is_sitemap(body: &[u8]) -> bool {
    let start: String = body
        .iter()
        .take(4096)
        .filter(|byte| byte.is_ascii() && **byte != 0)
        .map(|&byte| char::from(byte))
        .collect();
    let start = start.trim_start().to_ascii_lowercase();
    let is_markup = ["urlset", "sitemapindex", "<rss", "<feed"]
        .iter()
        .any(|mark| start.contains(mark))
        && start.contains('<');
    (is_markup || start.starts_with("http") || start.starts_with("template-type:"))
        && !start.contains("user-agent:")
}

/// The findings on a sitemap, in order of position.
pub fn lint_sitemap(body: &[u8], context: &SitemapContext, options: &Options) -> Vec<Finding> {
    let mut linter = SitemapLinter::new(context.clone());
    Reader::new(body, context.url.clone()).for_each(|item| linter.add(&item));
    let suppressions = Suppressions::read(body);
    linter
        .finish(options)
        .into_iter()
        .filter(|finding| !suppressions.covers(finding))
        .collect()
}

/// Lints a sitemap item by item, for callers who are reading it anyway.
pub struct SitemapLinter {
    context: SitemapContext,
    findings: Vec<Finding>,
    counts: HashMap<&'static str, usize>,
    hasher: RandomState,
    urls: HashSet<u64>,
    /// Each hreflang link, from and to, and where it stands.
    alternates: HashMap<(u64, u64), Position>,
    /// The first lastmod, and how many entries share it. `None` once one differs.
    only_date: Option<(Option<(Timestamp, Position)>, usize)>,
}

impl SitemapLinter {
    /// Starts on a file.
    pub fn new(mut context: SitemapContext) -> Self {
        context.scope = context
            .scope
            .or_else(|| context.url.as_ref().map(Scope::of_sitemap));
        let (findings, counts, hasher, urls, alternates) = Default::default();
        Self {
            context,
            findings,
            counts,
            hasher,
            urls,
            alternates,
            only_date: Some((None, 0)),
        }
    }

    /// Takes the next item.
    pub fn add(&mut self, item: &Item) {
        match item {
            Item::Fault(Fault {
                kind,
                message,
                position,
                ..
            }) => self.report(lints::of_fault(*kind), *position, || message.clone()),
            Item::Url(entry) | Item::Sitemap(entry) => self.entry(entry),
        }
    }

    /// Reports that the file could not be fetched.
    pub fn add_unreachable(&mut self, cause: &str) {
        self.report(&lints::UNREACHABLE, Position { line: 1, column: 1 }, || {
            format!("the sitemap cannot be read: {cause}")
        });
    }

    /// Reports that this file is an index within an index.
    pub fn add_nesting(&mut self) {
        self.report(
            &lints::NESTED_INDEX,
            Position { line: 1, column: 1 },
            || "this index is listed in another index".to_owned(),
        );
    }

    fn report(&mut self, lint: &'static Lint, at: Position, message: impl FnOnce() -> String) {
        let count = self.counts.entry(lint.code).or_default();
        *count += 1;
        if *count <= MOST_FINDINGS {
            self.findings.push(Finding::new(
                lint,
                Place {
                    line: at.line,
                    column: at.column,
                    end_column: at.column + 1,
                },
                message(),
            ));
        }
    }

    fn entry(&mut self, entry: &Entry) {
        let (at, loc, url) = (
            entry.position,
            || shown(&entry.loc),
            self.hasher.hash_one(&entry.loc),
        );
        if !self.urls.insert(url) {
            self.report(&lints::DUPLICATE, at, || {
                format!("{} is listed again", loc())
            });
        }
        // With no address given, the first entry shows which site the file is for.
        if self.context.scope.is_none() {
            self.context.scope = entry.loc.parse().ok().as_ref().map(Scope::of_site);
        }
        if let Some(scope) = self
            .context
            .scope
            .as_ref()
            .filter(|scope| !scope.contains(&entry.loc))
        {
            let message = format!(
                "{} is outside {}, so search engines may ignore it",
                loc(),
                scope.prefix()
            );
            self.report(&lints::OUT_OF_SCOPE, at, || message);
        } else if let Some(verdict) = self
            .context
            .rules
            .as_ref()
            .filter(|rules| !rules.allows(&entry.loc))
            .map(|rules| rules.check(&entry.loc))
        {
            self.report(&lints::DISALLOWED, at, || {
                format!("robots.txt forbids {}: {verdict}", loc())
            });
        }
        let days_ago = |moment: Timestamp| {
            self.context
                .now
                .map(|now| (now.as_second() - moment.as_second()) as f64 / DAY as f64)
        };
        let (changed, published) = (
            entry.lastmod.as_ref(),
            entry
                .news
                .as_ref()
                .and_then(|news| news.publication_date.as_ref()),
        );
        let [changed_ago, published_ago] =
            [changed, published].map(|date| days_ago(date?.timestamp()));
        // A bare date has no zone, so a day's leeway is due.
        if changed_ago.is_some_and(|days| days < -1.0) {
            self.report(&lints::FUTURE_DATE, at, || {
                format!("the lastmod of {} lies in the future", loc())
            });
        }
        if published_ago.is_some_and(|days| days > 3.0) {
            self.report(&lints::STALE_NEWS, at, || {
                format!("{} was published more than two days ago", loc())
            });
        }
        self.only_date = self
            .only_date
            .zip(changed)
            .and_then(|((first, count), date)| {
                let (moment, at) = first.unwrap_or((date.timestamp(), at));
                (moment == date.timestamp()).then_some((Some((moment, at)), count + 1))
            });
        let links = entry
            .alternates
            .iter()
            .map(|alternate| ((url, self.hasher.hash_one(&alternate.href)), at));
        self.alternates.extend(links);
    }

    /// The findings, in order of position.
    pub fn finish(mut self, options: &Options) -> Vec<Finding> {
        if let Some((Some((_, at)), count @ 10..)) = self.only_date {
            self.report(&lints::SAME_DATE, at, || {
                format!("all {count} entries have the same lastmod")
            });
        }
        let one_way = self.alternates.iter().filter(|((from, to), _)| {
            self.urls.contains(to) && !self.alternates.contains_key(&(*to, *from))
        });
        for at in one_way
            .map(|(_, at)| *at)
            .collect::<std::collections::BTreeSet<_>>()
        {
            self.report(&lints::ONE_WAY, at, || {
                "a page that this entry gives as an alternate does not link back".to_owned()
            });
        }
        for (code, count) in self
            .counts
            .into_iter()
            .filter(|(_, count)| *count > MOST_FINDINGS)
        {
            let last = self
                .findings
                .iter_mut()
                .rfind(|finding| finding.code == code);
            last.into_iter()
                .for_each(|last| last.message += &crate::finding::and_more(count - MOST_FINDINGS));
        }
        self.findings
            .retain(|finding| !options.ignored.contains(&finding.code));
        self.findings.sort_by_key(|finding| finding.place);
        self.findings
    }
}
