//! What a crawl reports.

use std::collections::BTreeMap;
use std::sync::Arc;

use doorsign::assess::Assessment;
use doorsign::page::{Page, Permissions};

/// Something that happened in a crawl.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A URL was dealt with. Each is reported once in a run.
    Visit(Visit),
    /// Something that the crawl's user should know, such as a trap or a parked host.
    Note(String),
    /// The last event.
    Finished(Summary),
}

/// What became of a URL.
#[derive(Debug)]
#[non_exhaustive]
pub struct Visit {
    /// The URL.
    pub url: Arc<str>,
    /// What became of it.
    pub outcome: Outcome,
    /// The kind of reason, as a stable name such as `noindex` or `off-site`.
    pub code: &'static str,
    /// The reason in words. Empty for a page that was fetched and restricts nothing.
    pub reason: String,
    /// The HTTP status, if it was asked for.
    pub status: Option<u16>,
    /// Whether robots.txt allows it, where that was looked at. It can be false for a page fetched with `ignore_robots`.
    pub allowed: Option<bool>,
    /// How many links it lies from a seed.
    pub depth: u32,
    /// How it was first found.
    pub found_by: FoundBy,
    /// The page, sitemap or robots.txt in which it was first found.
    pub found_on: Option<Arc<str>>,
    /// What may be done with it, if it was fetched or found unchanged.
    pub permissions: Option<Box<Permissions>>,
    /// The whole answer for the crawling robot, if it was fetched.
    pub assessment: Option<Box<Assessment>>,
    /// Its signs and links, if it was fetched.
    pub page: Option<Box<Page>>,
    /// Its body, if it is HTML or plain text and the options ask for it.
    pub body: Option<Vec<u8>>,
}

/// What became of a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It answered 2xx, or 304.
    Fetched,
    /// It leads elsewhere.
    Redirected,
    /// robots.txt forbids it, or could not be read.
    Disallowed,
    /// It answered with an error, or not at all.
    Failed,
    /// It was not asked for, for some other reason.
    Skipped,
}

impl Outcome {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["fetched", "redirected", "disallowed", "failed", "skipped"][self as usize]
    }
}

/// How a URL was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FoundBy {
    /// The caller gave it.
    Seed,
    /// In a link or a frame.
    Link,
    /// In a sitemap.
    Sitemap,
    /// In a Visit line of robots.txt.
    VisitLine,
    /// As the target of a redirect or a refresh.
    Redirect,
    /// As a page's canonical address or hreflang alternate.
    Canonical,
    /// As what Clean-param leaves of another URL.
    CleanParam,
}

impl FoundBy {
    pub(crate) const ALL: [Self; 7] = [
        Self::Seed,
        Self::Link,
        Self::Sitemap,
        Self::VisitLine,
        Self::Redirect,
        Self::Canonical,
        Self::CleanParam,
    ];

    /// In lower case.
    pub fn name(self) -> &'static str {
        [
            "seed",
            "link",
            "sitemap",
            "visit-line",
            "redirect",
            "canonical",
            "clean-param",
        ][self as usize]
    }
}

/// Why a crawl ended with URLs still waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// `max_pages`.
    MaxPages,
    /// `max_time`.
    MaxTime,
    /// It was asked to.
    Interrupted,
    /// All that is left is on hosts that are down or asked for too long a wait.
    Parked,
}

impl Stop {
    /// The code of the URLs that are left, and the reason in words.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::MaxPages => ("max-pages", "the crawl reached its limit of pages"),
            Self::MaxTime => ("max-time", "the crawl reached its time limit"),
            Self::Interrupted => ("interrupted", "the crawl was interrupted"),
            Self::Parked => (
                "parked",
                "a host is down, or asked for a longer wait than is allowed",
            ),
        }
    }
}

/// What one run of a crawl did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many URLs had each outcome and code.
    pub counts: BTreeMap<(Outcome, &'static str), u64>,
    /// Why it ended early, if it did.
    pub stop: Option<Stop>,
    /// Whether a connection to any site could be made.
    pub has_connected: bool,
    /// The first failure on our side, such as a proxy that refuses us. The URLs that it kept us from still wait.
    pub local_failure: Option<String>,
    /// How many URLs are still waiting.
    pub waiting: u64,
}
