//! Lists the entries of one sitemap file, or of all the sitemaps of a site.

use std::io::Read;
use std::sync::Arc;

use doorsign::date::Date;
use doorsign::sitemap::{
    Alternate, ChangeFrequency, Entry, Fault, Item, News, Reader, Scope, Video,
};
use doorsign::urls::Url;
use serde::Serialize;

use super::{SkipReason, Step, Walk};
use crate::Source;

/// A sitemap's entry as plain data. JSON and CSV are made from it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ListedEntry<'a> {
    /// The URL as it is listed.
    pub url: &'a str,
    /// When it last changed.
    pub lastmod: Option<&'a Date>,
    /// How often it changes.
    pub changefreq: Option<ChangeFrequency>,
    /// Its priority, from 0 to 1.
    pub priority: Option<f64>,
    /// Whether it is a page or another sitemap.
    pub kind: EntryKind,
    /// Whether the sitemap may list it. That is unknown for a file with no address.
    pub in_scope: Option<bool>,
    /// The sitemap's address or file name.
    pub sitemap: &'a str,
    /// The URLs of its images.
    pub images: &'a [String],
    /// Its videos.
    pub videos: &'a [Video],
    /// The news article that it holds.
    pub news: Option<&'a News>,
    /// Its versions in other languages.
    pub hreflang: &'a [Alternate],
}

/// What a sitemap's entry points to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A page.
    #[default]
    Url,
    /// Another sitemap.
    Sitemap,
}

/// Something that a listing found.
#[derive(Debug)]
pub enum ListingEvent<'a> {
    /// An entry.
    Entry(ListedEntry<'a>),
    /// Something is wrong in a file.
    Fault {
        /// The sitemap's address or file name.
        sitemap: &'a str,
        /// What is wrong.
        fault: &'a Fault,
    },
    /// A sitemap is not read.
    Skipped {
        /// Its address.
        url: &'a Url,
        /// Why it is not read.
        reason: &'a SkipReason,
    },
}

/// The totals of a listing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListingSummary {
    /// How many entries were listed.
    pub entries: u64,
    /// How many of them lie outside their sitemap's scope.
    pub out_of_scope: u64,
    /// How many sitemaps the site refused or failed to serve, or that lay past a limit.
    pub unavailable_sitemaps: u64,
    /// Whether a file could not be read to its end, or a request failed on our side.
    pub is_cut_short: bool,
}

impl ListingSummary {
    /// Whether the listing is empty only because sitemaps could not be fetched.
    pub fn has_only_failures(&self) -> bool {
        self.entries == 0 && self.unavailable_sitemaps > 0
    }

    /// Whether the listing can be taken as all that the sitemaps offer to a robot.
    pub fn is_complete(&self) -> bool {
        !self.is_cut_short && !self.has_only_failures()
    }
}

/// Lists one file, which is served at `url` if that is given. An index is listed and not followed.
///
/// An error from `report` ends the listing.
pub fn list_file<E>(
    name: String,
    file: impl Read + Send,
    url: Option<&Url>,
    mut report: impl FnMut(ListingEvent) -> Result<(), E>,
) -> Result<ListingSummary, E> {
    let mut listing = Listing {
        sitemap: name,
        scope: url.map(|url| Arc::new(Scope::of_sitemap(url))),
        summary: ListingSummary::default(),
    };
    for item in Reader::new(file, url.cloned()) {
        report(listing.take_item(&item))?;
    }
    Ok(listing.summary)
}

/// Lists the pages of a sitemap, or of all the sitemaps of a site. Indexes are followed and not listed.
///
/// An error from `report` ends the listing.
pub async fn list_site<E>(
    source: Source,
    url: &Url,
    mut report: impl FnMut(ListingEvent) -> Result<(), E>,
) -> Result<ListingSummary, E> {
    let mut listing = Listing::default();
    let mut walk = Walk::new(source);
    walk.add(url).await;
    while let Some(step) = walk.next().await {
        match step {
            Step::Opened(opened) => {
                listing.sitemap = opened.url.into();
                listing.scope = Some(opened.scope);
            }
            Step::Item(Item::Sitemap(_)) => {}
            Step::Item(item) => report(listing.take_item(&item))?,
            Step::Skipped { url, reason } => report(listing.take_skip(&url, &reason))?,
        }
    }
    Ok(listing.summary)
}

/// The sitemap that is being read, and the totals so far.
#[derive(Default)]
struct Listing {
    sitemap: String,
    scope: Option<Arc<Scope>>,
    summary: ListingSummary,
}

impl Listing {
    fn take_item<'a>(&'a mut self, item: &'a Item) -> ListingEvent<'a> {
        match item {
            Item::Url(entry) => self.take_entry(entry, EntryKind::Url),
            Item::Sitemap(entry) => self.take_entry(entry, EntryKind::Sitemap),
            Item::Fault(fault) => {
                self.summary.is_cut_short |= fault.kind.is_fatal();
                let sitemap = &self.sitemap;
                ListingEvent::Fault { sitemap, fault }
            }
        }
    }

    fn take_entry<'a>(&'a mut self, entry: &'a Entry, kind: EntryKind) -> ListingEvent<'a> {
        let in_scope = self.scope.as_ref().map(|scope| scope.contains(&entry.loc));
        self.summary.entries += 1;
        if in_scope == Some(false) {
            self.summary.out_of_scope += 1;
        }
        ListingEvent::Entry(ListedEntry {
            url: &entry.loc,
            lastmod: entry.lastmod.as_ref(),
            changefreq: entry.changefreq,
            priority: entry.priority,
            kind,
            in_scope,
            sitemap: &self.sitemap,
            images: &entry.images,
            videos: &entry.videos,
            news: entry.news.as_deref(),
            hreflang: &entry.alternates,
        })
    }

    fn take_skip<'a>(&mut self, url: &'a Url, reason: &'a SkipReason) -> ListingEvent<'a> {
        if reason.local_failure().is_some() {
            self.summary.is_cut_short = true;
        } else if !matches!(reason, SkipReason::Repeated) {
            self.summary.unavailable_sitemaps += 1;
        }
        ListingEvent::Skipped { url, reason }
    }
}
